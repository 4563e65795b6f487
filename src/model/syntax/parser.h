/* What the files of the parser share. A parsing function returns NULL once a failure is recorded,
 * and the node builders pass that on, so most of them need no checks of their own. */
#ifndef PB_MODEL_PARSER_H
#define PB_MODEL_PARSER_H

#include "model/syntax/lexer.h"
#include "model/syntax/tree.h"

typedef struct {
    pb_tree *tree;
    const pb_script *script;
    pb_token token;
    uint32_t previous_end;
    unsigned brackets; /* open ones, inside which a newline is white space */
    unsigned nesting;
    PB_VECTOR(pb_node *) stack; /* the children of unfinished nodes */
    pb_context *ctx;
} pb_parser;

/* Where a node starts, in the text and on the stack. */
typedef struct {
    pb_span span;
    size_t depth;
} pb_mark;

void pb_advance(pb_parser *p);
void pb_resume_at(pb_parser *p, size_t offset);
void pb_skip_newlines(pb_parser *p);
pb_token pb_peek(const pb_parser *p);

/* These take a keyword, a symbol, or a name that is a word of the language in this place. */
bool pb_at(const pb_parser *p, const char *spelling);
bool pb_accept(pb_parser *p, const char *spelling);
bool pb_expect(pb_parser *p, const char *spelling);

/* Accepts a token after which the statement must go on, even on the next line. */
bool pb_accept_joiner(pb_parser *p, const char *spelling);

/* Reports that `wanted` should stand at the current token. */
pb_node *pb_unexpected(pb_parser *p, const char *wanted);

bool pb_enter_nesting(pb_parser *p);

pb_mark pb_start_node(const pb_parser *p);
pb_mark pb_start_node_with(pb_parser *p, pb_node *first);
bool pb_add_child(pb_parser *p, pb_node *child);
pb_node *pb_finish_node(pb_parser *p, pb_mark mark, pb_node_kind kind, int detail);

pb_node *pb_parse_name(pb_parser *p, pb_node_kind kind);
pb_node *pb_parse_numeral(pb_parser *p);
pb_node *pb_parse_character(pb_parser *p);
pb_node *pb_parse_text(pb_parser *p);
pb_node *pb_parse_plain_text(pb_parser *p);

/* Turns a text with no braces in it into a constant, which the process may compare a word with.
 * Leaves any other node alone. */
void pb_make_constant(pb_node *text);
pb_node *pb_constant_node(pb_parser *p, pb_mark mark, pb_value value);

pb_node *pb_parse_expression(pb_parser *p);
pb_node *pb_parse_bounds(pb_parser *p);
pb_node *pb_parse_each(pb_parser *p);
pb_node *pb_parse_read(pb_parser *p);
pb_node *pb_parse_line(pb_parser *p);
pb_node *pb_parse_bindings(pb_parser *p, pb_node *first);
bool pb_at_function(const pb_parser *p);
pb_node *pb_parse_statement(pb_parser *p);
pb_node *pb_parse_block(pb_parser *p);
bool pb_end_statement(pb_parser *p);
void pb_skip_separators(pb_parser *p);

#endif
