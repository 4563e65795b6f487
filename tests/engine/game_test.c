#include <math.h>
#include <string.h>

#include "engine/game_oracle.h"
#include "support/testing.h"

/* How the rewards of a random game are drawn. */
typedef enum { NO_REWARDS, COSTS, FEW_OF_ANY_SIGN, MANY_OF_ANY_SIGN } reward_style;

static int random_reward(uint64_t *seed, reward_style style, pb_goal goal)
{
    if (style == NO_REWARDS || random_between(seed, 0, 3) >= (style == MANY_OF_ANY_SIGN ? 3 : 1))
        return 0;
    if (style == COSTS)
        return (int)random_between(seed, 1, 3) * (goal == PB_GOAL_MAX ? -1 : 1);
    return random_between(seed, 0, 1) ? 1 : -1;
}

/* Small weights and values, so that ties, stalling and fair gambles are common. */
static sketch random_sketch(sketch_state *states, size_t size, size_t most_decisions,
                            uint64_t *seed)
{
    sketch plan = {size, states, (int)random_between(seed, 1, 3),
                   random_between(seed, 0, 2) ? PB_EXPECTATION : PB_PROBABILITY,
                   random_between(seed, 0, 1) ? PB_GOAL_MAX : PB_GOAL_MIN};
    reward_style style = (reward_style)random_between(seed, NO_REWARDS, MANY_OF_ANY_SIGN);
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
            state->moves[k].reward = random_reward(seed, style, plan.goal);
        }
    }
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
    } requests[] = {{50, 25}, {300, 290}};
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

typedef enum { PLAIN, BESIDE_EARNING, ENDLESS, UNBOUNDED, UNDECIDED, OUTCOME_COUNT } outcome;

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
    bool earns = truth->has_earning_cycle || truth->has_fair_gamble;
    fmpq_t value, reply;
    fmpq_init(value);
    fmpq_init(reply);
    const uint32_t *strategy = solve_and_play(value, game, plan, ctx);
    if (earns) {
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
    return earns ? BESIDE_EARNING : PLAIN;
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(small_games_match_brute_force),
        context_test(larger_games_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
