/* Frenzy as a source: each arithmetic chooses its weights, runs the search and reads the result. */
#include <inttypes.h>
#include <string.h>

#include "built_ins/frenzy/plan.h"
#include "built_ins/frenzy/search.h"
#include "built_ins/sources.h"
#include "number/float.h"

static const int64_t MAX_VALUE = 1000000000;

typedef struct {
    pb_frenzy frenzy;
    fmpq *exact; /* by minion, once known; enclosures come from it too */
} frenzy_source;

/* For each minion, the weight of its kind's survivors and how many minions share it. */
typedef struct {
    ulong *weights;
    size_t words;
    unsigned sharers[PB_FRENZY_MAX_MINIONS];
} outcome;

static ulong *minion_weight(const outcome *result, size_t minion)
{
    return result->weights + minion * result->words;
}

static bool play_pass(outcome *result, const pb_frenzy *frenzy, const pb_frenzy_plan *plan,
                      unsigned pass, const ulong *start, const pb_frenzy_arithmetic *arithmetic,
                      pb_context *ctx)
{
    size_t words = arithmetic->words;
    ulong *survivors = PB_NEW(ulong, frenzy->count * words, ctx);
    if (!survivors)
        return false;
    pb_frenzy_board board;
    bool ok = pb_frenzy_board_init(&board, frenzy, plan->watched[pass], ctx) &&
              pb_frenzy_search(survivors, &board, start, arithmetic, pass, plan->count, ctx);
    for (unsigned left = plan->watched[pass]; ok && left; left &= left - 1) {
        unsigned minion = __builtin_ctz(left), kind = board.kind_of_minion[minion];
        memcpy(minion_weight(result, minion), survivors + kind * words, words * sizeof *survivors);
        result->sharers[minion] = board.kinds[kind].count;
    }
    pb_frenzy_board_clear(&board, ctx);
    pb_free(survivors, ctx);
    return ok;
}

/* The caller frees result->weights, even on failure. */
static bool play(outcome *result, const pb_frenzy *frenzy, const ulong *start,
                 const pb_frenzy_arithmetic *arithmetic, pb_context *ctx)
{
    *result = (outcome){.words = arithmetic->words};
    result->weights = PB_NEW(ulong, frenzy->count * arithmetic->words, ctx);
    pb_frenzy_plan plan;
    bool ok = result->weights && pb_frenzy_make_plan(&plan, frenzy, ctx);
    for (unsigned pass = 0; ok && pass < plan.count; pass++)
        ok = play_pass(result, frenzy, &plan, pass, start, arithmetic, ctx);
    return ok;
}

/* A game passes each number of waiting minions at most once, and there it has waiting * (living -
 * 1) moves, for some living >= waiting. */
static void common_denominator(fmpz_t denominator, size_t minions)
{
    fmpz_one(denominator);
    ulong targets_multiple = 1;
    for (ulong waiting = minions; waiting > 0; waiting--) {
        ulong targets = PB_MAX(waiting - 1, 1);
        targets_multiple *= targets / n_gcd(targets_multiple, targets);
        fmpz_mul_ui(denominator, denominator, waiting * targets_multiple);
    }
}

static size_t words_for(const fmpz_t value, unsigned spare_bits)
{
    return (fmpz_bits(value) + spare_bits + FLINT_BITS - 1) / FLINT_BITS;
}

static bool find_exact(frenzy_source *self, pb_context *ctx)
{
    if (self->exact)
        return true;
    size_t minions = self->frenzy.count;
    fmpz_t denominator;
    fmpz_init(denominator);
    common_denominator(denominator, minions);
    pb_frenzy_arithmetic integers = {.type = PB_FRENZY_INTEGERS,
                                     .words = words_for(denominator, FLINT_BIT_COUNT(minions))};
    ulong start[PB_FRENZY_MAX_INTEGER_WORDS];
    fmpz_get_ui_array(start, integers.words, denominator);
    outcome result;
    if (play(&result, &self->frenzy, start, &integers, ctx))
        self->exact = _fmpq_vec_init(minions);
    for (size_t minion = 0; self->exact && minion < minions; minion++) {
        fmpq *value = &self->exact[minion];
        fmpz_set_ui_array(fmpq_numref(value), minion_weight(&result, minion), result.words);
        fmpz_mul_ui(fmpq_denref(value), denominator, result.sharers[minion]);
        fmpq_canonicalise(value);
    }
    pb_free(result.weights, ctx);
    fmpz_clear(denominator);
    return self->exact != NULL;
}

static bool exact(fmpq *values, void *data, size_t first, size_t count, pb_context *ctx)
{
    frenzy_source *self = data;
    if (!find_exact(self, ctx))
        return false;
    for (size_t i = 0; i < count; i++)
        fmpq_set(&values[i], &self->exact[first + i]);
    return true;
}

static bool enclosures(arb_ptr values, void *data, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    frenzy_source *self = data;
    double bytes = (double)(count + 4) * (double)bits / 8;
    if (!pb_expect_memory(bytes, "the enclosure", ctx) || !find_exact(self, ctx))
        return false;
    for (size_t i = 0; i < count; i++)
        arb_set_fmpq(&values[i], &self->exact[first + i], bits + 2);
    return true;
}

/* Leaves of `value` the part that is made of the modulus's primes. */
static void keep_shared_primes(fmpz_t value, const fmpz_t modulus)
{
    fmpz_t power;
    fmpz_init(power);
    fmpz_mod(power, modulus, value);
    fmpz_powm_ui(power, power, fmpz_bits(value), value);
    fmpz_gcd(value, value, power);
    fmpz_clear(power);
}

/* The weights are probabilities times `scale`, which clears from their denominators all that has no
 * inverse. They are kept modulo `wide`, which has room for what dividing by non-units loses. For a
 * modulus with no prime below 14, the scale is 1 and `wide` is the modulus. */
static void widen_modulus(fmpz_t wide, fmpz_t scale, const fmpz_t modulus, size_t minions)
{
    common_denominator(scale, minions);
    keep_shared_primes(scale, modulus);
    fmpz_fac_ui(wide, minions);
    keep_shared_primes(wide, modulus);
    fmpz_mul(wide, wide, scale);
    fmpz_mul(wide, wide, scale);
    fmpz_mul(wide, wide, modulus);
}

static bool read_residue(fmpz_t value, const outcome *result, size_t minion, const fmpz_t scale,
                         const fmpz_t modulus, pb_context *ctx)
{
    fmpq_t quotient;
    fmpq_init(quotient);
    fmpz_set_ui_array(fmpq_numref(quotient), minion_weight(result, minion), result->words);
    fmpz_mul_ui(fmpq_denref(quotient), scale, result->sharers[minion]);
    fmpq_canonicalise(quotient);
    bool exists = fmpq_mod_fmpz(value, quotient, modulus);
    fmpq_clear(quotient);
    return exists ||
           PB_FAIL(ctx, PB_ZERO_DIVISOR,
                   "the denominator for minion %zu shares a factor with the modulus", minion + 1);
}

static bool residues(fmpz *values, void *data, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    const frenzy_source *self = data;
    fmpz_t wide, scale;
    fmpz_init(wide);
    fmpz_init(scale);
    widen_modulus(wide, scale, modulus, self->frenzy.count);
    size_t words = words_for(wide, PB_FRENZY_SPARE_BITS);
    ulong *constants = PB_NEW(ulong, 2 * words, ctx);
    outcome result = {0};
    bool ok = constants != NULL;
    if (ok) {
        fmpz_get_ui_array(constants, words, wide);
        fmpz_get_ui_array(constants + words, words, scale);
        pb_frenzy_arithmetic modular = {PB_FRENZY_RESIDUES, words, constants};
        ok = play(&result, &self->frenzy, constants + words, &modular, ctx);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = read_residue(&values[i], &result, first + i, scale, modulus, ctx);
    pb_free(result.weights, ctx);
    pb_free(constants, ctx);
    fmpz_clear(wide);
    fmpz_clear(scale);
    return ok;
}

static bool floats(pb_float *values, void *data, size_t first, size_t count, pb_context *ctx)
{
    const frenzy_source *self = data;
    pb_frenzy_float weight = {.value = 1};
    ulong start[sizeof weight / sizeof(ulong)];
    memcpy(start, &weight, sizeof weight);
    pb_frenzy_arithmetic binary64 = {.type = PB_FRENZY_FLOATS, .words = PB_COUNT(start)};
    outcome result;
    bool ok = play(&result, &self->frenzy, start, &binary64, ctx);
    for (size_t i = 0; ok && i < count; i++) {
        memcpy(&weight, minion_weight(&result, first + i), sizeof weight);
        values[i] =
            pb_float_a_priori(weight.value / result.sharers[first + i], weight.roundings + 1, 0);
    }
    pb_free(result.weights, ctx);
    return ok;
}

static void destroy(void *data, pb_context *ctx)
{
    frenzy_source *self = data;
    if (self->exact)
        _fmpq_vec_clear(self->exact, self->frenzy.count);
    pb_free(self, ctx);
}

static bool check_value(int64_t value, int64_t least, const char *name, size_t minion,
                        pb_context *ctx)
{
    return (value >= least && value <= MAX_VALUE) ||
           PB_FAIL(ctx, PB_BAD_INPUT,
                   "the %s of minion %zu is %" PRId64 ", but the built-in frenzy takes %" PRId64
                   "..%" PRId64,
                   name, minion + 1, value, least, MAX_VALUE);
}

bool pb_frenzy_source(pb_source *source, const pb_frenzy *frenzy, pb_context *ctx)
{
    static const pb_source_methods methods = {.exact = exact,
                                              .residues = residues,
                                              .enclosures = enclosures,
                                              .floats = floats,
                                              .destroy = destroy};
    if (frenzy->count < 1 || frenzy->count > PB_FRENZY_MAX_MINIONS)
        return PB_FAIL(ctx, PB_BAD_INPUT,
                       "there are %zu minions, but the built-in frenzy takes 1..%d", frenzy->count,
                       PB_FRENZY_MAX_MINIONS);
    for (size_t minion = 0; minion < frenzy->count; minion++)
        if (!check_value(frenzy->attack[minion], 0, "attack", minion, ctx) ||
            !check_value(frenzy->health[minion], 1, "health", minion, ctx))
            return false;
    frenzy_source *self = PB_NEW(frenzy_source, 1, ctx);
    if (!self)
        return false;
    self->frenzy = *frenzy;
    *source = (pb_source){&methods, self};
    return true;
}
