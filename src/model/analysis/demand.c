/* How much of each computed number is ever needed. Needs flow backwards through the code, from
 * where a number is used to what it is made of, until none rises.
 *
 * Only `STRICT` is needed for a right result: whatever can reach a state, a draw, a query or a
 * branch of the process is never a scalar. For the rest, a journal can supply what a scalar does
 * not show.
 */
#include "model/analysis/analysis.h"
#include "model/analysis/flow.h"

typedef enum {
    NONE,
    EXTREME,
    ORDER,  /* some comparison looks at it */
    DIGITS, /* of an integer; a fraction's floor needs no more than its order */
    STRICT,
} need;

typedef struct {
    pb_program *program;
    bool *early;  /* by instruction: the prelude may run it */
    bool *strict; /* by instruction: it may run after a draw, in a query or in the format */
    uint8_t *needs, *results; /* by register, and by routine */
    bool rose;
} analysis;

static void raise_to(analysis *a, uint8_t *kept, need wanted)
{
    a->rose |= wanted > *kept;
    *kept = PB_MAX(*kept, wanted);
}

static void require(analysis *a, pb_register reg, need wanted)
{
    if (reg <= 0)
        return;
    bool is_integer = a->program->registers.items[reg].kind == PB_KIND_INTEGER;
    raise_to(a, &a->needs[reg], wanted == DIGITS && !is_integer ? ORDER : wanted);
}

static void use(analysis *a, uint32_t at, pb_register reg, pb_use how)
{
    need carried = a->needs[a->program->code.items[at].out];
    bool steers = how >= PB_SELECTED;
    /* An answer that is made exact could not be checked in other arithmetics. */
    bool needs_fraction =
        how == PB_REDUCED && reg > 0 && a->program->registers.items[reg].kind != PB_KIND_ANSWER;
    if (a->strict[at] || (a->early[at] && steers) || needs_fraction)
        require(a, reg, STRICT);
    if (how == PB_CARRIED || how == PB_DIVISOR || how == PB_SELECTED)
        require(a, reg, carried);
    if (steers || how == PB_DIVISOR)
        require(a, reg, how == PB_COUNTED ? DIGITS : how == PB_SELECTED ? EXTREME : ORDER);
}

static need printing_need(pb_kind kind)
{
    return kind == PB_KIND_INTEGER ? DIGITS : kind >= PB_FIRST_LIST_KIND ? EXTREME : NONE;
}

static void step_back(analysis *a, uint32_t at)
{
    const pb_program *program = a->program;
    const pb_instruction *in = &program->code.items[at];
    const pb_opcode *opcode = &pb_opcodes[in->operation];
    const pb_routine *called =
        in->operation == PB_OP_CALL ? &program->routines.items[in->detail] : NULL;
    use(a, at, in->out, PB_MEASURED);
    use(a, at, in->x, pb_use_of_x(in));
    use(a, at, in->y, opcode->y);
    for (size_t i = 0; i < pb_list_count(program, in->list); i++) {
        pb_register reg = pb_list_items(program, in->list)[i];
        use(a, at, reg, opcode->list);
        if (called && i < pb_parameter_count(called))
            require(a, reg, a->needs[(size_t)called->first + i]);
        if (opcode->family == PB_FAMILY_TEXT)
            require(a, reg, printing_need(program->printed_kinds.items[(size_t)in->detail + i]));
    }
    if (called)
        raise_to(a, &a->results[in->detail], a->needs[in->out]);
}

static void sweep(analysis *a)
{
    const pb_program *program = a->program;
    size_t routines = program->routines.count;
    for (uint32_t at = (uint32_t)program->code.count; at-- > 0;) {
        routines -= routines && at < program->routines.items[routines - 1].entry;
        if (program->code.items[at].operation == PB_OP_RETURN)
            require(a, program->code.items[at].x, a->results[routines - 1]);
        step_back(a, at);
    }
}

static bool find_zones(analysis *a, pb_context *ctx)
{
    const pb_program *program = a->program;
    for (size_t q = 0; q < program->queries.count; q++) {
        const pb_query_code *query = &program->queries.items[q];
        uint32_t pieces[] = {query->given,     query->value,           query->factors,
                             query->key,       query->probe,           query->range.filter,
                             query->range.key, query->range.bounds[0], query->range.bounds[1]};
        for (size_t i = 0; i < PB_COUNT(pieces); i++)
            a->strict[pieces[i]] |= pieces[i] != 0;
    }
    a->early[0] = a->strict[program->case_count_entry] = a->strict[program->form_entry] = true;
    return pb_find_reachable(a->early, program, ctx) && pb_find_reachable(a->strict, program, ctx);
}

static void mark_instructions(const analysis *a)
{
    for (size_t at = 0; at < a->program->code.count; at++) {
        pb_instruction *in = &a->program->code.items[at];
        need wanted = a->needs[in->out];
        pb_family family = pb_opcodes[in->operation].family;
        bool computes = family == PB_FAMILY_ARITHMETIC || family == PB_FAMILY_FOLD ||
                        family == PB_FAMILY_ALGEBRA;
        if (wanted >= DIGITS || (!computes && in->operation != PB_OP_FILL))
            continue;
        wanted = wanted == ORDER && a->program->is_as_written ? EXTREME : wanted;
        in->demand = wanted == ORDER     ? PB_DEMAND_ORDER
                     : wanted == EXTREME ? PB_DEMAND_EXTREME
                                         : PB_DEMAND_NOTHING;
        a->program->prelude_has_scalars |= computes && a->early[at];
    }
}

bool pb_find_demand(pb_program *program, pb_context *ctx)
{
    analysis a = {program,
                  .early = PB_NEW(bool, program->code.count, ctx),
                  .strict = pb_find_late_instructions(program, ctx),
                  .needs = PB_NEW(uint8_t, program->registers.count, ctx),
                  .results = PB_NEW(uint8_t, program->routines.count, ctx),
                  .rose = true};
    bool ok = a.early && a.strict && a.needs && a.results && find_zones(&a, ctx);
    while (ok && a.rose) {
        a.rose = false;
        sweep(&a);
        ok = pb_spend(ctx, 8 * program->code.count);
    }
    if (ok)
        mark_instructions(&a);
    pb_free(a.early, ctx);
    pb_free(a.strict, ctx);
    pb_free(a.needs, ctx);
    pb_free(a.results, ctx);
    return ok;
}
