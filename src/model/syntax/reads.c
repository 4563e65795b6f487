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
        copy->bracketed = node->bracketed;
        copy->constant = node->constant;
    }
    return copy;
}

static pb_node *parse_place_count(pb_parser *p)
{
    if (p->token.kind != PB_TOKEN_NUMBER)
        return pb_unexpected(p, "a number of places, as in `places 2` or `places 0..6`");
    pb_node *count = pb_parse_numeral(p);
    if (count && (!pb_is_small(count->constant) || count->constant > pb_small(PB_MAX_READ_PLACES)))
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, count->span,
                         "a number of places is an integer of at most %d, not %.*s",
                         PB_MAX_READ_PLACES, PB_SPELLING(p->script, count->span));
    return count;
}

/* places = "places" number [".." number] | "as" "double" */
static pb_node *parse_places(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    if (pb_accept(p, "as"))
        return pb_expect(p, "double") ? pb_finish_node(p, mark, PB_NODE_DOUBLE, 0) : NULL;
    if (!pb_accept(p, "places"))
        return NULL;
    pb_node *fewest = parse_place_count(p);
    pb_node *most = pb_accept_joiner(p, "..") ? parse_place_count(p) : copy_node(p, fewest);
    if (pb_add_child(p, fewest) && pb_add_child(p, most) && fewest->constant > most->constant)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, fewest->span,
                         "bounds rise, so these hold nothing; write %.*s..%.*s",
                         PB_SPELLING(p->script, most->span), PB_SPELLING(p->script, fewest->span));
    return pb_finish_node(p, mark, PB_NODE_PLACES, 0);
}

/* constraint = (["in" bounds] [places] | "of" text) ["distinct" | "increasing"], and not empty */
static pb_node *parse_constraint(pb_parser *p)
{
    if (!pb_at(p, "in") && !pb_at(p, "of") && !pb_at(p, "places") && !pb_at(p, "as") &&
        !pb_at(p, "distinct") && !pb_at(p, "increasing"))
        return NULL;
    pb_mark mark = pb_start_node(p);
    pb_node *bounds = pb_accept_joiner(p, "in") ? pb_parse_bounds(p) : NULL;
    pb_node *alphabet = !bounds && pb_accept_joiner(p, "of") ? pb_parse_plain_text(p) : NULL;
    pb_node *places = alphabet ? NULL : parse_places(p);
    pb_ordering ordering = pb_accept(p, "distinct")     ? PB_DISTINCT
                           : pb_accept(p, "increasing") ? PB_INCREASING
                                                        : PB_ANY_ORDERING;
    pb_add_child(p, bounds);
    pb_add_child(p, alphabet);
    places = alphabet || places ? places : parse_places(p);
    if (ordering && places && places->kind == PB_NODE_DOUBLE)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, places->span,
                         "doubles cannot be `distinct` or `increasing`; write a `require`");
    pb_add_child(p, places);
    return pb_finish_node(p, mark, PB_NODE_CONSTRAINT, (int)ordering);
}

static void check_bounds(pb_parser *p, pb_node *subscript)
{
    const pb_node *range = pb_subscript_range(subscript);
    if (range ? range->child[2] != NULL : subscript->kind == PB_NODE_EACH)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, subscript->span,
                         "expected bounds, such as 1..n, with no step");
}

/* subscript = "[" (each | expression) "]" */
static pb_node *parse_subscript(pb_parser *p)
{
    bool named = p->token.kind == PB_TOKEN_NAME && strcmp(pb_peek(p).spelling, "in") == 0;
    pb_node *subscript = named ? pb_parse_each(p) : pb_parse_expression(p);
    if (!pb_expect(p, "]"))
        return NULL;
    check_bounds(p, subscript);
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

/* items = "read" (text | item) {"," (text | item)} */
static pb_node *parse_items(pb_parser *p)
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

/* clause = name "in" bounds */
static pb_node *parse_clause(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *binding = pb_parse_name(p, PB_NODE_BINDING);
    pb_add_child(p, pb_expect(p, "in") ? pb_parse_bounds(p) : NULL);
    pb_add_child(p, binding);
    return pb_finish_node(p, mark, PB_NODE_EACH, 0);
}

/* read = items {"for" clause} */
pb_node *pb_parse_read(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *read = parse_items(p);
    if (!pb_at(p, "for"))
        return read;
    for (int count = 0; count < PB_MAX_DIMENSIONS && pb_accept_joiner(p, "for"); count++)
        pb_add_child(p, parse_clause(p));
    pb_add_child(p, read);
    return pb_finish_node(p, mark, PB_NODE_READ_FOR, 0);
}

/* line = "line" block */
pb_node *pb_parse_line(pb_parser *p)
{
    pb_span word = p->token.span;
    pb_advance(p);
    pb_node *line = pb_parse_block(p);
    if (line) {
        line->kind = PB_NODE_LINE;
        line->name = word;
        line->span.start = word.start;
    }
    return line;
}

bool pb_follows_loops(const pb_script *script, const pb_node *read_for, const pb_node *item)
{
    size_t loops = read_for->count - 1;
    bool follows = item->kind == PB_NODE_READ_ITEM && item->count >= loops + 2;
    for (size_t i = 0; follows && i < loops; i++)
        follows =
            item->child[i + 1]->kind == PB_NODE_NAME &&
            pb_spans_match(script, item->child[i + 1]->name, read_for->child[i]->child[1]->name);
    return follows;
}
