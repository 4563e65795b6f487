/* The duel. The hits that deal damage are a race with dice 1..max, and the misses only decide how
 * the two fighters' hits interleave. Summing over the interleavings leaves an inner product of two
 * Taylor shifts (proofs/duel-race.md, "The duel"). */
#include <math.h>

#include "built_ins/dice/contest.h"
#include "built_ins/sources.h"

enum { MAX_PARAMETER = 1000000 };

static void request(pb_count_request requests[2], const pb_contest *contest)
{
    for (int i = 0; i < 2; i++) {
        const pb_player *player = contest->players + i;
        requests[i] = (pb_count_request){player->target - 1, player->faces - 1, player->target + 1};
    }
}

/* D: the outcomes of a round in which somebody deals damage. */
static slong live_outcomes(const pb_contest *contest)
{
    return contest->players[0].faces * contest->players[1].faces - 1;
}

static slong shared_length(const pb_contest *contest)
{
    return PB_MIN(contest->players[0].target, contest->players[1].target);
}

static void denominator(fmpz_t result, const pb_contest *contest, const pb_ring *ring)
{
    slong hits = contest->players[0].target + contest->players[1].target - 1;
    pb_ring_power(result, live_outcomes(contest), hits, ring);
}

static double fighter_bits(slong target, const pb_contest *contest)
{
    return (double)target * log2((double)live_outcomes(contest) + 1);
}

typedef struct {
    const pb_contest *contest;
    const pb_ring *ring;
    fmpz *counts[2], *expanded[2];
} expansion;

/* From a fighter's counts c(0..n), the sum over i < n of e(i) D^(n - 1 - i) (1 + z)^i, where e(i)
 * is max1 c(i) - c(i + 1) for the first fighter and c(i) + c(i + 1) for the second. */
static bool expand_fighter(void *data, size_t fighter, unsigned worker, pb_context *ctx)
{
    (void)worker;
    const expansion *job = data;
    const pb_contest *contest = job->contest;
    const pb_ring *ring = job->ring;
    const fmpz *counts = job->counts[fighter];
    fmpz *result = job->expanded[fighter];
    const pb_player *player = contest->players + fighter;
    fmpz_t faces, outcomes, power;
    fmpz_init(faces);
    fmpz_init(outcomes);
    fmpz_init_set_ui(power, 1);
    pb_ring_set(faces, player->faces - 1, ring);
    pb_ring_set(outcomes, live_outcomes(contest), ring);
    pb_meter meter = {.task = ring->task, .total = player->target};
    double steps = pb_ring_product_steps(ring, fighter_bits(player->target, contest) / 3);
    bool ok = true;
    for (slong i = player->target - 1; ok && i >= 0; i--) {
        if (fighter == 0) {
            pb_ring_multiply(result + i, counts + i, faces, ring);
            pb_ring_subtract(result + i, result + i, counts + i + 1, ring);
        } else {
            pb_ring_add(result + i, counts + i, counts + i + 1, ring);
        }
        pb_ring_multiply(result + i, result + i, power, ring);
        pb_ring_multiply(power, power, outcomes, ring);
        ok = pb_meter_turn(&meter, player->target - i, steps, ctx);
    }
    fmpz_clear(faces);
    fmpz_clear(outcomes);
    fmpz_clear(power);
    return ok && pb_shift_by_one(result, shared_length(contest), player->target, ring, ctx);
}

static double product_steps(const pb_contest *contest, const pb_ring *ring)
{
    slong hits = contest->players[0].target + contest->players[1].target;
    return pb_ring_product_steps(ring, fighter_bits(hits, contest) / 3);
}

/* The sum over k of (D + 1)^k left(k) right(k). */
static bool inner_product(fmpz_t sum, const fmpz *left, const fmpz *right,
                          const pb_contest *contest, const pb_ring *ring, pb_context *ctx)
{
    fmpz_t outcomes, product;
    fmpz_init(outcomes);
    fmpz_init(product);
    pb_ring_set(outcomes, live_outcomes(contest) + 1, ring);
    pb_meter meter = {.task = ring->task, .total = shared_length(contest)};
    double steps = product_steps(contest, ring);
    bool ok = true;
    fmpz_zero(sum);
    for (slong k = meter.total - 1; ok && k >= 0; k--) {
        pb_ring_multiply(product, left + k, right + k, ring);
        pb_ring_multiply(sum, sum, outcomes, ring);
        pb_ring_add(sum, sum, product, ring);
        ok = pb_meter_turn(&meter, meter.total - k, steps, ctx);
    }
    fmpz_clear(outcomes);
    fmpz_clear(product);
    return ok;
}

static bool numerator(fmpz_t sum, fmpz *counts[2], const pb_contest *contest, const pb_ring *ring,
                      pb_context *ctx)
{
    expansion job = {contest, ring, {counts[0], counts[1]}, {NULL, NULL}};
    for (int i = 0; i < 2; i++)
        job.expanded[i] = PB_NEW(fmpz, contest->players[i].target, ctx);
    slong shorter = shared_length(contest);
    pb_cost shift = pb_shift_cost(shorter, shorter, fighter_bits(shorter, contest), ring);
    bool ok = job.expanded[0] && job.expanded[1] &&
              pb_for_both_players(expand_fighter, &job, shift.steps, ctx) &&
              inner_product(sum, job.expanded[0], job.expanded[1], contest, ring, ctx);
    for (int i = 0; i < 2; i++)
        pb_free_elements(job.expanded[i], contest->players[i].target, ctx);
    return ok;
}

static pb_cost cost(const pb_count_plan plans[2], const pb_contest *contest, const pb_ring *ring)
{
    (void)plans;
    pb_cost total = {(double)shared_length(contest) * product_steps(contest, ring), 0};
    for (int i = 0; i < 2; i++) {
        slong target = contest->players[i].target;
        double bits = fighter_bits(target, contest);
        pb_cost shift = pb_shift_cost(shared_length(contest), target, bits, ring);
        total.steps += shift.steps + (double)target * pb_ring_product_steps(ring, bits / 3);
        total.bytes += shift.bytes + (double)target * pb_ring_bytes(ring, bits);
    }
    return total;
}

static pb_shape shape(const pb_duel *duel)
{
    if (duel->hp1 == 0)
        return PB_EXACTLY_ZERO;
    if (duel->hp2 == 0)
        return PB_EXACTLY_ONE;
    if (duel->max1 == 0)
        return PB_EXACTLY_ZERO;
    return duel->max2 == 0 ? PB_EXACTLY_ONE : PB_BETWEEN_ZERO_AND_ONE;
}

bool pb_duel_source(pb_source *source, const pb_duel *duel, pb_context *ctx)
{
    static const pb_closed_form closed_form = {request, denominator, numerator, cost};
    if (!pb_check_parameter("max1", duel->max1, 0, MAX_PARAMETER, ctx) ||
        !pb_check_parameter("hp1", duel->hp1, 0, MAX_PARAMETER, ctx) ||
        !pb_check_parameter("max2", duel->max2, 0, MAX_PARAMETER, ctx) ||
        !pb_check_parameter("hp2", duel->hp2, 0, MAX_PARAMETER, ctx))
        return false;
    pb_player first = {duel->hp2, 0, duel->max1 + 1}, second = {duel->hp1, 0, duel->max2 + 1};
    pb_contest contest = {{first, second}, false, shape(duel), &closed_form};
    return pb_contest_source(source, &contest, ctx);
}
