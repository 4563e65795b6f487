/* Sound if each random item of a sorted list is a module that only the list uses, and the list is
 * only read at constant indices. The k-th item from the top is then at least v just if k items are,
 * so all that is read is a function of the tallies: how many items reach each face. */
#include "model/transform/pools.h"

#include "model/transform/independence.h"

enum { FEWEST_DICE = 2, MOST_POOLS = 8 };

typedef struct {
    pb_site_slice slice;
    bool *is_module;
    pb_pool pools[MOST_POOLS];
    size_t pool_count;
    uint32_t *members; /* by site */
    bool *is_rank;     /* by member */
    pb_support *supports;
    pb_site_id *images;
} tallying;

static bool is_pool(const pb_site_slice *s, uint32_t member)
{
    return pb_is_pool(s->net, s->members.items[member].site);
}

/* The pool that the member reads at a constant index, or PB_NO_MEMBER. */
static uint32_t pool_read_by(const pb_site_slice *s, uint32_t member)
{
    uint32_t array = pb_member_operand(s, member, PB_X);
    return pb_site_is(s->net, s->members.items[member].site, PB_OP_INDEX) &&
                   !pb_member_site(s, member)->can_fail && array != PB_NO_MEMBER &&
                   is_pool(s, array)
               ? array
               : PB_NO_MEMBER;
}

static int64_t depth_of(const pb_site_slice *s, uint32_t member)
{
    const pb_site *pool = pb_member_site(s, pb_member_operand(s, member, PB_X));
    pb_site_id index = pb_operand_of(s->net, s->members.items[member].site, PB_Y);
    return pool->low + pool->length - pb_small_of(pb_constant_of(s->net, index));
}

/* Appends the items. Returns a member that breaks the condition, or PB_NO_MEMBER. */
static uint32_t list_items(pb_site_list *items, const tallying *w, uint32_t member)
{
    const pb_site_slice *s = &w->slice;
    pb_network *net = s->net;
    for (uint32_t list = member; list != PB_NO_MEMBER;) {
        pb_site_id site = s->members.items[list].site;
        bool inserts = pb_site_is(net, site, PB_OP_INSERT),
             lists = pb_site_is(net, site, PB_OP_LIST);
        if ((list != member && s->members.items[list].uses != 1) || !(lists || is_pool(s, list)))
            return list;
        size_t end = lists ? pb_site_at(net, site)->count : inserts ? PB_X + 1 : 0;
        for (size_t place = lists ? PB_LISTED : PB_X; place < end; place++) {
            uint32_t item = pb_member_operand(s, list, place);
            if (item != PB_NO_MEMBER && (!w->is_module[item] || s->members.items[item].uses != 1))
                return item;
        }
        list = lists ? PB_NO_MEMBER : pb_member_operand(s, list, inserts ? PB_TARGET : PB_X);
    }
    pb_list_pool(items, net, s->members.items[member].site);
    return PB_NO_MEMBER;
}

static bool append_numbers(pb_value *list, pb_heap *heap, const pb_value *items, size_t count)
{
    pb_object *array = pb_own_array(heap, list, count);
    for (size_t i = 0; array && i < count; i++) {
        if (!pb_is_plain_number(items[i]))
            return false;
        pb_append_item(array, items[i]);
    }
    return array != NULL;
}

static bool add_die(pb_pool *pool, pb_value *faces, pb_network *net, pb_site_id item)
{
    pb_site_law law;
    if (!net->find_law(&law, net->self, item) || !law.values)
        return false;
    for (size_t i = 0; i < pool->dice.count; i++)
        if (pool->dice.items[i].law.values == law.values &&
            pool->dice.items[i].law.weights == law.weights)
            return ++pool->dice.items[i].count;
    const pb_object *values = pb_object_of(pb_constant_of(net, law.values));
    return PB_PUSH(pool->dice, ((pb_dice){item, law, 1}), net->ctx) &&
           append_numbers(faces, &net->calc->heap, values->items, values->count);
}

static bool sort_faces(pb_object *faces, pb_calculator *calc)
{
    size_t count = 0;
    if (!pb_sort(calc, faces))
        return false;
    for (size_t i = 0; i < faces->count; i++) {
        int order = PB_LESS;
        if (count && !pb_compare(&order, calc, faces->items[count - 1], faces->items[i]))
            return false;
        if (order != PB_EQUAL)
            faces->items[count++] = faces->items[i];
    }
    faces->count = (uint32_t)count;
    return true;
}

static bool describe(pb_pool *pool, pb_network *net, const pb_site_list *items)
{
    pb_heap *heap = &net->calc->heap;
    pb_object *none[] = {pb_new_object(heap, PB_OBJECT_ARRAY, 0),
                         pb_new_object(heap, PB_OBJECT_ARRAY, 0)};
    if (!none[0] || !none[1])
        return false;
    pb_value fixed = pb_object_value(none[0]), faces = pb_object_value(none[1]);
    for (size_t i = 0; i < items->count; i++) {
        pb_value constant = pb_constant_of(net, items->items[i]);
        if (!(constant == PB_UNSET ? add_die(pool, &faces, net, items->items[i])
                                   : append_numbers(&fixed, heap, &constant, 1) &&
                                         append_numbers(&faces, heap, &constant, 1)))
            return false;
    }
    pool->fixed = pb_object_of(fixed);
    pool->faces = pb_object_of(faces);
    /* Dice that all differ would have a tally each, which saves nothing. */
    return FEWEST_DICE * pool->dice.count <= items->count - pool->fixed->count &&
           pb_sort(net->calc, pool->fixed) && sort_faces(pool->faces, net->calc);
}

static void try_pool(tallying *w, uint32_t member)
{
    const pb_site_slice *s = &w->slice;
    pb_network *net = s->net;
    pb_pool pool = {.member = member};
    uint32_t reads = 0, obstacle = PB_NO_MEMBER;
    for (uint32_t user = member + 1; user < s->members.count; user++) {
        if (pool_read_by(s, user) == member) {
            reads++;
            pool.depth = PB_MAX(pool.depth, depth_of(s, user));
        } else if (pb_member_operand(s, user, PB_X) == member) {
            obstacle = user;
        }
    }
    pb_site_list items = {0};
    if (reads == s->members.items[member].uses)
        obstacle = list_items(&items, w, member);
    bool is_tallied = items.count && describe(&pool, net, &items);
    if (is_tallied || obstacle != PB_NO_MEMBER)
        pb_note_finding(&net->findings, PB_REDUCTION_POOL, pb_member_site(s, member)->origin,
                        is_tallied ? NULL : pb_member_site(s, obstacle)->origin);
    if (is_tallied)
        w->pools[w->pool_count++] = pool;
    PB_FREE_EACH(net->ctx, items.items, is_tallied ? NULL : pool.dice.items);
}

static pb_rank rank_of(const tallying *w, uint32_t member)
{
    uint32_t array = pool_read_by(&w->slice, member);
    for (size_t i = 0; array != PB_NO_MEMBER && i < w->pool_count; i++)
        if (w->pools[i].member == array)
            return (pb_rank){&w->pools[i], depth_of(&w->slice, member)};
    return (pb_rank){0};
}

/* From the last to the first, and none inside the items of another. */
static bool find_pools(tallying *w)
{
    const pb_site_slice *s = &w->slice;
    bool *is_read = PB_NEW(bool, s->members.count, s->net->ctx);
    for (uint32_t member = 0; is_read && member < s->members.count; member++)
        if (pool_read_by(s, member) != PB_NO_MEMBER)
            is_read[pool_read_by(s, member)] = true;
    for (uint32_t member = (uint32_t)s->members.count;
         !pb_failed(s->net->ctx) && w->pool_count < MOST_POOLS && member-- > 0;) {
        size_t known = w->pool_count;
        if (is_read[member])
            try_pool(w, member);
        member = w->pool_count > known ? s->members.items[member].start : member;
    }
    pb_free(is_read, s->net->ctx);
    return !pb_failed(s->net->ctx);
}

/* A member's terms, split into stairs and the members that are left. */
typedef struct {
    uint32_t member;
    pb_site_sum tallied, rest;
} regrouped;

typedef PB_VECTOR(regrouped) regrouped_list;

/* Returns whether any term is tallied. */
static bool regroup(regrouped *r, tallying *w)
{
    const pb_site_slice *s = &w->slice;
    pb_site_sum terms = pb_empty_sum(s->net);
    pb_staircase staircase = {0};
    bool is_tallied = false;
    if (pb_add_term(&terms, s->members.items[r->member].site, &(fmpq){1, 1}))
        pb_expand_sum(&terms, false);
    for (size_t i = 0; !pb_failed(s->net->ctx) && i < terms.terms.count; i++) {
        const pb_site_term *term = &terms.terms.items[i];
        const pb_support *support = &w->supports[w->members[term->site]];
        pb_site_id sites[2];
        pb_rank ranks[2];
        /* By itself, a function of two ranks is as well computed from them. */
        size_t count = support->count <= (terms.terms.count > 1 ? 2 : 1) ? support->count : 0;
        for (size_t k = 0; k < count; k++) {
            sites[k] = s->members.items[support->sources[k]].site;
            ranks[k] = rank_of(w, support->sources[k]);
        }
        if (count && pb_add_stairs(&staircase, &r->tallied, term, sites, ranks, count))
            is_tallied = true;
        else
            pb_add_term(&r->rest, term->site, &term->factor);
    }
    fmpq_add(&r->tallied.constant, &r->tallied.constant, &terms.constant);
    pb_site_sum_clear(&terms);
    return pb_finish_stairs(&staircase, &r->tallied) && is_tallied;
}

/* From the roots down, so that a sum is regrouped whole and its parts not at all. */
static bool plan(regrouped_list *sums, bool *is_needed, tallying *w)
{
    const pb_site_slice *s = &w->slice;
    pb_network *net = s->net;
    for (uint32_t member = (uint32_t)s->members.count; !pb_failed(net->ctx) && member-- > 0;) {
        if (!is_needed[member])
            continue;
        regrouped r = {member, pb_empty_sum(net), pb_empty_sum(net)};
        bool is_linear = pb_is_linear(net, s->members.items[member].site);
        bool is_tallied = (is_linear || w->supports[member].count == 1) && regroup(&r, w);
        for (size_t i = 0; (is_tallied || is_linear) && i < r.rest.terms.count; i++)
            is_needed[w->members[r.rest.terms.items[i].site]] = true;
        if ((is_tallied || is_linear) && PB_PUSH(*sums, r, net->ctx))
            continue;
        pb_site_sum_clear(&r.tallied);
        pb_site_sum_clear(&r.rest);
        if (w->is_rank[member])
            return pb_decline(net->ctx);
        for (size_t i = 0; i < s->members.items[member].count; i++)
            if (pb_member_operand(s, member, i) != PB_NO_MEMBER)
                is_needed[pb_member_operand(s, member, i)] = true;
    }
    return !pb_failed(net->ctx);
}

static void finish_sum(regrouped *r, tallying *w)
{
    pb_network *net = w->slice.net;
    pb_site old = *pb_member_site(&w->slice, r->member);
    for (size_t i = 0; i < r->rest.terms.count; i++)
        pb_add_term(&r->tallied, w->images[w->members[r->rest.terms.items[i].site]],
                    &r->rest.terms.items[i].factor);
    size_t known = net->sites.count;
    pb_site_id image = w->images[r->member] = pb_sum_site(&r->tallied, old.origin);
    if (image >= known)
        pb_site_at(net, image)->original = old.original;
}

static bool rewrite(tallying *w, pb_site_id *roots)
{
    const pb_site_slice *s = &w->slice;
    pb_context *ctx = s->net->ctx;
    regrouped_list sums = {0};
    bool *is_needed = PB_NEW(bool, s->members.count, ctx);
    w->images = PB_NEW(pb_site_id, s->members.count, ctx);
    w->is_rank = PB_NEW(bool, s->members.count, ctx);
    w->members = PB_NEW(uint32_t, s->net->sites.count, ctx);
    for (uint32_t member = 0; !pb_failed(ctx) && member < s->members.count; member++) {
        w->is_rank[member] = rank_of(w, member).pool != NULL;
        w->members[s->members.items[member].site] = member;
    }
    w->supports = pb_failed(ctx) ? NULL : pb_find_supports(s, w->is_rank);
    for (size_t i = 0; w->supports && i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            is_needed[s->roots.items[i]] = true;
    bool ok = w->supports && plan(&sums, is_needed, w);
    size_t left = sums.count;
    for (uint32_t member = 0; ok && member < s->members.count; member++) {
        if (left && sums.items[left - 1].member == member)
            finish_sum(&sums.items[--left], w);
        else if (is_needed[member])
            pb_image(s, w->images, member);
    }
    for (size_t i = 0; i < sums.count; i++) {
        pb_site_sum_clear(&sums.items[i].tallied);
        pb_site_sum_clear(&sums.items[i].rest);
    }
    ok = ok && !pb_failed(ctx) && pb_take_images(roots, s, w->images);
    PB_FREE_EACH(ctx, sums.items, is_needed, w->images, w->is_rank, w->members, w->supports);
    return ok;
}

bool pb_tally_pools(pb_network *net, pb_site_id *roots, size_t count)
{
    if (!net->has_pools)
        return true;
    tallying w = {0};
    if (pb_slice_init(&w.slice, net, roots, count, NULL, 0))
        w.is_module = pb_find_modules(&w.slice);
    bool ok = w.is_module && find_pools(&w) && (!w.pool_count || rewrite(&w, roots));
    for (size_t i = 0; i < w.pool_count; i++)
        pb_free(w.pools[i].dice.items, net->ctx);
    pb_free(w.is_module, net->ctx);
    pb_slice_clear(&w.slice);
    return ok;
}
