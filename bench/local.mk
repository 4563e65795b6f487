bench_programs = bench/contestant bench/measure bench/repeat bench/solution bench/tables \
	bench/textbook-exact bench/textbook-modular
EXTRA_PROGRAMS += $(bench_programs)
CLEANFILES += $(bench_programs)
EXTRA_DIST += bench/bench.py bench/models/crowds.prob bench/models/herman.prob
EXTRA_DIST += bench/models/cumulative.prob bench/models/flags.prob bench/models/gauntlet.prob \
	bench/models/majority.prob bench/models/sushi.prob
EXTRA_DIST += bench/models/exploding.prob bench/models/highest.prob bench/models/opposed.prob
EXTRA_DIST += bench/solvers/coins.prob bench/solvers/collector.prob bench/solvers/heads.prob \
	bench/solvers/inversions.prob bench/solvers/matching.prob bench/solvers/ranges.prob

# Loading probity's libraries would count against these programs.
bench_link = $(CCLD) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@

bench_contestant_SOURCES = bench/contestant.c
bench_contestant_LDADD =
bench_contestant_LINK = $(bench_link)

bench_measure_SOURCES = bench/measure.c
bench_measure_LDADD =
bench_measure_LINK = $(bench_link)

bench_repeat_SOURCES = bench/repeat.c
bench_repeat_LDADD =
bench_repeat_LINK = $(bench_link)

bench_solution_SOURCES = examples/solutions/race.c
bench_solution_LDADD =
bench_solution_LINK = $(bench_link)

bench_tables_SOURCES = bench/tables.c
bench_tables_LDADD =
bench_tables_LINK = $(bench_link)

bench_textbook_exact_SOURCES = bench/textbook.c
bench_textbook_exact_CPPFLAGS = -DEXACT
bench_textbook_exact_LDADD =
bench_textbook_exact_LINK = $(bench_link)

bench_textbook_modular_SOURCES = bench/textbook.c
bench_textbook_modular_CPPFLAGS = -DMODULAR
bench_textbook_modular_LDADD =
bench_textbook_modular_LINK = $(bench_link)

# BENCH_FLAGS selects rows, as in `make bench BENCH_FLAGS='race-* table-*'`.
.PHONY: bench
bench: all $(bench_programs)
	@set -f; $(PYTHON) $(srcdir)/bench/bench.py --build . $(BENCH_FLAGS)
