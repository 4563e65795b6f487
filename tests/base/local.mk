check_PROGRAMS += tests/base/context_test
