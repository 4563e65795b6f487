#include "number/parse.h"

#include <string.h>

#include "base/text.h"
#include "base/typography.h"

enum { SHOWN_WIDTH = 40 };

static bool refuse(pb_slice text, pb_failure failure, const char *reason, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, text.bytes, text.length, SHOWN_WIDTH);
    pb_record_failure(ctx, failure, "'%s' %s", pb_text_string(&shown), reason);
    pb_text_clear(&shown);
    return false;
}

static bool refuse_size(pb_slice text, const char *reason, int limit, pb_context *ctx)
{
    char sentence[80];
    snprintf(sentence, sizeof sentence, "%s past the limit of %d", reason, limit);
    return refuse(text, PB_LIMIT_SIZE, sentence, ctx);
}

bool pb_parse_scanned(fmpq_t value, const pb_numeral *numeral, pb_context *ctx)
{
    bool is_fraction = numeral->notation == PB_NOTATION_FRACTION;
    if (numeral->text.length > PB_MAX_NUMBER_LENGTH)
        return refuse_size(numeral->text, "has a length", PB_MAX_NUMBER_LENGTH, ctx);
    if (FLINT_ABS(numeral->exponent) > PB_MAX_EXPONENT)
        return refuse_size(numeral->text, "has an exponent", PB_MAX_EXPONENT, ctx);
    if (is_fraction && !numeral->denominator.length)
        return refuse(numeral->text, PB_BAD_INPUT, "has a denominator of 0", ctx);
    bool ok = pb_numeral_value(value, numeral, ctx);
    if (is_fraction)
        fmpq_canonicalise(value);
    return ok;
}

bool pb_parse_integer(fmpz_t value, const char *bytes, size_t length, pb_context *ctx)
{
    const pb_slice text = {bytes, length};
    pb_numeral numeral;
    if (!length || pb_scan_numeral(&numeral, text, 0) != length)
        return refuse(text, PB_BAD_INPUT, "is not an integer", ctx);
    fmpq_t fraction;
    fmpq_init(fraction);
    bool ok = pb_parse_scanned(fraction, &numeral, ctx);
    fmpz_swap(value, fmpq_numref(fraction));
    fmpq_clear(fraction);
    return ok;
}

/* The scan has stopped at `end`. */
static const char *fault_of(pb_slice text, size_t end)
{
    if (text.length > 3 && memcmp(text.bytes + text.length - 3, "...", 3) == 0)
        return "does not say which digits repeat: put them in brackets, as in 0.1(6)";
    if (end < text.length && text.bytes[end] == ',')
        return "is not a number: write a point, not a comma, and no thousands separators";
    if (pb_has_group_marks(text.bytes, text.length))
        return "is not a number: write no thousands separators";
    return "is not a number";
}

bool pb_parse_number(fmpq_t value, const char *bytes, size_t length, pb_context *ctx)
{
    const pb_slice text = {bytes, length};
    pb_numeral numeral;
    size_t end = pb_scan_numeral(&numeral, text, PB_SCAN_ALL);
    return end && end == length ? pb_parse_scanned(value, &numeral, ctx)
                                : refuse(text, PB_BAD_INPUT, fault_of(text, end), ctx);
}
