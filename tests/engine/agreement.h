/* Holds every arithmetic of an engine against known values. */
#ifndef PB_TESTS_ENGINE_AGREEMENT_H
#define PB_TESTS_ENGINE_AGREEMENT_H

#include "engine/engine.h"
#include "support/testing.h"

/* These compare the quantities 0..count-1. */
void assert_exact(pb_engine *engine, const fmpq *truths, size_t count, pb_context *ctx);

/* Returns false, having compared nothing, if the run meets a zero divisor. */
bool residues_agree(pb_engine *engine, const fmpq *truths, size_t count, const char *modulus,
                    pb_context *ctx);

/* Radii must be below 2^-bits times the value, or times `scale` if that is larger. */
void assert_enclosed(pb_engine *engine, const fmpq *truths, size_t count, slong bits, double scale,
                     pb_context *ctx);

/* Bounds must hold, and be below `tolerance` in the same sense. */
void assert_floats(pb_engine *engine, const fmpq *truths, size_t count, double tolerance,
                   double scale, pb_context *ctx);

void assert_all_arithmetics(pb_engine *engine, const fmpq *truths, size_t count, double scale,
                            pb_context *ctx);

bool has_used(const pb_engine *engine, const char *words, pb_context *ctx);

#endif
