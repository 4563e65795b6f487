#include "number/numeral.h"

#include "base/typography.h"
#include "number/rounding.h"

/* So many digits fit a machine word, in hex too. */
enum { WORD_DIGITS = 15 };

/* No value that fits in memory lies between this power of ten and a larger one. */
static const slong LARGEST_EXPONENT = WORD(1) << 50;

static char peek(pb_slice text, size_t at)
{
    return (char)(at < text.length ? text.bytes[at] : '\0');
}

static char lower(char letter)
{
    return (char)(letter | ('a' - 'A'));
}

/* 16 for what is no digit. */
static int digit_value(char byte)
{
    if (pb_is_digit(byte))
        return byte - '0';
    return lower(byte) >= 'a' && lower(byte) <= 'f' ? lower(byte) - 'a' + 10 : 16;
}

static pb_slice digits_at(pb_slice text, size_t at, int base)
{
    size_t end = at;
    while (digit_value(peek(text, end)) < base)
        end++;
    return (pb_slice){text.bytes + PB_MIN(at, text.length), end - at};
}

static size_t minus_length(pb_slice text, size_t at)
{
    return at < text.length ? pb_minus_length(text.bytes + at, text.length - at) : 0;
}

static size_t sign_length(pb_slice text, size_t at)
{
    return peek(text, at) == '+' ? 1 : minus_length(text, at);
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

/* This and the next return where their part ends; `at` if there is none. */
static size_t scan_places(pb_numeral *numeral, pb_slice text, size_t at, int base,
                          unsigned accepted)
{
    if (peek(text, at) != '.')
        return at;
    numeral->tail = digits_at(text, at + 1, base);
    size_t end = at + 1 + numeral->tail.length;
    if (accepted & PB_SCAN_PERIODS && base == 10 && peek(text, end) == '(') {
        pb_slice period = digits_at(text, end + 1, base);
        if (period.length && peek(text, end + 1 + period.length) == ')') {
            numeral->period = period;
            end += period.length + 2;
        }
    }
    return end > at + 1 || accepted & PB_SCAN_BARE_POINT ? end : at;
}

static size_t scan_exponent(slong *exponent, pb_slice text, size_t at, int base)
{
    if (lower(peek(text, at)) != (base == 10 ? 'e' : 'p'))
        return at;
    size_t start = at + 1 + sign_length(text, at + 1);
    pb_slice digits = digits_at(text, start, 10);
    for (size_t i = 0; i < digits.length && *exponent < LARGEST_EXPONENT; i++)
        *exponent = *exponent * 10 + (digits.bytes[i] - '0');
    *exponent *= minus_length(text, at + 1) ? -1 : 1;
    return digits.length ? start + digits.length : at;
}

static void normalise(pb_numeral *numeral, bool negative)
{
    slong exponent = numeral->notation == PB_NOTATION_HEX ? 0 : numeral->exponent;
    numeral->places = (slong)numeral->tail.length - exponent;
    drop_leading_zeros(&numeral->head);
    numeral->magnitude = exponent + (slong)numeral->head.length;
    if (!numeral->head.length)
        numeral->magnitude -= (slong)drop_leading_zeros(&numeral->tail);
    drop_trailing_zeros(&numeral->tail);
    if (!numeral->tail.length)
        drop_trailing_zeros(&numeral->head);
    if (!pb_numeral_digits(numeral))
        numeral->magnitude = 0;
    pb_slice period = numeral->period;
    drop_leading_zeros(&period);
    if (pb_numeral_digits(numeral) || period.length)
        numeral->sign = negative ? -1 : 1;
    drop_leading_zeros(&numeral->denominator);
}

size_t pb_scan_numeral(pb_numeral *numeral, pb_slice text, unsigned accepted)
{
    const pb_slice none = {text.bytes, 0};
    size_t at = sign_length(text, 0);
    bool is_hex =
        accepted & PB_SCAN_HEX && peek(text, at) == '0' && lower(peek(text, at + 1)) == 'x';
    int base = is_hex ? 16 : 10;
    at += is_hex ? 2 : 0;
    *numeral = (pb_numeral){.text = none,
                            .head = digits_at(text, at, base),
                            .tail = none,
                            .denominator = none,
                            .period = none};
    size_t integer_end = at += numeral->head.length;
    if (accepted & PB_SCAN_FRACTIONS && !is_hex && peek(text, at) == '/')
        numeral->denominator = digits_at(text, at + 1, base);
    if (numeral->denominator.length) {
        at += 1 + numeral->denominator.length;
    } else if (accepted & PB_SCAN_DECIMALS) {
        at = scan_places(numeral, text, at, base, accepted);
        at = scan_exponent(&numeral->exponent, text, at, base);
    }
    if (!pb_numeral_digits(numeral) && !numeral->period.length)
        return 0;
    numeral->notation = is_hex                        ? PB_NOTATION_HEX
                        : numeral->denominator.length ? PB_NOTATION_FRACTION
                        : numeral->period.length      ? PB_NOTATION_REPEATING
                        : at > integer_end            ? PB_NOTATION_DECIMAL
                                                      : PB_NOTATION_INTEGER;
    normalise(numeral, minus_length(text, 0));
    return numeral->text.length = at;
}

bool pb_is_numeral(pb_numeral *numeral, pb_slice text)
{
    return pb_scan_numeral(numeral, text, PB_SCAN_OUTPUT) == text.length && text.length;
}

slong pb_numeral_size(const pb_numeral *numeral)
{
    return PB_MAX(numeral->magnitude, 0) + PB_MAX(pb_numeral_needed_places(numeral), 0) +
           (slong)numeral->denominator.length;
}

static bool afford_digits(slong digits, pb_context *ctx)
{
    return digits <= WORD_DIGITS ||
           pb_afford_bits((double)digits * PB_BITS_PER_DIGIT, "reading a number", ctx);
}

/* The first `count` digits of the two slices. */
static bool read_digits(fmpz_t value, pb_slice head, pb_slice tail, size_t count, int base,
                        pb_context *ctx)
{
    if (count <= WORD_DIGITS) {
        ulong word = 0;
        for (size_t i = 0; i < count; i++)
            word = word * base + digit_value(*(i < head.length ? head.bytes + i : tail.bytes++));
        fmpz_set_ui(value, word);
        return true;
    }
    pb_text digits = pb_text_empty(ctx);
    pb_text_append(&digits, head.bytes, PB_MIN(count, head.length));
    pb_text_append(&digits, tail.bytes, count - PB_MIN(count, head.length));
    bool ok = !digits.failed;
    if (ok)
        fmpz_set_str(value, digits.bytes, base);
    pb_text_clear(&digits);
    return ok;
}

static void set_power(fmpz_t power, ulong base, slong exponent)
{
    fmpz_set_ui(power, base);
    fmpz_pow_ui(power, power, PB_MAX(exponent, 0));
}

/* Divides an integer that is not 0 by 10^places. Only twos and fives can cancel, which spares a
 * long gcd. */
static void move_point(fmpq_t value, slong places)
{
    fmpz *numerator = fmpq_numref(value), *denominator = fmpq_denref(value);
    const fmpz five = 5;
    slong twos = places > 0 ? (slong)fmpz_val2(numerator) : 0;
    fmpz_tdiv_q_2exp(numerator, numerator, twos);
    slong fives = places > 0 ? fmpz_remove(numerator, numerator, &five) : 0;
    set_power(denominator, 5, fives - places);
    fmpz_mul(numerator, numerator, denominator);
    fmpz_mul_2exp(numerator, numerator, PB_MAX(twos - places, 0));
    set_power(denominator, 5, places - fives);
    fmpz_mul_2exp(denominator, denominator, PB_MAX(places - twos, 0));
}

bool pb_numeral_truncate(fmpq_t value, const pb_numeral *numeral, slong places, pb_context *ctx)
{
    slong count = PB_MIN(pb_numeral_digits(numeral), numeral->magnitude + places);
    fmpq_zero(value);
    if (count <= 0)
        return true;
    if (!afford_digits(count + FLINT_ABS(numeral->magnitude), ctx) ||
        !read_digits(fmpq_numref(value), numeral->head, numeral->tail, count, 10, ctx))
        return false;
    if (count != numeral->magnitude)
        move_point(value, count - numeral->magnitude);
    if (numeral->sign < 0)
        fmpq_neg(value, value);
    return true;
}

static bool read_hex(fmpq_t value, const pb_numeral *numeral, pb_context *ctx)
{
    slong count = pb_numeral_digits(numeral);
    slong shift = numeral->exponent - 4 * pb_numeral_needed_places(numeral);
    fmpq_zero(value);
    if (!afford_digits(2 * count + FLINT_ABS(shift), ctx) ||
        !read_digits(fmpq_numref(value), numeral->head, numeral->tail, count, 16, ctx))
        return false;
    fmpq_mul_si(value, value, numeral->sign);
    (shift < 0 ? fmpq_div_2exp : fmpq_mul_2exp)(value, value, FLINT_ABS(shift));
    return true;
}

/* After the last place, a period of k digits is worth period / (10^k - 1). */
static bool add_period(fmpq_t value, const pb_numeral *numeral, pb_context *ctx)
{
    pb_slice period = numeral->period;
    pb_decimal digits = {.places = numeral->places};
    fmpq_t worth;
    fmpq_init(worth);
    bool ok = afford_digits((slong)period.length + FLINT_ABS(numeral->places), ctx) &&
              read_digits(digits.digits, period, period, period.length, 10, ctx);
    if (ok) {
        pb_fraction_of_decimal(worth, &digits);
        set_power(digits.digits, 10, (slong)period.length);
        fmpz_sub_ui(digits.digits, digits.digits, 1);
        fmpq_div_fmpz(worth, worth, digits.digits);
        (numeral->sign < 0 ? fmpq_sub : fmpq_add)(value, value, worth);
    }
    pb_decimal_clear(&digits);
    fmpq_clear(worth);
    return ok;
}

bool pb_numeral_value(fmpq_t value, const pb_numeral *numeral, pb_context *ctx)
{
    if (numeral->notation == PB_NOTATION_HEX)
        return read_hex(value, numeral, ctx);
    pb_slice below = numeral->denominator;
    return pb_numeral_truncate(value, numeral, pb_numeral_needed_places(numeral), ctx) &&
           (!numeral->period.length || add_period(value, numeral, ctx)) &&
           (!below.length ||
            (afford_digits((slong)below.length, ctx) &&
             read_digits(fmpq_denref(value), below, below, below.length, 10, ctx)));
}
