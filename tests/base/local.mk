check_PROGRAMS += tests/base/context_test
check_PROGRAMS += tests/base/file_test
check_PROGRAMS += tests/base/json_test
check_PROGRAMS += tests/base/machine_test
check_PROGRAMS += tests/base/suggest_test
