/* Minions of one attack differ only in health, and a search that does not ask which of them survive
 * may treat them as one kind. Several searches that each watch a few minions can therefore cost far
 * less than one that watches all. The plan decides only the cost, never the answer. */
#ifndef PB_BUILT_INS_FRENZY_PLAN_H
#define PB_BUILT_INS_FRENZY_PLAN_H

#include "built_ins/frenzy/board.h"

typedef struct {
    unsigned count;
    unsigned watched[PB_FRENZY_MAX_MINIONS]; /* by search: a set of minions; each is in one */
} pb_frenzy_plan;

/* The largest search comes first, so that a refusal comes early. */
bool pb_frenzy_make_plan(pb_frenzy_plan *plan, const pb_frenzy *frenzy, pb_context *ctx);

#endif
