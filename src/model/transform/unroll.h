/* Makes the network of a case by running its code once. What chance does not affect is computed as
 * usual. Any other value is a term in the machine, which stands for a site. */
#ifndef PB_MODEL_UNROLL_H
#define PB_MODEL_UNROLL_H

#include "model/analysis/liveness.h"
#include "model/transform/network.h"

/* Something that the process adds to an accumulator: a number for one cell, or else a site that
 * makes increments of its own. */
typedef struct {
    pb_site_id site;
    bool is_amount;
    uint32_t cell;
    uint64_t accumulators; /* as in a region */
} pb_site_increment;

typedef struct pb_branching pb_branching;

/* Runs that have taken the same branches, and wait at an instruction for the others. */
typedef struct {
    uint32_t at;
    pb_branching *path;
    pb_value *values; /* of the registers that are live there */
} pb_waiting;

typedef struct {
    pb_network net;
    pb_machine machine;
    pb_liveness liveness;
    bool is_whole;     /* no loop is unrolled, and the process is one region */
    uint32_t *kept_to; /* by instruction: the end of the longest loop from there that is a region */
    pb_branching **entered; /* by instruction: the path on which the run last came to it */
    PB_VECTOR(pb_site_increment) increments;
    pb_site_list results;   /* of the process: what any query may read */
    pb_value *final;        /* by register, at the end of the process */
    pb_site_id first_asked; /* the first site that a query has added */

    pb_branching *path; /* of the runs that are being followed; NULL for all */
    PB_VECTOR(pb_waiting) waiting;
    pb_arena paths;
    uint32_t path_count;
} pb_unroller;

/* Unrolls the process from where the prelude has halted. The unroller must not move, and must be
 * cleared even if this fails. */
bool pb_unroller_init(pb_unroller *t, const pb_machine *prelude, bool is_whole, pb_context *ctx);
void pb_unroller_clear(pb_unroller *t);

/* The value of a piece of the query at which `output` has halted, where `guard` is true. */
pb_site_id pb_unroll_piece(pb_unroller *t, pb_machine *output, const pb_query_code *query,
                           uint32_t entry, pb_site_id guard);

/* Leaves a query's factors as the increments of its machine. */
bool pb_unroll_factors(pb_unroller *t, pb_machine *output, const pb_query_code *query);

/* 1 or 0 by the truth of a site. */
pb_site_id pb_truth_site(pb_unroller *t, const pb_node *origin, pb_site_id site);

/* paths.c. The condition under which the present runs are taken; 0 for all. */
pb_site_id pb_guard(pb_unroller *t);

/* Narrows the present runs to those in which the test is true. */
void pb_assume(pb_unroller *t, pb_site_id test);

/* Those of the present runs in which the test is true go on at `target`. */
bool pb_fork(pb_unroller *t, pb_site_id test, uint32_t target);

/* The present runs go on at `target`. The machine takes up those that are at the earliest place. */
bool pb_go_to(pb_unroller *t, uint32_t target);
void pb_forget_paths(pb_unroller *t);

/* steps.c. Carries out an instruction that does not jump, and leaves `next` as it is. */
bool pb_unroll_step(pb_unroller *t);

/* A site under the present guard. It is an obligation if it can fail. */
pb_site_id pb_add_guarded(pb_unroller *t, pb_site pattern, pb_site_id *operands, size_t count);

/* regions.c. Adds first..end-1 as a region that is entered at the machine's next instruction, and
 * goes on at its exits. */
bool pb_unroll_region(pb_unroller *t, uint32_t first, uint32_t end);

static inline const pb_node *pb_present_origin(const pb_unroller *t)
{
    return pb_next_origin(&t->machine);
}

/* Whether the compiler knows that the register only holds numbers. */
static inline bool pb_holds_numbers(const pb_program *program, pb_register reg)
{
    pb_dimensions dimensions = program->registers.items[reg].dimensions;
    return reg > 0 && dimensions.exact && !dimensions.count;
}

#endif
