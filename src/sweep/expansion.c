/* What the forward and the backward pass share: a batch, its moves, and the layers they lead to. */
#include "sweep/sweep.h"

/* From one batch. Weights that suit a few edges of a wide draw mostly suit all, and the batch is
 * tried again with them. */
enum { MOST_NOTES = 64 };

pb_sweep *pb_sweep_new(const pb_run *run, pb_context *ctx)
{
    pb_sweep *s = PB_NEW(pb_sweep, 1, ctx);
    if (!s)
        return NULL;
    pb_key start = {run->start.items, run->start.count};
    const uint8_t *at = start.bytes;
    uint32_t number;
    s->ctx = ctx;
    s->start = (uint32_t)pb_unpack_word(&at);
    s->layers = (pb_layers){.ranking = &s->ranking, .batch = &s->stepper.w.batch, .ctx = ctx};
    if (pb_batch_stepper_init(&s->stepper, &run->prelude, ctx) &&
        pb_ranking_init(&s->ranking, run->program, &s->stepper.shapes, ctx) &&
        pb_keys_intern(&number, &s->endings, start, pb_key_hash(start), ctx))
        return s;
    pb_sweep_free(s);
    return NULL;
}

static void clear_balls(pb_balls *balls, pb_context *ctx)
{
    for (size_t i = 0; i < balls->count; i++)
        arb_clear(&balls->items[i]);
    pb_free(balls->items, ctx);
}

void pb_sweep_free(pb_sweep *s)
{
    if (!s)
        return;
    pb_context *ctx = s->ctx;
    pb_layers_clear(&s->layers);
    pb_ranking_clear(&s->ranking, ctx);
    pb_batch_stepper_clear(&s->stepper);
    pb_keys_clear(&s->endings, ctx);
    clear_balls(&s->masses, ctx);
    clear_balls(&s->gains, ctx);
    PB_FREE_EACH(ctx, s->batches.items, s->key.items, s);
}

bool pb_is_ending(const pb_sweep *s, uint32_t shape)
{
    const pb_program *program = s->ranking.program;
    return s->stepper.shapes.list.items[shape].place == program->code.items[program->end].place;
}

void pb_load_batch(pb_sweep *s)
{
    pb_begin_batch(&s->stepper, s->size);
    s->origin = (pb_states){s->layer->shape, pb_layer_cells(&s->layers, s->layer, s->slots)};
    s->batch_count++;
}

static pb_mask lanes_that_stay(pb_sweep *s, const pb_batch_move *edge)
{
    pb_mask same = edge->mask;
    size_t count = s->stepper.shapes.list.items[edge->target].cell_count;
    for (size_t cell = 0; same.count && cell < count; cell++)
        same = pb_mask_where(&s->stepper.w.batch, same, edge->cells[cell], s->origin.cells[cell],
                             PB_EQUAL);
    return same;
}

static pb_column rank_edge(pb_sweep *s, pb_batch_move *edge)
{
    pb_batch *batch = &s->stepper.w.batch;
    pb_states to = {edge->target, edge->cells};
    uint32_t stage = pb_stage_of(&s->ranking, to.shape);
    pb_batch_require(batch, stage >= s->layer->stage);
    if (stage > s->layer->stage)
        return pb_rank_states(&s->ranking, batch, to, NULL, edge->mask);
    pb_column rise = pb_rank_states(&s->ranking, batch, to, &s->origin, edge->mask);
    pb_batch_move behind = *edge;
    behind.mask = pb_mask_where(batch, edge->mask, rise, pb_constant_column(1), PB_LESS);
    if (behind.mask.count && to.shape == s->origin.shape) {
        pb_mask staying = lanes_that_stay(s, &behind);
        s->has_loops |= staying.count > 0;
        edge->mask = pb_mask_without(batch, edge->mask, staying);
        behind.mask = pb_mask_without(batch, behind.mask, staying);
    }
    if (behind.mask.count && s->misordered++ < MOST_NOTES)
        pb_ranking_note(&s->ranking, batch, to, s->origin, pb_first_lane(behind.mask), s->ctx);
    return rise;
}

void pb_expand_batch(pb_sweep *s)
{
    pb_batch *batch = &s->stepper.w.batch;
    pb_find_moves(&s->stepper, s->origin.shape, s->origin.cells);
    pb_batch_move *moves = s->stepper.moves.items;
    size_t count = s->stepper.moves.count;
    s->ranks = PB_TAKE(pb_column, count, batch);
    s->has_loops = false;
    s->misordered = 0;
    s->moves += count;
    for (size_t i = 0; i < count; i++) {
        if (moves[i].kind == PB_MOVE_EDGE) {
            s->edges += moves[i].mask.count;
            s->ranks[i] = rank_edge(s, &moves[i]);
        }
    }
    /* A state that has no way out is a trap. */
    pb_mask leaving = {0};
    for (size_t i = 0; s->has_loops && i < count; i++)
        if (moves[i].kind == PB_MOVE_EDGE)
            leaving = pb_mask_union(batch, leaving, moves[i].mask);
    pb_batch_require(batch, !s->has_loops || leaving.count == batch->size);
}

int64_t pb_base_rank(const pb_sweep *s, uint32_t shape)
{
    return pb_stage_of(&s->ranking, shape) == s->layer->stage ? s->layer->rank : 0;
}

pb_mask pb_next_rank(int64_t *rank, pb_batch *batch, pb_column ranks, pb_mask *left)
{
    int32_t first = pb_column_at(ranks, pb_is_constant(ranks) ? 0 : pb_first_lane(*left));
    pb_mask taken = pb_mask_where(batch, *left, ranks, pb_constant_column(first), PB_EQUAL);
    *left = pb_mask_without(batch, *left, taken);
    *rank = first;
    return taken;
}

/* What is done once for a batch costs as much as many lanes. */
bool pb_sweep_spend(pb_sweep *s)
{
    enum { INSTRUCTION_STEPS = 12, MOVE_STEPS = 30, BATCH_STEPS = 200 };
    enum { PASS_STEPS = 7, LANES_IN_A_STEP = 32 };
    pb_workspace *w = &s->stepper.w;
    s->pass_steps += w->batch.passes * (PASS_STEPS + w->batch.width / LANES_IN_A_STEP);
    w->batch.passes = 0;
    uint64_t steps = w->machine.calc.steps + INSTRUCTION_STEPS * s->stepper.instructions +
                     MOVE_STEPS * s->moves + BATCH_STEPS * s->batch_count + s->pass_steps +
                     s->edges / 4;
    uint64_t more = steps - s->steps_spent;
    s->steps_spent = steps;
    return pb_spend(s->ctx, more);
}
