#include "judge/inputs/sizes.h"

#include "judge/inputs/generator.h"
#include "model/values/calculator.h"

bool pb_sizes_add(pb_sizes *sizes, const pb_sample *sample, bool was_tested, pb_context *ctx)
{
    for (size_t i = 0; i < sample->extents.count; i++) {
        if (i == sizes->channels.count && !PB_PUSH(sizes->channels, (pb_size){0}, ctx))
            return false;
        pb_sample_extent *all = &sizes->channels.items[i].extent;
        const pb_sample_extent *one = &sample->extents.items[i];
        all->follows_input |= one->follows_input;
        pb_sample_widen(&all->bound, &one->bound);
        if (was_tested)
            pb_sample_widen(&all->value, &one->value);
    }
    return true;
}

bool pb_sizes_copy(pb_sizes *empty, const pb_sizes *sizes, pb_context *ctx)
{
    for (size_t i = 0; i < sizes->channels.count; i++) {
        const pb_size *size = &sizes->channels.items[i];
        if (!PB_PUSH(empty->channels, (pb_size){.extent.follows_input = size->extent.follows_input},
                     ctx))
            return false;
        fmpz_set(&empty->channels.items[i].extent.value, &size->extent.value);
        fmpz_set(&empty->channels.items[i].extent.bound, &size->extent.bound);
        fmpz_set(&empty->channels.items[i].climbed, &size->climbed);
    }
    fmpz_set(&empty->climbed_together, &sizes->climbed_together);
    return true;
}

void pb_sizes_clear(pb_sizes *sizes, pb_context *ctx)
{
    for (size_t i = 0; i < sizes->channels.count; i++) {
        pb_sample_extent_clear(&sizes->channels.items[i].extent);
        fmpz_clear(&sizes->channels.items[i].climbed);
    }
    pb_free(sizes->channels.items, ctx);
    fmpz_clear(&sizes->climbed_together);
    *sizes = (pb_sizes){0};
}

static void add_number(pb_text *out, const char *before, const fmpz *value)
{
    pb_text_format(out, "%s%s", before, pb_show_number(&(fmpq){*value, 1}).text);
}

/* A race that starts one square from its end is cheap on any track, and says little about it. */
static bool is_larger_only_when_easy(const pb_size *size)
{
    return !fmpz_is_zero(&size->climbed) && fmpz_cmp2abs(&size->extent.value, &size->climbed) > 0;
}

bool pb_sizes_count_cases(const pb_program *program, size_t channel)
{
    return channel / 2 == pb_model_item_count(program) ||
           pb_model_item(program, channel / 2).counts_cases;
}

void pb_sizes_add_name(pb_text *out, const pb_program *program, size_t channel)
{
    bool is_length = channel % 2 && channel / 2 < pb_model_item_count(program);
    pb_text_add(out, is_length ? "the length of " : "");
    pb_narrowing_add_name(out, program, channel / 2);
}

void pb_sizes_describe(pb_text *out, const pb_sizes *sizes, const pb_generator *generator)
{
    size_t listed = 0;
    for (size_t i = 0; i < sizes->channels.count; i++) {
        const pb_size *size = &sizes->channels.items[i];
        bool is_easy = is_larger_only_when_easy(size);
        if (!is_easy && !pb_size_falls_short(size))
            continue;
        pb_text_add(out, listed++ ? ", " : ", with ");
        pb_sizes_add_name(out, generator->program, i);
        add_number(out, fmpz_sgn(&size->extent.bound) < 0 ? " down to " : " up to ",
                   is_easy ? &size->climbed : &size->extent.value);
        add_number(out, " of ", &size->extent.bound);
        pb_text_add(out, is_easy ? " (further only on easy inputs)" : "");
    }
    if (!fmpz_is_zero(&sizes->climbed_together)) {
        pb_text_add(out, listed ? ", and" : ", with");
        add_number(out, " all sizes at once up to ", &sizes->climbed_together);
    }
}

void pb_sizes_list_missed(pb_text *out, const pb_sizes *sizes, const pb_generator *generator)
{
    const pb_input_space *space = &generator->space;
    for (size_t i = 0; i < sizes->channels.count; i++) {
        const pb_outline_channel *channel = &space->outline.channels[i];
        const pb_sample_extent *extent = &sizes->channels.items[i].extent;
        const fmpz *top = &space->domains[i].high.num;
        /* Of one that follows others, the bound that was met is surer than what is deduced. */
        if (extent->follows_input || !space->domains[i].is_known)
            top = &extent->bound;
        if (!channel->is_lone || !channel->is_integer || fmpz_is_zero(&extent->bound) ||
            fmpz_cmpabs(&extent->value, top) >= 0)
            continue;
        pb_text_add(out, out->length ? ", " : "");
        pb_sizes_add_name(out, generator->program, i);
        add_number(out, " up to ", &extent->value);
        add_number(out, " of ", top);
    }
}
