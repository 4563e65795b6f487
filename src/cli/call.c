#include "cli/call.h"

#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"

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

static bool refuse_unknown(const char *kind, const pb_suggestion *suggestion, pb_context *ctx)
{
    pb_record_failure(ctx, PB_BAD_CALL, "unknown %s %s", kind, pb_quote(suggestion->word).text);
    if (suggestion->best)
        pb_extend_failure(ctx, "; did you mean '%s'?", suggestion->best);
    else
        pb_extend_failure(ctx, "; see 'probity --help'");
    return false;
}

static bool is_named(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

static bool find_option(pb_option *option, const char *word, size_t length, pb_context *ctx)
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
    return refuse_unknown("option", &suggestion, ctx);
}

/* Reads the option at `*next`, and moves on to its value if that is the following argument. */
static bool read_option(pb_call *call, char *const **next, pb_context *ctx)
{
    const char *word = **next;
    size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    pb_option option;
    if (!find_option(&option, word, length, ctx))
        return false;
    const pb_option_row *row = &pb_option_table[option];
    if (value && !row->value)
        return PB_FAIL(ctx, PB_BAD_CALL, "%s takes no value", row->name);
    if (!value)
        value = row->value ? *++*next : "";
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

/* After --protocol, an option that is not probity's is the judge's, and its command's to read. */
static bool is_judges_option(const pb_call *call, const char *word, pb_context *ctx)
{
    pb_option option;
    return call->command && pb_option_given(&call->options, PB_OPTION_PROTOCOL) &&
           strcmp(word, "--") != 0 && !find_option(&option, word, strcspn(word, "="), ctx) &&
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
    return refuse_unknown("command", &suggestion, ctx);
}

static bool check_operands(const pb_call *call, pb_context *ctx)
{
    const pb_command *command = call->command;
    bool is_judges = pb_option_given(&call->options, PB_OPTION_PROTOCOL);
    const char *extra = is_judges ? NULL : pb_call_operand(call, command->most_operands);
    if (call->operands.count >= command->least_operands && !extra)
        return true;
    if (extra)
        pb_record_failure(ctx, PB_BAD_CALL, "unexpected argument %s", pb_quote(extra).text);
    else
        pb_record_failure(ctx, PB_BAD_CALL, "an argument is missing");
    if (extra && pb_option_in(PB_OPTION_INPUT, command->options))
        pb_extend_failure(ctx, "; an input given inline goes in quotes after -i");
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
    return check_operands(call, ctx);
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
