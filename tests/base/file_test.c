#include "support/testing.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_writer.h"
#include "base/stream.h"

static size_t files_here(void)
{
    DIR *folder = opendir(".");
    size_t count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    if (folder)
        closedir(folder);
    return count;
}

static void assert_contents(const char *path, const char *expected, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    assert_ok(pb_read_file(&text, path, ctx), ctx);
    assert_string_equal(pb_text_string(&text), expected);
    pb_text_clear(&text);
}

static void a_file_changes_only_when_committed(void **state)
{
    pb_context *ctx = *state;
    assert_ok(pb_write_file("answer", "old", 3, ctx), ctx);
    pb_file_writer writer;
    assert_ok(pb_file_create(&writer, "answer", ctx), ctx);
    assert_ok(pb_file_write(&writer, "dropped", 7, ctx), ctx);
    pb_file_discard(&writer);
    assert_ok(pb_file_create(&writer, "./answer", ctx), ctx);
    assert_ok(pb_file_write(&writer, "new", 3, ctx), ctx);
    assert_contents("answer", "old", ctx);
    assert_ok(pb_file_commit(&writer, ctx), ctx);
    assert_contents("answer", "new", ctx);
    assert_int_equal(files_here(), 1);
    unlink("answer");
}

static void a_failed_write_leaves_nothing(void **state)
{
    pb_context *ctx = *state;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool written = pb_write_file("answer", "too much", 8, ctx);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_failure(ctx, PB_BAD_CALL, "cannot write answer: file too large");
    assert_false(pb_write_file("missing/answer", "", 0, ctx));
    assert_failure(ctx, PB_BAD_CALL, "cannot write missing/answer: no such file");
    assert_false(pb_write_file(".", "", 0, ctx));
    assert_failure(ctx, PB_BAD_CALL, "it is a folder");
    assert_int_equal(files_here(), 0);
}

static void a_link_stays_a_link(void **state)
{
    pb_context *ctx = *state;
    assert_ok(pb_write_file("target", "old", 3, ctx), ctx);
    assert_int_equal(symlink("target", "link"), 0);
    assert_ok(pb_write_file("link", "new", 3, ctx), ctx);
    assert_contents("target", "new", ctx);
    unlink("link");
    unlink("target");
}

static void unreadable_files_are_named(void **state)
{
    pb_context *ctx = *state;
    pb_text text = pb_text_empty(ctx);
    assert_false(pb_read_file(&text, "missing", ctx));
    assert_failure(ctx, PB_BAD_CALL, "cannot read missing: no such file");
    assert_false(pb_read_file(&text, ".", ctx));
    assert_failure(ctx, PB_BAD_CALL, "cannot read .: it is a folder");
    ctx->limits.memory = 1 << 20;
    assert_false(pb_read_file(&text, "/dev/zero", ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "--max-memory");
    pb_text_clear(&text);
}

static void assert_decoded(const char *bytes, size_t count, const char *expected, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    pb_text_append(&text, bytes, count);
    assert_ok(pb_decode_text(&text, ctx), ctx);
    assert_string_equal(pb_text_string(&text), expected);
    assert_int_equal(text.length, strlen(expected));
    pb_text_clear(&text);
}

static void marked_text_becomes_utf8(void **state)
{
    pb_context *ctx = *state;
    assert_decoded("x", 1, "x", ctx);
    assert_decoded("\xEF\xBB\xBFx", 4, "x", ctx);
    assert_decoded("\xFF\xFE", 2, "", ctx);
    assert_decoded("\xFF\xFE\x12\x22x\0", 6, "\xE2\x88\x92x", ctx);
    assert_decoded("\xFE\xFF\xD8\x3C\xDF\xB2", 6, "\xF0\x9F\x8E\xB2", ctx);
    assert_decoded("\xFF\xFEx\0y", 5, "x\uFFFD", ctx);
    assert_decoded("\xFF\xFE\x3C\xD8x\0\r\0", 8, "\uFFFDx\n", ctx);
}

int main(void)
{
    char folder[] = "file_test.XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        context_test(a_file_changes_only_when_committed),
        context_test(a_failed_write_leaves_nothing),
        context_test(a_link_stays_a_link),
        context_test(unreadable_files_are_named),
        context_test(marked_text_becomes_utf8),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return chdir("..") == 0 && rmdir(folder) == 0 ? failures : EXIT_FAILURE;
}
