/* What an expression may be, from all that its variables are ever given, in any order. */
#include <math.h>
#include <string.h>

#include "model/lint/linter.h"
#include "model/run/reader.h"

/* An estimate looks at no more nodes than this, and beyond them knows nothing. */
enum { MOST_NODES = 400, CODES = 128 };

typedef struct {
    pb_linter *l;
    int nodes_left;
    uint16_t calculations; /* around the node; copying a value is none */
} estimator;

static const pb_estimate NOTHING = {.low = INFINITY, .high = -INFINITY, .always = ~0U};
static const pb_estimate ANYTHING = {-INFINITY, INFINITY, {UINT64_MAX, UINT64_MAX}, 0, 0, NULL};

static pb_estimate estimate(estimator *e, const pb_node *node);

static pb_estimate between(double low, double high, unsigned traits)
{
    if (!(low <= high))
        return ANYTHING;
    pb_estimate result = {.low = low, .high = high, .always = traits, .sometimes = traits};
    for (int code = (int)fmin(CODES, fmax(0, ceil(low))); code < CODES && code <= high; code++)
        result.codes[code / 64] |= UINT64_C(1) << code % 64;
    return result;
}

static pb_estimate either(pb_estimate a, pb_estimate b)
{
    return (pb_estimate){.low = fmin(a.low, b.low),
                         .high = fmax(a.high, b.high),
                         .codes = {a.codes[0] | b.codes[0], a.codes[1] | b.codes[1]},
                         .always = a.always & b.always,
                         .sometimes = a.sometimes | b.sometimes,
                         .alphabet = a.alphabet ? a.alphabet : b.alphabet};
}

static pb_estimate any_of(estimator *e, const pb_node *node, size_t first, size_t end)
{
    pb_estimate result = NOTHING;
    for (size_t i = first; i < end && e->nodes_left >= 0; i++)
        result = either(result, estimate(e, node->child[i]));
    return e->nodes_left >= 0 ? result : ANYTHING;
}

static pb_estimate operand(estimator *e, const pb_node *node)
{
    e->calculations++;
    pb_estimate result = estimate(e, node);
    e->calculations--;
    return result.low <= result.high ? result : ANYTHING;
}

/* A variable that is copied into itself gains no values; one that is calculated from itself may. */
static pb_estimate of_name(estimator *e, pb_span name)
{
    pb_lint_facts *facts = &e->l->facts[name.start];
    if (facts->visit || !facts->source)
        return facts->visit == e->calculations + 1 ? NOTHING : ANYTHING;
    pb_estimate result = NOTHING;
    facts->visit = (uint16_t)(e->calculations + 1);
    for (uint32_t at = facts->source; at && e->nodes_left >= 0;) {
        pb_lint_source source = e->l->sources.items[at - 1];
        result = either(result, estimate(e, source.node));
        at = source.next;
    }
    facts->visit = 0;
    return e->nodes_left >= 0 ? result : ANYTHING;
}

static pb_estimate of_literal(const estimator *e, const pb_node *node, double number)
{
    const char *text = e->l->script->text + node->name.start;
    unsigned traits = number != floor(number) ? PB_IS_FRACTION : 0;
    if (node->kind != PB_NODE_CONSTANT)
        return between(number, number, traits);
    if (*text == '\'')
        traits |= PB_IS_CHARACTER;
    else if (pb_is_letter(*text))
        traits |= PB_IS_TRUTH;
    else if (node->detail && strspn(text, "0123456789._") >= node->name.end - node->name.start)
        traits |= PB_IS_REAL;
    return between(number, number, traits);
}

/* From the first child to the second, or with a `step` also the other way. */
static pb_estimate of_bounds(estimator *e, const pb_node *node, bool step)
{
    pb_estimate first = operand(e, node->child[0]), last = operand(e, node->child[1]);
    pb_estimate both = either(first, last);
    unsigned traits = (both.always & PB_IS_CHARACTER) | (both.sometimes & PB_IS_FRACTION);
    if (node->builtin && first.low == 0 && first.high == 0 && last.low == 1 && last.high == 1)
        traits |= PB_IS_COIN;
    return step ? between(both.low, both.high, traits) : between(first.low, last.high, traits);
}

static pb_estimate of_read(estimator *e, const pb_node *constraint)
{
    if (!constraint || (!constraint->child[0] && !constraint->child[1]))
        return ANYTHING;
    const pb_node *bounds = constraint->child[0], *alphabet = constraint->child[1];
    if (bounds) {
        pb_estimate result = of_bounds(e, bounds, false);
        const pb_node *places = constraint->child[2];
        bool is_real =
            places ? places->kind == PB_NODE_DOUBLE || places->child[1]->constant != pb_small(0)
                   : any_of(e, bounds, 0, 2).sometimes & PB_IS_REAL;
        return between(result.low, result.high, is_real ? PB_IS_FRACTION : result.always);
    }
    pb_estimate result = NOTHING;
    size_t at = 0;
    for (uint32_t first, last; pb_alphabet_next(&first, &last, alphabet->constant, &at);)
        result = either(result, between(first, last, PB_IS_CHARACTER));
    e->l->steps += at;
    result.alphabet = alphabet;
    return result;
}

static pb_estimate of_operator(estimator *e, const pb_node *node)
{
    pb_estimate x = operand(e, node->child[0]);
    if (node->detail == PB_OP_NEGATE)
        return between(-x.high, -x.low, x.always & (PB_IS_FRACTION | PB_IS_REAL));
    pb_estimate y = operand(e, node->child[1]);
    unsigned fraction = (x.always ^ y.always) & PB_IS_FRACTION;
    switch (node->detail) {
    case PB_OP_ADD:
        return between(x.low + y.low, x.high + y.high, fraction);
    case PB_OP_SUBTRACT:
        return between(x.low - y.high, x.high - y.low, fraction);
    case PB_OP_MULTIPLY:
        return x.low >= 0 && y.low >= 0 ? between(x.low * y.low, x.high * y.high, 0) : ANYTHING;
    case PB_OP_DIVIDE:
        return between(-INFINITY, INFINITY, PB_IS_FRACTION);
    case PB_OP_FLOOR_DIVIDE:
        return x.low >= 0 && y.low > 0 ? between(floor(x.low / y.high), x.high / y.low, 0)
                                       : ANYTHING;
    case PB_OP_BIT_AND:
    case PB_OP_BIT_OR:
    case PB_OP_BIT_XOR:
        return x.always & y.always & PB_IS_TRUTH ? between(0, 1, PB_IS_TRUTH) : ANYTHING;
    default:
        return ANYTHING;
    }
}

static pb_estimate of_builtin(estimator *e, const pb_node *call)
{
    if (pb_calls(call, PB_BUILTIN_OPERATION, PB_OP_UNIFORM))
        return of_bounds(e, call, false);
    if (pb_calls(call, PB_BUILTIN_OPERATION, PB_OP_DICE))
        return between(operand(e, call->child[0]).low, INFINITY, 0);
    if (pb_calls(call, PB_BUILTIN_OPERATION, PB_OP_CHANCE) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ANY) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ALL))
        return between(0, 1, PB_IS_TRUTH);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_LENGTH) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_COUNT))
        return between(0, INFINITY, 0);
    if (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_MIN) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_MAX))
        return any_of(e, call, 0, call->count);
    switch (call->builtin->kind) {
    case PB_BUILTIN_GRAPH_TEST:
        return between(0, 1, PB_IS_TRUTH);
    case PB_BUILTIN_CONCAT:
    case PB_BUILTIN_DECISION:
        return any_of(e, call, 0, call->count);
    case PB_BUILTIN_SORTED:
    case PB_BUILTIN_REVERSED:
    case PB_BUILTIN_PICK:
    case PB_BUILTIN_SHUFFLED:
    case PB_BUILTIN_SAMPLE:
    case PB_BUILTIN_SUPPORT:
    case PB_BUILTIN_QUANTILE:
        return estimate(e, call->child[0]);
    default:
        return ANYTHING;
    }
}

static pb_estimate estimate(estimator *e, const pb_node *node)
{
    if (--e->nodes_left < 0)
        return ANYTHING;
    switch (node->kind) {
    case PB_NODE_CONSTANT:
        return pb_is_plain_number(node->constant) ? of_literal(e, node, pb_lint_number(node))
                                                  : ANYTHING;
    case PB_NODE_OPERATOR: {
        double number = node->count == 2 ? pb_lint_number(node) : NAN;
        return isnan(number) ? of_operator(e, node) : of_literal(e, node, number);
    }
    case PB_NODE_NAME:
        return of_name(e, node->symbol->name);
    case PB_NODE_CALL:
        return node->function ? of_name(e, node->function->definition->name) : of_builtin(e, node);
    case PB_NODE_INDEX:
    case PB_NODE_SLICE:
        return estimate(e, node->child[0]);
    case PB_NODE_GENERATOR:
    case PB_NODE_GIVEN:
        return estimate(e, pb_last_child(node));
    case PB_NODE_LIST:
    case PB_NODE_CONDITIONAL:
        return any_of(e, node, node->kind == PB_NODE_CONDITIONAL, node->count);
    case PB_NODE_RANGE:
        return of_bounds(e, node, node->child[2] != NULL);
    case PB_NODE_READ_ITEM:
        return of_read(e, pb_last_child(node));
    case PB_NODE_NOT:
    case PB_NODE_AND:
    case PB_NODE_OR:
    case PB_NODE_CHAIN:
    case PB_NODE_IN:
        return between(0, 1, PB_IS_TRUTH);
    default:
        return ANYTHING;
    }
}

pb_estimate pb_lint_estimate(pb_linter *l, const pb_node *node)
{
    estimator e = {l, MOST_NODES, 0};
    pb_estimate result = estimate(&e, node);
    l->steps += (uint64_t)(MOST_NODES - e.nodes_left) * 16;
    return result;
}
