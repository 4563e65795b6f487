/* The rewrites of a network. Each puts other sites in the place of the roots, with the same joint
 * law, and each file starts with its condition of soundness. None is for a model with decisions.
 * The roots must include the network's effects. */
#ifndef PB_MODEL_INDEPENDENCE_H
#define PB_MODEL_INDEPENDENCE_H

#include "model/transform/network.h"

/* urns.c: items that nothing tells apart become equal. */
bool pb_coarsen_urns(pb_network *net, pb_site_id *roots, size_t count);

/* shuffles.c: items that are dealt and never looked at stay in the list. */
bool pb_skip_unseen_picks(pb_network *net, pb_site_id *roots, size_t count);

/* joins.c: wide draws that are only added or compared become one. */
bool pb_join_draws(pb_network *net, pb_site_id *roots, size_t count);

/* pools.c: what is read from a sorted pool becomes a function of tallies. */
bool pb_tally_pools(pb_network *net, pb_site_id *roots, size_t count);

/* tallies.c: those become draws. This is for each slice that is to be explored. */
bool pb_draw_tallies(pb_network *net, pb_site_id *roots, size_t count);

/* How many of `dice` independent draws from the law are at least its value number `face`, from 0.
 * `group` is a site that stands for just these draws. */
pb_site_id pb_tally_site(pb_network *net, pb_site_id group, pb_site_law law, int64_t dice,
                         size_t face, int64_t cap);

/* parts.c: an independent part becomes one draw. */
bool pb_replace_parts(pb_network *net, pb_site_id *roots, size_t count);

#endif
