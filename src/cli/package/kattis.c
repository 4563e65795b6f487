#include "cli/package/kattis.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "export/export.h"
#include "model/description.h"

/* The words of the model's file name, in letters and digits that need no escape anywhere. */
static void write_title(pb_text *out, const pb_package *package)
{
    const char *path = pb_model_script(pb_problem_program(package->problem))->name;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t start = out->length;
    for (size_t i = 0, length = strcspn(name, "."); i < length; i++) {
        if (!pb_is_letter(name[i]) && !pb_is_digit(name[i]))
            continue;
        bool starts_word = i == 0 || !(pb_is_letter(name[i - 1]) || pb_is_digit(name[i - 1]));
        pb_text_format(out, "%s%c", starts_word && out->length > start ? " " : "",
                       starts_word ? toupper((unsigned char)name[i]) : name[i]);
    }
    pb_text_add(out, out->length > start ? "" : "Problem");
}

/* Of version 8, from the FNV-1a hash of the model, so that every shard and machine agrees. */
static void write_uuid(pb_text *out, const char *source)
{
    const pb_uint128 prime = ((pb_uint128)1 << 88) + 0x13B;
    pb_uint128 hash = (pb_uint128)0x6C62272E07BB0142 << 64 | 0x62B821756295C58D;
    for (; *source; source++)
        hash = (hash ^ (unsigned char)*source) * prime;
    for (const char *form = "xxxxxxxx-xxxx-8xxx-axxx-xxxxxxxxxxxx"; *form; form++) {
        pb_text_append(out, *form == 'x' ? &"0123456789abcdef"[hash & 0xF] : form, 1);
        hash >>= *form == 'x' ? 4 : 0;
    }
}

void pb_kattis_write_metadata(pb_text *out, const pb_package *package)
{
    const char *version = package->layout->judge->version;
    if (version)
        pb_text_format(out, "problem_format_version: %s\ntype: pass-fail\n", version);
    pb_text_add(out, "name: \"");
    write_title(out, package);
    pb_text_add(out, "\"\nuuid: ");
    write_uuid(out, pb_problem_source(package->problem));
    pb_text_add(out, version ? "\n" : "\nvalidation: custom\nvalidator_flags: case_sensitive\n");
}

void pb_kattis_write_test_group(pb_text *out, const pb_package *package)
{
    (void)package;
    pb_text_add(out, "output_validator_args: [case_sensitive]\n");
}

void pb_kattis_write_statement(pb_text *out, const pb_package *package)
{
    pb_text_add(out, "\\problemname{");
    write_title(out, package);
    pb_text_add(out, "}\n\n% Tell the story here.\n\n\\section*{Input}\n\n");
    pb_export_input_section(out, package->problem);
    pb_text_add(out, "\n\\section*{Output}\n\n% Say here what is to be printed.\n");
    pb_export_output_section(out, package->problem, package->override);
}

bool pb_kattis_has_value(const pb_text *yaml, const char *key, const char *start)
{
    for (const char *line = pb_text_string(yaml); line; line = strchr(line, '\n')) {
        line += strspn(line, "\n\"'");
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        const char *value = line + strlen(key);
        size_t marks = strspn(value, ": \t\"'");
        if (marks && strncmp(value + marks, start, strlen(start)) == 0)
            return true;
    }
    return false;
}

bool pb_kattis_is_legacy(const pb_text *yaml)
{
    static const char key[] = "problem_format_version";
    return !pb_kattis_has_value(yaml, key, "") || pb_kattis_has_value(yaml, key, "legacy");
}
