/* The manifest of a run of `gen`, and its notes about the inputs that it replaced. */
#ifndef PB_CLI_PACKAGE_MANIFEST_H
#define PB_CLI_PACKAGE_MANIFEST_H

#include "base/json.h"
#include "cli/package/fixture.h"
#include "cli/package/layout.h"

/* All zeros is a test that nothing is known about. Its texts belong to the call's context. */
typedef struct {
    pb_text entry; /* its object, once it has an answer */
    bool is_exact;
    pb_text refusals; /* an object for each input that it passed over */
    pb_text first_refusal;
    size_t refusal_count;
    pb_failure first_failure;
} pb_manifest_record;

void pb_manifest_record_clear(pb_manifest_record *record);

/* Replaces the entry that the test had. */
bool pb_manifest_set_entry(pb_manifest_record *record, const pb_package *package, size_t test,
                           pb_input input, const pb_fixture *fixture, pb_context *ctx);

bool pb_manifest_add_refusal(pb_manifest_record *record, const pb_package *package, size_t test,
                             const pb_candidate *candidate, const pb_context *side,
                             pb_context *ctx);

/* `generating` is NULL if all inputs are given. */
void pb_manifest_write(pb_text *out, const pb_package *package, const char *problem,
                       const pb_generator_options *generating, const pb_manifest_record *records);

/* manifest_reader.c. Appends the path of each file that the manifest's run wrote, with its NUL. An
 * input that was given in its place is the setter's, and is not among them. */
bool pb_manifest_read_files(pb_text *files, bool *is_manifest, const char *path,
                            const pb_package *package, pb_context *ctx);

#endif
