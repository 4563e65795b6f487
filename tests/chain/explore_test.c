/* The explorer on a process of random moves between numbered nodes, against a plain search. */
#include "chain/explore.h"
#include "support/testing.h"

enum {
    NODES = 20000,
    MOST_MOVES = 40,
    NEARBY = 24, /* so few that a node's moves often repeat */
    CELLS = 2,
    STEPS_EACH = 100, /* enough for threads to start */
    NO_NODE = -1,
};

typedef struct {
    uint32_t target;
    fmpz denominator; /* of its chance, which is 1 / denominator */
    pb_increment increments[2];
    size_t increment_count;
} move;

/* Their chances add up to 1: each halves the one before, but the last. Some nodes are endings. */
static size_t list_moves(move *moves, uint32_t node)
{
    uint64_t seed = node;
    size_t count = node % 7 == 6 ? 0 : (size_t)random_between(&seed, 2, MOST_MOVES);
    int64_t origin = random_between(&seed, 0, NODES - 1);
    for (size_t i = 0; i < count; i++) {
        moves[i] = (move){.target = (uint32_t)(origin + random_between(&seed, 0, NEARBY)) % NODES,
                          .denominator = (fmpz)1 << PB_MIN(i + 1, count - 1),
                          .increment_count = node % 3};
        for (size_t k = 0; k < moves[i].increment_count; k++)
            moves[i].increments[k] = (pb_increment){(uint32_t)random_between(&seed, 0, CELLS - 1),
                                                    {random_between(&seed, -1, 1), 1}};
    }
    return count;
}

static uint32_t node_of(pb_key key)
{
    pb_unpack_word(&key.bytes);
    return (uint32_t)pb_unpack_word(&key.bytes);
}

static void *open_expander(const void *faulty_node, pb_context *ctx)
{
    (void)ctx;
    return (void *)faulty_node;
}

static void close_expander(void *expander, pb_context *ctx)
{
    (void)expander;
    (void)ctx;
}

static bool expand(pb_draft *draft, uint64_t *steps, void *faulty_node, const pb_expansion *from,
                   pb_context *ctx)
{
    move moves[MOST_MOVES];
    size_t count = list_moves(moves, node_of(from->key));
    *steps += STEPS_EACH;
    for (size_t i = 0; i < count; i++) {
        size_t start = draft->keys.count;
        const fmpz one = 1;
        pb_transition transition = {&one, &moves[i].denominator, moves[i].increments,
                                    moves[i].increment_count};
        if (!pb_pack_word(&draft->keys, 0, ctx) ||
            !pb_pack_word(&draft->keys, moves[i].target, ctx) ||
            !pb_draft_add_edge(draft, start, &transition, ctx))
            return false;
    }
    return node_of(from->key) != *(const int64_t *)faulty_node &&
           pb_draft_finish_row(draft, count ? PB_STATE_CHANCE : PB_STATE_END, ctx);
}

static bool explore(pb_exploration *result, int64_t faulty_node, unsigned threads, pb_context *ctx)
{
    const uint8_t start[] = {0, 0};
    pb_process process = {&faulty_node, 1,  {start, sizeof start}, open_expander, close_expander,
                          expand,       {0}};
    ctx->limits.threads = threads;
    return pb_explore(result, &process, ctx);
}

typedef struct {
    uint32_t nodes[NODES], parents[NODES]; /* by state */
    size_t count;
} search;

static void search_breadth_first(search *s)
{
    bool seen[NODES] = {true};
    s->nodes[0] = 0;
    s->count = 1;
    for (uint32_t state = 0; state < s->count; state++) {
        move moves[MOST_MOVES];
        for (size_t i = 0, count = list_moves(moves, s->nodes[state]); i < count; i++) {
            if (seen[moves[i].target])
                continue;
            seen[moves[i].target] = true;
            s->parents[s->count] = state;
            s->nodes[s->count++] = moves[i].target;
        }
    }
}

/* Tells apart all the sums that two increments can make. */
static int64_t signature(const pb_increment *increments, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += *fmpq_numref(&increments[i].amount) * (increments[i].cell ? 10 : 1);
    return sum;
}

/* Each edge has the chance of all the moves with its target and update, and so no two are alike. */
static void check_edges(const pb_chain *chain, const search *s, pb_state state)
{
    move moves[MOST_MOVES];
    size_t count = list_moves(moves, s->nodes[state]), covered = 0;
    pb_edges edges = pb_chain_edges(chain, state);
    assert_int_equal(edges.row->kind, count ? PB_STATE_CHANCE : PB_STATE_END);
    for (size_t e = 0; e < edges.count; e++) {
        const size_t *first = chain->first_increment.items + edges.updates[e];
        int64_t update = signature(chain->increments.items + first[0], first[1] - first[0]);
        double chance = 0; /* exact, as a sum of few powers of two */
        for (size_t i = 0; i < count; i++) {
            if (moves[i].target == s->nodes[edges.targets[e]] &&
                signature(moves[i].increments, moves[i].increment_count) == update) {
                chance += 1 / (double)moves[i].denominator;
                covered++;
            }
        }
        assert_true(chance == (double)edges.weights[e] / (double)edges.row->total);
    }
    assert_int_equal(covered, count);
}

static void the_chain_is_the_same_with_any_threads(void **state)
{
    pb_context *ctx = *state;
    search s;
    search_breadth_first(&s);
    assert_true(s.count > NODES / 2);
    for (unsigned threads = 1; threads <= 9; threads += 4) {
        pb_exploration result;
        assert_ok(explore(&result, NO_NODE, threads, ctx), ctx);
        assert_int_equal(result.faulty, PB_NO_STATE);
        assert_int_equal(pb_chain_size(&result.chain), s.count);
        pb_state *parents = pb_exploration_parents(&result, (pb_state)s.count - 1, ctx);
        assert_ok(parents, ctx);
        for (pb_state k = 0; k < s.count; k++) {
            assert_int_equal(node_of(pb_keys_get(&result.keys, k)), s.nodes[k]);
            assert_true(k == 0 || parents[k] == s.parents[k]);
            check_edges(&result.chain, &s, k);
        }
        pb_free(parents, ctx);
        pb_exploration_clear(&result, ctx);
    }
}

static void a_fault_stops_at_its_own_state(void **state)
{
    pb_context *ctx = *state;
    search s;
    search_breadth_first(&s);
    const size_t faulty[] = {0, 5, s.count / 2, s.count - 1};
    for (size_t i = 0; i < 2 * PB_COUNT(faulty); i++) {
        pb_exploration result;
        assert_ok(explore(&result, s.nodes[faulty[i / 2]], i % 2 ? 4 : 1, ctx), ctx);
        assert_int_equal(result.faulty, faulty[i / 2]);
        assert_int_equal(pb_chain_size(&result.chain), faulty[i / 2]);
        pb_exploration_clear(&result, ctx);
    }
}

static void the_limit_on_states_is_exact(void **state)
{
    pb_context *ctx = *state;
    search s;
    search_breadth_first(&s);
    pb_exploration result;
    ctx->limits.states = s.count;
    assert_ok(explore(&result, NO_NODE, 3, ctx), ctx);
    pb_exploration_clear(&result, ctx);
    ctx->limits.states--;
    assert_false(explore(&result, NO_NODE, 3, ctx));
    assert_failure(ctx, PB_LIMIT_STATES, "--max-states");
    pb_exploration_clear(&result, ctx);
}

static void running_out_of_memory_leaks_none(void **state)
{
    pb_context *ctx = *state;
    for (uint64_t memory = 16; memory < 2000000; memory += memory / 2) {
        pb_exploration result;
        ctx->limits.memory = memory;
        assert_false(explore(&result, NO_NODE, 3, ctx));
        assert_failure(ctx, PB_LIMIT_MEMORY, "--max-memory");
        pb_exploration_clear(&result, ctx);
        assert_int_equal(ctx->memory, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_chain_is_the_same_with_any_threads),
        context_test(a_fault_stops_at_its_own_state),
        context_test(the_limit_on_states_is_exact),
        context_test(running_out_of_memory_leaks_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
