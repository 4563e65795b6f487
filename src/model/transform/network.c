#include "model/transform/network.h"

enum {
    MOST_SITES = 1 << 21,
    SITE_STEPS = 64,
    SPEND_INTERVAL = 1024, /* sites */
    SHORT_ARRAY = 64,      /* a longer constant is known by its address */
    DEEPEST_SUM = 8,       /* terms that one arm of a branch is seen to add */
};

bool pb_decline(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_LIMIT_SIZE, "no reduction applies to this model");
}

void pb_network_clear(pb_network *net)
{
    for (pb_region *r = net->regions.items; r && r < net->regions.items + net->regions.count; r++)
        PB_FREE_EACH(net->ctx, r->inputs.items, r->outputs.items, r->exits.items);
    pb_keys_clear(&net->names, net->ctx);
    PB_FREE_EACH(net->ctx, net->sites.items, net->operands.items, net->scratch.items,
                 net->regions.items, net->effects.items, net->obligations.items, net->named.items,
                 net->name.items, net->is_late, net->caps, net->visits.items);
}

static void add_to_name(pb_network *net, uint64_t word)
{
    pb_pack_word(&net->name, word, net->ctx);
}

/* After a failure, the place of a name that nothing has. */
static pb_site_id *look_up(pb_network *net)
{
    pb_key key = {net->name.items, net->name.count};
    uint32_t number;
    net->name.count = 0;
    if (!key.bytes || pb_failed(net->ctx) || !PB_RESERVE(net->named, 2, net->ctx) ||
        !pb_keys_intern(&number, &net->names, key, pb_key_hash(key), net->ctx)) {
        net->sites.items[0].original = 0;
        return &net->sites.items[0].original;
    }
    if (number == net->named.count)
        net->named.items[net->named.count++] = 0;
    return &net->named.items[number];
}

pb_site_id *pb_remembered(pb_network *net, uint32_t question, uint64_t subject, uint64_t detail)
{
    add_to_name(net, question);
    add_to_name(net, subject);
    add_to_name(net, detail);
    return look_up(net);
}

static pb_site_id append(pb_network *net, pb_site site, const pb_site_id *operands)
{
    pb_context *ctx = net->ctx;
    pb_site_id id = (pb_site_id)net->sites.count;
    if (pb_failed(ctx) || (id == MOST_SITES && !pb_decline(ctx)) ||
        (id % SPEND_INTERVAL == 0 && !pb_spend(ctx, (uint64_t)SITE_STEPS * SPEND_INTERVAL)) ||
        !PB_RESERVE(net->operands, site.count, ctx) || !PB_RESERVE(net->sites, 1, ctx))
        return 0;
    if (site.kind != PB_SITE_CONSTANT) {
        pb_object *term = pb_new_object(&net->calc->heap, PB_OBJECT_TERM, 0);
        if (!term)
            return 0;
        term->low = id;
        site.value = pb_object_value(term);
    }
    pb_freeze(site.value);
    site.first = (uint32_t)net->operands.count;
    site.original = site.original ? site.original : id;
    site.first_draw = site.draws && !site.first_draw ? site.original : site.first_draw;
    for (size_t i = 0; operands && i < site.count; i++)
        net->operands.items[net->operands.count++] =
            i || site.can_fail || site.draws ? operands[i] : 0;
    net->sites.items[net->sites.count++] = site;
    return id;
}

static bool is_shared(const pb_site *site)
{
    return !site->draws && site->kind != PB_SITE_REGION && site->operation != PB_OP_INCREMENT;
}

pb_site_id pb_add_site(pb_network *net, pb_site pattern, const pb_site_id *operands, size_t count)
{
    if (pb_failed(net->ctx))
        return 0;
    pattern.count = (uint32_t)count;
    pb_find_facts(&pattern, net, operands);
    if (!is_shared(&pattern))
        return append(net, pattern, operands);
    add_to_name(net, pattern.kind);
    add_to_name(net, pattern.operation);
    add_to_name(net, (uint32_t)pattern.detail);
    for (size_t i = 0; i < count; i++)
        add_to_name(net, i || pattern.can_fail ? operands[i] : 0);
    pb_site_id *known = look_up(net);
    pb_site_id id = *known ? *known : append(net, pattern, operands);
    return pb_failed(net->ctx) ? 0 : (*known = id);
}

pb_site_id pb_rebuild_site(pb_network *net, pb_site_id id)
{
    return pb_add_site(net, *pb_site_at(net, id), net->scratch.items, pb_site_at(net, id)->count);
}

static pb_site_id add_constant(pb_network *net, pb_value value, bool by_content)
{
    add_to_name(net, PB_SITE_CONSTANT);
    add_to_name(net, by_content);
    if (!by_content)
        add_to_name(net, (uint64_t)value);
    else if (!pb_pack_value(&net->name, net->calc, value))
        pb_decline(net->ctx);
    pb_site_id *known = look_up(net);
    if (*known || pb_failed(net->ctx))
        return *known;
    pb_site site = {.kind = PB_SITE_CONSTANT, .value = value};
    pb_find_facts(&site, net, NULL);
    pb_site_id id = append(net, site, NULL);
    return id ? (*known = id) : 0;
}

bool pb_holds_site(pb_value value)
{
    const pb_object *array = pb_is_array(value) ? pb_object_of(value) : NULL;
    for (size_t i = 0; array && array->holds_objects && i < array->count; i++)
        if (pb_holds_site(array->items[i]))
            return true;
    return pb_is_term(value);
}

static pb_site_id list_sites(pb_network *net, const pb_object *array)
{
    pb_site_id *operands = PB_NEW(pb_site_id, PB_LISTED + array->count, net->ctx);
    pb_object *bounds = operands ? pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, 0) : NULL;
    pb_site_id id = 0;
    if (bounds) {
        bounds->low = array->low;
        operands[PB_Y] = pb_table_site(net, bounds);
        for (size_t i = 0; i < array->count; i++)
            operands[PB_LISTED + i] = pb_site_of(net, array->items[i]);
        pb_site list = {PB_SITE_INSTRUCTION, PB_OP_LIST, .origin = net->program->tree.process};
        id = pb_add_site(net, list, operands, PB_LISTED + array->count);
    }
    pb_free(operands, net->ctx);
    return id;
}

static bool is_short(pb_value value)
{
    if (!pb_is_array(value))
        return pb_is_plain_number(value) || value == PB_UNSET;
    const pb_object *array = pb_object_of(value);
    bool are_short = array->count <= SHORT_ARRAY && array->dimensions <= 2;
    for (size_t i = 0; are_short && array->holds_objects && i < array->count; i++)
        are_short = is_short(array->items[i]);
    return are_short;
}

/* Freezing keeps an array as it is, so its address can stand for it. */
pb_site_id pb_site_of(pb_network *net, pb_value value)
{
    if (pb_is_term(value))
        return pb_term_in(value);
    if (!pb_is_array(value))
        return add_constant(net, value, is_short(value));
    pb_freeze(value);
    pb_site_id id = *pb_remembered(net, PB_OF_ARRAY, (uint64_t)value, 0);
    if (id)
        return id;
    net->calc->steps += pb_object_of(value)->count;
    id = pb_holds_site(value) ? list_sites(net, pb_object_of(value))
                              : add_constant(net, value, is_short(value));
    return *pb_remembered(net, PB_OF_ARRAY, (uint64_t)value, 0) = id;
}

pb_site_id pb_integer_site(pb_network *net, int64_t number)
{
    return add_constant(net, pb_small(number), true);
}

static pb_site_id take_constant(pb_network *net, pb_value value)
{
    pb_site_id id = add_constant(net, value, true);
    pb_release(&net->calc->heap, value);
    return id;
}

pb_site_id pb_fraction_site(pb_network *net, const fmpq_t number)
{
    pb_value value;
    return pb_number_value(&value, &net->calc->heap, number) ? take_constant(net, value) : 0;
}

pb_site_id pb_table_site(pb_network *net, pb_object *array)
{
    return take_constant(net, pb_object_value(array));
}

pb_site_id pb_operate(pb_network *net, const pb_node *origin, pb_operation operation, pb_site_id x,
                      pb_site_id y)
{
    pb_site site = {PB_SITE_INSTRUCTION, (uint8_t)operation, .origin = origin};
    return pb_add_site(net, site, (pb_site_id[]){0, 0, x, y}, PB_LISTED);
}

pb_site_id pb_compare_sites(pb_network *net, const pb_node *origin, int orders, pb_site_id x,
                            pb_site_id y)
{
    pb_value left = pb_constant_of(net, x), right = pb_constant_of(net, y);
    if (pb_is_small(left | right))
        return pb_integer_site(net,
                               (pb_order_of_sign((left > right) - (left < right)) & orders) != 0);
    pb_site site = {PB_SITE_INSTRUCTION, PB_OP_COMPARE, .detail = orders, .origin = origin};
    return pb_add_site(net, site, (pb_site_id[]){0, 0, x, y}, PB_LISTED);
}

/* What a number was before the last thing was added to it, or 0. */
static pb_site_id augend(const pb_network *net, pb_site_id sum)
{
    bool is_sum = pb_site_is(net, sum, PB_OP_ADD) || pb_site_is(net, sum, PB_OP_SUBTRACT);
    return is_sum && !pb_site_at(net, sum)->can_fail ? pb_operand_of(net, sum, PB_X) : 0;
}

static pb_site_id common_augend(const pb_network *net, pb_site_id x, pb_site_id y)
{
    for (int i = 0; x && i <= DEEPEST_SUM; i++, x = augend(net, x)) {
        pb_site_id other = y;
        for (int k = 0; other && other != x && k < DEEPEST_SUM; k++)
            other = augend(net, other);
        if (other == x)
            return x;
    }
    return 0;
}

static pb_site_id added_to(pb_network *net, pb_site_id sum, pb_site_id base)
{
    if (sum == base)
        return pb_integer_site(net, 0);
    pb_site site = *pb_site_at(net, sum);
    pb_site_id last = pb_operand_of(net, sum, PB_Y);
    if (augend(net, sum) == base && site.operation == PB_OP_ADD)
        return last;
    return pb_operate(net, site.origin, site.operation, added_to(net, augend(net, sum), base),
                      last);
}

static pb_site_id add_selection(pb_network *net, const pb_node *origin, pb_site_id condition,
                                pb_site_id x, pb_site_id y)
{
    pb_site site = {PB_SITE_SELECTION, .origin = origin};
    return pb_add_site(net, site, (pb_site_id[]){0, condition, x, y}, PB_LISTED);
}

/* `if c { s += t }` becomes s + (c ? t : 0), so that a sum stays a sum. And
 * c ? (d ? x : y) : y becomes one selection, so that the two conditions stand apart from y. */
pb_site_id pb_select(pb_network *net, const pb_node *origin, pb_site_id condition, pb_site_id x,
                     pb_site_id y)
{
    if (x == y || pb_site_at(net, condition)->kind == PB_SITE_CONSTANT)
        return pb_constant_of(net, condition) ? x : y;
    if (pb_site_at(net, x)->kind == PB_SITE_SELECTION && pb_operand_of(net, x, PB_Y) == y) {
        pb_site_id both = add_selection(net, origin, condition, pb_operand_of(net, x, PB_TARGET),
                                        pb_integer_site(net, 0));
        return add_selection(net, origin, both, pb_operand_of(net, x, PB_X), y);
    }
    pb_site_id base = common_augend(net, x, y);
    if (!base || pb_site_at(net, base)->kind == PB_SITE_CONSTANT)
        return add_selection(net, origin, condition, x, y);
    x = added_to(net, x, base);
    y = added_to(net, y, base);
    return pb_operate(net, origin, PB_OP_ADD, base, add_selection(net, origin, condition, x, y));
}

pb_site_id pb_both(pb_network *net, const pb_node *origin, pb_site_id one, pb_site_id other)
{
    return !one     ? other
           : !other ? one
                    : pb_select(net, origin, one, other, pb_integer_site(net, 0));
}
