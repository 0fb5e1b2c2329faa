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

# Every cargo command in these scripts has the same packages and features, so that one build serves them all.
cargo_on_all() {
    verb=$1
    shift
    PYO3_NO_PYTHON=1 PYO3_BUILD_EXTENSION_MODULE=1 cargo "$verb" --workspace --features cli "$@"
}

# `cargo run` takes only one package.
run_example() {
    built=$(cargo_on_all build --quiet --example "$1" --message-format json-render-diagnostics) || return
    "$(printf '%s\n' "$built" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')"
}

# Puts the Python package, with a debug build of its native module, on PYTHONPATH.
stage_python_package() {
    built=$(cargo_on_all build --lib --tests --message-format json-render-diagnostics)
    module=$(printf '%s\n' "$built" | sed -nE 's/.*"([^"]*lib_native\.(so|dylib))".*/\1/p')
    export PYTHONPATH="$PWD/target/python"
    rm -rf "$PYTHONPATH"
    mkdir -p "$PYTHONPATH"
    cp -R python/rankfold "$PYTHONPATH"
    cp "$module" "$PYTHONPATH/rankfold/_native.abi3.so"
}

# Makes a virtual environment in this folder, unless there is one.
ensure_venv() {
    [ ! -x "$1/bin/pip" ] || return 0
    if ! python3 -c 'import ensurepip' 2>/dev/null; then
        echo "No Python with venv was found, so it is being installed."
        apt_install "this needs Python 3.11 or later, as python3" python3-venv
    fi
    python3 -m venv "$1"
}

ensure_adapter() {
    # Without this, Mesa prints a harmless error on a machine with no desktop session.
    export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
    cargo_on_all build --example adapter
    status=0
    complaint=$(run_example adapter 2>&1) || status=$?
    case $status in
    0) ;;
    3)
        echo "No GPU adapter was found, so lavapipe, Mesa's software Vulkan driver, is being installed."
        apt_install "this is not Debian or Ubuntu; install your GPU's driver, or Mesa's lavapipe" \
            mesa-vulkan-drivers
        run_example adapter || fail "lavapipe is installed but unused; check WGPU_BACKEND and VK_DRIVER_FILES"
        ;;
    *) fail "$complaint" ;;
    esac
}
