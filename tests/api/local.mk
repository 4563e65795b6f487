check_PROGRAMS += examples/dice_test
check_PROGRAMS += tests/api/library_test
check_PROGRAMS += tests/api/threads_test
