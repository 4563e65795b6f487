/* The same divisors and the same bases come again and again, so both are tabled as they are met. */
#include "number/arithmetic/word_residues.h"

#include <string.h>

enum {
    USES_BEFORE_TABLES = 32,
    LONGEST_INVERSE_TABLE = 1 << 23,
    RECENT_INVERSES = 256,
    BASES = 16,
    DIGIT_BITS = 8,
    DIGITS = 64 / DIGIT_BITS,
    USES_BEFORE_POWERS = 16,
};

/* powers[place][digit] is base ** (digit << DIGIT_BITS * place), for the first `places`. */
typedef struct {
    uint32_t base, uses, places;
    uint32_t powers[DIGITS][1 << DIGIT_BITS];
} power_table;

struct pb_residue_tables {
    bool is_prime;
    size_t misses;                       /* of divisors that a longer table would have had */
    uint32_t recent[RECENT_INVERSES][2]; /* a number and its inverse */

    /* The last power, whose inverse is a power of the base's inverse. */
    uint64_t last_power, last_base;
    int64_t last_exponent;
    power_table bases[BASES];
};

static void *allocate_if_possible(size_t count, size_t size, pb_context *ctx)
{
    if (pb_failed(ctx))
        return NULL;
    void *block = pb_allocate(count, size, ctx);
    if (!block)
        pb_recover(ctx, PB_LIMIT_MEMORY);
    return block;
}

PB_ALWAYS_INLINE struct pb_residue_tables *tables_of(pb_arithmetic *a, pb_context *ctx)
{
    if (!a->tables && ++a->untabled_uses > USES_BEFORE_TABLES &&
        (a->tables = allocate_if_possible(1, sizeof *a->tables, ctx)))
        a->tables->is_prime = n_is_prime((ulong)a->modulus);
    return a->tables;
}

static uint64_t multiply(uint64_t left, uint64_t right, const pb_arithmetic *a)
{
    return pb_word_reduce(left * right, a);
}

static uint64_t invert_by_euclid(uint64_t x, const pb_arithmetic *a)
{
    ulong inverse;
    return x && n_gcdinv(&inverse, x, (ulong)a->modulus) == 1 ? inverse : PB_UNDEFINED_WORD;
}

/* For a prime p = q x + r, 1 / x = -q / r. */
static uint32_t invert_by_table(uint32_t x, uint32_t *inverses, const pb_arithmetic *a)
{
    uint32_t prime = (uint32_t)a->modulus;
    if (!inverses[x])
        inverses[x] = x == 1 ? 1
                             : (uint32_t)multiply(prime - prime / x,
                                                  invert_by_table(prime % x, inverses, a), a);
    return inverses[x];
}

/* An entry is far cheaper than Euclid's algorithm, so a few misses pay for many. */
static bool extend_inverses(pb_arithmetic *a, uint64_t x, pb_context *ctx)
{
    enum { ENTRIES_PER_MISS = 1024 };
    struct pb_residue_tables *t = a->tables;
    if (!t->is_prime || x >= LONGEST_INVERSE_TABLE / 2 || ++t->misses * ENTRIES_PER_MISS < x)
        return false;
    uint32_t *longer = allocate_if_possible(2 * x, sizeof *longer, ctx);
    if (!longer)
        return false;
    if (a->inverses.count)
        memcpy(longer, a->inverses.values, a->inverses.count * sizeof *longer);
    pb_free(a->inverses.values, ctx);
    a->inverses.values = longer;
    a->inverses.count = 2 * x;
    t->misses = 0;
    return true;
}

uint64_t pb_word_inverse(uint64_t x, pb_arithmetic *a, pb_context *ctx)
{
    struct pb_residue_tables *t = x ? tables_of(a, ctx) : NULL;
    if (!t)
        return invert_by_euclid(x, a);
    if (x < a->inverses.count && a->inverses.values[x])
        return a->inverses.values[x];
    uint32_t *recent = t->recent[x % RECENT_INVERSES];
    if (recent[0] == x)
        return recent[1];
    if (x == t->last_power && t->last_exponent > 1)
        return pb_word_power(t->last_base, -t->last_exponent, a, ctx);
    if (x < a->inverses.count || extend_inverses(a, x, ctx))
        return invert_by_table((uint32_t)x, a->inverses.values, a);
    uint64_t inverse = invert_by_euclid(x, a);
    if (inverse != PB_UNDEFINED_WORD) {
        recent[0] = (uint32_t)x;
        recent[1] = (uint32_t)inverse;
    }
    return inverse;
}

static uint64_t raise_by_table(power_table *table, uint64_t exponent, const pb_arithmetic *a)
{
    enum { LAST = (1 << DIGIT_BITS) - 1 };
    uint64_t power = 1;
    for (uint32_t place = 0; exponent; place++, exponent >>= DIGIT_BITS) {
        uint32_t *row = table->powers[place];
        if (place == table->places) {
            const uint32_t *below = table->powers[place ? place - 1 : 0];
            uint64_t step = place ? multiply(below[LAST], below[1], a) : table->base;
            row[0] = 1;
            for (size_t digit = 1; digit <= LAST; digit++)
                row[digit] = (uint32_t)multiply(row[digit - 1], step, a);
            table->places++;
        }
        power = place ? multiply(power, row[exponent & LAST], a) : row[exponent & LAST];
    }
    return power;
}

uint64_t pb_word_power(uint64_t base, int64_t exponent, pb_arithmetic *a, pb_context *ctx)
{
    struct pb_residue_tables *t = tables_of(a, ctx);
    if (t)
        t->last_exponent = 0;
    uint64_t factor = exponent < 0 ? pb_word_inverse(base, a, ctx) : base, power = 1;
    uint64_t size = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    if (factor == PB_UNDEFINED_WORD)
        return factor;
    power_table *table =
        t ? &t->bases[(uint32_t)(factor * 0x9E3779B1) / (UINT32_MAX / BASES + 1)] : NULL;
    /* A base that keeps coming holds its table against those that come once. */
    if (table && table->base != factor && (table->uses == 0 || --table->uses == 0)) {
        table->base = (uint32_t)factor;
        table->places = 0;
    }
    if (table && table->base == factor && table->uses < 2 * USES_BEFORE_POWERS)
        table->uses++;
    if (table && table->base == factor && (table->places || table->uses >= USES_BEFORE_POWERS))
        power = raise_by_table(table, size, a);
    else
        for (; size; size /= 2, factor = multiply(factor, factor, a))
            power = size % 2 ? multiply(power, factor, a) : power;
    if (t) {
        t->last_power = power;
        t->last_base = base;
        t->last_exponent = exponent;
    }
    return power;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    *(uint64_t *)x = (one | other) & PB_UNDEFINED_WORD
                         ? PB_UNDEFINED_WORD
                         : pb_word_operate(operation, one, other, a, ctx);
    return true;
}

static uint64_t word_of(const fmpz *integer, const pb_arithmetic *a)
{
    return COEFF_IS_MPZ(*integer) ? fmpz_fdiv_ui(integer, (ulong)a->modulus)
                                  : pb_word_of_integer(*integer, a);
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    uint64_t word = word_of(fmpq_numref(value), a);
    *(uint64_t *)x = fmpz_is_one(fmpq_denref(value))
                         ? word
                         : pb_word_operate(PB_DIVIDE, word, word_of(fmpq_denref(value), a), a, ctx);
    return true;
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    uint64_t word = *(const uint64_t *)base;
    if (COEFF_IS_MPZ(*exponent) || word == PB_UNDEFINED_WORD)
        return pb_power_by_squaring(x, base, exponent, a, ctx);
    *(uint64_t *)x = pb_word_power(word, *exponent, a, ctx);
    return true;
}

static int orders(const void *left, const void *right, const pb_arithmetic *a)
{
    (void)a;
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return one == other || (one | other) & PB_UNDEFINED_WORD ? PB_ANY_ORDER : PB_LESS | PB_GREATER;
}

static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    (void)larger, (void)a;
    if (*(const uint64_t *)left != *(const uint64_t *)right)
        return false;
    *(uint64_t *)x = *(const uint64_t *)left;
    return true;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    /* A residue this short is its own fmpz. */
    _Static_assert(sizeof(fmpz) == sizeof(uint64_t), "an fmpz is a word");
    fmpz *residues = values;
    bool ok = pb_fetch_residues(residues, source, first, count, a, ctx);
    for (size_t i = 0; i < count; i++)
        residues[i] = residues[i] < 0 ? (fmpz)PB_UNDEFINED_WORD : residues[i];
    return ok;
}

const pb_scalar_methods pb_word_residue_methods = {
    .size = sizeof(uint64_t),
    .is_word = true,
    .set = set,
    .operate = operate,
    .power = power,
    .binom = pb_residue_binom,
    .factorial = pb_residue_factorial,
    .orders = orders,
    .extreme = extreme,
    .fetch = fetch,
    .algebra = &pb_residue_algebra,
};
