#include "audit/methods.h"

#include <string.h>

#include "audit/recurrence.h"
#include "base/parallel.h"
#include "engine/induced.h"
#include "engine/questions.h"

/* A product and a sum with their bounds, and the rounding of a probability. */
enum { PRODUCT_STEPS = 12, CONSTANT_STEPS = 60 };

/* An operation of a solver, with its bound and the making of its value. */
enum { SOLVER_STEPS = 100 };

typedef struct {
    pb_method_run *runs;
    pb_layout *layout;
    const pb_query *const *queries;
    size_t first, count; /* among the case's queries */
    bool has_probability, has_cycle;
} batch;

static bool applies(const batch *b, pb_audit_method method)
{
    return method < PB_BY_COMPLEMENT ||
           (method == PB_BY_COMPLEMENT ? b->has_probability : b->has_cycle);
}

static bool run_method(void *data, size_t method, unsigned worker, pb_context *ctx)
{
    (void)worker;
    const batch *b = data;
    pb_method_run *run = b->runs + method;
    if (!applies(b, method))
        return true;
    pb_recipe recipe = {.unit = run->unit, .complement = method == PB_BY_COMPLEMENT};
    if (method == PB_BY_SUMMED_PIVOTS)
        recipe.cycles = PB_CYCLES_SUMMED;
    if (method == PB_BY_SHORT_ITERATION || method == PB_BY_LONG_ITERATION) {
        recipe.cycles = PB_CYCLES_ITERATED;
        recipe.threshold = method == PB_BY_SHORT_ITERATION ? 1e-6 : 1e-12;
    }
    bool ok = pb_run_recurrence(run->quantities + b->first, &recipe, b->layout, b->queries,
                                b->count, ctx);
    run->applies = true;
    run->unit = recipe.unit;
    run->unfinished |= recipe.unfinished;
    return ok;
}

static bool pay_for(batch *b, pb_context *ctx)
{
    const pb_chain *chain = b->layout->chain;
    double factoring = 0, solving = 0, steps = 0;
    if (!pb_plan_cycles(&factoring, &solving, b->layout, ctx))
        return false;
    double pass = solving + (double)(chain->targets.count + pb_chain_size(chain));
    double products = factoring + pass * (double)pb_count_passes(chain, b->queries, b->count);
    double constants = (double)(chain->weights.count + b->count * chain->first_increment.count);
    for (size_t i = 0; i < b->count; i++)
        constants += (double)b->queries[i]->ending_count;
    for (pb_audit_method method = 0; method < (pb_audit_method)PB_FLOAT_METHODS; method++)
        steps += applies(b, method) * (PRODUCT_STEPS * products + CONSTANT_STEPS * constants);
    return pb_expect_work(ctx, steps, "the chain in every float type") &&
           pb_spend(ctx, (uint64_t)steps);
}

static bool run_batch(batch b, pb_context *ctx)
{
    b.has_cycle = b.layout->classes.count > 0;
    for (size_t i = 0; i < b.count; i++)
        b.has_probability |= b.queries[i]->statistic == PB_PROBABILITY;
    if (!pay_for(&b, ctx) || !pb_run_tasks(PB_FLOAT_METHODS, run_method, &b, ctx))
        return false;
    const pb_method_run *plain = b.runs + PB_IN_BINARY64;
    for (pb_audit_method method = 0; method < (pb_audit_method)PB_FLOAT_METHODS; method++) {
        if (applies(&b, method))
            continue;
        memcpy(b.runs[method].quantities + b.first, plain->quantities + b.first,
               b.count * sizeof(pb_rounded));
        b.runs[method].unit.underflowed |= plain->unit.underflowed;
    }
    return true;
}

/* Equations with both a cycle and a maximum have no textbook solution, so the strategy is given. */
static bool run_best_play(pb_method_run *runs, const pb_chain *chain, const pb_question *question,
                          size_t number, pb_context *ctx)
{
    const uint32_t *strategy = pb_game_strategy(question->game, ctx);
    pb_induced induced = {0};
    pb_layout layout = {0};
    const pb_query *query = &induced.query;
    bool ok = strategy && pb_induced_init(&induced, chain, &question->query, strategy, ctx) &&
              pb_layout_init(&layout, &induced.chain, ctx) &&
              run_batch((batch){runs, &layout, &query, .first = number, .count = 1}, ctx);
    pb_layout_clear(&layout, ctx);
    pb_induced_clear(&induced, ctx);
    return ok;
}

bool pb_run_methods(pb_method_run runs[PB_FLOAT_METHODS], pb_engine *engine, pb_context *ctx)
{
    size_t count = engine ? pb_engine_questions(engine)->list.count : 0;
    for (pb_audit_method method = 0; method < (pb_audit_method)PB_FLOAT_METHODS; method++)
        runs[method] = (pb_method_run){.quantities = PB_NEW(pb_rounded, count, ctx),
                                       .unit = {pb_float_type_of(pb_audit_methods[method].type),
                                                .keeps_bounds = pb_audit_methods[method].has_bound,
                                                .steps = engine ? 0 : SOLVER_STEPS},
                                       .applies = method < PB_BY_COMPLEMENT};
    if (!engine)
        return !pb_failed(ctx);
    pb_layout *layout = pb_engine_layout(engine);
    pb_question *const *questions = pb_engine_questions(engine)->list.items;
    const pb_query **queries = PB_NEW(const pb_query *, count, ctx);
    bool ok = !pb_failed(ctx);
    const pb_structure *structure = &layout->structure;
    if (layout->chain->has_decisions && (structure->cycles || structure->may_never_end)) {
        for (size_t i = 0; ok && i < count; i++)
            ok = run_best_play(runs, layout->chain, questions[i], i, ctx);
    } else if (ok && count) {
        for (size_t i = 0; i < count; i++)
            queries[i] = &questions[i]->query;
        ok = run_batch((batch){runs, layout, queries, .count = count}, ctx);
    }
    pb_free(queries, ctx);
    return ok;
}

void pb_method_runs_clear(pb_method_run runs[PB_FLOAT_METHODS], pb_context *ctx)
{
    for (pb_audit_method method = 0; method < (pb_audit_method)PB_FLOAT_METHODS; method++)
        pb_free(runs[method].quantities, ctx);
}
