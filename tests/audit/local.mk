check_PROGRAMS += tests/audit/figure_test
check_PROGRAMS += tests/audit/types_test

audit_scripts = tests/audit/browser_test.py tests/audit/oracle_test.py
TESTS += $(audit_scripts)
EXTRA_DIST += $(audit_scripts) tests/audit/version-1.json
