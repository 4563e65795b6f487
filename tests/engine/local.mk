check_PROGRAMS += tests/engine/game_test
tests_engine_game_test_SOURCES = tests/engine/game_test.c tests/engine/game_sketch.c \
	tests/engine/game_sketch.h tests/engine/game_oracle.c tests/engine/game_oracle.h

engine_test_helpers = tests/engine/agreement.c tests/engine/agreement.h tests/engine/chains.c \
	tests/engine/chains.h
check_PROGRAMS += tests/engine/random_test
tests_engine_random_test_SOURCES = tests/engine/random_test.c $(engine_test_helpers)
check_PROGRAMS += tests/engine/engine_test
tests_engine_engine_test_SOURCES = tests/engine/engine_test.c $(engine_test_helpers)
check_PROGRAMS += tests/engine/field_test
check_PROGRAMS += tests/engine/scale_test
check_PROGRAMS += tests/engine/system_test
