#include "judge/outputs/exact.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "judge/outputs/answer.h"
#include "judge/outputs/tokens.h"
#include "model/script.h"
#include "number/parse.h"

static bool add_number(pb_printout *printout, pb_slice text, pb_context *ctx)
{
    fmpq_t value;
    fmpq_init(value);
    pb_term term;
    bool ok = pb_parse_number(value, text.bytes, text.length, ctx) &&
              pb_formula_constant(&term, printout->formula, value, ctx) &&
              pb_printout_add_answer(printout, term, 0, ctx);
    pb_numeral integer;
    if (ok && pb_scan_numeral(&integer, text, 0) == text.length)
        printout->answers.items[printout->answers.count - 1].is_written_as_integer = true;
    fmpq_clear(value);
    return ok;
}

/* Whether the token, if it is no number, is one gone wrong: 1/0, 0,5, 0.333..., nan. */
static bool means_a_number(const pb_text *token)
{
    const char *body = token->bytes + (*token->bytes == '-' || *token->bytes == '+');
    const char *rest = body + strspn(body, "0123456789");
    if (pb_has_group_marks(token->bytes, token->length))
        return true;
    if (rest == body)
        return !strcasecmp(body, "nan") || !strcasecmp(body, "inf") ||
               !strcasecmp(body, "infinity");
    if (*rest == ',')
        return pb_is_digit(rest[1]) && !strchr(rest, '/');
    return *rest == '.' && strcmp(rest + 1 + strspn(rest + 1, "0123456789"), "...") == 0;
}

static bool is_in_name(char byte)
{
    return pb_is_letter(byte) || byte == '_' || byte == '#';
}

/* The length of the number that starts at `at`, with the digits that repeat if it has any. */
static size_t number_length(pb_slice token, size_t at)
{
    const char *start = token.bytes + at;
    if (at && pb_is_digit(start[-1]) && !pb_is_digit(*start)) /* as in 1-2 or 1..2 */
        return 0;
    if (at && start[-1] == '.' && *start == '.')
        return 0;
    if (strncmp(start + (*start == '-' || *start == '+'), ".(", 2) == 0) /* as in Eq.(3) */
        return 0;
    pb_numeral numeral;
    size_t length = pb_scan_numeral(&numeral, (pb_slice){start, token.length - at},
                                    PB_SCAN_OUTPUT | PB_SCAN_PERIODS);
    return length - (length && start[length - 1] == '.');
}

static bool add_mixed_token(pb_printout *printout, pb_slice token, pb_context *ctx)
{
    bool in_name = false;
    for (size_t at = 0, length; at < token.length; at += PB_MAX(length, 1)) {
        char byte = token.bytes[at];
        length = in_name ? 0 : number_length(token, at);
        in_name = !length && (is_in_name(byte) || (in_name && pb_is_digit(byte)));
        if (!length)
            pb_text_append(&printout->text, &byte, 1);
        else if (!add_number(printout, (pb_slice){token.bytes + at, length}, ctx))
            return false;
    }
    return true;
}

static bool add_token(pb_printout *printout, const pb_text *token, pb_context *ctx)
{
    bool ok = add_number(printout, pb_slice_of(token), ctx) ||
              (!means_a_number(token) && pb_recover(ctx, PB_BAD_INPUT) &&
               add_mixed_token(printout, pb_slice_of(token), ctx));
    pb_text_add(&printout->text, "\n");
    return ok && !printout->text.failed;
}

static bool check_token(const pb_tokens *tokens, pb_context *ctx)
{
    if (tokens->cut)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "a token passes the limit of %d bytes",
                       PB_MAX_NUMBER_LENGTH);
    if (memchr(tokens->token.bytes, 0, tokens->token.length))
        return PB_FAIL(ctx, PB_BAD_INPUT, "found a zero byte, which no number or word has");
    return pb_tokens_grouping(tokens) != PB_TYPESET_GROUP ||
           PB_FAIL(ctx, PB_BAD_INPUT,
                   "a narrow space stands before three digits, like a thousands separator; remove "
                   "it, or put a plain space between two numbers");
}

static const char *name_of(pb_origin exact)
{
    return exact.path ? pb_file_name(exact.path) : "the text of exact numbers";
}

static bool locate_failure(pb_origin exact, size_t line, pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, ctx->message, sizeof reason);
    if (pb_recover(ctx, PB_BAD_INPUT) || pb_recover(ctx, PB_LIMIT_SIZE))
        pb_record_failure(ctx, failure, "%s, line %zu: %s", name_of(exact), line, reason);
    return false;
}

bool pb_printout_of_exact(pb_printout *printout, pb_origin exact, pb_context *ctx)
{
    static const pb_source_methods no_quantities = {0};
    if (!pb_printout_init(printout, (pb_source){&no_quantities, NULL}, ctx))
        return false;
    pb_tokens tokens;
    bool ok = pb_tokens_init(&tokens, exact, ctx);
    while (ok && (ok = pb_tokens_next(&tokens, 0, PB_MAX_NUMBER_LENGTH, ctx)) &&
           tokens.token.length) {
        ok = check_token(&tokens, ctx) && add_token(printout, &tokens.token, ctx);
        ok = ok || locate_failure(exact, tokens.line, ctx);
    }
    pb_tokens_clear(&tokens, ctx);
    /* A reference solution that failed leaves such a file, and so does the one that is judged. */
    return ok && (printout->text.length ||
                  PB_FAIL(ctx, PB_BAD_INPUT, "%s is empty, so there is nothing to compare with",
                          name_of(exact)));
}
