#include "base/context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/machine.h"

/* Chosen so that a model whose states never run out is refused in about half a minute. */
static const uint64_t DEFAULT_STATES = 50000000;
static const uint64_t DEFAULT_WORK = 20000000000;
static const uint64_t LARGEST_DEFAULT_MEMORY = UINT64_C(8) << 30;
static const double PROGRESS_INTERVAL = 0.1;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

pb_limits pb_default_limits(void)
{
    /* The rest is left for the allocator's overhead and the libraries' scratch space. */
    uint64_t memory = pb_machine_memory() / 3 * 2;
    unsigned cores = pb_machine_cores();
    return (pb_limits){.states = DEFAULT_STATES,
                       .work = DEFAULT_WORK,
                       .memory = PB_MIN(memory, LARGEST_DEFAULT_MEMORY),
                       .threads = PB_MIN(cores, PB_MAX_THREADS)};
}

void pb_context_init(pb_context *ctx, pb_limits limits)
{
    *ctx = (pb_context){.limits = limits, .started = now()};
    pthread_mutex_init(&ctx->lock, NULL);
}

void pb_context_init_within(pb_context *ctx, const pb_context *parent, uint64_t states,
                            uint64_t work)
{
    pb_limits limits = parent->limits;
    limits.states = PB_MIN(limits.states, states);
    limits.work = PB_MIN(limits.work, work);
    limits.memory -= PB_MIN(parent->memory, limits.memory);
    pb_context_init(ctx, limits);
    ctx->parent = parent;
    ctx->started = parent->started;
}

void pb_context_clear(pb_context *ctx)
{
    pthread_mutex_destroy(&ctx->lock);
}

void pb_context_restart(pb_context *ctx)
{
    pb_recover(ctx, ctx->failure);
    ctx->work = 0;
    ctx->started = now();
    ctx->last_progress = 0;
}

void pb_record_failure(pb_context *ctx, pb_failure failure, const char *format, ...)
{
    pthread_mutex_lock(&ctx->lock);
    if (!pb_failed(ctx)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
        va_end(arguments);
        ctx->failure = failure;
    }
    pthread_mutex_unlock(&ctx->lock);
}

void pb_extend_failure(pb_context *ctx, const char *format, ...)
{
    pthread_mutex_lock(&ctx->lock);
    size_t used = strlen(ctx->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ctx->message + used, sizeof ctx->message - used, format, arguments);
    va_end(arguments);
    pthread_mutex_unlock(&ctx->lock);
}

bool pb_recover(pb_context *ctx, pb_failure failure)
{
    if (ctx->failure != failure)
        return false;
    ctx->message[0] = '\0';
    ctx->failure = PB_NO_FAILURE;
    return true;
}

bool pb_spend(pb_context *ctx, uint64_t steps)
{
    uint64_t before = atomic_fetch_add(&ctx->work, steps);
    if (steps > ctx->limits.work || before > ctx->limits.work - steps)
        return PB_FAIL(ctx, PB_LIMIT_WORK,
                       "the work passes the limit of %" PRIu64 " steps (--max-work raises it)",
                       ctx->limits.work);
    for (const pb_context *asked = ctx; asked; asked = asked->parent)
        if (asked->cancelled)
            return PB_FAIL(ctx, PB_CANCELLED, "cancelled");
    if (ctx->limits.seconds > 0 && pb_elapsed_seconds(ctx) > ctx->limits.seconds)
        return PB_FAIL(ctx, PB_LIMIT_TIME,
                       "no answer within the limit of %g s (--timeout raises it)",
                       ctx->limits.seconds);
    return !pb_failed(ctx);
}

bool pb_expect_work(pb_context *ctx, double steps, const char *task)
{
    if (steps + (double)ctx->work <= (double)ctx->limits.work)
        return true;
    return PB_FAIL(ctx, PB_LIMIT_WORK,
                   "%s needs about %.2g steps of work, past the limit of %" PRIu64
                   " (--max-work raises it)",
                   task, steps + (double)ctx->work, ctx->limits.work);
}

bool pb_refuse_states(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_LIMIT_STATES,
                   "the states pass the limit of %" PRIu64 " (--max-states raises it)",
                   ctx->limits.states);
}

void pb_report_progress(pb_context *ctx, const char *task, uint64_t done, uint64_t total)
{
    if (!ctx->on_progress || pthread_mutex_trylock(&ctx->lock) != 0)
        return;
    double elapsed = pb_elapsed_seconds(ctx);
    if (elapsed - ctx->last_progress >= PROGRESS_INTERVAL) {
        ctx->last_progress = elapsed;
        ctx->on_progress(ctx->progress_data, task, done, total);
    }
    pthread_mutex_unlock(&ctx->lock);
}

void pb_cancel(pb_context *ctx)
{
    ctx->cancelled = true;
}

double pb_elapsed_seconds(const pb_context *ctx)
{
    return now() - ctx->started;
}

bool pb_give_up(pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    if (failure != PB_LIMIT_TIME && failure != PB_CANCELLED && failure != PB_INTERNAL)
        pb_recover(ctx, failure);
    return !pb_failed(ctx);
}

pb_limits pb_narrow_limits(pb_context *ctx, uint64_t states, uint64_t work)
{
    pb_limits before = ctx->limits;
    uint64_t done = ctx->work;
    ctx->limits.states = PB_MIN(before.states, states);
    if (done < before.work && work < before.work - done)
        ctx->limits.work = done + work;
    return before;
}

bool pb_widen_limits(pb_limits outer, pb_context *ctx)
{
    ctx->work = PB_MIN(ctx->work, ctx->limits.work);
    ctx->limits = outer;
    if (pb_is_limit(ctx->failure) && ctx->failure <= PB_LIMIT_MEMORY)
        pb_recover(ctx, ctx->failure);
    return !pb_failed(ctx);
}
