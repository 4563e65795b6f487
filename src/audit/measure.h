/* How far a number is from an answer's true value. */
#ifndef PB_AUDIT_MEASURE_H
#define PB_AUDIT_MEASURE_H

#include "audit/figure.h"
#include "number/arithmetic/float_bits.h"
#include "number/formula.h"

/* An error below 2^-PB_RESOLUTION of the true value counts as 0. The rest of the working precision
 * settles the three digits of the errors above that. */
enum { PB_RESOLUTION = 160, PB_WORKING_BITS = 256 };

/* The largest binary exponent of a true value, and decimal one of a printed number, of either sign.
 * It keeps their distances and ratios within PB_FIGURE_REACH. */
#define PB_MEASURED_EXPONENT WORD(1000000000000)

/* A ball so narrow that it is 0 or has the true value's sign, and resolves every error. */
bool pb_find_truth(arb_t truth, pb_formula *formula, pb_term term, pb_context *ctx);

typedef enum {
    PB_ABSOLUTE,
    PB_RELATIVE,
    PB_ULPS,   /* of the type, at the true value */
    PB_EITHER, /* the smaller of the absolute and the relative error */
    PB_JUDGED, /* the error that the form limits; see pb_judged_limit */
    PB_BOUND,  /* on the absolute error */
    PB_MEASURES,
} pb_measure;

typedef struct {
    pb_figure of[PB_MEASURES];
} pb_errors;

/* Without sign. A value that is not finite is infinitely far. */
void pb_find_distance(arb_t distance, const arb_t value, const arb_t truth);

/* The bound is left infinite. */
pb_errors pb_measure_distance(const arb_t distance, const arb_t truth, pb_float_type_id type,
                              const pb_form *form);

/* Which error PB_JUDGED is: PB_ABSOLUTE, PB_RELATIVE, PB_EITHER or binary64's PB_ULPS. Where two
 * tolerances differ, the relative error is first scaled by their ratio. */
pb_measure pb_judged_measure(const pb_form *form);

/* What PB_JUDGED may reach: the tolerance, else half a unit in the last digit. Infinite for the
 * forms that have neither. */
pb_figure pb_judged_limit(const pb_form *form);

/* Whether the form's tolerance allows the distance. */
typedef enum { PB_SURELY_WITHIN, PB_SURELY_BEYOND, PB_TOO_CLOSE_TO_TELL } pb_tolerance_test;
pb_tolerance_test pb_hold_to_tolerance(const arb_t distance, const arb_t truth,
                                       const pb_form *form);

/* Whether the form limits the relative error, and the value misses a truth below the normal doubles
 * by less than the least subnormal. No double could do better, so an audit does not count that. */
bool pb_is_lost_to_underflow(const arb_t value, const arb_t truth, const pb_form *form);

/* Whether answers are decimals whose digits must all match. */
bool pb_compares_digits(const pb_form *form);

/* From the truth to the nearest number that lies halfway between two of so many places. */
void pb_find_margin(arb_t margin, const arb_t truth, slong places);

#endif
