/* With few cutpoints, each node's value is written in terms of theirs, which leaves a tiny system
 * and touches the long numbers only a few times. Other subgames go to the engine whole. */
#include "engine/game/evaluation.h"

#include "engine/exact.h"

enum { MOST_CUTPOINTS = 8 };

/* A form is (constant + the sum of coefficient[h] * value of cutpoint h) / divisor. */
enum { DIVISOR, CONSTANT, COEFFICIENTS };

static const char task[] = "the exact value of the game";

bool pb_game_evaluation_init(pb_game_evaluation *evaluation, pb_subgame *subgame, pb_context *ctx)
{
    *evaluation = (pb_game_evaluation){.subgame = subgame,
                                       .constants = PB_NEW(fmpz, subgame->game->most_edges, ctx),
                                       .values = PB_NEW(fmpz, subgame->game->most_states, ctx)};
    return evaluation->constants && evaluation->values;
}

void pb_game_evaluation_clear(pb_game_evaluation *evaluation, pb_context *ctx)
{
    if (!evaluation->subgame)
        return;
    pb_integers_free(evaluation->constants, evaluation->subgame->game->most_edges, ctx);
    pb_integers_free(evaluation->values, evaluation->subgame->game->most_states, ctx);
    pb_integers_free(evaluation->forms.items, evaluation->forms.count, ctx);
    fmpz_clear(evaluation->denominator);
    for (size_t i = 0; i < PB_COUNT(evaluation->scratch); i++)
        fmpz_clear(evaluation->scratch[i]);
}

void pb_game_evaluation_edge(fmpz_t value, const pb_game_evaluation *evaluation, uint32_t edge)
{
    const pb_subgame_edge *taken = &evaluation->subgame->edges[edge];
    fmpz_mul(value, &evaluation->constants[edge], evaluation->denominator);
    if (taken->kind == PB_EDGE_INNER)
        fmpz_add(value, value, &evaluation->values[taken->target]);
}

static void weigh_constants(fmpz_t sum, const pb_game_evaluation *evaluation,
                            const pb_subgame_node *node)
{
    pb_edge_range played = pb_subgame_played(node);
    fmpz_zero(sum);
    for (uint32_t e = played.first; e < played.end; e++)
        fmpz_addmul(sum, &evaluation->constants[e],
                    pb_subgame_weight(evaluation->subgame, node, e));
}

static fmpz *form_of(const pb_game_evaluation *evaluation, uint32_t node)
{
    return evaluation->forms.items +
           (size_t)node * (COEFFICIENTS + evaluation->subgame->cutpoint_count);
}

static void build_form(pb_game_evaluation *evaluation, uint32_t index)
{
    const pb_subgame *subgame = evaluation->subgame;
    const pb_subgame_node *node = &subgame->nodes[index];
    pb_edge_range played = pb_subgame_played(node);
    fmpz *form = form_of(evaluation, index), *factor = evaluation->scratch[0];

    fmpz_one(&form[DIVISOR]);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        if (edge->kind == PB_EDGE_INNER && subgame->nodes[edge->target].cutpoint == PB_NO_CUTPOINT)
            pb_include_divisor(&form[DIVISOR], &form_of(evaluation, edge->target)[DIVISOR]);
    }
    weigh_constants(&form[CONSTANT], evaluation, node);
    fmpz_mul(&form[CONSTANT], &form[CONSTANT], &form[DIVISOR]);
    _fmpz_vec_zero(form + COEFFICIENTS, subgame->cutpoint_count);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            continue;
        const fmpz *weight = pb_subgame_weight(subgame, node, e);
        uint32_t cutpoint = subgame->nodes[edge->target].cutpoint;
        if (cutpoint != PB_NO_CUTPOINT) {
            fmpz_addmul(&form[COEFFICIENTS + cutpoint], weight, &form[DIVISOR]);
            continue;
        }
        const fmpz *next = form_of(evaluation, edge->target);
        fmpz_divexact(factor, &form[DIVISOR], &next[DIVISOR]);
        fmpz_mul(factor, factor, weight);
        for (uint32_t k = CONSTANT; k < COEFFICIENTS + subgame->cutpoint_count; k++)
            fmpz_addmul(&form[k], &next[k], factor);
    }
    fmpz_mul(&form[DIVISOR], &form[DIVISOR], pb_subgame_total(subgame, node));
}

/* The cutpoints' own forms are their equations. */
static bool solve_cutpoints(fmpz *numerators, fmpz_t denominator,
                            const pb_game_evaluation *evaluation, pb_context *ctx)
{
    const pb_subgame *subgame = evaluation->subgame;
    if (subgame->cutpoint_count == 0) {
        fmpz_one(denominator);
        return true;
    }
    if (subgame->cutpoint_count == 1) {
        const fmpz *form = form_of(evaluation, subgame->cutpoints[0]);
        fmpz_set(&numerators[0], &form[CONSTANT]);
        fmpz_sub(denominator, &form[DIVISOR], &form[COEFFICIENTS]);
        return true;
    }
    /* Shallow copies, which are only read. */
    fmpz weights[MOST_CUTPOINTS * MOST_CUTPOINTS], totals[MOST_CUTPOINTS], right[MOST_CUTPOINTS];
    uint32_t columns[MOST_CUTPOINTS * MOST_CUTPOINTS];
    size_t first[MOST_CUTPOINTS + 1] = {0};
    pb_system system = {0, first, columns, weights, totals};
    for (uint32_t row = 0; row < subgame->cutpoint_count; row++) {
        const fmpz *form = form_of(evaluation, subgame->cutpoints[row]);
        pb_system_add_row(&system, &form[DIVISOR]);
        right[row] = form[CONSTANT];
        for (uint32_t column = 0; column < subgame->cutpoint_count; column++)
            if (!fmpz_is_zero(&form[COEFFICIENTS + column]))
                pb_system_add_entry(&system, column, &form[COEFFICIENTS + column]);
    }
    return pb_system_solve_exact(numerators, denominator, &system, false, right, ctx);
}

/* Accounts for `count` numbers of about `limbs`, each worked on once. */
static bool account(const pb_game_evaluation *evaluation, size_t count, size_t limbs,
                    pb_context *ctx)
{
    enum { NEGLIGIBLE_LIMBS = 1 << 16, STEPS_PER_CALL = 4 };
    return (count * limbs < NEGLIGIBLE_LIMBS ||
            pb_expect_memory((double)count * (double)limbs * sizeof(ulong), task, ctx)) &&
           pb_game_spend(evaluation->subgame->game, count * (STEPS_PER_CALL + limbs / 4), ctx);
}

static bool build_forms(fmpz_t common_divisor, pb_game_evaluation *evaluation, pb_context *ctx)
{
    const pb_subgame *subgame = evaluation->subgame;
    size_t width = COEFFICIENTS + subgame->cutpoint_count, needed = subgame->size * width,
           limbs = 0;
    if (needed > evaluation->forms.count) {
        if (!PB_RESERVE(evaluation->forms, needed - evaluation->forms.count, ctx))
            return false;
        while (evaluation->forms.count < needed)
            fmpz_init(&evaluation->forms.items[evaluation->forms.count++]);
    }
    fmpz_one(common_divisor);
    for (uint32_t i = 0; i < subgame->size; i++) {
        build_form(evaluation, subgame->order[i]);
        const fmpz *form = form_of(evaluation, subgame->order[i]);
        pb_include_divisor(common_divisor, &form[DIVISOR]);
        size_t longest = PB_MAX(fmpz_size(&form[DIVISOR]), fmpz_size(&form[CONSTANT]));
        if (longest > 2 * limbs || i == 0) {
            limbs = longest;
            if (!account(evaluation, needed + subgame->edge_count, limbs, ctx))
                return false;
        }
    }
    return true;
}

static bool evaluate_through_cutpoints(pb_game_evaluation *evaluation, pb_context *ctx)
{
    const pb_subgame *subgame = evaluation->subgame;
    fmpz *factor = evaluation->scratch[0], *common_divisor = evaluation->scratch[1];
    fmpz *cutpoint_denominator = evaluation->scratch[2], cutpoint_values[MOST_CUTPOINTS] = {0};
    bool ok = build_forms(common_divisor, evaluation, ctx) &&
              solve_cutpoints(cutpoint_values, cutpoint_denominator, evaluation, ctx);
    for (uint32_t i = 0; ok && i < subgame->size; i++) {
        const fmpz *form = form_of(evaluation, i);
        fmpz *value = &evaluation->values[i];
        fmpz_mul(value, &form[CONSTANT], cutpoint_denominator);
        for (uint32_t cutpoint = 0; cutpoint < subgame->cutpoint_count; cutpoint++)
            fmpz_addmul(value, &form[COEFFICIENTS + cutpoint], &cutpoint_values[cutpoint]);
        if (!fmpz_equal(common_divisor, &form[DIVISOR])) {
            fmpz_divexact(factor, common_divisor, &form[DIVISOR]);
            fmpz_mul(value, value, factor);
        }
    }
    fmpz_mul(evaluation->denominator, common_divisor, cutpoint_denominator);
    for (uint32_t cutpoint = 0; cutpoint < subgame->cutpoint_count; cutpoint++)
        fmpz_clear(&cutpoint_values[cutpoint]);
    return ok;
}

static bool evaluate_whole(pb_game_evaluation *evaluation, pb_context *ctx)
{
    const pb_subgame *subgame = evaluation->subgame;
    pb_system system;
    fmpz *right = PB_NEW(fmpz, subgame->size, ctx);
    bool ok = pb_subgame_system(&system, subgame, ctx) && right;
    for (uint32_t i = 0; ok && i < subgame->size; i++)
        weigh_constants(&right[i], evaluation, &subgame->nodes[i]);
    ok = ok &&
         pb_system_solve_exact(evaluation->values, evaluation->denominator, &system, false, right,
                               ctx) &&
         account(evaluation, subgame->edge_count, fmpz_size(evaluation->denominator), ctx);
    pb_system_clear(&system, ctx);
    pb_integers_free(right, subgame->size, ctx);
    return ok;
}

bool pb_game_evaluation_run(pb_game_evaluation *evaluation, pb_context *ctx)
{
    pb_subgame_order(evaluation->subgame);
    if (evaluation->subgame->cutpoint_count <= MOST_CUTPOINTS)
        return evaluate_through_cutpoints(evaluation, ctx);
    return evaluate_whole(evaluation, ctx);
}
