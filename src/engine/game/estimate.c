#include "engine/game/estimate.h"

/* The leading bits of an integer, which is about the result times 2^exponent. */
static pb_real leading_part(slong *exponent, const fmpz_t integer)
{
    *exponent = 0;
    if (fmpz_fits_si(integer))
        return (pb_real)fmpz_get_si(integer);
    fmpz_t leading;
    fmpz_init(leading);
    *exponent = (slong)fmpz_bits(integer) - FLINT_BITS;
    fmpz_tdiv_q_2exp(leading, integer, *exponent);
    fmpz_abs(leading, leading);
    pb_real part = (pb_real)fmpz_get_ui(leading);
    fmpz_clear(leading);
    return fmpz_sgn(integer) * part;
}

pb_real pb_real_ratio(const fmpz_t numerator, const fmpz_t denominator)
{
    slong above, below;
    pb_real ratio = leading_part(&above, numerator) / leading_part(&below, denominator);
    if (above == below || ratio == 0)
        return ratio;
    return FLINT_ABS(above - below) < LDBL_MAX_EXP / 4 ? ldexpl(ratio, (int)(above - below)) : NAN;
}

bool pb_game_estimate_init(pb_game_estimate *estimate, pb_subgame *subgame, pb_context *ctx)
{
    const pb_chain *chain = subgame->game->chain;
    *estimate = (pb_game_estimate){.subgame = subgame,
                                   .chances = PB_NEW(pb_real, chain->weights.count, ctx),
                                   .constants = PB_NEW(pb_real, subgame->game->most_edges, ctx),
                                   .values = PB_NEW(pb_real, subgame->game->most_states, ctx)};
    if (!estimate->chances || !estimate->constants || !estimate->values)
        return false;
    for (size_t i = 0; i < chain->rows.count; i++) {
        const pb_row *row = &chain->rows.items[i];
        for (size_t k = row->first; k < row->first + row->edge_count; k++)
            estimate->chances[k] = pb_real_ratio(&chain->weights.items[k], &row->total);
    }
    return pb_spend(ctx, 4 * (uint64_t)chain->weights.count);
}

void pb_game_estimate_clear(pb_game_estimate *estimate, pb_context *ctx)
{
    PB_FREE_EACH(ctx, estimate->chances, estimate->constants, estimate->values,
                 estimate->forms.items);
    pb_factors_clear(&estimate->factors, ctx);
    pb_plan_clear(&estimate->plan, ctx);
}

void pb_game_estimate_restart(pb_game_estimate *estimate)
{
    estimate->is_factored = false;
    estimate->bias = 0;
    estimate->ceiling = INFINITY;
    for (uint32_t i = 0; i < estimate->subgame->size; i++)
        estimate->values[i] = 0;
}

/* A form is constant + the sum of coefficient[h] * value of cutpoint h. The leak is the probability
 * of leaving the subgame before reaching a cutpoint. */
enum { LEAK, CONSTANT, COEFFICIENTS };

static pb_real *form_of(const pb_game_estimate *estimate, uint32_t node)
{
    return estimate->forms.items +
           (size_t)node * (COEFFICIENTS + estimate->subgame->cutpoint_count);
}

/* The probability that the first cutpoint after a node is the given one. */
static pb_real chance_of_cutpoint(const pb_game_estimate *estimate, const pb_subgame_node *node,
                                  uint32_t cutpoint)
{
    const pb_subgame *subgame = estimate->subgame;
    pb_edge_range played = pb_subgame_played(node);
    pb_real sum = 0;
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            continue;
        pb_real chance = pb_game_estimate_chance(estimate, node, e);
        if (subgame->nodes[edge->target].cutpoint == cutpoint)
            sum += chance;
        else if (subgame->nodes[edge->target].cutpoint == PB_NO_CUTPOINT)
            sum += chance * form_of(estimate, edge->target)[COEFFICIENTS + cutpoint];
    }
    return sum;
}

static void build_form(pb_game_estimate *estimate, uint32_t index)
{
    const pb_subgame *subgame = estimate->subgame;
    const pb_subgame_node *node = &subgame->nodes[index];
    pb_real *form = form_of(estimate, index), constant = estimate->bias, leak = 0;
    pb_edge_range played = pb_subgame_played(node);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        pb_real chance = pb_game_estimate_chance(estimate, node, e);
        constant += chance * estimate->constants[e];
        if (edge->kind != PB_EDGE_INNER) {
            leak += chance;
        } else if (subgame->nodes[edge->target].cutpoint == PB_NO_CUTPOINT) {
            leak += chance * form_of(estimate, edge->target)[LEAK];
            constant += chance * form_of(estimate, edge->target)[CONSTANT];
        }
    }
    form[LEAK] = leak;
    form[CONSTANT] = constant;
    for (uint32_t cutpoint = 0; cutpoint < subgame->cutpoint_count; cutpoint++)
        form[COEFFICIENTS + cutpoint] = chance_of_cutpoint(estimate, node, cutpoint);
}

/* Rewrites each cutpoint's form in terms of the cutpoints before it. */
static void eliminate_cutpoints(pb_game_estimate *estimate)
{
    const pb_subgame *subgame = estimate->subgame;
    for (uint32_t last = subgame->cutpoint_count; last-- > 0;) {
        pb_real *pivot = form_of(estimate, subgame->cutpoints[last]), leaving = pivot[LEAK];
        for (uint32_t cutpoint = 0; cutpoint < last; cutpoint++)
            leaving += pivot[COEFFICIENTS + cutpoint];
        for (uint32_t k = 0; k < COEFFICIENTS + last; k++)
            pivot[k] /= leaving;
        for (uint32_t cutpoint = 0; cutpoint < last; cutpoint++) {
            pb_real *form = form_of(estimate, subgame->cutpoints[cutpoint]);
            for (uint32_t k = 0; k < COEFFICIENTS + last; k++)
                form[k] += form[COEFFICIENTS + last] * pivot[k];
        }
    }
}

static void apply_form(pb_game_estimate *estimate, uint32_t node, uint32_t cutpoint_count)
{
    const pb_real *form = form_of(estimate, node);
    pb_real value = form[CONSTANT];
    for (uint32_t cutpoint = 0; cutpoint < cutpoint_count; cutpoint++)
        value += form[COEFFICIENTS + cutpoint] *
                 estimate->values[estimate->subgame->cutpoints[cutpoint]];
    estimate->values[node] = value;
}

static bool evaluate_through_cutpoints(pb_game_estimate *estimate, pb_context *ctx)
{
    const pb_subgame *subgame = estimate->subgame;
    if (!PB_RESERVE(estimate->forms,
                    (size_t)subgame->size * (COEFFICIENTS + subgame->cutpoint_count), ctx))
        return false;
    for (uint32_t i = 0; i < subgame->size; i++)
        build_form(estimate, subgame->order[i]);
    eliminate_cutpoints(estimate);
    for (uint32_t cutpoint = 0; cutpoint < subgame->cutpoint_count; cutpoint++)
        apply_form(estimate, subgame->cutpoints[cutpoint], cutpoint);
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].cutpoint == PB_NO_CUTPOINT)
            apply_form(estimate, i, subgame->cutpoint_count);
    return pb_game_spend(subgame->game,
                         (uint64_t)subgame->edge_count * (2 + subgame->cutpoint_count), ctx);
}

static void real_add(void *sum, const void *term, pb_field *field)
{
    (void)field;
    *(pb_real *)sum += *(const pb_real *)term;
}

static void real_scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                         size_t count, pb_field *field)
{
    (void)field;
    pb_real multiplier = *(const pb_real *)factor;
    for (size_t k = 0; k < count; k++)
        ((pb_real *)sums)[places[k]] += multiplier * ((const pb_real *)terms)[k];
}

static void real_divide(void *quotient, const void *divisor, pb_field *field)
{
    (void)field;
    *(pb_real *)quotient /= *(const pb_real *)divisor;
}

static bool factor(pb_game_estimate *estimate, pb_context *ctx)
{
    static const pb_field_methods methods = {
        .add = real_add, .scatter = real_scatter, .divide = real_divide};
    const pb_subgame *subgame = estimate->subgame;
    pb_factors *factors = &estimate->factors;
    pb_factors_clear(factors, ctx);
    pb_plan_clear(&estimate->plan, ctx);
    estimate->field = (pb_field){.methods = &methods, .size = sizeof(pb_real), .steps = 1};
    pb_system system;
    bool ok =
        pb_subgame_system(&system, subgame, ctx) && pb_plan_init(&estimate->plan, &system, ctx);
    pb_system_clear(&system, ctx);
    ok = ok && pb_factors_init(factors, &estimate->plan, &estimate->field, ctx);
    for (uint32_t rank = 0; ok && rank < subgame->size; rank++) {
        const pb_subgame_node *node = &subgame->nodes[estimate->plan.state_at[rank]];
        pb_edge_range played = pb_subgame_played(node);
        for (uint32_t e = played.first; e < played.end; e++) {
            const pb_subgame_edge *edge = &subgame->edges[e];
            pb_real *entry = edge->kind == PB_EDGE_INNER ? pb_factors_entry(factors, edge->target)
                                                         : pb_factors_exit(factors);
            *entry += pb_game_estimate_chance(estimate, node, e);
        }
        ok = pb_factors_eliminate(factors, rank, &subgame->game->unspent_work, ctx);
    }
    return estimate->is_factored = ok;
}

/* What a node's value falls short of its equation by. As a sum of differences it stays accurate
 * when it is far smaller than the values. */
static pb_real shortfall(const pb_game_estimate *estimate, uint32_t index)
{
    const pb_subgame_node *node = &estimate->subgame->nodes[index];
    pb_edge_range played = pb_subgame_played(node);
    pb_real sum = estimate->bias;
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_subgame_edge *edge = &estimate->subgame->edges[e];
        pb_real next = edge->kind == PB_EDGE_INNER ? estimate->values[edge->target] : 0;
        sum += pb_game_estimate_chance(estimate, node, e) *
               (next - estimate->values[index] + estimate->constants[e]);
    }
    return sum;
}

/* Solves for what the values lack, and adds it if its largest size is below `limit`. Returns that
 * size. */
static pb_real correct_values(pb_game_estimate *estimate, pb_real limit)
{
    pb_factors *factors = &estimate->factors;
    uint32_t size = estimate->subgame->size;
    for (uint32_t i = 0; i < size; i++)
        *(pb_real *)pb_factors_entry(factors, i) = shortfall(estimate, i);
    pb_factors_solve(factors);
    pb_real largest = 0;
    for (uint32_t i = 0; i < size; i++)
        largest = PB_MAX(largest, fabsl(*(pb_real *)pb_factors_entry(factors, i)));
    for (uint32_t i = 0; (isinf(limit) || largest < limit) && i < size; i++)
        estimate->values[i] += *(pb_real *)pb_factors_entry(factors, i);
    return largest;
}

bool pb_game_estimate_evaluate(pb_game_estimate *estimate, pb_context *ctx)
{
    if (estimate->subgame->cutpoint_count <= PB_MOST_ESTIMATED_CUTPOINTS)
        return evaluate_through_cutpoints(estimate, ctx);
    if (!estimate->is_factored && !factor(estimate, ctx))
        return false;
    for (uint32_t i = 0; i < estimate->subgame->size; i++)
        estimate->values[i] = 0;
    pb_real largest = correct_values(estimate, INFINITY);
    /* The elimination's own errors would look like differences between tied choices. A second solve
     * removes them, unless runs last so long that it is noise itself. */
    correct_values(estimate, largest * 0x1p-40L);
    const pb_plan *plan = &estimate->plan;
    return pb_spend(ctx, 2 * (plan->lower.first[plan->size] + plan->upper.first[plan->size]));
}
