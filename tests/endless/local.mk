endless_tests = tests/endless/families_test.py tests/endless/passengers_test.py \
	tests/endless/random_test.py tests/endless/rules.t
TESTS += $(endless_tests)
EXTRA_DIST += $(endless_tests)
