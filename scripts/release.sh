# shellcheck shell=sh
# Sourced from the repository's root by the scripts that compare today's code with the release.
. scripts/setup.sh

release=ea672102428ba72fa68fc077a1d715c3dee27759

mkdir -p "${CARGO_TARGET_DIR:=target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR
workshop=$CARGO_TARGET_DIR/released
release_tree=$workshop/$release

# Fills $release_tree from git history, once.
unpack_release() {
    [ ! -d "$release_tree" ] || return 0
    if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
        [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" != true ] ||
            fail "this checkout is shallow and lacks the release, $release; run: git fetch --unshallow"
        fail "this needs a git clone whose history has the release, $release"
    fi
    mkdir -p "$release_tree.part"
    git archive "$release" | tar -x -C "$release_tree.part"
    mv "$release_tree.part" "$release_tree"
}

# Starts the package $workshop/NAME, which uses the rankfold in the folder LIBRARY. It has the
# dependencies and profiles of MANIFEST and today's lock file, so it reuses the ordinary builds.
# Usage: start_package NAME MANIFEST LIBRARY FEATURES
start_package() {
    package=$workshop/$1
    mkdir -p "$package"
    cp Cargo.lock "$package"
    {
        printf '%s\n' '[workspace]' '[package]' "name = '$1'" 'edition = "2024"'
        awk '/^\[/ { wanted = /dependencies\]$|^\[profile|^\[lints/ } wanted' "$2"
        printf '%s\n' '[dependencies.rankfold]' "path = '$3'" "features = [$4]"
    } >"$package/Cargo.toml"
}
