/* Sparse equations x = A x + b, whose solution is meant as the series b + A b + A^2 b + ...
 *
 * The coefficients have any sign, and one place of A may have several. The series counts as
 * convergent only if it would converge with the absolute value of each. */
#ifndef PB_ENDLESS_EQUATIONS_H
#define PB_ENDLESS_EQUATIONS_H

#include "chain/components.h"
#include "endless/poly.h"
#include "number/scalar.h"

/* What the series of one unknown comes to. */
typedef enum {
    PB_SERIES_CONVERGES,
    PB_SERIES_RISES, /* it is a convergent one, plus one of positive terms that is infinite */
    PB_SERIES_FALLS,
    PB_SERIES_UNKNOWN,
} pb_series;

/* All zeros but for the table is an empty set. b is 1 for unknown 0, and otherwise 0. */
typedef struct {
    pb_poly_table *polys;
    PB_VECTOR(size_t) ends; /* of each unknown's entries */
    PB_VECTOR(uint32_t) columns;
    pb_poly_list coefficients; /* constants */

    /* From pb_equations_judge, by unknown. */
    pb_components components;
    uint8_t *signs;  /* of the terms of its series: a sum of PB_LESS and PB_GREATER */
    uint8_t *series; /* a pb_series */
    uint32_t *position;
} pb_equations;

void pb_equations_clear(pb_equations *e);

/* The entries of the next unknown, and then their end. */
bool pb_equations_add(pb_equations *e, uint32_t column, pb_poly coefficient);
bool pb_equations_end_row(pb_equations *e);

/* Finds `series`, in exact arithmetic. */
bool pb_equations_judge(pb_equations *e);

/* Sets the first `count` unknowns. All series must converge. */
bool pb_equations_solve(void *values, size_t count, const pb_equations *e, pb_arithmetic *a);

#endif
