#include "model/batch/shapes.h"

enum { MOST_SHAPES = 4096 };

/* In an outline, each value starts with one of these. */
enum { CELL, ARRAY, CONSTANT };

void pb_shapes_clear(pb_shapes *shapes, pb_context *ctx)
{
    PB_FREE_EACH(ctx, shapes->list.items, shapes->packed.items);
    pb_keys_clear(&shapes->outlines, ctx);
    pb_arena_clear(&shapes->arena, ctx);
}

typedef struct {
    pb_workspace *w;
    pb_bytes *outline;
    pb_mask mask;
    size_t lane, count;
    pb_column cells[PB_MOST_CELLS];
} outliner;

static void put(outliner *o, uint64_t word)
{
    pb_batch_require(&o->w->batch, pb_pack_word(o->outline, word, o->w->machine.calc.heap.ctx));
}

static void outline(outliner *o, const pb_datum *datum)
{
    pb_workspace *w = o->w;
    pb_column cell;
    pb_cells array;
    bool is_column = datum->kind == PB_DATUM_NUMBER && datum->number.bottom.most == 1;
    if (is_column || pb_as_integer(&cell, w, datum)) {
        pb_batch_require(&w->batch, o->count < PB_MOST_CELLS);
        o->cells[o->count++] = is_column ? datum->number.top : cell;
        put(o, CELL);
    } else if (pb_as_cells(&array, w, datum) && !array.presence) {
        put(o, ARRAY);
        put(o, pb_fold_sign(array.low));
        put(o, array.count);
        for (size_t i = 0; i < array.count; i++)
            outline(o, array.items[i]);
    } else if (datum->kind == PB_DATUM_SHARED) {
        put(o, CONSTANT);
        pb_batch_require(&w->batch, pb_pack_value(o->outline, &w->machine.calc, datum->shared));
    } else if (datum->kind == PB_DATUM_NUMBER) {
        outline(o, pb_shared_datum(w, pb_value_in_lane(w, datum, o->lane, &o->mask)));
    } else {
        outline(o, pb_resolve(w, datum, o->lane, &o->mask));
    }
}

static void add_shape(pb_shapes *shapes, pb_workspace *w, uint32_t place, const uint32_t *first,
                      size_t live)
{
    pb_context *ctx = w->machine.calc.heap.ctx;
    uint32_t *copy = pb_arena_allocate(&shapes->arena, (live + 1) * sizeof *copy, ctx);
    pb_batch_require(&w->batch, copy && shapes->list.count < MOST_SHAPES);
    memcpy(copy, first, (live + 1) * sizeof *copy);
    pb_batch_require(&w->batch,
                     PB_PUSH(shapes->list, ((pb_state_shape){place, first[live], copy}), ctx));
}

static pb_list live_at(const pb_workspace *w, uint32_t place)
{
    return w->machine.program->places.items[place].live;
}

uint32_t pb_find_shape(const pb_column **cells, pb_mask *mask, pb_shapes *shapes, pb_workspace *w,
                       uint32_t place, const pb_datum *const *values)
{
    size_t live = pb_list_count(w->machine.program, live_at(w, place));
    uint32_t *first = PB_TAKE(uint32_t, live + 1, &w->batch), number;
    outliner o; /* its cells need no zeros */
    o.w = w, o.outline = &shapes->packed, o.mask = *mask, o.lane = pb_first_lane(*mask);
    o.count = shapes->packed.count = 0;
    put(&o, place);
    for (size_t i = 0; i < live; i++) {
        first[i] = (uint32_t)o.count;
        outline(&o, values[i]);
    }
    first[live] = (uint32_t)o.count;
    pb_key key = {shapes->packed.items, shapes->packed.count};
    pb_batch_require(&w->batch, pb_keys_intern(&number, &shapes->outlines, key, pb_key_hash(key),
                                               w->machine.calc.heap.ctx));
    if (number >= shapes->list.count)
        add_shape(shapes, w, place, first, live);
    *cells = memcpy(PB_TAKE(pb_column, o.count, &w->batch), o.cells, o.count * sizeof *o.cells);
    *mask = o.mask;
    return number;
}

static const pb_datum *fill(pb_workspace *w, const uint8_t **at, const pb_column **cells)
{
    uint64_t kind = pb_unpack_word(at);
    if (kind == CELL)
        return pb_integer_datum(w, *(*cells)++);
    if (kind == CONSTANT) {
        pb_value value;
        pb_batch_require(&w->batch, pb_unpack_value(&value, &w->machine.calc, at));
        return pb_shared_datum(w, value);
    }
    pb_cells array = {.low = pb_unfold_sign(pb_unpack_word(at))};
    array.count = pb_unpack_word(at);
    array.items = PB_TAKE(const pb_datum *, array.count, &w->batch);
    for (size_t i = 0; i < array.count; i++)
        array.items[i] = fill(w, at, cells);
    return pb_array_datum(w, array);
}

const pb_datum **pb_fill_shape(const pb_shapes *shapes, pb_workspace *w, uint32_t shape,
                               const pb_column *cells)
{
    const uint8_t *at = pb_keys_get(&shapes->outlines, shape).bytes;
    size_t live = pb_list_count(w->machine.program, live_at(w, (uint32_t)pb_unpack_word(&at)));
    const pb_datum **values = PB_TAKE(const pb_datum *, live, &w->batch);
    for (size_t i = 0; i < live; i++)
        values[i] = fill(w, &at, &cells);
    return values;
}

void pb_pack_lane(pb_bytes *key, pb_workspace *w, uint32_t place, const pb_datum *const *values,
                  size_t lane)
{
    pb_machine *m = &w->machine;
    const pb_register *live = pb_list_items(m->program, live_at(w, place));
    for (size_t i = 0; i < pb_list_count(m->program, live_at(w, place)); i++)
        pb_set_register(m, live[i], pb_value_in_lane(w, values[i], lane, NULL));
    pb_batch_require(&w->batch, pb_pack_state(key, m, place));
}
