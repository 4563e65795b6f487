/* Sound if a counted loop with known bounds has just one effect: it adds to a variable that it does
 * not read otherwise. What each turn adds depends on the counter and on its own draws alone, so the
 * turns are independent, and the law of their total is the product of one polynomial for each.
 *
 * A TOTAL draws them. A run may start inside the first turn, which stays as it is if it may have
 * added something by then. */

#include "model/analysis/flow.h"
#include "model/analysis/liveness.h"
#include "model/run/outcomes.h"
#include "model/transform/rewrites.h"

enum {
    FEWEST_TURNS = 64,
    MOST_DIFFERENT_TURNS = 1 << 20,
    WIDEST_TURN = 1024,     /* values that one turn may add */
    LONGEST_TURN = 1 << 16, /* steps, over all its runs */
    MOST_DRAWS = 16,        /* in a run of one turn */
};

typedef struct {
    pb_variant *variant;
    uint32_t top, edge;
    pb_register counter, total;
    bool reads_counter, keeps_first_turn;
    int64_t first, turns; /* of those that the TOTAL draws */

    pb_machine machine;
    PB_VECTOR(pb_register) written;
    PB_VECTOR(pb_value) saved;
    fmpq *chances; /* of adding k - WIDEST_TURN */
    int64_t least, most, offset;
    uint64_t steps;
} summary;

static bool only_adds(const pb_program *program, const pb_instruction *in, pb_register total)
{
    if (in->operation == PB_OP_UNIFORM)
        return in->list && pb_list_items(program, in->list)[0] == total && in->out == total &&
               in->x != total && in->y != total;
    return in->out == total && in->x != in->y &&
           (in->operation == PB_OP_ADD || (in->operation == PB_OP_SUBTRACT && in->x == total));
}

static bool is_plain(const summary *s, const pb_instruction *in)
{
    if (pb_has_trait(in->operation, PB_JUMPS))
        return in->operation != PB_OP_LOOP && in->jump >= s->top && in->jump <= s->edge;
    return !pb_is_decision(in->operation) &&
           (!pb_has_trait(in->operation, PB_MATTERS) || in->operation == PB_OP_PLACE ||
            in->operation == PB_OP_CHECK);
}

/* Finds the one register that a turn hands on. */
static bool find_total(summary *s, const pb_liveness *l)
{
    const pb_program *program = &s->variant->program;
    bool draws = false;
    for (uint32_t at = s->top; at < s->edge; at++) {
        const pb_instruction *in = &program->code.items[at];
        bool is_kept = pb_is_live(pb_live_at(l, s->top), in->out) ||
                       pb_is_live(pb_live_at(l, s->edge + 1), in->out);
        if (!is_plain(s, in) || (is_kept && s->total && s->total != in->out) ||
            (in->out > 0 && !PB_PUSH(s->written, in->out, s->variant->ctx)))
            return false;
        s->total = is_kept ? in->out : s->total;
        s->reads_counter |= pb_reads_register(program, in, s->counter);
        draws |= pb_is_draw(in->operation);
    }
    for (uint32_t at = s->top; s->total && at < s->edge; at++) {
        const pb_instruction *in = &program->code.items[at];
        bool reads = pb_reads_register(program, in, s->total);
        if ((reads || in->out == s->total) && !(reads && only_adds(program, in, s->total)))
            return false;
    }
    return draws && s->total && !pb_is_live(pb_live_at(l, s->edge + 1), s->counter);
}

/* What else a turn reads has to be known. */
static bool set_inputs(summary *s, const pb_liveness *l)
{
    const pb_program *program = &s->variant->program;
    for (pb_register reg = 1; (size_t)reg < program->registers.count; reg++) {
        bool is_read = false;
        int64_t value;
        if (reg == s->total || reg == s->counter || !pb_is_live(pb_live_at(l, s->top), reg))
            continue;
        for (uint32_t at = s->top; at < s->edge; at++)
            is_read |= pb_reads_register(program, &program->code.items[at], reg);
        if (is_read && !pb_variant_knows(&value, s->variant, reg, 0))
            return false;
        if (is_read)
            pb_set_register(&s->machine, reg, pb_small(value));
    }
    return true;
}

static bool count_turns(summary *s)
{
    const pb_instruction *edge = &s->variant->program.code.items[s->edge];
    bool rises = edge->operation == PB_OP_COUNT_UP;
    int64_t last = 1;
    if (!pb_variant_knows(&s->first, s->variant, s->counter, s->edge) ||
        (rises && !pb_variant_knows(&last, s->variant, edge->y, 0)))
        return false;
    s->turns = rises ? last - s->first + 1 : s->first;
    return s->turns > FEWEST_TURNS && s->turns < INT32_MAX;
}

/* Whether a turn may have added something before it comes to the instruction. */
static bool may_have_added(const summary *s, uint32_t entry)
{
    for (uint32_t at = s->top; at < s->edge; at++) {
        const pb_instruction *in = &s->variant->program.code.items[at];
        if (at < entry ? in->out == s->total : pb_jumps_back(in, entry))
            return true;
    }
    return false;
}

static void settle_first_turn(summary *s)
{
    for (uint32_t at = 0; at < pb_variant_here(s->variant); at++) {
        const pb_instruction *in = &s->variant->program.code.items[at];
        bool enters = (at < s->top || at > s->edge) && pb_has_trait(in->operation, PB_JUMPS) &&
                      in->jump > s->top && in->jump <= s->edge;
        s->keeps_first_turn |= enters && may_have_added(s, in->jump);
    }
    s->first += s->keeps_first_turn;
    s->turns -= s->keeps_first_turn;
}

static bool follow(summary *s, const fmpq_t chance, int draws);

static bool branch(summary *s, const fmpq_t chance, int draws)
{
    pb_machine *m = &s->machine;
    uint32_t draw = m->next;
    size_t base = s->saved.count;
    pb_outcomes outcomes = {0};
    fmpq_t onward;
    fmpq_init(onward);
    bool ok = draws < MOST_DRAWS && pb_find_outcomes(&outcomes, m) &&
              PB_RESERVE(s->saved, s->written.count, s->variant->ctx);
    for (size_t i = 0; ok && i < s->written.count; i++)
        s->saved.items[s->saved.count++] = pb_retain(m->registers[s->written.items[i]]);
    for (size_t k = 0; ok && k < outcomes.count; k++) {
        for (size_t i = 0; i < s->written.count; i++)
            pb_set_register(m, s->written.items[i], pb_retain(s->saved.items[base + i]));
        fmpq_div_fmpz(onward, chance, &outcomes.total);
        fmpq_mul_fmpz(onward, onward, pb_outcome_weight(&outcomes, k));
        pb_set_register(m, m->program->code.items[draw].out,
                        pb_retain(pb_outcome_value(&outcomes, k)));
        m->next = draw + 1;
        ok = follow(s, onward, draws + 1);
    }
    s->saved.count = base;
    fmpq_clear(onward);
    pb_outcomes_clear(&outcomes, m);
    return ok;
}

static bool follow(summary *s, const fmpq_t chance, int draws)
{
    pb_machine *m = &s->machine;
    for (pb_halt halt; m->next != s->edge;) {
        if (++s->steps > LONGEST_TURN)
            return false;
        if (pb_is_draw(pb_next_instruction(m)->operation))
            return branch(s, chance, draws);
        if (!pb_machine_step(&halt, m))
            return false;
    }
    pb_value added = m->registers[s->total];
    int64_t amount = pb_small_of(added);
    if (!pb_is_small(added) || amount <= -WIDEST_TURN || amount >= WIDEST_TURN)
        return false;
    s->least = PB_MIN(s->least, amount);
    s->most = PB_MAX(s->most, amount);
    fmpq_add(s->chances + amount + WIDEST_TURN, s->chances + amount + WIDEST_TURN, chance);
    return true;
}

/* Appends a row: how many turns it stands for, then their weights, of which none may be 0. */
static bool add_row(pb_object *rows, summary *s, int64_t copies)
{
    pb_heap *heap = s->variant->heap;
    fmpq *chances = s->chances + s->least + WIDEST_TURN;
    size_t count = (size_t)(s->most - s->least + 1);
    pb_object *row = pb_new_object(heap, PB_OBJECT_ARRAY, count + 1);
    bool ok = row != NULL;
    fmpz common = 1;
    for (size_t i = 0; i < count; i++)
        fmpz_lcm(&common, &common, fmpq_denref(chances + i));
    if (ok)
        pb_append_item(row, pb_small(copies));
    for (size_t i = 0; ok && i < count; i++) {
        pb_value weight;
        fmpq_mul_fmpz(chances + i, chances + i, &common);
        ok = !fmpq_is_zero(chances + i) && pb_number_value(&weight, heap, chances + i);
        if (ok)
            pb_append_item(row, weight);
        fmpq_zero(chances + i);
    }
    fmpz_clear(&common);
    if (ok)
        pb_append_item(rows, pb_object_value(row));
    s->offset += copies * s->least;
    return ok;
}

/* The operand of the TOTAL, or PB_UNSET. */
static pb_value find_rows(summary *s)
{
    pb_machine *m = &s->machine;
    int64_t count = s->reads_counter ? s->turns : 1;
    pb_object *rows = count > MOST_DIFFERENT_TURNS
                          ? NULL
                          : pb_new_object(s->variant->heap, PB_OBJECT_ARRAY, (size_t)count);
    bool ok = rows != NULL;
    m->passes_places = true;
    m->next_check = UINT64_MAX;
    s->chances = _fmpq_vec_init((slong)2 * WIDEST_TURN);
    for (int64_t turn = 0; ok && turn < count; turn++) {
        pb_set_register(m, s->counter, pb_small(s->first + turn));
        pb_set_register(m, s->total, 0);
        m->next = s->top;
        s->least = WIDEST_TURN;
        s->most = -WIDEST_TURN;
        s->steps = 0;
        ok = follow(s, &(fmpq){1, 1}, 0) && add_row(rows, s, s->turns / count) &&
             pb_spend(s->variant->ctx, 16 * s->steps);
    }
    _fmpq_vec_clear(s->chances, (slong)2 * WIDEST_TURN);
    if (ok)
        pb_freeze(pb_object_value(rows));
    return ok ? pb_object_value(rows) : PB_UNSET;
}

static bool replace_edge(summary *s, pb_value rows)
{
    pb_variant *v = s->variant;
    pb_note_finding(&v->findings, PB_REDUCTION_TOTAL, v->program.origins.items[s->edge], NULL);
    pb_register drawn = pb_variant_register(v);
    pb_edit edit = pb_edit_begin(v);
    for (const pb_instruction *in; (in = pb_edit_next(&edit));) {
        if (edit.at < s->top || edit.at > s->edge || (edit.at < s->edge && s->keeps_first_turn))
            pb_edit_put(&edit, *in);
        if (edit.at != s->edge)
            continue;
        pb_edit_put(&edit, (pb_instruction){PB_OP_ADD, .out = s->total, s->total,
                                            pb_variant_constant(v, pb_small(s->offset))});
        pb_edit_put(&edit,
                    (pb_instruction){PB_OP_TOTAL, .out = drawn, pb_variant_constant(v, rows)});
        pb_edit_put(&edit, (pb_instruction){PB_OP_ADD, .out = s->total, s->total, drawn});
        pb_edit_put(&edit, (pb_instruction){.operation = PB_OP_PLACE});
    }
    return pb_edit_end(&edit);
}

static bool summarise(pb_variant *v, uint32_t edge, const pb_machine *prelude)
{
    const pb_instruction *in = &v->program.code.items[edge];
    summary s = {v, in->jump, edge, in->out, .machine.calc.heap.ctx = v->ctx};
    if (!count_turns(&s))
        return true;
    pb_liveness l;
    pb_value rows = PB_UNSET;
    if (pb_find_liveness(&l, &v->program, pb_variant_here(v), NULL, v->ctx) && find_total(&s, &l) &&
        pb_variant_start(&s.machine, v, prelude) && set_inputs(&s, &l)) {
        settle_first_turn(&s);
        rows = find_rows(&s);
    }
    pb_liveness_clear(&l, v->ctx);
    pb_machine_clear(&s.machine);
    PB_FREE_EACH(v->ctx, s.written.items, s.saved.items);
    return !pb_failed(v->ctx) && (rows == PB_UNSET || replace_edge(&s, rows));
}

bool pb_summarise_loops(pb_variant *v, const pb_machine *prelude)
{
    for (uint32_t at = 0; at < pb_variant_here(v); at++) {
        pb_operation operation = v->program.code.items[at].operation;
        if ((operation == PB_OP_COUNT_UP || operation == PB_OP_COUNT_DOWN) &&
            !summarise(v, at, prelude))
            return false;
    }
    return true;
}
