#include "judge/inputs/contraction.h"

/* Where the values of a channel stand on the tape, in the counter's case. */
typedef struct {
    PB_VECTOR(size_t) places;
} column;

typedef struct {
    pb_tape *tape;
    pb_removal removal;
    const pb_input_outline *outline;
    uint32_t counter; /* its channel */
    slong base;       /* the least vertex */
    size_t count;     /* of the vertices */
    column *columns;  /* by channel */
    size_t *heirs;    /* by vertex: one that it is merged with, or itself */
    bool *is_dropped; /* by place */
    pb_context *ctx;
} contraction;

static bool goes(const contraction *c, size_t vertex)
{
    return vertex - c->removal.first < c->removal.length;
}

static bool has_vertices(const contraction *c, uint32_t channel)
{
    return c->outline->channels[channel].counter == c->counter &&
           c->outline->channels[channel].is_integer;
}

/* SIZE_MAX for a value that is none. */
static size_t vertex_at(const contraction *c, size_t place)
{
    const fmpz *value = &c->tape->items[place].value;
    size_t vertex = COEFF_IS_MPZ(*value) ? SIZE_MAX : (size_t)(*value - c->base);
    return vertex < c->count ? vertex : SIZE_MAX;
}

static size_t find_heir(const contraction *c, size_t vertex)
{
    while (c->heirs[vertex] != vertex)
        vertex = c->heirs[vertex] = c->heirs[c->heirs[vertex]];
    return vertex;
}

/* Two vertices that stay are never merged. */
static bool merge(const contraction *c, size_t one, size_t other)
{
    one = find_heir(c, one);
    other = find_heir(c, other);
    if (one == other || !(goes(c, one) || goes(c, other)))
        return false;
    c->heirs[goes(c, one) ? one : other] = goes(c, one) ? other : one;
    return true;
}

/* Drops an element from each list that is as long as the channel's. */
static void drop_line(const contraction *c, uint32_t channel, size_t index)
{
    for (size_t i = 0; i < c->outline->channel_count; i++)
        if (c->outline->channels[i].count == c->outline->channels[channel].count &&
            c->columns[i].places.count == c->columns[channel].places.count)
            c->is_dropped[c->columns[i].places.items[index]] = true;
}

static bool is_new_edge(bool *is_new, pb_keys *seen, size_t one, size_t other, pb_context *ctx)
{
    const size_t ends[] = {PB_MIN(one, other), PB_MAX(one, other)};
    pb_key key = {(const uint8_t *)ends, sizeof ends};
    size_t known = pb_keys_count(seen);
    uint32_t number = 0;
    bool ok = pb_keys_intern(&number, seen, key, pb_key_hash(key), ctx);
    *is_new = one != other && number == known;
    return ok;
}

/* The value that counts the edges, if they have one of their own, falls by as many as go. */
static void lower_count(const contraction *c, uint32_t channel, size_t dropped)
{
    const pb_expression_node *count =
        &c->outline->expressions.items[c->outline->channels[channel].count];
    if (count->kind != PB_EXPRESSION_VALUE || (uint32_t)count->detail == c->counter ||
        c->columns[count->detail].places.count != 1)
        return;
    fmpz *value = &c->tape->items[c->columns[count->detail].places.items[0]].value;
    fmpz_sub_ui(value, value, dropped);
}

/* The first pass merges, and the second drops the loops and repeats that come of it. */
static bool contract_edges(const contraction *c, uint32_t channel)
{
    const column *u = &c->columns[channel],
                 *v = &c->columns[c->outline->channels[channel].edge.partner];
    bool merges = c->removal.what == PB_REMOVE_BY_CONTRACTION, ok = true;
    size_t dropped = 0;
    pb_keys seen = {0};
    for (int pass = 0; pass < 1 + merges; pass++) {
        for (size_t i = 0; ok && i < PB_MIN(u->places.count, v->places.count); i++) {
            size_t one = vertex_at(c, u->places.items[i]), other = vertex_at(c, v->places.items[i]);
            if (one == SIZE_MAX || other == SIZE_MAX || c->is_dropped[u->places.items[i]])
                continue;
            bool is_touched = goes(c, one) || goes(c, other), stays = !is_touched;
            if (merges && pass == 0)
                stays = !merge(c, one, other);
            else if (merges)
                ok = is_new_edge(&stays, &seen, find_heir(c, one), find_heir(c, other), c->ctx);
            if (!stays)
                drop_line(c, channel, i);
            dropped += !stays;
        }
    }
    lower_count(c, channel, dropped);
    pb_keys_clear(&seen, c->ctx);
    return ok;
}

/* A list with an element for each vertex, or for each but the first, loses those of the vertices
 * that go. If its values are vertices too, they lead to the heirs. */
static void contract_list(const contraction *c, uint32_t channel)
{
    const column *list = &c->columns[channel];
    size_t skipped = c->count - list->places.count;
    if (skipped > 1 || c->outline->channels[channel].edge.partner != PB_NO_CHANNEL)
        return;
    bool is_of_parents = has_vertices(c, channel) || c->outline->channels[channel].follows_index;
    for (size_t i = 0; i < list->places.count; i++) {
        size_t place = list->places.items[i],
               parent = is_of_parents ? vertex_at(c, place) : SIZE_MAX;
        /* This keeps the order of the others. */
        if (c->removal.what == PB_REMOVE_VERTICES && has_vertices(c, channel)) {
            c->is_dropped[place] = goes(c, parent);
        } else if (goes(c, i + skipped)) {
            c->is_dropped[place] = true;
            if (parent != SIZE_MAX)
                merge(c, i + skipped, parent);
        }
    }
}

static void renumber(const contraction *c, uint32_t channel)
{
    const column *values = &c->columns[channel];
    for (size_t i = 0; i < values->places.count; i++) {
        size_t place = values->places.items[i], vertex = vertex_at(c, place);
        if (vertex == SIZE_MAX)
            continue;
        vertex = find_heir(c, vertex);
        if (vertex >= c->removal.first)
            vertex = PB_MAX(vertex, c->removal.first + c->removal.length) - c->removal.length;
        fmpz_set_si(&c->tape->items[place].value, c->base + (slong)vertex);
    }
}

static bool holds_vertices(const contraction *c, uint32_t channel)
{
    const pb_outline_channel *described = &c->outline->channels[channel];
    return !described->is_size &&
           (has_vertices(c, channel) ||
            (described->follows_index && c->count - c->columns[channel].places.count <= 1));
}

/* The edges' own lists are as long as a tree's list of parents. */
static bool is_beside_edges(const contraction *c, uint32_t channel)
{
    for (size_t i = 0; i < c->outline->channel_count; i++)
        if (c->outline->channels[i].edge.is_first && has_vertices(c, (uint32_t)i) &&
            c->outline->channels[i].count == c->outline->channels[channel].count)
            return true;
    return false;
}

static bool contract(const contraction *c)
{
    uint32_t channels = (uint32_t)c->outline->channel_count;
    for (size_t vertex = 0; vertex < c->count; vertex++)
        c->heirs[vertex] = vertex;
    for (uint32_t i = 0; i < channels; i++) {
        if (c->outline->channels[i].edge.is_first && has_vertices(c, i) && !contract_edges(c, i))
            return false;
        if (!c->outline->channels[i].is_lone && !is_beside_edges(c, i))
            contract_list(c, i);
    }
    for (uint32_t i = 0; i < channels; i++)
        if (holds_vertices(c, i))
            renumber(c, i);
    pb_tape *tape = c->tape;
    fmpz *counter = &tape->items[c->removal.counter].value;
    fmpz_sub_ui(counter, counter, c->removal.length);
    size_t kept = 0;
    for (size_t place = 0; place < tape->count; place++) {
        if (c->is_dropped[place])
            fmpz_clear(&tape->items[place].value);
        else
            tape->items[kept++] = tape->items[place];
    }
    tape->count = kept;
    return true;
}

/* The vertices count from 0 only if the bounds say that the last is one below their number. */
static bool find_base(contraction *c)
{
    const pb_expression_node *nodes = c->outline->expressions.items;
    for (uint32_t i = 0; i < c->outline->channel_count; i++) {
        const pb_outline_channel *channel = &c->outline->channels[i];
        if (channel->is_lone || !c->columns[i].places.count || !holds_vertices(c, i))
            continue;
        const pb_expression_node *low =
            &nodes[channel->edge.is_first ? channel->edge.low : channel->low];
        c->base = low->kind != PB_EXPRESSION_CONSTANT || !fmpq_is_zero(&low->constant) ||
                  nodes[channel->high].kind == PB_EXPRESSION_VALUE;
        return true;
    }
    return false;
}

bool pb_tape_contract(bool *applies, pb_tape *tape, pb_removal removal,
                      const pb_input_outline *outline, pb_context *ctx)
{
    const pb_tape_value *counter = &tape->items[removal.counter];
    contraction c = {tape,
                     removal,
                     outline,
                     counter->address.channel,
                     .count = fmpz_get_ui(&counter->value),
                     .ctx = ctx};
    *applies = false;
    if (!outline->channels[c.counter].is_size)
        return true;
    c.columns = PB_NEW(column, outline->channel_count, ctx);
    c.heirs = PB_NEW(size_t, c.count, ctx);
    c.is_dropped = PB_NEW(bool, tape->count, ctx);
    bool ok = c.columns && c.heirs && c.is_dropped;
    for (size_t place = 0; ok && place < tape->count; place++) {
        pb_tape_address at = tape->items[place].address;
        ok = at.case_number != counter->address.case_number ||
             PB_PUSH(c.columns[at.channel].places, place, ctx);
    }
    *applies = ok && find_base(&c);
    ok = ok && (!*applies || contract(&c));
    for (size_t i = 0; c.columns && i < outline->channel_count; i++)
        pb_free(c.columns[i].places.items, ctx);
    PB_FREE_EACH(ctx, c.columns, c.heirs, c.is_dropped);
    return ok;
}
