/* Answers are kept as text, a sheet for each form, and read back as the type that is asked for. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "number/float.h"
#include "number/parse.h"

static void free_sheet(pb_sheet *sheet, pb_context *ctx)
{
    pb_text_clear(&sheet->form);
    pb_text_clear(&sheet->values);
    pb_text_clear(&sheet->output);
    pb_free(sheet->entries.items, ctx);
    pb_free(sheet, ctx);
}

void pb_api_forget_answers(probity *handle)
{
    handle->solver_is_admitted = false;
    while (handle->sheets) {
        pb_sheet *sheet = handle->sheets;
        handle->sheets = sheet->next;
        free_sheet(sheet, &handle->ctx);
    }
}

typedef struct {
    pb_sheet *sheet;
    pb_form_override override;
    pb_form form; /* of the case at hand */
} filling;

/* One answer that has no such form does not cost the others theirs. */
static bool add_entry(pb_sheet *sheet, const pb_case *solved, size_t index, const pb_form *form,
                      pb_context *ctx)
{
    pb_text *values = &sheet->values;
    pb_sheet_entry entry = {.case_number = solved->number, .start = values->length};
    entry.exists = pb_printout_write_answer(values, solved->printout, index, form, ctx);
    if (entry.exists) {
        size_t start = sheet->output.length;
        pb_text_append(&sheet->output, values->bytes + entry.start, values->length - entry.start);
        pb_fill_field(&sheet->output, start, solved->printout->answers.items[index].width);
    } else if (ctx->failure == PB_NO_ANSWER) {
        char reason[PB_MESSAGE_SIZE];
        memcpy(reason, ctx->message, sizeof reason);
        pb_recover(ctx, PB_NO_ANSWER);
        pb_text_truncate(values, entry.start);
        pb_text_add(values, reason);
    }
    pb_text_repeat(values, '\0', 1);
    return !pb_failed(ctx) && PB_PUSH(sheet->entries, entry, ctx);
}

static bool add_case(void *data, const pb_case *solved, pb_context *ctx)
{
    filling *f = data;
    const pb_printout *printout = solved->printout;
    const char *text = pb_text_string(&printout->text);
    pb_form_override_apply(&f->form, &printout->form, &f->override);
    size_t written = 0;
    for (size_t i = 0; i < printout->answers.count; i++) {
        size_t offset = printout->answers.items[i].offset;
        pb_text_append(&f->sheet->output, text + written, offset - written);
        written = offset;
        if (!add_entry(f->sheet, solved, i, &f->form, ctx))
            return false;
    }
    pb_text_append(&f->sheet->output, text + written, printout->text.length - written);
    if (solved->note)
        f->sheet->note = solved->note;
    return !pb_failed(ctx);
}

static bool fill_sheet(pb_sheet *sheet, probity *handle, const char *form_name)
{
    pb_context *ctx = &handle->ctx;
    sheet->form = sheet->values = sheet->output = pb_text_empty(ctx);
    pb_text_add(&sheet->form, form_name ? form_name : "");
    filling f = {sheet, .override.sets_format = form_name != NULL};
    pb_form_init(&f.override.form);
    pb_form_init(&f.form);
    bool ok = !sheet->form.failed &&
              (!form_name || pb_form_parse(&f.override.form, form_name, ctx)) &&
              pb_api_solve(handle, &f.override, add_case, &f);
    pb_form_clear(&f.override.form);
    pb_form_clear(&f.form);
    return ok;
}

static bool is_in_form(const pb_sheet *sheet, const char *form)
{
    return form ? sheet->form.length && strcmp(sheet->form.bytes, form) == 0 : !sheet->form.length;
}

static const pb_sheet *find_sheet(probity *handle, const char *form)
{
    pb_sheet *sheet = handle->sheets;
    while (sheet && !is_in_form(sheet, form))
        sheet = sheet->next;
    if (!sheet) {
        sheet = pb_api_ready(handle) ? PB_NEW(pb_sheet, 1, &handle->ctx) : NULL;
        if (!sheet)
            return NULL;
        if (!fill_sheet(sheet, handle, form)) {
            free_sheet(sheet, &handle->ctx);
            return NULL;
        }
        sheet->next = handle->sheets;
        handle->sheets = sheet;
    }
    pb_api_set_message(handle, sheet->note);
    return sheet;
}

/* Every sheet numbers the answers alike. A double is the cheapest form that every problem has. */
static const pb_sheet *any_sheet(probity *handle)
{
    const pb_sheet *kept = handle->sheets;
    if (!kept)
        return find_sheet(handle, "double");
    pb_api_set_message(handle, kept->note);
    return kept;
}

static const pb_sheet_entry *find_entry(const pb_sheet *sheet, size_t answer, pb_context *ctx)
{
    if (sheet && answer >= sheet->entries.count)
        pb_record_failure(ctx, PB_BAD_CALL, "there is no answer %zu: the count is %zu, from 0",
                          answer, sheet->entries.count);
    return sheet && !pb_failed(ctx) ? &sheet->entries.items[answer] : NULL;
}

static const char *value_of(const pb_sheet *sheet, size_t answer, pb_context *ctx)
{
    const pb_sheet_entry *entry = find_entry(sheet, answer, ctx);
    if (!entry)
        return NULL;
    const char *text = sheet->values.bytes + entry->start;
    if (entry->exists)
        return text;
    pb_record_failure(ctx, PB_NO_ANSWER, "%s", text);
    return NULL;
}

static const char *find_value(probity *handle, size_t answer, const char *form, const void *result)
{
    pb_context *ctx = &handle->ctx;
    return pb_api_given(result, "result", ctx) ? value_of(find_sheet(handle, form), answer, ctx)
                                               : NULL;
}

probity_status probity_answer_count(probity *handle, size_t *count)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    const pb_sheet *sheet = pb_api_given(count, "count", &handle->ctx) ? any_sheet(handle) : NULL;
    if (sheet)
        *count = sheet->entries.count;
    return pb_api_leave(handle);
}

probity_status probity_answer_case(probity *handle, size_t answer, size_t *case_number)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    pb_context *ctx = &handle->ctx;
    const pb_sheet_entry *entry = pb_api_given(case_number, "case_number", ctx)
                                      ? find_entry(any_sheet(handle), answer, ctx)
                                      : NULL;
    if (entry)
        *case_number = entry->case_number;
    return pb_api_leave(handle);
}

probity_status probity_fraction(probity *handle, size_t answer, mpq_t value)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    const char *text = find_value(handle, answer, "fraction", value);
    if (text)
        mpq_set_str(value, text, 10);
    return pb_api_leave(handle);
}

probity_status probity_residue(probity *handle, size_t answer, uint64_t modulus, uint64_t *value)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    char form[32];
    snprintf(form, sizeof form, "mod:%" PRIu64, modulus);
    const char *text = find_value(handle, answer, form, value);
    if (text)
        *value = strtoull(text, NULL, 10);
    return pb_api_leave(handle);
}

probity_status probity_double(probity *handle, size_t answer, double *value)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    const char *text = find_value(handle, answer, "double", value);
    fmpq_t digits;
    fmpq_init(digits);
    if (text && pb_parse_number(digits, text, strlen(text), &handle->ctx))
        *value = pb_nearest_double(digits);
    fmpq_clear(digits);
    return pb_api_leave(handle);
}

probity_status probity_digits(probity *handle, size_t answer, const char *form, const char **text)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    const char *value = find_value(handle, answer, form, text);
    if (value)
        *text = value;
    return pb_api_leave(handle);
}

probity_status probity_output(probity *handle, const char *form, const char **text)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    pb_context *ctx = &handle->ctx;
    const pb_sheet *sheet = pb_api_given(text, "text", ctx) ? find_sheet(handle, form) : NULL;
    bool whole = sheet != NULL;
    for (size_t i = 0; whole && i < sheet->entries.count; i++)
        whole = value_of(sheet, i, ctx) != NULL;
    if (whole)
        *text = pb_text_string(&sheet->output);
    return pb_api_leave(handle);
}
