#include "endless/farkas.h"

#include <stdlib.h>

enum { FACT_STEPS = 10 };

void pb_prover_clear(pb_prover *p)
{
    PB_FREE_EACH(p->lp.ctx, p->facts.items, p->claim.items);
    pb_lp_clear(&p->lp);
}

void pb_prover_assume(pb_prover *p, const pb_poly *facts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        (void)PB_PUSH(p->facts, facts[i], p->lp.ctx);
}

void pb_prover_add(pb_prover *p, int sign, uint32_t column, pb_poly x)
{
    pb_poly_terms terms = pb_terms_of(p->polys, x);
    for (size_t i = 0; i < terms.count; i++)
        (void)PB_PUSH(p->claim, ((pb_claimed_term){terms.items[i], column, sign < 0}), p->lp.ctx);
}

/* Grows the set by the variables that facts link to it. */
static void follow_facts(pb_variable_set *linked, const pb_prover *p)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < p->facts.count; i++) {
            pb_variable_set used = pb_poly_variables(p->polys, p->facts.items[i]);
            if (pb_sets_meet(linked, &used) && !pb_set_covers(linked, &used)) {
                pb_set_join(linked, &used);
                grew = true;
            }
        }
        p->polys->steps += FACT_STEPS * p->facts.count;
    }
}

static int compare_claimed(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(pb_monomial));
}

static void demand_with(pb_prover *p, pb_variable_set linked)
{
    follow_facts(&linked, p);
    for (size_t i = 0; i < p->facts.count; i++) {
        pb_variable_set used = pb_poly_variables(p->polys, p->facts.items[i]);
        if (pb_set_covers(&linked, &used))
            pb_prover_add(p, -1, pb_lp_column(&p->lp, PB_AT_LEAST_ZERO), p->facts.items[i]);
    }
    const pb_claimed_term *claim = p->claim.items;
    if (p->claim.count > 1)
        qsort(p->claim.items, p->claim.count, sizeof *claim, compare_claimed);
    fmpq coefficient = {0, 1};
    for (size_t i = 0; i < p->claim.count; i++) {
        (claim[i].is_negated ? fmpq_neg : fmpq_set)(&coefficient, &claim[i].term.coefficient);
        pb_lp_add(&p->lp, claim[i].column, &coefficient);
        if (i + 1 == p->claim.count || compare_claimed(&claim[i], &claim[i + 1]) != 0)
            pb_lp_end_row(&p->lp, claim[i].term.monomial.variables[0] ? PB_ZERO : PB_AT_LEAST_ZERO);
    }
    fmpq_clear(&coefficient);
    p->claim.count = 0;
}

void pb_prover_demand(pb_prover *p)
{
    pb_variable_set used = {{0}};
    for (size_t i = 0; i < p->claim.count; i++) {
        const pb_monomial *monomial = &p->claim.items[i].term.monomial;
        for (size_t k = pb_monomial_degree(monomial); k-- > 0;)
            pb_set_add(&used, monomial->variables[k]);
    }
    demand_with(p, used);
}

bool pb_prover_is_contradictory(pb_prover *p)
{
    pb_variable_set all;
    memset(&all, UINT8_MAX, sizeof all);
    pb_prover_add(p, -1, PB_CONSTANT_COLUMN, pb_poly_integer(p->polys, 1));
    demand_with(p, all);
    bool is_shown = pb_lp_solve(&p->lp, PB_CONSTANT_COLUMN) == PB_LP_SOLVED;
    pb_lp_clear(&p->lp);
    return is_shown;
}

bool pb_prover_lower_bound(pb_poly *bound, pb_prover *p, pb_poly x)
{
    *bound = x;
    if (pb_poly_is_constant(p->polys, x))
        return true;
    uint32_t shortfall = pb_lp_column(&p->lp, PB_ANY_SIGN);
    pb_prover_add(p, 1, PB_CONSTANT_COLUMN, x);
    pb_prover_add(p, 1, shortfall, pb_poly_integer(p->polys, 1));
    pb_prover_demand(p);
    bool is_shown = pb_lp_solve(&p->lp, shortfall) == PB_LP_SOLVED;
    if (is_shown)
        *bound =
            pb_poly_subtract(p->polys, 0, pb_poly_constant(p->polys, &p->lp.solution[shortfall]));
    pb_lp_clear(&p->lp);
    return is_shown;
}
