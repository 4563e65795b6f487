#include "crosscheck/certificate/recheck.h"

#include "crosscheck/certificate/confirm.h"
#include "model/run/text_reader.h"

typedef struct {
    pb_certificate certificate;
    pb_recheck_result *result;
    pb_namer namer;
} rechecker;

static bool keep_answer(pb_recheck_result *result, size_t place, mpq_srcptr exact, pb_context *ctx)
{
    enum { SIGN_AND_SLASH = 2 };
    pb_certified_answer answer = {result->cases, place, result->digits.length};
    size_t most = mpz_sizeinbase(mpq_numref(exact), 10) + mpz_sizeinbase(mpq_denref(exact), 10);
    char *digits = pb_text_extend(&result->digits, most + SIGN_AND_SLASH + 1);
    if (digits)
        mpq_get_str(digits, 10, exact);
    return digits && PB_PUSH(result->answers, answer, ctx);
}

/* False at the certificate's end, after an objection and on failure. */
static bool take_case(rechecker *r, pb_context *ctx)
{
    const pb_claimed_case *claimed = &r->certificate.current;
    pb_recheck_result *result = r->result;
    if (!pb_certificate_next_case(&r->certificate) || !pb_certificate_stands(&r->certificate))
        return false;
    result->cases++;
    result->states += claimed->states.count;
    result->edges += claimed->edges.count;
    pb_text_append(&result->output, pb_text_string(&claimed->output), claimed->output.length);
    for (size_t i = 0; i < claimed->answers.count; i++)
        if (!keep_answer(result, i + 1, &claimed->answers.items[i], ctx))
            return false;
    return !pb_failed(ctx);
}

static bool confirm_case(void *data, pb_run *run, pb_context *ctx)
{
    rechecker *r = data;
    if (!take_case(r, ctx))
        return pb_certificate_object(&r->certificate, "the input has a further case");
    bool has_output = true;
    bool ok = pb_confirm_case(&has_output, &r->certificate, run, &r->namer);
    if (!has_output && !r->result->case_without_output)
        r->result->case_without_output = r->result->cases;
    return ok;
}

static void confirm_cases(rechecker *r, const pb_program *program, pb_context *ctx)
{
    pb_certificate *c = &r->certificate;
    pb_text_reader reader;
    bool ok = pb_text_reader_init(&reader, program, "input", pb_text_string(&c->input),
                                  c->input.length, ctx);
    reader.reader.unchecked = c->unchecked;
    if (ok && pb_read_cases(program, &reader.reader, confirm_case, r, ctx) && take_case(r, ctx))
        pb_certificate_object(c, "the input has no such case");
    pb_text_reader_clear(&reader, ctx);
}

/* A well-formed certificate claims that its model answers its input. */
static void object_to_error(pb_certificate *c, pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    if (failure != PB_BAD_MODEL && failure != PB_BAD_INPUT && failure != PB_NO_ANSWER)
        return;
    char message[PB_MESSAGE_SIZE];
    memcpy(message, ctx->message, sizeof message);
    pb_recover(ctx, failure);
    if (!c->objection.length)
        pb_text_format(&c->objection, "its model gives no answer to its input:\n%s", message);
}

static void confirm_model(rechecker *r, pb_context *ctx)
{
    pb_certificate *c = &r->certificate;
    pb_program program;
    if (pb_program_build(&program, "model", pb_text_string(&c->model), c->model.length, ctx))
        confirm_cases(r, &program, ctx);
    pb_program_clear(&program, ctx);
    object_to_error(c, ctx);
}

static pb_text take_text(pb_text *text)
{
    pb_text taken = *text;
    *text = pb_text_empty(taken.ctx);
    return taken;
}

bool pb_recheck(pb_recheck_result *result, FILE *stream, const char *name, pb_recheck_scope scope,
                pb_context *ctx)
{
    *result = (pb_recheck_result){.digits = pb_text_empty(ctx), .output = pb_text_empty(ctx)};
    rechecker r = {.result = result, .namer.name = pb_text_empty(ctx)};
    pb_certificate *c = &r.certificate;
    if (pb_certificate_open(c, stream, name, scope == PB_RECHECK_MODEL, ctx) &&
        scope == PB_RECHECK_MODEL)
        confirm_model(&r, ctx);
    while (scope == PB_RECHECK_ARITHMETIC && take_case(&r, ctx))
        continue;
    bool ok = pb_certificate_finish(c);
    result->unchecked = c->unchecked;
    result->objection = take_text(&c->objection);
    result->model = take_text(&c->model);
    result->input = take_text(&c->input);
    pb_namer_clear(&r.namer);
    pb_certificate_clear(c);
    return ok;
}

void pb_recheck_result_clear(pb_recheck_result *result, pb_context *ctx)
{
    pb_text *texts[] = {&result->objection, &result->digits, &result->model, &result->input,
                        &result->output};
    for (size_t i = 0; i < PB_COUNT(texts); i++)
        pb_text_clear(texts[i]);
    pb_free(result->answers.items, ctx);
}
