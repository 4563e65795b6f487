/* The files that `gen` writes: where each judge wants them, and what may be overwritten. */
#ifndef PB_CLI_REPORTS_PACKAGE_H
#define PB_CLI_REPORTS_PACKAGE_H

#include "cli/sampling.h"

typedef struct {
    const char *name;
    const char *first_folder, *folder; /* of the first test, and of the others */
    const char *input_suffix, *answer_suffix;
    bool needs_numbers; /* given inputs do not keep their names */
    bool has_problem_yaml;
} pb_package_layout;

typedef struct {
    const char *folder;
    const pb_package_layout *layout;
    bool force;
    size_t shard, shards; /* the first is 0 */
    bool is_sharded;
    size_t count;                 /* of tests in all shards, at most */
    const pb_given_inputs *given; /* has none if the inputs are generated */
    bool keeps_names;
} pb_package;

typedef enum { PB_TEST_NAME, PB_INPUT_FILE, PB_ANSWER_FILE } pb_test_part;

/* Reads --out, --layout, --force and --shard. */
bool pb_package_read_options(pb_package *package, const pb_options *options, pb_context *ctx);

/* Refuses to go on if a file is in the way; else makes the folders. Borrows `given`. */
bool pb_package_prepare(pb_package *package, size_t count, const pb_given_inputs *given,
                        pb_context *ctx);

/* Appends the test's name, or the path of one of its files within the package. */
void pb_package_name(pb_text *out, const pb_package *package, size_t test, pb_test_part part);

/* Whether a given input is the very file that its test has, which is then left as it is. */
bool pb_package_holds_input(const pb_package *package, size_t test, pb_context *ctx);

bool pb_package_write_test(const pb_package *package, size_t test, pb_input input,
                           const pb_text *output, pb_context *ctx);

/* Writes what the judge needs to know of the form, unless that is NULL, and last the manifest. */
bool pb_package_finish(const pb_package *package, const pb_form *form, const pb_text *manifest,
                       pb_context *ctx);

/* After a failure, removes the tests that were written where no file was allowed to be. */
void pb_package_abandon(const pb_package *package);

#endif
