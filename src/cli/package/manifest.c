#include "cli/package/manifest.h"

#include <inttypes.h>

enum {
    MANIFEST_VERSION = 2,
    ITEM_DEPTH = 2, /* in an array in the document */
};

void pb_manifest_record_clear(pb_manifest_record *record)
{
    pb_text *texts[] = {&record->entry, &record->refusals, &record->first_refusal};
    for (size_t i = 0; i < PB_COUNT(texts); i++)
        if (texts[i]->ctx)
            pb_text_clear(texts[i]);
}

/* Tests are answered in any order, so each writes its items apart from the document. */
static pb_json begin_item(pb_text *items)
{
    pb_json json = {.out = items, .depth = ITEM_DEPTH, .has_items = items->length > 0};
    pb_json_begin_object(&json, NULL);
    return json;
}

static void insert_items(pb_json *json, const pb_text *items)
{
    if (!items->length)
        return;
    pb_text_add(json->out, json->has_items ? "," : "");
    pb_text_append(json->out, items->bytes, items->length);
    json->has_items = true;
}

static void list_name(pb_json *json, const char *key, const pb_package *package, size_t test,
                      pb_test_part part)
{
    pb_text name = pb_text_empty(json->out->ctx);
    pb_package_name(&name, package, test, part);
    pb_json_string(json, key, name.bytes);
    json->out->failed |= name.failed;
    pb_text_clear(&name);
}

static void list_text(pb_json *json, const char *key, const char *bytes, size_t length)
{
    if (length <= PB_LONGEST_LISTED_TEXT)
        pb_json_bytes(json, key, bytes, length);
    else
        pb_json_null(json, key);
}

bool pb_manifest_set_entry(pb_manifest_record *record, const pb_package *package, size_t test,
                           pb_input input, const pb_fixture *fixture, pb_context *ctx)
{
    if (!record->entry.ctx)
        record->entry = pb_text_empty(ctx);
    pb_text_truncate(&record->entry, 0);
    record->is_exact = fixture->is_exact;
    pb_json json = begin_item(&record->entry);
    list_name(&json, "name", package, test, PB_TEST_NAME);
    list_name(&json, "input_file", package, test, PB_INPUT_FILE);
    list_name(&json, "answer_file", package, test, PB_ANSWER_FILE);
    if (test < package->given->count)
        pb_json_bool(&json, "copied", !pb_package_holds_input(package, test, ctx));
    pb_json_bool(&json, "exact", fixture->is_exact);
    if (fixture->has_answers) {
        pb_json_begin_array(&json, "answers");
        insert_items(&json, &fixture->answers);
        pb_json_end_array(&json);
    } else {
        pb_json_null(&json, "answers");
    }
    list_text(&json, "input", input.bytes, input.length);
    list_text(&json, "output", pb_text_string(&fixture->output), fixture->output.length);
    pb_json_end_object(&json);
    return !pb_failed(ctx);
}

bool pb_manifest_add_refusal(pb_manifest_record *record, const pb_package *package, size_t test,
                             const pb_candidate *candidate, const pb_context *side, pb_context *ctx)
{
    pb_failure failure = side->failure;
    if (record->refusal_count++ == 0) {
        record->first_failure = failure;
        record->refusals = record->first_refusal = pb_text_empty(ctx);
        pb_candidate_describe(&record->first_refusal, candidate, side);
    }
    pb_json json = begin_item(&record->refusals);
    list_name(&json, "name", package, test, PB_TEST_NAME);
    list_text(&json, "input", candidate->input.bytes, candidate->input.length);
    pb_json_string(&json, "reason",
                   failure == PB_NO_ANSWER      ? "no_answer"
                   : failure == PB_LIMIT_STATES ? "states"
                   : failure == PB_LIMIT_WORK   ? "work"
                                                : "size");
    pb_json_end_object(&json);
    return !pb_failed(ctx);
}

void pb_manifest_write(pb_text *out, const pb_package *package, const char *problem,
                       const pb_generator_options *generating, const pb_manifest_record *records)
{
    pb_json json = pb_json_document(out, MANIFEST_VERSION);
    pb_json_string(&json, "problem", problem);
    pb_json_string(&json, "layout", package->layout->name);
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, generating ? generating->seed : 0);
    pb_json_string(&json, "seed", generating ? seed : NULL);
    pb_json_integer(&json, "count", (int64_t)package->count);
    pb_json_begin_array(&json, "set");
    for (size_t i = 0; generating && i < generating->narrowing_count; i++)
        pb_json_string(&json, NULL, generating->narrowings[i]);
    pb_json_end_array(&json);
    pb_json_integer(&json, "shard", (int64_t)package->shard + 1);
    pb_json_integer(&json, "shards", (int64_t)package->shards);
    pb_json_begin_array(&json, "tests");
    for (size_t test = 0; test < package->count; test++)
        insert_items(&json, &records[test].entry);
    pb_json_end_array(&json);
    pb_json_begin_array(&json, "replaced");
    for (size_t test = 0; test < package->count; test++)
        insert_items(&json, &records[test].refusals);
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}
