#include "cli/package/parts.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/package/kattis.h"
#include "cli/process.h"
#include "export/export.h"
#include "export/source.h"

typedef struct {
    pb_package_parts *parts;
    const pb_package *package;
    pb_context *ctx;
} planning;

/* Appends nothing for a file that is not there. */
static bool read_if_there(pb_text *content, const planning *p, const char *name)
{
    pb_text path = pb_package_path(p->package, name, p->ctx);
    bool exists = !path.failed && access(path.bytes, F_OK) == 0;
    if (exists)
        pb_read_file(content, path.bytes, p->ctx);
    pb_text_clear(&path);
    return exists;
}

/* Whether the folder at the start of `name` holds anything but the rest of it and hidden files. */
static bool has_company(const planning *p, const char *name)
{
    const char *rest = strchr(name, '/') + 1;
    size_t length = strcspn(rest, "/");
    pb_text path = pb_package_path(p->package, "", p->ctx);
    pb_text_append(&path, name, (size_t)(rest - name));
    DIR *folder = path.failed ? NULL : opendir(path.bytes);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = entry->d_name[0] != '.' &&
                (strlen(entry->d_name) != length || memcmp(entry->d_name, rest, length) != 0);
    if (folder)
        closedir(folder);
    pb_text_clear(&path);
    return found;
}

/* Takes over the content. */
static void add_part(const planning *p, const char *name, pb_text content, bool exists)
{
    if (pb_failed(p->ctx) ||
        !PB_PUSH(*p->parts, ((pb_package_part){name, content, .existed = exists}), p->ctx))
        pb_text_clear(&content);
}

/* For a file that the setter goes on to edit. */
static void add_if_missing(const planning *p, const char *name,
                           void (*write)(pb_text *, const pb_package *))
{
    pb_text content = pb_text_empty(p->ctx);
    if (read_if_there(&content, p, name)) {
        pb_text_clear(&content);
        return;
    }
    write(&content, p->package);
    add_part(p, name, content, false);
}

static bool export_program(pb_text *source, const planning *p, bool is_checker)
{
    const pb_package *package = p->package;
    const char *protocol = package->layout->judge->protocol;
    if (is_checker
            ? pb_export_checker(source, package->problem, protocol, package->override, p->ctx)
            : pb_export_validator(source, package->problem, protocol, NULL, 0, p->ctx))
        return true;
    if (p->ctx->failure == PB_BAD_MODEL)
        pb_print_note("note: the package lacks its %s, which you must write: %s",
                      is_checker ? "checker" : "validator", p->ctx->message);
    pb_recover(p->ctx, PB_BAD_MODEL);
    return false;
}

/* Returns whether the package will have the exported program. */
static bool add_program(const planning *p, const char *name, bool is_checker)
{
    pb_text old = pb_text_empty(p->ctx), source = pb_text_empty(p->ctx);
    pb_text path = pb_package_path(p->package, name, p->ctx);
    bool exists = read_if_there(&old, p, name);
    bool is_setters =
        exists && strncmp(pb_text_string(&old), PB_EXPORT_HEADING, strlen(PB_EXPORT_HEADING)) != 0;
    bool has_it = !pb_failed(p->ctx) && !is_setters && export_program(&source, p, is_checker);
    bool differs = strcmp(pb_text_string(&old), pb_text_string(&source)) != 0;
    if (is_setters && !pb_failed(p->ctx))
        pb_print_note("note: %s is not probity's, and is left as it is", pb_quote(path.bytes).text);
    else if (exists && differs && !has_it && !pb_failed(p->ctx))
        pb_record_failure(p->ctx, PB_BAD_CALL, "%s is that of an earlier model; remove it",
                          pb_quote(path.bytes).text);
    else if (exists && differs && !p->package->force && !pb_failed(p->ctx))
        pb_record_failure(p->ctx, PB_BAD_CALL, "%s exists; --force overwrites it",
                          pb_quote(path.bytes).text);
    if (has_it && differs)
        add_part(p, name, source, exists);
    else
        pb_text_clear(&source);
    pb_text_clear(&old);
    pb_text_clear(&path);
    return has_it;
}

/* A judge runs one checker, and an older problem.yaml must ask for it. */
static bool add_kattis_checker(const planning *p, const pb_judge_files *judge, const pb_text *yaml)
{
    if (has_company(p, judge->checker))
        pb_print_note("note: the package has an output validator of its own, and gets no other");
    else if (yaml && !judge->version && !pb_kattis_has_value(yaml, "validation", "custom"))
        pb_print_note("note: the package gets no checker, since its problem.yaml does not say "
                      "'validation: custom'");
    else
        return add_program(p, judge->checker, true);
    return false;
}

static void plan_kattis(const planning *p)
{
    const pb_judge_files *judge = p->package->layout->judge;
    pb_text yaml = pb_text_empty(p->ctx);
    bool exists = read_if_there(&yaml, p, "problem.yaml");
    if (exists && pb_kattis_is_legacy(&yaml) != !judge->version) {
        judge = judge->other_version;
        pb_print_note("note: problem.yaml is in the %s format, so the new files are too",
                      judge->version ? judge->version : "legacy");
    }
    add_program(p, judge->validator, false);
    if (add_kattis_checker(p, judge, exists ? &yaml : NULL) && judge->version) {
        add_if_missing(p, "data/sample/test_group.yaml", pb_kattis_write_test_group);
        add_if_missing(p, "data/secret/test_group.yaml", pb_kattis_write_test_group);
    }
    add_if_missing(p, "problem.yaml", pb_kattis_write_metadata);
    if (!has_company(p, judge->statement))
        add_if_missing(p, judge->statement, pb_kattis_write_statement);
    pb_text_clear(&yaml);
}

bool pb_package_parts_plan(pb_package_parts *parts, const pb_package *package, pb_context *ctx)
{
    const pb_judge_files *judge = package->layout->judge;
    planning p = {parts, package, ctx};
    if (judge && judge->statement) {
        plan_kattis(&p);
    } else if (judge) {
        add_program(&p, judge->validator, false);
        add_program(&p, judge->checker, true);
    }
    return !pb_failed(ctx);
}

void pb_package_parts_clear(pb_package_parts *parts, pb_context *ctx)
{
    for (size_t i = 0; i < parts->count; i++)
        pb_text_clear(&parts->items[i].content);
    pb_free(parts->items, ctx);
}
