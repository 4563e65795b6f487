#include "judge/inputs/space.h"

enum {
    WIDE_BITS = 256, /* of a range that stands for no bounds while the rules are asked for some */
    SHARED_VALUES = 1000000,
};

static bool is_open(const pb_input_space *space, uint32_t number)
{
    if (!space->outline.channels[number].is_read || space->narrowings[number / 2].text)
        return false;
    return number % 2 || !pb_model_item(space->program, number / 2).has_bounds;
}

static bool is_lone_integer(const pb_input_space *space, uint32_t number)
{
    const pb_outline_channel *channel = &space->outline.channels[number];
    return channel->is_lone && channel->is_integer && number != space->outline.cases;
}

static void open_domain(pb_input_space *space, uint32_t number)
{
    pb_outline_channel *channel = &space->outline.channels[number];
    const pb_narrowing *narrowing = &space->narrowings[number / 2];
    pb_interval *domain = &space->domains[number];
    if (!channel->is_read || channel->is_letter)
        return;
    if (narrowing->text) {
        pb_interval_set_ends(domain, &narrowing->low, &narrowing->high);
        if (number % 2 == 0 && !pb_model_item(space->program, number / 2).has_bounds)
            channel->is_integer = fmpz_is_one(&domain->low.den) && fmpz_is_one(&domain->high.den);
    } else if (is_open(space, number)) {
        pb_interval_set_integers(domain, -1, 1);
        fmpq_mul_2exp(&domain->high, &domain->high, WIDE_BITS);
        if (number % 2)
            fmpq_one(&domain->low);
        else
            fmpq_neg(&domain->low, &domain->high);
    }
}

/* Gives the usual ends to a range for which the rules have none either. */
static void close_domain(pb_input_space *space, uint32_t number)
{
    fmpz *low = &space->domains[number].low.num, *high = &space->domains[number].high.num;
    bool has_low = fmpz_bits(low) < WIDE_BITS / 2, has_high = fmpz_bits(high) < WIDE_BITS / 2;
    slong usual = number == space->outline.cases ? PB_MOST_FREE_CASES : PB_LARGEST_FREE;
    if (!has_low)
        fmpz_sub_si(low, has_high && fmpz_cmp_si(high, -usual) <= 0 ? high : &(fmpz){0}, usual);
    if (!has_high || number == space->outline.cases)
        fmpz_add_si(high, fmpz_cmp_si(low, usual) >= 0 ? low : &(fmpz){0}, usual);
}

/* The later channels first, since the earlier ones must leave them room. */
static bool narrow_domains(pb_input_space *space, pb_context *ctx)
{
    pb_deducer *deducer = pb_deducer_new(&space->outline, space->domains, ctx);
    fmpq low = {0, 1}, high = {0, 1};
    for (uint32_t number = (uint32_t)space->outline.channel_count; deducer && number-- > 0;) {
        const pb_outline_channel *channel = &space->outline.channels[number];
        if (!channel->is_integer || !(channel->is_lone || is_open(space, number)) ||
            !pb_deducer_range(&low.num, &high.num, deducer, number))
            continue;
        pb_interval_set_ends(&space->domains[number], &low, &high);
        pb_deducer_confine(deducer, number, 0);
    }
    fmpq_clear(&low);
    fmpq_clear(&high);
    pb_deducer_free(deducer, ctx);
    return !pb_failed(ctx);
}

static bool find_crowded(pb_channel_list *crowded, pb_input_space *space, int side, pb_context *ctx)
{
    pb_deducer *deducer = pb_deducer_new(&space->outline, space->domains, ctx);
    fmpz ends[2] = {0};
    for (uint32_t number = 0; deducer && number < space->outline.channel_count; number++) {
        const pb_interval *domain = &space->domains[number];
        if (!is_lone_integer(space, number) ||
            !pb_deducer_range(&ends[0], &ends[1], deducer, number))
            continue;
        if (!fmpz_equal(&ends[side > 0], side > 0 ? &domain->high.num : &domain->low.num))
            (void)PB_PUSH(*crowded, number, ctx);
        pb_deducer_confine(deducer, number, side);
    }
    fmpz_clear(&ends[0]);
    fmpz_clear(&ends[1]);
    pb_deducer_free(deducer, ctx);
    return !pb_failed(ctx);
}

static bool has_total(const pb_input_outline *outline, const pb_outline_channel *channel)
{
    for (size_t i = 0; i < channel->uses.count; i++)
        if (outline->expressions.items[channel->uses.items[i].subject].kind != PB_EXPRESSION_VALUE)
            return true;
    return false;
}

/* The last size comes first, which makes a graph dense; then what is limited by its total. */
static bool find_foci(pb_input_space *space, pb_context *ctx)
{
    const pb_input_outline *outline = &space->outline;
    space->main_size = PB_NO_CHANNEL;
    for (int rank = 0; rank < 3; rank++) {
        for (uint32_t number = (uint32_t)outline->channel_count; number-- > 0;) {
            const pb_outline_channel *channel = &outline->channels[number];
            bool is_due = rank == 1 ? has_total(outline, channel)
                                    : is_lone_integer(space, number) && channel->is_size == !rank;
            if (is_due && !PB_PUSH(space->foci, number, ctx))
                return false;
            if (channel->is_size)
                space->main_size = number;
        }
    }
    return true;
}

static bool count_values(pb_input_space *space, pb_context *ctx)
{
    pb_deducer *deducer = pb_deducer_new(&space->outline, space->domains, ctx);
    for (size_t i = 0; deducer && i < space->outline.channel_count; i++) {
        const pb_interval *count = pb_deducer_evaluate(deducer, space->outline.channels[i].count);
        if (count->is_known && fmpq_sgn(&count->high) > 0)
            space->case_values += fmpz_cmp_ui(&count->high.num, PB_MOST_SAMPLE_VALUES) < 0
                                      ? fmpz_get_ui(&count->high.num)
                                      : PB_MOST_SAMPLE_VALUES;
    }
    pb_deducer_free(deducer, ctx);
    return !pb_failed(ctx);
}

bool pb_input_space_init(pb_input_space *space, const pb_program *program, const char *const *sets,
                         size_t set_count, pb_context *ctx)
{
    *space =
        (pb_input_space){program, .narrowings = pb_narrowings_new(program, sets, set_count, ctx)};
    if (!space->narrowings || !pb_input_outline_init(&space->outline, program, ctx) ||
        !(space->domains = PB_NEW(pb_interval, space->outline.channel_count, ctx)))
        return false;
    for (uint32_t number = 0; number < space->outline.channel_count; number++) {
        space->domains[number] = pb_interval_unknown();
        open_domain(space, number);
    }
    for (int pass = 0; pass < 2; pass++)
        if (!narrow_domains(space, ctx))
            return false;
    for (uint32_t number = 0; number < space->outline.channel_count; number++)
        if (space->outline.channels[number].is_integer && is_open(space, number))
            close_domain(space, number);
    return narrow_domains(space, ctx) && find_crowded(&space->crowded_tops, space, 1, ctx) &&
           find_crowded(&space->crowded_bottoms, space, -1, ctx) && find_foci(space, ctx) &&
           count_values(space, ctx);
}

void pb_input_space_clear(pb_input_space *space, pb_context *ctx)
{
    for (size_t i = 0; space->domains && i < space->outline.channel_count; i++)
        pb_interval_clear(&space->domains[i]);
    PB_FREE_EACH(ctx, space->domains, space->crowded_tops.items, space->crowded_bottoms.items,
                 space->foci.items);
    pb_input_outline_clear(&space->outline, ctx);
    if (space->narrowings)
        pb_narrowings_free(space->narrowings, space->program, ctx);
}

uint64_t pb_input_space_sharers(const pb_input_space *space, const fmpz_t cases)
{
    if (space->outline.has_case_sums || fmpz_sgn(cases) <= 0)
        return 1;
    uint64_t values = space->case_values, room = PB_MAX(values, SHARED_VALUES);
    uint64_t count =
        fmpz_cmp_ui(cases, PB_MOST_SAMPLE_VALUES) < 0 ? fmpz_get_ui(cases) : PB_MOST_SAMPLE_VALUES;
    return PB_MAX((count * values + room - 1) / room, 1);
}
