#include "endless/moments.h"

enum { ENTRY_STEPS = 60 };

/* The first unknowns. The sums are over the runs that the question counts. */
enum { ENTRY, COUNTED, DISCARDED, SUM, SUM_OF_SQUARES, FIRST_MOMENT };

typedef struct {
    uint32_t location;
    pb_monomial monomial;
} moment;

typedef struct {
    pb_outline *outline;
    pb_poly_table *polys;
    pb_equations *equations;
    pb_keys moments;
    uint32_t *first_arrival, *arrivals; /* the arcs by their targets */
} builder;

bool pb_outline_has_trap(bool *has_trap, pb_outline *o)
{
    pb_components components;
    bool ok = pb_outline_components(&components, o);
    *has_trap = false;
    for (size_t component = 0; ok && component < components.count; component++) {
        const pb_state *members;
        size_t size = pb_component_members(&members, &components, component);
        bool is_left = o->locations.items[*members].kind != PB_AT_DRAW;
        for (size_t i = 0; i < size; i++) {
            pb_segment arcs = o->locations.items[members[i]].arcs;
            for (size_t k = arcs.first; k < arcs.first + arcs.count; k++)
                is_left |= components.component_of[o->targets.items[k]] != component;
        }
        *has_trap |= !is_left;
    }
    pb_components_clear(&components, pb_outline_polys(o)->ctx);
    return ok;
}

static bool list_arrivals(builder *b)
{
    const pb_outline *o = b->outline;
    uint32_t *first = b->first_arrival = PB_NEW(uint32_t, o->locations.count + 2, b->polys->ctx);
    b->arrivals = PB_NEW(uint32_t, o->arcs.count, b->polys->ctx);
    if (!first || !b->arrivals)
        return false;
    for (size_t arc = 0; arc < o->arcs.count; arc++)
        first[o->arcs.items[arc].target + 2]++;
    for (size_t location = 0; location < o->locations.count; location++)
        first[location + 2] += first[location + 1];
    for (uint32_t arc = 0; arc < o->arcs.count; arc++)
        b->arrivals[first[o->arcs.items[arc].target + 1]++] = arc;
    return true;
}

/* Adds the mean of x at the location to the row at hand. */
static bool add_mean(builder *b, uint32_t location, pb_poly x)
{
    pb_context *ctx = b->polys->ctx;
    pb_poly_terms terms = pb_terms_of(b->polys, x);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        moment wanted = {location, term->monomial};
        pb_key key = {(const uint8_t *)&wanted, sizeof wanted};
        uint32_t number = 0;
        b->polys->steps += ENTRY_STEPS;
        if ((location != PB_AT_ENTRY &&
             !pb_keys_intern(&number, &b->moments, key, pb_key_hash(key), ctx)) ||
            !pb_equations_add(b->equations, location == PB_AT_ENTRY ? ENTRY : FIRST_MOMENT + number,
                              pb_poly_constant(b->polys, &term->coefficient)))
            return false;
    }
    return !pb_failed(ctx);
}

/* False, with a revision of the rules asked for, if the value is no polynomial. */
static bool is_polynomial(builder *b, pb_assignment assignment)
{
    if (assignment.has_atoms)
        pb_classes_sharpen(&b->outline->classes, assignment.majorant);
    return !assignment.has_atoms;
}

static bool find_new_value(pb_poly *value, builder *b, const pb_arc *arc, unsigned variable)
{
    pb_outline *o = b->outline;
    pb_path *p = &o->classes.symbolic.path;
    pb_poly base = p->variables[variable].base;
    unsigned assigned = base ? p->variables[variable].exponent : variable;
    pb_assignment found = variable == PB_REWARD ? pb_outline_reward(o, arc) : (pb_assignment){0};
    for (size_t i = 0; i < arc->assignments.count; i++)
        if (o->assignments.items[arc->assignments.first + i].variable == assigned)
            found = o->assignments.items[arc->assignments.first + i];
    *value = found.value;
    if (!is_polynomial(b, found))
        return false;
    if (!base || pb_path_power(value, p, base, found.value))
        return true;
    pb_classes_unblock(&o->classes);
    return false;
}

static bool add_moment_row(builder *b, const moment *m)
{
    const pb_outline *o = b->outline;
    pb_poly values[PB_VARIABLES];
    for (uint32_t i = b->first_arrival[m->location]; i < b->first_arrival[m->location + 1]; i++) {
        const pb_arc *arc = &o->arcs.items[b->arrivals[i]];
        for (size_t k = pb_monomial_degree(&m->monomial); k-- > 0;)
            if (!find_new_value(&values[m->monomial.variables[k]], b, arc,
                                m->monomial.variables[k]))
                return false;
        pb_poly value = pb_monomial_substitute(b->polys, &m->monomial, values);
        if (!add_mean(b, arc->source,
                      pb_poly_multiply(b->polys, o->outcomes.items[arc->outcome].either[0], value)))
            return false;
    }
    return pb_equations_end_row(b->equations);
}

static bool add_sum_row(builder *b, const pb_open_question *question, int row)
{
    const pb_outline *o = b->outline;
    pb_poly one = pb_poly_integer(b->polys, 1);
    pb_poly reward = o->factors.count ? pb_poly_variable(b->polys, PB_REWARD) : 0;
    bool is_needed = row == SUM || (row == COUNTED && question->code->given) ||
                     (row == SUM_OF_SQUARES && question->statistic == PB_VARIANCE);
    if (row == DISCARDED && !question->code->given && !add_mean(b, PB_AT_DISCARD, one))
        return false;
    for (size_t i = 0; is_needed && i < o->scores.count; i++) {
        const pb_score *score = &o->scores.items[i];
        if (!(score->verdict & (row == COUNTED ? PB_SCORED | PB_MISSED : PB_SCORED)))
            continue;
        pb_poly value = row == COUNTED || question->statistic == PB_PROBABILITY
                            ? one
                            : pb_poly_add(b->polys, score->value.value, reward);
        if (!is_polynomial(b, score->value) ||
            !add_mean(b, score->location,
                      row == SUM_OF_SQUARES ? pb_poly_multiply(b->polys, value, value) : value))
            return false;
    }
    return pb_equations_end_row(b->equations);
}

/* False without a failure if the rules need revision. */
static bool add_rows(pb_equations *equations, pb_outline *o, const pb_open_question *question)
{
    builder b = {o, pb_outline_polys(o), equations, .arrivals = NULL};
    pb_equations_clear(equations);
    bool ok = list_arrivals(&b);
    for (int row = 0; ok && row < FIRST_MOMENT; row++)
        ok = add_sum_row(&b, question, row);
    for (size_t number = 0; ok && number < pb_keys_count(&b.moments); number++) {
        moment m;
        memcpy(&m, pb_keys_get(&b.moments, number).bytes, sizeof m);
        ok = add_moment_row(&b, &m);
    }
    pb_keys_clear(&b.moments, b.polys->ctx);
    PB_FREE_EACH(b.polys->ctx, b.first_arrival, b.arrivals);
    return ok;
}

static bool has_value(pb_outline *o, const pb_open_question *question)
{
    pb_context *ctx = pb_outline_polys(o)->ctx;
    bool has_trap, counts_a_run = false;
    if (!pb_outline_has_trap(&has_trap, o))
        return false;
    for (size_t i = 0; i < o->scores.count; i++)
        counts_a_run |= o->scores.items[i].verdict != PB_LEFT_OUT;
    if (!counts_a_run && (question->code->given || !has_trap))
        return pb_question_refuse_empty(o->run, question, ctx);
    return !has_trap || question->statistic == PB_PROBABILITY ||
           pb_question_refuse_unending(o->run, question, ctx);
}

bool pb_moments_set_up(bool *converges, pb_equations *equations, pb_outline *o,
                       const pb_open_question *question)
{
    pb_context *ctx = pb_outline_polys(o)->ctx;
    for (;;) {
        if (!pb_outline_build(o) || !pb_outline_ask(o, question, PB_PATH_DECIDED))
            return false;
        if (o->is_built && has_value(o, question) && add_rows(equations, o, question))
            break;
        if (pb_failed(ctx))
            return false;
        o->is_built = false;
    }
    if (!pb_equations_judge(equations))
        return false;
    *converges = true;
    for (int row = SUM; row <= SUM_OF_SQUARES; row++) {
        pb_series series = equations->series[row];
        *converges &= series == PB_SERIES_CONVERGES;
        if (series == PB_SERIES_RISES || series == PB_SERIES_FALLS)
            return pb_question_refuse(
                o->run, question, PB_NO_ANSWER,
                row == SUM ? "this has no finite mean: its values grow at least as fast as their "
                             "probabilities fall"
                           : "this has no finite variance: the squares of its values grow at least "
                             "as fast as their probabilities fall",
                ctx);
    }
    return true;
}

bool pb_moments_solve(void *value, const pb_equations *equations, const pb_open_question *question,
                      pb_arithmetic *a)
{
    pb_context *ctx = equations->polys->ctx;
    const pb_scalar_methods *methods = a->methods;
    pb_scalar_room room[FIRST_MOMENT];
    char *sums[FIRST_MOMENT];
    for (size_t row = 0; row < FIRST_MOMENT; row++)
        sums[row] = (char *)room + row * methods->size;
    pb_scalars_init(room, FIRST_MOMENT, methods);
    bool ok = pb_equations_solve(room, FIRST_MOMENT, equations, a) &&
              (question->code->given || methods->operate(sums[COUNTED], PB_SUBTRACT, sums[ENTRY],
                                                         sums[DISCARDED], a, ctx)) &&
              methods->operate(value, PB_DIVIDE, sums[SUM], sums[COUNTED], a, ctx);
    if (ok && question->statistic == PB_VARIANCE) {
        char *squares = sums[SUM_OF_SQUARES];
        ok = methods->operate(squares, PB_DIVIDE, squares, sums[COUNTED], a, ctx) &&
             methods->operate(value, PB_MULTIPLY, value, value, a, ctx) &&
             methods->operate(value, PB_SUBTRACT, squares, value, a, ctx);
    }
    pb_scalars_clear(room, FIRST_MOMENT, methods);
    return ok;
}
