source_tests = tests/package/headers_test.py tests/package/layers_test.py
TESTS += $(source_tests)
EXTRA_DIST += $(source_tests)
AM_TESTS_ENVIRONMENT = COMPILE='$(COMPILE)'; export COMPILE;

EXTRA_DIST += tests/package/check-prefix tests/package/installed.t
installcheck-local:
	$(srcdir)/tests/package/check-prefix '$(prefix)'
