/* Polynomials with rational coefficients in up to 255 variables. A table keeps each polynomial
 * once, so equal ones have equal numbers. After a failure in the table's context every result is 0.
 */
#ifndef PB_ENDLESS_POLY_H
#define PB_ENDLESS_POLY_H

#include "chain/keys.h"

enum { PB_HIGHEST_DEGREE = 16, PB_VARIABLES = 256 };

/* Its variables, which count from 1, in falling order and with repeats. Zeros fill the rest. */
typedef struct {
    uint8_t variables[PB_HIGHEST_DEGREE];
} pb_monomial;

typedef struct {
    pb_monomial monomial;
    fmpq coefficient;
} pb_poly_term;

/* In rising order of their monomials, so a constant comes first. They never move. */
typedef struct {
    const pb_poly_term *items;
    size_t count;
} pb_poly_terms;

/* 0 is the zero polynomial. */
typedef uint32_t pb_poly;
typedef PB_VECTOR(pb_poly) pb_poly_list;

/* All zeros but for the context is an empty table. */
typedef struct {
    pb_context *ctx;
    pb_keys keys;
    pb_arena arena;
    PB_VECTOR(pb_poly_terms) entries;
    PB_VECTOR(pb_poly_term) pending;
    pb_bytes packed;
    uint64_t steps; /* not yet counted in the context */
} pb_poly_table;

typedef struct {
    uint64_t words[PB_VARIABLES / 64];
} pb_variable_set;

static inline bool pb_set_has(const pb_variable_set *set, unsigned variable)
{
    return set->words[variable / 64] >> variable % 64 & 1;
}

static inline void pb_set_add(pb_variable_set *set, unsigned variable)
{
    set->words[variable / 64] |= UINT64_C(1) << variable % 64;
}

void pb_set_join(pb_variable_set *set, const pb_variable_set *other);
bool pb_sets_meet(const pb_variable_set *set, const pb_variable_set *other);
bool pb_set_covers(const pb_variable_set *set, const pb_variable_set *part);

static inline size_t pb_monomial_degree(const pb_monomial *monomial)
{
    size_t degree = 0;
    while (degree < PB_HIGHEST_DEGREE && monomial->variables[degree])
        degree++;
    return degree;
}

void pb_poly_table_clear(pb_poly_table *t);

static inline pb_poly_terms pb_terms_of(const pb_poly_table *t, pb_poly p)
{
    return p ? t->entries.items[p - 1] : (pb_poly_terms){0};
}

/* The terms that have a variable. */
pb_poly_terms pb_varying_terms(const pb_poly_table *t, pb_poly p);
const fmpq *pb_poly_offset(const pb_poly_table *t, pb_poly p); /* the constant term */
pb_variable_set pb_poly_variables(const pb_poly_table *t, pb_poly p);

static inline bool pb_poly_is_constant(const pb_poly_table *t, pb_poly p)
{
    return pb_varying_terms(t, p).count == 0;
}

pb_poly pb_poly_constant(pb_poly_table *t, const fmpq *value);
pb_poly pb_poly_integer(pb_poly_table *t, slong value);
pb_poly pb_poly_variable(pb_poly_table *t, unsigned variable);

/* a + factor * b. */
pb_poly pb_poly_combine(pb_poly_table *t, pb_poly a, const fmpq *factor, pb_poly b);
pb_poly pb_poly_add(pb_poly_table *t, pb_poly a, pb_poly b);
pb_poly pb_poly_subtract(pb_poly_table *t, pb_poly a, pb_poly b);
pb_poly pb_poly_multiply(pb_poly_table *t, pb_poly a, pb_poly b);

/* The divisor is a constant other than 0. */
pb_poly pb_poly_divide(pb_poly_table *t, pb_poly p, pb_poly divisor);
pb_poly pb_poly_without_offset(pb_poly_table *t, pb_poly p);

/* With the absolute value of each coefficient. */
pb_poly pb_poly_absolute(pb_poly_table *t, pb_poly p);

/* `values` goes by variable, and needs only those that occur. */
pb_poly pb_monomial_substitute(pb_poly_table *t, const pb_monomial *m, const pb_poly *values);
pb_poly pb_poly_substitute(pb_poly_table *t, pb_poly p, const pb_poly *values);
void pb_poly_evaluate(fmpq_t result, const pb_poly_table *t, pb_poly p, const fmpq *values);

#endif
