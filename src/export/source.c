#include "export/source.h"

#include <string.h>

#include "number/rounding.h"

static const struct {
    const char *name, *text;
} RUNTIME[] = {
#include "export/runtime.inc"
};

typedef struct {
    pb_text includes, code;
    bool is_taken[PB_COUNT(RUNTIME)];
} assembly;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t line_length(const char *text)
{
    return strcspn(text, "\n") + 1;
}

/* The file whose name the text starts with, or the number of files. */
static size_t find_file(const char *text)
{
    size_t file = 0;
    while (file < PB_COUNT(RUNTIME) && !starts_with(text, RUNTIME[file].name))
        file++;
    return file;
}

static void add_include(assembly *a, const char *line)
{
    const char *known = pb_text_string(&a->includes);
    while (*known && strncmp(known, line, line_length(line)) != 0)
        known += line_length(known);
    if (!*known)
        pb_text_append(&a->includes, line, line_length(line));
}

static void add_line(pb_text *code, const char *line)
{
    if (*line != '\n' || (code->length > 1 && code->bytes[code->length - 2] != '\n'))
        pb_text_append(code, line, line_length(line));
}

/* A file follows those that it includes. Other includes go to the top, unless they are under #if.
 */
static void take_file(assembly *a, size_t file)
{
    static const char include[] = "#include ";
    if (a->is_taken[file])
        return;
    a->is_taken[file] = true;
    const char *line = RUNTIME[file].text;
    for (; *line && !starts_with(line, "#if"); line += line_length(line)) {
        if (!starts_with(line, include))
            continue;
        size_t other = find_file(line + sizeof include);
        if (other < PB_COUNT(RUNTIME))
            take_file(a, other);
        else
            add_include(a, line);
    }
    add_line(&a->code, "\n");
    for (const char *at = RUNTIME[file].text; *at; at += line_length(at))
        if (at >= line || *at != '#')
            add_line(&a->code, at);
}

static void add_heading(pb_text *out, const pb_script *script, const char *protocol,
                        const char *role)
{
    enum { NAME_WIDTH = 60 };
    const char *slash = strrchr(script->name, '/'), *name = slash ? slash + 1 : script->name;
    pb_text_format(out, PB_EXPORT_HEADING ": the %s of ", role);
    pb_text_excerpt(out, name, strlen(name), NAME_WIDTH);
    pb_text_format(out,
                   ", in C++17, for the %s protocol.\n"
                   "// The problem's own part is at the end, in `namespace probity::problem`.\n",
                   protocol);
}

bool pb_source_assemble(pb_text *out, const pb_script *script, const char *protocol,
                        const char *role, const char *const *headers, const pb_text *part,
                        pb_context *ctx)
{
    char name[sizeof "testlib_validator.cpp"];
    snprintf(name, sizeof name, "%s_%s.cpp", protocol, role);
    size_t program = find_file(name);
    if (program == PB_COUNT(RUNTIME))
        return PB_FAIL(ctx, PB_BAD_CALL, "there is no %s for the protocol %s", role, protocol);
    assembly a = {pb_text_empty(ctx), pb_text_empty(ctx), {0}};
    /* testlib.h must precede the standard headers. */
    if (strcmp(protocol, "testlib") == 0)
        add_include(&a, "#include \"testlib.h\"\n");
    for (; *headers; headers++)
        take_file(&a, find_file(*headers));
    take_file(&a, program);
    add_heading(out, script, protocol, role);
    pb_text_format(out,
                   "%s\n%s\nnamespace probity::problem {\n\n%s\n} // namespace probity::problem\n",
                   pb_text_string(&a.includes), pb_text_string(&a.code), pb_text_string(part));
    pb_text_clear(&a.includes);
    pb_text_clear(&a.code);
    return !pb_failed(ctx);
}

void pb_source_line(pb_text *out, int depth)
{
    enum { INDENT = 4 };
    pb_text_add(out, "\n");
    pb_text_repeat(out, ' ', (size_t)depth * INDENT);
}

void pb_source_string(pb_text *out, const char *bytes, size_t count)
{
    pb_text_add(out, "\"");
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool makes_trigraph = byte == '?' && i && bytes[i - 1] == '?';
        /* In a package of Kattis', {{name}} stands for a constant. */
        if (byte < ' ' || byte > '~' || (byte == '{' && i && bytes[i - 1] == '{'))
            pb_text_format(out, "\\%03o", byte);
        else
            pb_text_format(out, "%s%c", byte == '"' || byte == '\\' || makes_trigraph ? "\\" : "",
                           byte);
    }
    pb_text_add(out, "\"");
}

void pb_add_text_bytes(pb_text *out, pb_value text)
{
    const pb_object *bytes = pb_object_of(text);
    for (size_t i = 0; i < bytes->count; i++)
        pb_text_repeat(out, (char)pb_small_of(bytes->items[i]), 1);
}

void pb_source_number(pb_text *out, const fmpq_t number)
{
    pb_decimal decimal;
    pb_decimal_init(&decimal);
    slong places = pb_split_denominator(decimal.digits, number);
    if (fmpz_is_one(decimal.digits)) {
        pb_round_to_places(&decimal, number, places, false);
        pb_write_compact(out, &decimal);
    } else {
        pb_write_fraction(out, number);
    }
    pb_decimal_clear(&decimal);
}
