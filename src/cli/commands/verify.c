#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/verify_report.h"
#include "crosscheck/certificate/writer.h"

/* The file is created first, so that a wrong path need not wait for the answers. */
static bool create_certificate(pb_file_writer *file, const pb_options *options,
                               pb_solve_options solving, pb_context *ctx)
{
    const char *path = options->values[PB_OPTION_CERTIFICATE];
    if (path && strcmp(path, "-") == 0)
        return pb_refuse_option(options, PB_OPTION_CERTIFICATE, "the path of a file", ctx);
    if (path && solving.route == PB_ROUTE_SOLVER)
        return PB_FAIL(ctx, PB_BAD_CALL,
                       "a certificate comes from the process, which --engine solver does not run");
    return !path || pb_file_create(file, path, ctx);
}

static bool certify(pb_file_writer *file, const pb_job *job, const fmpz *modulus,
                    const pb_verification *verification, pb_context *ctx)
{
    if (pb_summarize_verification(verification).disagreeing ||
        verification->routes == PB_ROUTES_DISAGREE) {
        pb_print_note("note: no certificate is written for answers that disagree");
        return true;
    }
    if (verification->is_endless)
        return PB_FAIL(ctx, PB_LIMIT_STATES,
                       "a certificate lists all states, and this process has too many");
    if (!verification->uses_solver)
        return pb_write_certificate(file, job->problem, pb_job_input(job), job->options.unchecked,
                                    verification, ctx) &&
               pb_file_commit(file, ctx);
    pb_verify_options options = {job->options, .modulus = modulus};
    options.solve.route = PB_ROUTE_GENERAL;
    pb_verification of_process;
    bool ok = pb_verify(&of_process, job->problem, pb_job_input(job), options, ctx) &&
              certify(file, job, modulus, &of_process, ctx);
    pb_verification_clear(&of_process, ctx);
    return ok;
}

/* Returns whether the answers are verified. */
static bool verify_job(const pb_job *job, const fmpz *modulus, const pb_options *given,
                       pb_file_writer *certificate, pb_context *ctx)
{
    pb_verify_options options = {job->options, modulus, pb_print_case_note,
                                 pb_option_given(given, PB_OPTION_MAX_WORK),
                                 certificate->stream != NULL};
    pb_verification verification;
    bool verified = false;
    if (pb_verify(&verification, job->problem, pb_job_input(job), options, ctx) &&
        (!certificate->stream || certify(certificate, job, modulus, &verification, ctx))) {
        pb_text report = pb_text_empty(ctx);
        if (pb_option_given(given, PB_OPTION_JSON))
            pb_write_verification_json(&report, &verification);
        else
            pb_write_verification(&report, &verification);
        verified = pb_print(&report, ctx) && pb_summarize_verification(&verification).verified;
        pb_text_clear(&report);
    }
    pb_verification_clear(&verification, ctx);
    return verified;
}

static pb_exit_status run_verify(const pb_call *call, pb_context *ctx)
{
    const pb_options *options = &call->options;
    fmpz_t modulus;
    fmpz_init(modulus);
    pb_job job = {0};
    pb_file_writer certificate = {0};
    bool verified = pb_option_modulus(modulus, options, PB_OPTION_AS, ctx) &&
                    pb_job_open(&job, call, ctx) &&
                    create_certificate(&certificate, options, job.options, ctx) &&
                    verify_job(&job, pb_option_given(options, PB_OPTION_AS) ? modulus : NULL,
                               options, &certificate, ctx);
    if (certificate.stream)
        pb_file_discard(&certificate);
    pb_job_close(&job, ctx);
    fmpz_clear(modulus);
    return verified ? PB_EXIT_DONE : PB_EXIT_VERDICT_NO;
}

const pb_command pb_verify_command = {
    .name = "verify",
    .operands = "PROBLEM [INPUT]",
    .summary = "compute exact, modular and binary64 answers and prove that they agree",
    .description =
        "Computes each answer three times: as a fraction, as a residue and in binary64.\n"
        "The residue must fit the fraction, and the float must be within an error bound\n"
        "that was found without it. On a small input, a built-in's own code must also\n"
        "equal the general engine. A solver is tested against the process for a few\n"
        "seconds, and does without a fraction that is out of reach.\n"
        "Exits with 1 if anything disagrees.\n"
        "The modulus is the problem's, else 998244353; --as mod:M picks another.\n",
    .examples = "probity verify race -i \"6 3 2 5 4\"\n"
                "probity verify duel -i \"1 2 1 2\" --as mod:1000000007 --json\n"
                "probity verify models/craps.prob --certificate craps.cert\n",
    .least_operands = 1,
    .most_operands = 2,
    .options = PB_TAKES(INPUT) | PB_TAKES(AS) | PB_TAKES(CERTIFICATE) | PB_TAKES(FORCE) |
               PB_TAKES(JSON) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_verify,
};
