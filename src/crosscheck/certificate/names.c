#include "crosscheck/certificate/names.h"

#include <inttypes.h>

#include "number/rounding.h"

static const char PART[] = "part:";

void pb_namer_clear(pb_namer *namer)
{
    pb_free(namer->line_starts, namer->name.ctx);
    pb_text_clear(&namer->name);
}

static bool index_lines(pb_namer *namer, const pb_script *script)
{
    size_t lines = pb_script_line(script, (pb_span){.start = (uint32_t)script->length});
    namer->line_starts = PB_NEW(size_t, lines, namer->name.ctx);
    if (!namer->line_starts)
        return false;
    namer->line_count = 1;
    for (size_t i = 0; i < script->length; i++)
        if (script->text[i] == '\n')
            namer->line_starts[namer->line_count++] = i + 1;
    return true;
}

/* From 1. */
static size_t line_of(const pb_namer *namer, pb_span span)
{
    size_t low = 0, high = namer->line_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (namer->line_starts[middle] <= span.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Appends "NAME=", or returns false for a register that the source has no name for. */
static bool add_label(pb_text *out, const pb_namer *namer, const pb_program *program,
                      pb_register reg)
{
    pb_variable_description variable = pb_model_variable(program, reg);
    if (variable.kind == PB_VARIABLE_NONE || variable.is_accumulator)
        return false;
    if (variable.kind == PB_VARIABLE_REPEAT_COUNTER)
        pb_text_add(out, "repeat");
    else
        pb_text_append(out, pb_model_script(program)->text + variable.span.start,
                       variable.span.end - variable.span.start);
    if (variable.kind == PB_VARIABLE_REPEAT_COUNTER || variable.kind == PB_VARIABLE_LOCAL)
        pb_text_format(out, "@%zu", line_of(namer, variable.span));
    pb_text_add(out, "=");
    return true;
}

static void add_value(pb_text *out, pb_value value)
{
    if (!pb_is_array(value)) {
        fmpq_t number;
        fmpq_init(number);
        pb_get_number(number, value);
        pb_write_fraction(out, number);
        fmpq_clear(number);
        return;
    }
    const pb_object *array = pb_object_of(value);
    if (array->low != 1)
        pb_text_format(out, "%" PRId64 ":", array->low);
    pb_text_add(out, "[");
    for (size_t i = 0; i < array->count; i++) {
        pb_text_add(out, i ? "," : "");
        add_value(out, array->items[i]);
    }
    pb_text_add(out, "]");
}

static bool restore_element(pb_machine *m)
{
    const pb_instruction *draw = pb_next_instruction(m);
    if (!pb_model_draws_into_element(m->program, m->next))
        return true;
    pb_set_register(m, draw->out, pb_retain(pb_operand(m, draw, 0)));
    return pb_execute_access(m, draw + 1);
}

static void add_variables(pb_namer *namer, const pb_stepper *s)
{
    const pb_program *program = s->machine.program;
    pb_list live = program->places.items[s->place].live;
    for (size_t i = 0; i < pb_list_count(program, live); i++) {
        pb_register reg = pb_list_items(program, live)[i];
        size_t length = namer->name.length;
        pb_text_add(&namer->name, " ");
        if (s->machine.registers[reg] != PB_UNSET && add_label(&namer->name, namer, program, reg))
            add_value(&namer->name, s->machine.registers[reg]);
        else
            pb_text_truncate(&namer->name, length);
    }
}

bool pb_name_state(pb_namer *namer, pb_stepper *s)
{
    pb_machine *m = &s->machine;
    pb_text *name = &namer->name;
    pb_text_truncate(name, 0);
    if ((!namer->line_starts && !index_lines(namer, pb_model_script(m->program))) ||
        !pb_stepper_reload(s))
        return false;
    if (s->place < PB_FIRST_PLACE) {
        pb_text_add(name, s->place == PB_PLACE_DISCARDED ? "discarded" : "endless");
    } else if (s->kind == PB_STATE_END) {
        pb_text_add(name, "end");
    } else {
        pb_span span = pb_model_span(m->program, m->next);
        size_t line = line_of(namer, span);
        pb_text_format(name, "%s%zu:%zu", s->is_part ? PART : "", line,
                       span.start - namer->line_starts[line - 1] + 1);
        if (!s->is_part && !restore_element(m))
            return pb_report_fault(m, s->run, PB_NO_STATE);
    }
    if (!s->is_part)
        add_variables(namer, s);
    m->calc.steps += 4 * name->length;
    return !name->failed;
}

static pb_key key_of_text(const pb_text *text)
{
    return (pb_key){(const uint8_t *)pb_text_string(text), text->length};
}

/* Takes what stands before the next space, and that space. */
static pb_key take_word(pb_key *rest)
{
    const uint8_t *space = memchr(rest->bytes, ' ', rest->length);
    pb_key word = {rest->bytes, space ? (size_t)(space - rest->bytes) : rest->length};
    size_t taken = word.length + (space != NULL);
    *rest = (pb_key){rest->bytes + taken, rest->length - taken};
    return word;
}

static bool starts_with(pb_key text, pb_key start)
{
    return text.length >= start.length && memcmp(text.bytes, start.bytes, start.length) == 0;
}

static bool has_variable(const pb_namer *namer, const pb_program *program, pb_key word)
{
    pb_text label = pb_text_empty(namer->name.ctx);
    bool found = false;
    for (size_t reg = 1; !found && reg < program->registers.count; reg++) {
        pb_text_truncate(&label, 0);
        found = add_label(&label, namer, program, (pb_register)reg) &&
                starts_with(word, key_of_text(&label));
    }
    pb_text_clear(&label);
    return found;
}

static bool word_fits(const pb_namer *namer, const pb_program *program, pb_key own, pb_key word)
{
    const uint8_t *sign = memchr(word.bytes, '=', word.length);
    if (!sign)
        return false;
    pb_key label = {word.bytes, (size_t)(sign - word.bytes) + 1};
    bool is_kept = false;
    while (own.length) {
        pb_key known = take_word(&own);
        if (pb_key_equal(known, word))
            return true;
        is_kept |= starts_with(known, label);
    }
    return !is_kept && has_variable(namer, program, word);
}

bool pb_name_fits(bool *fits, const pb_namer *namer, const pb_program *program, pb_key claimed)
{
    enum { REGISTER_STEPS = 16 };
    pb_key own = key_of_text(&namer->name);
    *fits = pb_key_equal(own, claimed);
    if (*fits)
        return true;
    *fits = pb_key_equal(take_word(&own), take_word(&claimed));
    while (*fits && claimed.length) {
        *fits = word_fits(namer, program, own, take_word(&claimed));
        if (!pb_spend(namer->name.ctx, own.length + REGISTER_STEPS * program->registers.count))
            return false;
    }
    return true;
}

bool pb_names_part(pb_key name)
{
    return starts_with(name, (pb_key){(const uint8_t *)PART, strlen(PART)});
}

/* Empty for a variable that has no cells. */
static pb_key name_of_accumulator(const pb_program *program, pb_variable_description global)
{
    return (pb_key){(const uint8_t *)pb_model_script(program)->text + global.span.start,
                    global.is_averaged ? global.span.end - global.span.start : 0};
}

void pb_name_cell(pb_text *out, const pb_program *program, uint32_t cell)
{
    size_t accumulators = pb_model_accumulator_count(program);
    for (size_t i = 0; i < pb_model_global_count(program); i++) {
        pb_variable_description global = pb_model_global(program, i);
        pb_key name = name_of_accumulator(program, global);
        if (global.accumulator == cell % accumulators)
            pb_text_append(out, (const char *)name.bytes, name.length);
    }
    pb_text_format(out, " %zu", cell / accumulators);
}

bool pb_find_named_cell(uint32_t *cell, const pb_program *program, pb_key name)
{
    pb_key wanted = take_word(&name);
    uint64_t position = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (!pb_is_digit((char)name.bytes[i]) || position > UINT32_MAX)
            return false;
        position = 10 * position + (name.bytes[i] - '0');
    }
    for (size_t i = 0; wanted.length && name.length && i < pb_model_global_count(program); i++) {
        pb_variable_description global = pb_model_global(program, i);
        if (pb_key_equal(wanted, name_of_accumulator(program, global))) {
            uint64_t number = position * pb_model_accumulator_count(program) + global.accumulator;
            *cell = (uint32_t)number;
            return number <= UINT32_MAX;
        }
    }
    return false;
}
