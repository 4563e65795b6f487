/* Code that is valid, but reads like something that it does not mean. */
#include "model/check/check.h"

static bool is_bracketed(const pb_node *infix)
{
    return infix->span.start < infix->child[0]->span.start;
}

/* The `|` that a reader would take for "given", as in prob(a == 1 | b) and prob(a and b | c). */
static const pb_node *find_bare_bar(const pb_node *node)
{
    switch (node->kind) {
    case PB_NODE_OPERATOR:
        return node->detail == PB_OP_BIT_OR && !is_bracketed(node) ? node : NULL;
    case PB_NODE_NOT:
    case PB_NODE_AND:
    case PB_NODE_OR:
    case PB_NODE_CHAIN:
    case PB_NODE_LINK:
    case PB_NODE_IN:
    case PB_NODE_RANGE:
        for (size_t i = 0; i < node->count; i++) {
            const pb_node *bar = node->child[i] ? find_bare_bar(node->child[i]) : NULL;
            if (bar)
                return bar;
        }
        return NULL;
    default:
        return NULL;
    }
}

static bool shows_point(const pb_node *node)
{
    if (node->kind == PB_NODE_OPERATOR && node->detail == PB_OP_NEGATE)
        return shows_point(node->child[0]);
    return node->kind == PB_NODE_CONSTANT && node->detail > 0;
}

typedef struct {
    pb_span span;
    const char *message; /* or NULL */
} warning;

static warning warning_at(const pb_node *node)
{
    if (pb_calls(node, PB_BUILTIN_OPERATION, PB_OP_UNIFORM) &&
        (shows_point(node->child[0]) || shows_point(node->child[1])))
        return (warning){node->span, "uniform draws an integer, not a real number; "
                                     "chance(p) is true with probability p"};
    bool is_query = node->builtin && node->builtin->effects & PB_QUERIES;
    const pb_node *bar = is_query ? find_bare_bar(node->child[0]) : NULL;
    if (bar)
        return (warning){bar->name, "`|` is a bitwise or, not \"given\"; `observe` makes a query "
                                    "conditional, and brackets around a | b say that it is meant"};
    return (warning){0};
}

static warning first_warning(const pb_node *node)
{
    warning found = node ? warning_at(node) : (warning){0};
    for (size_t i = 0; node && !found.message && i < node->count; i++)
        found = first_warning(node->child[i]);
    return found;
}

void pb_write_warning(pb_text *out, const pb_tree *tree)
{
    warning found = first_warning(tree->process);
    if (!found.message)
        found = first_warning(tree->output);
    if (found.message)
        pb_script_annotate(out, &tree->script, found.span, "warning", found.message);
}
