#include "model/run/survey.h"

#include <math.h>
#include <string.h>

void pb_describe_register(pb_text *out, const pb_program *program, pb_register reg)
{
    const pb_register_info *info = &program->registers.items[reg];
    const pb_script *script = &program->tree.script;
    if (info->symbol) {
        pb_text_format(out, "%.*s", PB_SPELLING(script, info->symbol->name));
    } else if (info->node->kind == PB_NODE_REPEAT || info->node->kind == PB_NODE_FOR) {
        pb_text_format(out, "the turn of the loop on line %zu",
                       pb_script_line(script, info->node->span));
    } else {
        pb_text_add(out, "the value of `");
        pb_script_quote(out, script, info->node->span);
        pb_text_add(out, "`");
    }
}

pb_span pb_keeping_span(const pb_program *program, pb_register reg)
{
    const pb_register_info *info = &program->registers.items[reg];
    if (!info->symbol)
        return info->node->name.end ? info->node->name : info->node->span;
    return info->symbol->kept_by ? info->symbol->kept_by->span : info->symbol->name;
}

uint64_t pb_register_identity(const pb_program *program, pb_register reg)
{
    const pb_register_info *info = &program->registers.items[reg];
    return info->symbol ? (uintptr_t)info->symbol : (uintptr_t)info->node;
}

typedef struct {
    pb_keys seen; /* each is an identity and a packed value */
    pb_bytes mark;
    const bool *ignored;
} tally;

static bool count_value(bool *is_new, tally *t, uint64_t identity, pb_key value, pb_context *ctx)
{
    t->mark.count = 0;
    if (!pb_pack_word(&t->mark, identity, ctx) || !PB_RESERVE(t->mark, value.length, ctx))
        return false;
    memcpy(t->mark.items + t->mark.count, value.bytes, value.length);
    pb_key mark = {t->mark.items, t->mark.count + value.length};
    size_t known = pb_keys_count(&t->seen);
    uint32_t number;
    if (!pb_keys_intern(&number, &t->seen, mark, pb_key_hash(mark), ctx))
        return false;
    *is_new = number == known;
    return true;
}

/* Returns the cells of the value. */
static size_t widen(pb_extent *extent, pb_value value)
{
    size_t cells = !pb_is_array(value);
    for (size_t i = 0; pb_is_array(value) && i < pb_object_of(value)->count; i++)
        cells += widen(extent, pb_object_of(value)->items[i]);
    if (pb_is_small(value) || pb_is_ratio(value)) {
        double number = pb_is_small(value) ? (double)pb_small_of(value)
                                           : (double)pb_ratio_numerator(value) /
                                                 (double)pb_ratio_denominator(value);
        extent->low = fmin(extent->low, number);
        extent->high = fmax(extent->high, number);
    }
    return cells;
}

static void note_value(pb_spread *spread, pb_value value, size_t bytes, bool is_early)
{
    if (!spread->all.length)
        spread->all = (pb_extent){INFINITY, -INFINITY, 0};
    size_t cells = widen(&spread->all, value);
    size_t length = pb_is_array(value) ? cells : pb_is_object(value) ? bytes / sizeof(ulong) : 0;
    spread->all.length = PB_MAX(spread->all.length, length + 1);
    if (is_early)
        spread->early = spread->all;
}

static bool visit_state(pb_survey *survey, tally *t, pb_key key, size_t position, pb_context *ctx)
{
    pb_machine *m = &survey->machine;
    const uint8_t *at = key.bytes;
    uint64_t hash = pb_unpack_word(&at);
    pb_list live = m->program->places.items[hash].live;
    for (size_t i = 0; i < pb_list_count(m->program, live); i++) {
        pb_register reg = pb_list_items(m->program, live)[i];
        const uint8_t *start = at;
        pb_value value;
        if (!pb_unpack_value(&value, &m->calc, &at))
            return false;
        pb_set_register(m, reg, value);
        pb_key packed = {start, (size_t)(at - start)};
        if (t->ignored && !t->ignored[reg])
            hash = pb_hash_word(hash) + pb_key_hash(packed);
        bool is_new = false;
        if (value != PB_UNSET &&
            !count_value(&is_new, t, pb_register_identity(m->program, reg), packed, ctx))
            return false;
        survey->spreads[reg].values += is_new;
        if (is_new)
            note_value(&survey->spreads[reg], value, packed.length, position < survey->size / 2);
    }
    /* No register has the identity 0. */
    bool is_new = false;
    bool ok = !t->ignored ||
              count_value(&is_new, t, 0, (pb_key){(const uint8_t *)&hash, sizeof hash}, ctx);
    survey->classes += is_new;
    return ok;
}

bool pb_survey_init(pb_survey *survey, const pb_run *run, size_t most, const bool *ignored,
                    pb_context *ctx)
{
    const pb_keys *keys = &run->exploration.keys;
    size_t states = pb_keys_count(keys), size = PB_MIN(states, most);
    *survey = (pb_survey){.size = size};
    if (!pb_machine_init(&survey->machine, run->program, NULL, PB_PHASE_PROCESS, ctx))
        return false;
    survey->spreads = PB_NEW(pb_spread, run->program->registers.count, ctx);
    bool ok = survey->spreads != NULL;
    tally t = {.ignored = ignored};
    for (size_t i = 0; ok && i < size; i++) {
        /* Irregular steps, so that the sample does not fall in with a period of the states. */
        size_t first = i * states / size, stride = (i + 1) * states / size - first;
        ok = visit_state(survey, &t, pb_keys_get(keys, first + pb_hash_word(i) % stride), i, ctx);
    }
    pb_keys_clear(&t.seen, ctx);
    pb_free(t.mark.items, ctx);
    return ok;
}

void pb_survey_clear(pb_survey *survey, pb_context *ctx)
{
    pb_free(survey->spreads, ctx);
    pb_machine_clear(&survey->machine);
}
