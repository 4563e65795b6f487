/* Writes the files of a package, and decides what may be overwritten. */
#ifndef PB_CLI_PACKAGE_FILES_H
#define PB_CLI_PACKAGE_FILES_H

#include "cli/package/earlier_run.h"
#include "cli/package/parts.h"

typedef struct {
    bool existed[PB_ANSWER_FILE + 1];
    bool is_written;
} pb_package_test;

typedef struct {
    const pb_package *package;
    pb_package_test *tests;
    pb_package_parts parts;
    pb_earlier_run earlier;
    atomic_bool has_begun;
} pb_package_files;

/* Refuses to go on if a file is in the way; else makes the folders. Borrows the package. `files`
 * must be cleared even if this fails. */
bool pb_package_files_open(pb_package_files *files, const pb_package *package, pb_context *ctx);
void pb_package_files_clear(pb_package_files *files, pb_context *ctx);

/* Different tests may be written side by side. */
bool pb_package_files_write(pb_package_files *files, size_t test, pb_input input,
                            const pb_text *output, pb_context *ctx);

/* Writes the files that are no tests, removes what is left of an earlier run, and last writes the
 * manifest. `count` is the number of tests in all shards. */
bool pb_package_files_finish(pb_package_files *files, size_t count, const pb_text *manifest,
                             pb_context *ctx);

/* After a failure, removes the files that were written where there was none. */
void pb_package_files_abandon(const pb_package_files *files);

#endif
