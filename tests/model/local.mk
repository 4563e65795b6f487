check_PROGRAMS += tests/model/pack_test

model_transcripts = tests/model/contest.t tests/model/errors.t tests/model/evaluation.t \
	tests/model/rules.t tests/model/warnings.t
TESTS += $(model_transcripts) tests/model/folding_test.py tests/model/random_test.py
EXTRA_DIST += $(model_transcripts) tests/model/builtin.py tests/model/expressions.py \
	tests/model/graph.py tests/model/outputs.py tests/model/plain.py tests/model/processes.py \
	tests/model/folding_test.py tests/model/random_test.py tests/model/syntax.py
