#include <math.h>
#include <string.h>

#include "engine/game/bounds.h"
#include "engine/game/values.h"
#include "engine/game_oracle.h"
#include "support/testing.h"

/* How the updates of a random game are drawn. */
typedef enum { NO_UPDATES, COSTS, FEW_OF_ANY_SIGN, MANY_OF_ANY_SIGN } update_style;

static int random_update(uint64_t *seed, update_style style, pb_goal goal)
{
    if (style == NO_UPDATES || random_between(seed, 0, 3) >= (style == MANY_OF_ANY_SIGN ? 3 : 1))
        return 0;
    if (style == COSTS)
        return (int)random_between(seed, 1, 3) * (goal == PB_GOAL_MAX ? -1 : 1);
    return random_between(seed, 0, 1) ? 1 : -1;
}

/* Cycles that the start cannot reach are no part of a chain. */
static void end_unreachable_states(const sketch *plan)
{
    uint64_t reached = 1;
    for (size_t round = 0; round < plan->size; round++)
        for (size_t s = 0; s < plan->size; s++)
            for (uint32_t k = 0; (reached >> s & 1) && k < plan->states[s].count; k++)
                reached |= (uint64_t)1 << plan->states[s].moves[k].target;
    for (size_t s = 0; s < plan->size; s++)
        if (!(reached >> s & 1))
            plan->states[s] = (sketch_state){.kind = PB_STATE_END};
}

/* Small weights and values, so that ties, stalling and fair gambles are common. */
static sketch random_sketch(sketch_state *states, size_t size, size_t most_decisions,
                            uint64_t *seed)
{
    sketch plan = {size, states, (int)random_between(seed, 1, 3),
                   random_between(seed, 0, 2) ? PB_EXPECTATION : PB_PROBABILITY,
                   random_between(seed, 0, 1) ? PB_GOAL_MAX : PB_GOAL_MIN};
    update_style style = (update_style)random_between(seed, NO_UPDATES, MANY_OF_ANY_SIGN);
    bool has_oppose = random_between(seed, 0, 1), runs_forward = !random_between(seed, 0, 3);
    int64_t heaviest = random_between(seed, 1, 3);
    for (size_t s = 0; s < size; s++) {
        sketch_state *state = &states[s];
        *state = (sketch_state){.kind = PB_STATE_END, .value = (int)random_between(seed, -2, 3)};
        if (s + 2 >= size)
            continue;
        state->kind = PB_STATE_CHANCE;
        if (most_decisions && random_between(seed, 0, 1)) {
            state->kind =
                has_oppose && !random_between(seed, 0, 2) ? PB_STATE_OPPOSE : PB_STATE_CHOOSE;
            most_decisions--;
        }
        state->count = random_between(seed, 0, 2) ? 2 : (uint32_t)random_between(seed, 1, 3);
        for (uint32_t k = 0; k < state->count; k++) {
            int64_t lowest = runs_forward && s ? (int64_t)s - 1 : 0;
            state->moves[k].target = (pb_state)random_between(seed, lowest, (int64_t)size - 1);
            state->moves[k].weight = (int)random_between(seed, 1, heaviest);
            state->moves[k].update = random_update(seed, style, plan.goal);
        }
    }
    end_unreachable_states(&plan);
    return plan;
}

static bool has_oppose(const sketch *plan)
{
    for (size_t s = 0; s < plan->size; s++)
        if (plan->states[s].kind == PB_STATE_OPPOSE)
            return true;
    return false;
}

/* Sets `value` to the exact value, after checking the shape and two enclosures against it. */
static void solve_every_way(fmpq_t value, pb_game *game, const sketch *plan, pb_context *ctx)
{
    static const struct {
        slong bits, least_accuracy;
    } requests[] = {{50, 20}, {300, 280}};
    arb_ptr balls = _arb_vec_init(PB_COUNT(requests));
    for (size_t i = 0; i < PB_COUNT(requests); i++)
        assert_ok(pb_game_enclose(&balls[i], game, requests[i].bits, ctx), ctx);
    pb_shape shape = pb_game_shape(game);
    assert_ok(pb_game_exact(value, game, ctx), ctx);
    assert_true(fmpq_is_canonical(value));
    for (size_t i = 0; i < PB_COUNT(requests); i++) {
        assert_true(arb_contains_fmpq(&balls[i], value));
        assert_true(mag_cmp_2exp_si(arb_radref(&balls[i]), -requests[i].least_accuracy) < 0);
    }
    _arb_vec_clear(balls, PB_COUNT(requests));
    if (plan->statistic != PB_PROBABILITY)
        assert_int_equal(shape, PB_ANY_NUMBER);
    else if (fmpq_is_zero(value))
        assert_int_equal(shape, PB_EXACTLY_ZERO);
    else
        assert_int_equal(shape, fmpq_is_one(value) ? PB_EXACTLY_ONE : PB_BETWEEN_ZERO_AND_ONE);
}

/* The same, as `choose` sees the value, which the strategy must attain. */
static const uint32_t *solve_and_play(fmpq_t value, pb_game *game, const sketch *plan,
                                      pb_context *ctx)
{
    solve_every_way(value, game, plan, ctx);
    if (plan->goal == PB_GOAL_MIN)
        fmpq_neg(value, value);
    const uint32_t *strategy = pb_game_strategy(game, ctx);
    assert_ok(strategy, ctx);
    fmpq *played = _fmpq_vec_init((slong)plan->size);
    assert_true((play_out(played, plan, strategy) & 1) || plan->statistic == PB_PROBABILITY);
    assert_true(fmpq_equal(&played[0], value));
    _fmpq_vec_clear(played, (slong)plan->size);
    return strategy;
}

typedef enum { PLAIN, BESIDE_GROWTH, ENDLESS, UNBOUNDED, UNDECIDED, OUTCOME_COUNT } outcome;

enum { LONG_PLAY = 4000 };

static outcome check_refusal(const oracle *truth, const sketch *plan, pb_context *ctx)
{
    if (!(truth->has_value & 1)) {
        assert_failure(ctx, PB_NO_ANSWER, "may never end");
        return ENDLESS;
    }
    if (strstr(ctx->message, "cannot be computed")) {
        assert_true(truth->has_fair_gamble_with_oppose);
        assert_failure(ctx, PB_NO_ANSWER, "fair gambles");
        return UNDECIDED;
    }
    assert_failure(ctx, PB_NO_ANSWER, "is unbounded");
    if (!truth->has_fair_gamble)
        assert_true(play_freely(truth, plan, 2 * LONG_PLAY) >
                    play_freely(truth, plan, LONG_PLAY) + 0.01);
    return UNBOUNDED;
}

static outcome check_answer(pb_game *game, const oracle *truth, const sketch *plan, pb_context *ctx)
{
    assert_true(truth->has_value & 1);
    bool grows = truth->has_positive_cycle || truth->has_fair_gamble;
    fmpq_t value, reply;
    fmpq_init(value);
    fmpq_init(reply);
    const uint32_t *strategy = solve_and_play(value, game, plan, ctx);
    if (grows) {
        assert_true(has_oppose(plan));
        assert_true(fabs(play_freely(truth, plan, LONG_PLAY) - fmpq_get_d(value)) < 1e-6);
    } else {
        assert_true(fmpq_equal(value, &truth->values[0]));
        assert_true(best_reply(reply, truth, plan, strategy, PB_STATE_OPPOSE));
        assert_true(fmpq_equal(reply, value));
    }
    assert_true(best_reply(reply, truth, plan, strategy, PB_STATE_CHOOSE));
    assert_true(fmpq_equal(reply, value));
    fmpq_clear(value);
    fmpq_clear(reply);
    return grows ? BESIDE_GROWTH : PLAIN;
}

static void small_games_match_brute_force(void **state)
{
    enum { GAMES = 6000, MOST_STATES = 9, MOST_DECISIONS = 4 };
    pb_context *ctx = *state;
    uint64_t seed = 1;
    size_t seen[OUTCOME_COUNT] = {0};
    for (int i = 0; i < GAMES; i++) {
        sketch_state states[MOST_STATES];
        sketch plan =
            random_sketch(states, random_between(&seed, 2, MOST_STATES), MOST_DECISIONS, &seed);
        oracle truth;
        built_game built;
        consult_oracle(&truth, &plan);
        build_game(&built, &plan, ctx);
        seen[built.game ? check_answer(built.game, &truth, &plan, ctx)
                        : check_refusal(&truth, &plan, ctx)]++;
        clear_game(&built, ctx);
        clear_oracle(&truth);
    }
    for (outcome kind = PLAIN; kind < UNDECIDED; kind++)
        assert_true(seen[kind] >= GAMES / 1000);
}

/* Too many strategies to list, but cycles with many hubs. */
static void larger_games_match_brute_force(void **state)
{
    enum { GAMES = 25, STATES = 56, MOST_DECISIONS = 3 };
    pb_context *ctx = *state;
    uint64_t seed = 2;
    for (int i = 0; i < GAMES; i++) {
        sketch_state states[STATES];
        sketch plan = random_sketch(states, STATES, MOST_DECISIONS, &seed);
        oracle truth;
        built_game built;
        consult_oracle(&truth, &plan);
        build_game(&built, &plan, ctx);
        if (built.game)
            check_answer(built.game, &truth, &plan, ctx);
        else
            check_refusal(&truth, &plan, ctx);
        clear_game(&built, ctx);
        clear_oracle(&truth);
    }
}

#define MOVES(...) PB_COUNT(((sketch_move[]){__VA_ARGS__})), {__VA_ARGS__}, 0
#define CHANCE(...) ((sketch_state){PB_STATE_CHANCE, MOVES(__VA_ARGS__)})
#define CHOOSE(...) ((sketch_state){PB_STATE_CHOOSE, MOVES(__VA_ARGS__)})
#define OPPOSE(...) ((sketch_state){PB_STATE_OPPOSE, MOVES(__VA_ARGS__)})
#define END(worth) ((sketch_state){.kind = PB_STATE_END, .value = (worth)})
#define TO(state)   \
    {               \
        state, 1, 0 \
    }
#define PAYING(amount, state) \
    {                         \
        state, 1, amount      \
    }

/* `expected` is a fraction, or words of the refusal. */
static void check_by_hand(const sketch *plan, const char *expected, pb_context *ctx)
{
    built_game built;
    build_game(&built, plan, ctx);
    if (built.game) {
        fmpq_t value;
        fmpq_init(value);
        solve_every_way(value, built.game, plan, ctx);
        assert_fraction(value, expected);
        fmpq_clear(value);
    } else {
        assert_failure(ctx, PB_NO_ANSWER, expected);
    }
    clear_game(&built, ctx);
}

#define CHECK(statistic, goal, states, expected) \
    check_by_hand(&(sketch){PB_COUNT(states), states, 1, statistic, goal}, expected, *state)

static void a_stalemate_counts_as_false(void **state)
{
    sketch_state passing[] = {CHOOSE(TO(1), TO(2)),
                              OPPOSE(TO(0), TO(3)),
                              CHANCE(TO(4), {5, 3, 0}),
                              CHANCE(TO(4), TO(5)),
                              END(1),
                              END(0)};
    CHECK(PB_PROBABILITY, PB_GOAL_MAX, passing, "1/4");
    CHECK(PB_PROBABILITY, PB_GOAL_MIN, passing, "1/4");
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, passing, "1/4");
    CHECK(PB_EXPECTATION, PB_GOAL_MIN, passing, "1/4");

    sketch_state held_up[] = {OPPOSE(TO(0), TO(1)), END(1)};
    CHECK(PB_PROBABILITY, PB_GOAL_MAX, held_up, "0");
    CHECK(PB_PROBABILITY, PB_GOAL_MIN, held_up, "1");
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, held_up, "whatever `oppose` does");
}

static void a_repeatable_fair_gamble_is_unbounded(void **state)
{
    sketch_state fair[] = {CHOOSE(TO(2), TO(1)), CHANCE(PAYING(1, 0), PAYING(-1, 0)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, fair, "max_expect is unbounded");
    CHECK(PB_EXPECTATION, PB_GOAL_MIN, fair, "min_expect is unbounded");

    sketch_state unfair[] = {CHOOSE(TO(2), TO(1)), CHANCE(PAYING(1, 0), PAYING(-2, 0)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, unfair, "0");

    sketch_state refunded[] = {CHOOSE(TO(2), PAYING(3, 1)), CHOOSE(PAYING(-3, 0), TO(2)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, refunded, "3");

    sketch_state watched[] = {CHOOSE(TO(3), TO(1)), OPPOSE(TO(2), PAYING(5, 3)),
                              CHANCE(PAYING(1, 0), PAYING(-1, 0)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, watched, "cannot be computed");
}

static void positive_cycles_matter_only_where_play_goes(void **state)
{
    sketch_state avoided[] = {OPPOSE(TO(1), PAYING(7, 2)), CHOOSE(PAYING(1, 1), TO(2)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, avoided, "7");

    sketch_state behind_a_trap[] = {CHOOSE(TO(1), TO(4)), CHANCE(TO(2), TO(3)), CHANCE(TO(2)),
                                    CHOOSE(PAYING(1, 3), TO(4)), END(2)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, behind_a_trap, "2");

    /* Only a `choose` that counts its turns both ends surely and gets this. */
    sketch_state bought_off[] = {CHOOSE(TO(2), PAYING(1, 1)), OPPOSE(TO(0), PAYING(5, 2)), END(0)};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, bought_off, "6");
}

/* Floats cannot tell these cycles from fair ones. */
static void the_slightest_drift_decides(void **state)
{
    enum { LARGE = 2000000000 };
    sketch_state cycle[] = {CHOOSE(TO(5), TO(1)),
                            CHANCE({2, 1, 0}, {4, LARGE, 0}),
                            CHANCE({3, 1, 0}, {4, LARGE, 0}),
                            CHANCE({4, 1, 1}, {4, LARGE, 0}),
                            CHANCE(PAYING(LARGE, 6)),
                            END(0),
                            CHANCE(PAYING(-LARGE, 0))};
    CHECK(PB_EXPECTATION, PB_GOAL_MAX, cycle, "is unbounded");
    CHECK(PB_EXPECTATION, PB_GOAL_MIN, cycle, "0");
}

/* Each rung is a cycle that is climbed with probability 1/2 at best. */
static sketch build_ladder(size_t rungs, pb_context *ctx)
{
    pb_state top = 3 * rungs, ground = top + 1;
    sketch_state *states = PB_NEW(sketch_state, ground + 1, ctx);
    assert_ok(states, ctx);
    for (pb_state s = 0; s < top; s += 3) {
        states[s] = CHOOSE(TO(s), TO(s + 1), TO(s + 2));
        states[s + 1] = CHANCE(TO(s), TO(s + 3), {ground, 2, 0});
        states[s + 2] = CHANCE(TO(s), TO(s + 3), TO(ground));
    }
    states[top] = END(1);
    states[ground] = END(0);
    return (sketch){ground + 1, states, 1, PB_PROBABILITY, PB_GOAL_MAX};
}

static void tiny_probabilities_keep_their_digits(void **state)
{
    /* The second is below the range of every machine float. */
    static const struct {
        size_t rungs;
        slong bits;
    } ladders[] = {{300, 50}, {17000, 17050}};
    pb_context *ctx = *state;
    for (size_t i = 0; i < PB_COUNT(ladders); i++) {
        sketch plan = build_ladder(ladders[i].rungs, ctx);
        built_game built;
        build_game(&built, &plan, ctx);
        assert_ok(built.game, ctx);
        arb_t ball;
        fmpq_t value;
        arb_init(ball);
        fmpq_init(value);
        assert_ok(pb_game_enclose(ball, built.game, ladders[i].bits, ctx), ctx);
        solve_every_way(value, built.game, &plan, ctx);
        assert_true(arb_contains_fmpq(ball, value));
        assert_true(arb_rel_accuracy_bits(ball) >= 30);
        fmpq_mul_2exp(value, value, ladders[i].rungs);
        assert_true(fmpq_is_one(value));
        arb_clear(ball);
        fmpq_clear(value);
        clear_game(&built, ctx);
        pb_free(plan.states, ctx);
    }
}

enum { DIRECTIONS = 4, STATES_PER_CELL = 1 + DIRECTIONS };

static pb_state neighbour(int cell, int direction, int side)
{
    static const int steps[DIRECTIONS][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int x = cell / side + steps[direction][0], y = cell % side + steps[direction][1];
    bool is_inside = 0 <= x && x < side && 0 <= y && y < side;
    return STATES_PER_CELL * (is_inside ? x * side + y : cell);
}

/* A walk to the far corner of a floor with pits, on which a step slips with odds of 3 to `grip`. */
static void lay_floor(sketch *plan, int side, int grip, uint64_t *seed)
{
    for (int cell = 0; cell < side * side; cell++) {
        pb_state here = STATES_PER_CELL * cell;
        sketch_state *states = &plan->states[here];
        states[0] = CHOOSE(PAYING(1, here + 1), PAYING(1, here + 2), PAYING(1, here + 3),
                           PAYING(1, here + 4));
        if (cell == side * side - 1)
            states[0] = END(1);
        else if (cell > 2 * side && !random_between(seed, 0, 11))
            states[0] = random_between(seed, 0, 3) ? END(0) : OPPOSE(TO(0), TO(here + 1));
        for (int aim = 0; aim < DIRECTIONS; aim++) {
            states[1 + aim] = (sketch_state){.kind = PB_STATE_CHANCE, .count = DIRECTIONS};
            for (int way = 0; way < DIRECTIONS; way++)
                states[1 + aim].moves[way] =
                    (sketch_move){neighbour(cell, way, side), way == aim ? grip : 1, 0};
        }
    }
}

/* With a firm grip, a walker can linger in a corner for longer than floats can count. The bounds
 * and the exact value come from separate computations. */
static void floats_enclose_large_cycles(void **state)
{
    enum { SIDE = 16, STATES = SIDE * SIDE * STATES_PER_CELL };
    static const int grips[] = {5, 17, 100000};
    pb_context *ctx = *state;
    uint64_t seed = 3;
    sketch plan = {STATES, PB_NEW(sketch_state, STATES, ctx), 1, PB_PROBABILITY, PB_GOAL_MAX};
    assert_ok(plan.states, ctx);
    for (size_t i = 0; i < 2 * PB_COUNT(grips); i++) {
        plan.statistic = i % 2 ? PB_EXPECTATION : PB_PROBABILITY;
        plan.goal = i % 2 ? PB_GOAL_MIN : PB_GOAL_MAX;
        lay_floor(&plan, SIDE, grips[i / 2], &seed);
        built_game built;
        build_game(&built, &plan, ctx);
        assert_ok(built.game, ctx);
        arb_t ball;
        fmpq_t value;
        arb_init(ball);
        fmpq_init(value);
        bool found;
        assert_ok(pb_game_bound_states(&found, ball, &(pb_state){0}, 1, built.game, ctx), ctx);
        assert_true(found);
        solve_every_way(value, built.game, &plan, ctx);
        assert_true(fmpq_sgn(value) > 0);
        arb_abs(ball, ball);
        assert_true(arb_contains_fmpq(ball, value));
        arb_clear(ball);
        fmpq_clear(value);
        clear_game(&built, ctx);
    }
    pb_free(plan.states, ctx);
}

/* One cycle too long for the C stack: a way round costs 1 a step, and ends with probability 1/2. */
static void a_long_cycle_is_solved(void **state)
{
    enum { LENGTH = 100000 };
    pb_context *ctx = *state;
    sketch plan = {LENGTH + 2, PB_NEW(sketch_state, LENGTH + 2, ctx), 1, PB_EXPECTATION,
                   PB_GOAL_MIN};
    assert_ok(plan.states, ctx);
    for (pb_state s = 0; s < LENGTH; s++)
        plan.states[s] = CHOOSE(TO(s), PAYING(2, s + 1), PAYING(1, s + 1));
    plan.states[LENGTH] = CHANCE(TO(0), TO(LENGTH + 1));
    plan.states[LENGTH + 1] = END(0);
    check_by_hand(&plan, "200000", ctx);
    pb_free(plan.states, ctx);
}

/* Whichever allocation fails, the failure is reported and nothing is left behind. */
static void running_out_of_memory_is_clean(void **state)
{
    enum { SIDE = 5, STATES = SIDE * SIDE * STATES_PER_CELL };
    pb_context *ctx = *state;
    uint64_t seed = 4, limit = ctx->limits.memory;
    sketch_state states[STATES];
    sketch plan = {STATES, states, 1, PB_EXPECTATION, PB_GOAL_MIN};
    lay_floor(&plan, SIDE, 17, &seed);
    built_game built;
    build_game(&built, &plan, ctx);
    arb_t ball;
    arb_init(ball);
    bool ok = false;
    for (uint64_t before = ctx->memory, room = 0; !ok; room += 200 + room / 30) {
        ctx->limits.memory = before + room;
        pb_game *game = pb_game_new(&built.chain, &built.components, &built.query, ctx);
        ok = game && pb_game_enclose(ball, game, 50, ctx) && pb_game_strategy(game, ctx);
        if (!ok)
            assert_failure(ctx, PB_LIMIT_MEMORY, "memory");
        pb_game_free(game, ctx);
        assert_int_equal(ctx->memory, before);
    }
    ctx->limits.memory = limit;
    arb_clear(ball);
    clear_game(&built, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(small_games_match_brute_force),
        context_test(larger_games_match_brute_force),
        context_test(a_stalemate_counts_as_false),
        context_test(a_repeatable_fair_gamble_is_unbounded),
        context_test(positive_cycles_matter_only_where_play_goes),
        context_test(the_slightest_drift_decides),
        context_test(tiny_probabilities_keep_their_digits),
        context_test(floats_enclose_large_cycles),
        context_test(a_long_cycle_is_solved),
        context_test(running_out_of_memory_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
