#include "built_ins/frenzy/weights.h"

#include <string.h>

#include <flint/longlong.h>

static void add_floats(ulong *const *sums, const ulong *const *terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pb_frenzy_float sum, term;
        memcpy(&sum, sums[i], sizeof sum);
        memcpy(&term, terms[i], sizeof term);
        sum.value += term.value;
        sum.roundings = PB_MAX(sum.roundings, term.roundings) + 1;
        memcpy(sums[i], &sum, sizeof sum);
    }
}

/* Fourteen minions need four words. At these lengths a call of mpn_add_n costs more than the sum.
 */
static void add_integers(ulong *const *sums, const ulong *const *terms, size_t count, size_t words)
{
    for (size_t i = 0; i < count; i++) {
        ulong *s = sums[i];
        const ulong *t = terms[i];
        if (words == 1)
            s[0] += t[0];
        else if (words == 2)
            add_ssaaaa(s[1], s[0], s[1], s[0], t[1], t[0]);
        else if (words == 3)
            add_sssaaaaaa(s[2], s[1], s[0], s[2], s[1], s[0], t[2], t[1], t[0]);
        else
            add_ssssaaaaaaaa(s[3], s[2], s[1], s[0], s[3], s[2], s[1], s[0], t[3], t[2], t[1],
                             t[0]);
    }
}

static void add_word_residues(ulong *const *sums, const ulong *const *terms, size_t count,
                              ulong modulus)
{
    for (size_t i = 0; i < count; i++) {
        ulong sum = *sums[i] + *terms[i], reduced = sum - modulus;
        *sums[i] = PB_MIN(sum, reduced);
    }
}

static void add_long_residues(ulong *const *sums, const ulong *const *terms, size_t count,
                              const ulong *modulus, size_t words)
{
    for (size_t i = 0; i < count; i++) {
        mpn_add_n(sums[i], sums[i], terms[i], words);
        if (mpn_cmp(sums[i], modulus, words) >= 0)
            mpn_sub_n(sums[i], sums[i], modulus, words);
    }
}

void pb_frenzy_add_weights(ulong *const *sums, const ulong *const *terms, size_t count,
                           const pb_frenzy_arithmetic *arithmetic)
{
    if (arithmetic->type == PB_FRENZY_FLOATS)
        add_floats(sums, terms, count);
    else if (arithmetic->type == PB_FRENZY_INTEGERS)
        add_integers(sums, terms, count, arithmetic->words);
    else if (arithmetic->words == 1)
        add_word_residues(sums, terms, count, arithmetic->modulus[0]);
    else
        add_long_residues(sums, terms, count, arithmetic->modulus, arithmetic->words);
}

static void divide_floats(ulong *weights, size_t count, size_t words, ulong divisor)
{
    for (size_t i = 0; i < count; i++) {
        pb_frenzy_float weight;
        memcpy(&weight, weights + i * words, sizeof weight);
        weight.value /= (double)divisor;
        weight.roundings++;
        memcpy(weights + i * words, &weight, sizeof weight);
    }
}

/* Adds to each residue the multiple of the modulus that makes it a multiple of the divisor. */
static void align_residues(ulong *weights, size_t count, ulong divisor,
                           const pb_frenzy_arithmetic *arithmetic)
{
    size_t words = arithmetic->words;
    ulong remainder = mpn_mod_1(arithmetic->modulus, words, divisor), unit = divisor;
    for (ulong shared; (shared = n_gcd(unit, remainder)) > 1;)
        unit /= shared;
    if (unit == 1)
        return;
    /* Taking multiples of divisor / unit keeps the factor that the residue has already. */
    ulong rest = divisor / unit;
    ulong step = unit - n_invmod(remainder * rest % unit, unit);
    for (ulong *weight = weights; weight < weights + count * words; weight += words) {
        ulong excess = words == 1 ? *weight % unit : mpn_mod_1(weight, words, unit);
        mpn_addmul_1(weight, arithmetic->modulus, words, excess * step % unit * rest);
    }
}

void pb_frenzy_divide_weights(ulong *weights, size_t count, ulong divisor,
                              const pb_frenzy_arithmetic *arithmetic)
{
    if (arithmetic->type == PB_FRENZY_FLOATS) {
        divide_floats(weights, count, arithmetic->words, divisor);
        return;
    }
    if (arithmetic->type == PB_FRENZY_RESIDUES)
        align_residues(weights, count, divisor, arithmetic);
    /* Each weight divides exactly, so all of them can be divided as one long number. */
    mpn_divexact_1(weights, weights, count * arithmetic->words, divisor);
}
