/* A routine has one set of registers. A call puts aside only those that an earlier call may still
 * need, and its return lets go of the arrays in the others, which could force a copy later. */
#include "model/analysis/analysis.h"
#include "model/analysis/liveness.h"

/* Sets `waits`, by register, for those that are live across a call. */
static bool find_waiting(bool *waits, const pb_program *program, pb_context *ctx)
{
    uint32_t size = (uint32_t)program->code.count;
    pb_liveness l;
    bool ok = pb_find_liveness(&l, program, size, NULL, ctx);
    size_t routines = program->routines.count;
    for (uint32_t at = size - 1; ok && at >= program->routines.items[0].entry; at--) {
        const pb_instruction *in = &program->code.items[at];
        routines -= at < program->routines.items[routines - 1].entry;
        const pb_routine *routine = &program->routines.items[routines - 1];
        /* The graph has no edges into the pieces of a query. */
        bool asks = routine->function->effects & PB_QUERIES;
        pb_liveness_arrive(&l, at);
        for (pb_register reg = routine->first; in->operation == PB_OP_CALL && reg < routine->end;
             reg++)
            waits[reg] |= asks || (reg != in->out && pb_is_live(l.live, reg));
        pb_liveness_step_back(&l, at);
    }
    pb_liveness_clear(&l, ctx);
    return ok;
}

static bool list_registers(pb_list *list, pb_program *program, const pb_routine *routine,
                           const bool *waits, bool waiting, pb_context *ctx)
{
    *list = (pb_list)program->operands.count;
    bool ok = PB_PUSH(program->operands, 0, ctx);
    for (pb_register reg = routine->first; ok && reg < routine->end; reg++) {
        pb_dimensions dimensions = program->registers.items[reg].dimensions;
        if (waits[reg] == waiting && (waiting || dimensions.count || !dimensions.exact))
            ok = PB_PUSH(program->operands, reg, ctx);
    }
    if (ok)
        program->operands.items[*list] = (pb_register)(program->operands.count - *list - 1);
    return ok;
}

bool pb_find_frames(pb_program *program, pb_context *ctx)
{
    if (!program->routines.count)
        return true;
    bool *waits = PB_NEW(bool, program->registers.count, ctx);
    bool ok = waits && find_waiting(waits, program, ctx);
    for (size_t r = 0; ok && r < program->routines.count; r++) {
        pb_routine *routine = &program->routines.items[r];
        ok = list_registers(&routine->saved, program, routine, waits, true, ctx) &&
             list_registers(&routine->dropped, program, routine, waits, false, ctx);
    }
    pb_free(waits, ctx);
    return ok;
}
