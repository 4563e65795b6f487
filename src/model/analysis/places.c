/* The places at which a run can pause, each with the registers that make up a state there. */
#include "model/analysis/analysis.h"
#include "model/analysis/flow.h"
#include "model/analysis/liveness.h"

typedef struct {
    pb_program *program;
    const bool *late; /* by instruction */
    pb_liveness liveness;
    pb_context *ctx;
} analysis;

static void find_varying_registers(const analysis *a)
{
    pb_program *program = a->program;
    for (size_t i = 0; i <= program->end; i++) {
        const pb_instruction *in = &program->code.items[i];
        if ((a->late[i] || pb_is_draw(in->operation)) && in->out &&
            in->operation != PB_OP_INCREMENT)
            program->registers.items[in->out].varies = true;
    }
    /* A routine may write these too. */
    for (size_t i = 0; i < program->tree.globals.count; i++) {
        const pb_symbol *global = program->tree.globals.items[i];
        program->registers.items[global->reg].varies |= global->varies && !global->is_accumulator;
    }
}

/* Before the first draw, increments go to the variable itself, where early code may read them. */
static bool is_root(const analysis *a, size_t at)
{
    const pb_instruction *in = &a->program->code.items[at];
    if (in->operation == PB_OP_INCREMENT)
        return in->detail != PB_UNSEEN_ACCUMULATOR || !a->late[at];
    return pb_has_trait(in->operation, PB_MATTERS);
}

static bool belongs_to(const analysis *a, const pb_place *place, pb_register live)
{
    const pb_instruction *in = &a->program->code.items[place->instruction];
    const pb_register_info *info = &a->program->registers.items[live];
    if (in->operation == PB_OP_LOOP)
        return !(a->late[place->instruction] && info->symbol && info->symbol->is_accumulator);
    return info->varies && !(place->after_draw && live == in->out);
}

static bool list_live(pb_list *list, const analysis *a, const pb_place *place, const uint64_t *set)
{
    pb_program *program = a->program;
    *list = (pb_list)program->operands.count;
    bool ok = PB_PUSH(program->operands, 0, a->ctx);
    for (size_t word = 0; word < a->liveness.words; word++) {
        for (uint64_t bits = set[word]; ok && bits; bits &= bits - 1) {
            pb_register reg = (pb_register)(word * 64) + __builtin_ctzll(bits);
            if (belongs_to(a, place, reg))
                ok = PB_PUSH(program->operands, reg, a->ctx);
        }
    }
    if (ok)
        program->operands.items[*list] = (pb_register)(program->operands.count - *list - 1);
    return ok;
}

static bool selects_arm(const pb_instruction *in)
{
    return in->operation == PB_OP_CHANCE &&
           (in[1].operation == PB_OP_JUMP_IF || in[1].operation == PB_OP_JUMP_UNLESS) &&
           in[1].x == in->out;
}

static bool list_arms(const analysis *a, pb_place *place)
{
    const pb_program *program = a->program;
    const pb_instruction *jump = &program->code.items[place->instruction + 1];
    for (int outcome = 0; outcome < 2; outcome++) {
        bool taken = outcome == (jump->operation == PB_OP_JUMP_IF);
        pb_list arm;
        if (!list_live(&arm, a, place,
                       pb_live_at(&a->liveness, taken ? jump->jump : place->instruction + 2)))
            return false;
        if (pb_list_count(program, arm) < pb_list_count(program, place->live))
            place->arms[outcome] = arm;
    }
    return true;
}

static bool add_place(const analysis *a, size_t index, pb_place place)
{
    bool has_arms = place.after_draw && selects_arm(&a->program->code.items[place.instruction]);
    bool ok =
        list_live(&place.live, a, &place, a->liveness.live) && (!has_arms || list_arms(a, &place));
    a->program->places.items[index] = place;
    return ok;
}

static bool forgets_base(const analysis *a, const pb_instruction *in)
{
    if (in->operation != PB_OP_UNIFORM || !in->list)
        return false;
    pb_register base = pb_list_items(a->program, in->list)[0];
    return base > 0 && a->program->registers.items[base].varies &&
           (base == in->out || !pb_is_live(a->liveness.live, base));
}

static bool record(analysis *a, uint32_t at)
{
    pb_instruction *in = &a->program->code.items[at];
    if (!pb_liveness_arrive(&a->liveness, at)) {
        /* Early code stays: it runs once, and its errors are worth reporting. */
        if (a->late[at] || pb_is_draw(in->operation))
            *in = (pb_instruction){.operation = PB_OP_NOTHING};
        return true;
    }
    if (pb_is_draw(in->operation) &&
        !add_place(
            a, in->place + 1,
            (pb_place){.instruction = at, .after_draw = true, .forgets_base = forgets_base(a, in)}))
        return false;
    pb_liveness_step_back(&a->liveness, at);
    return !in->place || add_place(a, in->place, (pb_place){.instruction = at});
}

static bool number_places(pb_program *program, pb_context *ctx)
{
    size_t places = PB_FIRST_PLACE;
    for (size_t at = 0; at <= program->end; at++) {
        pb_instruction *in = &program->code.items[at];
        if (pb_is_draw(in->operation) || in->operation == PB_OP_PLACE ||
            in->operation == PB_OP_END || in->operation == PB_OP_LOOP) {
            in->place = (uint32_t)places;
            places += pb_is_draw(in->operation) ? 2 : 1;
        }
    }
    program->places.items = PB_NEW(pb_place, places, ctx);
    program->places.count = program->places.capacity = places;
    return program->places.items;
}

bool pb_find_places(pb_program *program, pb_context *ctx)
{
    bool *late = pb_find_late_instructions(program, ctx);
    bool *roots = PB_NEW(bool, program->end + 1, ctx);
    analysis a = {program, late, .ctx = ctx};
    bool ok = late && roots && number_places(program, ctx);
    for (size_t at = 0; ok && at <= program->end; at++)
        roots[at] = is_root(&a, at);
    if (ok)
        find_varying_registers(&a);
    ok = ok && pb_find_liveness(&a.liveness, program, program->end + 1, roots, ctx);
    for (uint32_t at = program->end + 1; ok && at-- > 0;)
        ok = record(&a, at);
    ok = ok && pb_find_labels(program, late, ctx);
    pb_liveness_clear(&a.liveness, ctx);
    pb_free(roots, ctx);
    pb_free(late, ctx);
    return ok;
}
