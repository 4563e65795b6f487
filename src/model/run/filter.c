#include "model/run/filter.h"

#include <string.h>

#include "model/check/builtins.h"

typedef struct {
    const pb_script *script;
    pb_decision_viewer *viewer;
    pb_calculator *calc;
    PB_VECTOR(pb_value) made; /* released at the end */
} evaluation;

static const pb_builtin *find_function(const pb_script *script, const pb_node *call)
{
    const pb_builtin *found = pb_builtins;
    while (found->name && !pb_span_is(script, call->name, found->name))
        found++;
    bool is_known = found->kind == PB_BUILTIN_FOLD
                        ? found->detail <= PB_FOLD_MAX || found->detail == PB_FOLD_LENGTH
                        : found->kind == PB_BUILTIN_OPERATION && found->detail >= PB_OP_POPCOUNT &&
                              found->detail <= PB_OP_CEIL;
    bool takes_several = found->kind == PB_BUILTIN_FOLD &&
                         (found->detail == PB_FOLD_MIN || found->detail == PB_FOLD_MAX);
    return found->name && is_known && (call->count == 1 || (call->count && takes_several)) ? found
                                                                                           : NULL;
}

static bool check_node(const pb_script *script, const pb_node *node, const pb_node *parent,
                       pb_context *ctx)
{
    bool is_range_test = node->kind == PB_NODE_RANGE && parent && parent->kind == PB_NODE_IN &&
                         parent->child[1] == node && !node->child[2];
    bool is_plain = node->kind == PB_NODE_CONSTANT || node->kind == PB_NODE_NAME ||
                    node->kind == PB_NODE_LIST || node->kind == PB_NODE_INDEX ||
                    (node->kind >= PB_NODE_OPERATOR && node->kind <= PB_NODE_IN);
    if (!is_plain && !is_range_test && !(node->kind == PB_NODE_CALL && find_function(script, node)))
        return PB_REJECT(
            ctx, script, node->span,
            "this condition can have only variables, constants, lists, operators, `in A..B`, "
            "abs, floor, ceil, popcount, factorial, len, sum, product, min and max");
    if (node->kind == PB_NODE_CONSTANT && parent &&
        (parent->kind == PB_NODE_AND || parent->kind == PB_NODE_OR))
        return PB_REJECT(
            ctx, script, node->span,
            "this is a constant, not a test; for one of several values, write `x in [1, 2]`");
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && !check_node(script, node->child[i], node, ctx))
            return false;
    return true;
}

bool pb_filter_init(pb_filter *filter, const char *name, const char *text, pb_context *ctx)
{
    *filter = (pb_filter){0};
    pb_text model = pb_text_empty(ctx);
    pb_text_format(&model, "output { print (\n%s\n) }", text);
    bool ok = !model.failed && pb_parse(&filter->tree, name, model.bytes, model.length, ctx);
    pb_text_clear(&model);
    const pb_node *block = ok ? pb_last_child(filter->tree.output) : NULL;
    if (ok && (block->count != 1 || block->child[0]->count != 1 || filter->tree.solver))
        return PB_FAIL(ctx, PB_BAD_CALL, "%s takes one condition", name);
    filter->condition = ok ? block->child[0]->child[0] : NULL;
    return ok && check_node(&filter->tree.script, filter->condition, NULL, ctx);
}

void pb_filter_clear(pb_filter *filter, pb_context *ctx)
{
    pb_tree_clear(&filter->tree, ctx);
}

static bool is_named(const evaluation *e, const pb_symbol *symbol, const pb_node *name)
{
    size_t length = name->name.end - name->name.start;
    const char *text = e->viewer->run->program->tree.script.text;
    return symbol && symbol->name.end - symbol->name.start == length &&
           memcmp(text + symbol->name.start, e->script->text + name->name.start, length) == 0;
}

/* A variable that can still matter, the innermost first; or else one that chance does not affect.
 */
static pb_value look_up(const evaluation *e, const pb_node *name)
{
    const pb_machine *m = &e->viewer->machine;
    const pb_register_info *registers = m->program->registers.items;
    size_t count;
    const pb_register *live = pb_decision_registers(&count, e->viewer);
    while (count--)
        if (is_named(e, registers[live[count]].symbol, name))
            return m->registers[live[count]];
    for (size_t i = 0; i < m->program->tree.globals.count; i++) {
        const pb_symbol *global = m->program->tree.globals.items[i];
        if (is_named(e, global, name) && !registers[global->reg].varies &&
            !global->is_accumulator && !pb_is_inexact(m->registers[global->reg]))
            return m->registers[global->reg];
    }
    return PB_UNSET;
}

static const pb_node *find_unknown(const evaluation *e, const pb_node *node)
{
    const pb_node *found =
        node && node->kind == PB_NODE_NAME && look_up(e, node) == PB_UNSET ? node : NULL;
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = find_unknown(e, node->child[i]);
    return found;
}

static bool evaluate(pb_value *value, evaluation *e, const pb_node *node);

static bool calculate(pb_value *value, evaluation *e, pb_operation operation, pb_value x,
                      pb_value y)
{
    return pb_calculate(value, e->calc, operation, x, y, PB_DEMAND_EXACT) &&
           PB_PUSH(e->made, *value, e->calc->heap.ctx);
}

static bool test(bool *holds, evaluation *e, const pb_node *node)
{
    pb_value value;
    return evaluate(&value, e, node) && pb_truth(holds, e->calc, value);
}

static bool make_list(pb_value *value, evaluation *e, const pb_node *node)
{
    pb_object *list = pb_new_array(&e->viewer->machine, node->count);
    if (!list || !PB_PUSH(e->made, *value = pb_object_value(list), e->calc->heap.ctx))
        return false;
    for (pb_value item; list->count < node->count; pb_append_item(list, pb_retain(item)))
        if (!evaluate(&item, e, node->child[list->count]))
            return false;
    return true;
}

static bool find_item(pb_value *value, evaluation *e, const pb_node *node)
{
    pb_machine *m = &e->viewer->machine;
    bool ok = evaluate(value, e, node->child[0]);
    for (size_t i = 1; ok && i < node->count; i++) {
        const pb_object *array = pb_array_in(m, *value);
        pb_value index;
        size_t offset;
        ok = array && evaluate(&index, e, node->child[i]) &&
             pb_find_offset(&offset, m, array, index);
        *value = ok ? array->items[offset] : 0;
    }
    return ok;
}

static bool call(pb_value *value, evaluation *e, const pb_node *node)
{
    static const pb_operation folds[] = {PB_OP_ADD, PB_OP_MULTIPLY, PB_OP_MINIMUM, PB_OP_MAXIMUM};
    const pb_builtin *function = find_function(e->script, node);
    if (!(node->count > 1 ? make_list(value, e, node) : evaluate(value, e, node->child[0])))
        return false;
    if (function->kind != PB_BUILTIN_FOLD)
        return calculate(value, e, (pb_operation)function->detail, *value, 0);
    const pb_object *array = pb_array_in(&e->viewer->machine, *value);
    if (!array || function->detail == PB_FOLD_LENGTH) {
        *value = array ? pb_small(array->count) : 0;
        return array;
    }
    if (!array->count && function->detail >= PB_FOLD_MIN)
        return PB_COMPLAIN(e->calc, "%s of an empty sequence", function->name);
    *value = function->detail >= PB_FOLD_MIN ? array->items[0]
                                             : pb_small(function->detail == PB_FOLD_PRODUCT);
    for (size_t i = 0; i < array->count; i++)
        if (!calculate(value, e, folds[function->detail], *value, array->items[i]))
            return false;
    return true;
}

static bool test_chain(bool *holds, evaluation *e, const pb_node *node)
{
    pb_value left, right;
    bool ok = evaluate(&right, e, node->child[0]);
    *holds = true;
    for (size_t i = 1; ok && *holds && i < node->count; i++) {
        left = right;
        ok = evaluate(&right, e, node->child[i]->child[0]) &&
             pb_test_order(holds, e->calc, left, right, node->child[i]->detail);
    }
    return ok;
}

static bool test_membership(bool *holds, evaluation *e, const pb_node *node)
{
    const pb_node *sequence = node->child[1];
    pb_value item, first, last;
    *holds = false;
    if (!evaluate(&item, e, node->child[0]))
        return false;
    if (sequence->kind == PB_NODE_RANGE)
        return evaluate(&first, e, sequence->child[0]) && evaluate(&last, e, sequence->child[1]) &&
               pb_test_order(holds, e->calc, first, item, PB_LESS | PB_EQUAL) &&
               (!*holds || pb_test_order(holds, e->calc, item, last, PB_LESS | PB_EQUAL)) &&
               calculate(&last, e, PB_OP_SUBTRACT, item, first) &&
               (*holds &= pb_is_integer(last), true);
    const pb_object *array =
        evaluate(&first, e, sequence) ? pb_array_in(&e->viewer->machine, first) : NULL;
    for (size_t i = 0; array && !*holds && i < array->count; i++)
        if (!pb_test_order(holds, e->calc, item, array->items[i], PB_EQUAL))
            return false;
    return array;
}

static bool test_logic(bool *holds, evaluation *e, const pb_node *node)
{
    if (!test(holds, e, node->child[0]))
        return false;
    *holds ^= node->kind == PB_NODE_NOT;
    return node->kind == PB_NODE_NOT || *holds == (node->kind == PB_NODE_OR) ||
           test(holds, e, node->child[1]);
}

/* The value is borrowed. */
static bool evaluate(pb_value *value, evaluation *e, const pb_node *node)
{
    pb_value right = 0;
    bool holds = false, ok;
    switch (node->kind) {
    case PB_NODE_CONSTANT:
    case PB_NODE_NAME:
        *value = node->kind == PB_NODE_NAME ? look_up(e, node) : node->constant;
        return true;
    case PB_NODE_LIST:
        return make_list(value, e, node);
    case PB_NODE_INDEX:
        return find_item(value, e, node);
    case PB_NODE_CALL:
        return call(value, e, node);
    case PB_NODE_OPERATOR:
        return evaluate(value, e, node->child[0]) &&
               (node->count < 2 || evaluate(&right, e, node->child[1])) &&
               calculate(value, e, (pb_operation)node->detail, *value, right);
    default:
        ok = (node->kind == PB_NODE_CHAIN ? test_chain
              : node->kind == PB_NODE_IN  ? test_membership
                                          : test_logic)(&holds, e, node);
        *value = pb_small(holds);
        return ok;
    }
}

bool pb_filter_test(bool *holds, pb_filter *filter, pb_decision_viewer *viewer)
{
    evaluation e = {&filter->tree.script, viewer, .calc = &viewer->machine.calc};
    pb_context *ctx = e.calc->heap.ctx;
    const pb_node *unknown = find_unknown(&e, filter->condition);
    filter->unknown = unknown ? unknown : filter->unknown;
    filter->has_applied |= !unknown;
    *holds = false;
    bool ok = unknown || test(holds, &e, filter->condition);
    for (size_t i = 0; i < e.made.count; i++)
        pb_release(&e.calc->heap, e.made.items[i]);
    pb_free(e.made.items, ctx);
    return ok || PB_FAIL(ctx, PB_BAD_CALL, "%s: %s", e.script->name, e.calc->complaint);
}

bool pb_filter_check_names(const pb_filter *filter, pb_context *ctx)
{
    return filter->has_applied || !filter->unknown ||
           PB_FAIL(
               ctx, PB_BAD_CALL,
               "%s: no decision has all these variables; one lacks %.*s. A variable is left out "
               "where it cannot matter any more, and so is an accumulator",
               filter->tree.script.name, PB_SPELLING(&filter->tree.script, filter->unknown->name));
}
