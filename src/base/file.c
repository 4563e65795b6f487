#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/typography.h"

enum { READ_CHUNK = 64 << 10, PATH_WIDTH = 200, DRAFT_ATTEMPTS = 1000, NEW_FILE_MODE = 0666 };

bool pb_refuse_file(const char *verb, const char *path, int error, pb_context *ctx)
{
    char reason[128];
    snprintf(reason, sizeof reason, "%s", error == EISDIR ? "it is a folder" : strerror(error));
    reason[0] = (char)tolower((unsigned char)reason[0]);
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, path, strlen(path), PATH_WIDTH);
    pb_record_failure(ctx, PB_BAD_CALL, "cannot %s %s: %s", verb,
                      *path ? pb_text_string(&shown) : "a file with an empty name", reason);
    pb_text_clear(&shown);
    return false;
}

bool pb_is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

const char *pb_file_name(const char *path)
{
    return pb_is_standard_input(path) ? "standard input" : path;
}

bool pb_same_file(const char *path, const char *other)
{
    struct stat ours, theirs;
    return stat(path, &ours) == 0 && S_ISREG(ours.st_mode) && stat(other, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

bool pb_file_open(pb_file_reader *reader, const char *path, pb_context *ctx)
{
    *reader = (pb_file_reader){.name = pb_file_name(path), .descriptor = STDIN_FILENO};
    if (pb_is_standard_input(path))
        return true;
    reader->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    reader->owns_descriptor = reader->descriptor >= 0;
    return reader->owns_descriptor || pb_refuse_file("read", path, errno, ctx);
}

void pb_file_close(pb_file_reader *reader)
{
    if (reader->owns_descriptor)
        close(reader->descriptor);
    reader->owns_descriptor = false;
}

bool pb_file_read(pb_text *text, pb_file_reader *reader, pb_context *ctx)
{
    size_t before = text->length;
    for (char *room; (room = pb_text_extend(text, READ_CHUNK));) {
        ssize_t count = read(reader->descriptor, room, READ_CHUNK);
        int error = errno;
        pb_text_truncate(text, before + (size_t)PB_MAX(count, 0));
        if (count >= 0)
            return true;
        if (error != EINTR)
            return pb_refuse_file("read", reader->name, error, ctx);
        if (!pb_spend(ctx, 0))
            break;
    }
    return false;
}

static bool read_until(pb_text *text, pb_file_reader *reader, size_t enough, pb_context *ctx)
{
    struct stat status;
    if (fstat(reader->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        !pb_expect_memory((double)PB_MIN((size_t)status.st_size, enough), "reading the file", ctx))
        return false;
    for (;;) {
        size_t before = text->length;
        if (!pb_file_read(text, reader, ctx))
            return false;
        if (text->length == before || text->length >= enough)
            return true;
        if (!pb_spend(ctx, 0))
            return false;
    }
}

bool pb_read_file_start(pb_text *text, const char *path, size_t enough, pb_context *ctx)
{
    pb_file_reader reader;
    bool ok = pb_file_open(&reader, path, ctx) && read_until(text, &reader, enough, ctx);
    pb_file_close(&reader);
    return ok;
}

bool pb_read_file(pb_text *text, const char *path, pb_context *ctx)
{
    return pb_read_file_start(text, path, SIZE_MAX, ctx);
}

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

bool pb_open_converter(iconv_t *converter, pb_encoding encoding, pb_context *ctx)
{
    *converter = iconv_open("UTF-8", encoding.name);
    return *converter != (iconv_t)-1 ||
           PB_FAIL(ctx, PB_BAD_INPUT,
                   "the text is UTF-16, which this system cannot convert; save it as UTF-8");
}

static bool convert_utf16(pb_text *text, pb_encoding encoding, pb_context *ctx)
{
    iconv_t converter;
    if (!pb_open_converter(&converter, encoding, ctx))
        return false;
    char *from = text->bytes + 2;
    size_t unread = text->length - 2;
    size_t room = unread / 2 * 3; /* a 16-bit unit becomes at most three bytes */
    pb_text converted = pb_text_empty(ctx);
    char *to = pb_text_extend(&converted, room);
    bool ok = to && (iconv(converter, &from, &unread, &to, &room) != (size_t)-1 ||
                     PB_FAIL(ctx, PB_BAD_INPUT, "the text starts as UTF-16, but byte %zu breaks it",
                             text->length - unread + 1));
    iconv_close(converter);
    if (!ok) {
        pb_text_clear(&converted);
        return false;
    }
    pb_text_truncate(&converted, converted.length - room);
    pb_text_clear(text);
    *text = converted;
    return true;
}

bool pb_decode_text(pb_text *text, pb_context *ctx)
{
    pb_encoding encoding = pb_marked_encoding(pb_text_string(text), text->length);
    if (!encoding.is_utf16)
        pb_text_drop(text, encoding.mark_length);
    else if (!convert_utf16(text, encoding, ctx))
        return false;
    if (pb_is_like_utf16(text->bytes, text->length))
        return PB_FAIL(ctx, PB_BAD_INPUT,
                       "the text has zero bytes, like UTF-16 with no byte-order mark; save it as "
                       "UTF-8");
    for (size_t i = 0; i < text->length; i++)
        if (text->bytes[i] == '\r' && text->bytes[i + 1] != '\n')
            text->bytes[i] = '\n';
    return true;
}

bool pb_decode_file(pb_text *text, const char *name, pb_context *ctx)
{
    if (pb_decode_text(text, ctx))
        return true;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, ctx->message, sizeof reason);
    return pb_recover(ctx, PB_BAD_INPUT) && PB_FAIL(ctx, PB_BAD_INPUT, "%s: %s", name, reason);
}

/* Sets the draft's name to `name` in the target's folder, since rename cannot cross file systems.
 */
static bool name_draft(pb_file_writer *writer, const char *name)
{
    const char *path = writer->path.bytes, *slash = strrchr(path, '/');
    pb_text_truncate(&writer->draft, 0);
    pb_text_append(&writer->draft, path, slash ? (size_t)(slash - path) + 1 : 0);
    pb_text_add(&writer->draft, name);
    return !writer->draft.failed;
}

/* A file with no name vanishes even if the process is killed. Not every file system has them. */
static int open_nameless_draft(pb_file_writer *writer)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0 && name_draft(writer, "."))
        descriptor = open(writer->draft.bytes, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
#endif
    pb_text_truncate(&writer->draft, 0);
    return descriptor;
}

/* Fails if the path exists. */
static bool link_nameless(int nameless, const char *path)
{
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", nameless);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives a free hidden name to the open file `nameless`, or to a new one if that is -1. Returns the
 * file's descriptor, or -1 with errno set. */
static int take_draft_name(pb_file_writer *writer, int nameless)
{
    char name[64];
    for (int attempt = 0; attempt < DRAFT_ATTEMPTS; attempt++) {
        snprintf(name, sizeof name, ".probity-%ld-%d", (long)getpid(), attempt);
        if (!name_draft(writer, name))
            break;
        const char *draft = writer->draft.bytes;
        int descriptor = nameless;
        if (nameless < 0)
            descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        else if (!link_nameless(nameless, draft))
            descriptor = -1;
        if (descriptor >= 0)
            return descriptor;
        if (errno != EEXIST)
            break;
    }
    pb_text_truncate(&writer->draft, 0);
    return -1;
}

static int open_target(pb_file_writer *writer, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    writer->direct = !*path || (exists && !S_ISREG(status.st_mode));
    /* A symbolic link stays, and what it points to is replaced. */
    char *resolved = exists && !writer->direct ? realpath(path, NULL) : NULL;
    pb_text_add(&writer->path, resolved ? resolved : path);
    free(resolved);
    if (writer->path.failed)
        return -1;
    if (writer->direct)
        return open(path, O_WRONLY | O_CLOEXEC);
    int descriptor = open_nameless_draft(writer);
    if (descriptor < 0)
        descriptor = take_draft_name(writer, -1);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return descriptor;
}

bool pb_file_create(pb_file_writer *writer, const char *path, pb_context *ctx)
{
    *writer = (pb_file_writer){.path = pb_text_empty(ctx), .draft = pb_text_empty(ctx)};
    int descriptor = open_target(writer, path);
    writer->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (writer->stream)
        return true;
    pb_refuse_file("write", path, errno, ctx);
    if (descriptor >= 0)
        close(descriptor);
    pb_file_discard(writer);
    return false;
}

bool pb_file_write(pb_file_writer *writer, const char *bytes, size_t count, pb_context *ctx)
{
    return count == 0 || fwrite(bytes, 1, count, writer->stream) == count ||
           pb_refuse_file("write", writer->path.bytes, errno, ctx);
}

static bool close_and_publish(pb_file_writer *writer)
{
    FILE *stream = writer->stream;
    if (fflush(stream) != 0 || ferror(stream))
        return false;
    /* A hidden name could outlive a signal, so only a file that replaces another takes one. */
    bool is_nameless = !writer->direct && !writer->draft.length;
    if (is_nameless && !link_nameless(fileno(stream), writer->path.bytes) &&
        take_draft_name(writer, fileno(stream)) < 0)
        return false;
    writer->stream = NULL;
    if (fclose(stream) != 0)
        return false;
    if (writer->draft.length && rename(writer->draft.bytes, writer->path.bytes) != 0)
        return false;
    pb_text_truncate(&writer->draft, 0);
    return true;
}

bool pb_file_commit(pb_file_writer *writer, pb_context *ctx)
{
    bool ok = close_and_publish(writer) || pb_refuse_file("write", writer->path.bytes, errno, ctx);
    pb_file_discard(writer);
    return ok;
}

void pb_file_discard(pb_file_writer *writer)
{
    if (writer->stream)
        fclose(writer->stream);
    writer->stream = NULL;
    if (writer->draft.length)
        unlink(writer->draft.bytes);
    pb_text_clear(&writer->draft);
    pb_text_clear(&writer->path);
}

bool pb_write_file(const char *path, const char *bytes, size_t count, pb_context *ctx)
{
    pb_file_writer writer;
    if (!pb_file_create(&writer, path, ctx))
        return false;
    if (pb_file_write(&writer, bytes, count, ctx))
        return pb_file_commit(&writer, ctx);
    pb_file_discard(&writer);
    return false;
}
