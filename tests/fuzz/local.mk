fuzz_targets = tests/fuzz/certificate.c tests/fuzz/input.c tests/fuzz/model.c \
	tests/fuzz/number.c tests/fuzz/output.c tests/fuzz/targets.c tests/fuzz/targets.h

check_PROGRAMS += tests/fuzz/replay_test
tests_fuzz_replay_test_SOURCES = tests/fuzz/replay_test.c $(fuzz_targets)
EXTRA_DIST += tests/fuzz/README.md tests/fuzz/corpus tests/fuzz/model.dict tests/fuzz/run.py

# The fuzzer links only in a build that tests/fuzz/README.md describes.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
CLEANFILES += tests/fuzz/fuzzer$(EXEEXT)
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_targets)
tests_fuzz_fuzzer_LDADD = $(core_library)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

fuzz: tests/fuzz/fuzzer$(EXEEXT)
	$(PYTHON) $(srcdir)/tests/fuzz/run.py $(FUZZ_FLAGS)
