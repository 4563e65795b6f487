#include "cli/reports/forms.h"

#include <math.h>

#include "number/json.h"
#include "number/terms.h"

/* The fraction comes first, since the others follow from it at little cost. */
enum { FRACTION, RESIDUE, DIGITS, NEAREST };

typedef struct {
    pb_formula *formula;
    pb_term term;
    pb_form form; /* with the modulus to use */
    pb_text text;
    double nearest;
} listing;

static bool write_digits(listing *l, pb_context *ctx)
{
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    bool ok = pb_term_round(&rounded, l->formula, l->term, &l->form, ctx);
    if (ok)
        pb_write_compact(&l->text, &rounded);
    if (ok && l->form.kind == PB_FORM_DOUBLE) {
        fmpq_t value;
        fmpq_init(value);
        pb_fraction_of_decimal(value, &rounded);
        l->nearest = pb_nearest_double(value);
        fmpq_clear(value);
    }
    pb_decimal_clear(&rounded);
    return ok && !l->text.failed;
}

/* Leaves the text empty for a null. `cost` is NULL for the problem's own form, which has been
 * computed already. */
static bool compute(listing *l, pb_form_kind kind, uint64_t *cost, pb_context *ctx)
{
    pb_text_clear(&l->text);
    l->text = pb_text_empty(ctx);
    if (cost && *cost >= PB_FORM_WORK)
        return true;
    uint64_t work = ctx->work, limit = ctx->limits.work;
    ctx->work = cost ? *cost : 0;
    ctx->limits.work = cost ? PB_FORM_WORK : PB_MAX(limit, PB_FORM_WORK);
    l->form.kind = kind;
    bool ok = kind == PB_FORM_FRACTION || kind == PB_FORM_RESIDUE
                  ? pb_formula_write(&l->text, l->formula, l->term, &l->form, ctx)
                  : write_digits(l, ctx);
    bool too_costly = pb_recover(ctx, PB_LIMIT_WORK) || pb_recover(ctx, PB_LIMIT_SIZE) ||
                      pb_recover(ctx, PB_LIMIT_STATES);
    if (cost)
        *cost = too_costly ? PB_FORM_WORK : ctx->work;
    ctx->work = work;
    ctx->limits.work = limit;
    if (!ok)
        pb_text_clear(&l->text);
    return ok || too_costly || pb_recover(ctx, PB_NO_ANSWER);
}

static bool list_answer(pb_json *json, listing *l, pb_forms_costs *costs, pb_form_kind own,
                        pb_context *ctx)
{
    uint64_t *work = costs->work;
    if (!compute(l, PB_FORM_FRACTION, own == PB_FORM_FRACTION ? NULL : &work[FRACTION], ctx))
        return false;
    pb_json_string(json, "exact", l->text.bytes);
    if (!compute(l, PB_FORM_RESIDUE, own == PB_FORM_RESIDUE ? NULL : &work[RESIDUE], ctx))
        return false;
    pb_json_long_integer(json, "modulus", l->form.modulus);
    pb_json_string(json, "residue", l->text.bytes);
    if (!compute(l, PB_FORM_SIGNIFICANT, &work[DIGITS], ctx))
        return false;
    pb_json_string(json, "decimal", l->text.bytes);
    if (!compute(l, PB_FORM_DOUBLE, own == PB_FORM_DOUBLE ? NULL : &work[NEAREST], ctx))
        return false;
    pb_json_double(json, "double", l->text.bytes ? l->nearest : NAN);
    pb_json_string(json, "hex", l->text.bytes ? pb_hex_of_double(l->nearest).text : NULL);
    return true;
}

bool pb_forms_list(pb_json *json, pb_forms_costs *costs, const pb_case *solved, const pb_form *own,
                   pb_context *ctx)
{
    const pb_printout *printout = solved->printout;
    listing l = {.formula = printout->formula, .text = pb_text_empty(ctx)};
    pb_form_init(&l.form);
    fmpz_set(l.form.modulus, own->kind == PB_FORM_RESIDUE ? own->modulus : printout->form.modulus);
    l.form.digits = PB_LISTED_DIGITS;
    bool ok = true;
    for (size_t i = 0; ok && i < printout->answers.count; i++) {
        l.term = printout->answers.items[i].term;
        pb_json_begin_object(json, NULL);
        pb_json_integer(json, "case", (int64_t)solved->number);
        ok = list_answer(json, &l, costs, own->kind, ctx);
        pb_json_end_object(json);
    }
    pb_text_clear(&l.text);
    pb_form_clear(&l.form);
    return ok && !json->out->failed;
}
