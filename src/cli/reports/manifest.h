/* The manifest of a run of `gen`, and its notes about the inputs that it replaced. */
#ifndef PB_CLI_REPORTS_MANIFEST_H
#define PB_CLI_REPORTS_MANIFEST_H

#include "base/json.h"
#include "cli/reports/package.h"

/* All zeros is a test that nothing is known about. Its texts belong to the call's context. */
typedef struct {
    pb_text entry;    /* its object, once it has an answer */
    pb_text refusals; /* an object for each input that it passed over */
    pb_text first_refusal;
    size_t refusal_count;
    pb_failure first_failure;
} pb_test_record;

void pb_test_record_clear(pb_test_record *record);

/* Writes a test's entry up to where pb_list_forms goes on, and the rest. */
pb_json pb_manifest_begin_entry(pb_text *entry, const pb_package *package, size_t test);
void pb_manifest_end_entry(pb_json *json, pb_input input, const pb_text *output);

bool pb_manifest_add_refusal(pb_test_record *record, const pb_package *package, size_t test,
                             pb_input input, const pb_context *budget, pb_context *ctx);

/* `generating` is NULL for given inputs. */
void pb_manifest_write(pb_text *out, const pb_package *package, const char *problem,
                       const pb_generator_options *generating, const pb_test_record *records);

#endif
