/* Chains for the engine's tests: written out, or drawn at random. */
#ifndef PB_TESTS_ENGINE_CHAINS_H
#define PB_TESTS_ENGINE_CHAINS_H

#include "chain/query.h"
#include "support/testing.h"

enum { MOST_STATES = 80, MOST_EDGES = 5, CELLS = 3 };

/* Adds a state with a row of its own. `weights` and `updates` may be NULL. */
void add_state(pb_chain *chain, pb_state_kind kind, size_t count, const pb_state *targets,
               const fmpz *weights, const uint32_t *updates, pb_context *ctx);
void add_ending(pb_chain *chain, pb_context *ctx);

/* An update that adds an integer to a cell. */
uint32_t add_update(pb_chain *chain, uint32_t cell, slong amount, pb_context *ctx);

typedef struct {
    size_t blocks, block_size; /* cycles stay within a block */
    bool equal_blocks;         /* with the same rows and the same edges inside */
    bool cycles, traps, discards, losses;
    unsigned weight_bits;
} chain_style;

/* Initialises the chain. It has at most MOST_STATES states if its blocks have 8 fewer. */
void random_chain(pb_chain *chain, chain_style style, uint64_t *seed, pb_context *ctx);

typedef struct {
    pb_query query;
    pb_state endings[MOST_STATES];
    fmpq values[MOST_STATES];
    uint32_t cells[CELLS];
    fmpq factors[CELLS];
} held_query;

/* Its numbers are small enough to need no clearing. */
void random_query(held_query *held, const pb_chain *chain, pb_statistic statistic, uint64_t *seed);

/* The query's value by dense rational algebra, backward from the endings. False if it has none. */
bool oracle_value(fmpq_t value, const pb_chain *chain, const pb_query *query);

#endif
