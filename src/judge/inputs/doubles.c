#include "judge/inputs/doubles.h"

#include <float.h>
#include <math.h>

#include "number/float.h"
#include "number/rounding.h"

enum {
    LEAST_BITS = 56, /* of the least subnormal, in a tape's units */
    NEAR_BINADES = 70,
    FEW_STEPS = 4,
};

/* A number of at most `most` bits, with each count of bits from `least` on as likely. */
static void draw_magnitude(fmpz_t size, pb_random *random, uint64_t least, uint64_t most)
{
    least = PB_MIN(least, most);
    fmpz_set_ui(size, pb_random_word(random) | UINT64_C(1) << 63);
    fmpz_mul_2exp(size, size, least + pb_random_below(random, most - least + 1));
    fmpz_fdiv_q_2exp(size, size, 64);
}

/* The end itself, or a few doubles inside it. */
static void step_inwards(fmpz_t value, pb_random *random, const fmpz_t end, double towards)
{
    fmpq_t number;
    fmpz_t unit;
    fmpq_init(number);
    fmpz_init_set_ui(unit, 10);
    fmpz_pow_ui(unit, unit, PB_PLACES_OF_DOUBLE);
    fmpq_set_fmpz_frac(number, end, unit);
    double near = fmax(fmin(pb_nearest_double(number), DBL_MAX), -DBL_MAX);
    for (uint64_t steps = pb_random_below(random, FEW_STEPS); steps > 0; steps--)
        near = nextafter(near, towards);
    pb_fraction_of_double(number, near);
    fmpz_mul(value, fmpq_numref(number), unit);
    fmpz_fdiv_q(value, value, fmpq_denref(number));
    fmpq_clear(number);
    fmpz_clear(unit);
}

/* Half of the sizes are within NEAR_BINADES of the largest, where most programs break. */
static void spread(fmpz_t value, pb_random *random, const fmpz_t low, const fmpz_t high)
{
    bool is_negative = fmpz_sgn(high) <= 0 || (fmpz_sgn(low) < 0 && pb_random_below(random, 2));
    const fmpz *far = is_negative ? low : high, *near = is_negative ? high : low;
    uint64_t most = fmpz_bits(far), least = fmpz_sgn(near) == fmpz_sgn(far) ? fmpz_bits(near) : 0;
    if (most > NEAR_BINADES && pb_random_below(random, 2))
        least = PB_MAX(least, most - NEAR_BINADES);
    draw_magnitude(value, random, PB_MAX(least, LEAST_BITS), most);
    if (is_negative)
        fmpz_neg(value, value);
}

bool pb_propose_double(fmpz_t value, pb_random *random, const fmpz_t low, const fmpz_t high)
{
    uint64_t kind = pb_random_below(random, 8);
    bool at_top = pb_random_below(random, 2);
    if (kind == 0) {
        step_inwards(value, random, at_top ? high : low, at_top ? -DBL_MAX : DBL_MAX);
    } else if (kind <= 2) {
        fmpz_sub(value, high, low);
        uint64_t most = fmpz_bits(value);
        draw_magnitude(value, random, most - PB_MIN(most, DBL_MANT_DIG), most - (most > 0));
        (at_top ? fmpz_sub : fmpz_add)(value, at_top ? high : low, value);
    } else if (kind <= 5) {
        spread(value, random, low, high);
    }
    return kind <= 5;
}

bool pb_write_as_double(pb_text *out, fmpq_t number)
{
    double value = fmax(fmin(pb_nearest_double(number), DBL_MAX), -DBL_MAX);
    pb_fraction_of_double(number, value);
    pb_write_double(out, value == 0 ? 0 : value);
    return !out->failed;
}
