#include "problem/problem.h"

#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "model/check/check.h"
#include "model/limits.h"
#include "model/run/text_reader.h"
#include "problem/built_ins.h"
#include "problem/route.h"

enum { NAME_WIDTH = 60 };

struct pb_problem {
    pb_program program;
    const pb_built_in *built_in; /* or NULL */
};

pb_problem *pb_problem_from_text(const char *name, const char *text, size_t length, pb_context *ctx)
{
    pb_problem *problem = PB_NEW(pb_problem, 1, ctx);
    if (!problem || pb_program_build(&problem->program, name, text, length, ctx))
        return problem;
    pb_problem_free(problem, ctx);
    return NULL;
}

/* Stops where even UTF-16 would be too long, since the path may be that of a huge input. */
static bool read_model(pb_text *text, const char *path, pb_context *ctx)
{
    const size_t most = (size_t)2 * PB_MAX_SOURCE_BYTES + 2;
    return pb_read_file_start(text, path, most + 1, ctx) &&
           (text->length <= most ||
            PB_FAIL(ctx, PB_LIMIT_SIZE, "%s passes the limit of %d bytes for a model", path,
                    PB_MAX_SOURCE_BYTES)) &&
           pb_decode_file(text, path, ctx);
}

static pb_problem *open_model(const char *path, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    pb_problem *problem = read_model(&text, path, ctx)
                              ? pb_problem_from_text(path, pb_text_string(&text), text.length, ctx)
                              : NULL;
    pb_text_clear(&text);
    return problem;
}

static pb_problem *open_built_in(const char *name, pb_context *ctx)
{
    pb_suggestion near;
    pb_suggestion_init(&near, name, strlen(name));
    for (const pb_built_in *built_in = pb_built_ins; built_in->name; built_in++) {
        if (strcmp(name, built_in->name) == 0) {
            pb_problem *problem =
                pb_problem_from_text(name, built_in->model, strlen(built_in->model), ctx);
            if (problem)
                problem->built_in = built_in;
            return problem;
        }
        pb_suggestion_offer(&near, built_in->name, strlen(built_in->name));
    }
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, name, strlen(name), NAME_WIDTH);
    pb_record_failure(ctx, PB_BAD_CALL, "unknown problem '%s'; ", pb_text_string(&shown));
    if (near.best)
        pb_extend_failure(ctx, "did you mean %s?", near.best);
    else
        pb_extend_failure(ctx, "the built-ins are duel, frenzy and race, and the path of a model "
                               "has a '/' or a '.' in it");
    pb_text_clear(&shown);
    return NULL;
}

pb_problem *pb_problem_open(const char *name, pb_context *ctx)
{
    return strpbrk(name, "/.") ? open_model(name, ctx) : open_built_in(name, ctx);
}

void pb_problem_free(pb_problem *problem, pb_context *ctx)
{
    if (problem)
        pb_program_clear(&problem->program, ctx);
    pb_free(problem, ctx);
}

const pb_program *pb_problem_program(const pb_problem *problem)
{
    return &problem->program;
}

const char *pb_problem_source(const pb_problem *problem)
{
    return problem->program.tree.script.text;
}

void pb_problem_warning(pb_text *out, const pb_problem *problem)
{
    pb_write_warning(out, &problem->program.tree);
}

bool pb_problem_reads_input(const pb_problem *problem)
{
    return problem->program.items.count > 0;
}

bool pb_problem_has_solver(const pb_problem *problem)
{
    return problem->built_in != NULL;
}

typedef struct {
    const pb_built_in *solver; /* or NULL for the general engine */
    pb_case_visitor *visit;
    void *data;
    pb_run_explorer *explore;
} solving;

static bool ask_engine(void *engine, const pb_query *query, pb_context *ctx)
{
    return pb_engine_ask(engine, query, ctx);
}

static const char *endless_note(const pb_route *route)
{
    return route->engine && route->run->exploration.chain.has_decisions
               ? "under some play the process may never end; such runs count as false in a "
                 "probability"
               : "the process may never end; such runs count as false in a probability, and "
                 "prob(true) is the chance that it ends";
}

/* Destroys the source. */
static bool answer(const solving *s, pb_route *route, pb_source source, bool may_never_end,
                   pb_context *ctx)
{
    pb_printout printout;
    pb_case solved = {.number = route->run->number,
                      .printout = &printout,
                      .note = may_never_end ? endless_note(route) : NULL,
                      .route = route};
    bool ok = pb_printout_init(&printout, source, ctx) &&
              pb_run_output(&printout, route->run, (pb_asker){ask_engine, route->engine}, ctx) &&
              s->visit(s->data, &solved, ctx);
    pb_printout_clear(&printout, ctx);
    source.methods->destroy(source.self, ctx);
    return ok;
}

static bool reject_discards(const pb_run *run, pb_context *ctx)
{
    const pb_program *program = run->program;
    size_t first = 0;
    while (program->code.items[first].operation != PB_OP_DISCARD)
        first++;
    pb_script_report(ctx, PB_NO_ANSWER, &program->tree.script, program->origins.items[first]->span,
                     "`observe` discards every run, so no query has a value");
    if (program->tree.cases_kind != PB_ONE_CASE)
        pb_extend_failure(ctx, "\n  in case %zu", run->number);
    return false;
}

static bool solve_case(void *data, pb_run *run, pb_context *ctx)
{
    const solving *s = data;
    pb_route route = {.run = run, .solver_method = s->solver ? s->solver->method : NULL};
    pb_source source;
    bool may_never_end;
    if (s->solver && s->solver->open_solver(&source, &may_never_end, run, ctx))
        return answer(s, &route, source, may_never_end, ctx);
    /* An unchecked input beyond the solver's range is still the model's to answer. */
    if ((s->solver && !pb_recover(ctx, PB_BAD_INPUT)) || !s->explore(run, ctx))
        return false;
    route.engine = pb_engine_new(&run->exploration.chain, ctx);
    if (!route.engine)
        return false;
    const pb_structure *structure = pb_engine_structure(route.engine);
    if (!structure->always_discarded)
        return answer(s, &route, pb_engine_source(route.engine), structure->may_never_end, ctx);
    pb_engine_free(route.engine, ctx);
    return reject_discards(run, ctx);
}

static bool read_cases(const pb_program *program, pb_input input, bool unchecked, solving *s,
                       pb_context *ctx)
{
    pb_text_reader reader;
    bool ok = pb_text_reader_init(&reader, program, input.name, input.bytes, input.length, ctx);
    reader.reader.unchecked = unchecked;
    ok = ok && pb_read_cases(program, &reader.reader, s ? solve_case : NULL, s, ctx);
    pb_text_reader_clear(&reader, ctx);
    return ok;
}

bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx)
{
    const pb_program *program = &problem->program;
    solving s = {options.general_engine ? NULL : problem->built_in, visit, data, pb_run_explore};
    /* A slip in the last case should not have to wait for the answers to the others. */
    return (program->tree.cases_kind == PB_ONE_CASE ||
            read_cases(program, input, options.unchecked, NULL, ctx)) &&
           read_cases(program, input, options.unchecked, &s, ctx);
}

bool pb_problem_solve_explored(const pb_problem *problem, pb_input input, bool unchecked,
                               pb_run_explorer *explore, pb_case_visitor *visit, void *data,
                               pb_context *ctx)
{
    return read_cases(&problem->program, input, unchecked, &(solving){NULL, visit, data, explore},
                      ctx);
}
