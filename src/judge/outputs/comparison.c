/* Orders a numeral and an answer by as few of the numeral's digits as decide it. */
#include "judge/outputs/answer.h"
#include "number/rounding.h"

/* Enough for any float that is printed in full, and the factor by which they grow. */
enum { FIRST_PLACES = 64, GROWTH = 8 };
enum { VAST_PLACES = FIRST_PLACES * GROWTH * GROWTH * GROWTH * GROWTH };

typedef struct {
    const fmpq *scale, *shift;
    pb_formula *formula;
    pb_term term;
} comparison;

static bool compare_image(int *order, const fmpq_t value, const comparison *with, pb_context *ctx)
{
    fmpq_t image;
    fmpq_init(image);
    fmpq_mul(image, value, with->scale);
    fmpq_add(image, image, with->shift);
    pb_term constant;
    bool ok = pb_formula_constant(&constant, with->formula, image, ctx) &&
              pb_formula_compare(order, with->formula, constant, with->term, ctx);
    fmpq_clear(image);
    return ok;
}

/* For a numeral that so many places, on either side of the point, do not hold. It lies strictly
 * beyond one end, and unless it is huge strictly before another, so a term that is not strictly
 * between them has its order. Otherwise `order` is 0. */
static bool compare_ends(int *order, const pb_numeral *numeral, slong places,
                         const comparison *with, pb_context *ctx)
{
    int outwards = numeral->sign * fmpq_sgn(with->scale), inner = 0, outer = outwards;
    bool is_huge = numeral->magnitude > places + 1;
    fmpq_t end, step;
    fmpq_init(end);
    fmpq_init(step);
    bool ok = pb_afford_bits((double)places * PB_BITS_PER_DIGIT, "reading a number", ctx);
    if (ok) {
        pb_fraction_of_decimal(step, &(pb_decimal){{numeral->sign}, is_huge ? -places : places});
        fmpq_set(end, step);
    }
    ok = ok && (is_huge || pb_numeral_truncate(end, numeral, places, ctx)) &&
         compare_image(&inner, end, with, ctx);
    if (ok && !is_huge && inner == -outwards) {
        fmpq_add(end, end, step);
        ok = compare_image(&outer, end, with, ctx);
    }
    *order = inner != -outwards ? outwards : outer != outwards ? -outwards : 0;
    fmpq_clear(end);
    fmpq_clear(step);
    return ok;
}

/* For a numeral of few digits and a vast exponent, which no fraction in memory could hold. `order`
 * stays 0 unless the two enclosures are apart. */
static bool compare_enclosures(int *order, const pb_numeral *numeral, const comparison *with,
                               pb_context *ctx)
{
    pb_numeral near_one = *numeral;
    near_one.places += numeral->magnitude;
    near_one.magnitude = 0;
    slong bits = 4 * (pb_numeral_digits(numeral) + FIRST_PLACES);
    fmpq_t digits;
    arb_t image, other;
    fmpq_init(digits);
    arb_init(image);
    arb_init(other);
    bool ok = pb_numeral_value(digits, &near_one, ctx);
    fmpq_mul(digits, digits, with->scale);
    arb_set_fmpq(image, digits, bits);
    arb_ui_pow_ui(other, 10, (ulong)FLINT_ABS(numeral->magnitude), bits);
    (numeral->magnitude > 0 ? arb_mul : arb_div)(image, image, other, bits);
    arb_set_fmpq(other, with->shift, bits);
    arb_add(image, image, other, bits);
    ok = ok && pb_formula_enclose(other, with->formula, with->term, bits, ctx);
    *order = ok ? arb_gt(image, other) - arb_lt(image, other) : 0;
    fmpq_clear(digits);
    arb_clear(image);
    arb_clear(other);
    return ok;
}

bool pb_numeral_compare(int *order, const pb_numeral *numeral, const fmpq_t scale,
                        const fmpq_t shift, pb_formula *formula, pb_term term, pb_context *ctx)
{
    comparison with = {scale, shift, formula, term};
    bool is_fraction = numeral->notation == PB_NOTATION_FRACTION;
    slong reach =
        is_fraction ? 0 : PB_MAX(pb_numeral_needed_places(numeral), numeral->magnitude - 1);
    for (slong places = FIRST_PLACES; places < reach; places *= GROWTH) {
        bool is_vast = places == VAST_PLACES && pb_numeral_digits(numeral) < VAST_PLACES / GROWTH;
        if (!compare_ends(order, numeral, places, &with, ctx) ||
            (!*order && is_vast && !compare_enclosures(order, numeral, &with, ctx)))
            return false;
        if (*order)
            return true;
    }
    fmpq_t value;
    fmpq_init(value);
    bool ok = pb_numeral_value(value, numeral, ctx);
    if (is_fraction)
        fmpq_canonicalise(value);
    ok = ok && compare_image(order, value, &with, ctx);
    fmpq_clear(value);
    return ok;
}
