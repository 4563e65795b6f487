#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { READ_CHUNK = 64 << 10, PATH_WIDTH = 200 };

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
