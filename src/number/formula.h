/* Arithmetic on a source's quantities, recorded first and evaluated on demand in whichever
 * arithmetic is asked for. Quantities are fetched together and kept, so terms share their passes.
 * Evaluation does not recurse, and visits a term once per arithmetic. */
#ifndef PB_NUMBER_FORMULA_H
#define PB_NUMBER_FORMULA_H

#include "number/form.h"
#include "number/source.h"

typedef struct pb_formula pb_formula;
typedef uint32_t pb_term;

typedef enum { PB_TERM_ADD, PB_TERM_SUBTRACT, PB_TERM_MULTIPLY, PB_TERM_DIVIDE } pb_term_operator;

/* The source is borrowed, and is not called until a value is needed. */
pb_formula *pb_formula_new(pb_source source, pb_context *ctx);
void pb_formula_free(pb_formula *formula, pb_context *ctx);

bool pb_formula_constant(pb_term *term, pb_formula *formula, const fmpq_t value, pb_context *ctx);

/* Naming quantity k says that the source has the quantities 0..k. */
bool pb_formula_quantity(pb_term *term, pb_formula *formula, size_t quantity, pb_context *ctx);

/* The caller has established that a divisor is not 0. */
bool pb_formula_combine(pb_term *term, pb_formula *formula, pb_term_operator operation,
                        pb_term left, pb_term right, pb_context *ctx);

/* Facts about true values: settled from shapes, then from enclosures that tighten, and from exact
 * arithmetic last. `order` becomes -1, 0 or 1. */
bool pb_formula_compare(int *order, pb_formula *formula, pb_term left, pb_term right,
                        pb_context *ctx);
bool pb_formula_floor(fmpz_t floor, pb_formula *formula, pb_term term, pb_context *ctx);

/* Appends the true value in the form, by the cheapest route that is certain of every digit. A
 * residue falls back on the fraction where the modular run meets a zero divisor. */
bool pb_formula_write(pb_text *out, pb_formula *formula, pb_term term, const pb_form *form,
                      pb_context *ctx);

/* One run each, which uses no result of another. The modular run may fail with PB_ZERO_DIVISOR. */
bool pb_formula_exact(fmpq_t value, pb_formula *formula, pb_term term, pb_context *ctx);
bool pb_formula_residue(fmpz_t value, pb_formula *formula, pb_term term, const fmpz_t modulus,
                        pb_context *ctx);
bool pb_formula_enclose(arb_t value, pb_formula *formula, pb_term term, slong bits,
                        pb_context *ctx);
bool pb_formula_float(pb_float *value, pb_formula *formula, pb_term term, pb_context *ctx);

#endif
