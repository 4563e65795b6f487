/* What the runs in every arithmetic share: a chain's components, and which of them are alike. */
#ifndef PB_ENGINE_LAYOUT_H
#define PB_ENGINE_LAYOUT_H

#include "chain/components.h"
#include "engine/engine.h"
#include "engine/plan.h"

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
    uint32_t *position; /* by state: its index in components.states, if it is in a cycle */
    PB_VECTOR(pb_cycle_class) classes;
    PB_VECTOR(pb_plan) plans; /* of size 0 until one is needed */

    /* Room for pb_layout_system. */
    PB_VECTOR(size_t) first;
    PB_VECTOR(uint32_t) columns;
    PB_VECTOR(fmpz) weights;
    PB_VECTOR(fmpz) totals;
} pb_layout;

/* Borrows the chain. The layout must be cleared even if this fails. */
bool pb_layout_init(pb_layout *layout, const pb_chain *chain, pb_context *ctx);
void pb_layout_clear(pb_layout *layout, pb_context *ctx);

pb_layout *pb_engine_layout(pb_engine *engine);

static inline size_t pb_layout_size(const pb_layout *layout, size_t component)
{
    return layout->components.first[component + 1] - layout->components.first[component];
}

static inline const pb_state *pb_layout_states(const pb_layout *layout, size_t component)
{
    return layout->components.states + layout->components.first[component];
}

/* The equations of a class, for the states in their order in any member. They are valid until the
 * next call. */
bool pb_layout_system(pb_system *system, pb_layout *layout, uint32_t class_id, pb_context *ctx);

/* `system` is the class's own. */
const pb_plan *pb_layout_plan(pb_layout *layout, uint32_t class_id, const pb_system *system,
                              pb_context *ctx);

#endif
