/* Answers questions about a chain without decisions. Each arithmetic keeps its latest pass. */
#ifndef PB_ENGINE_RUNS_H
#define PB_ENGINE_RUNS_H

#include "engine/moments.h"
#include "engine/questions.h"

typedef enum {
    PB_RUN_EXACT,
    PB_RUN_RESIDUES,
    PB_RUN_ENCLOSURES,
    PB_RUN_FLOATS,
    PB_RUNS
} pb_run_kind;

/* What pb_engine_describe reports. */
typedef enum {
    PB_METHOD_SCALE,
    PB_METHOD_INVERSE,
    PB_METHOD_LIFTING,
    PB_METHOD_WORD_RESIDUES,
    PB_METHOD_LONG_RESIDUES,
    PB_METHOD_WIDE,
    PB_METHOD_MULTIPRECISION,
    PB_METHOD_BINARY64,
    PB_METHOD_ELIMINATION,
    PB_METHOD_VISITS,
    PB_METHOD_LANES,
    PB_METHOD_EXACT_GAME,
    PB_METHOD_ENCLOSED_GAME,
    PB_METHOD_STRATEGY,
    PB_METHODS
} pb_method;

typedef struct {
    pb_field field; /* unused for fractions */
    pb_pass pass;   /* without a store if there is none */
    const pb_query *followed;
    pb_moments moments;
    bool underflowed; /* in the pass */
} pb_engine_run;

/* All zeros but for the first two, which it borrows, is a start. It must not be moved. */
typedef struct {
    pb_layout *layout;
    const pb_questions *questions;
    pb_engine_run runs[PB_RUNS];
    fmpz_t modulus;
    double underflows; /* a bound for any float run of the chain, or 0 until one underflows */
    bool used[PB_METHODS];
} pb_runs;

void pb_runs_clear(pb_runs *runs, pb_context *ctx);

/* As the methods of a source. */
bool pb_runs_exact(fmpq *values, pb_runs *runs, size_t first, size_t count, pb_context *ctx);
bool pb_runs_residues(fmpz *values, pb_runs *runs, size_t first, size_t count, const fmpz_t modulus,
                      pb_context *ctx);
bool pb_runs_enclosures(arb_ptr values, pb_runs *runs, size_t first, size_t count, slong bits,
                        pb_context *ctx);
bool pb_runs_floats(pb_float *values, pb_runs *runs, size_t first, size_t count, pb_context *ctx);

#endif
