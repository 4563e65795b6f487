/* Walks a printout's tokens and the output's side by side. */
#include "judge/outputs/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/outputs/answer.h"
#include "judge/outputs/tokens.h"
#include "model/script.h"

/* How much longer than the expected one a token may be. */
enum { TOKEN_SLACK = 16 << 20 };

static const char NO_TOLERANCE[] = "integers get no tolerance";
static const pb_form EXACTLY = {.kind = PB_FORM_FRACTION};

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

/* Whether the spaces of a field may stand just before the answer, or just after it. How many there
 * are depends on its digits, so an output may have some or none. */
static bool is_padded(const pb_judge *judge, size_t answer, bool before)
{
    int width = judge->first.printout->answers.items[judge->first.index + answer].width;
    return !judge->options.exact_spacing && (before ? width > 0 : width < 0);
}

/* Whether they may stand before the text that precedes an answer, or that closes the token. */
static bool follows_spaces(const pb_judge *judge, size_t answer)
{
    return answer && is_padded(judge, answer - 1, false) &&
           (answer < judge->places.count || text_before(judge, answer).length);
}

static bool write_expected(pb_text *out, const pb_judge *judge, pb_context *ctx)
{
    for (size_t i = 0; i <= judge->places.count; i++) {
        pb_slice text = text_before(judge, i);
        pb_wanted wanted = wanted_at(judge, i);
        pb_text_repeat(out, ' ', follows_spaces(judge, i));
        pb_text_append(out, text.bytes, text.length);
        pb_text_repeat(out, ' ',
                       out->length && i < judge->places.count && is_padded(judge, i, true));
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

static bool is_integer(pb_slice text)
{
    pb_numeral numeral;
    return pb_is_numeral(&numeral, text) && numeral.notation == PB_NOTATION_INTEGER;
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
        examine_spelling(judge, pb_slice_of(&judge->output.token),
                         !is_integer(pb_slice_of(&judge->text)));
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
    if (wanted->form == &EXACTLY)
        snprintf(verdict->reason, sizeof verdict->reason, "%s", NO_TOLERANCE);
    ok = ok && (judge->options.verdict_only || pb_diagnose(verdict, wanted, found, broken, ctx));
    examine_spelling(judge, found, wanted->form->kind != PB_FORM_RESIDUE);
    return ok;
}

static bool judge_pair(pb_judge *judge, pb_wanted wanted, pb_slice found, pb_context *ctx)
{
    if (wanted.printout->answers.items[wanted.index].is_written_as_integer &&
        pb_has_tolerance(wanted.form) && is_integer(found))
        wanted.form = &EXACTLY;
    pb_rule broken;
    if (!pb_judge_answer(&broken, &wanted, found, ctx))
        return false;
    pb_verdict_kind kind = !broken                   ? PB_VERDICT_ACCEPTED
                           : broken < PB_RULE_NUMBER ? PB_VERDICT_WRONG
                                                     : PB_VERDICT_MALFORMED;
    pb_pair pair = {judge->case_number, judge->token, wanted.printout, wanted.index, found.bytes,
                    found.length,       kind};
    if (judge->options.on_pair && !judge->options.on_pair(judge->options.data, &pair, ctx))
        return false;
    if (pair.kind == PB_VERDICT_ACCEPTED) {
        judge->verdict.answers++;
        return true;
    }
    bool ok = !reject(judge, kind, found, ctx) || explain(judge, &wanted, found, broken, ctx);
    judge->lost |= !judge->options.on_pair;
    return ok;
}

/* Of ASCII, whatever the locale. */
static int lower_case(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool stands_at(const pb_judge *judge, pb_slice text, size_t at, pb_slice part)
{
    if (at + part.length > text.length)
        return false;
    if (!judge->options.any_case)
        return memcmp(text.bytes + at, part.bytes, part.length) == 0;
    size_t same = 0;
    while (same < part.length && lower_case(text.bytes[at + same]) == lower_case(part.bytes[same]))
        same++;
    return same == part.length;
}

static pb_slice after(pb_slice text, size_t count)
{
    return (pb_slice){text.bytes + count, text.length - count};
}

/* How much of `rest` stands for an answer that `next` and then another answer follow; 0 if `next`
 * is not there. */
static bool find_answer_end(size_t *end, const pb_judge *judge, const pb_wanted *wanted,
                            pb_slice rest, pb_slice next, pb_context *ctx)
{
    /* Where the text could be more of the number, only the answer itself shows where it ends. */
    if (!next.length || strchr("0123456789./eE", *next.bytes)) {
        pb_text written = pb_text_empty(ctx);
        bool ok = write_answer(&written, wanted, ctx);
        *end = written.length;
        bool fits =
            stands_at(judge, rest, 0, pb_slice_of(&written)) && stands_at(judge, rest, *end, next);
        pb_text_clear(&written);
        if (!ok || fits)
            return ok;
    }
    pb_numeral numeral;
    unsigned fractions = wanted->form->kind == PB_FORM_FRACTION ? PB_SCAN_FRACTIONS : 0;
    *end = pb_scan_numeral(&numeral, rest, PB_SCAN_DECIMALS | PB_SCAN_BARE_POINT | fractions);
    if (*end && stands_at(judge, rest, *end, next))
        return true;
    for (*end = 1; *end < rest.length; ++*end)
        if (stands_at(judge, rest, *end, next))
            return true;
    *end = 0;
    return true;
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

/* The output's token has ended at the spaces of a field, so the next one has the rest. */
static bool pass_spaces(pb_slice *rest, pb_judge *judge, pb_context *ctx)
{
    if (!read_token(judge, ctx))
        return false;
    *rest = judge->output.cut ? (pb_slice){"", 0} : pb_slice_of(&judge->output.token);
    return true;
}

/* Whether `rest` has the right answer and goes straight on with what follows it, as where an answer
 * fills its field. */
static bool runs_on(bool *runs, const pb_judge *judge, size_t answer, pb_slice rest,
                    pb_context *ctx)
{
    pb_wanted wanted = wanted_at(judge, answer), following = wanted_at(judge, answer + 1);
    pb_slice next = text_before(judge, answer + 1);
    pb_text right = pb_text_empty(ctx);
    bool ok = write_answer(&right, &wanted, ctx);
    size_t length = right.length;
    pb_text_append(&right, next.bytes, next.length);
    if (ok && answer + 1 < judge->places.count && rest.length > right.length)
        ok = write_answer(&right, &following, ctx);
    *runs = right.length > length && stands_at(judge, rest, 0, pb_slice_of(&right));
    pb_text_clear(&right);
    return ok;
}

/* Sets how much of `rest` stands for the answer; 0 if the text after it is not there. */
static bool measure_answer(size_t *end, const pb_judge *judge, size_t answer, pb_slice rest,
                           pb_context *ctx)
{
    pb_wanted wanted = wanted_at(judge, answer);
    pb_slice next = text_before(judge, answer + 1);
    pb_numeral numeral;
    bool is_last = answer + 1 == judge->places.count, runs = true;
    bool may_end = follows_spaces(judge, answer + 1) ||
                   (!is_last && !next.length && is_padded(judge, answer + 1, true));
    if (may_end && pb_is_numeral(&numeral, rest) && !runs_on(&runs, judge, answer, rest, ctx))
        return false;
    if (runs && !is_last)
        return find_answer_end(end, judge, &wanted, rest, next, ctx);
    bool closes =
        rest.length > next.length && stands_at(judge, rest, rest.length - next.length, next);
    *end = !runs ? rest.length : closes ? rest.length - next.length : 0;
    return true;
}

/* Takes the text before an answer, or after the last. */
static bool pass_text(bool *fits, pb_slice *rest, pb_judge *judge, size_t answer, pb_context *ctx)
{
    pb_slice text = text_before(judge, answer);
    bool is_end = answer == judge->places.count;
    if (!rest->length && follows_spaces(judge, answer) && !pass_spaces(rest, judge, ctx))
        return false;
    *fits = stands_at(judge, *rest, 0, text) && (!is_end || rest->length == text.length);
    *rest = after(*rest, *fits ? text.length : 0);
    return !*fits || rest->length || is_end || !is_padded(judge, answer, true) ||
           pass_spaces(rest, judge, ctx);
}

static bool match_answers(pb_judge *judge, pb_context *ctx)
{
    pb_slice rest = pb_slice_of(&judge->output.token);
    bool fits;
    if (!pass_text(&fits, &rest, judge, 0, ctx))
        return false;
    for (size_t i = 0; fits && i < judge->places.count && !judge->lost; i++) {
        size_t end;
        if (!measure_answer(&end, judge, i, rest, ctx))
            return false;
        fits = end > 0;
        if (fits && !judge_pair(judge, wanted_at(judge, i), (pb_slice){rest.bytes, end}, ctx))
            return false;
        rest = after(rest, end);
        if (fits && !judge->lost && !pass_text(&fits, &rest, judge, i + 1, ctx))
            return false;
    }
    if (!fits && !judge->output.token.length)
        return reject_token(judge, PB_VERDICT_MISSING, "", ctx);
    return fits ||
           reject_token(judge, PB_VERDICT_MALFORMED, "the text around the answer differs", ctx);
}

static bool are_equal(const pb_judge *judge, const pb_text *a, const pb_text *b)
{
    return a->length == b->length && stands_at(judge, pb_slice_of(a), 0, pb_slice_of(b));
}

/* As a model prints one. With a plus sign or a leading zero it was printed as text. */
static bool is_plain_integer(pb_numeral *numeral, pb_slice text)
{
    return pb_is_numeral(numeral, text) && numeral->notation == PB_NOTATION_INTEGER &&
           (slong)text.length == PB_MAX(numeral->magnitude, 1) + (numeral->sign < 0);
}

/* Among decimals a plain integer is printed like the rest, so only its value counts. */
static bool match_text(pb_judge *judge, pb_context *ctx)
{
    pb_slice text = pb_slice_of(&judge->text), token = pb_slice_of(&judge->output.token);
    const pb_form *form = judge->first.form;
    pb_numeral expected, found;
    if (are_equal(judge, &judge->output.token, &judge->text))
        return true;
    if (pb_takes_decimals(form) && is_plain_integer(&expected, text) &&
        pb_is_numeral(&found, token) && found.notation != PB_NOTATION_FRACTION)
        return pb_numerals_alike(&expected, &found) ||
               reject_token(judge, PB_VERDICT_WRONG, pb_has_tolerance(form) ? NO_TOLERANCE : "",
                            ctx);
    if (is_integer(text) && !is_integer(token))
        return reject_token(judge, PB_VERDICT_MALFORMED, "that is not an integer", ctx);
    return reject_token(judge, PB_VERDICT_WRONG, "", ctx);
}

static bool match_gap(pb_judge *judge, pb_context *ctx)
{
    return !judge->options.exact_spacing || are_equal(judge, &judge->gap, &judge->output.gap) ||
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

/* Where the white space must be the problem's, that of a field is as the right answer leaves it. */
static bool take_answer(pb_judge *judge, pb_wanted wanted, pb_context *ctx)
{
    int width = wanted.printout->answers.items[wanted.index].width;
    pb_text field = pb_text_empty(ctx);
    bool ok = !width || !judge->options.exact_spacing || write_answer(&field, &wanted, ctx);
    size_t length = field.length;
    pb_fill_field(&field, 0, length ? -abs(width) : 0);
    pb_slice spaces = after(pb_slice_of(&field), length);
    ok = ok && (width < 0 || take_text(judge, spaces, ctx)) &&
         PB_PUSH(judge->places, judge->text.length, ctx) &&
         (width > 0 || take_text(judge, spaces, ctx));
    pb_text_clear(&field);
    return ok;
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
            !take_answer(judge, (pb_wanted){printout, i, form, false}, ctx))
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
