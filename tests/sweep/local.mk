check_PROGRAMS += tests/sweep/sweep_test
