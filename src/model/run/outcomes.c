#include "model/run/outcomes.h"

#include <math.h>

#include <flint/fmpz_poly.h>

#include "model/limits.h"
#include "model/run/laws.h"

void pb_outcomes_reset(pb_outcomes *outcomes, pb_machine *m)
{
    for (size_t i = 0; i < outcomes->listed.count; i++) {
        pb_release(&m->calc.heap, outcomes->listed.items[i].value);
        fmpz_clear(&outcomes->listed.items[i].weight);
    }
    outcomes->listed.count = outcomes->count = 0;
    outcomes->is_range = false;
    outcomes->operation = PB_OP_NOTHING;
    fmpz_zero(&outcomes->total);
}

void pb_outcomes_clear(pb_outcomes *outcomes, pb_machine *m)
{
    pb_outcomes_reset(outcomes, m);
    pb_free(outcomes->listed.items, m->calc.heap.ctx);
}

static void add_to(fmpz_t sum, const fmpz_t term)
{
    if (!COEFF_IS_MPZ(*sum) && !COEFF_IS_MPZ(*term) && *sum + *term <= COEFF_MAX)
        *sum += *term;
    else
        fmpz_add(sum, sum, term);
}

bool pb_add_outcome(pb_outcomes *outcomes, pb_machine *m, pb_value value, const fmpz_t weight)
{
    if (fmpz_is_zero(weight))
        return true;
    if (!outcomes->count || outcomes->listed.items[outcomes->count - 1].value != value) {
        if (!PB_PUSH(outcomes->listed, ((pb_outcome){pb_retain(value), 0}), m->calc.heap.ctx))
            return false;
        outcomes->count++;
    }
    add_to(&outcomes->listed.items[outcomes->count - 1].weight, weight);
    add_to(&outcomes->total, weight);
    return true;
}

static bool add_number(pb_outcomes *outcomes, pb_machine *m, const fmpq_t number,
                       const fmpz_t weight)
{
    pb_value value;
    if (!pb_number_value(&value, &m->calc.heap, number))
        return false;
    bool ok = pb_add_outcome(outcomes, m, value, weight);
    pb_release(&m->calc.heap, value);
    return ok;
}

static bool check_count(pb_machine *m, double count)
{
    return count <= PB_MAX_OUTCOMES ||
           PB_COMPLAIN_SIZE(&m->calc, "this draw has %.15g outcomes, more than the limit of %d",
                            count, PB_MAX_OUTCOMES);
}

/* The two ends and the middle, weighted so that the mean and the variance are the uniform's. */
static bool add_moments(pb_outcomes *outcomes, pb_machine *m, const fmpq_t low, const fmpq_t high,
                        const fmpz_t width)
{
    fmpq_t middle;
    fmpz_t end_weight, middle_weight;
    fmpq_init(middle);
    fmpz_init(end_weight);
    fmpz_init(middle_weight);
    fmpq_add(middle, low, high);
    fmpq_div_2exp(middle, middle, 1);
    fmpz_add_ui(end_weight, width, 1);
    fmpz_sub_ui(middle_weight, width, 2);
    fmpz_mul_ui(middle_weight, middle_weight, 4);
    bool ok = add_number(outcomes, m, low, end_weight) &&
              add_number(outcomes, m, middle, middle_weight) &&
              add_number(outcomes, m, high, end_weight);
    fmpq_clear(middle);
    fmpz_clear(end_weight);
    fmpz_clear(middle_weight);
    return ok;
}

/* Below this many values, an accumulator's uniform keeps its own outcomes. Stored certificates rest
 * on this number, and on the order of every draw's outcomes. */
enum { WIDE_GAIN = 32 };

static bool list_uniform(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in, fmpq_t low,
                         fmpq_t high, fmpq_t width)
{
    pb_get_number(low, m->registers[in->x]);
    pb_get_number(high, m->registers[in->y]);
    fmpq_sub(width, high, low);
    fmpq_add_si(width, width, 1);
    const fmpz *count = fmpq_numref(width), one = 1;
    if (fmpz_sgn(count) <= 0)
        return PB_COMPLAIN(&m->calc, "uniform has nothing to draw from: %s..%s is empty",
                           pb_show_number(low).text, pb_show_number(high).text);
    if (in->detail == PB_UNIFORM_ACCUMULATED && fmpz_cmp_si(count, WIDE_GAIN) >= 0)
        return add_moments(outcomes, m, low, high, count);
    if (!check_count(m, fmpz_bits(count) < 1000 ? fmpz_get_d(count) : INFINITY))
        return false;
    if (in->detail == PB_UNIFORM_SUBTRACTED)
        fmpq_neg(low, high);
    fmpq_zero(high);
    if (in->list && !pb_exact_number(high, &m->calc, pb_operand(m, in, 0)))
        return false;
    for (fmpq_add(low, low, high); outcomes->count < (size_t)*count; fmpq_add_si(low, low, 1))
        if (!add_number(outcomes, m, low, &one))
            return false;
    return true;
}

static bool find_small_range(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in)
{
    pb_value low = m->registers[in->x], high = m->registers[in->y], span, first, last;
    pb_value base = in->list ? pb_operand(m, in, 0) : 0;
    if (!pb_is_small(low | high | base) || __builtin_sub_overflow(high, low, &span) || span < 0 ||
        pb_small_of(span) + 1 >=
            (in->detail == PB_UNIFORM_ACCUMULATED ? WIDE_GAIN : PB_MAX_OUTCOMES + 1) ||
        (in->detail == PB_UNIFORM_SUBTRACTED ? __builtin_sub_overflow(base, high, &first)
                                             : __builtin_add_overflow(base, low, &first)) ||
        __builtin_add_overflow(first, span, &last))
        return false;
    outcomes->is_range = true;
    outcomes->first = pb_small_of(first);
    outcomes->count = (size_t)pb_small_of(span) + 1;
    outcomes->total = (fmpz)outcomes->count;
    return true;
}

static bool find_uniform(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in)
{
    if (find_small_range(outcomes, m, in))
        return true;
    pb_value low = m->registers[in->x], high = m->registers[in->y];
    if (!pb_is_integer(low) || !pb_is_integer(high))
        return pb_refuse_value(&m->calc, pb_is_integer(low) ? high : low, "an integer");
    fmpq scratch[3] = {{0, 1}, {0, 1}, {0, 1}};
    bool ok = list_uniform(outcomes, m, in, &scratch[0], &scratch[1], &scratch[2]);
    for (size_t i = 0; i < PB_COUNT(scratch); i++)
        fmpq_clear(&scratch[i]);
    return ok;
}

/* Sets the weights of a miss and of a hit. */
static bool split_chance(fmpz *weights, pb_machine *m, pb_value chance)
{
    fmpq_t exact;
    fmpq_init(exact);
    bool ok = pb_exact_number(exact, &m->calc, chance);
    fmpz_sub(&weights[0], fmpq_denref(exact), fmpq_numref(exact));
    fmpz_set(&weights[1], fmpq_numref(exact));
    fmpq_clear(exact);
    return ok &&
           ((fmpz_sgn(&weights[0]) >= 0 && fmpz_sgn(&weights[1]) >= 0) ||
            PB_COMPLAIN(&m->calc, "the probability %s is outside 0..1", pb_show(chance).text));
}

static bool find_chance(pb_outcomes *outcomes, pb_machine *m, pb_value chance)
{
    fmpz weights[2] = {pb_ratio_denominator(chance) - pb_ratio_numerator(chance),
                       pb_ratio_numerator(chance)};
    bool ok = pb_is_ratio(chance) && weights[0] > 0 && weights[1] > 0;
    if (!ok) {
        weights[0] = weights[1] = 0;
        ok = split_chance(weights, m, chance);
    }
    ok = ok && pb_add_outcome(outcomes, m, pb_small(0), &weights[0]) &&
         pb_add_outcome(outcomes, m, pb_small(1), &weights[1]);
    fmpz_clear(&weights[0]);
    fmpz_clear(&weights[1]);
    return ok;
}

static bool add_weighted(pb_outcomes *outcomes, pb_machine *m, const pb_object *items,
                         const pb_object *weights, fmpq_t weight, fmpz_t common)
{
    for (size_t i = 0; i < weights->count; i++) {
        if (!pb_exact_number(weight, &m->calc, weights->items[i]))
            return false;
        if (fmpq_sgn(weight) < 0)
            return PB_COMPLAIN(&m->calc, "the weight %s is negative", pb_show_number(weight).text);
        if (!fmpz_is_one(fmpq_denref(weight)))
            fmpz_lcm(common, common, fmpq_denref(weight));
    }
    for (size_t i = 0; i < weights->count; i++) {
        pb_get_number(weight, weights->items[i]);
        if (!fmpz_is_one(common))
            fmpq_mul_fmpz(weight, weight, common);
        if (!pb_add_outcome(outcomes, m, items->items[i], fmpq_numref(weight)))
            return false;
    }
    return outcomes->count || PB_COMPLAIN(&m->calc, "the weights of pick are all 0");
}

static bool find_items(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in)
{
    const pb_object *items = pb_array_in(m, m->registers[in->x]);
    if (!items)
        return false;
    if (!items->count)
        return PB_COMPLAIN(&m->calc, "%s has nothing to pick from: the sequence is empty",
                           in->operation == PB_OP_PICK     ? "pick"
                           : in->operation == PB_OP_CHOOSE ? "choose"
                                                           : "oppose");
    fmpz common = 1;
    bool ok = true;
    for (size_t i = 0; ok && !in->y && i < items->count; i++)
        ok = pb_add_outcome(outcomes, m, items->items[i], &common);
    if (!in->y)
        return ok;
    const pb_object *weights = pb_array_in(m, m->registers[in->y]);
    if (!weights || weights->count != items->count)
        return weights &&
               PB_COMPLAIN(&m->calc, "pick needs a weight for each item, but has %u for %u",
                           weights->count, items->count);
    fmpq_t weight;
    fmpq_init(weight);
    ok = add_weighted(outcomes, m, items, weights, weight, &common);
    fmpq_clear(weight);
    fmpz_clear(&common);
    return ok;
}

/* One trial as a polynomial: the weight of the value `*least + k` is its coefficient of x^k. */
static bool describe_trial(fmpz_poly_t trial, int64_t *least, pb_machine *m,
                           const pb_instruction *in, int64_t trials)
{
    int64_t values = 2;
    bool dice = in->operation == PB_OP_DICE;
    *least = dice;
    if (dice && !pb_small_integer(&values, &m->calc, m->registers[in->y], "the number of sides"))
        return false;
    if (values < 1)
        return PB_COMPLAIN(&m->calc, "a die needs at least 1 side, not %s",
                           pb_show(pb_small(values)).text);
    if (!check_count(m, (double)trials * (double)(values - 1) + 1))
        return false;
    values = dice && !trials ? 1 : values;
    if (!pb_expect_memory((double)values * sizeof(fmpz), "this draw", m->calc.heap.ctx))
        return false;
    fmpz_poly_fit_length(trial, values);
    _fmpz_poly_set_length(trial, values);
    for (slong i = 0; i < values; i++)
        fmpz_one(trial->coeffs + i);
    if (!dice && !split_chance(trial->coeffs, m, m->registers[in->y]))
        return false;
    _fmpz_poly_normalise(trial);
    return true;
}

static bool afford_weights(pb_machine *m, double count, double bits)
{
    enum { COPIES = 6 }; /* of the weights: here, in the row and in FLINT's scratch space */
    if (!pb_expect_memory(COPIES * count * (bits / 8 + sizeof(fmpz)), "this draw",
                          m->calc.heap.ctx))
        return false;
    m->calc.steps += (uint64_t)(count * (bits / FLINT_BITS + 1));
    return pb_machine_spend(m);
}

static bool get_count(int64_t *count, pb_machine *m, pb_value value, const char *role)
{
    return pb_small_integer(count, &m->calc, value, role) &&
           (*count >= 0 || PB_COMPLAIN(&m->calc, "%s must not be negative, but is %s", role,
                                       pb_show(pb_small(*count)).text));
}

static bool add_coefficients(pb_outcomes *outcomes, pb_machine *m, const fmpz_poly_t law,
                             int64_t least)
{
    bool ok = true;
    for (slong i = 0; ok && i < law->length; i++)
        ok = pb_add_outcome(outcomes, m, pb_small(least + i), law->coeffs + i);
    return ok;
}

static double bits_of(const fmpz_poly_t trial)
{
    return (double)(fmpz_poly_max_bits(trial) + FLINT_BIT_COUNT(trial->length));
}

static bool find_sum(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in)
{
    int64_t trials, least = 0;
    if (!get_count(&trials, m, m->registers[in->x], "the number of trials"))
        return false;
    fmpz_poly_t law;
    fmpz_poly_init(law);
    bool ok = describe_trial(law, &least, m, in, trials) &&
              afford_weights(m, (double)trials * (double)(law->length - 1) + 1,
                             (double)trials * bits_of(law));
    if (ok)
        fmpz_poly_pow(law, law, (ulong)trials);
    for (; ok && in->list && law->length - 1 > pb_small_of(pb_operand(m, in, 0)); law->length--) {
        fmpz_add(law->coeffs + law->length - 2, law->coeffs + law->length - 2,
                 law->coeffs + law->length - 1);
        fmpz_zero(law->coeffs + law->length - 1);
    }
    ok = ok && add_coefficients(outcomes, m, law, least * trials);
    fmpz_poly_clear(law);
    return ok;
}

static void multiply_summands(fmpz_poly_t product, const pb_summand *summands, size_t count)
{
    if (count == 1) {
        slong length = (slong)summands->count;
        fmpz_poly_pow(product, &(fmpz_poly_struct){summands->weights, length, length},
                      summands->copies);
        return;
    }
    fmpz_poly_t rest;
    fmpz_poly_init(rest);
    multiply_summands(product, summands, count / 2);
    multiply_summands(rest, summands + count / 2, count - count / 2);
    fmpz_poly_mul(product, product, rest);
    fmpz_poly_clear(rest);
}

static bool find_total(pb_outcomes *outcomes, pb_machine *m)
{
    pb_law law;
    double count = 1, bits = 0;
    bool ok = pb_find_law(&law, m);
    for (size_t i = 0; ok && i < law.summands.count; i++) {
        const pb_summand *summand = &law.summands.items[i];
        slong length = (slong)summand->count;
        count += (double)summand->copies * (double)(length - 1);
        bits += (double)summand->copies *
                bits_of(&(fmpz_poly_struct){summand->weights, length, length});
    }
    fmpz_poly_t product;
    fmpz_poly_init(product);
    ok = ok && check_count(m, count) && afford_weights(m, count, bits);
    if (ok)
        multiply_summands(product, law.summands.items, law.summands.count);
    ok = ok && add_coefficients(outcomes, m, product, 0);
    fmpz_poly_clear(product);
    pb_law_clear(&law, m->calc.heap.ctx);
    return ok;
}

/* The weight of k is the number of hands with k good items. */
static bool find_hypergeometric(pb_outcomes *outcomes, pb_machine *m, const pb_instruction *in)
{
    int64_t population, good, draws;
    if (!get_count(&population, m, m->registers[in->x], "the population") ||
        !get_count(&good, m, m->registers[in->y], "the number of good items") ||
        !get_count(&draws, m, pb_operand(m, in, 0), "the number of draws"))
        return false;
    if (good > population || draws > population)
        return PB_COMPLAIN(
            &m->calc, "the number of %s must be at most the population of %s, but is %s",
            good > population ? "good items" : "draws", pb_show(pb_small(population)).text,
            pb_show(pb_small(good > population ? good : draws)).text);
    int64_t bad = population - good, least = PB_MAX(0, draws - bad), most = PB_MIN(good, draws);
    double count = (double)(most - least + 1), fewer = (double)PB_MIN(draws, population - draws);
    if (!check_count(m, count) ||
        !afford_weights(m, count, fewer * (2 + log2((double)(population + 1) / (fewer + 1)))))
        return false;
    fmpz weight = 0, others = 0;
    fmpz_bin_uiui(&weight, (ulong)good, (ulong)least);
    fmpz_bin_uiui(&others, (ulong)bad, (ulong)(draws - least));
    fmpz_mul(&weight, &weight, &others);
    bool ok = true;
    for (int64_t k = least; ok && k <= most; k++) {
        ok = pb_add_outcome(outcomes, m, pb_small(k), &weight);
        fmpz_mul2_uiui(&weight, &weight, (ulong)(good - k), (ulong)(draws - k));
        fmpz_divexact2_uiui(&weight, &weight, (ulong)k + 1, (ulong)(bad - draws + k + 1));
    }
    fmpz_clear(&weight);
    fmpz_clear(&others);
    return ok;
}

/* Whether the word will never stand for another value. */
static bool is_lasting(pb_value value)
{
    return !pb_is_object(value) || !pb_object_of(value)->references;
}

bool pb_find_outcomes(pb_outcomes *outcomes, pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    pb_value z = in->list ? pb_operand(m, in, 0) : PB_UNSET;
    if (outcomes->operation == in->operation && outcomes->x == x && outcomes->y == y &&
        outcomes->z == z)
        return true;
    pb_outcomes_reset(outcomes, m);
    if (in->operation == PB_OP_UNIFORM)
        return find_uniform(outcomes, m, in);
    if (in->operation == PB_OP_CHANCE)
        return find_chance(outcomes, m, x);
    if (!(in->operation == PB_OP_HYPERGEOMETRIC     ? find_hypergeometric(outcomes, m, in)
          : in->operation == PB_OP_TOTAL            ? find_total(outcomes, m)
          : pb_has_trait(in->operation, PB_HAS_LAW) ? find_sum(outcomes, m, in)
                                                    : find_items(outcomes, m, in)))
        return false;
    if (is_lasting(x) && is_lasting(y) && is_lasting(z)) {
        outcomes->operation = in->operation;
        outcomes->x = x;
        outcomes->y = y;
        outcomes->z = z;
    }
    return true;
}
