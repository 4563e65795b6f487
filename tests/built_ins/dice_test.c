/* Duel and race against their plain state-by-state recurrences. */
#include <math.h>

#include "built_ins/dice/contest.h"
#include "built_ins/dice/tails.h"
#include "built_ins/sources.h"
#include "number/float.h"
#include "support/testing.h"

#include <flint/fmpz_poly.h>

static const char *const MODULI[] = {"998244353",
                                     "2",
                                     "7",
                                     "49",
                                     "1000000",
                                     "3486784401",
                                     "4611686018427387847",
                                     "18446744073709551616",
                                     "170141183460469231731687303715884105727"};

/* first(i, j) and second(i, j): player 1's chance with i and j squares left, by who is to move. */
static void race_oracle(fmpq_t result, const pb_race *race)
{
    slong rows = race->goal - race->start1 + 1, width = race->goal - race->start2 + 1;
    fmpq *first = _fmpq_vec_init(rows * width), *second = _fmpq_vec_init(rows * width);
    fmpq_t share;
    fmpq_init(share);
    for (slong i = 1; i < rows; i++)
        for (slong j = 1; j < width; j++) {
            slong at = i * width + j;
            fmpq_set_si(first + at, PB_MAX(0, race->max1 - i + 1), 1);
            for (slong step = 1; step <= race->max1 && step < i; step++)
                fmpq_add(first + at, first + at, second + at - step * width);
            fmpq_set_si(share, 1, race->max1);
            fmpq_mul(first + at, first + at, share);
            for (slong step = 1; step <= race->max2 && step < j; step++)
                fmpq_add(second + at, second + at, first + at - step);
            fmpq_set_si(share, 1, race->max2);
            fmpq_mul(second + at, second + at, share);
        }
    fmpq_set(result, first + rows * width - 1);
    fmpq_clear(share);
    _fmpq_vec_clear(first, rows * width);
    _fmpq_vec_clear(second, rows * width);
}

/* wins(i, j): fighter 1's chance with healths i and j. */
static void duel_oracle(fmpq_t result, const pb_duel *duel)
{
    slong width = duel->hp2 + 1, size = (duel->hp1 + 1) * width;
    slong live = (duel->max1 + 1) * (duel->max2 + 1) - 1;
    fmpq *wins = _fmpq_vec_init(size);
    fmpq_t sum, share;
    fmpq_init(sum);
    fmpq_init(share);
    fmpq_set_si(share, 1, PB_MAX(live, 1));
    for (slong i = 1; i <= duel->hp1; i++) {
        fmpq_one(wins + i * width);
        for (slong j = 1; j < width; j++) {
            fmpq_zero(sum);
            for (slong taken = 0; taken <= duel->max2 && taken < i; taken++) {
                fmpq_add_si(sum, sum, PB_MAX(0, duel->max1 - j + 1));
                for (slong dealt = !taken; dealt <= duel->max1 && dealt < j; dealt++)
                    fmpq_add(sum, sum, wins + (i - taken) * width + j - dealt);
            }
            fmpq_mul(wins + i * width + j, sum, share);
        }
    }
    fmpq_set(result, wins + size - 1);
    fmpq_clear(sum);
    fmpq_clear(share);
    _fmpq_vec_clear(wins, size);
}

/* Only a factor of `outcomes` may stop a modular run. */
static void check_residues(pb_source source, const fmpq_t truth, slong outcomes, pb_context *ctx)
{
    fmpz_t modulus, residue, common;
    fmpz_init(modulus);
    fmpz_init(residue);
    fmpz_init(common);
    for (size_t i = 0; i < PB_COUNT(MODULI); i++) {
        fmpz_set_str(modulus, MODULI[i], 10);
        if (source.methods->residues(residue, source.self, 0, 1, modulus, ctx)) {
            assert_true(fmpq_mod_fmpz(common, truth, modulus));
            assert_true(fmpz_equal(residue, common));
        } else {
            assert_failure(ctx, PB_ZERO_DIVISOR, "shares a factor");
            assert_true(n_gcd(outcomes, fmpz_fdiv_ui(modulus, outcomes)) > 1);
        }
    }
    fmpz_clear(modulus);
    fmpz_clear(residue);
    fmpz_clear(common);
}

static void check_approximations(pb_source source, const fmpq_t truth, pb_context *ctx)
{
    arb_t ball;
    arb_init(ball);
    pb_float value;
    assert_ok(source.methods->floats(&value, source.self, 0, 1, ctx), ctx);
    enclose_float(ball, value);
    assert_true(arb_contains_fmpq(ball, truth));
    assert_true(value.a_priori && value.bound <= 1e-11 * value.value + 1e-290);
    assert_ok(source.methods->enclosures(ball, source.self, 0, 1, 64, ctx), ctx);
    assert_true(arb_contains_fmpq(ball, truth));
    assert_true(arb_rel_accuracy_bits(ball) >= 60);
    const pb_contest *contest = source.self;
    for (slong bits = 2; bits <= 200 && contest->shape == PB_BETWEEN_ZERO_AND_ONE; bits *= 10) {
        pb_enclosure_plan plan = pb_plan_enclosure(contest, bits);
        assert_ok(pb_enclose_contest(ball, contest, &plan, ctx), ctx);
        assert_true(arb_contains_fmpq(ball, truth));
        assert_true(arb_rel_accuracy_bits(ball) >= bits - 2);
        /* With too few terms, only the bound on the others keeps the truth inside. */
        plan.first += (plan.last - plan.first) / 6;
        plan.last -= (plan.last - plan.first) / 4;
        assert_ok(pb_enclose_contest(ball, contest, &plan, ctx), ctx);
        assert_true(arb_contains_fmpq(ball, truth));
    }
    arb_clear(ball);
}

/* Destroys the source. */
static void check_source(pb_source source, const fmpq_t truth, slong outcomes, pb_context *ctx)
{
    fmpq_t exact;
    fmpq_init(exact);
    assert_ok(source.methods->exact(exact, source.self, 0, 1, ctx), ctx);
    assert_true(fmpq_equal(exact, truth));
    fmpq_clear(exact);
    check_residues(source, truth, outcomes, ctx);
    check_approximations(source, truth, ctx);
    pb_shape shape = fmpq_is_zero(truth)  ? PB_EXACTLY_ZERO
                     : fmpq_is_one(truth) ? PB_EXACTLY_ONE
                                          : PB_BETWEEN_ZERO_AND_ONE;
    assert_int_equal(source.methods->shape(source.self, 0), shape);
    source.methods->destroy(source.self, ctx);
}

static pb_source race_source(pb_race race, pb_context *ctx)
{
    pb_source source;
    assert_ok(pb_race_source(&source, &race, ctx), ctx);
    return source;
}

static pb_source duel_source(pb_duel duel, pb_context *ctx)
{
    pb_source source;
    assert_ok(pb_duel_source(&source, &duel, ctx), ctx);
    return source;
}

static slong random_die(uint64_t *seed, slong least)
{
    static const slong largest[] = {2, 6, 6, 12, 40, 1000000};
    return random_between(seed, least, largest[random_between(seed, 0, PB_COUNT(largest) - 1)]);
}

static void races_match_the_recurrence(void **state)
{
    uint64_t seed = 1;
    fmpq_t truth;
    fmpq_init(truth);
    for (int round = 0; round < 300; round++) {
        pb_race race = {.goal = random_between(&seed, 1, round % 20 ? 16 : 60)};
        race.start1 = random_between(&seed, 0, (race.goal - 1) / (1 + round % 3));
        race.start2 = random_between(&seed, 0, (race.goal - 1) / (1 + round % 4));
        race.max1 = random_die(&seed, 1);
        race.max2 = random_die(&seed, 1);
        race_oracle(truth, &race);
        check_source(race_source(race, *state), truth, race.max1 * race.max2, *state);
    }
    fmpq_clear(truth);
}

static void duels_match_the_recurrence(void **state)
{
    uint64_t seed = 2;
    fmpq_t truth;
    fmpq_init(truth);
    for (int round = 0; round < 300; round++) {
        pb_duel duel = {.max1 = random_die(&seed, 0)};
        duel.max2 = random_die(&seed, 0);
        duel.hp1 = random_between(&seed, 0, round % 20 == 1 ? 50 : 9);
        duel.hp2 = random_between(&seed, 0, round % 20 == 2 ? 50 : 9);
        duel_oracle(truth, &duel);
        check_source(duel_source(duel, *state), truth, (duel.max1 + 1) * (duel.max2 + 1) - 1,
                     *state);
    }
    fmpq_clear(truth);
}

/* ways(k) is the number of ways for the throws so far to total at most k. */
static void count_oracle(fmpz *counts, pb_count_request request)
{
    fmpz *ways = _fmpz_vec_init(request.most + 1);
    for (slong k = 0; k <= request.most; k++)
        fmpz_one(ways + k);
    for (slong t = 0; t < request.length; t++) {
        fmpz_set(counts + t, ways + request.most);
        for (slong k = request.most; k >= 0; k--) {
            fmpz_zero(ways + k);
            for (slong face = 1; face <= request.faces && face <= k; face++)
                fmpz_add(ways + k, ways + k, ways + k - face);
        }
    }
    _fmpz_vec_clear(ways, request.most + 1);
}

/* False if the ring lacks a division that the method needs. */
static bool check_counts(const fmpz *truth, pb_count_request request, pb_count_method method,
                         const fmpz *modulus, pb_context *ctx)
{
    pb_ring ring;
    pb_ring_init(&ring, modulus);
    pb_count_plan plan = pb_plan_counts_by(method, request, &ring);
    if (isinf(plan.cost.steps))
        return false;
    fmpz *counts = _fmpz_vec_init(request.length), *expected = _fmpz_vec_init(request.length);
    assert_ok(pb_ring_prepare(&ring, plan.largest, ctx), ctx);
    assert_ok(pb_count_throws(counts, &plan, &ring, ctx), ctx);
    _fmpz_vec_set(expected, truth, request.length);
    if (modulus)
        _fmpz_vec_scalar_mod_fmpz(expected, expected, request.length, modulus);
    assert_true(_fmpz_vec_equal(counts, expected, request.length));
    _fmpz_vec_clear(counts, request.length);
    _fmpz_vec_clear(expected, request.length);
    pb_ring_clear(&ring, ctx);
    return true;
}

static void every_method_counts_in_every_ring(void **state)
{
    uint64_t seed = 3;
    fmpz_t modulus;
    fmpz_init(modulus);
    for (int round = 0; round < 80; round++) {
        pb_count_request request = {.most = random_between(&seed, 0, round % 10 ? 30 : 300)};
        request.faces = random_die(&seed, 1);
        request.length = round % 2 ? random_between(&seed, 1, request.most + 2) : request.most + 2;
        fmpz *truth = _fmpz_vec_init(request.length);
        count_oracle(truth, request);
        for (pb_count_method method = 0; method < PB_COUNT_METHODS; method++) {
            assert_true(check_counts(truth, request, method, NULL, *state));
            for (size_t i = 0; i < PB_COUNT(MODULI); i++) {
                fmpz_set_str(modulus, MODULI[i], 10);
                bool ran = check_counts(truth, request, method, modulus, *state);
                assert_true(ran || (i > 0 && method < PB_COUNT_BY_SHIFT));
            }
        }
        _fmpz_vec_clear(truth, request.length);
    }
    fmpz_clear(modulus);
}

/* Destroys the source. */
static void assert_residue(pb_source source, slong expected, pb_context *ctx)
{
    fmpz residue = 0, modulus = 998244353;
    assert_ok(source.methods->residues(&residue, source.self, 0, 1, &modulus, ctx), ctx);
    assert_int_equal(residue, expected);
    source.methods->destroy(source.self, ctx);
}

static void known_values(void **state)
{
    pb_context *ctx = *state;
    fmpq_t truth;
    fmpq_init(truth);
    fmpq_set_si(truth, 11, 27);
    check_source(duel_source((pb_duel){1, 2, 1, 2}, ctx), truth, 3, ctx);
    fmpq_set_si(truth, 351, 400);
    check_source(race_source((pb_race){6, 3, 2, 5, 4}, ctx), truth, 20, ctx);
    fmpq_clear(truth);
    assert_residue(race_source((pb_race){5, 3, 2, 1, 1}, ctx), 1, ctx);
    assert_residue(race_source((pb_race){4, 2, 3, 3, 2}, ctx), 665496236, ctx);
    assert_residue(race_source((pb_race){100, 1, 1, 10, 10}, ctx), 264077814, ctx);
    assert_residue(race_source((pb_race){30000, 1, 1, 6, 6}, ctx), 528841437, ctx);
    assert_residue(duel_source((pb_duel){10, 100, 10, 100}, ctx), 45553307, ctx);
    assert_residue(duel_source((pb_duel){6, 300, 6, 300}, ctx), 973066953, ctx);
}

static void check_against_exact(pb_source source, slong outcomes, pb_context *ctx)
{
    fmpq_t exact;
    fmpq_init(exact);
    assert_ok(source.methods->exact(exact, source.self, 0, 1, ctx), ctx);
    check_source(source, exact, outcomes, ctx);
    fmpq_clear(exact);
}

/* Past the oracles' reach, and into the subnormals and below. */
static void arithmetics_agree_on_larger_inputs(void **state)
{
    static const pb_race races[] = {
        {2000, 0, 0, 5, 6}, {2000, 0, 0, 2, 9}, {1500, 0, 0, 100, 97},    {3000, 0, 2000, 6, 1},
        {1030, 0, 0, 1, 2}, {1500, 0, 0, 1, 3}, {20000, 0, 19900, 300, 2}};
    static const pb_duel duels[] = {
        {6, 20, 6, 300}, {10, 600, 9, 700}, {1, 2, 30, 1500}, {1000, 500, 3, 200}};
    for (size_t i = 0; i < PB_COUNT(races); i++)
        check_against_exact(race_source(races[i], *state), races[i].max1 * races[i].max2, *state);
    for (size_t i = 0; i < PB_COUNT(duels); i++)
        check_against_exact(duel_source(duels[i], *state),
                            (duels[i].max1 + 1) * (duels[i].max2 + 1) - 1, *state);
}

static void exact_tail(fmpq_t tail_value, const pb_tail *tail, slong t)
{
    fmpz_t choices, ways;
    fmpz_init(choices);
    fmpz_init(ways);
    fmpq_zero(tail_value);
    for (slong j = 0; j * tail->faces <= pb_tail_cutoff(tail, t); j++) {
        fmpz_bin_uiui(choices, t, j);
        fmpz_bin_uiui(ways, pb_tail_cutoff(tail, t) - j * tail->faces + t, t);
        (j % 2 ? fmpz_submul : fmpz_addmul)(fmpq_numref(tail_value), choices, ways);
    }
    fmpz_set_ui(ways, tail->faces);
    fmpz_pow_ui(fmpq_denref(tail_value), ways, t);
    fmpq_canonicalise(tail_value);
    fmpz_clear(choices);
    fmpz_clear(ways);
}

/* These take the circle. Aiming at no bits at all leaves its error bounds to decide the radius. */
static void tails_of_many_throws_are_enclosed(void **state)
{
    enum { COUNT = 40 };
    uint64_t seed = 4;
    arb_ptr balls = _arb_vec_init(COUNT);
    fmpq_t truth;
    fmpq_init(truth);
    for (int round = 0; round < 45; round++) {
        slong first = random_between(&seed, 150, 400), bits = round % 3 * 40 - 16;
        pb_tail tail = {.faces = random_die(&seed, 2), .slope = -(round % 2)};
        slong mean = first * (tail.faces - 1) / 2;
        tail.base = random_between(&seed, round % 5 ? mean / 5 : mean, mean) - tail.slope * first;
        pb_context *ctx = *state;
        assert_ok(pb_enclose_tails(balls, &tail, first, COUNT, bits, ctx), ctx);
        for (slong i = 0; i < COUNT && pb_tail_cutoff(&tail, first + i) >= 0; i += 13) {
            exact_tail(truth, &tail, first + i);
            assert_true(arb_contains_fmpq(balls + i, truth));
            assert_true(bits < 0 || arb_rel_accuracy_bits(balls + i) >= bits);
        }
    }
    fmpq_clear(truth);
    _arb_vec_clear(balls, COUNT);
}

/* Past the exact run's reach, the two approximate runs check each other. */
static void floats_meet_enclosures_on_large_inputs(void **state)
{
    pb_context *ctx = *state;
    pb_source sources[] = {race_source((pb_race){60000, 0, 90, 6, 6}, ctx),
                           race_source((pb_race){10000000, 0, 0, 3000, 3500}, ctx),
                           duel_source((pb_duel){10, 30000, 11, 30000}, ctx)};
    arb_t ball, float_ball;
    arb_init(ball);
    arb_init(float_ball);
    for (pb_source *source = sources; source < sources + PB_COUNT(sources); source++) {
        pb_float value;
        assert_ok(source->methods->floats(&value, source->self, 0, 1, ctx), ctx);
        assert_ok(source->methods->enclosures(ball, source->self, 0, 1, 64, ctx), ctx);
        enclose_float(float_ball, value);
        assert_true(arb_contains(float_ball, ball));
        assert_true(value.bound < 1e-10 * value.value);
        source->methods->destroy(source->self, ctx);
    }
    arb_clear(ball);
    arb_clear(float_ball);
}

static void refusals(void **state)
{
    pb_context *ctx = *state;
    pb_source source;
    assert_false(pb_race_source(&source, &(pb_race){6, 6, 0, 2, 2}, ctx));
    assert_failure(ctx, PB_BAD_INPUT, "x is 6");
    assert_false(pb_duel_source(&source, &(pb_duel){1, 1, -1, 1}, ctx));
    assert_failure(ctx, PB_BAD_INPUT, "max2 is -1");

    fmpq_t exact;
    fmpq_init(exact);
    source = race_source((pb_race){10000000, 0, 0, 6, 6}, ctx);
    assert_false(source.methods->exact(exact, source.self, 0, 1, ctx));
    assert_failure(ctx, PB_LIMIT_WORK, "the exact answer");
    ctx->limits.work = UINT64_MAX;
    assert_false(source.methods->exact(exact, source.self, 0, 1, ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "the exact answer");
    source.methods->destroy(source.self, ctx);

    ctx->limits.work = 1000;
    source = duel_source((pb_duel){6, 300, 6, 300}, ctx);
    assert_false(source.methods->exact(exact, source.self, 0, 1, ctx));
    assert_failure(ctx, PB_LIMIT_WORK, "the exact answer");
    assert_int_equal(ctx->work, 0);
    source.methods->destroy(source.self, ctx);
    fmpq_clear(exact);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(races_match_the_recurrence),
        context_test(duels_match_the_recurrence),
        context_test(every_method_counts_in_every_ring),
        context_test(known_values),
        context_test(arithmetics_agree_on_larger_inputs),
        context_test(tails_of_many_throws_are_enclosed),
        context_test(floats_meet_enclosures_on_large_inputs),
        context_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
