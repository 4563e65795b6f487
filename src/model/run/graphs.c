/* Graphs that are given as two arrays, with an end of each edge in either. */
#include <inttypes.h>
#include <stdlib.h>

#include "chain/components.h"
#include "model/run/machine.h"

enum { EDGE_COST = 16 };

typedef struct {
    int64_t from, to;
    size_t position;
} edge;

typedef struct {
    pb_machine *m;
    int64_t first, last; /* vertex */
    uint64_t size;
    edge *edges;
    size_t count;
    int64_t first_index; /* by which messages number the edges */
    pb_text *reason;     /* or NULL, if nobody asks why a test fails */
    bool fails;
    pb_context *ctx;
} graph;

static bool load_vertices(graph *g, const pb_instruction *in)
{
    pb_machine *m = g->m;
    g->first = INT64_MIN;
    g->last = INT64_MAX;
    if (!in->list)
        return true;
    if (!pb_small_integer(&g->first, &m->calc, pb_operand(m, in, 0), "the first vertex") ||
        !pb_small_integer(&g->last, &m->calc, pb_operand(m, in, 1), "the number of vertices"))
        return false;
    g->size = g->last < g->first ? 0 : (uint64_t)(g->last - g->first) + 1;
    return true;
}

static bool load_edges(graph *g, const pb_instruction *in)
{
    pb_machine *m = g->m;
    const pb_object *from = pb_array_in(m, m->registers[in->x]);
    const pb_object *to = from ? pb_array_in(m, m->registers[in->y]) : NULL;
    if (!to)
        return false;
    if (from->count != to->count)
        return PB_COMPLAIN(&m->calc,
                           "the ends of the edges need arrays of one length, but they have %u and "
                           "%u items",
                           from->count, to->count);
    g->first_index = from->low;
    g->count = from->count;
    g->edges = PB_NEW(edge, g->count, g->ctx);
    m->calc.steps += EDGE_COST * (g->count + 1);
    for (size_t i = 0; g->edges && i < g->count; i++) {
        g->edges[i].position = i;
        if (!pb_small_integer(&g->edges[i].from, &m->calc, from->items[i], "a vertex") ||
            !pb_small_integer(&g->edges[i].to, &m->calc, to->items[i], "a vertex"))
            return false;
    }
    return g->edges != NULL;
}

/* The reason follows the edge's name, if there is an edge. */
static void fail(graph *g, const edge *e, const char *format, ...) PB_PRINTF(3, 4);
static void fail(graph *g, const edge *e, const char *format, ...)
{
    g->fails = true;
    if (!g->reason)
        return;
    if (e)
        pb_text_format(g->reason, "edge %" PRId64 ", from %" PRId64 " to %" PRId64 ", ",
                       g->first_index + (int64_t)e->position, e->from, e->to);
    va_list arguments;
    va_start(arguments, format);
    pb_text_vformat(g->reason, format, arguments);
    va_end(arguments);
}

static void test_ends(graph *g)
{
    for (const edge *e = g->edges; !g->fails && e < g->edges + g->count; e++)
        if (PB_MIN(e->from, e->to) < g->first || PB_MAX(e->from, e->to) > g->last)
            fail(g, e, "has an end outside %" PRId64 "..%" PRId64, g->first, g->last);
}

/* Zeros: one for each vertex, and one more. */
static uint32_t *new_table(const graph *g)
{
    if (!pb_check_cells(g->m, (double)g->size))
        return NULL;
    g->m->calc.steps += 4 * g->size;
    return PB_NEW(uint32_t, g->size + 1, g->ctx);
}

static uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static bool test_connection(graph *g, bool as_tree)
{
    if (as_tree && !g->size)
        fail(g, NULL, "a tree has at least one vertex");
    else if (g->count + 1 < g->size)
        fail(g, NULL, "it takes %" PRIu64 " edge%s to connect %" PRIu64 " vertices, not %zu",
             g->size - 1, g->size == 2 ? "" : "s", g->size, g->count);
    if (g->fails)
        return true;
    uint32_t *parents = new_table(g);
    if (!parents)
        return false;
    for (uint32_t vertex = 0; vertex < g->size; vertex++)
        parents[vertex] = vertex;
    for (const edge *e = g->edges; !g->fails && e < g->edges + g->count; e++) {
        uint32_t one = find_root(parents, (uint32_t)(e->from - g->first));
        uint32_t other = find_root(parents, (uint32_t)(e->to - g->first));
        if (as_tree && one == other)
            fail(g, e, e->from == e->to ? "is a loop" : "closes a cycle");
        parents[PB_MAX(one, other)] = PB_MIN(one, other);
    }
    for (uint32_t vertex = 1; !g->fails && vertex < g->size; vertex++)
        if (parents[vertex] == vertex)
            fail(g, NULL, "no path leads from vertex %" PRId64 " to vertex %" PRId64, g->first,
                 g->first + vertex);
    pb_free(parents, g->ctx);
    return true;
}

/* The edges from vertex v lead to targets[starts[v]] up to targets[starts[v + 1] - 1]. Vertices
 * count from 0 here. */
typedef struct {
    uint32_t *starts, *targets;
} adjacency;

/* Keeps the order of the edges. The caller frees both blocks. */
static bool list_adjacent(adjacency *a, const graph *g, bool both_ways)
{
    a->starts = new_table(g);
    a->targets = a->starts ? PB_NEW(uint32_t, g->count << both_ways, g->ctx) : NULL;
    if (!a->targets)
        return false;
    for (const edge *e = g->edges; e < g->edges + g->count; e++) {
        a->starts[e->from - g->first]++;
        a->starts[e->to - g->first] += both_ways;
    }
    for (size_t vertex = 0; vertex < g->size; vertex++)
        a->starts[vertex + 1] += a->starts[vertex];
    for (size_t i = g->count; i-- > 0;) {
        uint32_t from = (uint32_t)(g->edges[i].from - g->first);
        uint32_t to = (uint32_t)(g->edges[i].to - g->first);
        a->targets[--a->starts[from]] = to;
        if (both_ways)
            a->targets[--a->starts[to]] = from;
    }
    return true;
}

static const pb_state *successors(size_t *count, const void *data, pb_state vertex)
{
    const adjacency *a = data;
    *count = a->starts[vertex + 1] - a->starts[vertex];
    return a->targets + a->starts[vertex];
}

/* An edge is on a cycle if its ends are in one component, and the last such edge completes it. */
static bool test_cycles(graph *g)
{
    adjacency a;
    pb_components components = {0};
    bool ok = list_adjacent(&a, g, false) &&
              pb_graph_components(&components, &a, g->size, successors, g->ctx);
    for (size_t i = g->count; ok && !g->fails && i-- > 0;) {
        const edge *e = &g->edges[i];
        if (components.component_of[e->from - g->first] ==
            components.component_of[e->to - g->first])
            fail(g, e, e->from == e->to ? "is a loop" : "closes a cycle");
    }
    pb_components_clear(&components, g->ctx);
    pb_free(a.starts, g->ctx);
    pb_free(a.targets, g->ctx);
    return ok;
}

static int compare_integers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_ends(const edge *a, const edge *b)
{
    int order = compare_integers(PB_MIN(a->from, a->to), PB_MIN(b->from, b->to));
    return order ? order : compare_integers(PB_MAX(a->from, a->to), PB_MAX(b->from, b->to));
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    int order = compare_ends(a, b);
    return order ? order : compare_integers((int64_t)a->position, (int64_t)b->position);
}

static void test_simplicity(graph *g)
{
    g->m->calc.steps += 4 * g->count * FLINT_BIT_COUNT(g->count);
    qsort(g->edges, g->count, sizeof *g->edges, compare_edges);
    const edge *first = NULL;
    for (const edge *e = g->edges; e < g->edges + g->count; e++)
        if ((e->from == e->to || (e > g->edges && !compare_ends(e - 1, e))) &&
            (!first || e->position < first->position))
            first = e;
    if (first && first->from == first->to)
        fail(g, first, "is a loop");
    else if (first)
        fail(g, first, "joins the same vertices as edge %" PRId64,
             g->first_index + (int64_t)first[-1].position);
}

static bool test(graph *g, pb_graph_test wanted)
{
    test_ends(g);
    if (g->fails)
        return true;
    if (wanted == PB_GRAPH_ACYCLIC)
        return test_cycles(g);
    if (wanted != PB_GRAPH_SIMPLE)
        return test_connection(g, wanted == PB_GRAPH_TREE);
    test_simplicity(g);
    return true;
}

static pb_object *make_lists(const graph *g, const adjacency *a)
{
    pb_object *lists = pb_new_array(g->m, (double)g->size);
    for (pb_state vertex = 0; lists && vertex < g->size; vertex++) {
        size_t count;
        const pb_state *targets = successors(&count, a, vertex);
        pb_object *list = pb_new_array(g->m, (double)count);
        if (!list)
            return NULL;
        for (size_t i = 0; i < count; i++)
            pb_append_item(list, pb_small(g->first + targets[i]));
        pb_append_item(lists, pb_object_value(list));
    }
    if (lists)
        lists->low = g->first;
    return lists;
}

static bool list_neighbours(graph *g, const pb_instruction *in)
{
    pb_text reason = pb_text_empty(g->ctx);
    g->reason = &reason;
    test_ends(g);
    g->reason = NULL;
    adjacency a = {0};
    bool ok = g->fails ? PB_COMPLAIN(&g->m->calc, "%s", pb_text_string(&reason))
                       : list_adjacent(&a, g, true);
    pb_object *lists = ok ? make_lists(g, &a) : NULL;
    pb_free(a.starts, g->ctx);
    pb_free(a.targets, g->ctx);
    pb_text_clear(&reason);
    return lists && pb_finish_array(g->m, in, lists);
}

bool pb_execute_graph(pb_machine *m, const pb_instruction *in)
{
    graph g = {.m = m, .ctx = m->calc.heap.ctx};
    bool tests = in->operation == PB_OP_TEST_GRAPH;
    bool ok = load_vertices(&g, in) && load_edges(&g, in) &&
              (tests ? test(&g, (pb_graph_test)in->detail) : list_neighbours(&g, in));
    if (ok && tests)
        pb_set_register(m, in->out, pb_small(!g.fails));
    pb_free(g.edges, g.ctx);
    return ok;
}

void pb_explain_graph(pb_text *out, pb_machine *m, const pb_instruction *in)
{
    graph g = {.m = m, .reason = out, .ctx = m->calc.heap.ctx};
    if (load_vertices(&g, in) && load_edges(&g, in))
        test(&g, (pb_graph_test)in->detail);
    pb_free(g.edges, g.ctx);
}
