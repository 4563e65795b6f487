check_PROGRAMS += tests/model/pack_test

model_transcripts = tests/model/algebra.t tests/model/growing.t tests/model/memo.t \
	tests/model/answers.t tests/model/contest.t tests/model/errors.t \
	tests/model/evaluation.t tests/model/given.t tests/model/misreadings.t tests/model/pairs.t \
	tests/model/reading.t tests/model/refusals.t tests/model/rules.t tests/model/solver.t tests/model/text.t
TESTS += tests/model/last_digits_test.py tests/model/native_test.py
EXTRA_DIST += tests/model/last_digits_test.py tests/model/native_test.py
TESTS += $(model_transcripts) tests/model/folding_test.py tests/model/random_test.py
EXTRA_DIST += $(model_transcripts) tests/model/builtin.py tests/model/expressions.py \
	tests/model/graph.py tests/model/outputs.py tests/model/plain.py tests/model/processes.py \
	tests/model/folding_test.py tests/model/random_test.py tests/model/syntax.py
TESTS += tests/model/algebra_test.py tests/model/solver_test.py
EXTRA_DIST += tests/model/algebra_test.py tests/model/solver_test.py tests/model/solvers.py
TESTS += tests/model/fields_test.py tests/model/graphs_test.py
EXTRA_DIST += tests/model/fields_test.py tests/model/graphs_test.py
