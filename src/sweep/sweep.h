/* Goes through a process's states layer by layer, in batches, and stores no edges.
 *
 * It serves a process whose only cycles are edges from a state to itself. Any function here that
 * returns false with no failure in the context has *declined*: the process has another cycle, an
 * error, or layers too narrow to pay. The stored chain is then the way. */
#ifndef PB_SWEEP_SWEEP_H
#define PB_SWEEP_SWEEP_H

#include "model/run/run.h"
#include "sweep/layers.h"
#include "sweep/weights.h"

/* A batch that has been expanded, so that it can be made again. */
typedef struct {
    pb_layer *layer;
    size_t first_slot, size;
    size_t first_ending; /* its states' first number, if they are endings */
} pb_batch_record;

typedef PB_VECTOR(arb_struct) pb_balls;

typedef struct {
    pb_context *ctx;
    pb_batch_stepper stepper;
    pb_ranking ranking;
    pb_layers layers;
    pb_row_weights weights; /* without methods if no numbers are carried */
    uint32_t start;         /* the place */
    uint64_t head_start;    /* the steps by which it may fall behind the explorer */
    pb_lookout lookout;

    /* What a forward sweep finds. A residue is a ball around an integer of its class. */
    pb_keys endings; /* numbered from 1, and alike in each sweep; 0 is the start */
    bool has_discards;
    pb_balls masses; /* by ending */
    pb_balls gains;  /* by cell of the accumulators: what it is expected to receive */
    uint64_t states, most_held;
    PB_VECTOR(pb_batch_record) batches; /* if no numbers are carried */

    /* The batch at hand. */
    pb_layer *layer;
    uint32_t slots[PB_MOST_LANES];
    size_t size;
    pb_states origin;
    pb_column *ranks; /* by move, of an edge: relative to the layer's, if it stays in the stage */
    bool has_loops;
    size_t misordered; /* its moves that lead to no higher rank */

    size_t lanes; /* the most of a batch */
    uint64_t edges, batch_count, moves, pass_steps, steps_spent;
    double lost; /* bounds what underflow has taken from a gain, in units of the mass lost */
    pb_bytes key;
} pb_sweep;

/* Borrows the run, whose prelude has halted. */
pb_sweep *pb_sweep_new(const pb_run *run, pb_context *ctx);
void pb_sweep_free(pb_sweep *s);

/* Carries probability from the start to the endings, and frees each layer behind it. With no
 * arithmetic it only finds the states, and keeps them all. */
bool pb_sweep_forwards(pb_sweep *s, const pb_row_arithmetic *arithmetic);

/* Encloses the value of a query under best play, from the states that were kept. */
bool pb_sweep_backwards(arb_t value, pb_sweep *s, const pb_query *query,
                        const pb_row_arithmetic *floats);

/* expansion.c: for the two passes, inside pb_batch_try. */

/* Starts the batch of the states in `slots`. */
void pb_load_batch(pb_sweep *s);

/* Finds its moves and their ranks. An edge loses the lanes in which it leads back to its state.
 * Those that lead to no higher rank are counted in `misordered`, and the first are noted. */
void pb_expand_batch(pb_sweep *s);

/* Takes from `left` the lanes of an edge that go to one rank. */
pb_mask pb_next_rank(int64_t *rank, pb_batch *batch, pb_column ranks, pb_mask *left);
int64_t pb_base_rank(const pb_sweep *s, uint32_t shape);

bool pb_is_ending(const pb_sweep *s, uint32_t shape);
bool pb_sweep_spend(pb_sweep *s);

#endif
