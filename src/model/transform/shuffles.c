/* Sound since draws without replacement are exchangeable. An item that is picked, removed and never
 * looked at leaves the later picks with the law that they would have without it, provided that
 * they too are one run of picks without replacement, and that nothing else sees what is left. */
#include "model/transform/independence.h"
#include "model/transform/slice.h"

/* Of a member that is a list. */
enum { HAS_PICK = 1, HAS_CLOSED_REMOVAL = 2 };

static bool is_unguarded(const pb_network *net, pb_site_id site, pb_operation operation)
{
    return pb_site_is(net, site, operation) && !pb_operand_of(net, site, PB_GUARD);
}

static bool is_plain_pick(const pb_network *net, pb_site_id site)
{
    return is_unguarded(net, site, PB_OP_PICK) && !pb_operand_of(net, site, PB_Y) &&
           pb_site_at(net, pb_operand_of(net, site, PB_X))->length > 0;
}

static bool removes_its_pick(const pb_network *net, pb_site_id site)
{
    pb_site_id item = pb_operand_of(net, site, PB_X);
    return is_unguarded(net, site, PB_OP_REMOVE) && is_plain_pick(net, item) &&
           pb_operand_of(net, item, PB_X) == pb_operand_of(net, site, PB_TARGET);
}

static void mark(uint8_t *marks, uint32_t list, uint8_t what)
{
    if (list != PB_NO_MEMBER)
        marks[list] |= what;
}

/* Flags each such pick and its removal. A removal is *closed* if its list serves only the next
 * pick, and that one's closed removal. */
static bool find_unseen(bool *is_unseen, const pb_site_slice *s)
{
    uint8_t *marks = PB_NEW(uint8_t, s->members.count, s->net->ctx);
    bool is_found = false;
    for (uint32_t member = (uint32_t)s->members.count; marks && member-- > 0;) {
        const pb_member *m = &s->members.items[member];
        if (is_plain_pick(s->net, m->site))
            mark(marks, pb_member_operand(s, member, PB_X), HAS_PICK);
        if (!removes_its_pick(s->net, m->site) || !(marks[member] & HAS_PICK) ||
            m->uses != (marks[member] & HAS_CLOSED_REMOVAL ? 2 : 1))
            continue;
        mark(marks, pb_member_operand(s, member, PB_TARGET), HAS_CLOSED_REMOVAL);
        uint32_t pick = pb_member_operand(s, member, PB_X);
        if (s->members.items[pick].uses == 1)
            is_found = is_unseen[member] = is_unseen[pick] = true;
    }
    pb_free(marks, s->net->ctx);
    return is_found;
}

static bool skip(pb_site_id *roots, const pb_site_slice *s, const bool *is_unseen)
{
    pb_network *net = s->net;
    pb_site_id *images = PB_NEW(pb_site_id, s->members.count, net->ctx);
    for (uint32_t member = 0; images && member < s->members.count; member++) {
        pb_site_id site = s->members.items[member].site;
        uint32_t list = pb_member_operand(s, member, PB_TARGET);
        if (!is_unseen[member])
            pb_image(s, images, member);
        else if (pb_site_is(net, site, PB_OP_REMOVE))
            images[member] =
                list == PB_NO_MEMBER ? pb_operand_of(net, site, PB_TARGET) : images[list];
        else
            pb_note_finding(&net->findings, PB_REDUCTION_SHUFFLE, pb_site_at(net, site)->origin,
                            NULL);
    }
    bool ok = images && pb_take_images(roots, s, images);
    pb_free(images, net->ctx);
    return ok;
}

bool pb_skip_unseen_picks(pb_network *net, pb_site_id *roots, size_t count)
{
    if (!net->has_urns)
        return true;
    pb_site_slice s;
    bool *is_unseen = pb_slice_init(&s, net, roots, count, NULL, 0)
                          ? PB_NEW(bool, s.members.count, net->ctx)
                          : NULL;
    if (is_unseen && find_unseen(is_unseen, &s))
        skip(roots, &s, is_unseen);
    pb_free(is_unseen, net->ctx);
    pb_slice_clear(&s);
    return !pb_failed(net->ctx);
}
