#include "problem/explanation.h"

#include <string.h>

#include "model/run/survey.h"

enum { SURVEYED_STATES = 1 << 20 };

typedef struct {
    pb_explanation *result;
    pb_keys identities; /* numbered as the parts are */
    pb_settler settler;
    double seconds; /* at the end of the case before */
    uint64_t work;  /* likewise */
    pb_context *ctx;
} explainer;

/* Lists the register as a part if its identity is new. */
static pb_part *find_part(explainer *e, pb_register reg)
{
    uint64_t identity = pb_register_identity(e->result->program, reg);
    pb_key key = {(const uint8_t *)&identity, sizeof identity};
    uint32_t number;
    if (!pb_keys_intern(&number, &e->identities, key, pb_key_hash(key), e->ctx) ||
        (number == e->result->parts.count &&
         !PB_PUSH(e->result->parts, ((pb_part){.role = PB_ROLE_UNUSED, .reg = reg}), e->ctx)))
        return NULL;
    return &e->result->parts.items[number];
}

static bool list_globals(explainer *e)
{
    const pb_program *program = e->result->program;
    for (size_t i = 0; i < pb_model_global_count(program); i++) {
        pb_variable_description global = pb_model_global(program, i);
        if (global.kind == PB_VARIABLE_CASE_NUMBER)
            continue;
        pb_part *part = find_part(e, global.reg);
        if (!part)
            return false;
        part->span = global.span;
        if (global.is_fixed)
            part->role = PB_ROLE_FIXED;
        else if (global.is_averaged)
            part->role = PB_ROLE_ACCUMULATOR;
    }
    return true;
}

static bool list_live_registers(explainer *e)
{
    const pb_program *program = e->result->program;
    for (size_t i = PB_FIRST_PLACE; i < program->places.count; i++) {
        const pb_place *place = &program->places.items[i];
        /* No state rests at such a place; it only serves to notice an endless loop. */
        if (program->code.items[place->instruction].operation == PB_OP_LOOP)
            continue;
        for (size_t k = 0; k < pb_list_count(program, place->live); k++) {
            pb_register reg = pb_list_items(program, place->live)[k];
            pb_part *part = find_part(e, reg);
            if (!part)
                return false;
            if (part->role == PB_ROLE_UNUSED)
                *part = (pb_part){PB_ROLE_STATE, reg, pb_keeping_span(program, reg), 0};
        }
    }
    return true;
}

static bool count_values(explainer *e, const pb_run *run)
{
    pb_explanation *result = e->result;
    pb_survey survey;
    bool ok = pb_survey_init(&survey, run, SURVEYED_STATES, NULL, e->ctx);
    for (size_t i = 0; i < result->parts.count; i++)
        result->parts.items[i].values = 0;
    for (size_t reg = 1; ok && reg < run->program->registers.count; reg++) {
        if (!survey.spreads[reg].values)
            continue;
        pb_part *part = find_part(e, (pb_register)reg);
        ok = part != NULL;
        if (ok)
            part->values += survey.spreads[reg].values;
    }
    result->surveyed = survey.size;
    pb_survey_clear(&survey, e->ctx);
    return ok;
}

static bool count_chain(void *data, const pb_case *solved, pb_context *ctx)
{
    (void)ctx; /* may be a side job's, and the explanation outlives that */
    explainer *e = data;
    pb_explanation *result = e->result;
    const pb_chain *chain = &solved->route->run->exploration.chain;
    pb_case_figures *figures = &result->cases.items[solved->number - 1];
    bool is_largest = pb_chain_size(chain) > result->cases.items[result->largest].states;
    figures->has_chain = true;
    figures->states = pb_chain_size(chain);
    figures->transitions = chain->targets.count;
    figures->structure = *pb_engine_structure(solved->route->engine);
    for (pb_state state = 0; state < figures->states; state++) {
        pb_state_kind kind = pb_chain_row(chain, state)->kind;
        figures->endings += kind == PB_STATE_END;
        figures->decisions += kind == PB_STATE_CHOOSE || kind == PB_STATE_OPPOSE;
    }
    if (!is_largest)
        return true;
    result->largest = solved->number - 1;
    return count_values(e, solved->route->run);
}

static void add_new_lines(pb_text *out, const char *lines)
{
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n") + 1;
        const char *known = pb_text_string(out);
        while (*known && strncmp(known, lines, length) != 0)
            known += strcspn(known, "\n") + 1;
        if (!*known)
            pb_text_append(out, lines, length);
    }
}

static void note_methods(pb_text *out, const pb_route *route, pb_context *ctx)
{
    pb_text methods = pb_text_empty(ctx);
    if (route->engine)
        pb_engine_describe(&methods, route->engine);
    else if (route->endless)
        pb_endless_describe(&methods, route->endless);
    else if (route->swept)
        pb_swept_describe(&methods, route->swept);
    else
        pb_text_format(&methods, "%s\n", route->method);
    if (!methods.failed)
        add_new_lines(out, pb_text_string(&methods));
    pb_text_clear(&methods);
}

static bool measure_case(void *data, const pb_case *solved, pb_context *ctx)
{
    explainer *e = data;
    double explored = pb_elapsed_seconds(ctx);
    if (!e->settler.settle(e->settler.data, solved, ctx))
        return false;
    pb_case_figures figures = {.route = solved->route->name,
                               .route_summary = solved->route->summary,
                               .exploring_seconds = explored - e->seconds,
                               .solving_seconds = pb_elapsed_seconds(ctx) - explored,
                               .work = ctx->work - e->work};
    pb_add_findings(&e->result->findings, &solved->route->findings, true);
    note_methods(&e->result->methods, solved->route, ctx);
    bool ok = PB_PUSH(e->result->cases, figures, ctx) &&
              (!solved->route->engine || count_chain(e, solved, ctx));
    e->seconds = pb_elapsed_seconds(ctx);
    e->work = ctx->work;
    return ok && !pb_failed(ctx);
}

static bool count_small_chains(explainer *e, const pb_problem *problem, pb_input input,
                               pb_solve_options options)
{
    options.needs_chain = true;
    pb_context budget;
    pb_context_init_within(&budget, e->ctx, PB_SECOND_ROUTE_STATES, PB_SECOND_ROUTE_WORK);
    pb_problem_solve(problem, input, options, count_chain, e, &budget);
    pb_context_clear(&budget);
    return pb_spend(e->ctx, 0);
}

bool pb_explain(pb_explanation *explanation, const pb_problem *problem, pb_input input,
                pb_solve_options options, pb_settler settler, pb_context *ctx)
{
    *explanation =
        (pb_explanation){.program = pb_problem_program(problem), .methods = pb_text_empty(ctx)};
    explainer e = {.result = explanation,
                   .settler = settler,
                   .seconds = pb_elapsed_seconds(ctx),
                   .work = ctx->work,
                   .ctx = ctx};
    /* This is how to ask for the chain's own figures. */
    if (options.route == PB_ROUTE_GENERAL && options.reduces == PB_REDUCE_NEVER)
        options.sweeps = PB_SWEEP_NEVER;
    bool ok = list_globals(&e) && list_live_registers(&e) &&
              pb_problem_solve(problem, input, options, measure_case, &e, ctx);
    if (ok && explanation->cases.count && !explanation->cases.items[0].has_chain)
        ok = count_small_chains(&e, problem, input, options);
    pb_keys_clear(&e.identities, ctx);
    return ok;
}

void pb_explanation_clear(pb_explanation *explanation, pb_context *ctx)
{
    pb_free(explanation->parts.items, ctx);
    pb_free(explanation->cases.items, ctx);
    pb_text_clear(&explanation->methods);
}
