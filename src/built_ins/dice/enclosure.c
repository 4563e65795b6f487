/* The sum over t of P(the first player finishes on throw t) P(the second has not yet), in balls.
 * Only the terms near the largest are evaluated; two geometric series bound the others. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "built_ins/dice/contest.h"
#include "built_ins/dice/tails.h"

enum {
    FACTORS = 3,      /* the tails whose bounds multiply to a term's */
    MARGIN_BITS = 32, /* by which that product may exceed the term */
    GUARD_BITS = 16,  /* lost in the difference of two neighbouring tails */
};

/* Ends the search for negligible terms where the sum itself has no end. */
static const slong FARTHEST_THROW = WORD(1) << 36;

/* P(the player is still short of the target after t throws) */
static pb_tail short_tail(const pb_player *player)
{
    return (pb_tail){player->faces, player->target - 1, -player->least};
}

/* Its complement, which is a lower tail of the die turned upside down. */
static pb_tail reached_tail(const pb_player *player)
{
    return (pb_tail){player->faces, -player->target, player->faces - 1 + player->least};
}

/* From this t on, the short tail is the smaller of the two. */
static slong crossing(const pb_player *player)
{
    return 2 * (player->target - 1) / (player->faces - 1 + 2 * player->least) + 1;
}

/* Term t is at most the product of these tails, each at t - lag. */
typedef struct {
    pb_tail tail;
    slong lag;
} factor;

static factor term_factor(const pb_contest *contest, int index)
{
    if (index == 0)
        return (factor){reached_tail(contest->players), 0};
    if (index == 1)
        return (factor){short_tail(contest->players), 1};
    return (factor){short_tail(contest->players + 1), contest->first_wins_ties};
}

static double estimate_log_term(const pb_contest *contest, slong t)
{
    double sum = 0;
    for (int i = 0; i < FACTORS; i++) {
        factor part = term_factor(contest, i);
        double tilt = pb_best_tilt(&part.tail, t - part.lag);
        sum += pb_estimate_log_bound(&part.tail, t - part.lag, tilt);
    }
    return sum;
}

/* Adds to the radius a bound on the terms t, t + direction, t + 2 direction, ... */
static void add_neglected_terms(arb_t sum, const pb_contest *contest, slong t, slong direction)
{
    arb_t start, growth, bound;
    mag_t error;
    arb_init(start);
    arb_init(growth);
    arb_init(bound);
    mag_init(error);
    for (int i = 0; i < FACTORS; i++) {
        factor part = term_factor(contest, i);
        double tilt = pb_best_tilt(&part.tail, t - part.lag);
        pb_enclose_log_bound(bound, &part.tail, t - part.lag, tilt);
        arb_add(start, start, bound, PB_BOUND_BITS);
        pb_enclose_log_bound(bound, &part.tail, t - part.lag + direction, tilt);
        arb_add(growth, growth, bound, PB_BOUND_BITS);
    }
    arb_sub(growth, growth, start, PB_BOUND_BITS);
    pb_bound_geometric_sum(error, start, growth);
    arb_add_error_mag(sum, error);
    arb_clear(start);
    arb_clear(growth);
    arb_clear(bound);
    mag_clear(error);
}

/* The terms before this one are 0. */
static slong earliest_term(const pb_contest *contest)
{
    const pb_player *first = contest->players;
    return (first->target - 1) / (first->faces - 1 + first->least) + 1;
}

/* The terms after this one are 0; WORD_MAX if both dice can show 0. */
static slong latest_term(const pb_contest *contest)
{
    slong latest = WORD_MAX;
    for (int i = 1; i < FACTORS; i++) {
        factor part = term_factor(contest, i);
        if (part.tail.slope)
            latest = PB_MIN(latest, part.tail.base + part.lag);
    }
    return latest;
}

/* The estimate is concave in t, so bisection finds its peak and where it falls below a level. */
static slong largest_term(const pb_contest *contest, slong low, slong high)
{
    while (low < high) {
        slong middle = low + (high - low) / 2;
        if (estimate_log_term(contest, middle + 1) > estimate_log_term(contest, middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static slong last_term_above(const pb_contest *contest, double level, slong inside, slong outside)
{
    while (FLINT_ABS(outside - inside) > 1) {
        slong middle = inside + (outside - inside) / 2;
        if (estimate_log_term(contest, middle) >= level)
            inside = middle;
        else
            outside = middle;
    }
    return inside;
}

static pb_tail smaller_tail(const pb_player *player, slong t)
{
    return t < crossing(player) ? reached_tail(player) : short_tail(player);
}

pb_enclosure_plan pb_plan_enclosure(const pb_contest *contest, slong bits)
{
    enum { SAMPLES = 4 };
    slong earliest = earliest_term(contest), latest = PB_MIN(latest_term(contest), FARTHEST_THROW);
    slong peak = largest_term(contest, earliest, latest);
    double level = estimate_log_term(contest, peak) - (double)(bits + MARGIN_BITS) * log(2);
    pb_enclosure_plan plan = {.bits = bits + GUARD_BITS};
    plan.first = last_term_above(contest, level, peak, earliest - 1);
    plan.last = last_term_above(contest, level, peak, latest + 1);
    double count = (double)(plan.last - plan.first + 2);
    for (int i = 0; i < 2 * SAMPLES; i++) {
        slong t = plan.first + (plan.last - plan.first) * (i / 2 * 2 + 1) / (2 * SAMPLES);
        pb_tail tail = smaller_tail(contest->players + i % 2, t);
        plan.cost.steps += count / SAMPLES * pb_tail_steps(&tail, t, plan.bits);
    }
    plan.cost.bytes = 2 * (count + 64) * (2 * sizeof(arb_struct) + (double)plan.bits / 8);
    return plan;
}

/* Each player's smaller tail, for t = first..first+count-1. */
typedef struct {
    const pb_player *players;
    slong first, count, bits;
    arb_ptr tails[2];
} tail_table;

/* A task is one side of one player's crossing. */
static bool fill_side(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)worker;
    const tail_table *table = data;
    const pb_player *player = table->players + task / 2;
    slong before = PB_MAX(0, PB_MIN(crossing(player) - table->first, table->count));
    slong offset = task % 2 ? before : 0, count = task % 2 ? table->count - before : before;
    pb_tail tail = smaller_tail(player, table->first + offset);
    return pb_enclose_tails(table->tails[task / 2] + offset, &tail, table->first + offset, count,
                            table->bits, ctx);
}

static void get_short(arb_t result, const tail_table *table, int player, slong t)
{
    arb_set(result, table->tails[player] + t - table->first);
    if (t < crossing(table->players + player)) {
        arb_neg(result, result);
        arb_add_ui(result, result, 1, table->bits);
    }
}

/* Subtracts the smaller tails, so that a tiny difference keeps its digits. */
static void get_finishing(arb_t result, const tail_table *table, slong t)
{
    arb_srcptr tail = table->tails[0] + t - table->first;
    if (t < crossing(table->players)) {
        arb_sub(result, tail, tail - 1, table->bits);
    } else {
        get_short(result, table, 0, t - 1);
        arb_sub(result, result, tail, table->bits);
    }
}

static void sum_terms(arb_t sum, const tail_table *table, const pb_contest *contest)
{
    arb_t finishing, still_short;
    arb_init(finishing);
    arb_init(still_short);
    arb_zero(sum);
    slong first = table->first + 1, last = table->first + table->count - 1;
    for (slong t = first; t <= last; t++) {
        get_finishing(finishing, table, t);
        get_short(still_short, table, 1, t - contest->first_wins_ties);
        arb_addmul(sum, finishing, still_short, table->bits + GUARD_BITS);
    }
    if (first > earliest_term(contest))
        add_neglected_terms(sum, contest, first - 1, -1);
    if (last < latest_term(contest))
        add_neglected_terms(sum, contest, last + 1, 1);
    arb_clear(finishing);
    arb_clear(still_short);
}

bool pb_enclose_contest(arb_t value, const pb_contest *contest, const pb_enclosure_plan *plan,
                        pb_context *ctx)
{
    if (!pb_expect_cost(plan->cost.steps, plan->cost.bytes, PB_ENCLOSURE_TASK, ctx))
        return false;
    const pb_player *players = contest->players;
    slong count = plan->last - plan->first + 2;
    slong distinct = memcmp(players, players + 1, sizeof *players) == 0 ? 1 : 2;
    arb_ptr tails = _arb_vec_init(distinct * count);
    tail_table table = {
        players, plan->first - 1, count, plan->bits, {tails, tails + (distinct - 1) * count}};
    bool ok = pb_run_tasks(2 * distinct, fill_side, &table, ctx);
    if (ok)
        sum_terms(value, &table, contest);
    _arb_vec_clear(tails, distinct * count);
    return ok;
}
