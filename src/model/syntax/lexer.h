/* Cuts a model into tokens, one at a time. The parser reads the inside of a text itself. */
#ifndef PB_MODEL_LEXER_H
#define PB_MODEL_LEXER_H

#include "model/script.h"

typedef enum {
    PB_TOKEN_END,
    PB_TOKEN_NEWLINE,
    PB_TOKEN_NAME,
    PB_TOKEN_KEYWORD,
    PB_TOKEN_NUMBER,
    PB_TOKEN_SYMBOL,  /* an operator, a bracket or a quote */
    PB_TOKEN_INVALID, /* a character that has no place in the language */
} pb_token_kind;

typedef struct {
    pb_token_kind kind;
    pb_span span;
    const char *spelling; /* of a keyword or symbol, in its usual form; otherwise "" */
} pb_token;

/* The first token at or after `offset`. */
pb_token pb_next_token(const pb_script *script, size_t offset);

/* The reserved words, ending with NULL. */
extern const char *const pb_keywords[];

#endif
