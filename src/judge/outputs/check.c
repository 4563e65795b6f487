/* Walks a printout's tokens and the output's side by side. */
#include "judge/outputs/check.h"

#include <stdio.h>
#include <string.h>

#include "judge/outputs/answer.h"
#include "judge/outputs/tokens.h"
#include "model/script.h"

/* How much longer than the expected one a token may be. */
enum { TOKEN_SLACK = 16 << 20 };

struct pb_judge {
    pb_judge_options options;
    pb_tokens output;
    pb_verdict verdict;
    bool lost; /* the output is no longer read */
    size_t case_number, token;

    /* The expected token: the white space before it, its text, and its answers' places in that. */
    pb_text gap, text;
    PB_VECTOR(size_t) places;
    pb_wanted first;
};

pb_judge *pb_judge_new(pb_origin output, pb_judge_options options, pb_context *ctx)
{
    pb_judge *judge = PB_NEW(pb_judge, 1, ctx);
    if (!judge)
        return NULL;
    judge->options = options;
    judge->verdict.is_empty = true;
    judge->gap = judge->text = pb_text_empty(ctx);
    if (pb_tokens_init(&judge->output, output, ctx))
        return judge;
    pb_judge_free(judge, ctx);
    return NULL;
}

void pb_judge_free(pb_judge *judge, pb_context *ctx)
{
    if (!judge)
        return;
    pb_tokens_clear(&judge->output, ctx);
    pb_text_clear(&judge->gap);
    pb_text_clear(&judge->text);
    pb_free(judge->places.items, ctx);
    pb_free(judge, ctx);
}

static pb_wanted wanted_at(const pb_judge *judge, size_t answer)
{
    pb_wanted wanted = judge->first;
    wanted.index += answer;
    return wanted;
}

/* The expected token's text before an answer, or after the last. */
static pb_slice text_before(const pb_judge *judge, size_t answer)
{
    size_t start = answer ? judge->places.items[answer - 1] : 0;
    size_t end = answer < judge->places.count ? judge->places.items[answer] : judge->text.length;
    return (pb_slice){pb_text_string(&judge->text) + start, end - start};
}

/* As `solve` does. But an output can be judged where no digits meet a tolerance of 0, and within a
 * tolerance where the fraction is past the limits. */
static bool write_answer(pb_text *out, const pb_wanted *wanted, pb_context *ctx)
{
    const pb_printout *printout = wanted->printout;
    const pb_form *form = wanted->form;
    const pb_form rough = {.kind = PB_FORM_SIGNIFICANT, .digits = PB_DEFAULT_DIGITS};
    if (pb_printout_write_answer(out, printout, wanted->index, form, ctx))
        return true;
    bool is_fraction = form->kind == PB_FORM_FRACTION;
    bool recovered = pb_has_tolerance(form) && (is_fraction ? pb_recover(ctx, PB_LIMIT_WORK) ||
                                                                  pb_recover(ctx, PB_LIMIT_MEMORY)
                                                            : pb_recover(ctx, PB_NO_ANSWER));
    return recovered && pb_formula_write(out, printout->formula, pb_wanted_term(wanted),
                                         is_fraction ? &rough : form, ctx);
}

static bool write_expected(pb_text *out, const pb_judge *judge, pb_context *ctx)
{
    for (size_t i = 0; i <= judge->places.count; i++) {
        pb_slice text = text_before(judge, i);
        pb_wanted wanted = wanted_at(judge, i);
        pb_text_append(out, text.bytes, text.length);
        if (i < judge->places.count && !write_answer(out, &wanted, ctx))
            return false;
    }
    return !out->failed;
}

/* Returns whether this is the first rejection, which is the one that counts. */
static bool reject(pb_judge *judge, pb_verdict_kind kind, pb_slice found, pb_context *ctx)
{
    pb_verdict *verdict = &judge->verdict;
    if (verdict->kind)
        return false;
    verdict->kind = kind;
    verdict->case_number = PB_MAX(judge->case_number, 1);
    verdict->token = judge->token;
    verdict->line = judge->output.line;
    pb_show_in_verdict(verdict->found, found, ctx);
    return true;
}

static bool is_integer(const pb_text *text)
{
    pb_numeral numeral;
    return pb_is_numeral(&numeral, pb_slice_of(text)) && numeral.notation == PB_NOTATION_INTEGER;
}

static void examine_spelling(pb_judge *judge, pb_slice found, bool has_point)
{
    if (!judge->options.verdict_only)
        pb_diagnose_spelling(&judge->verdict, found, pb_tokens_grouping(&judge->output), has_point);
}

/* After this the two sequences of tokens no longer correspond. */
static bool reject_token(pb_judge *judge, pb_verdict_kind kind, const char *reason, pb_context *ctx)
{
    pb_text expected = pb_text_empty(ctx);
    bool ok = write_expected(&expected, judge, ctx);
    if (ok && reject(judge, kind, pb_slice_of(&judge->output.token), ctx)) {
        pb_show_in_verdict(judge->verdict.expected, pb_slice_of(&expected), ctx);
        snprintf(judge->verdict.reason, sizeof judge->verdict.reason, "%s", reason);
        examine_spelling(judge, pb_slice_of(&judge->output.token), !is_integer(&judge->text));
    }
    pb_text_clear(&expected);
    judge->lost = true;
    return ok;
}

static bool explain(pb_judge *judge, const pb_wanted *wanted, pb_slice found, pb_rule broken,
                    pb_context *ctx)
{
    pb_verdict *verdict = &judge->verdict;
    pb_text expected = pb_text_empty(ctx);
    bool ok = write_answer(&expected, wanted, ctx);
    pb_show_in_verdict(verdict->expected, pb_slice_of(&expected), ctx);
    pb_text_clear(&expected);
    pb_state_rule(verdict, wanted->form, broken, ctx);
    ok = ok && (judge->options.verdict_only || pb_diagnose(verdict, wanted, found, broken, ctx));
    examine_spelling(judge, found, wanted->form->kind != PB_FORM_RESIDUE);
    return ok;
}

static bool judge_pair(pb_judge *judge, const pb_wanted *wanted, pb_slice found, pb_context *ctx)
{
    pb_rule broken;
    if (!pb_judge_answer(&broken, wanted, found, ctx))
        return false;
    pb_verdict_kind kind = !broken                   ? PB_VERDICT_ACCEPTED
                           : broken < PB_RULE_NUMBER ? PB_VERDICT_WRONG
                                                     : PB_VERDICT_MALFORMED;
    judge->verdict.answers += !broken;
    if (broken && reject(judge, kind, found, ctx) && !explain(judge, wanted, found, broken, ctx))
        return false;
    judge->lost |= broken && !judge->options.on_pair;
    pb_pair pair = {judge->case_number, judge->token, wanted->printout, wanted->index, found.bytes,
                    found.length,       kind};
    return !judge->options.on_pair || judge->options.on_pair(judge->options.data, &pair, ctx);
}

static bool stands_at(pb_slice text, size_t at, pb_slice part)
{
    return at + part.length <= text.length && memcmp(text.bytes + at, part.bytes, part.length) == 0;
}

static pb_slice after(pb_slice text, size_t count)
{
    return (pb_slice){text.bytes + count, text.length - count};
}

/* How much of `rest` stands for an answer that `next` and then another answer follow; 0 if `next`
 * is not there. */
static bool find_answer_end(size_t *end, const pb_wanted *wanted, pb_slice rest, pb_slice next,
                            pb_context *ctx)
{
    /* Where the text could be more of the number, only the answer itself shows where it ends. */
    if (!next.length || strchr("0123456789./eE", *next.bytes)) {
        pb_text written = pb_text_empty(ctx);
        bool ok = write_answer(&written, wanted, ctx);
        *end = written.length;
        bool fits = stands_at(rest, 0, pb_slice_of(&written)) && stands_at(rest, *end, next);
        pb_text_clear(&written);
        if (!ok || fits)
            return ok;
    }
    pb_numeral numeral;
    *end = pb_scan_numeral(&numeral, rest, wanted->form->kind == PB_FORM_FRACTION);
    if (*end && stands_at(rest, *end, next))
        return true;
    for (*end = 1; *end < rest.length; ++*end)
        if (stands_at(rest, *end, next))
            return true;
    *end = 0;
    return true;
}

static bool match_answers(pb_judge *judge, pb_context *ctx)
{
    size_t count = judge->places.count;
    pb_slice rest = pb_slice_of(&judge->output.token);
    pb_slice opening = text_before(judge, 0), closing = text_before(judge, count);
    bool fits = rest.length > opening.length + closing.length && stands_at(rest, 0, opening) &&
                stands_at(rest, rest.length - closing.length, closing);
    if (fits)
        rest =
            (pb_slice){rest.bytes + opening.length, rest.length - opening.length - closing.length};
    for (size_t i = 0; fits && i < count && !judge->lost; i++) {
        pb_wanted wanted = wanted_at(judge, i);
        pb_slice next = text_before(judge, i + 1);
        size_t end = rest.length;
        if (i + 1 < count && !find_answer_end(&end, &wanted, rest, next, ctx))
            return false;
        fits = end > 0;
        if (fits && !judge_pair(judge, &wanted, (pb_slice){rest.bytes, end}, ctx))
            return false;
        rest = after(rest, PB_MIN(end + next.length, rest.length));
    }
    return fits ||
           reject_token(judge, PB_VERDICT_MALFORMED, "the text around the answer differs", ctx);
}

static bool are_equal(const pb_text *a, const pb_text *b)
{
    return a->length == b->length && stands_at(pb_slice_of(a), 0, pb_slice_of(b));
}

static bool match_text(pb_judge *judge, pb_context *ctx)
{
    const pb_text *found = &judge->output.token;
    if (are_equal(found, &judge->text))
        return true;
    if (is_integer(&judge->text) && !is_integer(found))
        return reject_token(judge, PB_VERDICT_MALFORMED, "that is not an integer", ctx);
    return reject_token(judge, PB_VERDICT_WRONG, "", ctx);
}

static bool read_token(pb_judge *judge, pb_context *ctx)
{
    pb_tokens *output = &judge->output;
    size_t gap_limit = judge->options.exact_spacing ? judge->gap.length + 1 : 0;
    size_t limit = judge->text.length + judge->places.count ? TOKEN_SLACK : PB_SHOWN_SIZE;
    judge->token++;
    if (!pb_tokens_next(output, gap_limit, limit, ctx))
        return false;
    judge->verdict.is_empty &= !output->token.length;
    if (!output->cut || limit != TOKEN_SLACK)
        return true;
    pb_text expected = pb_text_empty(ctx);
    bool ok = write_expected(&expected, judge, ctx);
    limit += expected.length;
    pb_text_clear(&expected);
    return ok && pb_tokens_extend(output, limit, ctx);
}

static bool match_gap(pb_judge *judge, pb_context *ctx)
{
    return !judge->options.exact_spacing || are_equal(&judge->gap, &judge->output.gap) ||
           reject_token(judge, PB_VERDICT_MALFORMED, "the white space before it differs", ctx);
}

static bool match_token(pb_judge *judge, pb_context *ctx)
{
    if (!read_token(judge, ctx))
        return false;
    if (!judge->output.token.length)
        return reject_token(judge, PB_VERDICT_MISSING, "", ctx);
    if (judge->output.cut)
        return reject_token(judge, PB_VERDICT_MALFORMED, "the token is over 16 MiB too long", ctx);
    return match_gap(judge, ctx) &&
           (judge->lost || (judge->places.count ? match_answers : match_text)(judge, ctx));
}

/* A rejection must not hide that the jury has no answer either. */
static bool confirm_answers(const pb_judge *judge, pb_context *ctx)
{
    pb_text expected = pb_text_empty(ctx);
    bool ok = write_expected(&expected, judge, ctx);
    pb_text_clear(&expected);
    return ok;
}

static bool end_token(pb_judge *judge, pb_context *ctx)
{
    if (!judge->text.length && !judge->places.count)
        return true;
    bool ok = !judge->text.failed && !judge->gap.failed &&
              (judge->lost || match_token(judge, ctx)) &&
              (!judge->lost || confirm_answers(judge, ctx));
    judge->first.index += judge->places.count;
    judge->places.count = 0;
    pb_text_truncate(&judge->text, 0);
    pb_text_truncate(&judge->gap, 0);
    return ok;
}

/* Takes text of the printout, with blanks and minus signs as the output's tokens have them. */
static bool take_text(pb_judge *judge, pb_slice text, pb_context *ctx)
{
    while (text.length) {
        size_t space = pb_space_length(text.bytes, text.length);
        size_t minus = pb_minus_length(text.bytes, text.length);
        if (space && !end_token(judge, ctx))
            return false;
        if (space)
            pb_text_append(&judge->gap, text.bytes, space);
        else
            pb_text_append(&judge->text, minus ? "-" : text.bytes, 1);
        text = after(text, PB_MAX(space + minus, 1));
    }
    return true;
}

bool pb_judge_case(pb_judge *judge, const pb_printout *printout, const pb_form *form,
                   pb_context *ctx)
{
    judge->case_number++;
    judge->token = 0;
    judge->first = (pb_wanted){printout, 0, form, judge->options.any_notation};
    pb_slice text = pb_slice_of(&printout->text);
    size_t taken = 0;
    for (size_t i = 0; i < printout->answers.count; i++) {
        size_t offset = printout->answers.items[i].offset;
        if (!take_text(judge, (pb_slice){text.bytes + taken, offset - taken}, ctx) ||
            !PB_PUSH(judge->places, judge->text.length, ctx))
            return false;
        taken = offset;
    }
    return take_text(judge, after(text, taken), ctx) && end_token(judge, ctx);
}

bool pb_judge_finish(pb_verdict *verdict, pb_judge *judge, pb_context *ctx)
{
    bool ok = judge->lost ||
              (read_token(judge, ctx) &&
               (judge->output.token.length ? reject_token(judge, PB_VERDICT_LEFT_OVER, "", ctx)
                                           : match_gap(judge, ctx)));
    *verdict = judge->verdict;
    return ok && !pb_failed(ctx);
}
