/* One case of a process, unrolled into a graph without cycles. A site is a value that is computed
 * or drawn once, from the values of earlier sites. Branches on chance have become selections, and
 * a loop that was not unrolled is one site: a region.
 *
 * A site with a guard is only carried out where that is true, and is 0 elsewhere. One that cannot
 * fail needs none, so equal ones are shared. Once a failure is recorded, every new site is 0. */
#ifndef PB_MODEL_NETWORK_H
#define PB_MODEL_NETWORK_H

#include "chain/keys.h"
#include "model/run/machine.h"
#include "model/transform/findings.h"

typedef uint32_t pb_site_id;
typedef PB_VECTOR(pb_site_id) pb_site_list;

typedef enum {
    PB_SITE_CONSTANT,
    PB_SITE_INSTRUCTION,
    PB_SITE_SELECTION,
    PB_SITE_REGION, /* detail: its number; the operands after the guard are its inputs */
    PB_SITE_RESULT, /* of the region in x; detail: which output, or after those the exit taken */
    PB_SITE_TALLY,  /* see pools.c */
} pb_site_kind;

/* The places of the operands. The target is what an instruction changes, and a selection takes x
 * or y by the truth of its target. */
enum { PB_GUARD, PB_TARGET, PB_X, PB_Y, PB_LISTED };

typedef struct {
    uint8_t kind, operation;
    bool draws : 1;     /* or decides */
    bool is_random : 1; /* it draws, or an earlier site that it depends on does */
    bool can_fail : 1;
    bool is_number : 1, is_chance : 1; /* it is sure to be a number; one in 0..1 */
    bool is_array : 1;                 /* it is sure to be one, even where a guard is false */
    bool may_be_unset : 1;
    bool is_checked : 1; /* it has been carried out in every run that the model would, unharmed */
    int32_t detail;
    uint32_t first, count; /* among the network's operands */
    const pb_node *origin;
    pb_site_id original;   /* the site that it was rewritten from, or itself */
    pb_site_id first_draw; /* the earliest that it depends on */
    pb_value value;        /* a constant's, or else the term that stands for it in a machine */

    int64_t low;      /* the bounds of an array, where its guard is true, */
    int32_t length;   /* or -1 if they are not known */
    pb_site_id shape; /* a constant with the same bounds at all levels, or 0 */

    /* These only serve estimates. */
    float least, most; /* of its integers; infinite if there are other numbers */
    float cells;       /* of an array with known bounds, at all its levels */
    float item_bits;   /* of a list: the logarithm of how many different items it may have */
    float bits;        /* the logarithm of how many values it may take */
} pb_site;

/* A stretch of the model's code that is kept whole. */
typedef struct {
    uint32_t first, end, entry;
    PB_VECTOR(pb_register) inputs, outputs;
    PB_VECTOR(uint32_t) exits;
    bool draws, decides, observes, may_not_end;
    uint64_t accumulators; /* that it adds to, a bit for each number modulo 64 */
} pb_region;

/* Constant lists: a site's possible values in rising order, their integer weights, and for each the
 * chance of it or more. */
typedef struct {
    pb_site_id values, weights, tails;
} pb_site_law;

typedef struct pb_network {
    const pb_program *program;
    const pb_machine *prelude;
    pb_calculator *calc; /* whose heap has the constants */
    bool *is_late;       /* by instruction: it may run from the first draw on */
    uint32_t *caps;      /* by instruction; see pb_find_caps */
    PB_VECTOR(pb_site) sites;
    pb_site_list operands;
    pb_site_list scratch;       /* always empty: only its room is used */
    PB_VECTOR(uint32_t) visits; /* by site, while a slice is made */
    PB_VECTOR(pb_region) regions;
    bool has_decisions, has_pools, has_urns, may_join;

    pb_site_list effects; /* every slice has them: they discard runs, or may keep them for ever */
    pb_site_list obligations; /* they can fail, so they have to be checked */

    pb_keys names; /* of shared sites, and of results that are remembered */
    pb_site_list named;
    pb_bytes name;

    pb_findings findings;
    /* The law of a site by itself. It has no values if that is out of reach. */
    bool (*find_law)(pb_site_law *law, void *self, pb_site_id site);
    void *self;
    pb_context *ctx;
} pb_network;

void pb_network_clear(pb_network *net);

/* A reduction that cannot go on fails like this, and the planner takes another route. */
bool pb_decline(pb_context *ctx);

/* Valid until the next site is added. */
static inline pb_site *pb_site_at(const pb_network *net, pb_site_id id)
{
    return &net->sites.items[id];
}

static inline pb_site_id pb_operand_of(const pb_network *net, pb_site_id id, size_t place)
{
    return place < pb_site_at(net, id)->count
               ? net->operands.items[pb_site_at(net, id)->first + place]
               : 0;
}

static inline bool pb_site_is(const pb_network *net, pb_site_id id, pb_operation operation)
{
    return pb_site_at(net, id)->kind == PB_SITE_INSTRUCTION &&
           pb_site_at(net, id)->operation == operation;
}

/* PB_UNSET unless it is a constant. */
static inline pb_value pb_constant_of(const pb_network *net, pb_site_id id)
{
    return pb_site_at(net, id)->kind == PB_SITE_CONSTANT ? pb_site_at(net, id)->value : PB_UNSET;
}

/* Of the pattern it takes the kind, operation, detail, origin, `original` if that is set, and what
 * it promises: `is_number`, `may_be_unset`, `shape`, and for a tally the estimates. */
pb_site_id pb_add_site(pb_network *net, pb_site pattern, const pb_site_id *operands, size_t count);

/* The same site on the operands in `net->scratch`. */
pb_site_id pb_rebuild_site(pb_network *net, pb_site_id id);

/* A value that may be or hold terms that stand for sites. */
pb_site_id pb_site_of(pb_network *net, pb_value value);
bool pb_holds_site(pb_value value);

/* These constants are shared with all equal ones. The last takes over the array. */
pb_site_id pb_integer_site(pb_network *net, int64_t number);
pb_site_id pb_fraction_site(pb_network *net, const fmpq_t number);
pb_site_id pb_table_site(pb_network *net, pb_object *array);

/* On operands that are sure to suit the operation, unless there is a guard. */
pb_site_id pb_operate(pb_network *net, const pb_node *origin, pb_operation operation, pb_site_id x,
                      pb_site_id y);
pb_site_id pb_compare_sites(pb_network *net, const pb_node *origin, int orders, pb_site_id x,
                            pb_site_id y);
pb_site_id pb_select(pb_network *net, const pb_node *origin, pb_site_id condition, pb_site_id x,
                     pb_site_id y);

/* Where either may be 0 for a condition that always holds. */
pb_site_id pb_both(pb_network *net, const pb_node *origin, pb_site_id one, pb_site_id other);

/* The place where a result is remembered, which is 0 at first. Valid until the next call. */
pb_site_id *pb_remembered(pb_network *net, uint32_t question, uint64_t subject, uint64_t detail);
enum { PB_OF_ARRAY = 64, PB_OF_CELL, PB_OF_LAW, PB_OF_CUT, PB_OF_REWRITE };

/* facts.c: fills in the rest of a site whose operands are these. */
void pb_find_facts(pb_site *site, const pb_network *net, const pb_site_id *operands);

/* arrays.c. A cell at a constant index, without the rest of its array where that can be done. */
pb_site_id pb_cell_site(pb_network *net, pb_site_id array, pb_site_id index, bool is_number);

/* For estimates: whether its cells have sites, or had them until its last few changes. */
bool pb_is_read_by_cells(pb_network *net, pb_site_id array);
pb_site_id pb_shape_site(pb_network *net, pb_site_id array);

/* Whether it is a sorted list of a known length that was made from sites. */
static inline bool pb_is_pool(const pb_network *net, pb_site_id site)
{
    return (pb_site_is(net, site, PB_OP_INSERT) || pb_site_is(net, site, PB_OP_SORT)) &&
           pb_site_at(net, site)->is_array && pb_site_at(net, site)->length >= 0;
}

/* Appends the items of a pool, in any order. False if it is none. */
bool pb_list_pool(pb_site_list *items, pb_network *net, pb_site_id pool);

#endif
