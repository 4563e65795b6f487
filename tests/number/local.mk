tests_libsupport_a_SOURCES += tests/support/table_source.c
tests_libsupport_a_SOURCES += tests/support/table_source.h

check_PROGRAMS += tests/number/float_test
check_PROGRAMS += tests/number/float_types_test
check_PROGRAMS += tests/number/form_test
check_PROGRAMS += tests/number/formula_test
check_PROGRAMS += tests/number/parse_test
check_PROGRAMS += tests/number/printout_test
check_PROGRAMS += tests/number/scalar_test
