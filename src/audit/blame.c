/* Goes backwards through a trace, finds each step's weight in the answer, and adds up by place. */
#include "audit/blame.h"

#include <stdlib.h>

enum {
    SLOTS = 3, /* for each instruction: its own step, and the numbers that are its operands */
    MOST_MAGNIFIERS = 3,
    LEAST_CONDITION = 10,
    RESOLVED_BITS = 24,
};
static const double LEAST_SHARE = 0.01, LEAST_MAGNIFIED_SHARE = 0.1, SLACK = 1e-4;

typedef struct {
    pb_span span;
    bool is_operand;
    size_t times;
    pb_wide_float effect, largest, weight; /* the last two of the worst moment */
    const pb_step *worst;
} tally;

typedef struct {
    const pb_trace *trace;
    const pb_program *program;
    const pb_step *target;
    pb_wide_float *weights; /* by step */
    tally *born, *magnified;
    size_t slots;
    pb_wide_float sum, spread; /* of the effects, and of their sizes by place */
} inquest;

static void add_tally(tally *sum, const tally *part)
{
    sum->times += part->times;
    sum->effect = pb_wide_sum(sum->effect, part->effect);
    if (!sum->worst || pb_wide_ratio(part->largest, sum->largest) > 1) {
        sum->largest = part->largest;
        sum->weight = part->weight;
        sum->worst = part->worst;
    }
}

static void enter(tally *tallies, const pb_step *step, pb_wide_float weight, pb_wide_float error)
{
    pb_wide_float effect = pb_wide_product(weight, error);
    if (effect.significand != 0 && step->site != PB_NO_SITE)
        add_tally(tallies + (size_t)SLOTS * step->site + step->side,
                  &(tally){.times = 1, effect, effect, weight, step});
}

/* The step at which a number that is not finite came to be so. */
static const pb_step *find_origin(const pb_trace *trace, const pb_step *step)
{
    while (!pb_step_has_finite_operands(trace, step)) {
        const pb_step *left = pb_trace_step(trace, step->operands[0]);
        step = isfinite(left->value) ? pb_trace_step(trace, step->operands[1]) : left;
    }
    return step;
}

/* A finite result of an infinite operand, as in 1 / inf, is blamed on the overflow. Weights pass
 * through infinite steps as the effects that wait for their origin. */
static void step_back(inquest *q, const pb_step *step, pb_wide_float weight)
{
    pb_wide_float slopes[2];
    bool is_finite = isfinite(step->value);
    pb_wide_float error = is_finite ? step->born : pb_wide_of(1);
    if (is_finite)
        q->sum = pb_wide_sum(q->sum, pb_wide_product(weight, error));
    if (!pb_step_has_finite_operands(q->trace, step)) {
        bool is_right = isfinite(pb_trace_step(q->trace, step->operands[0])->value);
        pb_wide_float *waiting = q->weights + step->operands[is_right];
        *waiting = pb_wide_sum(*waiting, pb_wide_product(weight, error));
        return;
    }
    enter(q->born, step, weight, error);
    if (!is_finite || step->kind >= PB_STEP_COUNT)
        return;
    if (pb_step_condition(q->trace, step) >= LEAST_CONDITION)
        enter(q->magnified, step, weight, step->carried);
    pb_step_slopes(slopes, q->trace, step);
    for (size_t side = 0; side < 2; side++) {
        pb_wide_float *theirs = q->weights + step->operands[side];
        *theirs = pb_wide_sum(*theirs, pb_wide_product(weight, slopes[side]));
    }
}

static int by_effect(const void *left, const void *right)
{
    const tally *one = left, *other = right;
    if (pb_wide_ratio(one->effect, other->effect) > 1)
        return -1;
    if (pb_wide_ratio(other->effect, one->effect) > 1)
        return 1;
    return (one->span.start > other->span.start) - (one->span.start < other->span.start);
}

static bool is_same_place(const pb_script *script, const tally *one, const tally *other)
{
    return one->is_operand == other->is_operand &&
           (one->is_operand
                ? pb_spans_match(script, one->span, other->span)
                : one->span.start == other->span.start && one->span.end == other->span.end);
}

/* Joins the copies of a function's code, and the uses of one number. Returns how many are left. */
static size_t rank(tally *tallies, const inquest *q)
{
    size_t count = 0;
    for (size_t slot = 0; slot < q->slots; slot++) {
        tally next = tallies[slot];
        if (!next.times)
            continue;
        uint32_t site = (uint32_t)(slot / SLOTS);
        next.is_operand = slot % SLOTS != 0;
        next.span = pb_model_operand_span(q->program, site, slot % SLOTS);
        size_t same = 0;
        while (same < count && !is_same_place(pb_model_script(q->program), tallies + same, &next))
            same++;
        if (same < count)
            add_tally(tallies + same, &next);
        else
            tallies[count++] = next;
    }
    qsort(tallies, count, sizeof *tallies, by_effect);
    return count;
}

static void accuse(pb_blame *blame, const inquest *q, const tally *t, bool magnifies)
{
    double share = fmin(pb_wide_ratio(t->effect, q->spread), 1);
    if (share < (magnifies ? LEAST_MAGNIFIED_SHARE : LEAST_SHARE))
        return;
    pb_culprit *culprit = blame->culprits + blame->count++;
    *culprit = (pb_culprit){t->span, .effect = pb_wide_figure(t->effect), share, t->times};
    pb_explain_step(culprit, q->trace, t->worst, magnifies,
                    pb_wide_ratio(pb_wide_product(t->weight, t->worst->truth), q->target->truth));
}

static void name_culprits(pb_blame *blame, inquest *q, pb_wide_float error)
{
    size_t sources = rank(q->born, q), magnifiers = rank(q->magnified, q);
    for (size_t i = 0; i < sources; i++)
        q->spread = pb_wide_sum(q->spread, pb_wide_size(q->born[i].effect));
    if (!(pb_wide_ratio(pb_wide_sum(q->sum, pb_wide_negated(error)), error) < SLACK)) {
        blame->count = 0;
        return;
    }
    for (size_t i = 0; i < sources && blame->count < PB_MOST_CULPRITS - MOST_MAGNIFIERS; i++)
        accuse(blame, q, q->born + i, false);
    for (size_t i = 0; i < magnifiers && i < MOST_MAGNIFIERS; i++)
        accuse(blame, q, q->magnified + i, true);
}

static bool explain(pb_blame *blame, inquest *q, uint32_t target, pb_wide_float error,
                    pb_context *ctx)
{
    q->target = pb_trace_step(q->trace, target);
    q->slots = SLOTS * q->program->code.count;
    q->weights = PB_NEW(pb_wide_float, (size_t)target + 1, ctx);
    q->born = PB_NEW(tally, q->slots, ctx);
    q->magnified = PB_NEW(tally, q->slots, ctx);
    bool ok = q->weights && q->born && q->magnified;
    if (ok)
        q->weights[target] = pb_wide_of(1);
    for (uint32_t number = target; ok && number > 0; number--) {
        if (q->weights[number].significand != 0)
            step_back(q, pb_trace_step(q->trace, number), q->weights[number]);
        ok = number % PB_STEPS_IN_BLOCK || pb_spend(ctx, UINT64_C(30) * PB_STEPS_IN_BLOCK);
    }
    if (ok)
        name_culprits(blame, q, error);
    PB_FREE_EACH(ctx, q->weights, q->born, q->magnified);
    return ok;
}

/* After an undefined operation come the causes of the error in the operand that made it so. */
static bool explain_infinity(pb_blame *blame, inquest *q, const pb_step *answer, pb_context *ctx)
{
    const pb_step *origin = find_origin(q->trace, answer);
    if (origin->site == PB_NO_SITE)
        return true;
    pb_span span = pb_model_operand_span(q->program, origin->site, origin->side);
    pb_culprit *culprit = blame->culprits + blame->count++;
    *culprit = (pb_culprit){span, .effect = PB_INFINITE_FIGURE, .share = 1, .times = 1};
    pb_explain_step(culprit, q->trace, origin, false, 1);
    uint32_t operand = origin->operands[origin->kind == PB_STEP_QUOTIENT];
    return culprit->cause != PB_CAUSE_UNDEFINED ||
           explain(blame, q, operand, pb_error_of_step(pb_trace_step(q->trace, operand)), ctx);
}

bool pb_blame_answer(pb_blame *blame, const pb_trace *trace, const pb_traced *answer,
                     const pb_program *program, pb_context *ctx)
{
    inquest q = {.trace = trace, .program = program};
    blame->count = 0;
    arb_t error;
    arb_init(error);
    bool is_finite = isfinite(answer->value);
    arb_set_d(error, is_finite ? answer->value : 0);
    arb_sub(error, error, &answer->truth, trace->bits);
    bool is_resolved = arb_rel_accuracy_bits(error) >= RESOLVED_BITS ||
                       (!is_finite && arb_is_finite(error) &&
                        mag_cmp_2exp_si(arb_radref(error), -trace->bits / 2) < 0);
    pb_wide_float wanted = pb_wide_of_ball(error);
    arb_clear(error);
    if (!is_resolved)
        return true;
    return is_finite ? explain(blame, &q, answer->step, wanted, ctx)
                     : explain_infinity(blame, &q, pb_trace_step(trace, answer->step), ctx);
}
