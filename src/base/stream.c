#include "base/stream.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { PIECE = 64 << 10, LONGEST_CHARACTER = 4 };

struct pb_stream {
    pb_origin origin; /* in memory, what is left */
    pb_file_reader file;
    pb_text raw; /* taken from the origin, and not yet handed on */
    bool ended, converts;
    iconv_t converter;
};

pb_encoding pb_marked_encoding(const char *bytes, size_t length)
{
    static const struct {
        const char *mark;
        pb_encoding encoding;
    } marks[] = {{"\xEF\xBB\xBF", {"UTF-8", 3, false}},
                 {"\xFF\xFE", {"UTF-16LE", 2, true}},
                 {"\xFE\xFF", {"UTF-16BE", 2, true}}};
    for (size_t i = 0; i < PB_COUNT(marks); i++) {
        size_t count = marks[i].encoding.mark_length;
        if (length >= count && memcmp(bytes, marks[i].mark, count) == 0)
            return marks[i].encoding;
    }
    return (pb_encoding){.name = "UTF-8"};
}

static bool take_piece(pb_stream *stream, pb_context *ctx)
{
    size_t before = stream->raw.length;
    if (stream->origin.path) {
        if (!pb_file_read(&stream->raw, &stream->file, ctx))
            return false;
    } else if (stream->origin.length) {
        size_t count = PB_MIN(stream->origin.length, PIECE);
        pb_text_append(&stream->raw, stream->origin.bytes, count);
        stream->origin.bytes += count;
        stream->origin.length -= count;
    }
    stream->ended = stream->raw.length == before;
    return !stream->raw.failed && pb_spend(ctx, 0);
}

static bool hold_a_character(pb_stream *stream, pb_context *ctx)
{
    while (!stream->ended && stream->raw.length < LONGEST_CHARACTER)
        if (!take_piece(stream, ctx))
            return false;
    return true;
}

static bool read_mark(pb_stream *stream, pb_context *ctx)
{
    if (!hold_a_character(stream, ctx))
        return false;
    pb_encoding encoding = pb_marked_encoding(pb_text_string(&stream->raw), stream->raw.length);
    pb_text_drop(&stream->raw, encoding.mark_length);
    if (!encoding.is_utf16)
        return true;
    stream->converter = iconv_open("UTF-8", encoding.name);
    stream->converts = stream->converter != (iconv_t)-1;
    return stream->converts ||
           PB_FAIL(ctx, PB_BAD_INPUT,
                   "the text is UTF-16, which this system cannot convert; save it as UTF-8");
}

pb_stream *pb_stream_open(pb_origin origin, pb_context *ctx)
{
    pb_stream *stream = PB_NEW(pb_stream, 1, ctx);
    if (!stream)
        return NULL;
    *stream = (pb_stream){.origin = origin, .raw = pb_text_empty(ctx)};
    if ((!origin.path || pb_file_open(&stream->file, origin.path, ctx)) && read_mark(stream, ctx))
        return stream;
    pb_stream_close(stream, ctx);
    return NULL;
}

void pb_stream_close(pb_stream *stream, pb_context *ctx)
{
    if (!stream)
        return;
    if (stream->converts)
        iconv_close(stream->converter);
    pb_file_close(&stream->file);
    pb_text_clear(&stream->raw);
    pb_free(stream, ctx);
}

/* Returns the bytes used. A character that the next piece may complete is left. */
static size_t convert(pb_text *text, pb_stream *stream)
{
    static const char replacement[] = "\uFFFD";
    char *from = stream->raw.bytes;
    size_t unread = stream->raw.length, room = (unread / 2 + 1) * strlen(replacement);
    char *to = pb_text_extend(text, room);
    while (to && unread && iconv(stream->converter, &from, &unread, &to, &room) == (size_t)-1 &&
           (errno == EILSEQ || stream->ended)) {
        size_t unit = PB_MIN(unread, 2);
        from += unit;
        unread -= unit;
        memcpy(to, replacement, sizeof replacement - 1);
        to += strlen(replacement);
        room -= strlen(replacement);
    }
    if (to)
        pb_text_truncate(text, text->length - room);
    return stream->raw.length - unread;
}

bool pb_stream_read(pb_text *text, pb_stream *stream, pb_context *ctx)
{
    if (!hold_a_character(stream, ctx))
        return false;
    if (stream->converts) {
        pb_text_drop(&stream->raw, convert(text, stream));
    } else {
        pb_text_append(text, stream->raw.bytes, stream->raw.length);
        pb_text_truncate(&stream->raw, 0);
    }
    return !text->failed;
}

bool pb_decode_text(pb_text *text, pb_context *ctx)
{
    if (pb_marked_encoding(text->bytes, text->length).mark_length) {
        pb_text bytes = *text;
        *text = pb_text_empty(ctx);
        pb_stream *stream = pb_stream_open(pb_origin_memory(bytes.bytes, bytes.length), ctx);
        bool ok = stream;
        while (ok && (!stream->ended || stream->raw.length))
            ok = pb_stream_read(text, stream, ctx);
        pb_stream_close(stream, ctx);
        pb_text_clear(&bytes);
        if (!ok)
            return false;
    }
    for (size_t i = 0; i < text->length; i++)
        if (text->bytes[i] == '\r' && text->bytes[i + 1] != '\n')
            text->bytes[i] = '\n';
    return true;
}
