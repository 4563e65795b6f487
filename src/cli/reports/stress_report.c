#include "cli/reports/stress_report.h"

#include <string.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/sampling.h"

enum { JSON_VERSION = 1, SHOWN_LINES = 20, LINE_WIDTH = 200, LONGEST_INLINE_INPUT = 2000 };

static const struct {
    const char *name, *heading;
} RESULTS[] = {
    [PB_STRESS_PASSED] = {"accepted", "passed"},
    [PB_STRESS_WRONG] = {"wrong_answer", "wrong answer"},
    [PB_STRESS_CRASHED] = {"crash", "crash"},
    [PB_STRESS_TOO_SLOW] = {"time_limit", "time limit exceeded"},
    [PB_STRESS_TOO_LONG] = {"output_limit", "output limit exceeded"},
};

/* As one word for a POSIX shell. */
static void add_word(pb_text *out, const char *bytes, size_t length)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
    bool needs_quotes = length == 0 || strspn(bytes, plain) < length;
    pb_text_add(out, needs_quotes ? " '" : " ");
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\'')
            pb_text_add(out, "'\\''");
        else
            pb_text_append(out, &bytes[i], 1);
    }
    pb_text_add(out, needs_quotes ? "'" : "");
}

static void add_argument(pb_text *out, const char *argument)
{
    add_word(out, argument, strlen(argument));
}

static void add_option(pb_text *out, pb_option option, const char *value)
{
    add_argument(out, pb_option_table[option].name);
    if (pb_option_table[option].value)
        add_argument(out, value);
}

/* An input that is too long for a command line is found again by the same call. */
static void write_command(pb_text *out, pb_input input, const pb_call *call)
{
    bool is_inline = input.length <= LONGEST_INLINE_INPUT;
    bool is_stress = call->command == &pb_stress_command;
    pb_option_set left_out = PB_TAKES(JSON) | PB_TAKES(SET) | ~pb_stress_command.options;
    left_out |= is_stress ? 0 : PB_TAKES(COUNT) | PB_TAKES(INPUT);
    pb_text_add(out, "probity stress");
    for (size_t i = 0; i < (is_inline || !is_stress ? 1 : call->operands.count); i++)
        add_argument(out, call->operands.items[i]);
    if (is_inline) {
        left_out |= PB_TAKES_SAMPLING | PB_TAKES(INPUT);
        /* -i supplies the end of a last line that is not empty. */
        bool ends_line = input.length > 1 && input.bytes[input.length - 1] == '\n' &&
                         input.bytes[input.length - 2] != '\n';
        pb_text_add(out, " -i");
        add_word(out, input.bytes, input.length - ends_line);
    }
    for (size_t i = 0; !is_inline && i < call->sets.count; i++)
        add_option(out, PB_OPTION_SET, call->sets.items[i]);
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++)
        if (pb_option_given(&call->options, option) && !pb_option_in(option, left_out))
            add_option(out, option, call->options.values[option]);
    pb_text_add(out, " --");
    for (char *const *word = call->program; *word; word++)
        add_argument(out, *word);
}

static void write_message(pb_text *out, const pb_stress *stress)
{
    const pb_property_findings *findings = &stress->findings;
    const pb_stress_trial *trial = &stress->failure;
    pb_text_format(out, "%s: ", RESULTS[trial->result].heading);
    if (trial->result == PB_STRESS_PASSED) {
        pb_text_format(out, "%zu input%s", findings->passed, pb_plural(findings->passed));
        pb_sizes_describe(out, &findings->sizes, stress->generator);
    } else if (trial->result == PB_STRESS_WRONG) {
        pb_verdict_describe(out, &trial->verdict);
    } else {
        pb_solution_describe(out, stress->options.solution, &trial->run);
    }
}

/* The last lines of standard error say most, as the first of an output do. */
static void write_section(pb_text *out, const char *heading, const pb_text *text, bool shows_end)
{
    const char *at = pb_text_string(text), *end = at + text->length;
    size_t lines = text->length && end[-1] != '\n';
    for (const char *byte = at; byte < end; byte++)
        lines += *byte == '\n';
    pb_text_format(out, "--- %s", heading);
    if (lines > SHOWN_LINES)
        pb_text_format(out, ", the %s %d of %zu lines", shows_end ? "last" : "first", SHOWN_LINES,
                       lines);
    pb_text_add(out, lines ? "\n" : ": none\n");
    for (size_t line = 0; line < lines && (shows_end || line < SHOWN_LINES); line++) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        size_t length = (size_t)((line_end ? line_end : end) - at);
        if (!shows_end || line + SHOWN_LINES >= lines) {
            pb_text_excerpt(out, at, length, LINE_WIDTH);
            pb_text_add(out, "\n");
        }
        at += length + (line_end != NULL);
    }
}

static void write_failure(pb_text *out, const pb_stress *stress, const char *origin,
                          const pb_text *command)
{
    const pb_property_findings *findings = &stress->findings;
    const pb_stress_trial *trial = &stress->failure;
    pb_input input = pb_sample_input(&findings->counterexample);
    pb_text_add(out, findings->is_shrunk ? "--- input, shrunk from " : "--- input, from ");
    if (origin)
        pb_text_excerpt(out, origin, strlen(origin), LINE_WIDTH);
    else
        pb_text_format(out, "test %zu", findings->passed + 1);
    pb_text_add(out, findings->is_minimal ? "\n" : "; a smaller one may fail too\n");
    pb_text_append(out, input.bytes, input.length);
    if (input.length && input.bytes[input.length - 1] != '\n')
        pb_text_add(out, "\n");
    write_section(out, "expected", &trial->expected, false);
    write_section(out, "output", &trial->run.output, false);
    if (trial->run.errors.length)
        write_section(out, "standard error", &trial->run.errors, true);
    pb_text_format(out, "--- to reproduce\n%s\n", pb_text_string(command));
}

static void write_json(pb_text *out, const pb_stress *stress, const pb_text *message,
                       const pb_text *command)
{
    const pb_property_findings *findings = &stress->findings;
    const pb_stress_trial *trial = &stress->failure;
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_bool(&json, "accepted", trial->result == PB_STRESS_PASSED);
    pb_json_string(&json, "verdict", RESULTS[trial->result].name);
    pb_json_text(&json, "message", message);
    pb_json_integer(&json, "passed", (int64_t)findings->passed);
    pb_json_integer(&json, "replaced", (int64_t)findings->replaced);
    if (trial->result == PB_STRESS_PASSED) {
        pb_json_null(&json, "failure");
    } else {
        pb_json_begin_object(&json, "failure");
        pb_json_text(&json, "input", &findings->counterexample.text);
        pb_json_bool(&json, "minimal", findings->is_minimal);
        pb_json_text(&json, "expected", &trial->expected);
        pb_json_text(&json, "output", &trial->run.output);
        pb_json_text(&json, "errors", &trial->run.errors);
        pb_json_text(&json, "command", command);
        pb_json_end_object(&json);
    }
    pb_json_end_object(&json);
}

void pb_stress_report_write(pb_text *out, const pb_stress *stress, const pb_call *call)
{
    bool has_failure = stress->findings.has_counterexample;
    bool is_inline =
        pb_option_given(&call->options, PB_OPTION_INPUT) && stress->options.given_count == 1;
    pb_text message = pb_text_empty(out->ctx), command = pb_text_empty(out->ctx);
    write_message(&message, stress);
    if (has_failure)
        write_command(&command, pb_sample_input(&stress->findings.counterexample), call);
    if (pb_option_given(&call->options, PB_OPTION_JSON)) {
        write_json(out, stress, &message, &command);
    } else {
        pb_text_format(out, "%s\n", pb_text_string(&message));
        if (has_failure)
            write_failure(out, stress, is_inline ? "-i" : stress->origin, &command);
    }
    out->failed |= message.failed || command.failed;
    pb_text_clear(&message);
    pb_text_clear(&command);
}
