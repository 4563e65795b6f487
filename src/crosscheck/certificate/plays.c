/* The engine gives the values. Each ranking is then found by giving the next number to any state
 * that meets its condition with it. */
#include "crosscheck/certificate/plays.h"

typedef struct {
    pb_plays *table;
    pb_state_graph *graph;
    const pb_query *query;
    int8_t *signs; /* by edge: of its worth less the value of its state */
    uint32_t next_progress, next_escape, next_height, next_growing;
    bool ignores_progress;
} ranker;

/* An edge, and the two states that it joins. */
typedef struct {
    const pb_play *from, *to;
    pb_standing standing; /* of the target */
    bool is_alike;        /* the two have the same standing */
    int sign;
} joint;

typedef bool joint_test(joint edge, const ranker *r);

static pb_game_role role_of(const ranker *r, pb_state state)
{
    return pb_role_of(pb_chain_row(r->graph->chain, state)->kind, pb_query_leader(r->query));
}

static uint32_t edge_count(const ranker *r, pb_state state)
{
    return pb_chain_row(r->graph->chain, state)->edge_count;
}

static joint joint_of(const ranker *r, pb_state state, uint32_t edge)
{
    const uint8_t *standings = r->table->solution.standings;
    size_t index = r->graph->chain->first_edge.items[state] + edge;
    pb_state target = r->graph->chain->targets.items[index];
    return (joint){&r->table->plays[state], &r->table->plays[target], standings[target],
                   standings[target] == standings[state], r->signs[index]};
}

/* The first edge for which the test gives `wanted`, or the number of edges. */
static uint32_t find_edge(const ranker *r, pb_state state, joint_test *test, bool wanted)
{
    uint32_t edge = 0;
    while (edge < edge_count(r, state) && test(joint_of(r, state, edge), r) != wanted)
        edge++;
    return edge;
}

static bool some(const ranker *r, pb_state state, joint_test *test)
{
    return find_edge(r, state, test, true) < edge_count(r, state);
}

static bool all(const ranker *r, pb_state state, joint_test *test)
{
    return find_edge(r, state, test, false) == edge_count(r, state);
}

/* Like `some`, and makes that edge the played one. */
static bool play(const ranker *r, pb_state state, joint_test *test)
{
    uint32_t edge = find_edge(r, state, test, true);
    if (edge < edge_count(r, state))
        r->table->solution.strategy[state] = edge;
    return edge < edge_count(r, state);
}

#define JOINT_TEST(name, condition)               \
    static bool name(joint edge, const ranker *r) \
    {                                             \
        (void)r;                                  \
        return condition;                         \
    }

JOINT_TEST(is_level, edge.is_alike &&edge.sign == 0)
JOINT_TEST(advances, edge.is_alike &&edge.to->progress < edge.from->progress)
JOINT_TEST(advances_level, is_level(edge, r) && advances(edge, r))
JOINT_TEST(does_not_stall, !is_level(edge, r) || advances(edge, r))
JOINT_TEST(escapes, edge.standing != PB_STANDING_ENDLESS && edge.to->escape < edge.from->escape)
JOINT_TEST(sinks, edge.is_alike &&edge.to->height < edge.from->height)
JOINT_TEST(stays_low, edge.is_alike &&edge.to->height <= edge.from->height)
JOINT_TEST(does_not_climb, !is_level(edge, r) || stays_low(edge, r))
JOINT_TEST(is_calm, is_level(edge, r) && stays_low(edge, r))
JOINT_TEST(stirs, r->ignores_progress || does_not_stall(edge, r))
JOINT_TEST(grows, sinks(edge, r) || (stays_low(edge, r) && edge.sign >= 0 && stirs(edge, r)))

static pb_standing standing_of(const ranker *r, pb_state state)
{
    return r->table->solution.standings[state];
}

/* Condition 13. */
static bool makes_progress(const ranker *r, pb_state state)
{
    pb_game_role role = role_of(r, state);
    if (!edge_count(r, state) ||
        (r->query->statistic == PB_PROBABILITY && fmpq_is_zero(&r->table->values.numbers[state])))
        return true;
    return role == PB_ROLE_LEADER  ? play(r, state, advances_level)
           : role == PB_ROLE_RIVAL ? all(r, state, does_not_stall)
                                   : some(r, state, advances);
}

/* Conditions 15 and 16. */
static bool keeps_height(const ranker *r, pb_state state)
{
    pb_game_role role = role_of(r, state);
    if (role == PB_ROLE_CHANCE && some(r, state, sinks))
        return true;
    switch (standing_of(r, state)) {
    case PB_STANDING_FINITE:
        if (role == PB_ROLE_RIVAL)
            return stays_low(joint_of(r, state, r->table->solution.strategy[state]), r);
        return all(r, state, role == PB_ROLE_LEADER ? does_not_climb : is_calm);
    case PB_STANDING_ENDLESS:
        return (role == PB_ROLE_RIVAL ? play : all)(r, state, stays_low);
    default:
        if (role != PB_ROLE_CHANCE)
            return (role == PB_ROLE_LEADER ? play : all)(r, state, grows);
        return r->table->plays[state].is_balanced && all(r, state, stays_low) &&
               some(r, state, stirs);
    }
}

/* Gives an unranked state the next number if the condition then holds. */
static bool try_rank(uint32_t *rank, uint32_t *next, const ranker *r, pb_state state,
                     bool condition(const ranker *, pb_state))
{
    if (*rank != PB_UNRANKED)
        return false;
    *rank = *next;
    bool holds = condition(r, state);
    *next += holds;
    *rank = holds ? *rank : PB_UNRANKED;
    return holds;
}

static bool rank_progress(void *data, pb_state state)
{
    ranker *r = data;
    return standing_of(r, state) == PB_STANDING_FINITE &&
           try_rank(&r->table->plays[state].progress, &r->next_progress, r, state, makes_progress);
}

/* Condition 14. */
static bool has_escape(const ranker *r, pb_state state)
{
    return role_of(r, state) == PB_ROLE_RIVAL || !edge_count(r, state) ? all(r, state, escapes)
                                                                       : some(r, state, escapes);
}

static bool rank_escape(void *data, pb_state state)
{
    ranker *r = data;
    return standing_of(r, state) != PB_STANDING_ENDLESS &&
           try_rank(&r->table->plays[state].escape, &r->next_escape, r, state, has_escape);
}

static bool rank_height(void *data, pb_state state)
{
    ranker *r = data;
    return try_rank(&r->table->plays[state].height, &r->next_height, r, state, keeps_height);
}

/* States that hold each other up share a height. They are on trial while it is the next one. */
static bool is_on_trial(const ranker *r, pb_state state)
{
    return r->table->plays[state].height == r->next_height;
}

static bool drop_from_layer(void *data, pb_state state)
{
    ranker *r = data;
    if (!is_on_trial(r, state) || keeps_height(r, state))
        return false;
    r->table->plays[state].height = PB_UNRANKED;
    return true;
}

static bool is_growing_on_trial(const ranker *r, pb_state state)
{
    return is_on_trial(r, state) && standing_of(r, state) == PB_STANDING_BOUNDLESS;
}

static bool rank_growing(void *data, pb_state state)
{
    ranker *r = data;
    return is_growing_on_trial(r, state) &&
           try_rank(&r->table->plays[state].progress, &r->next_growing, r, state, keeps_height);
}

/* Drops the states that cannot stay in the layer, then the boundless ones that stall in it. */
static bool thin_layer(bool *has_stalled, ranker *r, size_t component, pb_context *ctx)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, &r->graph->components, component);
    r->ignores_progress = true;
    bool ok = pb_state_graph_settle(r->graph, component, drop_from_layer, r, ctx);
    r->ignores_progress = *has_stalled = false;
    r->next_growing = 0;
    for (size_t i = 0; i < size; i++)
        if (is_growing_on_trial(r, states[i]))
            r->table->plays[states[i]].progress = PB_UNRANKED;
    ok = ok && pb_state_graph_settle(r->graph, component, rank_growing, r, ctx);
    for (size_t i = 0; i < size; i++) {
        pb_play *ranks = &r->table->plays[states[i]];
        if (is_growing_on_trial(r, states[i]) && ranks->progress == PB_UNRANKED) {
            ranks->height = PB_UNRANKED;
            *has_stalled = true;
        }
    }
    return ok && pb_spend(ctx, 8 * size);
}

/* Returns how many of the component's states had the first height, and now have the second. */
static size_t move_heights(ranker *r, size_t component, uint32_t from, uint32_t to)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, &r->graph->components, component), moved = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t *height = &r->table->plays[states[i]].height;
        moved += *height == from;
        *height = *height == from ? to : *height;
    }
    return moved;
}

static bool refuse(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_INTERNAL, "the game's values cannot be shown to be optimal");
}

static bool rank_heights(ranker *r, size_t component, pb_context *ctx)
{
    while (pb_state_graph_settle(r->graph, component, rank_height, r, ctx)) {
        if (!move_heights(r, component, PB_UNRANKED, r->next_height))
            return true;
        for (bool has_stalled = true; has_stalled;)
            if (!thin_layer(&has_stalled, r, component, ctx))
                return false;
        if (!move_heights(r, component, r->next_height, r->next_height))
            return refuse(ctx);
        r->next_height++;
    }
    return false;
}

static bool compare_edges(ranker *r, pb_state state, pb_context *ctx)
{
    const pb_chain *chain = r->graph->chain;
    const fmpq *values = r->table->values.numbers;
    pb_edges edges = pb_chain_edges(chain, state);
    bool is_chance = role_of(r, state) == PB_ROLE_CHANCE;
    bool needs_mean = is_chance && standing_of(r, state) == PB_STANDING_BOUNDLESS;
    fmpq_t worth, sum;
    fmpq_init(worth);
    fmpq_init(sum);
    for (size_t k = 0; k < edges.count; k++) {
        pb_query_increment(worth, r->query, chain, edges.updates[k]);
        (pb_query_is_negated(r->query) ? fmpq_sub : fmpq_add)(worth, &values[edges.targets[k]],
                                                              worth);
        int order = fmpq_cmp(worth, &values[state]);
        r->signs[chain->first_edge.items[state] + k] = (int8_t)((order > 0) - (order < 0));
        if (needs_mean) {
            fmpq_mul_fmpz(worth, worth, &edges.weights[k]);
            fmpq_add(sum, sum, worth);
        }
    }
    if (needs_mean)
        fmpq_div_fmpz(sum, sum, &edges.row->total);
    r->table->plays[state] = (pb_play){PB_UNRANKED, PB_UNRANKED, PB_UNRANKED,
                                       needs_mean && fmpq_equal(sum, &values[state])};
    fmpq_clear(worth);
    fmpq_clear(sum);
    /* The rival's edge for an expectation is the engine's, which allows no fair gamble. */
    if (!is_chance && r->query->statistic == PB_PROBABILITY)
        play(r, state, is_level);
    return pb_spend(ctx, edges.count * (16 + fmpz_size(fmpq_denref(&values[state]))));
}

static bool rank_component(ranker *r, size_t component, pb_context *ctx)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, &r->graph->components, component);
    bool is_expectation = r->query->statistic != PB_PROBABILITY;
    if (!pb_state_graph_settle(r->graph, component, rank_progress, r, ctx) ||
        (is_expectation && !(pb_state_graph_settle(r->graph, component, rank_escape, r, ctx) &&
                             rank_heights(r, component, ctx))))
        return false;
    for (size_t i = 0; i < size; i++) {
        pb_play *ranks = &r->table->plays[states[i]];
        pb_standing standing = standing_of(r, states[i]);
        if ((standing == PB_STANDING_FINITE && ranks->progress == PB_UNRANKED) ||
            (is_expectation && standing != PB_STANDING_ENDLESS && ranks->escape == PB_UNRANKED))
            return refuse(ctx);
        /* What is left is alone at its depth, where progress is not looked at. */
        ranks->progress = ranks->progress == PB_UNRANKED ? 0 : ranks->progress;
    }
    return true;
}

static bool keep_value(void *table, pb_state state, const fmpz_t numerator,
                       const fmpz_t denominator, pb_context *ctx)
{
    return pb_state_table_set(table, state, numerator, denominator, ctx);
}

bool pb_tabulate_plays(pb_plays *table, pb_state_graph *graph, const pb_query *query,
                       pb_context *ctx)
{
    const pb_chain *chain = graph->chain;
    size_t size = pb_chain_size(chain);
    *table = (pb_plays){.solution = {.standings = PB_NEW(uint8_t, size, ctx),
                                     .strategy = PB_NEW(uint32_t, size, ctx),
                                     .keep = keep_value,
                                     .data = &table->values},
                        .plays = PB_NEW(pb_play, size, ctx)};
    ranker r = {table, graph, query, .signs = PB_NEW(int8_t, chain->targets.count, ctx)};
    bool ok = !pb_failed(ctx) && pb_state_table_init(&table->values, size, ctx) &&
              pb_game_solve_all(&table->solution, chain, &graph->components, query, ctx);
    for (pb_state state = 0; ok && state < size; state++)
        ok = compare_edges(&r, state, ctx);
    for (size_t component = 0; ok && component < graph->components.count; component++)
        ok = rank_component(&r, component, ctx);
    pb_free(r.signs, ctx);
    return ok;
}

void pb_plays_clear(pb_plays *table, pb_context *ctx)
{
    pb_state_table_clear(&table->values, ctx);
    PB_FREE_EACH(ctx, table->solution.standings, table->solution.strategy, table->plays);
}
