/* The rows of consecutive states as a process gives them: edges that lead to keys, not numbers. */
#ifndef PB_CHAIN_DRAFT_H
#define PB_CHAIN_DRAFT_H

#include "chain/chain.h"
#include "chain/keys.h"

/* In `keys`, an edge's key is followed by its packed update. */
typedef struct {
    size_t offset;
    uint32_t key_length, update_length;
    uint32_t hash;
    uint32_t repeats; /* equal edges that were merged into it */
    fmpz weight;
} pb_draft_edge;

/* A packed row is its kind and its edge count, then for each edge either its weight, or 0 and then
 * a weight of any size and an update. */
typedef struct {
    size_t offset, length;
    size_t edge_count;
    uint32_t hash;
} pb_draft_row;

/* All zeros is an empty draft. */
typedef struct {
    pb_bytes keys, packed_rows;
    PB_VECTOR(pb_draft_edge) edges;
    PB_VECTOR(pb_draft_row) rows;

    /* The unfinished row. */
    size_t first_edge, latest_edge;
    bool keeps_edges_apart;    /* equal ones too, for a row that has a law */
    fmpz denominator;          /* common to its weights */
    uint64_t hash_bits;        /* one of 64 for each edge: a clear bit shows a new edge at once */
    PB_VECTOR(uint32_t) index; /* its edges by hash, once they are many */
    PB_VECTOR(pb_increment) increments; /* scratch */
} pb_draft;

/* How an edge is taken. */
typedef struct {
    const fmpz *numerator, *denominator; /* its probability, not necessarily in lowest terms */
    const pb_increment *increments;      /* in any order; cells may repeat */
    size_t increment_count;
} pb_transition;

/* Adds an edge to the key that the caller has appended to draft->keys from `key_start` on. Edges
 * with the same key and update become one. */
bool pb_draft_add_edge(pb_draft *draft, size_t key_start, const pb_transition *transition,
                       pb_context *ctx);

/* Takes an edge of the unfinished row once more, with the update that it has. */
void pb_draft_repeat_edge(pb_draft *draft, size_t edge, const pb_transition *transition);
bool pb_draft_finish_row(pb_draft *draft, pb_state_kind kind, pb_context *ctx);

static inline pb_key pb_draft_key(const pb_draft *draft, const pb_draft_edge *edge)
{
    return (pb_key){draft->keys.items + edge->offset, edge->key_length};
}

/* Empties the draft and keeps its memory. */
void pb_draft_reset(pb_draft *draft);
void pb_draft_clear(pb_draft *draft, pb_context *ctx);

/* The rows and updates that a chain has, by their packed forms. All zeros is an empty one. */
typedef struct {
    pb_keys rows, updates;
} pb_catalogue;

/* The chain's number for a drafted row, which is added if the chain has no equal one. */
bool pb_catalogue_row(uint32_t *number, pb_catalogue *catalogue, pb_chain *chain,
                      const pb_draft *draft, const pb_draft_row *row, pb_context *ctx);
void pb_catalogue_clear(pb_catalogue *catalogue, pb_context *ctx);

#endif
