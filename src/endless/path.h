/* One way through a stretch of a model's code, on numbers that are polynomials in variables.
 *
 * The path knows what each variable stands for and which conditions it has assumed. What is no
 * polynomial, such as a maximum, becomes an *atom*: a variable of this path alone, with a bound on
 * its size. A function here that returns false has blocked the path or failed in the context. */
#ifndef PB_ENDLESS_PATH_H
#define PB_ENDLESS_PATH_H

#include "endless/poly.h"
#include "model/compile/program.h"

/* What the accumulators have added to a query's score so far. */
enum { PB_REWARD = 1, PB_FIRST_VARIABLE, PB_FIRST_ATOM = PB_VARIABLES / 2 };

typedef enum {
    PB_PATH_DECIDED, /* a comparison must follow from the variables' signs */
    PB_PATH_SPLIT,   /* each way in which a comparison can go is a path of its own */
    PB_PATH_BOUNDED, /* the same, but only sizes matter, so an extreme is an atom */
} pb_path_mode;

typedef struct {
    bool is_integer, is_natural; /* a natural one is never negative */
    bool is_positive;

    pb_register reg; /* of the state: it stands for the number in this cell of this register */
    uint32_t cell;
    pb_poly base; /* unless 0: it is this constant to the power of `exponent` */
    uint8_t exponent;

    pb_poly majorant;               /* of an atom; see pb_path_majorant */
    pb_poly numerator, denominator; /* of an atom that is a quotient; the second is positive */
    pb_variable_set sources;        /* of an atom: the state's variables that it comes from */
} pb_variable_info;

/* What a blocked path would need to know of the variables in `subject`. */
typedef enum {
    PB_NEEDS_NOTHING,
    PB_NEEDS_SIGN,   /* enough for the sign of the subject */
    PB_NEEDS_FLOOR,  /* enough for its fractional part */
    PB_NEEDS_VALUES, /* all */
} pb_need;

typedef struct {
    pb_poly_table polys;
    pb_path_mode mode;
    bool floors_block; /* on split paths too, a floor that is no polynomial blocks */
    pb_variable_info variables[PB_VARIABLES];
    unsigned variable_end, atom_end;

    PB_VECTOR(bool) choices; /* the way that each split goes */
    size_t splits;           /* made so far */
    pb_poly_list guards;     /* assumed to be at least 0 */

    pb_need need;
    pb_poly subject;
} pb_path;

void pb_path_init(pb_path *p, pb_context *ctx);
void pb_path_clear(pb_path *p);

/* The same code is run once for each path: `do { pb_path_begin; ... } while (pb_path_next)`. */
void pb_path_begin(pb_path *p);
bool pb_path_next(pb_path *p);

bool pb_path_block(pb_path *p, pb_need need, pb_poly subject);

/* The number of the variable with this description, which is added if it is new; 0 on failure. */
unsigned pb_path_variable(pb_path *p, pb_variable_info info);

bool pb_path_is_integer(const pb_path *p, pb_poly x);
bool pb_path_has_atoms(const pb_path *p, pb_poly x);

/* Whether each term with a variable has this sign or is 0, whatever the variables are. */
bool pb_path_terms_have_sign(const pb_path *p, pb_poly x, int sign);

/* The state's variables that x depends on. */
pb_variable_set pb_path_sources(const pb_path *p, pb_poly x);

/* A polynomial without atoms or negative coefficients. At the absolute values of the variables it
 * is at least |x|. On a decided path it only has the sources of x in it. */
pb_poly pb_path_majorant(pb_path *p, pb_poly x);

/* Divides the terms with variables by their content. Where they are integers, the constant is then
 * rounded down, so that the result is at least 0 just where x is. */
pb_poly pb_path_tighten(pb_path *p, pb_poly x);

/* Whether the order of x and 0 is among `orders`. */
bool pb_path_test(bool *holds, pb_path *p, pb_poly x, int orders);

bool pb_path_floor(pb_poly *result, pb_path *p, pb_poly x);

/* The divisor has a variable, and this sign. */
bool pb_path_quotient(pb_poly *result, pb_path *p, pb_poly x, pb_poly divisor, int sign);
bool pb_path_power(pb_poly *result, pb_path *p, pb_poly base, pb_poly exponent);

/* Puts the smaller first. `was_sorted` says that it is known to have been there. */
bool pb_path_sort_pair(bool *was_sorted, pb_path *p, pb_poly pair[2]);

/* As a quotient with a positive denominator, which clears the first atom that is a quotient. */
void pb_path_as_quotient(pb_poly *numerator, pb_poly *denominator, pb_path *p, pb_poly x);

#endif
