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

static size_t input_progress(const pb_machine *m)
{
    return m->reader ? m->reader->progress + m->sum_changes : (size_t)m->next_input;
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
    watch->input_progress = input_progress(m);
    return true;
}

static bool has_returned(bool *same, pb_machine *m)
{
    const pb_watch *watch = &m->watch;
    size_t count;
    const pb_register *registers = watched_registers(&count, m, watch->loop);
    *same = input_progress(m) == watch->input_progress;
    /* Words first: comparing arrays is seldom needed then. */
    for (size_t i = 0; *same && i < count; i++) {
        pb_value now = m->registers[registers[i]], then = watch->values.items[i];
        *same = now == then || pb_is_scalar(now) || pb_is_scalar(then) ||
                (pb_is_object(now) && pb_is_kind(then, pb_object_of(now)->kind));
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
        /* No scalar steers the process. */
        m->calc.ignores_scalars = true;
        bool ok = has_returned(endless, m);
        m->calc.ignores_scalars = false;
        if (!ok)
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
    if (elapsed > limit && !m->program->tree.is_of_solver) {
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

static bool call(pb_machine *m, const pb_instruction *in)
{
    const pb_routine *routine = &m->program->routines.items[in->detail];
    const pb_register *waiting = pb_list_items(m->program, routine->saved);
    const pb_register *arguments = pb_list_items(m->program, in->list);
    size_t size = pb_list_count(m->program, routine->saved);
    size_t parameters = pb_parameter_count(routine);
    if (m->calls.count == PB_MAX_CALL_DEPTH)
        return PB_COMPLAIN_SIZE(&m->calc, "the recursion passes the limit of %d calls deep",
                                PB_MAX_CALL_DEPTH);
    if (!PB_RESERVE(m->saved, size + parameters, m->calc.heap.ctx) ||
        !PB_PUSH(m->calls, m->next, m->calc.heap.ctx))
        return false;
    pb_value *r = m->registers, *saved = m->saved.items + m->saved.count, *passed = saved + size;
    for (size_t i = 0; i < parameters; i++)
        passed[i] = pb_retain(r[arguments[i]]);
    for (size_t i = 0; i < size; i++) {
        saved[i] = r[waiting[i]];
        r[waiting[i]] = PB_UNSET;
    }
    for (size_t i = 0; i < parameters; i++)
        pb_assign(&m->calc.heap, &r[routine->first + (pb_register)i], passed[i]);
    m->saved.count += size;
    m->calc.steps += size + parameters;
    m->next = routine->entry;
    return true;
}

static bool return_from(pb_machine *m, const pb_instruction *in)
{
    pb_value *r = m->registers, result = pb_retain(r[in->x]);
    m->next = m->calls.items[--m->calls.count];
    const pb_instruction *caller = pb_next_instruction(m);
    const pb_routine *routine = &m->program->routines.items[caller->detail];
    const pb_register *waiting = pb_list_items(m->program, routine->saved);
    const pb_register *dropped = pb_list_items(m->program, routine->dropped);
    size_t size = pb_list_count(m->program, routine->saved);
    m->saved.count -= size;
    for (size_t i = 0; i < size; i++)
        pb_assign(&m->calc.heap, &r[waiting[i]], m->saved.items[m->saved.count + i]);
    for (size_t i = pb_list_count(m->program, routine->dropped); i-- > 0;)
        pb_assign(&m->calc.heap, &r[dropped[i]], PB_UNSET);
    pb_set_register(m, caller->out, result);
    m->next++;
    return true;
}

static bool count(bool *again, pb_machine *m, const pb_instruction *in)
{
    bool up = in->operation == PB_OP_COUNT_UP;
    pb_value counter;
    int order;
    if (!pb_calculate(&counter, &m->calc, PB_OP_ADD, m->registers[in->out], pb_small(up ? 1 : -1),
                      PB_DEMAND_EXACT))
        return false;
    pb_set_register(m, in->out, counter);
    if (!pb_compare(&order, &m->calc, counter, up ? m->registers[in->y] : pb_small(0)))
        return false;
    *again = (order == PB_GREATER) != up;
    return true;
}

static bool decide(bool *jumps, pb_machine *m, const pb_instruction *in)
{
    switch (in->operation) {
    case PB_OP_JUMP_IF:
    case PB_OP_JUMP_UNLESS:
        if (!pb_truth(jumps, &m->calc, m->registers[in->x]))
            return false;
        *jumps ^= in->operation == PB_OP_JUMP_UNLESS;
        return true;
    case PB_OP_COMPARE:
    case PB_OP_JUMP_COMPARE:
        return pb_test_order(jumps, &m->calc, m->registers[in->x], m->registers[in->y], in->detail);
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
