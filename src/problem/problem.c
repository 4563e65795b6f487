#include "problem/problem.h"

#include <string.h>

#include "base/file.h"
#include "base/stream.h"
#include "base/suggest.h"
#include "model/limits.h"
#include "model/lint/lint.h"
#include "model/run/text_reader.h"
#include "problem/planner.h"

enum { NAME_WIDTH = 60 };

struct pb_problem {
    pb_program program;
    pb_program *solver;          /* or NULL */
    const pb_built_in *built_in; /* or NULL */
};

static bool build_solver(pb_problem *problem, pb_context *ctx)
{
    problem->solver = PB_NEW(pb_program, 1, ctx);
    return problem->solver && pb_solver_build(problem->solver, &problem->program, ctx) &&
           pb_lint(problem->solver, ctx);
}

pb_problem *pb_problem_from_text(const char *name, const char *text, size_t length, pb_context *ctx)
{
    pb_problem *problem = PB_NEW(pb_problem, 1, ctx);
    if (!problem || (pb_program_build(&problem->program, name, text, length, ctx) &&
                     pb_lint(&problem->program, ctx) &&
                     (!pb_model_has_solver(&problem->program) || build_solver(problem, ctx))))
        return problem;
    pb_problem_free(problem, ctx);
    return NULL;
}

pb_problem *pb_problem_as_written(const pb_problem *problem, pb_context *ctx)
{
    pb_problem *copy = PB_NEW(pb_problem, 1, ctx);
    if (!copy)
        return NULL;
    copy->built_in = problem->built_in;
    if (pb_program_build_as_written(&copy->program, pb_model_script(&problem->program), ctx) &&
        (!problem->solver || build_solver(copy, ctx)))
        return copy;
    pb_problem_free(copy, ctx);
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
           pb_decode_text(text, ctx);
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
    if (!problem)
        return;
    if (problem->solver)
        pb_program_clear(problem->solver, ctx);
    pb_free(problem->solver, ctx);
    pb_program_clear(&problem->program, ctx);
    pb_free(problem, ctx);
}

const pb_program *pb_problem_program(const pb_problem *problem)
{
    return &problem->program;
}

const pb_program *pb_problem_solver(const pb_problem *problem)
{
    return problem->solver;
}

const pb_program *pb_problem_reader(const pb_problem *problem)
{
    return problem->solver ? problem->solver : &problem->program;
}

bool pb_problem_is_built_in(const pb_problem *problem)
{
    return problem->built_in != NULL;
}

const char *pb_problem_source(const pb_problem *problem)
{
    return pb_model_script(&problem->program)->text;
}

bool pb_problem_reads_input(const pb_problem *problem)
{
    return pb_model_item_count(&problem->program) > 0;
}

static pb_route route_for(const pb_problem *problem, pb_solve_options options)
{
    return (pb_route){&problem->program, problem->solver, problem->built_in, .options = options};
}

bool pb_problem_has_second_route(const pb_problem *problem, pb_solve_options options)
{
    pb_route route = route_for(problem, options);
    return pb_planner_has_second_route(&route);
}

typedef struct {
    const pb_problem *problem;
    pb_solve_options options;
    pb_case_visitor *visit;
    void *data;
    pb_foresight foresight;
    pb_precedent precedent;
} solving;

static const char *endless_note(const pb_route *route)
{
    return route->has_decisions
               ? "under some play the process may never end; such runs count as false in a "
                 "probability"
               : "the process may never end; such runs count as false in a probability, and "
                 "prob(true) is the chance that it ends";
}

static bool solve_case(void *data, pb_run *run, pb_context *ctx)
{
    solving *s = data;
    pb_route route = route_for(s->problem, s->options);
    route.run = run;
    route.precedent = s->precedent;
    pb_printout printout;
    if (!pb_planner_open(&printout, &route, s->options.form ? &s->foresight : NULL, ctx))
        return false;
    s->precedent = route.precedent;
    pb_case solved = {.number = run->number,
                      .printout = &printout,
                      .note = route.may_never_end ? endless_note(&route) : NULL,
                      .route = &route};
    bool ok = s->visit(s->data, &solved, ctx);
    if (!ok && !s->problem->built_in && !route.endless)
        pb_explain_solving(run, ctx);
    pb_planner_close(&printout, &route, ctx);
    return ok;
}

static bool read_cases(solving *s, const pb_program *program, pb_input input, pb_run_visitor *visit,
                       pb_context *ctx)
{
    pb_text_reader reader;
    bool ok = pb_text_reader_init(&reader, program, input.name, input.bytes, input.length, ctx);
    reader.reader.unchecked = s->options.unchecked;
    ok = ok && pb_read_cases(program, &reader.reader, visit, s, ctx);
    pb_text_reader_clear(&reader, ctx);
    return ok;
}

bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx)
{
    solving s = {problem, options, visit, data, .foresight.override = options.form};
    pb_route route = route_for(problem, options);
    const pb_program *program = pb_planner_program(&route, ctx);
    /* A slip in the last case should not have to wait for the chains of the others. */
    bool reads_twice = program == &problem->program && pb_model_cases(program) != PB_ONE_CASE;
    bool ok = program && (!reads_twice || read_cases(&s, program, input, NULL, ctx)) &&
              read_cases(&s, program, input, solve_case, ctx);
    pb_arithmetic_clear(&s.foresight.arithmetic, ctx);
    return ok;
}
