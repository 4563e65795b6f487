/* Sound if the items that are picked from a constant list, with or without replacement, reach the
 * roots only through functions of one item each. Two items on which all those functions agree can
 * then be made equal. Equal items are one outcome of a pick, so the urn's states are its counts. */
#include "model/transform/emit.h"
#include "model/transform/independence.h"

enum { MOST_CALLS = 1 << 22 };

typedef struct {
    pb_site_slice slice;
    pb_site_id *lists; /* by member: the constant that a pick or a removal goes back to */
    bool *is_pick;
    pb_support *supports;
    bool *is_seen; /* by member: a function of one item that something else uses */
    pb_site_id *images;
} urns;

static size_t list_place(const pb_site_slice *s, uint32_t member)
{
    pb_site_id site = s->members.items[member].site;
    return pb_site_is(s->net, site, PB_OP_PICK)     ? PB_X
           : pb_site_is(s->net, site, PB_OP_REMOVE) ? PB_TARGET
                                                    : 0;
}

static void find_lists(urns *u)
{
    const pb_site_slice *s = &u->slice;
    for (uint32_t member = 0; member < s->members.count; member++) {
        size_t place = list_place(s, member);
        pb_site_id site = s->members.items[member].site, list = pb_operand_of(s->net, site, place);
        uint32_t earlier = pb_member_operand(s, member, place);
        if (!place || pb_operand_of(s->net, site, PB_Y))
            continue;
        u->lists[member] = pb_is_array(pb_constant_of(s->net, list))         ? list
                           : earlier != PB_NO_MEMBER && !u->is_pick[earlier] ? u->lists[earlier]
                                                                             : 0;
        u->is_pick[member] = u->lists[member] && place == PB_X;
    }
}

/* Whether the operand is the urn's own business: its list, or an item that is removed from it. */
static bool stays_in_urn(const urns *u, uint32_t member, size_t place)
{
    uint32_t operand = pb_member_operand(&u->slice, member, place);
    if (!u->lists[member] || u->lists[member] != u->lists[operand] || place == PB_GUARD)
        return false;
    return place == list_place(&u->slice, member) ? !u->is_pick[operand] : u->is_pick[operand];
}

static void find_seen(urns *u)
{
    const pb_site_slice *s = &u->slice;
    for (uint32_t member = 0; member < s->members.count; member++) {
        for (size_t i = 0; i < s->members.items[member].count; i++) {
            uint32_t operand = pb_member_operand(s, member, i);
            if (operand != PB_NO_MEMBER && !stays_in_urn(u, member, i) &&
                (u->supports[member].count != 1 || u->is_pick[member]))
                u->is_seen[operand] = true;
        }
    }
    for (size_t i = 0; i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            u->is_seen[s->roots.items[i]] = true;
}

/* Refines the classes of the list's items by the member's values. */
static bool refine(uint32_t *classes, const urns *u, const pb_object *list, uint32_t member)
{
    const pb_site_slice *s = &u->slice;
    pb_network *net = s->net;
    pb_site_function f;
    pb_keys kinds = {0};
    pb_bytes kind = {0};
    bool ok = pb_site_function_init(&f, net, s->members.items[member].site,
                                    &s->members.items[u->supports[member].sources[0]].site, 1);
    for (size_t i = 0; ok && i < list->count; i++) {
        pb_value value;
        kind.count = 0;
        ok = pb_site_function_call(&value, &f, &list->items[i]) &&
             pb_pack_word(&kind, classes[i], net->ctx) &&
             pb_pack_value(&kind, &f.machine.calc, value);
        pb_key key = {kind.items, kind.count};
        ok = ok && pb_keys_intern(&classes[i], &kinds, key, pb_key_hash(key), net->ctx);
    }
    pb_keys_clear(&kinds, net->ctx);
    pb_free(kind.items, net->ctx);
    pb_site_function_clear(&f);
    return ok;
}

/* False if something sees the items as they are, or the list itself. */
static bool find_classes(uint32_t *classes, const urns *u, pb_site_id list)
{
    const pb_site_slice *s = &u->slice;
    const pb_object *items = pb_object_of(pb_constant_of(s->net, list));
    size_t calls = 0;
    for (uint32_t member = 0; member < s->members.count; member++) {
        uint32_t removed = pb_member_operand(s, member, PB_X);
        if (u->lists[member] == list &&
            (u->is_seen[member] ||
             (!u->is_pick[member] && (removed == PB_NO_MEMBER || !stays_in_urn(u, member, PB_X)))))
            return false;
    }
    for (uint32_t member = 0; member < s->members.count; member++) {
        const pb_support *support = &u->supports[member];
        if (u->is_seen[member] && support->count == 1 && u->lists[support->sources[0]] == list &&
            ((calls += items->count) > MOST_CALLS || !refine(classes, u, items, member)))
            return false;
    }
    return true;
}

/* The list with the first item of each class for all of it, or 0 if that changes nothing. */
static pb_site_id coarsen(const urns *u, pb_site_id list)
{
    pb_network *net = u->slice.net;
    const pb_object *items = pb_object_of(pb_constant_of(net, list));
    uint32_t *classes = PB_NEW(uint32_t, 2 * (size_t)items->count, net->ctx), found = 0;
    pb_object *coarse = classes && find_classes(classes, u, list)
                            ? pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, items->count)
                            : NULL;
    bool differs = false;
    for (uint32_t i = 0, *firsts = classes + items->count; coarse && i < items->count; i++) {
        if (classes[i] == found)
            firsts[found++] = i;
        pb_append_item(coarse, items->items[firsts[classes[i]]]);
        differs |= coarse->items[i] != items->items[i];
    }
    pb_free(classes, net->ctx);
    return differs && pb_sort(net->calc, coarse) ? pb_table_site(net, coarse) : 0;
}

static bool rewrite(urns *u, pb_site_id *roots)
{
    const pb_site_slice *s = &u->slice;
    pb_network *net = s->net;
    pb_site_list tried = {0}; /* pairs of a list and what it becomes */
    for (uint32_t member = 0; member < s->members.count && !pb_failed(net->ctx); member++) {
        size_t place = list_place(s, member), known = 0;
        pb_site_id list = u->lists[member], image = pb_image(s, u->images, member);
        if (!list || pb_member_operand(s, member, place) != PB_NO_MEMBER)
            continue;
        while (known < tried.count && tried.items[known] != list)
            known += 2;
        pb_site_id coarse = known < tried.count ? tried.items[known + 1] : coarsen(u, list);
        if (known == tried.count && PB_PUSH(tried, list, net->ctx))
            (void)PB_PUSH(tried, coarse, net->ctx);
        if (!coarse || !image)
            continue;
        for (size_t i = 0; i < PB_LISTED; i++)
            net->scratch.items[i] = i == place ? coarse : pb_operand_of(net, image, i);
        u->images[member] = pb_rebuild_site(net, image);
        pb_note_finding(&net->findings, PB_REDUCTION_URN, pb_member_site(s, member)->origin, NULL);
    }
    pb_free(tried.items, net->ctx);
    return !pb_failed(net->ctx) && pb_take_images(roots, s, u->images);
}

bool pb_coarsen_urns(pb_network *net, pb_site_id *roots, size_t count)
{
    if (!net->has_urns)
        return true;
    urns u = {0};
    bool ok = pb_slice_init(&u.slice, net, roots, count, NULL, 0);
    size_t size = u.slice.members.count;
    u.lists = PB_NEW(pb_site_id, size, net->ctx);
    u.images = PB_NEW(pb_site_id, size, net->ctx);
    u.is_pick = PB_NEW(bool, size, net->ctx);
    u.is_seen = PB_NEW(bool, size, net->ctx);
    if (ok && !pb_failed(net->ctx)) {
        find_lists(&u);
        u.supports = pb_find_supports(&u.slice, u.is_pick);
    }
    if (u.supports)
        find_seen(&u);
    ok = u.supports && rewrite(&u, roots);
    PB_FREE_EACH(net->ctx, u.lists, u.images, u.is_pick, u.is_seen, u.supports);
    pb_slice_clear(&u.slice);
    return ok;
}
