# shellcheck shell=sh
# Installing and building, for scripts that have set $root. Nothing here reads standard input or
# writes to standard output, which belong to probity.
build="${root:?}/build"

say() {
    printf '%s\n' "$*" >&2
}

has_program() {
    command -v "$1" >/dev/null 2>&1
}

has_header() {
    # shellcheck disable=SC2086 # these variables hold several words
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
        ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null 2>&1
}

# Shows a command's output only if it fails.
quietly() {
    chatter=$("$@" </dev/null 2>&1) && return
    say "$chatter"
    return 1
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 "$@"
    if [ "$(id -u)" -ne 0 ]; then
        set -- sudo "$@"
    fi
    quietly "$@"
}

install_packages() {
    if has_program apt-get && { [ "$(id -u)" -eq 0 ] || has_program sudo; }; then
        say "Installing $*"
        # One unreachable source need not stop the installation.
        apt_get update || true
        apt_get install -y --no-install-recommends "$@" && return
    fi
    say "Some packages are missing. On Debian, run this as root; elsewhere, install their like:"
    say "    apt-get install $*"
    exit 2
}

# Each argument is PROGRAM:PACKAGE or HEADER.h:PACKAGE. Installs the packages of what is missing.
require() {
    missing=
    for need in "$@"; do
        case $need in
        *.h:*) has_header "${need%:*}" ;;
        *) has_program "${need%:*}" ;;
        esac || missing="$missing ${need#*:}"
    done
    # shellcheck disable=SC2086 # a list of names
    [ -z "$missing" ] || install_packages $missing
}

# Takes further needs, as `require` does.
require_build_packages() {
    compiler=${CC:-cc}
    set -- "${compiler%% *}:gcc" make:make autoreconf:autoconf automake:automake \
        libtoolize:libtool stdio.h:libc6-dev gmp.h:libgmp-dev mpfr.h:libmpfr-dev \
        flint/flint.h:libflint-dev "$@"
    # Arb is a package of its own beside FLINT 2.9, and a part of FLINT 3.
    if has_program apt-cache && apt-cache show libflint-arb-dev 2>/dev/null | grep -q '^Version'; then
        has_header flint/arb.h || set -- "$@" arb.h:libflint-arb-dev
    fi
    require "$@"
    has_header flint/arb.h || require arb.h:libflint-arb-dev
}

configure_build() {
    say "Building probity in $build"
    (cd "$root" && quietly autoreconf -i && cd "$build" && quietly ../configure) || exit 2
}

make_in_build() {
    make -C "$build" --no-print-directory -j "$(getconf _NPROCESSORS_ONLN)" "$@"
}

# Runs a command while no other script works in the build folder.
with_build_lock() {
    mkdir -p "$build"
    (
        if has_program flock; then
            flock 9
        fi
        "$@"
    ) 9>"$build/.lock"
}
