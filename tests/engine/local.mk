check_PROGRAMS += tests/engine/game_test
tests_engine_game_test_SOURCES = tests/engine/game_test.c tests/engine/game_sketch.c \
	tests/engine/game_sketch.h tests/engine/game_oracle.c tests/engine/game_oracle.h
