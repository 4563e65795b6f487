#include "walk/lattice.h"

#include <stdlib.h>

#include "endless/walker.h"

enum {
    MOST_LOCATIONS = 32, /* beyond which a register with many values becomes an axis */
    MOST_STEPS = 4096,
    LONGEST_TURN = 32, /* in arcs */
    STEEPEST = 1 << 10,
    OFFSET_BITS = 60,
    ARC_STEPS = 200,
};

/* A step as far as it has been followed. */
typedef struct {
    pb_poly values[PB_FIRST_ATOM]; /* by variable, in those of the source */
    pb_poly chance, gains[PB_MOST_GAINS];
    uint32_t outcomes[LONGEST_TURN]; /* of its draws */
    size_t depth, draws;
} partial;

/* Two steps that are open at one point part at some draw, so the outcomes keep their effects apart.
 */
typedef struct {
    pb_effect effect;
    uint32_t outcomes[LONGEST_TURN];
} effect_name;

typedef struct {
    pb_lattice *lattice;
    pb_poly_table *polys;
    uint32_t source;
    PB_VECTOR(pb_affine) guards; /* of the step at hand */
    pb_bytes key;
    pb_keys steps, effects;
    PB_VECTOR(effect_name) names; /* by step */
} composer;

static bool find_axis(size_t *axis, pb_lattice *l, unsigned variable)
{
    const pb_variable_info *info = &l->outline.classes.symbolic.path.variables[variable];
    for (*axis = 0; *axis < l->axis_count; ++*axis)
        if (l->variables[*axis] == variable)
            return true;
    if (l->axis_count == PB_AXES || variable >= PB_FIRST_ATOM || !info->is_integer || info->base)
        return false;
    l->variables[l->axis_count++] = variable;
    return true;
}

static bool find_station(uint32_t *station, pb_lattice *l, uint32_t location)
{
    for (*station = 0; *station < l->station_count; ++*station)
        if (l->stations[*station].location == location)
            return true;
    const pb_location *found = &l->outline.locations.items[location];
    pb_lattice_station made = {location, found->kind, .axes = 0};
    for (unsigned v = PB_FIRST_VARIABLE; v < PB_FIRST_ATOM; v++) {
        size_t axis;
        if (!pb_set_has(&found->variables, v))
            continue;
        if (!find_axis(&axis, l, v))
            return false;
        made.axes |= 1U << axis;
    }
    if (l->station_count == PB_MOST_STATIONS)
        return false;
    l->stations[l->station_count++] = made;
    return true;
}

static bool to_affine(pb_affine *f, const composer *c, pb_poly x)
{
    pb_poly_terms terms = pb_terms_of(c->polys, x);
    *f = (pb_affine){.offset = 0};
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        const fmpq *k = &term->coefficient;
        size_t degree = pb_monomial_degree(&term->monomial), axis;
        if (degree > 1 || !fmpz_is_one(&k->den) || fmpz_bits(&k->num) > OFFSET_BITS)
            return false;
        if (!degree)
            f->offset = k->num;
        else if (llabs(k->num) <= STEEPEST &&
                 find_axis(&axis, c->lattice, term->monomial.variables[0]))
            f->slope.at[axis] = k->num;
        else
            return false;
    }
    return true;
}

/* With a fraction in it, a guard may hold on both sides of a strict comparison. */
static bool substitute(pb_poly *result, const composer *c, pb_poly x, const partial *before)
{
    const pb_path *path = &c->lattice->outline.classes.symbolic.path;
    pb_variable_set variables = pb_poly_variables(c->polys, x);
    for (unsigned v = 1; v < path->variable_end; v++)
        if (pb_set_has(&variables, v) && !path->variables[v].is_integer)
            return false;
    *result = pb_path_has_atoms(path, x) ? 0 : pb_poly_substitute(c->polys, x, before->values);
    return !pb_path_has_atoms(path, x);
}

static bool contradicts_guards(const composer *c, const pb_affine *guard)
{
    for (size_t i = 0; i < c->guards.count; i++) {
        const pb_affine *other = &c->guards.items[i];
        pb_point sum = pb_point_along(guard->slope, 1, &other->slope);
        if (!pb_dot(&sum, &sum) && guard->offset + other->offset < 0)
            return true;
    }
    return false;
}

static bool add_guards(bool *is_closed, composer *c, const pb_arc *arc, const partial *before)
{
    const pb_poly *guards = c->lattice->outline.guards.items;
    *is_closed = false;
    for (size_t i = 0; !*is_closed && i < arc->guards.count; i++) {
        pb_poly x;
        pb_affine guard;
        if (!substitute(&x, c, guards[arc->guards.first + i], before) || !to_affine(&guard, c, x))
            return false;
        bool is_constant = pb_poly_is_constant(c->polys, x);
        *is_closed = is_constant ? guard.offset < 0 : contradicts_guards(c, &guard);
        if (!is_constant && !PB_PUSH(c->guards, guard, c->lattice->ctx))
            return false;
    }
    return true;
}

static bool add_gain(partial *after, const composer *c, const pb_arc_gain *gain,
                     const partial *before)
{
    pb_lattice *l = c->lattice;
    size_t k = 0;
    pb_poly amount;
    while (k < l->gain_count && l->cells[k] != gain->cell)
        k++;
    if (k == PB_MOST_GAINS || !substitute(&amount, c, gain->amount.value, before))
        return false;
    l->gain_count += k == l->gain_count;
    l->cells[k] = gain->cell;
    after->gains[k] = pb_poly_add(c->polys, after->gains[k], amount);
    return pb_poly_is_constant(c->polys, amount);
}

static bool take_arc(partial *after, const composer *c, const pb_arc *arc, const partial *before)
{
    const pb_outline *o = &c->lattice->outline;
    const pb_poly *odds = o->outcomes.items[arc->outcome].either;
    *after = *before;
    if (odds[0] != odds[1] || after->depth++ == LONGEST_TURN)
        return false;
    after->chance = pb_poly_multiply(c->polys, before->chance, odds[0]);
    if (after->chance != before->chance)
        after->outcomes[after->draws++] = arc->outcome + 1;
    bool ok = pb_spend(c->lattice->ctx, ARC_STEPS);
    for (size_t i = 0; ok && i < arc->assignments.count; i++) {
        const pb_assignment *made = &o->assignments.items[arc->assignments.first + i];
        ok = substitute(&after->values[made->variable], c, made->value, before);
    }
    for (size_t i = 0; ok && i < arc->gains.count; i++)
        ok = add_gain(after, c, &o->gains.items[arc->gains.first + i], before);
    return ok;
}

static bool find_effect(pb_effect *e, const composer *c, const partial *p, uint32_t location)
{
    pb_lattice *l = c->lattice;
    e->source = c->source;
    memcpy(e->gains, p->gains, sizeof e->gains);
    bool ok = find_station(&e->target, l, location);
    for (size_t i = 0; ok && i < PB_AXES; i++) {
        pb_affine *image = &e->image[i];
        ok = !(l->stations[e->target].axes >> i & 1) ||
             (to_affine(image, c, p->values[l->variables[i]]) &&
              pb_dot(&image->slope, &image->slope) <= 1);
    }
    return ok;
}

/* Ways that differ only in their outcomes are one step, which is named after the first. */
static bool add_step(composer *c, const partial *p, uint32_t location)
{
    pb_lattice *l = c->lattice;
    effect_name name;
    memset(&name, 0, sizeof name); /* its padding too */
    size_t guard_bytes = c->guards.count * sizeof *c->guards.items;
    if (!find_effect(&name.effect, c, p, location) ||
        !PB_RESERVE(c->key, sizeof name.effect + guard_bytes, l->ctx))
        return false;
    memcpy(c->key.items, &name.effect, sizeof name.effect);
    if (guard_bytes)
        memcpy(c->key.items + sizeof name.effect, c->guards.items, guard_bytes);
    memcpy(name.outcomes, p->outcomes, sizeof name.outcomes);
    pb_key key = {c->key.items, sizeof name.effect + guard_bytes};
    pb_lattice_step step = {.guards = {(uint32_t)l->guards.count, (uint32_t)c->guards.count}};
    uint32_t number;
    bool ok = pb_keys_intern(&number, &c->steps, key, pb_key_hash(key), l->ctx);
    if (ok && number == l->steps.count) {
        ok = number < MOST_STEPS && PB_PUSH(l->steps, step, l->ctx) &&
             PB_PUSH(c->names, name, l->ctx);
        for (size_t i = 0; ok && i < c->guards.count; i++)
            ok = PB_PUSH(l->guards, c->guards.items[i], l->ctx);
    }
    pb_effect *e = ok ? &c->names.items[number].effect : NULL;
    if (e)
        e->chance = pb_poly_add(c->polys, e->chance, p->chance);
    return ok;
}

static bool number_effects(composer *c)
{
    pb_lattice *l = c->lattice;
    bool ok = true;
    for (size_t i = 0; ok && i < c->names.count; i++) {
        pb_key key = {(const uint8_t *)&c->names.items[i], sizeof *c->names.items};
        uint32_t *number = &l->steps.items[i].effect;
        ok = pb_keys_intern(number, &c->effects, key, pb_key_hash(key), l->ctx) &&
             (*number < l->effects.count || PB_PUSH(l->effects, c->names.items[i].effect, l->ctx));
    }
    return ok;
}

static uint32_t instruction_of(const pb_outline *o, uint32_t location)
{
    return o->run->program->places.items[pb_place_of(pb_keys_get(&o->keys, location))].instruction;
}

/* A `while` has a place at its back edge. Another loop's turn ends at the first place after that.
 */
static bool ends_turn(const pb_outline *o, const pb_arc *arc)
{
    if (arc->source == PB_AT_ENTRY || o->locations.items[arc->target].kind != PB_AT_DRAW)
        return true;
    const pb_instruction *code = o->run->program->code.items;
    uint32_t from = instruction_of(o, arc->source), to = instruction_of(o, arc->target);
    return code[to].operation == PB_OP_LOOP || (code[from].operation != PB_OP_LOOP && to <= from);
}

static bool follow(composer *c, uint32_t location, const partial *before)
{
    const pb_outline *o = &c->lattice->outline;
    pb_segment arcs = o->locations.items[location].arcs;
    size_t guards = c->guards.count;
    bool ok = true;
    for (size_t i = 0; ok && i < arcs.count; i++) {
        const pb_arc *arc = &o->arcs.items[arcs.first + i];
        partial after;
        bool is_closed;
        ok = add_guards(&is_closed, c, arc, before) &&
             (is_closed || (take_arc(&after, c, arc, before) &&
                            (ends_turn(o, arc) ? add_step(c, &after, arc->target)
                                               : follow(c, arc->target, &after))));
        c->guards.count = guards;
    }
    return ok;
}

static bool compose(pb_lattice *l)
{
    composer c = {l, pb_outline_polys(&l->outline), .source = 0};
    partial start = {.chance = pb_poly_integer(c.polys, 1)};
    for (unsigned v = PB_FIRST_VARIABLE; v < l->outline.classes.symbolic.path.variable_end; v++)
        start.values[v] = pb_poly_variable(c.polys, v);
    bool ok = find_station(&c.source, l, PB_AT_ENTRY);
    for (; ok && c.source < l->station_count; c.source++) {
        uint32_t first = (uint32_t)l->steps.count;
        ok = follow(&c, l->stations[c.source].location, &start);
        l->stations[c.source].steps = (pb_segment){first, (uint32_t)l->steps.count - first};
    }
    ok = ok && number_effects(&c);
    pb_keys_clear(&c.steps, l->ctx);
    pb_keys_clear(&c.effects, l->ctx);
    PB_FREE_EACH(l->ctx, c.guards.items, c.key.items, c.names.items);
    return ok && !pb_failed(l->ctx);
}

bool pb_lattice_init(pb_lattice *l, const pb_run *run, pb_context *ctx)
{
    *l = (pb_lattice){.ctx = ctx};
    if (!pb_outline_init(&l->outline, run, PB_PATH_SPLIT, ctx))
        return false;
    pb_outline_keep_exact(&l->outline, MOST_LOCATIONS);
    return pb_outline_build(&l->outline) && compose(l);
}

void pb_lattice_clear(pb_lattice *l)
{
    PB_FREE_EACH(l->ctx, l->effects.items, l->steps.items, l->guards.items);
    pb_outline_clear(&l->outline);
}

bool pb_effect_shifts_axis(const pb_effect *e, size_t axis)
{
    return e->image[axis].slope.at[axis] == 1;
}

bool pb_effect_shifts(const pb_lattice *l, const pb_effect *e)
{
    unsigned shifted = 0;
    for (size_t i = 0; i < PB_AXES; i++)
        shifted |= (unsigned)pb_effect_shifts_axis(e, i) << i;
    return shifted == l->stations[e->source].axes && shifted == l->stations[e->target].axes;
}

bool pb_effect_stays(const pb_lattice *l, const pb_effect *e)
{
    bool stays = e->source == e->target && pb_effect_shifts(l, e);
    for (size_t i = 0; i < PB_AXES; i++)
        stays &= !e->image[i].offset;
    return stays;
}
