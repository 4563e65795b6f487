core_sources += src/crosscheck/case.c
core_sources += src/crosscheck/case.h
core_sources += src/crosscheck/legs.c
core_sources += src/crosscheck/legs.h
core_sources += src/crosscheck/verify.c
core_sources += src/crosscheck/verify.h
include src/crosscheck/certificate/local.mk
