/* The moves of a batch, with their amounts in an arithmetic. */
#ifndef PB_SWEEP_WEIGHTS_H
#define PB_SWEEP_WEIGHTS_H

#include "model/batch/stepper.h"
#include "sweep/arithmetic.h"

/* One number for all the lanes, or one for each. */
typedef struct {
    void *numbers;
    bool is_shared;
} pb_row_factor;

enum { PB_KEPT_DIVISORS = 64 };

/* All zeros but for the first two is a start. */
typedef struct {
    pb_batch_stepper *stepper;
    pb_row_arithmetic arithmetic;
    struct {
        pb_value divisor;
        _Alignas(double) char reciprocal[PB_LARGEST_ROW_NUMBER];
    } kept[PB_KEPT_DIVISORS];

    /* Of the batch at hand. */
    pb_row_factor *factors; /* by move, for TIMES and OVER */
    double roundings;       /* in the product of the factors around any move */
    unsigned bits;          /* and that product is at least 2^-bits */
} pb_row_weights;

/* Gives up at a zero divisor, and at a weight that a float cannot hold. */
void pb_weigh_moves(pb_row_weights *w);

/* A number for each lane, and as many again. */
void *pb_new_row(const pb_row_weights *w);
void *pb_zero_row(const pb_row_weights *w);
void *pb_row_of_ones(const pb_row_weights *w);
void pb_apply_factor(void *out, const void *numbers, pb_row_factor factor, const pb_row_weights *w);

/* Each has at most PB_QUOTIENT_ROUNDINGS. Only floats take negative numbers. */
enum { PB_QUOTIENT_ROUNDINGS = 4 };
pb_row_factor pb_fraction_factor(pb_row_weights *w, const fmpq_t fraction);
pb_row_factor pb_quotient_factor(pb_row_weights *w, pb_quotient number, pb_mask mask);

/* The reciprocals in the lanes of the mask, and 1 in the others. */
void *pb_invert_row(const pb_row_weights *w, const void *numbers, pb_mask mask);

/* The sum over the lanes of the mask, by pairs. */
enum { PB_TOTAL_ROUNDINGS = 10 };
void *pb_row_total(const pb_row_weights *w, const void *numbers, pb_mask mask);

/* Sums over the moves from `*next` to the end of their branch, where it leaves `*next`. A move that
 * opens a decision's option is the callback's, as are edges and gains: it adds their part to
 * `sums`, and takes `*next` to their last move. */
typedef void pb_move_adder(void *data, void *sums, size_t *next);
void pb_sum_moves(void *sums, const pb_row_weights *w, size_t *next, pb_move_adder *add,
                  void *data);

/* The same for the probability of taking an edge. It also finds the lanes that have one. */
void *pb_sum_edges(pb_mask *leaving, const pb_row_weights *w, size_t first);

#endif
