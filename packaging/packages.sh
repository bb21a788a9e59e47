# shellcheck shell=bash
# Installing what is missing; sourced by the scripts that need something.

say() { printf 'foldsight: %s\n' "$*" >&2; }

# install_packages NAME...: installs those of the Debian packages that are absent.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not a Debian system; make sure that the equivalents of these are installed: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints the first conda client on the PATH, or fails.
conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# conda_environment DIR SPEC...: makes the environment from conda-forge, unless it is there.
conda_environment() {
    local prefix=$1
    shift
    [[ -e $prefix/.complete ]] && return
    say "installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    "$(conda_client)" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 &&
        touch "$prefix/.complete"
}
