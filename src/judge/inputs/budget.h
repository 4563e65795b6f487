/* Runs a job on one input within limits of its own, so that its failure need not be the call's. */
#ifndef PB_JUDGE_INPUTS_BUDGET_H
#define PB_JUDGE_INPUTS_BUDGET_H

#include "base/context.h"

/* Jobs that run side by side divide the memory. One whose share is too small waits until it can
 * have all, so the threads decide no outcome. */
typedef struct {
    unsigned sharers;
    pthread_mutex_t door; /* keeps the others from overtaking one that waits */
    pthread_rwlock_t room;
} pb_budget_pool;

void pb_budget_pool_init(pb_budget_pool *pool, unsigned sharers);
void pb_budget_pool_clear(pb_budget_pool *pool);

/* The call's own limits hold too. */
typedef struct {
    uint64_t states, work;
    unsigned threads;
    pb_budget_pool *pool; /* NULL for a job that runs alone */
} pb_budget;

static inline pb_budget pb_budget_of_call(const pb_context *ctx)
{
    return (pb_budget){ctx->limits.states, ctx->limits.work, ctx->limits.threads, NULL};
}

typedef bool pb_budget_job(void *data, pb_context *side);

/* Initialises `side`, and leaves the job's failure and work in it. A job in a pool may be begun
 * twice. */
void pb_budget_run(pb_context *side, pb_budget budget, pb_budget_job *job, void *data,
                   const pb_context *ctx);

/* Whether the job was too large for its budget, while the call itself can go on. */
static inline bool pb_budget_is_passed(pb_failure failure)
{
    return pb_is_limit(failure) && failure <= PB_LIMIT_MEMORY;
}

#endif
