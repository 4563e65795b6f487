/* Which registers can still matter at each place of the process. An instruction whose result cannot
 * matter reads nothing, so a variable that only feeds itself is dead too. */
#include <string.h>

#include "model/compile/program.h"

enum { WORD_BITS = 64 };

typedef struct {
    pb_program *program;
    size_t size; /* instructions in the process */
    bool *late;  /* by instruction: a draw may come before it */
    uint32_t
        *set_of;  /* by instruction: for a jump's target or an arm, the number of its set, plus 1 */
    size_t words; /* in a set of registers */
    uint64_t *sets; /* live on reaching each target */
    uint64_t *live; /* at the point that a sweep has reached */
    pb_context *ctx;
} analysis;

static bool reads_own_result(pb_operation operation)
{
    return (operation >= PB_OP_STORE && operation <= PB_OP_REMOVE) || operation == PB_OP_COUNT_UP ||
           operation == PB_OP_COUNT_DOWN || operation == PB_OP_GAIN;
}

static bool has(const uint64_t *set, pb_register reg)
{
    return reg > 0 && set[reg / WORD_BITS] >> reg % WORD_BITS & 1;
}

static void add(uint64_t *set, pb_register reg)
{
    if (reg > 0)
        set[reg / WORD_BITS] |= UINT64_C(1) << reg % WORD_BITS;
}

static void drop(uint64_t *set, pb_register reg)
{
    set[reg / WORD_BITS] &= ~(UINT64_C(1) << reg % WORD_BITS);
}

static uint64_t *set_at(const analysis *a, size_t instruction)
{
    return a->sets + (a->set_of[instruction] - 1) * a->words;
}

static void find_late_instructions(analysis *a)
{
    const pb_instruction *code = a->program->code.items;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i + 1 < a->size; i++) {
            if (!a->late[i] && !pb_is_draw(code[i].operation))
                continue;
            a->late[i + 1] |= pb_falls_through(code[i].operation);
            if (pb_jumps(code[i].operation) && !a->late[code[i].jump]) {
                a->late[code[i].jump] = true;
                grew |= code[i].jump <= i;
            }
        }
    }
}

static void find_varying_registers(const analysis *a)
{
    pb_program *program = a->program;
    for (size_t i = 0; i < a->size; i++) {
        const pb_instruction *in = &program->code.items[i];
        if ((a->late[i] || pb_is_draw(in->operation)) && in->out && in->operation != PB_OP_GAIN)
            program->registers.items[in->out].varies = true;
    }
    /* A routine may write these too. */
    for (size_t i = 0; i < program->tree.globals.count; i++) {
        const pb_symbol *global = program->tree.globals.items[i];
        program->registers.items[global->reg].varies |= global->varies && !global->is_total;
    }
}

/* Before the first draw, gains go to the variable itself, where early code may read them. */
static bool is_needed(const analysis *a, size_t at)
{
    const pb_instruction *in = &a->program->code.items[at];
    if (in->operation == PB_OP_GAIN)
        return in->detail != PB_UNSEEN_TOTAL || !a->late[at];
    return in->operation >= PB_OP_JUMP || has(a->live, in->out);
}

/* From what is live after an instruction to what is live before it. */
static void step_back(const analysis *a, const pb_instruction *in)
{
    if (reads_own_result(in->operation))
        add(a->live, in->out);
    else
        drop(a->live, in->out);
    add(a->live, in->x);
    add(a->live, in->y);
    for (size_t i = 0; i < pb_list_count(a->program, in->list); i++)
        add(a->live, pb_list_items(a->program, in->list)[i]);
}

static bool belongs_to(const analysis *a, const pb_place *place, pb_register live)
{
    const pb_instruction *in = &a->program->code.items[place->instruction];
    const pb_register_info *info = &a->program->registers.items[live];
    if (in->operation == PB_OP_LOOP)
        return !(a->late[place->instruction] && info->symbol && info->symbol->is_total);
    return info->varies && !(place->after_draw && live == in->out);
}

static bool list_live(pb_list *list, const analysis *a, const pb_place *place, const uint64_t *set)
{
    pb_program *program = a->program;
    *list = (pb_list)program->operands.count;
    bool ok = PB_PUSH(program->operands, 0, a->ctx);
    for (size_t word = 0; word < a->words; word++) {
        for (uint64_t bits = set[word]; ok && bits; bits &= bits - 1) {
            pb_register reg = (pb_register)(word * WORD_BITS) + __builtin_ctzll(bits);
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
        if (!list_live(&arm, a, place, set_at(a, taken ? jump->jump : place->instruction + 2)))
            return false;
        if (pb_list_count(program, arm) < pb_list_count(program, place->live))
            place->arms[outcome] = arm;
    }
    return true;
}

static bool add_place(const analysis *a, size_t index, pb_place place)
{
    bool has_arms = place.after_draw && selects_arm(&a->program->code.items[place.instruction]);
    bool ok = list_live(&place.live, a, &place, a->live) && (!has_arms || list_arms(a, &place));
    a->program->places.items[index] = place;
    return ok;
}

static bool forgets_base(const analysis *a, const pb_instruction *in)
{
    if (in->operation != PB_OP_UNIFORM || !in->list)
        return false;
    pb_register base = pb_list_items(a->program, in->list)[0];
    return base > 0 && a->program->registers.items[base].varies &&
           (base == in->out || !has(a->live, base));
}

static bool record(analysis *a, uint32_t at)
{
    pb_instruction *in = &a->program->code.items[at];
    if (!is_needed(a, at)) {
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
    step_back(a, in);
    return !in->place || add_place(a, in->place, (pb_place){.instruction = at});
}

/* One pass from the end to the start. Returns whether any set grew. */
static bool sweep(analysis *a, bool recording)
{
    bool grew = false;
    for (size_t at = a->size; at-- > 0 && !pb_failed(a->ctx);) {
        const pb_instruction *in = &a->program->code.items[at];
        if (!pb_falls_through(in->operation))
            memset(a->live, 0, a->words * sizeof *a->live);
        for (size_t word = 0; pb_jumps(in->operation) && word < a->words; word++)
            a->live[word] |= set_at(a, in->jump)[word];
        if (recording)
            record(a, (uint32_t)at);
        else if (is_needed(a, at))
            step_back(a, in);
        if (a->set_of[at] && memcmp(set_at(a, at), a->live, a->words * sizeof *a->live) != 0) {
            memcpy(set_at(a, at), a->live, a->words * sizeof *a->live);
            grew = true;
        }
    }
    return grew;
}

/* Also numbers the jumps' targets, and returns how many there are. */
static size_t number_places(analysis *a)
{
    size_t targets = 0, places = PB_FIRST_PLACE;
    for (size_t at = 0; at < a->size; at++) {
        pb_instruction *in = &a->program->code.items[at];
        if (pb_jumps(in->operation) && !a->set_of[in->jump])
            a->set_of[in->jump] = (uint32_t)++targets;
        if (selects_arm(in) && !a->set_of[at + 2])
            a->set_of[at + 2] = (uint32_t)++targets;
        if (pb_is_draw(in->operation) || in->operation == PB_OP_PLACE ||
            in->operation == PB_OP_END || in->operation == PB_OP_LOOP) {
            in->place = (uint32_t)places;
            places += pb_is_draw(in->operation) ? 2 : 1;
        }
    }
    a->program->places.items = PB_NEW(pb_place, places, a->ctx);
    a->program->places.count = a->program->places.capacity = places;
    return targets;
}

bool pb_find_places(pb_program *program, pb_context *ctx)
{
    analysis a = {.program = program,
                  .size = (size_t)program->end + 1,
                  .words = program->registers.count / WORD_BITS + 1,
                  .ctx = ctx};
    a.late = PB_NEW(bool, a.size, ctx);
    a.set_of = PB_NEW(uint32_t, a.size, ctx);
    a.live = PB_NEW(uint64_t, a.words, ctx);
    size_t targets = a.set_of ? number_places(&a) : 0;
    a.sets = PB_NEW(uint64_t, targets * a.words, ctx);
    if (a.late && a.set_of && a.live && a.sets && program->places.items) {
        find_late_instructions(&a);
        find_varying_registers(&a);
        while (sweep(&a, false) && pb_spend(ctx, a.size + targets * a.words))
            continue;
        sweep(&a, true);
    }
    pb_free(a.late, ctx);
    pb_free(a.set_of, ctx);
    pb_free(a.live, ctx);
    pb_free(a.sets, ctx);
    return !pb_failed(ctx);
}
