/* Finds, in a sample of the states, the variable that makes them too many. */
#include "model/run/run.h"

enum { SAMPLE = 2048 };

typedef struct {
    size_t values;    /* that differ */
    size_t last_news; /* the position in the sample of the last new one */
} spread;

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

/* Values are told apart by the hashes of their bytes, which is good enough for a hint. */
static bool sample_state(spread *spreads, pb_keys *seen, pb_machine *m, pb_key key, size_t position)
{
    const uint8_t *at = key.bytes;
    pb_list live = m->program->places.items[pb_unpack_word(&at)].live;
    for (size_t i = 0; i < pb_list_count(m->program, live); i++) {
        pb_register reg = pb_list_items(m->program, live)[i];
        const uint8_t *start = at;
        pb_value value;
        if (!pb_unpack_value(&value, &m->calc, &at))
            return false;
        uint64_t hash = pb_hash_combine(pb_hash_bytes(start, (size_t)(at - start)), (uint64_t)reg);
        pb_key mark = {(const uint8_t *)&hash, sizeof hash};
        size_t known = pb_keys_count(seen);
        uint32_t number;
        if (!pb_keys_intern(&number, seen, mark, pb_key_hash(mark), m->calc.heap.ctx))
            return false;
        pb_set_register(m, reg, value);
        if (number == known)
            spreads[reg] = (spread){spreads[reg].values + 1, position};
    }
    return true;
}

static void describe_growth(pb_text *out, const pb_machine *m, pb_register reg, bool growing)
{
    const pb_register_info *info = &m->program->registers.items[reg];
    const pb_node *keeper = info->symbol ? info->symbol->keeper : NULL;
    const pb_script *script = &m->program->tree.script;
    pb_span span = keeper ? keeper->span : info->symbol ? info->symbol->name : info->node->name;
    pb_text note = pb_text_empty(out->ctx);
    pb_describe_register(&note, m->program, reg);
    pb_text_format(&note, " %s %s, and line %zu keeps it in the state",
                   growing ? "keeps growing: it has reached" : "takes the most values, such as",
                   pb_show(m->registers[reg]).text, pb_script_line(script, span));
    pb_script_annotate(out, script, span, "note", pb_text_string(&note));
    pb_text_clear(&note);
}

static void find_growth(pb_text *out, const pb_run *run, pb_context *ctx)
{
    const pb_keys *keys = &run->exploration.keys;
    size_t states = pb_keys_count(keys), size = PB_MIN(states, SAMPLE);
    pb_machine m;
    pb_keys seen = {0};
    bool ok = pb_machine_init(&m, run->program, NULL, PB_PHASE_PROCESS, ctx);
    spread *spreads = PB_NEW(spread, run->program->registers.count, ctx);
    for (size_t i = 0; ok && spreads && i < size; i++) {
        /* Irregular steps, so that the sample does not fall in with a period of the states. */
        size_t first = i * states / size, stride = (i + 1) * states / size - first;
        ok = sample_state(spreads, &seen, &m, pb_keys_get(keys, first + pb_hash_word(i) % stride),
                          i);
    }
    pb_register widest = 0;
    for (size_t reg = 1; ok && spreads && reg < run->program->registers.count; reg++)
        if (spreads[reg].values > spreads[widest].values)
            widest = (pb_register)reg;
    if (widest)
        describe_growth(out, &m, widest, spreads[widest].last_news >= size - size / 8 - 1);
    pb_free(spreads, ctx);
    pb_keys_clear(&seen, ctx);
    pb_machine_clear(&m);
}

void pb_explain_growth(const pb_run *run, pb_context *ctx)
{
    if (ctx->failure < PB_LIMIT_STATES || ctx->failure > PB_LIMIT_TIME)
        return;
    /* The computation's own budget may be what ran out. */
    pb_context spare;
    pb_context_init(&spare, (pb_limits){.memory = UINT64_C(1) << 28});
    pb_text text = pb_text_empty(&spare);
    find_growth(&text, run, &spare);
    if (text.length)
        pb_extend_failure(ctx, "\n%s", text.bytes);
    pb_text_clear(&text);
    pb_context_clear(&spare);
}
