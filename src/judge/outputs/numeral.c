#include "judge/outputs/numeral.h"

#include "model/script.h"
#include "number/rounding.h"

/* Enough for any float that is printed in full, and the factor by which they grow. */
enum { FIRST_PLACES = 64, GROWTH = 8 };

/* No value that fits in memory lies between this power of ten and a larger one. */
static const slong LARGEST_EXPONENT = WORD(1) << 50;

static char peek(pb_slice text, size_t at)
{
    return (char)(at < text.length ? text.bytes[at] : '\0');
}

static pb_slice digits_at(pb_slice text, size_t at)
{
    size_t end = at;
    while (pb_is_digit(peek(text, end)))
        end++;
    return (pb_slice){text.bytes + PB_MIN(at, text.length), end - at};
}

static size_t sign_length(pb_slice text, size_t at)
{
    return peek(text, at) == '-' || peek(text, at) == '+';
}

static size_t drop_leading_zeros(pb_slice *digits)
{
    size_t count = 0;
    while (peek(*digits, count) == '0')
        count++;
    *digits = (pb_slice){digits->bytes + count, digits->length - count};
    return count;
}

static void drop_trailing_zeros(pb_slice *digits)
{
    while (digits->length && digits->bytes[digits->length - 1] == '0')
        digits->length--;
}

/* Returns where the exponent ends; `at` if there is none. */
static size_t scan_exponent(slong *exponent, pb_slice text, size_t at)
{
    size_t start = at + 1 + sign_length(text, at + 1);
    pb_slice digits = digits_at(text, start);
    if ((peek(text, at) != 'e' && peek(text, at) != 'E') || !digits.length)
        return at;
    for (size_t i = 0; i < digits.length && *exponent < LARGEST_EXPONENT; i++)
        *exponent = *exponent * 10 + (digits.bytes[i] - '0');
    *exponent *= peek(text, at + 1) == '-' ? -1 : 1;
    return start + digits.length;
}

static void normalise(pb_numeral *numeral, bool negative, slong exponent)
{
    numeral->places = (slong)numeral->tail.length - exponent;
    drop_leading_zeros(&numeral->head);
    numeral->magnitude = exponent + (slong)numeral->head.length;
    if (!numeral->head.length)
        numeral->magnitude -= (slong)drop_leading_zeros(&numeral->tail);
    drop_trailing_zeros(&numeral->tail);
    if (!numeral->tail.length)
        drop_trailing_zeros(&numeral->head);
    if (numeral->head.length + numeral->tail.length)
        numeral->sign = negative ? -1 : 1;
    else
        numeral->magnitude = 0;
    drop_leading_zeros(&numeral->denominator);
}

size_t pb_scan_numeral(pb_numeral *numeral, pb_slice text, bool fractions)
{
    size_t at = sign_length(text, 0);
    const pb_slice none = {text.bytes, 0};
    *numeral = (pb_numeral){.head = digits_at(text, at), .tail = none, .denominator = none};
    at += numeral->head.length;
    slong exponent = 0;
    if (fractions && peek(text, at) == '/' && pb_is_digit(peek(text, at + 1))) {
        numeral->notation = PB_NOTATION_FRACTION;
        numeral->denominator = digits_at(text, at + 1);
        at += 1 + numeral->denominator.length;
    } else {
        size_t integer_end = at;
        if (peek(text, at) == '.') {
            numeral->tail = digits_at(text, at + 1);
            at += 1 + numeral->tail.length;
        }
        at = scan_exponent(&exponent, text, at);
        numeral->notation = at == integer_end ? PB_NOTATION_INTEGER : PB_NOTATION_DECIMAL;
    }
    if (numeral->head.length + numeral->tail.length == 0)
        return 0;
    normalise(numeral, peek(text, 0) == '-', exponent);
    return at;
}

bool pb_is_numeral(pb_numeral *numeral, pb_slice text)
{
    return pb_scan_numeral(numeral, text, true) == text.length && text.length;
}

static slong digit_count(const pb_numeral *numeral)
{
    return (slong)(numeral->head.length + numeral->tail.length);
}

/* Up to its last digit that is not 0; negative for 1200. */
static slong needed_places(const pb_numeral *numeral)
{
    return digit_count(numeral) - numeral->magnitude;
}

slong pb_numeral_size(const pb_numeral *numeral)
{
    return PB_MAX(numeral->magnitude, 0) + PB_MAX(needed_places(numeral), 0) +
           (slong)numeral->denominator.length;
}

/* The first `count` digits of the two slices. */
static bool read_digits(fmpz_t value, pb_slice head, pb_slice tail, size_t count, pb_context *ctx)
{
    pb_text digits = pb_text_empty(ctx);
    pb_text_add(&digits, "0");
    pb_text_append(&digits, head.bytes, PB_MIN(count, head.length));
    pb_text_append(&digits, tail.bytes, count - PB_MIN(count, head.length));
    bool ok = !digits.failed;
    if (ok)
        fmpz_set_str(value, digits.bytes, 10);
    pb_text_clear(&digits);
    return ok;
}

static void set_power(fmpz_t power, ulong base, slong exponent)
{
    fmpz_set_ui(power, base);
    fmpz_pow_ui(power, power, PB_MAX(exponent, 0));
}

/* Divides the numerator by 10^places. Only twos and fives can cancel, which spares a long gcd. */
static void move_point(fmpq_t value, slong places)
{
    fmpz *numerator = fmpq_numref(value), *denominator = fmpq_denref(value);
    const fmpz five = 5;
    slong twos = (slong)fmpz_val2(numerator);
    fmpz_tdiv_q_2exp(numerator, numerator, twos);
    slong fives = fmpz_remove(numerator, numerator, &five);
    set_power(denominator, 5, fives - places);
    fmpz_mul(numerator, numerator, denominator);
    fmpz_mul_2exp(numerator, numerator, PB_MAX(twos - places, 0));
    set_power(denominator, 5, places - fives);
    fmpz_mul_2exp(denominator, denominator, PB_MAX(places - twos, 0));
}

static bool afford_digits(slong digits, pb_context *ctx)
{
    return pb_afford_bits((double)digits * PB_BITS_PER_DIGIT, "reading a number", ctx);
}

bool pb_numeral_truncate(fmpq_t value, const pb_numeral *numeral, slong places, pb_context *ctx)
{
    slong count = PB_MIN(digit_count(numeral), numeral->magnitude + places);
    fmpq_zero(value);
    if (count <= 0)
        return true;
    if (!afford_digits(count + FLINT_ABS(numeral->magnitude), ctx) ||
        !read_digits(fmpq_numref(value), numeral->head, numeral->tail, (size_t)count, ctx))
        return false;
    move_point(value, count - numeral->magnitude);
    if (numeral->sign < 0)
        fmpq_neg(value, value);
    return true;
}

bool pb_numeral_value(fmpq_t value, const pb_numeral *numeral, pb_context *ctx)
{
    pb_slice below = numeral->denominator;
    return pb_numeral_truncate(value, numeral, needed_places(numeral), ctx) &&
           (!below.length || (afford_digits((slong)below.length, ctx) &&
                              read_digits(fmpq_denref(value), below, below, below.length, ctx)));
}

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
    bool ok = afford_digits(places, ctx);
    if (ok) {
        fmpq_one(step);
        set_power(is_huge ? fmpq_numref(step) : fmpq_denref(step), 10, places);
        fmpq_mul_si(step, step, numeral->sign);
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

bool pb_numeral_compare(int *order, const pb_numeral *numeral, const fmpq_t scale,
                        const fmpq_t shift, pb_formula *formula, pb_term term, pb_context *ctx)
{
    comparison with = {scale, shift, formula, term};
    bool is_fraction = numeral->notation == PB_NOTATION_FRACTION;
    slong reach = is_fraction ? 0 : PB_MAX(needed_places(numeral), numeral->magnitude - 1);
    for (slong places = FIRST_PLACES; places < reach; places *= GROWTH) {
        if (!compare_ends(order, numeral, places, &with, ctx))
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
