/* Statements and blocks. */
#include <string.h>

#include "base/suggest.h"
#include "model/habits.h"
#include "model/syntax/parser.h"

static const struct {
    const char *spelling;
    pb_operation operation;
} updates[] = {
    {"+=", PB_OP_ADD},          {"-=", PB_OP_SUBTRACT},      {"*=", PB_OP_MULTIPLY},
    {"/=", PB_OP_DIVIDE},       {"//=", PB_OP_FLOOR_DIVIDE}, {"%=", PB_OP_REMAINDER},
    {"|=", PB_OP_BIT_OR},       {"&=", PB_OP_BIT_AND},       {"<<=", PB_OP_SHIFT_LEFT},
    {">>=", PB_OP_SHIFT_RIGHT},
};

void pb_skip_separators(pb_parser *p)
{
    do
        pb_skip_newlines(p);
    while (pb_accept(p, ";"));
}

static bool at_statement_end(const pb_parser *p)
{
    return p->token.kind == PB_TOKEN_END || p->token.kind == PB_TOKEN_NEWLINE || pb_at(p, ";") ||
           pb_at(p, "}");
}

/* After a statement that ends in a brace, the next may follow at once. */
bool pb_end_statement(pb_parser *p)
{
    if (pb_failed(p->ctx))
        return false;
    if (!at_statement_end(p) && p->script->text[p->previous_end - 1] != '}')
        return pb_unexpected(p, "the end of the statement") != NULL;
    pb_skip_separators(p);
    return true;
}

/* block = "{" {statement} "}" */
pb_node *pb_parse_block(pb_parser *p)
{
    pb_skip_newlines(p);
    pb_mark mark = pb_start_node(p);
    if (!pb_expect(p, "{") || !pb_enter_nesting(p))
        return NULL;
    pb_skip_separators(p);
    while (!pb_accept(p, "}")) {
        if (p->token.kind == PB_TOKEN_END || pb_at(p, "output"))
            pb_script_report(p->ctx, PB_BAD_MODEL, p->script, mark.span,
                             "this brace is never closed");
        if (pb_failed(p->ctx) || !pb_add_child(p, pb_parse_statement(p)) || !pb_end_statement(p))
            return NULL;
    }
    p->nesting--;
    return pb_finish_node(p, mark, PB_NODE_BLOCK, 0);
}

static void parse_values(pb_parser *p)
{
    while (pb_add_child(p, pb_parse_expression(p)) && pb_accept_joiner(p, ","))
        continue;
}

static pb_node *make_assignment(pb_parser *p, pb_mark mark, pb_node *values, pb_node *targets)
{
    if (pb_add_child(p, values) && pb_add_child(p, targets) && values->count != 1 &&
        values->count != targets->count)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, values->span,
                         "%u values cannot be assigned to %u name%s", values->count, targets->count,
                         targets->count == 1 ? "" : "s");
    return pb_finish_node(p, mark, PB_NODE_ASSIGN, 0);
}

/* Whether the comma here leads to the next declarator instead of to another value. */
static bool declarator_follows(pb_parser *p)
{
    pb_parser ahead = *p;
    while (pb_accept_joiner(&ahead, ",") && ahead.token.kind == PB_TOKEN_NAME) {
        pb_advance(&ahead);
        while (pb_at(&ahead, "[") || (ahead.brackets && ahead.token.kind != PB_TOKEN_END))
            pb_advance(&ahead);
        if (pb_at(&ahead, "="))
            return true;
    }
    return false;
}

/* bindings = name "," name {"," name} */
pb_node *pb_parse_bindings(pb_parser *p, pb_node *first)
{
    pb_mark mark = pb_start_node_with(p, first);
    while (pb_accept_joiner(p, ","))
        pb_add_child(p, pb_parse_name(p, PB_NODE_BINDING));
    return pb_finish_node(p, mark, PB_NODE_LIST, 0);
}

/* unpacking = bindings "=" expression {"," expression} */
static pb_node *parse_unpacking(pb_parser *p, pb_node *first)
{
    pb_mark mark = {first->span, p->stack.count};
    pb_node *targets = pb_parse_bindings(p, first);
    if (!pb_accept_joiner(p, "="))
        return pb_unexpected(p, "`=` and a first value");
    pb_mark values = pb_start_node(p);
    pb_add_child(p, pb_parse_expression(p));
    /* Either one list, or a value for each name. */
    bool several = !declarator_follows(p);
    for (size_t i = 1; i < targets->count && several && pb_accept_joiner(p, ","); i++)
        pb_add_child(p, pb_parse_expression(p));
    return make_assignment(p, mark, pb_finish_node(p, values, PB_NODE_LIST, 0), targets);
}

/* declarator = name {"[" bounds "]"} "=" expression | unpacking */
static pb_node *parse_declarator(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *binding = pb_parse_name(p, PB_NODE_BINDING);
    if (binding && pb_at(p, ","))
        return parse_unpacking(p, binding);
    while (pb_accept(p, "[") && pb_add_child(p, pb_parse_bounds(p)))
        pb_expect(p, "]");
    if (!pb_accept_joiner(p, "="))
        return pb_unexpected(p, "`=` and a first value");
    pb_add_child(p, pb_parse_expression(p));
    pb_add_child(p, binding);
    return pb_finish_node(p, mark, PB_NODE_DECLARE, 0);
}

/* var = "var" declarator {"," declarator} */
static void parse_var(pb_parser *p)
{
    while (pb_add_child(p, parse_declarator(p)) && pb_accept_joiner(p, ","))
        continue;
}

/* if = "if" expression block ["else" (if | block)] */
static void parse_if(pb_parser *p)
{
    pb_add_child(p, pb_parse_expression(p));
    pb_add_child(p, pb_parse_block(p));
    if (p->token.kind == PB_TOKEN_NEWLINE && strcmp(pb_peek(p).spelling, "else") == 0)
        pb_skip_newlines(p);
    if (!pb_accept_joiner(p, "else")) {
        pb_add_child(p, NULL);
    } else if (!pb_at(p, "if")) {
        pb_add_child(p, pb_parse_block(p));
    } else if (pb_enter_nesting(p)) {
        pb_add_child(p, pb_parse_statement(p));
        p->nesting--;
    }
}

/* while = "while" expression block;  repeat = "repeat" expression block */
static void parse_headed_block(pb_parser *p)
{
    pb_add_child(p, pb_parse_expression(p));
    pb_add_child(p, pb_parse_block(p));
}

/* loop = "loop" block */
static void parse_loop(pb_parser *p)
{
    pb_add_child(p, NULL);
    pb_add_child(p, pb_parse_block(p));
}

/* for = "for" each block */
static void parse_for(pb_parser *p)
{
    if (pb_at(p, "("))
        pb_unexpected(p, "a name, as in `for i in 1..n` or `for x, y in pairs`");
    pb_add_child(p, pb_parse_each(p));
    pb_add_child(p, pb_parse_block(p));
}

static void parse_one_value(pb_parser *p)
{
    pb_add_child(p, pb_parse_expression(p));
}

/* return = "return" [expression] */
static void parse_return(pb_parser *p)
{
    pb_add_child(p, at_statement_end(p) ? NULL : pb_parse_expression(p));
}

/* print = "print" [expression {"," expression}] */
static void parse_print(pb_parser *p)
{
    if (!at_statement_end(p))
        parse_values(p);
}

static const struct {
    const char *keyword;
    pb_node_kind kind;
    void (*parse_children)(pb_parser *p);
} statements[] = {
    {"var", PB_NODE_VAR, parse_var},
    {"if", PB_NODE_IF, parse_if},
    {"while", PB_NODE_WHILE, parse_headed_block},
    {"loop", PB_NODE_WHILE, parse_loop},
    {"repeat", PB_NODE_REPEAT, parse_headed_block},
    {"for", PB_NODE_FOR, parse_for},
    {"break", PB_NODE_BREAK, NULL},
    {"continue", PB_NODE_CONTINUE, NULL},
    {"stop", PB_NODE_STOP, NULL},
    {"return", PB_NODE_RETURN, parse_return},
    {"assert", PB_NODE_ASSERT, parse_one_value},
    {"require", PB_NODE_REQUIRE, parse_one_value},
    {"observe", PB_NODE_OBSERVE, parse_one_value},
    {"print", PB_NODE_PRINT, parse_print},
};

static bool is_target(pb_parser *p, const pb_node *node)
{
    if (pb_failed(p->ctx))
        return false;
    const pb_node *root = node->kind == PB_NODE_INDEX ? node->child[0] : node;
    return root->kind == PB_NODE_NAME ||
           PB_REJECT(p->ctx, p->script, node->span,
                     "only a variable or an element of an array can be assigned to");
}

static pb_node *reject_idle(pb_parser *p, const pb_node *node)
{
    pb_suggestion suggestion;
    pb_suggestion_init(&suggestion, p->script->text + node->span.start,
                       node->span.end - node->span.start);
    for (const char *const *keyword = pb_keywords; *keyword; keyword++)
        pb_suggestion_offer(&suggestion, *keyword, strlen(*keyword));
    const char *habit = pb_statement_hint(p->script, node->span);
    if (*habit)
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, node->span, "%.*s starts no statement%s",
                         PB_SPELLING(p->script, node->span), habit);
    else if (node->kind == PB_NODE_NAME && suggestion.best && !pb_at(p, "."))
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, node->span,
                         "%.*s starts no statement; did you mean `%s`?",
                         PB_SPELLING(p->script, node->span), suggestion.best);
    else if (at_statement_end(p))
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, node->span,
                         "this value is not used; a statement is an assignment, a call, or starts "
                         "with a keyword");
    return pb_unexpected(p, "an assignment");
}

/* simple = call | target update expression | target {"," target} "=" expression {"," expression} */
static pb_node *parse_simple(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    pb_node *first = pb_parse_expression(p);
    if (!first)
        return NULL;
    for (size_t i = 0; i < PB_COUNT(updates); i++) {
        if (pb_accept_joiner(p, updates[i].spelling) && is_target(p, first)) {
            pb_add_child(p, pb_parse_expression(p));
            pb_add_child(p, first);
            return pb_finish_node(p, mark, PB_NODE_UPDATE, (int)updates[i].operation);
        }
    }
    pb_add_child(p, first);
    if (!pb_at(p, ",") && !pb_at(p, "=")) {
        bool acts = first->kind == PB_NODE_CALL || first->kind == PB_NODE_CONDITIONAL ||
                    first->kind == PB_NODE_AND || first->kind == PB_NODE_OR;
        return acts ? pb_finish_node(p, mark, PB_NODE_EVALUATE, 0) : reject_idle(p, first);
    }
    for (pb_node *target = first; is_target(p, target) && pb_accept_joiner(p, ",");)
        pb_add_child(p, target = pb_parse_expression(p));
    pb_node *targets = pb_finish_node(p, mark, PB_NODE_LIST, 0);
    if (!pb_accept_joiner(p, "="))
        return pb_unexpected(p, "`=`");
    pb_mark values = pb_start_node(p);
    parse_values(p);
    return make_assignment(p, mark, pb_finish_node(p, values, PB_NODE_LIST, 0), targets);
}

bool pb_at_function(const pb_parser *p)
{
    return pb_at(p, "fn") || (pb_at(p, "memo") && strcmp(pb_peek(p).spelling, "fn") == 0);
}

pb_node *pb_parse_statement(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    if (pb_at(p, "read"))
        return pb_parse_read(p);
    if (pb_at(p, "line") && strcmp(pb_peek(p).spelling, "{") == 0)
        return pb_parse_line(p);
    for (size_t i = 0; i < PB_COUNT(statements); i++) {
        if (pb_accept(p, statements[i].keyword)) {
            if (statements[i].parse_children)
                statements[i].parse_children(p);
            return pb_finish_node(p, mark, statements[i].kind, 0);
        }
    }
    if (pb_at_function(p)) {
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, mark.span,
                         "a function can be defined only at the top level");
        return NULL;
    }
    return p->token.kind == PB_TOKEN_NAME ? parse_simple(p) : pb_unexpected(p, "a statement");
}
