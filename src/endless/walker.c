#include "endless/walker.h"

enum { OUTCOME_STEPS = 30, SPEND_INTERVAL = 1 << 14 };

bool pb_walker_init(pb_walker *s, const pb_run *run, pb_context *ctx)
{
    *s = (pb_walker){.run = run};
    return pb_machine_after_prelude(&s->machine, run, ctx);
}

void pb_walker_clear(pb_walker *s)
{
    pb_outcomes_clear(&s->outcomes, &s->machine);
    pb_machine_clear(&s->machine);
}

static bool report(const pb_walker *s)
{
    return s->machine.calc.fault && pb_report_fault(&s->machine, s->run, PB_NO_STATE);
}

bool pb_walker_load(pb_walker *s, pb_key state)
{
    pb_machine *m = &s->machine;
    uint32_t place;
    m->phase = PB_PHASE_PROCESS;
    m->calc.fault = PB_NO_FAILURE;
    m->calls.count = m->saved.count = 0;
    m->calc.steps += OUTCOME_STEPS;
    pb_drop_increments(m, 0);
    if (!pb_load_state(&place, m, &state.bytes))
        return report(s);
    m->next = m->program->places.items[place].instruction;
    return m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m);
}

bool pb_walker_find_outcomes(pb_walker *s, pb_key state)
{
    return pb_walker_load(s, state) && (pb_find_outcomes(&s->outcomes, &s->machine) || report(s));
}

bool pb_walker_take(pb_bytes *next, pb_walker *s, pb_key state, size_t outcome)
{
    pb_machine *m = &s->machine;
    if (!pb_walker_load(s, state))
        return false;
    pb_set_register(m, pb_next_instruction(m)->out,
                    pb_retain(pb_outcome_value(&s->outcomes, outcome)));
    m->next++;
    pb_halt halt = pb_machine_run(m);
    return (halt != PB_HALT_FAILED && pb_pack_state(next, m, pb_halting_place(m, halt))) ||
           report(s);
}
