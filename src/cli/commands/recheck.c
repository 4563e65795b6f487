#include <errno.h>

#include "base/file.h"
#include "base/json.h"
#include "cli/command.h"
#include "crosscheck/certificate/recheck.h"

enum { JSON_VERSION = 1 };

static void add_count(pb_text *out, size_t count, const char *noun, const char *after)
{
    pb_text_format(out, "%zu %s%s%s", count, noun, pb_plural(count), after);
}

static void write_report(pb_text *out, const pb_recheck_result *result, pb_recheck_scope scope)
{
    if (result->objection.length) {
        pb_text_format(out, "not verified: %s\n", result->objection.bytes);
        return;
    }
    if (result->case_without_output)
        pb_text_format(out, "no output: an answer of case %zu does not exist in the model's form\n",
                       result->case_without_output);
    else
        pb_text_append(out, pb_text_string(&result->output), result->output.length);
    pb_text_add(out, "verified: ");
    add_count(out, result->answers.count, "answer", " in ");
    add_count(out, result->cases, "case", ", over ");
    add_count(out, result->states, "state", "; ");
    if (scope == PB_RECHECK_ARITHMETIC)
        pb_text_add(out, "the arithmetic holds, and the model was not looked at\n");
    else
        pb_text_format(out, "the arithmetic holds, and is the model's%s\n",
                       result->unchecked ? " for an unchecked input" : "");
}

static void write_json(pb_text *out, const pb_recheck_result *result, pb_recheck_scope scope)
{
    bool verified = !result->objection.length, confirmed = verified && scope == PB_RECHECK_MODEL;
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_bool(&json, "verified", verified);
    pb_json_string(&json, "scope", scope == PB_RECHECK_MODEL ? "model" : "arithmetic");
    pb_json_string(&json, "reason", result->objection.bytes);
    pb_json_integer(&json, "cases", (int64_t)result->cases);
    pb_json_integer(&json, "states", (int64_t)result->states);
    pb_json_integer(&json, "transitions", (int64_t)result->edges);
    pb_json_bool(&json, "unchecked", result->unchecked);
    pb_json_text(&json, "model", confirmed ? &result->model : NULL);
    pb_json_text(&json, "input", confirmed ? &result->input : NULL);
    pb_json_text(&json, "output",
                 confirmed && !result->case_without_output ? &result->output : NULL);
    pb_json_begin_array(&json, "answers");
    for (size_t i = 0; verified && i < result->answers.count; i++) {
        const pb_certified_answer *answer = &result->answers.items[i];
        pb_json_begin_object(&json, NULL);
        pb_json_integer(&json, "case", (int64_t)answer->case_number);
        pb_json_integer(&json, "answer", (int64_t)answer->place);
        pb_json_string(&json, "exact", result->digits.bytes + answer->offset);
        pb_json_end_object(&json);
    }
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}

static pb_exit_status run_recheck(const pb_call *call, pb_context *ctx)
{
    const char *path = pb_call_operand(call, 0);
    FILE *stream = pb_is_standard_input(path) ? stdin : fopen(path, "r");
    if (!stream) {
        pb_refuse_file("read", path, errno, ctx);
        return PB_EXIT_WRONG_CALL;
    }
    pb_recheck_scope scope = pb_option_given(&call->options, PB_OPTION_ARITHMETIC)
                                 ? PB_RECHECK_ARITHMETIC
                                 : PB_RECHECK_MODEL;
    pb_recheck_result result;
    pb_text report = pb_text_empty(ctx);
    bool verified = false;
    if (pb_recheck(&result, stream, pb_file_name(path), scope, ctx)) {
        bool as_json = pb_option_given(&call->options, PB_OPTION_JSON);
        (as_json ? write_json : write_report)(&report, &result, scope);
        verified = pb_print(&report, ctx) && !result.objection.length;
    }
    pb_text_clear(&report);
    pb_recheck_result_clear(&result, ctx);
    if (stream != stdin)
        fclose(stream);
    return verified ? PB_EXIT_DONE : PB_EXIT_VERDICT_NO;
}

const pb_command pb_recheck_command = {
    .name = "recheck",
    .operands = "CERTIFICATE",
    .summary = "check a certificate written by verify --certificate",
    .description =
        "Checks every number in a certificate by substitution, and solves nothing. Then follows\n"
        "the model that it holds, to confirm that the chain and the output are that model's.\n"
        "Exits with 1 for a false claim, and with 2 for a malformed file.\n",
    .examples = "probity verify duel -i \"1 2 1 2\" --certificate duel.cert\n"
                "probity recheck duel.cert\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = PB_TAKES(ARITHMETIC) | PB_TAKES(JSON) | PB_TAKES_LIMITS,
    .run = run_recheck,
};
