/* One run of engine/direct.c: the probability that has reached each state, and how often each
 * update has been made.
 *
 * For the variance of a query with factors there is a second *layer* of the same places. There each
 * run's probability is multiplied by what its increments have gained so far. */
#ifndef PB_ENGINE_FLOW_H
#define PB_ENGINE_FLOW_H

#include "chain/components.h"
#include "chain/law.h"
#include "chain/query.h"
#include "number/algebra.h"

typedef PB_VECTOR(uint32_t) pb_number_list;

/* A loop whose back edge is a turn. */
typedef struct {
    const pb_law *law;
    pb_number_list ends; /* the states at which a turn ends */
    pb_number_list body; /* the components with edges that a further turn can reach, in order */
    size_t edges;        /* of both */
} pb_turn_loop;

typedef struct {
    const pb_chain *chain;
    const pb_laws *laws;
    const pb_components *components; /* of the chain without the edges that start another turn */
    pb_arithmetic *arithmetic;
    pb_matrix chances; /* beside the chain's weights */
    bool *has_chances; /* by row */
    pb_matrix *rows;   /* by law */

    const pb_query *gainer; /* of the second layer, or NULL */
    pb_matrix gains;        /* by update */
    size_t layers, places;  /* the places of one layer: its states, and then its updates */

    pb_matrix masses; /* by layer and place */
    bool *has_mass;   /* or else it is 0 */
    pb_scalar_room visits, part, gained;
    uint64_t steps;
    double claimed; /* for the digits of masses and rows */
    pb_context *ctx;
} pb_flow;

/* With no mass anywhere. Clear it even if this fails. */
bool pb_flow_init(pb_flow *f, const pb_chain *chain, const pb_laws *laws,
                  const pb_components *components, const pb_query *gainer, pb_arithmetic *a,
                  pb_context *ctx);
void pb_flow_clear(pb_flow *f);

static inline const pb_law *pb_law_of(const pb_laws *laws, pb_state state)
{
    return laws->law_of[state] ? &laws->laws.items[laws->law_of[state] - 1] : NULL;
}

static inline bool pb_is_turn(const pb_laws *laws, pb_state state)
{
    return laws->law_of[state] && pb_law_of(laws, state)->kind == PB_LAW_TURN;
}

bool pb_flow_add(pb_flow *f, size_t place, const void *mass);

/* Sends a mass along one of the edges of a state, in any layer. */
bool pb_flow_along(pb_flow *f, size_t place, size_t edge, const void *mass);

/* Empties each of the components in turn into its successors. None is an ending or a turn. */
bool pb_flow_through(pb_flow *f, const pb_number_list *components);

/* turns.c. The loop's first turn has ended. This takes the others, and then the way out. */
bool pb_take_turns(pb_flow *f, const pb_turn_loop *loop);

#endif
