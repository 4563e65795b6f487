/* Expressions, by precedence climbing. */
#include "model/limits.h"
#include "model/syntax/parser.h"

typedef enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_RANGE,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POWER,
} level;

typedef struct {
    const char *spelling;
    level level;
    pb_node_kind kind;
    int detail;
} infix;

static const infix infixes[] = {
    {"or", LEVEL_OR, PB_NODE_OR, 0},
    {"||", LEVEL_OR, PB_NODE_OR, 0},
    {"and", LEVEL_AND, PB_NODE_AND, 0},
    {"&&", LEVEL_AND, PB_NODE_AND, 0},
    {"==", LEVEL_COMPARISON, PB_NODE_LINK, PB_EQUAL},
    {"!=", LEVEL_COMPARISON, PB_NODE_LINK, PB_LESS | PB_GREATER},
    {"<", LEVEL_COMPARISON, PB_NODE_LINK, PB_LESS},
    {"<=", LEVEL_COMPARISON, PB_NODE_LINK, PB_LESS | PB_EQUAL},
    {">", LEVEL_COMPARISON, PB_NODE_LINK, PB_GREATER},
    {">=", LEVEL_COMPARISON, PB_NODE_LINK, PB_GREATER | PB_EQUAL},
    {"in", LEVEL_COMPARISON, PB_NODE_IN, 0},
    {"..", LEVEL_RANGE, PB_NODE_RANGE, 0},
    {"|", LEVEL_BIT_OR, PB_NODE_OPERATOR, PB_OP_BIT_OR},
    {"xor", LEVEL_BIT_XOR, PB_NODE_OPERATOR, PB_OP_BIT_XOR},
    {"&", LEVEL_BIT_AND, PB_NODE_OPERATOR, PB_OP_BIT_AND},
    {"<<", LEVEL_SHIFT, PB_NODE_OPERATOR, PB_OP_SHIFT_LEFT},
    {">>", LEVEL_SHIFT, PB_NODE_OPERATOR, PB_OP_SHIFT_RIGHT},
    {"+", LEVEL_SUM, PB_NODE_OPERATOR, PB_OP_ADD},
    {"-", LEVEL_SUM, PB_NODE_OPERATOR, PB_OP_SUBTRACT},
    {"*", LEVEL_PRODUCT, PB_NODE_OPERATOR, PB_OP_MULTIPLY},
    {"/", LEVEL_PRODUCT, PB_NODE_OPERATOR, PB_OP_DIVIDE},
    {"//", LEVEL_PRODUCT, PB_NODE_OPERATOR, PB_OP_FLOOR_DIVIDE},
    {"%", LEVEL_PRODUCT, PB_NODE_OPERATOR, PB_OP_REMAINDER},
    {"**", LEVEL_POWER, PB_NODE_OPERATOR, PB_OP_POWER},
};

static pb_node *parse_level(pb_parser *p, level loosest);

static const infix *next_infix(const pb_parser *p)
{
    for (size_t i = 0; i < PB_COUNT(infixes) && !pb_failed(p->ctx); i++)
        if (pb_at(p, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

/* each = (name | bindings) "in" expression */
pb_node *pb_parse_each(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *binding = pb_parse_name(p, PB_NODE_BINDING);
    if (pb_at(p, ","))
        binding = pb_parse_bindings(p, binding);
    if (!pb_expect(p, "in"))
        return NULL;
    pb_add_child(p, pb_parse_expression(p));
    pb_add_child(p, binding);
    return pb_finish_node(p, mark, PB_NODE_EACH, 0);
}

/* sequence = expression ["for" each {"for" each | "if" expression}] */
static pb_node *parse_sequence(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *value = pb_parse_expression(p);
    if (!pb_at(p, "for"))
        return value;
    for (;;) {
        if (pb_accept(p, "for"))
            pb_add_child(p, pb_parse_each(p));
        else if (pb_accept(p, "if"))
            pb_add_child(p, pb_parse_expression(p));
        else
            break;
    }
    pb_add_child(p, value);
    pb_node *generator = pb_finish_node(p, mark, PB_NODE_GENERATOR, 0);
    /* Its clauses become loops inside one another. */
    if (generator)
        generator->height += generator->count;
    return generator;
}

/* argument = sequence ["given" expression] */
static pb_node *parse_argument(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *value = parse_sequence(p);
    pb_span word = p->token.span;
    if (!pb_accept(p, "given"))
        return value;
    pb_add_child(p, pb_parse_expression(p));
    pb_add_child(p, value);
    pb_node *node = pb_finish_node(p, mark, PB_NODE_GIVEN, 0);
    if (node)
        node->name = word;
    return node;
}

/* items = [item {"," item} [","]] */
static void parse_items(pb_parser *p, pb_node *parse_item(pb_parser *), const char *closing)
{
    while (!pb_at(p, closing) && pb_add_child(p, parse_item(p)) && pb_accept(p, ","))
        continue;
    if (!pb_accept(p, closing))
        pb_unexpected(p, *closing == ')' ? "`,` or `)`" : "`,` or `]`");
}

/* list = "[" items "]" */
static pb_node *parse_list(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_advance(p);
    parse_items(p, parse_sequence, "]");
    pb_node *list = pb_finish_node(p, mark, PB_NODE_LIST, 0);
    if (!list || list->count != 1)
        return list;
    pb_node *item = list->child[0];
    if (item->kind == PB_NODE_RANGE) {
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, list->span,
                         "a range in brackets is a likely slip; write the range alone, or "
                         "[i for i in %.*s] for its list",
                         PB_SPELLING(p->script, item->span));
        return NULL;
    }
    if (item->kind != PB_NODE_GENERATOR || item->detail)
        return list;
    /* A generator is its own list wherever a value is needed. Only its first brackets fall away. */
    item->span = list->span;
    item->detail = true;
    return item;
}

/* primary = number | character | text | "true" | "false" | list | "(" sequence ")"
 *         | name ["(" items ")"] */
static pb_node *parse_primary(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    if (p->token.kind == PB_TOKEN_NUMBER)
        return pb_parse_numeral(p);
    if (pb_at(p, "'"))
        return pb_parse_character(p);
    if (pb_at(p, "\""))
        return pb_parse_text(p);
    if (pb_at(p, "["))
        return parse_list(p);
    if (pb_accept(p, "true"))
        return pb_constant_node(p, mark, pb_small(1));
    if (pb_accept(p, "false"))
        return pb_constant_node(p, mark, pb_small(0));
    if (pb_accept(p, "(")) {
        pb_node *inner = parse_sequence(p);
        if (!pb_expect(p, ")"))
            return NULL;
        inner->span = (pb_span){mark.span.start, p->previous_end};
        inner->bracketed = true;
        return inner;
    }
    if (p->token.kind != PB_TOKEN_NAME)
        return pb_unexpected(p, "a value");
    pb_advance(p);
    if (!pb_accept(p, "("))
        return pb_finish_node(p, mark, PB_NODE_NAME, 0);
    parse_items(p, parse_argument, ")");
    return pb_finish_node(p, mark, PB_NODE_CALL, 0);
}

/* postfix = primary {"[" expression "]"} */
static pb_node *parse_postfix(pb_parser *p)
{
    pb_node *node = parse_primary(p);
    while (node && pb_accept(p, "[")) {
        pb_node *index = pb_parse_expression(p);
        if (!pb_expect(p, "]"))
            return NULL;
        pb_node_kind kind = index->kind == PB_NODE_RANGE ? PB_NODE_SLICE : PB_NODE_INDEX;
        pb_mark mark = {node->span, p->stack.count};
        if (kind == PB_NODE_INDEX && node->kind == PB_NODE_INDEX && node->count < PB_MAX_DIMENSIONS)
            for (size_t i = 0; i < node->count; i++)
                pb_add_child(p, node->child[i]);
        else
            pb_add_child(p, node);
        pb_add_child(p, index);
        node = pb_finish_node(p, mark, kind, 0);
    }
    return node;
}

static pb_node *parse_nested(pb_parser *p, level loosest)
{
    if (!pb_enter_nesting(p))
        return NULL;
    pb_node *node = parse_level(p, loosest);
    p->nesting--;
    return node;
}

/* prefix = "not" not-level | ("-" | "+" | "!") unary-level | postfix */
static pb_node *parse_prefix(pb_parser *p, level loosest)
{
    pb_mark mark = pb_start_node(p);
    if (loosest <= LEVEL_NOT && pb_accept(p, "not")) {
        pb_add_child(p, parse_nested(p, LEVEL_NOT));
        return pb_finish_node(p, mark, PB_NODE_NOT, 0);
    }
    if (pb_accept(p, "!")) {
        pb_add_child(p, parse_nested(p, LEVEL_UNARY));
        return pb_finish_node(p, mark, PB_NODE_NOT, 0);
    }
    if (pb_accept(p, "-")) {
        pb_add_child(p, parse_nested(p, LEVEL_UNARY));
        return pb_finish_node(p, mark, PB_NODE_OPERATOR, PB_OP_NEGATE);
    }
    return pb_accept(p, "+") ? parse_nested(p, LEVEL_UNARY) : parse_postfix(p);
}

/* chain = range-level {comparison range-level} */
static pb_node *parse_chain(pb_parser *p, pb_node *first)
{
    pb_mark chain = pb_start_node_with(p, first);
    pb_make_constant(first);
    for (const infix *link; (link = next_infix(p)) && link->kind == PB_NODE_LINK;) {
        pb_mark mark = pb_start_node(p);
        pb_accept_joiner(p, link->spelling);
        pb_node *operand = parse_level(p, LEVEL_RANGE);
        pb_make_constant(operand);
        pb_add_child(p, operand);
        pb_add_child(p, pb_finish_node(p, mark, PB_NODE_LINK, link->detail));
    }
    return pb_finish_node(p, chain, PB_NODE_CHAIN, 0);
}

/* `c in "abc"` is `c in ['a', 'b', 'c']`. */
static pb_node *list_characters(pb_parser *p, pb_node *text)
{
    pb_mark list = {text->span, p->stack.count};
    const pb_object *bytes = pb_object_of(text->child[0]->constant);
    for (size_t at = 0; at < bytes->count;) {
        pb_mark item = {text->span, p->stack.count};
        pb_add_child(p, pb_constant_node(p, item, pb_small(pb_next_character(bytes, &at))));
    }
    pb_node *characters = pb_finish_node(p, list, PB_NODE_LIST, 0);
    return characters ? characters : text;
}

static void make_members_constant(pb_parser *p, pb_node *membership)
{
    pb_node *sequence = membership->child[1];
    if (sequence->kind == PB_NODE_TEXT && sequence->count == 1)
        membership->child[1] = list_characters(p, sequence);
    pb_make_constant(membership->child[0]);
    for (size_t i = 0; sequence->kind == PB_NODE_LIST && i < sequence->count; i++)
        pb_make_constant(sequence->child[i]);
}

static pb_node *parse_infix(pb_parser *p, pb_node *left, const infix *op)
{
    pb_mark mark = pb_start_node_with(p, left);
    pb_span spelling = p->token.span;
    pb_accept_joiner(p, op->spelling);
    pb_add_child(p, op->level == LEVEL_POWER ? parse_nested(p, LEVEL_UNARY)
                                             : parse_level(p, op->level + 1));
    if (op->kind == PB_NODE_RANGE)
        pb_add_child(p, pb_accept_joiner(p, "by") ? parse_level(p, op->level + 1) : NULL);
    pb_node *node = pb_finish_node(p, mark, op->kind, op->detail);
    if (node)
        node->name = spelling;
    if (node && op->kind == PB_NODE_IN)
        make_members_constant(p, node);
    return node;
}

static pb_node *parse_level(pb_parser *p, level loosest)
{
    pb_node *node = parse_prefix(p, loosest);
    bool compared = false;
    for (const infix *op; (op = next_infix(p)) && op->level >= loosest;) {
        if (compared && op->level == LEVEL_COMPARISON)
            return pb_unexpected(p, "`and`, since `in` does not chain with comparisons");
        compared = op->level == LEVEL_COMPARISON;
        node = op->kind == PB_NODE_LINK ? parse_chain(p, node) : parse_infix(p, node, op);
    }
    return node;
}

/* expression = or-level ["?" expression ":" expression] */
static pb_node *parse_conditional(pb_parser *p)
{
    pb_node *condition = parse_level(p, LEVEL_OR);
    if (!pb_accept_joiner(p, "?"))
        return condition;
    pb_mark mark = pb_start_node_with(p, condition);
    pb_add_child(p, pb_parse_expression(p));
    pb_skip_newlines(p);
    if (!pb_accept_joiner(p, ":"))
        return pb_unexpected(p, "`:`");
    pb_add_child(p, pb_parse_expression(p));
    return pb_finish_node(p, mark, PB_NODE_CONDITIONAL, 0);
}

pb_node *pb_parse_expression(pb_parser *p)
{
    if (!pb_enter_nesting(p))
        return NULL;
    pb_node *node = parse_conditional(p);
    p->nesting--;
    return pb_failed(p->ctx) ? NULL : node;
}

/* bounds = a range with no step */
pb_node *pb_parse_bounds(pb_parser *p)
{
    pb_node *range = parse_nested(p, LEVEL_RANGE);
    if (pb_failed(p->ctx))
        return NULL;
    if (range->kind == PB_NODE_RANGE && !range->child[2])
        return range;
    pb_script_report(p->ctx, PB_BAD_MODEL, p->script, range->span,
                     "expected bounds, such as 1..n, with no step");
    return NULL;
}
