/* Compares and writes the values of moves: from bounds in floats where those suffice, and otherwise
 * from a closer appraisal of just the states that are in doubt. */
#include "number/rounding.h"
#include "strategy/phases.h"

enum { GUARD_BITS = 64, MOVE_STEPS = 40 };

typedef struct {
    pb_strategy *strategy;
    const pb_appraisal *appraisal;
    slong bits;
    arb_t ball, gain;
    fmpq_t value;
    pb_text text;
} scales;

static void open_scales(scales *s, pb_strategy *strategy, const pb_appraisal *appraisal, slong bits,
                        pb_context *ctx)
{
    *s = (scales){strategy, appraisal, bits + 2 * (slong)GUARD_BITS, .text = pb_text_empty(ctx)};
    fmpq_init(s->value);
}

static void close_scales(scales *s)
{
    arb_clear(s->ball);
    arb_clear(s->gain);
    fmpq_clear(s->value);
    pb_text_clear(&s->text);
}

static size_t index_of(const scales *s, const pb_move *move)
{
    return pb_appraisal_index(s->appraisal, move->target);
}

/* Puts a finite move's value on the scales, less that of the other move if there is one. */
static void weigh(scales *s, const pb_move *move, const pb_move *other)
{
    const pb_appraisal *a = s->appraisal;
    const fmpq *gains = s->strategy->gains.items;
    uint32_t other_gain = other ? other->gain : 0;
    if (a->values) {
        fmpq_sub(s->value, gains + move->gain, gains + other_gain);
        fmpq_add(s->value, s->value, a->values + index_of(s, move));
        if (other)
            fmpq_sub(s->value, s->value, a->values + index_of(s, other));
        return;
    }
    if (other)
        arb_sub(s->ball, a->balls + index_of(s, move), a->balls + index_of(s, other), s->bits);
    else
        arb_set(s->ball, a->balls + index_of(s, move));
    if (move->gain != other_gain) {
        fmpq_sub(s->value, gains + move->gain, gains + other_gain);
        arb_set_fmpq(s->gain, s->value, s->bits);
        arb_add(s->ball, s->ball, s->gain, s->bits);
    }
}

/* The orders that two moves may have for the leader, who prefers the greater. */
static int compare(scales *s, const pb_move *one, const pb_move *other)
{
    static const int ranks[] = {
        [PB_STANDING_ENDLESS] = 0, [PB_STANDING_FINITE] = 1, [PB_STANDING_BOUNDLESS] = 2};
    pb_standing standing = s->appraisal->standings[index_of(s, one)],
                other_standing = s->appraisal->standings[index_of(s, other)];
    const fmpq *gains = s->strategy->gains.items;
    int sign = pb_query_is_negated(s->strategy->query) ? -1 : 1;
    if (standing != PB_STANDING_FINITE || other_standing != PB_STANDING_FINITE)
        return pb_order_of_sign(ranks[standing] - ranks[other_standing]);
    if (one->target == other->target)
        return pb_order_of_sign(sign * fmpq_cmp(gains + one->gain, gains + other->gain));
    weigh(s, one, other);
    if (s->appraisal->values)
        return pb_order_of_sign(sign * fmpq_sgn(s->value));
    if (arb_is_zero(s->ball))
        return PB_EQUAL;
    return arb_contains_zero(s->ball) ? PB_ANY_ORDER
                                      : pb_order_of_sign(sign * arf_sgn(arb_midref(s->ball)));
}

/* Marks the best moves, and returns whether that is certain. Two of them that lead to different
 * states need the exact run even so: one may only go round a cycle. */
static bool mark_best(scales *s, pb_decision *decision)
{
    const pb_strategy *strategy = s->strategy;
    pb_edges edges = pb_chain_edges(s->appraisal->chain, decision->state);
    int better = edges.row->kind == pb_query_leader(strategy->query) ? PB_GREATER : PB_LESS;
    pb_move *moves = strategy->moves.items + decision->first_move, *best = moves;
    for (pb_move *move = moves + 1; move < moves + decision->move_count; move++)
        best = compare(s, move, best) == better ? move : best;
    decision->played = (uint32_t)(best - moves);
    bool is_certain = true;
    for (pb_move *move = moves; move < moves + decision->move_count; move++) {
        int order = move == best ? PB_EQUAL : compare(s, move, best);
        move->is_best = order == PB_EQUAL;
        is_certain &= move->is_best ? move->target == best->target
                                    : order == (PB_ANY_ORDER ^ PB_EQUAL ^ better);
    }
    return is_certain;
}

static bool stays_in_cycle(const uint32_t *component_of, const pb_strategy *strategy,
                           const pb_decision *decision)
{
    return component_of[strategy->moves.items[decision->first_move + decision->played].target] ==
           component_of[decision->state];
}

/* The first of the tied moves is played, unless that might go on for ever. */
static void follow_strategy(const scales *s, pb_decision *decision)
{
    const pb_appraisal *exact = s->appraisal;
    const pb_move *moves = s->strategy->moves.items + decision->first_move;
    uint32_t edge = exact->strategy[pb_appraisal_index(exact, decision->state)];
    pb_state target = pb_chain_edges(exact->chain, decision->state).targets[edge];
    if (!stays_in_cycle(exact->components->component_of, s->strategy, decision))
        return;
    for (uint32_t i = decision->move_count; i-- > 0;)
        decision->played = moves[i].is_best && moves[i].target == target ? i : decision->played;
}

static bool give_verdict(scales *s, pb_decision *decision)
{
    const pb_move *moves = s->strategy->moves.items + decision->first_move;
    pb_text_add(&s->text, pb_phrase_text(s->strategy, moves[decision->played].name));
    for (uint32_t i = 0; i < decision->move_count; i++) {
        if (moves[i].is_best && moves[i].name != moves[decision->played].name) {
            pb_text_add(&s->text, " or ");
            pb_text_add(&s->text, pb_phrase_text(s->strategy, moves[i].name));
        }
    }
    return pb_make_phrase(&decision->verdict, s->strategy, &s->text);
}

static bool want_targets(pb_appraisal *appraisal, const pb_strategy *strategy,
                         const pb_decision *decision, pb_context *ctx)
{
    for (uint32_t i = 0; i < decision->move_count; i++)
        if (!pb_appraisal_want(appraisal, strategy->moves.items[decision->first_move + i].target,
                               ctx))
            return false;
    return true;
}

typedef PB_VECTOR(pb_decision *) decision_list;

static bool settle_doubts(scales *s, const decision_list *doubts, pb_context *ctx)
{
    pb_appraisal exact = {s->appraisal->chain, s->appraisal->components,
                          .query = s->appraisal->query};
    bool ok = true;
    for (size_t i = 0; ok && i < doubts->count; i++)
        ok = pb_appraisal_want(&exact, doubts->items[i]->state, ctx) &&
             want_targets(&exact, s->strategy, doubts->items[i], ctx);
    ok = ok && pb_appraise(&exact, PB_APPRAISE_EXACTLY, ctx);
    s->appraisal = &exact;
    for (size_t i = 0; ok && i < doubts->count; i++) {
        mark_best(s, doubts->items[i]);
        follow_strategy(s, doubts->items[i]);
        ok = give_verdict(s, doubts->items[i]);
    }
    s->appraisal = NULL;
    pb_appraisal_clear(&exact, ctx);
    return ok;
}

bool pb_find_best_moves(pb_strategy *strategy, pb_appraisal *rough, pb_context *ctx)
{
    bool ok = pb_appraisal_want(rough, strategy->start.target, ctx);
    for (size_t i = 0; ok && i < strategy->moves.count; i++)
        ok = pb_appraisal_want(rough, strategy->moves.items[i].target, ctx);
    ok = ok && pb_appraise(rough, PB_APPRAISE_IN_FLOATS, ctx) &&
         pb_spend(ctx, MOVE_STEPS * strategy->moves.count);
    scales s;
    decision_list doubts = {0};
    open_scales(&s, strategy, rough, 0, ctx);
    for (size_t i = 0; ok && i < strategy->tables.count; i++) {
        pb_decision_table *table = strategy->tables.items + i;
        for (pb_decision *d = table->decisions.items;
             ok && d < table->decisions.items + table->decisions.count; d++)
            ok = mark_best(&s, d) ? give_verdict(&s, d) : PB_PUSH(doubts, d, ctx);
    }
    ok = ok && (!doubts.count || settle_doubts(&s, &doubts, ctx));
    close_scales(&s);
    pb_free(doubts.items, ctx);
    return ok;
}

static bool has_digits(const pb_form *form)
{
    return form->kind != PB_FORM_FRACTION && form->kind != PB_FORM_RESIDUE;
}

static bool price(bool *is_priced, scales *s, pb_move *move, const pb_form *form, pb_context *ctx)
{
    pb_standing standing = s->appraisal->standings[index_of(s, move)];
    weigh(s, move, NULL);
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    bool ok = pb_spend(ctx, MOVE_STEPS);
    *is_priced = standing != PB_STANDING_FINITE || s->appraisal->values;
    if (standing != PB_STANDING_FINITE)
        pb_text_add(&s->text, standing == PB_STANDING_ENDLESS ? "endless" : "unbounded");
    else if (s->appraisal->values)
        ok = ok && pb_write_exact(&s->text, s->value, form, ctx);
    else if (has_digits(form) &&
             (ok = ok && pb_round_ball(&rounded, is_priced, s->ball, form, ctx)) && *is_priced)
        pb_write_rounded(&s->text, &rounded, form);
    pb_decimal_clear(&rounded);
    return ok && (!*is_priced || pb_make_phrase(&move->value, s->strategy, &s->text));
}

typedef PB_VECTOR(pb_move *) move_list;

/* Leaves the moves that the appraisal does not settle. */
static bool price_all(move_list *open, pb_strategy *strategy, const pb_appraisal *appraisal,
                      const pb_form *form, pb_context *ctx)
{
    scales s;
    open_scales(&s, strategy, appraisal, has_digits(form) ? pb_form_bits(form) : 0, ctx);
    size_t count = open->count;
    bool ok = true, is_priced;
    open->count = 0;
    for (size_t i = 0; ok && i < count; i++)
        if ((ok = price(&is_priced, &s, open->items[i], form, ctx)) && !is_priced)
            open->items[open->count++] = open->items[i];
    close_scales(&s);
    return ok;
}

static bool price_closer(move_list *open, pb_strategy *strategy, const pb_form *form, slong bits,
                         pb_context *ctx)
{
    pb_appraisal closer = {&strategy->run->exploration.chain, strategy->components,
                           .query = strategy->query};
    bool ok = true;
    for (size_t i = 0; ok && i < open->count; i++)
        ok = pb_appraisal_want(&closer, open->items[i]->target, ctx);
    ok = ok && pb_appraise(&closer, bits, ctx) && price_all(open, strategy, &closer, form, ctx);
    pb_appraisal_clear(&closer, ctx);
    return ok;
}

bool pb_price_moves(pb_strategy *strategy, const pb_appraisal *rough, const pb_form *form,
                    pb_context *ctx)
{
    move_list open = {0};
    bool ok = PB_PUSH(open, &strategy->start, ctx);
    for (size_t i = 0; i < strategy->tables.count; i++) {
        const pb_decision_table *table = strategy->tables.items + i;
        for (size_t k = 0; k < table->rules.count; k++) {
            const pb_decision *example = table->rules.items[k].example;
            for (uint32_t move = 0; ok && move < example->move_count; move++)
                ok = PB_PUSH(open, strategy->moves.items + example->first_move + move, ctx);
        }
    }
    ok = ok && price_all(&open, strategy, rough, form, ctx) &&
         (!has_digits(form) ||
          price_closer(&open, strategy, form, pb_form_bits(form) + GUARD_BITS, ctx)) &&
         price_closer(&open, strategy, form, PB_APPRAISE_EXACTLY, ctx);
    pb_free(open.items, ctx);
    return ok;
}
