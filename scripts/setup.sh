# shellcheck shell=sh
# Sourced by demo.sh and test.sh, from the repository's root: installs what this machine lacks.

# With RUST_BACKTRACE set, a debug build of wgpu captures a backtrace at every lock. Panics keep theirs.
export RUST_LIB_BACKTRACE=0

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs Debian packages. The first argument is the advice for where that cannot be done.
apt_install() {
    advice=$1
    shift
    command -v apt-get >/dev/null || fail "$advice"
    as_root=
    if [ "$(id -u)" -ne 0 ]; then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install $*"
        as_root=sudo
    fi
    $as_root apt-get update -qq || echo "Some package lists could not be updated." >&2
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null ||
        fail "apt-get could not install $*"
}

ensure_toolchain() {
    command -v cargo >/dev/null || fail "cargo is not on PATH; install Rust with rustup"
    if [ "$(uname)" = Linux ] && ! command -v cc >/dev/null; then
        echo "No linker was found, so gcc is being installed."
        apt_install "Rust needs a linker; install gcc or clang" gcc libc6-dev
    fi
}

# Every cargo command in these scripts has the same features, so that one build serves them all.
find_adapter() {
    cargo run --quiet --features cli --example adapter
}

ensure_adapter() {
    # Without this, Mesa prints a harmless error on a machine with no desktop session.
    export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
    cargo build --features cli --example adapter
    status=0
    complaint=$(find_adapter 2>&1) || status=$?
    case $status in
    0) ;;
    3)
        echo "No GPU adapter was found, so lavapipe, Mesa's software Vulkan driver, is being installed."
        apt_install "this is not Debian or Ubuntu; install your GPU's driver, or Mesa's lavapipe" \
            mesa-vulkan-drivers
        find_adapter || fail "lavapipe is installed but unused; check WGPU_BACKEND and VK_DRIVER_FILES"
        ;;
    *) fail "$complaint" ;;
    esac
}
