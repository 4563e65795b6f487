/* Cells are interchangeable if renumbering them, alike in all the arrays, changes the law of
 * nothing else. That holds if an index only comes from a draw that treats all cells alike, or from
 * a loop over them all whose order does not matter; if it is only compared for equality and used
 * as an index; and if the arrays are otherwise only used as wholes in ways that ignore order. */
#include "model/transform/cells.h"

#include "model/analysis/flow.h"

static const pb_program *program_of(const pb_cell_class *c)
{
    return &c->variant->program;
}

static bool is_equality(const pb_instruction *in)
{
    return (in->operation == PB_OP_COMPARE || in->operation == PB_OP_JUMP_COMPARE) &&
           (in->detail == PB_EQUAL || in->detail == (PB_LESS | PB_GREATER));
}

/* The array whose cell the instruction reaches, or 0. */
static pb_register accessed(const pb_instruction *in)
{
    if (in->operation == PB_OP_STORE)
        return in->out;
    bool reads = in->operation == PB_OP_INDEX || in->operation == PB_OP_ITEM ||
                 (in->operation == PB_OP_LENGTH && in->y);
    return reads ? in->x : 0;
}

static pb_cell_role index_role(const pb_cell_class *c, const pb_instruction *in)
{
    return in->operation == PB_OP_ITEM && c->low != 1 ? PB_POSITION : PB_CELL_INDEX;
}

/* If either register has its role, the other gets its own. Returns whether that is new. */
static bool pair(pb_cell_class *c, pb_register a, pb_cell_role of_a, pb_register b,
                 pb_cell_role of_b)
{
    if (c->roles[a] == of_a && !c->roles[b] && (b > 0 || (b < 0 && of_b == PB_COLUMN)))
        return (c->roles[b] = (uint8_t)of_b);
    if (c->roles[b] == of_b && !c->roles[a] && (a > 0 || (a < 0 && of_a == PB_COLUMN)))
        return (c->roles[a] = (uint8_t)of_a);
    return false;
}

static bool spread_roles(pb_cell_class *c, const pb_instruction *in)
{
    if (accessed(in))
        return pair(c, accessed(in), PB_COLUMN, in->y, index_role(c, in));
    if (is_equality(in))
        return pair(c, in->x, PB_COLUMN, in->y, PB_COLUMN) ||
               pair(c, in->x, PB_CELL_INDEX, in->y, PB_CELL_INDEX);
    if (in->operation == PB_OP_MOVE)
        return pair(c, in->x, PB_CELL_INDEX, in->out, PB_CELL_INDEX) ||
               pair(c, in->x, PB_INDEX_LIST, in->out, PB_INDEX_LIST);
    if (in->operation == PB_OP_APPEND)
        return pair(c, in->x, PB_CELL_INDEX, in->out, PB_INDEX_LIST);
    return in->operation == PB_OP_PICK && pair(c, in->x, PB_INDEX_LIST, in->out, PB_CELL_INDEX);
}

static bool is_whole_range(const pb_cell_class *c, pb_register first, pb_register last,
                           uint32_t ignored, int64_t low)
{
    int64_t from, to;
    return pb_variant_knows(&from, c->variant, first, ignored) && from == low &&
           pb_variant_knows(&to, c->variant, last, 0) && to == low + c->count - 1;
}

static bool fits(const pb_cell_class *c, pb_register constant)
{
    pb_value array = pb_variant_value(c->variant, constant);
    return pb_is_array(array) && pb_object_of(array)->low == c->low &&
           pb_object_of(array)->count == c->count;
}

/* The back edge of the loop that counts with the register, or 0. */
static uint32_t edge_of(const pb_cell_class *c, pb_register reg)
{
    for (uint32_t at = 0; at < pb_variant_here(c->variant); at++)
        if (program_of(c)->code.items[at].operation == PB_OP_COUNT_UP &&
            program_of(c)->code.items[at].out == reg)
            return at;
    return 0;
}

/* 0 unless the instruction folds something into its `out` in a way that ignores order. Otherwise a
 * word that is the same for those that may be mixed. */
static pb_value fold_of(const pb_cell_class *c, const pb_instruction *in)
{
    pb_operation operation = in->operation;
    if (operation == PB_OP_MOVE)
        return pb_is_small(pb_variant_value(c->variant, in->x))
                   ? pb_variant_value(c->variant, in->x) + 1
                   : 0;
    if (operation == PB_OP_APPEND)
        return c->roles[in->out] == PB_INDEX_LIST ? pb_small(operation) : 0;
    if (operation == PB_OP_SUBTRACT && in->x == in->out)
        operation = PB_OP_ADD;
    bool commutes = operation == PB_OP_ADD || operation == PB_OP_MULTIPLY ||
                    (operation >= PB_OP_MINIMUM && operation <= PB_OP_BIT_XOR);
    return commutes && (in->x == in->out) != (in->y == in->out) ? pb_small(operation) : 0;
}

/* Whether all that the loop does with the register that `first` writes ignores order. */
static bool is_order_free(const pb_cell_class *c, uint32_t edge, const pb_instruction *first)
{
    const pb_instruction *code = program_of(c)->code.items;
    pb_register reg = first->out;
    for (const pb_instruction *in = code + code[edge].jump; in < code + edge; in++) {
        if (in->out != reg && !pb_reads_register(program_of(c), in, reg))
            continue;
        if (c->roles[reg] == PB_COLUMN
                ? accessed(in) != reg || in->y != code[edge].out
                : in->out != reg || !fold_of(c, in) || fold_of(c, in) != fold_of(c, first))
            return false;
    }
    return true;
}

/* A loop that may be left early must not meet an error in some orders only. */
static bool only_tests(const pb_cell_class *c, const pb_instruction *in)
{
    return in->operation <= PB_OP_MULTIPLY || in->operation == PB_OP_MINIMUM ||
           in->operation == PB_OP_MAXIMUM || in->operation == PB_OP_ABS ||
           in->operation == PB_OP_COMPARE || in->operation == PB_OP_LENGTH ||
           pb_has_trait(in->operation, PB_JUMPS) ||
           (in->operation != PB_OP_STORE && c->roles[accessed(in)] == PB_COLUMN && !in->list);
}

/* Whether a run takes the exit just if it passes the instruction, as in `found = true; break`. */
static bool leads_out(const pb_instruction *code, uint32_t top, uint32_t at,
                      const pb_instruction *exit)
{
    const pb_instruction *in = code + at;
    for (const pb_instruction *other = code + top; other < exit; other++)
        if (pb_has_trait(other->operation, PB_JUMPS) && other->jump > at &&
            code + other->jump <= exit)
            return false;
    while (in->operation == PB_OP_NOTHING || (in->operation == PB_OP_MOVE && in->x <= 0))
        in++;
    return in == exit && in->operation == PB_OP_JUMP;
}

static uint32_t check_scan(const pb_cell_class *c, uint32_t edge)
{
    const pb_instruction *code = program_of(c)->code.items, *exit = NULL;
    uint32_t top = code[edge].jump, exits = 0;
    for (uint32_t at = top; at < edge; at++) {
        if (!pb_has_trait(code[at].operation, PB_JUMPS) || code[at].jump <= edge)
            continue;
        if (exit && exit->jump != code[at].jump)
            return at;
        exit = &code[at];
        exits++;
    }
    const uint64_t *kept[] = {pb_live_at(c->liveness, top), pb_live_at(c->liveness, edge + 1),
                              pb_live_at(c->liveness, exit ? exit->jump : top)};
    for (uint32_t at = top; at < edge; at++) {
        const pb_instruction *in = &code[at];
        bool is_kept = in->operation != PB_OP_INCREMENT &&
                       (pb_is_live(kept[0], in->out) || pb_is_live(kept[1], in->out) ||
                        pb_is_live(kept[2], in->out));
        if (pb_is_draw(in->operation) || in->operation == PB_OP_LOOP ||
            in->operation == PB_OP_DISCARD || (exit && !only_tests(c, in)) ||
            (is_kept &&
             !(exit ? exits == 1 && leads_out(code, top, at, exit) : is_order_free(c, edge, in))))
            return at;
    }
    pb_register counter = code[edge].out;
    return pb_is_live(kept[1], counter) || (exit && pb_is_live(kept[2], counter)) ? edge : 0;
}

static bool is_allowed_move(const pb_cell_class *c, uint32_t at)
{
    const pb_instruction *in = &program_of(c)->code.items[at];
    uint8_t out = c->roles[in->out];
    if (out == PB_COLUMN)
        return at < c->prefix && fits(c, in->x);
    if (in->x > 0)
        return out == c->roles[in->x] && out != PB_POSITION;
    return out != PB_INDEX_LIST && edge_of(c, in->out);
}

/* The test before a loop over the cells. */
static bool begins_scan(const pb_cell_class *c, uint32_t at)
{
    const pb_instruction *code = program_of(c)->code.items;
    uint32_t edge = code[at].operation == PB_OP_JUMP_COMPARE ? code[at].jump - 1 : 0;
    return pb_ends_scan(c, &code[edge]) && code[edge].jump == at + 1 &&
           code[edge].out == code[at].x && !c->roles[code[at].y];
}

static bool is_allowed(pb_cell_class *c, uint32_t at)
{
    const pb_instruction *in = &program_of(c)->code.items[at];
    const pb_register *list = pb_list_items(program_of(c), in->list);
    uint8_t out = c->roles[in->out], x = c->roles[in->x], y = c->roles[in->y];
    if (accessed(in))
        return c->roles[accessed(in)] == PB_COLUMN && y == index_role(c, in) &&
               !(in->operation == PB_OP_STORE ? x : out);
    if (is_equality(in))
        return !out && x == y && (x == PB_COLUMN || x == PB_CELL_INDEX);
    switch (in->operation) {
    case PB_OP_MOVE:
        return is_allowed_move(c, at);
    case PB_OP_FILL:
        return out == PB_COLUMN && !x && is_whole_range(c, list[0], list[1], 0, c->low);
    case PB_OP_UNIFORM:
        c->draws = true;
        return out == PB_CELL_INDEX && !x && !y && in->detail == PB_UNIFORM_ALONE &&
               is_whole_range(c, in->x, in->y, 0, c->low);
    case PB_OP_PICK:
        c->draws = true;
        return out == PB_CELL_INDEX && x == PB_INDEX_LIST && !in->y;
    case PB_OP_LIST:
        return out == PB_INDEX_LIST && !in->list && !in->y;
    case PB_OP_APPEND:
        return out == PB_INDEX_LIST && x == PB_CELL_INDEX;
    case PB_OP_JUMP_COMPARE:
        return begins_scan(c, at);
    case PB_OP_COUNT_UP:
        return !y && out != PB_COLUMN && out != PB_INDEX_LIST &&
               is_whole_range(c, in->out, in->y, at, out == PB_POSITION ? 1 : c->low) &&
               begins_scan(c, in->jump - 1);
    case PB_OP_LENGTH:
        return !out && (x == PB_COLUMN || x == PB_INDEX_LIST);
    case PB_OP_FOLD:
    case PB_OP_SORT:
        return !out && x == PB_COLUMN;
    case PB_OP_CONTAINS:
        return !out && !x && y == PB_COLUMN;
    case PB_OP_CHECK:
        return !y && (in->detail == PB_CHECK_RETURNED ||
                      (x == PB_CELL_INDEX && pb_numbers_pass(program_of(c), in)));
    default:
        return false;
    }
}

static bool lists_role(const pb_cell_class *c, const pb_instruction *in)
{
    for (size_t i = 0; i < pb_list_count(program_of(c), in->list); i++)
        if (c->roles[pb_list_items(program_of(c), in->list)[i]])
            return true;
    return false;
}

static bool has_misfit(const pb_cell_class *c, const pb_instruction *in)
{
    return (in->x < 0 && c->roles[in->x] && !fits(c, in->x)) ||
           (in->y < 0 && c->roles[in->y] && !fits(c, in->y));
}

uint32_t pb_find_cell_class(pb_cell_class *c, pb_register array)
{
    const pb_instruction *code = program_of(c)->code.items;
    uint32_t size = pb_variant_here(c->variant);
    c->roles[array] = PB_COLUMN;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t at = 0; at < size; at++)
            grew |= spread_roles(c, &code[at]);
    }
    uint32_t obstacle = 0;
    for (uint32_t at = size; at-- > 0;) {
        const pb_instruction *in = &code[at];
        bool has_role = c->roles[in->out] || c->roles[in->x] || c->roles[in->y];
        if (lists_role(c, in) || (has_role && (!is_allowed(c, at) || has_misfit(c, in))))
            obstacle = at;
        else if (pb_ends_scan(c, in) && check_scan(c, at))
            obstacle = check_scan(c, at);
    }
    return obstacle;
}
