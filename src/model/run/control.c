/* Jumps on general values, calls, and the watch on loops that may never end. */
#include <inttypes.h>

#include "model/limits.h"
#include "model/run/machine.h"

enum {
    CHECK_INTERVAL = 1 << 18, /* steps */
    WATCH_SHARE = 8,          /* a remembered moment is looked for in one part in so many */
    STEP_LIMIT_SHARE = 10,
};

static const pb_register *watched_registers(size_t *count, const pb_machine *m,
                                            const pb_instruction *loop)
{
    pb_list live = m->program->places.items[loop->place].live;
    *count = pb_list_count(m->program, live);
    return pb_list_items(m->program, live);
}

static bool remember(pb_machine *m, const pb_instruction *loop)
{
    pb_watch *watch = &m->watch;
    size_t count;
    const pb_register *registers = watched_registers(&count, m, loop);
    while (watch->values.count)
        pb_release(&m->calc.heap, watch->values.items[--watch->values.count]);
    for (size_t i = 0; i < count; i++)
        if (!PB_PUSH(watch->values, pb_retain(m->registers[registers[i]]), m->calc.heap.ctx))
            return false;
    watch->loop = loop;
    watch->input_progress = m->reader ? m->reader->progress : 0;
    return true;
}

static bool has_returned(bool *same, pb_machine *m)
{
    const pb_watch *watch = &m->watch;
    size_t count;
    const pb_register *registers = watched_registers(&count, m, watch->loop);
    *same = !m->reader || m->reader->progress == watch->input_progress;
    /* Words first: comparing arrays is seldom needed then. */
    for (size_t i = 0; *same && i < count; i++) {
        pb_value now = m->registers[registers[i]], then = watch->values.items[i];
        *same = now == then || (pb_is_object(now) && pb_is_kind(then, pb_object_of(now)->kind));
    }
    for (size_t i = 0; *same && i < count; i++) {
        pb_value now = m->registers[registers[i]], then = watch->values.items[i];
        int order = PB_EQUAL;
        if (now != then && !pb_compare(&order, &m->calc, now, then))
            return false;
        *same = order == PB_EQUAL;
    }
    return true;
}

static bool watch_loop(bool *endless, pb_machine *m, const pb_instruction *loop)
{
    pb_watch *watch = &m->watch;
    uint64_t steps = m->calc.steps, elapsed = steps - m->started;
    if (loop == watch->loop) {
        if (!has_returned(endless, m))
            return false;
        if (steps >= watch->until)
            watch->loop = NULL;
    }
    if (steps < watch->next)
        return true;
    watch->next = steps + elapsed;
    watch->until = steps + elapsed / WATCH_SHARE;
    /* Only the process's own loops have places. */
    return !loop->place || remember(m, loop);
}

bool pb_check_progress(bool *endless, pb_machine *m, const pb_instruction *in)
{
    if (in->operation == PB_OP_LOOP && !watch_loop(endless, m, in))
        return false;
    if (m->calc.steps < m->next_check)
        return true;
    pb_context *ctx = m->calc.heap.ctx;
    uint64_t limit = PB_MAX(ctx->limits.work / STEP_LIMIT_SHARE, PB_LEAST_STEP_LIMIT);
    uint64_t elapsed = m->calc.steps - m->started;
    m->next_check = m->calc.steps + CHECK_INTERVAL;
    if (elapsed > limit) {
        pb_complain(&m->calc, PB_LIMIT_WORK,
                    "work that makes no draw passes the limit of %" PRIu64
                    " steps here (a tenth of --max-work)",
                    limit);
        return false;
    }
    if (elapsed < CHECK_INTERVAL)
        return true;
    pb_report_progress(ctx, "running the model", elapsed, 0);
    return pb_machine_spend(m);
}

/* A routine has one set of registers, so an earlier call's are put aside. */
static bool call(pb_machine *m, const pb_instruction *in)
{
    const pb_routine *routine = &m->program->routines.items[in->detail];
    size_t size = (size_t)(routine->end - routine->first);
    size_t parameters = routine->function->definition->count - 1;
    if (m->calls.count == PB_MAX_CALL_DEPTH)
        return PB_COMPLAIN_SIZE(&m->calc, "the recursion passes the limit of %d calls deep",
                                PB_MAX_CALL_DEPTH);
    if (!PB_RESERVE(m->saved, size, m->calc.heap.ctx) ||
        !PB_PUSH(m->calls, m->next, m->calc.heap.ctx))
        return false;
    pb_value *saved = m->saved.items + m->saved.count, *own = m->registers + routine->first;
    for (size_t i = 0; i < size; i++)
        saved[i] = i < parameters ? pb_retain(pb_operand(m, in, i)) : PB_UNSET;
    for (size_t i = 0; i < size; i++) {
        pb_value earlier = own[i];
        own[i] = saved[i];
        saved[i] = earlier;
    }
    m->saved.count += size;
    m->calc.steps += size;
    m->next = routine->entry;
    return true;
}

static bool return_from(pb_machine *m, const pb_instruction *in)
{
    pb_value result = pb_retain(m->registers[in->x]);
    m->next = m->calls.items[--m->calls.count];
    const pb_instruction *caller = pb_next_instruction(m);
    const pb_routine *routine = &m->program->routines.items[caller->detail];
    for (pb_register reg = routine->end; reg-- > routine->first;)
        pb_set_register(m, reg, m->saved.items[--m->saved.count]);
    pb_set_register(m, caller->out, result);
    m->next++;
    return true;
}

static bool count(bool *again, pb_machine *m, const pb_instruction *in)
{
    bool up = in->operation == PB_OP_COUNT_UP;
    pb_value counter;
    int order;
    if (!pb_calculate(&counter, &m->calc, PB_OP_ADD, m->registers[in->out], pb_small(up ? 1 : -1)))
        return false;
    pb_set_register(m, in->out, counter);
    if (!pb_compare(&order, &m->calc, counter, up ? m->registers[in->y] : pb_small(0)))
        return false;
    *again = (order == PB_GREATER) != up;
    return true;
}

static bool decide(bool *jumps, pb_machine *m, const pb_instruction *in)
{
    int order;
    switch (in->operation) {
    case PB_OP_JUMP_IF:
    case PB_OP_JUMP_UNLESS:
        if (!pb_truth(jumps, &m->calc, m->registers[in->x]))
            return false;
        *jumps ^= in->operation == PB_OP_JUMP_UNLESS;
        return true;
    case PB_OP_COMPARE:
    case PB_OP_JUMP_COMPARE:
        if (!pb_compare(&order, &m->calc, m->registers[in->x], m->registers[in->y]))
            return false;
        *jumps = order & in->detail;
        return true;
    case PB_OP_COUNT_UP:
    case PB_OP_COUNT_DOWN:
        return count(jumps, m, in);
    default:
        *jumps = true;
        return true;
    }
}

bool pb_execute_control(pb_machine *m, const pb_instruction *in)
{
    if (in->operation == PB_OP_CALL || in->operation == PB_OP_RETURN)
        return in->operation == PB_OP_CALL ? call(m, in) : return_from(m, in);
    bool holds;
    if (!decide(&holds, m, in))
        return false;
    if (in->operation == PB_OP_COMPARE)
        pb_set_register(m, in->out, pb_small(holds));
    m->next = holds && in->operation != PB_OP_COMPARE ? in->jump : m->next + 1;
    return true;
}
