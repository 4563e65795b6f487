/* The `read` statement. */
#include <string.h>

#include "model/limits.h"
#include "model/syntax/parser.h"

/* Each item gets a constraint of its own, since its names may mean that item's positions. */
static pb_node *copy_node(pb_parser *p, const pb_node *node)
{
    if (!node)
        return NULL;
    pb_mark mark = pb_start_node(p);
    for (size_t i = 0; i < node->count; i++)
        pb_add_child(p, copy_node(p, node->child[i]));
    pb_node *copy = pb_finish_node(p, mark, node->kind, node->detail);
    if (copy) {
        copy->span = node->span;
        copy->name = node->name;
        copy->constant = node->constant;
    }
    return copy;
}

/* constraint = ["in" bounds] ["of" text] ["distinct" | "increasing"], and not empty */
static pb_node *parse_constraint(pb_parser *p)
{
    if (!pb_at(p, "in") && !pb_at(p, "of") && !pb_at(p, "distinct") && !pb_at(p, "increasing"))
        return NULL;
    pb_mark mark = pb_start_node(p);
    pb_node *bounds = pb_accept_joiner(p, "in") ? pb_parse_bounds(p) : NULL;
    pb_add_child(p, bounds);
    pb_add_child(p, !bounds && pb_accept_joiner(p, "of") ? pb_parse_plain_text(p) : NULL);
    pb_ordering ordering = pb_accept(p, "distinct")     ? PB_DISTINCT
                           : pb_accept(p, "increasing") ? PB_INCREASING
                                                        : PB_ANY_ORDERING;
    return pb_finish_node(p, mark, PB_NODE_CONSTRAINT, (int)ordering);
}

/* subscript = "[" (each | expression) "]" */
static pb_node *parse_subscript(pb_parser *p)
{
    bool named = p->token.kind == PB_TOKEN_NAME && strcmp(pb_peek(p).spelling, "in") == 0;
    pb_node *subscript = named ? pb_parse_each(p) : pb_parse_expression(p);
    if (!pb_expect(p, "]"))
        return NULL;
    const pb_node *range = pb_subscript_range(subscript);
    if (range ? range->child[2] != NULL : named)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, subscript->span,
                         "expected bounds, such as 1..n, with no step");
    return subscript;
}

/* item = name {subscript} [constraint] */
static pb_node *parse_item(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_add_child(p, pb_parse_name(p, PB_NODE_NAME));
    for (int count = 0; count < PB_MAX_DIMENSIONS && pb_accept(p, "["); count++)
        pb_add_child(p, parse_subscript(p));
    pb_add_child(p, parse_constraint(p));
    return pb_finish_node(p, mark, PB_NODE_READ_ITEM, 0);
}

/* read = "read" (text | item) {"," (text | item)} */
pb_node *pb_parse_read(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_advance(p);
    do
        pb_add_child(p, pb_at(p, "\"") ? pb_parse_plain_text(p) : parse_item(p));
    while (pb_accept_joiner(p, ","));
    pb_node *read = pb_finish_node(p, mark, PB_NODE_READ, 0);

    const pb_node *shared = NULL;
    for (size_t i = read ? read->count : 0; i-- > 0;) {
        pb_node *item = read->child[i];
        if (item->kind != PB_NODE_READ_ITEM)
            continue;
        if (pb_last_child(item))
            shared = pb_last_child(item);
        else
            item->child[item->count - 1] = copy_node(p, shared);
    }
    return read;
}
