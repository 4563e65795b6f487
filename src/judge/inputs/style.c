#include "judge/inputs/style.h"

enum {
    LOWEST,
    HIGHEST,
    COMMON,
    SCATTERED,
    REPEATED,
    RISING,
    EXTREME,
    SHARES,        /* of a line whose sum is the upper bound */
    COUNTING,      /* from the second value of the range: with EARLIER, a tree's edges */
    EARLIER,       /* below what COUNTING has reached */
    SYMMETRIC,     /* a[i][j] == a[j][i] */
    COMPLEMENTARY, /* a[i][j] + a[j][i] == low + high */
    STYLE_KINDS,
};

bool pb_stylist_init(pb_stylist *stylist, size_t channels, pb_random random, pb_context *ctx)
{
    *stylist = (pb_stylist){
        .random = random, .styles = PB_NEW(pb_style, channels, ctx), .count = channels};
    return stylist->styles != NULL;
}

void pb_stylist_clear(pb_stylist *stylist, pb_context *ctx)
{
    pb_free(stylist->styles, ctx);
    fmpz_clear(&stylist->common);
}

static bool one_in(pb_stylist *stylist, uint64_t count)
{
    return pb_random_below(&stylist->random, count) == 0;
}

static pb_style random_style(pb_stylist *stylist, unsigned growth, bool eccentric)
{
    pb_style style = {.kind = SCATTERED, .growth = growth};
    if (one_in(stylist, eccentric ? 2 : 4))
        style.kind +=
            pb_random_below(&stylist->random, (eccentric ? STYLE_KINDS : SHARES) - SCATTERED);
    style.uses_all_letters = one_in(stylist, 2);
    /* Small dice on a long track test more than a track and dice of one size. */
    if (one_in(stylist, 4))
        style.growth = (unsigned)pb_random_below(&stylist->random, growth + 1);
    return style;
}

void pb_stylist_deal(pb_stylist *stylist, pb_sample_kind kind, unsigned growth, bool eccentric)
{
    static const unsigned char corners[] = {
        [PB_SAMPLE_MINIMUM] = LOWEST, [PB_SAMPLE_MAXIMUM] = HIGHEST, [PB_SAMPLE_EQUAL] = COMMON};
    stylist->has_common = false;
    for (size_t i = 0; i < stylist->count; i++)
        stylist->styles[i] = kind == PB_SAMPLE_RANDOM
                                 ? random_style(stylist, growth, eccentric)
                                 : (pb_style){.kind = corners[kind], .growth = growth};
}

void pb_clamp(fmpz_t value, const fmpz_t low, const fmpz_t high)
{
    if (fmpz_cmp(value, high) > 0)
        fmpz_set(value, high);
    if (fmpz_cmp(value, low) < 0)
        fmpz_set(value, low);
}

/* How far from its smallest value a range is used: about span^(growth / PB_FULL_GROWTH). */
static void find_reach(fmpz_t reach, const pb_wish *wish, unsigned growth)
{
    fmpz_sub(reach, &wish->high, &wish->low);
    uint64_t exponent = fmpz_bits(reach) * growth;
    fmpz_set_ui(reach, PB_FULL_GROWTH + exponent % PB_FULL_GROWTH);
    fmpz_mul_2exp(reach, reach, exponent / PB_FULL_GROWTH);
    fmpz_fdiv_q_ui(reach, reach, PB_FULL_GROWTH);
    fmpz_add_ui(reach, reach, growth / 128 + (wish->is_increasing ? wish->remaining : 0));
    if (wish->follows_input)
        fmpz_add(reach, reach, wish->largest);
}

/* The part of the range that the growth allows. Decimals grow in their digits instead. */
static void find_window(fmpz_t low, fmpz_t high, const pb_wish *wish, unsigned growth)
{
    fmpz_set(low, &wish->low);
    fmpz_set(high, &wish->high);
    if (wish->places)
        return;
    fmpz_t origin, reach;
    fmpz_init(origin);
    fmpz_init(reach);
    pb_clamp(origin, low, high);
    find_reach(reach, wish, growth);
    fmpz_sub(low, origin, reach);
    fmpz_add(high, origin, reach);
    pb_clamp(low, &wish->low, &wish->high);
    pb_clamp(high, &wish->low, &wish->high);
    fmpz_clear(origin);
    fmpz_clear(reach);
}

static void drop_digits(fmpz_t value, const pb_wish *wish, unsigned growth)
{
    int kept = 1 + (int)((uint64_t)wish->places * growth / PB_FULL_GROWTH);
    if (kept >= wish->places)
        return;
    fmpz_t unit, rounded;
    fmpz_init_set_ui(unit, 10);
    fmpz_init(rounded);
    fmpz_pow_ui(unit, unit, (ulong)(wish->places - kept));
    fmpz_fdiv_q(rounded, value, unit);
    fmpz_mul(rounded, rounded, unit);
    if (fmpz_cmp(rounded, &wish->low) >= 0)
        fmpz_set(value, rounded);
    fmpz_clear(unit);
    fmpz_clear(rounded);
}

/* A step from `low` that leaves the others about as much room each. Changes `high`. */
static void take_share(fmpz_t value, pb_stylist *stylist, const fmpz_t low, fmpz_t high,
                       size_t sharers)
{
    fmpz_sub(high, high, low);
    fmpz_mul_2exp(high, high, 1);
    fmpz_cdiv_q_ui(high, high, sharers + 1);
    fmpz_add(high, high, low);
    pb_random_between(value, &stylist->random, low, high);
}

/* Changes `low` and `high`. */
static void scatter(fmpz_t value, pb_stylist *stylist, const pb_wish *wish, fmpz_t low, fmpz_t high)
{
    bool is_alone = wish->position == 0 && !wish->remaining && !wish->is_letter;
    if (wish->is_increasing) {
        take_share(value, stylist, low, high, wish->remaining ? wish->remaining : 4);
        return;
    }
    /* A lone number is likely to be a size, so it leans to the top of its window. */
    if (is_alone && !wish->places && !wish->follows_input && fmpz_sgn(low) >= 0 &&
        one_in(stylist, 2))
        pb_random_between(low, &stylist->random, low, high);
    pb_random_between(value, &stylist->random, low, high);
}

/* False where the style has nothing to say. May change `low` and `high` if it has. */
static bool follow(fmpz_t value, pb_stylist *stylist, const pb_wish *wish, int kind, fmpz_t low,
                   fmpz_t high)
{
    switch (kind) {
    case REPEATED:
        if (wish->previous)
            fmpz_set(value, wish->previous);
        return wish->previous != NULL;
    case RISING:
        if (wish->previous) {
            fmpz_set(value, wish->previous);
            pb_clamp(value, low, high);
            fmpz_set(low, value);
        }
        take_share(value, stylist, low, high, PB_MAX(wish->remaining, 1));
        return true;
    case EXTREME:
        fmpz_set(value, one_in(stylist, 2) ? low : high);
        return true;
    case SHARES:
        fmpz_sub(value, wish->line_top, wish->line_sum);
        pb_clamp(value, &wish->low, &wish->high);
        fmpz_set(high, value);
        if (wish->row_remaining > 1)
            take_share(value, stylist, &wish->low, high, wish->row_remaining);
        return true;
    case COUNTING:
    case EARLIER:
        fmpz_add_ui(value, &wish->low, wish->position + (kind == COUNTING));
        if (kind == EARLIER)
            pb_random_between(value, &stylist->random, &wish->low, value);
        return true;
    case SYMMETRIC:
    case COMPLEMENTARY:
        fmpz_zero(value);
        if (wish->mirror && kind == SYMMETRIC) {
            fmpz_set(value, wish->mirror);
        } else if (wish->mirror) {
            fmpz_add(value, &wish->low, &wish->high);
            fmpz_sub(value, value, wish->mirror);
        }
        return wish->mirror || wish->on_diagonal;
    default:
        return false;
    }
}

void pb_stylist_propose(fmpz_t value, pb_stylist *stylist, const pb_wish *wish)
{
    pb_style style = stylist->styles[wish->address.channel];
    if (style.kind == LOWEST || style.kind == HIGHEST) {
        fmpz_set(value, style.kind == LOWEST ? &wish->low : &wish->high);
        return;
    }
    fmpz_t low, high;
    fmpz_init(low);
    fmpz_init(high);
    find_window(low, high, wish,
                wish->is_letter && style.uses_all_letters ? PB_FULL_GROWTH : style.growth);
    if (style.kind == COMMON) {
        if (!stylist->has_common)
            fmpz_set(&stylist->common, high);
        stylist->has_common = true;
        fmpz_set(value, &stylist->common);
    } else if (!follow(value, stylist, wish, style.kind, low, high)) {
        scatter(value, stylist, wish, low, high);
        drop_digits(value, wish, style.growth);
    }
    fmpz_clear(low);
    fmpz_clear(high);
}
