#include "crosscheck/solver/comparison.h"

#include <string.h>

#include "crosscheck/solver/trial.h"
#include "judge/property.h"

/* In steps, for a comparison that is not thorough. */
enum {
    INPUT_WORK = 600000,
    TINY_WORK = 10000000,
    SWEEP_WORK = 8000000,
    SPECIAL_WORK = 8000000,
    CLIMB_WORK = 16000000,
    GIVEN_WORK = 10000000,
    SIMULATION_WORK = 100000000,
    FINDING_WORK = 100000000,     /* for a first valid input */
    LAST_RESORT_WORK = 400000000, /* for the smallest input, if the solver is refused otherwise */
};

enum {
    THOROUGH_FACTOR = 12,
    SWEPT_INPUTS = 200,
    FEW_INPUTS = 5, /* if the process solves fewer, it is simulated too */
    SIMULATED_INPUTS = 3,
    SHOWN_LINES = 20,
    SHOWN_WIDTH = 150,
};

typedef struct {
    pb_solver_comparison *result;
    pb_solver_plan plan;
    pb_solver_trial trial;
    uint64_t factor, allowance;
    pb_generator *generator; /* NULL if it finds no input */
    pb_property_findings findings;
    pb_sample_cursor unsolved; /* it has seen the first inputs that were solved */
    bool is_simulated;         /* the difference was found so */
    bool is_smallest_refused;
    pb_context *ctx; /* with the comparison's own limits */
} comparer;

static bool is_open(const comparer *c)
{
    return c->result->status == PB_SOLVER_NOT_COMPARED && !c->trial.is_too_slow;
}

static void note_difference(comparer *c, pb_input input, bool is_simulated)
{
    c->result->status = c->trial.is_doubt ? PB_SOLVER_DOUBTED : PB_SOLVER_DIFFERS;
    c->is_simulated = is_simulated;
    pb_text_append(&c->result->input, input.bytes, input.length);
}

/* A statement may promise that the answer exists, and the model need not `require` it. So an input
 * on which the process fails says nothing about the solver. */
static bool test_generated(void *data, pb_candidate *candidate, pb_context *side)
{
    comparer *c = data;
    bool differs, ok = pb_solver_try(&differs, &c->trial, candidate->input, side);
    if (differs)
        candidate->outcome = PB_CANDIDATE_FAILS;
    bool is_new;
    if (ok && pb_keys_count(&c->unsolved.seen) < FEW_INPUTS &&
        !pb_sample_remember(&is_new, &c->unsolved.seen, candidate->sample, c->ctx))
        return PB_FAIL(side, PB_CANCELLED, "cancelled");
    if (side->failure == PB_BAD_MODEL || side->failure == PB_BAD_INPUT)
        side->failure = PB_NO_ANSWER;
    return ok;
}

static bool open_generator(comparer *c, const pb_generator_options *narrowed)
{
    pb_generator_options options = {.seed = 1,
                                    .count = SWEPT_INPUTS * c->factor,
                                    .narrowings = narrowed ? narrowed->narrowings : NULL,
                                    .narrowing_count = narrowed ? narrowed->narrowing_count : 0,
                                    .small_first = true,
                                    .few_cases = true,
                                    .skips_errors = true,
                                    .allowance = &c->allowance};
    c->allowance = FINDING_WORK;
    c->generator = pb_generator_new(c->trial.problem, &options, c->ctx);
    return c->generator || pb_recover(c->ctx, PB_BAD_CALL) || pb_recover(c->ctx, PB_BAD_INPUT) ||
           pb_recover(c->ctx, PB_BAD_MODEL);
}

static bool shrink(comparer *c, const pb_property *property)
{
    c->allowance = LAST_RESORT_WORK;
    bool ok = pb_property_shrink(&c->findings, property, c->generator, c->ctx);
    note_difference(c, pb_sample_input(&c->findings.counterexample), false);
    return ok;
}

static pb_property property_of(comparer *c, uint64_t input_work)
{
    uint64_t f = c->factor;
    return (pb_property){test_generated, c,
                         .effort = {.states = UINT64_MAX,
                                    .work = input_work,
                                    .tiny_work = f * TINY_WORK,
                                    .sweep_work = f * SWEEP_WORK,
                                    .special_work = f * SPECIAL_WORK,
                                    .climb_work = f * CLIMB_WORK}};
}

/* The smallest input shows what the others should be allowed, and whether to try any. */
static bool try_smallest(uint64_t *cost, comparer *c, uint64_t work)
{
    pb_sample sample = pb_sample_empty(c->ctx);
    bool found;
    c->allowance = FINDING_WORK;
    *cost = 0;
    if (pb_generator_draw(&sample, &found, c->generator, 0, 0, c->ctx) && found) {
        pb_candidate candidate = pb_candidate_of(&sample, 0);
        pb_context side;
        pb_candidate_run(&side, &candidate, (pb_budget){UINT64_MAX, work, .threads = 1},
                         test_generated, c, c->ctx);
        *cost = pb_budget_is_passed(side.failure) ? UINT64_MAX : side.work;
        c->is_smallest_refused = pb_candidate_is_refused(side.failure);
        if (pb_failed(&side) && !c->is_smallest_refused)
            pb_candidate_fail(&candidate, &side, c->ctx);
        pb_context_clear(&side);
    }
    pb_sample_clear(&sample, c->ctx);
    return !pb_failed(c->ctx);
}

static bool search(comparer *c, uint64_t smallest_work)
{
    uint64_t cost;
    if (!try_smallest(&cost, c, smallest_work) || cost == UINT64_MAX)
        return !pb_failed(c->ctx);
    pb_property property = property_of(c, PB_MAX(c->factor * INPUT_WORK, 3 * cost));
    pb_property_findings_clear(&c->findings, c->ctx);
    c->findings = pb_property_findings_empty(c->ctx);
    if (!pb_property_search(&c->findings, &property, c->generator, c->ctx) &&
        (pb_candidate_is_refused(c->ctx->failure) || c->ctx->failure == PB_BAD_CALL))
        pb_recover(c->ctx, c->ctx->failure);
    c->result->generated.solved = c->findings.passed;
    return !pb_failed(c->ctx) && (!c->findings.has_counterexample || shrink(c, &property));
}

/* Whatever keeps the input from being simulated is no failure. */
static bool simulate(pb_solver_tally *tally, comparer *c, pb_input input, uint64_t work,
                     uint64_t solver_work)
{
    pb_context side;
    pb_context_init_within(&side, c->ctx, UINT64_MAX, UINT64_MAX);
    bool differs;
    if (pb_solver_try_simulated(&differs, &c->trial, input, work, solver_work, &side)) {
        tally->simulated += !differs;
        tally->runs += c->trial.simulation.runs;
    } else if (side.failure == PB_INTERNAL || side.failure >= PB_LIMIT_TIME) {
        pb_record_failure(c->ctx, side.failure, "%s", side.message);
    } else {
        pb_text_truncate(&tally->obstacle, 0);
        if (side.failure == PB_LIMIT_WORK)
            pb_text_add(&tally->obstacle, "the runs of the process are too long to simulate");
        else if (pb_is_limit(side.failure))
            pb_text_add(&tally->obstacle,
                        "a simulation of the process passes a limit of size or precision");
        else
            pb_text_append(&tally->obstacle, side.message, strcspn(side.message, "\n"));
    }
    if (differs)
        note_difference(c, input, true);
    pb_context_clear(&side);
    return !pb_failed(c->ctx);
}

/* The first inputs that were not solved. The smallest has most runs for its work, so it gets most.
 */
static bool simulate_generated(comparer *c)
{
    pb_sample sample = pb_sample_empty(c->ctx);
    c->allowance = SWEEP_WORK;
    uint64_t work = (c->plan.is_thorough ? SIMULATED_INPUTS : 1) * (uint64_t)SIMULATION_WORK / 2;
    bool found = true, ok = true;
    for (int i = 0; ok && found && is_open(c) && i < SIMULATED_INPUTS; i++) {
        ok = pb_generator_next(&sample, &found, &c->unsolved, c->generator, c->ctx) &&
             (!found || sample.limit ||
              simulate(&c->result->generated, c, pb_sample_input(&sample), i ? work / 2 : work,
                       LAST_RESORT_WORK));
    }
    pb_sample_clear(&sample, c->ctx);
    return ok;
}

static bool compare_generated(comparer *c)
{
    const pb_generator_options *narrowed = c->plan.narrowed;
    if (!open_generator(c, NULL) ||
        (!c->generator && narrowed && narrowed->narrowing_count && !open_generator(c, narrowed)))
        return false;
    if (!c->generator)
        return true;
    if (!search(c, c->factor * CLIMB_WORK))
        return false;
    bool is_cut_short = c->is_smallest_refused || c->findings.replaced;
    return !is_open(c) || c->findings.passed >= FEW_INPUTS || !is_cut_short ||
           simulate_generated(c);
}

/* An input that is not within the ranges stays as it is. */
static bool shrink_given(comparer *c, pb_input input, uint64_t work)
{
    if (!c->generator && !open_generator(c, NULL))
        return false;
    pb_sample *sample = &c->findings.counterexample;
    c->findings.counterexample_work = work;
    pb_property property = property_of(c, INPUT_WORK);
    if (c->generator && pb_generator_adopt(sample, c->generator, input, c->ctx))
        return shrink(c, &property);
    note_difference(c, input, false);
    return !pb_failed(c->ctx) || pb_recover(c->ctx, PB_BAD_INPUT);
}

static bool has_evidence(const pb_solver_tally *tally)
{
    return tally->solved || tally->simulated;
}

static bool is_tested(const comparer *c)
{
    return c->plan.has_passed_generated || has_evidence(&c->result->generated) ||
           has_evidence(&c->result->given);
}

/* An answer that the process denies is never printed, so its failure here is the call's. */
static bool compare_given(comparer *c, pb_input input, uint64_t *work, const pb_context *call)
{
    pb_context side;
    pb_context_init_within(&side, c->ctx, c->plan.is_given_whole ? call->limits.states : UINT64_MAX,
                           *work);
    bool differs, ok = pb_solver_try(&differs, &c->trial, input, &side);
    bool is_costly = pb_budget_is_passed(side.failure) && !c->plan.is_given_whole;
    uint64_t spent = PB_MIN(side.work, *work);
    *work -= spent;
    if (!ok && !is_costly) {
        pb_record_failure(c->ctx, side.failure, "%s", side.message);
        if (c->plan.given_count > 1 && side.failure != PB_BAD_INPUT)
            pb_extend_failure(c->ctx, "\n  in %.500s", input.name);
    }
    pb_context_clear(&side);
    c->result->given.solved += ok && !differs;
    if (differs)
        return shrink_given(c, input, spent);
    if (is_costly && is_open(c) &&
        (c->plan.is_thorough || (!is_tested(c) && !c->result->given.obstacle.length)))
        return simulate(&c->result->given, c, input,
                        (c->plan.is_thorough ? SIMULATED_INPUTS : 1) * (uint64_t)SIMULATION_WORK,
                        call->limits.work);
    return !pb_failed(c->ctx);
}

static bool compare(comparer *c, const pb_context *call)
{
    bool ok = c->plan.has_passed_generated || compare_generated(c);
    uint64_t work = c->plan.is_given_whole ? call->limits.work : c->factor * GIVEN_WORK;
    for (size_t i = 0; ok && is_open(c) && work && i < c->plan.given_count; i++)
        ok = compare_given(c, c->plan.given[i], &work, call);
    if (ok && is_open(c) && !is_tested(c) && c->generator)
        ok = search(c, LAST_RESORT_WORK);
    if (ok && c->result->status == PB_SOLVER_NOT_COMPARED)
        c->result->status = is_tested(c) ? PB_SOLVER_AGREES : PB_SOLVER_UNTESTED;
    return ok;
}

static void add_block(pb_text *out, const char *heading, const pb_text *block)
{
    pb_text_format(out, "\n%s:", heading);
    const char *line = pb_text_string(block);
    for (int shown = 0; *line && shown < SHOWN_LINES; shown++) {
        size_t length = strcspn(line, "\n");
        pb_text_add(out, "\n  ");
        pb_text_excerpt(out, line, length, SHOWN_WIDTH);
        line += length + (line[length] == '\n');
    }
    pb_text_add(out, *line ? "\n  ..." : block->length ? "" : " nothing");
}

static void describe_difference(comparer *c)
{
    pb_solver_comparison *r = c->result;
    pb_input input = {"the input", pb_text_string(&r->input), r->input.length};
    pb_text_add(&r->difference, pb_text_string(&c->trial.difference));
    if (!c->is_simulated)
        pb_solver_trial_show(&r->process_output, &c->trial, PB_ROUTE_AUTO, input, c->ctx);
    if (!c->trial.solver_fails)
        pb_solver_trial_show(&r->solver_output, &c->trial, PB_ROUTE_SOLVER, input, c->ctx);

    pb_text *out = &r->message;
    const pb_script *script = pb_model_script(r->program);
    pb_text_format(
        out, "%s:%zu: error: the solver %s", script->name,
        pb_script_line(script, pb_model_solver_span(pb_problem_program(c->trial.problem))),
        c->trial.solver_fails ? "fails where the process does not"
        : c->trial.is_doubt   ? "is not confirmed by simulation"
                              : "differs from the process");
    if (pb_problem_reads_input(c->trial.problem))
        add_block(out, "input", &r->input);
    if (c->is_simulated)
        pb_text_format(out, "\nthe process was simulated in %zu runs", c->trial.simulation.runs);
    else
        add_block(out, "the process prints", &r->process_output);
    if (!c->trial.solver_fails)
        add_block(out, "the solver prints", &r->solver_output);
    pb_text_format(out, "\n%s", pb_text_string(&r->difference));
    if (!c->is_simulated && !c->trial.solver_fails &&
        strcmp(pb_text_string(&r->process_output), pb_text_string(&r->solver_output)) == 0)
        pb_text_add(out, "\nThey agree only once they are reduced or rounded. A solver works in "
                         "fractions, with no `% M`, modular inverse or rounded constant");
    if (c->trial.is_doubt)
        pb_text_add(out, "\nEither the solver is wrong, or runs too rare to be seen move the mean; "
                         "in that case, --engine solver runs it without a comparison");
}

static void describe_lack(comparer *c)
{
    pb_solver_comparison *r = c->result;
    const pb_text *obstacle =
        r->generated.obstacle.length ? &r->generated.obstacle : &r->given.obstacle;
    if (c->trial.is_too_slow)
        pb_text_add(&r->difference, pb_text_string(&c->trial.difference));
    else
        pb_text_format(&r->difference, "%s%s%s",
                       c->generator ? "the process solves no generated input quickly"
                                    : "sampling finds no valid input",
                       obstacle->length ? ", and " : "", pb_text_string(obstacle));
    pb_text_format(&r->message,
                   "the solver cannot be compared with the process: %s; --engine solver runs it "
                   "without a comparison, and --engine general runs the process",
                   pb_text_string(&r->difference));
}

static void conclude(comparer *c)
{
    pb_solver_comparison *r = c->result;
    if (r->generated.solved)
        pb_sizes_describe(&r->size_clause, &c->findings.sizes, c->generator);
    if (r->status == PB_SOLVER_UNTESTED)
        describe_lack(c);
    else if (r->status != PB_SOLVER_AGREES)
        describe_difference(c);
}

bool pb_compare_solver(pb_solver_comparison *comparison, const pb_problem *problem,
                       pb_solve_options options, pb_solver_plan plan, pb_context *ctx)
{
    pb_solver_comparison *r = comparison;
    *r = (pb_solver_comparison){.program = pb_problem_solver(problem)};
    r->generated.obstacle = r->given.obstacle = r->size_clause = r->input = r->process_output =
        r->solver_output = r->difference = r->message = pb_text_empty(ctx);
    if (!r->program || options.route != PB_ROUTE_AUTO)
        return true;
    pb_context own;
    pb_context_init_within(&own, ctx, UINT64_MAX, UINT64_MAX);
    own.limits.states = own.limits.work = UINT64_MAX / 16;
    own.limits.threads = 1;
    uint64_t factor = plan.is_thorough ? THOROUGH_FACTOR : 1;
    comparer c = {r,
                  plan,
                  .trial = {problem, options, plan.is_for_every_form, .most_charge = TINY_WORK / 4,
                            .difference = pb_text_empty(ctx)},
                  .factor = factor,
                  .findings = pb_property_findings_empty(&own),
                  .ctx = &own};
    if (compare(&c, ctx) && pb_sizes_copy(&r->sizes, &c.findings.sizes, ctx))
        conclude(&c);
    if (pb_failed(&own))
        pb_record_failure(ctx, own.failure, "%s", own.message);
    pb_text_clear(&c.trial.difference);
    pb_property_findings_clear(&c.findings, &own);
    pb_keys_clear(&c.unsolved.seen, &own);
    pb_generator_free(c.generator, &own);
    pb_context_clear(&own);
    return !pb_failed(ctx);
}

void pb_solver_comparison_clear(pb_solver_comparison *comparison, pb_context *ctx)
{
    pb_solver_comparison *r = comparison;
    pb_text *texts[] = {&r->generated.obstacle, &r->given.obstacle, &r->size_clause, &r->input,
                        &r->process_output,     &r->solver_output,  &r->difference,  &r->message};
    for (size_t i = 0; i < PB_COUNT(texts); i++)
        pb_text_clear(texts[i]);
    pb_sizes_clear(&r->sizes, ctx);
}

bool pb_admit_solver(pb_solve_options *options, bool *is_general, const pb_problem *problem,
                     pb_solver_plan plan, pb_context *ctx)
{
    pb_solver_comparison found;
    bool ok = pb_compare_solver(&found, problem, *options, plan, ctx);
    if (ok && found.status == PB_SOLVER_AGREES)
        options->route = PB_ROUTE_SOLVER;
    else if (ok && found.status != PB_SOLVER_NOT_COMPARED)
        ok = PB_FAIL(ctx, found.status == PB_SOLVER_UNTESTED ? PB_LIMIT_SIZE : PB_BAD_MODEL, "%s",
                     pb_text_string(&found.message));
    if (ok && is_general)
        *is_general |= has_evidence(&found.generated);
    pb_solver_comparison_clear(&found, ctx);
    return ok;
}
