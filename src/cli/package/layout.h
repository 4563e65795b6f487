/* Where each judge wants the files that `gen` writes, and what they are called. */
#ifndef PB_CLI_PACKAGE_LAYOUT_H
#define PB_CLI_PACKAGE_LAYOUT_H

#include "cli/sampling.h"

/* Where a judge wants what is no test. */
typedef struct pb_judge_files {
    const char *protocol, *validator, *checker;
    /* Only for Kattis, whose legacy format has no version. */
    const char *statement, *version;
    const struct pb_judge_files *other_version;
} pb_judge_files;

typedef struct {
    const char *name;
    const char *sample_folder, *folder; /* of the first test, and of the others */
    const char *home; /* a given input anywhere below it stays where it is; or NULL */
    const char *input_suffix, *answer_suffix;
    bool needs_numbers; /* given inputs do not keep their names */
    bool hides_manifest;
    const pb_judge_files *judge; /* NULL for tests alone */
} pb_package_layout;

typedef struct {
    const char *folder;
    const pb_package_layout *layout;
    const pb_problem *problem; /* the caller sets these two */
    const pb_form_override *override;
    bool force;
    size_t shard, shards; /* the first is 0 */
    bool is_sharded;
    size_t count;                   /* of tests in all shards, at most */
    const pb_sampling_given *given; /* are the first tests, and the generated ones follow */
    size_t skipped_numbers;         /* that given inputs have for names */
    pb_keys stems;                  /* of the given inputs: their tests' paths without a suffix */
} pb_package;

typedef enum { PB_INPUT_FILE, PB_ANSWER_FILE, PB_TEST_NAME } pb_test_part;

/* Reads --out, --layout, --force and --shard. */
bool pb_package_read_options(pb_package *package, const pb_options *options, pb_context *ctx);
void pb_package_clear(pb_package *package, pb_context *ctx);

/* Borrows `given`, whose names are paths if `are_files`. */
bool pb_package_place_tests(pb_package *package, size_t count, const pb_sampling_given *given,
                            bool are_files, pb_context *ctx);

/* Appends the test's name, or the path of one of its files within the package. */
void pb_package_name(pb_text *out, const pb_package *package, size_t test, pb_test_part part);

/* These paths begin with the package's folder. */
pb_text pb_package_path(const pb_package *package, const char *name, pb_context *ctx);
pb_text pb_package_test_path(const pb_package *package, size_t test, pb_test_part part,
                             pb_context *ctx);
pb_text pb_package_manifest_path(const pb_package *package, pb_context *ctx);

/* Whether a given input is the very file that its test has, which is then left as it is. */
bool pb_package_holds_input(const pb_package *package, size_t test, pb_context *ctx);

#endif
