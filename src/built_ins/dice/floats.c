/* The binary64 run. A player's total is followed only to the nearest block of A values, counted
 * back from the target. Those blocks' probabilities have a recurrence of their own that subtracts
 * nothing (proofs/duel-race.md, "The binary64 run"). */
#include <float.h>
#include <math.h>

#include "built_ins/dice/contest.h"
#include "number/float.h"

#define TASK "the binary64 answer"

typedef struct {
    pb_player player;
    double *mass;     /* block j holds the totals N - (j + 1) A + 1..N - j A */
    slong low, high;  /* the blocks that hold any */
    double finishing; /* the probability of reaching the target on the latest throw */
    double short_of;  /* and of not having reached it */
    slong widest, dropped, updates;
} block_law;

static bool start_law(block_law *law, pb_player player, pb_context *ctx)
{
    slong last = (player.target - 1) / player.faces;
    *law = (block_law){.player = player, .low = last, .high = last, .short_of = 1};
    law->mass = PB_NEW(double, last + 2, ctx);
    if (law->mass)
        law->mass[last] = 1;
    return law->mass != NULL;
}

static void drop_subnormal_ends(block_law *law)
{
    for (; law->low <= law->high && law->mass[law->low] < DBL_MIN; law->dropped++)
        law->mass[law->low++] = 0;
    for (; law->low <= law->high && law->mass[law->high] < DBL_MIN; law->dropped++)
        law->mass[law->high--] = 0;
}

/* Throw t. The weights are integers below 2^53, so they are exact. */
static void throw_die(block_law *law, slong t)
{
    const pb_player *player = &law->player;
    double faces = (double)player->faces, whole = (double)t * faces, share = 1 / whole;
    double *mass = law->mass, short_of = 0;
    slong low = law->low = PB_MAX(law->low - 1, 0), high = law->high;
    double stay = (double)(player->target - 1 + (player->least ? 1 - t : t));
    law->finishing = fabs((whole - stay) * mass[0] * share); /* never -0 */
    stay -= (double)low * faces;
    for (slong j = low; j <= high; j++) {
        double next_stay = stay - faces;
        mass[j] = (stay * mass[j] + (whole - next_stay) * mass[j + 1]) * share;
        short_of += mass[j];
        stay = next_stay;
    }
    law->short_of = short_of;
    law->widest = PB_MAX(law->widest, high - low + 1);
    law->updates += high - low + 1;
    drop_subnormal_ends(law);
}

/* After t throws the blocks within 38 standard deviations of the mean are normal numbers. */
static double estimate_steps(const pb_contest *contest)
{
    double throws = INFINITY, steps = 0;
    for (int i = 0; i < 2; i++) {
        const pb_player *player = contest->players + i;
        double mean = (double)player->least + (double)(player->faces - 1) / 2;
        throws = fmin(throws, (double)player->target / mean);
    }
    for (int i = 0; i < 2; i++)
        steps += throws * (contest->players[i].faces > 1 ? fmin(throws / 2, 15 * sqrt(throws)) : 1);
    return steps / 2;
}

static bool play(pb_float *value, block_law laws[2], bool first_wins_ties, pb_context *ctx)
{
    pb_meter meter = {.task = TASK};
    double wins = 0;
    slong t = 0;
    /* What is left undecided then weighs less than one more rounding. */
    while (laws[0].short_of * laws[1].short_of > 0x1p-55 * wins) {
        slong updates = laws[0].updates + laws[1].updates;
        double second_was_short = laws[1].short_of;
        throw_die(laws, ++t);
        throw_die(laws + 1, t);
        wins += laws[0].finishing * (first_wins_ties ? second_was_short : laws[1].short_of);
        updates = laws[0].updates + laws[1].updates - updates;
        if (!pb_meter_turn(&meter, t, 4 + (double)updates / 2, ctx))
            return false;
    }
    double roundings = 8 * (double)t + (double)laws[1].widest + 2;
    double underflows = 0x1p54 * (double)(laws[0].dropped + laws[1].dropped) +
                        (double)(laws[0].updates + laws[1].updates + 2 * t + 2);
    *value = pb_float_a_priori(wins, roundings, 4 * underflows);
    return true;
}

bool pb_contest_float(pb_float *value, const pb_contest *contest, pb_context *ctx)
{
    block_law laws[2] = {0};
    bool ok = pb_expect_work(ctx, estimate_steps(contest), TASK) &&
              start_law(laws, contest->players[0], ctx) &&
              start_law(laws + 1, contest->players[1], ctx) &&
              play(value, laws, contest->first_wins_ties, ctx);
    pb_free(laws[0].mass, ctx);
    pb_free(laws[1].mass, ctx);
    return ok;
}
