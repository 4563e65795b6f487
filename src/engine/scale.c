#include "engine/scale.h"

#include <string.h>

#include "base/hash.h"
#include "engine/cost.h"

static const char TASK[] = "the exact answer";

/* The longest numbers that GMP and the memos hold outside the pool at one time. */
enum { LOOSE_NUMBERS = PB_SCALE_MEMOS + 16 };

/* The top limb is not 0. Widening the pool moves every number. */
typedef struct {
    uint32_t size, epoch;
    mp_limb_t limbs[];
} number;

static inline number *number_at(const pb_scale *scale, size_t address)
{
    return (number *)(scale->pool + address * (scale->width + 1));
}

pb_scale pb_scale_empty(uint64_t *steps)
{
    return (pb_scale){.width = 1, .steps = steps};
}

void pb_scale_clear(pb_scale *scale, pb_context *ctx)
{
    for (size_t i = 0; i < scale->growths.count; i++)
        fmpz_clear(scale->growths.items + i);
    for (size_t i = 0; i < PB_SCALE_MEMOS; i++)
        fmpz_clear(&scale->ratios[i].ratio);
    PB_FREE_EACH(ctx, scale->growths.items, scale->scratch.items, scale->pool);
    *scale = pb_scale_empty(scale->steps);
}

static bool resize_pool(pb_scale *scale, size_t count, size_t width, pb_context *ctx)
{
    double added = (double)(count + LOOSE_NUMBERS) * (double)(width + 1) -
                   (double)scale->count * (double)(scale->width + 1);
    if (!pb_expect_memory(added * sizeof(mp_limb_t), TASK, ctx))
        return false;
    mp_limb_t *pool = pb_reallocate(scale->pool, count, (width + 1) * sizeof *pool, ctx);
    if (pool)
        scale->pool = pool;
    return pool != NULL;
}

bool pb_scale_extend(pb_scale *scale, size_t count, pb_context *ctx)
{
    if (count > scale->count && !resize_pool(scale, count, scale->width, ctx))
        return false;
    for (; scale->count < count; scale->count++)
        *number_at(scale, scale->count) = (number){0};
    return true;
}

static bool widen(pb_scale *scale, size_t limbs, pb_context *ctx)
{
    size_t width = PB_MAX(limbs, scale->width + scale->width / 4);
    if (width >= INT32_MAX / 2)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s needs numbers that are too long for GMP", TASK);
    if (!resize_pool(scale, scale->count, width, ctx))
        return false;
    for (size_t address = scale->count; address-- > 0;) {
        const number *old = number_at(scale, address);
        memmove(scale->pool + address * (width + 1), old, (old->size + 1) * sizeof(mp_limb_t));
    }
    *scale->steps += scale->count * (1 + scale->width / 4);
    scale->width = width;
    return true;
}

static inline bool make_room(pb_scale *scale, size_t limbs, pb_context *ctx)
{
    return limbs <= scale->width || widen(scale, limbs, ctx);
}

static inline bool append_carry(pb_scale *scale, uint32_t address, mp_limb_t carry, pb_context *ctx)
{
    if (!carry)
        return true;
    if (!make_room(scale, number_at(scale, address)->size + 1, ctx))
        return false;
    number *longer = number_at(scale, address);
    longer->limbs[longer->size++] = carry;
    return true;
}

void pb_scale_set_zero(pb_scale *scale, uint32_t address)
{
    number_at(scale, address)->size = 0;
}

void pb_scale_set_one(pb_scale *scale, uint32_t address)
{
    number *one = number_at(scale, address);
    *one = (number){.size = 1, .epoch = 0};
    one->limbs[0] = 1;
}

void pb_scale_move(pb_scale *scale, uint32_t to, uint32_t from)
{
    number *source = number_at(scale, from);
    memcpy(number_at(scale, to), source, (source->size + 1) * sizeof(mp_limb_t));
    source->size = 0;
}

/* Leaves a non-zero number times a factor of more than a word in the scratch space. Returns the
 * product's size, or 0 on failure. */
static size_t long_product(pb_scale *scale, uint32_t address, const fmpz_t factor, pb_context *ctx)
{
    const number *term = number_at(scale, address);
    const mp_limb_t *limbs = mpz_limbs_read(COEFF_TO_PTR(*factor));
    mp_size_t size = (mp_size_t)fmpz_size(factor);
    size_t total = term->size + (size_t)size;
    *scale->steps += pb_product_steps(term->size, (size_t)size);
    if (!PB_RESERVE(scale->scratch, total, ctx) || !pb_spend_gathered(scale->steps, ctx))
        return 0;
    if (term->size >= size)
        mpn_mul(scale->scratch.items, term->limbs, term->size, limbs, size);
    else
        mpn_mul(scale->scratch.items, limbs, size, term->limbs, term->size);
    return total - (scale->scratch.items[total - 1] == 0);
}

static bool multiply(pb_scale *scale, uint32_t address, const fmpz_t factor, pb_context *ctx)
{
    if (!COEFF_IS_MPZ(*factor)) {
        number *product = number_at(scale, address);
        *scale->steps += 1 + product->size / 4;
        mp_limb_t carry = mpn_mul_1(product->limbs, product->limbs, product->size, *factor);
        return append_carry(scale, address, carry, ctx);
    }
    size_t size = long_product(scale, address, factor, ctx);
    if (!size || !make_room(scale, size, ctx))
        return false;
    number *product = number_at(scale, address);
    mpn_copyi(product->limbs, scale->scratch.items, (mp_size_t)size);
    product->size = (uint32_t)size;
    return true;
}

/* Multiplies by the growths from..to-1, by halves. */
static void multiply_by_growths(fmpz_t product, pb_scale *scale, uint32_t from, uint32_t to)
{
    if (to - from <= 4) {
        for (; from < to; from++)
            fmpz_mul(product, product, scale->growths.items + from);
        *scale->steps += 8 + fmpz_size(product);
        return;
    }
    fmpz_t left, right;
    fmpz_init_set_ui(left, 1);
    fmpz_init_set_ui(right, 1);
    multiply_by_growths(left, scale, from, from + (to - from) / 2);
    multiply_by_growths(right, scale, from + (to - from) / 2, to);
    fmpz_mul(left, left, right);
    fmpz_mul(product, product, left);
    *scale->steps += pb_product_steps(fmpz_size(product), fmpz_size(left));
    fmpz_clear(left);
    fmpz_clear(right);
}

/* The denominator of epoch `to` over that of epoch `from`. Valid until the next call. */
static const fmpz *ratio_between(pb_scale *scale, uint32_t from, uint32_t to)
{
    if (to == from + 1)
        return scale->growths.items + from;
    pb_scale_ratio *memo = scale->ratios + from % PB_SCALE_MEMOS;
    if (memo->from != from || memo->to > to || fmpz_is_zero(&memo->ratio)) {
        memo->from = memo->to = from;
        fmpz_one(&memo->ratio);
    }
    if (memo->to < to)
        multiply_by_growths(&memo->ratio, scale, memo->to, to);
    memo->to = to;
    return &memo->ratio;
}

static inline bool catch_up(pb_scale *scale, uint32_t address, size_t epoch, pb_context *ctx)
{
    number *value = number_at(scale, address);
    uint32_t from = value->epoch;
    value->epoch = (uint32_t)epoch;
    return from == epoch || value->size == 0 ||
           multiply(scale, address, ratio_between(scale, from, (uint32_t)epoch), ctx);
}

/* Adds limbs * weight to a number that has room for `size` limbs, and returns the carry. */
static inline mp_limb_t accumulate(number *sum, const mp_limb_t *limbs, uint32_t size,
                                   mp_limb_t weight)
{
    uint32_t old_size = sum->size;
    if (size == 1 && old_size <= 1) {
        pb_uint128 total = (pb_uint128)limbs[0] * weight + (old_size ? sum->limbs[0] : 0);
        sum->size = 1;
        sum->limbs[0] = (mp_limb_t)total;
        return (mp_limb_t)(total >> FLINT_BITS);
    }
    sum->size = PB_MAX(size, old_size);
    if (old_size == 0 && weight == 1) {
        memcpy(sum->limbs, limbs, size * sizeof *limbs);
        return 0;
    }
    if (old_size == 0)
        return mpn_mul_1(sum->limbs, limbs, size, weight);
    for (uint32_t i = old_size; i < size; i++)
        sum->limbs[i] = 0;
    mp_limb_t carry = weight == 1 ? mpn_add_n(sum->limbs, sum->limbs, limbs, size)
                                  : mpn_addmul_1(sum->limbs, limbs, size, weight);
    for (uint32_t i = size; carry && i < old_size; i++)
        carry = (sum->limbs[i] += carry) < carry;
    return carry;
}

static bool add_long_multiple(pb_scale *scale, uint32_t sum, uint32_t term, const fmpz_t weight,
                              pb_context *ctx)
{
    size_t size = long_product(scale, term, weight, ctx);
    return size && make_room(scale, size, ctx) &&
           append_carry(scale, sum,
                        accumulate(number_at(scale, sum), scale->scratch.items, (uint32_t)size, 1),
                        ctx);
}

static inline bool add_multiple(pb_scale *scale, uint32_t sum, uint32_t term, const fmpz_t weight,
                                pb_context *ctx)
{
    number *to = number_at(scale, sum);
    const number *from = number_at(scale, term);
    if (to->size == 0)
        to->epoch = from->epoch;
    if (to->epoch != from->epoch) {
        uint32_t older = to->epoch < from->epoch ? sum : term;
        if (!catch_up(scale, older, PB_MAX(to->epoch, from->epoch), ctx))
            return false;
        to = number_at(scale, sum);
        from = number_at(scale, term);
    }
    if (COEFF_IS_MPZ(*weight))
        return add_long_multiple(scale, sum, term, weight, ctx);
    return append_carry(scale, sum, accumulate(to, from->limbs, from->size, *weight), ctx);
}

bool pb_scale_spread(pb_scale *scale, const uint32_t *sums, uint32_t term, const fmpz *weights,
                     size_t count, pb_context *ctx)
{
    size_t size = number_at(scale, term)->size;
    if (size == 0)
        return true;
    *scale->steps += count * (2 + size / 4);
    for (size_t k = 0; k < count; k++)
        if (!fmpz_is_zero(weights + k) && !add_multiple(scale, sums[k], term, weights + k, ctx))
            return false;
    return true;
}

/* The inverse of an odd word modulo 2^64. Each of Newton's steps doubles the 5 first right bits. */
static inline mp_limb_t inverse_of_odd(mp_limb_t odd)
{
    mp_limb_t inverse = 3 * odd ^ 2;
    for (int step = 0; step < 4; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* Both divisions work from the low end, and return 0 just when there is no remainder. */
static mp_limb_t divide_by_inverse(mp_limb_t *limbs, size_t size, mp_limb_t odd)
{
    mp_limb_t inverse = inverse_of_odd(odd), borrow = 0;
    for (size_t i = 0; i < size; i++) {
        mp_limb_t limb = limbs[i], quotient = (limb - borrow) * inverse;
        limbs[i] = quotient;
        borrow = (mp_limb_t)((pb_uint128)quotient * odd >> FLINT_BITS) + (limb < borrow);
    }
    return borrow;
}

/* For a divisor of 2^64 - 1, such as the 3 or 5 of most dice: the quotient q is 2^64 q less the
 * number times the cofactor, and no product has to wait for the one before. */
static mp_limb_t divide_by_cofactor(mp_limb_t *limbs, size_t size, mp_limb_t cofactor)
{
    mp_limb_t carried = 0;
    for (size_t i = 0; i < size; i++) {
        mp_limb_t high, low;
        umul_ppmm(high, low, limbs[i], cofactor);
        sub_ddmmss(high, low, 0, carried, high, low);
        limbs[i] = low;
        carried = low + high;
    }
    return carried;
}

/* A failed division leaves the quotient modulo 2^(64 size), which a product undoes. */
static bool divide_by_odd(mp_limb_t *limbs, size_t size, mp_limb_t odd)
{
    mp_limb_t left = UWORD_MAX % odd == 0 ? divide_by_cofactor(limbs, size, UWORD_MAX / odd)
                                          : divide_by_inverse(limbs, size, odd);
    if (left)
        mpn_mul_1(limbs, limbs, (mp_size_t)size, odd);
    return !left;
}

/* Divides a non-zero number if that leaves no remainder, and otherwise changes nothing. */
static bool divide_by_word(number *value, mp_limb_t divisor)
{
    if (value->size == 1) {
        if (value->limbs[0] % divisor)
            return false;
        value->limbs[0] /= divisor;
        return true;
    }
    unsigned twos = (unsigned)__builtin_ctzl(divisor);
    mp_limb_t odd = divisor >> twos;
    if ((value->limbs[0] & ((UWORD(1) << twos) - 1)) ||
        (odd > 1 && !divide_by_odd(value->limbs, value->size, odd)))
        return false;
    if (twos)
        mpn_rshift(value->limbs, value->limbs, value->size, twos);
    value->size -= value->limbs[value->size - 1] == 0;
    return true;
}

/* A factor that is lacking again and again is supplied in ever higher powers, up to a word, since
 * each growth costs every live number a product. */
static void anticipate(fmpz_t growth, pb_scale *scale)
{
    if (COEFF_IS_MPZ(*growth))
        return;
    ulong lacking = (ulong)*growth;
    pb_scale_shortfall *shortfall = scale->shortfalls + lacking % PB_SCALE_MEMOS;
    if (shortfall->lacking != lacking)
        *shortfall = (pb_scale_shortfall){.lacking = lacking, .growth = 1};
    if (shortfall->growth <= COEFF_MAX / lacking)
        shortfall->growth *= lacking;
    fmpz_set_ui(growth, shortfall->growth);
}

static bool divide_generally(pb_scale *scale, uint32_t address, const fmpz_t divisor,
                             pb_context *ctx)
{
    fmpz_t numerator, quotient, growth;
    fmpz_init(numerator);
    fmpz_init(quotient);
    fmpz_init(growth);
    bool ok = pb_scale_get_numerator(numerator, scale, address, ctx);
    *scale->steps += 16 + 4 * pb_product_steps(fmpz_size(numerator), fmpz_size(divisor));
    fmpz_tdiv_qr(quotient, growth, numerator, divisor);
    if (!fmpz_is_zero(growth)) {
        *scale->steps += pb_gcd_steps(fmpz_size(divisor));
        fmpz_gcd(growth, growth, divisor);
        fmpz_divexact(growth, divisor, growth);
        anticipate(growth, scale);
        fmpz_mul(numerator, numerator, growth);
        fmpz_divexact(quotient, numerator, divisor);
        ok = ok && pb_scale_grow(scale, growth, ctx);
    }
    ok = ok && pb_scale_set_numerator(scale, address, quotient, ctx) &&
         pb_spend_gathered(scale->steps, ctx);
    fmpz_clear(numerator);
    fmpz_clear(quotient);
    fmpz_clear(growth);
    return ok;
}

/* A number stays as short as it can: it tries its own epoch and the next before the present one. */
bool pb_scale_divide(pb_scale *scale, uint32_t address, const fmpz_t divisor, pb_context *ctx)
{
    if (number_at(scale, address)->size == 0 || fmpz_is_one(divisor))
        return true;
    size_t present = scale->growths.count;
    for (unsigned attempt = 0; !COEFF_IS_MPZ(*divisor); attempt++) {
        number *value = number_at(scale, address);
        *scale->steps += 2 + value->size;
        if (divide_by_word(value, *divisor))
            return true;
        if (value->epoch == present)
            break;
        if (!catch_up(scale, address, attempt == 0 ? value->epoch + 1 : present, ctx))
            return false;
    }
    return divide_generally(scale, address, divisor, ctx);
}

bool pb_scale_grow(pb_scale *scale, const fmpz_t factor, pb_context *ctx)
{
    if (fmpz_is_one(factor))
        return true;
    if (scale->growths.count == UINT32_MAX)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s has a denominator with too many factors", TASK);
    if (!PB_PUSH(scale->growths, 0, ctx))
        return false;
    fmpz_set(scale->growths.items + scale->growths.count - 1, factor);
    scale->denominator_bits += fmpz_bits(factor) - 1;
    double bytes = (double)scale->denominator_bits / 8;
    return pb_expect_memory(LOOSE_NUMBERS * bytes, TASK, ctx);
}

static void get_integer(fmpz_t integer, const number *value)
{
    if (value->size)
        fmpz_set_ui_array(integer, value->limbs, value->size);
    else
        fmpz_zero(integer);
}

bool pb_scale_get_numerator(fmpz_t numerator, pb_scale *scale, uint32_t address, pb_context *ctx)
{
    if (!catch_up(scale, address, scale->growths.count, ctx))
        return false;
    get_integer(numerator, number_at(scale, address));
    return true;
}

bool pb_scale_set_numerator(pb_scale *scale, uint32_t address, const fmpz_t numerator,
                            pb_context *ctx)
{
    size_t size = fmpz_size(numerator);
    if (!make_room(scale, size, ctx))
        return false;
    number *value = number_at(scale, address);
    *value = (number){.size = (uint32_t)size, .epoch = (uint32_t)scale->growths.count};
    if (size)
        fmpz_get_ui_array(value->limbs, (slong)size, numerator);
    return true;
}

bool pb_scale_get_fraction(fmpq_t value, pb_scale *scale, uint32_t address, pb_context *ctx)
{
    const number *source = number_at(scale, address);
    if (source->size == 0) {
        fmpq_zero(value);
        return true;
    }
    get_integer(fmpq_numref(value), source);
    fmpz_set(fmpq_denref(value), ratio_between(scale, 0, source->epoch));
    if (!pb_spend(ctx, pb_gcd_steps(source->size) + fmpz_size(fmpq_denref(value))))
        return false;
    fmpq_canonicalise(value);
    return true;
}
