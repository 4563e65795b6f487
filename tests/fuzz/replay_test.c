/* Runs each target on its stored corpus: the seeds, and whatever once broke it. */
#include <glob.h>
#include <stdlib.h>

#include "base/file.h"
#include "fuzz/targets.h"
#include "support/testing.h"

static void replay(const fuzz_target *target, pb_context *ctx)
{
    const char *root = getenv("srcdir");
    pb_text text = pb_text_empty(ctx);
    pb_text_format(&text, "%s/tests/fuzz/corpus/%s/*", root ? root : ".", target->name);
    glob_t found;
    assert_int_equal(glob(text.bytes, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        pb_text_truncate(&text, 0);
        assert_ok(pb_read_file(&text, found.gl_pathv[i], ctx), ctx);
        run_fuzz_target(target, text.bytes, text.length);
    }
    globfree(&found);
    pb_text_clear(&text);
}

static void the_corpus_breaks_no_promise(void **state)
{
    for (const fuzz_target *target = fuzz_targets; target->name; target++)
        replay(target, *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(the_corpus_breaks_no_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
