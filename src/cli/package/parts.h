/* The files of a package besides its tests: the exported programs, and for Kattis the metadata and
 * a statement to begin with. What a setter has written is never overwritten. */
#ifndef PB_CLI_PACKAGE_PARTS_H
#define PB_CLI_PACKAGE_PARTS_H

#include "cli/package/layout.h"

typedef struct {
    const char *name; /* within the package */
    pb_text content;
    bool existed, is_written;
} pb_package_part;

/* All zeros is none. */
typedef PB_VECTOR(pb_package_part) pb_package_parts;

/* Composes the files that are to be written, and has a note for each program that is not. */
bool pb_package_parts_plan(pb_package_parts *parts, const pb_package *package, pb_context *ctx);
void pb_package_parts_clear(pb_package_parts *parts, pb_context *ctx);

#endif
