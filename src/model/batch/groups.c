#include "model/batch/groups.h"

#include "model/analysis/flow.h"

/* A longer way from a draw to the end of its outcome's use is not followed. */
enum { MOST_VISITS = 256 };

typedef struct {
    const pb_program *program;
    uint32_t draw;
    pb_carriers carriers;
    uint32_t visited[MOST_VISITS];
    size_t count;
} search;

static bool carries(const pb_carriers *carriers, pb_register reg)
{
    for (size_t i = 0; i < carriers->count; i++)
        if (carriers->registers[i] == reg)
            return true;
    return false;
}

static bool is_in_state(const pb_carriers *carriers, const pb_program *program, uint32_t place)
{
    pb_list live = program->places.items[place].live;
    for (size_t i = 0; i < pb_list_count(program, live); i++)
        if (carries(carriers, pb_list_items(program, live)[i]))
            return true;
    return false;
}

static bool may_read_carrier(const search *s, const pb_instruction *in)
{
    for (size_t i = 0; i < s->carriers.count; i++) {
        pb_register reg = s->carriers.registers[i];
        const pb_symbol *symbol = s->program->registers.items[reg].symbol;
        if (pb_reads_register(s->program, in, reg) ||
            (in->operation == PB_OP_CALL && symbol && symbol->top_level))
            return true;
    }
    return false;
}

/* Of an instruction that may read a carrier. The result of a shift becomes one. */
static bool shifts_or_compares(pb_carriers *carriers, const pb_instruction *in)
{
    bool in_x = carries(carriers, in->x), in_y = carries(carriers, in->y);
    bool shifts = in->operation == PB_OP_ADD ||
                  (in_x && (in->operation == PB_OP_SUBTRACT || in->operation == PB_OP_MOVE));
    if (in_x == in_y || !shifts)
        return in_x != in_y && pb_is_comparison(in);
    if (carries(carriers, in->out))
        return true;
    if (carriers->count == PB_MOST_CARRIERS)
        return false;
    carriers->registers[carriers->count++] = in->out;
    return true;
}

/* The outcome may last through later draws, but not through a decision or into another turn. */
static bool follow(search *s, uint32_t at)
{
    const pb_instruction *in = &s->program->code.items[at];
    for (size_t i = 0; i < s->count; i++)
        if (s->visited[i] == at)
            return true;
    if (in->operation == PB_OP_DISCARD ||
        (in->place && !is_in_state(&s->carriers, s->program, in->place)))
        return true;
    if (s->count == MOST_VISITS || (in->place && at <= s->draw) || in->operation == PB_OP_END ||
        pb_is_decision(in->operation) ||
        (may_read_carrier(s, in) && !shifts_or_compares(&s->carriers, in)))
        return false;
    s->visited[s->count++] = at;
    uint32_t next[2];
    for (size_t i = pb_successors(next, s->program, at); i-- > 0;)
        if (!follow(s, next[i]))
            return false;
    return true;
}

static pb_carriers find_carriers(const pb_program *program, uint32_t draw)
{
    search s = {program, draw, .carriers = {1, {program->code.items[draw].out}}};
    for (uint32_t known = 0; known < s.carriers.count; s.count = 0) {
        known = s.carriers.count;
        if (!follow(&s, draw + 1))
            return (pb_carriers){0};
    }
    return s.carriers;
}

pb_carriers *pb_find_carriers(const pb_program *program, pb_context *ctx)
{
    pb_carriers *found = PB_NEW(pb_carriers, program->end + 1, ctx);
    for (uint32_t at = 0; found && at < program->end; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (in->operation == PB_OP_UNIFORM && in->detail != PB_UNIFORM_ACCUMULATED && in->out)
            found[at] = find_carriers(program, at);
    }
    return found;
}

static void cut(pb_outcome_group *group, pb_batch *batch, pb_column last, pb_mask lanes)
{
    if (!lanes.count)
        return;
    last = pb_column_apply(batch, PB_OP_MINIMUM, group->last, last, lanes);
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
    cut(group, batch,
        pb_column_apply(batch, PB_OP_SUBTRACT, group->first, pb_constant_column(1), mask),
        pb_mask_without(batch, mask, before));
    return before;
}

static pb_column floor_of(pb_batch *batch, pb_column top, pb_column bottom, pb_mask mask)
{
    return bottom.most == 1 ? top : pb_column_apply(batch, PB_OP_FLOOR_DIVIDE, top, bottom, mask);
}

static pb_mask narrow(pb_outcome_group *group, pb_workspace *w, const pb_operands *o)
{
    pb_batch *batch = &w->batch;
    bool is_left = carries(group->carriers, o->in->x);
    const pb_datum *value = is_left ? o->x : o->y, *bound = is_left ? o->y : o->x;
    pb_mask mask = pb_mask_where(batch, o->mask, group->first, group->last, PB_LESS | PB_EQUAL);
    if (!mask.count)
        return mask;
    const pb_datum *shift =
        pb_batch_calculate(w, PB_OP_SUBTRACT, value, pb_integer_datum(w, group->first), mask);
    const pb_datum *shifted =
        shift ? pb_batch_calculate(w, PB_OP_SUBTRACT, bound, shift, mask) : NULL;
    pb_quotient tie; /* the outcome at which the two are equal */
    if (!shifted || !pb_as_quotient(&tie, w, shifted)) {
        cut(group, batch, group->first, mask);
        return mask;
    }
    bool below = o->in->detail & (is_left ? PB_LESS : PB_GREATER), at = o->in->detail & PB_EQUAL;
    bool above = o->in->detail & (is_left ? PB_GREATER : PB_LESS);
    if (below != at) {
        pb_column top =
            pb_column_apply(batch, PB_OP_SUBTRACT, tie.top, pb_constant_column(1), mask);
        mask = end_at(group, batch, floor_of(batch, top, tie.bottom, mask), mask);
    }
    return at == above ? mask
                       : end_at(group, batch, floor_of(batch, tie.top, tie.bottom, mask), mask);
}

/* Where several outcomes meet, only the latest may vary. */
pb_mask pb_narrow_groups(const pb_open_groups *open, pb_workspace *w, const pb_operands *o)
{
    pb_outcome_group *latest = NULL;
    for (size_t i = 0; i < open->count; i++) {
        const pb_carriers *carriers = open->items[i]->carriers;
        if (!carries(carriers, o->in->x) && !carries(carriers, o->in->y))
            continue;
        if (latest)
            cut(latest, &w->batch, latest->first, o->mask);
        latest = open->items[i];
    }
    return latest ? narrow(latest, w, o) : o->mask;
}

void pb_leave_groups(const pb_open_groups *open, pb_workspace *w, uint32_t place, pb_mask mask)
{
    for (size_t i = 0; i < open->count; i++)
        if (is_in_state(open->items[i]->carriers, w->machine.program, place))
            cut(open->items[i], &w->batch, open->items[i]->first, mask);
}

void pb_close_groups(pb_open_groups *open, const pb_program *program, uint32_t place)
{
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++)
        if (is_in_state(open->items[i]->carriers, program, place))
            open->items[kept++] = open->items[i];
    open->count = kept;
}
