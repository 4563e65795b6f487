#include "number/parse.h"

#include <string.h>

#include "base/memory.h"
#include "base/typography.h"
#include "number/rounding.h"

enum { SHOWN_WIDTH = 40, WORD_DIGITS = 15 };

typedef struct {
    const char *start;
    size_t count;
} digit_run;

/* The parts of a number's text; those that it lacks are empty. */
typedef struct {
    const char *bytes, *at, *end;
    bool negative;
    int base;
    digit_run whole, fraction, period, denominator;
    slong exponent; /* stops growing past PB_MAX_EXPONENT */
} numeral;

static bool refuse(const numeral *text, pb_failure failure, const char *reason, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, text->bytes, text->end - text->bytes, SHOWN_WIDTH);
    pb_record_failure(ctx, failure, "'%s' %s", pb_text_string(&shown), reason);
    pb_text_clear(&shown);
    return false;
}

static bool refuse_size(const numeral *text, const char *reason, int limit, pb_context *ctx)
{
    char sentence[80];
    snprintf(sentence, sizeof sentence, "%s past the limit of %d", reason, limit);
    return refuse(text, PB_LIMIT_SIZE, sentence, ctx);
}

static bool take(numeral *text, const char *any_of)
{
    bool found = text->at < text->end && *text->at && strchr(any_of, *text->at);
    text->at += found;
    return found;
}

static bool take_minus(numeral *text)
{
    size_t length = take(text, "+") ? 0 : pb_minus_length(text->at, text->end - text->at);
    text->at += length;
    return length;
}

/* 16 or more for what is no digit. */
static int digit_value(char byte)
{
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    int lower = byte | ('a' - 'A');
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

static bool take_digits(digit_run *run, numeral *text, int base)
{
    run->start = text->at;
    while (text->at < text->end && digit_value(*text->at) < base)
        text->at++;
    run->count = text->at - run->start;
    return run->count > 0;
}

static numeral begin(const char *bytes, size_t length)
{
    numeral text = {.bytes = bytes, .at = bytes, .end = bytes + length, .base = 10};
    text.negative = take_minus(&text);
    return text;
}

static bool take_exponent(numeral *text)
{
    bool negative = take_minus(text);
    digit_run run;
    if (!take_digits(&run, text, 10))
        return false;
    for (size_t i = 0; i < run.count && text->exponent <= PB_MAX_EXPONENT; i++)
        text->exponent = text->exponent * 10 + digit_value(run.start[i]);
    text->exponent *= negative ? -1 : 1;
    return true;
}

/* digits [. digits [( digits )]] [e [+-] digits] */
static bool take_positional(numeral *text, bool may_repeat)
{
    take_digits(&text->whole, text, text->base);
    if (take(text, ".")) {
        take_digits(&text->fraction, text, text->base);
        if (may_repeat && take(text, "(") &&
            !(take_digits(&text->period, text, text->base) && take(text, ")")))
            return false;
    }
    if (text->whole.count + text->fraction.count + text->period.count == 0)
        return false;
    return !take(text, text->base == 10 ? "eE" : "pP") || take_exponent(text);
}

static bool take_number(numeral *text)
{
    const char *start = text->at;
    if (take(text, "0") && take(text, "xX")) {
        text->base = 16;
        return take_positional(text, false);
    }
    text->at = start;
    if (take_digits(&text->whole, text, 10) && take(text, "/"))
        return take_digits(&text->denominator, text, 10);
    text->at = start;
    return take_positional(text, true);
}

/* The integer that the two runs spell, one after the other. */
static bool read_digits(fmpz_t value, digit_run first, digit_run second, int base, pb_context *ctx)
{
    if (first.count + second.count <= WORD_DIGITS) {
        ulong word = 0;
        for (size_t i = 0; i < first.count; i++)
            word = word * base + digit_value(first.start[i]);
        for (size_t i = 0; i < second.count; i++)
            word = word * base + digit_value(second.start[i]);
        fmpz_set_ui(value, word);
        return true;
    }
    pb_text digits = pb_text_empty(ctx);
    pb_text_append(&digits, first.start, first.count);
    pb_text_append(&digits, second.start, second.count);
    bool ok = !digits.failed;
    if (ok)
        fmpz_set_str(value, digits.bytes, base);
    pb_text_clear(&digits);
    return ok;
}

static bool read_run(fmpz_t value, digit_run run, pb_context *ctx)
{
    return read_digits(value, run, (digit_run){0}, 10, ctx);
}

/* Adds 0.(period), which is period / 99...9, to an integer, without reducing. */
static bool add_period(fmpq_t value, digit_run period, pb_context *ctx)
{
    fmpz_t digits;
    fmpz_init(digits);
    bool ok = read_run(digits, period, ctx);
    fmpz *nines = fmpq_denref(value);
    fmpz_set_ui(nines, 10);
    fmpz_pow_ui(nines, nines, period.count);
    fmpz_sub_ui(nines, nines, 1);
    fmpz_addmul(digits, fmpq_numref(value), nines);
    fmpz_swap(fmpq_numref(value), digits);
    fmpz_clear(digits);
    return ok;
}

static void apply_exponent(fmpq_t value, const numeral *text)
{
    bool hex = text->base == 16;
    slong exponent = text->exponent - (slong)text->fraction.count * (hex ? 4 : 1);
    fmpz *scaled = exponent >= 0 ? fmpq_numref(value) : fmpq_denref(value);
    fmpz_t power;
    fmpz_init_set_ui(power, hex ? 2 : 10);
    fmpz_pow_ui(power, power, FLINT_ABS(exponent));
    fmpz_mul(scaled, scaled, power);
    fmpz_clear(power);
}

static bool evaluate(fmpq_t value, const numeral *text, pb_context *ctx)
{
    if (text->end - text->bytes > PB_MAX_NUMBER_LENGTH)
        return refuse_size(text, "has a length", PB_MAX_NUMBER_LENGTH, ctx);
    if (FLINT_ABS(text->exponent) > PB_MAX_EXPONENT)
        return refuse_size(text, "has an exponent", PB_MAX_EXPONENT, ctx);
    double digits = (double)(text->end - text->bytes) + (double)FLINT_ABS(text->exponent);
    if (digits > WORD_DIGITS && !pb_afford_bits(4 * digits, "reading the number", ctx))
        return false;

    fmpq_one(value);
    bool ok = read_digits(fmpq_numref(value), text->whole, text->fraction, text->base, ctx) &&
              (!text->period.count || add_period(value, text->period, ctx)) &&
              (!text->denominator.count || read_run(fmpq_denref(value), text->denominator, ctx));
    if (ok && fmpz_is_zero(fmpq_denref(value)))
        ok = refuse(text, PB_BAD_INPUT, "has a denominator of 0", ctx);
    if (!ok) {
        fmpq_zero(value);
        return false;
    }
    apply_exponent(value, text);
    fmpq_canonicalise(value);
    if (text->negative)
        fmpq_neg(value, value);
    return true;
}

static bool refuse_malformed(const numeral *text, pb_context *ctx)
{
    size_t rest = text->end - text->at;
    if (rest > 0 && *text->at == ',')
        return refuse(text, PB_BAD_INPUT,
                      "is not a number: write a point, not a comma, and no thousands separators",
                      ctx);
    if (pb_has_group_marks(text->bytes, text->end - text->bytes))
        return refuse(text, PB_BAD_INPUT, "is not a number: write no thousands separators", ctx);
    return refuse(text, PB_BAD_INPUT, "is not a number", ctx);
}

bool pb_parse_integer(fmpz_t value, const char *bytes, size_t length, pb_context *ctx)
{
    numeral text = begin(bytes, length);
    if (!take_digits(&text.whole, &text, 10) || text.at != text.end)
        return refuse(&text, PB_BAD_INPUT, "is not an integer", ctx);
    fmpq_t fraction;
    fmpq_init(fraction);
    bool ok = evaluate(fraction, &text, ctx);
    fmpz_swap(value, fmpq_numref(fraction));
    fmpq_clear(fraction);
    return ok;
}

bool pb_parse_decimal(fmpq_t value, const char *bytes, size_t length, pb_context *ctx)
{
    numeral text = begin(bytes, length);
    if (!take_positional(&text, false) || text.at != text.end)
        return refuse_malformed(&text, ctx);
    return evaluate(value, &text, ctx);
}

bool pb_parse_number(fmpq_t value, const char *bytes, size_t length, pb_context *ctx)
{
    numeral text = begin(bytes, length);
    if (take_number(&text) && text.at == text.end)
        return evaluate(value, &text, ctx);
    if (length > 3 && memcmp(text.end - 3, "...", 3) == 0)
        return refuse(&text, PB_BAD_INPUT,
                      "does not say which digits repeat: put them in brackets, as in 0.1(6)", ctx);
    return refuse_malformed(&text, ctx);
}
