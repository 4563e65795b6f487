#include "judge/outputs/tokens.h"

bool pb_tokens_init(pb_tokens *tokens, pb_origin origin, pb_context *ctx)
{
    *tokens = (pb_tokens){.stream = pb_stream_open(origin, ctx),
                          .window = pb_text_empty(ctx),
                          .token = pb_text_empty(ctx),
                          .line = 1,
                          .gap = pb_text_empty(ctx)};
    return tokens->stream;
}

void pb_tokens_clear(pb_tokens *tokens, pb_context *ctx)
{
    pb_stream_close(tokens->stream, ctx);
    pb_text_clear(&tokens->window);
    pb_text_clear(&tokens->token);
    pb_text_clear(&tokens->gap);
}

static bool is_ascii_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_ascii(char byte)
{
    return (unsigned char)byte < 0x80;
}

size_t pb_space_length(const char *bytes, size_t available)
{
    if (!available)
        return 0;
    return is_ascii(*bytes) ? is_ascii_space(*bytes) : pb_blank_length(bytes, available);
}

/* Sets where the window no longer has a full lookahead; its end if the output has ended. */
static bool fill(size_t *stop, pb_tokens *tokens, pb_context *ctx)
{
    while (!tokens->ended && tokens->window.length - tokens->at < PB_TYPOGRAPHY_LOOKAHEAD) {
        pb_text_drop(&tokens->window, tokens->at);
        tokens->at = 0;
        size_t before = tokens->window.length;
        if (!pb_stream_read(&tokens->window, tokens->stream, ctx))
            return false;
        tokens->ended = tokens->window.length == before;
    }
    *stop = tokens->window.length - (tokens->ended ? 0 : PB_TYPOGRAPHY_LOOKAHEAD - 1);
    return true;
}

static bool skip_gap(pb_tokens *tokens, size_t limit, pb_context *ctx)
{
    for (size_t stop; fill(&stop, tokens, ctx);) {
        const char *bytes = pb_text_string(&tokens->window);
        size_t start = tokens->at, at = start, lines = 0;
        char last = tokens->last_space;
        for (size_t length; at < stop; at += length) {
            for (; is_ascii_space(bytes[at]); last = bytes[at++]) /* the window ends with a NUL */
                lines += bytes[at] == '\r' || (bytes[at] == '\n' && last != '\r');
            length = at < stop ? pb_space_length(bytes + at, tokens->window.length - at) : 0;
            if (!length)
                break;
        }
        tokens->at = at;
        tokens->line += lines;
        tokens->last_space = last;
        if (limit)
            pb_text_append(&tokens->gap, bytes + start,
                           PB_MIN(at - start, limit - tokens->gap.length));
        if (at < stop || tokens->ended)
            return !tokens->gap.failed;
    }
    return false;
}

bool pb_tokens_extend(pb_tokens *tokens, size_t limit, pb_context *ctx)
{
    for (size_t stop; !tokens->token.failed && fill(&stop, tokens, ctx);) {
        const char *bytes = pb_text_string(&tokens->window) + tokens->at;
        size_t available = tokens->window.length - tokens->at;
        bool is_over = !available || pb_space_length(bytes, available);
        tokens->cut = !is_over && tokens->token.length >= limit;
        if (is_over || tokens->cut)
            return true;
        size_t length = pb_minus_length(bytes, available);
        if (length) {
            pb_text_add(&tokens->token, "-");
        } else {
            size_t most = PB_MIN(stop - tokens->at, limit - tokens->token.length);
            for (length = 1; length < most && is_ascii(bytes[length]) && bytes[length] > ' ';)
                length++;
            pb_text_append(&tokens->token, bytes, length);
        }
        tokens->at += length;
    }
    return false;
}

bool pb_tokens_next(pb_tokens *tokens, size_t gap_limit, size_t limit, pb_context *ctx)
{
    pb_text_truncate(&tokens->token, 0);
    pb_text_truncate(&tokens->gap, 0);
    tokens->last_space = ' ';
    return skip_gap(tokens, gap_limit, ctx) && pb_tokens_extend(tokens, limit, ctx);
}

pb_grouping pb_tokens_grouping(const pb_tokens *tokens)
{
    const pb_text *token = &tokens->token;
    if (!token->length || !pb_is_digit(token->bytes[token->length - 1]))
        return PB_NO_GROUP;
    return pb_grouping_at(tokens->window.bytes + tokens->at, tokens->window.length - tokens->at);
}
