# The fixed parts of the exported programs, as rows of a name and the bytes of a C string.
export_runtime =
export_runtime += src/export/runtime/checker.hpp
export_runtime += src/export/runtime/cms_checker.cpp
export_runtime += src/export/runtime/cms_validator.cpp
export_runtime += src/export/runtime/graphs.hpp
export_runtime += src/export/runtime/integer.hpp
export_runtime += src/export/runtime/kattis_checker.cpp
export_runtime += src/export/runtime/kattis_validator.cpp
export_runtime += src/export/runtime/numbers.hpp
export_runtime += src/export/runtime/numeral.hpp
export_runtime += src/export/runtime/reader.hpp
export_runtime += src/export/runtime/recursion.hpp
export_runtime += src/export/runtime/sequences.hpp
export_runtime += src/export/runtime/shape.hpp
export_runtime += src/export/runtime/testlib_checker.cpp
export_runtime += src/export/runtime/testlib_validator.cpp
export_runtime += src/export/runtime/text.hpp
export_runtime += src/export/runtime/validator.hpp
export_runtime += src/export/runtime/value.hpp
EXTRA_DIST += $(export_runtime) src/export/runtime/.clang-format
BUILT_SOURCES += src/export/runtime.inc
CLEANFILES += src/export/runtime.inc
src/export/source.lo: src/export/runtime.inc

src/export/runtime.inc: $(export_runtime)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for file in $(export_runtime); do \
	    od -An -v -tu1 $(srcdir)/$$file >$@.bytes || exit; \
	    echo "{\"`basename $$file`\", (const char[]){"; \
	    sed 's/[0-9][0-9]*/&,/g' $@.bytes; echo "0}},"; \
	done >$@.tmp && rm $@.bytes && mv $@.tmp $@

core_sources += src/export/checker.c
core_sources += src/export/cpp/calls.c
core_sources += src/export/cpp/expressions.c
core_sources += src/export/cpp/names.c
core_sources += src/export/cpp/reads.c
core_sources += src/export/cpp/statements.c
core_sources += src/export/cpp/writer.h
core_sources += src/export/export.h
core_sources += src/export/form.c
core_sources += src/export/form.h
core_sources += src/export/formula.c
core_sources += src/export/formula.h
core_sources += src/export/relevance.c
core_sources += src/export/relevance.h
core_sources += src/export/shape.c
core_sources += src/export/shape.h
core_sources += src/export/source.c
core_sources += src/export/source.h
core_sources += src/export/statement.c
core_sources += src/export/validator.c
