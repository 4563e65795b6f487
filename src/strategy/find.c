#include "strategy/find.h"

#include "problem/planner.h"
#include "strategy/phases.h"

bool pb_find_strategy(pb_strategy *strategy, const pb_case *solved, size_t query,
                      pb_strategy_options options, pb_context *ctx)
{
    pb_engine *engine = solved->route->engine;
    const pb_layout *layout = pb_engine_layout(engine);
    *strategy = (pb_strategy){solved->route->run, &layout->components,
                              .query = pb_engine_query(engine, query)};
    pb_appraisal rough = {layout->chain, strategy->components, .query = strategy->query};
    bool ok = pb_gather_decisions(strategy, options.filter, ctx) &&
              pb_find_best_moves(strategy, &rough, ctx);
    for (size_t i = 0; ok && i < strategy->tables.count; i++)
        ok = pb_make_rules(strategy->tables.items + i, options.merges, ctx);
    ok = ok && pb_price_moves(strategy, &rough, options.form, ctx);
    pb_appraisal_clear(&rough, ctx);
    return ok;
}

void pb_strategy_clear(pb_strategy *strategy, pb_context *ctx)
{
    for (size_t i = 0; i < strategy->tables.count; i++) {
        pb_decision_table *table = strategy->tables.items + i;
        PB_FREE_EACH(ctx, table->columns.items, table->is_named.items, table->decisions.items,
                     table->cells.items, table->rules.items, table->bounds);
    }
    for (size_t i = 0; i < strategy->gains.count; i++)
        fmpq_clear(strategy->gains.items + i);
    pb_keys_clear(&strategy->phrases, ctx);
    PB_FREE_EACH(ctx, strategy->tables.items, strategy->moves.items, strategy->gains.items);
}
