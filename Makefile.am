ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -I$(srcdir)/src -I$(builddir)/src -I$(srcdir)/tests -include config.h

# Float results must not depend on the compiler, so no operation may be fused. GCC 12 would do so
# all the same when it vectorises straight-line code.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -ftree-vectorize -fno-tree-slp-vectorize \
	-fvisibility=hidden -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)

# The command, the tests and both kinds of libprobity share one set of objects.
AM_LIBTOOLFLAGS = --tag=disable-static
core_library = libcore.la
core_sources =
noinst_LTLIBRARIES = $(core_library)
libcore_la_SOURCES = $(core_sources)
bin_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .ci/builds.sh .ci/run .clang-format .clang-tidy scripts/common.sh scripts/run scripts/test

# These pages are installed, and `make check` runs their examples.
nobase_dist_doc_DATA = $(manual) docs/audit.png
manual = README.md
manual += NEWS.md
manual += docs/architecture.md
manual += docs/scalars.md
manual += docs/audit.md
manual += docs/certificates.md
manual += docs/checking.md
manual += docs/commands.md
manual += docs/decisions.md
manual += docs/duel-race.md
manual += docs/export.md
manual += docs/idioms.md
manual += docs/reductions.md
manual += docs/language.md
manual += docs/setting.md
manual += docs/solvers.md
manual += docs/limits.md
manual += docs/misreadings.md
manual += docs/tutorial.md
manual += docs/endless.md
manual += docs/engine.md
manual += docs/sweep.md
manual += docs/walks.md
manual += docs/numbers.md
manual += docs/performance.md
manual += docs/verify.md
manual += docs/frenzy.md

include src/base/local.mk
include src/number/local.mk
include src/chain/local.mk
include src/model/local.mk
include src/engine/local.mk
include src/endless/local.mk
include src/sweep/local.mk
include src/walk/local.mk
include src/built_ins/local.mk
include src/problem/local.mk
include src/crosscheck/local.mk
include src/judge/local.mk
include src/export/local.mk
include src/api/local.mk
include src/audit/local.mk
include src/strategy/local.mk
include src/cli/local.mk
include models/gallery.mk
include packaging/local.mk
include tests/local.mk
include bench/local.mk
include proofs/local.mk
