TESTS += tests/proofs/citations_test.py
EXTRA_DIST += tests/proofs/citations_test.py

# `make proofs` runs these, since they need Coq.
EXTRA_DIST += tests/proofs/agreement_test.py tests/proofs/assumptions_test.py
