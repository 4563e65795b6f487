/* Sound if the loop is inside no other, so that a run enters it once, and if only its back edge
 * reads its counter, so that all turns are alike. The counter then stays as it is, and the back
 * edge becomes a TURN: the chain has the states of one turn, and engine/direct.c counts the turns.
 *
 * That chain may have states that no run reaches in so many turns. They get no probability. */
#include "model/analysis/flow.h"
#include "model/analysis/liveness.h"
#include "model/transform/rewrites.h"

enum { FEWEST_TURNS = 1000 };

/* A loop whose counter moves by 1 towards a bound. */
typedef struct {
    uint32_t top, edge;
    pb_register counter, bound;
    int direction;
    uint32_t test, step; /* in a `while`; 0 in a counted loop */
    int64_t overshoot;   /* how far past the bound a `while` ends */
} counted_loop;

static bool has(const pb_program *program, uint32_t first, uint32_t end, unsigned trait)
{
    while (first < end && !pb_has_trait(program->code.items[first].operation, trait))
        first++;
    return first < end;
}

/* Whether every turn that goes on to the back edge carries out the instruction, and just once. */
static bool is_in_every_turn(const pb_program *program, const counted_loop *loop, uint32_t place)
{
    for (uint32_t at = loop->top; at < loop->edge; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (pb_has_trait(in->operation, PB_JUMPS) && in->jump <= loop->edge &&
            (at < place) != (in->jump <= place))
            return false;
    }
    return true;
}

/* 1 or -1 for `r += 1` and `r -= 1`, and likewise the sign of any other small constant. */
static int direction_of(const pb_variant *v, const pb_instruction *in, bool by_one)
{
    pb_value amount = pb_variant_value(v, in->y);
    if ((in->operation != PB_OP_ADD && in->operation != PB_OP_SUBTRACT) || in->x != in->out ||
        !pb_is_small(amount) || !amount || (by_one && amount != pb_small(1)))
        return 0;
    return (amount > 0) == (in->operation == PB_OP_ADD) ? 1 : -1;
}

/* The only instruction of the loop that writes the register; otherwise 0. */
static uint32_t only_write(const pb_program *program, const counted_loop *loop, pb_register reg)
{
    uint32_t found = 0, count = 0;
    for (uint32_t at = loop->top; at < loop->edge; at++)
        if (program->code.items[at].out == reg)
            found = at, count++;
    return count == 1 ? found : 0;
}

/* `while t < n { ...; t += 1 }` and its like, with integers that are known. */
static bool read_while(counted_loop *loop, const pb_variant *v)
{
    const pb_instruction *code = v->program.code.items;
    for (loop->test = loop->top; code[loop->test].operation == PB_OP_NOTHING;)
        loop->test++;
    const pb_instruction *test = &code[loop->test];
    if (test->operation != PB_OP_JUMP_COMPARE || test->jump != loop->edge + 1 || test->x <= 0)
        return false;
    int64_t known;
    loop->counter = test->x;
    loop->bound = test->y;
    loop->step = only_write(&v->program, loop, loop->counter);
    loop->direction = loop->step ? direction_of(v, &code[loop->step], true) : 0;
    loop->overshoot = test->detail & PB_EQUAL ? 0 : loop->direction;
    return loop->direction && is_in_every_turn(&v->program, loop, loop->step) &&
           (test->detail & ~PB_EQUAL) == (loop->direction > 0 ? PB_GREATER : PB_LESS) &&
           pb_variant_knows(&known, v, loop->bound, 0) &&
           pb_variant_knows(&known, v, loop->counter, loop->step);
}

static bool read_loop(counted_loop *loop, pb_variant *v, uint32_t edge)
{
    const pb_instruction *in = &v->program.code.items[edge];
    *loop = (counted_loop){in->jump, edge, in->out, in->y, .direction = 1};
    if (in->operation == PB_OP_COUNT_DOWN) {
        loop->bound = pb_variant_constant(v, pb_small(1));
        loop->direction = -1;
    }
    return has(&v->program, loop->top, edge, PB_IS_DRAW) &&
           (in->operation != PB_OP_LOOP || read_while(loop, v));
}

/* An instruction that tells the turns apart, or 0. */
static uint32_t find_obstacle(const pb_variant *v, const counted_loop *loop, const pb_liveness *l)
{
    const pb_program *program = &v->program;
    for (uint32_t at = loop->top; at < loop->edge; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (at == loop->test || at == loop->step)
            continue;
        bool leaves = pb_has_trait(in->operation, PB_JUMPS) && in->jump > loop->edge;
        bool only_grows = direction_of(v, in, false) && only_write(program, loop, in->out) &&
                          is_in_every_turn(program, loop, at) &&
                          pb_is_live(pb_live_at(l, loop->top), in->out);
        if (pb_reads_register(program, in, loop->counter) || only_grows ||
            (leaves && pb_is_live(pb_live_at(l, in->jump), loop->counter)))
            return at;
    }
    return 0;
}

static pb_register put_value(pb_edit *edit, pb_operation operation, pb_register x, pb_register y)
{
    pb_register out = pb_variant_register(edit->variant);
    pb_edit_put(edit, (pb_instruction){operation, .out = out, x, y});
    return out;
}

/* A short loop goes on counting. The turns include the one that has just ended. */
static void put_turn(pb_edit *edit, const counted_loop *loop)
{
    pb_variant *v = edit->variant;
    bool rises = loop->direction > 0;
    pb_register left = put_value(edit, PB_OP_SUBTRACT, rises ? loop->bound : loop->counter,
                                 rises ? loop->counter : loop->bound);
    pb_register whole = put_value(edit, PB_OP_FLOOR, left, 0);
    pb_register turns =
        put_value(edit, PB_OP_ADD, whole, pb_variant_constant(v, pb_small(1 + !!loop->overshoot)));
    uint32_t is_short = pb_variant_here(v);
    pb_variant_emit(v, edit->origins[edit->at],
                    (pb_instruction){PB_OP_JUMP_COMPARE, PB_LESS, .x = turns,
                                     pb_variant_constant(v, pb_small(FEWEST_TURNS))});
    pb_register is_over = put_value(edit, PB_OP_TURN, turns, 0);
    if (loop->step)
        pb_edit_put(edit, (pb_instruction){PB_OP_SUBTRACT, .out = loop->counter, loop->counter,
                                           pb_variant_constant(v, pb_small(loop->direction))});
    pb_edit_put(edit, (pb_instruction){PB_OP_JUMP_UNLESS, .x = is_over, .jump = loop->top});
    if (loop->step)
        pb_edit_put(edit, (pb_instruction){PB_OP_ADD, .out = loop->counter, loop->bound,
                                           pb_variant_constant(v, pb_small(loop->overshoot))});
    pb_edit_put(edit, (pb_instruction){PB_OP_JUMP, .jump = loop->edge + 1});
    pb_variant_bind(v, is_short);
}

/* A guess unless it is sure. */
static double count_turns(const pb_variant *v, const counted_loop *loop, bool *is_sure)
{
    int64_t first = 0, bound = 0;
    *is_sure = pb_variant_knows(&first, v, loop->counter, loop->step ? loop->step : loop->edge) &&
               pb_variant_knows(&bound, v, loop->bound, 0);
    return *is_sure ? loop->direction * ((double)bound - (double)first) + 1 : FEWEST_TURNS;
}

double pb_known_turns(pb_variant *v, uint32_t edge)
{
    counted_loop loop;
    bool is_sure = false;
    double turns = read_loop(&loop, v, edge) ? count_turns(v, &loop, &is_sure) : 0;
    return is_sure ? turns : 0;
}

typedef PB_VECTOR(counted_loop) loop_list;

/* From the last to the first. */
static bool find_loops(loop_list *loops, pb_variant *v, const pb_liveness *l)
{
    const pb_program *program = &v->program;
    for (uint32_t at = pb_variant_here(v); at-- > 0;) {
        if (!pb_jumps_back(&program->code.items[at], at))
            continue;
        counted_loop loop;
        bool is_sure = false;
        double turns = read_loop(&loop, v, at) ? count_turns(v, &loop, &is_sure) : 0;
        if (turns >= FEWEST_TURNS) {
            uint32_t obstacle = find_obstacle(v, &loop, l);
            v->most_turns = obstacle ? v->most_turns : PB_MAX(v->most_turns, turns);
            if (obstacle && is_sure)
                pb_note_finding(&v->findings, PB_REDUCTION_POWER, program->origins.items[at],
                                program->origins.items[obstacle]);
            if (!obstacle && !PB_PUSH(*loops, loop, v->ctx))
                return false;
        }
        at = loop.top;
    }
    return true;
}

bool pb_defer_turns(pb_variant *v)
{
    pb_liveness l;
    loop_list loops = {0};
    bool ok = pb_find_liveness(&l, &v->program, pb_variant_here(v), NULL, v->ctx) &&
              find_loops(&loops, v, &l);
    pb_liveness_clear(&l, v->ctx);
    if (ok && loops.count) {
        pb_edit edit = pb_edit_begin(v);
        for (const pb_instruction *in; (in = pb_edit_next(&edit)); pb_edit_put(&edit, *in))
            if (loops.count && loops.items[loops.count - 1].edge == edit.at)
                put_turn(&edit, &loops.items[--loops.count]);
        ok = pb_edit_end(&edit);
    }
    pb_free(loops.items, v->ctx);
    return ok;
}
