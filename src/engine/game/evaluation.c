/* With few hubs, each node's value is written in terms of theirs, which leaves a tiny system and
 * touches the long numbers only a few times. Other boards go to the general solver whole. */
#include "engine/game/evaluation.h"

#include "engine/system.h"

enum { MOST_HUBS = 8 };

/* A form is (constant + the sum of coefficient[h] * value of hub h) / divisor. */
enum { DIVISOR, CONSTANT, COEFFICIENTS };

static const char task[] = "the exact value of the game";

bool pb_evaluation_init(pb_evaluation *evaluation, pb_board *board, pb_context *ctx)
{
    *evaluation = (pb_evaluation){.board = board,
                                  .gains = PB_NEW(fmpz, board->game->most_edges, ctx),
                                  .values = PB_NEW(fmpz, board->game->most_states, ctx)};
    return evaluation->gains && evaluation->values;
}

void pb_evaluation_clear(pb_evaluation *evaluation, pb_context *ctx)
{
    if (!evaluation->board)
        return;
    pb_integers_free(evaluation->gains, evaluation->board->game->most_edges, ctx);
    pb_integers_free(evaluation->values, evaluation->board->game->most_states, ctx);
    pb_integers_free(evaluation->forms.items, evaluation->forms.count, ctx);
    fmpz_clear(evaluation->denominator);
    for (size_t i = 0; i < PB_COUNT(evaluation->scratch); i++)
        fmpz_clear(evaluation->scratch[i]);
}

void pb_evaluation_edge(fmpz_t value, const pb_evaluation *evaluation, uint32_t edge)
{
    const pb_edge *taken = &evaluation->board->edges[edge];
    fmpz_mul(value, &evaluation->gains[edge], evaluation->denominator);
    if (taken->kind == PB_EDGE_INNER)
        fmpz_add(value, value, &evaluation->values[taken->target]);
}

static void weigh_gains(fmpz_t sum, const pb_evaluation *evaluation, const pb_node *node)
{
    pb_edge_range played = pb_node_played(node);
    fmpz_zero(sum);
    for (uint32_t e = played.first; e < played.end; e++)
        fmpz_addmul(sum, &evaluation->gains[e], pb_board_weight(evaluation->board, node, e));
}

static fmpz *form_of(const pb_evaluation *evaluation, uint32_t node)
{
    return evaluation->forms.items + (size_t)node * (COEFFICIENTS + evaluation->board->hub_count);
}

static void build_form(pb_evaluation *evaluation, uint32_t index)
{
    const pb_board *board = evaluation->board;
    const pb_node *node = &board->nodes[index];
    pb_edge_range played = pb_node_played(node);
    fmpz *form = form_of(evaluation, index), *factor = evaluation->scratch[0];

    fmpz_one(&form[DIVISOR]);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &board->edges[e];
        if (edge->kind == PB_EDGE_INNER && board->nodes[edge->target].hub == PB_NO_HUB)
            pb_include_divisor(&form[DIVISOR], &form_of(evaluation, edge->target)[DIVISOR]);
    }
    weigh_gains(&form[CONSTANT], evaluation, node);
    fmpz_mul(&form[CONSTANT], &form[CONSTANT], &form[DIVISOR]);
    _fmpz_vec_zero(form + COEFFICIENTS, board->hub_count);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &board->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            continue;
        const fmpz *weight = pb_board_weight(board, node, e);
        uint32_t hub = board->nodes[edge->target].hub;
        if (hub != PB_NO_HUB) {
            fmpz_addmul(&form[COEFFICIENTS + hub], weight, &form[DIVISOR]);
            continue;
        }
        const fmpz *next = form_of(evaluation, edge->target);
        fmpz_divexact(factor, &form[DIVISOR], &next[DIVISOR]);
        fmpz_mul(factor, factor, weight);
        for (uint32_t k = CONSTANT; k < COEFFICIENTS + board->hub_count; k++)
            fmpz_addmul(&form[k], &next[k], factor);
    }
    fmpz_mul(&form[DIVISOR], &form[DIVISOR], pb_board_total(board, node));
}

/* The hubs' own forms are their equations. */
static bool solve_hubs(fmpz *numerators, fmpz_t denominator, const pb_evaluation *evaluation,
                       pb_context *ctx)
{
    const pb_board *board = evaluation->board;
    if (board->hub_count == 0) {
        fmpz_one(denominator);
        return true;
    }
    if (board->hub_count == 1) {
        const fmpz *form = form_of(evaluation, board->hubs[0]);
        fmpz_set(&numerators[0], &form[CONSTANT]);
        fmpz_sub(denominator, &form[DIVISOR], &form[COEFFICIENTS]);
        return true;
    }
    /* Shallow copies, which are only read. */
    fmpz weights[MOST_HUBS * MOST_HUBS], totals[MOST_HUBS], right[MOST_HUBS];
    uint32_t columns[MOST_HUBS * MOST_HUBS];
    size_t first[MOST_HUBS + 1] = {0}, count = 0;
    for (uint32_t row = 0; row < board->hub_count; row++) {
        const fmpz *form = form_of(evaluation, board->hubs[row]);
        totals[row] = form[DIVISOR];
        right[row] = form[CONSTANT];
        for (uint32_t column = 0; column < board->hub_count; column++) {
            if (!fmpz_is_zero(&form[COEFFICIENTS + column])) {
                columns[count] = column;
                weights[count++] = form[COEFFICIENTS + column];
            }
        }
        first[row + 1] = count;
    }
    pb_system system = {board->hub_count, first, columns, weights, totals};
    return pb_system_solve_exact(numerators, denominator, &system, false, right, ctx);
}

/* Accounts for `count` numbers of about `limbs`, each worked on once. */
static bool account(const pb_evaluation *evaluation, size_t count, size_t limbs, pb_context *ctx)
{
    enum { NEGLIGIBLE_LIMBS = 1 << 16, STEPS_PER_CALL = 4 };
    return (count * limbs < NEGLIGIBLE_LIMBS ||
            pb_expect_memory((double)count * (double)limbs * sizeof(ulong), task, ctx)) &&
           pb_game_spend(evaluation->board->game, count * (STEPS_PER_CALL + limbs / 4), ctx);
}

static bool build_forms(fmpz_t common_divisor, pb_evaluation *evaluation, pb_context *ctx)
{
    const pb_board *board = evaluation->board;
    size_t width = COEFFICIENTS + board->hub_count, needed = board->size * width, limbs = 0;
    if (needed > evaluation->forms.count) {
        if (!PB_RESERVE(evaluation->forms, needed - evaluation->forms.count, ctx))
            return false;
        while (evaluation->forms.count < needed)
            fmpz_init(&evaluation->forms.items[evaluation->forms.count++]);
    }
    fmpz_one(common_divisor);
    for (uint32_t i = 0; i < board->size; i++) {
        build_form(evaluation, board->order[i]);
        const fmpz *form = form_of(evaluation, board->order[i]);
        pb_include_divisor(common_divisor, &form[DIVISOR]);
        size_t longest = PB_MAX(fmpz_size(&form[DIVISOR]), fmpz_size(&form[CONSTANT]));
        if (longest > 2 * limbs || i == 0) {
            limbs = longest;
            if (!account(evaluation, needed + board->edge_count, limbs, ctx))
                return false;
        }
    }
    return true;
}

static bool evaluate_through_hubs(pb_evaluation *evaluation, pb_context *ctx)
{
    const pb_board *board = evaluation->board;
    fmpz *factor = evaluation->scratch[0], *common_divisor = evaluation->scratch[1];
    fmpz *hub_denominator = evaluation->scratch[2], hub_values[MOST_HUBS] = {0};
    bool ok = build_forms(common_divisor, evaluation, ctx) &&
              solve_hubs(hub_values, hub_denominator, evaluation, ctx);
    for (uint32_t i = 0; ok && i < board->size; i++) {
        const fmpz *form = form_of(evaluation, i);
        fmpz *value = &evaluation->values[i];
        fmpz_mul(value, &form[CONSTANT], hub_denominator);
        for (uint32_t hub = 0; hub < board->hub_count; hub++)
            fmpz_addmul(value, &form[COEFFICIENTS + hub], &hub_values[hub]);
        if (!fmpz_equal(common_divisor, &form[DIVISOR])) {
            fmpz_divexact(factor, common_divisor, &form[DIVISOR]);
            fmpz_mul(value, value, factor);
        }
    }
    fmpz_mul(evaluation->denominator, common_divisor, hub_denominator);
    for (uint32_t hub = 0; hub < board->hub_count; hub++)
        fmpz_clear(&hub_values[hub]);
    return ok;
}

static bool evaluate_whole(pb_evaluation *evaluation, pb_context *ctx)
{
    const pb_board *board = evaluation->board;
    size_t *first = PB_NEW(size_t, board->size + 1, ctx);
    uint32_t *columns = PB_NEW(uint32_t, board->inner_count, ctx);
    fmpz *weights = PB_NEW(fmpz, board->inner_count, ctx); /* shallow copies, as are the totals */
    fmpz *totals = PB_NEW(fmpz, board->size, ctx), *right = PB_NEW(fmpz, board->size, ctx);
    bool ok = first && columns && weights && totals && right;
    if (ok)
        pb_board_list_played(first, columns, weights, board);
    for (uint32_t i = 0; ok && i < board->size; i++) {
        totals[i] = *pb_board_total(board, &board->nodes[i]);
        weigh_gains(&right[i], evaluation, &board->nodes[i]);
    }
    pb_system system = {board->size, first, columns, weights, totals};
    ok = ok &&
         pb_system_solve_exact(evaluation->values, evaluation->denominator, &system, false, right,
                               ctx) &&
         account(evaluation, board->edge_count, fmpz_size(evaluation->denominator), ctx);
    pb_free(first, ctx);
    pb_free(columns, ctx);
    pb_free(weights, ctx);
    pb_free(totals, ctx);
    pb_integers_free(right, board->size, ctx);
    return ok;
}

bool pb_evaluation_run(pb_evaluation *evaluation, pb_context *ctx)
{
    pb_board_order(evaluation->board);
    if (evaluation->board->hub_count <= MOST_HUBS)
        return evaluate_through_hubs(evaluation, ctx);
    return evaluate_whole(evaluation, ctx);
}
