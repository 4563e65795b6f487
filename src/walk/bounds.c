/* Each station gets a box of points, such that every step from a box leads into its target's.
 *
 * A *clock* is an axis that is bounded, and that all steps on cycles shift one way or not at all.
 * Every run ends if each cycle moves some clock, other than a step that stays and can be escaped.
 */
#include <math.h>
#include <stdlib.h>

#include "walk/lattice.h"

#define UNBOUNDED (INT64_C(1) << 47)
#define WIDEST 0x1p46

enum { PROPAGATIONS = 2, NARROWINGS = 2, STEP_COST = 200 };

typedef struct {
    pb_box boxes[PB_MOST_STATIONS];
    uint64_t reached;
} box_list;

/* The largest value of k x, or INT64_MAX. */
static int64_t largest_term(int64_t k, const pb_box *box, size_t axis)
{
    int64_t end = k > 0 ? box->high.at[axis] : box->low.at[axis];
    return k && llabs(end) == UNBOUNDED ? INT64_MAX : k * end;
}

/* The same for the whole function, without one axis. */
static int64_t largest_value(const pb_affine *f, int sign, const pb_box *box, size_t without)
{
    int64_t sum = sign * f->offset;
    for (size_t i = 0; i < PB_AXES; i++) {
        int64_t term = i == without ? 0 : largest_term(sign * f->slope.at[i], box, i);
        if (term == INT64_MAX)
            return term;
        sum += term;
    }
    return sum;
}

/* An upper bound that is at least as high and can be stored. */
static int64_t storable(int64_t bound)
{
    return PB_MAX(PB_MIN(bound, UNBOUNDED), 1 - UNBOUNDED);
}

static bool meet_guard(pb_box *box, const pb_affine *guard)
{
    if (largest_value(guard, 1, box, PB_AXES) < 0)
        return false;
    for (size_t i = 0; i < PB_AXES; i++) {
        int64_t k = guard->slope.at[i], rest = largest_value(guard, 1, box, i);
        if (!k || rest == INT64_MAX)
            continue;
        int64_t bound = storable(pb_floor_quotient(rest, llabs(k)));
        if (k < 0)
            box->high.at[i] = PB_MIN(box->high.at[i], bound);
        else
            box->low.at[i] = PB_MAX(box->low.at[i], -bound);
    }
    return true;
}

/* False if the step is open nowhere in the box. */
static bool find_image(pb_box *image, const pb_lattice *l, const pb_lattice_step *step, pb_box box)
{
    for (size_t i = 0; i < (size_t)PROPAGATIONS * step->guards.count; i++)
        if (!meet_guard(&box, &l->guards.items[step->guards.first + i % step->guards.count]))
            return false;
    for (size_t i = 0; i < PB_AXES; i++) {
        const pb_affine *f = &pb_effect_of(l, step)->image[i];
        image->high.at[i] = storable(largest_value(f, 1, &box, PB_AXES));
        image->low.at[i] = -storable(largest_value(f, -1, &box, PB_AXES));
    }
    return true;
}

static void join(box_list *list, uint32_t station, const pb_box *other)
{
    pb_box *box = &list->boxes[station];
    if (!(list->reached >> station & 1))
        *box = *other;
    list->reached |= UINT64_C(1) << station;
    for (size_t i = 0; i < PB_AXES; i++) {
        box->low.at[i] = PB_MIN(box->low.at[i], other->low.at[i]);
        box->high.at[i] = PB_MAX(box->high.at[i], other->high.at[i]);
    }
}

static bool map_boxes(box_list *after, pb_lattice *l, const box_list *before)
{
    *after = (box_list){.reached = 1};
    for (size_t i = 0; i < l->steps.count; i++) {
        pb_lattice_step *step = &l->steps.items[i];
        const pb_effect *e = pb_effect_of(l, step);
        pb_box image;
        step->is_possible = before->reached >> e->source & 1 &&
                            find_image(&image, l, step, before->boxes[e->source]);
        if (step->is_possible)
            join(after, e->target, &image);
    }
    return pb_spend(l->ctx, STEP_COST * l->steps.count);
}

/* A bound that moves goes on to the next one that some step has by its guards alone. */
static bool widen(box_list *list, uint32_t station, const pb_box *wanted, const pb_box *stops,
                  size_t stop_count)
{
    if (!(list->reached >> station & 1)) {
        join(list, station, wanted);
        return true;
    }
    pb_box *box = &list->boxes[station], before = *box;
    for (size_t i = 0; i < PB_AXES; i++) {
        int64_t low = -UNBOUNDED, high = UNBOUNDED;
        for (const pb_box *stop = stops; stop < stops + stop_count; stop++) {
            if (stop->low.at[i] <= wanted->low.at[i])
                low = PB_MAX(low, stop->low.at[i]);
            if (stop->high.at[i] >= wanted->high.at[i])
                high = PB_MIN(high, stop->high.at[i]);
        }
        box->low.at[i] = wanted->low.at[i] < box->low.at[i] ? low : box->low.at[i];
        box->high.at[i] = wanted->high.at[i] > box->high.at[i] ? high : box->high.at[i];
    }
    return memcmp(box, &before, sizeof before) != 0;
}

static bool find_boxes(box_list *list, pb_lattice *l)
{
    pb_box everywhere, *stops = PB_NEW(pb_box, l->steps.count, l->ctx);
    size_t stop_count = 0;
    for (size_t i = 0; i < PB_AXES; i++)
        everywhere.low.at[i] = -(everywhere.high.at[i] = UNBOUNDED);
    for (size_t i = 0; stops && i < l->steps.count; i++)
        stop_count += find_image(&stops[stop_count], l, &l->steps.items[i], everywhere);
    box_list next;
    *list = (box_list){.reached = 1};
    for (bool grew = stops; grew && map_boxes(&next, l, list);) {
        grew = false;
        for (uint32_t station = 0; station < l->station_count; station++)
            grew |= next.reached >> station & 1 &&
                    widen(list, station, &next.boxes[station], stops, stop_count);
    }
    pb_free(stops, l->ctx);
    for (size_t i = 0; i < NARROWINGS && map_boxes(&next, l, list); i++)
        *list = next;
    return !pb_failed(l->ctx) && map_boxes(&next, l, list);
}

/* By station: a bit for each station that some steps lead to. */
typedef struct {
    uint64_t rows[PB_MOST_STATIONS];
} relation;

static void relate(relation *r, const pb_effect *e)
{
    r->rows[e->source] |= UINT64_C(1) << e->target;
}

static void close_relation(relation *r)
{
    for (size_t middle = 0; middle < PB_MOST_STATIONS; middle++)
        for (size_t station = 0; station < PB_MOST_STATIONS; station++)
            r->rows[station] |= r->rows[station] >> middle & 1 ? r->rows[middle] : 0;
}

typedef struct {
    pb_lattice *lattice;
    box_list boxes;
    bool *is_possible; /* by effect */
    relation paths;
    double ranges[PB_AXES]; /* on cycles */
    unsigned clocks;
} bounder;

static bool is_on_cycle(const bounder *b, size_t effect)
{
    const pb_effect *e = &b->lattice->effects.items[effect];
    return b->is_possible[effect] && b->paths.rows[e->target] >> e->source & 1;
}

static void look_at_axis(bounder *b, size_t axis)
{
    pb_lattice *l = b->lattice;
    int64_t low = UNBOUNDED, high = -UNBOUNDED;
    bool rises = false, falls = false, is_set = false;
    for (size_t k = 0; k < l->effects.count; k++) {
        const pb_effect *e = &l->effects.items[k];
        if (!is_on_cycle(b, k) || !(l->stations[e->target].axes >> axis & 1))
            continue;
        is_set |= !pb_effect_shifts_axis(e, axis);
        rises |= e->image[axis].offset > 0;
        falls |= e->image[axis].offset < 0;
        low = PB_MIN(low, b->boxes.boxes[e->target].low.at[axis]);
        high = PB_MAX(high, b->boxes.boxes[e->target].high.at[axis]);
    }
    b->ranges[axis] = is_set || rises || falls ? (double)(high - low + 1) : 0;
    if (!is_set && rises != falls && b->ranges[axis] < WIDEST) {
        b->clocks |= 1U << axis;
        l->length += b->ranges[axis];
    }
}

static bool moves_clock(const bounder *b, const pb_effect *e)
{
    for (size_t i = 0; i < PB_AXES; i++)
        if (b->clocks >> i & 1 && e->image[i].offset)
            return true;
    return false;
}

static bool cycles_move_clocks(const bounder *b)
{
    const pb_lattice *l = b->lattice;
    relation idle = {{0}};
    for (size_t k = 0; k < l->effects.count; k++) {
        const pb_effect *e = &l->effects.items[k];
        if (is_on_cycle(b, k) && !moves_clock(b, e) && !pb_effect_stays(l, e))
            relate(&idle, e);
    }
    close_relation(&idle);
    for (size_t station = 0; station < l->station_count; station++)
        if (idle.rows[station] >> station & 1)
            return false;
    return true;
}

/* At most the chance, in any state, of a step that does not stay. */
static double least_escape(const bounder *b)
{
    const pb_lattice *l = b->lattice;
    double least = 1;
    fmpq escape = {0, 1};
    for (size_t station = 0; station < l->station_count; station++) {
        fmpq_one(&escape);
        for (size_t k = 0; k < l->effects.count; k++) {
            const pb_effect *e = &l->effects.items[k];
            if (b->is_possible[k] && e->source == station && pb_effect_stays(l, e))
                fmpq_sub(&escape, &escape, pb_lattice_constant(l, e->chance));
        }
        least = fmin(least, fmpq_get_d(&escape) / 2);
    }
    fmpq_clear(&escape);
    return least;
}

/* A run passes each station's cycles once, and between two moves of a clock each station once. */
static bool bound_runs(const bounder *b)
{
    pb_lattice *l = b->lattice;
    double stations = (double)l->station_count, turns = (l->length + 1) * stations * stations;
    double longest[2] = {0, 0}, escape = least_escape(b);
    for (size_t k = 0; k < l->effects.count; k++) {
        for (size_t i = 0; b->is_possible[k] && i < PB_AXES; i++) {
            double *known = &longest[is_on_cycle(b, k)];
            *known = fmax(*known, fabs((double)l->effects.items[k].image[i].offset));
        }
    }
    l->extent = 2 * (stations * longest[false] + turns * longest[true]);
    l->most_turns = turns / escape;
    double widths[2] = {1, 1};
    for (size_t i = 0; i < PB_AXES; i++) {
        double width = fmin(b->ranges[i], l->length * longest[true]);
        widths[1] = fmax(widths[1], fmin(widths[0], width));
        widths[0] = fmax(widths[0], width);
    }
    l->states = widths[0] * widths[1];
    return escape > 0 && isfinite(l->most_turns) && l->extent < WIDEST;
}

bool pb_lattice_bound(pb_lattice *l)
{
    bounder b = {l, .is_possible = PB_NEW(bool, l->effects.count, l->ctx)};
    bool ok = b.is_possible && find_boxes(&b.boxes, l);
    for (size_t i = 0; ok && i < l->steps.count; i++) {
        const pb_lattice_step *step = &l->steps.items[i];
        if (!step->is_possible)
            continue;
        b.is_possible[step->effect] = true;
        relate(&b.paths, pb_effect_of(l, step));
        ok = l->stations[pb_effect_of(l, step)->target].kind != PB_AT_FAULT;
    }
    close_relation(&b.paths);
    for (size_t i = 0; ok && i < PB_AXES; i++)
        look_at_axis(&b, i);
    ok = ok && cycles_move_clocks(&b) && bound_runs(&b);
    pb_free(b.is_possible, l->ctx);
    return ok;
}
