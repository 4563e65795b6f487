#include "judge/inputs/sample.h"

#include "judge/inputs/random.h"

bool pb_tape_append(pb_tape *tape, const pb_sample_value *value, pb_context *ctx)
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

static void clear_tape(pb_tape *tape, pb_context *ctx)
{
    pb_tape_truncate(tape, 0);
    pb_free(tape->items, ctx);
    *tape = (pb_tape){0};
}

void pb_sample_clear(pb_sample *sample, pb_context *ctx)
{
    pb_text_clear(&sample->text);
    clear_tape(&sample->tape, ctx);
}

bool pb_sample_copy(pb_sample *sample, const pb_sample *other, pb_context *ctx)
{
    pb_text_truncate(&sample->text, 0);
    pb_text_append(&sample->text, pb_text_string(&other->text), other->text.length);
    pb_tape_truncate(&sample->tape, 0);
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

pb_digest pb_sample_digest(const pb_sample *sample)
{
    pb_random lanes[2] = {{sample->text.length}, {~(uint64_t)sample->text.length}};
    for (size_t at = 0; at < sample->text.length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, sample->text.bytes + at, PB_MIN(sizeof word, sample->text.length - at));
        for (size_t i = 0; i < PB_COUNT(lanes); i++)
            lanes[i].state = pb_random_word(&lanes[i]) ^ word;
    }
    return (pb_digest){{pb_random_word(&lanes[0]), pb_random_word(&lanes[1])}};
}
