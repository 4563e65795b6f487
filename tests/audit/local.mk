check_PROGRAMS += tests/audit/figure_test

audit_scripts = tests/audit/browser_test.py tests/audit/doubles_test.py tests/audit/gsl_test.py
audit_scripts += tests/audit/lines_test.py tests/audit/oracle_test.py
TESTS += $(audit_scripts)
EXTRA_DIST += $(audit_scripts) tests/audit/version-1.json
