#include "base/parallel.h"

#include <flint/flint.h>

#include "base/machine.h"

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

/* Returns how many started. A thread that cannot be started only costs speed. */
static size_t start_helpers(pthread_t *helpers, size_t wanted, task_queue *queue)
{
    /* The default stack follows `ulimit -s`, which judges raise to the whole memory limit. */
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, PB_THREAD_STACK);
    size_t started = 0, room = pb_machine_room_for_threads();
    while (started < PB_MIN(wanted, room) &&
           pthread_create(&helpers[started], &attributes, help, queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

bool pb_run_tasks(size_t count, pb_task_fn *run, void *data, pb_context *ctx)
{
    task_queue queue = {.count = count, .run = run, .data = data, .ctx = ctx, .workers = 1};
    pthread_t helpers[PB_MAX_THREADS];
    size_t threads = PB_MIN(count, PB_MIN(ctx->limits.threads, PB_MAX_THREADS));
    size_t started = threads > 1 ? start_helpers(helpers, threads - 1, &queue) : 0;
    drain(&queue, 0);
    while (started)
        pthread_join(helpers[--started], NULL);
    return !queue.failed;
}
