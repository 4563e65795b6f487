/* The chain of a slice. Slices that compute the same share one. */
#ifndef PB_PROBLEM_SUBCHAIN_H
#define PB_PROBLEM_SUBCHAIN_H

#include "engine/direct.h"
#include "engine/engine.h"
#include "model/transform/emit.h"
#include "problem/reduced/reducer.h"
#include "sweep/source.h"

/* A variant, and what is needed to go through its states. */
typedef struct {
    pb_variant variant;
    pb_run run;
} pb_variant_run;

typedef struct pb_subchain {
    uint32_t number;
    pb_exploration exploration;
    pb_laws laws;
    pb_engine *engine; /* one of these three, unless it could not be made */
    pb_direct *direct;
    pb_swept *swept;
    pb_variant_run *kept; /* for further sweeps */
    pb_source source;
    size_t query_count;

    PB_VECTOR(pb_state) endings;
    PB_VECTOR(pb_value) values; /* the slice's, for one ending after another */
    size_t value_count;

    fmpq *chances;   /* of the endings, if it is for a law */
    pb_site_law law; /* of its one value */
} pb_subchain;

typedef enum {
    PB_FOR_MEANS,   /* it may have laws */
    PB_FOR_SUPPORT, /* only those of draws, so its states can all occur */
    PB_FOR_ANY,     /* it has none, and is the engine's */
    PB_FOR_CHANCES, /* the same, and its endings get their exact probabilities */
} pb_purpose;

/* A slice that is ready to be explored. */
typedef struct {
    pb_purpose purpose;
    uint64_t accumulators;
    pb_site_slice slice;
    pb_site_order schedule;
} pb_slice_plan;

/* The network's effects join the roots, unless it is for chances. Clear it even if this fails. */
bool pb_plan_slice(pb_slice_plan *plan, pb_reduced *r, const pb_site_id *roots, size_t count,
                   size_t value_count, bool keeps_order);
void pb_slice_plan_clear(pb_slice_plan *plan, pb_context *ctx);

/* One that is for chances may come back without them, and with no failure. */
pb_subchain *pb_open_subchain(pb_reduced *r, const pb_slice_plan *plan);

/* Frees all but its number. */
void pb_subchain_clear(pb_subchain *chain, pb_context *ctx);
void pb_variant_run_free(pb_variant_run *kept, pb_context *ctx);

/* As pb_engine_ask. */
bool pb_subchain_ask(pb_subchain *chain, const pb_query *query, pb_context *ctx);

/* explore.c: fills in a new one. It fails at an error of the model. */
bool pb_explore_slice(pb_subchain *chain, pb_reduced *r, const pb_slice_plan *plan);

/* A site's value at each ending of a chain. That has either the site itself, or the few that it is
 * computed from, which other queries may share. */
typedef struct {
    pb_site_id site, cut[PB_MOST_ARGUMENTS];
    size_t count;
    bool is_alone; /* the chain has no increments */
    pb_slice_plan plan;
    pb_subchain *chain; /* at first, only if an earlier one will do */
} pb_valuation;

/* valuation.c. `others` are further roots. Set the plan's purpose and accumulators first, and clear
 * it even if this fails. */
bool pb_plan_valuation(pb_valuation *v, pb_reduced *r, const pb_site_list *others);

/* pb_rewrite_roots for a site that is the only root. Sites with the same cut share the work. */
bool pb_rewrite_alone(pb_site_id *site, pb_reduced *r);

/* The logarithm of its estimated steps. */
double pb_valuation_cost(const pb_valuation *v);

/* The value lasts until the visitor returns. */
typedef bool pb_ending_visitor(void *data, size_t ending, pb_value value, pb_calculator *calc);
bool pb_visit_endings(pb_valuation *v, pb_reduced *r, pb_ending_visitor *visit, void *data);

/* The network's `find_law`. */
bool pb_find_site_law(pb_site_law *law, void *reduced, pb_site_id site);

/* Applies the rewrites that need all of a query's roots at once. */
bool pb_rewrite_roots(pb_network *net, pb_site_id *roots, size_t count);

#endif
