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
    [ -d "$tools/python" ] || python3 -m venv "$tools/python"
    PATH=$tools/python/bin:$PATH
    pip install --quiet --disable-pip-version-check \
        -r .ci/requirements.txt -r scripts/compare/requirements.txt
}
