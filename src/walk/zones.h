/* A *zone* is a set of effects: those that are open at one point, at a station and at the stations
 * that they lead to. Its *borders* are the other steps of those stations. As long as a run opens no
 * border, it does the same wherever it is. */
#ifndef PB_WALK_ZONES_H
#define PB_WALK_ZONES_H

#include "walk/lattice.h"

#define PB_ANY_RISE INT64_MAX

typedef struct {
    pb_affine guard;
    int64_t slope; /* along a row */
    int64_t rise;  /* the most in one turn, and at least 0 */
} pb_border_guard;

typedef struct {
    PB_VECTOR(pb_segment) steps;
    PB_VECTOR(pb_border_guard) guards;
} pb_borders;

typedef struct {
    PB_VECTOR(uint32_t) effects;
    bool is_uniform; /* all of them shift the point, or lead to a sink */
    pb_borders borders;
} pb_zone;

typedef struct {
    const pb_lattice *lattice;
    pb_keys keys;
    PB_VECTOR(pb_zone) zones;
    PB_VECTOR(uint32_t) open; /* scratch */
    /* By sink: the steps that a run must not open if it is to come there and gain nothing. */
    pb_borders fates[PB_MOST_STATIONS];
    uint64_t steps; /* for the caller to spend */
} pb_zones;

/* Clear them even if this fails. */
bool pb_zones_init(pb_zones *z, const pb_lattice *l);
void pb_zones_clear(pb_zones *z);

bool pb_find_zone(uint32_t *number, pb_zones *z, uint32_t station, const pb_point *point);

/* Of `count` points in a row: sets whether no run from the first can open a border within so many
 * turns, or ever for PB_ANY_RISE. Returns for how many points from the first on that is the same,
 * or fewer. */
size_t pb_clear_stretch(bool *is_clear, pb_zones *z, const pb_borders *b, int64_t turns,
                        const pb_point *first, size_t count);

#endif
