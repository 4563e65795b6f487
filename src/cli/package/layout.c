#include "cli/package/layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { MOST_SHARDS = 1000000, LONGEST_NUMBER = 9 };

enum { KATTIS, KATTIS_LEGACY, POLYGON };

static const pb_judge_files JUDGES[] = {
    [KATTIS] = {"kattis", "input_validators/validator.cpp", "output_validator/checker.cpp",
                "statement/problem.en.tex", "2025-09", &JUDGES[KATTIS_LEGACY]},
    [KATTIS_LEGACY] = {"kattis", "input_validators/validator.cpp",
                       "output_validators/checker/checker.cpp", "problem_statement/problem.en.tex",
                       NULL, &JUDGES[KATTIS]},
    [POLYGON] = {"testlib", "files/validator.cpp", "files/checker.cpp", NULL, NULL, NULL},
};

/* `oj test` refuses a folder in which a file that is not hidden is no test. */
static const pb_package_layout LAYOUTS[] = {
    {"plain", "", "", NULL, ".in", ".ans", .hides_manifest = false},
    {"oj", "", "", NULL, ".in", ".out", .hides_manifest = true},
    {"kattis", "data/sample/", "data/secret/", "data/", ".in", ".ans", .judge = &JUDGES[KATTIS]},
    {"kattis-legacy", "data/sample/", "data/secret/", "data/", ".in", ".ans",
     .judge = &JUDGES[KATTIS_LEGACY]},
    {"polygon", "tests/", "tests/", "tests/", "", ".a", .needs_numbers = true,
     .judge = &JUDGES[POLYGON]},
};

static bool read_layout(pb_package *package, const pb_options *options, pb_context *ctx)
{
    const char *name = options->values[PB_OPTION_LAYOUT];
    for (size_t i = 0; i < PB_COUNT(LAYOUTS); i++) {
        package->layout = &LAYOUTS[i];
        if (!name || strcmp(name, LAYOUTS[i].name) == 0)
            return true;
    }
    return pb_refuse_option(options, PB_OPTION_LAYOUT,
                            "plain, oj, kattis, kattis-legacy or polygon", ctx);
}

static bool read_shard(pb_package *package, const pb_options *options, pb_context *ctx)
{
    const char *text = options->values[PB_OPTION_SHARD];
    package->is_sharded = text != NULL;
    package->shards = 1;
    if (!text)
        return true;
    char *end;
    unsigned long shard = strtoul(text, &end, 10);
    unsigned long shards = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || text[strspn(text, "0123456789/")] || shard < 1 || shard > shards ||
        shards > MOST_SHARDS)
        return pb_refuse_option(options, PB_OPTION_SHARD, "K/N with 1 <= K <= N <= 1000000", ctx);
    package->shard = shard - 1;
    package->shards = shards;
    return true;
}

bool pb_package_read_options(pb_package *package, const pb_options *options, pb_context *ctx)
{
    *package = (pb_package){.folder = options->values[PB_OPTION_OUT],
                            .force = pb_option_given(options, PB_OPTION_FORCE)};
    if (!package->folder || !*package->folder)
        return PB_FAIL(ctx, PB_BAD_CALL, "gen needs a folder to write into, as in --out tests");
    return read_layout(package, options, ctx) && read_shard(package, options, ctx);
}

void pb_package_clear(pb_package *package, pb_context *ctx)
{
    pb_keys_clear(&package->stems, ctx);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A file's name without its folders and without .in or .txt. */
static void add_stem(pb_text *out, const char *path)
{
    const char *name = last_name(path), *dot = strrchr(name, '.');
    bool has_suffix = dot && dot > name && (strcmp(dot, ".in") == 0 || strcmp(dot, ".txt") == 0);
    pb_text_append(out, name, has_suffix ? (size_t)(dot - name) : strlen(name));
}

static void add_number(pb_text *out, const pb_package *package, size_t test)
{
    /* Polygon's pattern is %02d, however many there are. */
    int width = package->layout->needs_numbers
                    ? 0
                    : snprintf(NULL, 0, "%zu", package->count + package->skipped_numbers);
    pb_text_format(out, "%0*zu", PB_MAX(width, 2), test + 1);
}

static bool is_name_of_input(const pb_package_layout *layout, const char *name)
{
    if (layout->needs_numbers)
        return !name[strspn(name, "0123456789")];
    const char *dot = strrchr(name, '.');
    return dot && dot > name && strcmp(dot, layout->input_suffix) == 0;
}

/* Replaces a folder's path with its real one and a slash, or with nothing if it does not exist. */
static void resolve(pb_text *folder)
{
    char *real = realpath(folder->length ? folder->bytes : ".", NULL);
    pb_text_truncate(folder, 0);
    if (real)
        pb_text_format(folder, "%s/", real);
    free(real);
}

/* Appends the stem of an input that the package has already, and nothing for another file. Only its
 * folder is resolved, since groups share tests through symbolic links. */
static void add_own_stem(pb_text *out, const pb_package *package, const char *path)
{
    const pb_package_layout *layout = package->layout;
    if (!layout->home || !is_name_of_input(layout, last_name(path)))
        return;
    pb_text home = pb_package_path(package, layout->home, out->ctx);
    pb_text folder = pb_text_empty(out->ctx);
    pb_text_append(&folder, path, (size_t)(last_name(path) - path));
    resolve(&home);
    resolve(&folder);
    if (home.length && starts_with(pb_text_string(&folder), home.bytes)) {
        pb_text_format(out, "%s%s", layout->home, folder.bytes + home.length);
        add_stem(out, path);
    }
    pb_text_clear(&home);
    pb_text_clear(&folder);
}

static bool is_given_a_sample(const pb_package *package, pb_context *ctx)
{
    bool found = false;
    for (size_t test = 0; !found && test < package->given->count; test++) {
        pb_text stem = pb_text_empty(ctx);
        add_own_stem(&stem, package, package->given->items[test].name);
        found = stem.length && starts_with(stem.bytes, package->layout->sample_folder);
        pb_text_clear(&stem);
    }
    return found;
}

static bool place_given(pb_package *package, size_t test, bool are_files, pb_context *ctx)
{
    const pb_package_layout *layout = package->layout;
    const pb_input *given = package->given->items;
    pb_text stem = pb_text_empty(ctx);
    add_own_stem(&stem, package, given[test].name);
    if (!stem.length) {
        bool is_sample = package->count > package->given->count ||
                         (test == 0 && !is_given_a_sample(package, ctx));
        pb_text_add(&stem, is_sample ? layout->sample_folder : layout->folder);
        if (are_files && !layout->needs_numbers)
            add_stem(&stem, given[test].name);
        else
            add_number(&stem, package, test);
    }
    pb_key key = {(const uint8_t *)stem.bytes, stem.length + 1};
    uint32_t first = 0;
    bool ok = !pb_failed(ctx) &&
              pb_keys_intern(&first, &package->stems, key, pb_key_hash(key), ctx) &&
              (first == test ||
               PB_FAIL(ctx, PB_BAD_CALL, "%s and %s would give tests of one name; rename one",
                       pb_quote(given[first].name).text, pb_quote(given[test].name).text));
    pb_text_clear(&stem);
    return ok;
}

bool pb_package_place_tests(pb_package *package, size_t count, const pb_sampling_given *given,
                            bool are_files, pb_context *ctx)
{
    package->count = count;
    package->given = given;
    for (size_t test = 0; test < given->count; test++)
        if (!place_given(package, test, are_files, ctx))
            return false;
    for (size_t test = 0; count > given->count && test < given->count; test++) {
        const char *name = last_name((const char *)pb_keys_get(&package->stems, test).bytes);
        size_t digits = strspn(name, "0123456789");
        size_t number = !name[digits] && digits <= LONGEST_NUMBER ? strtoul(name, NULL, 10) : 0;
        if (number > given->count + package->skipped_numbers)
            package->skipped_numbers = number - given->count;
    }
    return true;
}

/* A test in a group keeps the group's folder in its name. */
static const char *name_in(const char *stem, const pb_package_layout *layout)
{
    const char *folders[] = {layout->sample_folder, layout->folder};
    for (size_t i = 0; i < PB_COUNT(folders); i++)
        if (starts_with(stem, folders[i]))
            return stem + strlen(folders[i]);
    return stem;
}

void pb_package_name(pb_text *out, const pb_package *package, size_t test, pb_test_part part)
{
    const pb_package_layout *layout = package->layout;
    if (test < package->given->count) {
        const char *stem = (const char *)pb_keys_get(&package->stems, test).bytes;
        pb_text_add(out, part == PB_TEST_NAME ? name_in(stem, layout) : stem);
    } else {
        if (part != PB_TEST_NAME)
            pb_text_add(out, test == 0 ? layout->sample_folder : layout->folder);
        add_number(out, package, test + package->skipped_numbers);
    }
    if (part != PB_TEST_NAME)
        pb_text_add(out, part == PB_INPUT_FILE ? layout->input_suffix : layout->answer_suffix);
}

pb_text pb_package_path(const pb_package *package, const char *name, pb_context *ctx)
{
    pb_text path = pb_text_empty(ctx);
    bool has_slash = package->folder[strlen(package->folder) - 1] == '/';
    pb_text_format(&path, "%s%s%s", package->folder, has_slash ? "" : "/", name);
    return path;
}

pb_text pb_package_test_path(const pb_package *package, size_t test, pb_test_part part,
                             pb_context *ctx)
{
    pb_text path = pb_package_path(package, "", ctx);
    pb_package_name(&path, package, test, part);
    return path;
}

pb_text pb_package_manifest_path(const pb_package *package, pb_context *ctx)
{
    pb_text path =
        pb_package_path(package, package->layout->hides_manifest ? ".manifest" : "manifest", ctx);
    if (package->is_sharded)
        pb_text_format(&path, ".%zu", package->shard + 1);
    pb_text_add(&path, ".json");
    return path;
}

bool pb_package_holds_input(const pb_package *package, size_t test, pb_context *ctx)
{
    if (test >= package->given->count)
        return false;
    pb_text path = pb_package_test_path(package, test, PB_INPUT_FILE, ctx);
    bool is_same = !path.failed && pb_same_file(path.bytes, package->given->items[test].name);
    pb_text_clear(&path);
    return is_same;
}
