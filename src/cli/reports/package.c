#include "cli/reports/package.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "chain/keys.h"
#include "cli/process.h"
#include "number/float.h"
#include "number/rounding.h"

enum { MOST_SHARDS = 1000000, NEW_FOLDER_MODE = 0777 };

static const pb_package_layout LAYOUTS[] = {
    {"plain", "", "", ".in", ".ans", false, false},
    {"oj", "", "", ".in", ".out", false, false},
    {"kattis", "data/sample/", "data/secret/", ".in", ".ans", false, true},
    {"polygon", "tests/", "tests/", "", ".a", true, false},
};

static bool read_layout(pb_package *package, const pb_options *options, pb_context *ctx)
{
    const char *name = options->values[PB_OPTION_LAYOUT];
    for (size_t i = 0; i < PB_COUNT(LAYOUTS); i++) {
        package->layout = &LAYOUTS[i];
        if (!name || strcmp(name, LAYOUTS[i].name) == 0)
            return true;
    }
    return pb_refuse_option(options, PB_OPTION_LAYOUT, "plain, oj, kattis or polygon", ctx);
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

/* A file's name without its folders and without .in or .txt. */
static pb_key stem_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    bool has_suffix = dot && dot > name && (strcmp(dot, ".in") == 0 || strcmp(dot, ".txt") == 0);
    return (pb_key){(const uint8_t *)name, has_suffix ? (size_t)(dot - name) : strlen(name)};
}

void pb_package_name(pb_text *out, const pb_package *package, size_t test, pb_test_part part)
{
    const pb_package_layout *layout = package->layout;
    if (part != PB_TEST_NAME)
        pb_text_add(out, test == 0 ? layout->first_folder : layout->folder);
    if (package->keeps_names) {
        pb_key stem = stem_of(package->given->items[test].name);
        pb_text_append(out, (const char *)stem.bytes, stem.length);
    } else {
        /* Polygon's pattern is %02d, however many there are. */
        int width = layout->needs_numbers ? 0 : snprintf(NULL, 0, "%zu", package->count);
        pb_text_format(out, "%0*zu", PB_MAX(width, 2), test + 1);
    }
    if (part != PB_TEST_NAME)
        pb_text_add(out, part == PB_INPUT_FILE ? layout->input_suffix : layout->answer_suffix);
}

static pb_text path_in(const pb_package *package, const char *name, pb_context *ctx)
{
    pb_text path = pb_text_empty(ctx);
    bool has_slash = package->folder[strlen(package->folder) - 1] == '/';
    pb_text_format(&path, "%s%s%s", package->folder, has_slash ? "" : "/", name);
    return path;
}

static pb_text test_path(const pb_package *package, size_t test, pb_test_part part, pb_context *ctx)
{
    pb_text path = path_in(package, "", ctx);
    pb_package_name(&path, package, test, part);
    return path;
}

static pb_text manifest_path(const pb_package *package, pb_context *ctx)
{
    pb_text path = path_in(package, "manifest", ctx);
    if (package->is_sharded)
        pb_text_format(&path, ".%zu", package->shard + 1);
    pb_text_add(&path, ".json");
    return path;
}

bool pb_package_holds_input(const pb_package *package, size_t test, pb_context *ctx)
{
    if (!package->given->count)
        return false;
    pb_text path = test_path(package, test, PB_INPUT_FILE, ctx);
    bool is_same = !path.failed && pb_same_file(path.bytes, package->given->items[test].name);
    pb_text_clear(&path);
    return is_same;
}

/* The three functions below take over their `path`. */

static bool check_unused(pb_text path, pb_context *ctx)
{
    struct stat status;
    bool ok = !path.failed && (lstat(path.bytes, &status) != 0 ||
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
    pb_text path = path_in(package, inner, ctx);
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

static bool check_names_differ(const pb_given_inputs *given, pb_context *ctx)
{
    pb_keys names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < given->count; i++) {
        pb_key stem = stem_of(given->items[i].name);
        uint32_t first = 0;
        ok =
            pb_keys_intern(&first, &names, stem, pb_key_hash(stem), ctx) &&
            (first == i ||
             PB_FAIL(ctx, PB_BAD_CALL, "%s and %s would give tests of one name; rename one",
                     pb_quote(given->items[first].name).text, pb_quote(given->items[i].name).text));
    }
    pb_keys_clear(&names, ctx);
    return ok;
}

bool pb_package_prepare(pb_package *package, size_t count, const pb_given_inputs *given,
                        pb_context *ctx)
{
    package->count = count;
    package->given = given;
    bool ok = !package->keeps_names || check_names_differ(given, ctx);
    for (size_t test = package->shard; ok && !package->force && test < count;
         test += package->shards)
        ok = (pb_package_holds_input(package, test, ctx) ||
              check_unused(test_path(package, test, PB_INPUT_FILE, ctx), ctx)) &&
             check_unused(test_path(package, test, PB_ANSWER_FILE, ctx), ctx);
    ok = ok && (package->force || check_unused(manifest_path(package, ctx), ctx)) &&
         make_folders(package, package->layout->first_folder, ctx) &&
         make_folders(package, package->layout->folder, ctx);
    return ok;
}

bool pb_package_write_test(const pb_package *package, size_t test, pb_input input,
                           const pb_text *output, pb_context *ctx)
{
    /* An older manifest is about to become untrue. */
    if (package->force)
        remove_file(manifest_path(package, ctx));
    return (pb_package_holds_input(package, test, ctx) ||
            write_to(test_path(package, test, PB_INPUT_FILE, ctx), input.bytes, input.length,
                     ctx)) &&
           write_to(test_path(package, test, PB_ANSWER_FILE, ctx), pb_text_string(output),
                    output->length, ctx);
}

static void write_flag(pb_text *out, const char *flag, const fmpq_t tolerance)
{
    pb_text_format(out, " %s ", flag);
    pb_write_double(out, pb_nearest_double(tolerance));
}

/* For Kattis' default validator, which knows only decimals. */
static void write_validator_flags(pb_text *out, const pb_form *form)
{
    if (form->kind == PB_FORM_RESIDUE || form->kind == PB_FORM_FRACTION ||
        (!form->has_absolute && !form->has_relative))
        return;
    pb_text_add(out, "validator_flags:");
    if (form->has_absolute && form->has_relative && fmpq_equal(form->absolute, form->relative)) {
        write_flag(out, "float_tolerance", form->absolute);
    } else {
        if (form->has_absolute)
            write_flag(out, "float_absolute_tolerance", form->absolute);
        if (form->has_relative)
            write_flag(out, "float_relative_tolerance", form->relative);
    }
    pb_text_add(out, "\n");
}

/* The setter goes on to edit this file, so even --force leaves it alone. */
static bool write_problem_yaml(const pb_package *package, const pb_form *form, pb_context *ctx)
{
    pb_text path = path_in(package, "problem.yaml", ctx);
    pb_text flags = pb_text_empty(ctx), file = pb_text_empty(ctx);
    write_validator_flags(&flags, form);
    if (!path.failed && access(path.bytes, F_OK) != 0) {
        pb_text_format(&file, "validation: default\n%s", pb_text_string(&flags));
        if (!file.failed)
            pb_write_file(path.bytes, file.bytes, file.length, ctx);
    } else if (!path.failed && flags.length && pb_read_file(&file, path.bytes, ctx)) {
        pb_text_truncate(&flags, flags.length - 1);
        if (!strstr(pb_text_string(&file), flags.bytes))
            pb_print_note("note: %s is left as it is; these tests want %s",
                          pb_quote(path.bytes).text, flags.bytes);
    }
    pb_text_clear(&path);
    pb_text_clear(&flags);
    pb_text_clear(&file);
    return !pb_failed(ctx);
}

bool pb_package_finish(const pb_package *package, const pb_form *form, const pb_text *manifest,
                       pb_context *ctx)
{
    return (!package->layout->has_problem_yaml || !form ||
            write_problem_yaml(package, form, ctx)) &&
           write_to(manifest_path(package, ctx), manifest->bytes, manifest->length, ctx);
}

void pb_package_abandon(const pb_package *package)
{
    pb_context fresh; /* the other may have run out of memory */
    pb_context_init(&fresh, (pb_limits){.memory = UINT64_MAX});
    for (size_t test = package->shard; !package->force && test < package->count;
         test += package->shards) {
        if (!pb_package_holds_input(package, test, &fresh))
            remove_file(test_path(package, test, PB_INPUT_FILE, &fresh));
        remove_file(test_path(package, test, PB_ANSWER_FILE, &fresh));
    }
    pb_context_clear(&fresh);
}
