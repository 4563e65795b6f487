/* The model's output block is run with the certificate's numbers for its queries. */
#include "crosscheck/certificate/confirm.h"

#include "crosscheck/certificate/lines.h"
#include "number/residue.h"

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
        : !endings_match(c, own, claimed) ? "other payoffs at its endings"
        : !factors_match(c, own, claimed) ? "other factors"
                                          : NULL;
    if (fault)
        return pb_certificate_object(c->certificate, "query %zu: the model has %s", index, fault);
    return pb_spend(ctx, 16 * c->claimed->cells.count);
}

static bool confirm_answers(confirmer *c, const pb_printout *printout, pb_context *ctx)
{
    const pb_numbers *answers = &c->claimed->answers;
    if (c->asked != c->claimed->queries.count)
        return pb_certificate_object(c->certificate, "the model asks fewer queries");
    if (printout->answers.count != answers->count)
        return pb_certificate_object(c->certificate, "the model's number of answers is %zu",
                                     printout->answers.count);
    fmpq_t own;
    fmpq_init(own);
    bool ok = true;
    for (size_t i = 0; ok && i < answers->count; i++)
        ok = pb_formula_exact(own, printout->formula, printout->answers.items[i].term, ctx) &&
             (are_equal(c, own, &answers->items[i]) ||
              pb_certificate_object(c->certificate, "answer %zu is not the model's", i + 1));
    fmpq_clear(own);
    return ok;
}

static bool confirm_output(bool *exists, confirmer *c, const pb_printout *printout, pb_context *ctx)
{
    const pb_text *claimed = &c->claimed->output;
    pb_text own = pb_text_empty(ctx);
    bool ok = pb_certified_output(&own, exists, printout, ctx) &&
              ((own.length == claimed->length &&
                memcmp(pb_text_string(&own), pb_text_string(claimed), own.length) == 0) ||
               pb_certificate_object(c->certificate, "the output is not what the model prints"));
    pb_text_clear(&own);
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
              pb_run_output(&printout, run, (pb_asker){ask, &c}, ctx) &&
              confirm_answers(&c, &printout, ctx) && confirm_output(has_output, &c, &printout, ctx);
    pb_printout_clear(&printout, ctx);
    pb_matching_clear(&c.matching, ctx);
    fmpq_clear(c.number);
    return ok;
}
