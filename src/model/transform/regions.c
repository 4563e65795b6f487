/* A region takes the registers that it reads as inputs, and gives those that it writes as results.
 * An array is one value here, however few of its cells the code touches. */
#include "model/transform/unroll.h"

enum { READ = 1, WRITTEN = 2 };

static bool add_exit(pb_region *region, uint32_t exit, pb_context *ctx)
{
    for (size_t i = 0; i < region->exits.count; i++)
        if (region->exits.items[i] == exit)
            return true;
    return PB_PUSH(region->exits, exit, ctx);
}

static void note_use(uint8_t *uses, pb_register reg, uint8_t use)
{
    if (reg > 0)
        uses[reg] |= use;
}

static bool survey(pb_region *region, uint8_t *uses, const pb_network *net, uint32_t at)
{
    const pb_instruction *in = &net->program->code.items[at];
    pb_family family = pb_opcodes[in->operation].family;
    if (family == PB_FAMILY_MEMO || family == PB_FAMILY_READ || family == PB_FAMILY_TEXT ||
        in->operation == PB_OP_QUERY ||
        (in->operation == PB_OP_CALL && net->program->routines.items[in->detail].function->effects))
        return pb_decline(net->ctx);
    region->draws |= pb_is_draw(in->operation);
    region->decides |= pb_is_decision(in->operation);
    region->observes |= in->operation == PB_OP_DISCARD;
    region->may_not_end |= in->operation == PB_OP_LOOP;
    if (in->operation == PB_OP_INCREMENT)
        region->accumulators |= UINT64_C(1) << (uint32_t)in->detail % 64;
    note_use(uses, in->out, in->operation == PB_OP_INCREMENT ? READ : WRITTEN);
    note_use(uses, in->x, READ);
    note_use(uses, in->y, READ);
    for (size_t i = 0; i < pb_list_count(net->program, in->list); i++)
        note_use(uses, pb_list_items(net->program, in->list)[i], READ);
    bool leaves = pb_has_trait(in->operation, PB_JUMPS) && in->jump >= region->end;
    bool runs_out = at + 1 == region->end && !pb_has_trait(in->operation, PB_LEAVES);
    return (!leaves || add_exit(region, in->jump, net->ctx)) &&
           (!runs_out || add_exit(region, region->end, net->ctx));
}

static bool list_registers(pb_region *region, uint8_t *uses, const pb_unroller *t)
{
    const pb_program *program = t->net.program;
    const uint64_t *live = pb_live_before(&t->liveness, region->entry);
    bool ok = true;
    for (pb_register reg = 1; ok && (size_t)reg < program->registers.count; reg++)
        ok = !uses[reg] || !pb_is_live(live, reg) || PB_PUSH(region->inputs, reg, t->net.ctx);
    for (size_t i = 0; i < region->exits.count; i++) {
        live = pb_live_before(&t->liveness, region->exits.items[i]);
        for (pb_register reg = 1; ok && (size_t)reg < program->registers.count; reg++) {
            if (uses[reg] & WRITTEN && pb_is_live(live, reg)) {
                uses[reg] = 0;
                ok = PB_PUSH(region->outputs, reg, t->net.ctx);
            }
        }
    }
    return ok;
}

/* Its number, or -1. */
static int32_t find_region(pb_unroller *t, uint32_t first, uint32_t end)
{
    pb_network *net = &t->net;
    for (size_t i = 0; i < net->regions.count; i++)
        if (net->regions.items[i].entry == t->machine.next && net->regions.items[i].end == end &&
            net->regions.items[i].first == first)
            return (int32_t)i;
    if (!PB_PUSH(net->regions, ((pb_region){first, end, .entry = t->machine.next}), net->ctx))
        return -1;
    pb_region *region = &net->regions.items[net->regions.count - 1];
    uint8_t *uses = PB_NEW(uint8_t, net->program->registers.count, net->ctx);
    bool ok = uses != NULL;
    for (uint32_t at = first; ok && at < end; at++)
        ok = !net->is_late[at] || survey(region, uses, net, at);
    ok = ok && (region->exits.count || pb_decline(net->ctx)) && list_registers(region, uses, t);
    pb_free(uses, net->ctx);
    return ok ? (int32_t)net->regions.count - 1 : -1;
}

static pb_site_id add_result(pb_unroller *t, pb_site_id region, size_t number, pb_site pattern)
{
    pattern.kind = PB_SITE_RESULT;
    pattern.detail = (int32_t)number;
    pattern.origin = pb_site_at(&t->net, region)->origin;
    return pb_add_site(&t->net, pattern, (pb_site_id[]){0, 0, region}, PB_Y);
}

static bool may_stay_unset(const pb_network *net, pb_site_id site, pb_register reg)
{
    const pb_region *region = &net->regions.items[pb_site_at(net, site)->detail];
    for (size_t i = 0; i < region->inputs.count; i++)
        if (region->inputs.items[i] == reg)
            return pb_site_at(net, pb_operand_of(net, site, i + 1))->may_be_unset;
    /* What a function returns, and what a `min` starts with. */
    return !net->program->registers.items[reg].symbol;
}

static bool note_effects(pb_unroller *t, pb_site_id site, const pb_region *region)
{
    pb_network *net = &t->net;
    bool may_keep_runs = region->may_not_end && (t->is_whole || net->has_decisions);
    pb_site_increment increment = {site, .accumulators = region->accumulators};
    return (!(region->observes || may_keep_runs) || PB_PUSH(net->effects, site, net->ctx)) &&
           (!region->accumulators || PB_PUSH(t->increments, increment, net->ctx));
}

bool pb_unroll_region(pb_unroller *t, uint32_t first, uint32_t end)
{
    pb_network *net = &t->net;
    int32_t number = find_region(t, first, end);
    if (number < 0)
        return false;
    const pb_region *region = &net->regions.items[number];
    pb_site_id *operands = PB_NEW(pb_site_id, region->inputs.count + 1, net->ctx);
    if (!operands)
        return false;
    for (size_t i = 0; i < region->inputs.count; i++)
        operands[i + 1] = pb_site_of(net, t->machine.registers[region->inputs.items[i]]);
    pb_site pattern = {PB_SITE_REGION, .detail = number,
                       .origin = net->program->origins.items[end - 1]};
    pb_site_id site = pb_add_guarded(t, pattern, operands, region->inputs.count + 1);
    pb_free(operands, net->ctx);
    if (!site || !note_effects(t, site, region))
        return false;
    for (size_t i = 0; i < region->outputs.count; i++) {
        pb_register reg = region->outputs.items[i];
        pb_site result = {.may_be_unset = may_stay_unset(net, site, reg)};
        result.is_number = pb_holds_numbers(net->program, reg) && !result.may_be_unset;
        pb_site_id made = add_result(t, site, i, result);
        pb_set_register(&t->machine, reg, pb_site_at(net, made)->value);
    }
    for (size_t i = 1; i < region->exits.count; i++) {
        pb_site_id exit = add_result(t, site, region->outputs.count, (pb_site){.is_number = true});
        pb_site_id is_taken =
            pb_compare_sites(net, pattern.origin, PB_EQUAL, exit, pb_integer_site(net, (int64_t)i));
        if (!pb_fork(t, is_taken, region->exits.items[i]))
            return false;
    }
    return pb_go_to(t, region->exits.items[0]);
}
