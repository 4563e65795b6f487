#include "endless/path.h"

#include "number/cost.h"

enum { MOST_SPLITS = 48, MOST_POWER_BITS = 1 << 16 };

void pb_path_init(pb_path *p, pb_context *ctx)
{
    *p = (pb_path){.polys.ctx = ctx, .variable_end = PB_FIRST_VARIABLE, .atom_end = PB_FIRST_ATOM};
}

void pb_path_clear(pb_path *p)
{
    PB_FREE_EACH(p->polys.ctx, p->choices.items, p->guards.items);
    pb_poly_table_clear(&p->polys);
}

void pb_path_begin(pb_path *p)
{
    p->splits = p->guards.count = 0;
    p->atom_end = PB_FIRST_ATOM;
    p->need = PB_NEEDS_NOTHING;
}

bool pb_path_next(pb_path *p)
{
    bool goes_on = !pb_failed(p->polys.ctx) && !p->need;
    while (p->choices.count && (!goes_on || p->choices.items[p->choices.count - 1]))
        p->choices.count--;
    if (p->choices.count)
        p->choices.items[p->choices.count - 1] = true;
    return p->choices.count > 0;
}

bool pb_path_block(pb_path *p, pb_need need, pb_poly subject)
{
    p->need = need;
    p->subject = subject;
    return false;
}

static bool has_room(pb_path *p)
{
    return (p->variable_end < PB_FIRST_ATOM && p->atom_end < PB_VARIABLES) ||
           PB_FAIL(p->polys.ctx, PB_LIMIT_SIZE, "too many numbers vary at once");
}

unsigned pb_path_variable(pb_path *p, pb_variable_info info)
{
    for (unsigned v = PB_FIRST_VARIABLE; v < p->variable_end; v++) {
        const pb_variable_info *known = &p->variables[v];
        if (known->reg == info.reg && known->cell == info.cell && known->base == info.base &&
            known->is_integer == info.is_integer && known->is_natural == info.is_natural &&
            known->exponent == info.exponent)
            return v;
    }
    if (!has_room(p))
        return 0;
    p->variables[p->variable_end] = info;
    return p->variable_end++;
}

/* An atom that is computed from x and y. */
static pb_poly new_atom(pb_path *p, pb_variable_info info, pb_poly x, pb_poly y)
{
    if (!has_room(p))
        return 0;
    pb_variable_set others = pb_path_sources(p, y);
    info.sources = pb_path_sources(p, x);
    pb_set_join(&info.sources, &others);
    p->variables[p->atom_end] = info;
    return pb_poly_variable(&p->polys, p->atom_end++);
}

static bool has_integer_variables(const pb_path *p, pb_poly x)
{
    pb_poly_terms terms = pb_terms_of(&p->polys, x);
    for (const pb_poly_term *term = terms.items; terms.count--; term++)
        for (size_t k = pb_monomial_degree(&term->monomial); k-- > 0;)
            if (!p->variables[term->monomial.variables[k]].is_integer)
                return false;
    return true;
}

static bool have_integer_coefficients(pb_poly_terms terms)
{
    for (size_t i = 0; i < terms.count; i++)
        if (!fmpz_is_one(&terms.items[i].coefficient.den))
            return false;
    return true;
}

bool pb_path_is_integer(const pb_path *p, pb_poly x)
{
    return have_integer_coefficients(pb_terms_of(&p->polys, x)) && has_integer_variables(p, x);
}

bool pb_path_has_atoms(const pb_path *p, pb_poly x)
{
    pb_poly_terms terms = pb_terms_of(&p->polys, x);
    return terms.count && terms.items[terms.count - 1].monomial.variables[0] >= PB_FIRST_ATOM;
}

static bool is_natural(const pb_path *p, const pb_monomial *monomial)
{
    const uint8_t *variables = monomial->variables;
    for (size_t k = 0, degree = pb_monomial_degree(monomial); k < degree; k++) {
        if (k + 1 < degree && variables[k] == variables[k + 1])
            k++;
        else if (!p->variables[variables[k]].is_natural)
            return false;
    }
    return true;
}

bool pb_path_terms_have_sign(const pb_path *p, pb_poly x, int sign)
{
    pb_poly_terms terms = pb_varying_terms(&p->polys, x);
    for (const pb_poly_term *term = terms.items; terms.count--; term++)
        if (fmpq_sgn(&term->coefficient) != sign || !is_natural(p, &term->monomial))
            return false;
    return true;
}

pb_variable_set pb_path_sources(const pb_path *p, pb_poly x)
{
    pb_variable_set sources = {{0}};
    pb_poly_terms terms = pb_terms_of(&p->polys, x);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        for (size_t k = pb_monomial_degree(&term->monomial); k-- > 0;) {
            unsigned v = term->monomial.variables[k];
            if (v >= PB_FIRST_ATOM)
                pb_set_join(&sources, &p->variables[v].sources);
            else
                pb_set_add(&sources, v);
        }
    }
    return sources;
}

pb_poly pb_path_majorant(pb_path *p, pb_poly x)
{
    pb_poly_table *t = &p->polys;
    if (p->mode == PB_PATH_DECIDED) {
        pb_variable_set sources = pb_path_sources(p, x);
        pb_poly sum = 0;
        for (unsigned v = 1; v < p->variable_end; v++)
            sum = pb_set_has(&sources, v) ? pb_poly_add(t, sum, pb_poly_variable(t, v)) : sum;
        return sum;
    }
    if (!pb_path_has_atoms(p, x))
        return pb_poly_absolute(t, x);
    pb_variable_set used = pb_poly_variables(t, x);
    pb_poly values[PB_VARIABLES];
    for (unsigned v = 1; v < PB_VARIABLES; v++)
        if (pb_set_has(&used, v))
            values[v] = v >= PB_FIRST_ATOM ? p->variables[v].majorant : pb_poly_variable(t, v);
    return pb_poly_substitute(t, pb_poly_absolute(t, x), values);
}

/* Of the constant term. */
static pb_poly round_down(pb_poly_table *t, pb_poly x)
{
    const fmpq *offset = pb_poly_offset(t, x);
    if (fmpz_is_one(&offset->den))
        return x;
    fmpq whole = {0, 1};
    fmpz_fdiv_q(&whole.num, &offset->num, &offset->den);
    x = pb_poly_add(t, pb_poly_without_offset(t, x), pb_poly_constant(t, &whole));
    fmpq_clear(&whole);
    return x;
}

static pb_poly make_primitive(pb_poly_table *t, pb_poly x)
{
    pb_poly_terms terms = pb_varying_terms(t, x);
    fmpq content = {0, 1};
    for (size_t i = 0; i < terms.count; i++)
        fmpq_gcd(&content, &content, &terms.items[i].coefficient);
    if (terms.count && !fmpq_is_one(&content))
        x = pb_poly_divide(t, x, pb_poly_constant(t, &content));
    fmpq_clear(&content);
    return x;
}

pb_poly pb_path_tighten(pb_path *p, pb_poly x)
{
    x = make_primitive(&p->polys, x);
    return has_integer_variables(p, x) ? round_down(&p->polys, x) : x;
}

/* What is at least 0 wherever x is above 0. */
static pb_poly tighten_strictly(pb_path *p, pb_poly x)
{
    pb_poly_table *t = &p->polys;
    if (!has_integer_variables(p, x))
        return make_primitive(t, x);
    pb_poly opposite = pb_path_tighten(p, pb_poly_subtract(t, 0, x));
    return pb_poly_subtract(t, pb_poly_integer(t, -1), opposite);
}

/* Whether sign * x is at least 0, or above it, by the signs of its terms. */
static bool is_evident(const pb_path *p, pb_poly x, int sign, bool strictly)
{
    pb_poly_terms terms = pb_varying_terms(&p->polys, x);
    const uint8_t *first = terms.count ? terms.items->monomial.variables : NULL;
    strictly &= !first || first[1] || !p->variables[*first].is_positive;
    return sign * fmpq_sgn(pb_poly_offset(&p->polys, x)) >= (int)strictly &&
           pb_path_terms_have_sign(p, x, sign);
}

static bool follows_from_a_guard(pb_path *p, pb_poly x, bool strictly)
{
    for (size_t i = 0; i < p->guards.count; i++)
        if (is_evident(p, pb_poly_subtract(&p->polys, x, p->guards.items[i]), 1, strictly))
            return true;
    return false;
}

static bool split(bool *holds, pb_path *p, pb_poly x)
{
    pb_poly_table *t = &p->polys;
    pb_poly opposite = pb_poly_subtract(t, 0, x);
    pb_poly guards[] = {tighten_strictly(p, opposite), pb_path_tighten(p, x)};
    *holds = follows_from_a_guard(p, guards[true], false);
    if (*holds || follows_from_a_guard(p, pb_poly_subtract(t, 0, guards[true]), true))
        return true;
    if (p->splits == MOST_SPLITS)
        return pb_path_block(p, PB_NEEDS_VALUES, x);
    if (p->splits == p->choices.count && !PB_PUSH(p->choices, false, t->ctx))
        return false;
    *holds = p->choices.items[p->splits++];
    return PB_PUSH(p->guards, guards[*holds], t->ctx);
}

/* Whether x is at least 0. */
static bool decide(bool *holds, pb_path *p, pb_poly x)
{
    *holds = is_evident(p, x, 1, false);
    if (*holds || is_evident(p, x, -1, true))
        return true;
    return p->mode == PB_PATH_DECIDED ? pb_path_block(p, PB_NEEDS_SIGN, x) : split(holds, p, x);
}

bool pb_path_test(bool *holds, pb_path *p, pb_poly x, int orders)
{
    bool if_equal = orders & PB_EQUAL, stays = true;
    *holds = if_equal;
    if (if_equal != !!(orders & PB_LESS) && !decide(&stays, p, x))
        return false;
    if (stays && if_equal != !!(orders & PB_GREATER) &&
        !decide(&stays, p, pb_poly_subtract(&p->polys, 0, x)))
        return false;
    *holds = if_equal == stays;
    return !pb_failed(p->polys.ctx);
}

bool pb_path_floor(pb_poly *result, pb_path *p, pb_poly x)
{
    pb_poly_table *t = &p->polys;
    if (has_integer_variables(p, x) && have_integer_coefficients(pb_varying_terms(t, x))) {
        *result = round_down(t, x);
        return true;
    }
    if (p->mode == PB_PATH_DECIDED || p->floors_block)
        return pb_path_block(p, has_integer_variables(p, x) ? PB_NEEDS_FLOOR : PB_NEEDS_VALUES, x);
    pb_poly one = pb_poly_integer(t, 1), size = pb_poly_add(t, pb_path_majorant(p, x), one);
    *result = new_atom(p, (pb_variable_info){.is_integer = true, .majorant = size}, x, 0);
    pb_poly rest = pb_poly_subtract(t, x, *result);
    pb_poly above = pb_path_tighten(p, rest);
    pb_poly below = tighten_strictly(p, pb_poly_subtract(t, one, rest));
    return PB_PUSH(p->guards, above, t->ctx) && PB_PUSH(p->guards, below, t->ctx);
}

bool pb_path_quotient(pb_poly *result, pb_path *p, pb_poly x, pb_poly divisor, int sign)
{
    pb_poly_table *t = &p->polys;
    if (!pb_path_is_integer(p, divisor))
        return pb_path_block(p, PB_NEEDS_VALUES, divisor);
    pb_variable_info info = {.majorant = pb_path_majorant(p, x),
                             .numerator = pb_poly_combine(t, 0, &(fmpq){sign, 1}, x),
                             .denominator = pb_poly_combine(t, 0, &(fmpq){sign, 1}, divisor)};
    *result = x ? new_atom(p, info, x, divisor) : 0;
    return true;
}

void pb_path_as_quotient(pb_poly *numerator, pb_poly *denominator, pb_path *p, pb_poly x)
{
    pb_poly_table *t = &p->polys;
    *numerator = x;
    *denominator = pb_poly_integer(t, 1);
    pb_poly_terms terms = pb_varying_terms(t, x);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        unsigned v = term->monomial.variables[0];
        const pb_variable_info *atom = &p->variables[v];
        if (term->monomial.variables[1] || !atom->denominator)
            continue;
        pb_poly part = pb_poly_combine(t, 0, &term->coefficient, pb_poly_variable(t, v));
        pb_poly rest = pb_poly_multiply(t, pb_poly_subtract(t, x, part), atom->denominator);
        *numerator = pb_poly_combine(t, rest, &term->coefficient, atom->numerator);
        *denominator = atom->denominator;
        return;
    }
}

/* Of two constants: the base is not 0, and the exponent is an integer. */
static pb_poly constant_power(pb_poly_table *t, pb_poly base, const fmpq *exponent)
{
    if (!base || pb_power_bits(pb_poly_offset(t, base), &exponent->num) > MOST_POWER_BITS) {
        pb_record_failure(t->ctx, PB_LIMIT_SIZE, "a power of a variable grows too long");
        return 0;
    }
    fmpq power = {0, 1};
    pb_power(&power, pb_poly_offset(t, base), &exponent->num);
    pb_poly result = pb_poly_constant(t, &power);
    fmpq_clear(&power);
    return result;
}

/* b ** (c + k y) is b ** c times the variable (b ** k) ** y. */
static bool power_by_variables(pb_poly *result, pb_path *p, pb_poly base, pb_poly exponent)
{
    pb_poly_table *t = &p->polys;
    *result = constant_power(t, base, pb_poly_offset(t, exponent));
    pb_poly_terms terms = pb_varying_terms(t, exponent);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        unsigned v = term->monomial.variables[0];
        if (term->monomial.variables[1] || v >= PB_FIRST_ATOM)
            return pb_path_block(p, PB_NEEDS_VALUES, exponent);
        pb_variable_info info = {.reg = p->variables[v].reg, .exponent = (uint8_t)v};
        info.base = constant_power(t, base, &term->coefficient);
        info.is_natural = fmpq_sgn(pb_poly_offset(t, info.base)) > 0;
        *result = pb_poly_multiply(t, *result, pb_poly_variable(t, pb_path_variable(p, info)));
    }
    return !pb_failed(t->ctx);
}

bool pb_path_power(pb_poly *result, pb_path *p, pb_poly base, pb_poly exponent)
{
    pb_poly_table *t = &p->polys;
    const fmpq *number = pb_poly_offset(t, base), *times = pb_poly_offset(t, exponent);
    *result = pb_poly_integer(t, 1);
    if (pb_poly_is_constant(t, exponent) && fmpz_is_one(&times->den) && fmpq_sgn(times) >= 0 &&
        fmpq_cmp_ui(times, PB_HIGHEST_DEGREE) <= 0) {
        for (slong i = 0; i < times->num; i++)
            *result = pb_poly_multiply(t, *result, base);
        return true;
    }
    if (!pb_poly_is_constant(t, base))
        return pb_path_block(p, PB_NEEDS_VALUES, base);
    if (!base || !pb_path_is_integer(p, exponent))
        return pb_path_block(p, PB_NEEDS_VALUES, exponent);
    if (p->mode == PB_PATH_DECIDED)
        return power_by_variables(result, p, base, exponent);
    /* Such a power is at most 1 in size on one side of the exponent 0. */
    int growth = fmpz_cmpabs(&number->num, &number->den);
    bool is_small = true;
    if (growth && !pb_path_test(&is_small, p, exponent, PB_EQUAL | pb_order_of_sign(-growth)))
        return false;
    *result = new_atom(p, (pb_variable_info){.majorant = *result}, exponent, 0);
    return is_small || pb_path_block(p, PB_NEEDS_VALUES, exponent);
}

/* The one of two numbers that lies further towards `end`. On a decided path it is given as what the
 * signs show of it, and an atom for the rest. */
static bool extreme_as_atom(pb_poly *result, pb_path *p, const pb_poly pair[2], int end)
{
    pb_poly_table *t = &p->polys;
    pb_variable_info info = {.is_integer =
                                 pb_path_is_integer(p, pair[0]) && pb_path_is_integer(p, pair[1])};
    if (p->mode == PB_PATH_BOUNDED) {
        info.majorant = pb_poly_add(t, pb_path_majorant(p, pair[0]), pb_path_majorant(p, pair[1]));
        *result = new_atom(p, info, pair[0], pair[1]);
        return true;
    }
    int side =
        pb_path_terms_have_sign(p, pair[0], 1) && pb_path_terms_have_sign(p, pair[1], 1) ? 1 : -1;
    if (!pb_path_terms_have_sign(p, pair[0], side) || !pb_path_terms_have_sign(p, pair[1], side))
        return pb_path_block(p, PB_NEEDS_SIGN, pb_poly_subtract(t, pair[1], pair[0]));
    const fmpq *first = pb_poly_offset(t, pair[0]), *second = pb_poly_offset(t, pair[1]);
    pb_poly bound = pb_poly_constant(t, end * fmpq_cmp(first, second) > 0 ? first : second);
    info.is_natural = true;
    *result = pb_poly_combine(t, bound, &(fmpq){side, 1}, new_atom(p, info, pair[0], pair[1]));
    return true;
}

bool pb_path_sort_pair(bool *was_sorted, pb_path *p, pb_poly pair[2])
{
    const pb_poly old[] = {pair[0], pair[1]};
    pb_poly gap = pb_poly_subtract(&p->polys, old[1], old[0]);
    *was_sorted = is_evident(p, gap, 1, false);
    if (!*was_sorted && !is_evident(p, gap, -1, false)) {
        if (p->mode != PB_PATH_SPLIT)
            return extreme_as_atom(&pair[0], p, old, -1) && extreme_as_atom(&pair[1], p, old, 1);
        if (!split(was_sorted, p, gap))
            return false;
    }
    pair[0] = old[!*was_sorted];
    pair[1] = old[*was_sorted];
    return true;
}
