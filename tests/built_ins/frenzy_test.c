#include "support/testing.h"

#include <string.h>

#include "built_ins/frenzy/plan.h"
#include "built_ins/frenzy/search.h"
#include "built_ins/frenzy_oracle.h"
#include "number/float.h"

enum { MOST = PB_FRENZY_MAX_MINIONS, BILLION = 1000000000 };

/* Primes and composites, with and without the denominators' primes, on each side of a word. */
static const char *const MODULI[] = {"998244353",
                                     "2",
                                     "7",
                                     "11",
                                     "12",
                                     "49",
                                     "1001",
                                     "72057594037927931",
                                     "18446744073709551557",
                                     "18446744073709551616",
                                     "1190988567223284622122089011126188689093"};

/* Attacks 1..n and healths 7..n+6. */
static pb_frenzy ladder(size_t count)
{
    pb_frenzy frenzy = {.count = count};
    for (size_t i = 0; i < count; i++) {
        frenzy.attack[i] = (int64_t)i + 1;
        frenzy.health[i] = (int64_t)i + 7;
    }
    return frenzy;
}

static pb_source open_source(const pb_frenzy *frenzy, pb_context *ctx)
{
    pb_source source;
    assert_ok(pb_frenzy_source(&source, frenzy, ctx), ctx);
    return source;
}

static bool solve(fmpq *values, const pb_frenzy *frenzy, pb_context *ctx)
{
    pb_source source = open_source(frenzy, ctx);
    bool ok = source.methods->exact(values, source.self, 0, frenzy->count, ctx);
    source.methods->destroy(source.self, ctx);
    return ok;
}

/* The run may give up only where some value has no residue. */
static void check_residues(pb_source source, const fmpq *expected, size_t count, const char *digits,
                           pb_context *ctx)
{
    fmpz *values = _fmpz_vec_init(count), *wanted = _fmpz_vec_init(count);
    fmpz_t modulus;
    fmpz_init(modulus);
    fmpz_set_str(modulus, digits, 10);
    bool exist = true;
    for (size_t i = 0; i < count; i++)
        exist = exist && fmpq_mod_fmpz(&wanted[i], &expected[i], modulus);
    assert_int_equal(source.methods->residues(values, source.self, 0, count, modulus, ctx), exist);
    if (exist)
        assert_true(_fmpz_vec_equal(values, wanted, count));
    else
        assert_failure(ctx, PB_ZERO_DIVISOR, "shares a factor");
    fmpz_clear(modulus);
    _fmpz_vec_clear(values, count);
    _fmpz_vec_clear(wanted, count);
}

static void check_approximations(pb_source source, const fmpq *expected, size_t count,
                                 pb_context *ctx)
{
    pb_float floats[MOST];
    arb_ptr balls = _arb_vec_init(count);
    assert_ok(source.methods->floats(floats, source.self, 0, count, ctx), ctx);
    assert_ok(source.methods->enclosures(balls, source.self, 0, count, 100, ctx), ctx);
    for (size_t i = 0; i < count; i++) {
        assert_true(arb_contains_fmpq(&balls[i], &expected[i]));
        assert_true(arb_rel_accuracy_bits(&balls[i]) >= 100);
        assert_true(floats[i].a_priori && floats[i].bound < 1e-11);
        enclose_float(&balls[i], floats[i]);
        assert_true(arb_contains_fmpq(&balls[i], &expected[i]));
    }
    _arb_vec_clear(balls, count);
}

static void check_every_arithmetic(const pb_frenzy *frenzy, const fmpq *expected, pb_context *ctx)
{
    size_t count = frenzy->count;
    fmpq *values = _fmpq_vec_init(count);
    pb_source source = open_source(frenzy, ctx);
    assert_ok(source.methods->exact(values, source.self, 0, count, ctx), ctx);
    for (size_t i = 0; i < count; i++)
        assert_true(fmpq_equal(&values[i], &expected[i]));
    for (size_t i = 0; i < PB_COUNT(MODULI); i++)
        check_residues(source, expected, count, MODULI[i], ctx);
    check_approximations(source, expected, count, ctx);
    source.methods->destroy(source.self, ctx);
    _fmpq_vec_clear(values, count);
}

static void check_against_oracle(const pb_frenzy *frenzy, pb_context *ctx)
{
    fmpq *expected = _fmpq_vec_init(frenzy->count);
    frenzy_oracle(expected, frenzy);
    check_every_arithmetic(frenzy, expected, ctx);
    _fmpq_vec_clear(expected, frenzy->count);
}

static void known_values(void **state)
{
    fmpq *values = _fmpq_vec_init(MOST);
    pb_frenzy both_die = {2, {7, 3}, {3, 3}}, six = ladder(6);
    pb_context *ctx = *state;
    assert_ok(solve(values, &both_die, ctx), ctx);
    assert_fraction(&values[0], "0");
    assert_fraction(&values[1], "0");
    assert_ok(solve(values, &six, ctx), ctx);
    assert_fraction(&values[0], "254960209/648000000");
    _fmpq_vec_clear(values, MOST);
}

static void edge_boards(void **state)
{
    const pb_frenzy boards[] = {
        {1, {0}, {1}},
        {1, {BILLION}, {BILLION}},
        {3, {0, 0, 0}, {1, 1, BILLION}},
        {4, {0, 0, 1, 2}, {1, 2, 1, 3}},
        {3, {BILLION, BILLION, BILLION}, {BILLION, BILLION, BILLION}},
        {4, {BILLION - 1, BILLION - 1, 1, BILLION}, {BILLION, BILLION, BILLION, 1}},
        {4, {1, 2, 3, 4}, {BILLION, 13, 12, 1}},
        {5, {3, 3, 3, 3, 3}, {4, 5, 6, 7, 1}},
        {6, {1, 1, 1, 1, 1, 1}, {3, 3, 3, 3, 3, 3}},
        {7, {2, 1, 2, 1, 2, 1, 2}, {3, 2, 3, 2, 3, 2, 3}},
        {9, {1, 2, 3, 4, 5, 6, 7, 8, 0}, {1, 1, 1, 1, 2, 2, 2, 3, 1}},
        {12, {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2}},
    };
    for (size_t i = 0; i < PB_COUNT(boards); i++)
        check_against_oracle(&boards[i], *state);
}

static void random_boards(void **state)
{
    static const int64_t ranges[][2] = {{1, 3}, {3, 6}, {6, 6}, {6, 20}, {BILLION / 2, BILLION}};
    uint64_t seed = 1;
    for (size_t round = 0; round < 150; round++) {
        const int64_t *most = ranges[round % PB_COUNT(ranges)];
        pb_frenzy frenzy = {.count = random_between(&seed, 2, round < 10 ? 6 : 5)};
        for (size_t i = 0; i < frenzy.count; i++) {
            bool twin = i > 0 && random_between(&seed, 0, 3) == 0;
            frenzy.attack[i] = twin ? frenzy.attack[i / 2] : random_between(&seed, 0, most[0]);
            frenzy.health[i] = twin ? frenzy.health[i / 2] : random_between(&seed, 1, most[1]);
        }
        check_against_oracle(&frenzy, *state);
    }
}

static void a_board_played_in_several_passes(void **state)
{
    pb_context *ctx = *state;
    const pb_frenzy frenzy = {7, {2, 2, 2, 2, 2, 2, 1}, {3, 5, 7, 9, 11, 2, 1}};
    pb_frenzy_plan plan;
    assert_ok(pb_frenzy_make_plan(&plan, &frenzy, ctx), ctx);
    assert_true(plan.count > 1);
    check_against_oracle(&frenzy, ctx);
}

/* One search over at most six minions, with its keys spread over `key_words`. */
static void check_search(const pb_frenzy *frenzy, unsigned watched, unsigned key_words,
                         pb_context *ctx)
{
    const ulong denominator = UINT64_C(720) * 60 * 60 * 60 * 60 * 60 * 60;
    pb_frenzy_board board;
    assert_ok(pb_frenzy_board_init(&board, frenzy, watched, ctx), ctx);
    uint64_t start = board.start[0];
    board.key_words = key_words;
    board.start[0] = 0;
    for (unsigned i = 0; i < frenzy->count; i++) {
        pb_frenzy_slot *slot = &board.slots[i];
        slot->word = i % key_words;
        board.start[slot->word] |= start & (uint64_t)slot->mask << slot->shift;
    }
    ulong survivors[MOST] = {0};
    pb_frenzy_arithmetic integers = {.type = PB_FRENZY_INTEGERS, .words = 1};
    assert_ok(pb_frenzy_search(survivors, &board, &denominator, &integers, 0, 1, ctx), ctx);
    fmpq *expected = _fmpq_vec_init(frenzy->count);
    frenzy_oracle(expected, frenzy);
    for (size_t i = 0; i < frenzy->count; i++) {
        unsigned kind = board.kind_of_minion[i];
        fmpq_mul_ui(&expected[i], &expected[i], denominator * board.kinds[kind].count);
        if (watched >> i & 1)
            assert_true(fmpq_equal_ui(&expected[i], survivors[kind]));
    }
    _fmpq_vec_clear(expected, frenzy->count);
    pb_frenzy_board_clear(&board, ctx);
}

/* The boards that need pooling or long keys are beyond the oracle, so small ones are given them. */
static void any_watched_set_and_key_length(void **state)
{
    uint64_t seed = 2;
    for (unsigned round = 0; round < 150; round++) {
        pb_frenzy frenzy = {.count = random_between(&seed, 3, round < 10 ? 6 : 5)};
        for (size_t i = 0; i < frenzy.count; i++) {
            frenzy.attack[i] = random_between(&seed, round % 2, 2);
            frenzy.health[i] = random_between(&seed, 1, 9);
        }
        unsigned watched = random_between(&seed, 1, (1 << frenzy.count) - 1);
        check_search(&frenzy, watched, 1 + round % 3, *state);
    }
}

/* When every exchange kills both, the minions fall in pairs and an odd one is left over. */
static void full_boards_of_equals(void **state)
{
    fmpq *expected = _fmpq_vec_init(MOST);
    for (size_t count = MOST - 1; count <= MOST; count++) {
        pb_frenzy frenzy = {.count = count};
        for (size_t i = 0; i < count; i++) {
            frenzy.attack[i] = 6 + (int64_t)i;
            frenzy.health[i] = 1 + (int64_t)i % 6;
            fmpq_set_si(&expected[i], count % 2, count);
        }
        check_every_arithmetic(&frenzy, expected, *state);
    }
    _fmpq_vec_clear(expected, MOST);
}

/* Beyond the oracle's reach, and with the longest numerators. */
static void arithmetics_agree_on_a_full_board(void **state)
{
    pb_context *ctx = *state;
    pb_frenzy frenzy = {.count = MOST};
    for (size_t i = 0; i < MOST; i++) {
        frenzy.attack[i] = i < 11 ? 1 : 2;
        frenzy.health[i] = i < 11 ? 3 : 2;
    }
    fmpq *values = _fmpq_vec_init(MOST);
    assert_ok(solve(values, &frenzy, ctx), ctx);
    check_every_arithmetic(&frenzy, values, ctx);
    _fmpq_vec_clear(values, MOST);
}

static void a_later_range_of_quantities(void **state)
{
    pb_context *ctx = *state;
    pb_frenzy frenzy = {4, {4, 1, 3, 2}, {5, 7, 4, 6}};
    fmpq *expected = _fmpq_vec_init(4), *value = _fmpq_vec_init(1);
    frenzy_oracle(expected, &frenzy);
    pb_source source = open_source(&frenzy, ctx);
    fmpz residue = 0, wanted = 0, modulus = 1000003;
    pb_float rounded;
    arb_ptr ball = _arb_vec_init(1);
    assert_ok(source.methods->exact(value, source.self, 2, 1, ctx), ctx);
    assert_true(fmpq_equal(value, &expected[2]));
    assert_ok(source.methods->residues(&residue, source.self, 2, 1, &modulus, ctx), ctx);
    assert_true(fmpq_mod_fmpz(&wanted, &expected[2], &modulus) && residue == wanted);
    assert_ok(source.methods->enclosures(ball, source.self, 2, 1, 64, ctx), ctx);
    assert_true(arb_contains_fmpq(ball, &expected[2]));
    assert_ok(source.methods->floats(&rounded, source.self, 2, 1, ctx), ctx);
    enclose_float(ball, rounded);
    assert_true(arb_contains_fmpq(ball, &expected[2]));
    source.methods->destroy(source.self, ctx);
    _arb_vec_clear(ball, 1);
    _fmpq_vec_clear(expected, 4);
    _fmpq_vec_clear(value, 1);
}

static void threads_change_nothing(void **state)
{
    pb_context *ctx = *state;
    pb_frenzy frenzy = ladder(7);
    pb_float floats[2][MOST];
    fmpq *values = _fmpq_vec_init(2 * MOST);
    uint64_t work[2];
    for (size_t run = 0; run < 2; run++) {
        ctx->limits.threads = run + 1;
        ctx->work = 0;
        pb_source source = open_source(&frenzy, ctx);
        assert_ok(source.methods->floats(floats[run], source.self, 0, frenzy.count, ctx), ctx);
        source.methods->destroy(source.self, ctx);
        assert_ok(solve(values + run * MOST, &frenzy, ctx), ctx);
        work[run] = ctx->work;
    }
    assert_int_equal(work[0], work[1]);
    for (size_t i = 0; i < frenzy.count; i++) {
        assert_true(floats[0][i].value == floats[1][i].value);
        assert_true(floats[0][i].bound == floats[1][i].bound);
        assert_true(fmpq_equal(&values[i], &values[MOST + i]));
    }
    _fmpq_vec_clear(values, 2 * MOST);
}

static void assert_refused(pb_frenzy frenzy, pb_limits limits, pb_failure failure,
                           const char *words, pb_context *ctx)
{
    fmpq *values = _fmpq_vec_init(MOST);
    pb_limits usual = ctx->limits;
    ctx->limits = limits;
    ctx->work = 0;
    assert_false(solve(values, &frenzy, ctx));
    assert_failure(ctx, failure, words);
    assert_int_equal(ctx->memory, 0);
    ctx->limits = usual;
    _fmpq_vec_clear(values, MOST);
}

static void limits_are_kept(void **state)
{
    pb_context *ctx = *state;
    pb_limits states = ctx->limits, work = ctx->limits, memory = ctx->limits, time = ctx->limits;
    states.states = 20000;
    assert_refused(ladder(14), states, PB_LIMIT_STATES, "this board needs about", ctx);
    assert_refused(ladder(7), states, PB_LIMIT_STATES, "--max-states", ctx);
    work.work = 1000000;
    assert_refused(ladder(9), work, PB_LIMIT_WORK, "--max-work", ctx);
    for (memory.memory = 500; memory.memory < 2000000; memory.memory += memory.memory / 2)
        assert_refused(ladder(8), memory, PB_LIMIT_MEMORY, "--max-memory", ctx);
    time.seconds = 1e-9;
    assert_refused(ladder(9), time, PB_LIMIT_TIME, "--timeout", ctx);
}

static void cancel_on_progress(void *ctx, const char *task, uint64_t done, uint64_t total)
{
    if (strlen(task) > 0 && done <= total)
        pb_cancel(ctx);
}

static void progress_is_reported_and_can_cancel(void **state)
{
    pb_context *ctx = *state;
    ctx->on_progress = cancel_on_progress;
    ctx->progress_data = ctx;
    assert_refused(ladder(11), ctx->limits, PB_CANCELLED, "cancelled", ctx);
}

static void bad_boards(void **state)
{
    const struct {
        pb_frenzy frenzy;
        const char *words;
    } cases[] = {
        {{0, {0}, {0}}, "0 minions"},
        {{MOST + 1, {0}, {0}}, "15 minions"},
        {{2, {1, -1}, {1, 1}}, "attack of minion 2 is -1"},
        {{1, {BILLION + 1}, {1}}, "attack of minion 1 is 1000000001"},
        {{1, {1}, {0}}, "health of minion 1 is 0"},
        {{1, {1}, {BILLION + 1}}, "health of minion 1 is 1000000001"},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        pb_source source;
        assert_false(pb_frenzy_source(&source, &cases[i].frenzy, *state));
        assert_failure(*state, PB_BAD_INPUT, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(known_values),
        context_test(edge_boards),
        context_test(random_boards),
        context_test(a_board_played_in_several_passes),
        context_test(any_watched_set_and_key_length),
        context_test(full_boards_of_equals),
        context_test(arithmetics_agree_on_a_full_board),
        context_test(a_later_range_of_quantities),
        context_test(threads_change_nothing),
        context_test(limits_are_kept),
        context_test(progress_is_reported_and_can_cancel),
        context_test(bad_boards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
