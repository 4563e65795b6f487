/* What the runs in every arithmetic share: a chain's components, and which of them are alike. */
#ifndef PB_ENGINE_LAYOUT_H
#define PB_ENGINE_LAYOUT_H

#include "chain/query.h"
#include "engine/plan.h"

/* What the graph alone tells. */
typedef struct {
    size_t components;     /* strongly connected */
    size_t cycles;         /* components in which a run can return to a state */
    size_t largest_cycle;  /* in states */
    bool may_never_end;    /* some reachable state has no path to an ending or a discard */
    bool always_discarded; /* every run is discarded with probability 1 */
} pb_structure;

/* A component's kind is one of these, or else the number of its class of cycles. */
enum { PB_KIND_SINGLE, PB_KIND_TRAP, PB_FIRST_CLASS };

/* Cycles whose equations are the same, so that one factorisation serves them all. */
typedef struct {
    uint32_t example; /* a component */
    uint32_t members;
    uint32_t plan; /* classes that differ only in their weights share one */
} pb_cycle_class;

typedef struct {
    const pb_chain *chain;
    pb_components components;
    pb_structure structure;
    size_t ending_count;

    uint32_t *kind_of;  /* by component; without classes if the chain has decisions */
    uint32_t *position; /* by state: its index in its component, if that is a cycle */
    PB_VECTOR(pb_cycle_class) classes;
    PB_VECTOR(pb_plan) plans; /* of size 0 until one is needed */
    pb_system system;         /* the latest from pb_layout_system */
} pb_layout;

/* Borrows the chain. The layout must be cleared even if this fails. */
bool pb_layout_init(pb_layout *layout, const pb_chain *chain, pb_context *ctx);
void pb_layout_clear(pb_layout *layout, pb_context *ctx);

static inline size_t pb_layout_size(const pb_layout *layout, size_t component)
{
    return layout->components.first[component + 1] - layout->components.first[component];
}

static inline const pb_state *pb_layout_states(const pb_layout *layout, size_t component)
{
    return layout->components.states + layout->components.first[component];
}

enum { PB_PREFETCH_STATES = 8 };

/* For a walk through the components, upwards or downwards by the sign of `ahead`. They are not in
 * the order of their states' numbers, so each state would miss the cache twice: for where its
 * targets are, and for them. */
PB_ALWAYS_INLINE void pb_layout_prefetch(const pb_layout *layout, size_t component, int64_t ahead)
{
    const pb_chain *chain = layout->chain;
    const pb_components *components = &layout->components;
    for (int64_t i = components->first[component]; i < components->first[component + 1]; i++) {
        if ((uint64_t)(i + 2 * ahead) >= pb_chain_size(chain))
            return;
        pb_state near = components->states[i + ahead], far = components->states[i + 2 * ahead];
        __builtin_prefetch(chain->first_edge.items + far);
        __builtin_prefetch(chain->row_of.items + far);
        __builtin_prefetch(chain->targets.items + chain->first_edge.items[near]);
    }
}

/* The equations of a class, for the states in their order in any member. They are valid until the
 * next call. */
bool pb_layout_system(pb_system *system, pb_layout *layout, uint32_t class_id, pb_context *ctx);

/* `system` is the class's own. */
const pb_plan *pb_layout_plan(pb_layout *layout, uint32_t class_id, const pb_system *system,
                              pb_context *ctx);

#endif
