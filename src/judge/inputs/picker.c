#include "judge/inputs/picker.h"

enum {
    DISTINCT_DRAWS = 8,
    ALLOWED_DRAWS = 3, /* before the range is narrowed, which costs more */
    FURTHEST_HOP = 128,
};

bool pb_picker_init(pb_picker *picker, pb_sample *sample, const pb_sampler_recipe *recipe,
                    pb_context *ctx)
{
    const pb_input_outline *outline = &recipe->space->outline;
    bool ok = pb_sample_reset(sample, outline->channel_count, ctx);
    *picker = (pb_picker){.recipe = recipe,
                          .outline = outline,
                          .deducer = pb_deducer_new(outline, recipe->space->domains, ctx),
                          .tape = &sample->tape,
                          .extents = sample->extents.items,
                          .channels = PB_NEW(pb_picker_channel, outline->channel_count, ctx),
                          .sharers = 1};
    return ok && picker->deducer && picker->channels;
}

static void reset_channels(pb_picker *picker, pb_context *ctx)
{
    for (size_t i = 0; picker->channels && i < picker->outline->channel_count; i++) {
        pb_picker_channel *channel = &picker->channels[i];
        if (!channel->position && !channel->row && !pb_failed(ctx))
            continue;
        pb_keys_clear(&channel->used, ctx);
        fmpz_clear(&channel->unused);
        fmpz_clear(&channel->first_vertex);
        for (size_t k = 0; k < PB_COUNT(channel->totals); k++) {
            pb_picker_total *total = &channel->totals[k];
            fmpz *numbers[] = {&total->low,  &total->high,  &total->fair,
                               &total->mean, &total->least, &total->most};
            for (size_t n = 0; n < PB_COUNT(numbers); n++)
                fmpz_clear(numbers[n]);
        }
        *channel = (pb_picker_channel){.cursor = channel->cursor};
    }
}

void pb_picker_clear(pb_picker *picker, pb_context *ctx)
{
    reset_channels(picker, ctx);
    if (picker->deducer)
        ctx->work += pb_deducer_take_work(picker->deducer);
    pb_deducer_free(picker->deducer, ctx);
    pb_free(picker->channels, ctx);
    fmpz_clear(&picker->largest);
}

static void pin(pb_picker *picker, uint32_t channel)
{
    int side = picker->recipe->stylist->styles[channel].pin;
    if (side && picker->outline->channels[channel].is_integer)
        pb_deducer_confine(picker->deducer, channel, side);
}

void pb_picker_begin_case(pb_picker *picker, pb_context *ctx)
{
    reset_channels(picker, ctx);
    picker->line_has_values = false;
    picker->case_number++;
    fmpz_zero(&picker->largest);
    pb_deducer_begin_case(picker->deducer);
    pb_stylist *stylist = picker->recipe->stylist;
    if (stylist)
        pb_stylist_begin_case(stylist, picker->case_number);
    if (!stylist || picker->case_number > 1)
        return;
    if (stylist->focus != PB_NO_CHANNEL)
        pin(picker, stylist->focus);
    for (uint32_t channel = 0; channel < picker->outline->channel_count; channel++)
        pin(picker, channel);
}

void pb_picker_begin_array(pb_picker *picker, uint32_t number, size_t count, size_t depth,
                           pb_context *ctx)
{
    pb_picker_channel *channel = &picker->channels[number];
    count = PB_MIN(count, PB_MOST_SAMPLE_VALUES);
    if (depth == 0) {
        pb_keys_clear(&channel->used, ctx);
        channel->taken = 0;
        channel->total = count;
    } else if (channel->taken == 0) {
        channel->total = PB_MIN(channel->total * count, PB_MOST_SAMPLE_VALUES);
    }
    channel->row++;
    channel->row_taken = 0;
    channel->row_length = count;
}

static pb_tape_address next_address(const pb_picker *picker, uint32_t channel)
{
    return (pb_tape_address){channel, picker->case_number, picker->channels[channel].row};
}

bool pb_picker_record(pb_picker *picker, uint32_t number, const fmpz_t value, pb_context *ctx)
{
    pb_picker_channel *channel = &picker->channels[number];
    pb_tape_value entry = {next_address(picker, number), !picker->line_has_values, *value};
    channel->last = picker->tape->count;
    channel->position++;
    channel->taken++;
    channel->row_taken++;
    picker->line_has_values = true;
    if (picker->tape->count >= PB_MOST_SAMPLE_VALUES && !picker->recipe->source)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "a generated input has at most %d values",
                       PB_MOST_SAMPLE_VALUES);
    return pb_tape_append(picker->tape, &entry, ctx);
}

/* The old tape's next value at this address, or NULL. */
static const fmpz *look_up(pb_picker *picker, pb_tape_address wanted)
{
    const pb_tape *tape = picker->recipe->tape;
    size_t *cursor = &picker->channels[wanted.channel].cursor;
    for (; tape && *cursor < tape->count; ++*cursor) {
        pb_tape_address at = tape->items[*cursor].address;
        if (at.case_number > wanted.case_number)
            break;
        if (at.channel != wanted.channel || at.case_number < wanted.case_number ||
            at.row < wanted.row)
            continue;
        return at.row == wanted.row ? &tape->items[(*cursor)++].value : NULL;
    }
    return NULL;
}

static void describe_surroundings(pb_style_wish *wish, const pb_picker *picker)
{
    const pb_picker_channel *channel = &picker->channels[wish->channel];
    wish->position = channel->position;
    wish->index = channel->taken;
    wish->length = channel->total;
    wish->previous = channel->taken ? &picker->tape->items[channel->last].value : NULL;
    wish->largest = &picker->largest;
}

/* Above the value before, and with room for those after it if the bounds stay as they are. */
static void keep_increasing(pb_style_wish *wish)
{
    if (wish->previous && fmpz_cmp(wish->previous, &wish->low) >= 0)
        fmpz_add_ui(&wish->low, wish->previous, 1);
    if (wish->length > wish->index && fmpz_cmp(&wish->low, &wish->high) <= 0) {
        fmpz_sub_ui(&wish->high, &wish->high, wish->length - wish->index - 1);
        if (fmpz_cmp(&wish->high, &wish->low) < 0)
            fmpz_set(&wish->high, &wish->low);
    }
}

static bool claim(bool *was_free, pb_picker_channel *channel, const fmpz_t value, pb_context *ctx)
{
    const fmpq number = {*value, 1};
    pb_bytes packed = {0};
    size_t known = pb_keys_count(&channel->used);
    uint32_t position = 0;
    bool ok = pb_pack_fraction(&packed, &number, ctx);
    pb_key key = {packed.items, packed.count};
    ok = ok && pb_keys_intern(&position, &channel->used, key, pb_key_hash(key), ctx);
    pb_free(packed.items, ctx);
    *was_free = position == known;
    return ok;
}

/* Goes up from where the last search ended, so that a whole array costs one pass. */
static bool claim_any(bool *was_free, fmpz_t value, pb_picker_channel *channel,
                      const pb_style_wish *wish, pb_context *ctx)
{
    pb_style_clamp(&channel->unused, &wish->low, &wish->high);
    fmpz_set(value, &channel->unused);
    do {
        if (!claim(was_free, channel, value, ctx))
            return false;
        if (*was_free)
            break;
        fmpz_add_ui(value, value, 1);
        if (fmpz_cmp(value, &wish->high) > 0)
            fmpz_set(value, &wish->low);
    } while (!fmpz_equal(value, &channel->unused));
    fmpz_set(&channel->unused, value);
    return true;
}

static void draw(fmpz_t value, const pb_picker *picker, const pb_style_wish *wish,
                 const fmpz *taped)
{
    if (taped)
        fmpz_set(value, taped);
    else if (picker->recipe->stylist)
        pb_stylist_propose(value, picker->recipe->stylist, wish);
    else
        fmpz_zero(value);
    pb_style_clamp(value, &wish->low, &wish->high);
}

static bool is_allowed(const pb_picker *picker, const pb_picker_request *request,
                       const fmpz_t value)
{
    if (!picker->outline->channels[request->wish.channel].uses.count)
        return true;
    const fmpz code = request->alphabet ? request->alphabet->items[*value] : 0;
    return pb_deducer_allows(picker->deducer, request->alphabet ? &code : value);
}

/* To the nearest value that is allowed, if one is near. */
static void hop(fmpz_t value, const pb_picker *picker, const pb_picker_request *request)
{
    fmpz near = 0;
    for (slong step = 0; step <= FURTHEST_HOP; step = step < 0 ? -step : -step - 1) {
        fmpz_add_si(&near, value, step);
        if (fmpz_cmp(&near, &request->wish.low) >= 0 && fmpz_cmp(&near, &request->wish.high) <= 0 &&
            is_allowed(picker, request, &near)) {
            fmpz_swap(value, &near);
            break;
        }
    }
    fmpz_clear(&near);
}

/* A value from a tape is moved into its range, but not out of a hole in it: whoever steps through
 * values must be able to pass one. */
static void propose(fmpz_t value, const pb_picker *picker, pb_picker_request *request,
                    const fmpz *taped)
{
    pb_style_wish *wish = &request->wish;
    bool is_free = !taped && picker->recipe->stylist;
    for (int i = 0; i < (is_free ? ALLOWED_DRAWS : 1); i++) {
        draw(value, picker, wish, taped);
        if (is_allowed(picker, request, value))
            return;
    }
    if (!request->alphabet) {
        if (!pb_deducer_narrow(&wish->low, &wish->high, picker->deducer, PB_EXPRESSION_VALUE,
                               false))
            return;
        draw(value, picker, wish, taped);
    }
    if (is_free)
        hop(value, picker, request);
}

static bool pick_distinct(fmpz_t value, pb_picker *picker, pb_picker_request *request,
                          const fmpz *taped, pb_context *ctx)
{
    pb_picker_channel *channel = &picker->channels[request->wish.channel];
    if (channel->taken == 0)
        fmpz_zero(&channel->unused);
    bool was_free = false;
    for (int i = 0; !was_free && i < DISTINCT_DRAWS; i++) {
        propose(value, picker, request, taped);
        if (!claim(&was_free, channel, value, ctx))
            return false;
    }
    return was_free || (claim_any(&was_free, value, channel, &request->wish, ctx) &&
                        (was_free || PB_FAIL(ctx, PB_BAD_INPUT, "no distinct value is left for ")));
}

/* A bound that the rules hide is none to aim at. */
static void note_bounds(pb_sample_extent *extent, const pb_style_wish *wish,
                        const pb_interval *domain)
{
    const fmpz *ends[] = {&wish->high, &wish->low};
    if (domain->is_known && fmpz_cmp(&domain->high.num, ends[0]) < 0)
        ends[0] = &domain->high.num;
    if (domain->is_known && fmpz_cmp(&domain->low.num, ends[1]) > 0 &&
        fmpz_is_one(&domain->low.den))
        ends[1] = &domain->low.num;
    pb_sample_widen(&extent->bound, ends[0]);
    pb_sample_widen(&extent->bound, ends[1]);
    extent->follows_input = wish->follows_input;
}

bool pb_picker_pick(fmpz_t value, pb_picker *picker, pb_picker_request *request, pb_context *ctx)
{
    pb_style_wish *wish = &request->wish;
    uint32_t number = wish->channel;
    bool is_integer = !wish->places && !request->alphabet;
    const fmpz *taped = look_up(picker, next_address(picker, number));
    bool is_free = !taped && picker->recipe->stylist;
    describe_surroundings(wish, picker);
    if (is_free && !wish->ordering && picker->outline->channels[number].trend == 2 &&
        picker->outline->channels[number].dimensions == 1)
        wish->ordering = PB_INCREASING;
    if (wish->ordering == PB_INCREASING)
        keep_increasing(wish);
    if (fmpz_cmp(&wish->low, &wish->high) > 0)
        return PB_FAIL(ctx, PB_BAD_INPUT, "no value is left for ");
    if (is_integer)
        note_bounds(&picker->extents[number], wish, &picker->recipe->space->domains[number]);
    pb_picker_guide(picker, request, is_free);
    if (wish->ordering != PB_DISTINCT)
        propose(value, picker, request, taped);
    else if (!pick_distinct(value, picker, request, taped, ctx))
        return false;
    if (is_integer) {
        pb_sample_widen(&picker->extents[number].value, value);
        if (fmpz_cmpabs(value, &picker->largest) > 0)
            fmpz_abs(&picker->largest, value);
    }
    return pb_picker_commit(picker, request, value, ctx) &&
           pb_picker_record(picker, number, value, ctx);
}
