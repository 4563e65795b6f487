/* Any order that has operands before their uses is sound, since draws are independent and guards
 * are operands. Only decisions must keep their place among the draws, for what they know.
 *
 * Doing each computation as early as it can be done folds stored lists: a draw is taken into the
 * sum or the maximum at once, and never waits in the state. */
#include <math.h>
#include <stdlib.h>

#include "model/transform/slice.h"

enum {
    REGION_BITS = 10, /* a guess at the states that a region has for each that enters it */
    DRAW_STEPS = 10,
    GROUPS_PER_VALUE_BITS = 2,
    FOLD_BITS = 3, /* a saving that is worth a word in `explain` */
};

typedef struct {
    pb_site_id site;
    uint32_t member;
} ranked;

typedef struct {
    const pb_site_slice *slice;
    uint32_t count;
    uint32_t *left;          /* scratch, by member */
    uint32_t *first, *users; /* by member: where its users start */
    uint32_t *ready;
} scheduler;

double pb_add_costs(double one, double other)
{
    return one == -INFINITY ? other : fmax(one, other) + log2(1 + exp2(-fabs(one - other)));
}

static double outcome_bits(const pb_site_slice *s, uint32_t member)
{
    const pb_site *site = pb_member_site(s, member);
    if (site->kind == PB_SITE_REGION)
        return REGION_BITS;
    const pb_site *x =
        pb_site_at(s->net, pb_operand_of(s->net, s->members.items[member].site, PB_X));
    const pb_site *y =
        pb_site_at(s->net, pb_operand_of(s->net, s->members.items[member].site, PB_Y));
    double width = (double)y->most - x->least;
    if (site->operation == PB_OP_UNIFORM && site->detail == PB_UNIFORM_ACCUMULATED)
        return 2;
    if (site->operation == PB_OP_UNIFORM && isfinite(width))
        return log2(fmax(width, 0) + 1);
    return x->length > 0 ? x->item_bits : site->is_number ? site->bits : 3;
}

/* The draw at hand, and the code up to the next one. */
typedef struct {
    uint32_t draw;
    double states, outcomes, steps;
} stage;

static double bits_of(const pb_site_slice *s, uint32_t member)
{
    const pb_site *site = pb_member_site(s, member);
    return site->kind == PB_SITE_REGION ? 0 : site->bits;
}

static double estimate(const scheduler *p, const uint32_t *order)
{
    const pb_site_slice *s = p->slice;
    double cost = -INFINITY, live_bits = 0, live = 0;
    stage now = {PB_NO_MEMBER, 0, 0, 0};
    pb_count_uses(p->left, s);
    for (uint32_t k = 0; k <= p->count; k++) {
        if (k == p->count || pb_member_site(s, order[k])->draws) {
            /* A uniform that is used up by now has its outcomes grouped. */
            if (now.draw != PB_NO_MEMBER && !p->left[now.draw] &&
                pb_member_site(s, now.draw)->operation == PB_OP_UNIFORM)
                now.outcomes = fmin(now.outcomes, live_bits + GROUPS_PER_VALUE_BITS);
            cost =
                pb_add_costs(cost, now.states + now.outcomes + log2(now.steps + live + DRAW_STEPS));
            if (k == p->count)
                break;
            now = (stage){order[k], fmin(now.states + now.outcomes, fmax(live_bits, 0)),
                          outcome_bits(s, order[k]), 0};
        }
        now.steps++;
        live += p->left[order[k]] != 0;
        live_bits += p->left[order[k]] ? bits_of(s, order[k]) : 0;
        for (size_t i = 0; i < s->members.items[order[k]].count; i++) {
            uint32_t operand = pb_member_operand(s, order[k], i);
            if (operand != PB_NO_MEMBER && --p->left[operand] == 0) {
                live_bits -= bits_of(s, operand);
                live--;
            }
        }
    }
    return cost;
}

static bool list_users(scheduler *p)
{
    const pb_site_slice *s = p->slice;
    pb_context *ctx = s->net->ctx;
    p->first = PB_NEW(uint32_t, p->count + 2, ctx);
    p->users = PB_NEW(uint32_t, s->operands.count, ctx);
    p->ready = PB_NEW(uint32_t, p->count, ctx);
    if (!p->first || !p->users || !p->ready)
        return false;
    for (size_t i = 0; i < s->operands.count; i++)
        if (s->operands.items[i] != PB_NO_MEMBER)
            p->first[s->operands.items[i] + 2]++;
    for (uint32_t member = 0; member < p->count; member++)
        p->first[member + 2] += p->first[member + 1];
    for (uint32_t member = p->count; member-- > 0;)
        for (size_t i = 0; i < s->members.items[member].count; i++)
            if (pb_member_operand(s, member, i) != PB_NO_MEMBER)
                p->users[p->first[pb_member_operand(s, member, i) + 1]++] = member;
    return true;
}

/* The draws keep their order in `base`, and the rest follows its operands at once. */
static void order_eagerly(uint32_t *order, const scheduler *p, const uint32_t *base)
{
    const pb_site_slice *s = p->slice;
    for (uint32_t member = 0; member < p->count; member++) {
        p->left[member] = 0;
        for (size_t i = 0; i < s->members.items[member].count; i++)
            p->left[member] += pb_member_operand(s, member, i) != PB_NO_MEMBER;
    }
    for (uint32_t k = 0, done = 0; k < p->count; k++) {
        uint32_t waiting = 0;
        if (p->left[base[k]] != PB_NO_MEMBER)
            p->ready[waiting++] = base[k];
        while (waiting) {
            uint32_t member = order[done++] = p->ready[--waiting];
            p->left[member] = PB_NO_MEMBER;
            for (uint32_t i = p->first[member]; i < p->first[member + 1]; i++)
                if (--p->left[p->users[i]] == 0 && !pb_member_site(s, p->users[i])->draws)
                    p->ready[waiting++] = p->users[i];
        }
    }
}

static int compare_sites(const void *left, const void *right)
{
    return pb_compare_uint32(&((const ranked *)left)->site, &((const ranked *)right)->site);
}

static bool order_as_made(uint32_t *order, const pb_site_slice *s)
{
    ranked *ranks = PB_NEW(ranked, s->members.count, s->net->ctx);
    if (!ranks)
        return false;
    for (uint32_t member = 0; member < s->members.count; member++)
        ranks[member] = (ranked){s->members.items[member].site, member};
    qsort(ranks, s->members.count, sizeof *ranks, compare_sites);
    for (uint32_t k = 0; k < s->members.count; k++)
        order[k] = ranks[k].member;
    pb_free(ranks, s->net->ctx);
    return true;
}

static void try_order(pb_site_order *best, uint32_t **order, const scheduler *p)
{
    double cost = estimate(p, *order);
    if (cost >= best->cost)
        return;
    uint32_t *worse = best->order;
    best->order = *order;
    best->cost = cost;
    *order = worse;
}

static bool try_orders(pb_site_order *best, scheduler *p)
{
    const pb_site_slice *s = p->slice;
    double plain = best->cost;
    uint32_t *order = PB_NEW(uint32_t, p->count, s->net->ctx);
    uint32_t *depth_first = PB_NEW(uint32_t, p->count, s->net->ctx);
    bool ok = order && depth_first && list_users(p);
    if (ok) {
        order_eagerly(order, p, best->order);
        try_order(best, &order, p);
    }
    if (ok && !s->net->has_decisions) {
        for (uint32_t member = 0; member < p->count; member++)
            depth_first[member] = member;
        order_eagerly(order, p, depth_first);
        try_order(best, &order, p);
        try_order(best, &depth_first, p);
    }
    for (uint32_t k = p->count; ok && best->cost + FOLD_BITS < plain && k-- > 0;)
        best->folded = pb_member_site(s, best->order[k])->draws ? best->order[k] : best->folded;
    PB_FREE_EACH(s->net->ctx, order, depth_first);
    return ok;
}

bool pb_find_schedule(pb_site_order *schedule, const pb_site_slice *s, bool keeps_order)
{
    pb_context *ctx = s->net->ctx;
    scheduler p = {s, (uint32_t)s->members.count, .left = PB_NEW(uint32_t, s->members.count, ctx)};
    *schedule = (pb_site_order){PB_NEW(uint32_t, p.count, ctx), .folded = PB_NO_MEMBER};
    bool ok = p.left && schedule->order && order_as_made(schedule->order, s);
    if (ok)
        schedule->cost = estimate(&p, schedule->order);
    ok = ok && (keeps_order || try_orders(schedule, &p));
    PB_FREE_EACH(ctx, p.left, p.first, p.users, p.ready);
    return ok && pb_spend(ctx, (uint64_t)p.count * 100);
}
