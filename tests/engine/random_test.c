/* Every arithmetic against a dense rational oracle, on seeded random chains. */
#include <math.h>

#include "engine/agreement.h"
#include "engine/chains.h"

enum { QUERIES = 7 };

typedef struct {
    pb_chain chain;
    pb_engine *engine;
    fmpq truths[QUERIES];
    size_t count;
    double scale; /* of what may cancel in a score */
} trial;

static void check_shape(const trial *t, const pb_query *query)
{
    const fmpq *truth = t->truths + t->count;
    pb_shape shape = pb_engine_source(t->engine).methods->shape(t->engine, t->count);
    if (query->statistic != PB_PROBABILITY)
        assert_true(shape == PB_ANY_NUMBER || (shape == PB_EXACTLY_ZERO && fmpq_is_zero(truth)));
    else if (fmpq_is_zero(truth))
        assert_int_equal(shape, PB_EXACTLY_ZERO);
    else
        assert_int_equal(shape, fmpq_is_one(truth) ? PB_EXACTLY_ONE : PB_BETWEEN_ZERO_AND_ONE);
}

static void ask_random_query(trial *t, pb_statistic statistic, uint64_t *seed, pb_context *ctx)
{
    held_query held;
    random_query(&held, &t->chain, statistic, seed);
    fmpq *truth = t->truths + t->count;
    if (!oracle_value(truth, &t->chain, &held.query)) {
        assert_false(pb_engine_ask(t->engine, &held.query, ctx));
        assert_failure(ctx, PB_NO_ANSWER, "may never end");
        return;
    }
    assert_ok(pb_engine_ask(t->engine, &held.query, ctx), ctx);
    check_shape(t, &held.query);
    t->scale = fmax(t->scale, pow(fmpq_get_d(truth), 2));
    t->count++;
}

static void start_trial(trial *t, chain_style style, uint64_t *seed, pb_context *ctx)
{
    *t = (trial){.scale = 100};
    style.traps = random_between(seed, 0, 4) == 0;
    style.discards = random_between(seed, 0, 1);
    style.losses = random_between(seed, 0, 1);
    random_chain(&t->chain, style, seed, ctx);
    t->engine = pb_engine_new(&t->chain, ctx);
    assert_ok(t->engine, ctx);
    assert_int_equal(pb_engine_structure(t->engine)->may_never_end, style.traps);
    for (size_t i = 0; i < QUERIES; i++) {
        fmpq_init(t->truths + i);
        ask_random_query(t, (pb_statistic)(i % 3), seed, ctx);
        /* Some questions come after a pass has been made. */
        if (i == 1)
            assert_exact(t->engine, t->truths, t->count, ctx);
    }
}

static void finish_trial(trial *t, pb_context *ctx)
{
    for (size_t i = 0; i < QUERIES; i++)
        fmpq_clear(t->truths + i);
    pb_engine_free(t->engine, ctx);
    pb_chain_clear(&t->chain, ctx);
}

/* A fair share of the trials must use the method that `words` name. */
static void run_trials(chain_style style, size_t trials, const char *words, pb_context *ctx)
{
    uint64_t seed = style.block_size * 1000 + style.weight_bits;
    size_t uses = 0;
    for (size_t i = 0; i < trials; i++) {
        trial t;
        start_trial(&t, style, &seed, ctx);
        assert_all_arithmetics(t.engine, t.truths, t.count, t.scale, ctx);
        uses += has_used(t.engine, words, ctx);
        finish_trial(&t, ctx);
    }
    assert_true(4 * uses > trials);
}

static void chains_without_cycles(void **state)
{
    run_trials((chain_style){.blocks = 1, .block_size = 12, .weight_bits = 3}, 60, "visits",
               *state);
    run_trials((chain_style){.blocks = 1, .block_size = 16, .weight_bits = 70}, 8, "moments",
               *state);
}

static void tiny_cycles(void **state)
{
    for (size_t size = 1; size <= 4; size++) {
        chain_style style = {.blocks = 3, .block_size = size, .cycles = true, .weight_bits = 3};
        run_trials(style, 30, "inverses", *state);
        style.weight_bits = 80;
        run_trials(style, 4, "inverses", *state);
    }
}

static void large_cycles(void **state)
{
    chain_style style = {.blocks = 2, .block_size = 20, .cycles = true, .weight_bits = 4};
    run_trials(style, 8, "lifting", *state);
    style = (chain_style){.blocks = 1, .block_size = 14, .cycles = true, .weight_bits = 70};
    run_trials(style, 6, "lifting", *state);
}

static void repeated_cycles(void **state)
{
    chain_style style = {
        .blocks = 4, .block_size = 10, .equal_blocks = true, .cycles = true, .weight_bits = 2};
    run_trials(style, 8, "inverses", *state);
}

/* Small and composite moduli must give the residue or a zero divisor, and do give both. */
static void awkward_moduli(void **state)
{
    pb_context *ctx = *state;
    static const char *const moduli[] = {"101", "10403", "1018081", "18446744073709551557",
                                         "1863121151444664707257"};
    uint64_t seed = 7;
    size_t runs[PB_COUNT(moduli)] = {0}, trials = 100;
    for (size_t i = 0; i < trials; i++) {
        trial t;
        chain_style style = {.blocks = 2, .block_size = 3, .cycles = true, .weight_bits = 7};
        start_trial(&t, style, &seed, ctx);
        for (size_t m = 0; m < PB_COUNT(moduli); m++)
            runs[m] += residues_agree(t.engine, t.truths, t.count, moduli[m], ctx);
        assert_false(residues_agree(t.engine, t.truths, t.count, "1000", ctx));
        finish_trial(&t, ctx);
    }
    assert_in_range(runs[0], trials / 2, trials - 1);
    assert_in_range(runs[1], trials / 2, runs[0]);
    assert_in_range(runs[2], trials / 2, trials);
    assert_int_equal(runs[3], trials);
    assert_int_equal(runs[4], runs[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(chains_without_cycles), context_test(tiny_cycles),
        context_test(large_cycles),          context_test(repeated_cycles),
        context_test(awkward_moduli),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
