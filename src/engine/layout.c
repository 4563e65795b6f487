#include "engine/layout.h"

#include "base/hash.h"

enum { OUTSIDE = -1 };

static void find_loops(pb_layout *layout, bool *has_discard)
{
    const pb_chain *chain = layout->chain;
    for (pb_state state = 0; state < pb_chain_size(chain); state++) {
        pb_edges edges = pb_chain_edges(chain, state);
        bool loops = false;
        for (size_t k = 0; k < edges.count; k++)
            loops |= edges.targets[k] == state;
        if (loops)
            layout->kind_of[layout->components.component_of[state]] = PB_FIRST_CLASS;
        layout->ending_count += edges.row->kind == PB_STATE_END;
        *has_discard |= edges.row->kind == PB_STATE_DISCARDED;
    }
}

static bool has_exit(const pb_layout *layout, size_t component)
{
    const pb_state *states = pb_layout_states(layout, component);
    for (size_t i = 0; i < pb_layout_size(layout, component); i++) {
        pb_edges edges = pb_chain_edges(layout->chain, states[i]);
        for (size_t k = 0; k < edges.count; k++)
            if (layout->components.component_of[edges.targets[k]] != component)
                return true;
    }
    return false;
}

/* A run that cannot end comes to a cycle without an exit, so no other state needs a mark. */
static void find_structure(pb_layout *layout)
{
    pb_structure *structure = &layout->structure;
    bool has_discard = false;
    find_loops(layout, &has_discard);
    structure->components = layout->components.count;
    for (size_t c = 0; c < layout->components.count; c++) {
        size_t size = pb_layout_size(layout, c);
        if (size == 1 && layout->kind_of[c] == PB_KIND_SINGLE)
            continue;
        pb_layout_prefetch(layout, c, PB_PREFETCH_STATES);
        layout->kind_of[c] = has_exit(layout, c) ? PB_FIRST_CLASS : PB_KIND_TRAP;
        structure->cycles++;
        structure->largest_cycle = PB_MAX(structure->largest_cycle, size);
        structure->may_never_end |= layout->kind_of[c] == PB_KIND_TRAP;
    }
    structure->always_discarded = has_discard && !layout->ending_count && !structure->may_never_end;
}

/* The index of a state among those of a cycle. */
static int64_t column_of(const pb_layout *layout, size_t component, pb_state state)
{
    if (layout->components.component_of[state] != component)
        return OUTSIDE;
    return layout->position[state];
}

/* Of a state's row, what tells cycles apart: all of it, or only its length. */
static uint32_t row_key(const pb_chain *chain, pb_state state, bool with_weights)
{
    return with_weights ? chain->row_of.items[state] : pb_chain_row(chain, state)->edge_count;
}

static uint64_t hash_cycle(const pb_layout *layout, size_t component, bool with_weights)
{
    const pb_state *states = pb_layout_states(layout, component);
    uint64_t hash = 0;
    for (size_t i = 0; i < pb_layout_size(layout, component); i++) {
        pb_edges edges = pb_chain_edges(layout->chain, states[i]);
        hash = pb_hash_combine(hash, row_key(layout->chain, states[i], with_weights));
        for (size_t k = 0; k < edges.count; k++)
            hash = pb_hash_combine(hash, (uint64_t)column_of(layout, component, edges.targets[k]));
    }
    return hash;
}

static bool are_alike(const pb_layout *layout, size_t one, size_t other, bool with_weights)
{
    const pb_chain *chain = layout->chain;
    if (pb_layout_size(layout, one) != pb_layout_size(layout, other))
        return false;
    for (size_t i = 0; i < pb_layout_size(layout, one); i++) {
        pb_state left = pb_layout_states(layout, one)[i];
        pb_state right = pb_layout_states(layout, other)[i];
        if (row_key(chain, left, with_weights) != row_key(chain, right, with_weights))
            return false;
        pb_edges edges = pb_chain_edges(chain, left), other_edges = pb_chain_edges(chain, right);
        for (size_t k = 0; k < edges.count; k++)
            if (column_of(layout, one, edges.targets[k]) !=
                column_of(layout, other, other_edges.targets[k]))
                return false;
    }
    return true;
}

/* A hash table of kinds, with 0 for none. */
typedef struct {
    uint32_t kind, hash;
} table_entry;

typedef struct {
    table_entry *entries;
    size_t capacity;
    bool with_weights;
    uint32_t latest; /* the next cycle is most often of this kind too */
} class_table;

static pb_cycle_class *class_of_kind(const pb_layout *layout, uint32_t kind)
{
    return layout->classes.items + (kind - PB_FIRST_CLASS);
}

static bool is_of_kind(const class_table *table, const pb_layout *layout, size_t component,
                       uint32_t kind)
{
    return are_alike(layout, component, class_of_kind(layout, kind)->example, table->with_weights);
}

/* The kind of an earlier cycle like this one; if there is none, records and returns `new_kind`. */
static uint32_t find_alike(class_table *table, const pb_layout *layout, size_t component,
                           uint32_t new_kind)
{
    if (table->latest && is_of_kind(table, layout, component, table->latest))
        return table->latest;
    uint64_t hash = hash_cycle(layout, component, table->with_weights);
    for (size_t index = hash % table->capacity;; index = (index + 1) % table->capacity) {
        table_entry *entry = table->entries + index;
        if (!entry->kind) {
            *entry = (table_entry){new_kind, (uint32_t)hash};
            return table->latest = new_kind;
        }
        if (entry->hash == (uint32_t)hash && is_of_kind(table, layout, component, entry->kind))
            return table->latest = entry->kind;
    }
}

static bool classify(pb_layout *layout, uint32_t component, class_table *classes,
                     class_table *patterns, pb_context *ctx)
{
    const pb_components *components = &layout->components;
    pb_layout_prefetch(layout, component, PB_PREFETCH_STATES);
    for (uint32_t i = components->first[component]; i < components->first[component + 1]; i++)
        layout->position[components->states[i]] = i - components->first[component];
    uint32_t new_kind = PB_FIRST_CLASS + (uint32_t)layout->classes.count;
    uint32_t kind = layout->kind_of[component] = find_alike(classes, layout, component, new_kind);
    if (kind != new_kind) {
        class_of_kind(layout, kind)->members++;
        return true;
    }
    pb_cycle_class added = {component, 1, (uint32_t)layout->plans.count};
    uint32_t same_pattern = find_alike(patterns, layout, component, new_kind);
    if (same_pattern != new_kind)
        added.plan = class_of_kind(layout, same_pattern)->plan;
    else if (!PB_PUSH(layout->plans, (pb_plan){0}, ctx))
        return false;
    return PB_PUSH(layout->classes, added, ctx);
}

static bool find_classes(pb_layout *layout, pb_context *ctx)
{
    size_t capacity = 2 * layout->structure.cycles;
    class_table classes = {PB_NEW(table_entry, capacity, ctx), capacity, true, 0};
    class_table patterns = {PB_NEW(table_entry, capacity, ctx), capacity, false, 0};
    layout->position = PB_NEW(uint32_t, pb_chain_size(layout->chain), ctx);
    bool ok = classes.entries && patterns.entries && layout->position;
    for (uint32_t c = 0; ok && c < layout->components.count; c++)
        ok = layout->kind_of[c] != PB_FIRST_CLASS || classify(layout, c, &classes, &patterns, ctx);
    pb_free(classes.entries, ctx);
    pb_free(patterns.entries, ctx);
    return ok;
}

bool pb_layout_init(pb_layout *layout, const pb_chain *chain, pb_context *ctx)
{
    *layout = (pb_layout){.chain = chain};
    if (!pb_chain_components(&layout->components, chain, ctx))
        return false;
    layout->kind_of = PB_NEW(uint32_t, layout->components.count, ctx);
    if (!layout->kind_of)
        return false;
    find_structure(layout);
    return pb_spend(ctx, chain->targets.count) &&
           (chain->has_decisions || !layout->structure.cycles || find_classes(layout, ctx));
}

void pb_layout_clear(pb_layout *layout, pb_context *ctx)
{
    pb_components_clear(&layout->components, ctx);
    for (size_t i = 0; i < layout->plans.count; i++)
        pb_plan_clear(layout->plans.items + i, ctx);
    pb_system_clear(&layout->system, ctx);
    PB_FREE_EACH(ctx, layout->kind_of, layout->position, layout->classes.items,
                 layout->plans.items);
    *layout = (pb_layout){0};
}

bool pb_layout_system(pb_system *system, pb_layout *layout, uint32_t class_id, pb_context *ctx)
{
    pb_system_clear(&layout->system, ctx);
    bool ok =
        pb_system_of_component(system, layout->chain, &layout->components,
                               layout->classes.items[class_id].example, layout->position, ctx);
    layout->system = *system;
    return ok;
}

const pb_plan *pb_layout_plan(pb_layout *layout, uint32_t class_id, const pb_system *system,
                              pb_context *ctx)
{
    pb_plan *plan = layout->plans.items + layout->classes.items[class_id].plan;
    if (plan->size || pb_plan_init(plan, system, ctx))
        return plan;
    pb_plan_clear(plan, ctx);
    return NULL;
}
