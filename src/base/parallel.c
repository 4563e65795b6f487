#include "base/parallel.h"

#include <flint/flint.h>

typedef struct {
    size_t count;
    pb_task_fn *run;
    void *data;
    pb_context *ctx;
    atomic_size_t next;
    atomic_uint workers;
    atomic_bool failed;
} task_queue;

static void drain(task_queue *queue, unsigned worker)
{
    while (!queue->failed) {
        size_t task = atomic_fetch_add(&queue->next, 1);
        if (task >= queue->count)
            return;
        if (!queue->run(queue->data, task, worker, queue->ctx))
            queue->failed = true;
    }
}

static void *help(void *argument)
{
    task_queue *queue = argument;
    drain(queue, atomic_fetch_add(&queue->workers, 1));
    flint_cleanup(); /* FLINT's caches belong to the thread */
    return NULL;
}

bool pb_run_tasks(size_t count, pb_task_fn *run, void *data, pb_context *ctx)
{
    task_queue queue = {.count = count, .run = run, .data = data, .ctx = ctx, .workers = 1};
    pthread_t helpers[PB_MAX_THREADS];
    size_t wanted = PB_MIN(count, ctx->limits.threads), started = 0;
    /* A thread that cannot be started only costs speed. */
    while (started + 1 < wanted && started < PB_COUNT(helpers) &&
           pthread_create(&helpers[started], NULL, help, &queue) == 0)
        started++;
    drain(&queue, 0);
    while (started)
        pthread_join(helpers[--started], NULL);
    return !queue.failed;
}
