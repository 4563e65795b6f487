/* A *kernel* is where a run from the point 0 is after 2^k turns in one zone. Sound for any point
 * that is clear of the zone's borders for so long: all the turns of a run from there have the
 * zone's effects, which only shift it. Such points jump by a convolution with the kernel. The
 * others take 2^(k-1) turns twice, in the same way, and one turn is taken point by point.
 *
 * A step that stays is left out, and the others are divided by the chance of taking one of them. */
#include "walk/jumps.h"

#include <math.h>

#include "walk/rows.h"
#include "walk/zones.h"

enum { LEVELS = 60, SPEND_INTERVAL = 1 << 16, PART_STEPS = 40, FATE_LEVEL = 3 };

/* Where masses go. */
typedef struct {
    pb_mass_rows rows;
    pb_matrix totals; /* as in the result */
    bool has_totals;
} outlet;

typedef struct {
    pb_matrix weights; /* by effect of the zone; then by station, each gain in a turn from there */
    outlet *kernels[PB_MOST_STATIONS]; /* by level; each has totals once it is made */
} zone_numbers;

typedef struct {
    pb_walk_result *result;
    pb_mass_space space;
    pb_zones zones;
    PB_VECTOR(zone_numbers) numbers;
    pb_scalar_room negligible, mass, part;
} walking;

static bool make_totals(pb_matrix *totals, const walking *w)
{
    const pb_lattice *l = w->space.lattice;
    pb_arithmetic *a = w->space.arithmetic;
    return pb_matrix_init(totals, 1, l->station_count + l->gain_count, a, l->ctx) &&
           pb_matrix_set_zero(*totals, a, l->ctx);
}

static bool operate(walking *w, void *x, pb_operator operation, const void *left, const void *right)
{
    pb_arithmetic *a = w->space.arithmetic;
    return a->methods->operate(x, operation, left, right, a, w->space.ctx);
}

static bool add_total(outlet *out, walking *w, size_t number, const void *amount)
{
    void *total = pb_matrix_item(out->totals, number, w->space.arithmetic);
    out->has_totals = true;
    return operate(w, total, PB_ADD, total, amount);
}

static bool spend(walking *w)
{
    uint64_t steps = (w->space.steps += PART_STEPS) + w->zones.steps;
    if (steps < SPEND_INTERVAL)
        return true;
    w->space.steps = w->zones.steps = 0;
    return pb_spend(w->space.ctx, steps);
}

/* The chance of a step from the station that does not stay; 0 if the zone has none. */
static bool find_escape(fmpq_t escape, const pb_lattice *l, const pb_zone *zone, uint32_t station)
{
    fmpq total = {0, 1};
    for (size_t i = 0; i < zone->effects.count; i++) {
        const pb_effect *e = &l->effects.items[zone->effects.items[i]];
        if (e->source != station)
            continue;
        fmpq_add(&total, &total, pb_lattice_constant(l, e->chance));
        if (!pb_effect_stays(l, e))
            fmpq_add(escape, escape, pb_lattice_constant(l, e->chance));
    }
    bool adds_up = fmpq_is_zero(&total) || fmpq_is_one(&total);
    fmpq_clear(&total);
    return adds_up || PB_FAIL(l->ctx, PB_INTERNAL, "the steps of a walk do not add up to 1");
}

/* Sets the weights of one station's effects, and its gains. Outside its box it may only stay. */
static bool weigh_station(pb_matrix weights, const walking *w, const pb_zone *zone,
                          uint32_t station)
{
    const pb_lattice *l = w->space.lattice;
    pb_arithmetic *a = w->space.arithmetic;
    fmpq escape = {0, 1}, weight = {0, 1}, *gains = _fmpq_vec_init(PB_MOST_GAINS);
    bool ok = find_escape(&escape, l, zone, station), leaves = !fmpq_is_zero(&escape);
    for (size_t i = 0; ok && leaves && i < zone->effects.count; i++) {
        const pb_effect *e = &l->effects.items[zone->effects.items[i]];
        if (e->source != station)
            continue;
        fmpq_div(&weight, pb_lattice_constant(l, e->chance), &escape);
        ok = a->methods->set(pb_matrix_item(weights, i, a), &weight, a, l->ctx);
        for (size_t k = 0; k < l->gain_count; k++)
            fmpq_addmul(gains + k, &weight, pb_lattice_constant(l, e->gains[k]));
    }
    size_t first = zone->effects.count + station * l->gain_count;
    for (size_t k = 0; ok && leaves && k < l->gain_count; k++)
        ok = a->methods->set(pb_matrix_item(weights, first + k, a), gains + k, a, l->ctx);
    fmpq_clear(&escape);
    fmpq_clear(&weight);
    _fmpq_vec_clear(gains, PB_MOST_GAINS);
    return ok;
}

static bool find_zone(uint32_t *number, walking *w, const pb_mass_row *row)
{
    const pb_lattice *l = w->space.lattice;
    if (!pb_find_zone(number, &w->zones, row->station, &row->origin))
        return false;
    if (*number < w->numbers.count)
        return true;
    const pb_zone *zone = &w->zones.zones.items[*number];
    bool ok = PB_PUSH(w->numbers, (zone_numbers){0}, l->ctx) &&
              pb_matrix_init(&w->numbers.items[*number].weights, 1,
                             zone->effects.count + l->station_count * l->gain_count,
                             w->space.arithmetic, l->ctx);
    for (uint32_t station = 0; ok && station < l->station_count; station++)
        ok = weigh_station(w->numbers.items[*number].weights, w, zone, station);
    return ok;
}

static bool add_ending(walking *w, pb_walk_ending ending, const void *mass)
{
    pb_walk_result *r = w->result;
    const pb_scalar_methods *methods = r->methods;
    size_t number = r->endings.count;
    if (number == r->masses.capacity)
        r->masses.items =
            pb_grow(r->masses.items, &r->masses.capacity, number + 1, methods->size, w->space.ctx);
    if (number == r->masses.capacity || !PB_PUSH(r->endings, ending, w->space.ctx))
        return false;
    pb_scalars_init(pb_ending_mass(r, number), 1, methods);
    pb_scalar_copy(pb_ending_mass(r, number), mass, methods);
    return true;
}

/* Of the row's first point. */
static bool take_turn(outlet *out, walking *w, uint32_t number, const pb_mass_row *row)
{
    const pb_lattice *l = w->space.lattice;
    const pb_zone *zone = &w->zones.zones.items[number];
    pb_arithmetic *a = w->space.arithmetic;
    pb_matrix weights = w->numbers.items[number].weights;
    const void *mass = row->masses.items;
    bool ok = true;
    for (size_t i = 0; ok && i < zone->effects.count; i++) {
        const pb_effect *e = &l->effects.items[zone->effects.items[i]];
        if (e->source != row->station || pb_effect_stays(l, e))
            continue;
        pb_mass_row next = {e->target, pb_effect_image(e, &row->origin), {&w->part, 1, 1}};
        ok = operate(w, &w->part, PB_MULTIPLY, mass, pb_matrix_item(weights, i, a)) &&
             (pb_is_sink(l, e->target) ? add_total(out, w, e->target, &w->part)
              : pb_is_over(l, e->target)
                  ? add_ending(w, (pb_walk_ending){e->target, next.origin}, &w->part)
                  : pb_mass_rows_add(&out->rows, &w->space, next));
    }
    size_t gains = zone->effects.count + row->station * l->gain_count;
    for (size_t k = 0; ok && k < l->gain_count; k++)
        ok = operate(w, &w->part, PB_MULTIPLY, mass, pb_matrix_item(weights, gains + k, a)) &&
             add_total(out, w, l->station_count + k, &w->part);
    return ok;
}

static bool jump(outlet *out, walking *w, uint32_t zone, int level, const pb_mass_row *row);

static const outlet *find_kernel(walking *w, uint32_t zone, uint32_t station, int level)
{
    outlet **kernels = &w->numbers.items[zone].kernels[station];
    if (!*kernels && !(*kernels = PB_NEW(outlet, LEVELS, w->space.ctx)))
        return NULL;
    outlet *kernel = *kernels + level;
    if (kernel->totals.items)
        return kernel;
    pb_arithmetic *a = w->space.arithmetic;
    const outlet *half = level ? find_kernel(w, zone, station, level - 1) : NULL;
    if ((level && !half) || !make_totals(&kernel->totals, w))
        return NULL;
    bool ok =
        half || (pb_scalar_set_integer(&w->mass, 1, a, w->space.ctx) &&
                 take_turn(kernel, w, zone, &(pb_mass_row){station, .masses = {&w->mass, 1, 1}}));
    for (size_t i = 0; ok && half && half->has_totals && i < half->totals.columns; i++)
        ok = add_total(kernel, w, i, pb_matrix_item(half->totals, i, a));
    for (size_t i = 0; ok && half && i < half->rows.count; i++)
        ok = jump(kernel, w, zone, level - 1, &half->rows.items[i]);
    return ok ? kernel : NULL;
}

static bool jump(outlet *out, walking *w, uint32_t zone, int level, const pb_mass_row *row)
{
    pb_arithmetic *a = w->space.arithmetic;
    pb_context *ctx = w->space.ctx;
    const outlet *kernel = find_kernel(w, zone, row->station, level);
    bool ok = kernel && (!kernel->has_totals || pb_mass_row_total(&w->mass, &w->space, row));
    for (size_t i = 0; ok && kernel->has_totals && i < kernel->totals.columns; i++)
        ok = operate(w, &w->part, PB_MULTIPLY, &w->mass, pb_matrix_item(kernel->totals, i, a)) &&
             add_total(out, w, i, &w->part);
    for (size_t i = 0; ok && i < kernel->rows.count; i++) {
        const pb_mass_row *shift = &kernel->rows.items[i];
        pb_mass_row next = {shift->station, pb_point_along(row->origin, 1, &shift->origin), {0}};
        size_t count = row->masses.columns + shift->masses.columns - 1;
        ok = pb_matrix_init(&next.masses, 1, count, a, ctx) &&
             pb_convolve(next.masses, row->masses, shift->masses, a, ctx) &&
             pb_mass_rows_add(&out->rows, &w->space, next);
        pb_matrix_clear(&next.masses, a, ctx);
    }
    return ok;
}

/* Shortens the row to a part whose runs all come to one sink and gain nothing more, and sets that.
 * Otherwise it shortens the row to where such a part may start. */
static bool find_fate(uint32_t *sink, walking *w, pb_mass_row *row)
{
    const pb_lattice *l = w->space.lattice;
    for (*sink = 0; *sink < l->station_count; ++*sink) {
        bool is_sealed = false;
        if (pb_is_sink(l, *sink))
            row->masses.columns = pb_clear_stretch(&is_sealed, &w->zones, &w->zones.fates[*sink],
                                                   PB_ANY_RISE, &row->origin, row->masses.columns);
        if (is_sealed)
            return true;
    }
    return false;
}

/* Shortens the row to a part that can be dealt with as one, and does so. */
static bool advance_part(outlet *out, pb_mass_rows *near, walking *w, pb_mass_row *row, int level)
{
    uint32_t number;
    size_t *count = &row->masses.columns;
    if (level >= FATE_LEVEL && find_fate(&number, w, row))
        return pb_mass_row_total(&w->mass, &w->space, row) && add_total(out, w, number, &w->mass);
    if (!find_zone(&number, w, row))
        return false;
    if (!level) {
        *count = 1;
        return take_turn(out, w, number, row);
    }
    const pb_zone *zone = &w->zones.zones.items[number];
    bool is_clear = false, is_inside;
    if (zone->is_uniform)
        *count = pb_clear_stretch(&is_clear, &w->zones, &zone->borders, INT64_C(1) << level,
                                  &row->origin, *count);
    if (is_clear)
        return jump(out, w, number, level, row);
    *count = pb_clear_stretch(&is_inside, &w->zones, &zone->borders, 1, &row->origin, *count);
    return pb_mass_rows_add(near, &w->space, *row);
}

/* By 2^level turns. It empties `rows`. */
static bool advance(outlet *out, walking *w, pb_mass_rows *rows, int level)
{
    pb_mass_rows near = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < rows->count; i++) {
        for (size_t done = 0, count = rows->items[i].masses.columns; ok && done < count;) {
            pb_mass_row part = pb_mass_row_part(&w->space, &rows->items[i], done, count - done);
            ok = advance_part(out, &near, w, &part, level) && spend(w);
            done += part.masses.columns;
        }
    }
    pb_mass_rows_clear(rows, &w->space);
    outlet middle = {.totals = out->totals};
    ok = ok && (!near.count || (advance(&middle, w, &near, level - 1) &&
                                advance(out, w, &middle.rows, level - 1)));
    pb_mass_rows_clear(&near, &w->space);
    pb_mass_rows_clear(&middle.rows, &w->space);
    return ok;
}

/* A run starts in the middle of a turn, so a first step that moves nothing does not stay. It takes
 * one more turn, or all later rows would come in pairs. */
static bool start(outlet *out, walking *w)
{
    const pb_lattice *l = w->space.lattice;
    const pb_effect *entry = pb_effect_of(l, l->steps.items);
    pb_mass_row first = {entry->target, pb_effect_image(entry, &(pb_point){{0}}), {&w->mass, 1, 1}};
    pb_mass_rows rows = {0};
    outlet after = {.totals = out->totals};
    bool ok = pb_scalar_set_integer(&w->mass, 1, w->space.arithmetic, l->ctx) &&
              pb_mass_rows_add(&rows, &w->space, first) && advance(&after, w, &rows, 0);
    for (size_t i = 0; ok && i < after.rows.count; i++) {
        const pb_mass_row *row = &after.rows.items[i];
        bool lags =
            row->masses.columns == 1 && !memcmp(&row->origin, &first.origin, sizeof(pb_point));
        ok = pb_mass_rows_add(lags ? &rows : &out->rows, &w->space, *row);
    }
    ok = ok && advance(out, w, &rows, 0);
    pb_mass_rows_clear(&rows, &w->space);
    pb_mass_rows_clear(&after.rows, &w->space);
    return ok;
}

static bool follow(walking *w)
{
    pb_context *ctx = w->space.ctx;
    outlet out = {.totals = w->result->totals};
    bool ok = start(&out, w);
    for (int level = 0; ok && out.rows.count && level < LEVELS; level++) {
        pb_mass_rows rows = out.rows;
        out.rows = (pb_mass_rows){0};
        ok = advance(&out, w, &rows, level);
    }
    ok = ok && (!out.rows.count || PB_FAIL(ctx, PB_INTERNAL, "a walk outlasts its bound"));
    pb_mass_rows_clear(&out.rows, &w->space);
    return ok && pb_spend(ctx, w->space.steps + w->zones.steps);
}

/* What a kernel drops is lost again in each of its uses. */
static bool set_negligible(walking *w)
{
    pb_arithmetic *a = w->space.arithmetic;
    fmpq least = {1, 1};
    fmpq_div_2exp(&least, &least,
                  (ulong)a->bits + w->result->spare_bits +
                      (ulong)log2(w->space.lattice->length + 2));
    bool ok = a->methods->set(&w->negligible, &least, a, w->space.ctx);
    fmpq_clear(&least);
    w->space.negligible = &w->negligible;
    return ok;
}

static void clear_numbers(zone_numbers *numbers, walking *w)
{
    pb_matrix_clear(&numbers->weights, w->space.arithmetic, w->space.ctx);
    for (size_t station = 0; station < PB_MOST_STATIONS; station++) {
        for (size_t level = 0; numbers->kernels[station] && level < LEVELS; level++) {
            outlet *kernel = &numbers->kernels[station][level];
            pb_mass_rows_clear(&kernel->rows, &w->space);
            pb_matrix_clear(&kernel->totals, w->space.arithmetic, w->space.ctx);
        }
        pb_free(numbers->kernels[station], w->space.ctx);
    }
}

static bool find_dropped(walking *w)
{
    pb_walk_result *r = w->result;
    pb_arithmetic *a = w->space.arithmetic;
    bool ok = pb_scalar_set_integer(&w->mass, 1, a, w->space.ctx);
    for (size_t station = 0; ok && station < w->space.lattice->station_count; station++)
        ok = operate(w, &w->mass, PB_SUBTRACT, &w->mass, pb_matrix_item(r->totals, station, a));
    for (size_t i = 0; ok && i < r->endings.count; i++)
        ok = operate(w, &w->mass, PB_SUBTRACT, &w->mass, pb_ending_mass(r, i));
    a->methods->enclose(r->dropped, &w->mass, a);
    return ok;
}

bool pb_walk_run(pb_walk_result *result, const pb_lattice *l, pb_arithmetic *a, ulong spare_bits)
{
    *result = (pb_walk_result){a->methods, .bits = a->bits,
                               .spare_bits = a->bits ? spare_bits : UWORD_MAX};
    fmpz_set(&result->modulus, &a->modulus);
    walking w = {result, .space = {l, a, .ctx = l->ctx}};
    pb_scalar_room *scratch[] = {&w.negligible, &w.mass, &w.part};
    for (size_t i = 0; i < PB_COUNT(scratch); i++)
        pb_scalars_init(scratch[i], 1, a->methods);
    bool ok = pb_zones_init(&w.zones, l) && make_totals(&result->totals, &w) &&
              (!a->bits || set_negligible(&w)) && follow(&w) && (!a->bits || find_dropped(&w));
    for (size_t i = 0; i < w.numbers.count; i++)
        clear_numbers(&w.numbers.items[i], &w);
    for (size_t i = 0; i < PB_COUNT(scratch); i++)
        pb_scalars_clear(scratch[i], 1, a->methods);
    pb_zones_clear(&w.zones);
    pb_free(w.numbers.items, l->ctx);
    return ok;
}

void pb_walk_result_clear(pb_walk_result *result, pb_context *ctx)
{
    if (!result->methods)
        return;
    pb_scalars_clear(result->masses.items, result->endings.count, result->methods);
    pb_matrix_clear(&result->totals, &(pb_arithmetic){.methods = result->methods}, ctx);
    PB_FREE_EACH(ctx, result->endings.items, result->masses.items);
    fmpz_clear(&result->modulus);
    arb_clear(result->dropped);
    *result = (pb_walk_result){0};
}
