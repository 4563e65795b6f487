#include "model/analysis/flow.h"

size_t pb_successors(uint32_t next[2], const pb_program *program, uint32_t at)
{
    const pb_instruction *in = &program->code.items[at];
    size_t count = 0;
    if (!pb_has_trait(in->operation, PB_LEAVES))
        next[count++] = at + 1;
    if (pb_has_trait(in->operation, PB_JUMPS))
        next[count++] = in->jump;
    return count;
}

bool pb_reads_register(const pb_program *program, const pb_instruction *in, pb_register reg)
{
    bool reads =
        in->x == reg || in->y == reg || (in->out == reg && pb_has_trait(in->operation, PB_UPDATES));
    for (size_t i = 0; i < pb_list_count(program, in->list); i++)
        reads |= pb_list_items(program, in->list)[i] == reg;
    return reads;
}

bool pb_find_reachable(bool *reached, const pb_program *program, pb_context *ctx)
{
    uint32_t *waiting = PB_NEW(uint32_t, program->code.count, ctx);
    if (!waiting)
        return false;
    size_t count = 0;
    for (uint32_t at = 0; at < program->code.count; at++)
        if (reached[at])
            waiting[count++] = at;
    while (count) {
        uint32_t at = waiting[--count], next[3];
        const pb_instruction *in = &program->code.items[at];
        size_t successors = pb_successors(next, program, at);
        if (in->operation == PB_OP_CALL)
            next[successors++] = program->routines.items[in->detail].entry;
        for (size_t i = 0; i < successors; i++) {
            if (!reached[next[i]])
                waiting[count++] = next[i];
            reached[next[i]] = true;
        }
    }
    pb_free(waiting, ctx);
    return true;
}

bool *pb_find_late_instructions(const pb_program *program, pb_context *ctx)
{
    bool *late = PB_NEW(bool, program->code.count, ctx);
    for (uint32_t at = 0; late && at < program->end; at++)
        late[at + 1] = pb_is_draw(program->code.items[at].operation);
    if (late && pb_find_reachable(late, program, ctx))
        return late;
    pb_free(late, ctx);
    return NULL;
}

uint32_t *pb_number_blocks(size_t *count, const pb_program *program, size_t size, pb_context *ctx)
{
    uint32_t *blocks = PB_NEW(uint32_t, size, ctx);
    *count = 0;
    for (uint32_t at = 0; blocks && at < size; at++) {
        uint32_t next[2];
        bool jumps = pb_has_trait(program->code.items[at].operation, PB_JUMPS);
        for (size_t i = jumps ? pb_successors(next, program, at) : 0; i-- > 0;)
            if (!blocks[next[i]])
                blocks[next[i]] = (uint32_t)++ * count;
    }
    return blocks;
}
