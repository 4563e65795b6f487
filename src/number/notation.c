/* The text of integers, fractions and rounded numbers. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "number/float.h"
#include "number/rounding.h"

void pb_write_word(pb_text *out, int64_t value)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    pb_text_append(out, first, (size_t)(end - first));
}

void pb_write_integer(pb_text *out, const fmpz_t value)
{
    if (!COEFF_IS_MPZ(*value)) {
        pb_write_word(out, *value);
        return;
    }
    size_t start = out->length;
    char *room = pb_text_extend(out, fmpz_sizeinbase(value, 10) + 1);
    if (room)
        pb_text_truncate(out, start + strlen(fmpz_get_str(room, 10, value)));
}

void pb_write_fraction(pb_text *out, const fmpq_t value)
{
    pb_write_integer(out, fmpq_numref(value));
    if (!fmpz_is_one(fmpq_denref(value))) {
        pb_text_add(out, "/");
        pb_write_integer(out, fmpq_denref(value));
    }
}

void pb_write_abridged_integer(pb_text *out, const fmpz_t value, size_t width)
{
    pb_text text = pb_text_empty(out->ctx);
    pb_write_integer(&text, value);
    size_t sign = fmpz_sgn(value) < 0, kept = width / 4;
    if (text.failed) {
        out->failed = true;
    } else if (text.length - sign <= width) {
        pb_text_add(out, text.bytes);
    } else {
        pb_text_append(out, text.bytes, sign + kept);
        pb_text_format(out, "...%s (%zu digits)", text.bytes + text.length - kept,
                       text.length - sign);
    }
    pb_text_clear(&text);
}

void pb_write_abridged(pb_text *out, const fmpq_t value, size_t width)
{
    pb_write_abridged_integer(out, fmpq_numref(value), width);
    if (!fmpz_is_one(fmpq_denref(value))) {
        pb_text_add(out, "/");
        pb_write_abridged_integer(out, fmpq_denref(value), width);
    }
}

static void write_positional(pb_text *out, const char *digits, slong count, slong places)
{
    slong whole = PB_MAX(count - PB_MAX(places, 0), 0);
    pb_text_append(out, digits, whole);
    pb_text_repeat(out, '0', whole == 0 ? 1 : PB_MAX(-places, 0));
    if (places > 0) {
        pb_text_add(out, ".");
        pb_text_repeat(out, '0', PB_MAX(places - count, 0));
        pb_text_append(out, digits + whole, count - whole);
    }
}

typedef enum { POSITIONAL, COMPACT, SCIENTIFIC } style;

static void write_digits(pb_text *out, const pb_decimal *decimal, style wanted)
{
    pb_text text = pb_text_empty(out->ctx);
    pb_write_integer(&text, decimal->digits);
    if (text.failed) {
        out->failed = true;
        return;
    }
    size_t sign = fmpz_sgn(decimal->digits) < 0;
    slong count = (slong)(text.length - sign), exponent = count - 1 - decimal->places;
    pb_text_append(out, "-", sign);
    if (wanted == SCIENTIFIC || (wanted == COMPACT && (exponent < -4 || exponent >= 16))) {
        write_positional(out, text.bytes + sign, count, count - 1);
        pb_text_format(out, "e%+03ld", (long)exponent);
    } else {
        write_positional(out, text.bytes + sign, count, decimal->places);
    }
    pb_text_clear(&text);
}

void pb_write_decimal(pb_text *out, const pb_decimal *decimal)
{
    write_digits(out, decimal, POSITIONAL);
}

void pb_write_compact(pb_text *out, const pb_decimal *decimal)
{
    write_digits(out, decimal, COMPACT);
}

void pb_write_rounded(pb_text *out, const pb_decimal *rounded, const pb_form *form)
{
    if (form->kind != PB_FORM_SIGNIFICANT || !form->is_scientific) {
        write_digits(out, rounded, form->kind == PB_FORM_DOUBLE ? COMPACT : POSITIONAL);
    } else if (fmpz_is_zero(rounded->digits)) {
        write_positional(out, "0", 1, form->digits - 1);
        pb_text_add(out, "e+00");
    } else {
        write_digits(out, rounded, SCIENTIFIC);
    }
}

void pb_write_double(pb_text *out, double value)
{
    pb_decimal decimal;
    pb_decimal_init(&decimal);
    pb_round_to_shortest(&decimal, value);
    pb_write_compact(out, &decimal);
    pb_decimal_clear(&decimal);
}

pb_hex_text pb_hex_of_double(double value)
{
    enum { FRACTION_BITS = DBL_MANT_DIG - 1 };
    int exponent = value == 0 ? 0 : PB_MAX(ilogb(value), DBL_MIN_EXP - 1);
    unsigned long long bits = (unsigned long long)ldexp(fabs(value), FRACTION_BITS - exponent);
    unsigned long long fraction = bits & ((1ULL << FRACTION_BITS) - 1);
    char places[sizeof ".0123456789abc"];
    size_t length = (size_t)snprintf(places, sizeof places, ".%013llx", fraction);
    while (length > 0 && strchr(".0", places[length - 1]))
        places[--length] = '\0';
    pb_hex_text hex;
    snprintf(hex.text, sizeof hex.text, "%s0x%d%sp%+d", value < 0 ? "-" : "",
             (int)(bits >> FRACTION_BITS), places, exponent);
    return hex;
}

/* The length of the period of a fraction whose denominator is `coprime` times a divisor of a power
 * of 10: the order of 10 modulo `coprime`. It is 0 if that is more than `most`. */
static slong period_length(const fmpz_t coprime, slong most)
{
    fmpz_t power;
    fmpz_init_set_ui(power, 1);
    slong period = 0;
    for (slong length = 1; length <= most && period == 0; length++) {
        fmpz_mul_ui(power, power, 10);
        fmpz_mod(power, power, coprime);
        period = fmpz_is_one(power) ? length : 0;
    }
    fmpz_clear(power);
    return period;
}

bool pb_write_repeating(pb_text *out, const fmpq_t value, slong most_places)
{
    pb_decimal decimal;
    pb_decimal_init(&decimal);
    fmpz_t coprime;
    fmpz_init(coprime);
    slong before = pb_split_denominator(coprime, value);
    slong period = period_length(coprime, most_places - before);
    bool fits = before <= most_places && (period > 0 || fmpz_is_one(coprime));
    if (fits) {
        decimal.places = before + period;
        fmpz_set_ui(decimal.digits, 10);
        fmpz_pow_ui(decimal.digits, decimal.digits, decimal.places);
        fmpz_mul(decimal.digits, decimal.digits, fmpq_numref(value));
        fmpz_tdiv_q(decimal.digits, decimal.digits, fmpq_denref(value));
        pb_write_decimal(out, &decimal);
    }
    if (period > 0 && pb_text_extend(out, 2)) {
        char *bracket = out->bytes + out->length - 2 - period;
        memmove(bracket + 1, bracket, period);
        bracket[0] = '(';
        bracket[period + 1] = ')';
    }
    fmpz_clear(coprime);
    pb_decimal_clear(&decimal);
    return fits;
}

void pb_write_roughly(pb_text *out, const fmpq_t value, slong digits)
{
    pb_decimal decimal;
    pb_decimal_init(&decimal);
    pb_round_to_significant(&decimal, value, digits, false);
    pb_write_compact(out, &decimal);
    pb_decimal_clear(&decimal);
}
