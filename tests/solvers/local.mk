check_PROGRAMS += tests/solvers/dice_test
check_PROGRAMS += tests/solvers/frenzy_test
tests_solvers_frenzy_test_SOURCES = tests/solvers/frenzy_test.c tests/solvers/frenzy_oracle.c \
	tests/solvers/frenzy_oracle.h
