check_PROGRAMS += tests/built_ins/dice_test
check_PROGRAMS += tests/built_ins/frenzy_test
tests_built_ins_frenzy_test_SOURCES = tests/built_ins/frenzy_test.c tests/built_ins/frenzy_oracle.c \
	tests/built_ins/frenzy_oracle.h
