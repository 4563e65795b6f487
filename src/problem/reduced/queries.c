/* A mean is the sum of its terms' means, however the terms depend on each other, and also given the
 * observations. So each term may have a slice of its own. Where the terms share most of their
 * draws, one slice is cheaper, with the terms as increments on its edges. A variance or a best play
 * always takes that. */
#include "problem/reduced/queries.h"

#include <math.h>

#include "model/transform/sums.h"
#include "problem/reduced/subchain.h"

typedef struct {
    pb_reduced *reduced;
    pb_network *net;
    const pb_query_code *code;
    pb_formula *formula;
    pb_site_id value, given;

    pb_site_list adders;       /* the sites that make increments of their own */
    uint64_t accumulators;     /* with a factor */
    PB_VECTOR(uint32_t) cells; /* numbered as in a variant, in rising order */
    PB_VECTOR(fmpq) factors;
    pb_context *ctx;
} asking;

typedef struct {
    const pb_valuation *valuation;
    PB_VECTOR(pb_state) endings;
    PB_VECTOR(fmpq) values;
    pb_context *ctx;
} scores;

static bool add_score(void *data, size_t ending, pb_value value, pb_calculator *calc)
{
    (void)calc;
    scores *s = data;
    if (!value)
        return true;
    if (!pb_is_plain_number(value) || !PB_PUSH(s->values, ((fmpq){0, 1}), s->ctx))
        return false;
    pb_get_number(&s->values.items[s->values.count - 1], value);
    return PB_PUSH(s->endings, s->valuation->chain->endings.items[ending], s->ctx);
}

static void note_slice(asking *a, const pb_site_slice *s)
{
    size_t draws = 0;
    for (uint32_t member = 0; member < s->members.count; member++)
        draws += pb_member_site(s, member)->draws;
    if (s->members.count && draws < a->reduced->draws &&
        !pb_was_used(&a->net->findings, PB_REDUCTION_POOL))
        pb_note_finding(&a->net->findings, PB_REDUCTION_SLICE, pb_query_origin(a->code), NULL);
}

/* `has_factors` if its slice has increments. */
static bool ask(pb_term *term, asking *a, pb_valuation *v, pb_statistic statistic, bool has_factors)
{
    pb_reduced *r = a->reduced;
    scores s = {v, .ctx = a->ctx};
    bool ok = pb_visit_endings(v, r, add_score, &s);
    pb_query query = {
        statistic,      .goal = pb_query_goal(a->code),   s.endings.count, s.endings.items,
        s.values.items, has_factors ? a->cells.count : 0, a->cells.items,  a->factors.items};
    pb_subchain *chain = v->chain;
    ok = ok && pb_subchain_ask(chain, &query, a->ctx) &&
         pb_formula_quantity(term, a->formula, r->quantities.count, a->ctx) &&
         PB_PUSH(r->quantities, ((pb_reduced_quantity){chain, chain->query_count++}), a->ctx);
    note_slice(a, &v->plan.slice);
    for (size_t i = 0; i < s.values.count; i++)
        fmpq_clear(&s.values.items[i]);
    PB_FREE_EACH(a->ctx, s.endings.items, s.values.items);
    return ok;
}

/* The direct solver has the moments of increments only over all runs. */
static pb_purpose purpose_for(const asking *a, bool has_factors)
{
    bool observes = false;
    for (size_t i = 0; i < a->net->effects.count; i++) {
        const pb_site *effect = pb_site_at(a->net, a->net->effects.items[i]);
        observes |=
            effect->kind != PB_SITE_REGION || a->net->regions.items[effect->detail].observes;
    }
    return has_factors && observes ? PB_FOR_ANY : PB_FOR_MEANS;
}

static bool plan(pb_valuation *v, asking *a, pb_site_id site, const pb_site_list *adders)
{
    *v = (pb_valuation){site, .plan = {purpose_for(a, adders->count),
                                       .accumulators = adders->count ? a->accumulators : 0}};
    return pb_plan_valuation(v, a->reduced, adders);
}

static bool ask_site(pb_term *term, asking *a, pb_site_id site, const pb_site_list *adders,
                     pb_statistic statistic)
{
    pb_valuation v;
    bool ok = plan(&v, a, site, adders) && ask(term, a, &v, statistic, adders->count);
    pb_slice_plan_clear(&v.plan, a->ctx);
    return ok;
}

/* Each term is added to the variant's own accumulator as soon as it is known. */
static bool plan_jointly(pb_valuation *v, asking *a, const pb_site_sum *sum)
{
    pb_network *net = a->net;
    pb_site_list adders = {0};
    bool ok = PB_RESERVE(adders, a->adders.count + sum->terms.count, a->ctx);
    for (size_t i = 0; ok && i < a->adders.count + sum->terms.count; i++) {
        if (i >= sum->terms.count) {
            adders.items[adders.count++] = a->adders.items[i - sum->terms.count];
            continue;
        }
        pb_site increment = {PB_SITE_INSTRUCTION, PB_OP_INCREMENT,
                             .origin = pb_query_origin(a->code),
                             .detail = (int32_t)pb_model_accumulator_count(net->program)};
        pb_site_id operands[PB_LISTED] = {0, pb_integer_site(net, 0),
                                          pb_term_site(net, &sum->terms.items[i])};
        adders.items[adders.count++] = pb_add_site(net, increment, operands, PB_LISTED);
    }
    *v = (pb_valuation){0};
    ok = ok && plan(v, a, pb_fraction_site(net, &sum->constant), &adders);
    pb_free(adders.items, a->ctx);
    return ok;
}

static bool add_multiple(pb_term *sum, asking *a, pb_term term, const fmpq_t factor)
{
    pb_term scale;
    return (fmpq_is_one(factor) ||
            (pb_formula_constant(&scale, a->formula, factor, a->ctx) &&
             pb_formula_combine(&term, a->formula, PB_MULTIPLY, term, scale, a->ctx))) &&
           pb_formula_combine(sum, a->formula, PB_ADD, *sum, term, a->ctx);
}

/* Unless that is estimated to cost more than `most`. The adders are one more term. */
static bool ask_apart(pb_term *term, bool *is_done, asking *a, const pb_site_sum *sum, double most)
{
    size_t count = sum->terms.count + (a->adders.count > 0), planned = 0;
    pb_valuation *all = PB_NEW(pb_valuation, count, a->ctx);
    double cost = -INFINITY;
    bool ok = all != NULL;
    for (; ok && planned < count && cost <= most; planned++) {
        bool is_term = planned < sum->terms.count;
        ok = plan(&all[planned], a,
                  is_term ? sum->terms.items[planned].site : pb_integer_site(a->net, 0),
                  is_term ? &(pb_site_list){0} : &a->adders);
        cost = pb_add_costs(cost, pb_valuation_cost(&all[planned]));
    }
    *is_done = ok && cost <= most;
    ok = ok && (!*is_done || pb_formula_constant(term, a->formula, &sum->constant, a->ctx));
    for (size_t i = 0; i < planned; i++) {
        bool is_term = i < sum->terms.count;
        pb_term mean;
        ok = ok &&
             (!*is_done ||
              (ask(&mean, a, &all[i], PB_EXPECTATION, !is_term) &&
               add_multiple(term, a, mean, is_term ? &sum->terms.items[i].factor : &(fmpq){1, 1})));
        pb_slice_plan_clear(&all[i].plan, a->ctx);
    }
    if (*is_done && count != 1)
        pb_note_finding(&a->net->findings, PB_REDUCTION_TERMS, pb_query_origin(a->code), NULL);
    pb_free(all, a->ctx);
    return ok;
}

/* Of site * (1 if the condition after `given` holds, else 0), plus the adders' increments. */
static bool ask_sum(pb_term *term, asking *a, pb_site_id site, pb_statistic statistic)
{
    pb_network *net = a->net;
    pb_site_id zero = pb_integer_site(net, 0);
    if (statistic == PB_PROBABILITY || a->reduced->options.is_whole)
        return ask_site(term, a,
                        a->given ? pb_select(net, pb_query_origin(a->code), a->given, site, zero)
                                 : site,
                        &a->adders, statistic);
    bool may_part = statistic == PB_EXPECTATION && !net->has_decisions, is_done = false;
    pb_site_sum sum = pb_empty_sum(net);
    bool ok = pb_add_term(&sum, site, &(fmpq){1, 1}) &&
              pb_expand_sum(&sum, may_part && !a->given && !net->effects.count);
    if (ok && a->given) {
        for (pb_site_term *t = sum.terms.items; t < sum.terms.items + sum.terms.count; t++)
            t->site = pb_select(net, pb_query_origin(a->code), a->given, t->site, zero);
        ok = fmpq_is_zero(&sum.constant) || pb_add_term(&sum, a->given, &sum.constant);
        fmpq_zero(&sum.constant);
    }
    pb_valuation joint = {0};
    if (sum.terms.count + (a->adders.count > 0) > 1)
        ok = ok && plan_jointly(&joint, a, &sum) &&
             (!may_part || ask_apart(term, &is_done, a, &sum, pb_valuation_cost(&joint))) &&
             (is_done || ask(term, a, &joint, statistic, true));
    else if (may_part)
        ok = ok && ask_apart(term, &is_done, a, &sum, INFINITY);
    else
        ok = ok && ask_site(term, a, site, &a->adders, statistic);
    pb_slice_plan_clear(&joint.plan, a->ctx);
    pb_site_sum_clear(&sum);
    return ok;
}

static bool ask_given(pb_term *term, asking *a, pb_statistic statistic)
{
    pb_formula *f = a->formula;
    pb_term chance, zero, squares;
    int order = 0;
    if (!ask_site(&chance, a, a->given, &a->adders, PB_PROBABILITY) ||
        !pb_formula_constant(&zero, f, &(fmpq){0, 1}, a->ctx) ||
        !pb_formula_compare(&order, f, chance, zero, a->ctx) || !order ||
        !ask_sum(term, a, a->value, statistic == PB_VARIANCE ? PB_EXPECTATION : statistic) ||
        !pb_formula_combine(term, f, PB_DIVIDE, *term, chance, a->ctx))
        return false;
    return statistic != PB_VARIANCE ||
           (ask_sum(
                &squares, a,
                pb_operate(a->net, pb_query_origin(a->code), PB_OP_MULTIPLY, a->value, a->value),
                PB_EXPECTATION) &&
            pb_formula_combine(&squares, f, PB_DIVIDE, squares, chance, a->ctx) &&
            pb_formula_combine(term, f, PB_MULTIPLY, *term, *term, a->ctx) &&
            pb_formula_combine(term, f, PB_SUBTRACT, squares, *term, a->ctx));
}

static bool add_factor(asking *a, uint64_t cell, const fmpq_t amount)
{
    if (cell > UINT32_MAX)
        return false;
    if ((!a->cells.count || a->cells.items[a->cells.count - 1] != cell) &&
        (!PB_PUSH(a->factors, ((fmpq){0, 1}), a->ctx) ||
         !PB_PUSH(a->cells, (uint32_t)cell, a->ctx)))
        return false;
    fmpq *factor = &a->factors.items[a->factors.count - 1];
    fmpq_add(factor, factor, amount);
    if (fmpq_is_zero(factor))
        a->cells.count = --a->factors.count;
    return true;
}

/* A variant has one accumulator more than the model, for the terms of a sum. */
static uint64_t renumber(const asking *a, uint32_t cell)
{
    return cell + cell / pb_model_accumulator_count(a->net->program);
}

static bool find_factors(asking *a, pb_machine *output)
{
    pb_machine *m = &a->reduced->unroller.machine;
    size_t own = pb_model_accumulator_count(a->net->program);
    bool ok = pb_unroll_factors(&a->reduced->unroller, output, a->code), has_own = false;
    if (ok && m->increments.count)
        pb_sort_increments(m->increments.items, m->increments.count);
    for (size_t i = 0; ok && i < m->increments.count; i++) {
        const pb_increment *factor = &m->increments.items[i];
        a->accumulators |= UINT64_C(1) << factor->cell % own % 64;
        ok = (has_own || factor->cell < own || (has_own = add_factor(a, own, &(fmpq){1, 1}))) &&
             add_factor(a, renumber(a, factor->cell), &factor->amount);
    }
    pb_drop_increments(m, 0);
    return ok && (has_own || add_factor(a, own, &(fmpq){1, 1}));
}

/* What is added to a known cell joins the value. */
static bool add_increments(asking *a)
{
    const pb_unroller *t = &a->reduced->unroller;
    pb_query factors = {
        .factor_count = a->cells.count, .cells = a->cells.items, .factors = a->factors.items};
    pb_site_sum sum = pb_empty_sum(a->net);
    bool ok = pb_add_term(&sum, a->value, &(fmpq){1, 1}) && pb_spend(a->ctx, t->increments.count);
    for (size_t i = 0; ok && i < t->increments.count; i++) {
        const pb_site_increment *made = &t->increments.items[i];
        if (!(made->accumulators & a->accumulators))
            continue;
        const fmpq *factor =
            made->is_amount ? pb_query_factor(&factors, (uint32_t)renumber(a, made->cell)) : NULL;
        ok = made->is_amount ? !factor || pb_add_term(&sum, made->site, factor)
                             : PB_PUSH(a->adders, made->site, a->ctx);
    }
    if (ok)
        a->value = pb_sum_site(&sum, pb_query_origin(a->code));
    pb_site_sum_clear(&sum);
    return ok;
}

/* The rewrites may put other sites in the place of the effects, for this query. */
static bool rewrite(asking *a)
{
    if (!a->given && !a->adders.count && !a->net->effects.count)
        return pb_rewrite_alone(&a->value, a->reduced);
    pb_site_list *lists[] = {&a->adders, &a->net->effects}, roots = {0};
    bool ok = PB_PUSH(roots, a->value, a->ctx) && PB_PUSH(roots, a->given, a->ctx);
    for (size_t k = 0; k < PB_COUNT(lists); k++)
        for (size_t i = 0; ok && i < lists[k]->count; i++)
            ok = PB_PUSH(roots, lists[k]->items[i], a->ctx);
    ok = ok && pb_rewrite_roots(a->net, roots.items, roots.count);
    for (size_t k = 0, next = 2; ok && k < PB_COUNT(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            lists[k]->items[i] = roots.items[next++];
    if (ok) {
        a->value = roots.items[0];
        a->given = roots.items[1];
    }
    pb_free(roots.items, a->ctx);
    return ok;
}

static bool begin(asking *a, pb_reduced *r, pb_machine *output, const pb_query_code *code)
{
    pb_unroller *t = &r->unroller;
    *a = (asking){r, &t->net, code, output->calc.formula, .ctx = t->net.ctx};
    if (code->given)
        a->given = pb_truth_site(t, pb_query_origin(code),
                                 pb_unroll_piece(t, output, code, code->given, 0));
    a->value = pb_failed(a->ctx) ? 0 : pb_unroll_piece(t, output, code, code->value, a->given);
    return a->value;
}

static void end(asking *a)
{
    pb_reduced *r = a->reduced;
    for (size_t i = 0; i < a->net->effects.count; i++)
        a->net->effects.items[i] = r->effects[i];
    for (size_t i = 0; i < a->factors.count; i++)
        fmpq_clear(&a->factors.items[i]);
    PB_FREE_EACH(a->ctx, a->adders.items, a->cells.items, a->factors.items);
}

bool pb_reduce_statistic(pb_term *term, pb_reduced *r, pb_machine *output,
                         const pb_query_code *code)
{
    pb_statistic statistic = pb_query_statistic(code);
    asking a;
    bool ok =
        begin(&a, r, output, code) && find_factors(&a, output) && !(a.given && a.accumulators);
    if (ok && statistic == PB_PROBABILITY)
        a.value = pb_truth_site(&r->unroller, pb_query_origin(code), a.value);
    ok = ok && add_increments(&a) && rewrite(&a) &&
         (a.given ? ask_given(term, &a, statistic) : ask_sum(term, &a, a.value, statistic));
    end(&a);
    return ok;
}

typedef struct {
    pb_keys *values;
    pb_bytes packed;
    bool is_paired; /* a value is a list of the condition after `given` and the value */
} supporting;

static bool add_value(void *data, size_t ending, pb_value value, pb_calculator *calc)
{
    (void)ending;
    supporting *s = data;
    if (s->is_paired && !pb_object_of(value)->items[0])
        return true;
    value = s->is_paired ? pb_object_of(value)->items[1] : value;
    s->packed.count = 0;
    uint32_t number;
    bool ok = value != PB_UNSET && pb_pack_value(&s->packed, calc, value);
    pb_key key = {s->packed.items, s->packed.count};
    return ok && pb_keys_intern(&number, s->values, key, pb_key_hash(key), calc->heap.ctx);
}

bool pb_reduce_support(pb_keys *values, pb_reduced *r, pb_machine *output,
                       const pb_query_code *code)
{
    asking a;
    supporting s = {values, .is_paired = code->given};
    pb_valuation v = {.plan.purpose = PB_FOR_SUPPORT};
    bool ok = begin(&a, r, output, code) && rewrite(&a);
    v.site = a.value;
    if (ok && s.is_paired) {
        pb_site pair = {PB_SITE_INSTRUCTION, PB_OP_LIST, .origin = pb_query_origin(code)};
        v.site =
            pb_add_site(a.net, pair, (pb_site_id[]){0, 0, 0, 0, a.given, a.value}, PB_LISTED + 2);
    }
    ok = ok && pb_plan_valuation(&v, r, &a.adders) && pb_visit_endings(&v, r, add_value, &s);
    note_slice(&a, &v.plan.slice);
    pb_slice_plan_clear(&v.plan, a.ctx);
    pb_free(s.packed.items, a.ctx);
    end(&a);
    return ok;
}
