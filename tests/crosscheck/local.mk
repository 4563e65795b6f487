check_PROGRAMS += tests/crosscheck/comparison_test
check_PROGRAMS += tests/crosscheck/simulation_test
check_PROGRAMS += tests/crosscheck/verify_test

TESTS += tests/crosscheck/solver_test.py
EXTRA_DIST += tests/crosscheck/solver_test.py

certificate_tests = tests/crosscheck/certificate_test.py tests/crosscheck/forgery_test.py \
	tests/crosscheck/released_test.py tests/crosscheck/tampering_test.py
TESTS += $(certificate_tests)
EXTRA_DIST += $(certificate_tests) tests/crosscheck/borderlines.py tests/crosscheck/certifying.py \
	tests/crosscheck/forgeries.py tests/crosscheck/tampering.py tests/crosscheck/certificates-v1 \
	tests/crosscheck/released
