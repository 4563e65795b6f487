#include "model/analysis/webs.h"

enum { ALL_SLOTS = PB_SLOT_OUT | PB_SLOT_X | PB_SLOT_Y | PB_SLOT_LIST };
static const uint32_t SEVERAL = UINT32_MAX;

pb_web_use pb_plain_web_use(const pb_instruction *in)
{
    switch (in->operation) {
    case PB_OP_MOVE:
    case PB_OP_INDEX:
    case PB_OP_ITEM:
    case PB_OP_FILL:
    case PB_OP_SLICE:
    case PB_OP_REVERSE:
    case PB_OP_STORE:
    case PB_OP_APPEND:
    case PB_OP_PICK:
        return (pb_web_use){.joined = PB_SLOT_OUT | PB_SLOT_X};
    case PB_OP_LIST:
    case PB_OP_CONCAT:
        return (pb_web_use){.joined = PB_SLOT_OUT | PB_SLOT_LIST};
    case PB_OP_LENGTH:
    case PB_OP_CHECK:
        return (pb_web_use){.free = pb_use_of_x(in) == PB_MEASURED ? PB_SLOT_X : 0};
    default:
        return (pb_web_use){0};
    }
}

void pb_visit_slots(const pb_program *program, const pb_instruction *in, unsigned slots,
                    pb_slot_visitor *visit, void *data)
{
    const pb_register registers[] = {in->out, in->x, in->y};
    for (size_t i = 0; i < PB_COUNT(registers); i++)
        if (slots >> i & 1 && registers[i])
            visit(data, registers[i]);
    for (size_t i = 0; slots & PB_SLOT_LIST && i < pb_list_count(program, in->list); i++)
        visit(data, pb_list_items(program, in->list)[i]);
}

static pb_register root_of(const pb_webs *w, pb_register reg)
{
    while (w->parents[reg] != reg)
        reg = w->parents[reg] = w->parents[w->parents[reg]];
    return reg;
}

pb_register pb_web_root(const pb_webs *w, pb_register reg)
{
    return pb_is_steady(w, reg) ? 0 : root_of(w, reg);
}

pb_register pb_web_of(const pb_webs *w, pb_register reg)
{
    pb_register root = pb_web_root(w, reg);
    return w->spoilers[root] ? 0 : root;
}

/* A *mark* stands for no instruction, for 1 more than a single one, or for SEVERAL. */
static uint32_t merge_marks(uint32_t one, uint32_t other)
{
    return !one || one == other ? other : !other ? one : SEVERAL;
}

static const pb_instruction *marked_instruction(const pb_webs *w, uint32_t mark)
{
    return mark && mark != SEVERAL ? &w->program->code.items[mark - 1] : NULL;
}

const pb_instruction *pb_only_writer(const pb_webs *w, pb_register reg)
{
    return marked_instruction(w, reg > 0 ? w->writers[reg] : 0);
}

const pb_instruction *pb_only_spoiler(const pb_webs *w, pb_register reg)
{
    return marked_instruction(w, w->spoilers[pb_web_root(w, reg)]);
}

typedef struct {
    pb_webs *webs;
    pb_register root; /* of those that have been joined so far, or 0 */
} joining;

static void join(void *data, pb_register reg)
{
    joining *j = data;
    pb_webs *w = j->webs;
    if (pb_is_steady(w, reg))
        return;
    pb_register root = root_of(w, reg);
    j->root = j->root ? j->root : root;
    w->parents[root] = j->root;
    w->spoilers[j->root] = merge_marks(w->spoilers[j->root], w->spoilers[root]);
}

typedef struct {
    pb_webs *webs;
    uint32_t mark;
} spoiling;

static void spoil(void *data, pb_register reg)
{
    const spoiling *s = data;
    pb_register root = pb_web_root(s->webs, reg);
    if (root)
        s->webs->spoilers[root] = merge_marks(s->webs->spoilers[root], s->mark);
}

/* A routine's code reads the top-level variables itself. A steady argument is not followed. */
static void pass_arguments(pb_webs *w, const pb_instruction *call)
{
    const pb_routine *routine = &w->program->routines.items[call->detail];
    for (size_t i = 0; i < pb_parameter_count(routine); i++) {
        pb_register argument = pb_list_items(w->program, call->list)[i];
        joining j = {w, 0};
        join(&j, routine->first + (pb_register)i);
        join(&j, argument);
        if (pb_is_steady(w, argument))
            spoil(&(spoiling){w, SEVERAL}, routine->first + (pb_register)i);
    }
}

/* An ending's key and its bounds repeat a part of the query's value. */
static void leave_out_keys(pb_webs *w, const pb_query_code *query)
{
    const uint32_t entries[] = {query->key, query->probe, query->range.key, query->range.bounds[0],
                                query->range.bounds[1]};
    for (size_t i = 0; i < PB_COUNT(entries); i++) {
        uint32_t at = entries[i];
        while (at && w->program->code.items[at].operation != PB_OP_YIELD)
            at++;
        w->counts[at] &= !at;
    }
}

static void find_writers(pb_webs *w, const bool *late)
{
    const pb_program *program = w->program;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        w->counts[at] = at > program->end || late[at] || pb_is_draw(in->operation);
        if (in->out <= 0)
            continue;
        w->is_written[in->out] |= w->counts[at];
        w->writers[in->out] = merge_marks(w->writers[in->out], at + 1);
    }
    for (size_t i = 0; i < program->routines.count; i++) {
        const pb_routine *routine = &program->routines.items[i];
        for (size_t k = 0; k < pb_parameter_count(routine); k++) {
            w->is_written[(size_t)routine->first + k] = true;
            w->writers[(size_t)routine->first + k] = SEVERAL;
        }
    }
    for (size_t i = 0; i < program->queries.count; i++)
        leave_out_keys(w, &program->queries.items[i]);
    /* The END of a model only lists what its queries read. That of a variant has its results. */
    w->counts[program->end] = !program->queries.count;
}

bool pb_find_webs(pb_webs *w, const pb_program *program, const bool *late, pb_web_rule *rule,
                  const void *data, pb_context *ctx)
{
    size_t count = program->registers.count;
    *w = (pb_webs){program,
                   PB_NEW(bool, program->code.count, ctx),
                   PB_NEW(bool, count, ctx),
                   PB_NEW(uint32_t, count, ctx),
                   PB_NEW(pb_register, count, ctx),
                   PB_NEW(uint32_t, count, ctx)};
    if (!w->counts || !w->is_written || !w->writers || !w->parents || !w->spoilers)
        return false;
    find_writers(w, late);
    for (size_t reg = 0; reg < count; reg++)
        w->parents[reg] = (pb_register)reg;
    /* A routine may write one that is in no state, and that has a value from the prelude. */
    for (size_t i = 0; i < program->tree.globals.count; i++)
        if (!program->registers.items[program->tree.globals.items[i]->reg].varies)
            spoil(&(spoiling){w, SEVERAL}, program->tree.globals.items[i]->reg);
    for (size_t at = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (!w->counts[at])
            continue;
        pb_web_use use = rule(w, in, data);
        if (in->operation == PB_OP_CALL) {
            pass_arguments(w, in);
            use.free |= PB_SLOT_LIST;
        }
        pb_visit_slots(program, in, use.joined, join, &(joining){w, 0});
        pb_visit_slots(program, in, ALL_SLOTS & ~(use.joined | use.free), spoil,
                       &(spoiling){w, (uint32_t)at + 1});
    }
    return true;
}

void pb_webs_clear(pb_webs *w, pb_context *ctx)
{
    PB_FREE_EACH(ctx, w->counts, w->is_written, w->writers, w->parents, w->spoilers);
}
