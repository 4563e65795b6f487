#include "cli/package/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_writer.h"

enum { NEW_FOLDER_MODE = 0777 };

/* The three functions below take over their `path`. */

static bool check_writable(bool *exists, pb_text path, bool may_exist, pb_context *ctx)
{
    struct stat status;
    *exists = !path.failed && lstat(path.bytes, &status) == 0;
    bool ok = !path.failed && (!*exists || may_exist ||
                               PB_FAIL(ctx, PB_BAD_CALL, "%s exists; --force overwrites it",
                                       pb_quote(path.bytes).text));
    pb_text_clear(&path);
    return ok;
}

static bool write_to(pb_text path, const char *bytes, size_t count, pb_context *ctx)
{
    bool ok = !path.failed && pb_write_file(path.bytes, bytes, count, ctx);
    pb_text_clear(&path);
    return ok;
}

static void remove_file(pb_text path)
{
    if (!path.failed)
        unlink(path.bytes);
    pb_text_clear(&path);
}

static bool make_folders(const pb_package *package, const char *inner, pb_context *ctx)
{
    pb_text path = pb_package_path(package, inner, ctx);
    bool ok = !path.failed;
    for (size_t end = 1; ok && end < path.length; end++) {
        if (path.bytes[end] != '/')
            continue;
        path.bytes[end] = '\0';
        struct stat status;
        if (mkdir(path.bytes, NEW_FOLDER_MODE) != 0) {
            int error = errno == EEXIST ? ENOTDIR : errno;
            ok = (stat(path.bytes, &status) == 0 && S_ISDIR(status.st_mode)) ||
                 pb_refuse_file("write into", path.bytes, error, ctx);
        }
        path.bytes[end] = '/';
    }
    pb_text_clear(&path);
    return ok;
}

static bool check_test(pb_package_files *files, size_t test, pb_context *ctx)
{
    const pb_package *package = files->package;
    bool *existed = files->tests[test].existed;
    return check_writable(&existed[PB_INPUT_FILE],
                          pb_package_test_path(package, test, PB_INPUT_FILE, ctx),
                          package->force || pb_package_holds_input(package, test, ctx), ctx) &&
           check_writable(&existed[PB_ANSWER_FILE],
                          pb_package_test_path(package, test, PB_ANSWER_FILE, ctx), package->force,
                          ctx);
}

bool pb_package_files_open(pb_package_files *files, const pb_package *package, pb_context *ctx)
{
    *files = (pb_package_files){package, .earlier.package = package};
    bool ok = (files->tests = PB_NEW(pb_package_test, package->count, ctx)) != NULL, exists;
    for (size_t test = package->shard; ok && test < package->count; test += package->shards)
        ok = check_test(files, test, ctx);
    return ok &&
           check_writable(&exists, pb_package_manifest_path(package, ctx), package->force, ctx) &&
           pb_package_parts_plan(&files->parts, package, ctx) &&
           make_folders(package, package->layout->sample_folder, ctx) &&
           make_folders(package, package->layout->folder, ctx) &&
           (!package->force || pb_earlier_run_find(&files->earlier, ctx));
}

void pb_package_files_clear(pb_package_files *files, pb_context *ctx)
{
    pb_earlier_run_clear(&files->earlier, ctx);
    pb_package_parts_clear(&files->parts, ctx);
    pb_free(files->tests, ctx);
}

static void begin(pb_package_files *files)
{
    if (!atomic_exchange(&files->has_begun, true))
        pb_earlier_run_retire(&files->earlier);
}

bool pb_package_files_write(pb_package_files *files, size_t test, pb_input input,
                            const pb_text *output, pb_context *ctx)
{
    const pb_package *package = files->package;
    begin(files);
    files->tests[test].is_written = true;
    return (pb_package_holds_input(package, test, ctx) ||
            write_to(pb_package_test_path(package, test, PB_INPUT_FILE, ctx), input.bytes,
                     input.length, ctx)) &&
           write_to(pb_package_test_path(package, test, PB_ANSWER_FILE, ctx),
                    pb_text_string(output), output->length, ctx);
}

/* What another shard may write is that shard's to remove. */
static bool remove_surplus(pb_package_files *files, size_t count, pb_context *ctx)
{
    const pb_package *package = files->package;
    pb_earlier_run *earlier = &files->earlier;
    begin(files);
    for (size_t i = 0; i < package->given->count; i++)
        if (!pb_earlier_run_spare(earlier, package->given->items[i].name, ctx))
            return false;
    for (size_t test = 0; test < count; test++) {
        bool is_left_out =
            test % package->shards == package->shard && !files->tests[test].is_written;
        for (pb_test_part part = PB_INPUT_FILE; part <= PB_ANSWER_FILE; part++) {
            if (is_left_out && !files->tests[test].existed[part])
                continue;
            pb_text path = pb_package_test_path(package, test, part, ctx);
            bool ok =
                !path.failed && (is_left_out ? pb_earlier_run_leave_out(earlier, path.bytes, ctx)
                                             : pb_earlier_run_spare(earlier, path.bytes, ctx));
            pb_text_clear(&path);
            if (!ok)
                return false;
        }
    }
    return pb_earlier_run_remove(earlier, ctx);
}

static bool write_parts(pb_package_files *files, pb_context *ctx)
{
    bool ok = true;
    for (size_t i = 0; ok && i < files->parts.count; i++) {
        pb_package_part *part = &files->parts.items[i];
        ok = part->is_written = make_folders(files->package, part->name, ctx) &&
                                write_to(pb_package_path(files->package, part->name, ctx),
                                         part->content.bytes, part->content.length, ctx);
    }
    return ok;
}

bool pb_package_files_finish(pb_package_files *files, size_t count, const pb_text *manifest,
                             pb_context *ctx)
{
    const pb_package *package = files->package;
    bool ok =
        write_parts(files, ctx) && (!package->force || remove_surplus(files, count, ctx)) &&
        write_to(pb_package_manifest_path(package, ctx), manifest->bytes, manifest->length, ctx);
    if (ok && package->force)
        pb_earlier_run_forget(package, ctx->limits);
    return ok;
}

void pb_package_files_abandon(const pb_package_files *files)
{
    pb_context fresh; /* the other may have run out of memory */
    pb_context_init(&fresh, (pb_limits){.memory = UINT64_MAX});
    for (size_t test = 0; test < files->package->count; test++)
        for (pb_test_part part = PB_INPUT_FILE; part <= PB_ANSWER_FILE; part++)
            if (files->tests[test].is_written && !files->tests[test].existed[part])
                remove_file(pb_package_test_path(files->package, test, part, &fresh));
    for (size_t i = 0; i < files->parts.count; i++)
        if (files->parts.items[i].is_written && !files->parts.items[i].existed)
            remove_file(pb_package_path(files->package, files->parts.items[i].name, &fresh));
    pb_context_clear(&fresh);
}
