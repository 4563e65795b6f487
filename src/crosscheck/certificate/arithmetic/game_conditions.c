/* The conditions on a query with decisions. proofs/games.md, "Certificates", says why they
 * suffice. */
#include "crosscheck/certificate/arithmetic/conditions.h"

/* Whether a property holds of some, of all, and of the played one of a state's edges. */
typedef struct {
    bool some, all, played;
} tally;

/* What the conditions ask about each edge. */
enum {
    TO_ENDLESS,
    IS_ALIKE, /* leads to a state of the same sort */
    IS_LEVEL,
    WORTH_MORE,
    WORTH_LESS,
    LOWERS_PROGRESS,
    STALLS, /* is level, and does not lower the progress */
    LOWERS_ESCAPE,
    LOWERS_HEIGHT, /* or the depth, as does the next */
    KEEPS_LOW,
    CLIMBS, /* is level, and raises the height */
    GROWS,  /* is as condition 16 wants a boundless decision's */
    PROPERTIES,
};

typedef enum { CHANCE, LEADER, RIVAL } role;

static bool is_negated(const pb_claimed_query *query)
{
    return query->statistic == PB_CLAIM_EXPECT && query->goal == PB_CLAIM_MIN;
}

static role role_of(const pb_claimed_state *state, const pb_claimed_query *query)
{
    bool oppose_leads = query->statistic == PB_CLAIM_PROB && query->goal == PB_CLAIM_MIN;
    if (state->kind == PB_CLAIM_CHANCE)
        return CHANCE;
    return (state->kind == PB_CLAIM_OPPOSE) == oppose_leads ? LEADER : RIVAL;
}

/* Also leaves the weighted sum of the edges' worth in c->sum. */
static void survey(tally *edges, pb_certificate *c, const pb_claimed_query *query, size_t index)
{
    const pb_claimed_case *k = &c->current;
    const pb_claimed_state *state = &k->states.items[index];
    const pb_claimed_play *from = &k->plays.items[index];
    for (size_t p = 0; p < PROPERTIES; p++)
        edges[p] = (tally){.all = true};
    mpq_set_ui(c->sum, 0, 1);
    for (size_t e = state->edges.first; e < state->edges.end; e++) {
        const pb_claimed_edge *edge = &k->edges.items[e];
        const pb_claimed_play *to = &k->plays.items[edge->target];
        pb_claimed_increment(c, query, edge);
        (is_negated(query) ? mpq_sub : mpq_add)(c->worth, &k->values.items[edge->target],
                                                c->increment);
        if (state->kind == PB_CLAIM_CHANCE)
            pb_add_weighted(c, edge, c->worth);
        else
            pb_scanner_spend(&c->scanner, PROPERTIES + pb_limbs_of(c->worth));
        int order = mpq_cmp(c->worth, &k->values.items[index]);
        bool alike = to->sort == from->sort, level = alike && order == 0;
        bool stalls = level && to->progress >= from->progress;
        bool sinks = alike && to->height < from->height, low = alike && to->height <= from->height;
        const bool holds[PROPERTIES] = {
            [TO_ENDLESS] = to->sort == PB_CLAIM_ENDLESS,
            [IS_ALIKE] = alike,
            [IS_LEVEL] = level,
            [WORTH_MORE] = to->sort == PB_CLAIM_BOUNDLESS || (alike && order > 0),
            [WORTH_LESS] = to->sort == PB_CLAIM_ENDLESS || (alike && order < 0),
            [LOWERS_PROGRESS] = alike && to->progress < from->progress,
            [STALLS] = stalls,
            [LOWERS_ESCAPE] = to->sort != PB_CLAIM_ENDLESS && to->escape < from->escape,
            [LOWERS_HEIGHT] = sinks,
            [KEEPS_LOW] = low,
            [CLIMBS] = level && !low,
            [GROWS] = sinks || (low && order >= 0 && !stalls)};
        for (size_t p = 0; p < PROPERTIES; p++) {
            edges[p].some |= holds[p];
            edges[p].all &= holds[p];
            edges[p].played |= holds[p] && e == state->edges.first + from->edge;
        }
    }
}

static bool is_optimal(const tally *edges, role who)
{
    return edges[IS_LEVEL].played && !edges[who == LEADER ? WORTH_MORE : WORTH_LESS].some;
}

static bool makes_progress(const tally *edges, role who)
{
    return who == LEADER  ? edges[LOWERS_PROGRESS].played
           : who == RIVAL ? !edges[STALLS].some
                          : edges[LOWERS_PROGRESS].some;
}

static bool allows_no_gamble(const tally *edges, role who)
{
    if (who == CHANCE)
        return edges[LOWERS_HEIGHT].some || (edges[IS_LEVEL].all && edges[KEEPS_LOW].all);
    return who == LEADER ? !edges[CLIMBS].some : !edges[CLIMBS].played;
}

static bool stays_endless(const tally *edges, role who)
{
    return who == RIVAL ? edges[KEEPS_LOW].played
                        : edges[KEEPS_LOW].all || (who == CHANCE && edges[LOWERS_HEIGHT].some);
}

static bool has_escape(const tally *edges, role who)
{
    return who == RIVAL ? edges[LOWERS_ESCAPE].all
                        : edges[LOWERS_ESCAPE].some && (who == LEADER || !edges[TO_ENDLESS].some);
}

static bool keeps_growing(const tally *edges, role who, bool is_mean)
{
    if (who == CHANCE)
        return edges[LOWERS_HEIGHT].some || (edges[KEEPS_LOW].all && is_mean && !edges[STALLS].all);
    return who == LEADER ? edges[GROWS].played : edges[GROWS].all;
}

/* Whether `value` is `number`, as the leader sees that. */
static bool stands_for(pb_certificate *c, const pb_claimed_query *query, mpq_srcptr value,
                       mpq_srcptr number)
{
    if (!number)
        return mpq_sgn(value) == 0;
    (is_negated(query) ? mpq_neg : mpq_set)(c->worth, number);
    return mpq_equal(value, c->worth);
}

static bool check_inner_state(pb_certificate *c, const pb_claimed_query *query, size_t index)
{
    const pb_claimed_state *state = &c->current.states.items[index];
    mpq_srcptr value = &c->current.values.items[index];
    role who = role_of(state, query);
    bool is_probability = query->statistic == PB_CLAIM_PROB;
    tally edges[PROPERTIES];
    survey(edges, c, query, index);
    pb_take_mean(c, state);
    bool is_mean = mpq_equal(c->sum, value);
    pb_claimed_sort sort = c->current.plays.items[index].sort;
    if (sort == PB_CLAIM_ENDLESS)
        return stays_endless(edges, who) ||
               pb_object_to_table(c, index, "it is not shown to be endless", 16);
    if (!is_probability && !has_escape(edges, who))
        return pb_object_to_table(c, index, "it has no escape", 14);
    if (sort == PB_CLAIM_BOUNDLESS)
        return keeps_growing(edges, who, is_mean) ||
               pb_object_to_table(c, index, "it is not shown to be boundless", 16);

    if (who == CHANCE && !(edges[IS_ALIKE].all && is_mean))
        return pb_object_to_table(c, index, "its value is not the mean of its edges", 12);
    if (who != CHANCE && !is_optimal(edges, who))
        return pb_object_to_table(c, index, "its value and edge are not the optimum", 12);
    if (is_probability && mpq_sgn(value) < 0)
        return pb_object_to_table(c, index, "its probability is negative", 12);
    if (!makes_progress(edges, who) && !(is_probability && mpq_sgn(value) == 0))
        return pb_object_to_table(c, index, "it makes no progress", 13);
    return is_probability || allows_no_gamble(edges, who) ||
           pb_object_to_table(c, index, "its height does not rule out a fair gamble", 15);
}

bool pb_check_claimed_game(pb_certificate *c, const pb_claimed_query *query)
{
    const pb_claimed_case *k = &c->current;
    for (uint32_t i = 0; i < k->states.count; i++) {
        if (k->states.items[i].kind != PB_CLAIM_END) {
            if (!check_inner_state(c, query, i))
                return false;
        } else if (k->plays.items[i].sort != PB_CLAIM_PLAY) {
            return pb_object_to_table(c, i, "an ending needs a `play` line", 16);
        } else if (!stands_for(c, query, &k->values.items[i],
                               pb_claimed_entry(k, query->endings, i))) {
            return pb_object_to_table(c, i, "its value is not its score", 12);
        }
    }
    return (k->plays.items[0].sort == PB_CLAIM_PLAY &&
            stands_for(c, query, &k->values.items[0], query->number)) ||
           pb_object_to_table(c, 0, "its value is not the query's number", 17);
}
