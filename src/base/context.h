/* What every computation carries: its limits, what it has used of them, and its first failure.
 *
 * A function that can fail takes the context last and returns false (or NULL) after recording why.
 * The threads of one computation share its context. */
#ifndef PB_BASE_CONTEXT_H
#define PB_BASE_CONTEXT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PB_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define PB_ALWAYS_INLINE static inline __attribute__((always_inline))
#define PB_COUNT(array) (sizeof(array) / sizeof *(array))
#define PB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PB_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef enum {
    PB_NO_FAILURE,
    PB_BAD_CALL,     /* an argument, an option or a file that cannot be used */
    PB_BAD_MODEL,    /* the model is malformed, or a run of it meets an error */
    PB_BAD_INPUT,    /* the input is not one of the problem's */
    PB_NO_ANSWER,    /* the answer does not exist, or not in the asked form */
    PB_ZERO_DIVISOR, /* a modular run cannot go on; the exact value may still have a residue */
    PB_INTERNAL,     /* two computations that must agree do not: a fault in probity */
    /* Limits. The first three are deterministic. */
    PB_LIMIT_SIZE, /* a fixed limit that no flag raises */
    PB_LIMIT_STATES,
    PB_LIMIT_WORK,
    PB_LIMIT_MEMORY,
    PB_LIMIT_TIME,
    PB_CANCELLED,
} pb_failure;

typedef struct {
    uint64_t states;
    /* Steps: an instruction of a model, an outcome of a draw, an operation on a machine number, or
     * four limbs of an operation on a long one. A step takes a few nanoseconds. */
    uint64_t work;
    uint64_t memory; /* bytes */
    double seconds;  /* 0 for no limit */
    unsigned threads;
} pb_limits;

enum { PB_MAX_THREADS = 256, PB_MESSAGE_SIZE = 16384 };

/* Called at most ten times a second, by one thread at a time. `total` is 0 where it is unknown. */
typedef void pb_progress_fn(void *data, const char *task, uint64_t done, uint64_t total);

typedef struct pb_context {
    const struct pb_context *parent; /* whose cancellation counts too, or NULL */
    pb_limits limits;
    pb_progress_fn *on_progress;
    void *progress_data;

    _Atomic pb_failure failure;
    char message[PB_MESSAGE_SIZE];

    _Atomic uint64_t work, memory;
    atomic_bool cancelled;
    double started, last_progress;
    pthread_mutex_t lock;
} pb_context;

pb_limits pb_default_limits(void);
void pb_context_init(pb_context *ctx, pb_limits limits);

/* For a side job whose failure need not be the parent's. It has at most these states and this work,
 * and what is left of the parent's memory and time. */
void pb_context_init_within(pb_context *ctx, const pb_context *parent, uint64_t states,
                            uint64_t work);
void pb_context_clear(pb_context *ctx);

/* Starts another computation: forgets the failure, the work and the time, but not the memory. */
void pb_context_restart(pb_context *ctx);

/* Records a failure unless there is one already. A message starts in lower case, has no final full
 * stop and may span lines. */
void pb_record_failure(pb_context *ctx, pb_failure failure, const char *format, ...)
    PB_PRINTF(3, 4);

/* The same as an expression that is false, in a form that compilers and analysers see through. */
#define PB_FAIL(ctx, ...) (pb_record_failure(ctx, __VA_ARGS__), pb_false())
static inline bool pb_false(void)
{
    return false;
}

/* Adds to the end of the recorded message. */
void pb_extend_failure(pb_context *ctx, const char *format, ...) PB_PRINTF(2, 3);

/* If the recorded failure is of this kind, forgets it and returns true. */
bool pb_recover(pb_context *ctx, pb_failure failure);

/* After a try that need not succeed: forgets its failure, unless that is the deadline, cancellation
 * or a fault in probity. Returns whether the computation may go on. */
bool pb_give_up(pb_context *ctx);

/* Allows at most these states and this much more work. Returns the limits to put back afterwards.
 */
pb_limits pb_narrow_limits(pb_context *ctx, uint64_t states, uint64_t work);

/* Puts them back after a part that may be done without, and forgets a failure at a limit other than
 * time. False if there is another. */
bool pb_widen_limits(pb_limits outer, pb_context *ctx);

static inline bool pb_failed(const pb_context *ctx)
{
    return ctx->failure != PB_NO_FAILURE;
}

static inline bool pb_is_limit(pb_failure failure)
{
    return failure >= PB_LIMIT_SIZE;
}

/* Counts `steps` of work, and fails past the work limit or the deadline, on cancellation, or when
 * another thread has failed. It reads the clock: call it per thousands of steps, not per step. */
bool pb_spend(pb_context *ctx, uint64_t steps);

/* Refuses at once a `task` ("the exact answer") whose estimated steps exceed what is left. */
bool pb_expect_work(pb_context *ctx, double steps, const char *task);

bool pb_refuse_states(pb_context *ctx);

void pb_report_progress(pb_context *ctx, const char *task, uint64_t done, uint64_t total);

/* Safe from any thread and from a signal handler. */
void pb_cancel(pb_context *ctx);

double pb_elapsed_seconds(const pb_context *ctx);

#endif
