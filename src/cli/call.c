#include "cli/call.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/typography.h"
#include "cli/command.h"
#include "cli/reports/audit_report.h"

enum { QUOTED_WIDTH = 60 };

pb_quoted pb_quote(const char *argument)
{
    pb_context scratch;
    pb_context_init(&scratch, (pb_limits){.memory = UINT64_MAX});
    pb_text excerpt = pb_text_empty(&scratch);
    pb_text_excerpt(&excerpt, argument, strlen(argument), QUOTED_WIDTH);
    pb_quoted quoted;
    snprintf(quoted.text, sizeof quoted.text, "'%s'", pb_text_string(&excerpt));
    pb_text_clear(&excerpt);
    pb_context_clear(&scratch);
    return quoted;
}

static bool refuse_unknown(const char *kind, const pb_suggestion *suggestion,
                           const pb_command *command, pb_context *ctx)
{
    pb_record_failure(ctx, PB_BAD_CALL, "unknown %s %s", kind, pb_quote(suggestion->word).text);
    if (suggestion->best)
        pb_extend_failure(ctx, "; did you mean '%s'?", suggestion->best);
    else if (command)
        pb_extend_failure(ctx, "; see 'probity %s --help'", command->name);
    else
        pb_extend_failure(ctx, "; see 'probity --help'");
    return false;
}

static bool is_named(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

/* What other programs call an option, where the spelling is no guide. */
static const char *option_meant(const char *word, size_t length)
{
    static const char *const meanings[][2] = {
        {"--fraction", "--as fraction"}, {"--exact", "--as fraction"},
        {"--mod", "--as mod:M"},         {"--decimal", "--as decimal:N"},
        {"--digits", "--as decimal:N"},  {"--precision", "--as decimal:N"},
        {"--double", "--as double"},     {"--eps", "--tolerance"},
    };
    for (size_t i = 0; i < PB_COUNT(meanings); i++)
        if (is_named(meanings[i][0], word, length))
            return meanings[i][1];
    return NULL;
}

static bool find_option(pb_option *option, const pb_call *call, const char *word, size_t length,
                        pb_context *ctx)
{
    pb_suggestion suggestion;
    pb_suggestion_init(&suggestion, word, length);
    for (*option = 0; *option < PB_OPTION_KINDS; ++*option) {
        const pb_option_row *row = &pb_option_table[*option];
        if (is_named(row->name, word, length) || is_named(row->short_name, word, length))
            return true;
        /* Dashes alone would make any two short names look alike. */
        if (length > strlen("--x"))
            pb_suggestion_offer(&suggestion, row->name, strlen(row->name));
    }
    const char *meant = option_meant(word, length);
    if (meant)
        suggestion.best = meant;
    return refuse_unknown("option", &suggestion, call->command, ctx);
}

/* Reads the option at `*next`, and moves on to its value if that is the following argument. */
static bool read_option(pb_call *call, char *const **next, pb_context *ctx)
{
    const char *word = **next;
    size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    pb_option option;
    if (!find_option(&option, call, word, length, ctx))
        return false;
    const pb_option_row *row = &pb_option_table[option];
    if (value && !row->value)
        return PB_FAIL(ctx, PB_BAD_CALL, "%s takes no value", row->name);
    if (!value)
        value = row->value ? *++*next : "";
    if (value && option == PB_OPTION_INPUT && pb_option_given(&call->options, option))
        return PB_FAIL(ctx, PB_BAD_CALL, "-i is given twice, and takes one input");
    call->options.values[option] = value;
    if (value && option == PB_OPTION_SET)
        return PB_PUSH(call->sets, value, ctx);
    return value ||
           PB_FAIL(ctx, PB_BAD_CALL, "%s needs a value, as in %s %s", word, word, row->value);
}

/* "-" is standard input, and "-1/3" and "-.5" are numbers. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static bool is_called_by_judge(const pb_call *call)
{
    return call->command && call->command != &pb_export_command &&
           pb_option_given(&call->options, PB_OPTION_PROTOCOL);
}

/* After --protocol, an option that is not probity's is the judge's, and its command's to read. */
static bool is_judges_option(const pb_call *call, const char *word, pb_context *ctx)
{
    pb_option option;
    return is_called_by_judge(call) && strcmp(word, "--") != 0 &&
           !find_option(&option, call, word, strcspn(word, "="), ctx) &&
           pb_recover(ctx, PB_BAD_CALL);
}

static bool read_operand(pb_call *call, const char *word, pb_context *ctx)
{
    if (call->command)
        return PB_PUSH(call->operands, word, ctx);
    if (strcmp(word, "help") == 0) {
        call->options.values[PB_OPTION_HELP] = "";
        return true;
    }
    pb_suggestion suggestion;
    pb_suggestion_init(&suggestion, word, strlen(word));
    for (const pb_command *const *row = pb_commands; *row; row++) {
        if (strcmp((*row)->name, word) == 0) {
            call->command = *row;
            return true;
        }
        pb_suggestion_offer(&suggestion, (*row)->name, strlen((*row)->name));
    }
    return refuse_unknown("command", &suggestion, NULL, ctx);
}

static bool is_values_not_file(const char *word)
{
    return pb_is_digit(word[0]) && !word[strspn(word, "0123456789.-/ \n")] &&
           access(word, F_OK) != 0 && errno == ENOENT;
}

/* Says where numbers belong that stand in the place of a file. */
static void explain_values(const pb_call *call, const char *values, pb_context *ctx)
{
    const char *form = call->options.values[PB_OPTION_AS];
    if (form && (strcmp(form, "mod") == 0 || strcmp(form, "decimal") == 0) &&
        !values[strspn(values, "0123456789")])
        pb_extend_failure(ctx, "; a form's number follows a colon, as in --as %s:%.20s", form,
                          values);
    pb_extend_failure(ctx, "; an input given inline goes in quotes after -i");
    if (strstr(call->command->operands, "OUTPUT"))
        pb_extend_failure(ctx, ", and an output is piped in");
}

static bool check_files(const pb_call *call, pb_context *ctx)
{
    if (!pb_option_in(PB_OPTION_INPUT, call->command->options) ||
        pb_option_given(&call->options, PB_OPTION_PROTOCOL))
        return true;
    for (size_t i = 1; i < call->operands.count; i++) {
        const char *operand = call->operands.items[i];
        if (is_values_not_file(operand)) {
            pb_refuse_file("read", operand, ENOENT, ctx);
            explain_values(call, operand, ctx);
            return false;
        }
    }
    return true;
}

/* Whether replacing the file loses nothing, or only what starts with `signature`. */
static bool is_replaceable(const char *path, const char *signature, pb_context *ctx)
{
    struct stat status;
    if (pb_is_standard_input(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !status.st_size)
        return true;
    pb_text start = pb_text_empty(ctx);
    bool is_own = pb_read_file_start(&start, path, strlen(signature), ctx) &&
                  strncmp(pb_text_string(&start), signature, strlen(signature)) == 0;
    pb_recover(ctx, PB_BAD_CALL);
    pb_text_clear(&start);
    return is_own;
}

/* The file that an option writes may replace an earlier one of its `kind`, with --force any other,
 * and never the model or an input. */
static bool check_written(const pb_call *call, pb_option option, const char *kind,
                          const char *signature, pb_context *ctx)
{
    const char *path = call->options.values[option];
    if (!path)
        return true;
    bool is_read = pb_same_file(path, "/dev/stdin");
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *operand = call->operands.items[i];
        bool is_built_in = i == 0 && !strpbrk(operand, "/.");
        is_read |= !is_built_in && pb_same_file(path, operand);
    }
    for (char *const *word = call->program; word && *word; word++)
        is_read |= pb_same_file(path, *word);
    const char *name = pb_option_table[option].name;
    if (is_read)
        return PB_FAIL(ctx, PB_BAD_CALL, "%s would overwrite %s, which this call reads", name,
                       pb_quote(path).text);
    return pb_option_given(&call->options, PB_OPTION_FORCE) ||
           is_replaceable(path, signature, ctx) ||
           PB_FAIL(ctx, PB_BAD_CALL,
                   "%s would overwrite %s, which is not %s; name another file, or give --force",
                   name, pb_quote(path).text, kind);
}

static bool check_operands(const pb_call *call, pb_context *ctx)
{
    const pb_command *command = call->command;
    const char *extra =
        is_called_by_judge(call) ? NULL : pb_call_operand(call, command->most_operands);
    if (call->operands.count >= command->least_operands && !extra)
        return true;
    if (extra)
        pb_record_failure(ctx, PB_BAD_CALL, "unexpected argument %s", pb_quote(extra).text);
    else
        pb_record_failure(ctx, PB_BAD_CALL, "an argument is missing");
    if (extra && pb_option_in(PB_OPTION_INPUT, command->options) && is_values_not_file(extra))
        explain_values(call, extra, ctx);
    pb_extend_failure(ctx, "\nusage: probity %s %s", command->name, command->operands);
    return false;
}

static bool check_call(const pb_call *call, pb_context *ctx)
{
    const pb_options *options = &call->options;
    const pb_command *command = call->command;
    if (pb_option_given(options, PB_OPTION_HELP) || pb_option_given(options, PB_OPTION_VERSION))
        return true;
    if (!command)
        return PB_FAIL(ctx, PB_BAD_CALL, "no command given; see 'probity --help'");
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++) {
        if (pb_option_given(options, option) && !pb_option_in(option, command->options))
            return PB_FAIL(ctx, PB_BAD_CALL, "%s does not take %s; see 'probity %s --help'",
                           command->name, pb_option_table[option].name, command->name);
    }
    return check_operands(call, ctx) && check_files(call, ctx) &&
           check_written(call, PB_OPTION_CERTIFICATE, "a certificate", "probity-certificate ",
                         ctx) &&
           check_written(call, PB_OPTION_HTML, "the page of an audit", pb_audit_page_head, ctx);
}

bool pb_call_parse(pb_call *call, char *const *arguments, pb_context *ctx)
{
    *call = (pb_call){0};
    bool options_ended = false;
    for (char *const *next = arguments; *next && !call->program; next++) {
        if (options_ended || !is_option(*next) || is_judges_option(call, *next, ctx)) {
            if (!read_operand(call, *next, ctx))
                return false;
        } else if (strcmp(*next, "--") == 0) {
            options_ended = true;
            if (call->command && call->command->runs_program)
                call->program = next + 1;
        } else if (!read_option(call, &next, ctx)) {
            return false;
        }
    }
    return check_call(call, ctx);
}

void pb_call_clear(pb_call *call, pb_context *ctx)
{
    pb_free(call->operands.items, ctx);
    pb_free(call->sets.items, ctx);
}
