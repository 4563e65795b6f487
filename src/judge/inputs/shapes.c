#include "judge/inputs/shapes.h"

#include "base/context.h"
#include "number/random.h"

enum { ROUNDS = 6, DEEP_REACH = 6 };

/* What the parts of a graph add to its key. */
enum { PARENTS = 1, LABELS, ORDER, PAIRS, DIRECTIONS, FIRST_ENDS, SECOND_ENDS };

uint64_t pb_scramble(uint64_t key, uint64_t index, uint64_t count)
{
    pb_random random = {key};
    random.state = pb_random_word(&random) ^ index;
    return pb_random_below(&random, count);
}

/* A Feistel network on the least square that holds the range, repeated until the result is in it.
 */
static uint64_t encipher(uint64_t key, uint64_t index, uint64_t count, bool backwards)
{
    uint64_t side = n_sqrt(count - 1) + 1;
    pb_random seed = {key};
    key = pb_random_word(&seed);
    do {
        uint64_t halves[] = {index / side, index % side};
        for (uint64_t i = 0; i < ROUNDS; i++) {
            uint64_t round = backwards ? ROUNDS - 1 - i : i, *half = &halves[round % 2];
            pb_random random = {key ^ (halves[1 - round % 2] * ROUNDS + round)};
            uint64_t step = pb_random_below(&random, side);
            *half += backwards ? side - step : step;
            *half -= *half >= side ? side : 0;
        }
        index = halves[0] * side + halves[1];
    } while (index >= count);
    return index;
}

uint64_t pb_permute(uint64_t key, uint64_t index, uint64_t count)
{
    return encipher(key, index, count, false);
}

/* Before they get their labels, each vertex comes after its parent. */
static uint64_t parent_in(const pb_graph *graph, uint64_t vertex, uint64_t vertices)
{
    uint64_t half = (vertices + 1) / 2, key = graph->key + PARENTS;
    switch (graph->shape) {
    case PB_TREE_PATH:
        return vertex - 1;
    case PB_TREE_STAR:
        return 0;
    case PB_TREE_BROOM:
        return PB_MIN(vertex, half) - 1;
    case PB_TREE_CATERPILLAR:
        return vertex < half ? vertex - 1 : vertex - half;
    case PB_TREE_BINARY:
        return (vertex - 1) / 2;
    case PB_TREE_DEEP:
        return vertex - 1 - pb_scramble(key, vertex, PB_MIN(vertex, DEEP_REACH));
    default:
        return pb_scramble(key, vertex, vertex);
    }
}

static uint64_t parent_of(const pb_graph *graph, uint64_t vertex)
{
    if (!graph->is_planted)
        return parent_in(graph, vertex, graph->vertices);
    return vertex == 1 ? 0 : 1 + parent_in(graph, vertex - 1, graph->vertices - 1);
}

static uint64_t relabel(const pb_graph *graph, uint64_t vertex, bool backwards)
{
    uint64_t kept = graph->labels == PB_LABELS_ROOTED;
    uint64_t end = graph->vertices - (kept && graph->keeps_last);
    if (graph->labels == PB_LABELS_IN_ORDER || vertex < kept || vertex >= end)
        return vertex;
    return kept + encipher(graph->key + LABELS, vertex - kept, end - kept, backwards);
}

uint64_t pb_graph_parent(const pb_graph *graph, uint64_t vertex)
{
    vertex = relabel(graph, vertex, true);
    return relabel(graph, vertex ? parent_of(graph, vertex) : 0, false);
}

/* The pairs in the order 01, 02, 12, 03... */
static void find_pair(uint64_t ends[2], uint64_t number)
{
    uint64_t root = n_sqrt(2 * number);
    ends[1] = root * (root + 1) / 2 <= number ? root + 1 : root;
    ends[0] = number - ends[1] * (ends[1] - 1) / 2;
}

/* Different numbers give different pairs, and the first are the edges of the tree. */
static void find_ends(uint64_t ends[2], const pb_graph *graph, uint64_t number)
{
    uint64_t n = graph->vertices, key = graph->key, pairs = n * (n - 1) / 2;
    if (graph->extra == PB_EXTRA_ONLY) {
        find_pair(ends, pb_permute(key + PAIRS, number, pairs));
    } else if (number < n - 1) {
        ends[1] = number + 1;
        ends[0] = parent_of(graph, ends[1]);
    } else {
        number -= n - 1;
        find_pair(ends, graph->extra == PB_EXTRA_CLIQUE
                            ? number
                            : pb_permute(key + PAIRS, number, pairs - (n - 1)));
        ends[0] += ends[0] >= parent_of(graph, ++ends[1]);
    }
}

void pb_graph_edge(uint64_t ends[2], const pb_graph *graph, uint64_t index, uint64_t count)
{
    uint64_t n = graph->vertices, key = graph->key, pairs = n * (n - 1) / 2;
    if (graph->labels != PB_LABELS_IN_ORDER)
        index = pb_permute(key + ORDER, index, count);
    bool is_any = !pairs || (graph->extra == PB_EXTRA_ANY && index >= n - 1);
    if (is_any) {
        ends[0] = pb_scramble(key + FIRST_ENDS, index, n);
        ends[1] = pb_scramble(key + SECOND_ENDS, index, n);
    } else {
        find_ends(ends, graph, index % pairs);
    }
    ends[0] = relabel(graph, ends[0], false);
    ends[1] = relabel(graph, ends[1], false);
    bool turns = graph->direction == PB_EDGES_UP;
    if (graph->direction >= PB_EDGES_RISING)
        turns = (ends[0] > ends[1]) == (graph->direction == PB_EDGES_RISING);
    /* Once the pairs are used up, each comes again the other way. */
    else if (graph->direction == PB_EDGES_EITHER_WAY && !is_any)
        turns = (pb_scramble(key + DIRECTIONS, index % pairs, 2) + index / pairs) % 2;
    uint64_t first = ends[turns];
    ends[1] = ends[!turns];
    ends[0] = first;
}
