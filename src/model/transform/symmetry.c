/* Sound if the cells are interchangeable; cells.c has that condition. States that differ only in
 * the numbering of the cells then have the same future, and one of them stands for all.
 *
 * The arrays become the columns of a bag: one row for each kind of cell, and a further column with
 * how many cells there are of it. A drawn cell is split off into a row of its own, so the code that
 * indexes stays as it is. Equal rows are merged again wherever no index is live. */
#include <string.h>

#include "chain/keys.h"
#include "model/limits.h"
#include "model/transform/cells.h"
#include "model/transform/rewrites.h"

enum { FEWEST_CELLS = 4 };

typedef struct {
    pb_cell_class cells;
    PB_VECTOR(pb_register) columns; /* the counts first */
    pb_list list;
    pb_register *copies; /* by constant: the register of its column */
    bool *merges;        /* by instruction: whether to merge before it */
} bag;

static bool holds_index(const pb_cell_class *c, const uint64_t *live)
{
    for (pb_register reg = 1; (size_t)reg < c->variant->program.registers.count; reg++)
        if (c->roles[reg] > PB_COLUMN && pb_is_live(live, reg))
            return true;
    return false;
}

/* Returns whether there is such a point in a loop. Otherwise counting would gain nothing. */
static bool find_merges(bag *b)
{
    const pb_cell_class *c = &b->cells;
    bool found = false;
    for (uint32_t at = pb_variant_here(c->variant), top = at; at-- > c->prefix;) {
        const pb_instruction *in = &c->variant->program.code.items[at];
        pb_liveness_arrive(c->liveness, at);
        pb_liveness_step_back(c->liveness, at);
        bool goes_back = pb_jumps_back(in, at);
        top = goes_back ? PB_MIN(top, in->jump) : top;
        b->merges[at] = (in->operation == PB_OP_PLACE || pb_is_draw(in->operation) || goes_back) &&
                        !holds_index(c, c->liveness->live);
        found |= b->merges[at] && at >= top;
    }
    return found;
}

/* The array that a column starts as, or PB_UNSET if the code makes it later. */
static pb_value first_value(const pb_cell_class *c, pb_register reg)
{
    const pb_instruction *code = c->variant->program.code.items;
    for (uint32_t at = 0; at < c->prefix; at++)
        if (code[at].out == reg && code[at].operation == PB_OP_MOVE)
            return pb_variant_value(c->variant, code[at].x);
    return pb_variant_value(c->variant, reg);
}

/* Whether at least every other cell starts like an earlier one. */
static bool has_like_cells(const bag *b)
{
    const pb_cell_class *c = &b->cells;
    pb_context *ctx = c->variant->ctx;
    pb_keys kinds = {0};
    pb_calculator calc = {.heap.ctx = ctx};
    pb_bytes row = {0};
    bool ok = true;
    for (size_t cell = 0; ok && cell < (size_t)c->count; cell++) {
        uint32_t kind;
        row.count = 0;
        ok = pb_pack_word(&row, 0, ctx);
        for (size_t i = 1; ok && i < b->columns.count; i++) {
            pb_value column = first_value(c, b->columns.items[i]);
            ok =
                column == PB_UNSET || pb_pack_value(&row, &calc, pb_object_of(column)->items[cell]);
        }
        pb_key key = {row.items, row.count};
        ok = ok && pb_keys_intern(&kind, &kinds, key, pb_key_hash(key), ctx) &&
             2 * (int64_t)kind < c->count;
    }
    pb_keys_clear(&kinds, ctx);
    pb_free(row.items, ctx);
    return ok;
}

static pb_register integer(pb_edit *edit, int64_t number)
{
    return pb_variant_constant(edit->variant, pb_small(number));
}

static pb_register put_value(pb_edit *edit, pb_instruction in)
{
    in.out = pb_variant_register(edit->variant);
    pb_edit_put(edit, in);
    return in.out;
}

static void put_bag(pb_edit *edit, const bag *b, pb_bag_operation operation)
{
    pb_edit_put(edit, (pb_instruction){PB_OP_BAG, operation, .list = b->list});
}

static pb_register put_rows(pb_edit *edit, const bag *b)
{
    return put_value(edit, (pb_instruction){PB_OP_LENGTH, .x = b->columns.items[0]});
}

static void put_start(pb_edit *edit, const bag *b, const bool *is_made_later)
{
    const pb_cell_class *c = &b->cells;
    pb_register bounds[] = {integer(edit, c->low), integer(edit, c->low + c->count - 1)};
    pb_list list = pb_variant_list(edit->variant, bounds, 2);
    for (size_t i = 0; i < b->columns.count; i++)
        if (is_made_later[i])
            pb_edit_put(edit, (pb_instruction){PB_OP_FILL, .out = b->columns.items[i],
                                               integer(edit, 1), .list = list});
    for (size_t i = 0; b->copies[i] >= 0; i++)
        if (b->copies[i])
            pb_edit_put(edit, (pb_instruction){PB_OP_MOVE, .out = b->copies[i], -(pb_register)i});
    put_bag(edit, b, PB_BAG_MERGE);
}

static void put_draw(pb_edit *edit, const bag *b, pb_register index)
{
    pb_register range[] = {integer(edit, 1), put_rows(edit, b), integer(edit, 1)};
    pb_register rows = put_value(
        edit, (pb_instruction){PB_OP_RANGE_LIST, .list = pb_variant_list(edit->variant, range, 3)});
    pb_register row = put_value(edit, (pb_instruction){PB_OP_PICK, .x = rows, b->columns.items[0]});
    pb_edit_put(edit, (pb_instruction){PB_OP_BAG, PB_BAG_SPLIT, index, row, .list = b->list});
}

static void put_fill(pb_edit *edit, const bag *b, pb_instruction in)
{
    pb_variant *v = edit->variant;
    pb_register bounds[2 * PB_MAX_DIMENSIONS];
    size_t count = PB_MIN(pb_list_count(&v->program, in.list), PB_COUNT(bounds));
    memcpy(bounds, pb_list_items(&v->program, in.list), count * sizeof *bounds);
    bounds[1] = put_value(
        edit, (pb_instruction){PB_OP_ADD, .x = put_rows(edit, b), integer(edit, b->cells.low - 1)});
    in.list = pb_variant_list(v, bounds, count);
    pb_edit_put(edit, in);
}

static void put_instruction(pb_edit *edit, const bag *b, pb_instruction in)
{
    const uint8_t *roles = b->cells.roles;
    bool of_column = roles[in.x] == PB_COLUMN;
    bool folds = of_column && in.operation == PB_OP_FOLD;
    bool begins_scan = in.operation == PB_OP_JUMP_COMPARE && in.jump > edit->at &&
                       pb_ends_scan(&b->cells, &edit->code[in.jump - 1]) &&
                       edit->code[in.jump - 1].jump == edit->at + 1;
    if (begins_scan || (of_column && in.operation == PB_OP_SORT) ||
        (folds && in.detail == PB_FOLD_PRODUCT))
        put_bag(edit, b, PB_BAG_EXPAND);
    if (in.operation != PB_OP_MOVE) {
        in.x = in.x < 0 && of_column ? b->copies[-in.x] : in.x;
        in.y = in.y < 0 && roles[in.y] ? b->copies[-in.y] : in.y;
    }
    if (folds && (in.detail == PB_FOLD_SUM || in.detail == PB_FOLD_COUNT))
        in = (pb_instruction){PB_OP_BAG, in.detail == PB_FOLD_SUM ? PB_BAG_SUM : PB_BAG_COUNT,
                              in.out, in.x, .list = b->list};
    if (of_column && in.operation == PB_OP_LENGTH && !in.y)
        in = (pb_instruction){PB_OP_MOVE, .out = in.out, integer(edit, b->cells.count)};
    if (in.operation == PB_OP_UNIFORM && roles[in.out])
        put_draw(edit, b, in.out);
    else if (in.operation == PB_OP_FILL && roles[in.out])
        put_fill(edit, b, in);
    else
        pb_edit_put(edit, in);
}

static bool rewrite(bag *b, size_t constants)
{
    pb_variant *v = b->cells.variant;
    bool *is_made_later = PB_NEW(bool, b->columns.count, v->ctx);
    b->copies = PB_NEW(pb_register, constants + 2, v->ctx);
    bool ok = is_made_later && b->copies;
    for (size_t i = 0; ok && i < b->columns.count; i++) {
        pb_register reg = b->columns.items[i];
        is_made_later[i] = !i || first_value(&b->cells, reg) == PB_UNSET;
        if (reg <= 0)
            b->columns.items[i] = pb_variant_register(v);
        if (reg < 0)
            b->copies[-reg] = b->columns.items[i];
    }
    if (ok) {
        b->copies[constants + 1] = -1;
        b->list = pb_variant_list(v, b->columns.items, b->columns.count);
        pb_edit edit = pb_edit_begin(v);
        for (const pb_instruction *in; (in = pb_edit_next(&edit));) {
            if (b->merges[edit.at])
                put_bag(&edit, b, PB_BAG_MERGE);
            put_instruction(&edit, b, *in);
            if (edit.at + 1 == b->cells.prefix)
                put_start(&edit, b, is_made_later);
        }
        ok = pb_edit_end(&edit);
    }
    PB_FREE_EACH(v->ctx, is_made_later, b->copies);
    return ok;
}

/* Of the array that an instruction makes for its `out`. */
static bool find_bounds(pb_cell_class *c, const pb_instruction *in)
{
    const pb_variant *v = c->variant;
    pb_value array = pb_variant_value(v, in->x);
    if (in->operation == PB_OP_MOVE && pb_is_array(array)) {
        c->low = pb_object_of(array)->low;
        c->count = pb_object_of(array)->count;
        return true;
    }
    const pb_register *bounds = pb_list_items(&v->program, in->list);
    int64_t high = 0;
    bool is_known = in->operation == PB_OP_FILL && pb_variant_knows(&c->low, v, bounds[0], 0) &&
                    pb_variant_knows(&high, v, bounds[1], 0);
    c->count = is_known ? high - c->low + 1 : 0;
    return is_known && c->count <= PB_MAX_CELLS;
}

/* A store into the array at an index that is no constant, or 0. */
static uint32_t find_store(const pb_variant *v, pb_register array)
{
    for (uint32_t at = 0; at < pb_variant_here(v); at++) {
        const pb_instruction *in = &v->program.code.items[at];
        if (in->operation == PB_OP_STORE && in->out == array && in->y > 0)
            return at;
    }
    return 0;
}

static bool list_columns(bag *b, size_t constants)
{
    pb_variant *v = b->cells.variant;
    bool ok = PB_PUSH(b->columns, 0, v->ctx);
    for (pb_register reg = -(pb_register)constants; reg < (pb_register)v->program.registers.count;
         reg++)
        ok = ok && (b->cells.roles[reg] != PB_COLUMN || PB_PUSH(b->columns, reg, v->ctx));
    return ok;
}

/* Returns whether it has rewritten the code. */
static bool try_array(pb_cell_class cells, pb_register array, const pb_node *store)
{
    pb_variant *v = cells.variant;
    size_t constants = v->program.constants.count;
    uint8_t *roles = PB_NEW(uint8_t, constants + v->program.registers.count, v->ctx);
    bag b = {cells, .merges = PB_NEW(bool, pb_variant_here(v), v->ctx)};
    pb_liveness l = {0};
    bool done = false;
    if (roles && b.merges && pb_find_liveness(&l, &v->program, pb_variant_here(v), NULL, v->ctx)) {
        b.cells.roles = roles + constants;
        b.cells.liveness = &l;
        uint32_t obstacle = pb_find_cell_class(&b.cells, array);
        done = b.cells.draws && !obstacle && find_merges(&b) && list_columns(&b, constants) &&
               has_like_cells(&b);
        if (done || (obstacle && b.cells.draws))
            pb_note_finding(&v->findings, PB_REDUCTION_SYMMETRY, store,
                            done ? NULL : v->program.origins.items[obstacle]);
        done = done && rewrite(&b, constants);
    }
    pb_liveness_clear(&l, v->ctx);
    PB_FREE_EACH(v->ctx, roles, b.merges, b.columns.items);
    return done;
}

/* The moves at the start, which no jump leads to. */
static uint32_t find_prefix(const pb_variant *v)
{
    const pb_instruction *code = v->program.code.items;
    uint32_t prefix = 2;
    while (code[prefix].operation <= PB_OP_MOVE && code[prefix].x <= 0)
        prefix++;
    for (uint32_t at = 0; at < pb_variant_here(v); at++)
        if (pb_has_trait(code[at].operation, PB_JUMPS))
            prefix = PB_MIN(prefix, code[at].jump);
    return prefix;
}

/* A bag's own instructions are obstacles, so no array is taken twice. */
bool pb_count_cells(pb_variant *v)
{
    for (uint32_t at = 0; at < pb_variant_here(v) && !pb_failed(v->ctx); at++) {
        const pb_instruction *in = &v->program.code.items[at];
        pb_cell_class cells = {.variant = v};
        uint32_t store =
            find_bounds(&cells, in) && cells.count >= FEWEST_CELLS ? find_store(v, in->out) : 0;
        if (store) {
            cells.prefix = find_prefix(v);
            try_array(cells, in->out, v->program.origins.items[store]);
        }
    }
    return !pb_failed(v->ctx);
}
