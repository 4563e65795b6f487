/* A number, and after a line `%%` the form to write it in. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"
#include "number/float.h"
#include "number/parse.h"
#include "number/rounding.h"

enum { MOST_PLACES = 200, MOST_BITS = 20000 };

static void insist_reads_as(const pb_text *text, const fmpq_t value, pb_context *ctx)
{
    fmpq_t again;
    fmpq_init(again);
    bool ok = pb_parse_number(again, pb_text_string(text), text->length, ctx);
    insist(ok ? fmpq_equal(again, value) : pb_is_limit(ctx->failure), "a number reads back", ctx);
    settle(ok, ctx);
    fmpq_clear(again);
}

static void write_and_read(const fmpq_t value, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    pb_write_fraction(&text, value);
    insist_reads_as(&text, value, ctx);
    pb_text_truncate(&text, 0);
    if (pb_write_repeating(&text, value, MOST_PLACES))
        insist_reads_as(&text, value, ctx);
    pb_text_clear(&text);
}

static void compare_with_strtod(const pb_text *text, const fmpq_t value, pb_context *ctx)
{
    char *end;
    double nearest = strtod(text->bytes, &end);
    insist(*end || nearest == pb_nearest_double(value), "strtod finds the same double", ctx);
}

static void write_in_form(const fmpq_t value, pb_slice name, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx), written = pb_text_empty(ctx);
    pb_text_append(&text, name.bytes, name.length);
    pb_form form;
    pb_form_init(&form);
    if (settle(pb_form_parse(&form, pb_text_string(&text), ctx) &&
                   pb_write_exact(&written, value, &form, ctx),
               ctx) &&
        form.kind == PB_FORM_DOUBLE)
        insist(strtod(written.bytes, NULL) == pb_nearest_double(value), "a double reads back", ctx);
    pb_form_clear(&form);
    pb_text_clear(&text);
    pb_text_clear(&written);
}

void fuzz_number(pb_slice data, pb_context *ctx)
{
    pb_slice number = take_section(&data);
    number.length -= number.length && number.bytes[number.length - 1] == '\n';
    pb_text text = pb_text_empty(ctx);
    pb_text_append(&text, number.bytes, number.length);
    fmpq_t value;
    fmpq_init(value);
    settle(pb_parse_integer(fmpq_numref(value), number.bytes, number.length, ctx), ctx);
    if (settle(pb_parse_number(value, number.bytes, number.length, ctx), ctx) &&
        pb_fraction_bits(value) <= MOST_BITS) {
        insist(fmpq_is_canonical(value), "a fraction is in lowest terms", ctx);
        write_and_read(value, ctx);
        compare_with_strtod(&text, value, ctx);
        write_in_form(value, data, ctx);
    }
    fmpq_clear(value);
    pb_text_clear(&text);
}
