#include "engine/game_oracle.h"

#include <math.h>
#include <string.h>

#include "support/testing.h"

#include <flint/fmpq_mat.h>

typedef uint64_t state_set;

static state_set only(size_t state)
{
    return (state_set)1 << state;
}

static int sign_of(const sketch *plan)
{
    return plan->goal == PB_GOAL_MIN ? -1 : 1;
}

static int update_of(const sketch *plan, const sketch_move *move)
{
    return plan->statistic == PB_PROBABILITY ? 0 : sign_of(plan) * move->update;
}

/* Zero for a move that the strategy does not take. */
static int weight_of(const sketch *plan, const uint32_t *strategy, size_t state, uint32_t move)
{
    const sketch_state *from = &plan->states[state];
    return from->kind == PB_STATE_CHANCE ? from->moves[move].weight : strategy[state] == move;
}

/* By state, the states that a run can visit, itself included. With no strategy, any move into
 * `allowed` may be taken. */
static void find_reach(state_set *reach, const sketch *plan, const uint32_t *strategy,
                       state_set allowed)
{
    for (size_t s = 0; s < plan->size; s++) {
        reach[s] = only(s);
        for (uint32_t k = 0; k < plan->states[s].count; k++)
            if (!strategy || weight_of(plan, strategy, s, k))
                reach[s] |= only(plan->states[s].moves[k].target) & allowed;
    }
    for (size_t via = 0; via < plan->size; via++)
        for (size_t s = 0; s < plan->size; s++)
            if (reach[s] & only(via))
                reach[s] |= reach[via];
}

/* The expected score until the run ends or enters a state outside `moving`. */
static void solve_densely(fmpq *values, const sketch *plan, const uint32_t *strategy,
                          state_set moving)
{
    slong size = (slong)plan->size;
    fmpq_mat_t matrix, right, solution;
    fmpq_mat_init(matrix, size, size);
    fmpq_mat_init(right, size, 1);
    fmpq_mat_init(solution, size, 1);
    for (slong s = 0; s < size; s++) {
        const sketch_state *state = &plan->states[s];
        slong total = 0, score = 0;
        for (uint32_t k = 0; (moving & only(s)) && k < state->count; k++) {
            slong weight = weight_of(plan, strategy, s, k);
            fmpq *entry = fmpq_mat_entry(matrix, s, state->moves[k].target);
            fmpq_sub_si(entry, entry, weight);
            total += weight;
            score += weight * update_of(plan, &state->moves[k]);
        }
        if (state->kind == PB_STATE_END)
            score = sign_of(plan) * (plan->statistic == PB_PROBABILITY
                                         ? plan->scale * (state->value > 0)
                                         : state->value);
        fmpq_add_si(fmpq_mat_entry(matrix, s, s), fmpq_mat_entry(matrix, s, s), PB_MAX(total, 1));
        fmpq_set_si(fmpq_mat_entry(right, s, 0), score, plan->scale);
    }
    assert_true(fmpq_mat_solve_fraction_free(solution, matrix, right));
    for (slong s = 0; s < size; s++)
        fmpq_set(&values[s], fmpq_mat_entry(solution, s, 0));
    fmpq_mat_clear(matrix);
    fmpq_mat_clear(right);
    fmpq_mat_clear(solution);
}

uint64_t play_out(fmpq *values, const sketch *plan, const uint32_t *strategy)
{
    state_set reach[MOST_ORACLE_STATES], endings = 0, may_end = 0, must_end = 0;
    find_reach(reach, plan, strategy, ~(state_set)0);
    for (size_t s = 0; s < plan->size; s++)
        endings |= plan->states[s].kind == PB_STATE_END ? only(s) : 0;
    for (size_t s = 0; s < plan->size; s++)
        may_end |= reach[s] & endings ? only(s) : 0;
    for (size_t s = 0; s < plan->size; s++)
        must_end |= reach[s] & ~may_end ? 0 : only(s);
    solve_densely(values, plan, strategy, may_end);
    return must_end;
}

static void first_strategy(uint32_t *strategy, const sketch *plan, pb_state_kind kind)
{
    for (size_t s = 0; s < plan->size; s++)
        if (plan->states[s].kind == kind)
            strategy[s] = 0;
}

/* After the last it returns false, back at the first. */
static bool next_strategy(uint32_t *strategy, const sketch *plan, pb_state_kind kind)
{
    for (size_t s = 0; s < plan->size; s++) {
        if (plan->states[s].kind != kind)
            continue;
        if (++strategy[s] < plan->states[s].count)
            return true;
        strategy[s] = 0;
    }
    return false;
}

static void clear_values(fmpq *values)
{
    for (size_t s = 0; s < MOST_ORACLE_STATES; s++)
        fmpq_clear(&values[s]);
}

static void init_values(fmpq *values)
{
    for (size_t s = 0; s < MOST_ORACLE_STATES; s++)
        fmpq_init(&values[s]);
}

/* The least values over all of oppose's strategies, and the states where they count. */
static state_set worst_case(fmpq *worst, const sketch *plan, uint32_t *strategy)
{
    fmpq values[MOST_ORACLE_STATES];
    init_values(values);
    state_set must_end = ~(state_set)0;
    bool is_first = true;
    first_strategy(strategy, plan, PB_STATE_OPPOSE);
    do {
        must_end &= play_out(values, plan, strategy);
        for (size_t s = 0; s < plan->size; s++)
            if (is_first || fmpq_cmp(&values[s], &worst[s]) < 0)
                fmpq_set(&worst[s], &values[s]);
        is_first = false;
    } while (next_strategy(strategy, plan, PB_STATE_OPPOSE));
    clear_values(values);
    return plan->statistic == PB_PROBABILITY ? ~(state_set)0 : must_end;
}

/* Judges a closed class by the score of a round trip from its state `home`. */
static void judge_cycle(oracle *result, const sketch *plan, const uint32_t *strategy,
                        state_set cycle, size_t home)
{
    fmpq to_home[MOST_ORACLE_STATES];
    fmpq_t trip, mean;
    init_values(to_home);
    fmpq_init(trip);
    fmpq_init(mean);
    solve_densely(to_home, plan, strategy, cycle & ~only(home));
    bool varies = false, has_oppose = false;
    for (size_t s = 0; s < plan->size; s++) {
        const sketch_state *state = &plan->states[s];
        for (uint32_t k = 0; (cycle & only(s)) && k < state->count; k++) {
            int weight = weight_of(plan, strategy, s, k);
            fmpq_set_si(trip, update_of(plan, &state->moves[k]), plan->scale);
            fmpq_add(trip, trip, &to_home[state->moves[k].target]);
            varies |= weight && !fmpq_equal(trip, &to_home[s]);
            has_oppose |= state->kind == PB_STATE_OPPOSE;
            fmpq_mul_si(trip, trip, s == home ? weight : 0);
            fmpq_add(mean, mean, trip);
        }
    }
    result->has_positive_cycle |= fmpq_sgn(mean) > 0;
    result->has_fair_gamble |= fmpq_is_zero(mean) && varies;
    result->has_fair_gamble_with_oppose |= fmpq_is_zero(mean) && varies && has_oppose;
    clear_values(to_home);
    fmpq_clear(trip);
    fmpq_clear(mean);
}

static void judge_cycles(oracle *result, const sketch *plan, const uint32_t *strategy,
                         state_set reachable)
{
    state_set reach[MOST_ORACLE_STATES];
    find_reach(reach, plan, strategy, ~(state_set)0);
    for (size_t home = 0; home < plan->size; home++) {
        bool is_first_of_class = plan->states[home].count && !(reach[home] & ~reachable);
        for (size_t s = 0; s < plan->size; s++)
            if (reach[home] & only(s))
                is_first_of_class &= s >= home && reach[s] == reach[home];
        if (is_first_of_class)
            judge_cycle(result, plan, strategy, reach[home], home);
    }
}

void consult_oracle(oracle *result, const sketch *plan)
{
    *result = (oracle){0};
    init_values(result->values);
    fmpq worst[MOST_ORACLE_STATES];
    init_values(worst);
    uint32_t strategy[MOST_ORACLE_STATES] = {0};
    do {
        state_set counts = worst_case(worst, plan, strategy);
        for (size_t s = 0; s < plan->size; s++)
            if ((counts & only(s)) &&
                (!(result->has_value & only(s)) || fmpq_cmp(&worst[s], &result->values[s]) > 0))
                fmpq_set(&result->values[s], &worst[s]);
        result->has_value |= counts;
    } while (next_strategy(strategy, plan, PB_STATE_CHOOSE));
    clear_values(worst);
    if (plan->statistic == PB_PROBABILITY || !(result->has_value & only(0)))
        return;
    state_set reach[MOST_ORACLE_STATES] = {0};
    find_reach(reach, plan, NULL, result->has_value);
    do {
        do
            judge_cycles(result, plan, strategy, reach[0]);
        while (next_strategy(strategy, plan, PB_STATE_OPPOSE));
    } while (next_strategy(strategy, plan, PB_STATE_CHOOSE));
}

void clear_oracle(oracle *result)
{
    clear_values(result->values);
}

static double look_ahead(const double *values, const sketch *plan, const sketch_state *state)
{
    double sum = 0, total = 0, best = -INFINITY, worst = INFINITY;
    for (uint32_t k = 0; k < state->count; k++) {
        const sketch_move *move = &state->moves[k];
        double value = (double)update_of(plan, move) / plan->scale + values[move->target];
        sum += move->weight * value;
        total += move->weight;
        best = PB_MAX(best, value);
        worst = PB_MIN(worst, value);
    }
    if (state->kind == PB_STATE_CHANCE)
        return sum / total;
    return state->kind == PB_STATE_CHOOSE ? best : worst;
}

double play_freely(const oracle *result, const sketch *plan, int rounds)
{
    double values[MOST_ORACLE_STATES] = {0};
    for (size_t s = 0; s < plan->size; s++)
        values[s] = result->has_value & only(s) ? fmpq_get_d(&result->values[s]) : -INFINITY;
    for (int round = 0; round < rounds; round++)
        for (size_t s = 0; s < plan->size; s++)
            if (plan->states[s].count)
                values[s] = look_ahead(values, plan, &plan->states[s]);
    return values[0];
}

bool best_reply(fmpq_t value, const oracle *result, const sketch *plan, const uint32_t *strategy,
                pb_state_kind kind)
{
    uint32_t varied[MOST_ORACLE_STATES];
    memcpy(varied, strategy, plan->size * sizeof *varied);
    fmpq values[MOST_ORACLE_STATES];
    init_values(values);
    bool counts = false;
    if (kind == PB_STATE_OPPOSE) {
        counts = worst_case(values, plan, varied) & only(0);
        fmpq_set(value, &values[0]);
    } else {
        first_strategy(varied, plan, kind);
        do {
            state_set reach[MOST_ORACLE_STATES] = {0};
            find_reach(reach, plan, varied, ~(state_set)0);
            bool ends = play_out(values, plan, varied) & only(0);
            if (plan->statistic != PB_PROBABILITY && (!ends || (reach[0] & ~result->has_value)))
                continue;
            if (!counts || fmpq_cmp(&values[0], value) > 0)
                fmpq_set(value, &values[0]);
            counts = true;
        } while (next_strategy(varied, plan, kind));
    }
    clear_values(values);
    return counts;
}
