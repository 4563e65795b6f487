check_PROGRAMS += tests/problem/planner_test
check_PROGRAMS += tests/problem/reductions_test
EXTRA_DIST += tests/problem/reductions.grammar
TESTS += tests/problem/reductions.t
EXTRA_DIST += tests/problem/reductions.t
