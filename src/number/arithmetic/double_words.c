#include "number/arithmetic/double_words.h"
#include "number/functions.h"

enum { SCALE_BITS = 200, CONVERSION_BITS = 128 };

/* Past this scale a number is undefined, so that no sum of scales overflows. */
static const int64_t LARGEST_SCALE = INT64_C(1) << 50;
static const pb_double_word UNDEFINED = {0, 0, INFINITY, 0};

void pb_double_word_rescale(pb_double_word *x)
{
    if (pb_double_word_size(*x) == 0) {
        *x = (pb_double_word){0};
        return;
    }
    for (; isfinite(pb_double_word_size(*x)) && pb_double_word_size(*x) > 0x1p200; x->scale++) {
        *x = pb_double_word_shifted(*x, 0x1p-200, 0x1p-600);
        x->radius *= PB_RADIUS_SLACK;
    }
    for (; pb_double_word_size(*x) < 0x1p-200; x->scale--)
        *x = pb_double_word_shifted(*x, 0x1p200, 0);
    if (!isfinite(pb_double_word_size(*x)) || x->scale > LARGEST_SCALE || x->scale < -LARGEST_SCALE)
        *x = UNDEFINED;
}

bool pb_double_word_round(int64_t *digits, pb_double_word x, slong places)
{
    enum { MOST_PLACES = 18 };
    if (places > MOST_PLACES)
        return false;
    x = pb_double_word_operate(PB_MULTIPLY, x,
                               pb_double_word_of_integer((int64_t)n_pow(10, (ulong)places)));
    if (x.scale != 0 || !(pb_double_word_size(x) < 0x1p60))
        return false;
    /* Only `rest` is rounded, by less than 2^-45, since it is below 2^8. */
    double whole = round(x.high), rest = (x.high - whole) + x.low, carry = round(rest);
    *digits = (int64_t)whole + (int64_t)carry;
    return fabs(rest - carry) + x.radius < 0.5 - 0x1p-40;
}

static pb_double_word of_ball(const arb_t ball)
{
    mag_t size;
    mag_init(size);
    arb_get_mag(size, ball);
    bool fits =
        mag_is_finite(size) && fmpz_fits_si(MAG_EXPREF(size)) && fmpz_bits(MAG_EXPREF(size)) < 56;
    int64_t scale = fits ? fmpz_get_si(MAG_EXPREF(size)) / SCALE_BITS : 0;
    mag_clear(size);
    if (!fits)
        return UNDEFINED;
    arb_t rest;
    arf_t part;
    arb_init(rest);
    arf_init(part);
    arb_mul_2exp_si(rest, ball, -scale * SCALE_BITS);
    double parts[2];
    for (size_t i = 0; i < PB_COUNT(parts); i++) {
        parts[i] = arf_get_d(arb_midref(rest), ARF_RND_NEAR);
        arf_set_d(part, parts[i]);
        arb_sub_arf(rest, rest, part, CONVERSION_BITS);
    }
    arb_get_mag(arb_radref(rest), rest);
    double radius = mag_get_d(arb_radref(rest));
    arb_clear(rest);
    arf_clear(part);
    return pb_double_word_in_range(pb_double_word_of_parts(parts[0], parts[1], radius, scale));
}

void pb_set_double_word(void *x, const arb_t ball)
{
    *(pb_double_word *)x = of_ball(ball);
}

static void enclose(arb_t ball, const void *x, const pb_arithmetic *a)
{
    (void)a;
    const pb_double_word *word = x;
    if (!isfinite(pb_double_word_size(*word))) {
        arb_indeterminate(ball);
        return;
    }
    arf_t low;
    arf_init(low);
    arf_set_d(low, word->low);
    arb_set_d(ball, word->high);
    mag_set_d(arb_radref(ball), word->radius);
    arb_add_arf(ball, ball, low, CONVERSION_BITS);
    arb_mul_2exp_si(ball, ball, word->scale * SCALE_BITS);
    arf_clear(low);
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)a, (void)ctx;
    fmpz above = *fmpq_numref(value), below = *fmpq_denref(value);
    pb_double_word *word = x;
    if (!COEFF_IS_MPZ(above) && !COEFF_IS_MPZ(below)) {
        *word = pb_double_word_of_integer(above);
        if (below != 1)
            *word = pb_double_word_operate(PB_DIVIDE, *word, pb_double_word_of_integer(below));
        return true;
    }
    arb_t ball;
    arb_init(ball);
    arb_set_fmpq(ball, value, CONVERSION_BITS);
    *word = of_ball(ball);
    arb_clear(ball);
    return true;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    (void)a, (void)ctx;
    *(pb_double_word *)x = pb_double_word_operate(operation, *(const pb_double_word *)left,
                                                  *(const pb_double_word *)right);
    return true;
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    if (COEFF_IS_MPZ(*exponent) || *exponent <= 0)
        return pb_power_by_squaring(x, base, exponent, a, ctx);
    pb_double_word factor = *(const pb_double_word *)base, result = factor;
    for (int bit = (int)FLINT_BIT_COUNT(*exponent) - 2; bit >= 0; bit--) {
        result = pb_double_word_operate(PB_MULTIPLY, result, result);
        if (*exponent >> bit & 1)
            result = pb_double_word_operate(PB_MULTIPLY, result, factor);
    }
    *(pb_double_word *)x = result;
    return true;
}

static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    arb_t ball;
    arb_init(ball);
    enclose(ball, argument, a);
    bool ok = pb_apply_rigorously(ball, function, CONVERSION_BITS, ctx);
    *(pb_double_word *)x = of_ball(ball);
    arb_clear(ball);
    return ok;
}

static int orders(const void *left, const void *right, const pb_arithmetic *a)
{
    (void)a;
    return pb_double_word_orders(*(const pb_double_word *)left, *(const pb_double_word *)right);
}

/* A maximum moves by no more than the larger of its operands' errors. */
static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    (void)a;
    pb_double_word one = *(const pb_double_word *)left, other = *(const pb_double_word *)right;
    if (one.scale != other.scale)
        pb_double_word_align(&one, &other);
    bool is_less = one.high < other.high || (one.high == other.high && one.low < other.low);
    const pb_double_word *best = is_less == larger ? &other : &one;
    *(pb_double_word *)x =
        isfinite(one.radius + other.radius)
            ? pb_double_word_in_range(pb_double_word_of_parts(
                  best->high, best->low, fmax(one.radius, other.radius), one.scale))
            : UNDEFINED;
    return true;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    arb_ptr balls = pb_fetch_balls(source, first, count, a, ctx);
    for (size_t i = 0; balls && i < count; i++) {
        ((pb_double_word *)values)[i] = of_ball(balls + i);
        arb_clear(balls + i);
    }
    pb_free(balls, ctx);
    return balls;
}

const pb_scalar_methods pb_double_word_methods = {
    .size = sizeof(pb_double_word),
    .uses_shapes = true,
    .set = set,
    .operate = operate,
    .power = power,
    .binom = pb_tabled_binom,
    .factorial = pb_tabled_factorial,
    .apply = apply,
    .orders = orders,
    .extreme = extreme,
    .enclose = enclose,
    .fetch = fetch,
    .algebra = &pb_double_word_algebra,
};
