/* The inside of a formula: its terms, and their values so far in each arithmetic. */
#ifndef PB_NUMBER_TERMS_H
#define PB_NUMBER_TERMS_H

#include "number/formula.h"
#include "number/rounding.h"

typedef enum { PB_TERM_CONSTANT, PB_TERM_QUANTITY, PB_TERM_RESULT, PB_TERM_OPERATION } pb_term_kind;

/* A term's operands are older than it is. */
typedef struct {
    uint8_t kind, operation;
    uint32_t left, right; /* operands; for the other kinds, `left` is its number among them */
} pb_term_node;

/* A value and its level for each of the first terms. Level 0 is no value, and one at a lower level
 * than is asked for is computed again. Enclosures have their bits as the level, the others 1. */
typedef struct {
    const pb_scalar_methods *methods; /* NULL while it is unused */
    fmpz modulus;
    char *values;
    size_t capacity;
    PB_VECTOR(uint32_t) levels;
    double claimed;
} pb_term_values;

/* One for each kind of arithmetic that can be in use at once. */
enum { PB_TERM_TABLES = 8 };

struct pb_formula {
    pb_source source;
    pb_computation computation;
    PB_VECTOR(pb_term_node) nodes;
    PB_VECTOR(fmpq) constants;
    PB_VECTOR(pb_term) quantities, results; /* the one term of each */
    PB_VECTOR(pb_term) pending;             /* the evaluator's stack */
    double constant_bytes;

    pb_term_values tables[PB_TERM_TABLES];
    bool enclosures_refused; /* by a limit, so that exact arithmetic is tried first */
};

void pb_term_values_clear(pb_term_values *table, pb_context *ctx);

/* Keeps a value that was computed elsewhere. */
bool pb_term_supply(pb_formula *formula, pb_term term, const void *value, const pb_arithmetic *a,
                    pb_context *ctx);

/* PB_ANY_NUMBER unless the term is a quantity. */
pb_shape pb_term_shape(const pb_formula *formula, pb_term term);

/* The exact value if that needs no run; otherwise NULL. */
const fmpq *pb_term_known(const pb_formula *formula, pb_term term);

/* Its value in that arithmetic, at whatever precision, if it has one already; otherwise NULL. */
const void *pb_term_kept(const pb_formula *formula, pb_term term, const pb_scalar_methods *methods,
                         const fmpz_t modulus);

/* pb_formula_exact without the copy. */
const fmpq *pb_term_exact(pb_formula *formula, pb_term term, pb_context *ctx);

/* The true value, rounded as a decimal, significant or double form does. */
bool pb_term_round(pb_decimal *rounded, pb_formula *formula, pb_term term, const pb_form *form,
                   pb_context *ctx);

#endif
