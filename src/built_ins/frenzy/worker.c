#include "built_ins/frenzy/block.h"

enum { STEPS_BETWEEN_CHECKS = 1 << 16 };

pb_frenzy_worker *pb_frenzy_worker_new(const pb_frenzy_board *board,
                                       const pb_frenzy_arithmetic *arithmetic, pb_context *ctx)
{
    pb_frenzy_worker *worker = PB_NEW(pb_frenzy_worker, 1, ctx);
    if (!worker)
        return NULL;
    worker->board = board;
    worker->arithmetic = arithmetic;
    worker->gathered = worker->settled = pb_frenzy_empty_table(board->key_words, arithmetic);
    worker->subtotal = PB_NEW(ulong, arithmetic->words, ctx);
    bool ok = worker->subtotal != NULL;
    for (unsigned kind = 0; ok && kind < board->kind_count; kind++) {
        size_t fields = 2 * (size_t)board->kinds[kind].waiting_flag;
        worker->roundings[kind] = PB_NEW(pb_frenzy_rounding, fields, ctx);
        ok = worker->roundings[kind] != NULL;
    }
    if (ok)
        return worker;
    pb_frenzy_worker_free(worker, ctx);
    return NULL;
}

void pb_frenzy_worker_free(pb_frenzy_worker *worker, pb_context *ctx)
{
    if (!worker)
        return;
    pb_frenzy_table_clear(&worker->gathered, ctx);
    pb_frenzy_table_clear(&worker->settled, ctx);
    for (unsigned kind = 0; kind < worker->board->kind_count; kind++)
        pb_free(worker->roundings[kind], ctx);
    pb_free(worker->subtotal, ctx);
    pb_free(worker, ctx);
}

bool pb_frenzy_spend(pb_frenzy_worker *worker, pb_context *ctx)
{
    uint64_t steps = worker->steps;
    worker->steps = 0;
    return pb_spend(ctx, steps);
}

bool pb_frenzy_flush(pb_frenzy_worker *worker, pb_frenzy_table *table, pb_context *ctx)
{
    worker->steps += worker->batch.count * pb_frenzy_term_steps(worker->board, worker->arithmetic);
    return pb_frenzy_table_add(table, &worker->batch, ctx) &&
           (worker->steps < STEPS_BETWEEN_CHECKS || pb_frenzy_spend(worker, ctx));
}
