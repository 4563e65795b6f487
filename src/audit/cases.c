/* Reads an input once more, to see where its cases stand and what values they have. */
#include <math.h>

#include "audit/examine.h"
#include "model/run/run.h"
#include "model/run/text_reader.h"

typedef struct {
    pb_text_reader text; /* first, so that the methods find the rest */
    const pb_reader_methods *plain;
    pb_record *record;
    size_t cases, wanted, start;
} spy;

static bool note_number(fmpq_t number, pb_reader *self, const pb_request *request, pb_context *ctx)
{
    spy *s = (spy *)self;
    if (!s->plain->number(number, self, request, ctx))
        return false;
    double *size = s->record->magnitudes + request->item_number;
    if (s->cases == s->wanted || s->cases == 0)
        *size = fmax(*size, fabs(fmpq_get_d(number)));
    return true;
}

static void note_start(bool *more, pb_reader *self, pb_context *ctx)
{
    spy *s = (spy *)self;
    s->plain->next_case(more, self, ctx);
    s->start = self->progress;
    s->cases++;
}

static bool note_end(void *data, pb_run *run, pb_context *ctx)
{
    (void)run, (void)ctx;
    spy *s = data;
    return PB_PUSH(s->record->cases, ((pb_case_bounds){s->start, s->text.reader.progress}),
                   s->record->owner);
}

bool pb_survey_cases(pb_record *record, const pb_audit_options *options, pb_context *ctx)
{
    const pb_program *program = pb_problem_reader(options->problem);
    const pb_trial *trial = record->trials + (options->solution ? PB_BY_SOLUTION : PB_IN_BINARY64);
    pb_input input = pb_sample_input(&record->sample);
    spy s = {.record = record, .wanted = PB_MAX(trial->place.case_number, 1)};
    record->magnitudes = PB_NEW(double, pb_model_item_count(program) + 1, record->owner);
    bool ok = pb_text_reader_init(&s.text, program, input.name, input.bytes, input.length, ctx) &&
              record->magnitudes;
    if (ok) {
        s.plain = s.text.reader.methods;
        pb_reader_methods methods = *s.plain;
        methods.number = note_number;
        methods.next_case = note_start;
        methods.integer = NULL;
        s.text.reader.methods = &methods;
        s.text.reader.unchecked = options->solving.unchecked;
        ok = pb_read_cases(program, &s.text.reader, note_end, &s, ctx);
    }
    pb_text_reader_clear(&s.text, ctx);
    return ok;
}
