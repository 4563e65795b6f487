/* The likeliest part of a chain. States that are found but not explored are *open*. In the chain
 * they are endings, and so are the runs that are discarded.
 *
 * Probability is pushed along in floats, only to choose the states. No answer rests on it. */
#ifndef PB_ENDLESS_PREFIX_H
#define PB_ENDLESS_PREFIX_H

#include "chain/draft.h"
#include "endless/question.h"
#include "endless/walker.h"

typedef enum { PB_IS_OPEN, PB_IS_EXPLORED, PB_HAS_ENDED, PB_IS_DISCARDED } pb_progress;

typedef struct {
    long double waiting; /* probability that has come here and has not been pushed on */
    float doubt;         /* the logarithm to base 2 of pb_doubt_fn, or 1 before it is known */
    uint8_t progress;
    bool is_queued;
} pb_prefix_state;

/* Sets the logarithm to base 2 of the share of an open state's probability that is in doubt. */
typedef bool pb_doubt_fn(float *doubt, void *data, pb_key state);

typedef struct {
    pb_walker walker;
    pb_chain chain;
    pb_keys keys;
    PB_VECTOR(pb_prefix_state) states;
    size_t explored;
    uint32_t end_row, discard_row;

    pb_draft draft;
    pb_catalogue catalogue;
    PB_VECTOR(long double) chances; /* as the chain's weights */
    long double threshold;          /* states with less are left open */
    pb_doubt_fn *find_doubt;        /* or NULL */
    void *data;
} pb_prefix;

/* The process starts at a draw. Clear it even if this fails. */
bool pb_prefix_init(pb_prefix *p, const pb_run *run, pb_context *ctx);
void pb_prefix_clear(pb_prefix *p);

void pb_prefix_set_doubt(pb_prefix *p, pb_doubt_fn *find_doubt, void *data);

/* Explores until the doubt seems to have shrunk by this many bits, or the states are several times
 * as many, or there are `most` of them. After a failure at a limit the chain is still whole. */
bool pb_prefix_grow(pb_prefix *p, double bits, size_t most);

/* Of a state at which the process has ended. `value` is left alone unless it is scored. */
bool pb_prefix_score(pb_run_verdict *verdict, fmpq_t value, pb_prefix *p,
                     const pb_open_question *question, pb_state ending);

/* At an ending that is scored, leaves the question's factors as the machine's increments, by cell
 * and each cell once. */
bool pb_prefix_find_factors(pb_prefix *p, const pb_open_question *question, pb_state ending);

#endif
