/* Independent tasks, spread over the context's threads. */
#ifndef PB_BASE_PARALLEL_H
#define PB_BASE_PARALLEL_H

#include "base/context.h"

/* `worker` is below ctx->limits.threads, and no two tasks run on one worker at once. */
typedef bool pb_task_fn(void *data, size_t task, unsigned worker, pb_context *ctx);

/* Starts tasks 0..count-1 in order, and stops starting them once one fails. Tasks may run one after
 * another, so none may wait for one that has not started. Starting a thread takes about 50 us. */
bool pb_run_tasks(size_t count, pb_task_fn *run, void *data, pb_context *ctx);

#endif
