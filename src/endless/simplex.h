/* Linear programs, in exact arithmetic. A solution is confirmed by putting it into the rows as they
 * were given. After a failure in the context nothing more is added, and solving fails. */
#ifndef PB_ENDLESS_SIMPLEX_H
#define PB_ENDLESS_SIMPLEX_H

#include "base/memory.h"
#include "number/libraries.h"

/* The column whose value is 1. */
enum { PB_CONSTANT_COLUMN };

typedef enum { PB_AT_LEAST_ZERO, PB_ZERO, PB_ANY_SIGN } pb_restriction;

typedef struct {
    uint32_t column;
    fmpq coefficient;
} pb_lp_entry;

typedef struct {
    PB_VECTOR(pb_lp_entry) entries; /* by rising column */
    uint32_t basic;                 /* the column that equals their sum */
} pb_lp_row;

/* All zeros but for the context is an empty one. */
typedef struct {
    pb_context *ctx;
    PB_VECTOR(uint8_t) restrictions; /* by column, from 1 */
    PB_VECTOR(pb_lp_row) rows;
    pb_lp_row pending;
    fmpq *solution; /* by column */
} pb_lp;

typedef enum { PB_LP_SOLVED, PB_LP_INFEASIBLE, PB_LP_UNBOUNDED, PB_LP_FAILED } pb_lp_result;

void pb_lp_clear(pb_lp *lp);
uint32_t pb_lp_column(pb_lp *lp, pb_restriction restriction);

/* The terms of a row, in any order, and then what their sum must be. */
void pb_lp_add(pb_lp *lp, uint32_t column, const fmpq *coefficient);
void pb_lp_end_row(pb_lp *lp, pb_restriction restriction);

/* Once. Minimises a column of any sign, unless that is the constant one. */
pb_lp_result pb_lp_solve(pb_lp *lp, uint32_t objective);

#endif
