/* Bounds only fall, until no arc lowers any. One that keeps falling drops to the next *threshold*:
 * a value that some arc's guards give it by themselves. Below the last there is no bound. */
#include "endless/invariants.h"

enum { MOST_FORMS = 160, FREE_FALLS = 3, MOST_FALLS = 12 };

typedef struct {
    bool exists;
    pb_poly value;
    unsigned falls;
} bound;

typedef struct {
    pb_poly form;
    pb_variable_set variables;
    pb_poly_list thresholds;
} shape;

typedef struct {
    pb_outline *outline;
    pb_path *path;
    pb_prover prover;
    shape shapes[MOST_FORMS];
    size_t count;
    bound *bounds;  /* by location and shape */
    bool *has_news; /* by location */
} analysis;

static void add_shapes(analysis *a, pb_poly x)
{
    pb_poly_table *t = &a->path->polys;
    pb_poly form = pb_poly_without_offset(t, x);
    for (size_t i = 0; i < a->count; i++)
        form = a->shapes[i].form == form ? 0 : form;
    if (!form || a->count == MOST_FORMS || pb_path_has_atoms(a->path, form))
        return;
    a->shapes[a->count++] = (shape){form, pb_poly_variables(t, form), {0}};
    a->shapes[a->count++] = (shape){pb_poly_subtract(t, 0, form), pb_poly_variables(t, form), {0}};
}

static bool applies(const analysis *a, size_t number, uint32_t location)
{
    return pb_set_covers(&a->outline->locations.items[location].variables,
                         &a->shapes[number].variables);
}

static void assume_guards(pb_prover *p, const pb_outline *o, pb_segment guards)
{
    if (guards.count)
        pb_prover_assume(p, o->guards.items + guards.first, guards.count);
}

void pb_assume_only(pb_prover *p, const pb_outline *o, pb_segment guards)
{
    p->facts.count = 0;
    assume_guards(p, o, guards);
}

void pb_assume_arc(pb_prover *p, const pb_outline *o, const pb_arc *arc)
{
    pb_assume_only(p, o, o->locations.items[arc->source].facts);
    assume_guards(p, o, arc->guards);
}

static void assume_bounds(analysis *a, uint32_t location)
{
    pb_poly_table *t = &a->path->polys;
    a->prover.facts.count = 0;
    for (size_t i = 0; i < a->count; i++) {
        const bound *b = &a->bounds[location * a->count + i];
        if (b->exists)
            pb_prover_assume(&a->prover,
                             &(pb_poly){pb_poly_subtract(t, a->shapes[i].form, b->value)}, 1);
    }
}

/* Of the shape after the arc, from the prover's facts. */
static bound bound_after(analysis *a, const pb_arc *arc, size_t number)
{
    pb_poly_table *t = &a->path->polys;
    pb_poly values[PB_VARIABLES], form = a->shapes[number].form;
    pb_arc_values(values, a->outline, arc);
    bound found = {0};
    found.exists =
        pb_prover_lower_bound(&found.value, &a->prover, pb_poly_substitute(t, form, values));
    if (found.exists && pb_path_is_integer(a->path, form))
        found.value = pb_poly_subtract(
            t, form, pb_path_tighten(a->path, pb_poly_subtract(t, form, found.value)));
    return found;
}

static int compare(const analysis *a, pb_poly x, pb_poly y)
{
    return fmpq_cmp(pb_poly_offset(&a->path->polys, x), pb_poly_offset(&a->path->polys, y));
}

static bool find_thresholds(analysis *a)
{
    const pb_outline *o = a->outline;
    pb_context *ctx = a->path->polys.ctx;
    for (size_t i = 0; i < a->count; i++)
        (void)PB_PUSH(a->shapes[i].thresholds, 0, ctx);
    for (const pb_arc *arc = o->arcs.items; arc < o->arcs.items + o->arcs.count; arc++) {
        pb_assume_only(&a->prover, o, arc->guards);
        for (size_t i = 0; i < a->count && !pb_failed(ctx); i++) {
            bound found = applies(a, i, arc->target) ? bound_after(a, arc, i) : (bound){0};
            if (found.exists)
                (void)PB_PUSH(a->shapes[i].thresholds, found.value, ctx);
        }
    }
    return !pb_failed(ctx);
}

static bound next_threshold(const analysis *a, size_t number, pb_poly value)
{
    const pb_poly_list *thresholds = &a->shapes[number].thresholds;
    bound best = {0};
    for (size_t i = 0; i < thresholds->count; i++)
        if (compare(a, thresholds->items[i], value) <= 0 &&
            (!best.exists || compare(a, thresholds->items[i], best.value) > 0))
            best = (bound){true, thresholds->items[i], 0};
    return best;
}

/* Lowers the bounds of the arc's target. Only an arc within a cycle counts as a fall. */
static void take_arc(analysis *a, const pb_arc *arc, bool is_in_cycle)
{
    pb_location *target = &a->outline->locations.items[arc->target];
    for (size_t i = 0; i < a->count; i++) {
        bound *old = &a->bounds[arc->target * a->count + i];
        if (!applies(a, i, arc->target) || (!target->is_impossible && !old->exists))
            continue;
        bound found = bound_after(a, arc, i);
        if (!target->is_impossible && found.exists && compare(a, found.value, old->value) >= 0)
            continue;
        unsigned falls = old->falls + is_in_cycle;
        if (found.exists && is_in_cycle && falls > FREE_FALLS)
            found = falls > MOST_FALLS ? (bound){0} : next_threshold(a, i, found.value);
        *old = (bound){found.exists, found.value, falls};
        a->has_news[arc->target] = true;
    }
    a->has_news[arc->target] |= target->is_impossible;
    target->is_impossible = false;
}

static void leave(analysis *a, uint32_t location, const uint32_t *component_of)
{
    pb_outline *o = a->outline;
    pb_segment arcs = o->locations.items[location].arcs;
    a->has_news[location] = false;
    assume_bounds(a, location);
    size_t known = a->prover.facts.count;
    for (size_t k = 0; k < arcs.count && !pb_failed(a->path->polys.ctx); k++) {
        pb_arc *arc = &o->arcs.items[arcs.first + k];
        a->prover.facts.count = known;
        assume_guards(&a->prover, o, arc->guards);
        if (arc->is_impossible && arc->guards.count && pb_prover_is_contradictory(&a->prover))
            continue;
        arc->is_impossible = false;
        take_arc(a, arc, component_of[arc->target] == component_of[location]);
    }
}

static bool settle(analysis *a)
{
    pb_outline *o = a->outline;
    pb_context *ctx = a->path->polys.ctx;
    pb_components components;
    bool ok = pb_outline_components(&components, o);
    for (size_t arc = 0; arc < o->arcs.count; arc++)
        o->arcs.items[arc].is_impossible = true;
    for (size_t location = 0; location < o->locations.count; location++)
        o->locations.items[location].is_impossible = location != PB_AT_ENTRY;
    a->has_news[PB_AT_ENTRY] = true;
    for (size_t component = components.count; ok && component-- > 0;) {
        const pb_state *members;
        size_t size = pb_component_members(&members, &components, component);
        for (size_t i = 0, quiet = 0; quiet < size && !pb_failed(ctx); i = (i + 1) % size) {
            quiet = a->has_news[members[i]] ? 0 : quiet + 1;
            if (!quiet)
                leave(a, members[i], components.component_of);
        }
    }
    pb_components_clear(&components, ctx);
    return !pb_failed(ctx);
}

static bool keep_facts(analysis *a)
{
    pb_outline *o = a->outline;
    o->guards.count = o->lasting_guards;
    for (uint32_t location = 0; location < o->locations.count; location++) {
        assume_bounds(a, location);
        o->locations.items[location].facts =
            (pb_segment){(uint32_t)o->guards.count, (uint32_t)a->prover.facts.count};
        for (size_t i = 0; i < a->prover.facts.count; i++)
            (void)PB_PUSH(o->guards, a->prover.facts.items[i], a->path->polys.ctx);
    }
    o->lasting_guards = o->guards.count;
    return !pb_failed(a->path->polys.ctx);
}

bool pb_find_invariants(pb_outline *o)
{
    pb_poly_table *t = pb_outline_polys(o);
    analysis a = {o, &o->classes.symbolic.path, pb_prover_empty(t), .count = 0};
    for (unsigned v = PB_FIRST_VARIABLE; v < a.path->variable_end; v++)
        add_shapes(&a, pb_poly_variable(t, v));
    for (size_t i = 0; i < o->lasting_guards; i++)
        add_shapes(&a, o->guards.items[i]);
    a.bounds = PB_NEW(bound, o->locations.count * a.count + 1, t->ctx);
    a.has_news = PB_NEW(bool, o->locations.count, t->ctx);
    bool ok = a.bounds && a.has_news && find_thresholds(&a) && settle(&a) && keep_facts(&a);
    for (size_t i = 0; i < a.count; i++)
        pb_free(a.shapes[i].thresholds.items, t->ctx);
    PB_FREE_EACH(t->ctx, a.bounds, a.has_news);
    pb_prover_clear(&a.prover);
    return ok;
}
