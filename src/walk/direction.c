/* The direction only decides how long the rows get. Any would give the right answers. */
#include <stdlib.h>

#include "walk/lattice.h"

enum { MOST_TURNS = 32, MOST_STATES = 128 };

typedef struct {
    uint32_t station;
    pb_point point;
} state;

typedef struct {
    state items[MOST_STATES];
    size_t count;
} state_list;

/* Euclid's algorithm on points. False if the gap is in another direction. */
static bool add_gap(pb_point *direction, pb_point gap)
{
    size_t axis = 0;
    while (axis < PB_AXES && !direction->at[axis] && !gap.at[axis])
        axis++;
    for (size_t i = 0; i < PB_AXES; i++)
        if (llabs(gap.at[i]) > INT16_MAX)
            return false;
    while (axis < PB_AXES && gap.at[axis]) {
        pb_point rest = pb_point_along(*direction, -(direction->at[axis] / gap.at[axis]), &gap);
        *direction = gap;
        gap = rest;
        for (size_t i = 0; i < PB_AXES; i++)
            if (llabs(gap.at[i]) > INT32_MAX)
                return false;
    }
    return !memcmp(&gap, &(pb_point){{0}}, sizeof gap);
}

static bool add_state(state_list *list, pb_point *direction, state s)
{
    for (const state *known = list->items; known < list->items + list->count; known++) {
        if (known->station != s.station)
            continue;
        if (!memcmp(&known->point, &s.point, sizeof s.point))
            return true;
        if (!add_gap(direction, pb_point_along(s.point, -1, &known->point)))
            return false;
    }
    if (list->count < MOST_STATES)
        list->items[list->count++] = s;
    return true;
}

static bool add_successors(state_list *after, pb_lattice *l, const state *s)
{
    pb_segment steps = l->stations[s->station].steps;
    for (size_t i = 0; i < steps.count; i++) {
        const pb_lattice_step *step = &l->steps.items[steps.first + i];
        const pb_effect *e = pb_effect_of(l, step);
        if (!pb_is_over(l, e->target) && !pb_effect_stays(l, e) &&
            pb_step_is_open(l, step, &s->point) &&
            !add_state(after, &l->direction, (state){e->target, pb_effect_image(e, &s->point)}))
            return false;
    }
    return pb_spend(l->ctx, (uint64_t)PB_AXES * (steps.count + after->count));
}

bool pb_lattice_find_direction(pb_lattice *l)
{
    state_list lists[2] = {{.count = 1}};
    for (size_t turn = 0; turn < MOST_TURNS && lists[turn % 2].count < MOST_STATES; turn++) {
        state_list *before = &lists[turn % 2], *after = &lists[1 - turn % 2];
        /* The start is in the middle of a turn, so its successors may be out of step. */
        before->count = turn == 2 ? PB_MIN(before->count, 1) : before->count;
        l->direction = turn == 2 ? (pb_point){{0}} : l->direction;
        after->count = 0;
        for (size_t i = 0; i < before->count; i++)
            if (!add_successors(after, l, &before->items[i]) && (turn > 1 || pb_failed(l->ctx)))
                return false;
    }
    /* A walk that does not spread has rows of one point. */
    if (!pb_dot(&l->direction, &l->direction))
        l->direction.at[0] = 1;
    return true;
}
