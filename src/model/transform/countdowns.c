/* Always sound, since it only adds places. In `repeat uniform(1, n)` a run with k turns left is
 * like any other with k left, so they meet, and n turns are taken in place of n^2 / 2. A loop that
 * draws has its places already. */
#include "model/transform/rewrites.h"

static bool is_drawn(const pb_program *program, pb_register reg)
{
    for (size_t at = 0; reg > 0 && at < program->code.count; at++)
        if (program->code.items[at].out == reg && pb_is_draw(program->code.items[at].operation))
            return true;
    return false;
}

static bool ends_idle_countdown(const pb_program *program, uint32_t edge)
{
    const pb_instruction *code = program->code.items;
    bool is_random = code[edge].operation == PB_OP_COUNT_DOWN && is_drawn(program, code[edge].out);
    for (uint32_t at = 0; code[edge].operation == PB_OP_COUNT_DOWN && at < edge; at++) {
        if (at >= code[edge].jump && pb_is_draw(code[at].operation))
            return false;
        is_random |= code[at].out == code[edge].out && code[at].operation == PB_OP_MOVE &&
                     is_drawn(program, code[at].x);
    }
    return is_random;
}

bool pb_merge_countdowns(pb_variant *v)
{
    for (uint32_t at = pb_variant_here(v); at-- > 0;) {
        if (!ends_idle_countdown(&v->program, at))
            continue;
        pb_note_finding(&v->findings, PB_REDUCTION_COUNTDOWN, v->program.origins.items[at], NULL);
        pb_edit edit = pb_edit_begin(v);
        for (const pb_instruction *in; (in = pb_edit_next(&edit)); pb_edit_put(&edit, *in))
            if (edit.at == at)
                pb_edit_put(&edit, (pb_instruction){.operation = PB_OP_PLACE});
        if (!pb_edit_end(&edit))
            return false;
    }
    return true;
}
