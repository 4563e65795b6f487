#include "engine/game/values.h"

#include "engine/game/exact_iteration.h"

enum { BITS_BEFORE_REDUCING = 128, CLAIM_STEP = 1 << 20, INTEGER_OVERHEAD = 32 };

static const char task[] = "the value of the game";

typedef struct {
    fmpz numerator, denominator;
    uint32_t uses;         /* edges that have yet to read it */
    uint32_t reduced_bits; /* the longest denominator in lowest terms that it was computed from */
} stored_value;

typedef struct {
    pb_game *game;
    bool is_rounded;
    slong places; /* values are in units of 2^-places */
    stored_value *stored;
    pb_subgame subgame;
    pb_game_evaluation evaluation;
    pb_game_estimate estimate;

    fmpz_t unit; /* the subgame's constants are over this denominator */
    uint32_t reduced_bits;
    fmpz_t factor;
    double bytes, claimed;
} pass;

static double bytes_of(const stored_value *value)
{
    slong limbs = fmpz_size(&value->numerator) + fmpz_size(&value->denominator);
    return limbs > 2 ? (double)limbs * sizeof(ulong) + 2 * INTEGER_OVERHEAD : 0;
}

/* Keeps the claim ahead of what the stored values take, with `extra` bytes to spare. */
static bool claim(pass *p, double extra, pb_context *ctx)
{
    if (p->bytes + extra <= p->claimed)
        return true;
    double more = p->bytes + extra - p->claimed + CLAIM_STEP;
    if (!pb_claim_memory(more, task, ctx))
        return false;
    p->claimed += more;
    return true;
}

static void count_uses(pass *p)
{
    const pb_game *game = p->game;
    p->stored[0].uses = 1;
    for (pb_state state = 0; state < pb_chain_size(game->chain); state++) {
        if (game->statuses[state] != PB_STATUS_OPEN)
            continue;
        pb_edges edges = pb_chain_edges(game->chain, state);
        /* A count that reaches the maximum stays there, and its value is never freed. */
        for (size_t k = 0; k < edges.count; k++)
            p->stored[edges.targets[k]].uses += p->stored[edges.targets[k]].uses != UINT32_MAX;
    }
}

static void release_targets(pass *p)
{
    const pb_subgame *subgame = &p->subgame;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        pb_state state =
            edge->kind == PB_EDGE_INNER ? subgame->nodes[edge->target].state : edge->target;
        stored_value *value = &p->stored[state];
        if (value->uses != UINT32_MAX && !--value->uses) {
            p->bytes -= bytes_of(value);
            fmpz_zero(&value->numerator);
            fmpz_zero(&value->denominator);
        }
    }
}

static bool store(pass *p, pb_state state, const fmpz_t numerator, const fmpz_t denominator,
                  pb_context *ctx)
{
    const pb_game_solution *solution = p->game->solution;
    if (solution && !solution->keep(solution->data, state, numerator, denominator, ctx))
        return false;
    stored_value *value = &p->stored[state];
    if (!value->uses)
        return true;
    uint64_t limbs = fmpz_size(numerator) + fmpz_size(denominator), steps = 4 + limbs / 4;
    if (!claim(p, (double)limbs * sizeof(ulong), ctx))
        return false;
    if (p->is_rounded) {
        fmpz_fdiv_q(&value->numerator, numerator, denominator);
        fmpz_one(&value->denominator);
    } else {
        fmpz_set(&value->numerator, numerator);
        fmpz_set(&value->denominator, denominator);
        value->reduced_bits = p->reduced_bits;
        if (fmpz_bits(denominator) > 2 * (uint64_t)p->reduced_bits + BITS_BEFORE_REDUCING) {
            _fmpq_canonicalise(&value->numerator, &value->denominator);
            value->reduced_bits = (uint32_t)PB_MIN(fmpz_bits(&value->denominator), UINT32_MAX);
            steps += limbs * n_sqrt(limbs);
        }
    }
    p->bytes += bytes_of(value);
    return pb_game_spend(p->game, steps, ctx);
}

/* A state whose value depends on no other: an ending, or a probability of 0 or 1. */
static bool store_constant(pass *p, pb_state state, pb_context *ctx)
{
    const pb_game *game = p->game;
    const fmpq *ending =
        game->statuses[state] == PB_STATUS_OPEN ? pb_query_ending(game->query, state) : NULL;
    fmpz_set_ui(p->factor, game->statuses[state] == PB_STATUS_ONE);
    fmpz_one(p->unit);
    if (ending) {
        fmpz_mul_si(p->factor, fmpq_numref(ending), game->is_negated ? -1 : 1);
        fmpz_set(p->unit, fmpq_denref(ending));
    }
    fmpz_mul_2exp(p->factor, p->factor, p->places);
    p->reduced_bits = 0;
    return store(p, state, p->factor, p->unit, ctx);
}

static void find_unit(pass *p)
{
    fmpz_one(p->unit);
    p->reduced_bits = 0;
    for (uint32_t e = 0; e < p->subgame.edge_count; e++) {
        const pb_subgame_edge *edge = &p->subgame.edges[e];
        if (edge->kind == PB_EDGE_EXIT) {
            pb_include_divisor(p->unit, &p->stored[edge->target].denominator);
            p->reduced_bits = PB_MAX(p->reduced_bits, p->stored[edge->target].reduced_bits);
        }
        if (edge->update != PB_NO_UPDATE)
            pb_include_divisor(p->unit, fmpq_denref(&p->game->increments[edge->update]));
    }
}

static void set_edge_constant(fmpz_t constant, pass *p, const pb_subgame_edge *edge)
{
    const fmpq *increment = &p->game->increments[edge->update];
    const stored_value *exit = edge->kind == PB_EDGE_EXIT ? &p->stored[edge->target] : NULL;
    if (!exit) {
        fmpz_zero(constant);
    } else if (fmpz_equal(p->unit, &exit->denominator)) {
        fmpz_set(constant, &exit->numerator);
    } else {
        fmpz_divexact(p->factor, p->unit, &exit->denominator);
        fmpz_mul(constant, &exit->numerator, p->factor);
    }
    if (!fmpq_is_zero(increment)) {
        fmpz_divexact(p->factor, p->unit, fmpq_denref(increment));
        fmpz_mul_2exp(p->factor, p->factor, p->places);
        fmpz_addmul(constant, p->factor, fmpq_numref(increment));
    }
}

static bool set_edge_constants(pass *p, pb_context *ctx)
{
    find_unit(p);
    uint64_t limbs = fmpz_size(p->unit) + p->places / FLINT_BITS + 1;
    if (!claim(p, (double)p->subgame.edge_count * (double)limbs * sizeof(ulong), ctx) ||
        !pb_game_spend(p->game, p->subgame.edge_count * (8 + limbs), ctx))
        return false;
    for (uint32_t e = 0; e < p->subgame.edge_count; e++)
        set_edge_constant(&p->evaluation.constants[e], p, &p->subgame.edges[e]);
    return true;
}

/* A single node without a loop needs no iteration. */
static void solve_lone_node(pb_game_evaluation *evaluation)
{
    const pb_subgame *subgame = evaluation->subgame;
    pb_subgame_node *node = &subgame->nodes[0];
    fmpz *value = &evaluation->values[0], *constants = evaluation->constants;
    fmpz_set(evaluation->denominator, pb_subgame_total(subgame, node));
    if (node->role == PB_ROLE_CHANCE) {
        fmpz_mul(value, &constants[0], pb_subgame_weight(subgame, node, 0));
        for (uint32_t e = 1; e < node->end; e++)
            fmpz_addmul(value, &constants[e], pb_subgame_weight(subgame, node, e));
        return;
    }
    for (uint32_t e = 0; e < node->end; e++) {
        int order = fmpz_cmp(&constants[e], &constants[node->choice]);
        if (subgame->edges[e].kind != PB_EDGE_BARRED &&
            (node->role == PB_ROLE_LEADER ? order > 0 : order < 0))
            node->choice = e;
    }
    fmpz_swap(value, &constants[node->choice]);
}

static bool solve_subgame(pass *p, pb_context *ctx)
{
    if (p->subgame.size == 1 && !p->subgame.inner_count) {
        solve_lone_node(&p->evaluation);
        return true;
    }
    bool is_bounded, has_gamble = false;
    if (!pb_guess_strategies(&p->estimate, &p->evaluation, ctx) ||
        !pb_iterate_strategies(&is_bounded, &p->evaluation, ctx))
        return false;
    if (!is_bounded)
        return PB_FAIL(ctx, PB_INTERNAL, "a cycle of the game was bounded, and now is not");
    if (p->game->may_grow[p->subgame.component] && p->subgame.has_rival &&
        !pb_find_fair_gamble(&has_gamble, &p->evaluation, true, ctx))
        return false;
    return !has_gamble ||
           PB_FAIL(ctx, PB_NO_ANSWER,
                   "the optimum cannot be computed and may be unbounded: `choose` and `oppose` "
                   "together can stay for ever in a cycle of fair gambles, which favours a "
                   "`choose` that stops when ahead");
}

static bool solve_component(pass *p, size_t component, pb_context *ctx)
{
    const pb_game *game = p->game;
    const pb_components *components = game->components;
    for (size_t i = components->first[component]; i < components->first[component + 1]; i++) {
        pb_state state = components->states[i];
        pb_game_status status = game->statuses[state];
        if (!pb_chain_row(game->chain, state)->edge_count)
            return store_constant(p, state, ctx);
        if ((status == PB_STATUS_ZERO || status == PB_STATUS_ONE) && !store_constant(p, state, ctx))
            return false;
    }
    pb_subgame *subgame = &p->subgame;
    pb_subgame_load(subgame, component);
    if (!subgame->size)
        return true;
    if (!set_edge_constants(p, ctx) || !solve_subgame(p, ctx))
        return false;
    release_targets(p);
    fmpz_mul(p->unit, p->unit, p->evaluation.denominator);
    for (uint32_t i = 0; i < subgame->size; i++) {
        if (!store(p, subgame->nodes[i].state, &p->evaluation.values[i], p->unit, ctx))
            return false;
        if (!p->is_rounded)
            pb_subgame_save_choice(subgame, &subgame->nodes[i]);
    }
    return true;
}

/* The value is in the pass's units, and not in lowest terms. */
static bool run(fmpq_t value, pass *p, pb_context *ctx)
{
    enum { PROGRESS_INTERVAL = 256 };
    size_t size = pb_chain_size(p->game->chain), count = p->game->components->count;
    p->stored = PB_NEW(stored_value, size, ctx);
    bool ok = p->stored && pb_subgame_init(&p->subgame, p->game, ctx) &&
              pb_game_evaluation_init(&p->evaluation, &p->subgame, ctx);
    if (ok)
        count_uses(p);
    for (size_t component = 0; ok && component < count; component++) {
        ok = solve_component(p, component, ctx);
        if (component % PROGRESS_INTERVAL == 0)
            pb_report_progress(ctx, "solving the game", component, count);
    }
    if (ok && !fmpz_is_zero(&p->stored[0].denominator)) {
        fmpz_swap(fmpq_numref(value), &p->stored[0].numerator);
        fmpz_swap(fmpq_denref(value), &p->stored[0].denominator);
    }
    for (size_t state = 0; p->stored && state < size; state++) {
        fmpz_clear(&p->stored[state].numerator);
        fmpz_clear(&p->stored[state].denominator);
    }
    pb_free(p->stored, ctx);
    pb_game_estimate_clear(&p->estimate, ctx);
    pb_game_evaluation_clear(&p->evaluation, ctx);
    pb_subgame_clear(&p->subgame, ctx);
    fmpz_clear(p->unit);
    fmpz_clear(p->factor);
    pb_release_memory(p->claimed, ctx);
    return ok;
}

bool pb_game_run_exact(fmpq_t value, pb_game *game, pb_context *ctx)
{
    if (!run(value, &(pass){.game = game}, ctx))
        return false;
    fmpq_canonicalise(value);
    return true;
}

/* A run passes each component at most once, and may round once more at a settled state. */
static ulong count_roundings(const pb_game *game)
{
    return game->components->count + 1;
}

static slong places_for(const pb_game *game, slong bits)
{
    return bits + (slong)FLINT_BIT_COUNT(count_roundings(game));
}

void pb_game_enclose_rounded(arb_t value, const fmpz_t numerator, const fmpz_t denominator,
                             const pb_game *game, slong bits)
{
    fmpz_t units;
    fmpz_init(units);
    fmpz_fdiv_q(units, numerator, denominator);
    arb_set_fmpz(value, units);
    mag_set_ui(arb_radref(value), count_roundings(game));
    arb_mul_2exp_si(value, value, -places_for(game, bits));
    fmpz_clear(units);
}

bool pb_game_run_rounded(arb_t value, pb_game *game, slong bits, pb_context *ctx)
{
    slong places = places_for(game, bits);
    fmpq_t scaled;
    fmpq_init(scaled);
    bool ok = pb_expect_memory((double)places, task, ctx) &&
              run(scaled, &(pass){.game = game, .is_rounded = true, .places = places}, ctx);
    pb_game_enclose_rounded(value, fmpq_numref(scaled), &(fmpz){1}, game, bits);
    fmpq_clear(scaled);
    return ok;
}
