/* Strongly connected components, against the transitive closure. */
#include "chain/components.h"
#include "support/testing.h"

enum { MOST_NODES = 40, MOST_SUCCESSORS = 3 };

typedef struct {
    size_t size, counts[MOST_NODES];
    pb_state successors[MOST_NODES][MOST_SUCCESSORS];
    uint64_t reached[MOST_NODES]; /* a set of nodes, with the node itself */
} graph;

static const pb_state *successors_of(size_t *count, const void *data, pb_state node)
{
    const graph *g = data;
    *count = g->counts[node];
    return g->successors[node];
}

/* Some graphs have only edges to later nodes, or hardly any others. */
static void random_graph(graph *g, uint64_t *seed)
{
    *g = (graph){.size = (size_t)random_between(seed, 0, MOST_NODES)};
    int64_t last = (int64_t)g->size - 1, backward_share = random_between(seed, 0, 3);
    for (int64_t node = 0; node <= last; node++) {
        g->reached[node] = (uint64_t)1 << node;
        g->counts[node] = (size_t)random_between(seed, 0, MOST_SUCCESSORS);
        for (size_t k = 0; k < g->counts[node]; k++) {
            bool anywhere = random_between(seed, 0, 8) < backward_share * backward_share;
            g->successors[node][k] = (pb_state)random_between(seed, anywhere ? 0 : node, last);
        }
    }
    for (size_t round = 0; round < g->size; round++)
        for (size_t node = 0; node < g->size; node++)
            for (size_t k = 0; k < g->counts[node]; k++)
                g->reached[node] |= g->reached[g->successors[node][k]];
}

static void check_components(const pb_components *components, const graph *g)
{
    const uint32_t *component_of = components->component_of;
    uint64_t listed = 0;
    assert_int_equal(components->first[0], 0);
    assert_int_equal(components->first[components->count], g->size);
    for (size_t c = 0; c < components->count; c++) {
        assert_true(components->first[c] < components->first[c + 1]);
        for (size_t i = components->first[c]; i < components->first[c + 1]; i++) {
            assert_int_equal(component_of[components->states[i]], c);
            listed |= (uint64_t)1 << components->states[i];
        }
    }
    assert_int_equal(listed, ((uint64_t)1 << g->size) - 1);
    for (size_t from = 0; from < g->size; from++) {
        for (size_t to = 0; to < g->size; to++) {
            bool there = g->reached[from] >> to & 1, back = g->reached[to] >> from & 1;
            assert_int_equal(component_of[from] == component_of[to], there && back);
            assert_true(!there || component_of[to] <= component_of[from]);
        }
    }
}

static void random_graphs(void **state)
{
    pb_context *ctx = *state;
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 1000; trial++) {
        graph g;
        pb_components components;
        random_graph(&g, &seed);
        assert_ok(pb_graph_components(&components, &g, g.size, successors_of, ctx), ctx);
        check_components(&components, &g);
        pb_components_clear(&components, ctx);
    }
}

/* The same graphs as chains. Finding components does not need every state to be reachable. */
static void random_chains(void **state)
{
    pb_context *ctx = *state;
    uint64_t seed = 2;
    for (size_t trial = 0; trial < 1000; trial++) {
        graph g;
        pb_chain chain;
        pb_components components;
        random_graph(&g, &seed);
        assert_ok(pb_chain_init(&chain, ctx), ctx);
        for (size_t node = 0; node < g.size; node++) {
            uint32_t row;
            pb_state_kind kind = g.counts[node] ? PB_STATE_CHANCE : PB_STATE_END;
            assert_ok(pb_chain_add_row(&row, &chain, kind, NULL, NULL, g.counts[node], ctx), ctx);
            assert_ok(pb_chain_add_state(&chain, row, g.successors[node], ctx), ctx);
        }
        assert_ok(pb_chain_components(&components, &chain, ctx), ctx);
        check_components(&components, &g);
        pb_components_clear(&components, ctx);
        pb_chain_clear(&chain, ctx);
    }
}

/* Far deeper than the C stack could go: a path whose last state leads back to the middle. */
static void a_long_path(void **state)
{
    pb_context *ctx = *state;
    const pb_state size = 1000000;
    pb_chain chain;
    pb_components components;
    uint32_t row;
    assert_ok(pb_chain_init(&chain, ctx), ctx);
    assert_ok(pb_chain_add_row(&row, &chain, PB_STATE_CHANCE, NULL, NULL, 1, ctx), ctx);
    for (pb_state next = 1; next <= size; next++)
        assert_ok(pb_chain_add_state(&chain, row, &(pb_state){next < size ? next : size / 2}, ctx),
                  ctx);
    assert_ok(pb_chain_components(&components, &chain, ctx), ctx);
    assert_int_equal(components.count, size / 2 + 1);
    assert_int_equal(components.first[1], size / 2);
    assert_int_equal(components.component_of[0], size / 2);
    pb_components_clear(&components, ctx);
    pb_chain_clear(&chain, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(random_graphs), context_test(random_chains),
                                       context_test(a_long_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
