/* A finite Markov chain or game, with increments on its edges.
 *
 * State 0 is the start, and every state is reachable from it. What a state does apart from where it
 * leads (its kind, weights and updates) is a row, and states share equal rows: an edge costs four
 * bytes, and an engine can prepare each row once. */
#ifndef PB_CHAIN_CHAIN_H
#define PB_CHAIN_CHAIN_H

#include "base/memory.h"
#include "number/libraries.h"

typedef uint32_t pb_state;
#define PB_NO_STATE UINT32_MAX

typedef enum {
    PB_STATE_CHANCE,    /* takes edge k with probability weights[k] / total */
    PB_STATE_CHOOSE,    /* takes the edge that serves the query best */
    PB_STATE_OPPOSE,    /* takes the edge that serves it worst */
    PB_STATE_END,       /* the process has ended; no edges */
    PB_STATE_DISCARDED, /* an observation failed; no edges */
} pb_state_kind;

typedef struct {
    pb_state_kind kind;
    uint32_t edge_count;
    size_t first;        /* index of its first weight and update */
    fmpz total;          /* the sum of its weights, which are positive; a decision's are all 1 */
    bool has_increments; /* on some edge */
} pb_row;

/* What an edge adds to one cell of the accumulators, which are kept out of the state. All the
 * increments of an edge are its update, and edges share equal updates by number. */
typedef struct {
    uint32_t cell;
    fmpq amount;
} pb_increment;

enum { PB_NO_UPDATE = 0 };

/* By cell. */
void pb_sort_increments(pb_increment *increments, size_t count);

/* Edges of one state may share a target, and may lead back to the state. */
typedef struct {
    PB_VECTOR(uint32_t) row_of;   /* by state */
    PB_VECTOR(size_t) first_edge; /* by state: the index of its first target */
    PB_VECTOR(pb_state) targets;

    PB_VECTOR(pb_row) rows;
    PB_VECTOR(fmpz) weights;
    PB_VECTOR(uint32_t) updates;

    /* Update r is increments first_increment[r] .. first_increment[r + 1] - 1. Update 0 has none.
     */
    PB_VECTOR(size_t) first_increment;
    PB_VECTOR(pb_increment) increments;

    bool has_decisions, has_discards;
} pb_chain;

/* A state's edges, gathered. */
typedef struct {
    const pb_row *row;
    size_t count;
    const pb_state *targets;
    const fmpz *weights;
    const uint32_t *updates;
} pb_edges;

static inline size_t pb_chain_size(const pb_chain *chain)
{
    return chain->row_of.count;
}

static inline size_t pb_chain_update_count(const pb_chain *chain)
{
    return chain->first_increment.count - 1;
}

static inline const pb_row *pb_chain_row(const pb_chain *chain, pb_state state)
{
    return &chain->rows.items[chain->row_of.items[state]];
}

static inline pb_edges pb_chain_edges(const pb_chain *chain, pb_state state)
{
    const pb_row *row = pb_chain_row(chain, state);
    return (pb_edges){.row = row,
                      .count = row->edge_count,
                      .targets = chain->targets.items + chain->first_edge.items[state],
                      .weights = chain->weights.items + row->first,
                      .updates = chain->updates.items + row->first};
}

/* The chain must be cleared even if this fails. */
bool pb_chain_init(pb_chain *chain, pb_context *ctx);
void pb_chain_clear(pb_chain *chain, pb_context *ctx);

/* These copy what they are given and do not look for an equal update or row. `weights` may be NULL
 * for all 1, and `updates` for none. States are numbered in the order in which they are added. */
bool pb_chain_add_update(uint32_t *update, pb_chain *chain, const pb_increment *increments,
                         size_t count, pb_context *ctx);
bool pb_chain_add_row(uint32_t *row, pb_chain *chain, pb_state_kind kind, const fmpz *weights,
                      const uint32_t *updates, size_t count, pb_context *ctx);
bool pb_chain_add_state(pb_chain *chain, uint32_t row, const pb_state *targets, pb_context *ctx);

#endif
