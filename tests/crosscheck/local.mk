check_PROGRAMS += tests/crosscheck/legs_test
check_PROGRAMS += tests/crosscheck/verify_test
EXTRA_DIST += tests/crosscheck/tampering.py
