
# Each built-in's model, as the bytes of a C string.
built_in_models = models/duel.prob models/frenzy.prob models/race.prob
embedded_models = src/problem/duel.inc src/problem/frenzy.inc src/problem/race.inc
EXTRA_DIST += $(built_in_models)
BUILT_SOURCES += $(embedded_models)
CLEANFILES += $(embedded_models)
src/problem/built_ins.lo: $(embedded_models)

$(embedded_models): $(built_in_models)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	od -An -v -tu1 $(srcdir)/models/`basename $@ .inc`.prob >$@.bytes && \
	{ sed 's/[0-9][0-9]*/&,/g' $@.bytes && echo 0; } >$@.tmp && rm $@.bytes && mv $@.tmp $@
core_sources += src/problem/built_ins.c
core_sources += src/problem/built_ins.h
core_sources += src/problem/estimates.c
core_sources += src/problem/estimates.h
core_sources += src/problem/explanation.c
core_sources += src/problem/explanation.h
core_sources += src/problem/lookout.c
core_sources += src/problem/lookout.h
core_sources += src/problem/planner.c
core_sources += src/problem/planner.h
core_sources += src/problem/problem.c
core_sources += src/problem/problem.h
core_sources += src/problem/reduced/explore.c
core_sources += src/problem/reduced/queries.c
core_sources += src/problem/reduced/queries.h
core_sources += src/problem/reduced/reduced.c
core_sources += src/problem/reduced/reduced.h
core_sources += src/problem/reduced/reducer.h
core_sources += src/problem/reduced/subchain.c
core_sources += src/problem/reduced/subchain.h
core_sources += src/problem/reduced/valuation.c
core_sources += src/problem/route.h
