# Only `make proofs` needs Coq and OCaml. It works in coq/ under the build folder.
checker_sources = $(srcdir)/proofs/checker/words.ml $(srcdir)/proofs/checker/grammar.ml \
	$(srcdir)/proofs/checker/main.ml

# Naming the folder itself would make the tarball depend on the target below.
EXTRA_DIST += $(srcdir)/proofs/*.md $(srcdir)/proofs/coq/*.v proofs/check.py $(checker_sources)

.PHONY: proofs theorems proved-checker clean-proofs
proofs: proved-checker probity$(EXEEXT)
	@$(PYTHON) $(srcdir)/tests/proofs/assumptions_test.py
	@$(PYTHON) -B $(srcdir)/tests/proofs/agreement_test.py

theorems:
	@$(PYTHON) $(srcdir)/proofs/check.py $(srcdir)/proofs/coq coq

proved-checker: theorems
	$(AM_V_at)cp -f $(checker_sources) coq
	$(AM_V_GEN)cd coq && ocamlfind ocamlopt -package zarith -linkpkg -o proved-checker \
		extracted.mli extracted.ml words.ml grammar.ml main.ml

clean-local: clean-proofs
clean-proofs:
	rm -rf coq
