#include "model/run/replay.h"

/* The ladder of precisions. Its first rung asks a source for no more than machine floats give. A
 * number stays exact while it is not much longer than the precision, which settles ties. */
static const slong RUNG_BITS[] = {32, 128, 1 << 10, 1 << 13, 1 << 16, 1 << 19, 1 << 22, 1 << 25};
enum {
    RUNGS = PB_COUNT(RUNG_BITS),
    FIRST_RUNG_WITH_EXACT_TERMS = 2,
    RUNGS_FOR_IRRATIONALS = 5,
    SPEND_INTERVAL = 1 << 18
};

typedef struct {
    pb_machine machine;
    pb_arithmetic arithmetic;
} rung;

struct pb_replay {
    const pb_run *run;
    const pb_printout *printout;
    pb_journal journal;
    rung *rungs[RUNGS];
};

bool pb_replay_begin(pb_machine *m, pb_replay *replay, pb_arithmetic *a)
{
    pb_calculator *calc = &m->calc;
    pb_use_arithmetic(calc, a);
    if (replay->run->prelude.calc.has_scalars && a->methods->fetch &&
        !pb_repeat_prelude(m, replay->run))
        return false;
    calc->formula = replay->printout->formula;
    calc->journal = &replay->journal;
    while (calc->next_rung < RUNGS && RUNG_BITS[calc->next_rung] <= a->bits)
        calc->next_rung++;
    m->next = m->program->output_entry;
    return true;
}

void pb_replay_end(pb_replay *replay, pb_context *ctx)
{
    for (rung **r = replay->rungs; r < replay->rungs + RUNGS; r++) {
        if (*r) {
            pb_machine_clear(&(*r)->machine);
            pb_arithmetic_clear(&(*r)->arithmetic, ctx);
        }
        pb_free(*r, ctx);
        *r = NULL;
    }
}

static bool start(pb_machine *m, pb_replay *replay, pb_arithmetic *a, pb_context *ctx)
{
    const pb_run *run = replay->run;
    return pb_machine_init(m, run->program, &run->prelude, PB_PHASE_OUTPUT, ctx) &&
           pb_replay_begin(m, replay, a);
}

/* As far as the machine's pause, or else to the end. */
static bool go_on(pb_machine *m)
{
    while (!pb_has_reached_pause(m)) {
        pb_halt halt = pb_machine_run(m);
        const pb_instruction *in = pb_next_instruction(m);
        if (halt != PB_HALT_REACHED)
            return halt == PB_HALT_PAUSED;
        if (in->operation == PB_OP_YIELD)
            return !m->pause ||
                   PB_FAIL(m->calc.heap.ctx, PB_INTERNAL, "two runs of the output block part ways");
        pb_set_register(m, in->out, PB_UNSET);
        if (!pb_enter_value(&m->registers[in->out], &m->calc))
            return false;
        m->next = in->jump;
    }
    return true;
}

static bool climb(void *self, size_t level, pb_moment moment, pb_context *ctx)
{
    pb_replay *replay = self;
    if (level == RUNGS)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "it needs more than 2^25 bits of precision");
    const rung *below = level >= RUNGS_FOR_IRRATIONALS ? replay->rungs[level - 1] : NULL;
    if (below && below->arithmetic.has_irrationals)
        return PB_FAIL(ctx, PB_LIMIT_SIZE,
                       "it rests on an irrational number, so no fraction can tell");
    rung *r = replay->rungs[level];
    if (!r) {
        r = replay->rungs[level] = PB_NEW(rung, 1, ctx);
        if (!r)
            return false;
        r->arithmetic = pb_enclosure_arithmetic(RUNG_BITS[level]);
        if (!start(&r->machine, replay, &r->arithmetic, ctx))
            return pb_report_fault(&r->machine, replay->run, PB_NO_STATE);
        r->machine.calc.is_on_ladder = true;
        r->machine.calc.takes_exact_terms = level >= FIRST_RUNG_WITH_EXACT_TERMS;
    }
    pb_machine *m = &r->machine;
    m->pause = pb_entries_before(moment);
    return (go_on(m) && (m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m))) ||
           pb_report_fault(m, replay->run, PB_NO_STATE);
}

static bool compute(void *results, void *self, pb_arithmetic *a, pb_context *ctx)
{
    pb_replay *replay = self;
    pb_machine m;
    bool ok = start(&m, replay, a, ctx);
    a->site = &m.next;
    m.results = results;
    m.next_answer = replay->printout->answers.items;
    ok = (ok && go_on(&m) && pb_machine_spend(&m)) || pb_report_fault(&m, replay->run, PB_NO_STATE);
    a->site = NULL;
    pb_machine_clear(&m);
    pb_replay_end(replay, ctx);
    return ok;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_replay *replay = self;
    pb_replay_end(replay, ctx);
    pb_journal_clear(&replay->journal);
    pb_free(replay, ctx);
}

pb_replay *pb_replay_new(const pb_printout *printout, const pb_run *run, pb_context *ctx)
{
    pb_replay *replay = PB_NEW(pb_replay, 1, ctx);
    if (!replay)
        return NULL;
    *replay =
        (pb_replay){run, printout, .journal = {.heap.ctx = ctx, .climb = climb, .self = replay}};
    pb_formula_adopt(printout->formula, (pb_computation){compute, destroy, replay});
    return replay;
}
