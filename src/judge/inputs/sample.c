#include "judge/inputs/sample.h"

#include "number/random.h"

bool pb_tape_append(pb_tape *tape, const pb_tape_value *value, pb_context *ctx)
{
    if (!PB_PUSH(*tape, *value, ctx))
        return false;
    fmpz_init_set(&tape->items[tape->count - 1].value, &value->value);
    return true;
}

void pb_tape_truncate(pb_tape *tape, size_t count)
{
    while (tape->count > count)
        fmpz_clear(&tape->items[--tape->count].value);
}

void pb_sample_extent_clear(pb_sample_extent *extent)
{
    fmpz_clear(&extent->value);
    fmpz_clear(&extent->bound);
}

bool pb_sample_reset(pb_sample *sample, size_t channels, pb_context *ctx)
{
    pb_text_truncate(&sample->text, 0);
    pb_tape_truncate(&sample->tape, 0);
    sample->design = (pb_design){0};
    sample->limit = PB_NO_FAILURE;
    pb_text_truncate(&sample->limit_message, 0);
    while (sample->extents.count)
        pb_sample_extent_clear(&sample->extents.items[--sample->extents.count]);
    while (sample->extents.count < channels)
        if (!PB_PUSH(sample->extents, (pb_sample_extent){0}, ctx))
            return false;
    return true;
}

void pb_sample_clear(pb_sample *sample, pb_context *ctx)
{
    pb_sample_reset(sample, 0, ctx);
    pb_text_clear(&sample->text);
    pb_text_clear(&sample->limit_message);
    pb_free(sample->tape.items, ctx);
    pb_free(sample->extents.items, ctx);
    *sample = pb_sample_empty(ctx);
}

bool pb_sample_copy(pb_sample *sample, const pb_sample *other, pb_context *ctx)
{
    if (!pb_sample_reset(sample, other->extents.count, ctx))
        return false;
    for (size_t i = 0; i < other->extents.count; i++) {
        pb_sample_extent *extent = &sample->extents.items[i];
        fmpz_set(&extent->value, &other->extents.items[i].value);
        fmpz_set(&extent->bound, &other->extents.items[i].bound);
        extent->follows_input = other->extents.items[i].follows_input;
    }
    sample->design = other->design;
    sample->limit = other->limit;
    if (other->limit)
        pb_text_add(&sample->limit_message, pb_text_string(&other->limit_message));
    pb_text_append(&sample->text, pb_text_string(&other->text), other->text.length);
    if (!PB_RESERVE(sample->tape, other->tape.count, ctx))
        return false;
    for (size_t i = 0; i < other->tape.count; i++)
        if (!pb_tape_append(&sample->tape, &other->tape.items[i], ctx))
            return false;
    return !sample->text.failed;
}

void pb_sample_swap(pb_sample *one, pb_sample *other)
{
    pb_sample held = *one;
    *one = *other;
    *other = held;
}

static void add_magnitudes(fmpz_t sum, const pb_tape *tape)
{
    for (size_t i = 0; i < tape->count; i++) {
        const fmpz *value = &tape->items[i].value;
        (fmpz_sgn(value) < 0 ? fmpz_sub : fmpz_add)(sum, sum, value);
    }
}

double pb_sample_size(const pb_sample *sample)
{
    enum { LARGEST_BITS = 1000 };
    fmpz_t sum;
    fmpz_init_set_ui(sum, sample->tape.count);
    add_magnitudes(sum, &sample->tape);
    double size = fmpz_bits(sum) > LARGEST_BITS ? 0x1p1000 : fmpz_get_d(sum);
    fmpz_clear(sum);
    return size;
}

int pb_sample_compare(const pb_sample *one, const pb_sample *other)
{
    if (one->tape.count != other->tape.count)
        return one->tape.count < other->tape.count ? -1 : 1;
    fmpz_t difference;
    fmpz_init(difference);
    add_magnitudes(difference, &other->tape);
    fmpz_neg(difference, difference);
    add_magnitudes(difference, &one->tape);
    int order = fmpz_sgn(difference);
    fmpz_clear(difference);
    for (size_t i = 0; order == 0 && i < one->tape.count; i++)
        order = fmpz_cmpabs(&one->tape.items[i].value, &other->tape.items[i].value);
    return order;
}

bool pb_sample_intern(uint32_t *number, pb_keys *set, const pb_sample *sample, pb_context *ctx)
{
    pb_random lanes[2] = {{sample->text.length}, {~(uint64_t)sample->text.length}};
    for (size_t at = 0; at < sample->text.length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, sample->text.bytes + at, PB_MIN(sizeof word, sample->text.length - at));
        for (size_t i = 0; i < PB_COUNT(lanes); i++)
            lanes[i].state = pb_random_word(&lanes[i]) ^ word;
    }
    const uint64_t hash[] = {pb_random_word(&lanes[0]), pb_random_word(&lanes[1])};
    pb_key key = {(const uint8_t *)hash, sizeof hash};
    return pb_keys_intern(number, set, key, pb_key_hash(key), ctx);
}

bool pb_sample_remember(bool *is_new, pb_keys *set, const pb_sample *sample, pb_context *ctx)
{
    size_t known = pb_keys_count(set);
    uint32_t number = 0;
    bool ok = pb_sample_intern(&number, set, sample, ctx);
    *is_new = ok && number == known;
    return ok;
}
