TESTS += tests/model/folding_test.py
EXTRA_DIST += tests/model/folding_test.py
