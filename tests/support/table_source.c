#include "support/table_source.h"

#include <string.h>

#include "number/float.h"
#include "number/parse.h"
#include "number/residue.h"

void set_number(fmpq_t value, const char *text, pb_context *ctx)
{
    assert_ok(pb_parse_number(value, text, strlen(text), ctx), ctx);
}

/* The numbers that a run is to give, or NULL if it is to fail. */
static fmpq *start_run(table_source *table, run_kind kind, size_t first, size_t count,
                       pb_context *ctx)
{
    table->runs[kind]++;
    table->last_first = first;
    table->last_count = count;
    if (table->refusal[kind]) {
        pb_record_failure(ctx, table->refusal[kind], "the table refuses");
        return NULL;
    }
    fmpq *numbers = _fmpq_vec_init((slong)count);
    fmpq_t slip;
    fmpq_init(slip);
    fmpq_set_si(slip, table->corrupt[kind], 1000000000001);
    for (size_t i = 0; i < count; i++) {
        set_number(numbers + i, table->values[first + i], ctx);
        fmpq_add(numbers + i, numbers + i, slip);
    }
    fmpq_clear(slip);
    return numbers;
}

static bool end_run(fmpq *numbers, size_t count)
{
    if (!numbers)
        return false;
    _fmpq_vec_clear(numbers, (slong)count);
    return true;
}

static bool table_exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    fmpq *numbers = start_run(self, EXACT_RUN, first, count, ctx);
    for (size_t i = 0; numbers && i < count; i++)
        fmpq_set(values + i, numbers + i);
    return end_run(numbers, count);
}

static bool table_residues(fmpz *values, void *self, size_t first, size_t count,
                           const fmpz_t modulus, pb_context *ctx)
{
    fmpq *numbers = start_run(self, RESIDUE_RUN, first, count, ctx);
    for (size_t i = 0; numbers && i < count; i++)
        if (!pb_reduce(values + i, numbers + i, modulus))
            pb_record_failure(ctx, PB_ZERO_DIVISOR, "a zero divisor");
    return end_run(numbers, count) && !pb_failed(ctx);
}

static bool table_enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                             pb_context *ctx)
{
    table_source *table = self;
    table->last_bits = bits;
    fmpq *numbers = start_run(table, ENCLOSURE_RUN, first, count, ctx);
    for (size_t i = 0; numbers && i < count; i++) {
        arb_set_fmpq(values + i, numbers + i, bits);
        if (!fmpq_is_zero(numbers + i)) {
            slong size = arf_abs_bound_lt_2exp_si(arb_midref(values + i));
            arb_add_error_2exp_si(values + i, size - bits + table->lost_bits);
        }
        if (table->blur)
            arb_add_error_2exp_si(values + i, table->blur);
    }
    return end_run(numbers, count);
}

static bool table_floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    fmpq *numbers = start_run(self, FLOAT_RUN, first, count, ctx);
    for (size_t i = 0; numbers && i < count; i++)
        values[i] = pb_float_of_fraction(numbers + i);
    return end_run(numbers, count);
}

static pb_shape table_shape(void *self, size_t quantity)
{
    const table_source *table = self;
    return table->shapes ? table->shapes[quantity] : PB_ANY_NUMBER;
}

pb_source source_of_table(table_source *table)
{
    static const pb_source_methods methods = {
        .exact = table_exact,
        .residues = table_residues,
        .enclosures = table_enclosures,
        .floats = table_floats,
        .shape = table_shape,
    };
    return (pb_source){&methods, table};
}

pb_term constant_term(pb_formula *formula, const char *text, pb_context *ctx)
{
    pb_term term;
    fmpq_t value;
    fmpq_init(value);
    set_number(value, text, ctx);
    assert_ok(pb_formula_constant(&term, formula, value, ctx), ctx);
    fmpq_clear(value);
    return term;
}

pb_term quantity_term(pb_formula *formula, size_t quantity, pb_context *ctx)
{
    pb_term term;
    assert_ok(pb_formula_quantity(&term, formula, quantity, ctx), ctx);
    return term;
}

pb_term combined_term(pb_formula *formula, pb_term left, char sign, pb_term right, pb_context *ctx)
{
    static const char signs[] = "+-*/";
    pb_term term;
    pb_operator operation = (pb_operator)(strchr(signs, sign) - signs);
    assert_ok(pb_formula_combine(&term, formula, operation, left, right, ctx), ctx);
    return term;
}

void lay_out(pb_printout *printout, table_source *table, const char *layout, pb_context *ctx)
{
    assert_ok(pb_printout_init(printout, source_of_table(table), ctx), ctx);
    for (; *layout; layout++) {
        if (*layout != '@') {
            pb_text_append(&printout->text, layout, 1);
            continue;
        }
        pb_term term = quantity_term(printout->formula, printout->answers.count, ctx);
        assert_ok(pb_printout_add_answer(printout, term, 0, ctx), ctx);
    }
}

void assert_text(pb_text *text, const char *expected)
{
    assert_string_equal(pb_text_string(text), expected);
    pb_text_clear(text);
}
