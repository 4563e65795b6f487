/* Numbers that are named first and evaluated on demand, in whichever arithmetic is asked for: a
 * source's quantities, the results of a computation on them, and short expressions of both. Each
 * kind is fetched together and kept, so terms share their passes. Evaluation visits a term once per
 * arithmetic. */
#ifndef PB_NUMBER_FORMULA_H
#define PB_NUMBER_FORMULA_H

#include "number/form.h"
#include "number/scalar.h"

typedef struct pb_formula pb_formula;
typedef uint32_t pb_term;

/* Code that can be run again in any arithmetic. It sets all its results, and may ask the formula
 * for quantities. */
typedef struct {
    bool (*run)(void *results, void *self, pb_arithmetic *a, pb_context *ctx);
    void (*destroy)(void *self, pb_context *ctx);
    void *self;
} pb_computation;

/* The source is borrowed, and is not called until a value is needed. */
pb_formula *pb_formula_new(pb_source source, pb_context *ctx);
void pb_formula_free(pb_formula *formula, pb_context *ctx);

bool pb_formula_constant(pb_term *term, pb_formula *formula, const fmpq_t value, pb_context *ctx);

/* Naming quantity k says that the source has the quantities 0..k. */
bool pb_formula_quantity(pb_term *term, pb_formula *formula, size_t quantity, pb_context *ctx);

/* The formula destroys it. */
void pb_formula_adopt(pb_formula *formula, pb_computation computation);

/* Names the computation's next result. Unless `value` is NULL, it is that result in `a`. */
bool pb_formula_result(pb_term *term, pb_formula *formula, const void *value,
                       const pb_arithmetic *a, pb_context *ctx);

/* The caller has established that a divisor is not 0. */
bool pb_formula_combine(pb_term *term, pb_formula *formula, pb_operator operation, pb_term left,
                        pb_term right, pb_context *ctx);

/* Facts about true values: settled from shapes, then from enclosures that tighten, and from exact
 * arithmetic last. `order` becomes -1, 0 or 1. */
bool pb_formula_compare(int *order, pb_formula *formula, pb_term left, pb_term right,
                        pb_context *ctx);
bool pb_formula_floor(fmpz_t floor, pb_formula *formula, pb_term term, pb_context *ctx);

/* Appends the true value in the form, by the cheapest route that is certain of every digit. A
 * residue falls back on the fraction where the modular run meets a zero divisor. */
bool pb_formula_write(pb_text *out, pb_formula *formula, pb_term term, const pb_form *form,
                      pb_context *ctx);

/* The term as a scalar, valid until the next call; NULL on failure. The formula keeps an
 * arithmetic's values until it is told to forget them. */
const void *pb_formula_value(pb_formula *formula, pb_term term, pb_arithmetic *a, pb_context *ctx);
void pb_formula_forget(pb_formula *formula, const pb_arithmetic *a, pb_context *ctx);

/* An arithmetic whose operations become terms of another formula, which then has no results of a
 * computation among them. The second function gives a scalar's term there. */
pb_arithmetic pb_recording_arithmetic(pb_formula *formula);
bool pb_recorded_term(pb_term *term, const void *x, const pb_arithmetic *a, pb_context *ctx);

/* The arithmetic in which pb_formula_write first tries a form. */
pb_arithmetic pb_form_arithmetic(const pb_form *form);

/* One run each, which uses no result of another. The modular run may fail with PB_ZERO_DIVISOR. */
bool pb_formula_exact(fmpq_t value, pb_formula *formula, pb_term term, pb_context *ctx);
bool pb_formula_residue(fmpz_t value, pb_formula *formula, pb_term term, const fmpz_t modulus,
                        pb_context *ctx);
bool pb_formula_enclose(arb_t value, pb_formula *formula, pb_term term, slong bits,
                        pb_context *ctx);
/* If the failure is that the term has no fraction because it rests on an irrational number, forgets
 * it and returns true. */
bool pb_formula_recover_irrational(const pb_formula *formula, pb_term term, pb_context *ctx);

bool pb_formula_float(pb_float *value, pb_formula *formula, pb_term term, pb_context *ctx);

#endif
