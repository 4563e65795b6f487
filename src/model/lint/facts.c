/* What is certain from the text: where each variable's values come from, what each function does,
 * and the values of numerals. */
#include <math.h>

#include "model/lint/linter.h"

enum { LITERAL_HEIGHT = 4, LITERAL_BITS = 256, LITERAL_EXPONENT = 128 };

pb_node *const *pb_lint_targets(size_t *count, const pb_node *statement)
{
    bool is_assignment = statement->kind == PB_NODE_ASSIGN;
    *count = is_assignment ? statement->child[1]->count : statement->kind == PB_NODE_UPDATE;
    return is_assignment ? statement->child[1]->child : statement->child + *count;
}

static void add_source(pb_linter *l, pb_span name, const pb_node *node)
{
    pb_lint_facts *facts = &l->facts[name.start];
    if (node && PB_PUSH(l->sources, ((pb_lint_source){node, facts->source}), l->ctx))
        facts->source = (uint32_t)l->sources.count;
}

void pb_lint_gather(pb_linter *l, const pb_node *node, const pb_node *function)
{
    if (!node)
        return;
    size_t count;
    pb_node *const *targets = pb_lint_targets(&count, node);
    for (size_t i = 0; i < count; i++) {
        const pb_node *values = node->child[0];
        add_source(l, pb_root_symbol(targets[i])->name,
                   node->kind == PB_NODE_UPDATE ? node : values->child[i % values->count]);
    }
    if (node->kind == PB_NODE_DECLARE)
        add_source(l, pb_last_child(node)->name, node->child[node->count - 2]);
    pb_node *const *bindings = node->kind == PB_NODE_EACH ? pb_each_bindings(&count, node) : NULL;
    for (size_t i = 0; bindings && i < count; i++)
        add_source(l, bindings[i]->name, node->child[0]);
    if (node->kind == PB_NODE_READ_ITEM)
        add_source(l, node->child[0]->symbol->name, node);
    if (node->kind == PB_NODE_RETURN && function)
        add_source(l, function->name, node->child[0]);
    if (node->kind == PB_NODE_FUNCTION && PB_PUSH(l->functions, node, l->ctx))
        function = node;
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == PB_NODE_CALL && node->function)
            add_source(l, node->function->definition->child[i]->name, node->child[i]);
        pb_lint_gather(l, node->child[i], function);
    }
}

const pb_node *pb_lint_definition(const pb_linter *l, const pb_node *node)
{
    uint32_t first = node->kind == PB_NODE_NAME ? l->facts[node->symbol->name.start].source : 0;
    return first && !l->sources.items[first - 1].next ? l->sources.items[first - 1].node : node;
}

unsigned pb_lint_own_effects(const pb_linter *l, const pb_node *node, pb_span own)
{
    switch (node->kind) {
    case PB_NODE_CALL:
        if (node->function)
            return l->facts[node->function->definition->name.start].effects;
        if (node->builtin->effects & PB_READS_INPUT)
            return PB_LINT_ACTS;
        return node->builtin->effects & PB_BRANCHES ? PB_LINT_DRAWS : 0;
    case PB_NODE_STOP:
    case PB_NODE_ASSERT:
    case PB_NODE_REQUIRE:
    case PB_NODE_OBSERVE:
    case PB_NODE_PRINT:
    case PB_NODE_READ:
    case PB_NODE_LINE:
        return PB_LINT_ACTS;
    default:
        break;
    }
    size_t count;
    pb_node *const *targets = pb_lint_targets(&count, node);
    for (size_t i = 0; i < count; i++)
        if (!pb_span_within(pb_root_symbol(targets[i])->name, own))
            return PB_LINT_ACTS;
    return 0;
}

unsigned pb_lint_effects(pb_linter *l, const pb_node *node, pb_span own)
{
    unsigned effects = pb_lint_own_effects(l, node, own);
    l->steps++;
    for (size_t i = 0; i < node->count; i++)
        effects |= node->child[i] ? pb_lint_effects(l, node->child[i], own) : 0;
    return effects;
}

void pb_lint_settle_effects(pb_linter *l)
{
    for (bool changed = true; changed && pb_spend(l->ctx, l->steps);) {
        changed = false;
        l->steps = 0;
        for (size_t i = 0; i < l->functions.count; i++) {
            const pb_node *function = l->functions.items[i];
            unsigned effects = pb_lint_effects(l, function, function->span);
            changed |= effects != l->facts[function->name.start].effects;
            l->facts[function->name.start].effects = (uint8_t)effects;
        }
    }
}

static bool operate(fmpq_t x, pb_operation operation, const fmpq_t y)
{
    bool is_exponent = fmpz_is_one(fmpq_denref(y)) && fmpq_sgn(y) >= 0 &&
                       fmpz_cmp_ui(fmpq_numref(y), LITERAL_EXPONENT) <= 0;
    if (operation == PB_OP_NEGATE)
        fmpq_neg(x, x);
    else if (operation == PB_OP_ADD)
        fmpq_add(x, x, y);
    else if (operation == PB_OP_SUBTRACT)
        fmpq_sub(x, x, y);
    else if (operation == PB_OP_MULTIPLY)
        fmpq_mul(x, x, y);
    else if (operation == PB_OP_DIVIDE && !fmpq_is_zero(y))
        fmpq_div(x, x, y);
    else if (operation == PB_OP_POWER && is_exponent)
        fmpq_pow_si(x, x, fmpz_get_si(fmpq_numref(y)));
    else if (operation == PB_OP_SHIFT_LEFT && is_exponent)
        fmpq_mul_2exp(x, x, fmpz_get_ui(fmpq_numref(y)));
    else
        return false;
    return true;
}

bool pb_lint_literal(fmpq_t value, const pb_node *node)
{
    bool ok = node->kind == PB_NODE_CONSTANT && pb_is_plain_number(node->constant);
    if (ok) {
        pb_get_number(value, node->constant);
    } else if (node->kind == PB_NODE_OPERATOR && node->height <= LITERAL_HEIGHT) {
        fmpq_t right;
        fmpq_init(right);
        ok = pb_lint_literal(value, node->child[0]) &&
             (node->count == 1 || pb_lint_literal(right, node->child[1])) &&
             operate(value, (pb_operation)node->detail, right);
        fmpq_clear(right);
    }
    return ok && fmpq_height_bits(value) <= LITERAL_BITS;
}

double pb_lint_number(const pb_node *node)
{
    fmpq_t value;
    fmpq_init(value);
    double number = pb_lint_literal(value, node) ? fmpq_get_d(value) : NAN;
    fmpq_clear(value);
    return number;
}
