/* Which printed numbers are answers. Kinds flow forwards through the code until none rises. A
 * variable that is assigned to is followed along each path, and any other register has one kind. */
#include <string.h>

#include "model/analysis/analysis.h"
#include "model/analysis/flow.h"

enum { MOST_KEPT_KINDS = 1 << 22 };

typedef struct {
    pb_program *program;
    pb_kinds *kinds;
    uint32_t *blocks;
    uint32_t *columns; /* by register: its number from 1 among those that are followed, or 0 */
    size_t width;
    pb_kind *at_blocks, *now; /* of those */
    pb_kind *results;         /* by routine */
    bool rose;
} analysis;

static pb_kind kind_of(const analysis *a, pb_register reg)
{
    return reg < 0           ? a->program->constant_kinds.items[-reg - 1]
           : a->columns[reg] ? a->now[a->columns[reg] - 1]
                             : a->program->registers.items[reg].kind;
}

static void raise_to(analysis *a, pb_kind *kept, pb_kind kind)
{
    pb_kind joined = pb_join_kinds(a->kinds, *kept, kind);
    a->rose |= joined != *kept;
    *kept = joined;
}

static void give(analysis *a, pb_register reg, pb_kind kind)
{
    if (reg)
        raise_to(a, &a->program->registers.items[reg].kind, kind);
    if (a->columns[reg])
        a->now[a->columns[reg] - 1] = kind;
}

static pb_kind operand_kind(const analysis *a, const pb_instruction *in, size_t position)
{
    return position < pb_list_count(a->program, in->list)
               ? kind_of(a, pb_list_items(a->program, in->list)[position])
               : PB_KIND_INTEGER;
}

/* A list whose items differ in kind was written in brackets, and so starts at 1. */
static pb_kind item_kind(const analysis *a, pb_kind list, pb_register index)
{
    pb_value position = index < 0 ? a->program->constants.items[-index - 1] : 0;
    return pb_is_small(position) && position > 0
               ? pb_item_kind(a->kinds, list, (size_t)pb_small_of(position) - 1)
               : pb_any_item_kind(a->kinds, list);
}

static pb_kind element_kind(const analysis *a, const pb_instruction *in)
{
    pb_kind kind = item_kind(a, kind_of(a, in->x), in->y && !pb_is_draw(in->operation) ? in->y : 0);
    for (size_t i = 0; i < pb_list_count(a->program, in->list); i++)
        kind = item_kind(a, kind, pb_list_items(a->program, in->list)[i]);
    return kind;
}

static pb_kind items_kind(const analysis *a, const pb_instruction *in)
{
    pb_kind kind = kind_of(a, in->x);
    for (size_t i = 0; !in->x && i < pb_list_count(a->program, in->list); i++)
        kind = pb_join_kinds(a->kinds, kind, operand_kind(a, in, i));
    return pb_array_kind(a->kinds, pb_any_item_kind(a->kinds, kind));
}

static pb_kind nested_kind(const analysis *a, const pb_instruction *in)
{
    size_t operands = pb_list_count(a->program, in->list);
    size_t levels = in->operation == PB_OP_FILL                ? operands / 2
                    : pb_opcodes[in->operation].y == PB_UNUSED ? 1
                                                               : (in->y != 0) + operands;
    pb_kind kind = kind_of(a, in->x);
    while (levels--)
        kind = pb_array_kind(a->kinds, kind);
    return kind;
}

static pb_kind list_kind(const analysis *a, const pb_instruction *in)
{
    pb_kind kind = PB_KIND_INTEGER;
    for (size_t i = 0; i < pb_list_count(a->program, in->list); i++)
        kind = pb_kind_with_item(a->kinds, kind, i, operand_kind(a, in, i));
    return kind;
}

static pb_kind query_kind(const analysis *a, const pb_query_code *query)
{
    if (query->kind == PB_ASK_STATISTIC)
        return PB_KIND_ANSWER;
    const pb_instruction *end = &a->program->code.items[query->value];
    while (end->operation != PB_OP_YIELD)
        end++;
    pb_kind kind = kind_of(a, end->x);
    return query->kind == PB_ASK_SUPPORT ? pb_array_kind(a->kinds, kind) : kind;
}

static bool is_constant_fraction(const analysis *a, pb_register reg)
{
    return reg < 0 && !pb_is_integer(a->program->constants.items[-reg - 1]);
}

static bool may_invert(const analysis *a, const pb_instruction *power)
{
    const pb_node *node = a->program->origins.items[power - a->program->code.items];
    pb_value base = power->x < 0 ? a->program->constants.items[-power->x - 1] : 0;
    return base != pb_small(1) && base != pb_small(-1) && pb_may_be_negative(node->child[1]);
}

static pb_kind call_kind(analysis *a, const pb_instruction *in)
{
    const pb_routine *routine = &a->program->routines.items[in->detail];
    for (size_t i = 0; i < pb_parameter_count(routine); i++)
        give(a, routine->first + (pb_register)i, operand_kind(a, in, i));
    return a->results[in->detail];
}

static pb_kind other_kind(analysis *a, const pb_instruction *in, pb_kind highest)
{
    switch (in->operation) {
    case PB_OP_CONVOLVE:
    case PB_OP_MATRIX_MULTIPLY:
        return highest;
    case PB_OP_POWER:
    case PB_OP_MATRIX_POWER:
        return PB_MAX(highest == PB_KIND_ANSWER ? highest
                                                : pb_highest_kind(a->kinds, kind_of(a, in->x)),
                      may_invert(a, in) ? PB_KIND_FRACTION : PB_KIND_INTEGER);
    case PB_OP_LIST:
        return list_kind(a, in);
    case PB_OP_FOLD:
        return pb_use_of_x(in) == PB_COMPARED ? PB_KIND_INTEGER : element_kind(a, in);
    case PB_OP_RANGE_LIST:
        return pb_join_kinds(a->kinds, operand_kind(a, in, 0), operand_kind(a, in, 2));
    case PB_OP_UNIFORM:
        return operand_kind(a, in, 0);
    case PB_OP_CALL:
        return call_kind(a, in);
    case PB_OP_READ_NUMBER:
        return a->program->items.items[in->detail].places ||
                       a->program->items.items[in->detail].is_double ||
                       is_constant_fraction(a, in->x) || is_constant_fraction(a, in->y)
                   ? PB_KIND_FRACTION
                   : PB_KIND_INTEGER;
    case PB_OP_QUERY:
        return query_kind(a, &a->program->queries.items[in->detail]);
    default:
        return PB_KIND_ANSWER;
    }
}

static pb_kind result_kind(analysis *a, const pb_instruction *in)
{
    pb_kind both = pb_join_kinds(a->kinds, kind_of(a, in->x), kind_of(a, in->y));
    pb_kind highest = pb_highest_kind(a->kinds, both);
    switch (pb_opcodes[in->operation].gives) {
    case PB_GIVES_ROUNDED:
        return highest == PB_KIND_ANSWER ? highest : PB_KIND_INTEGER;
    case PB_GIVES_SAME:
        return both;
    case PB_GIVES_QUOTIENT:
        return PB_MAX(highest, PB_KIND_FRACTION);
    case PB_GIVES_ITEM:
        return element_kind(a, in);
    case PB_GIVES_ITEMS:
        return items_kind(a, in);
    case PB_GIVES_NESTED:
        return nested_kind(a, in);
    case PB_GIVES_OTHER:
        return other_kind(a, in, highest);
    default:
        return PB_KIND_INTEGER;
    }
}

static pb_kind *kept_at(const analysis *a, uint32_t at)
{
    return a->at_blocks + (a->blocks[at] - 1) * a->width;
}

static void step(analysis *a, const pb_instruction *in)
{
    pb_kind kind = result_kind(a, in);
    if (pb_has_trait(in->operation, PB_UPDATES))
        kind = pb_join_kinds(a->kinds, kind, kind_of(a, in->out));
    give(a, in->out, kind);
    for (size_t i = 0; pb_opcodes[in->operation].family == PB_FAMILY_TEXT &&
                       i < pb_list_count(a->program, in->list);
         i++)
        a->program->printed_kinds.items[(size_t)in->detail + i] =
            in->operation == PB_OP_PRINT && a->program->prints_only_answers
                ? PB_KIND_ANSWER
                : operand_kind(a, in, i);
    for (size_t i = 0; pb_has_trait(in->operation, PB_JUMPS) && i < a->width; i++)
        raise_to(a, kept_at(a, in->jump) + i, a->now[i]);
    /* The format, the output and its queries see the variables as the process leaves them. */
    if (pb_has_trait(in->operation, PB_LEAVES) && in->operation != PB_OP_END &&
        in->operation != PB_OP_QUERY && in->operation != PB_OP_YIELD)
        memset(a->now, 0, a->width);
}

static void sweep(analysis *a)
{
    const pb_program *program = a->program;
    memset(a->now, 0, a->width);
    for (uint32_t at = 0, routines = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        routines +=
            routines < program->routines.count && at == program->routines.items[routines].entry;
        for (size_t i = 0; a->blocks[at] && i < a->width; i++)
            a->now[i] = pb_join_kinds(a->kinds, a->now[i], kept_at(a, at)[i]);
        if (in->operation == PB_OP_RETURN)
            raise_to(a, &a->results[routines - 1], kind_of(a, in->x));
        step(a, in);
    }
}

/* A routine's parameters and the top-level variables that it names are seen from many calls. */
static void choose_columns(analysis *a, size_t blocks)
{
    const pb_program *program = a->program;
    for (size_t reg = 0; reg < program->registers.count; reg++) {
        const pb_symbol *symbol = program->registers.items[reg].symbol;
        a->columns[reg] = symbol && symbol->assigned;
    }
    for (size_t r = 0; r < program->routines.count; r++) {
        const pb_routine *routine = &program->routines.items[r];
        memset(a->columns + routine->first, 0, pb_parameter_count(routine) * sizeof *a->columns);
        for (size_t i = 0; i < routine->function->globals.count; i++)
            a->columns[routine->function->globals.items[i]->reg] = 0;
    }
    for (size_t reg = 0; reg < program->registers.count; reg++)
        a->columns[reg] =
            a->columns[reg] && a->width * blocks < MOST_KEPT_KINDS ? (uint32_t)++a->width : 0;
}

static bool reserve_printed_kinds(pb_program *program, pb_context *ctx)
{
    size_t count = 0;
    for (size_t at = 0; at < program->code.count; at++) {
        pb_instruction *in = &program->code.items[at];
        if (pb_opcodes[in->operation].family == PB_FAMILY_TEXT) {
            in->detail = (int32_t)count;
            count += pb_list_count(program, in->list);
        }
    }
    return PB_RESERVE(program->printed_kinds, count + 1, ctx);
}

bool pb_find_answers(pb_program *program, pb_context *ctx)
{
    size_t blocks;
    analysis a = {program,
                  &program->kinds,
                  .blocks = pb_number_blocks(&blocks, program, program->code.count, ctx),
                  .columns = PB_NEW(uint32_t, program->registers.count, ctx),
                  .results = PB_NEW(pb_kind, program->routines.count, ctx),
                  .rose = true};
    bool ok = a.blocks && a.columns && a.results && reserve_printed_kinds(program, ctx);
    if (ok)
        choose_columns(&a, blocks);
    a.at_blocks = PB_NEW(pb_kind, (blocks + 1) * a.width, ctx);
    ok = ok && a.at_blocks;
    while (ok && a.rose) {
        a.now = a.at_blocks + blocks * a.width;
        a.rose = false;
        sweep(&a);
        ok = pb_spend(ctx, 8 * program->code.count + 2 * blocks * a.width);
    }
    pb_free(a.blocks, ctx);
    pb_free(a.columns, ctx);
    pb_free(a.results, ctx);
    pb_free(a.at_blocks, ctx);
    return ok;
}
