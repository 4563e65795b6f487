#include "cli/package/earlier_run.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/package/manifest.h"

typedef enum { NO_MANIFEST, CURRENT, RETIRED } manifest_kind;

static bool skip_word(const char **name, const char *word)
{
    bool is_there = strncmp(*name, word, strlen(word)) == 0;
    *name += is_there ? strlen(word) : 0;
    return is_there;
}

/* A dot and digits, or else 0. */
static unsigned long skip_number(const char **name)
{
    size_t digits = **name == '.' ? strspn(*name + 1, "0123456789") : 0;
    unsigned long number = digits ? strtoul(*name + 1, NULL, 10) : 0;
    *name += digits ? digits + 1 : 0;
    return number;
}

/* A name is [.]manifest[.K][.stale[.N]].json. */
static manifest_kind kind_of_name(unsigned long *shard, const char *name)
{
    skip_word(&name, ".");
    if (!skip_word(&name, "manifest"))
        return NO_MANIFEST;
    *shard = skip_number(&name);
    bool is_retired = skip_word(&name, ".stale");
    if (is_retired)
        skip_number(&name);
    return strcmp(name, ".json") != 0 ? NO_MANIFEST : is_retired ? RETIRED : CURRENT;
}

static void clear_manifests(pb_earlier_manifests *manifests, pb_context *ctx)
{
    for (size_t i = 0; i < manifests->count; i++)
        pb_text_clear(&manifests->items[i].path);
    pb_free(manifests->items, ctx);
}

/* By their names alone. */
static bool list_manifests(pb_earlier_manifests *manifests, manifest_kind kind,
                           const pb_package *package, pb_context *ctx)
{
    DIR *folder = opendir(package->folder);
    if (!folder)
        return pb_refuse_file("read", package->folder, errno, ctx);
    for (const struct dirent *entry; !pb_failed(ctx) && (entry = readdir(folder));) {
        pb_earlier_manifest manifest;
        if (kind_of_name(&manifest.shard, entry->d_name) != kind)
            continue;
        manifest.path = pb_package_path(package, entry->d_name, ctx);
        if (manifest.path.failed || !PB_PUSH(*manifests, manifest, ctx))
            pb_text_clear(&manifest.path);
    }
    closedir(folder);
    return !pb_failed(ctx);
}

/* Returns false to stop, with or without a failure. */
typedef bool file_visitor(void *data, const char *path, pb_context *ctx);

/* Whether it is a manifest, and the visitor, if there is one, has passed all its files. */
static bool visit_manifest(const pb_earlier_manifest *manifest, file_visitor *visit, void *data,
                           const pb_package *package, pb_context *ctx)
{
    pb_text files = pb_text_empty(ctx);
    bool is_manifest = false;
    bool ok = pb_manifest_read_files(&files, &is_manifest, manifest->path.bytes, package, ctx) &&
              is_manifest;
    for (size_t at = 0; ok && visit && at < files.length; at += strlen(files.bytes + at) + 1)
        ok = visit(data, files.bytes + at, ctx);
    pb_text_clear(&files);
    return ok;
}

static bool visit_files(manifest_kind kind, file_visitor *visit, void *data,
                        const pb_package *package, pb_context *ctx)
{
    pb_earlier_manifests manifests = {0};
    list_manifests(&manifests, kind, package, ctx);
    for (size_t i = 0; !pb_failed(ctx) && i < manifests.count; i++)
        visit_manifest(&manifests.items[i], visit, data, package, ctx);
    clear_manifests(&manifests, ctx);
    return !pb_failed(ctx);
}

bool pb_earlier_run_find(pb_earlier_run *run, pb_context *ctx)
{
    const pb_package *package = run->package;
    pb_earlier_manifests *found = &run->replaced;
    size_t kept = 0;
    list_manifests(found, CURRENT, package, ctx);
    for (size_t i = 0; i < found->count; i++) {
        unsigned long shard = found->items[i].shard;
        if (!pb_failed(ctx) &&
            (shard == 0 || shard == package->shard + 1 || shard > package->shards) &&
            visit_manifest(&found->items[i], NULL, NULL, package, ctx))
            found->items[kept++] = found->items[i];
        else
            pb_text_clear(&found->items[i].path);
    }
    found->count = kept;
    return !pb_failed(ctx);
}

static void clear_set(pb_file_set *set, pb_context *ctx)
{
    pb_keys_clear(&set->paths, ctx);
    pb_keys_clear(&set->identities, ctx);
}

void pb_earlier_run_clear(pb_earlier_run *run, pb_context *ctx)
{
    clear_manifests(&run->replaced, ctx);
    clear_set(&run->spared, ctx);
    pb_keys_clear(&run->left_out, ctx);
}

/* Under a name that is free. Another shard may have been first. */
static void retire(const pb_earlier_manifest *manifest, const char *folder)
{
    char path[PATH_MAX], shard[24] = "", copy[24] = "";
    if (manifest->shard)
        snprintf(shard, sizeof shard, ".%lu", manifest->shard);
    struct stat status;
    for (unsigned long number = 2;; number++) {
        if (snprintf(path, sizeof path, "%s/.manifest%s.stale%s.json", folder, shard, copy) >=
            (int)sizeof path)
            return;
        if (lstat(path, &status) != 0)
            break;
        snprintf(copy, sizeof copy, ".%lu", number);
    }
    rename(manifest->path.bytes, path);
}

void pb_earlier_run_retire(const pb_earlier_run *run)
{
    for (size_t i = 0; i < run->replaced.count; i++)
        retire(&run->replaced.items[i], run->package->folder);
}

static bool add_key(pb_keys *keys, pb_key key, pb_context *ctx)
{
    uint32_t number;
    return pb_keys_intern(&number, keys, key, pb_key_hash(key), ctx);
}

static bool has_key(const pb_keys *keys, pb_key key)
{
    return pb_keys_find(keys, key) != UINT32_MAX;
}

static pb_key key_of_path(const char *path)
{
    return (pb_key){(const uint8_t *)path, strlen(path)};
}

/* Empty if there is no such file. */
static pb_key key_of_identity(uint64_t identity[2], const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (pb_key){0};
    identity[0] = status.st_dev;
    identity[1] = status.st_ino;
    return (pb_key){(const uint8_t *)identity, 2 * sizeof *identity};
}

static bool add_to_set(void *data, const char *path, pb_context *ctx)
{
    pb_file_set *set = data;
    uint64_t words[2];
    pb_key identity = key_of_identity(words, path);
    return add_key(&set->paths, key_of_path(path), ctx) &&
           (!identity.length || add_key(&set->identities, identity, ctx));
}

static bool is_in_set(const pb_file_set *set, const char *path)
{
    if (has_key(&set->paths, key_of_path(path)))
        return true;
    uint64_t words[2];
    pb_key identity = key_of_identity(words, path);
    return identity.length && has_key(&set->identities, identity);
}

bool pb_earlier_run_spare(pb_earlier_run *run, const char *path, pb_context *ctx)
{
    return add_to_set(&run->spared, path, ctx);
}

bool pb_earlier_run_leave_out(pb_earlier_run *run, const char *path, pb_context *ctx)
{
    return add_key(&run->left_out, key_of_path(path), ctx);
}

static bool remove_unless_spared(void *data, const char *path, pb_context *ctx)
{
    const pb_earlier_run *run = data;
    return is_in_set(&run->spared, path) || unlink(path) == 0 || errno == ENOENT ||
           pb_refuse_file("remove", path, errno, ctx);
}

static bool remove_if_left_out(void *data, const char *path, pb_context *ctx)
{
    const pb_earlier_run *run = data;
    return !has_key(&run->left_out, key_of_path(path)) || remove_unless_spared(data, path, ctx);
}

/* In this order, a manifest that another shard hides meanwhile is not missed. */
bool pb_earlier_run_remove(pb_earlier_run *run, pb_context *ctx)
{
    return (!pb_keys_count(&run->left_out) ||
            visit_files(CURRENT, remove_if_left_out, run, run->package, ctx)) &&
           visit_files(RETIRED, remove_unless_spared, run, run->package, ctx);
}

static bool is_accounted_for(void *listed, const char *path, pb_context *ctx)
{
    (void)ctx;
    struct stat status;
    return is_in_set(listed, path) || (lstat(path, &status) != 0 && errno == ENOENT);
}

void pb_earlier_run_forget(const pb_package *package, pb_limits limits)
{
    pb_context ctx;
    pb_context_init(&ctx, limits);
    pb_earlier_manifests retired = {0};
    pb_file_set listed = {0};
    bool ok = list_manifests(&retired, RETIRED, package, &ctx) && retired.count &&
              visit_files(CURRENT, add_to_set, &listed, package, &ctx);
    for (size_t i = 0; ok && i < package->given->count; i++)
        ok = add_to_set(&listed, package->given->items[i].name, &ctx);
    for (size_t i = 0; ok && i < retired.count; i++)
        if (visit_manifest(&retired.items[i], is_accounted_for, &listed, package, &ctx))
            unlink(retired.items[i].path.bytes);
    clear_set(&listed, &ctx);
    clear_manifests(&retired, &ctx);
    pb_context_clear(&ctx);
}
