#include "support/table_source.h"

static void answers_stand_in_their_text(void **state)
{
    pb_context *ctx = *state;
    table_source table = {.values = (const char *const[]){"1/3", "-2", "1/8"}};
    pb_printout printout;
    lay_out(&printout, &table, "@ Case #1: @@%\n", ctx);
    pb_text out = pb_text_empty(ctx);
    assert_ok(pb_printout_write(&out, &printout, &printout.form, ctx), ctx);
    assert_text(&out, "1/3 Case #1: -21/8%\n");
    assert_int_equal(table.runs[EXACT_RUN], 1);
    pb_printout_clear(&printout, ctx);
}

static bool write_tolerating(pb_text *out, const char *value, const char *as, const char *absolute,
                             const char *relative, pb_context *ctx)
{
    table_source table = {.values = &value};
    pb_printout printout;
    lay_out(&printout, &table, "@", ctx);
    pb_form *form = &printout.form;
    assert_ok(pb_form_parse(form, as, ctx), ctx);
    form->has_absolute = absolute;
    form->has_relative = relative;
    set_number(form->absolute, absolute ? absolute : "0", ctx);
    set_number(form->relative, relative ? relative : "0", ctx);
    bool ok = pb_printout_write(out, &printout, form, ctx);
    pb_printout_clear(&printout, ctx);
    return ok;
}

static void a_tolerance_adds_the_fewest_digits(void **state)
{
    static const struct {
        const char *value, *as, *absolute, *relative, *text;
    } cases[] = {
        {"1/3", "decimal:4", "1e-2", NULL, "0.3333"},
        {"1/3", "decimal:2", "1e-9", NULL, "0.333333333"},
        {"1/2", "decimal:2", "1e-9", NULL, "0.50"},
        {"0.101", "decimal:1", "0.001", NULL, "0.1"},
        {"0.1011", "decimal:1", "0.001", NULL, "0.101"},
        {"-1.(3)e-10", "decimal:3", NULL, "1e-2", "-0.000000000133"},
        {"-1.(3)e-10", "decimal:3", "1e-9", "1e-2", "0.000"},
        {"1.25", "decimal:0", NULL, "0.2", "1"},
        {"1.6", "decimal:0", NULL, "0.25", "2"},
        {"1.6", "decimal:0", NULL, "0.24", "1.6"},
        {"0.01", "decimal:0", NULL, "1", "0"},
        {"0", "decimal:1", NULL, "1e-9", "0.0"},
        {"1000/3", "significant:2", "0.01", NULL, "333.33"},
        {"1/1024", "decimal:1", "0", NULL, "0.0009765625"},
        {"1/3", "fraction", "0", NULL, "1/3"},
        {"1/3", "double", "1e-16", NULL, "0.3333333333333333"},
        {"1e-7", "double", "0", NULL, "1e-07"},
        {"1e-400", "double", "1e-9", "1e-9", "0"},
    };
    pb_context *ctx = *state;
    pb_text out = pb_text_empty(ctx);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        assert_ok(write_tolerating(&out, cases[i].value, cases[i].as, cases[i].absolute,
                                   cases[i].relative, ctx),
                  ctx);
        assert_text(&out, cases[i].text);
    }
    assert_false(write_tolerating(&out, "1/3", "decimal", "0", "0", ctx));
    assert_failure(ctx, PB_NO_ANSWER, "tolerance of 0");
    assert_false(write_tolerating(&out, "1/3", "double", "1e-17", NULL, ctx));
    assert_failure(ctx, PB_NO_ANSWER, "misses the tolerance");
    assert_false(write_tolerating(&out, "1e-400", "double", NULL, "1e-9", ctx));
    assert_failure(ctx, PB_NO_ANSWER, "misses the tolerance");
    pb_text_clear(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(answers_stand_in_their_text),
        context_test(a_tolerance_adds_the_fewest_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
