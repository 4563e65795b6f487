#include "judge/inputs/picker.h"

enum { DISTINCT_DRAWS = 8 };

bool pb_picker_init(pb_picker *picker, pb_tape *tape, const pb_invention *invention,
                    pb_context *ctx)
{
    *picker =
        (pb_picker){.invention = invention,
                    .tape = tape,
                    .channels = PB_NEW(pb_channel, pb_channel_count(invention->program), ctx)};
    return picker->channels != NULL;
}

static void reset_channels(pb_picker *picker, pb_context *ctx)
{
    for (size_t i = 0; picker->channels && i < pb_channel_count(picker->invention->program); i++) {
        pb_channel *channel = &picker->channels[i];
        pb_keys_clear(&channel->used, ctx);
        fmpz_clear(&channel->unused);
        *channel = (pb_channel){.cursor = channel->cursor};
    }
}

void pb_picker_clear(pb_picker *picker, pb_context *ctx)
{
    reset_channels(picker, ctx);
    pb_free(picker->channels, ctx);
    fmpz_clear(&picker->line_sum);
    fmpz_clear(&picker->line_top);
    fmpz_clear(&picker->largest);
}

void pb_picker_begin_case(pb_picker *picker, pb_context *ctx)
{
    reset_channels(picker, ctx);
    pb_picker_end_line(picker);
    picker->case_number++;
    fmpz_zero(&picker->largest);
}

void pb_picker_begin_array(pb_picker *picker, uint32_t number, size_t count, size_t depth,
                           pb_context *ctx)
{
    pb_channel *channel = &picker->channels[number];
    count = PB_MIN(count, PB_MOST_SAMPLE_VALUES);
    if (depth == 0) {
        pb_keys_clear(&channel->used, ctx);
        channel->first = picker->tape->count;
        channel->taken = 0;
        channel->total = count;
        channel->is_square = false;
    } else if (channel->taken == 0) {
        channel->is_square = depth == 1 && channel->total == count;
        channel->total = PB_MIN(channel->total * count, PB_MOST_SAMPLE_VALUES);
    } else {
        channel->is_square &= channel->row_length == count;
    }
    channel->row++;
    channel->row_taken = 0;
    channel->row_length = count;
}

void pb_picker_end_line(pb_picker *picker)
{
    picker->line_has_values = false;
    fmpz_zero(&picker->line_sum);
    fmpz_zero(&picker->line_top);
}

static pb_address next_address(const pb_picker *picker, uint32_t channel)
{
    return (pb_address){channel, picker->case_number, picker->channels[channel].row};
}

bool pb_picker_record(pb_picker *picker, const pb_wish *wish, const fmpz_t value, pb_context *ctx)
{
    pb_channel *channel = &picker->channels[wish->address.channel];
    pb_sample_value entry = {next_address(picker, wish->address.channel), !picker->line_has_values,
                             *value};
    channel->last = picker->tape->count;
    channel->position++;
    channel->taken++;
    channel->row_taken++;
    picker->line_has_values = true;
    fmpz_add(&picker->line_sum, &picker->line_sum, value);
    if (!wish->places && !wish->is_letter && fmpz_cmpabs(value, &picker->largest) > 0)
        fmpz_abs(&picker->largest, value);
    if (picker->tape->count >= PB_MOST_SAMPLE_VALUES && !picker->invention->source)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "a generated input has at most %d values",
                       PB_MOST_SAMPLE_VALUES);
    return pb_tape_append(picker->tape, &entry, ctx);
}

/* The old tape's next value at this address, or NULL. */
static const fmpz *look_up(pb_picker *picker, pb_address wanted)
{
    const pb_tape *tape = picker->invention->tape;
    size_t *cursor = &picker->channels[wanted.channel].cursor;
    for (; tape && *cursor < tape->count; ++*cursor) {
        pb_address at = tape->items[*cursor].address;
        if (at.case_number > wanted.case_number)
            break;
        if (at.channel != wanted.channel || at.case_number < wanted.case_number ||
            at.row < wanted.row)
            continue;
        return at.row == wanted.row ? &tape->items[(*cursor)++].value : NULL;
    }
    return NULL;
}

static void describe_surroundings(pb_wish *wish, pb_picker *picker)
{
    const pb_channel *channel = &picker->channels[wish->address.channel];
    const pb_sample_value *values = picker->tape->items;
    wish->address = next_address(picker, wish->address.channel);
    wish->position = channel->position;
    wish->remaining = channel->total - PB_MIN(channel->total, channel->taken);
    wish->row_remaining = channel->row_length - PB_MIN(channel->row_length, channel->row_taken);
    wish->previous = channel->position ? &values[channel->last].value : NULL;
    if (channel->is_square && wish->remaining) {
        size_t row = channel->taken / channel->row_length, column = channel->row_taken;
        wish->on_diagonal = row == column;
        if (column < row)
            wish->mirror = &values[channel->first + column * channel->row_length + row].value;
    }
    if (fmpz_cmp(&wish->high, &picker->line_top) > 0)
        fmpz_set(&picker->line_top, &wish->high);
    wish->line_sum = &picker->line_sum;
    wish->line_top = &picker->line_top;
    wish->largest = &picker->largest;
}

/* Above the value before, and with room for those after it if the bounds stay as they are. */
static void keep_increasing(pb_wish *wish, const pb_channel *channel)
{
    wish->is_increasing = true;
    if (channel->taken && fmpz_cmp(wish->previous, &wish->low) >= 0)
        fmpz_add_ui(&wish->low, wish->previous, 1);
    if (wish->remaining && fmpz_cmp(&wish->low, &wish->high) <= 0) {
        fmpz_sub_ui(&wish->high, &wish->high, wish->remaining - 1);
        if (fmpz_cmp(&wish->high, &wish->low) < 0)
            fmpz_set(&wish->high, &wish->low);
    }
}

static bool claim(bool *was_free, pb_channel *channel, const fmpz_t value, pb_context *ctx)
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
static bool claim_any(bool *was_free, fmpz_t value, pb_channel *channel, const pb_wish *wish,
                      pb_context *ctx)
{
    pb_clamp(&channel->unused, &wish->low, &wish->high);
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

static void propose(fmpz_t value, const pb_picker *picker, const pb_wish *wish, const fmpz *taped)
{
    if (taped)
        fmpz_set(value, taped);
    else if (picker->invention->stylist)
        pb_stylist_propose(value, picker->invention->stylist, wish);
    else
        fmpz_zero(value);
    pb_clamp(value, &wish->low, &wish->high);
}

static bool pick_distinct(fmpz_t value, pb_picker *picker, const pb_wish *wish, const fmpz *taped,
                          pb_context *ctx)
{
    pb_channel *channel = &picker->channels[wish->address.channel];
    if (channel->taken == 0)
        fmpz_zero(&channel->unused);
    bool was_free = false;
    for (int i = 0; !was_free && i < DISTINCT_DRAWS; i++) {
        propose(value, picker, wish, taped);
        if (!claim(&was_free, channel, value, ctx))
            return false;
    }
    return was_free || (claim_any(&was_free, value, channel, wish, ctx) &&
                        (was_free || PB_FAIL(ctx, PB_BAD_INPUT, "no distinct value is left for ")));
}

bool pb_pick(fmpz_t value, pb_picker *picker, pb_wish *wish, pb_ordering ordering, pb_context *ctx)
{
    describe_surroundings(wish, picker);
    if (ordering == PB_INCREASING)
        keep_increasing(wish, &picker->channels[wish->address.channel]);
    if (fmpz_cmp(&wish->low, &wish->high) > 0)
        return PB_FAIL(ctx, PB_BAD_INPUT, "no value is left for ");
    const fmpz *taped = look_up(picker, wish->address);
    if (ordering != PB_DISTINCT)
        propose(value, picker, wish, taped);
    else if (!pick_distinct(value, picker, wish, taped, ctx))
        return false;
    return pb_picker_record(picker, wish, value, ctx);
}
