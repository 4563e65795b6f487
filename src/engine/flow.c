#include "engine/flow.h"

#include "engine/weights.h"

enum { EDGE_STEPS = 6, SPEND_INTERVAL = 1 << 18 };

static bool find_gains(pb_flow *f)
{
    pb_arithmetic *a = f->arithmetic;
    fmpq gain = {0, 1};
    bool ok = pb_matrix_init(&f->gains, 1, pb_chain_update_count(f->chain), a, f->ctx);
    for (size_t update = 1; ok && update < f->gains.columns; update++) {
        pb_query_increment(&gain, f->gainer, f->chain, update);
        ok = a->methods->set(pb_matrix_item(f->gains, update, a), &gain, a, f->ctx);
    }
    fmpq_clear(&gain);
    return ok;
}

bool pb_flow_init(pb_flow *f, const pb_chain *chain, const pb_laws *laws,
                  const pb_components *components, const pb_query *gainer, pb_arithmetic *a,
                  pb_context *ctx)
{
    size_t layers = gainer ? 2 : 1, places = pb_chain_size(chain) + pb_chain_update_count(chain);
    *f = (pb_flow){chain,
                   laws,
                   components,
                   a,
                   .has_chances = PB_NEW(bool, chain->rows.count, ctx),
                   .rows = PB_NEW(pb_matrix, laws->laws.count, ctx),
                   .gainer = gainer,
                   .layers = layers,
                   .places = places,
                   .has_mass = PB_NEW(bool, layers *places, ctx),
                   .ctx = ctx};
    pb_scalars_init(&f->visits, 1, a->methods);
    pb_scalars_init(&f->part, 1, a->methods);
    pb_scalars_init(&f->gained, 1, a->methods);
    return !pb_failed(ctx) && pb_matrix_init(&f->masses, layers, places, a, ctx) &&
           pb_matrix_init(&f->chances, 1, chain->weights.count, a, ctx) &&
           (!gainer || find_gains(f));
}

void pb_flow_clear(pb_flow *f)
{
    pb_arithmetic *a = f->arithmetic;
    for (size_t i = 0; f->rows && i < f->laws->laws.count; i++)
        pb_matrix_clear(&f->rows[i], a, f->ctx);
    pb_matrix_clear(&f->masses, a, f->ctx);
    pb_matrix_clear(&f->chances, a, f->ctx);
    pb_matrix_clear(&f->gains, a, f->ctx);
    pb_scalars_clear(&f->visits, 1, a->methods);
    pb_scalars_clear(&f->part, 1, a->methods);
    pb_scalars_clear(&f->gained, 1, a->methods);
    pb_release_memory(f->claimed, f->ctx);
    PB_FREE_EACH(f->ctx, f->has_chances, f->rows, f->has_mass);
}

static bool claim(pb_flow *f, double bytes)
{
    if (bytes < 0)
        pb_release_memory(-bytes, f->ctx);
    if (bytes > 0 && !pb_claim_memory(bytes, "carrying the probabilities forward", f->ctx))
        return false;
    f->claimed += bytes;
    return true;
}

static bool add_mass(pb_flow *f, size_t place, const void *mass)
{
    pb_arithmetic *a = f->arithmetic;
    void *sum = pb_matrix_item(f->masses, place, a);
    if (f->has_mass[place])
        return a->methods->operate(sum, PB_ADD, sum, mass, a, f->ctx);
    pb_scalar_copy(sum, mass, a->methods);
    return f->has_mass[place] = true;
}

bool pb_flow_add(pb_flow *f, size_t place, const void *mass)
{
    pb_arithmetic *a = f->arithmetic;
    if (!a->methods->heap_bytes)
        return add_mass(f, place, mass);
    const void *sum = pb_matrix_item(f->masses, place, a);
    double before = a->methods->heap_bytes(sum);
    return add_mass(f, place, mass) && claim(f, a->methods->heap_bytes(sum) - before);
}

static bool drop_mass(pb_flow *f, size_t place)
{
    pb_arithmetic *a = f->arithmetic;
    f->has_mass[place] = false;
    if (!a->methods->heap_bytes)
        return true;
    void *mass = pb_matrix_item(f->masses, place, a);
    double before = a->methods->heap_bytes(mass);
    pb_scalars_clear(mass, 1, a->methods);
    pb_scalars_init(mass, 1, a->methods);
    return claim(f, a->methods->heap_bytes(mass) - before);
}

static bool operate(pb_flow *f, void *x, pb_operator operation, const void *left, const void *right)
{
    return f->arithmetic->methods->operate(x, operation, left, right, f->arithmetic, f->ctx);
}

/* `layer` is the first place of one, here and below. */
static bool add_update(pb_flow *f, size_t layer, pb_edges edges, size_t edge, const void *mass)
{
    uint32_t update = edges.updates[edge];
    return update == PB_NO_UPDATE ||
           (pb_flow_add(f, layer + pb_chain_size(f->chain) + update, mass) &&
            (layer || !f->gainer ||
             (operate(f, &f->gained, PB_MULTIPLY, mass,
                      pb_matrix_item(f->gains, update, f->arithmetic)) &&
              pb_flow_add(f, f->places + edges.targets[edge], &f->gained))));
}

bool pb_flow_along(pb_flow *f, size_t place, size_t edge, const void *mass)
{
    size_t layer = place < f->places ? 0 : f->places;
    pb_edges edges = pb_chain_edges(f->chain, (pb_state)(place - layer));
    return pb_flow_add(f, layer + edges.targets[edge], mass) &&
           add_update(f, layer, edges, edge, mass);
}

/* The probabilities of the state's edges; NULL on failure. */
static const char *chances_of(pb_flow *f, pb_state state, pb_edges edges)
{
    pb_arithmetic *a = f->arithmetic;
    const pb_law *law = pb_law_of(f->laws, state);
    if (law) {
        pb_matrix *row = &f->rows[f->laws->law_of[state] - 1];
        bool ok = row->items || (pb_find_weights(row, law, a, f->ctx) &&
                                 claim(f, pb_scalars_heap_bytes(row->items, row->columns, a)));
        return ok ? row->items : NULL;
    }
    bool *is_known = &f->has_chances[f->chain->row_of.items[state]], ok = true;
    for (size_t i = 0; ok && !*is_known && i < edges.count; i++) {
        fmpq_t chance;
        fmpq_init(chance);
        fmpq_set_fmpz_frac(chance, &edges.weights[i], &edges.row->total);
        ok =
            a->methods->set(pb_matrix_item(f->chances, edges.row->first + i, a), chance, a, f->ctx);
        fmpq_clear(chance);
    }
    *is_known = true;
    return ok ? pb_matrix_item(f->chances, edges.row->first, a) : NULL;
}

static bool add_product(pb_flow *f, void *sum, const void *left, const void *right)
{
    return operate(f, &f->part, PB_MULTIPLY, left, right) && operate(f, sum, PB_ADD, sum, &f->part);
}

/* A component's equations: a row for each state, with its chances to go to each and then to leave,
 * and a last row with the masses that have come in. */
typedef struct {
    pb_flow *flow;
    const pb_state *states;
    size_t size, layer;
    pb_matrix table;
} cycle;

static void *entry(const cycle *c, size_t row, size_t column)
{
    return pb_matrix_item(c->table, row * c->table.columns + column, c->flow->arithmetic);
}

static bool is_inside(const pb_flow *f, pb_state state, pb_state target)
{
    return f->components->component_of[target] == f->components->component_of[state];
}

static bool fill_cycle(cycle *c)
{
    pb_flow *f = c->flow;
    pb_arithmetic *a = f->arithmetic;
    bool ok = pb_matrix_init(&c->table, c->size + 1, c->size + 1, a, f->ctx) &&
              pb_matrix_set_zero(c->table, a, f->ctx);
    for (size_t row = 0; ok && row < c->size; row++) {
        pb_state state = c->states[row];
        pb_edges edges = pb_chain_edges(f->chain, state);
        const char *chances = chances_of(f, state, edges);
        if (f->has_mass[c->layer + state])
            pb_scalar_copy(entry(c, c->size, row), pb_matrix_item(f->masses, c->layer + state, a),
                           a->methods);
        ok = chances != NULL;
        for (size_t i = 0; ok && i < edges.count; i++) {
            size_t column = is_inside(f, state, edges.targets[i]) ? 0 : c->size;
            while (column < c->size && c->states[column] != edges.targets[i])
                column++;
            ok = operate(f, entry(c, row, column), PB_ADD, entry(c, row, column),
                         chances + i * a->methods->size);
        }
    }
    return ok;
}

/* The chance to leave a state is a sum, so nothing is subtracted. Its column is divided by that. */
static bool eliminate(const cycle *c, size_t last)
{
    pb_flow *f = c->flow;
    void *leaving = entry(c, last, last);
    bool ok = true;
    pb_scalar_copy(leaving, entry(c, last, c->size), f->arithmetic->methods);
    for (size_t column = 0; ok && column < last; column++)
        ok = operate(f, leaving, PB_ADD, leaving, entry(c, last, column));
    for (size_t k = 0; ok && k <= last; k++) {
        size_t row = k < last ? k : c->size;
        void *share = entry(c, row, last);
        ok = operate(f, share, PB_DIVIDE, share, leaving) &&
             add_product(f, entry(c, row, c->size), share, entry(c, last, c->size));
        for (size_t column = 0; ok && column < last; column++)
            ok = add_product(f, entry(c, row, column), share, entry(c, last, column));
    }
    return ok;
}

/* Puts the expected visits to each state in the place of its mass. */
static bool count_visits(pb_flow *f, size_t layer, const pb_state *states, size_t size)
{
    cycle c = {f, states, .size = size, .layer = layer};
    bool ok = fill_cycle(&c);
    for (size_t last = size; ok && last-- > 0;)
        ok = eliminate(&c, last);
    for (size_t k = 0; ok && k < size; k++) {
        for (size_t row = 0; ok && row < k; row++)
            ok = add_product(f, entry(&c, size, k), entry(&c, size, row), entry(&c, row, k));
        f->has_mass[layer + states[k]] = false;
        ok = ok && pb_flow_add(f, layer + states[k], entry(&c, size, k));
    }
    f->steps += EDGE_STEPS * size * size * size;
    pb_matrix_clear(&c.table, f->arithmetic, f->ctx);
    return ok;
}

static bool empty_state(pb_flow *f, size_t layer, pb_state state, bool is_in_cycle)
{
    pb_arithmetic *a = f->arithmetic;
    pb_edges edges = pb_chain_edges(f->chain, state);
    const char *chances = chances_of(f, state, edges);
    const void *mass = pb_matrix_item(f->masses, layer + state, a);
    bool ok = chances != NULL;
    for (size_t i = 0; ok && i < edges.count; i++)
        ok = operate(f, &f->part, PB_MULTIPLY, mass, chances + i * a->methods->size) &&
             ((is_in_cycle && is_inside(f, state, edges.targets[i])) ||
              pb_flow_add(f, layer + edges.targets[i], &f->part)) &&
             add_update(f, layer, edges, i, &f->part);
    f->steps += EDGE_STEPS * edges.count;
    return ok && drop_mass(f, layer + state);
}

static bool empty(pb_flow *f, size_t layer, uint32_t component)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, f->components, component);
    bool has_mass = false, is_cycle = size > 1;
    for (size_t i = 0; i < size; i++)
        has_mass |= f->has_mass[layer + states[i]];
    if (!has_mass)
        return true;
    pb_edges edges = pb_chain_edges(f->chain, states[0]);
    for (size_t i = 0; i < edges.count; i++)
        is_cycle |= edges.targets[i] == states[0];
    bool ok = !is_cycle || count_visits(f, layer, states, size);
    for (size_t i = 0; ok && i < size; i++)
        ok = empty_state(f, layer, states[i], is_cycle);
    return ok;
}

bool pb_flow_through(pb_flow *f, const pb_number_list *components)
{
    for (size_t i = 0; i <= components->count; i++) {
        if (++f->steps >= SPEND_INTERVAL) {
            if (!pb_spend(f->ctx, f->steps))
                return false;
            f->steps = 0;
        }
        for (size_t k = 0; i < components->count && k < f->layers; k++)
            if (!empty(f, k * f->places, components->items[i]))
                return false;
    }
    return true;
}
