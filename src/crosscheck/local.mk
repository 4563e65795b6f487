libprobity_a_SOURCES += src/crosscheck/case.c
libprobity_a_SOURCES += src/crosscheck/case.h
libprobity_a_SOURCES += src/crosscheck/legs.c
libprobity_a_SOURCES += src/crosscheck/legs.h
libprobity_a_SOURCES += src/crosscheck/verify.c
libprobity_a_SOURCES += src/crosscheck/verify.h
