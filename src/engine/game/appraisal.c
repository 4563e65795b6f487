#include "engine/game/appraisal.h"

#include "engine/game/bounds.h"
#include "engine/game/qualitative.h"
#include "engine/game/values.h"

enum { BITS_WITHOUT_FLOATS = 128, CLAIM_STEP = 1 << 16 };

typedef struct {
    pb_appraisal *appraisal;
    pb_game *game; /* NULL until the statuses are known */
    slong bits;
    double unclaimed;
} run;

bool pb_appraisal_want(pb_appraisal *appraisal, pb_state state, pb_context *ctx)
{
    if (!appraisal->positions)
        appraisal->positions = PB_NEW(uint32_t, pb_chain_size(appraisal->chain), ctx);
    if (!appraisal->positions || appraisal->positions[state])
        return appraisal->positions;
    appraisal->positions[state] = (uint32_t)appraisal->wanted.count + 1;
    return PB_PUSH(appraisal->wanted, state, ctx);
}

static bool claim(run *r, double bytes, pb_context *ctx)
{
    r->unclaimed += bytes;
    if (r->unclaimed < CLAIM_STEP)
        return true;
    if (!pb_claim_memory(r->unclaimed, "the values of the options", ctx))
        return false;
    r->appraisal->claimed += r->unclaimed;
    r->unclaimed = 0;
    return true;
}

static bool keep(void *data, pb_state state, const fmpz_t numerator, const fmpz_t denominator,
                 pb_context *ctx)
{
    run *r = data;
    pb_appraisal *a = r->appraisal;
    if (!r->game || !a->positions[state])
        return true;
    size_t index = pb_appraisal_index(a, state);
    uint64_t limbs = (uint64_t)(fmpz_size(numerator) + fmpz_size(denominator));
    if (a->values)
        fmpq_set_fmpz_frac(a->values + index, numerator, denominator);
    else
        pb_game_enclose_rounded(a->balls + index, numerator, denominator, r->game, r->bits);
    return claim(r, a->values ? (double)limbs * sizeof(ulong) : (double)r->bits / 8, ctx) &&
           pb_game_spend(r->game, 8 + limbs * n_sqrt(limbs), ctx);
}

static bool enclose(run *r, pb_context *ctx)
{
    pb_appraisal *a = r->appraisal;
    bool found = false;
    a->balls = PB_NEW(arb_struct, a->wanted.count, ctx);
    if (!a->balls ||
        (r->bits == PB_APPRAISE_IN_FLOATS &&
         !pb_game_bound_states(&found, a->balls, a->wanted.items, a->wanted.count, r->game, ctx)))
        return false;
    r->bits = r->bits == PB_APPRAISE_IN_FLOATS ? BITS_WITHOUT_FLOATS : r->bits;
    arb_t start;
    arb_init(start);
    bool ok = found || pb_game_run_rounded(start, r->game, r->bits, ctx);
    arb_clear(start);
    return ok;
}

static bool solve(run *r, pb_context *ctx)
{
    pb_appraisal *a = r->appraisal;
    a->strategy = PB_NEW(uint32_t, a->wanted.count, ctx);
    a->values = a->strategy ? PB_NEW(fmpq, a->wanted.count, ctx) : NULL;
    for (size_t i = 0; a->values && i < a->wanted.count; i++)
        fmpq_init(a->values + i);
    return a->values && pb_game_run_exact(r->game->value, r->game, ctx);
}

static void finish(pb_appraisal *a, const pb_game *game)
{
    for (size_t i = 0; i < a->wanted.count; i++) {
        pb_game_status status = game->statuses[a->wanted.items[i]];
        a->standings[i] = pb_standing_of(status);
        if (a->balls && (status == PB_STATUS_ZERO || status == PB_STATUS_ONE))
            arb_set_ui(a->balls + i, status == PB_STATUS_ONE);
        if (a->balls && game->is_negated)
            arb_neg(a->balls + i, a->balls + i);
        if (a->values && game->is_negated)
            fmpq_neg(a->values + i, a->values + i);
        if (a->values)
            a->strategy[i] = game->strategy[a->wanted.items[i]];
    }
}

bool pb_appraise(pb_appraisal *appraisal, slong bits, pb_context *ctx)
{
    if (!appraisal->wanted.count)
        return true;
    run r = {appraisal, .bits = bits};
    pb_game_solution solution = {.keep = keep, .data = &r};
    bool needs_exact_run = false;
    appraisal->standings = PB_NEW(uint8_t, appraisal->wanted.count, ctx);
    r.game = pb_game_open(&needs_exact_run, appraisal->chain, appraisal->components,
                          appraisal->query, &solution, ctx);
    bool ok = r.game && appraisal->standings &&
              pb_game_keep_needed(r.game, appraisal->wanted.items, appraisal->wanted.count, ctx) &&
              (bits == PB_APPRAISE_EXACTLY || needs_exact_run ? solve(&r, ctx) : enclose(&r, ctx));
    if (ok)
        finish(appraisal, r.game);
    pb_game_free(r.game, ctx);
    return ok;
}

void pb_appraisal_clear(pb_appraisal *appraisal, pb_context *ctx)
{
    for (size_t i = 0; appraisal->balls && i < appraisal->wanted.count; i++)
        arb_clear(appraisal->balls + i);
    for (size_t i = 0; appraisal->values && i < appraisal->wanted.count; i++)
        fmpq_clear(appraisal->values + i);
    pb_release_memory(appraisal->claimed, ctx);
    PB_FREE_EACH(ctx, appraisal->wanted.items, appraisal->positions, appraisal->standings,
                 appraisal->balls, appraisal->values, appraisal->strategy);
    *appraisal = (pb_appraisal){appraisal->chain, appraisal->components, .query = appraisal->query};
}
