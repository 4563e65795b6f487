/* Whether an exponent may be negative. It is taken as a sum of multiples of variables, and each of
 * those, the last declared first, is replaced by the bound that makes the sum least. So `n - k` is
 * not negative for k in 0..n. */
#include <math.h>

#include "model/analysis/analysis.h"

enum { MOST_TERMS = 16, MOST_NODES = 200 };

typedef struct {
    const pb_symbol *symbol;
    double factor;
} term;

typedef struct {
    double constant;
    term terms[MOST_TERMS];
    size_t count;
    int nodes_left;
} linear_sum;

static void add(linear_sum *sum, const pb_node *node, double factor);

/* Most numbers in a model count something, and people keep their exponents in range. */
static void add_unknown(linear_sum *sum, double factor)
{
    sum->constant += factor > 0 ? INFINITY : factor;
}

static bool is_integer_literal(const pb_node *node)
{
    return node->kind == PB_NODE_CONSTANT && pb_is_small(node->constant);
}

static void add_bound(linear_sum *sum, const pb_symbol *symbol, double factor)
{
    const pb_node *range = symbol->range, *declaration = symbol->declaration;
    if (symbol->assigned || (!range && !declaration)) {
        add_unknown(sum, factor);
    } else if (range) {
        const pb_node *step = range->child[2];
        bool falls = step && step->kind == PB_NODE_OPERATOR && step->detail == PB_OP_NEGATE;
        add(sum, range->child[(factor < 0) != falls], factor);
    } else {
        add(sum, declaration->child[declaration->count - 2], factor);
    }
}

static void add_variable(linear_sum *sum, const pb_symbol *symbol, double factor)
{
    size_t at = 0;
    while (at < sum->count && sum->terms[at].symbol != symbol)
        at++;
    if (at == MOST_TERMS)
        add_unknown(sum, factor);
    else if (at == sum->count)
        sum->terms[sum->count++] = (term){symbol, factor};
    else
        sum->terms[at].factor += factor;
}

static void add_operation(linear_sum *sum, const pb_node *node, double factor)
{
    const pb_node *first = node->child[0], *last = pb_last_child(node);
    if (node->detail == PB_OP_ADD || node->detail == PB_OP_SUBTRACT) {
        add(sum, first, factor);
        add(sum, last, node->detail == PB_OP_ADD ? factor : -factor);
    } else if (node->detail == PB_OP_NEGATE) {
        add(sum, first, -factor);
    } else if (node->detail == PB_OP_MULTIPLY && is_integer_literal(last)) {
        add(sum, first, factor * (double)pb_small_of(last->constant));
    } else if (node->detail == PB_OP_MULTIPLY && is_integer_literal(first)) {
        add(sum, last, factor * (double)pb_small_of(first->constant));
    } else if ((node->detail == PB_OP_MULTIPLY || node->detail == PB_OP_FLOOR_DIVIDE) &&
               first->kind == PB_NODE_OPERATOR && first->detail == PB_OP_NEGATE) {
        add_unknown(sum, -factor);
    } else {
        add_unknown(sum, factor);
    }
}

static void add(linear_sum *sum, const pb_node *node, double factor)
{
    if (--sum->nodes_left < 0)
        sum->constant = INFINITY;
    else if (is_integer_literal(node))
        sum->constant += factor * (double)pb_small_of(node->constant);
    else if (node->kind == PB_NODE_NAME)
        add_variable(sum, node->symbol, factor);
    else if (node->kind == PB_NODE_INDEX && pb_root_symbol(node))
        add_bound(sum, pb_root_symbol(node), factor);
    else if (node->kind == PB_NODE_OPERATOR)
        add_operation(sum, node, factor);
    else
        add_unknown(sum, factor);
}

bool pb_may_be_negative(const pb_node *exponent)
{
    linear_sum sum = {.nodes_left = MOST_NODES};
    add(&sum, exponent, 1);
    while (sum.count) {
        term *latest = sum.terms;
        for (term *other = latest; other < sum.terms + sum.count; other++)
            latest = other->symbol->name.start > latest->symbol->name.start ? other : latest;
        term taken = *latest;
        *latest = sum.terms[--sum.count];
        if (taken.factor != 0)
            add_bound(&sum, taken.symbol, taken.factor);
    }
    return sum.constant < 0;
}
