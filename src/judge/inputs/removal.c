#include "judge/inputs/removal.h"

#include <string.h>

/* How many elements of a value's row, and how many rows of its channel, are on one side of it. */
typedef struct {
    uint32_t elements, rows;
} distance;

typedef struct {
    bool is_used;
    pb_tape_address address;
    distance so_far;
} channel_state;

static distance advance(channel_state *channels, pb_tape_address address)
{
    channel_state *channel = &channels[address.channel];
    if (!channel->is_used || channel->address.case_number != address.case_number)
        channel->so_far = (distance){0};
    else if (channel->address.row != address.row)
        channel->so_far = (distance){.rows = channel->so_far.rows + 1};
    else
        channel->so_far.elements++;
    channel->is_used = true;
    channel->address = address;
    return channel->so_far;
}

/* Whether the item at `place` goes. One that stays moves up past those that go. */
static bool goes(uint32_t *number, size_t place, pb_removal removal)
{
    if (number && place >= removal.first + removal.length)
        *number -= (uint32_t)removal.length;
    return place >= removal.first && place < removal.first + removal.length;
}

static bool is_about(size_t items, size_t count)
{
    return items > 1 && items + 1 >= count && items <= count + 1;
}

bool pb_tape_remove(bool *applies, pb_tape *tape, pb_removal removal, size_t channels,
                    pb_context *ctx)
{
    channel_state *states = PB_NEW(channel_state, channels, ctx);
    distance *to_end = states ? PB_NEW(distance, tape->count, ctx) : NULL;
    if (!to_end) {
        pb_free(states, ctx);
        return false;
    }
    for (size_t i = tape->count - 1; i > removal.counter; i--)
        to_end[i] = advance(states, tape->items[i].address);
    memset(states, 0, channels * sizeof *states);

    pb_tape_value *counter = &tape->items[removal.counter];
    size_t count = fmpz_get_ui(&counter->value), kept = removal.counter + 1;
    bool has_cases = tape->items[tape->count - 1].address.case_number == count;
    for (size_t i = kept; i < tape->count; i++) {
        pb_tape_value value = tape->items[i];
        pb_tape_address *at = &value.address;
        distance before = advance(states, *at);
        bool is_removed = false;
        if (removal.what == PB_REMOVE_CASES) {
            is_removed = has_cases && counter->address.case_number == 0 && at->case_number > 0 &&
                         goes(&at->case_number, at->case_number - 1, removal);
        } else if (at->case_number == counter->address.case_number) {
            if (removal.what != PB_REMOVE_ELEMENTS &&
                is_about(before.rows + 1 + to_end[i].rows, count))
                is_removed = goes(&at->row, before.rows, removal);
            if (removal.what != PB_REMOVE_ROWS &&
                is_about(before.elements + 1 + to_end[i].elements, count))
                is_removed |= goes(NULL, before.elements, removal);
        }
        if (is_removed)
            fmpz_clear(&value.value);
        else
            tape->items[kept++] = value;
    }
    *applies = kept < tape->count;
    tape->count = kept;
    fmpz_sub_ui(&counter->value, &counter->value, removal.length);
    pb_free(states, ctx);
    pb_free(to_end, ctx);
    return true;
}
