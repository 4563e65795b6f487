AC_INIT([probity], [0.1.0])
AC_CONFIG_SRCDIR([src/base/context.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
: ${ARFLAGS=cr}
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT
AM_CONDITIONAL([CAN_RUN], [test "$cross_compiling" = no])

AC_CHECK_TYPE([unsigned __int128], [],
    [AC_MSG_ERROR([probity needs a 64-bit target and a compiler with __int128 (gcc or clang)])])

AC_DEFUN([PB_REQUIRE],
    [AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing; on Debian, install $4])])
     AC_SEARCH_LIBS([$2], [$3], [], [AC_MSG_ERROR([$2 does not link; on Debian, install $4])])])
PB_REQUIRE([math.h], [nextafter], [m], [libc6-dev])
PB_REQUIRE([gmp.h], [__gmpz_init], [gmp], [libgmp-dev])
PB_REQUIRE([mpfr.h], [mpfr_init2], [mpfr], [libmpfr-dev])
PB_REQUIRE([flint/flint.h], [fmpq_add], [flint], [libflint-dev])

AC_MSG_CHECKING([for FLINT 2.9 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <flint/flint.h>
#if __FLINT_VERSION * 100 + __FLINT_VERSION_MINOR < 209
#error too old
#endif
]])], [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([this FLINT is too old; probity needs 2.9 or later])])

# Arb is part of FLINT 3, and a library of its own beside FLINT 2.9.
AC_SEARCH_LIBS([arb_add], [flint-arb arb], [],
    [AC_MSG_ERROR([Arb is missing; on Debian, install libflint-arb-dev])])

# iconv may be a library of its own, whose header may rename its functions.
AC_DEFUN([PB_ICONV_PROGRAM], [AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])])
AC_LINK_IFELSE([PB_ICONV_PROGRAM], [],
    [LIBS="$LIBS -liconv"
     AC_LINK_IFELSE([PB_ICONV_PROGRAM], [], [AC_MSG_ERROR([iconv is missing; install libiconv])])])

# macOS and the BSDs declare newlocale here.
AC_CHECK_HEADERS([xlocale.h])

# Only `make check` needs cmocka and Python.
AC_CHECK_HEADER([cmocka.h], [have_cmocka=yes], [have_cmocka=no], [[
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
]])
AC_CHECK_PROGS([PYTHON], [python3], [false])
AM_CONDITIONAL([CAN_TEST], [test "$have_cmocka" = yes && test "$PYTHON" != false])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile packaging/probity.pc])
AC_OUTPUT
