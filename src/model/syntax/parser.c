/* The parser's cursor and its node builders. */
#include "model/syntax/parser.h"

#include <string.h>

#include "model/limits.h"

static pb_token token_from(const pb_parser *p, size_t offset)
{
    pb_token token = pb_next_token(p->script, offset);
    while (p->brackets && token.kind == PB_TOKEN_NEWLINE)
        token = pb_next_token(p->script, token.span.end);
    return token;
}

void pb_resume_at(pb_parser *p, size_t offset)
{
    p->previous_end = (uint32_t)offset;
    p->token = token_from(p, offset);
}

void pb_advance(pb_parser *p)
{
    if (pb_at(p, "(") || pb_at(p, "["))
        p->brackets++;
    else if (p->brackets && (pb_at(p, ")") || pb_at(p, "]")))
        p->brackets--;
    pb_resume_at(p, p->token.span.end);
}

void pb_skip_newlines(pb_parser *p)
{
    while (p->token.kind == PB_TOKEN_NEWLINE)
        p->token = token_from(p, p->token.span.end);
}

pb_token pb_peek(const pb_parser *p)
{
    pb_token token = p->token;
    do
        token = pb_next_token(p->script, token.span.end);
    while (token.kind == PB_TOKEN_NEWLINE);
    return token;
}

bool pb_at(const pb_parser *p, const char *spelling)
{
    if (p->token.kind == PB_TOKEN_NAME)
        return pb_span_is(p->script, p->token.span, spelling);
    return strcmp(p->token.spelling, spelling) == 0;
}

bool pb_accept(pb_parser *p, const char *spelling)
{
    if (pb_failed(p->ctx) || !pb_at(p, spelling))
        return false;
    pb_advance(p);
    return true;
}

bool pb_accept_joiner(pb_parser *p, const char *spelling)
{
    if (!pb_accept(p, spelling))
        return false;
    pb_skip_newlines(p);
    return true;
}

bool pb_expect(pb_parser *p, const char *spelling)
{
    if (pb_accept(p, spelling))
        return true;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "`%s`", spelling);
    pb_unexpected(p, quoted);
    return false;
}

static bool follows(const pb_parser *p, const char *text)
{
    uint32_t end = p->previous_end, length = (uint32_t)strlen(text);
    return end >= length && pb_span_is(p->script, (pb_span){end - length, end}, text);
}

/* A hint that rests on what came before the token, or NULL. */
static const char *hint_from_context(const pb_parser *p, const char *wanted)
{
    static const char *const hints[][3] = {
        {"the end of the statement", "if", "; a conditional value is written `c ? x : y`"},
        {"an assignment", ".", "; there are no methods, and a = concat(a, [x]) adds an item"},
        {"`]`", ",", "; each index has its own brackets, as in a[i][j]"},
        {"`)`", ",", "; a list stands in [ ], and `print` takes no brackets"},
    };
    if (follows(p, "++") || follows(p, "--"))
        return "; write `+= 1` or `-= 1`";
    if (pb_at(p, "=") && (follows(p, "**") || follows(p, "xor")))
        return "; this operator has no short assignment";
    for (size_t i = 0; i < PB_COUNT(hints) && !*pb_comma_hint(p->script, p->token.span); i++)
        if (strcmp(wanted, hints[i][0]) == 0 && pb_span_is(p->script, p->token.span, hints[i][1]))
            return hints[i][2];
    return NULL;
}

/* What somebody who comes from another language probably meant by this token. */
static const char *hint(const pb_parser *p)
{
    static const char *const hints[][2] = {
        {"^", "; a power is `**`, and exclusive or is `xor`"},
        {"=", "; equality is tested with `==`"},
        {":", "; a block stands in braces"},
        {"//", "; a comment starts with `#`"},
        {"given", "; it stands once in a query, as in prob(a given b and c)"},
        {"\u201C", "; text stands in straight quotes, `\"`"},
        {"\u2018", "; a character stands in straight quotes, `'`"},
        {"\u00D7", "; write `*`"},
        {"\u00B7", "; write `*`"},
        {"\u00F7", "; write `/`"},
        {"\u2264", "; write `<=`"},
        {"\u2265", "; write `>=`"},
        {"\u2260", "; write `!=`"},
    };
    if (pb_at(p, "not") && strcmp(pb_peek(p).spelling, "in") == 0)
        return "; write `not (x in s)`";
    if (p->brackets && pb_at(p, ":"))
        return "; a slice is written a[l..r], and includes both ends";
    for (size_t i = 0; i < PB_COUNT(hints); i++)
        if (pb_span_is(p->script, p->token.span, hints[i][0]))
            return hints[i][1];
    const char *text = p->script->text;
    size_t end = p->previous_end, left = p->script->length - end;
    if (end && pb_is_digit(text[end - 1]) &&
        (pb_grouping_at(text + end, left) || pb_has_group_marks(text + end - 1, left + 1)))
        return "; only `_` may separate thousands, as in 1_000";
    if ((unsigned char)text[p->token.span.start] >= 0x80)
        return "; outside comments and text, a model is ASCII";
    return pb_comma_hint(p->script, p->token.span);
}

pb_node *pb_unexpected(pb_parser *p, const char *wanted)
{
    if (pb_failed(p->ctx))
        return NULL;
    pb_span span = p->token.span;
    pb_text found = pb_text_empty(p->ctx);
    const char *advice = hint_from_context(p, wanted);
    if (p->token.kind == PB_TOKEN_END || p->token.kind == PB_TOKEN_NEWLINE) {
        pb_text_format(&found, "the end of the %s", span.start == span.end ? "file" : "line");
        span = (pb_span){p->previous_end, p->previous_end};
    } else {
        pb_text_add(&found, p->token.kind == PB_TOKEN_KEYWORD ? "the reserved word `" : "`");
        pb_script_quote(&found, p->script, span);
        pb_text_format(&found, "`%s", advice ? "" : hint(p));
    }
    pb_text_add(&found, advice ? advice : "");
    pb_script_report(p->ctx, PB_BAD_MODEL, p->script, span, "expected %s, but found %s", wanted,
                     pb_text_string(&found));
    pb_text_clear(&found);
    return NULL;
}

bool pb_enter_nesting(pb_parser *p)
{
    if (pb_failed(p->ctx))
        return false;
    return ++p->nesting <= PB_MAX_NESTING ||
           PB_REJECT_SIZE(p->ctx, p->script, p->token.span,
                          "the nesting passes the limit of %d levels", PB_MAX_NESTING);
}

pb_mark pb_start_node(const pb_parser *p)
{
    return (pb_mark){p->token.span, p->stack.count};
}

pb_mark pb_start_node_with(pb_parser *p, pb_node *first)
{
    pb_mark mark = {first ? first->span : p->token.span, p->stack.count};
    pb_add_child(p, first);
    return mark;
}

bool pb_add_child(pb_parser *p, pb_node *child)
{
    return !pb_failed(p->ctx) && PB_PUSH(p->stack, child, p->ctx);
}

pb_node *pb_finish_node(pb_parser *p, pb_mark mark, pb_node_kind kind, int detail)
{
    if (pb_failed(p->ctx))
        return NULL;
    size_t count = p->stack.count - mark.depth;
    pb_node *node =
        pb_arena_allocate(&p->tree->arena, sizeof *node + count * sizeof(pb_node *), p->ctx);
    if (!node)
        return NULL;
    *node = (pb_node){.kind = kind,
                      .span = {mark.span.start, PB_MAX(p->previous_end, mark.span.start)},
                      .name = mark.span,
                      .detail = detail,
                      .child = (pb_node **)(node + 1),
                      .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        node->child[i] = p->stack.items[mark.depth + i];
        if (node->child[i])
            node->height = PB_MAX(node->height, node->child[i]->height + 1);
    }
    p->stack.count = mark.depth;
    if (node->height <= PB_MAX_TREE_HEIGHT)
        return node;
    pb_script_report(p->ctx, PB_LIMIT_SIZE, p->script, p->token.span,
                     "this passes the limit of %d operations inside one another",
                     PB_MAX_TREE_HEIGHT);
    return NULL;
}

pb_node *pb_parse_name(pb_parser *p, pb_node_kind kind)
{
    if (p->token.kind != PB_TOKEN_NAME)
        return pb_unexpected(p, "a name");
    pb_mark mark = pb_start_node(p);
    pb_advance(p);
    return pb_finish_node(p, mark, kind, 0);
}
