#include "crosscheck/certificate/steps.h"

enum { OUTCOME_STEPS = 32, SPEND_INTERVAL = 1 << 16 };

static const fmpz ONE = 1;

bool pb_stepper_init(pb_stepper *s, const pb_run *run, pb_context *ctx)
{
    *s = (pb_stepper){.run = run};
    bool ok = pb_machine_init(&s->machine, run->program, &run->prelude, PB_PHASE_PROCESS, ctx);
    s->machine.passes_places = true;
    return ok;
}

void pb_stepper_clear(pb_stepper *s)
{
    pb_context *ctx = s->machine.calc.heap.ctx;
    pb_outcomes_clear(&s->outcomes, &s->machine);
    pb_machine_clear(&s->machine);
    pb_free(s->origin.items, ctx);
    pb_free(s->target.items, ctx);
}

static bool report(const pb_stepper *s)
{
    return pb_report_fault(&s->machine, s->run, PB_NO_STATE);
}

/* `*at` ends up after the values, where a part's key has its range. */
static bool load(pb_stepper *s, const uint8_t **at)
{
    pb_machine *m = &s->machine;
    *at = s->origin.items;
    s->target.count = 0;
    pb_drop_increments(m, 0);
    m->calc.steps += OUTCOME_STEPS;
    if (!pb_load_state(&s->place, m, at))
        return report(s);
    m->next = m->program->places.items[s->place].instruction;
    return m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m);
}

bool pb_stepper_reload(pb_stepper *s)
{
    const uint8_t *at;
    return load(s, &at);
}

static pb_state_kind kind_at(const pb_stepper *s)
{
    if (s->place < PB_FIRST_PLACE)
        return s->place == PB_PLACE_DISCARDED ? PB_STATE_DISCARDED : PB_STATE_CHANCE;
    pb_operation operation = pb_next_instruction(&s->machine)->operation;
    return operation == PB_OP_END      ? PB_STATE_END
           : operation == PB_OP_CHOOSE ? PB_STATE_CHOOSE
           : operation == PB_OP_OPPOSE ? PB_STATE_OPPOSE
                                       : PB_STATE_CHANCE;
}

static void set_range(pb_stepper *s, size_t count, int64_t first)
{
    pb_outcomes_clear(&s->outcomes, &s->machine);
    s->outcomes =
        (pb_outcomes){.count = count, .total = (fmpz)count, .is_range = true, .first = first};
}

bool pb_stepper_enter(pb_stepper *s, pb_key key)
{
    const uint8_t *at;
    s->origin.count = 0;
    if (!PB_RESERVE(s->origin, key.length, s->machine.calc.heap.ctx))
        return false;
    memcpy(s->origin.items, key.bytes, s->origin.count = key.length);
    if (!load(s, &at))
        return false;
    s->kind = kind_at(s);
    s->is_part = s->machine.program->places.items[s->place].after_draw;
    if (s->is_part) {
        size_t count = pb_unpack_word(&at);
        set_range(s, count, pb_unfold_sign(pb_unpack_word(&at)));
    } else if (s->place < PB_FIRST_PLACE || s->kind == PB_STATE_END) {
        set_range(s, s->place == PB_PLACE_ENDLESS, 0);
    } else if (!pb_find_outcomes(&s->outcomes, &s->machine)) {
        return report(s);
    }
    s->count = s->outcomes.count;
    s->total = &s->outcomes.total;
    return true;
}

const fmpz *pb_stepper_weight(const pb_stepper *s, size_t outcome)
{
    return s->outcomes.is_range ? &ONE : &s->outcomes.listed.items[outcome].weight;
}

static pb_halt run_outcome(pb_stepper *s, size_t outcome)
{
    pb_machine *m = &s->machine;
    if (s->place == PB_PLACE_ENDLESS)
        return PB_HALT_ENDLESS;
    pb_value value = s->outcomes.is_range ? pb_small(s->outcomes.first + (int64_t)outcome)
                                          : s->outcomes.listed.items[outcome].value;
    pb_set_register(m, pb_next_instruction(m)->out, pb_retain(value));
    m->next++;
    return pb_machine_run(m);
}

bool pb_stepper_take(pb_stepper *s, size_t outcome)
{
    pb_machine *m = &s->machine;
    if (!pb_stepper_reload(s))
        return false;
    pb_halt halt = run_outcome(s, outcome);
    if (halt == PB_HALT_FAILED)
        return report(s);
    /* What an endless loop has added depends on how soon it was noticed. */
    if (halt == PB_HALT_ENDLESS)
        pb_drop_increments(m, 0);
    pb_stepper_sum_increments(s);
    return pb_pack_state(&s->target, m, pb_halting_place(m, halt)) || report(s);
}

bool pb_stepper_narrow(pb_stepper *s, size_t first, size_t count)
{
    pb_machine *m = &s->machine;
    pb_context *ctx = m->calc.heap.ctx;
    return pb_stepper_reload(s) &&
           (pb_pack_state(&s->target, m, pb_next_instruction(m)->place + 1) || report(s)) &&
           pb_pack_word(&s->target, count, ctx) &&
           pb_pack_word(&s->target, pb_fold_sign(s->outcomes.first + (int64_t)first), ctx);
}

void pb_stepper_sum_increments(pb_stepper *s)
{
    pb_increment *increments = s->machine.increments.items;
    size_t count = s->machine.increments.count, kept = 0;
    pb_sort_increments(increments, count);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && increments[i + 1].cell == increments[i].cell) {
            fmpq_add(&increments[i + 1].amount, &increments[i + 1].amount, &increments[i].amount);
        } else if (!fmpq_is_zero(&increments[i].amount)) {
            increments[kept].cell = increments[i].cell;
            fmpq_swap(&increments[kept++].amount, &increments[i].amount);
        }
    }
    pb_drop_increments(&s->machine, kept);
}
