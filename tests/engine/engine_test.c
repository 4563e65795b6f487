/* Chains with known answers: structure, decisions, extreme values, sharing and refusals. */
#include <math.h>

#include "engine/agreement.h"
#include "engine/chains.h"

static const fmpq ONES[] = {{1, 1}, {1, 1}};
static const uint32_t FIRST_CELL = 0;

typedef struct {
    pb_chain chain;
    pb_engine *engine;
    fmpq truths[2];
} example;

static pb_chain *start(example *e, pb_context *ctx)
{
    *e = (example){.truths = {{0, 1}, {0, 1}}};
    assert_ok(pb_chain_init(&e->chain, ctx), ctx);
    return &e->chain;
}

static void ask(example *e, pb_query query, pb_context *ctx)
{
    if (!e->engine)
        e->engine = pb_engine_new(&e->chain, ctx);
    assert_ok(e->engine && pb_engine_ask(e->engine, &query, ctx), ctx);
}

static void finish(example *e, pb_context *ctx)
{
    if (e->engine)
        pb_engine_source(e->engine).methods->destroy(e->engine, ctx);
    pb_chain_clear(&e->chain, ctx);
    fmpq_clear(e->truths);
    fmpq_clear(e->truths + 1);
}

static pb_query probability_of(const pb_state *ending)
{
    return (pb_query){.ending_count = 1, .endings = ending, .values = ONES};
}

static pb_query of_first_cell(pb_statistic statistic)
{
    return (pb_query){
        .statistic = statistic, .factor_count = 1, .cells = &FIRST_CELL, .factors = ONES};
}

static void add_fork(pb_chain *chain, pb_state one, fmpz weight, pb_state other, fmpz other_weight,
                     uint32_t update, pb_context *ctx)
{
    add_state(chain, PB_STATE_CHANCE, 2, (pb_state[]){one, other}, (fmpz[]){weight, other_weight},
              (uint32_t[]){update, update}, ctx);
}

static pb_float float_of(const example *e, size_t quantity, pb_context *ctx)
{
    pb_float value;
    assert_ok(pb_engine_source(e->engine).methods->floats(&value, e->engine, quantity, 1, ctx),
              ctx);
    return value;
}

static void rolls_until_a_six(void **state)
{
    example e;
    pb_chain *chain = start(&e, *state);
    add_fork(chain, 0, 5, 1, 1, add_update(chain, 0, 1, *state), *state);
    add_ending(chain, *state);
    ask(&e, of_first_cell(PB_EXPECTATION), *state);
    ask(&e, of_first_cell(PB_VARIANCE), *state);
    assert_all_arithmetics(e.engine, (fmpq[]){{6, 1}, {30, 1}}, 2, 0, *state);
    assert_true(float_of(&e, 0, *state).a_priori);
    const pb_structure *structure = pb_engine_structure(e.engine);
    assert_int_equal(structure->components, 2);
    assert_int_equal(structure->cycles, 1);
    assert_int_equal(structure->largest_cycle, 1);
    assert_false(structure->may_never_end || structure->always_discarded);
    finish(&e, *state);
}

static void a_process_that_ends_at_once(void **state)
{
    example e;
    add_ending(start(&e, *state), *state);
    ask(&e, probability_of(&(pb_state){0}), *state);
    ask(&e, of_first_cell(PB_VARIANCE), *state);
    assert_all_arithmetics(e.engine, (fmpq[]){{1, 1}, {0, 1}}, 2, 0, *state);
    finish(&e, *state);
}

/* A trap keeps its runs, so beside one a discard does not take them all. */
static void discarding_every_run(void **state)
{
    pb_context *ctx = *state;
    for (pb_state loop = 0; loop < 2; loop++) {
        example e;
        pb_chain *chain = start(&e, ctx);
        add_fork(chain, 1, 1, 2, 1, PB_NO_UPDATE, ctx);
        add_state(chain, PB_STATE_CHANCE, 1, &loop, NULL, NULL, ctx);
        add_state(chain, PB_STATE_DISCARDED, 0, NULL, NULL, NULL, ctx);
        e.engine = pb_engine_new(chain, ctx);
        assert_ok(e.engine, ctx);
        bool has_trap = loop == 1;
        assert_int_equal(pb_engine_structure(e.engine)->always_discarded, !has_trap);
        assert_int_equal(pb_engine_ask(e.engine, &(pb_query){0}, ctx), has_trap);
        if (has_trap)
            assert_all_arithmetics(e.engine, e.truths, 1, 0, ctx);
        else
            assert_failure(ctx, PB_NO_ANSWER, "every run is discarded");
        finish(&e, ctx);
    }
}

/* Either take 3 and end at state 2, or flip coins for 2 each until heads and end at 2 or 3. */
static void decisions_in_every_arithmetic(void **state)
{
    pb_context *ctx = *state;
    example e;
    pb_chain *chain = start(&e, ctx);
    uint32_t two = add_update(chain, 0, 2, ctx), three = add_update(chain, 0, 3, ctx);
    add_state(chain, PB_STATE_CHOOSE, 2, (pb_state[]){2, 1}, NULL, (uint32_t[]){three, 0}, ctx);
    add_state(chain, PB_STATE_CHANCE, 3, (pb_state[]){1, 2, 3}, (fmpz[]){3, 1, 2},
              (uint32_t[]){two, two, two}, ctx);
    add_ending(chain, ctx);
    add_ending(chain, ctx);
    const pb_state ending = 3;
    pb_query queries[] = {of_first_cell(PB_EXPECTATION), probability_of(&ending)};
    for (pb_goal goal = PB_GOAL_MAX; goal <= PB_GOAL_MIN; goal++) {
        for (size_t i = 0; i < PB_COUNT(queries); i++) {
            queries[i].goal = goal;
            ask(&e, queries[i], ctx);
        }
    }
    assert_all_arithmetics(e.engine, (fmpq[]){{4, 1}, {2, 3}, {3, 1}, {0, 1}}, 4, 1e3, ctx);
    assert_true(has_used(e.engine, "evaluate the optimal strategy", ctx));
    assert_int_equal(pb_engine_source(e.engine).methods->shape(e.engine, 3), PB_EXACTLY_ZERO);
    assert_false(pb_engine_ask(e.engine, &(pb_query){0}, ctx));
    assert_failure(ctx, PB_NO_ANSWER, "max_prob");
    finish(&e, ctx);
}

/* State `length` is reached by that many successes in a row, and the next by any failure. */
static void add_streak(pb_chain *chain, pb_state length, fmpz odds, pb_context *ctx)
{
    for (pb_state i = 0; i < length; i++)
        add_fork(chain, i + 1, 1, length + 1, odds, PB_NO_UPDATE, ctx);
    add_ending(chain, ctx);
    add_ending(chain, ctx);
}

static void probabilities_below_every_double(void **state)
{
    for (pb_state length = 305; length < 1000; length += length < 330 ? 3 : 600) {
        example e;
        add_streak(start(&e, *state), length, 9, *state);
        ask(&e, probability_of(&length), *state);
        ask(&e, probability_of(&(pb_state){length + 1}), *state);
        fmpq_pow_si(e.truths, &(fmpq){1, 10}, length);
        fmpq_sub(e.truths + 1, ONES, e.truths);
        assert_exact(e.engine, e.truths, 2, *state);
        assert_enclosed(e.engine, e.truths, 2, 80, 0, *state);
        assert_floats(e.engine, e.truths, 2, 1e-11, 1e-300, *state);
        assert_true(float_of(&e, 0, *state).a_priori);
        finish(&e, *state);
    }
}

/* Haddad and Monmege's chain: a run takes a side, and must then win `length` flips in a row or
 * start again. It ends on the first side with probability 7/10, after about 2^length steps. */
static void add_haddad_monmege(pb_chain *chain, pb_state length, pb_context *ctx)
{
    uint32_t step = add_update(chain, 0, 1, ctx);
    add_fork(chain, 1, 7, 2, 3, step, ctx);
    for (pb_state i = 1; i <= 2 * length; i++)
        add_fork(chain, i + 2, 1, 0, 1, step, ctx);
    add_ending(chain, ctx);
    add_ending(chain, ctx);
}

static void a_cycle_that_is_seldom_left(void **state)
{
    static const pb_state lengths[] = {300, 1020, 1030, 1070, 1200};
    for (size_t i = 0; i < PB_COUNT(lengths); i++) {
        example e;
        add_haddad_monmege(start(&e, *state), lengths[i], *state);
        ask(&e, probability_of(&(pb_state){2 * lengths[i] + 1}), *state);
        ask(&e, of_first_cell(PB_EXPECTATION), *state);
        fmpq_set_si(e.truths, 7, 10);
        fmpq_mul_2exp(e.truths + 1, &(fmpq){3, 1}, lengths[i]);
        fmpq_sub_si(e.truths + 1, e.truths + 1, 2);
        assert_exact(e.engine, e.truths, 2, *state);
        assert_enclosed(e.engine, e.truths, 2, 80, 0, *state);
        if (lengths[i] < 1024)
            assert_floats(e.engine, e.truths, 2, 1e-9, 0, *state);
        else
            assert_true(isinf(float_of(&e, 0, *state).bound));
        finish(&e, *state);
    }
}

/* Paying 2^1000 at a chance of 2^-1100 is worth 2^-100, which binary64 misses entirely. */
static void an_underflow_that_matters(void **state)
{
    example e;
    const pb_state length = 1100;
    add_streak(start(&e, *state), length, 1, *state);
    fmpq_mul_2exp(e.truths + 1, ONES, 1000);
    fmpq_div_2exp(e.truths, ONES, 100);
    ask(&e,
        (pb_query){PB_EXPECTATION, .ending_count = 1, .endings = &length, .values = e.truths + 1},
        *state);
    assert_floats(e.engine, e.truths, 1, 1e-28, 1, *state);
    pb_float value = float_of(&e, 0, *state);
    assert_true(value.value == 0 && !value.a_priori);
    finish(&e, *state);
}

/* From state i, a walk ends at state `count` + i or goes on, and counts its step in cell i. */
static void many_queries_share_a_pass(void **state)
{
    pb_context *ctx = *state;
    example e;
    pb_chain *chain = start(&e, ctx);
    const pb_state count = 2000;
    for (pb_state i = 0; i < count; i++)
        add_fork(chain, i + 1 < count ? i + 1 : count + i, count - i, count + i, 1,
                 add_update(chain, i, 1, ctx), ctx);
    for (pb_state i = 0; i < count; i++)
        add_ending(chain, ctx);
    for (pb_state i = 0; i < count - 1; i++) {
        pb_query visits = of_first_cell(PB_EXPECTATION);
        visits.cells = &i;
        ask(&e, probability_of(&(pb_state){count + i}), ctx);
        ask(&e, visits, ctx);
        pb_source source = pb_engine_source(e.engine);
        assert_ok(source.methods->exact(e.truths, e.engine, 2 * (size_t)i, 2, ctx), ctx);
        assert_true(fmpq_equal(e.truths, &(fmpq){1, count + 1}));
        fmpq_set_si(e.truths, count + 1 - i, count + 1);
        assert_true(fmpq_equal(e.truths, e.truths + 1));
    }
    assert_in_range(ctx->work, count, 1000 * count);
    finish(&e, ctx);
}

static void limits_refuse_early_and_leave_the_engine_usable(void **state)
{
    pb_context *ctx = *state;
    example e;
    const pb_state length = 5000;
    const fmpz odds = ((fmpz)1 << 60) + 2;
    add_streak(start(&e, ctx), length, odds, ctx);
    ask(&e, probability_of(&length), ctx);
    pb_source source = pb_engine_source(e.engine);
    pb_limits limits = ctx->limits;

    ctx->limits.work = 1000000;
    assert_false(source.methods->exact(e.truths, e.engine, 0, 1, ctx));
    assert_failure(ctx, PB_LIMIT_WORK, "the exact answer needs about");
    ctx->limits = limits;

    ctx->limits.memory = ctx->memory + 200000;
    assert_false(source.methods->exact(e.truths, e.engine, 0, 1, ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "the exact answer needs about");
    ctx->limits = limits;

    fmpq_pow_si(e.truths, &(fmpq){1, odds + 1}, length);
    assert_exact(e.engine, e.truths, 1, ctx);
    finish(&e, ctx);
}

static bool run_everything(const pb_chain *chain, const pb_query *query, pb_context *ctx)
{
    pb_engine *engine = pb_engine_new(chain, ctx);
    const pb_source_methods *methods = pb_engine_source(engine).methods;
    fmpq_t fraction;
    arb_t ball;
    fmpz residue = 0;
    const fmpz modulus = 998244353;
    pb_float value;
    fmpq_init(fraction);
    arb_init(ball);
    bool ok = engine && pb_engine_ask(engine, query, ctx) &&
              methods->exact(fraction, engine, 0, 1, ctx) &&
              methods->residues(&residue, engine, 0, 1, &modulus, ctx) &&
              methods->floats(&value, engine, 0, 1, ctx) &&
              methods->enclosures(ball, engine, 0, 1, 200, ctx);
    assert_true(!ok || arb_contains_fmpq(ball, fraction));
    fmpq_clear(fraction);
    arb_clear(ball);
    pb_engine_free(engine, ctx);
    return ok;
}

static void any_memory_limit_is_met_cleanly(void **state)
{
    pb_context *ctx = *state;
    pb_chain chain;
    held_query held;
    uint64_t seed = 11;
    chain_style style = {.blocks = 2, .block_size = 18, .cycles = true, .losses = true};
    random_chain(&chain, style, &seed, ctx);
    random_query(&held, &chain, PB_VARIANCE, &seed);
    uint64_t before = ctx->limits.memory = ctx->memory;
    for (; !run_everything(&chain, &held.query, ctx); ctx->limits.memory += 48) {
        assert_failure(ctx, PB_LIMIT_MEMORY, "--max-memory");
        assert_int_equal(ctx->memory, before);
    }
    assert_true(ctx->limits.memory > before);
    pb_chain_clear(&chain, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(rolls_until_a_six),
        context_test(a_process_that_ends_at_once),
        context_test(discarding_every_run),
        context_test(decisions_in_every_arithmetic),
        context_test(probabilities_below_every_double),
        context_test(a_cycle_that_is_seldom_left),
        context_test(an_underflow_that_matters),
        context_test(many_queries_share_a_pass),
        context_test(limits_refuse_early_and_leave_the_engine_usable),
        context_test(any_memory_limit_is_met_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
