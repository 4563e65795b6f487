/* The top level of a model: its cases, its functions and its output block. */
#include <string.h>

#include "model/limits.h"
#include "model/syntax/parser.h"

/* cases = "cases" ("in" bounds | "until" ("eof" | expression)) */
static void parse_cases(pb_parser *p)
{
    pb_token next = pb_peek(p);
    bool counted = strcmp(next.spelling, "in") == 0;
    if (!pb_at(p, "cases") || !(counted || pb_span_is(p->script, next.span, "until")))
        return;
    pb_tree *tree = p->tree;
    tree->case_number.name = (pb_span){p->token.span.start, p->token.span.end - 1};
    pb_resume_at(p, next.span.end);
    if (counted) {
        tree->cases_kind = PB_COUNTED_CASES;
        tree->cases = pb_parse_bounds(p);
    } else if (pb_accept(p, "eof")) {
        tree->cases_kind = PB_CASES_TO_END;
    } else {
        tree->cases_kind = PB_CASES_TO_MARK;
        tree->cases = pb_parse_expression(p);
    }
    pb_end_statement(p);
}

/* function = ["memo"] "fn" name "(" [name {"," name}] ")" block */
static pb_node *parse_function(pb_parser *p)
{
    bool is_memoised = pb_accept(p, "memo");
    pb_skip_newlines(p);
    pb_advance(p);
    pb_mark mark = pb_start_node(p);
    if (!pb_parse_name(p, PB_NODE_NAME) || !pb_expect(p, "("))
        return NULL;
    while (!pb_at(p, ")") && pb_add_child(p, pb_parse_name(p, PB_NODE_BINDING)) &&
           pb_accept(p, ","))
        continue;
    if (!pb_expect(p, ")"))
        return NULL;
    pb_add_child(p, pb_parse_block(p));
    return pb_finish_node(p, mark, PB_NODE_FUNCTION, is_memoised);
}

/* ties = "ties" ("up" | "even") */
static void parse_ties(pb_parser *p)
{
    if (!pb_accept(p, "ties"))
        return;
    p->tree->ties_up = pb_accept(p, "up");
    if (!p->tree->ties_up && !pb_accept(p, "even"))
        pb_unexpected(p, "`up` or `even`");
}

/* tolerance = "tolerance" expression ["absolute" | "relative"] */
static pb_node *parse_tolerance(pb_parser *p)
{
    if (!pb_accept(p, "tolerance"))
        return NULL;
    pb_node *tolerance = pb_parse_expression(p);
    p->tree->relative_tolerance = !pb_accept(p, "absolute");
    p->tree->absolute_tolerance = !p->tree->relative_tolerance || !pb_accept(p, "relative");
    return tolerance;
}

/* output = "output" ["mod" expression | rounding expression [ties] [tolerance]] block
 * rounding = "decimal" | "significant" | "scientific" */
static pb_node *parse_output(pb_parser *p)
{
    pb_tree *tree = p->tree;
    pb_mark mark = pb_start_node(p);
    pb_advance(p);
    tree->is_scientific = pb_accept(p, "scientific");
    tree->form = tree->is_scientific           ? PB_FORM_SIGNIFICANT
                 : pb_accept(p, "mod")         ? PB_FORM_RESIDUE
                 : pb_accept(p, "decimal")     ? PB_FORM_DECIMAL
                 : pb_accept(p, "significant") ? PB_FORM_SIGNIFICANT
                                               : PB_FORM_FRACTION;
    if (tree->form == PB_FORM_FRACTION && p->token.kind == PB_TOKEN_NAME)
        return pb_unexpected(p, "`mod`, `decimal`, `significant`, `scientific` or `{`");
    pb_add_child(p, tree->form == PB_FORM_FRACTION ? NULL : pb_parse_expression(p));
    pb_node *tolerance = NULL;
    if (tree->form == PB_FORM_DECIMAL || tree->form == PB_FORM_SIGNIFICANT) {
        parse_ties(p);
        tolerance = parse_tolerance(p);
        parse_ties(p);
    }
    pb_add_child(p, tolerance);
    pb_add_child(p, pb_parse_block(p));
    return pb_finish_node(p, mark, PB_NODE_OUTPUT, 0);
}

/* {statement | function}, up to the word that ends them */
static bool parse_top_level(pb_parser *p, const char *end, const char *wanted, size_t *functions)
{
    while (!pb_at(p, end)) {
        if (p->token.kind == PB_TOKEN_END)
            pb_unexpected(p, wanted);
        if (pb_at(p, "solver") && strcmp(pb_peek(p).spelling, "{") == 0)
            pb_script_report(p->ctx, PB_BAD_MODEL, p->script, p->token.span,
                             "a model has one solver, which follows its `output` block");
        bool defines = pb_at_function(p);
        if (pb_failed(p->ctx) ||
            !pb_add_child(p, defines ? parse_function(p) : pb_parse_statement(p)) ||
            !pb_end_statement(p))
            return false;
        *functions += defines;
    }
    return true;
}

/* solver = "solver" "{" {statement | function} "}" */
static pb_node *parse_solver(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    if (!pb_accept_joiner(p, "solver") || !pb_expect(p, "{"))
        return NULL;
    pb_skip_separators(p);
    if (!parse_top_level(p, "}", "the `}` that ends the solver", &p->tree->solver_function_count))
        return NULL;
    pb_advance(p);
    return pb_finish_node(p, mark, PB_NODE_BLOCK, 0);
}

/* model = [cases] {statement | function} output [solver] */
static void parse_model(pb_parser *p)
{
    pb_resume_at(p, 0);
    pb_skip_separators(p);
    parse_cases(p);
    pb_mark mark = pb_start_node(p);
    if (!parse_top_level(p, "output", "an `output` block", &p->tree->function_count))
        return;
    p->tree->process = pb_finish_node(p, mark, PB_NODE_BLOCK, 0);
    p->tree->output = parse_output(p);
    pb_skip_separators(p);
    p->tree->solver = parse_solver(p);
    pb_skip_separators(p);
    if (p->token.kind != PB_TOKEN_END)
        pb_unexpected(p, p->tree->solver ? "nothing after the solver"
                                         : "a `solver` block or nothing after the `output` block");
}

static const char *copy_string(pb_tree *tree, const char *bytes, size_t length, pb_context *ctx)
{
    char *copy = pb_arena_allocate(&tree->arena, length + 1, ctx);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

bool pb_parse(pb_tree *tree, const char *name, const char *text, size_t length, pb_context *ctx)
{
    *tree = (pb_tree){.constants.ctx = ctx};
    if (length > PB_MAX_SOURCE_BYTES)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s has %zu bytes, past the limit of %d for a model",
                       name, length, PB_MAX_SOURCE_BYTES);
    tree->script = (pb_script){copy_string(tree, name, strlen(name), ctx),
                               copy_string(tree, text, length, ctx), length};
    if (!tree->script.name || !tree->script.text)
        return false;
    pb_parser parser = {.tree = tree, .script = &tree->script, .ctx = ctx};
    parse_model(&parser);
    pb_free(parser.stack.items, ctx);
    return !pb_failed(ctx);
}

void pb_tree_clear(pb_tree *tree, pb_context *ctx)
{
    for (size_t i = 0; tree->functions && i < tree->function_count; i++) {
        pb_free(tree->functions[i].callees.items, ctx);
        pb_free(tree->functions[i].globals.items, ctx);
    }
    pb_free(tree->globals.items, ctx);
    tree->constants.ctx = ctx;
    pb_heap_clear(&tree->constants);
    pb_arena_clear(&tree->arena, ctx);
}
