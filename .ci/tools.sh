# shellcheck shell=bash
# Sourced by every stage. Each `need_*` installs a tool once, under target/tools or from Debian.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
. scripts/setup.sh

export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/tmp}
tools=$PWD/target/tools
mkdir -p "$tools"

need_debian() {
    local package
    for package; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            apt_install "this stage needs Debian's $*" "$@"
            return
        fi
    done
}

# Installs conda-forge packages in $tools/NAME. Usage: need_conda NAME PACKAGE...
need_conda() {
    local prefix=$tools/$1
    shift
    [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
    command -v micromamba >/dev/null || fail "this stage needs micromamba, to install $*"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
    echo "$*" >"$prefix/.packages"
}

# Puts a Python with the comparison's libraries and the linters first on PATH.
need_python() {
    ensure_venv "$tools/python"
    PATH=$tools/python/bin:$PATH
    pip install --quiet --disable-pip-version-check \
        -r .ci/requirements.txt -r scripts/compare/requirements.txt -r python/tests/requirements.txt
}

# Makes this folder a repository of the checkout's files, as a shallow checkout cannot be fetched from.
copy_as_repository() {
    git init --quiet "$1"
    git ls-files -z | xargs -0 cp --parents -t "$1"
    git -C "$1" add --all
    git -C "$1" -c user.name=ci -c user.email= commit --quiet --message "The checkout"
}

# Packages the crate in one folder with no warning, and unpacks it as another. Usage: unpack_package FROM TO
unpack_package() {
    local said
    rm -f "$CARGO_TARGET_DIR"/package/*.crate
    said=$(cd "$1" && cargo package --locked --allow-dirty --no-verify 2>&1) || fail "$said"
    [[ $said != *warning* ]] || fail "$said"
    mkdir "$2"
    tar -xf "$CARGO_TARGET_DIR"/package/*.crate -C "$2" --strip-components 1 --touch
}

# Runs .ci/consumer.rs as a crate of its own. It has the profiles and versions of the package in the folder
# LIKE, and so reuses its builds. Usage: run_consumer FOLDER LIKE DEPENDENCY
run_consumer() {
    mkdir -p "$1/src"
    cp .ci/consumer.rs "$1/src/main.rs"
    cp "$2/Cargo.lock" "$1"
    {
        printf '%s\n' '[package]' 'name = "consumer"' 'edition = "2024"' '[dependencies]' "rankfold = { $3 }"
        awk '/^\[/ { wanted = /^\[profile/ } wanted' "$2/Cargo.toml"
    } >"$1/Cargo.toml"
    cargo run --quiet --manifest-path "$1/Cargo.toml"
}

# Puts a Rust with the standard libraries of other targets first on PATH, with its own build folder.
need_cross_rust() {
    need_conda rust rust=1.96.0 \
        rust-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}
    export PATH=$tools/rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/cross
}

need_wasm() {
    local version root
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p}' Cargo.lock)
    root=$tools/wasm-bindgen-$version
    [ -x "$root/bin/wasm-bindgen" ] ||
        cargo install --quiet wasm-bindgen-cli --version "$version" --root "$root" \
            --debug --config profile.dev.debug=false
    PATH=$root/bin:$PATH
    need_cross_rust
}

# Makes this the only driver, and has the tests assert that they got it.
use_driver() {
    local manifest adapter
    case $1 in
    debian-lavapipe)
        need_debian mesa-vulkan-drivers
        manifest=$(dpkg -L mesa-vulkan-drivers | grep '/lvp_icd.*json$')
        adapter="llvmpipe Mesa $(dpkg-query -W -f '${source:Upstream-Version}' mesa-vulkan-drivers)"
        ;;
    current-lavapipe)
        need_debian libvulkan1
        need_conda lavapipe mesa-lavapipe=26
        manifest=$(echo "$tools"/lavapipe/share/vulkan/icd.d/lvp_icd.*json)
        adapter="llvmpipe Mesa 26."
        ;;
    swiftshader)
        need_debian libvulkan1 chromium
        manifest=/usr/lib/chromium/vk_swiftshader_icd.json
        adapter=SwiftShader
        ;;
    *) fail "there is no driver $1" ;;
    esac
    export VK_DRIVER_FILES=$manifest RANKFOLD_TEST_ADAPTER=$adapter
}

# Runs tests/browser in the browser whose WebDriver the environment names. Arguments filter the tests.
run_in_browser() {
    need_wasm
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
        WASM_BINDGEN_TEST_WEBDRIVER_JSON=$PWD/tests/browser/webdriver.json \
        WASM_BINDGEN_TEST_TIMEOUT=900 \
        cargo test --target wasm32-unknown-unknown --test browser -- "$@"
}
