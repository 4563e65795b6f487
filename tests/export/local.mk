export_tests = tests/export/checker_test.py tests/export/meaning_test.py \
	tests/export/validator_test.py tests/export/export.t tests/export/packages.t
TESTS += $(export_tests)
EXTRA_DIST += $(export_tests) tests/export/programs.py
