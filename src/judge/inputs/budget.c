#include "judge/inputs/budget.h"

#include "base/memory.h"

enum { LARGE_JOB_WORK = 1000000 };

void pb_budget_pool_init(pb_budget_pool *pool, unsigned sharers)
{
    pb_return_free_memory();
    pool->sharers = sharers;
    pthread_mutex_init(&pool->door, NULL);
    pthread_rwlock_init(&pool->room, NULL);
}

void pb_budget_pool_clear(pb_budget_pool *pool)
{
    pthread_mutex_destroy(&pool->door);
    pthread_rwlock_destroy(&pool->room);
}

void pb_budget_run(pb_context *side, pb_budget budget, pb_budget_job *job, void *data,
                   const pb_context *ctx)
{
    pb_budget_pool *pool = budget.pool;
    for (unsigned sharers = pool ? pool->sharers : 1;; sharers = 1) {
        if (pool) {
            pthread_mutex_lock(&pool->door);
            (sharers == 1 ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&pool->room);
            pthread_mutex_unlock(&pool->door);
        }
        pb_context_init_within(side, ctx, budget.states, budget.work);
        side->limits.memory /= sharers;
        side->limits.threads = budget.threads;
        if (pb_spend(side, 0))
            job(data, side);
        if (side->work >= LARGE_JOB_WORK || side->failure == PB_LIMIT_MEMORY)
            pb_return_free_memory();
        if (pool)
            pthread_rwlock_unlock(&pool->room);
        if (side->failure != PB_LIMIT_MEMORY || sharers == 1)
            return;
        pb_context_clear(side);
    }
}
