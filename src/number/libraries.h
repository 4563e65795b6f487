/* GMP, MPFR, FLINT and Arb, in the order that FLINT 3 needs and from where each version has them.
 * Include this before any other FLINT header. */
#ifndef PB_NUMBER_LIBRARIES_H
#define PB_NUMBER_LIBRARIES_H

#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/ulong_extras.h>

#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#endif
