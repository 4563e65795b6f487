/* An array that is shared is copied before it is changed. But a register keeps its last value when
 * nothing will read it again, so before a long copy such registers are emptied. That costs nothing
 * where nothing is shared, and leaves the code and the states as they are. */
#include <string.h>

#include "model/analysis/flow.h"
#include "model/run/machine.h"

enum { REGISTERS_PER_CELL = 8, KNOWN_SLOTS = 1024 };

/* Whether a register can be read from an instruction on. */
typedef struct {
    uint32_t at;
    pb_register reg;
    bool is_live;
} fact;

struct pb_sharing {
    fact known[KNOWN_SLOTS];
    uint32_t search;
    uint32_t
        marks[]; /* by instruction: the last search that came there; then that search's stack */
};

static bool is_top_level(const pb_program *program, pb_register reg)
{
    const pb_symbol *symbol = program->registers.items[reg].symbol;
    return symbol && symbol->top_level;
}

static bool is_listed(const pb_program *program, pb_list list, size_t first, pb_register reg)
{
    for (size_t i = first; i < pb_list_count(program, list); i++)
        if (pb_list_items(program, list)[i] == reg)
            return true;
    return false;
}

/* The graph has no edges into a query's pieces, and none to the output or back to a caller. */
static bool reads(const pb_program *program, const pb_instruction *in, pb_register reg)
{
    bool hands_over = in->operation == PB_OP_RETURN || in->place ||
                      pb_opcodes[in->operation].family == PB_FAMILY_HALT;
    return in->x == reg || in->y == reg || is_listed(program, in->list, 0, reg) ||
           (in->out == reg && pb_has_trait(in->operation, PB_UPDATES)) ||
           in->operation == PB_OP_QUERY || (hands_over && is_top_level(program, reg));
}

static bool search(pb_machine *m, uint32_t start, pb_register reg)
{
    const pb_program *program = m->program;
    struct pb_sharing *s = m->sharing;
    uint32_t *waiting = s->marks + program->code.count, count = 0;
    if (!++s->search) {
        memset(s->marks, 0, program->code.count * sizeof *s->marks);
        s->search = 1;
    }
    waiting[count++] = start;
    s->marks[start] = s->search;
    while (count) {
        uint32_t at = waiting[--count], next[2];
        const pb_instruction *in = &program->code.items[at];
        m->calc.steps++;
        if (reads(program, in, reg))
            return true;
        for (size_t i = in->out == reg ? 0 : pb_successors(next, program, at); i-- > 0;) {
            if (s->marks[next[i]] != s->search)
                waiting[count++] = next[i];
            s->marks[next[i]] = s->search;
        }
    }
    return false;
}

static bool is_live_at(pb_machine *m, uint32_t at, pb_register reg)
{
    fact *known = &m->sharing->known[(at * 31 + (uint32_t)reg) % KNOWN_SLOTS];
    if (known->at != at || known->reg != reg)
        *known = (fact){at, reg, search(m, at, reg)};
    return known->is_live;
}

/* For an instruction that does not jump. */
static bool outlives(pb_machine *m, uint32_t at, pb_register reg)
{
    return m->program->code.items[at].out != reg && is_live_at(m, at + 1, reg);
}

/* A paused process comes back to registers that no instruction ahead of it reads. */
static bool can_search(pb_machine *m, const pb_object *array)
{
    if (array->count < PB_SHORTEST_SPARED_COPY || !array->references ||
        m->phase == PB_PHASE_PROCESS || m->calc.in_query ||
        m->program->registers.count / REGISTERS_PER_CELL > array->count)
        return false;
    pb_context *ctx = m->calc.heap.ctx;
    if (!m->sharing && !pb_failed(ctx)) {
        m->sharing =
            pb_allocate(1, sizeof *m->sharing + 2 * m->program->code.count * sizeof(uint32_t), ctx);
        pb_recover(ctx, PB_LIMIT_MEMORY);
    }
    return m->sharing;
}

static bool may_hold(pb_value value, const pb_object *array)
{
    return value == pb_object_value(array) ||
           (pb_is_array(value) && pb_object_of(value)->dimensions > array->dimensions);
}

static const pb_routine *callee(const pb_machine *m, size_t depth)
{
    return &m->program->routines.items[m->program->code.items[m->calls.items[depth]].detail];
}

/* A register belongs to the newest call of its routine, or to the code outside them all. */
static bool is_stale(pb_machine *m, pb_register reg)
{
    enum { DEEPEST_LOOK = 8 };
    const pb_program *program = m->program;
    size_t depth = m->calls.count;
    if (!depth)
        return !is_live_at(m, m->next, reg);
    if (reg < program->routines.items[0].first) {
        uint32_t call = m->calls.items[0];
        bool is_named = is_listed(program, program->code.items[call].list,
                                  pb_parameter_count(callee(m, 0)), reg);
        return is_named ? !is_live_at(m, m->next, reg) : !outlives(m, call, reg);
    }
    for (size_t at = depth; at-- > 0 && depth - at <= DEEPEST_LOOK;)
        if (reg >= callee(m, at)->first && reg < callee(m, at)->end)
            return at + 1 == depth ? !is_live_at(m, m->next, reg)
                                   : !outlives(m, m->calls.items[at + 1], reg);
    return false;
}

void pb_drop_stale_references(pb_machine *m, const pb_object *array)
{
    if (array->references == 1 || !can_search(m, array))
        return;
    m->calc.steps += m->program->registers.count / 4;
    for (pb_register reg = 1; (size_t)reg < m->program->registers.count; reg++)
        if (may_hold(m->registers[reg], array) && is_stale(m, reg))
            pb_set_register(m, reg, PB_UNSET);
}

bool pb_can_take_over(pb_machine *m, pb_register reg)
{
    const pb_object *array = pb_object_of(m->registers[reg]);
    if (!can_search(m, array) || reg <= 0 || outlives(m, m->next, reg))
        return false;
    pb_drop_stale_references(m, array);
    return array->references == 1;
}
