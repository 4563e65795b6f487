/* k dice with endlessly many sides show at most t in binom(t + k, k) ways. Inclusion and exclusion
 * over the dice that pass their last face leaves the ways of the real ones. */
#include "chain/dice.h"

enum { TERM_STEPS = 20 };

double pb_dice_cost(const pb_fair_dice *dice, size_t count)
{
    double terms = 1, all = 0;
    for (size_t i = 0; i < count; i++) {
        terms *= (double)dice[i].copies + 1;
        all += (double)dice[i].copies;
    }
    return terms * all * (TERM_STEPS + all);
}

/* `all` counts the dice of the earlier kinds too. */
static void count_ways(fmpz_t ways, const pb_fair_dice *dice, size_t count, ulong all,
                       const fmpz_t most)
{
    fmpz left = 0, factor = 1, part = 0;
    fmpz_zero(ways);
    fmpz_set(&left, most);
    if (!count && fmpz_sgn(most) >= 0) {
        fmpz_add_ui(&left, most, 1);
        fmpz_rfac_ui(ways, &left, all);
    }
    for (int64_t passed = 0; count && passed <= dice->copies && fmpz_sgn(&left) >= 0; passed++) {
        count_ways(&part, dice + 1, count - 1, all + (ulong)dice->copies, &left);
        fmpz_addmul(ways, &factor, &part);
        fmpz_mul_si(&factor, &factor, passed - dice->copies);
        fmpz_divexact_si(&factor, &factor, passed + 1);
        fmpz_sub_ui(&left, &left, (ulong)dice->sides);
    }
    fmpz_clear(&left);
    fmpz_clear(&factor);
    fmpz_clear(&part);
}

/* The ways are counted times k!, which the denominator takes too. */
void pb_dice_at_most(fmpq_t chance, const pb_fair_dice *dice, size_t count, const fmpz_t most)
{
    ulong all = 0;
    count_ways(fmpq_numref(chance), dice, count, 0, most);
    fmpz_one(fmpq_denref(chance));
    for (size_t i = 0; i < count; i++)
        for (int64_t k = 0; k < dice[i].copies; k++)
            fmpz_mul2_uiui(fmpq_denref(chance), fmpq_denref(chance), ++all, (ulong)dice[i].sides);
    fmpq_canonicalise(chance);
}
