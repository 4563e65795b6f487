/* A cell of an array that was stored into at random indices: the last value whose index equalled
 * the cell's. That value is rewritten for the equality, so `a[d] += 1` reads only its own cell.
 *
 * Sound if every index is within the bounds. That is an obligation of the stores. */
#include "model/limits.h"
#include "model/transform/network.h"

enum {
    LONGEST_HISTORY = 2000, /* stores that are followed back; this bounds the C stack */
    MOST_REWRITTEN = 64,    /* sites, for one store */
};

typedef struct {
    pb_network *net;
    pb_site_id index;
    bool is_number;
    int depth;
} lookup;

/* Where a store's index is the cell's. */
typedef struct {
    lookup cell;
    pb_site_id drawn, is_hit;
    int budget;
} assumption;

static pb_site_id find_cell(lookup l, pb_site_id array);

static bool is_store(const pb_network *net, pb_site_id site)
{
    return pb_site_is(net, site, PB_OP_STORE) && pb_site_at(net, site)->shape;
}

/* The same access one level down, to `row`. */
static pb_site_id descend(pb_network *net, pb_site_id access, pb_site_id guard, pb_site_id row,
                          pb_site_id item)
{
    pb_site site = *pb_site_at(net, access);
    pb_site_id operands[PB_LISTED + PB_MAX_DIMENSIONS] = {guard};
    bool stores = site.operation == PB_OP_STORE;
    operands[PB_TARGET] = stores ? row : 0;
    operands[PB_X] = stores ? item : row;
    size_t count = PB_MIN(site.count - 1, PB_COUNT(operands));
    for (size_t i = PB_Y; i < count; i++)
        operands[i] = pb_operand_of(net, access, i + 1);
    site.original = 0;
    site.shape = stores ? pb_shape_site(net, row) : 0;
    return pb_add_site(net, site, operands, count);
}

static pb_site_id assume(assumption *a, pb_site_id id)
{
    pb_network *net = a->cell.net;
    pb_site site = *pb_site_at(net, id);
    if (id == a->drawn)
        return a->cell.index;
    if (id < a->drawn || site.draws || site.count > PB_LISTED + 1 || a->budget-- <= 0 ||
        (site.kind != PB_SITE_INSTRUCTION && site.kind != PB_SITE_SELECTION) ||
        pb_has_trait(site.operation, PB_UPDATES))
        return id;
    pb_site_id operands[PB_LISTED + 1] = {0}, array = pb_operand_of(net, id, PB_X);
    if (pb_site_is(net, id, PB_OP_INDEX) && pb_operand_of(net, id, PB_Y) == a->drawn &&
        pb_site_at(net, array)->length >= 0) {
        lookup l = a->cell;
        l.is_number = site.is_number && site.count == PB_LISTED;
        pb_site_id cell = find_cell(l, array);
        pb_site_id guard = assume(a, pb_operand_of(net, id, PB_GUARD));
        return site.count == PB_LISTED
                   ? cell
                   : descend(net, id, pb_both(net, site.origin, a->is_hit, guard), cell, 0);
    }
    bool differs = false;
    for (size_t i = 0; i < site.count; i++) {
        operands[i] = assume(a, pb_operand_of(net, id, i));
        differs |= operands[i] != pb_operand_of(net, id, i);
    }
    operands[PB_GUARD] =
        differs && site.can_fail ? pb_both(net, site.origin, a->is_hit, operands[PB_GUARD]) : 0;
    site.original = 0;
    return differs ? pb_add_site(net, site, operands, site.count) : id;
}

/* After a store that is made only if the condition's truth is `when`. */
static pb_site_id find_stored(lookup l, pb_site_id store, pb_site_id condition, bool when)
{
    pb_network *net = l.net;
    const pb_node *origin = pb_site_at(net, store)->origin;
    pb_site_id drawn = pb_operand_of(net, store, PB_Y);
    pb_site_id is_hit = pb_compare_sites(net, origin, PB_EQUAL, drawn, l.index);
    pb_site_id old = find_cell(l, pb_operand_of(net, store, PB_TARGET));
    if (pb_constant_of(net, is_hit) == 0)
        return old;
    assumption a = {l, drawn, is_hit, pb_site_at(net, drawn)->is_random ? MOST_REWRITTEN : 0};
    pb_site_id stored = assume(&a, pb_operand_of(net, store, PB_X));
    if (pb_site_at(net, store)->count > PB_LISTED) {
        pb_site_id guard = assume(&a, pb_operand_of(net, store, PB_GUARD));
        stored = descend(net, store, pb_both(net, origin, is_hit, guard), old, stored);
    }
    if (condition)
        stored =
            pb_select(net, origin, assume(&a, condition), when ? stored : old, when ? old : stored);
    return pb_select(net, origin, is_hit, stored, old);
}

static pb_site_id find_selected(lookup l, pb_site_id selection)
{
    pb_network *net = l.net;
    pb_site_id condition = pb_operand_of(net, selection, PB_TARGET);
    pb_site_id x = pb_operand_of(net, selection, PB_X), y = pb_operand_of(net, selection, PB_Y);
    if (is_store(net, x) && pb_operand_of(net, x, PB_TARGET) == y)
        return find_stored(l, x, condition, true);
    if (is_store(net, y) && pb_operand_of(net, y, PB_TARGET) == x)
        return find_stored(l, y, condition, false);
    x = find_cell(l, x);
    y = find_cell(l, y);
    return pb_select(net, pb_site_at(net, selection)->origin, condition, x, y);
}

static pb_site_id find_cell(lookup l, pb_site_id array)
{
    pb_network *net = l.net;
    pb_site site = *pb_site_at(net, array);
    int64_t offset = pb_small_of(pb_constant_of(net, l.index)) - site.low;
    bool is_inside = offset >= 0 && offset < site.length && ++l.depth < LONGEST_HISTORY;
    if (is_inside && site.kind == PB_SITE_CONSTANT)
        return pb_site_of(net, pb_object_of(site.value)->items[offset]);
    if (is_inside && pb_site_is(net, array, PB_OP_LIST))
        return pb_operand_of(net, array, PB_LISTED + (size_t)offset);
    if (!is_inside || (site.kind != PB_SITE_SELECTION && !is_store(net, array))) {
        pb_site index = {PB_SITE_INSTRUCTION, PB_OP_INDEX, .is_number = l.is_number,
                         .origin = site.origin};
        return pb_add_site(net, index,
                           (pb_site_id[]){pb_operand_of(net, array, PB_GUARD), 0, array, l.index},
                           PB_LISTED);
    }
    pb_site_id cell = *pb_remembered(net, PB_OF_CELL, array, l.index);
    if (cell || pb_failed(net->ctx))
        return cell;
    cell =
        site.kind == PB_SITE_SELECTION ? find_selected(l, array) : find_stored(l, array, 0, true);
    return *pb_remembered(net, PB_OF_CELL, array, l.index) = cell;
}

pb_site_id pb_cell_site(pb_network *net, pb_site_id array, pb_site_id index, bool is_number)
{
    return find_cell((lookup){net, index, is_number, 0}, array);
}

static bool has_cell(pb_network *net, pb_site_id array, int64_t offset)
{
    pb_site_id index = pb_integer_site(net, pb_site_at(net, array)->low + offset);
    return *pb_remembered(net, PB_OF_CELL, array, index);
}

bool pb_is_read_by_cells(pb_network *net, pb_site_id array)
{
    enum { LAST_CHANGES = 8 };
    for (int back = 0; back < LAST_CHANGES && pb_site_at(net, array)->length > 1; back++) {
        if (has_cell(net, array, 0) && has_cell(net, array, pb_site_at(net, array)->length - 1))
            return true;
        if (!is_store(net, array) && pb_site_at(net, array)->kind != PB_SITE_SELECTION)
            break;
        array = pb_operand_of(net, array, is_store(net, array) ? PB_TARGET : PB_X);
    }
    return false;
}

static pb_site_id shape_of_list(pb_network *net, pb_site_id list)
{
    size_t count = (size_t)pb_site_at(net, list)->length;
    pb_object *shape = pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, count);
    for (size_t i = 0; shape && i < count; i++) {
        pb_site_id item = pb_operand_of(net, list, PB_LISTED + i);
        pb_site_id inner = pb_site_at(net, item)->is_number ? 0 : pb_shape_site(net, item);
        if (!inner && !pb_site_at(net, item)->is_number)
            return 0;
        pb_append_item(shape, inner ? pb_constant_of(net, inner) : 0);
    }
    if (shape)
        shape->low = pb_site_at(net, list)->low;
    return shape ? pb_table_site(net, shape) : 0;
}

static pb_site_id find_shape(pb_network *net, pb_site_id array)
{
    if (pb_site_is(net, array, PB_OP_LIST))
        return shape_of_list(net, array);
    if (pb_site_at(net, array)->kind != PB_SITE_SELECTION)
        return 0;
    /* Two arrays of which one is a store into the other, or whose shapes are known to be one. */
    pb_site_id x = pb_operand_of(net, array, PB_X), y = pb_operand_of(net, array, PB_Y);
    if (is_store(net, x) && pb_operand_of(net, x, PB_TARGET) == y)
        return pb_site_at(net, x)->shape;
    return is_store(net, y) && pb_operand_of(net, y, PB_TARGET) == x ? pb_site_at(net, y)->shape
                                                                     : 0;
}

pb_site_id pb_shape_site(pb_network *net, pb_site_id array)
{
    if (pb_site_at(net, array)->length < 0)
        return 0;
    if (pb_site_at(net, array)->kind == PB_SITE_CONSTANT)
        return array;
    if (!pb_site_at(net, array)->shape) {
        pb_site_id shape = find_shape(net, array);
        pb_site_at(net, array)->shape = shape;
    }
    return pb_site_at(net, array)->shape;
}

bool pb_list_pool(pb_site_list *items, pb_network *net, pb_site_id pool)
{
    size_t first = items->count;
    if (!pb_is_pool(net, pool) || !PB_RESERVE(*items, pb_site_at(net, pool)->length, net->ctx))
        return false;
    size_t left = (size_t)pb_site_at(net, pool)->length;
    for (items->count += left; pb_is_pool(net, pool);) {
        bool inserts = pb_site_is(net, pool, PB_OP_INSERT);
        if (inserts)
            items->items[first + --left] = pb_operand_of(net, pool, PB_X);
        pool = pb_operand_of(net, pool, inserts ? PB_TARGET : PB_X);
    }
    for (size_t i = 0; i < left; i++)
        items->items[first + i] = pb_cell_site(
            net, pool, pb_integer_site(net, pb_site_at(net, pool)->low + (int64_t)i), false);
    return !pb_failed(net->ctx);
}
