/* Writes C++: lines, literals, and the fixed parts of a program, which are the files of runtime/.
 */
#ifndef PB_EXPORT_SOURCE_H
#define PB_EXPORT_SOURCE_H

#include "model/script.h"
#include "model/values/value.h"

/* The start of every exported program, by which it is told from a setter's own. */
#define PB_EXPORT_HEADING "// Written by probity"

/* Appends the heading, the file PROTOCOL_ROLE.cpp, and before that what it includes and the
 * `headers`, which end with NULL. The problem's own `part` comes last. */
bool pb_source_assemble(pb_text *out, const pb_script *script, const char *protocol,
                        const char *role, const char *const *headers, const pb_text *part,
                        pb_context *ctx);

/* Ends the line, and indents the next. */
void pb_source_line(pb_text *out, int depth);

void pb_source_string(pb_text *out, const char *bytes, size_t count);

/* Appends the bytes of a model's text that has no answers in it. */
void pb_add_text_bytes(pb_text *out, pb_value text);

/* A decimal if its digits end, and otherwise p/q. */
void pb_source_number(pb_text *out, const fmpq_t number);

#endif
