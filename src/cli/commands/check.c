#include "judge/outputs/check.h"

#include <string.h>

#include "base/file.h"
#include "base/stream.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/protocol.h"

typedef struct {
    pb_hearing hearing;
    pb_form_override override;
    pb_judge *contestant;
    pb_judge *jury;             /* NULL unless a judge passes its own answer */
    char unread[PB_SHOWN_SIZE]; /* why the output cannot be read, if that is the contestant's fault
                                 */
} trial;

static bool judge_case(void *data, const pb_case *solved, pb_context *ctx)
{
    const trial *t = data;
    if (!t->hearing.protocol)
        pb_print_case_note(solved);
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, &t->override);
    bool ok = (!t->jury || pb_judge_case(t->jury, solved->printout, &form, ctx)) &&
              pb_judge_case(t->contestant, solved->printout, &form, ctx);
    pb_form_clear(&form);
    return ok;
}

/* An empty answer claims nothing. A wrong one means that the jury and the model disagree. */
static bool finish_jury(const trial *t, pb_context *ctx)
{
    pb_verdict verdict;
    if (!pb_judge_finish(&verdict, t->jury, ctx))
        return false;
    if (verdict.kind == PB_VERDICT_ACCEPTED || verdict.is_empty)
        return true;
    pb_text words = pb_text_empty(ctx);
    pb_verdict_describe(&words, &verdict);
    pb_record_failure(ctx, PB_BAD_INPUT, "the jury's answer %s is wrong: %s",
                      pb_quote(t->hearing.answer).text, pb_text_string(&words));
    pb_text_clear(&words);
    return false;
}

static bool open_judges(trial *t, pb_context *ctx)
{
    const pb_hearing *hearing = &t->hearing;
    pb_judge_options options = {.any_case = hearing->any_case};
    if (hearing->answer && !(t->jury = pb_judge_new(pb_origin_file(hearing->answer), options, ctx)))
        return false;
    options.exact_spacing = hearing->exact_spacing;
    options.verdict_only = hearing->protocol == PB_PROTOCOL_CMS;
    t->contestant = pb_judge_new(pb_origin_file(hearing->output), options, ctx);
    /* Under testlib the solution writes the file. A fault of the jury's still comes first. */
    if (hearing->protocol == PB_PROTOCOL_TESTLIB && ctx->failure == PB_BAD_CALL) {
        snprintf(t->unread, sizeof t->unread, "%.*s", PB_SHOWN_SIZE - 1, ctx->message);
        pb_recover(ctx, PB_BAD_CALL);
        t->contestant = pb_judge_new(pb_origin_memory("", 0), options, ctx);
    }
    return t->contestant;
}

static bool finish_contestant(pb_verdict *verdict, const trial *t, pb_context *ctx)
{
    if (!pb_judge_finish(verdict, t->contestant, ctx))
        return false;
    if (*t->unread) {
        *verdict = (pb_verdict){.kind = PB_VERDICT_MISSING};
        memcpy(verdict->reason, t->unread, sizeof t->unread);
    }
    return true;
}

static bool hold_trial(pb_verdict *verdict, trial *t, const pb_call *call, pb_context *ctx)
{
    pb_job job = {0};
    bool ok = pb_form_override_init(&t->override, &t->hearing.options, ctx) &&
              pb_job_open_problem(&job, call, ctx);
    if (ok && !t->hearing.input && !pb_option_given(&call->options, PB_OPTION_INPUT) &&
        pb_problem_reads_input(job.problem))
        ok = PB_FAIL(ctx, PB_BAD_CALL, "the input is missing\nusage: probity check %s",
                     call->command->operands);
    ok = ok && pb_job_read_input(&job, call, t->hearing.input, ctx) &&
         pb_decode_text(&job.input, ctx) && open_judges(t, ctx) &&
         pb_job_admit_solver(&job, &t->override, ctx) &&
         pb_problem_solve(job.problem, pb_job_input(&job), job.options, judge_case, t, ctx) &&
         (!t->jury || finish_jury(t, ctx)) && finish_contestant(verdict, t, ctx);
    if (ctx->failure == PB_BAD_INPUT && !t->hearing.protocol && call->operands.count == 2 &&
        t->hearing.input && job.problem && !pb_problem_reads_input(job.problem))
        pb_extend_failure(ctx, "; if that file is the output, give it on standard input");
    pb_judge_free(t->contestant, ctx);
    pb_judge_free(t->jury, ctx);
    pb_job_close(&job, ctx);
    pb_form_override_clear(&t->override);
    return ok;
}

static pb_exit_status run_check(const pb_call *call, pb_context *ctx)
{
    trial t = {0};
    pb_verdict verdict;
    if (pb_hearing_for_check(&t.hearing, call, ctx) && hold_trial(&verdict, &t, call, ctx))
        return pb_announce_verdict(&t.hearing, &verdict, ctx);
    pb_announce_failure(&t.hearing, ctx);
    return PB_EXIT_WRONG_CALL;
}

const pb_command pb_check_command = {
    .name = "check",
    .operands = "PROBLEM INPUT [OUTPUT]",
    .summary = "judge somebody's output against the exact answers",
    .description =
        "Reads OUTPUT, or standard input, exactly and measures each answer from its true value.\n"
        "An error of just the tolerance passes; residues and plain integers get none.\n"
        "With --protocol, a judge's own arguments follow PROBLEM:\n"
        "  testlib   INPUT OUTPUT [ANSWER [REPORT [-appes]]]\n"
        "  kattis    INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT\n"
        "  cms       INPUT ANSWER OUTPUT\n",
    .examples = "echo 0.444444444444 | probity check duel -i \"1 2 1 2\"\n"
                "./solution < 1.in | probity check dice.prob 1.in --tolerance 1e-6\n"
                "probity check race --protocol testlib 1.in 1.out 1.ans\n",
    .least_operands = 1,
    .most_operands = 3,
    .options = PB_TAKES(INPUT) | PB_TAKES(AS) | PB_TAKES_TOLERANCES | PB_TAKES(ULPS) |
               PB_TAKES(PROTOCOL) | PB_TAKES(JSON) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_check,
};
