core_sources += src/crosscheck/case.c
core_sources += src/crosscheck/case.h
core_sources += src/crosscheck/comparison.c
core_sources += src/crosscheck/comparison.h
core_sources += src/crosscheck/solver/comparison.c
core_sources += src/crosscheck/solver/comparison.h
core_sources += src/crosscheck/solver/transcript.c
core_sources += src/crosscheck/solver/transcript.h
core_sources += src/crosscheck/solver/trial.c
core_sources += src/crosscheck/solver/trial.h
core_sources += src/crosscheck/verify.c
core_sources += src/crosscheck/verify.h
include src/crosscheck/certificate/local.mk
