check_PROGRAMS += tests/judge/generate_test
check_PROGRAMS += tests/judge/property_test
check_PROGRAMS += tests/judge/shrink_test
check_PROGRAMS += tests/judge/suite_test
