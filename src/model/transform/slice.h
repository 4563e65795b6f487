/* The sites that some roots depend on. A member is a site's number within the slice. */
#ifndef PB_MODEL_SLICE_H
#define PB_MODEL_SLICE_H

#include "model/transform/network.h"

#define PB_NO_MEMBER UINT32_MAX

typedef struct {
    pb_site_id site;
    uint32_t first, count; /* among the operands; none for a leaf */
    uint32_t start;        /* the members from here up to it were first reached through it */
    uint32_t uses;         /* as an operand or as a root */
} pb_member;

/* Members come after their operands, depth first. Constants are left out. */
typedef struct {
    pb_network *net;
    PB_VECTOR(pb_member) members;
    PB_VECTOR(uint32_t) operands, roots; /* members, or PB_NO_MEMBER */
    size_t value_count; /* the first roots, whose values are wanted; the rest only have to run */
    bool is_for_errors; /* so those that are regions have to compute all their results */
} pb_site_slice;

/* It does not go past the leaves. Clear it even if this fails. */
bool pb_slice_init(pb_site_slice *s, pb_network *net, const pb_site_id *roots, size_t root_count,
                   const pb_site_id *leaves, size_t leaf_count);
void pb_slice_clear(pb_site_slice *s);

static inline const pb_site *pb_member_site(const pb_site_slice *s, uint32_t member)
{
    return pb_site_at(s->net, s->members.items[member].site);
}

static inline uint32_t pb_member_operand(const pb_site_slice *s, uint32_t member, size_t place)
{
    const pb_member *m = &s->members.items[member];
    return place < m->count ? s->operands.items[m->first + place] : PB_NO_MEMBER;
}

/* Sets, by member, how many times its value is needed. */
void pb_count_uses(uint32_t *uses, const pb_site_slice *s);

/* For a rewrite. `images` has a site for each member, and 0 for those that are still to be made
 * from the images of their operands. */
pb_site_id pb_image(const pb_site_slice *s, pb_site_id *images, uint32_t member);

/* Makes the image of every member, and puts those of the roots in `roots`. */
bool pb_take_images(pb_site_id *roots, const pb_site_slice *s, pb_site_id *images);

/* Flags, in a new array, each random member that is a module: what it depends on is used by nothing
 * else in the slice. */
bool *pb_find_modules(const pb_site_slice *s);

/* The members that a member is a function of, if those are at most two of the sources. */
typedef struct {
    uint32_t sources[2];
    uint32_t count; /* more than 2 if it depends on more, or on anything else that is random */
} pb_support;

/* In a new array. */
pb_support *pb_find_supports(const pb_site_slice *s, const bool *is_source);

/* schedule.c. An order in which to carry out the members, and the logarithm of its estimated cost.
 */
typedef struct {
    uint32_t *order;
    double cost;
    uint32_t folded; /* a draw that this order is much cheaper for moving, or PB_NO_MEMBER */
} pb_site_order;

/* The best of several orders, or else that of the model. The caller frees the order. */
bool pb_find_schedule(pb_site_order *schedule, const pb_site_slice *s, bool keeps_order);

/* The logarithm of a sum, from those of its terms. */
double pb_add_costs(double one, double other);

#endif
