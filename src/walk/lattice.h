/* A process as a walk on integer points. docs/walks.md defines the words.
 *
 * A *station* is a location of the outline at which a turn of a loop starts, or at which a run is
 * over. A *step* is one way through a turn. Its guards are linear, and at any point the steps whose
 * guards hold have probabilities that add up to 1. */
#ifndef PB_WALK_LATTICE_H
#define PB_WALK_LATTICE_H

#include "endless/outline.h"

enum { PB_AXES = 6, PB_MOST_STATIONS = 64, PB_MOST_GAINS = 8 };

/* An axis whose variable is not live at the station holds 0. */
typedef struct {
    int64_t at[PB_AXES];
} pb_point;

typedef struct {
    pb_point slope;
    int64_t offset;
} pb_affine;

/* What a step does. Steps that differ only in their guards share it. */
typedef struct {
    uint32_t source, target;
    pb_poly chance, gains[PB_MOST_GAINS]; /* constants */
    pb_affine image[PB_AXES];             /* a constant, plus or minus at most one axis */
} pb_effect;

typedef struct {
    uint32_t effect;
    pb_segment guards; /* each at least 0 */
    bool is_possible;  /* within the box of its source */
} pb_lattice_step;

typedef struct {
    pb_point low, high;
} pb_box;

typedef struct {
    uint32_t location;
    pb_location_kind kind;
    unsigned axes; /* a bit for each that is live */
    pb_segment steps;
} pb_lattice_station;

/* Station 0 has one step, the first, whose image is where a run starts. */
typedef struct {
    pb_outline outline;
    pb_lattice_station stations[PB_MOST_STATIONS];
    unsigned variables[PB_AXES];
    uint32_t cells[PB_MOST_GAINS]; /* of the accumulators */
    size_t station_count, axis_count, gain_count;
    PB_VECTOR(pb_effect) effects;
    PB_VECTOR(pb_lattice_step) steps;
    PB_VECTOR(pb_affine) guards;

    /* These are for bounds.c to set. */
    double length;     /* about the most turns of a run, without those that stay */
    double most_turns; /* a bound on the mean number of turns that are left, in any state */
    double extent;     /* a bound on every coordinate */
    double states;     /* an estimate */

    pb_point direction; /* of the rows */
    pb_context *ctx;
} pb_lattice;

/* The next three return false with no failure if the process is no such walk. */

/* Clear it even if this fails. It must not move. */
bool pb_lattice_init(pb_lattice *l, const pb_run *run, pb_context *ctx);
void pb_lattice_clear(pb_lattice *l);

/* bounds.c: proves that every run ends without an error, and marks the steps that are possible. */
bool pb_lattice_bound(pb_lattice *l);

/* Finds the direction in which the first turns spread out, if that is just one. */
bool pb_lattice_find_direction(pb_lattice *l);

/* The divisor is positive, and mostly 1. */
static inline int64_t pb_floor_quotient(int64_t x, int64_t y)
{
    return y == 1 ? x : x / y - (x % y < 0);
}

static inline int64_t pb_dot(const pb_point *a, const pb_point *b)
{
    int64_t sum = 0;
    for (size_t i = 0; i < PB_AXES; i++)
        sum += a->at[i] * b->at[i];
    return sum;
}

static inline int64_t pb_affine_at(const pb_affine *f, const pb_point *p)
{
    return pb_dot(&f->slope, p) + f->offset;
}

/* p + times * q. */
static inline pb_point pb_point_along(pb_point p, int64_t times, const pb_point *q)
{
    for (size_t i = 0; i < PB_AXES; i++)
        p.at[i] += times * q->at[i];
    return p;
}

static inline pb_point pb_effect_image(const pb_effect *e, const pb_point *p)
{
    pb_point image;
    for (size_t i = 0; i < PB_AXES; i++)
        image.at[i] = pb_affine_at(&e->image[i], p);
    return image;
}

static inline const pb_effect *pb_effect_of(const pb_lattice *l, const pb_lattice_step *step)
{
    return &l->effects.items[step->effect];
}

static inline bool pb_step_is_open(const pb_lattice *l, const pb_lattice_step *step,
                                   const pb_point *p)
{
    for (size_t i = 0; i < step->guards.count; i++)
        if (pb_affine_at(&l->guards.items[step->guards.first + i], p) < 0)
            return false;
    return true;
}

static inline bool pb_is_over(const pb_lattice *l, uint32_t station)
{
    return l->stations[station].kind != PB_AT_DRAW && l->stations[station].kind != PB_AT_ENTRY;
}

/* Whether a run is over there, and it does not matter at which point. */
static inline bool pb_is_sink(const pb_lattice *l, uint32_t station)
{
    return pb_is_over(l, station) && !l->stations[station].axes;
}

static inline const fmpq *pb_lattice_constant(const pb_lattice *l, pb_poly constant)
{
    return pb_poly_offset(&l->outline.classes.symbolic.path.polys, constant);
}

/* Whether the effect only adds a constant to this coordinate, or to all. */
bool pb_effect_shifts_axis(const pb_effect *e, size_t axis);
bool pb_effect_shifts(const pb_lattice *l, const pb_effect *e);

/* Whether it leaves station and point as they are. */
bool pb_effect_stays(const pb_lattice *l, const pb_effect *e);

#endif
