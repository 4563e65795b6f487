#include "crosscheck/certificate/graph.h"

enum { SPEND_INTERVAL = 1 << 16 };

static void list_arrivals(pb_state_graph *graph)
{
    const pb_chain *chain = graph->chain;
    size_t size = pb_chain_size(chain), *first = graph->first_arrival;
    for (size_t e = 0; e < chain->targets.count; e++)
        first[chain->targets.items[e]]++;
    for (size_t state = 0; state < size; state++)
        first[state + 1] += first[state];
    for (pb_state state = 0; state < size; state++) {
        pb_edges edges = pb_chain_edges(chain, state);
        for (uint32_t k = 0; k < edges.count; k++)
            graph->arrivals[--first[edges.targets[k]]] = (pb_arrival){state, k};
    }
}

/* Breadth first from the endings. */
static void find_ranks(pb_state_graph *graph)
{
    size_t queued = 0;
    for (pb_state state = 0; state < pb_chain_size(graph->chain); state++) {
        bool ends = pb_chain_row(graph->chain, state)->edge_count == 0;
        graph->ranks[state] = ends ? 0 : PB_UNRANKED;
        if (ends)
            graph->pending[queued++] = state;
    }
    for (size_t done = 0; done < queued; done++) {
        pb_state state = graph->pending[done];
        for (size_t k = graph->first_arrival[state]; k < graph->first_arrival[state + 1]; k++) {
            pb_state source = graph->arrivals[k].source;
            if (graph->ranks[source] == PB_UNRANKED) {
                graph->ranks[source] = graph->ranks[state] + 1;
                graph->pending[queued++] = source;
            }
        }
    }
}

bool pb_state_graph_init(pb_state_graph *graph, const pb_chain *chain, pb_context *ctx)
{
    size_t size = pb_chain_size(chain);
    *graph = (pb_state_graph){.chain = chain,
                              .ranks = PB_NEW(uint32_t, size, ctx),
                              .first_arrival = PB_NEW(size_t, size + 1, ctx),
                              .arrivals = PB_NEW(pb_arrival, chain->targets.count, ctx),
                              .pending = PB_NEW(pb_state, size, ctx),
                              .is_pending = PB_NEW(bool, size, ctx)};
    if (pb_failed(ctx) || !pb_chain_components(&graph->components, chain, ctx))
        return false;
    list_arrivals(graph);
    find_ranks(graph);
    return pb_spend(ctx, 3 * chain->targets.count);
}

void pb_state_graph_clear(pb_state_graph *graph, pb_context *ctx)
{
    pb_components_clear(&graph->components, ctx);
    PB_FREE_EACH(ctx, graph->ranks, graph->first_arrival, graph->arrivals, graph->pending,
                 graph->is_pending);
}

bool pb_state_graph_settle(pb_state_graph *graph, size_t component, pb_state_graph_rule *rule,
                           void *data, pb_context *ctx)
{
    const pb_state *members;
    size_t size = pb_component_members(&members, &graph->components, component), queued = 0;
    for (; queued < size; queued++)
        graph->is_pending[graph->pending[queued] = members[queued]] = true;
    /* A ring, in which no state stands twice. */
    for (size_t done = 0, steps = 0; done < queued; done++) {
        pb_state state = graph->pending[done % size];
        graph->is_pending[state] = false;
        steps += 1 + pb_chain_row(graph->chain, state)->edge_count;
        if (steps >= SPEND_INTERVAL && !pb_spend(ctx, steps))
            return false;
        steps = steps >= SPEND_INTERVAL ? 0 : steps;
        if (!rule(data, state))
            continue;
        for (size_t k = graph->first_arrival[state]; k < graph->first_arrival[state + 1]; k++) {
            pb_state source = graph->arrivals[k].source;
            if (!graph->is_pending[source] && graph->components.component_of[source] == component)
                graph->is_pending[graph->pending[queued++ % size] = source] = true;
        }
    }
    return true;
}
