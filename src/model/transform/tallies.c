/* Of n independent equal dice, those that are at least v are binomial. Given that c of them are at
 * least a higher w, each of the other n - c is at least v with chance P(v <= X < w) / P(X < w). So
 * any set of tallies can be drawn from the top down, with no draw for the faces in between.
 *
 * Nothing tells counts apart that have reached a tally's cap, so they are made equal to it. */
#include <stdlib.h>

#include "model/transform/independence.h"
#include "model/transform/slice.h"

/* A tally's operands are all constants, and its detail is its group. */
enum { DICE = 1, CHANCE, CAP, OPERANDS };

pb_site_id pb_tally_site(pb_network *net, pb_site_id group, pb_site_law law, int64_t dice,
                         size_t face, int64_t cap)
{
    const pb_object *tails = pb_object_of(pb_constant_of(net, law.tails));
    if (!face || face >= tails->count)
        return pb_integer_site(net, face ? 0 : PB_MIN(dice, cap));
    pb_site_id operands[OPERANDS] = {0, pb_integer_site(net, dice),
                                     pb_site_of(net, tails->items[face]),
                                     pb_integer_site(net, PB_MIN(dice, cap))};
    pb_site tally = {PB_SITE_TALLY,
                     .is_random = true,
                     .is_number = true,
                     .detail = (int32_t)group,
                     .origin = pb_site_at(net, group)->origin,
                     .first_draw = group,
                     .length = -1,
                     .most = (float)dice};
    return pb_add_site(net, tally, operands, OPERANDS);
}

typedef struct {
    int32_t group;
    uint32_t member;
    fmpq chance;
} tally;

static int compare_tallies(const void *left, const void *right)
{
    const tally *a = left, *b = right;
    return a->group != b->group ? (a->group > b->group) - (a->group < b->group)
                                : fmpq_cmp(&a->chance, &b->chance);
}

/* `above` is the count of the tally before, or 0. */
static pb_site_id draw(pb_network *net, pb_site_id site, pb_site_id above, const fmpq_t chance)
{
    const pb_node *origin = pb_site_at(net, site)->origin;
    pb_site_id dice = pb_operand_of(net, site, DICE), cap = pb_operand_of(net, site, CAP);
    pb_site_id left = above ? pb_operate(net, origin, PB_OP_SUBTRACT, dice, above) : dice;
    if (above && cap != dice) {
        pb_site_id is_open = pb_compare_sites(net, origin, PB_LESS, above, cap);
        left = pb_operate(net, origin, PB_OP_MULTIPLY, left, is_open);
    }
    pb_site binomial = {PB_SITE_INSTRUCTION, PB_OP_BINOMIAL, .origin = origin};
    pb_site_id enough = above ? pb_operate(net, origin, PB_OP_SUBTRACT, cap, above) : cap;
    pb_site_id count = pb_add_site(
        net, binomial, (pb_site_id[]){0, 0, left, pb_fraction_site(net, chance), enough},
        PB_LISTED + 1);
    count = above ? pb_operate(net, origin, PB_OP_ADD, above, count) : count;
    return pb_operate(net, origin, PB_OP_MINIMUM, count, cap);
}

static void draw_all(pb_site_id *images, const pb_site_slice *s, const tally *tallies, size_t count)
{
    fmpq chance = {0, 1}, rest = {0, 1};
    for (size_t i = 0; i < count; i++) {
        const tally *before =
            i && tallies[i - 1].group == tallies[i].group ? &tallies[i - 1] : NULL;
        fmpq_set(&chance, &tallies[i].chance);
        if (before) {
            fmpq_sub(&chance, &chance, &before->chance);
            fmpq_neg(&rest, &before->chance);
            fmpq_add_si(&rest, &rest, 1);
            fmpq_div(&chance, &chance, &rest);
        }
        images[tallies[i].member] = draw(s->net, s->members.items[tallies[i].member].site,
                                         before ? images[before->member] : 0, &chance);
    }
    fmpq_clear(&chance);
    fmpq_clear(&rest);
}

bool pb_draw_tallies(pb_network *net, pb_site_id *roots, size_t count)
{
    if (!net->has_pools)
        return true;
    pb_site_slice s;
    PB_VECTOR(tally) tallies = {0};
    bool ok = pb_slice_init(&s, net, roots, count, NULL, 0);
    for (uint32_t member = 0; ok && member < s.members.count; member++) {
        const pb_site *site = pb_member_site(&s, member);
        if (site->kind != PB_SITE_TALLY)
            continue;
        ok = PB_PUSH(tallies, ((tally){site->detail, member, {0, 1}}), net->ctx);
        if (ok)
            pb_get_number(
                &tallies.items[tallies.count - 1].chance,
                pb_constant_of(net, pb_operand_of(net, s.members.items[member].site, CHANCE)));
    }
    pb_site_id *images = ok && tallies.count ? PB_NEW(pb_site_id, s.members.count, net->ctx) : NULL;
    if (images) {
        qsort(tallies.items, tallies.count, sizeof *tallies.items, compare_tallies);
        draw_all(images, &s, tallies.items, tallies.count);
        pb_take_images(roots, &s, images);
    }
    for (size_t i = 0; i < tallies.count; i++)
        fmpq_clear(&tallies.items[i].chance);
    PB_FREE_EACH(net->ctx, tallies.items, images);
    pb_slice_clear(&s);
    return !pb_failed(net->ctx);
}
