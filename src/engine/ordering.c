#include "engine/ordering.h"

#include "base/hash.h"
#include "engine/cost.h"

enum {
    /* The rest is dense once its cheapest node costs this fraction of a complete graph's. */
    DENSE_FRACTION = 4,
    /* Searching a list longer than this many nodes per question is slower than hashing. */
    SEARCH_PER_QUESTION = 8,
    SHORT_LIST = 32,
    NODE_BITS = 32,
};

typedef struct {
    pb_pivot_order *result;
    bool *eliminated;
    uint64_t *seen, stamp; /* by node: it is in the list last searched if this is the stamp */

    /* A binary heap of the remaining nodes, each below its cost in one word. */
    uint64_t *heap;
    uint32_t *heap_index;
    size_t remaining;

    /* A hash set of the edges from hubs, whose lists would make the search quadratic. */
    bool *is_hub;
    uint64_t *hub_edges;
    size_t hub_edge_count, hub_capacity;

    uint64_t steps;
} graph;

static uint64_t heap_key(const graph *g, uint32_t node)
{
    uint64_t cost =
        (uint64_t)g->result->predecessors[node].degree * g->result->successors[node].degree;
    return PB_MIN(cost, UINT32_MAX) << NODE_BITS | node;
}

static void heap_put(graph *g, size_t index, uint64_t key)
{
    g->heap[index] = key;
    g->heap_index[(uint32_t)key] = (uint32_t)index;
}

static void heap_settle(graph *g, size_t index, uint64_t key)
{
    for (; index > 0 && key < g->heap[(index - 1) / 2]; index = (index - 1) / 2)
        heap_put(g, index, g->heap[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < g->remaining; index = child) {
        child += child + 1 < g->remaining && g->heap[child + 1] < g->heap[child];
        if (key <= g->heap[child])
            break;
        heap_put(g, index, g->heap[child]);
    }
    heap_put(g, index, key);
}

static void update_costs(graph *g, const pb_neighbours *list)
{
    for (uint32_t k = 0; k < list->count; k++) {
        size_t index = g->heap_index[list->nodes[k]];
        uint64_t key = heap_key(g, list->nodes[k]);
        if (key != g->heap[index])
            heap_settle(g, index, key);
    }
    g->steps += 4 * (uint64_t)list->count;
}

/* No edge is a loop, so none is 0. */
static uint64_t edge_key(uint32_t from, uint32_t to)
{
    return (uint64_t)from << NODE_BITS | to;
}

static uint64_t *find_hub_edge(const graph *g, uint64_t key)
{
    size_t mask = g->hub_capacity - 1, index = pb_hash_word(key) & mask;
    while (g->hub_edges[index] && g->hub_edges[index] != key)
        index = (index + 1) & mask;
    return g->hub_edges + index;
}

static bool reserve_hub_edge(graph *g, pb_context *ctx)
{
    if (g->hub_edges && 2 * g->hub_edge_count < g->hub_capacity)
        return true;
    uint64_t *old = g->hub_edges;
    size_t old_capacity = g->hub_capacity, capacity = PB_MAX(2 * old_capacity, SHORT_LIST);
    uint64_t *larger = PB_NEW(uint64_t, capacity, ctx);
    if (!larger)
        return false;
    g->hub_edges = larger;
    g->hub_capacity = capacity;
    for (size_t i = 0; old && i < old_capacity; i++)
        if (old[i])
            *find_hub_edge(g, old[i]) = old[i];
    pb_free(old, ctx);
    return true;
}

static bool record_hub_edge(graph *g, uint32_t from, uint32_t to, pb_context *ctx)
{
    if (!reserve_hub_edge(g, ctx))
        return false;
    *find_hub_edge(g, edge_key(from, to)) = edge_key(from, to);
    g->hub_edge_count++;
    g->steps += SEARCH_PER_QUESTION;
    return true;
}

static void drop_eliminated(pb_neighbours *list, const graph *g)
{
    uint32_t kept = 0;
    for (uint32_t k = 0; k < list->count; k++) {
        list->nodes[kept] = list->nodes[k];
        kept += !g->eliminated[list->nodes[k]];
    }
    list->count = kept;
}

static bool append(pb_neighbours *list, uint32_t node, graph *g, pb_context *ctx)
{
    if (list->count == list->capacity) {
        drop_eliminated(list, g);
        if (list->count >= list->capacity - list->capacity / 4) {
            size_t capacity = PB_MIN(PB_MAX(2 * (size_t)list->capacity, 4), UINT32_MAX);
            uint32_t *nodes = pb_arena_allocate(&g->result->arena, capacity * sizeof *nodes, ctx);
            if (!nodes)
                return false;
            for (uint32_t k = 0; k < list->count; k++)
                nodes[k] = list->nodes[k];
            list->nodes = nodes;
            list->capacity = (uint32_t)capacity;
        }
    }
    list->nodes[list->count++] = node;
    list->degree++;
    return true;
}

static bool add_edge(graph *g, uint32_t from, uint32_t to, pb_context *ctx)
{
    return append(&g->result->successors[from], to, g, ctx) &&
           append(&g->result->predecessors[to], from, g, ctx) &&
           (!g->is_hub[from] || record_hub_edge(g, from, to, ctx));
}

static bool link_by_search(graph *g, uint32_t from, const uint32_t *targets, size_t count,
                           pb_context *ctx)
{
    pb_neighbours *list = &g->result->successors[from];
    uint64_t *seen = g->seen, stamp = ++g->stamp;
    if (list->count > list->degree + list->degree / 4)
        drop_eliminated(list, g);
    seen[from] = stamp;
    for (uint32_t k = 0; k < list->count; k++)
        seen[list->nodes[k]] = stamp;
    g->steps += 1 + (list->count + count) / 4;
    for (size_t k = 0; k < count; k++) {
        if (seen[targets[k]] != stamp && !add_edge(g, from, targets[k], ctx))
            return false;
        seen[targets[k]] = stamp;
    }
    return true;
}

static bool link_by_hashing(graph *g, uint32_t from, const uint32_t *targets, size_t count,
                            pb_context *ctx)
{
    const pb_neighbours *list = &g->result->successors[from];
    if (!reserve_hub_edge(g, ctx))
        return false;
    for (uint32_t k = 0; !g->is_hub[from] && k < list->count; k++)
        if (!record_hub_edge(g, from, list->nodes[k], ctx))
            return false;
    g->is_hub[from] = true;
    g->steps += SEARCH_PER_QUESTION * count;
    for (size_t k = 0; k < count; k++)
        if (targets[k] != from && !*find_hub_edge(g, edge_key(from, targets[k])) &&
            !add_edge(g, from, targets[k], ctx))
            return false;
    return true;
}

/* Adds the edges to `targets` that are neither loops nor present already. */
static bool link_to_all(graph *g, uint32_t from, const uint32_t *targets, size_t count,
                        pb_context *ctx)
{
    bool is_long = g->result->successors[from].degree > SHORT_LIST + SEARCH_PER_QUESTION * count;
    return (is_long ? link_by_hashing : link_by_search)(g, from, targets, count, ctx) &&
           pb_spend_gathered(&g->steps, ctx);
}

static bool eliminate(graph *g, uint32_t node, pb_context *ctx)
{
    pb_pivot_order *result = g->result;
    pb_neighbours *before = &result->predecessors[node], *after = &result->successors[node];
    result->order[result->sparse_count++] = node;
    g->eliminated[node] = true;
    drop_eliminated(before, g);
    drop_eliminated(after, g);
    for (uint32_t k = 0; k < after->count; k++)
        result->predecessors[after->nodes[k]].degree--;
    for (uint32_t k = 0; k < before->count; k++) {
        result->successors[before->nodes[k]].degree--;
        if (!link_to_all(g, before->nodes[k], after->nodes, after->count, ctx))
            return false;
    }
    update_costs(g, before);
    update_costs(g, after);
    return true;
}

static bool eliminate_while_sparse(graph *g, const pb_system *system, pb_context *ctx)
{
    for (uint32_t node = 0; node < system->size; node++) {
        size_t first = system->first[node];
        if (!link_to_all(g, node, system->columns + first, system->first[node + 1] - first, ctx))
            return false;
    }
    for (uint32_t node = 0; node < system->size; node++)
        heap_settle(g, g->remaining++, heap_key(g, node));
    while (g->remaining > 0) {
        uint64_t cheapest = g->heap[0], cost = cheapest >> NODE_BITS;
        if (cost >= g->remaining * g->remaining / DENSE_FRACTION)
            break;
        g->remaining--;
        heap_settle(g, 0, g->heap[g->remaining]);
        if (!eliminate(g, (uint32_t)cheapest, ctx))
            return false;
    }
    for (size_t i = 0; i < g->remaining; i++)
        g->result->order[g->result->sparse_count + i] = (uint32_t)g->heap[i];
    return pb_spend(ctx, g->steps);
}

bool pb_pivot_order_init(pb_pivot_order *ordering, const pb_system *system, pb_context *ctx)
{
    size_t size = system->size;
    *ordering = (pb_pivot_order){.order = PB_NEW(uint32_t, size, ctx),
                                 .predecessors = PB_NEW(pb_neighbours, size, ctx),
                                 .successors = PB_NEW(pb_neighbours, size, ctx)};
    graph g = {.result = ordering,
               .eliminated = PB_NEW(bool, size, ctx),
               .seen = PB_NEW(uint64_t, size, ctx),
               .heap = PB_NEW(uint64_t, size, ctx),
               .heap_index = PB_NEW(uint32_t, size, ctx),
               .is_hub = PB_NEW(bool, size, ctx)};
    bool ok = ordering->order && ordering->predecessors && ordering->successors && g.eliminated &&
              g.seen && g.heap && g.heap_index && g.is_hub &&
              eliminate_while_sparse(&g, system, ctx);
    PB_FREE_EACH(ctx, g.eliminated, g.seen, g.heap, g.heap_index, g.is_hub, g.hub_edges);
    return ok;
}

void pb_pivot_order_clear(pb_pivot_order *ordering, pb_context *ctx)
{
    PB_FREE_EACH(ctx, ordering->order, ordering->predecessors, ordering->successors);
    pb_arena_clear(&ordering->arena, ctx);
    *ordering = (pb_pivot_order){0};
}
