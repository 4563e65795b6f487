#include "model/transform/emit.h"

#include <string.h>

/* A shorter slice gives each site a register of its own, which the rewrites rely on to apply. */
enum { SHORTEST_SHARING = 256 };

typedef struct {
    pb_variant *variant;
    const pb_site_slice *slice;
    pb_network *net;
    uint64_t accumulators;
    pb_register *registers; /* by member; for a region, where its results start in `results` */
    uint32_t *left;         /* by member: its uses that are still to come */
    PB_VECTOR(pb_register) spare, results, list;
    pb_register *renamed; /* by the model's register, within a region */
    const pb_node *origin;
} emitter;

static void emit(emitter *e, pb_instruction in)
{
    pb_variant_emit(e->variant, e->origin, in);
}

static void emit_move(emitter *e, pb_register to, pb_register from)
{
    if (to != from)
        emit(e, (pb_instruction){PB_OP_MOVE, .out = to, from});
}

/* Returns where it is, for pb_variant_bind. */
static uint32_t emit_jump(emitter *e, pb_operation operation, pb_register x)
{
    emit(e, (pb_instruction){operation, .x = x});
    return pb_variant_here(e->variant) - 1;
}

static pb_register fresh_register(emitter *e)
{
    return e->spare.count ? e->spare.items[--e->spare.count] : pb_variant_register(e->variant);
}

static void let_go(emitter *e, pb_register reg)
{
    if (e->slice->members.count >= SHORTEST_SHARING && reg > 0)
        (void)PB_PUSH(e->spare, reg, e->net->ctx);
}

static pb_register operand(emitter *e, uint32_t member, size_t place)
{
    uint32_t used = pb_member_operand(e->slice, member, place);
    pb_site_id site = pb_operand_of(e->net, e->slice->members.items[member].site, place);
    return used != PB_NO_MEMBER ? e->registers[used]
           : site               ? pb_variant_constant(e->variant, pb_constant_of(e->net, site))
                                : 0;
}

/* A register with the operand's value that may be changed: its own, if this is its last use. */
static pb_register take_over(emitter *e, uint32_t member, size_t place)
{
    uint32_t used = pb_member_operand(e->slice, member, place);
    pb_register from = operand(e, member, place);
    if (used != PB_NO_MEMBER && e->left[used] == 1 && e->slice->members.items[used].count) {
        e->left[used]++;
        return from;
    }
    pb_register copy = fresh_register(e);
    emit_move(e, copy, from);
    return copy;
}

static pb_list finish_list(emitter *e)
{
    pb_list list = pb_variant_list(e->variant, e->list.items, e->list.count);
    e->list.count = 0;
    return list;
}

static pb_register emit_instruction(emitter *e, uint32_t member)
{
    const pb_site *site = pb_member_site(e->slice, member);
    pb_instruction in = {(pb_operation)site->operation, site->detail, .x = operand(e, member, PB_X),
                         operand(e, member, PB_Y)};
    for (size_t i = PB_LISTED; i < site->count; i++) {
        pb_register listed = operand(e, member, i);
        (void)PB_PUSH(e->list, listed, e->net->ctx);
    }
    in.list = finish_list(e);
    bool has_effect = in.operation == PB_OP_INCREMENT || in.operation == PB_OP_DISCARD;
    bool changes_x = in.operation == PB_OP_CHECK || in.operation == PB_OP_MINIMUM ||
                     in.operation == PB_OP_MAXIMUM;
    pb_register result = has_effect                               ? 0
                         : pb_has_trait(in.operation, PB_UPDATES) ? take_over(e, member, PB_TARGET)
                         : changes_x ? (in.x = take_over(e, member, PB_X))
                                     : fresh_register(e);
    in.out = in.operation == PB_OP_CHECK ? 0 : has_effect ? operand(e, member, PB_TARGET) : result;
    if (in.operation == PB_OP_CHECK && in.detail == PB_CHECK_IF_USED)
        in.detail = PB_CHECK_DIMENSIONS;
    if (in.operation == PB_OP_CHECK && in.detail == PB_CHECK_ASSERTION)
        in.detail = PB_CHECK_RETURNED; /* which fails too, and needs no code around it to say why */
    pb_register guard = operand(e, member, PB_GUARD);
    uint32_t skip = guard ? emit_jump(e, PB_OP_JUMP_UNLESS, guard) : 0;
    emit(e, in);
    /* An obligation must not be taken for dead code. */
    if (in.out == result && e->left[member] < e->slice->members.items[member].uses && result)
        emit(e, (pb_instruction){PB_OP_CHECK, PB_CHECK_RETURNED, .x = result});
    uint32_t done = guard && result ? emit_jump(e, PB_OP_JUMP, 0) : 0;
    if (guard)
        pb_variant_bind(e->variant, skip);
    if (done) {
        emit_move(e, result, pb_variant_constant(e->variant, 0));
        pb_variant_bind(e->variant, done);
    }
    return result;
}

static pb_register emit_selection(emitter *e, uint32_t member)
{
    pb_register result = fresh_register(e);
    emit_move(e, result, operand(e, member, PB_Y));
    uint32_t skip = emit_jump(e, PB_OP_JUMP_UNLESS, operand(e, member, PB_TARGET));
    emit_move(e, result, operand(e, member, PB_X));
    pb_variant_bind(e->variant, skip);
    return result;
}

static pb_register renamed(emitter *e, pb_register reg)
{
    if (reg > 0 && !e->renamed[reg]) {
        e->renamed[reg] = fresh_register(e);
        (void)PB_PUSH(e->results, e->renamed[reg], e->net->ctx);
    }
    return reg > 0 ? e->renamed[reg] : reg;
}

/* A routine reads the top-level variables from their own registers. */
static pb_list rename_list(emitter *e, const pb_instruction *in)
{
    const pb_program *model = e->net->program;
    size_t parameters = in->operation == PB_OP_CALL
                            ? pb_parameter_count(&model->routines.items[in->detail])
                            : SIZE_MAX;
    for (size_t i = 0; i < pb_list_count(model, in->list); i++) {
        pb_register reg = pb_list_items(model, in->list)[i];
        if (i >= parameters && model->registers.items[reg].varies)
            emit_move(e, reg, renamed(e, reg));
        reg = i < parameters ? renamed(e, reg) : reg;
        (void)PB_PUSH(e->list, reg, e->net->ctx);
    }
    return finish_list(e);
}

static void copy_instruction(emitter *e, pb_instruction in, uint32_t at)
{
    e->origin = e->net->program->origins.items[at];
    if (!e->net->is_late[at] ||
        (in.operation == PB_OP_INCREMENT && (in.detail == PB_UNSEEN_ACCUMULATOR ||
                                             !(e->accumulators >> (uint32_t)in.detail % 64 & 1))))
        return;
    in.list = rename_list(e, &in);
    in.out = renamed(e, in.out);
    in.x = renamed(e, in.x);
    in.y = renamed(e, in.y);
    in.jump = e->net->caps[at] ? e->net->caps[at] : in.jump;
    if (in.operation != PB_OP_NOTHING)
        emit(e, in);
}

static bool is_written(const pb_network *net, const pb_region *region, pb_register reg)
{
    for (uint32_t at = region->first; at < region->end; at++)
        if (net->is_late[at] && net->program->code.items[at].out == reg &&
            net->program->code.items[at].operation != PB_OP_INCREMENT)
            return true;
    return false;
}

/* Each exit sets its number, unless there is only one. */
static void copy_code(emitter *e, const pb_region *region, pb_register exit)
{
    pb_variant *v = e->variant;
    size_t size = region->end - region->first;
    uint32_t *moved = PB_NEW(uint32_t, size + 2 * region->exits.count, v->ctx),
             *exits = moved + size;
    if (!moved)
        return;
    uint32_t start = pb_variant_here(v);
    if (region->entry != region->first)
        emit(e, (pb_instruction){PB_OP_JUMP, .jump = region->entry});
    for (uint32_t at = region->first; at < region->end; at++) {
        moved[at - region->first] = pb_variant_here(v);
        copy_instruction(e, e->net->program->code.items[at], at);
    }
    if (exit)
        emit(e, (pb_instruction){PB_OP_JUMP, .jump = region->end});
    uint32_t end = pb_variant_here(v), *done = exits + region->exits.count;
    for (size_t i = 0; i < region->exits.count; i++) {
        exits[i] = pb_variant_here(v);
        if (exit) {
            emit_move(e, exit, pb_variant_constant(v, pb_small((int64_t)i)));
            done[i] = emit_jump(e, PB_OP_JUMP, 0);
        }
    }
    for (size_t i = 0; exit && i < region->exits.count; i++)
        pb_variant_bind(v, done[i]);
    for (pb_instruction *in = v->program.code.items + start; in < v->program.code.items + end;
         in++) {
        size_t i = 0;
        while (i + 1 < region->exits.count && region->exits.items[i] != in->jump)
            i++;
        if (pb_has_trait(in->operation, PB_JUMPS))
            in->jump = in->jump < region->end ? moved[in->jump - region->first] : exits[i];
    }
    pb_free(moved, v->ctx);
}

/* Returns where its results start in `e->results`. */
static pb_register emit_region(emitter *e, uint32_t member)
{
    const pb_region *region = &e->net->regions.items[pb_member_site(e->slice, member)->detail];
    pb_register zero = pb_variant_constant(e->variant, 0);
    size_t first = e->results.count;
    memset(e->renamed, 0, e->net->program->registers.count * sizeof *e->renamed);
    for (size_t i = 0; i < region->outputs.count; i++)
        emit_move(e, renamed(e, region->outputs.items[i]), zero);
    pb_register exit = region->exits.count > 1 ? fresh_register(e) : 0;
    if (exit)
        emit_move(e, exit, zero);
    (void)PB_PUSH(e->results, exit, e->net->ctx);
    size_t kept = e->results.count;
    for (size_t i = 0; i < region->inputs.count; i++) {
        pb_register reg = region->inputs.items[i], value = operand(e, member, i + 1);
        if (is_written(e->net, region, reg))
            emit_move(e, renamed(e, reg), value);
        else
            e->renamed[reg] = value;
    }
    pb_register guard = operand(e, member, PB_GUARD);
    uint32_t skip = guard ? emit_jump(e, PB_OP_JUMP_UNLESS, guard) : 0;
    copy_code(e, region, exit);
    bool is_root = e->left[member] < e->slice->members.items[member].uses;
    for (size_t i = 0; is_root && e->slice->is_for_errors && i < region->outputs.count; i++)
        emit(e, (pb_instruction){PB_OP_CHECK, PB_CHECK_RETURNED,
                                 .x = renamed(e, region->outputs.items[i])});
    uint32_t done = guard ? emit_jump(e, PB_OP_JUMP, 0) : 0;
    if (guard) {
        pb_variant_bind(e->variant, skip);
        for (size_t i = 0; i < region->outputs.count; i++)
            emit_move(e, renamed(e, region->outputs.items[i]), zero);
        pb_variant_bind(e->variant, done);
    }
    while (e->results.count > kept)
        let_go(e, e->results.items[--e->results.count]);
    return (pb_register)first;
}

static void emit_member(emitter *e, uint32_t member)
{
    const pb_site *site = pb_member_site(e->slice, member);
    uint32_t count = e->slice->members.items[member].count;
    e->origin = site->origin;
    if (!count)
        e->registers[member] = pb_variant_register(e->variant);
    else if (site->kind == PB_SITE_INSTRUCTION)
        e->registers[member] = emit_instruction(e, member);
    else if (site->kind == PB_SITE_SELECTION)
        e->registers[member] = emit_selection(e, member);
    else if (site->kind == PB_SITE_REGION)
        e->registers[member] = emit_region(e, member);
    else
        e->registers[member] = e->results.items[operand(e, member, PB_X) + site->detail];
    for (size_t i = 0; i < count; i++) {
        uint32_t used = pb_member_operand(e->slice, member, i);
        if (used != PB_NO_MEMBER && --e->left[used] == 0 && e->slice->members.items[used].count &&
            pb_member_site(e->slice, used)->kind != PB_SITE_REGION)
            let_go(e, e->registers[used]);
    }
    if (!e->left[member] && count && site->kind != PB_SITE_REGION)
        let_go(e, e->registers[member]);
}

/* Returns the members' registers, which the caller frees. */
static pb_register *emit_members(pb_variant *v, const pb_site_slice *s, const uint32_t *order,
                                 uint64_t accumulators)
{
    pb_context *ctx = v->ctx;
    emitter e = {v,
                 s,
                 s->net,
                 accumulators,
                 PB_NEW(pb_register, s->members.count, ctx),
                 PB_NEW(uint32_t, s->members.count, ctx),
                 .renamed = PB_NEW(pb_register, v->model->registers.count, ctx)};
    bool ok = e.registers && e.left && e.renamed && PB_RESERVE(e.results, 1, ctx);
    if (ok)
        pb_count_uses(e.left, s);
    for (uint32_t k = 0; ok && !pb_failed(ctx) && k < s->members.count; k++)
        emit_member(&e, order ? order[k] : k);
    PB_FREE_EACH(ctx, e.left, e.renamed, e.spare.items, e.results.items, e.list.items);
    if (pb_spend(ctx, 8 * v->program.code.count))
        return e.registers;
    pb_free(e.registers, ctx);
    return NULL;
}

bool pb_emit_process(pb_variant *v, const pb_site_slice *s, const uint32_t *order,
                     uint64_t accumulators)
{
    pb_register *registers = emit_members(v, s, order, accumulators), values[PB_MOST_ARGUMENTS];
    for (size_t i = 0; registers && i < s->value_count; i++)
        values[i] = registers[s->roots.items[i]];
    if (registers)
        pb_variant_emit(
            v, v->model->tree.output,
            (pb_instruction){PB_OP_END, .list = pb_variant_list(v, values, s->value_count)});
    pb_free(registers, v->ctx);
    return !pb_failed(v->ctx);
}

bool pb_site_function_init(pb_site_function *f, pb_network *net, pb_site_id site,
                           const pb_site_id *arguments, size_t count)
{
    *f = (pb_site_function){.slice.net = net, .machine.calc.heap.ctx = net->ctx, .count = count};
    pb_variant *v = &f->variant;
    pb_register *registers = NULL;
    if (pb_variant_init(v, net->program, &net->calc->heap) &&
        pb_slice_init(&f->slice, net, &site, 1, arguments, count))
        registers = emit_members(v, &f->slice, NULL, 0);
    if (!registers)
        return false;
    for (uint32_t member = 0; member < f->slice.members.count; member++)
        for (size_t i = 0; i < count; i++)
            if (f->slice.members.items[member].site == arguments[i])
                f->arguments[i] = registers[member];
    f->result = f->slice.members.count ? registers[f->slice.roots.items[0]]
                                       : pb_variant_constant(v, pb_constant_of(net, site));
    pb_free(registers, net->ctx);
    pb_variant_emit(v, net->program->tree.output, (pb_instruction){PB_OP_YIELD, .x = f->result});
    return pb_variant_finish(v, false) && pb_variant_start(&f->machine, v, net->prelude);
}

void pb_site_function_clear(pb_site_function *f)
{
    pb_machine_spend(&f->machine);
    pb_machine_clear(&f->machine);
    pb_variant_clear(&f->variant);
    pb_slice_clear(&f->slice);
}

bool pb_site_function_call(pb_value *result, pb_site_function *f, const pb_value *arguments)
{
    enum { CALL_STEPS = 8, SPEND_INTERVAL = 1 << 20 };
    pb_machine *m = &f->machine;
    for (size_t i = 0; i < f->count; i++)
        if (f->arguments[i])
            pb_set_register(m, f->arguments[i], arguments[i]);
    m->next = PB_VARIANT_START + 1;
    m->calc.steps += CALL_STEPS;
    bool ok = pb_machine_run(m) == PB_HALT_REACHED;
    *result = m->registers[f->result];
    return ok && (m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m));
}

void pb_site_function_check_off(const pb_site_function *f)
{
    const pb_site_slice *s = &f->slice;
    for (uint32_t member = 0; member < s->members.count; member++)
        if (s->members.items[member].count)
            pb_site_at(s->net, pb_member_site(s, member)->original)->is_checked = true;
}
