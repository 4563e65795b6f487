/* A line for each instruction. A variable goes by its name, and any other register by its number.
 */
#include "model/description.h"
#include "model/values/calculator.h"

static void add_register(pb_text *out, const pb_program *program, pb_register reg)
{
    const pb_symbol *symbol = reg > 0 ? program->registers.items[reg].symbol : NULL;
    if (reg < 0)
        pb_text_add(out, pb_show(program->constants.items[-reg - 1]).text);
    else if (symbol)
        pb_text_format(out, "%.*s", PB_SPELLING(&program->tree.script, symbol->name));
    else
        pb_text_format(out, "r%d", reg);
}

static void add_registers(pb_text *out, const pb_program *program, const pb_register *registers,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pb_text_add(out, registers[i] ? " " : "");
        if (registers[i])
            add_register(out, program, registers[i]);
    }
}

static void add_list(pb_text *out, const pb_program *program, pb_list list)
{
    add_registers(out, program, pb_list_items(program, list), pb_list_count(program, list));
}

static void add_instruction(pb_text *out, const pb_program *program, const pb_instruction *in)
{
    static const char *const comparisons[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};
    if (in->out) {
        add_register(out, program, in->out);
        pb_text_add(out, " = ");
    }
    pb_text_add(out, pb_opcodes[in->operation].name);
    if (in->operation == PB_OP_COMPARE || in->operation == PB_OP_JUMP_COMPARE)
        pb_text_format(out, "(%s)", comparisons[in->detail]);
    else if (in->detail && pb_opcodes[in->operation].family != PB_FAMILY_TEXT)
        pb_text_format(out, "(%d)", in->detail);
    add_registers(out, program, (pb_register[]){in->x, in->y}, 2);
    add_list(out, program, in->list);
    if (pb_has_trait(in->operation, PB_JUMPS))
        pb_text_format(out, " -> %u", in->jump);
}

void pb_write_listing(pb_text *out, const pb_program *program)
{
    pb_text cells = pb_text_empty(out->ctx);
    for (uint32_t at = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        pb_text_format(&cells, "%u\t", at);
        add_instruction(&cells, program, in);
        if (in->place && in->operation != PB_OP_LOOP) {
            pb_list live = program->places.items[in->place].live;
            pb_text_add(&cells, pb_list_count(program, live) ? "\tstate:" : "\tstate: none");
            add_list(&cells, program, live);
        }
        if (in->demand != PB_DEMAND_EXACT)
            pb_text_add(&cells,
                        in->demand == PB_DEMAND_NOTHING ? "\tscalar" : "\tscalar, compared");
        pb_text_add(&cells, "\n");
    }
    pb_text_table(out, pb_text_string(&cells));
    pb_text_clear(&cells);
}
