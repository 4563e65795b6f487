/* Unrolls one instruction. An array whose bounds chance does not affect stays an array in the
 * machine, with terms among its items, so whatever only moves items about is done as usual. */
#include "model/limits.h"
#include "model/transform/unroll.h"

/* A longer array that is one site is not taken apart into its cells. */
enum { LONGEST_SPREAD = 1 << 18 };

/* Without a law, a `uniform` this wide or so many sites, no draws are worth joining. */
enum { WIDE_BITS = 6, MANY_SITES = 256 };

pb_site_id pb_add_guarded(pb_unroller *t, pb_site pattern, pb_site_id *operands, size_t count)
{
    pb_network *net = &t->net;
    size_t known = net->sites.count;
    operands[PB_GUARD] = pb_guard(t);
    pb_site_id id = pb_add_site(net, pattern, operands, count);
    return id < known || !pb_site_at(net, id)->can_fail || PB_PUSH(net->obligations, id, net->ctx)
               ? id
               : 0;
}

static pb_site_id operate(pb_unroller *t, pb_operation operation, int detail, pb_site_id x,
                          pb_site_id y)
{
    pb_site pattern = {PB_SITE_INSTRUCTION, (uint8_t)operation, .detail = detail,
                       .origin = pb_present_origin(t)};
    return pb_add_guarded(t, pattern, (pb_site_id[]){0, 0, x, y}, PB_LISTED);
}

pb_site_id pb_truth_site(pb_unroller *t, const pb_node *origin, pb_site_id site)
{
    pb_network *net = &t->net;
    pb_site_id zero = pb_integer_site(net, 0);
    if (pb_site_is(net, site, PB_OP_COMPARE) || pb_site_is(net, site, PB_OP_CHANCE))
        return site;
    return pb_site_at(net, site)->is_number
               ? pb_compare_sites(net, origin, PB_LESS | PB_GREATER, site, zero)
               : operate(t, PB_OP_COMPARE, PB_LESS | PB_GREATER, site, zero);
}

static pb_site_id site_in(pb_unroller *t, pb_register reg)
{
    return reg ? pb_site_of(&t->net, t->machine.registers[reg]) : 0;
}

static bool give(pb_unroller *t, pb_register reg, pb_site_id site)
{
    if (reg > 0)
        pb_set_register(&t->machine, reg, pb_site_at(&t->net, site)->value);
    return site != 0;
}

static pb_site pattern_of(const pb_unroller *t, const pb_instruction *in)
{
    return (pb_site){PB_SITE_INSTRUCTION, (uint8_t)in->operation,
                     .is_number = pb_holds_numbers(t->net.program, in->out), .detail = in->detail,
                     .origin = pb_present_origin(t)};
}

static pb_site_id add_whole(pb_unroller *t, const pb_instruction *in)
{
    pb_network *net = &t->net;
    size_t count = PB_LISTED + pb_list_count(net->program, in->list);
    pb_site_id *operands = PB_NEW(pb_site_id, count, net->ctx);
    if (!operands)
        return 0;
    operands[PB_TARGET] = pb_has_trait(in->operation, PB_UPDATES) ? site_in(t, in->out) : 0;
    operands[PB_X] = site_in(t, in->x);
    operands[PB_Y] = site_in(t, in->y);
    for (size_t i = PB_LISTED; i < count; i++)
        operands[i] = site_in(t, pb_list_items(net->program, in->list)[i - PB_LISTED]);
    pb_site_id id = pb_add_guarded(t, pattern_of(t, in), operands, count);
    pb_free(operands, net->ctx);
    /* Neither of these can fail: what is removed has just been picked. */
    bool picks = in->operation == PB_OP_PICK && !in->y &&
                 pb_site_at(net, pb_operand_of(net, id, PB_X))->length > 0;
    pb_site_at(net, id)->is_checked |= picks || in->operation == PB_OP_REMOVE;
    net->has_pools |= in->operation == PB_OP_SORT || in->operation == PB_OP_INSERT;
    net->may_join |= pb_has_trait(in->operation, PB_HAS_LAW) ||
                     (pb_is_draw(in->operation) && id >= MANY_SITES) ||
                     (in->operation == PB_OP_UNIFORM && pb_site_at(net, id)->bits >= WIDE_BITS);
    net->has_urns |= in->operation == PB_OP_PICK &&
                     pb_site_at(net, pb_operand_of(net, id, PB_X))->kind == PB_SITE_CONSTANT;
    return id;
}

/* An error is the model's only if some run gets here, so that is left to a slice to find. */
static bool execute(pb_unroller *t, const pb_instruction *in)
{
    pb_machine *m = &t->machine;
    uint32_t at = m->next;
    pb_halt halt;
    bool ok = pb_machine_step(&halt, m);
    m->next = at;
    m->calc.fault = PB_NO_FAILURE;
    if (ok || pb_failed(t->net.ctx))
        return ok;
    return t->path ? give(t, in->out, add_whole(t, in)) : pb_decline(t->net.ctx);
}

static bool is_fixed(const pb_unroller *t, pb_register reg)
{
    return !pb_holds_site(t->machine.registers[reg]);
}

static bool are_fixed(const pb_unroller *t, pb_list list)
{
    for (size_t i = 0; i < pb_list_count(t->net.program, list); i++)
        if (!is_fixed(t, pb_list_items(t->net.program, list)[i]))
            return false;
    return true;
}

static pb_site_id cell_of(pb_unroller *t, pb_site_id array, int64_t offset, bool is_number)
{
    pb_network *net = &t->net;
    return pb_cell_site(net, array, pb_integer_site(net, pb_site_at(net, array)->low + offset),
                        is_number);
}

/* Makes the register an array in the machine, if its bounds are known. */
static bool spread(pb_unroller *t, pb_register reg)
{
    pb_value value = t->machine.registers[reg];
    if (!pb_is_term(value))
        return pb_is_array(value);
    pb_site whole = *pb_site_at(&t->net, pb_term_in(value));
    pb_dimensions dimensions = t->net.program->registers.items[reg].dimensions;
    pb_object *array = whole.length >= 0 && whole.length <= LONGEST_SPREAD
                           ? pb_new_array(&t->machine, whole.length)
                           : NULL;
    if (!array)
        return false;
    array->low = whole.low;
    for (int64_t i = 0; i < whole.length; i++) {
        pb_site_id cell =
            cell_of(t, pb_term_in(value), i, dimensions.exact && dimensions.count == 1);
        pb_append_item(array, pb_site_at(&t->net, cell)->value);
    }
    pb_set_register(&t->machine, reg, pb_object_value(array));
    return !pb_failed(t->net.ctx);
}

static pb_value index_at(const pb_unroller *t, const pb_instruction *in, size_t level)
{
    return level ? pb_operand(&t->machine, in, level - 1) : t->machine.registers[in->y];
}

static size_t count_indices(const pb_unroller *t, const pb_instruction *in)
{
    return in->y ? pb_operand_count(&t->machine, in) + 1 : 0;
}

/* -1 unless the bounds and the index are known, and agree. */
static int64_t find_offset(const pb_unroller *t, pb_value array, pb_value index)
{
    const pb_site *site = pb_is_term(array) ? pb_site_at(&t->net, pb_term_in(array)) : NULL;
    if (!pb_is_small(index) || !(site || pb_is_array(array)))
        return -1;
    int64_t offset = pb_small_of(index) - (site ? site->low : pb_object_of(array)->low);
    return offset >= 0 && offset < (site ? (int64_t)site->length : pb_object_of(array)->count)
               ? offset
               : -1;
}

/* Reads or stores at the indices from `level` on. Where the array has a shape, only the indices are
 * an obligation, since that needs none of its cells. */
static pb_site_id add_access(pb_unroller *t, const pb_instruction *in, pb_site_id array,
                             size_t level)
{
    pb_network *net = &t->net;
    pb_site_id operands[PB_LISTED + PB_MAX_DIMENSIONS] = {0};
    size_t count = PB_MIN(PB_Y + count_indices(t, in) - level, PB_COUNT(operands));
    for (size_t i = PB_Y; i < count; i++)
        operands[i] = pb_site_of(net, index_at(t, in, level + i - PB_Y));
    bool stores = in->operation == PB_OP_STORE;
    pb_site_id item = stores ? site_in(t, in->x) : 0;
    pb_site pattern = pattern_of(t, in);
    pb_site_id shape = in->operation == PB_OP_INDEX || (stores && pb_site_at(net, item)->is_number)
                           ? pb_shape_site(net, array)
                           : 0;
    if (shape && (stores || shape != array)) {
        operands[PB_X] = shape;
        pb_add_guarded(t, (pb_site){PB_SITE_INSTRUCTION, PB_OP_INDEX, .origin = pattern.origin},
                       operands, count);
    }
    operands[PB_TARGET] = stores ? array : 0;
    operands[PB_X] = stores ? item : array;
    pattern.shape = stores ? shape : 0;
    pb_site_id id = pb_add_guarded(t, pattern, operands, PB_MAX(count, (size_t)PB_LISTED));
    pb_site_at(net, id)->is_checked |= shape && (stores || shape != array);
    return id;
}

static bool read_element(pb_unroller *t, const pb_instruction *in)
{
    pb_network *net = &t->net;
    pb_value element = t->machine.registers[in->x];
    size_t level = 0, count = count_indices(t, in);
    bool gives_number = in->operation == PB_OP_INDEX && pb_holds_numbers(net->program, in->out);
    for (int64_t offset; level < count; level++) {
        if ((offset = find_offset(t, element, index_at(t, in, level))) < 0)
            break;
        pb_site_id cell = pb_is_term(element) ? cell_of(t, pb_term_in(element), offset,
                                                        gives_number && level + 1 == count)
                                              : 0;
        element = pb_is_term(element) ? pb_site_at(net, cell)->value
                                      : pb_object_of(element)->items[offset];
    }
    if (level == count && in->operation == PB_OP_INDEX) {
        pb_set_register(&t->machine, in->out, pb_retain(element));
        return true;
    }
    int64_t length = pb_is_array(element)  ? (int64_t)pb_object_of(element)->count
                     : pb_is_term(element) ? pb_site_at(net, pb_term_in(element))->length
                                           : -1;
    if (level == count && length >= 0)
        return give(t, in->out, pb_integer_site(net, length));
    return give(t, in->out, add_access(t, in, pb_site_of(net, element), level));
}

static bool store(pb_unroller *t, const pb_instruction *in, pb_value *place, size_t level)
{
    pb_machine *m = &t->machine;
    if (level == count_indices(t, in)) {
        pb_assign(&m->calc.heap, place, pb_retain(m->registers[in->x]));
        return true;
    }
    int64_t offset = pb_is_array(*place) ? find_offset(t, *place, index_at(t, in, level)) : -1;
    if (offset < 0) {
        pb_site_id stored = add_access(t, in, pb_site_of(&t->net, *place), level);
        pb_assign(&m->calc.heap, place, pb_site_at(&t->net, stored)->value);
        return stored != 0;
    }
    m->calc.steps += pb_object_of(*place)->references == 1 ? 0 : pb_object_of(*place)->count;
    pb_object *array = pb_own_array(&m->calc.heap, place, 0);
    if (!array || !store(t, in, &array->items[offset], level + 1))
        return false;
    pb_admit_item(array, array->items[offset]);
    return true;
}

/* The items in any order, or false if they are not known one by one. */
static bool list_items(pb_site_list *items, pb_unroller *t, pb_register reg)
{
    pb_value value = t->machine.registers[reg];
    if (pb_is_term(value) && pb_list_pool(items, &t->net, pb_term_in(value)))
        return true;
    if (!spread(t, reg))
        return false;
    const pb_object *array = pb_object_of(t->machine.registers[reg]);
    for (size_t i = 0; i < array->count; i++) {
        pb_site_id item = pb_site_of(&t->net, array->items[i]);
        if (!PB_PUSH(*items, item, t->net.ctx))
            return false;
    }
    return true;
}

/* Item by item, so that each can be forgotten once it is taken in. */
static bool fold(pb_unroller *t, const pb_instruction *in)
{
    static const pb_operation operations[] = {
        [PB_FOLD_SUM] = PB_OP_ADD,     [PB_FOLD_PRODUCT] = PB_OP_MULTIPLY,
        [PB_FOLD_MIN] = PB_OP_MINIMUM, [PB_FOLD_MAX] = PB_OP_MAXIMUM,
        [PB_FOLD_ANY] = PB_OP_MAXIMUM, [PB_FOLD_ALL] = PB_OP_MINIMUM,
        [PB_FOLD_COUNT] = PB_OP_ADD,   [PB_FOLD_LENGTH] = PB_OP_NOTHING};
    bool searches = in->operation == PB_OP_CONTAINS;
    pb_fold kind = searches ? PB_FOLD_ANY : (pb_fold)in->detail;
    pb_site_list items = {0};
    pb_site_id result = 0;
    if (kind != PB_FOLD_LENGTH && !(searches && is_fixed(t, in->y)) &&
        list_items(&items, t, searches ? in->y : in->x) && items.count) {
        if (kind <= PB_FOLD_PRODUCT && !pb_site_at(&t->net, items.items[0])->is_number)
            result = pb_integer_site(&t->net, kind == PB_FOLD_PRODUCT);
        for (size_t i = 0; i < items.count; i++) {
            pb_site_id item = items.items[i];
            if (searches)
                item = operate(t, PB_OP_COMPARE, PB_EQUAL, site_in(t, in->x), item);
            else if (kind >= PB_FOLD_ANY)
                item = pb_truth_site(t, pb_present_origin(t), item);
            result = result ? operate(t, operations[kind], 0, result, item) : item;
        }
    }
    pb_free(items.items, t->net.ctx);
    return give(t, in->out, result ? result : add_whole(t, in));
}

static bool is_set(const pb_unroller *t, pb_value value)
{
    return pb_is_term(value) ? !pb_site_at(&t->net, pb_term_in(value))->may_be_unset
                             : value != PB_UNSET;
}

/* Whether the machine can make the array, with terms for items. */
static bool can_arrange(pb_unroller *t, const pb_instruction *in)
{
    const pb_register *list = pb_list_items(t->net.program, in->list);
    bool can = true;
    switch (in->operation) {
    case PB_OP_LIST:
        for (size_t i = 0; i < pb_operand_count(&t->machine, in); i++)
            can &= is_set(t, t->machine.registers[list[i]]);
        return can && (!in->y || spread(t, in->y));
    case PB_OP_CONCAT:
        for (size_t i = 0; can && i < pb_operand_count(&t->machine, in); i++)
            can = spread(t, list[i]);
        return can;
    case PB_OP_FILL:
        return is_set(t, t->machine.registers[in->x]) && are_fixed(t, in->list);
    case PB_OP_APPEND:
        return is_set(t, t->machine.registers[in->x]) && pb_is_array(t->machine.registers[in->out]);
    case PB_OP_SLICE:
    case PB_OP_REVERSE:
        return are_fixed(t, in->list) && spread(t, in->x);
    default:
        return in->operation == PB_OP_MOVE;
    }
}

/* A check hands its operand on, so that nothing can use that before it has passed. */
static bool check(pb_unroller *t, const pb_instruction *in)
{
    pb_value x = t->machine.registers[in->x], leaf = x;
    while (pb_is_array(leaf) && pb_object_of(leaf)->count)
        leaf = pb_object_of(leaf)->items[0];
    const pb_site *site = pb_is_term(leaf) ? pb_site_at(&t->net, pb_term_in(leaf)) : NULL;
    bool of_dimensions = in->detail >= PB_CHECK_DIMENSIONS;
    if (in->detail == PB_CHECK_RETURNED || in->detail == PB_CHECK_FOUND) {
        if (is_set(t, x))
            return true;
    } else if (is_fixed(t, in->y) && (of_dimensions ? !site || site->is_number : !pb_is_term(x))) {
        return execute(t, in);
    }
    return give(t, in->x, add_whole(t, in));
}

static bool increment(pb_unroller *t, const pb_instruction *in)
{
    pb_network *net = &t->net;
    pb_machine *m = &t->machine;
    pb_site_increment made = {.accumulators = UINT64_C(1) << (uint32_t)in->detail % 64};
    pb_instruction unit = *in;
    pb_value element = m->registers[in->out];
    if (in->detail == PB_UNSEEN_ACCUMULATOR)
        return true;
    if (!in->y && pb_is_term(element) && pb_site_at(net, pb_term_in(element))->is_number)
        m->registers[in->out] = 0;
    unit.x = 0;
    m->registers[0] = pb_small(1);
    made.is_amount = is_fixed(t, in->out) && is_fixed(t, in->y) && are_fixed(t, in->list) &&
                     pb_execute_access(m, &unit);
    made.cell = made.is_amount ? m->increments.items[0].cell : 0;
    m->registers[0] = PB_UNSET;
    m->registers[in->out] = element;
    m->calc.fault = PB_NO_FAILURE;
    pb_drop_increments(m, 0);
    made.site = made.is_amount ? site_in(t, in->x) : add_whole(t, in);
    pb_site_id zero = pb_integer_site(net, 0), guard = pb_guard(t);
    if (made.is_amount && !pb_site_at(net, made.site)->is_number)
        made.site = operate(t, PB_OP_ADD, 0, zero, made.site);
    if (made.is_amount && guard)
        made.site = pb_select(net, pb_present_origin(t), guard, made.site, zero);
    return made.site && PB_PUSH(t->increments, made, net->ctx);
}

static bool take_item(pb_unroller *t, const pb_instruction *in)
{
    const pb_value *r = t->machine.registers;
    if (pb_is_array(r[in->x]) && pb_is_small(r[in->y]) && r[in->y] > 0 &&
        pb_small_of(r[in->y]) <= pb_object_of(r[in->x])->count)
        return execute(t, in);
    pb_site_id array = site_in(t, in->x);
    bool is_known = pb_is_small(r[in->y]) && pb_site_at(&t->net, array)->length >= 0;
    return give(t, in->out,
                is_known ? cell_of(t, array, pb_small_of(r[in->y]) - 1,
                                   pb_holds_numbers(t->net.program, in->out))
                         : add_whole(t, in));
}

static bool step_plainly(pb_unroller *t, const pb_instruction *in)
{
    const pb_value *r = t->machine.registers;
    bool updates = pb_has_trait(in->operation, PB_UPDATES);
    if (can_arrange(t, in) ||
        (!pb_is_draw(in->operation) && is_fixed(t, in->x) && is_fixed(t, in->y) &&
         are_fixed(t, in->list) && (!updates || is_fixed(t, in->out))))
        return execute(t, in);
    if (in->operation == PB_OP_FOLD || in->operation == PB_OP_CONTAINS)
        return fold(t, in);
    if ((in->operation == PB_OP_MINIMUM || in->operation == PB_OP_MAXIMUM) && r[in->x] == PB_UNSET)
        return give(t, in->out, site_in(t, in->y));
    return give(t, in->out, add_whole(t, in));
}

bool pb_unroll_step(pb_unroller *t)
{
    const pb_instruction *in = pb_next_instruction(&t->machine);
    pb_family family = pb_opcodes[in->operation].family;
    pb_site_id discard;
    switch (in->operation) {
    case PB_OP_NOTHING:
    case PB_OP_PLACE:
        return true;
    case PB_OP_INDEX:
    case PB_OP_LENGTH:
        return read_element(t, in);
    case PB_OP_ITEM:
        return take_item(t, in);
    case PB_OP_STORE:
        return is_set(t, t->machine.registers[in->x])
                   ? store(t, in, &t->machine.registers[in->out], 0)
                   : give(t, in->out, add_whole(t, in));
    case PB_OP_CHECK:
        return check(t, in);
    case PB_OP_INCREMENT:
        return increment(t, in);
    case PB_OP_DISCARD:
        discard = add_whole(t, in);
        return discard && PB_PUSH(t->net.effects, discard, t->net.ctx);
    default:
        if (family == PB_FAMILY_MEMO || family == PB_FAMILY_READ || family == PB_FAMILY_TEXT ||
            (family == PB_FAMILY_HALT && !pb_is_draw(in->operation)))
            return pb_decline(t->net.ctx);
        return step_plainly(t, in);
    }
}
