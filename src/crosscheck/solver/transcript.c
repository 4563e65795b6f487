#include "crosscheck/solver/transcript.h"

#include <string.h>

#include "base/typography.h"
#include "number/rounding.h"

enum {
    BALL_BITS = 30,
    LONE_BALL_BITS = 128,
    CHEAP_WORK = 200000,
    SHOWN_DIGITS = 30,
    ANSWER_STEPS = 100
};

static const fmpz PRIME = (INT64_C(1) << 59) - 55;

/* An irrational answer has only its enclosure. */
static bool take_exact(pb_transcribed_answer *answer, pb_formula *formula, pb_term term,
                       pb_context *ctx)
{
    answer->has_exact = pb_formula_exact(&answer->exact, formula, term, ctx);
    return answer->has_exact ||
           (pb_formula_recover_irrational(formula, term, ctx) &&
            pb_formula_enclose(&answer->ball, formula, term, LONE_BALL_BITS, ctx));
}

static bool take_value(pb_transcribed_answer *answer, pb_transcript *t, pb_formula *formula,
                       pb_term term, uint64_t cheap_until, pb_context *ctx)
{
    if (t->way == PB_AS_CHEAP_FRACTIONS) {
        pb_limits outer =
            pb_narrow_limits(ctx, UINT64_MAX, cheap_until - PB_MIN(cheap_until, ctx->work));
        bool is_taken = take_exact(answer, formula, term, ctx);
        if (!pb_widen_limits(outer, ctx) || is_taken)
            return !pb_failed(ctx);
        t->way = PB_AS_RESIDUES;
    }
    if (t->way == PB_AS_RESIDUES) {
        answer->has_residue = pb_formula_residue(&answer->residue, formula, term, &PRIME, ctx);
        if (!answer->has_residue && !pb_recover(ctx, PB_ZERO_DIVISOR))
            return false;
    }
    if (answer->has_residue || t->way == PB_AS_ENCLOSURES)
        return pb_formula_enclose(&answer->ball, formula, term,
                                  answer->has_residue ? BALL_BITS : LONE_BALL_BITS, ctx);
    return take_exact(answer, formula, term, ctx);
}

static bool take_case(void *data, const pb_case *solved, pb_context *ctx)
{
    pb_transcript *t = data;
    const pb_printout *printout = solved->printout;
    size_t start = t->text.length;
    uint64_t cheap_until = 2 * ctx->work + CHEAP_WORK;
    t->cases++;
    t->form = printout->form.kind;
    pb_text_append(&t->text, pb_text_string(&printout->text), printout->text.length);
    if (t->text.failed || !pb_spend(ctx, ANSWER_STEPS * printout->answers.count) ||
        !PB_RESERVE(t->answers, printout->answers.count, ctx))
        return false;
    for (size_t i = 0; i < printout->answers.count; i++) {
        pb_transcribed_answer *answer = &t->answers.items[t->answers.count++];
        *answer =
            (pb_transcribed_answer){start + printout->answers.items[i].offset, .exact = {0, 1}};
        arb_init(&answer->ball);
        if (!take_value(answer, t, printout->formula, printout->answers.items[i].term, cheap_until,
                        ctx))
            return false;
        double bytes = pb_fraction_heap_bytes(&answer->exact);
        if (!pb_claim_memory(bytes, "the comparison with the process", ctx))
            return false;
        t->claimed += bytes;
    }
    return true;
}

bool pb_transcribe(pb_transcript *transcript, const pb_problem *problem, pb_input input,
                   pb_solve_options options, pb_transcription way, pb_context *ctx)
{
    *transcript = (pb_transcript){.text = pb_text_empty(ctx), .way = way};
    pb_form_override foreseen = {.sets_format = true};
    pb_form_init(&foreseen.form);
    foreseen.form.kind = way == PB_AS_FRACTIONS ? PB_FORM_FRACTION : PB_FORM_RESIDUE;
    fmpz_set(foreseen.form.modulus, &PRIME);
    options.form = way == PB_AS_FRACTIONS || way == PB_AS_RESIDUES ? &foreseen : NULL;
    bool ok = pb_problem_solve(problem, input, options, take_case, transcript, ctx);
    pb_form_clear(&foreseen.form);
    return ok;
}

void pb_transcript_clear(pb_transcript *transcript, pb_context *ctx)
{
    for (size_t i = 0; i < transcript->answers.count; i++) {
        fmpq_clear(&transcript->answers.items[i].exact);
        fmpz_clear(&transcript->answers.items[i].residue);
        arb_clear(&transcript->answers.items[i].ball);
    }
    pb_free(transcript->answers.items, ctx);
    pb_text_clear(&transcript->text);
    pb_release_memory(transcript->claimed, ctx);
}

static bool admits(const pb_transcribed_answer *answer, const fmpq *value)
{
    if (answer->has_exact)
        return fmpq_equal(&answer->exact, value);
    fmpz excess = 0;
    fmpz_mul(&excess, &answer->residue, fmpq_denref(value));
    fmpz_sub(&excess, &excess, fmpq_numref(value));
    bool is_congruent = !answer->has_residue || fmpz_divisible(&excess, &PRIME);
    fmpz_clear(&excess);
    return is_congruent &&
           (!arb_is_finite(&answer->ball) || arb_contains_fmpq(&answer->ball, value));
}

static bool may_be_equal(const pb_transcribed_answer *one, const pb_transcribed_answer *other)
{
    if (one->has_exact || other->has_exact)
        return one->has_exact ? admits(other, &one->exact) : admits(one, &other->exact);
    return (!one->has_residue || !other->has_residue ||
            fmpz_equal(&one->residue, &other->residue)) &&
           (!arb_is_finite(&one->ball) || !arb_is_finite(&other->ball) ||
            arb_overlaps(&one->ball, &other->ball));
}

static void add_value(pb_text *out, const pb_transcribed_answer *answer)
{
    if (answer->has_exact) {
        pb_write_abridged(out, &answer->exact, SHOWN_DIGITS);
        return;
    }
    double middle = arf_get_d(arb_midref(&answer->ball), ARF_RND_NEAR);
    double radius = mag_get_d(arb_radref(&answer->ball));
    if (answer->has_residue)
        pb_text_format(out, "about %.9g (%ld modulo 2^59 - 55)", middle,
                       (long)fmpz_get_si(&answer->residue));
    else if (radius < 1e-8 * PB_MAX(middle, -middle))
        pb_text_format(out, "about %.8g", middle);
    else
        pb_text_format(out, "between %.8g and %.8g", middle - radius, middle + radius);
}

typedef struct {
    const pb_transcript *transcript;
    size_t at, answer;
} cursor;

static const pb_transcribed_answer *answer_at(const cursor *c)
{
    const pb_transcript *t = c->transcript;
    bool is_there = c->answer < t->answers.count && t->answers.items[c->answer].offset == c->at;
    return is_there ? &t->answers.items[c->answer] : NULL;
}

/* Passes an integer of the text, which ends before the next answer. */
static bool take_integer(fmpz_t value, cursor *c)
{
    const char *text = pb_text_string(&c->transcript->text);
    bool is_negative = text[c->at] == '-';
    c->at += is_negative;
    size_t start = c->at;
    for (; !answer_at(c) && pb_is_digit(text[c->at]); c->at++) {
        fmpz_mul_ui(value, value, 10);
        fmpz_add_ui(value, value, (ulong)(text[c->at] - '0'));
    }
    if (is_negative)
        fmpz_neg(value, value);
    return c->at > start && (text[start] != '0' || c->at == start + 1);
}

static void compare_values(pb_text *difference, const pb_transcribed_answer *const values[2],
                           size_t index)
{
    if (may_be_equal(values[0], values[1]))
        return;
    pb_text_format(difference, "answer %zu is ", index + 1);
    add_value(difference, values[0]);
    pb_text_add(difference, " by the process and ");
    add_value(difference, values[1]);
    pb_text_add(difference, " by the solver");
}

/* One side has an answer, where the other has text. False unless that is an integer. */
static bool compare_with_plain(pb_text *difference, cursor sides[2], pb_plain_rule rule)
{
    static const char *const names[] = {"process", "solver"};
    size_t marked = answer_at(&sides[1]) != NULL, start = difference->length;
    pb_transcribed_answer plain = {.has_exact = true, .exact = {0, 1}};
    const pb_transcribed_answer *values[2] = {&plain, &plain};
    values[marked] = answer_at(&sides[marked]);
    fmpz *integer = fmpq_numref(&plain.exact);
    bool is_integer = take_integer(integer, &sides[!marked]);
    bool is_bit = fmpz_is_zero(integer) || fmpz_is_one(integer);
    if (is_integer)
        compare_values(difference, values, sides[marked].answer);
    if (is_integer && difference->length == start && rule != PB_ANY_PLAIN &&
        (rule != PB_PLAIN_BITS || !is_bit)) {
        pb_text_format(difference, "the %s prints the plain integer ", names[!marked]);
        add_value(difference, &plain);
        pb_text_format(difference,
                       " where the %s prints an answer, which is rounded or reduced; write "
                       "answer(...) around the integer",
                       names[marked]);
    }
    sides[marked].answer++;
    fmpz_clear(integer);
    return is_integer;
}

void pb_transcripts_compare(pb_text *difference, const pb_transcript *process,
                            const pb_transcript *solver, pb_plain_rule rule)
{
    cursor sides[2] = {{process, 0, 0}, {solver, 0, 0}};
    for (size_t line = 1, start = difference->length;
         difference->length == start && !difference->failed;) {
        const pb_transcribed_answer *values[2] = {answer_at(&sides[0]), answer_at(&sides[1])};
        bool is_alike;
        if (values[0] && values[1]) {
            compare_values(difference, values, sides[0].answer++);
            sides[1].answer++;
            continue;
        }
        if (values[0] || values[1]) {
            is_alike = compare_with_plain(difference, sides, rule);
        } else {
            size_t ended =
                (sides[0].at == process->text.length) + (sides[1].at == solver->text.length);
            if (ended == 2)
                return;
            is_alike =
                !ended && process->text.bytes[sides[0].at] == solver->text.bytes[sides[1].at++];
            line += is_alike && process->text.bytes[sides[0].at++] == '\n';
        }
        if (!is_alike)
            pb_text_format(difference, "the outputs differ in line %zu", line);
    }
}
