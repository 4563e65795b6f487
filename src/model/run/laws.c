#include "model/run/laws.h"

#include "model/limits.h"

/* Fewer weights are short, and quickly made exactly. */
enum { FEWEST_DEFERRED = 128 };

static bool is_count(pb_value value)
{
    return pb_is_small(value) && value >= 0;
}

static bool is_uncertain(pb_value chance)
{
    if (pb_is_ratio(chance))
        return pb_ratio_numerator(chance) > 0 &&
               pb_ratio_numerator(chance) < pb_ratio_denominator(chance);
    const fmpq *exact =
        pb_is_kind(chance, PB_OBJECT_NUMBER) ? pb_number_in(pb_object_of(chance)) : NULL;
    return exact && fmpq_sgn(exact) > 0 && fmpz_cmp(&exact->num, &exact->den) < 0;
}

double pb_count_total_outcomes(pb_value rows)
{
    double count = 1;
    for (size_t i = 0; i < pb_object_of(rows)->count; i++) {
        const pb_object *row = pb_object_of(pb_object_of(rows)->items[i]);
        count += (double)pb_small_of(row->items[0]) * (row->count - 2);
    }
    return count;
}

/* 0 if the operands are not those of a proper law. */
static double count_outcomes(int64_t *first, const pb_machine *m, const pb_instruction *in)
{
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    *first = 0;
    if (in->operation == PB_OP_TOTAL)
        return pb_count_total_outcomes(x);
    if (in->operation == PB_OP_BINOMIAL)
        return is_count(x) && is_uncertain(y) ? (double)pb_small_of(x) + 1 : 0;
    if (!is_count(x) || !is_count(y))
        return 0;
    if (in->operation == PB_OP_DICE) {
        *first = pb_small_of(x);
        return x > pb_small(1) ? (double)pb_small_of(x) * (double)(pb_small_of(y) - 1) + 1 : 0;
    }
    pb_value draws = pb_operand(m, in, 0);
    if (!is_count(draws) || y > x || draws > x)
        return 0;
    *first = pb_small_of(PB_MAX(0, draws - (x - y)));
    return (double)(pb_small_of(PB_MIN(y, draws)) - *first) + 1;
}

bool pb_is_deferred(int64_t *first, size_t *count, const pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    *first = 0;
    *count = 2;
    if (in->operation == PB_OP_TURN)
        return true;
    if (!m->program->defers_weights)
        return false;
    double outcomes = count_outcomes(first, m, in);
    if (outcomes < FEWEST_DEFERRED || outcomes > PB_MAX_OUTCOMES)
        return false;
    *count = (size_t)outcomes;
    return true;
}

static pb_summand *add_summand(pb_law *law, pb_value copies, size_t count, pb_context *ctx)
{
    pb_summand summand = {(ulong)pb_small_of(copies), count, PB_NEW(fmpz, count, ctx)};
    if (summand.weights && PB_PUSH(law->summands, summand, ctx))
        return &law->summands.items[law->summands.count - 1];
    pb_free(summand.weights, ctx);
    return NULL;
}

static bool find_summands(pb_law *law, const pb_machine *m, const pb_instruction *in, fmpq_t number)
{
    pb_context *ctx = m->calc.heap.ctx;
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    for (size_t i = 0; in->operation == PB_OP_TOTAL && i < pb_object_of(x)->count; i++) {
        const pb_object *row = pb_object_of(pb_object_of(x)->items[i]);
        pb_summand *summand = add_summand(law, row->items[0], row->count - 1, ctx);
        for (size_t k = 0; summand && k < summand->count; k++) {
            pb_get_number(number, row->items[k + 1]);
            fmpz_set(&summand->weights[k], fmpq_numref(number));
        }
    }
    if (in->operation == PB_OP_TOTAL)
        return !pb_failed(ctx);
    bool dice = in->operation == PB_OP_DICE;
    pb_summand *summand = add_summand(law, x, dice ? (size_t)pb_small_of(y) : 2, ctx);
    for (size_t k = 0; summand && dice && k < summand->count; k++)
        fmpz_one(&summand->weights[k]);
    if (summand && !dice) {
        pb_get_number(number, y);
        fmpz_sub(&summand->weights[0], fmpq_denref(number), fmpq_numref(number));
        fmpz_set(&summand->weights[1], fmpq_numref(number));
    }
    return summand;
}

bool pb_find_law(pb_law *law, const pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    *law = (pb_law){.kind = PB_LAW_SUM};
    if (in->operation == PB_OP_TURN) {
        *law = (pb_law){PB_LAW_TURN, .turns = (uint64_t)pb_small_of(x), .loop = m->next};
        return pb_is_small(x) ||
               PB_FAIL(m->calc.heap.ctx, PB_LIMIT_SIZE, "a loop has more than 2^62 turns");
    }
    if (in->operation == PB_OP_HYPERGEOMETRIC) {
        *law = (pb_law){PB_LAW_HYPERGEOMETRIC, .population = pb_small_of(x), .good = pb_small_of(y),
                        .draws = pb_small_of(pb_operand(m, in, 0))};
        return true;
    }
    fmpq_t number;
    fmpq_init(number);
    bool ok = find_summands(law, m, in, number);
    fmpq_clear(number);
    return ok;
}
