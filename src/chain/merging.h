/* Learns at which places of a process runs never meet. States there only cost time and memory, so
 * the process may run through such a place and fold its transitions into those before it.
 *
 * A verdict applies to states that are numbered after it is reached, and it is reached while states
 * are numbered, in order. So the chain does not depend on timing or on the number of threads. */
#ifndef PB_CHAIN_MERGING_H
#define PB_CHAIN_MERGING_H

#include "chain/chain.h"

enum {
    PB_MERGING_TRIAL = 4096, /* arrivals on which a verdict rests */
    PB_MERGING_RARE = 16,    /* merging is rare if at most one arrival in this many merges */
    /* One block of states in so many stops everywhere, in case runs begin to meet later on. */
    PB_MERGING_BLOCK = 128,
    PB_MERGING_BLOCKS = 32,
};

/* All zeros is a place of which nothing is known. */
typedef struct {
    uint32_t arrivals, merges;
    bool settled; /* runs meet here */
} pb_merge_tally;

typedef struct {
    _Atomic pb_state from, until;
} pb_skip_window;

/* `from` is stored first, so whoever sees an open window must also see where it starts. */
static inline bool pb_may_skip(const pb_skip_window *window, pb_state expanding)
{
    return expanding < atomic_load_explicit(&window->until, memory_order_acquire) &&
           expanding >= atomic_load_explicit(&window->from, memory_order_relaxed) &&
           expanding / PB_MERGING_BLOCK % PB_MERGING_BLOCKS != 0;
}

/* `next` is the first state that has no number yet. */
static inline void pb_tally_arrival(pb_merge_tally *tally, pb_skip_window *window, bool known,
                                    uint32_t repeats, pb_state next)
{
    if (tally->settled)
        return;
    tally->merges += known + repeats;
    tally->arrivals += 1 + repeats;
    if (tally->arrivals < PB_MERGING_TRIAL)
        return;
    tally->settled = tally->merges > tally->arrivals / PB_MERGING_RARE;
    if (tally->settled && window->until) {
        window->until = next;
    } else if (!tally->settled && !window->until) {
        window->from = next;
        window->until = PB_NO_STATE;
    }
    tally->arrivals = tally->merges = 0;
}

#endif
