#include "engine/system.h"

/* One block holds the four arrays, since a chain may have a great many tiny cycles. */
bool pb_system_init(pb_system *system, size_t rows, size_t entries, pb_context *ctx)
{
    _Static_assert(sizeof(size_t) == sizeof(fmpz), "the arrays are counted in words");
    size_t *first = PB_NEW(size_t, 2 * rows + 2 + entries + entries / 2, ctx);
    *system = (pb_system){.first = first};
    if (!first)
        return false;
    system->totals = (fmpz *)(first + rows + 1);
    system->weights = system->totals + rows;
    system->columns = (uint32_t *)(system->weights + entries);
    return true;
}

void pb_system_clear(pb_system *system, pb_context *ctx)
{
    pb_free(system->first, ctx);
    *system = (pb_system){0};
}

bool pb_system_of_component(pb_system *system, const pb_chain *chain,
                            const pb_components *components, size_t component,
                            const uint32_t *position, pb_context *ctx)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, components, component), entries = 0;
    for (size_t i = 0; i < size; i++)
        entries += pb_chain_row(chain, states[i])->edge_count;
    if (!pb_system_init(system, size, entries, ctx))
        return false;
    for (size_t i = 0; i < size; i++) {
        pb_edges edges = pb_chain_edges(chain, states[i]);
        pb_system_add_row(system, &edges.row->total);
        for (size_t k = 0; k < edges.count; k++)
            if (components->component_of[edges.targets[k]] == component)
                pb_system_add_entry(system, position[edges.targets[k]], edges.weights + k);
    }
    return true;
}

void pb_integers_free(fmpz *integers, size_t count, pb_context *ctx)
{
    if (integers)
        _fmpz_vec_zero(integers, (slong)count);
    pb_free(integers, ctx);
}
