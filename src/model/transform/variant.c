#include "model/transform/variant.h"

#include <string.h>

#include "model/analysis/analysis.h"
#include "model/values/small.h"

#define COPY(to, from, ctx)                                                                    \
    (PB_RESERVE(to, (from).count + 1, ctx) &&                                                  \
     (!(from).count || memcpy((to).items, (from).items, (from).count * sizeof *(to).items)) && \
     ((to).count = (from).count, true))

enum { DEEPEST_KNOWN = 4 };

bool pb_variant_init(pb_variant *v, const pb_program *model, pb_heap *heap)
{
    pb_context *ctx = heap->ctx;
    *v = (pb_variant){.program.tree = model->tree, .model = model, .heap = heap, .ctx = ctx};
    pb_program *program = &v->program;
    program->tree.accumulator_count++;
    if (!COPY(program->operands, model->operands, ctx) ||
        !COPY(program->constants, model->constants, ctx) ||
        !COPY(program->registers, model->registers, ctx) ||
        !COPY(program->routines, model->routines, ctx))
        return false;
    /* Nothing uses this draw. It makes all the code late, so that there is no prelude. */
    pb_register zero = pb_variant_constant(v, 0);
    pb_variant_emit(v, model->tree.output,
                    (pb_instruction){PB_OP_UNIFORM, .out = pb_variant_register(v), zero, zero});
    pb_variant_emit(v, model->tree.output, (pb_instruction){.operation = PB_OP_PLACE});
    return pb_spend(ctx, (model->operands.count + model->registers.count) / 2);
}

void pb_variant_clear(pb_variant *v)
{
    pb_program *p = &v->program;
    PB_FREE_EACH(v->ctx, p->code.items, p->origins.items, p->operands.items, p->constants.items,
                 p->registers.items, p->places.items, p->routines.items);
    *p = (pb_program){0};
}

pb_register pb_variant_register(pb_variant *v)
{
    pb_register_info info = {.node = v->model->tree.process};
    return PB_PUSH(v->program.registers, info, v->ctx) ? (pb_register)v->program.registers.count - 1
                                                       : 0;
}

pb_register pb_variant_constant(pb_variant *v, pb_value frozen)
{
    return PB_PUSH(v->program.constants, frozen, v->ctx) ? -(pb_register)v->program.constants.count
                                                         : 0;
}

pb_list pb_variant_list(pb_variant *v, const pb_register *registers, size_t count)
{
    pb_program *program = &v->program;
    pb_list list = (pb_list)program->operands.count;
    if (!count || !PB_RESERVE(program->operands, count + 1, v->ctx))
        return 0;
    program->operands.items[list] = (pb_register)count;
    memcpy(program->operands.items + list + 1, registers, count * sizeof *registers);
    program->operands.count += count + 1;
    return list;
}

void pb_variant_emit(pb_variant *v, const pb_node *origin, pb_instruction in)
{
    in.place = 0;
    in.demand = PB_DEMAND_EXACT;
    if (PB_RESERVE(v->program.origins, 1, v->ctx) && PB_PUSH(v->program.code, in, v->ctx))
        v->program.origins.items[v->program.origins.count++] = origin;
}

void pb_variant_bind(pb_variant *v, uint32_t jump)
{
    if (!pb_failed(v->ctx))
        v->program.code.items[jump].jump = pb_variant_here(v);
}

pb_value pb_variant_value(const pb_variant *v, pb_register reg)
{
    return reg < 0 ? v->program.constants.items[-reg - 1] : PB_UNSET;
}

static pb_value known_value(const pb_variant *v, pb_register reg, uint32_t ignored, int depth);

/* A store leaves the bounds of an array as they are. */
static pb_value known_length(const pb_variant *v, pb_register reg)
{
    pb_value array = pb_variant_value(v, reg);
    for (size_t at = 0; reg > 0 && at < v->program.code.count; at++) {
        const pb_instruction *in = &v->program.code.items[at];
        if (in->out != reg || in->operation == PB_OP_STORE)
            continue;
        if (in->operation != PB_OP_MOVE || in->x >= 0 || array != PB_UNSET)
            return PB_UNSET;
        array = pb_variant_value(v, in->x);
    }
    return pb_is_array(array) ? pb_small(pb_object_of(array)->count) : PB_UNSET;
}

static pb_value known_result(const pb_variant *v, const pb_instruction *in, int depth)
{
    pb_value result;
    if (in->operation == PB_OP_LENGTH && !in->y)
        return known_length(v, in->x);
    if (in->operation == PB_OP_MOVE)
        return known_value(v, in->x, 0, depth);
    if (in->operation < PB_OP_ADD || in->operation > PB_OP_MULTIPLY)
        return PB_UNSET;
    return pb_calculate_small(&result, in->operation, known_value(v, in->x, 0, depth),
                              known_value(v, in->y, 0, depth))
               ? result
               : PB_UNSET;
}

static pb_value known_value(const pb_variant *v, pb_register reg, uint32_t ignored, int depth)
{
    pb_value value = pb_variant_value(v, reg);
    for (uint32_t at = 0; reg > 0 && depth < DEEPEST_KNOWN && at < v->program.code.count; at++) {
        const pb_instruction *in = &v->program.code.items[at];
        if (in->out != reg || at == ignored)
            continue;
        pb_value result = known_result(v, in, depth + 1);
        if (!pb_is_small(result) || (value != PB_UNSET && value != result))
            return PB_UNSET;
        value = result;
    }
    return pb_is_small(value) ? value : PB_UNSET;
}

bool pb_variant_knows(int64_t *value, const pb_variant *v, pb_register reg, uint32_t ignored)
{
    pb_value known = known_value(v, reg, ignored, 0);
    *value = pb_small_of(known);
    return known != PB_UNSET;
}

/* The routines are the last of a model's code, and keep their registers. */
static void add_routines(pb_variant *v)
{
    const pb_program *model = v->model;
    uint32_t first = model->routines.items[0].entry, shift = pb_variant_here(v) - first;
    for (uint32_t at = first; at < model->code.count; at++) {
        pb_instruction in = model->code.items[at];
        in.jump += pb_has_trait(in.operation, PB_JUMPS) ? shift : 0;
        pb_variant_emit(v, model->origins.items[at], in);
    }
    for (size_t i = 0; i < model->routines.count; i++)
        v->program.routines.items[i].entry += shift;
}

bool pb_variant_finish(pb_variant *v, bool is_process)
{
    v->program.end = pb_variant_here(v) - 1;
    if (v->model->routines.count)
        add_routines(v);
    return !pb_failed(v->ctx) && (!is_process || pb_find_places(&v->program, v->ctx));
}

bool pb_variant_start(pb_machine *m, const pb_variant *v, const pb_machine *prelude)
{
    if (!pb_machine_init(m, &v->program, NULL, PB_PHASE_PROCESS, v->ctx))
        return false;
    for (size_t reg = 0; reg < v->model->registers.count; reg++)
        if (!v->model->registers.items[reg].varies)
            m->registers[reg] = prelude->registers[reg];
    m->next = PB_VARIANT_START;
    return true;
}

pb_edit pb_edit_begin(pb_variant *v)
{
    pb_program *program = &v->program;
    pb_edit edit = {v,
                    program->code.items,
                    program->origins.items,
                    pb_variant_here(v),
                    UINT32_MAX,
                    .moved = PB_NEW(uint32_t, program->code.count, v->ctx)};
    memset(&program->code, 0, sizeof program->code);
    memset(&program->origins, 0, sizeof program->origins);
    return edit;
}

const pb_instruction *pb_edit_next(pb_edit *edit)
{
    if (pb_failed(edit->variant->ctx) || ++edit->at >= edit->count)
        return NULL;
    edit->moved[edit->at] = pb_variant_here(edit->variant);
    return &edit->code[edit->at];
}

void pb_edit_put(pb_edit *edit, pb_instruction in)
{
    pb_variant *v = edit->variant;
    if (!pb_has_trait(in.operation, PB_JUMPS) || PB_PUSH(edit->jumps, pb_variant_here(v), v->ctx))
        pb_variant_emit(v, edit->origins[edit->at], in);
}

bool pb_edit_end(pb_edit *edit)
{
    pb_variant *v = edit->variant;
    for (size_t i = 0; !pb_failed(v->ctx) && i < edit->jumps.count; i++) {
        pb_instruction *in = &v->program.code.items[edit->jumps.items[i]];
        in->jump = edit->moved[in->jump];
    }
    PB_FREE_EACH(v->ctx, edit->code, edit->origins, edit->moved, edit->jumps.items);
    return !pb_failed(v->ctx);
}
