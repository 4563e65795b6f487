/* The outcomes of a draw or decision, for all the lanes of a strand. */
#include "model/batch/strand.h"

enum {
    FEWEST_GROUPED = 4, /* outcomes */
    USUAL_GROUPS = 3,
    /* What the explorer would spend: it lists a few outcomes, and grouping more costs as much. */
    MOST_LISTED = 32,
    OUTCOME_STEPS = 24,
    /* An accumulator's uniform may be cut down to three outcomes. */
    MOST_ACCUMULATED = 16,
};

typedef struct {
    pb_batch_stepper *s;
    const pb_strand *strand;
    const pb_instruction *in;
    pb_trail onward;
    bool is_divided;
} branching;

static bool is_one(const pb_datum *amount)
{
    return amount->kind == PB_DATUM_SHARED && amount->shared == pb_small(1);
}

static void close_branch(pb_batch_stepper *s)
{
    pb_add_move(s, (pb_batch_move){.kind = PB_MOVE_CLOSE});
}

/* False if the strand has paused instead, since the outcomes would multiply too far. */
static bool open_branching(branching *b, pb_batch_stepper *s, const pb_strand *strand,
                           const pb_trail *trail, size_t count, const pb_datum *total)
{
    *b = (branching){s, strand, &s->prelude->program->code.items[strand->at], *trail, false};
    pb_batch_require(&s->w.batch, count <= PB_MOST_BATCH_OUTCOMES);
    b->onward.leaves *= count;
    pb_close_groups(&b->onward.groups, s->prelude->program, b->in->place);
    if (b->onward.leaves > PB_MOST_BATCH_OUTCOMES) {
        pb_strand_pause(s, strand, trail, b->in->place);
        return false;
    }
    b->onward.drawn[b->onward.draws++] = strand->at;
    b->is_divided = !pb_is_decision(b->in->operation) && !is_one(total);
    if (b->is_divided)
        pb_add_move(s,
                    (pb_batch_move){.kind = PB_MOVE_OVER, .mask = strand->mask, .amount = total});
    return true;
}

static void close_branching(const branching *b)
{
    if (b->is_divided)
        close_branch(b->s);
}

/* A NULL weight is 1. */
static void take_outcome(const branching *b, pb_mask mask, const pb_datum *value,
                         const pb_datum *weight)
{
    if (!mask.count)
        return;
    pb_move_kind kind = b->in->operation == PB_OP_CHOOSE   ? PB_MOVE_CHOOSE
                        : b->in->operation == PB_OP_OPPOSE ? PB_MOVE_OPPOSE
                                                           : PB_MOVE_TIMES;
    bool opens = kind != PB_MOVE_TIMES || (weight && !is_one(weight));
    if (opens)
        pb_add_move(b->s, (pb_batch_move){.kind = kind, .mask = mask, .amount = weight});
    pb_strand next = pb_strand_part(b->s, b->strand, mask);
    pb_strand_write(b->s, &next, b->in->out, value);
    next.at++;
    pb_strand_run(b->s, next, &b->onward);
    if (opens)
        close_branch(b->s);
}

static const pb_datum *long_integer(pb_workspace *w, const fmpz_t number)
{
    pb_value value;
    pb_batch_require(&w->batch, pb_integer_value(&value, &w->machine.calc.heap, number));
    return pb_shared_datum(w, value);
}

void pb_draw_by_machine(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail)
{
    pb_workspace *w = &s->w;
    pb_outcomes *outcomes = &s->outcomes[trail->draws];
    pb_batch_require(&w->batch, pb_find_outcomes(outcomes, &w->machine));
    branching b;
    if (!open_branching(&b, s, strand, trail, outcomes->count, long_integer(w, &outcomes->total)))
        return;
    for (size_t i = 0; outcomes->is_range && i < outcomes->count; i++)
        take_outcome(&b, strand->mask, pb_shared_datum(w, pb_small(outcomes->first + (int64_t)i)),
                     NULL);
    for (size_t i = 0; i < outcomes->listed.count; i++) {
        const pb_outcome *outcome = &outcomes->listed.items[i];
        take_outcome(&b, strand->mask, pb_shared_datum(w, pb_retain(outcome->value)),
                     long_integer(w, &outcome->weight));
    }
    close_branching(&b);
}

static bool at_least(pb_batch *batch, pb_column x, int32_t least, pb_mask mask)
{
    return !pb_mask_where(batch, mask, x, pb_constant_column(least), PB_LESS).count;
}

/* A group's weight is known only once it has been followed. */
static void take_groups(const branching *b, pb_column first, pb_column last)
{
    pb_batch_stepper *s = b->s;
    pb_batch *batch = &s->w.batch;
    pb_mask left = b->strand->mask;
    for (size_t groups = 0; left.count; groups++) {
        pb_outcome_group group = {&s->carriers[b->strand->at], first, last};
        size_t move = s->moves.count;
        branching within = *b;
        within.onward.groups.items[within.onward.groups.count++] = &group;
        pb_add_move(s, (pb_batch_move){.kind = PB_MOVE_TIMES, .mask = left});
        take_outcome(&within, left, pb_integer_datum(&s->w, first), NULL);
        close_branch(s);
        pb_batch_require(batch, groups < PB_MOST_BATCH_OUTCOMES);
        first = pb_column_apply(batch, PB_OP_ADD, group.last, pb_constant_column(1), left);
        pb_column size = pb_column_apply(batch, PB_OP_SUBTRACT, first, group.first, left);
        s->moves.items[move].amount = pb_integer_datum(&s->w, pb_column_tighten(batch, size, left));
        left = pb_mask_where(batch, left, first, last, PB_LESS | PB_EQUAL);
    }
    s->prelude->grouped[b->strand->at] = true;
}

static bool draw_uniform(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                         const pb_operands *o)
{
    pb_workspace *w = &s->w;
    pb_batch *batch = &w->batch;
    pb_column low, high, span, count, first, last, base = pb_constant_column(0);
    bool subtracts = o->in->detail == PB_UNIFORM_SUBTRACTED;
    if (!pb_as_integer(&low, w, o->x) || !pb_as_integer(&high, w, o->y) ||
        (o->list_count && !pb_as_integer(&base, w, o->list[0])) ||
        !pb_column_calculate(&span, batch, PB_OP_SUBTRACT, high, low, o->mask) ||
        !pb_column_calculate(&first, batch, subtracts ? PB_OP_SUBTRACT : PB_OP_ADD, base,
                             subtracts ? high : low, o->mask))
        return false;
    span = pb_column_tighten(batch, span, o->mask);
    bool is_grouped = pb_may_group(s, strand) && span.most + 1L >= FEWEST_GROUPED;
    if (span.least < 0 ||
        (o->in->detail == PB_UNIFORM_ACCUMULATED && span.least >= MOST_ACCUMULATED) ||
        !pb_column_calculate(&count, batch, PB_OP_ADD, span, pb_constant_column(1), o->mask) ||
        !pb_column_calculate(&last, batch, PB_OP_ADD, first,
                             is_grouped ? span : pb_constant_column(span.most), o->mask))
        return false;
    branching b;
    if (!open_branching(&b, s, strand, trail, is_grouped ? USUAL_GROUPS : (size_t)count.most,
                        pb_integer_datum(w, count)))
        return true;
    if (is_grouped) {
        s->lane_instructions +=
            o->mask.count * (size_t)PB_MIN(count.most, MOST_LISTED) * OUTCOME_STEPS;
        take_groups(&b, first, last);
    }
    for (int32_t i = 0; !is_grouped && i < count.most; i++) {
        pb_column step = pb_constant_column(i), value;
        pb_batch_require(batch,
                         pb_column_calculate(&value, batch, PB_OP_ADD, first, step, o->mask));
        take_outcome(&b, pb_mask_where(batch, o->mask, step, count, PB_LESS),
                     pb_integer_datum(w, value), NULL);
    }
    close_branching(&b);
    return true;
}

static bool draw_chance(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                        const pb_operands *o)
{
    pb_workspace *w = &s->w;
    pb_quotient chance;
    pb_column weights[2];
    if (!pb_as_quotient(&chance, w, o->x) ||
        !pb_column_calculate(&weights[0], &w->batch, PB_OP_SUBTRACT, chance.bottom, chance.top,
                             o->mask) ||
        !at_least(&w->batch, weights[0], 0, o->mask) ||
        !at_least(&w->batch, weights[1] = chance.top, 0, o->mask))
        return false;
    branching b;
    if (!open_branching(&b, s, strand, trail, 2, pb_integer_datum(w, chance.bottom)))
        return true;
    for (int hit = 0; hit < 2; hit++)
        take_outcome(&b, pb_mask_if(&w->batch, o->mask, weights[hit]),
                     pb_shared_datum(w, pb_small(hit)), pb_integer_datum(w, weights[hit]));
    close_branching(&b);
    return true;
}

/* Integers in the proportions of the given weights, whose bottoms must be the same in all lanes. */
static bool scale_weights(pb_column *weights, pb_workspace *w, const pb_cells *given, pb_mask mask)
{
    pb_quotient weight;
    ulong common = 1;
    for (size_t i = 0; i < given->count; i++) {
        if (!pb_as_quotient(&weight, w, given->items[i]) || !pb_is_constant(weight.bottom))
            return false;
        common *= (ulong)weight.bottom.least / n_gcd((ulong)weight.bottom.least, common);
        if (common > INT32_MAX)
            return false;
    }
    for (size_t i = 0; i < given->count; i++)
        if (!pb_as_quotient(&weight, w, given->items[i]) ||
            !pb_column_calculate(&weights[i], &w->batch, PB_OP_MULTIPLY, weight.top,
                                 pb_constant_column((int32_t)common / weight.bottom.least), mask))
            return false;
    return true;
}

/* By item: its weight, or 0 where it is absent. */
static bool find_weights(pb_column *weights, pb_workspace *w, const pb_operands *o,
                         const pb_cells *items)
{
    for (size_t i = 0; i < items->count; i++)
        weights[i] = pb_presence(items, i);
    pb_cells given;
    if (!o->in->y)
        return true;
    if (!pb_as_cells(&given, w, o->y) || given.count != items->count ||
        !scale_weights(weights, w, &given, o->mask))
        return false;
    for (size_t i = 0; i < items->count; i++) {
        pb_column present = pb_presence(items, i);
        if (pb_mask_where(&w->batch, o->mask, present, pb_presence(&given, i), PB_UNEQUAL).count ||
            !pb_column_calculate(&weights[i], &w->batch, PB_OP_MULTIPLY, weights[i], present,
                                 o->mask) ||
            !at_least(&w->batch, weights[i], 0, o->mask))
            return false;
    }
    return true;
}

static bool draw_item(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                      const pb_operands *o)
{
    pb_workspace *w = &s->w;
    pb_cells items;
    if (!pb_as_cells(&items, w, o->x))
        return false;
    pb_column *weights = PB_TAKE(pb_column, items.count, &w->batch), total = pb_constant_column(0);
    bool ok = find_weights(weights, w, o, &items);
    for (size_t i = 0; ok && i < items.count; i++)
        ok = pb_column_calculate(&total, &w->batch, PB_OP_ADD, total, weights[i], o->mask);
    if (!ok)
        return false;
    total = pb_column_tighten(&w->batch, total, o->mask);
    if (total.least < 1)
        return false;
    branching b;
    if (!open_branching(&b, s, strand, trail, items.count, pb_integer_datum(w, total)))
        return true;
    for (size_t i = 0; i < items.count; i++)
        take_outcome(&b, pb_mask_if(&w->batch, o->mask, weights[i]), items.items[i],
                     o->in->y ? pb_integer_datum(w, weights[i]) : NULL);
    close_branching(&b);
    return true;
}

bool pb_draw_by_columns(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                        const pb_operands *o)
{
    switch (o->in->operation) {
    case PB_OP_UNIFORM:
        return draw_uniform(s, strand, trail, o);
    case PB_OP_CHANCE:
        return draw_chance(s, strand, trail, o);
    case PB_OP_PICK:
    case PB_OP_CHOOSE:
    case PB_OP_OPPOSE:
        return draw_item(s, strand, trail, o);
    default:
        return false;
    }
}
