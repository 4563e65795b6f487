/* The race: the sum over t of P(player 1 finishes on throw t + 1) P(player 2 needs more than t). */
#include <math.h>

#include "built_ins/dice/contest.h"
#include "built_ins/sources.h"

enum { MAX_GOAL = 10000000, MAX_FACES = 1000000 };

/* The race is over after this many throws of player 1. */
static slong most_throws(const pb_contest *contest)
{
    return PB_MIN(contest->players[0].target, contest->players[1].target);
}

static void request(pb_count_request requests[2], const pb_contest *contest)
{
    for (int i = 0; i < 2; i++) {
        const pb_player *player = contest->players + i;
        requests[i] =
            (pb_count_request){player->target - 1, player->faces, most_throws(contest) + 1};
    }
}

static slong outcomes_of_a_round(const pb_contest *contest)
{
    return contest->players[0].faces * contest->players[1].faces;
}

static void denominator(fmpz_t result, const pb_contest *contest, const pb_ring *ring)
{
    pb_ring_power(result, outcomes_of_a_round(contest), most_throws(contest) - 1, ring);
    fmpz_mul_ui(result, result, contest->players[0].faces);
}

static double answer_bits(const pb_contest *contest)
{
    return (double)most_throws(contest) * log2((double)outcomes_of_a_round(contest));
}

static double throw_steps(double count_bits, const pb_contest *contest, const pb_ring *ring)
{
    return pb_ring_product_steps(ring, count_bits) +
           2 * pb_ring_scaling_steps(ring, answer_bits(contest) / 2);
}

static bool numerator(fmpz_t sum, fmpz *counts[2], const pb_contest *contest, const pb_ring *ring,
                      pb_context *ctx)
{
    fmpz_t faces, outcomes, wins;
    fmpz_init(faces);
    fmpz_init(outcomes);
    fmpz_init(wins);
    pb_ring_set(faces, contest->players[0].faces, ring);
    pb_ring_set(outcomes, outcomes_of_a_round(contest), ring);
    pb_meter meter = {.task = ring->task, .total = most_throws(contest)};
    double count_bits = 0, steps = 0;
    bool ok = true;
    fmpz_zero(sum);
    for (slong t = 0; ok && t < most_throws(contest); t++) {
        pb_ring_multiply(wins, counts[0] + t, faces, ring);
        pb_ring_subtract(wins, wins, counts[0] + t + 1, ring);
        pb_ring_multiply(wins, wins, counts[1] + t, ring);
        pb_ring_multiply(sum, sum, outcomes, ring);
        pb_ring_add(sum, sum, wins, ring);
        if (t % 256 == 0) {
            count_bits = (double)fmpz_bits(wins) / 2;
            steps = throw_steps(count_bits, contest, ring);
        }
        ok = pb_meter_turn(&meter, t, steps, ctx);
    }
    fmpz_clear(faces);
    fmpz_clear(outcomes);
    fmpz_clear(wins);
    return ok;
}

static pb_cost cost(const pb_count_plan plans[2], const pb_contest *contest, const pb_ring *ring)
{
    enum { LIVE_NUMBERS = 16 }; /* with the scratch space of the last gcd */
    double steps = throw_steps((plans[0].bits + plans[1].bits) / 2, contest, ring);
    return (pb_cost){(double)most_throws(contest) * steps,
                     LIVE_NUMBERS * pb_ring_bytes(ring, answer_bits(contest))};
}

static pb_shape shape(const pb_player *first, const pb_player *second)
{
    if (second->target * first->faces < first->target)
        return PB_EXACTLY_ZERO;
    if ((first->target - 1) * second->faces < second->target)
        return PB_EXACTLY_ONE;
    return PB_BETWEEN_ZERO_AND_ONE;
}

bool pb_race_source(pb_source *source, const pb_race *race, pb_context *ctx)
{
    static const pb_closed_form closed_form = {request, denominator, numerator, cost};
    if (!pb_check_parameter("W", race->goal, 1, MAX_GOAL, ctx) ||
        !pb_check_parameter("x", race->start1, 0, race->goal - 1, ctx) ||
        !pb_check_parameter("y", race->start2, 0, race->goal - 1, ctx) ||
        !pb_check_parameter("A", race->max1, 1, MAX_FACES, ctx) ||
        !pb_check_parameter("B", race->max2, 1, MAX_FACES, ctx))
        return false;
    pb_player first = {race->goal - race->start1, 1, race->max1};
    pb_player second = {race->goal - race->start2, 1, race->max2};
    pb_contest contest = {{first, second}, true, shape(&first, &second), &closed_form};
    return pb_contest_source(source, &contest, ctx);
}
