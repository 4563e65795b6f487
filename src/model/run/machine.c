#include "model/run/machine.h"

bool pb_machine_init(pb_machine *m, const pb_program *program, const pb_machine *parent,
                     pb_phase phase, pb_context *ctx)
{
    *m = (pb_machine){.calc.heap.ctx = ctx, .program = program, .phase = phase};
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

void pb_drop_gains(pb_machine *m, size_t count)
{
    while (m->gains.count > count)
        fmpq_clear(&m->gains.items[--m->gains.count].amount);
    m->sealed_gains = count;
}

void pb_machine_clear(pb_machine *m)
{
    pb_context *ctx = m->calc.heap.ctx;
    if (m->registers)
        pb_free(m->registers - m->program->constants.count, ctx);
    pb_drop_gains(m, 0);
    pb_free(m->gains.items, ctx);
    pb_free(m->calls.items, ctx);
    pb_free(m->saved.items, ctx);
    pb_free(m->watch.values.items, ctx);
    pb_heap_clear(&m->calc.heap);
}

bool pb_machine_spend(pb_machine *m)
{
    uint64_t steps = m->calc.steps - m->spent;
    m->spent = m->calc.steps;
    return pb_spend(m->calc.heap.ctx, steps);
}

bool pb_pack_state(pb_bytes *key, pb_machine *m, uint32_t place)
{
    pb_list live = m->program->places.items[place].live;
    const pb_register *registers = pb_list_items(m->program, live);
    size_t count = pb_list_count(m->program, live);
    if (!pb_pack_word(key, place, m->calc.heap.ctx))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!pb_pack_value(key, &m->calc, m->registers[registers[i]]))
            return false;
    return true;
}

bool pb_load_state(uint32_t *place, pb_machine *m, const uint8_t **at)
{
    *place = (uint32_t)pb_unpack_word(at);
    pb_list live = m->program->places.items[*place].live;
    for (size_t i = 0; i < pb_list_count(m->program, live); i++) {
        pb_value value;
        if (!pb_unpack_value(&value, &m->calc, at))
            return false;
        pb_set_register(m, pb_list_items(m->program, live)[i], value);
    }
    return true;
}
