# shellcheck shell=bash
# Sourced by the stages that run parts of the test suite on chosen Vulkan drivers.
# shellcheck source=.ci/tools.sh
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

cargo_on_all test --test suite --no-run
suite=$(cargo_on_all test --test suite --no-run 2>&1 | sed -n 's/.*Executable .*(\(.*\))$/\1/p')

TIMEFORMAT="Took %0R s, and %0U s of CPU."

# Runs the tests that match any filter, ignored or not. Usage: run_suite DRIVER SUBGROUP_SIZE CHECKS FILTER...
# A subgroup size of 0 leaves subgroups off. CHECKS is 1 to keep naga's runtime checks.
run_suite() {
    local driver=$1 size=$2 checks=$3 filter
    shift 3
    echo "--- $driver, subgroups of $size, runtime checks $checks: $*"
    use_driver "$driver"
    for filter; do
        [[ $filter == --* || $("$suite" --list "$filter") == *': test'* ]] ||
            fail "no test matches $filter"
    done
    # The test harness refuses the two flags together.
    [[ $1 == --ignored ]] || set -- --include-ignored "$@"
    time LP_NATIVE_VECTOR_WIDTH=$((32 * (size ? size : 8))) \
        RANKFOLD_TEST_SUBGROUP=$size RANKFOLD_TEST_CHECKS=$checks \
        "$suite" --quiet --skip cli:: "$@"
}

# Runs the ignored tests that match, in turn, and shows what they print. Usage: run_ignored FILTER
run_ignored() {
    [[ $("$suite" --list --ignored "$1") == *': test'* ]] || fail "no ignored test matches $1"
    "$suite" --quiet --ignored --nocapture --test-threads 1 "$1"
}
