#include "built_ins/frenzy/plan.h"

#include <math.h>

/* Sizes are estimated with no more levels than this, to which longer lists are scaled down. */
enum { MODEL_LEVELS = 16 };

/* The ways to give each minion of the `kinds` a field, with order ignored. The kinds share an
 * attack and ascend in health, and `most_levels` is the most of any kind with that attack. */
static double count_multisets(const pb_frenzy_board *board, unsigned kinds, uint32_t most_levels)
{
    double ending_at[2 * MODEL_LEVELS] = {1}, total = 1;
    for (; kinds; kinds &= kinds - 1) {
        const pb_frenzy_kind *kind = &board->kinds[__builtin_ctz(kinds)];
        uint32_t levels = kind->safe - 1;
        if (most_levels > MODEL_LEVELS)
            levels = (levels * MODEL_LEVELS + most_levels - 1) / most_levels;
        for (unsigned minion = 0; minion < kind->count; minion++) {
            total = ending_at[0];
            for (uint32_t field = 1; field < 2 * levels; field++)
                total += ending_at[field] += ending_at[field - 1];
        }
    }
    return total;
}

/* In proportion to the states of a search that watches the given kinds of the full board. */
static double estimate_size(const pb_frenzy_board *board, unsigned watched)
{
    double size = 1;
    for (unsigned first = 0, end = 0; first < board->kind_count; first = end) {
        unsigned pooled = 0;
        uint32_t most_levels = 1;
        for (; end < board->kind_count && board->kinds[end].attack == board->kinds[first].attack;
             end++)
            most_levels = PB_MAX(most_levels, board->kinds[end].safe - 1);
        for (unsigned i = first; i < end; i++) {
            const pb_frenzy_kind *kind = &board->kinds[i];
            if (watched >> i & 1 || kind->health[kind->safe - 1] == PB_FRENZY_OUT_OF_REACH)
                size *= count_multisets(board, 1U << i, most_levels);
            else
                pooled |= 1U << i;
        }
        size *= count_multisets(board, pooled, most_levels);
    }
    /* Not every combination is reached, so pooling saves less than the count says. The power is
     * 7/8, by square roots since they round alike everywhere, and a float's bits depend on the
     * plan. */
    return size / sqrt(sqrt(sqrt(size)));
}

typedef struct {
    unsigned kinds;
    double size;
} pass;

/* Joins the two passes whose union is smallest beside their sum, if it is no larger than that. */
static bool join_best_pair(pass *passes, unsigned count, const pb_frenzy_board *board)
{
    double best_ratio = 1;
    unsigned kept = 0, dropped = 0;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = i + 1; j < count; j++) {
            double joined = estimate_size(board, passes[i].kinds | passes[j].kinds);
            double ratio = joined / (passes[i].size + passes[j].size);
            if (ratio <= best_ratio)
                best_ratio = ratio, kept = i, dropped = j;
        }
    }
    if (!dropped)
        return false;
    passes[kept].kinds |= passes[dropped].kinds;
    passes[kept].size = estimate_size(board, passes[kept].kinds);
    passes[dropped] = passes[count - 1];
    return true;
}

static unsigned choose_passes(pass *passes, const pb_frenzy_board *board)
{
    unsigned count = board->kind_count;
    for (unsigned kind = 0; kind < count; kind++)
        passes[kind] = (pass){1U << kind, estimate_size(board, 1U << kind)};
    while (join_best_pair(passes, count, board))
        count--;
    double total = 0;
    for (unsigned i = 0; i < count; i++) {
        total += passes[i].size;
        if (passes[i].size > passes[0].size) {
            pass largest = passes[i];
            passes[i] = passes[0];
            passes[0] = largest;
        }
    }
    unsigned all_kinds = (1U << board->kind_count) - 1;
    if (total < estimate_size(board, all_kinds))
        return count;
    passes[0].kinds = all_kinds;
    return 1;
}

bool pb_frenzy_make_plan(pb_frenzy_plan *plan, const pb_frenzy *frenzy, pb_context *ctx)
{
    pb_frenzy_board board;
    bool ok = pb_frenzy_board_init(&board, frenzy, (1U << frenzy->count) - 1, ctx);
    pass passes[PB_FRENZY_MAX_MINIONS] = {0};
    *plan = (pb_frenzy_plan){.count = ok ? choose_passes(passes, &board) : 0};
    for (unsigned i = 0; i < plan->count; i++)
        for (unsigned minion = 0; minion < frenzy->count; minion++)
            plan->watched[i] |= (passes[i].kinds >> board.kind_of_minion[minion] & 1) << minion;
    pb_frenzy_board_clear(&board, ctx);
    return ok;
}
