#include "crosscheck/solver/trial.h"

#include <string.h>

#include "judge/inputs/budget.h"

enum {
    INPUT_STEPS = 20000, /* to set up both routes */
    SOLVER_RATIO = 4,
    SHOWN_WIDTH = 60,
    MOST_OVERHEAD = 2000000000,
    SHOWING_WORK = 200000000,
    QUERY_RATIO = 3, /* of all the work of a simulation to that of its runs */
};

typedef struct {
    pb_context ctx;
    pb_transcript transcript;
} solver_run;

static pb_solve_options options_for(const pb_solver_trial *trial, pb_route_kind route)
{
    return (pb_solve_options){trial->options.reduces, route, .unchecked = trial->options.unchecked};
}

static void begin_side(pb_context *side, const pb_context *parent, uint64_t work)
{
    pb_context_init_within(side, parent, UINT64_MAX, work);
    side->limits.work = work;
}

static bool run_solver(solver_run *run, const pb_solver_trial *trial, pb_input input,
                       pb_transcription way, uint64_t work, const pb_context *side)
{
    begin_side(&run->ctx, side, work);
    return pb_transcribe(&run->transcript, trial->problem, input,
                         options_for(trial, PB_ROUTE_SOLVER), way, &run->ctx);
}

static void clear_run(solver_run *run)
{
    pb_transcript_clear(&run->transcript, &run->ctx);
    pb_context_clear(&run->ctx);
}

static uint64_t work_of(const solver_run *run)
{
    return PB_MIN(run->ctx.work, run->ctx.limits.work);
}

/* A plain 0 or 1 is its own residue. No larger integer is let through, since on a larger input the
 * same `print` may pass the modulus. */
static pb_plain_rule plain_rule(const pb_solver_trial *trial, pb_form_kind own)
{
    const pb_form_override *asked = trial->options.form;
    pb_form_kind form = asked && asked->sets_format ? asked->form.kind : own;
    return trial->is_for_every_form   ? PB_NO_PLAIN
           : form == PB_FORM_FRACTION ? PB_ANY_PLAIN
           : form == PB_FORM_RESIDUE  ? PB_PLAIN_BITS
                                      : PB_NO_PLAIN;
}

static bool judge(bool *differs, pb_solver_trial *trial, const pb_transcript *process,
                  const solver_run *solver, pb_context *side)
{
    pb_failure failure = solver->ctx.failure;
    if (pb_is_limit(failure) || failure == PB_INTERNAL)
        return PB_FAIL(side, failure, "%.8000s", solver->ctx.message);
    pb_text found = pb_text_empty(side);
    if (failure)
        pb_text_add(&found, solver->ctx.message);
    else
        pb_transcripts_compare(&found, process, &solver->transcript,
                               plain_rule(trial, process->form));
    *differs = found.length > 0;
    if (*differs) {
        pb_text_truncate(&trial->difference, 0);
        pb_text_append(&trial->difference, found.bytes, found.length);
        trial->solver_fails = failure != PB_NO_FAILURE;
        trial->is_doubt = false;
    }
    pb_text_clear(&found);
    return !pb_failed(side);
}

static bool hold_solver_to(bool *differs, pb_solver_trial *trial, const pb_transcript *process,
                           pb_input input, pb_context *side)
{
    uint64_t work = SOLVER_RATIO * (side->limits.work + trial->overhead), spent = 0;
    solver_run solver;
    bool by_residues = trial->needs_residues || process->way == PB_AS_RESIDUES;
    if (!by_residues && !run_solver(&solver, trial, input, PB_AS_FRACTIONS, work, side) &&
        pb_budget_is_passed(solver.ctx.failure)) {
        by_residues = trial->needs_residues = true;
        spent = work_of(&solver);
        clear_run(&solver);
    }
    if (by_residues)
        run_solver(&solver, trial, input, PB_AS_RESIDUES,
                   trial->is_measured ? work : PB_MAX(work, MOST_OVERHEAD), side);
    if (!trial->is_measured && !pb_failed(&solver.ctx))
        trial->overhead = work_of(&solver);
    if (!trial->is_measured && solver.ctx.failure == PB_LIMIT_WORK) {
        trial->is_too_slow = true;
        pb_text_format(&trial->difference, "the solver needs over %d steps for the input '",
                       MOST_OVERHEAD);
        pb_text_excerpt(&trial->difference, input.bytes,
                        input.length - (input.length && input.bytes[input.length - 1] == '\n'),
                        SHOWN_WIDTH);
        pb_text_add(&trial->difference, "', which the process solves");
    }
    trial->is_measured = true;
    spent += work_of(&solver);
    uint64_t overhead = PB_MIN(spent, trial->overhead);
    bool ok = judge(differs, trial, process, &solver, side);
    side->work += spent - overhead + PB_MIN(overhead, trial->most_charge);
    clear_run(&solver);
    return ok;
}

bool pb_solver_try(bool *differs, pb_solver_trial *trial, pb_input input, pb_context *side)
{
    pb_transcript process;
    *differs = false;
    bool ok = pb_transcribe(&process, trial->problem, input, options_for(trial, PB_ROUTE_AUTO),
                            PB_AS_CHEAP_FRACTIONS, side) &&
              hold_solver_to(differs, trial, &process, input, side);
    side->work += INPUT_STEPS;
    pb_transcript_clear(&process, side);
    return ok;
}

static bool has_finite_pair(const pb_transcript *one, const pb_transcript *other)
{
    bool found = one->answers.count == 0 || other->answers.count == 0;
    for (size_t i = 0; i < PB_MIN(one->answers.count, other->answers.count); i++)
        found |= arb_is_finite(&one->answers.items[i].ball) &&
                 arb_is_finite(&other->answers.items[i].ball);
    return found;
}

bool pb_solver_try_simulated(bool *differs, pb_solver_trial *trial, pb_input input, uint64_t work,
                             uint64_t solver_work, pb_context *side)
{
    *differs = false;
    const char *obstacle = pb_simulation_obstacle(pb_problem_program(trial->problem));
    if (obstacle)
        return PB_FAIL(side, PB_NO_ANSWER, "%s", obstacle);
    solver_run solver;
    run_solver(&solver, trial, input, PB_AS_ENCLOSURES, solver_work, side);
    pb_simulation *simulation = &trial->simulation;
    simulation->work = work / PB_MAX(solver.transcript.cases, 1);
    simulation->runs = simulation->has_means = 0;
    pb_solve_options options = options_for(trial, PB_ROUTE_SIMULATION);
    options.simulation = simulation;
    side->limits.work = QUERY_RATIO * work;
    pb_transcript process;
    bool ok = pb_transcribe(&process, trial->problem, input, options, PB_AS_ENCLOSURES, side) &&
              judge(differs, trial, &process, &solver, side) &&
              (*differs || has_finite_pair(&process, &solver.transcript) ||
               PB_FAIL(side, PB_NO_ANSWER, "the runs of the process give no bound on any answer"));
    if (*differs)
        trial->is_doubt = simulation->has_means && !trial->solver_fails;
    pb_transcript_clear(&process, side);
    clear_run(&solver);
    return ok;
}

typedef struct {
    pb_text *out;
    const pb_form_override *asked;
} showing;

static bool show_case(void *data, const pb_case *solved, pb_context *ctx)
{
    const showing *s = data;
    pb_form form;
    pb_form_init(&form);
    if (s->asked)
        pb_form_override_apply(&form, &solved->printout->form, s->asked);
    bool ok = pb_printout_write(s->out, solved->printout,
                                s->asked ? &form : &solved->printout->form, ctx);
    pb_form_clear(&form);
    return ok;
}

void pb_solver_trial_show(pb_text *out, const pb_solver_trial *trial, pb_route_kind route,
                          pb_input input, const pb_context *ctx)
{
    pb_context side;
    begin_side(&side, ctx, SHOWING_WORK + SOLVER_RATIO * trial->overhead);
    if (!pb_problem_solve(trial->problem, input, options_for(trial, route), show_case,
                          &(showing){out, trial->options.form}, &side))
        pb_text_format(out, "(%.*s)\n", (int)strcspn(side.message, "\n"), side.message);
    pb_context_clear(&side);
}
