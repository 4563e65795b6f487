/* What duel and race have in common: two independent players each add up throws of a die, and the
 * quantity is the probability that the first reaches its target before the second. */
#ifndef PB_BUILT_INS_DICE_CONTEST_H
#define PB_BUILT_INS_DICE_CONTEST_H

#include "base/parallel.h"
#include "built_ins/dice/counts.h"
#include "number/source.h"

typedef struct {
    slong target;       /* 1 or more */
    slong least, faces; /* the die shows least..least+faces-1, and least is 0 or 1 */
} pb_player;

typedef struct pb_contest pb_contest;

/* A problem's closed form, in terms of each player's counts (counts.h). */
typedef struct {
    void (*request)(pb_count_request requests[2], const pb_contest *contest);

    /* Sets the denominator, which needs no counts. */
    void (*denominator)(fmpz_t denominator, const pb_contest *contest, const pb_ring *ring);

    /* The two vectors may be one, and are only read. The ring is prepared as the plans ask. */
    bool (*numerator)(fmpz_t numerator, fmpz *counts[2], const pb_contest *contest,
                      const pb_ring *ring, pb_context *ctx);
    pb_cost (*cost)(const pb_count_plan plans[2], const pb_contest *contest, const pb_ring *ring);
} pb_closed_form;

struct pb_contest {
    pb_player players[2];
    bool first_wins_ties; /* when both need the same number of throws */
    pb_shape shape;       /* the rest is used only for PB_BETWEEN_ZERO_AND_ONE */
    const pb_closed_form *closed_form;
};

bool pb_contest_source(pb_source *source, const pb_contest *contest, pb_context *ctx);

/* PB_BAD_INPUT unless the parameter called `name` is in least..most. */
bool pb_check_parameter(const char *name, int64_t value, int64_t least, int64_t most,
                        pb_context *ctx);

/* Runs tasks 0 and 1, side by side if they are long enough to repay a thread. */
bool pb_for_both_players(pb_task_fn *run, void *data, double steps_each, pb_context *ctx);

bool pb_contest_float(pb_float *value, const pb_contest *contest, pb_context *ctx);

/* An enclosure that sums the wins on throws first..last, and bounds the others. */
typedef struct {
    slong first, last, bits;
    pb_cost cost;
} pb_enclosure_plan;

pb_enclosure_plan pb_plan_enclosure(const pb_contest *contest, slong bits);
bool pb_enclose_contest(arb_t value, const pb_contest *contest, const pb_enclosure_plan *plan,
                        pb_context *ctx);

#endif
