libprobity_a_SOURCES += src/engine/system.c
