/* Pearce's variant of Tarjan's algorithm, with an explicit stack. One word per node serves as its
 * visiting order, its low link and, once the node is placed, its component. */
#include "chain/components.h"

typedef struct {
    const pb_state *next, *end;
    pb_state node;
    bool is_root;
} visit;

typedef struct {
    pb_components *result;
    const void *graph;
    pb_successors_fn *successors;
    uint32_t *rank; /* 0 if unseen; placed nodes count down from UINT32_MAX, above all others */
    uint32_t open_count;
    size_t placed;
    size_t waiting; /* finished nodes without a component lie at the far end of result->states */
    PB_VECTOR(visit) path;
} search;

static bool enter(search *s, pb_state node, pb_context *ctx)
{
    size_t count;
    const pb_state *next = s->successors(&count, s->graph, node);
    s->rank[node] = ++s->open_count;
    return PB_PUSH(s->path, ((visit){next, next + count, node, true}), ctx);
}

static void place(search *s, pb_state node)
{
    s->rank[node] = UINT32_MAX - (uint32_t)s->result->count;
    s->result->states[s->placed++] = node;
    s->open_count--;
}

static void leave(search *s, const visit *done, size_t size)
{
    pb_components *result = s->result;
    if (!done->is_root) {
        result->states[--s->waiting] = done->node;
        return;
    }
    while (s->waiting < size && s->rank[result->states[s->waiting]] >= s->rank[done->node])
        place(s, result->states[s->waiting++]);
    place(s, done->node);
    result->first[++result->count] = (uint32_t)s->placed;
}

static bool search_from(search *s, pb_state start, size_t size, pb_context *ctx)
{
    if (!enter(s, start, ctx))
        return false;
    while (s->path.count) {
        visit *top = &s->path.items[s->path.count - 1];
        for (; top->next < top->end && s->rank[*top->next]; top->next++) {
            if (s->rank[*top->next] < s->rank[top->node]) {
                s->rank[top->node] = s->rank[*top->next];
                top->is_root = false;
            }
        }
        if (top->next == top->end)
            leave(s, &s->path.items[--s->path.count], size);
        else if (!enter(s, *top->next, ctx))
            return false;
    }
    return true;
}

/* Kahn's algorithm takes the nodes that no cycle of two or more leads to. It moves through a graph
 * numbered breadth first almost in order, where the search would miss the cache at every step.
 * Lists them from the far end of result->states, and leaves `rank` 0 for just those. */
static size_t peel_sources(search *s, size_t size)
{
    uint32_t *unpeeled_edges = s->rank;
    pb_state *queue = s->result->states;
    size_t count, end = size;
    for (pb_state node = 0; node < size; node++) {
        const pb_state *next = s->successors(&count, s->graph, node);
        for (size_t k = 0; k < count; k++)
            unpeeled_edges[next[k]] += next[k] != node && unpeeled_edges[next[k]] != UINT32_MAX;
    }
    /* A node is taken in its turn, or as soon afterwards as its last edge is. */
    for (pb_state turn = 0; turn < size; turn++) {
        size_t taken = end;
        if (unpeeled_edges[turn] == 0)
            queue[--end] = turn;
        while (taken > end) {
            pb_state node = queue[--taken];
            const pb_state *next = s->successors(&count, s->graph, node);
            for (size_t k = 0; k < count; k++) {
                uint32_t *edges = unpeeled_edges + next[k];
                /* A count that reached its ceiling leaves the node to the search. */
                if (next[k] != node && *edges != UINT32_MAX && --*edges == 0 && next[k] < turn)
                    queue[--end] = next[k];
            }
        }
    }
    return size - end;
}

bool pb_graph_components(pb_components *components, const void *graph, size_t size,
                         pb_successors_fn *successors, pb_context *ctx)
{
    *components = (pb_components){.states = PB_NEW(pb_state, size, ctx),
                                  .first = PB_NEW(uint32_t, size + 1, ctx),
                                  .component_of = PB_NEW(uint32_t, size, ctx)};
    if (!components->states || !components->first || !components->component_of)
        return false;
    search s = {.result = components,
                .graph = graph,
                .successors = successors,
                .rank = components->component_of};
    size_t searched = s.waiting = size - peel_sources(&s, size);
    for (size_t node = 0; node < size; node++)
        s.rank[node] = s.rank[node] ? 0 : UINT32_MAX;
    bool ok = true;
    for (pb_state node = 0; ok && node < size; node++)
        ok = s.rank[node] || search_from(&s, node, searched, ctx);
    for (size_t node = 0; ok && node < size; node++)
        s.rank[node] = UINT32_MAX - s.rank[node];
    for (size_t i = searched; ok && i < size; i++) {
        components->component_of[components->states[i]] = (uint32_t)components->count;
        components->first[++components->count] = (uint32_t)i + 1;
    }
    pb_free(s.path.items, ctx);
    return ok;
}

static const pb_state *chain_successors(size_t *count, const void *graph, pb_state state)
{
    pb_edges edges = pb_chain_edges(graph, state);
    *count = edges.count;
    return edges.targets;
}

bool pb_chain_components(pb_components *components, const pb_chain *chain, pb_context *ctx)
{
    return pb_graph_components(components, chain, pb_chain_size(chain), chain_successors, ctx) &&
           pb_spend(ctx, chain->targets.count);
}

void pb_components_clear(pb_components *components, pb_context *ctx)
{
    PB_FREE_EACH(ctx, components->states, components->first, components->component_of);
    *components = (pb_components){0};
}
