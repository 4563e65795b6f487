/* A loop is unrolled unless its length depends on chance, it is very long, or it decides. That
 * shows only as it runs, so unrolling then starts again with the loop kept as a region. */
#include "model/transform/unroll.h"

#include <string.h>

#include "model/analysis/flow.h"
#include "model/transform/rewrites.h"

/* The most turns of a loop that draws. */
enum {
    MOST_TURNS = 20000,
    MOST_ALIKE_TURNS = 998, /* if it does not read its counter: powers.c takes it from here */
    MOST_FILLING_TURNS = 200000,
    MOST_UNSURE_TURNS = 64, /* if chance may end it early */
    FEW_TURNS = 4, /* if they are alike, the loop is in another, and the network is large */
    LARGE_NETWORK = 20000,
    HUGE_NETWORK = 1500000,
    MANY_CELLS = 20,
    SPEND_INTERVAL = 1 << 16,
    INSTRUCTION_STEPS = 8,
};

static void keep_loop(pb_unroller *t, uint32_t edge)
{
    uint32_t top = t->net.program->code.items[edge].jump;
    t->kept_to[top] = PB_MAX(t->kept_to[top], edge + 1);
}

static bool is_nested(const pb_program *program, const pb_instruction *edge)
{
    for (const pb_instruction *in = edge + 1; in < program->code.items + program->end; in++)
        if (pb_has_trait(in->operation, PB_JUMPS) && in->jump <= edge->jump)
            return true;
    return false;
}

static bool is_long_array(pb_value value)
{
    return pb_is_array(value) && pb_object_of(value)->count >= MANY_CELLS;
}

/* The turns for which a loop is worth unrolling because it fills an array that outlasts a turn, or
 * changes a long one; otherwise 0. As a region it would have the whole array in its states. */
static int64_t count_array_turns(const pb_unroller *t, const pb_instruction *edge)
{
    const pb_program *program = t->net.program;
    const uint64_t *live = pb_live_before(&t->liveness, edge->jump);
    int64_t most = 0;
    for (const pb_instruction *in = program->code.items + edge->jump; in < edge; in++) {
        pb_operation op = in->operation;
        if (!pb_is_live(live, in->out))
            continue;
        if (op == PB_OP_APPEND || op == PB_OP_INSERT ||
            (op == PB_OP_CONCAT && pb_list_items(program, in->list)[0] == in->out) ||
            (op == PB_OP_STORE && pb_reads_register(program, in, edge->out)))
            return MOST_FILLING_TURNS;
        if (op == PB_OP_STORE && (is_long_array(t->machine.registers[in->out]) ||
                                  is_long_array(t->net.prelude->registers[in->out])))
            most = MOST_TURNS;
    }
    return most;
}

static bool can_unroll(const pb_unroller *t, const pb_instruction *edge)
{
    const pb_program *program = t->net.program;
    const pb_value *r = t->machine.registers;
    bool is_sure = t->path == t->entered[edge->jump], draws = false, reads_counter = false;
    if (edge->operation == PB_OP_LOOP)
        return is_sure;
    pb_value bound = edge->y ? r[edge->y] : 0;
    if (!pb_is_small(r[edge->out] | bound))
        return !pb_is_term(r[edge->out]) && !pb_is_term(bound);
    int64_t turns =
        edge->y ? pb_small_of(bound) - pb_small_of(r[edge->out]) : pb_small_of(r[edge->out]);
    bool is_large = t->net.sites.count > LARGE_NETWORK;
    if (turns <= (is_large ? FEW_TURNS : MOST_UNSURE_TURNS))
        return true;
    for (const pb_instruction *in = program->code.items + edge->jump; in < edge; in++) {
        draws |= pb_is_draw(in->operation);
        reads_counter |= pb_reads_register(program, in, edge->out);
    }
    if (!draws ||
        (is_sure && t->net.sites.count < HUGE_NETWORK && turns <= count_array_turns(t, edge)))
        return true;
    if (is_large && !reads_counter && is_nested(program, edge))
        return false;
    return turns <= MOST_UNSURE_TURNS ||
           (is_sure && turns <= (reads_counter ? MOST_TURNS : MOST_ALIKE_TURNS));
}

static bool branch(pb_unroller *t, const pb_instruction *in)
{
    pb_machine *m = &t->machine;
    pb_network *net = &t->net;
    uint32_t at = m->next;
    pb_halt halt;
    if (!pb_holds_site(m->registers[in->x]) && !pb_holds_site(m->registers[in->y])) {
        if (!pb_machine_step(&halt, m))
            return pb_decline(net->ctx);
        uint32_t target = m->next;
        m->next = at;
        return pb_go_to(t, target);
    }
    pb_site_id test = pb_site_of(net, m->registers[in->x]);
    if (in->operation == PB_OP_JUMP_COMPARE) {
        pb_site pattern = {PB_SITE_INSTRUCTION, PB_OP_COMPARE, .detail = in->detail,
                           .origin = pb_present_origin(t)};
        pb_site_id operands[] = {0, 0, test, pb_site_of(net, m->registers[in->y])};
        test = pb_add_guarded(t, pattern, operands, PB_COUNT(operands));
    } else if (!pb_site_at(net, test)->is_number) {
        test = pb_truth_site(t, pb_present_origin(t), test);
    }
    if (in->operation == PB_OP_JUMP_UNLESS)
        test = pb_compare_sites(net, pb_present_origin(t), PB_EQUAL, test, pb_integer_site(net, 0));
    return pb_fork(t, test, in->jump) && pb_go_to(t, at + 1);
}

/* As far as `end`, unless it finds a loop to keep: then `is_done` becomes false. */
static bool run(bool *is_done, pb_unroller *t, uint32_t end)
{
    pb_machine *m = &t->machine;
    bool ok = true;
    for (*is_done = true; ok && m->next != end;) {
        uint32_t at = m->next;
        const pb_instruction *in = pb_next_instruction(m);
        m->calc.steps += INSTRUCTION_STEPS;
        t->entered[at] = t->path;
        if (t->kept_to[at] || in->operation == PB_OP_CALL) {
            ok = pb_unroll_region(t, at, t->kept_to[at] ? t->kept_to[at] : at + 1);
        } else if (pb_jumps_back(in, at) && !can_unroll(t, in)) {
            keep_loop(t, at);
            *is_done = false;
            break;
        } else if (pb_opcodes[in->operation].family == PB_FAMILY_CONTROL &&
                   pb_has_trait(in->operation, PB_JUMPS)) {
            ok = branch(t, in);
        } else {
            ok = pb_unroll_step(t) && pb_go_to(t, at + 1);
        }
        ok = ok && !pb_failed(t->net.ctx) &&
             (m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m));
    }
    pb_forget_paths(t);
    return ok || pb_decline(t->net.ctx);
}

/* The start of the longest kept loop around the first draw, or that draw itself. */
static uint32_t find_top(uint32_t *end, const pb_unroller *t, uint32_t start)
{
    uint32_t top = 0;
    while (top < start && t->kept_to[top] <= start)
        top++;
    *end = t->is_whole ? t->net.program->end : t->kept_to[top];
    return top;
}

static bool unroll_process(bool *is_done, pb_unroller *t)
{
    const pb_machine *prelude = t->net.prelude;
    pb_machine *m = &t->machine;
    size_t count = t->net.program->registers.count;
    for (size_t reg = 0; reg < count; reg++)
        pb_set_register(m, (pb_register)reg, prelude->registers[reg]);
    memset(t->entered, 0, t->net.program->code.count * sizeof(pb_branching *));
    t->net.effects.count = t->increments.count = 0;
    m->next = prelude->next;
    uint32_t end, top = find_top(&end, t, m->next);
    return (end <= m->next || pb_unroll_region(t, top, end)) &&
           run(is_done, t, t->net.program->end);
}

/* Sites of an abandoned try may be shared again, so they have to be found anew. */
static void forget_sites(pb_network *net)
{
    pb_keys_clear(&net->names, net->ctx);
    net->names = (pb_keys){0};
    net->named.count = net->operands.count = net->obligations.count = 0;
    net->sites.count = 1;
}

static bool list_results(pb_unroller *t)
{
    const pb_program *program = t->net.program;
    pb_list read = program->code.items[program->end].list;
    for (size_t reg = 0; reg < program->registers.count; reg++)
        pb_freeze(t->final[reg] = t->machine.registers[reg]);
    for (size_t i = 0; i < pb_list_count(program, read); i++) {
        pb_site_id result = pb_site_of(&t->net, t->final[pb_list_items(program, read)[i]]);
        if (!PB_PUSH(t->results, result, t->net.ctx))
            return false;
    }
    t->first_asked = (pb_site_id)t->net.sites.count;
    return !pb_failed(t->net.ctx);
}

static void find_kept_loops(pb_unroller *t)
{
    const pb_program *program = t->net.program;
    for (uint32_t at = 0, decision = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        decision = pb_is_decision(in->operation) ? at + 1 : decision;
        t->net.has_decisions |= decision != 0;
        t->net.is_late[at] |= at > program->end;
        if (pb_jumps_back(in, at) && (t->is_whole || in->jump < decision)) {
            keep_loop(t, at);
            decision = 0;
        }
    }
}

bool pb_unroller_init(pb_unroller *t, const pb_machine *prelude, bool is_whole, pb_context *ctx)
{
    const pb_program *program = prelude->program;
    size_t size = program->code.count;
    *t = (pb_unroller){.net = {program, prelude, &t->machine.calc, .ctx = ctx},
                       .is_whole = is_whole};
    t->net.is_late = PB_NEW(bool, size, ctx);
    t->net.caps = PB_NEW(uint32_t, size, ctx);
    t->kept_to = PB_NEW(uint32_t, size, ctx);
    t->entered = PB_NEW(pb_branching *, size, ctx);
    t->final = PB_NEW(pb_value, program->registers.count, ctx);
    pb_site none = {.value = PB_UNSET, .length = -1};
    if (!pb_machine_init(&t->machine, program, NULL, PB_PHASE_PROCESS, ctx) || pb_failed(ctx) ||
        !PB_PUSH(t->net.sites, none, ctx) ||
        !pb_find_liveness(&t->liveness, program, (uint32_t)size, NULL, ctx))
        return false;
    t->net.is_late[prelude->next] = true;
    t->machine.next_check = t->machine.watch.next = UINT64_MAX;
    if (!pb_find_reachable(t->net.is_late, program, ctx) ||
        !pb_find_caps(t->net.caps, &t->net.findings, t->net.is_late, prelude, ctx))
        return false;
    pb_note_blocked_labels(&t->net.findings, program);
    find_kept_loops(t);
    for (bool is_done = false;; forget_sites(&t->net)) {
        if (!unroll_process(&is_done, t))
            return false;
        if (is_done)
            return list_results(t);
    }
}

void pb_unroller_clear(pb_unroller *t)
{
    pb_context *ctx = t->net.ctx;
    pb_forget_paths(t);
    pb_liveness_clear(&t->liveness, ctx);
    pb_network_clear(&t->net);
    pb_machine_clear(&t->machine);
    PB_FREE_EACH(ctx, t->kept_to, t->entered, t->final, t->increments.items, t->results.items,
                 t->waiting.items);
}

/* A copy of a value of the output block, with every number exact. */
static bool import(pb_value *copy, pb_unroller *t, pb_machine *output, pb_value value)
{
    *copy = value;
    if (pb_is_scalar(value))
        return pb_decline(t->net.ctx);
    if (!pb_is_object(value) || (!pb_object_of(value)->references && !pb_holds_site(value)))
        return true;
    if (!pb_is_array(value)) {
        fmpq_t number;
        fmpq_init(number);
        bool ok = pb_exact_number(number, &output->calc, value) &&
                  pb_number_value(copy, &t->machine.calc.heap, number);
        fmpq_clear(number);
        return ok;
    }
    const pb_object *array = pb_object_of(value);
    pb_object *made = pb_new_array(&t->machine, array->count);
    for (pb_value item; made && made->count < array->count; pb_append_item(made, item))
        if (!import(&item, t, output, array->items[made->count]))
            return false;
    if (made)
        made->low = array->low;
    *copy = made ? pb_object_value(made) : PB_UNSET;
    return made != NULL;
}

static uint32_t end_of_piece(const pb_program *program, uint32_t entry)
{
    while (program->code.items[entry].operation != PB_OP_YIELD)
        entry++;
    return entry;
}

static bool load(pb_unroller *t, pb_machine *output, uint32_t entry)
{
    pb_network *net = &t->net;
    const uint64_t *live = pb_live_before(&t->liveness, entry);
    t->machine.next = entry;
    t->machine.calc.steps += net->program->registers.count / 4;
    for (pb_register reg = 1; (size_t)reg < net->program->registers.count; reg++) {
        const pb_symbol *symbol = net->program->registers.items[reg].symbol;
        pb_value value = t->final[reg];
        if (!pb_is_live(live, reg))
            continue;
        if (!(symbol && symbol->top_level) && !import(&value, t, output, output->registers[reg]))
            return false;
        pb_set_register(&t->machine, reg, value);
    }
    return true;
}

/* Some run may stop before a variable is declared. */
static bool check_declared(pb_unroller *t, const pb_query_code *query, uint32_t entry)
{
    pb_network *net = &t->net;
    size_t count =
        entry == query->given ? query->given_reads : pb_list_count(net->program, query->reads);
    for (size_t i = 0; i < count; i++) {
        pb_register reg = pb_list_items(net->program, query->reads)[i];
        pb_site_id site = pb_site_of(net, t->final[reg]);
        pb_site check = {PB_SITE_INSTRUCTION, PB_OP_CHECK,
                         .is_number = pb_holds_numbers(net->program, reg),
                         .detail = PB_CHECK_RETURNED, .origin = query->node};
        if (!pb_site_at(net, site)->may_be_unset)
            continue;
        site = pb_add_guarded(t, check, (pb_site_id[]){0, 0, site, 0}, PB_LISTED);
        pb_set_register(&t->machine, reg, pb_site_at(net, site)->value);
    }
    return !pb_failed(net->ctx);
}

pb_site_id pb_unroll_piece(pb_unroller *t, pb_machine *output, const pb_query_code *query,
                           uint32_t entry, pb_site_id guard)
{
    uint32_t end = end_of_piece(t->net.program, entry);
    for (bool is_done = false; !is_done;) {
        if (guard)
            pb_assume(t, guard);
        if (!load(t, output, entry) || !check_declared(t, query, entry) || !run(&is_done, t, end))
            return 0;
    }
    return pb_site_of(&t->net, t->machine.registers[t->net.program->code.items[end].x]);
}

bool pb_unroll_factors(pb_unroller *t, pb_machine *output, const pb_query_code *query)
{
    pb_machine *m = &t->machine;
    pb_drop_increments(m, 0);
    if (!query->factors)
        return true;
    uint32_t end = end_of_piece(t->net.program, query->factors);
    bool ok = load(t, output, query->factors);
    m->phase = PB_PHASE_OUTPUT;
    for (pb_halt halt; ok && m->next != end;) {
        const pb_instruction *in = pb_next_instruction(m);
        pb_value *target = &m->registers[in->out];
        if (in->operation == PB_OP_INCREMENT && pb_is_term(*target) &&
            pb_holds_numbers(m->program, in->out))
            *target = 0;
        ok = in->operation != PB_OP_CALL && !pb_holds_site(m->registers[in->x]) &&
             !pb_holds_site(m->registers[in->y]) &&
             !(pb_has_trait(in->operation, PB_UPDATES) && pb_is_term(*target));
        for (size_t i = 0; i < pb_operand_count(m, in); i++)
            ok = ok && !pb_holds_site(pb_operand(m, in, i));
        ok = ok && pb_machine_step(&halt, m) &&
             (m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m));
    }
    m->phase = PB_PHASE_PROCESS;
    return ok || pb_decline(t->net.ctx);
}
