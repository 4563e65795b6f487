pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/probity.pc

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = packaging/completion/probity

# The examples of this page need an installed library, so `make installcheck` runs them.
nobase_dist_doc_DATA += docs/library.md examples/duel.c examples/dice_test.c
nobase_dist_doc_DATA += examples/gsl/README.md examples/gsl/driver.c
nobase_dist_doc_DATA += examples/gsl/binomial.prob examples/gsl/binomial.in
nobase_dist_doc_DATA += examples/gsl/hypergeometric.prob examples/gsl/hypergeometric.in
nobase_dist_doc_DATA += examples/solutions/duel.c examples/solutions/frenzy.c
nobase_dist_doc_DATA += examples/solutions/race.c examples/solutions/rumour.cpp
nobase_dist_doc_DATA += COPYING COPYING.LESSER

# A link to a file that is not installed beside the manual becomes its text and its path.
source_only = (bench|models|proofs|src|tests)
install-data-hook:
	cd '$(DESTDIR)$(docdir)' && for page in $(manual) docs/library.md; do \
		$(SED) -E 's,\[([^]]*)\]\((\.\./)?($(source_only)[^)]*)\),\1 (`\3` in the source),g' \
			$$page >$$page.tmp && cat $$page.tmp >$$page && rm $$page.tmp || exit; \
	done

# The man pages are made from the command's help and from the header, so they cannot fall behind.
EXTRA_DIST += packaging/roff.awk packaging/command_page.awk packaging/library_page.awk
CLEANFILES += probity.1 libprobity.3
write_page = $(AWK) -v version='$(PACKAGE_VERSION)' -v docdir='$(docdir)' \
	-v gallerydir='$(gallerydir)' -f $(srcdir)/packaging/roff.awk

man_MANS = libprobity.3
if CAN_RUN
man_MANS += probity.1
endif

probity.1: probity$(EXEEXT) packaging/roff.awk packaging/command_page.awk
	$(AM_V_GEN)./probity$(EXEEXT) --help >$@.help && \
	$(write_page) -v program=./probity$(EXEEXT) -f $(srcdir)/packaging/command_page.awk $@.help \
		>$@.tmp && rm $@.help && mv $@.tmp $@

libprobity.3: src/probity.h packaging/roff.awk packaging/library_page.awk
	$(AM_V_GEN)$(write_page) -f $(srcdir)/packaging/library_page.awk $(srcdir)/src/probity.h \
		>$@.tmp && mv $@.tmp $@
