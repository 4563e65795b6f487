#include "model/batch/groups.h"

#include "model/analysis/flow.h"

/* A longer way from a draw to the next place is not followed. */
enum { MOST_VISITS = 256 };

typedef struct {
    const pb_program *program;
    pb_register drawn;
    uint32_t visited[MOST_VISITS];
    size_t count;
} search;

static bool is_in_state(const search *s, uint32_t place)
{
    pb_list live = s->program->places.items[place].live;
    for (size_t i = 0; i < pb_list_count(s->program, live); i++)
        if (pb_list_items(s->program, live)[i] == s->drawn)
            return true;
    return false;
}

static bool is_only_compared(search *s, uint32_t at)
{
    const pb_instruction *in = &s->program->code.items[at];
    const pb_symbol *symbol = s->program->registers.items[s->drawn].symbol;
    for (size_t i = 0; i < s->count; i++)
        if (s->visited[i] == at)
            return true;
    if (s->count == MOST_VISITS)
        return false;
    s->visited[s->count++] = at;
    if (pb_opcodes[in->operation].family == PB_FAMILY_HALT)
        return in->operation == PB_OP_DISCARD || (in->place && !is_in_state(s, in->place));
    if ((in->operation == PB_OP_CALL && symbol && symbol->top_level) ||
        (pb_reads_register(s->program, in, s->drawn) && !pb_compares(in, s->drawn)))
        return false;
    uint32_t next[2];
    for (size_t i = in->out == s->drawn ? 0 : pb_successors(next, s->program, at); i-- > 0;)
        if (!is_only_compared(s, next[i]))
            return false;
    return true;
}

bool *pb_find_compared_draws(const pb_program *program, pb_context *ctx)
{
    bool *found = PB_NEW(bool, program->end + 1, ctx);
    for (uint32_t at = 0; found && at < program->end; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (in->operation == PB_OP_UNIFORM && in->detail != PB_UNIFORM_ACCUMULATED && in->out)
            found[at] = is_only_compared(&(search){program, .drawn = in->out}, at + 1);
    }
    return found;
}

static pb_column calculate(pb_batch *batch, pb_operation operation, pb_column x, pb_column y,
                           pb_mask mask)
{
    pb_batch_require(batch, pb_column_calculate(&x, batch, operation, x, y, mask));
    return x;
}

static void cut(pb_outcome_group *group, pb_batch *batch, pb_column last, pb_mask lanes)
{
    if (!lanes.count)
        return;
    last = calculate(batch, PB_OP_MINIMUM, group->last, last, lanes);
    group->last =
        lanes.count == batch->size ? last : pb_column_select(batch, lanes.items, last, group->last);
}

/* Of the lanes in `mask`, those with outcomes up to `last` are followed first. */
static pb_mask end_at(pb_outcome_group *group, pb_batch *batch, pb_column last, pb_mask mask)
{
    pb_mask before = pb_mask_where(batch, mask, group->first, last, PB_LESS | PB_EQUAL);
    if (!before.count)
        return mask;
    cut(group, batch, last, before);
    cut(group, batch, calculate(batch, PB_OP_SUBTRACT, group->first, pb_constant_column(1), mask),
        pb_mask_without(batch, mask, before));
    return before;
}

static pb_column floor_of(pb_batch *batch, pb_column top, pb_column bottom, pb_mask mask)
{
    return bottom.most == 1 ? top : calculate(batch, PB_OP_FLOOR_DIVIDE, top, bottom, mask);
}

pb_mask pb_narrow_group(pb_outcome_group *group, pb_workspace *w, const pb_instruction *in,
                        const pb_datum *other, pb_mask mask)
{
    pb_batch *batch = &w->batch;
    pb_quotient bound;
    if (!pb_as_quotient(&bound, w, other)) {
        cut(group, batch, group->first, mask);
        return mask;
    }
    bool is_left = in->x == group->drawn, at_bound = in->detail & PB_EQUAL;
    bool below = in->detail & (is_left ? PB_LESS : PB_GREATER);
    bool above = in->detail & (is_left ? PB_GREATER : PB_LESS);
    if (below != at_bound) {
        pb_column top = calculate(batch, PB_OP_SUBTRACT, bound.top, pb_constant_column(1), mask);
        mask = end_at(group, batch, floor_of(batch, top, bound.bottom, mask), mask);
    }
    return at_bound == above
               ? mask
               : end_at(group, batch, floor_of(batch, bound.top, bound.bottom, mask), mask);
}
