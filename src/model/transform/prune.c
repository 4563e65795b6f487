/* Sound because what is removed has no effect: no `observe`, no check, no loop that may not end,
 * and no value that reaches one of these or the end. The language lets an error in such a value go
 * unreported.
 *
 * Liveness alone would keep every branch, and so whatever is compared. Here a jump is needed only
 * once something that is needed lies between it and its target. */
#include "model/analysis/liveness.h"
#include "model/transform/rewrites.h"

static bool is_optional_jump(pb_operation operation)
{
    return pb_has_trait(operation, PB_JUMPS) && operation != PB_OP_LOOP;
}

static bool is_root(pb_operation operation)
{
    return pb_has_trait(operation, PB_MATTERS) && !is_optional_jump(operation) &&
           operation != PB_OP_CALL && operation != PB_OP_PLACE;
}

/* Sets `behind[at]` to the number of needed instructions from `at` on. */
static bool count_needed(uint32_t *behind, const pb_variant *v, const bool *roots)
{
    pb_liveness l;
    uint32_t size = pb_variant_here(v);
    bool ok = pb_find_liveness(&l, &v->program, size, roots, v->ctx);
    for (uint32_t at = size; ok && at-- > 0;) {
        bool is_needed = pb_liveness_arrive(&l, at);
        if (is_needed)
            pb_liveness_step_back(&l, at);
        behind[at] = behind[at + 1] + is_needed;
    }
    pb_liveness_clear(&l, v->ctx);
    return ok;
}

static bool add_jumps(bool *roots, const pb_variant *v, const uint32_t *behind)
{
    bool added = false;
    for (uint32_t at = 0; at < pb_variant_here(v); at++) {
        const pb_instruction *in = &v->program.code.items[at];
        if (!roots[at] && is_optional_jump(in->operation) && behind[in->jump] != behind[at + 1])
            roots[at] = added = true;
    }
    return added;
}

/* A place is of use only where a draw follows it, before any other place. */
static void remove_idle_places(pb_variant *v)
{
    bool draw_follows = false;
    for (uint32_t at = pb_variant_here(v); at-- > 2;) {
        pb_instruction *in = &v->program.code.items[at];
        if (in->operation == PB_OP_PLACE && !draw_follows)
            in->operation = PB_OP_NOTHING;
        draw_follows = pb_is_draw(in->operation) || (draw_follows && in->operation != PB_OP_PLACE);
    }
}

bool pb_prune(pb_variant *v)
{
    uint32_t size = pb_variant_here(v);
    pb_instruction *code = v->program.code.items;
    bool *roots = PB_NEW(bool, size, v->ctx);
    uint32_t *behind = PB_NEW(uint32_t, size + 1, v->ctx);
    bool ok = roots && behind;
    for (uint32_t at = 0; ok && at < size; at++)
        roots[at] = is_root(code[at].operation);
    do
        ok = ok && count_needed(behind, v, roots);
    while (ok && add_jumps(roots, v, behind));
    for (uint32_t at = 1; ok && at < size; at++) {
        if (behind[at] != behind[at + 1] || code[at].operation == PB_OP_PLACE)
            continue;
        if (pb_is_draw(code[at].operation))
            pb_note_finding(&v->findings, PB_REDUCTION_SLICE, v->program.origins.items[at], NULL);
        code[at] = (pb_instruction){.operation = PB_OP_NOTHING};
    }
    if (ok)
        remove_idle_places(v);
    PB_FREE_EACH(v->ctx, roots, behind);
    return ok;
}
