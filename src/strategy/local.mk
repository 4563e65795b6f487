core_sources += src/strategy/best.c
core_sources += src/strategy/find.c
core_sources += src/strategy/find.h
core_sources += src/strategy/gather.c
core_sources += src/strategy/phases.h
core_sources += src/strategy/rules.c
core_sources += src/strategy/strategy.h
