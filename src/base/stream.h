/* Turns bytes into UTF-8 text, whole or a piece at a time. A byte-order mark is dropped and UTF-16
 * after one is converted; what is broken in it becomes U+FFFD, and is no failure. */
#ifndef PB_BASE_STREAM_H
#define PB_BASE_STREAM_H

#include "base/text.h"

/* Where a text is. The path or the bytes are borrowed. */
typedef struct {
    const char *path; /* "-" is standard input; NULL for memory */
    const char *bytes;
    size_t length;
} pb_origin;

static inline pb_origin pb_origin_file(const char *path)
{
    return (pb_origin){.path = path};
}

static inline pb_origin pb_origin_memory(const char *bytes, size_t length)
{
    return (pb_origin){.bytes = bytes, .length = length};
}

typedef struct pb_stream pb_stream;

pb_stream *pb_stream_open(pb_origin origin, pb_context *ctx);
void pb_stream_close(pb_stream *stream, pb_context *ctx);

/* Appends the next piece, which is empty only at the end. It may end inside a character. */
bool pb_stream_read(pb_text *text, pb_stream *stream, pb_context *ctx);

/* Decodes all of a text in place, and ends a line at a lone '\r'. */
bool pb_decode_text(pb_text *text, pb_context *ctx);

/* What a byte-order mark says. Text without one is UTF-8. */
typedef struct {
    const char *name;
    size_t mark_length;
    bool is_utf16;
} pb_encoding;

pb_encoding pb_marked_encoding(const char *bytes, size_t length);

#endif
