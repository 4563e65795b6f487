#include "walk/zones.h"

#include <stdlib.h>

enum { GUARD_STEPS = 2 };

/* Of the guard's value. */
static int64_t rise_by(const pb_lattice *l, const pb_affine *guard, const pb_effect *e)
{
    int64_t rise = 0;
    for (size_t i = 0; !pb_is_over(l, e->target) && i < PB_AXES; i++) {
        if (guard->slope.at[i] && !pb_effect_shifts_axis(e, i))
            return PB_ANY_RISE;
        rise += guard->slope.at[i] * e->image[i].offset;
    }
    return rise;
}

static bool add_border(pb_borders *b, pb_zones *z, const pb_lattice_step *step,
                       const uint32_t *effects, size_t count)
{
    const pb_lattice *l = z->lattice;
    pb_segment guards = {(uint32_t)b->guards.count, step->guards.count};
    bool ok = PB_PUSH(b->steps, guards, l->ctx);
    for (size_t i = 0; ok && i < guards.count; i++) {
        pb_border_guard made = {l->guards.items[step->guards.first + i], .rise = 0};
        made.slope = pb_dot(&made.guard.slope, &l->direction);
        for (size_t k = 0; k < count; k++)
            made.rise = PB_MAX(made.rise, rise_by(l, &made.guard, &l->effects.items[effects[k]]));
        ok = PB_PUSH(b->guards, made, l->ctx) && pb_spend(l->ctx, PB_AXES * count);
    }
    return ok;
}

static bool gains(const pb_effect *e)
{
    for (size_t k = 0; k < PB_MOST_GAINS; k++)
        if (e->gains[k])
            return true;
    return false;
}

bool pb_zones_init(pb_zones *z, const pb_lattice *l)
{
    *z = (pb_zones){.lattice = l};
    const pb_lattice_step *first = l->steps.items + l->stations[0].steps.count;
    const pb_lattice_step *end = l->steps.items + l->steps.count;
    bool ok = true;
    for (const pb_lattice_step *step = first; ok && step < end; step++)
        ok = !step->is_possible || PB_PUSH(z->open, step->effect, l->ctx);
    for (uint32_t sink = 0; sink < l->station_count; sink++) {
        for (const pb_lattice_step *step = first; ok && pb_is_sink(l, sink) && step < end; step++) {
            const pb_effect *e = pb_effect_of(l, step);
            bool matters = gains(e) || (pb_is_over(l, e->target) && e->target != sink);
            ok = !step->is_possible || !matters ||
                 add_border(&z->fates[sink], z, step, z->open.items, z->open.count);
        }
    }
    return ok;
}

static void clear_borders(pb_borders *b, pb_context *ctx)
{
    PB_FREE_EACH(ctx, b->steps.items, b->guards.items);
}

void pb_zones_clear(pb_zones *z)
{
    pb_context *ctx = z->lattice->ctx;
    for (size_t i = 0; i < z->zones.count; i++) {
        pb_free(z->zones.items[i].effects.items, ctx);
        clear_borders(&z->zones.items[i].borders, ctx);
    }
    for (size_t i = 0; i < PB_MOST_STATIONS; i++)
        clear_borders(&z->fates[i], ctx);
    pb_keys_clear(&z->keys, ctx);
    PB_FREE_EACH(ctx, z->zones.items, z->open.items);
}

static bool add_zone(pb_zones *z, uint64_t stations, bool is_uniform)
{
    const pb_lattice *l = z->lattice;
    if (!PB_PUSH(z->zones, ((pb_zone){.is_uniform = is_uniform}), l->ctx))
        return false;
    pb_zone *zone = &z->zones.items[z->zones.count - 1];
    const uint32_t *effects = z->open.items + 1;
    size_t count = z->open.count - 1;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = PB_PUSH(zone->effects, effects[i], l->ctx);
    for (size_t i = 0; ok && i < l->steps.count; i++) {
        const pb_lattice_step *step = &l->steps.items[i];
        ok = !step->is_possible || !(stations >> pb_effect_of(l, step)->source & 1) ||
             bsearch(&step->effect, effects, count, sizeof *effects, pb_compare_uint32) ||
             add_border(&zone->borders, z, step, effects, count);
    }
    return ok;
}

/* The key is whether it is uniform, and then the effects. */
bool pb_find_zone(uint32_t *number, pb_zones *z, uint32_t station, const pb_point *point)
{
    const pb_lattice *l = z->lattice;
    uint64_t stations = UINT64_C(1) << station, done = 0;
    z->open.count = 0;
    if (!PB_RESERVE(z->open, l->steps.count + 1, l->ctx))
        return false;
    uint32_t *open = z->open.items;
    open[z->open.count++] = true;
    while (stations != done) {
        pb_segment steps = l->stations[__builtin_ctzll(stations & ~done)].steps;
        done |= UINT64_C(1) << __builtin_ctzll(stations & ~done);
        z->steps += (uint64_t)GUARD_STEPS * PB_AXES * steps.count;
        for (size_t i = 0; i < steps.count; i++) {
            const pb_lattice_step *step = &l->steps.items[steps.first + i];
            if (!pb_step_is_open(l, step, point))
                continue;
            const pb_effect *e = pb_effect_of(l, step);
            bool goes_on = !pb_is_over(l, e->target) && pb_effect_shifts(l, e);
            open[0] &= step->is_possible && (goes_on || pb_is_sink(l, e->target));
            open[z->open.count++] = step->effect;
            stations |= (uint64_t)goes_on << e->target;
        }
    }
    qsort(open + 1, z->open.count - 1, sizeof *open, pb_compare_uint32);
    pb_key key = {(const uint8_t *)open, z->open.count * sizeof *open};
    return pb_keys_intern(number, &z->keys, key, pb_key_hash(key), l->ctx) &&
           (*number < z->zones.count || add_zone(z, stations, open[0]));
}

/* Narrows first..last to the positions in the row from which the guard may come to hold. */
static void narrow(int64_t *first, int64_t *last, const pb_border_guard *g, int64_t turns,
                   const pb_point *origin)
{
    int64_t value = pb_affine_at(&g->guard, origin), reach;
    if (turns > 1 && g->rise &&
        (g->rise == PB_ANY_RISE || turns == PB_ANY_RISE ||
         __builtin_mul_overflow(turns - 1, g->rise, &reach) ||
         __builtin_add_overflow(value, reach, &value)))
        return;
    if (g->slope > 0)
        *first = PB_MAX(*first, -pb_floor_quotient(value, g->slope));
    else if (g->slope < 0)
        *last = PB_MIN(*last, pb_floor_quotient(value, -g->slope));
    else if (value < 0)
        *last = -1;
}

size_t pb_clear_stretch(bool *is_clear, pb_zones *z, const pb_borders *b, int64_t turns,
                        const pb_point *first, size_t count)
{
    int64_t clear_until = (int64_t)count, near_until = 0;
    for (size_t k = 0; k < b->steps.count; k++) {
        pb_segment guards = b->steps.items[k];
        int64_t from = 0, to = (int64_t)count - 1;
        for (size_t i = 0; from <= to && i < guards.count; i++, z->steps += GUARD_STEPS)
            narrow(&from, &to, &b->guards.items[guards.first + i], turns, first);
        if (from > to)
            continue;
        clear_until = PB_MIN(clear_until, from);
        near_until = from ? near_until : PB_MAX(near_until, to + 1);
    }
    *is_clear = clear_until > 0;
    return (size_t)(*is_clear ? clear_until : near_until);
}
