/* Takes a requirement apart into rules, each of which must hold by itself. */
#include "model/outline/outliner.h"

enum { MOST_RULES = 256 };

static int trend_of(int orders)
{
    return (!(orders & PB_GREATER) - !(orders & PB_LESS)) * (orders & PB_EQUAL ? 1 : 2);
}

/* Of `a[i] <= a[i + 1]`, or of `u < v` for two items of a line. */
static void note_trend(pb_outliner *o, pb_expression rule)
{
    const pb_expression_node *comparison = pb_outliner_node(o, rule);
    const pb_expression_node *x = pb_outliner_node(o, comparison->x);
    const pb_expression_node *y = pb_outliner_node(o, comparison->y);
    if (comparison->kind != PB_EXPRESSION_COMPARISON || x->kind != PB_EXPRESSION_VALUE ||
        y->kind != PB_EXPRESSION_VALUE)
        return;
    int trend = trend_of(comparison->detail);
    pb_outline_channel *first = &o->outline->channels[PB_MIN(x->detail, y->detail)];
    int64_t left, right;
    if (x->detail != y->detail && trend)
        first->edge.trend = x->detail < y->detail ? trend : -trend;
    else if (pb_outline_shifted_index(&left, o->outline, x->y ? x->y : x->x) &&
             pb_outline_shifted_index(&right, o->outline, y->y ? y->y : y->x) && left != right)
        first->trend = left < right ? trend : -trend;
}

void pb_outliner_add_rule(pb_outliner *o, pb_expression rule)
{
    if (!rule || !o->scope.guard || o->rules.count == MOST_RULES) {
        o->has_gaps = true;
        return;
    }
    note_trend(o, rule);
    rule = pb_outliner_choose(o, o->scope.guard, rule, pb_outliner_integer(o, 1));
    (void)PB_PUSH(o->rules, rule, o->ctx);
}

/* The channel of a list of numbers that is named, or PB_NO_CHANNEL. */
static uint32_t list_of(const pb_outliner *o, const pb_node *node)
{
    pb_meaning meaning = pb_outliner_meaning(o, node->kind == PB_NODE_NAME ? node->symbol : NULL);
    bool is_list = meaning.kind == PB_MEANING_ITEM && !meaning.is_row &&
                   o->outline->channels[meaning.channel].dimensions == 1;
    return is_list ? meaning.channel : PB_NO_CHANNEL;
}

/* How many edges such a graph can have. */
static pb_expression limit_edges(pb_outliner *o, pb_graph_test test, pb_expression edges,
                                 pb_expression vertices)
{
    pb_expression fewer =
        pb_outliner_operate(o, PB_OP_SUBTRACT, vertices, pb_outliner_integer(o, 1));
    if (test == PB_GRAPH_TREE || test == PB_GRAPH_CONNECTED)
        return pb_outliner_compare(o, edges, PB_EQUAL | (test == PB_GRAPH_TREE ? 0 : PB_GREATER),
                                   fewer);
    if (test == PB_GRAPH_ACYCLIC)
        return pb_outliner_choose(o, edges, fewer, pb_outliner_integer(o, 1));
    pb_expression ends = pb_outliner_operate(o, PB_OP_ADD, edges, edges);
    return pb_outliner_compare(o, ends, PB_LESS | PB_EQUAL,
                               pb_outliner_operate(o, PB_OP_MULTIPLY, vertices, fewer));
}

static void require_graph(pb_outliner *o, const pb_node *call)
{
    uint32_t u = list_of(o, call->child[call->count - 2]), v = list_of(o, pb_last_child(call));
    if (u == v || u == PB_NO_CHANNEL || v == PB_NO_CHANNEL) {
        o->has_gaps = true;
        return;
    }
    pb_outline_channel *first = &o->outline->channels[PB_MIN(u, v)];
    if (first->edge.partner != PB_MAX(u, v))
        pb_outliner_pair(o, PB_MIN(u, v), PB_MAX(u, v));
    pb_graph_test test = (pb_graph_test)call->builtin->detail;
    pb_outline_edge *edge = &first->edge;
    edge->tests |= 1U << test;
    if (test != PB_GRAPH_SIMPLE) {
        const pb_node *vertices = call->child[0];
        bool is_range = vertices->kind == PB_NODE_RANGE;
        edge->low = is_range ? pb_outliner_lower(o, vertices->child[0]) : pb_outliner_integer(o, 1);
        edge->high = pb_outliner_lower(o, is_range ? vertices->child[1] : vertices);
    }
    pb_outliner_add_rule(
        o, limit_edges(o, test, first->count, pb_outliner_length(o, edge->low, edge->high)));
}

/* Whether the comparison is `a == sorted(a)`, whose rule it then adds. */
static bool require_sorted(pb_outliner *o, const pb_node *list, const pb_node *call)
{
    uint32_t channel = list_of(o, list);
    if (channel == PB_NO_CHANNEL || !pb_calls(call, PB_BUILTIN_SORTED, 0) ||
        list_of(o, call->child[0]) != channel)
        return false;
    pb_expression index = pb_outliner_make(o, PB_EXPRESSION_INDEX, o->indices++, 0, 0);
    pb_expression before = pb_outliner_operate(o, PB_OP_SUBTRACT, index, pb_outliner_integer(o, 1));
    pb_expression x = pb_outliner_make(o, PB_EXPRESSION_VALUE, (int)channel, before, 0);
    pb_expression y = pb_outliner_make(o, PB_EXPRESSION_VALUE, (int)channel, index, 0);
    pb_outliner_add_rule(o, pb_outliner_compare(o, x, PB_LESS | PB_EQUAL, y));
    return true;
}

static void require_chain(pb_outliner *o, const pb_node *chain)
{
    const pb_node *left = chain->child[0];
    for (size_t i = 1; i < chain->count; i++) {
        const pb_node *right = chain->child[i]->child[0];
        int orders = chain->child[i]->detail;
        if (orders != PB_EQUAL ||
            !(require_sorted(o, left, right) || require_sorted(o, right, left))) {
            pb_expression x = pb_outliner_lower(o, left);
            pb_outliner_add_rule(o, pb_outliner_compare(o, x, orders, pb_outliner_lower(o, right)));
        }
        left = right;
    }
}

static void require_each(pb_outliner *o, const pb_node *generator)
{
    pb_outline_scope outer = o->scope;
    for (size_t i = 0; i + 1 < generator->count; i++) {
        const pb_node *clause = generator->child[i];
        if (clause->kind == PB_NODE_EACH)
            pb_outliner_enter(o, clause);
        else
            o->scope.guard = pb_outliner_both(o, o->scope.guard, pb_outliner_lower(o, clause));
    }
    pb_outliner_require(o, pb_last_child(generator));
    o->scope = outer;
}

void pb_outliner_require(pb_outliner *o, const pb_node *condition)
{
    if (condition->kind == PB_NODE_AND) {
        pb_outliner_require(o, condition->child[0]);
        pb_outliner_require(o, condition->child[1]);
    } else if (condition->kind == PB_NODE_CHAIN) {
        require_chain(o, condition);
    } else if (pb_tests_graph(condition)) {
        require_graph(o, condition);
    } else if (pb_calls(condition, PB_BUILTIN_FOLD, PB_FOLD_ALL) &&
               condition->child[0]->kind == PB_NODE_GENERATOR) {
        require_each(o, condition->child[0]);
    } else {
        pb_outliner_add_rule(o, pb_outliner_lower(o, condition));
    }
}
