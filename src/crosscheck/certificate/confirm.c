/* The model's output block is run with the certificate's numbers for its queries. */
#include "crosscheck/certificate/confirm.h"

#include "crosscheck/certificate/lines.h"
#include "number/residue.h"
#include "number/terms.h"

typedef struct {
    pb_certificate *certificate;
    const pb_claimed_case *claimed;
    pb_matching matching;
    size_t asked;
    fmpq_t number;
} confirmer;

static const fmpq *query_number(confirmer *c, size_t query)
{
    fmpq_set_mpq(c->number, c->claimed->queries.items[query].number);
    return c->number;
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    for (size_t i = 0; i < count; i++)
        fmpq_set(&values[i], query_number(self, first + i));
    return pb_spend(ctx, count);
}

static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    for (size_t i = 0; i < count; i++)
        if (!pb_reduce(&values[i], query_number(self, first + i), modulus))
            return PB_FAIL(ctx, PB_ZERO_DIVISOR, "a query's number has no residue");
    return pb_spend(ctx, count);
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    for (size_t i = 0; i < count; i++)
        arb_set_fmpq(values + i, query_number(self, first + i), bits + 2);
    return pb_spend(ctx, count);
}

/* NULL stands for 0. */
static bool are_equal(confirmer *c, const fmpq *own, mpq_srcptr claimed)
{
    fmpq_zero(c->number);
    if (claimed)
        fmpq_set_mpq(c->number, claimed);
    return own ? fmpq_equal(own, c->number) : fmpq_is_zero(c->number);
}

static size_t first_pair(const pb_matching *matching, pb_state own)
{
    size_t low = 0;
    for (size_t width = matching->endings.count; width;) {
        size_t half = width / 2;
        bool is_after = matching->endings.items[low + half].own < own;
        low += is_after ? half + 1 : 0;
        width = is_after ? width - half - 1 : half;
    }
    return low;
}

/* Both sides list only the endings that pay. Counting their pairs shows that none is left over. */
static bool endings_match(confirmer *c, const pb_query *own, const pb_claimed_query *claimed)
{
    const pb_matching *matching = &c->matching;
    size_t paying = 0;
    for (size_t i = claimed->endings.first; i < claimed->endings.end; i++) {
        const pb_entry *ending = &c->claimed->entries.items[i];
        paying += mpq_sgn(ending->number) ? matching->pair_counts[ending->index] : 0;
    }
    for (size_t i = 0; i < own->ending_count; i++) {
        for (size_t k = first_pair(matching, own->endings[i]);
             k < matching->endings.count && matching->endings.items[k].own == own->endings[i];
             k++, paying--) {
            uint32_t state = matching->endings.items[k].claimed;
            if (!are_equal(c, &own->values[i],
                           pb_claimed_entry(c->claimed, claimed->endings, state)))
                return false;
        }
    }
    return paying == 0;
}

/* No edge adds to a cell that the certificate does not list. */
static bool factors_match(confirmer *c, const pb_query *own, const pb_claimed_query *claimed)
{
    for (uint32_t cell = 0; cell < c->claimed->cells.count; cell++)
        if (!are_equal(c, pb_query_factor(own, c->matching.cells[cell]),
                       pb_claimed_entry(c->claimed, claimed->factors, cell)))
            return false;
    return true;
}

static bool ask(void *self, const pb_query *own, pb_context *ctx)
{
    static const pb_statistic statistics[] = {[PB_CLAIM_PROB] = PB_PROBABILITY,
                                              [PB_CLAIM_EXPECT] = PB_EXPECTATION,
                                              [PB_CLAIM_VARIANCE] = PB_VARIANCE};
    static const pb_goal goals[] = {
        [PB_CLAIM_ANY] = PB_GOAL_NONE, [PB_CLAIM_MAX] = PB_GOAL_MAX, [PB_CLAIM_MIN] = PB_GOAL_MIN};
    confirmer *c = self;
    size_t index = c->asked++;
    if (index == c->claimed->queries.count)
        return pb_certificate_object(c->certificate, "the model asks more queries");
    const pb_claimed_query *claimed = &c->claimed->queries.items[index];
    const char *fault =
        statistics[claimed->statistic] != own->statistic || goals[claimed->goal] != own->goal
            ? "another question"
        : !endings_match(c, own, claimed) ? "other scores at its endings"
        : !factors_match(c, own, claimed) ? "other factors"
                                          : NULL;
    if (fault)
        return pb_certificate_object(c->certificate, "query %zu: the model has %s", index, fault);
    return pb_spend(ctx, 16 * c->claimed->cells.count);
}

/* The model's output, as far as it has been laid beside the certificate's. */
typedef struct {
    const pb_printout *printout;
    pb_text text;
    size_t listed; /* of the certificate's answers */
    bool exists;
    fmpq_t value;
} own_output;

/* The text between the answer before `next` and that one. */
static void add_fixed_text(own_output *own, size_t next)
{
    const pb_printout *printout = own->printout;
    size_t start = next ? printout->answers.items[next - 1].offset : 0;
    size_t end = next < printout->answers.count ? printout->answers.items[next].offset
                                                : printout->text.length;
    pb_text_append(&own->text, pb_text_string(&printout->text) + start, end - start);
}

static bool agrees_from(const pb_text *own, const pb_text *claimed, size_t start)
{
    return own->length <= claimed->length &&
           memcmp(pb_text_string(own) + start, pb_text_string(claimed) + start,
                  own->length - start) == 0;
}

static bool object_to_output(confirmer *c)
{
    return pb_certificate_object(c->certificate, "the output is not what the model prints");
}

static bool object_to_answer(confirmer *c, const own_output *own)
{
    return pb_certificate_object(c->certificate, "answer %zu is not the model's", own->listed + 1);
}

/* A number that is no query's own value may go unlisted, and stand in the output as a fraction. */
static bool confirm_answer(confirmer *c, own_output *own, size_t index, pb_context *ctx)
{
    const pb_printout *printout = own->printout;
    const pb_claimed_numbers *answers = &c->claimed->answers;
    pb_term term = printout->answers.items[index].term;
    if (!pb_formula_exact(own->value, printout->formula, term, ctx))
        return false;
    bool is_query = printout->formula->nodes.items[term].kind == PB_TERM_QUANTITY;
    size_t start = own->text.length;
    bool is_next =
        own->listed < answers->count && are_equal(c, own->value, &answers->items[own->listed]);
    if (is_next) {
        bool exists = pb_printout_write_answer(&own->text, printout, index, &printout->form, ctx);
        if (!exists && !pb_recover(ctx, PB_NO_ANSWER))
            return false;
        pb_fill_field(&own->text, start, printout->answers.items[index].width);
        add_fixed_text(own, index + 1);
        if (is_query || !c->claimed->output.length ||
            agrees_from(&own->text, &c->claimed->output, start)) {
            own->exists &= exists;
            own->listed++;
            return true;
        }
        pb_text_truncate(&own->text, start);
    }
    pb_write_fraction(&own->text, own->value);
    add_fixed_text(own, index + 1);
    if (!is_query &&
        (!c->claimed->output.length || agrees_from(&own->text, &c->claimed->output, start)))
        return true;
    if (own->listed == answers->count && is_query)
        return pb_certificate_object(c->certificate, "the model has more answers");
    return is_next || own->listed == answers->count ? object_to_output(c)
                                                    : object_to_answer(c, own);
}

static bool confirm_output(bool *exists, confirmer *c, const pb_printout *printout, pb_context *ctx)
{
    if (c->asked != c->claimed->queries.count)
        return pb_certificate_object(c->certificate, "the model asks fewer queries");
    own_output own = {printout, pb_text_empty(ctx), .exists = true};
    fmpq_init(own.value);
    add_fixed_text(&own, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < printout->answers.count; i++)
        ok = confirm_answer(c, &own, i, ctx);
    if (!own.exists)
        pb_text_truncate(&own.text, 0);
    const pb_text *claimed = &c->claimed->output;
    ok = ok && !own.text.failed &&
         ((own.text.length == claimed->length && agrees_from(&own.text, claimed, 0)) ||
          object_to_output(c)) &&
         (own.listed == c->claimed->answers.count || object_to_answer(c, &own));
    *exists = own.exists;
    fmpq_clear(own.value);
    pb_text_clear(&own.text);
    return ok;
}

bool pb_confirm_case(bool *has_output, pb_certificate *certificate, pb_run *run, pb_namer *namer)
{
    /* Printing takes no floats. */
    static const pb_source_methods methods = {
        .exact = exact, .residues = residues, .enclosures = enclosures};
    pb_context *ctx = certificate->scanner.ctx;
    confirmer c = {.certificate = certificate, .claimed = &certificate->current};
    fmpq_init(c.number);
    pb_printout printout;
    bool ok = pb_printout_init(&printout, (pb_source){&methods, &c}, ctx) &&
              pb_match_chain(&c.matching, certificate, run, namer) &&
              pb_run_output(&printout, run, (pb_asker){.ask = ask, .self = &c}, NULL, ctx) &&
              confirm_output(has_output, &c, &printout, ctx);
    pb_printout_clear(&printout, ctx);
    pb_matching_clear(&c.matching, ctx);
    fmpq_clear(c.number);
    return ok;
}
