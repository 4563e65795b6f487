# shellcheck shell=sh
# The steps of .ci/run that build probity in other ways. Each has a folder build-NAME.
jobs=$(getconf _NPROCESSORS_ONLN)

configure_variant() {
    folder=${root:?}/build-$1
    shift
    mkdir -p "$folder" && (cd "$folder" && ../configure -q --enable-werror --disable-shared "$@")
}

check_variant() {
    quietly make -C "$folder" -j "$jobs" && make -s -C "$folder" -j "$jobs" check VERBOSE=1 "$@"
}

test_with_sanitizers() {
    configure_variant sanitized \
        CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' &&
        check_variant
}

# Only the tests that start threads.
test_with_thread_sanitizer() {
    ls "$(clang -print-runtime-dir)"/libclang_rt.tsan* >/dev/null 2>&1 ||
        install_packages "libclang-rt-$(clang -dumpversion | cut -d . -f 1)-dev"
    configure_variant threads CC=clang CFLAGS='-O1 -g -fsanitize=thread' &&
        TSAN_OPTIONS=halt_on_error=1 check_variant \
            TESTS='tests/api/threads_test tests/api/library_test tests/cli/threads.t tests/cli/gen.t'
}

# The main build has gcc and Debian's FLINT.
test_with_clang_and_flint_3() {
    flint=$root/build-conda
    has_program micromamba || { say "This step needs micromamba, to install FLINT 3." && return 1; }
    [ -d "$flint" ] || quietly micromamba create -y -p "$flint" -c conda-forge 'libflint>=3' || return
    configure_variant flint3 CC=clang CPPFLAGS="-isystem $flint/include" \
        LDFLAGS="-L$flint/lib -Wl,-rpath,$flint/lib" &&
        check_variant &&
        "$folder/probity" --version | grep 'FLINT 3'
}

# The other builds run all the tests, and check_tarball sees that their files are distributed.
check_distribution() {
    quietly make -C "${build:?}" -j "$jobs" distcheck VERBOSE=1 \
        TESTS='tests/cli/solve.t tests/api/library_test tests/problem/reductions_test docs/tutorial.md'
}

# Takes a command that puts the source in ./source. That is gone before the tests run.
install_and_test() (
    scratch=$(mktemp -d) || exit
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" && "$@" && cd source &&
        quietly ./configure --prefix="$scratch/prefix" CFLAGS=-O0 &&
        quietly make -j "$jobs" install &&
        cd .. && rm -rf source &&
        "$root/tests/package/check-prefix" "$scratch/prefix"
)

unpack_tarball() {
    mkdir source && tar -xzf "$build"/probity-*.tar.gz -C source --strip-components 1
}

clone_checkout() {
    git clone -q "file://$root" source && quietly autoreconf -i source
}

install_from_tarball() {
    quietly make -C "$build" dist && install_and_test unpack_tarball
}

install_from_clone() {
    install_and_test clone_checkout
}
