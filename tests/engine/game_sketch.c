#include "engine/game_sketch.h"

#include "support/testing.h"

/* The query weighs one cell and must ignore the other. */
static const uint32_t counted_cell = 3, ignored_cell = 1;

static uint32_t add_update(pb_chain *chain, int amount, pb_context *ctx)
{
    uint32_t update = PB_NO_UPDATE;
    pb_increment increments[] = {{ignored_cell, {7, 1}}, {counted_cell, {amount, 1}}};
    if (amount)
        assert_ok(pb_chain_add_update(&update, chain, increments, PB_COUNT(increments), ctx), ctx);
    return update;
}

static void add_state(pb_chain *chain, const sketch_state *state, pb_context *ctx)
{
    fmpz weights[MOST_MOVES];
    uint32_t updates[MOST_MOVES], row;
    pb_state targets[MOST_MOVES];
    for (uint32_t k = 0; k < state->count; k++) {
        weights[k] = state->kind == PB_STATE_CHANCE ? state->moves[k].weight : 1;
        updates[k] = add_update(chain, state->moves[k].update, ctx);
        targets[k] = state->moves[k].target;
    }
    assert_ok(pb_chain_add_row(&row, chain, state->kind, weights, updates, state->count, ctx), ctx);
    assert_ok(pb_chain_add_state(chain, row, targets, ctx), ctx);
}

void build_game(built_game *built, const sketch *plan, pb_context *ctx)
{
    bool is_probability = plan->statistic == PB_PROBABILITY;
    *built = (built_game){.endings = PB_NEW(pb_state, plan->size, ctx),
                          .values = PB_NEW(fmpq, plan->size, ctx)};
    assert_ok(built->endings && built->values && pb_chain_init(&built->chain, ctx), ctx);
    size_t count = 0;
    for (pb_state s = 0; s < plan->size; s++) {
        const sketch_state *state = &plan->states[s];
        add_state(&built->chain, state, ctx);
        if (state->kind == PB_STATE_END && (is_probability ? state->value > 0 : state->value)) {
            built->endings[count] = s;
            fmpq_set_si(&built->values[count++], is_probability ? plan->scale : state->value,
                        plan->scale);
        }
    }
    fmpq_set_si(built->factor, 1, plan->scale);
    built->query =
        (pb_query){plan->statistic, plan->goal,      count,         built->endings,
                   built->values,   !is_probability, &counted_cell, .factors = built->factor};
    assert_ok(pb_chain_components(&built->components, &built->chain, ctx), ctx);
    built->game = pb_game_new(&built->chain, &built->components, &built->query, ctx);
}

void clear_game(built_game *built, pb_context *ctx)
{
    pb_game_free(built->game, ctx);
    pb_components_clear(&built->components, ctx);
    pb_chain_clear(&built->chain, ctx);
    pb_free(built->endings, ctx);
    pb_free(built->values, ctx);
}
