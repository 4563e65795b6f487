/* The probabilities of many states, in one arithmetic. A *row* has those of evenly spaced points at
 * one station. What lies between two states that a run reaches may have the probability 0. */
#ifndef PB_WALK_ROWS_H
#define PB_WALK_ROWS_H

#include "number/algebra.h"
#include "walk/lattice.h"

typedef struct {
    uint32_t station;
    pb_point origin; /* the others follow in the lattice's direction */
    pb_matrix masses;
} pb_mass_row;

/* All zeros is an empty one. Rows may overlap, and then add up. */
typedef PB_VECTOR(pb_mass_row) pb_mass_rows;

typedef struct {
    const pb_lattice *lattice;
    pb_arithmetic *arithmetic;
    const void *negligible; /* a mass below this may be dropped; or NULL */
    uint64_t steps;         /* for the caller to spend */
    pb_context *ctx;
} pb_mass_space;

/* Borrows a part of the row. */
pb_mass_row pb_mass_row_part(const pb_mass_space *s, const pb_mass_row *row, size_t first,
                             size_t count);

/* Copies the masses, without negligible ones at either end. */
bool pb_mass_rows_add(pb_mass_rows *rows, pb_mass_space *s, pb_mass_row row);
void pb_mass_rows_clear(pb_mass_rows *rows, const pb_mass_space *s);

bool pb_mass_row_total(void *total, pb_mass_space *s, const pb_mass_row *row);

#endif
