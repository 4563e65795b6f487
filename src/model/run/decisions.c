#include "model/run/decisions.h"

#include "number/rounding.h"

static pb_context *context_of(const pb_decision_viewer *viewer)
{
    return viewer->machine.calc.heap.ctx;
}

bool pb_decision_viewer_init(pb_decision_viewer *viewer, const pb_run *run, pb_context *ctx)
{
    *viewer = (pb_decision_viewer){.run = run};
    return pb_machine_init_for_states(&viewer->machine, run->program, &run->prelude, ctx);
}

void pb_decision_viewer_clear(pb_decision_viewer *viewer)
{
    pb_outcomes_clear(&viewer->options, &viewer->machine);
    PB_FREE_EACH(context_of(viewer), viewer->saved.items, viewer->key.items);
    pb_machine_clear(&viewer->machine);
}

static bool refuse_difference(const pb_decision_viewer *viewer)
{
    return PB_FAIL(context_of(viewer), PB_INTERNAL, "a decision is not as the chain has it");
}

static const pb_register *live_at(size_t *count, const pb_decision_viewer *viewer, bool is_after)
{
    const pb_program *program = viewer->run->program;
    pb_list live =
        program->places.items[program->code.items[viewer->instruction].place + is_after].live;
    *count = pb_list_count(program, live);
    return pb_list_items(program, live);
}

const pb_register *pb_decision_registers(size_t *count, const pb_decision_viewer *viewer)
{
    return live_at(count, viewer, false);
}

bool pb_holds_options(const pb_decision_viewer *viewer, pb_register reg)
{
    const pb_program *program = viewer->run->program;
    size_t count;
    const pb_register *later = live_at(&count, viewer, true);
    for (size_t i = 0; i < count; i++)
        if (later[i] == reg)
            return false;
    return reg == program->code.items[viewer->instruction].x &&
           !program->registers.items[reg].symbol;
}

static void give(pb_machine *m, pb_value value)
{
    pb_set_register(m, pb_next_instruction(m)->out, pb_retain(value));
    m->next++;
}

/* A draw with one outcome is no state of its own. */
static bool reach_decision(pb_decision_viewer *viewer)
{
    pb_machine *m = &viewer->machine;
    pb_outcomes *outcomes = &viewer->options;
    while (pb_machine_run(m) == PB_HALT_REACHED) {
        pb_operation operation = pb_next_instruction(m)->operation;
        if (operation == PB_OP_PLACE) {
            m->next++;
            continue;
        }
        if (!pb_is_draw(operation) || !pb_find_outcomes(outcomes, m))
            break;
        if (outcomes->count > 1)
            return (pb_is_decision(operation) && !outcomes->is_range) || refuse_difference(viewer);
        give(m, pb_outcome_value(outcomes, 0));
    }
    return refuse_difference(viewer);
}

bool pb_view_decision(pb_decision_viewer *viewer, pb_state state)
{
    pb_machine *m = &viewer->machine;
    const uint8_t *at = pb_keys_get(&viewer->run->exploration.keys, state).bytes;
    uint32_t place;
    while (viewer->saved.count)
        pb_release(&m->calc.heap, viewer->saved.items[--viewer->saved.count]);
    pb_drop_increments(m, 0);
    if (!pb_load_state(&place, m, &at))
        return false;
    m->next = m->program->places.items[place].instruction;
    if (!reach_decision(viewer))
        return false;
    viewer->state = state;
    viewer->instruction = m->next;
    viewer->newest_edge = 0;
    size_t count;
    const pb_register *live = live_at(&count, viewer, true);
    for (size_t i = 0; i < count; i++)
        if (!PB_PUSH(viewer->saved, pb_retain(m->registers[live[i]]), context_of(viewer)))
            return false;
    return m->calc.steps - m->spent < 1 << 16 || pb_machine_spend(m);
}

/* Edges are in the order of the first options that take them, so the search starts at the newest.
 */
static bool find_target(pb_state *target, pb_decision_viewer *viewer)
{
    const pb_exploration *explored = &viewer->run->exploration;
    pb_edges edges = pb_chain_edges(&explored->chain, viewer->state);
    pb_key key = {viewer->key.items, viewer->key.count};
    for (size_t tried = 0; tried < edges.count; tried++, viewer->machine.calc.steps++) {
        size_t edge = (viewer->newest_edge + tried) % edges.count;
        *target = edges.targets[edge];
        if (pb_key_equal(key, pb_keys_get(&explored->keys, *target))) {
            viewer->newest_edge = edge;
            return true;
        }
    }
    return refuse_difference(viewer);
}

bool pb_take_option(pb_state *target, pb_decision_viewer *viewer, size_t option)
{
    pb_machine *m = &viewer->machine;
    size_t count;
    const pb_register *live = live_at(&count, viewer, true);
    for (size_t i = 0; i < count; i++)
        pb_set_register(m, live[i], pb_retain(viewer->saved.items[i]));
    pb_drop_increments(m, 0);
    m->next = viewer->instruction;
    give(m, viewer->options.listed.items[option].value);
    pb_halt halt = pb_machine_run(m);
    viewer->key.count = 0;
    if (halt == PB_HALT_FAILED)
        return refuse_difference(viewer);
    return pb_pack_state(&viewer->key, m, pb_halting_place(m, halt)) && find_target(target, viewer);
}

static bool is_printable_word(const pb_object *array)
{
    for (size_t i = 0; i < array->count; i++)
        if (!pb_is_small(array->items[i]) || array->items[i] <= pb_small(' ') ||
            array->items[i] > pb_small('~'))
            return false;
    return true;
}

void pb_write_value(pb_text *out, pb_value value, bool is_word)
{
    const pb_object *array = pb_is_array(value) ? pb_object_of(value) : NULL;
    if (pb_is_small(value)) {
        pb_write_word(out, pb_small_of(value));
    } else if (pb_is_plain_number(value)) {
        fmpq_t number;
        fmpq_init(number);
        pb_get_number(number, value);
        pb_write_fraction(out, number);
        fmpq_clear(number);
    } else if (!array) {
        pb_text_add(out, pb_show(value).text);
    } else {
        is_word = is_word && is_printable_word(array);
        pb_text_add(out, is_word ? "\"" : "[");
        for (size_t i = 0; i < array->count && !out->failed; i++) {
            pb_text_add(out, i && !is_word ? ", " : "");
            if (is_word)
                pb_text_repeat(out, (char)pb_small_of(array->items[i]), 1);
            else
                pb_write_value(out, array->items[i], false);
        }
        pb_text_add(out, is_word ? "\"" : "]");
    }
}

void pb_write_option(pb_text *out, const pb_decision_viewer *viewer, size_t option)
{
    const pb_program *program = viewer->run->program;
    const pb_node *call = program->origins.items[viewer->instruction];
    pb_value value = viewer->options.listed.items[option].value;
    for (size_t i = 0; call->count > 1 && i < call->count; i++) {
        const pb_node *written = call->child[i];
        if (written->kind == PB_NODE_CONSTANT && written->constant == value) {
            pb_script_quote(out, &program->tree.script, written->span);
            return;
        }
    }
    pb_write_value(out, value,
                   pb_holds_word(program, program->code.items[viewer->instruction].out));
}

bool pb_holds_word(const pb_program *program, pb_register reg)
{
    const pb_register_info *info = &program->registers.items[reg];
    return info->words & ~info->other_arrays & 1;
}

bool pb_keeps_bounds(const pb_program *program, pb_register reg)
{
    const pb_symbol *symbol = program->registers.items[reg].symbol;
    return symbol && symbol->top_level && symbol->fixed_levels && !pb_holds_word(program, reg);
}
