#include "judge/property.h"

#include "judge/inputs/climb.h"
#include "judge/inputs/corners.h"
#include "judge/inputs/generator.h"
#include "judge/inputs/shrink.h"
#include "judge/inputs/suite.h"

/* Shrinking may cost as much as this many inputs that use their whole budget. */
enum { SHRINKING_BUDGETS = 100 };

typedef struct {
    pb_property_findings *findings;
    const pb_property *property;
    const pb_generator *generator;
    pb_context *ctx;
    pthread_mutex_t lock;
    uint64_t work;
    size_t stand_ins;
    size_t first_refused; /* its test */
    pb_failure first_failure;
    bool met_limit;
    PB_VECTOR(bool) has_passed; /* for each input that is seen */
} search;

static bool *mark_of(search *s, const pb_sample *sample)
{
    uint32_t number = 0;
    bool ok = pb_sample_intern(&number, &s->findings->seen, sample, s->ctx) &&
              (number < s->has_passed.count || PB_PUSH(s->has_passed, false, s->ctx));
    return ok ? &s->has_passed.items[number] : NULL;
}

static bool note_outcome(search *s, const pb_candidate *candidate, uint64_t work)
{
    pb_property_findings *findings = s->findings;
    s->work += work;
    pb_generator_pay(s->generator, work);
    findings->is_stopped |= candidate->outcome == PB_CANDIDATE_STOP;
    if (candidate->outcome == PB_CANDIDATE_FAILS) {
        findings->has_counterexample =
            pb_sample_copy(&findings->counterexample, candidate->sample, s->ctx);
        findings->counterexample_work = work;
    }
    if (candidate->outcome != PB_CANDIDATE_PASSES)
        return !pb_failed(s->ctx);
    findings->passed++;
    s->stand_ins += candidate->is_stand_in;
    bool *has_passed = mark_of(s, candidate->sample);
    if (has_passed)
        *has_passed = true;
    return has_passed && pb_sizes_add(&findings->sizes, candidate->sample, true, s->ctx);
}

static bool test_and_note(search *s, pb_candidate *candidate, pb_context *side)
{
    if (!s->property->test(s->property->data, candidate, side))
        return false;
    pthread_mutex_lock(&s->lock);
    bool ok = note_outcome(s, candidate, side->work);
    pthread_mutex_unlock(&s->lock);
    return ok || PB_FAIL(side, PB_CANCELLED, "cancelled");
}

static bool test_unless_passed(void *data, pb_candidate *candidate, pb_context *side)
{
    search *s = data;
    const bool *has_passed = mark_of(s, candidate->sample);
    if (!has_passed)
        return PB_FAIL(side, PB_CANCELLED, "cancelled");
    return *has_passed || test_and_note(s, candidate, side);
}

static bool test_in_sweep(void *data, pb_candidate *candidate, pb_context *side)
{
    search *s = data;
    if (s->property->side_by_side)
        return test_and_note(s, candidate, side);
    if (s->work < s->property->effort.sweep_work && !pb_generator_is_spent(s->generator))
        return test_unless_passed(s, candidate, side);
    candidate->outcome = PB_CANDIDATE_STOP;
    s->met_limit = true;
    return true;
}

static bool note_refusal(void *data, const pb_candidate *candidate, const pb_context *side,
                         pb_context *ctx)
{
    search *s = data;
    pb_property_findings *findings = s->findings;
    pthread_mutex_lock(&s->lock);
    s->work += PB_MIN(side->work, side->limits.work);
    pb_generator_pay(s->generator, pb_generator_cost(s->generator, side));
    s->met_limit |= pb_is_limit(side->failure);
    findings->replaced += !candidate->is_stand_in;
    if (candidate->test < s->first_refused) {
        s->first_refused = candidate->test;
        s->first_failure = side->failure;
        pb_text_truncate(&findings->first_refusal, 0);
        pb_candidate_describe(&findings->first_refusal, candidate, side);
    }
    bool ok = pb_sizes_add(&findings->sizes, candidate->sample, false, ctx);
    pthread_mutex_unlock(&s->lock);
    return ok;
}

/* Whether to go on to a stage, which then has this work. */
static bool begin_stage(search *s, uint64_t work)
{
    s->work = 0;
    if (s->generator->options.allowance)
        *s->generator->options.allowance = work;
    return !s->findings->has_counterexample && !s->findings->is_stopped;
}

bool pb_property_search(pb_property_findings *findings, const pb_property *property,
                        const pb_generator *generator, pb_context *ctx)
{
    search s = {findings,
                property,
                generator,
                ctx,
                .first_refused = SIZE_MAX,
                .first_failure = PB_BAD_CALL};
    pthread_mutex_init(&s.lock, NULL);
    pb_suite_options sweep = {.shards = 1,
                              .states = property->effort.states,
                              .work = property->effort.work,
                              .one_at_a_time = !property->side_by_side,
                              .job = test_in_sweep,
                              .on_refusal = note_refusal,
                              .data = &s};
    size_t count;
    pb_property_effort effort = property->effort;
    pb_corner_options corners = {
        {effort.states, effort.work, .threads = 1}, test_unless_passed, note_refusal, &s};
    bool ok = true;
    if (effort.tiny_work && begin_stage(&s, effort.tiny_work))
        ok = pb_try_tiniest(generator, &corners, ctx);
    if (ok && begin_stage(&s, effort.sweep_work))
        ok = pb_suite_generate(&count, generator, &sweep, ctx);
    findings->left_out = findings->replaced - s.stand_ins;
    if (ok && effort.special_work && begin_stage(&s, effort.special_work))
        ok = pb_try_special_values(generator, &findings->sizes, &corners, ctx);
    pb_climb_options climb = {effort.climb_work, s.met_limit, test_unless_passed, &s};
    /* A climb keeps its own account. */
    if (ok && effort.climb_work && begin_stage(&s, UINT64_MAX))
        ok = pb_climb(&findings->sizes, generator, &climb, ctx);
    pthread_mutex_destroy(&s.lock);
    pb_free(s.has_passed.items, ctx);
    return ok && (findings->passed || findings->has_counterexample || findings->is_stopped ||
                  PB_FAIL(ctx, s.first_failure, "no generated input can be used; the first is %s",
                          pb_text_string(&findings->first_refusal)));
}

typedef struct {
    pb_property_findings *findings;
    const pb_property *property;
    pb_budget budget;
    uint64_t work;
} shrinking;

static bool test_smaller(pb_candidate *candidate, void *data, pb_context *ctx)
{
    shrinking *s = data;
    if (s->work / SHRINKING_BUDGETS >= s->budget.work) {
        candidate->outcome = PB_CANDIDATE_STOP;
        return true;
    }
    pb_report_progress(ctx, "shrinking, bytes", candidate->input.length, 0);
    pb_context side;
    pb_candidate_run(&side, candidate, s->budget, s->property->test, s->property->data, ctx);
    s->work += PB_MIN(side.work, side.limits.work);
    s->findings->is_shrunk |= candidate->outcome == PB_CANDIDATE_FAILS;
    bool ok = !pb_failed(&side) || pb_candidate_is_refused(side.failure) ||
              pb_candidate_fail(candidate, &side, ctx);
    pb_context_clear(&side);
    return ok;
}

bool pb_property_shrink(pb_property_findings *findings, const pb_property *property,
                        const pb_generator *generator, pb_context *ctx)
{
    /* The budget must suffice for the like of the counterexample. */
    uint64_t work = PB_MAX(property->effort.work, 2 * findings->counterexample_work);
    shrinking s = {findings, property, {.states = UINT64_MAX, .work = work, .threads = 1}, 0};
    return pb_shrink(&findings->counterexample, &findings->is_minimal, generator, test_smaller, &s,
                     ctx);
}

void pb_property_findings_clear(pb_property_findings *findings, pb_context *ctx)
{
    pb_text_clear(&findings->first_refusal);
    pb_keys_clear(&findings->seen, ctx);
    pb_sizes_clear(&findings->sizes, ctx);
    pb_sample_clear(&findings->counterexample, ctx);
}
