/* Builds the chain of a process that is known only by its successor function. */
#ifndef PB_CHAIN_EXPLORE_H
#define PB_CHAIN_EXPLORE_H

#include "chain/draft.h"
#include "chain/merging.h"

/* A state to expand. Its key starts with a packed word below `place_count`: its place. */
typedef struct {
    pb_key key;
    pb_state state;
    const pb_skip_window *windows; /* by place */
} pb_expansion;

/* Is called, with no other thread at work, once exploring has taken `steps`. It sets when to be
 * called next, or returns false to give the exploration up, with or without a failure. */
typedef struct {
    bool (*look)(uint64_t *steps, void *data, pb_context *ctx); /* or NULL */
    void *data;
    uint64_t steps;
} pb_lookout;

typedef struct {
    const void *self;
    size_t place_count;
    pb_key start;

    /* Each thread has an expander of its own. */
    void *(*open)(const void *self, pb_context *ctx);
    void (*close)(void *expander, pb_context *ctx);

    /* Adds one row to the draft, and the work done to `steps`. Returning false with no failure in
     * the context says that the process itself is at fault in this state. */
    bool (*expand)(pb_draft *draft, uint64_t *steps, void *expander, const pb_expansion *origin,
                   pb_context *ctx);

    pb_lookout lookout;
} pb_process;

typedef struct {
    pb_chain chain;
    pb_keys keys;            /* by state */
    pb_skip_window *windows; /* by place */
    pb_state faulty;         /* the first state in which the process is at fault, or PB_NO_STATE */
} pb_exploration;

/* Numbers the states breadth first, alike for any number of threads. At a faulty state it stops
 * and succeeds, with the rows of the states before it. After a failure the keys so far remain. */
bool pb_explore(pb_exploration *result, const pb_process *process, pb_context *ctx);
void pb_exploration_clear(pb_exploration *exploration, pb_context *ctx);

/* For each state up to `last`, the state from which it was first reached. The caller frees it. */
pb_state *pb_exploration_parents(const pb_exploration *exploration, pb_state last, pb_context *ctx);

#endif
