#include "model/analysis/liveness.h"

#include <string.h>

#include "model/analysis/flow.h"

static void add(uint64_t *set, pb_register reg)
{
    if (reg > 0)
        set[reg / 64] |= UINT64_C(1) << reg % 64;
}

bool pb_liveness_arrive(const pb_liveness *l, uint32_t at)
{
    const pb_instruction *in = &l->program->code.items[at];
    if (pb_has_trait(in->operation, PB_LEAVES))
        memset(l->live, 0, l->words * sizeof *l->live);
    for (size_t word = 0; pb_has_trait(in->operation, PB_JUMPS) && word < l->words; word++)
        l->live[word] |= pb_live_at(l, in->jump)[word];
    if (in->operation == PB_OP_CHECK && in->detail == PB_CHECK_IF_USED)
        return pb_is_live(l->live, in->x);
    return !l->roots || l->roots[at] || pb_is_live(l->live, in->out);
}

void pb_liveness_step_back(const pb_liveness *l, uint32_t at)
{
    const pb_instruction *in = &l->program->code.items[at];
    if (in->out > 0)
        l->live[in->out / 64] &= ~(UINT64_C(1) << in->out % 64);
    if (pb_has_trait(in->operation, PB_UPDATES))
        add(l->live, in->out);
    add(l->live, in->x);
    add(l->live, in->y);
    for (size_t i = 0; i < pb_list_count(l->program, in->list); i++)
        add(l->live, pb_list_items(l->program, in->list)[i]);
}

/* Returns whether any set grew. */
static bool sweep(const pb_liveness *l)
{
    size_t bytes = l->words * sizeof *l->live;
    bool grew = false;
    for (uint32_t at = l->size; at-- > 0;) {
        if (pb_liveness_arrive(l, at))
            pb_liveness_step_back(l, at);
        if (l->blocks[at] && memcmp(pb_live_at(l, at), l->live, bytes) != 0) {
            memcpy(pb_live_at(l, at), l->live, bytes);
            grew = true;
        }
    }
    return grew;
}

bool pb_find_liveness(pb_liveness *l, const pb_program *program, uint32_t size, const bool *roots,
                      pb_context *ctx)
{
    size_t blocks;
    *l = (pb_liveness){program, size, roots, .words = program->registers.count / 64 + 1};
    l->blocks = pb_number_blocks(&blocks, program, size, ctx);
    l->sets = PB_NEW(uint64_t, blocks * l->words, ctx);
    l->live = PB_NEW(uint64_t, l->words, ctx);
    if (!l->blocks || !l->sets || !l->live)
        return false;
    while (sweep(l))
        if (!pb_spend(ctx, size + blocks * l->words))
            return false;
    return true;
}

void pb_liveness_clear(pb_liveness *l, pb_context *ctx)
{
    pb_free(l->blocks, ctx);
    pb_free(l->sets, ctx);
    pb_free(l->live, ctx);
}

const uint64_t *pb_live_before(const pb_liveness *l, uint32_t at)
{
    if (l->blocks[at])
        return pb_live_at(l, at);
    uint32_t from = at + 1;
    while (!pb_has_trait(l->program->code.items[from - 1].operation, PB_LEAVES) && !l->blocks[from])
        from++;
    if (!pb_has_trait(l->program->code.items[from - 1].operation, PB_LEAVES))
        memcpy(l->live, pb_live_at(l, from), l->words * sizeof *l->live);
    while (from-- > at)
        if (pb_liveness_arrive(l, from))
            pb_liveness_step_back(l, from);
    return l->live;
}
