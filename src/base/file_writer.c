#include "base/file_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_ATTEMPTS = 1000, NEW_FILE_MODE = 0666 };

/* The draft is in the target's folder, since rename cannot cross file systems. */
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
