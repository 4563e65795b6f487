/* An output's tokens, one at a time. Every kind of blank separates them, and every kind of minus
 * sign becomes '-'. */
#ifndef PB_JUDGE_OUTPUTS_TOKENS_H
#define PB_JUDGE_OUTPUTS_TOKENS_H

#include "base/stream.h"
#include "base/typography.h"

typedef struct {
    pb_stream *stream;
    pb_text window;
    size_t at; /* in the window */
    bool ended;

    pb_text token; /* empty at the end of the output */
    bool cut;      /* the token goes on past its limit */
    size_t line;
    char last_space; /* CRLF ends one line, also across two windows */
    pb_text gap;     /* the start of the white space before the token */
} pb_tokens;

/* They must be cleared even if this fails. */
bool pb_tokens_init(pb_tokens *tokens, pb_origin origin, pb_context *ctx);
void pb_tokens_clear(pb_tokens *tokens, pb_context *ctx);

/* Keeps up to `gap_limit` bytes of the gap and about `limit` of the token. */
bool pb_tokens_next(pb_tokens *tokens, size_t gap_limit, size_t limit, pb_context *ctx);

/* Reads more of a token that was cut. */
bool pb_tokens_extend(pb_tokens *tokens, size_t limit, pb_context *ctx);

/* Whether the next token may be the rest of this one's number. */
pb_grouping pb_tokens_grouping(const pb_tokens *tokens);

/* The length of the blank or line end at `bytes`, or 0. */
size_t pb_space_length(const char *bytes, size_t available);

#endif
