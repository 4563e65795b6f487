/* A manifest may be larger than memory, so it is scanned for the few members that name files. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/package/manifest.h"

enum { DOCUMENT_DEPTH = 1, TEST_DEPTH = 3, LONGEST_TOKEN = 4096, STRING = '"', WORD = 'w' };

typedef struct {
    char text[LONGEST_TOKEN]; /* empty if it cannot be a path that `gen` wrote */
} token;

/* Returns 0 for what is not ASCII, which `gen` does not escape. */
static int read_escape(FILE *file)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    int c = getc(file);
    const char *letter = c > 0 ? strchr(letters, c) : NULL;
    if (c != 'u')
        return letter ? meanings[letter - letters] : c;
    char digits[5] = {0};
    long code = fread(digits, 1, 4, file) == 4 ? strtol(digits, NULL, 16) : 0;
    return code <= SCHAR_MAX ? (int)code : 0;
}

/* Returns STRING, WORD, a mark of punctuation or EOF. */
static int read_token(token *t, FILE *file)
{
    static const char spaces[] = " \t\r\n", ends[] = " \t\r\n{}[]:,";
    int c = getc(file);
    while (c > 0 && strchr(spaces, c))
        c = getc(file);
    if (c == EOF || strchr(ends, c))
        return c;
    size_t length = 0;
    bool is_string = c == '"', is_usable = true;
    if (is_string)
        c = getc(file);
    for (; c != EOF && (is_string ? c != '"' : !strchr(ends, c)); c = getc(file)) {
        if (is_string && c == '\\')
            c = read_escape(file);
        is_usable &= c > 0 && length + 1 < sizeof t->text;
        if (is_usable)
            t->text[length++] = (char)c;
    }
    t->text[is_usable ? length : 0] = '\0';
    if (!is_string)
        ungetc(c, file);
    return is_string ? STRING : WORD;
}

typedef struct {
    pb_text *files;
    const pb_package *package;
    bool has_version, has_layout, has_seed, is_in_tests;
    token input, answer; /* of the test that is being read */
    bool is_given, is_copied;
} reading;

static bool is(const token *t, const char *text)
{
    return strcmp(t->text, text) == 0;
}

static void read_member(reading *r, int depth, const token *key, int kind, const token *value)
{
    if (depth == DOCUMENT_DEPTH) {
        r->has_version |= is(key, "version") && kind == WORD && (is(value, "1") || is(value, "2"));
        r->has_layout |= is(key, "layout") && kind == STRING;
        r->has_seed |= is(key, "seed") && kind == STRING;
        r->is_in_tests = is(key, "tests");
    } else if (depth == TEST_DEPTH && r->is_in_tests) {
        r->is_given |= is(key, "copied");
        r->is_copied |= is(key, "copied") && kind == WORD && is(value, "true");
        if (kind == STRING && (is(key, "input_file") || is(key, "answer_file")))
            *(is(key, "input_file") ? &r->input : &r->answer) = *value;
    }
}

static bool stays_in_folder(const char *name)
{
    return *name && *name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

static void add_file(reading *r, const char *name)
{
    if (!stays_in_folder(name))
        return;
    pb_text path = pb_package_path(r->package, name, r->files->ctx);
    pb_text_append(r->files, pb_text_string(&path), path.length + 1);
    pb_text_clear(&path);
}

static void end_test(reading *r)
{
    if (r->is_given ? r->is_copied : r->has_seed)
        add_file(r, r->input.text);
    add_file(r, r->answer.text);
    r->input.text[0] = r->answer.text[0] = '\0';
    r->is_given = r->is_copied = false;
}

/* Returns whether the document ends as it should. */
static bool read_document(reading *r, FILE *file)
{
    token key = {""}, value = {""};
    int depth = 0, kind = 0;
    do {
        bool is_value = kind == ':';
        kind = read_token(is_value ? &value : &key, file);
        if (is_value)
            read_member(r, depth, &key, kind, &value);
        if (kind == '}' && depth == TEST_DEPTH)
            end_test(r);
        depth += (kind == '{' || kind == '[') - (kind == '}' || kind == ']');
    } while (kind != EOF && depth > 0 && depth < SCHAR_MAX);
    return depth == 0;
}

bool pb_manifest_read_files(pb_text *files, bool *is_manifest, const char *path,
                            const pb_package *package, pb_context *ctx)
{
    struct stat status;
    *is_manifest = false;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    FILE *file = fopen(path, "r");
    if (!file)
        return errno == ENOENT || pb_refuse_file("read", path, errno, ctx);
    size_t length = files->length;
    reading r = {.files = files, .package = package};
    *is_manifest = read_document(&r, file) && r.has_version && r.has_layout;
    if (ferror(file))
        pb_refuse_file("read", path, errno, ctx);
    fclose(file);
    if (!*is_manifest)
        pb_text_truncate(files, length);
    return !pb_failed(ctx);
}
