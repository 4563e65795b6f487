#include "model/run/machine.h"

#include <string.h>

bool pb_machine_init(pb_machine *m, const pb_program *program, const pb_machine *parent,
                     pb_phase phase, pb_context *ctx)
{
    *m = (pb_machine){.calc.heap.ctx = ctx,
                      .program = program,
                      .native = parent ? parent->native : NULL,
                      .grouped = parent ? parent->grouped : NULL,
                      .keeps_labels = parent && parent->keeps_labels,
                      .phase = phase,
                      .passes_places = phase == PB_PHASE_PRELUDE};
    size_t constants = program->constants.count;
    pb_value *all = PB_NEW(pb_value, constants + program->registers.count, ctx);
    if (!all)
        return false;
    m->registers = all + constants;
    for (size_t i = 0; i < constants; i++)
        all[constants - 1 - i] = program->constants.items[i];
    for (size_t i = 0; i < program->registers.count; i++)
        m->registers[i] = parent ? parent->registers[i] : PB_UNSET;
    return true;
}

bool pb_machine_init_for_states(pb_machine *m, const pb_program *program, const pb_machine *prelude,
                                pb_context *ctx)
{
    if (!pb_machine_init(m, program, prelude, PB_PHASE_PROCESS, ctx))
        return false;
    for (size_t i = 0; i < program->registers.count; i++)
        if (program->registers.items[i].varies)
            m->registers[i] = PB_UNSET;
    return true;
}

void pb_drop_increments(pb_machine *m, size_t count)
{
    while (m->increments.count > count)
        fmpq_clear(&m->increments.items[--m->increments.count].amount);
    m->sealed_increments = count;
}

void pb_machine_clear(pb_machine *m)
{
    pb_context *ctx = m->calc.heap.ctx;
    if (m->registers)
        pb_free(m->registers - m->program->constants.count, ctx);
    pb_drop_increments(m, 0);
    pb_free(m->increments.items, ctx);
    pb_free(m->input.items, ctx);
    pb_free(m->calls.items, ctx);
    pb_free(m->saved.items, ctx);
    pb_free(m->watch.values.items, ctx);
    pb_memo_free(m->memo, ctx);
    pb_free(m->sharing, ctx);
    pb_heap_clear(&m->calc.heap);
}

bool pb_machine_spend(pb_machine *m)
{
    uint64_t steps = m->calc.steps - m->spent;
    m->spent = m->calc.steps;
    return pb_spend(m->calc.heap.ctx, steps);
}

static bool pack_other(pb_bytes *key, pb_machine *m, pb_register reg)
{
    const pb_packed_array *loaded = &m->loaded[(size_t)reg % PB_LOADED_ARRAYS];
    if (loaded->array != m->registers[reg])
        return pb_pack_other(key, &m->calc, m->registers[reg]);
    if (!PB_RESERVE(*key, loaded->length, m->calc.heap.ctx))
        return false;
    memcpy(key->items + key->count, loaded->bytes, loaded->length);
    key->count += loaded->length;
    m->calc.steps += loaded->length / 4;
    return true;
}

__attribute__((noinline)) static bool pack_any_state(pb_bytes *key, pb_machine *m, uint32_t place)
{
    pb_list live = m->program->places.items[place].live;
    const pb_register *reg = pb_list_items(m->program, live);
    const pb_register *end = reg + pb_list_count(m->program, live);
    const pb_value *registers = m->registers;
    size_t room = PB_LONGEST_WORD * (size_t)(end - reg + 1);
    if (!PB_RESERVE(*key, room, m->calc.heap.ctx))
        return false;
    uint8_t *at = pb_put_word(key->items + key->count, place);
    for (; reg < end; reg++) {
        pb_value value = registers[*reg];
        if (pb_is_small(value)) {
            at = pb_put_word(at, pb_small_head(value));
            continue;
        }
        key->count = (size_t)(at - key->items);
        if (!pack_other(key, m, *reg) || !PB_RESERVE(*key, room, m->calc.heap.ctx))
            return false;
        at = key->items + key->count;
    }
    key->count = (size_t)(at - key->items);
    return true;
}

/* A few small numbers are stored as one word. The key is hashed next, and a load of bytes that were
 * stored one by one has to wait for them. */
bool pb_pack_state(pb_bytes *key, pb_machine *m, uint32_t place)
{
    pb_list live = m->program->places.items[place].live;
    const pb_register *reg = pb_list_items(m->program, live);
    size_t count = pb_list_count(m->program, live);
    pb_short_packing packing = {0};
    if (count >= PB_SHORT_PACKING_WORDS || !pb_pack_shortly(&packing, place))
        return pack_any_state(key, m, place);
    for (size_t i = 0; i < count; i++) {
        pb_value value = m->registers[reg[i]];
        if (!pb_is_small(value) || !pb_pack_shortly(&packing, pb_small_head(value)))
            return pack_any_state(key, m, place);
    }
    return pb_put_short_packing(key, packing) || pack_any_state(key, m, place);
}

bool pb_load_state(uint32_t *place, pb_machine *m, const uint8_t **at)
{
    for (size_t i = 0; m->has_loaded && i < PB_LOADED_ARRAYS; i++)
        pb_assign(&m->calc.heap, &m->loaded[i].array, 0);
    m->has_loaded = false;
    *place = (uint32_t)pb_unpack_word(at);
    pb_list live = m->program->places.items[*place].live;
    const pb_register *reg = pb_list_items(m->program, live);
    for (const pb_register *end = reg + pb_list_count(m->program, live); reg < end; reg++) {
        const uint8_t *bytes = *at;
        pb_value value;
        if (!pb_unpack_value(&value, &m->calc, at))
            return false;
        pb_set_register(m, *reg, value);
        pb_packed_array *loaded = &m->loaded[(size_t)*reg % PB_LOADED_ARRAYS];
        if (m->phase == PB_PHASE_PROCESS && pb_is_object(value) && !loaded->array) {
            *loaded = (pb_packed_array){pb_retain(value), bytes, (size_t)(*at - bytes)};
            m->has_loaded = true;
        }
    }
    return true;
}
