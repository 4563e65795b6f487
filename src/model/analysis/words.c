/* Which arrays are words. A word is a plain array, also in a state, so only the code can tell: what
 * `read` gives flows forwards, as do the arrays that are made in other ways, until neither spreads.
 * An array that is only filled, or is empty, is neither, since it may be waiting for a word. */
#include "model/analysis/analysis.h"
#include "model/limits.h"

/* As in pb_register_info. */
typedef struct {
    uint32_t words, others;
} origins;

static const origins NEITHER = {0, 0}, A_LIST = {0, 1}, ANY_OTHER = {0, UINT32_MAX};

typedef struct {
    pb_program *program;
    origins *results; /* by routine */
    bool spread;
} analysis;

static origins join(origins a, origins b)
{
    return (origins){a.words | b.words, a.others | b.others};
}

static origins inside(origins o, size_t levels)
{
    return levels < PB_MAX_DIMENSIONS ? (origins){o.words >> levels, o.others >> levels} : NEITHER;
}

static origins around(origins o, size_t levels)
{
    return levels < PB_MAX_DIMENSIONS ? (origins){o.words << levels, o.others << levels} : NEITHER;
}

static origins of_constant(pb_value value)
{
    if (!pb_is_array(value) || !pb_object_of(value)->count)
        return NEITHER;
    return pb_object_of(value)->holds_objects ? ANY_OTHER : A_LIST;
}

static origins of_register(const analysis *a, pb_register reg)
{
    if (reg < 0)
        return of_constant(a->program->constants.items[-reg - 1]);
    const pb_register_info *info = &a->program->registers.items[reg];
    return (origins){info->words, info->other_arrays};
}

static origins of_list(const analysis *a, pb_list list)
{
    origins all = NEITHER;
    for (size_t i = 0; i < pb_list_count(a->program, list); i++)
        all = join(all, of_register(a, pb_list_items(a->program, list)[i]));
    return all;
}

static void add(analysis *a, uint32_t *kept, uint32_t bits)
{
    a->spread |= (bits & ~*kept) != 0;
    *kept |= bits;
}

static void give(analysis *a, pb_register reg, origins o)
{
    if (!reg)
        return;
    add(a, &a->program->registers.items[reg].words, o.words);
    add(a, &a->program->registers.items[reg].other_arrays, o.others);
}

static origins of_call(analysis *a, const pb_instruction *in)
{
    const pb_routine *routine = &a->program->routines.items[in->detail];
    for (size_t i = 0; i < pb_parameter_count(routine); i++)
        give(a, routine->first + (pb_register)i,
             of_register(a, pb_list_items(a->program, in->list)[i]));
    return a->results[in->detail];
}

static origins of_query(const analysis *a, const pb_query_code *query)
{
    if (query->kind == PB_ASK_STATISTIC)
        return NEITHER;
    const pb_instruction *end = &a->program->code.items[query->value];
    while (end->operation != PB_OP_YIELD)
        end++;
    origins value = of_register(a, end->x);
    return query->kind == PB_ASK_SUPPORT ? join(A_LIST, around(value, 1)) : value;
}

static origins of_result(analysis *a, const pb_instruction *in)
{
    origins x = of_register(a, in->x);
    size_t operands = pb_list_count(a->program, in->list);
    switch (in->operation) {
    case PB_OP_MOVE:
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
    case PB_OP_SLICE:
    case PB_OP_SORT:
    case PB_OP_REVERSE:
        return join(x, of_register(a, in->y));
    case PB_OP_CONCAT:
        return of_list(a, in->list);
    case PB_OP_LIST:
        return operands ? join(A_LIST, around(of_list(a, in->list), 1)) : NEITHER;
    case PB_OP_APPEND:
    case PB_OP_INSERT:
        return join(A_LIST, around(x, 1));
    case PB_OP_FILL:
        return around(x, operands / 2);
    case PB_OP_STORE:
        return around(x, operands + 1);
    case PB_OP_FOLD:
        return inside(x, 1);
    case PB_OP_RANGE_LIST:
    case PB_OP_NEIGHBOURS:
        return ANY_OTHER;
    case PB_OP_CALL:
        return of_call(a, in);
    case PB_OP_QUERY:
        return of_query(a, &a->program->queries.items[in->detail]);
    default:
        if (pb_opcodes[in->operation].gives == PB_GIVES_ITEM)
            return inside(x, operands + 1);
        return pb_opcodes[in->operation].family == PB_FAMILY_ALGEBRA ? ANY_OTHER : NEITHER;
    }
}

static void sweep(analysis *a)
{
    const pb_program *program = a->program;
    for (uint32_t at = 0, routines = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        routines +=
            routines < program->routines.count && at == program->routines.items[routines].entry;
        if (in->operation == PB_OP_RETURN) {
            add(a, &a->results[routines - 1].words, of_register(a, in->x).words);
            add(a, &a->results[routines - 1].others, of_register(a, in->x).others);
        }
        give(a, in->out, of_result(a, in));
    }
}

bool pb_find_words(pb_program *program, pb_context *ctx)
{
    analysis a = {program, PB_NEW(origins, program->routines.count, ctx), false};
    for (size_t reg = 0; reg < program->registers.count; reg++)
        a.spread |= program->registers.items[reg].words != 0;
    bool ok = a.results != NULL;
    while (ok && a.spread) {
        a.spread = false;
        sweep(&a);
        ok = pb_spend(ctx, 8 * program->code.count);
    }
    pb_free(a.results, ctx);
    return ok;
}
