/* A number as a sum of other sites with constant factors. */
#ifndef PB_MODEL_SUMS_H
#define PB_MODEL_SUMS_H

#include "model/transform/network.h"

typedef struct {
    pb_site_id site;
    fmpq factor;
} pb_site_term;

typedef struct {
    pb_network *net;
    fmpq constant;
    PB_VECTOR(pb_site_term) terms;
} pb_site_sum;

static inline pb_site_sum pb_empty_sum(pb_network *net)
{
    return (pb_site_sum){net, .constant = {0, 1}};
}

void pb_site_sum_clear(pb_site_sum *sum);
bool pb_add_term(pb_site_sum *sum, pb_site_id site, const fmpq_t factor);

/* Whether the site is itself a sum of its operands with constant factors. */
bool pb_is_linear(const pb_network *net, pb_site_id site);

/* Takes the terms apart until none is linear or constant. They then differ, are in the order of
 * their sites, and have factors other than 0. For a mean, a draw with a known one becomes that. */
bool pb_expand_sum(pb_site_sum *sum, bool for_mean);

/* factor * site, and the whole sum, as sites. */
pb_site_id pb_term_site(pb_network *net, const pb_site_term *term);
pb_site_id pb_sum_site(const pb_site_sum *sum, const pb_node *origin);

#endif
