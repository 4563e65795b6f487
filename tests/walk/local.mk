TESTS += tests/walk/closed_forms_test.py
EXTRA_DIST += tests/walk/closed_forms_test.py
