core_sources += src/api/answers.c
core_sources += src/api/handle.c
core_sources += src/api/handle.h
core_sources += src/api/verdicts.c

include_HEADERS = src/probity.h
lib_LTLIBRARIES = libprobity.la
libprobity_la_SOURCES =
libprobity_la_LIBADD = $(core_library)
libprobity_la_LIBTOOLFLAGS =

# A release that adds functions adds 1 to the first and the last number; none may remove any.
libprobity_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^probity_'
