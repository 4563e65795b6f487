TESTS += tests/package/layers_test.py
EXTRA_DIST += tests/package/layers_test.py

EXTRA_DIST += tests/package/check-prefix tests/package/installed.t
installcheck-local:
	$(srcdir)/tests/package/check-prefix '$(prefix)'
