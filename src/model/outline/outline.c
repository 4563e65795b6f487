/* Follows the statements that read the input, in the order of the text. */
#include "model/outline/outliner.h"

static uint32_t channel_of(const pb_outliner *o, const pb_node *node)
{
    for (uint32_t i = 0; i < o->program->items.count; i++)
        if (o->program->items.items[i].node == node)
            return 2 * i;
    return PB_NO_CHANNEL;
}

static bool is_constant(const pb_outliner *o, pb_expression expression)
{
    return pb_outliner_node(o, expression)->kind == PB_EXPRESSION_CONSTANT;
}

/* The bounds must leave it a value, or as many as there are of those that differ. */
static void require_room(pb_outliner *o, uint32_t number, pb_ordering ordering)
{
    const pb_outline_channel *channel = &o->outline->channels[number];
    pb_expression low = channel->low, high = channel->high;
    if (ordering && channel->is_integer && !channel->follows_index && channel->dimensions) {
        pb_expression count = channel->row_count ? channel->row_count : channel->count;
        pb_outliner_add_rule(
            o, pb_outliner_compare(o, count, PB_LESS | PB_EQUAL, pb_outliner_length(o, low, high)));
    }
    if (!low || !high || (is_constant(o, low) && is_constant(o, high)))
        return;
    pb_expression value = pb_outliner_make(o, PB_EXPRESSION_VALUE, (int)number, 0, 0);
    pb_expression is_above = pb_outliner_compare(o, low, PB_LESS | PB_EQUAL, value);
    pb_expression fits =
        pb_outliner_both(o, is_above, pb_outliner_compare(o, value, PB_LESS | PB_EQUAL, high));
    pb_outliner_add_rule(o, fits);
}

/* Narrows the scope to one element of the item. */
static void enter_subscripts(pb_outliner *o, pb_outline_channel *channel, const pb_node *item)
{
    for (size_t i = 1; i + 1 < item->count; i++) {
        const pb_node *range = pb_subscript_range(item->child[i]);
        channel->dimensions++;
        if (!range)
            continue;
        pb_expression first = pb_outliner_lower(o, range->child[0]);
        channel->row_count = pb_outliner_length(o, first, pb_outliner_lower(o, range->child[1]));
        const fmpz *start = &pb_outliner_node(o, first)->constant.num;
        channel->first_letter = is_constant(o, first) && fmpz_bits(start) < 32 ? *start : 1;
        if (item->child[i] != range) {
            pb_outliner_enter(o, item->child[i]);
            continue;
        }
        pb_expression has_some =
            pb_outliner_compare(o, channel->row_count, PB_GREATER, pb_outliner_integer(o, 0));
        o->scope = (pb_outline_scope){
            pb_outliner_both(o, o->scope.guard, has_some),
            pb_outliner_operate(o, PB_OP_MULTIPLY, o->scope.turns, channel->row_count), true};
    }
}

/* The channel of the letters is followed by that of the length. */
static void follow_open_word(pb_outliner *o, uint32_t number)
{
    pb_outline_channel *letters = &o->outline->channels[number], *length = letters + 1;
    length->is_read = length->is_integer = true;
    length->is_lone = length->is_size = letters->is_lone;
    length->count = letters->count;
    length->dimensions = letters->dimensions++;
    letters->is_lone = false;
    letters->first_letter = 1;
    letters->row_count = pb_outliner_make(o, PB_EXPRESSION_VALUE, (int)number + 1, 0, 0);
    letters->count = pb_outliner_operate(o, PB_OP_MULTIPLY, letters->count, letters->row_count);
}

static bool names(const pb_node *node, const pb_symbol *symbol)
{
    bool found = node && node->symbol == symbol;
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = names(node->child[i], symbol);
    return found;
}

static void follow_item(pb_outliner *o, const pb_node *item)
{
    uint32_t number = channel_of(o, item);
    if (number == PB_NO_CHANNEL)
        return;
    const pb_symbol *symbol = item->child[0]->symbol;
    const pb_read_item *compiled = &o->program->items.items[number / 2];
    const pb_node *constraint = pb_last_child(item),
                  *bounds = constraint ? constraint->child[0] : NULL;
    pb_outline_channel *channel = &o->outline->channels[number];
    pb_outline_scope outer = o->scope;
    enter_subscripts(o, channel, item);
    channel->is_read = true;
    channel->is_lone = !o->scope.is_repeated;
    channel->count = o->scope.turns;
    channel->is_letter = compiled->text != PB_UNSET;
    channel->is_integer = !channel->is_letter && !compiled->places && !compiled->is_double;
    if (bounds) {
        channel->low = pb_outliner_lower(o, bounds->child[0]);
        channel->high = pb_outliner_lower(o, bounds->child[1]);
        channel->is_integer &= !pb_outliner_node(o, channel->low)->may_be_fraction &&
                               !pb_outliner_node(o, channel->high)->may_be_fraction;
        channel->trend = names(bounds->child[0], symbol) - names(bounds->child[1], symbol);
        channel->follows_index = pb_outliner_follows_index(o, channel->low) ||
                                 pb_outliner_follows_index(o, channel->high);
        require_room(o, number, compiled->ordering);
    }
    if (channel->is_letter && pb_model_item(o->program, number / 2).has_range)
        follow_open_word(o, number);
    o->scope = outer;
    /* An array that two items fill is the channel of neither. */
    bool is_shared = channel->dimensions && pb_outliner_meaning(o, symbol).kind == PB_MEANING_ITEM;
    pb_outliner_define(o, (pb_meaning){symbol, is_shared ? PB_MEANING_HIDDEN : PB_MEANING_ITEM,
                                       .channel = number});
}

/* `value` is NULL if the target gets a part of one. */
static void follow_write(pb_outliner *o, const pb_node *value, const pb_node *target)
{
    pb_meaning meaning = {pb_root_symbol(target), .kind = PB_MEANING_NONE};
    if (target->kind == PB_NODE_BINDING && value) {
        meaning.kind = meaning.symbol->assigned ? PB_MEANING_START : PB_MEANING_FIXED;
        meaning.expression = pb_outliner_lower(o, value);
    }
    pb_outliner_define(o, meaning);
}

static void follow_assignment(pb_outliner *o, const pb_node *values, const pb_node *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        follow_write(o, values->count == targets->count ? values->child[i] : NULL,
                     targets->child[i]);
}

/* `total += k` in the loop that reads k. */
static void follow_update(pb_outliner *o, const pb_node *update)
{
    pb_meaning meaning = pb_outliner_meaning(o, pb_root_symbol(update->child[1]));
    pb_expression start = meaning.kind == PB_MEANING_START ? meaning.expression : 0;
    pb_expression total = start && update->detail == PB_OP_ADD
                              ? pb_outliner_total(o, pb_outliner_lower(o, update->child[0]))
                              : 0;
    meaning.kind = PB_MEANING_FIXED;
    meaning.expression = pb_outliner_operate(o, PB_OP_ADD, start, total);
    pb_outliner_define(o, meaning);
}

static bool may_leave(const pb_node *node)
{
    bool found = node && node->kind >= PB_NODE_BREAK && node->kind <= PB_NODE_STOP;
    for (size_t i = 0; node && !found && node->kind == PB_NODE_BLOCK && i < node->count; i++)
        found = may_leave(node->child[i]);
    return found;
}

static void follow(pb_outliner *o, const pb_node *node);

static void follow_branches(pb_outliner *o, const pb_node *node)
{
    pb_expression zero = pb_outliner_integer(o, 0), one = pb_outliner_integer(o, 1);
    pb_expression outer = o->scope.guard, condition = pb_outliner_lower(o, node->child[0]);
    o->scope.guard = pb_outliner_both(o, outer, condition);
    follow(o, node->child[1]);
    pb_expression otherwise =
        pb_outliner_both(o, outer, pb_outliner_choose(o, condition, zero, one));
    o->scope.guard = otherwise;
    follow(o, node->child[2]);
    o->scope.guard = may_leave(node->child[2]) ? 0 : may_leave(node->child[1]) ? otherwise : outer;
}

static void follow_loop(pb_outliner *o, const pb_node *node)
{
    pb_outline_scope outer = o->scope;
    if (node->kind == PB_NODE_REPEAT || node->kind == PB_NODE_WHILE) {
        pb_expression turns =
            node->kind == PB_NODE_REPEAT ? pb_outliner_lower(o, node->child[0]) : 0;
        o->scope.turns = pb_outliner_operate(o, PB_OP_MULTIPLY, outer.turns, turns);
        o->scope.is_repeated = true;
        if (turns)
            o->scope.guard = pb_outliner_both(o, outer.guard, turns);
    } else {
        for (size_t i = 0; i + 1 < node->count; i++)
            pb_outliner_enter(o, node->child[i]);
    }
    follow(o, pb_last_child(node));
    o->scope = outer;
}

static void follow(pb_outliner *o, const pb_node *node)
{
    if (!node)
        return;
    switch (node->kind) {
    case PB_NODE_BLOCK:
    case PB_NODE_VAR:
    case PB_NODE_LINE:
    case PB_NODE_READ:
        for (size_t i = 0; i < node->count; i++)
            follow(o, node->child[i]);
        break;
    case PB_NODE_READ_ITEM:
        follow_item(o, node);
        break;
    case PB_NODE_ASSIGN:
        follow_assignment(o, node->child[0], node->child[1]);
        break;
    case PB_NODE_DECLARE:
        if (node->count == 2)
            follow_write(o, node->child[0], node->child[1]);
        break;
    case PB_NODE_UPDATE:
        follow_update(o, node);
        break;
    case PB_NODE_IF:
        follow_branches(o, node);
        break;
    case PB_NODE_WHILE:
    case PB_NODE_REPEAT:
    case PB_NODE_FOR:
    case PB_NODE_READ_FOR:
        follow_loop(o, node);
        break;
    case PB_NODE_REQUIRE:
        o->has_gaps = false;
        pb_outliner_require(o, node->child[0]);
        o->outline->is_partial |= o->has_gaps;
        break;
    default:
        break;
    }
}

/* Calls are not followed, so nothing is known of what a function changes or requires. */
static void pass_function(pb_outliner *o, const pb_node *node)
{
    if (!node)
        return;
    o->outline->is_partial |= node->kind == PB_NODE_REQUIRE;
    bool has_list = node->kind == PB_NODE_ASSIGN;
    size_t count = has_list ? node->child[1]->count : node->kind == PB_NODE_UPDATE;
    for (size_t i = 0; i < count; i++) {
        const pb_symbol *symbol =
            pb_root_symbol(has_list ? node->child[1]->child[i] : node->child[1]);
        if (symbol && symbol->top_level && !node->late)
            pb_outliner_define(o, (pb_meaning){symbol, .kind = PB_MEANING_HIDDEN});
    }
    for (size_t i = 0; i < node->count; i++)
        pass_function(o, node->child[i]);
}

static void follow_cases(pb_outliner *o)
{
    const pb_tree *tree = &o->program->tree;
    pb_input_outline *outline = o->outline;
    bool is_read = tree->cases_kind == PB_COUNTED_CASES;
    outline->cases = is_read ? channel_of(o, tree->cases) : (uint32_t)outline->channel_count - 1;
    pb_outline_channel *channel = &outline->channels[outline->cases];
    channel->is_read = channel->is_lone = channel->is_integer = true;
    channel->low = is_read ? pb_outliner_lower(o, tree->cases->child[0]) : 0;
    channel->high = is_read ? pb_outliner_lower(o, tree->cases->child[1]) : 0;
}

bool pb_input_outline_init(pb_input_outline *outline, const pb_program *program, pb_context *ctx)
{
    size_t count = 2 * (program->items.count + 1);
    *outline = (pb_input_outline){.channels = PB_NEW(pb_outline_channel, count, ctx),
                                  .cases = PB_NO_CHANNEL};
    if (!outline->channels ||
        !PB_PUSH(outline->expressions, ((pb_expression_node){.constant = {0, 1}}), ctx))
        return false;
    outline->channel_count = count;
    for (size_t i = 0; i < count; i++)
        outline->channels[i].counter = outline->channels[i].edge.partner = PB_NO_CHANNEL;
    pb_outliner o = {outline, program, .ctx = ctx};
    pb_outliner_integer(&o, 0);
    o.scope.guard = o.scope.turns = pb_outliner_integer(&o, 1);
    const pb_node *process = program->tree.process;
    for (size_t i = 0; i < process->count; i++)
        if (process->child[i]->kind == PB_NODE_FUNCTION)
            pass_function(&o, process->child[i]);
    if (program->tree.cases_kind != PB_ONE_CASE)
        follow_cases(&o);
    follow(&o, process);
    if (!pb_failed(ctx))
        pb_outliner_link(&o);
    PB_FREE_EACH(ctx, o.meanings.items, o.rules.items);
    return !pb_failed(ctx);
}

void pb_input_outline_clear(pb_input_outline *outline, pb_context *ctx)
{
    for (size_t i = 0; i < outline->expressions.count; i++)
        fmpq_clear(&outline->expressions.items[i].constant);
    for (size_t i = 0; i < outline->channel_count; i++)
        pb_free(outline->channels[i].uses.items, ctx);
    PB_FREE_EACH(ctx, outline->expressions.items, outline->channels);
}
