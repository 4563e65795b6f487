#include "judge/ties.h"

#include <string.h>

#include "judge/property.h"

enum {
    INPUTS = 2000,
    INPUT_WORK = 1000000,
    STAGE_WORK = 40000000,
    MOST_DIGITS = 100, /* no small input has a tie further on */
};

typedef struct {
    pb_ties *ties;
    const pb_problem *problem;
    pb_solve_options solving;
    pb_context *ctx;
    unsigned found, shown; /* kinds: so far, and in this input */
    bool is_pointless;
} hunt;

/* The value is nudged by less than its distance from any tie that it is not. */
static bool write_nudged(pb_text *out, const fmpq_t value, slong direction, const pb_form *form,
                         pb_context *ctx)
{
    fmpq nudged = {direction, 1};
    fmpq_div_2exp(&nudged, &nudged, 2 * fmpq_height_bits(value) + 4 * (ulong)form->digits + 8);
    fmpq_mul(&nudged, &nudged, value);
    fmpq_add(&nudged, &nudged, value);
    bool ok = pb_write_exact(out, &nudged, form, ctx);
    fmpq_clear(&nudged);
    return ok;
}

static bool note_kind(hunt *h, const fmpq_t value, const pb_form *form, pb_context *ctx)
{
    pb_text below = pb_text_empty(ctx), at = below, above = below;
    bool ok = write_nudged(&below, value, -1, form, ctx) &&
              write_nudged(&at, value, 0, form, ctx) && write_nudged(&above, value, 1, form, ctx);
    if (ok && strcmp(below.bytes, above.bytes) != 0) {
        const fmpz *denominator = fmpq_denref(value);
        bool is_dyadic = fmpz_val2(denominator) + 1 == fmpz_bits(denominator);
        h->shown |= 1U << (2 * is_dyadic + (strcmp(at.bytes, above.bytes) == 0));
    }
    pb_text_clear(&below);
    pb_text_clear(&at);
    pb_text_clear(&above);
    return ok;
}

static bool examine_case(void *data, const pb_case *solved, pb_context *ctx)
{
    hunt *h = data;
    const pb_printout *printout = solved->printout;
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &printout->form, h->solving.form);
    form.ties_up = false;
    h->is_pointless = (form.kind != PB_FORM_DECIMAL && form.kind != PB_FORM_SIGNIFICANT) ||
                      form.has_absolute || form.has_relative || form.digits > MOST_DIGITS;
    fmpq value = {0, 1};
    bool ok = true;
    for (size_t i = 0; ok && !h->is_pointless && i < printout->answers.count; i++)
        ok = pb_formula_exact(&value, printout->formula, printout->answers.items[i].term, ctx) &&
             note_kind(h, &value, &form, ctx);
    fmpq_clear(&value);
    pb_form_clear(&form);
    return ok;
}

static bool examine(void *data, pb_candidate *candidate, pb_context *side)
{
    hunt *h = data;
    h->shown = 0;
    if (!pb_problem_solve(h->problem, candidate->input, h->solving, examine_case, h, side))
        return false;
    if (h->shown & ~h->found) {
        pb_sample *kept = &h->ties->samples[h->ties->count++];
        *kept = pb_sample_empty(h->ctx);
        pb_sample_copy(kept, candidate->sample, h->ctx);
    }
    h->found |= h->shown;
    if (h->is_pointless || h->found == (1U << PB_TIE_KINDS) - 1)
        candidate->outcome = PB_CANDIDATE_STOP;
    return true;
}

bool pb_find_ties(pb_ties *ties, const pb_problem *problem, pb_solve_options solving,
                  const pb_generator_options *generating, pb_context *ctx)
{
    uint64_t allowance = STAGE_WORK;
    pb_generator_options options = {.seed = generating->seed,
                                    .count = INPUTS,
                                    .narrowings = generating->narrowings,
                                    .narrowing_count = generating->narrowing_count,
                                    .small_first = true,
                                    .few_cases = true,
                                    .allowance = &allowance};
    hunt h = {ties, problem, solving, .ctx = ctx};
    pb_property property = {
        examine, &h, .effort = {UINT64_MAX, INPUT_WORK, STAGE_WORK, .tiny_work = STAGE_WORK}};
    pb_property_findings findings = pb_property_findings_empty(ctx);
    pb_generator *generator = pb_generator_new(problem, &options, ctx);
    if (generator)
        pb_property_search(&findings, &property, generator, ctx);
    /* The tests themselves will tell what is wrong. */
    if (ctx->failure == PB_BAD_CALL || ctx->failure == PB_BAD_MODEL ||
        pb_candidate_is_refused(ctx->failure))
        pb_recover(ctx, ctx->failure);
    pb_property_findings_clear(&findings, ctx);
    pb_generator_free(generator, ctx);
    return !pb_failed(ctx);
}

void pb_ties_clear(pb_ties *ties, pb_context *ctx)
{
    while (ties->count)
        pb_sample_clear(&ties->samples[--ties->count], ctx);
}
