/* Turns the syntax of a number or a condition into an outline's expression. */
#include "model/outline/outliner.h"

enum { MOST_MEANINGS = 1024 };

static bool may_be_fraction(const pb_outliner *o, const pb_expression_node *node)
{
    switch (node->kind) {
    case PB_EXPRESSION_CONSTANT:
        return !fmpz_is_one(&node->constant.den);
    case PB_EXPRESSION_VALUE:
    case PB_EXPRESSION_TOTAL:
    case PB_EXPRESSION_ROW_TOTAL:
        return !o->outline->channels[node->detail].is_integer;
    case PB_EXPRESSION_OPERATION:
        if (node->detail == PB_OP_DIVIDE || node->detail == PB_OP_FLOOR_DIVIDE)
            return node->detail == PB_OP_DIVIDE;
        break;
    default:
        break;
    }
    return pb_outliner_node(o, node->x)->may_be_fraction ||
           pb_outliner_node(o, node->y)->may_be_fraction ||
           pb_outliner_node(o, node->z)->may_be_fraction;
}

static pb_expression intern(pb_outliner *o, pb_expression_node node)
{
    pb_input_outline *outline = o->outline;
    for (pb_expression e = 1; e < outline->expressions.count; e++) {
        const pb_expression_node *old = pb_outliner_node(o, e);
        if (old->kind == node.kind && old->detail == node.detail && old->x == node.x &&
            old->y == node.y && old->z == node.z && fmpq_equal(&old->constant, &node.constant))
            return e;
    }
    node.may_be_fraction = may_be_fraction(o, &node);
    fmpq constant = node.constant;
    node.constant = (fmpq){0, 1};
    if (outline->expressions.count == PB_MOST_EXPRESSIONS ||
        !PB_PUSH(outline->expressions, node, o->ctx))
        return 0;
    fmpq_set(&outline->expressions.items[outline->expressions.count - 1].constant, &constant);
    return (pb_expression)outline->expressions.count - 1;
}

pb_expression pb_outliner_make(pb_outliner *o, pb_expression_kind kind, int detail, pb_expression x,
                               pb_expression y)
{
    return intern(o, (pb_expression_node){kind, detail, x, y, .constant = {0, 1}});
}

pb_expression pb_outliner_integer(pb_outliner *o, slong value)
{
    return intern(o, (pb_expression_node){PB_EXPRESSION_CONSTANT, .constant = {value, 1}});
}

pb_expression pb_outliner_operate(pb_outliner *o, pb_operation operation, pb_expression x,
                                  pb_expression y)
{
    if (operation == PB_OP_MULTIPLY && x == pb_outliner_integer(o, 1))
        return y;
    return x && y ? pb_outliner_make(o, PB_EXPRESSION_OPERATION, (int)operation, x, y) : 0;
}

pb_expression pb_outliner_compare(pb_outliner *o, pb_expression x, int orders, pb_expression y)
{
    return x && y ? pb_outliner_make(o, PB_EXPRESSION_COMPARISON, orders, x, y) : 0;
}

pb_expression pb_outliner_choose(pb_outliner *o, pb_expression condition, pb_expression then,
                                 pb_expression otherwise)
{
    if (condition == pb_outliner_integer(o, 1))
        return then;
    return intern(o, (pb_expression_node){PB_EXPRESSION_CHOICE, 0, condition, then, otherwise,
                                          .constant = {0, 1}});
}

pb_expression pb_outliner_both(pb_outliner *o, pb_expression x, pb_expression y)
{
    return pb_outliner_choose(o, x, y, pb_outliner_integer(o, 0));
}

pb_expression pb_outliner_length(pb_outliner *o, pb_expression first, pb_expression last)
{
    pb_expression one = pb_outliner_integer(o, 1);
    if (first == one)
        return last;
    pb_expression span = pb_outliner_operate(o, PB_OP_SUBTRACT, last, first);
    return pb_outliner_operate(o, PB_OP_ADD, span, one);
}

pb_meaning pb_outliner_meaning(const pb_outliner *o, const pb_symbol *symbol)
{
    for (size_t i = 0; symbol && i < o->meanings.count; i++)
        if (o->meanings.items[i].symbol == symbol)
            return o->meanings.items[i];
    return (pb_meaning){symbol, .kind = PB_MEANING_NONE};
}

void pb_outliner_define(pb_outliner *o, pb_meaning meaning)
{
    for (size_t i = 0; i < o->meanings.count; i++) {
        pb_meaning *old = &o->meanings.items[i];
        if (old->symbol != meaning.symbol)
            continue;
        if (old->kind != PB_MEANING_HIDDEN)
            *old = meaning;
        return;
    }
    if (o->meanings.count < MOST_MEANINGS)
        (void)PB_PUSH(o->meanings, meaning, o->ctx);
}

/* An item, and the indices that a name or a subscript has given it. */
typedef struct {
    const pb_outline_channel *channel; /* NULL if it is none */
    int number;
    pb_expression indices[PB_OUTLINE_INDICES];
    size_t given, missing;
} item_access;

static item_access access_of(pb_outliner *o, const pb_node *node)
{
    bool is_named = node->kind == PB_NODE_NAME || node->kind == PB_NODE_INDEX;
    pb_meaning meaning = pb_outliner_meaning(o, is_named ? pb_root_symbol(node) : NULL);
    if (meaning.kind != PB_MEANING_ITEM)
        return (item_access){0};
    item_access a = {&o->outline->channels[meaning.channel],
                     (int)meaning.channel,
                     {meaning.expression},
                     .given = meaning.is_row};
    size_t count = pb_index_count(node);
    if (a.channel->dimensions > PB_OUTLINE_INDICES || a.given + count > a.channel->dimensions)
        return (item_access){0};
    for (size_t i = 0; i < count; i++)
        if (!(a.indices[a.given++] = pb_outliner_lower(o, node->child[i + 1])))
            return (item_access){0};
    a.missing = a.channel->dimensions - a.given;
    return a;
}

static pb_expression value_of(pb_outliner *o, item_access a)
{
    return a.channel && !a.missing
               ? pb_outliner_make(o, PB_EXPRESSION_VALUE, a.number, a.indices[0], a.indices[1])
               : 0;
}

static pb_expression length_of(pb_outliner *o, item_access a)
{
    if (!a.channel || a.missing != 1)
        return 0;
    if (a.channel[1].is_read)
        return pb_outliner_make(o, PB_EXPRESSION_VALUE, a.number + 1, a.indices[0], 0);
    return a.channel->row_count ? a.channel->row_count : a.channel->count;
}

static pb_expression new_index(pb_outliner *o, pb_expression first, pb_expression last)
{
    pb_expression index = pb_outliner_make(o, PB_EXPRESSION_INDEX, o->indices++, first, last);
    pb_expression within = index ? pb_outliner_make(o, PB_EXPRESSION_WITHIN, 0, index, 0) : 0;
    o->scope.guard = pb_outliner_both(o, o->scope.guard, within);
    return index;
}

void pb_outliner_enter(pb_outliner *o, const pb_node *each)
{
    const pb_node *sequence = each->child[0];
    pb_meaning meaning = {each->child[1]->symbol, .kind = PB_MEANING_FIXED};
    pb_expression turns = 0;
    item_access a = access_of(o, sequence);
    if (sequence->kind == PB_NODE_RANGE && !sequence->child[2]) {
        pb_expression first = pb_outliner_lower(o, sequence->child[0]);
        pb_expression last = pb_outliner_lower(o, sequence->child[1]);
        meaning.expression = new_index(o, first, last);
        turns = pb_outliner_length(o, first, last);
    } else if (a.channel && a.missing) {
        turns = length_of(o, a);
        a.indices[a.given] = new_index(o, 0, 0);
        meaning.is_row = --a.missing > 0;
        meaning.kind = meaning.is_row ? PB_MEANING_ITEM : PB_MEANING_FIXED;
        meaning.channel = (uint32_t)a.number;
        meaning.expression = meaning.is_row ? a.indices[0] : value_of(o, a);
    } else {
        o->scope.guard = 0;
    }
    if (meaning.symbol)
        pb_outliner_define(o, meaning);
    o->scope.turns = pb_outliner_operate(o, PB_OP_MULTIPLY, o->scope.turns, turns);
    o->scope.is_repeated = true;
}

pb_expression pb_outliner_total(pb_outliner *o, pb_expression value)
{
    pb_expression_node node = *pb_outliner_node(o, value);
    if (node.kind != PB_EXPRESSION_VALUE && node.kind != PB_EXPRESSION_ROW_TOTAL)
        return 0;
    const pb_outline_channel *channel = &o->outline->channels[node.detail];
    if (channel->is_lone || channel->is_letter || !o->scope.turns)
        return 0;
    if (node.kind == PB_EXPRESSION_ROW_TOTAL || o->scope.turns == channel->count)
        return pb_outliner_make(o, PB_EXPRESSION_TOTAL, node.detail, 0, 0);
    return o->scope.turns == channel->row_count
               ? pb_outliner_make(o, PB_EXPRESSION_ROW_TOTAL, node.detail, node.y ? node.x : 0, 0)
               : 0;
}

static pb_expression lower_sum(pb_outliner *o, const pb_node *sequence)
{
    item_access a = access_of(o, sequence);
    if (a.channel && a.missing == 1 && !a.channel->is_letter)
        return pb_outliner_make(
            o, a.channel->row_count ? PB_EXPRESSION_ROW_TOTAL : PB_EXPRESSION_TOTAL, a.number,
            a.indices[0], 0);
    if (sequence->kind != PB_NODE_GENERATOR)
        return 0;
    pb_outline_scope outer = o->scope;
    o->scope.turns = pb_outliner_integer(o, 1);
    for (size_t i = 0; i + 1 < sequence->count; i++) {
        if (sequence->child[i]->kind == PB_NODE_EACH)
            pb_outliner_enter(o, sequence->child[i]);
        else
            o->scope.turns = 0;
    }
    pb_expression total = pb_outliner_total(o, pb_outliner_lower(o, pb_last_child(sequence)));
    o->scope = outer;
    return total;
}

static pb_expression lower_case_sum(pb_outliner *o, const pb_node *call)
{
    pb_expression term = pb_outliner_lower(o, call->child[0]);
    if (o->scope.is_repeated)
        term = pb_outliner_total(o, term);
    if (!term || o->outline->cases == PB_NO_CHANNEL)
        return term;
    o->outline->has_case_sums = true;
    pb_expression cases = pb_outliner_make(o, PB_EXPRESSION_VALUE, (int)o->outline->cases, 0, 0);
    return pb_outliner_make(o, PB_EXPRESSION_CASE_SUM, 0, term, cases);
}

static pb_expression lower_unary(pb_outliner *o, pb_operation operation, pb_expression x)
{
    switch (operation) {
    case PB_OP_NEGATE:
        return pb_outliner_operate(o, PB_OP_SUBTRACT, pb_outliner_integer(o, 0), x);
    case PB_OP_ABS:
        return pb_outliner_operate(o, PB_OP_MAXIMUM, x, lower_unary(o, PB_OP_NEGATE, x));
    case PB_OP_FLOOR:
        return pb_outliner_operate(o, PB_OP_FLOOR_DIVIDE, x, pb_outliner_integer(o, 1));
    case PB_OP_CEIL:
        return lower_unary(o, PB_OP_NEGATE,
                           lower_unary(o, PB_OP_FLOOR, lower_unary(o, PB_OP_NEGATE, x)));
    default:
        return 0;
    }
}

static pb_expression lower_operation(pb_outliner *o, pb_operation operation, const pb_node *node)
{
    pb_expression result = pb_outliner_lower(o, node->child[0]);
    if (node->count == 1)
        return lower_unary(o, operation, result);
    for (size_t i = 1; i < node->count; i++) {
        pb_expression next = pb_outliner_lower(o, node->child[i]);
        if (operation == PB_OP_SHIFT_LEFT) {
            next = pb_outliner_operate(o, PB_OP_POWER, pb_outliner_integer(o, 2), next);
            operation = PB_OP_MULTIPLY;
        }
        bool is_followed = operation <= PB_OP_MAXIMUM || operation == PB_OP_GCD;
        result = is_followed ? pb_outliner_operate(o, operation, result, next) : 0;
    }
    return result;
}

static pb_expression lower_call(pb_outliner *o, const pb_node *call)
{
    if (call->builtin && call->builtin->kind == PB_BUILTIN_OPERATION)
        return lower_operation(o, (pb_operation)call->builtin->detail, call);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_MIN))
        return lower_operation(o, PB_OP_MINIMUM, call);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_MAX))
        return lower_operation(o, PB_OP_MAXIMUM, call);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_SUM))
        return lower_sum(o, call->child[0]);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_LENGTH))
        return length_of(o, access_of(o, call->child[0]));
    return pb_calls(call, PB_BUILTIN_SUM_OVER_CASES, 0) ? lower_case_sum(o, call) : 0;
}

static pb_expression lower_chain(pb_outliner *o, const pb_node *chain)
{
    pb_expression result = pb_outliner_integer(o, 1), left = pb_outliner_lower(o, chain->child[0]);
    for (size_t i = 1; i < chain->count; i++) {
        pb_expression right = pb_outliner_lower(o, chain->child[i]->child[0]);
        result = pb_outliner_both(o, result,
                                  pb_outliner_compare(o, left, chain->child[i]->detail, right));
        left = right;
    }
    return result;
}

static pb_expression lower_membership(pb_outliner *o, pb_expression item, const pb_node *sequence)
{
    if (sequence->kind == PB_NODE_RANGE && !sequence->child[2]) {
        pb_expression first = pb_outliner_lower(o, sequence->child[0]);
        pb_expression last = pb_outliner_lower(o, sequence->child[1]);
        pb_expression is_above = pb_outliner_compare(o, first, PB_LESS | PB_EQUAL, item);
        return pb_outliner_both(o, is_above,
                                pb_outliner_compare(o, item, PB_LESS | PB_EQUAL, last));
    }
    pb_expression found = sequence->kind == PB_NODE_LIST ? pb_outliner_integer(o, 0) : 0;
    for (size_t i = 0; found && i < sequence->count; i++) {
        pb_expression other = pb_outliner_lower(o, sequence->child[i]);
        pb_expression is_equal = pb_outliner_compare(o, item, PB_EQUAL, other);
        found = pb_outliner_choose(o, is_equal, pb_outliner_integer(o, 1), found);
    }
    return found;
}

static pb_expression lower_constant(pb_outliner *o, pb_value value)
{
    if (!pb_is_plain_number(value))
        return 0;
    pb_expression_node node = {PB_EXPRESSION_CONSTANT, .constant = {0, 1}};
    pb_get_number(&node.constant, value);
    pb_expression constant = intern(o, node);
    fmpq_clear(&node.constant);
    return constant;
}

static pb_expression lower_logic(pb_outliner *o, const pb_node *node)
{
    pb_expression zero = pb_outliner_integer(o, 0), one = pb_outliner_integer(o, 1), parts[3] = {0};
    for (size_t i = 0; i < node->count; i++)
        parts[i] = pb_outliner_lower(o, node->child[i]);
    switch (node->kind) {
    case PB_NODE_NOT:
        return pb_outliner_choose(o, parts[0], zero, one);
    case PB_NODE_AND:
        return pb_outliner_choose(o, parts[0], parts[1], zero);
    case PB_NODE_OR:
        return pb_outliner_choose(o, parts[0], one, parts[1]);
    default:
        return pb_outliner_choose(o, parts[0], parts[1], parts[2]);
    }
}

static pb_expression lower(pb_outliner *o, const pb_node *node)
{
    switch (node->kind) {
    case PB_NODE_CONSTANT:
        return lower_constant(o, node->constant);
    case PB_NODE_NAME:
    case PB_NODE_INDEX: {
        pb_meaning meaning = pb_outliner_meaning(o, node->symbol);
        return meaning.kind == PB_MEANING_FIXED ? meaning.expression
                                                : value_of(o, access_of(o, node));
    }
    case PB_NODE_OPERATOR:
        return lower_operation(o, (pb_operation)node->detail, node);
    case PB_NODE_CALL:
        return lower_call(o, node);
    case PB_NODE_CHAIN:
        return lower_chain(o, node);
    case PB_NODE_IN:
        return lower_membership(o, pb_outliner_lower(o, node->child[0]), node->child[1]);
    case PB_NODE_NOT:
    case PB_NODE_AND:
    case PB_NODE_OR:
    case PB_NODE_CONDITIONAL:
        return lower_logic(o, node);
    default:
        return 0;
    }
}

pb_expression pb_outliner_lower(pb_outliner *o, const pb_node *node)
{
    bool has_room = o->outline->expressions.count < PB_MOST_EXPRESSIONS;
    pb_expression expression = node && has_room ? lower(o, node) : 0;
    o->has_gaps |= !expression;
    return expression;
}

pb_expression pb_outline_shifted_index(int64_t *shift, const pb_input_outline *outline,
                                       pb_expression expression)
{
    const pb_expression_node *nodes = outline->expressions.items, *node = &nodes[expression];
    *shift = 0;
    if (node->kind == PB_EXPRESSION_OPERATION &&
        (node->detail == PB_OP_ADD || node->detail == PB_OP_SUBTRACT)) {
        const fmpq *constant = &nodes[node->y].constant;
        if (nodes[node->y].kind != PB_EXPRESSION_CONSTANT || !fmpz_is_one(&constant->den) ||
            fmpz_bits(&constant->num) > 32)
            return 0;
        *shift = (node->detail == PB_OP_ADD ? 1 : -1) * fmpz_get_si(&constant->num);
        expression = node->x;
    }
    return nodes[expression].kind == PB_EXPRESSION_INDEX ? expression : 0;
}
