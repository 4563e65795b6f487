libprobity_a_SOURCES += src/chain/chain.c
libprobity_a_SOURCES += src/chain/chain.h
libprobity_a_SOURCES += src/chain/components.c
libprobity_a_SOURCES += src/chain/components.h
libprobity_a_SOURCES += src/chain/query.h
