libprobity_a_SOURCES += src/problem/problem.c
libprobity_a_SOURCES += src/problem/problem.h
