#include "sweep/layers.h"

#include <stdlib.h>

#include "base/vectorised.h"

enum {
    WORD_BITS = 31,
    ALWAYS_DENSE = 256, /* slots */
    /* A dense table may have this many slots for a state while all have few, and later this many.
     */
    EARLY_SPARSENESS = 64,
    LATE_SPARSENESS = 4,
    FEW_SLOTS = 1 << 22,
};

static void drop_table(pb_layers *l, pb_table *table, pb_table_pool *pool)
{
    l->held -= table->count;
    l->dense_slots -= table->keys ? 0 : table->slots;
    pb_table_clear(table, pool, l->ctx);
}

void pb_layers_clear(pb_layers *l)
{
    for (size_t i = 0; i < l->list.count; i++) {
        if (l->list.items[i])
            drop_table(l, &l->list.items[i]->table, NULL);
        pb_free(l->list.items[i], l->ctx);
    }
    PB_FREE_EACH(l->ctx, l->list.items, l->records.items);
    pb_table_pool_clear(&l->pool, l->ctx);
    pb_arena_clear(&l->arena, l->ctx);
    *l = (pb_layers){l->ranking, l->batch, l->number_size, .ctx = l->ctx};
}

static bool precedes(const pb_layer *layer, const pb_layer *other)
{
    return layer->stage != other->stage ? layer->stage < other->stage
           : layer->rank != other->rank ? layer->rank < other->rank
                                        : layer->shape < other->shape;
}

pb_layer *pb_find_layer(pb_layers *l, uint32_t shape, int64_t rank, bool adds)
{
    const pb_layer sought = {.stage = pb_stage_of(l->ranking, shape), .shape = shape, .rank = rank};
    size_t low = l->first, high = l->list.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (precedes(l->list.items[middle], &sought))
            low = middle + 1;
        else
            high = middle;
    }
    if (low < l->list.count && !precedes(&sought, l->list.items[low]))
        return l->list.items[low];
    if (!adds)
        return NULL;
    while (l->records.count <= shape)
        pb_batch_require(l->batch, PB_PUSH(l->records, (pb_shape_record){0}, l->ctx));
    pb_batch_require(l->batch, PB_RESERVE(l->list, 1, l->ctx));
    size_t cells = l->ranking->shapes->list.items[shape].cell_count;
    pb_layer *layer = pb_allocate(1, sizeof *layer + cells * sizeof *layer->bounds, l->ctx);
    pb_batch_require(l->batch, layer != NULL);
    *layer = sought;
    memmove(l->list.items + low + 1, l->list.items + low,
            (l->list.count++ - low) * sizeof(pb_layer *));
    return l->list.items[low] = layer;
}

void pb_finish_layer(pb_layers *l, size_t states, bool keeps)
{
    pb_layer **layer = &l->list.items[l->first++];
    l->records.items[(*layer)->shape].states = l->last_states = states;
    l->records.items[(*layer)->shape].has_finished = true;
    if (keeps)
        return;
    drop_table(l, &(*layer)->table, &l->pool);
    pb_free(*layer, l->ctx);
    *layer = NULL;
    if (2 * l->first > l->list.count) {
        l->list.count -= l->first;
        memmove(l->list.items, l->list.items + l->first, l->list.count * sizeof(pb_layer *));
        l->first = 0;
    }
}

static unsigned needed_width(const pb_layer *layer, size_t cell)
{
    return FLINT_BIT_COUNT((ulong)((int64_t)layer->bounds[cell].most - layer->bounds[cell].least));
}

static bool fits(const pb_key_layout *layout, const pb_layer *layer)
{
    for (size_t cell = 0; layout && cell < layout->cell_count; cell++)
        if (cell != layout->implied && needed_width(layer, cell) > layout->fields[cell].width)
            return false;
    return layout != NULL;
}

/* No narrower than `last`. */
static const pb_key_layout *new_layout(pb_layers *l, const pb_layer *layer,
                                       const pb_key_layout *last)
{
    size_t count = l->ranking->shapes->list.items[layer->shape].cell_count;
    pb_key_layout *layout =
        pb_arena_allocate(&l->arena, sizeof *layout + count * sizeof *layout->fields, l->ctx);
    int32_t *weights = pb_arena_allocate(&l->arena, (count + 1) * sizeof *weights, l->ctx);
    pb_batch_require(l->batch, layout && weights);
    *layout = (pb_key_layout){count, .words = 1, .implied = count, .weights = weights};
    if (pb_rank_as_sum(weights, l->ranking, layer->shape))
        for (size_t cell = count; cell-- > 0;)
            layout->implied = abs(weights[cell]) == 1 ? cell : layout->implied;
    for (size_t cell = 0, shift = 0; cell < count; cell++) {
        unsigned width = PB_MAX(needed_width(layer, cell), last ? last->fields[cell].width : 0);
        width = cell == layout->implied ? 0 : width;
        if (shift + width > WORD_BITS)
            layout->words++, shift = 0;
        pb_batch_require(l->batch, width <= WORD_BITS && layout->words <= PB_MOST_KEY_WORDS);
        layout->fields[cell] =
            (pb_key_field){(uint8_t)width, (uint8_t)(layout->words - 1), (uint8_t)shift};
        layout->bits += width;
        shift += width;
    }
    return layout;
}

static uint32_t low_bits(pb_key_field field)
{
    return (UINT32_C(1) << field.width) - 1;
}

/* The one value from `least` on that has the field's bits. */
static inline int32_t decode(uint32_t word, pb_key_field field, int32_t least)
{
    return (int32_t)((uint32_t)least +
                     (((word >> field.shift) - (uint32_t)least) & low_bits(field)));
}

static uint32_t key_word(const pb_table *table, uint32_t slot, size_t word)
{
    return table->keys ? table->keys[slot * table->words + word] & INT32_MAX : slot;
}

/* `least` has the bounds by which the old keys are read. */
static void move_state(pb_layer *layer, const pb_layer *old, const int32_t *least, uint32_t slot)
{
    int32_t key[PB_MOST_KEY_WORDS] = {0}, present = 1;
    const int32_t *words[PB_MOST_KEY_WORDS];
    const pb_key_layout *layout = layer->layout;
    for (size_t word = 0; word < layout->words; word++) {
        words[word] = &key[word];
        key[word] = layout == old->layout ? (int32_t)key_word(&old->table, slot, word) : 0;
    }
    for (size_t cell = 0; layout != old->layout && cell < layout->cell_count; cell++) {
        pb_key_field from = old->layout->fields[cell], to = layout->fields[cell];
        int32_t value = decode(key_word(&old->table, slot, from.word), from, least[cell]);
        key[to.word] |= (int32_t)(((uint32_t)value & low_bits(to)) << to.shift);
    }
    uint32_t moved;
    size_t size = layer->table.number_size;
    pb_table_find(&moved, &layer->table, words, &present, 1, true);
    layer->table.arrivals[moved] = old->table.arrivals[slot];
    memcpy(layer->table.numbers + moved * size, old->table.numbers + slot * size, size);
}

static size_t count_states(const pb_table *table)
{
    size_t count = table->count;
    for (size_t slot = 0; !table->keys && slot < table->slots; slot++)
        count += table->arrivals[slot] != 0;
    return count;
}

static void rebuild(pb_layers *l, pb_layer *layer, const pb_key_layout *layout,
                    const int32_t *least, size_t extra)
{
    enum { MOST_DENSE_BITS = 30 };
    pb_layer old = *layer;
    size_t states = count_states(&old.table) + extra, slots = ALWAYS_DENSE;
    size_t expected = PB_MAX(states, l->records.items[layer->shape].states);
    size_t dense = (size_t)1 << PB_MIN(layout->bits, MOST_DENSE_BITS);
    size_t sparseness = l->dense_slots + dense <= FEW_SLOTS ? EARLY_SPARSENESS : LATE_SPARSENESS;
    bool is_dense =
        layout->bits < MOST_DENSE_BITS && dense <= PB_MAX(ALWAYS_DENSE, sparseness * expected);
    while (slots < 2 * PB_MAX(states, l->list.count - l->first <= 8 ? expected : 0))
        slots *= 2;
    pb_table table = {0};
    pb_batch_require(l->batch, slots <= (size_t)1 << MOST_DENSE_BITS &&
                                   pb_table_init(&table, is_dense ? dense : slots,
                                                 is_dense ? 0 : layout->words, l->number_size,
                                                 &l->pool, l->ctx));
    layer->table = table;
    layer->layout = layout;
    for (uint32_t slot = 0; slot < old.table.slots; slot++)
        if (old.table.arrivals[slot])
            move_state(layer, &old, least, slot);
    drop_table(l, &old.table, NULL);
    l->held += layer->table.count;
    l->dense_slots += is_dense ? dense : 0;
}

/* The shape's last. In code without loops each shape has just one layer, which is likely to
 * resemble the one that is being swept. */
static const pb_key_layout *find_precedent(pb_layers *l, const pb_layer *layer, size_t cell_count)
{
    pb_shape_record *own = &l->records.items[layer->shape];
    const pb_layer *origin = l->list.items[l->first];
    if (own->layout || !origin->layout || origin->layout->cell_count != cell_count ||
        origin->stage == layer->stage || l->records.items[origin->shape].has_finished)
        return own->layout;
    own->states = l->last_states;
    return origin->layout;
}

void pb_layer_admit(pb_layers *l, pb_layer *layer, const pb_column *cells, pb_mask mask)
{
    const pb_key_layout *layout = layer->layout;
    size_t count = l->ranking->shapes->list.items[layer->shape].cell_count;
    int32_t *before = PB_TAKE(int32_t, count, l->batch);
    bool grows = !layout;
    for (size_t cell = 0; cell < count; cell++) {
        int32_t least = before[cell] = layer->bounds[cell].least, most = layer->bounds[cell].most;
        if (layout && cells[cell].least >= least && cells[cell].most <= most)
            continue;
        int32_t low, high;
        pb_column_range(&low, &high, l->batch, cells[cell], mask);
        layer->bounds[cell].least = layout ? PB_MIN(low, least) : low;
        layer->bounds[cell].most = layout ? PB_MAX(high, most) : high;
        grows |= low < least || high > most;
    }
    if (grows && !fits(layout, layer)) {
        const pb_key_layout **latest = &l->records.items[layer->shape].layout;
        layout = *latest =
            fits(*latest, layer) ? *latest : new_layout(l, layer, find_precedent(l, layer, count));
    }
    const pb_table *table = &layer->table;
    if (layout != layer->layout ||
        (table->keys && 3 * (table->count + mask.count) > 2 * table->slots))
        rebuild(l, layer, layout, before, mask.count);
    layer->edges += mask.count;
    pb_batch_require(l->batch, layer->edges <= UINT32_MAX);
}

/* Turns the field from that of `old` into that of `new`. */
PB_VECTORISED static void change_field(int32_t *out, const int32_t *word, pb_column old,
                                       pb_column new, pb_key_field field, size_t width)
{
    uint32_t bits = low_bits(field);
    for (size_t i = 0; i < width; i++) {
        uint32_t change = (uint32_t)(pb_column_at(old, i) ^ pb_column_at(new, i)) & bits;
        out[i] = word[i] ^ (int32_t)(change << field.shift);
    }
}

static void remember_keys(pb_layers *l, const pb_key_layout *layout, const pb_column *cells,
                          const int32_t *const *words)
{
    pb_known_keys *known = &l->known[l->known_count++];
    known->layout = layout;
    known->cells = cells;
    memcpy(known->words, words, layout->words * sizeof *words);
}

bool pb_layer_keys(const int32_t **words, pb_layers *l, const pb_layer *layer,
                   const pb_column *cells)
{
    const pb_key_layout *layout = layer->layout;
    const pb_known_keys *known = NULL;
    for (size_t i = 0; i < l->known_count; i++)
        known = l->known[i].layout == layout ? &l->known[i] : known;
    const pb_column zero = pb_constant_column(0);
    int32_t *own[PB_MOST_KEY_WORDS];
    for (size_t word = 0; word < layout->words; word++) {
        words[word] = known ? known->words[word] : zero.items;
        own[word] = NULL;
    }
    for (size_t cell = 0; cell < layout->cell_count; cell++) {
        pb_key_field field = layout->fields[cell];
        pb_column old = known ? known->cells[cell] : zero;
        if (!field.width || pb_is_same_column(old, cells[cell]))
            continue;
        if (!own[field.word])
            own[field.word] = pb_batch_take_lanes(l->batch, sizeof(int32_t));
        change_field(own[field.word], words[field.word], old, cells[cell], field, l->batch->width);
        words[field.word] = own[field.word];
    }
    bool keeps = !known && l->known_count < PB_COUNT(l->known);
    if (keeps)
        remember_keys(l, layout, cells, words);
    return keeps;
}

PB_VECTORISED static void decode_lanes(int32_t *restrict out, const int32_t *word,
                                       pb_key_field field, int32_t least, size_t width)
{
    for (size_t i = 0; i < width; i++)
        out[i] = decode((uint32_t)word[i], field, least);
}

PB_VECTORISED static void add_multiple(int32_t *out, const int32_t *sums, pb_column x,
                                       int32_t factor, size_t width)
{
    for (size_t i = 0; i < width; i++)
        out[i] = (int32_t)((uint32_t)sums[i] + (uint32_t)pb_column_at(x, i) * (uint32_t)factor);
}

/* Modulo 2^32, within which it is known to lie. */
static pb_column find_implied(pb_batch *batch, const pb_layer *layer, const pb_column *cells)
{
    const pb_key_layout *layout = layer->layout;
    int32_t sign = layout->weights[layout->implied];
    int32_t *items = pb_batch_take_lanes(batch, sizeof *items);
    pb_column sum = pb_constant_column(0);
    for (size_t cell = 0; cell < layout->cell_count; cell++) {
        if (cell == layout->implied || !layout->weights[cell])
            continue;
        add_multiple(items, sum.items, cells[cell], -sign * layout->weights[cell], batch->width);
        sum.items = items;
    }
    sum.offset = (uint32_t)(sign * (layer->rank - layout->weights[layout->cell_count]));
    sum.least = layer->bounds[layout->implied].least;
    sum.most = layer->bounds[layout->implied].most;
    return sum;
}

const pb_column *pb_layer_cells(pb_layers *l, const pb_layer *layer, const uint32_t *slots)
{
    pb_batch *batch = l->batch;
    const pb_key_layout *layout = layer->layout;
    const int32_t *words[PB_MOST_KEY_WORDS] = {0};
    for (size_t word = 0; word < layout->words; word++) {
        int32_t *items = pb_batch_take_lanes(batch, sizeof *items);
        words[word] = memcpy(items, slots, batch->size * sizeof *items);
        for (size_t lane = 0; layer->table.keys && lane < batch->size; lane++)
            items[lane] = (int32_t)key_word(&layer->table, slots[lane], word);
        for (size_t lane = batch->size; lane < batch->width; lane++)
            items[lane] = items[0];
    }
    pb_column *cells = PB_TAKE(pb_column, layout->cell_count, batch);
    for (size_t cell = 0; cell < layout->cell_count; cell++) {
        int32_t least = layer->bounds[cell].least, most = layer->bounds[cell].most;
        pb_key_field field = layout->fields[cell];
        cells[cell] = pb_constant_column(least);
        if (least == most || cell == layout->implied)
            continue;
        int32_t *items = pb_batch_take_lanes(batch, sizeof *items);
        decode_lanes(items, words[field.word], field, least, batch->width);
        cells[cell] = pb_column_of(items, least, most);
    }
    size_t implied = layout->implied;
    if (implied < layout->cell_count && needed_width(layer, implied))
        cells[implied] = find_implied(batch, layer, cells);
    l->known_count = 0;
    remember_keys(l, layout, cells, words);
    return cells;
}
