check_LIBRARIES =
check_PROGRAMS =
TESTS = $(check_PROGRAMS)

include tests/cli/local.mk
include tests/package/local.mk
include tests/proofs/local.mk

.PHONY: fuzz

if CAN_TEST
LDADD = tests/libsupport.a $(core_library) -lcmocka

check_LIBRARIES += tests/libsupport.a
tests_libsupport_a_SOURCES = tests/support/testing.c tests/support/testing.h

include tests/base/local.mk
include tests/number/local.mk
include tests/chain/local.mk
include tests/model/local.mk
include tests/endless/local.mk
include tests/engine/local.mk
include tests/sweep/local.mk
include tests/walk/local.mk
include tests/built_ins/local.mk
include tests/problem/local.mk
include tests/crosscheck/local.mk
include tests/audit/local.mk
include tests/judge/local.mk
include tests/export/local.mk
include tests/fuzz/local.mk
include tests/api/local.mk
else
check-local:
	@echo "The tests need cmocka and Python 3 (on Debian, libcmocka-dev and python3)." >&2; false
endif
