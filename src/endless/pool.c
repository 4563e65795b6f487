#include "endless/pool.h"

#include "endless/walker.h"
#include "model/analysis/liveness.h"

enum { MOST_CASES = 4096, HEAVIEST_WEIGHT = 1 << 12 };

/* The loop's body is top .. collect - 1, and then puts `item` in the list. */
typedef struct {
    uint32_t top, collect, back;
    pb_register list, counter, item;
} pool_loop;

static bool mentions(const pb_program *program, const pb_instruction *in, pb_register reg)
{
    bool found = in->out == reg || in->x == reg || in->y == reg;
    for (size_t i = 0; i < pb_list_count(program, in->list); i++)
        found |= pb_list_items(program, in->list)[i] == reg;
    return found;
}

static bool find_collection(pool_loop *loop, const pb_program *program)
{
    const pb_instruction *in = &program->code.items[loop->collect = loop->back - 1];
    const pb_register *parts = pb_list_items(program, in->list);
    loop->list = in->out;
    loop->item = in->x;
    if (in->operation == PB_OP_STORE)
        return in->y == loop->counter && !in->list && in[1].operation == PB_OP_COUNT_UP;
    if (in->operation != PB_OP_CONCAT)
        return in->operation == PB_OP_INSERT || in->operation == PB_OP_APPEND;
    const pb_instruction *single = &program->code.items[--loop->collect];
    if (single->operation != PB_OP_LIST || pb_list_count(program, single->list) != 1 ||
        pb_list_count(program, in->list) != 2 || parts[0] != in->out || parts[1] != single->out)
        return false;
    loop->item = *pb_list_items(program, single->list);
    return true;
}

static bool rolls_alone(const pool_loop *loop, const pb_program *program)
{
    bool ok = loop->item > 0 && program->registers.items[loop->item].varies &&
              loop->item != loop->counter && loop->item != loop->list;
    for (uint32_t at = loop->top; ok && at < loop->collect; at++) {
        const pb_instruction *in = &program->code.items[at];
        ok = !mentions(program, in, loop->list) && !mentions(program, in, loop->counter) &&
             in->operation != PB_OP_INCREMENT && in->operation != PB_OP_DISCARD &&
             in->operation != PB_OP_CALL &&
             (!pb_has_trait(in->operation, PB_JUMPS) ||
              (loop->top <= in->jump && in->jump <= loop->collect));
    }
    return ok;
}

/* Whether the list and the counter are all that one turn leaves to the next, or to later code. */
static bool carries_nothing(bool *is_so, const pool_loop *loop, const pb_program *program,
                            pb_context *ctx)
{
    pb_liveness l;
    bool ok = *is_so = pb_find_liveness(&l, program, program->end + 1, NULL, ctx);
    for (pb_register reg = 1; *is_so && (size_t)reg < program->registers.count; reg++)
        *is_so = !program->registers.items[reg].varies || reg == loop->list ||
                 ((reg == loop->counter || !pb_is_live(pb_live_at(&l, loop->top), reg)) &&
                  !pb_is_live(pb_live_at(&l, loop->back + 1), reg));
    pb_liveness_clear(&l, ctx);
    return ok;
}

/* Whether later code cannot tell in which order the rolls came. */
static bool forgets_order(const pool_loop *loop, const pb_program *program)
{
    const pb_instruction *in = &program->code.items[loop->back + 1];
    bool takes_list = in->x == loop->list;
    if (program->code.items[loop->collect].operation == PB_OP_INSERT ||
        (in->operation == PB_OP_SORT && takes_list && in->out == loop->list))
        return true;
    pb_register copy = in->operation == PB_OP_MOVE && takes_list ? in++->out : loop->list;
    for (; in < program->code.items + program->code.count; in++)
        if ((mentions(program, in, loop->list) || mentions(program, in, copy)) &&
            in->operation != PB_OP_SORT && in->operation != PB_OP_FOLD &&
            in->operation != PB_OP_END)
            return false;
    return true;
}

/* 0 unless the machine stands in the first turn, and the turns fill the list. */
static int64_t count_rolls(const pool_loop *loop, const pb_machine *m)
{
    const pb_instruction *back = &m->program->code.items[loop->back];
    pb_value counter = m->registers[loop->counter], list = m->registers[loop->list];
    pb_value last = back->y ? m->registers[back->y] : 0;
    if (!pb_is_small(counter | last) || !pb_is_array(list))
        return 0;
    const pb_object *array = pb_object_of(list);
    int64_t turns = back->y ? pb_small_of(last) - pb_small_of(counter) + 1 : pb_small_of(counter);
    bool fills = back[-1].operation == PB_OP_STORE
                     ? array->low == pb_small_of(counter) && array->count == turns
                     : array->count == 0;
    return fills && turns > 1 && turns <= PB_LARGEST_POOL ? turns : 0;
}

static void *copy_of(const void *items, size_t count, size_t spare, size_t size, pb_context *ctx)
{
    void *copy = pb_allocate(count + spare, size, ctx);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

#define COPY(vector, spare, ctx) \
    ((vector).items = copy_of((vector).items, (vector).count, spare, sizeof *(vector).items, ctx))

/* The die ends where its result would be collected. The loop's back edge is then free to yield it.
 */
static bool make_die(pb_pool_shape *pool, const pool_loop *loop, pb_context *ctx)
{
    pb_program *die = &pool->die_program;
    *die = *pool->run->program;
    COPY(die->code, 0, ctx);
    COPY(die->places, 0, ctx);
    COPY(die->operands, 2, ctx);
    if (pb_failed(ctx))
        return false;
    pb_instruction *end = &die->code.items[loop->collect];
    *end = die->code.items[die->end];
    end->list = die->places.items[end->place].live = (pb_list)die->operands.count;
    die->operands.items[die->operands.count++] = 1;
    die->operands.items[die->operands.count++] = loop->item;
    die->code.items[loop->back] = (pb_instruction){.operation = PB_OP_YIELD, .x = loop->item};
    pool->die = *pool->run;
    pool->die.program = die;
    pool->die_query = (pb_query_code){.ask = loop->collect, .value = loop->back};
    return true;
}

bool pb_pool_shape_init(pb_pool_shape *pool, const pb_run *run, pb_context *ctx)
{
    const pb_program *program = run->program;
    *pool = (pb_pool_shape){.run = run};
    for (uint32_t back = run->prelude.next + 1; back < program->end; back++) {
        const pb_instruction *in = &program->code.items[back];
        pool_loop loop = {in->jump, .back = back, .counter = in->out};
        bool is_alone;
        if ((in->operation != PB_OP_COUNT_UP && in->operation != PB_OP_COUNT_DOWN) ||
            in->jump > run->prelude.next || !find_collection(&loop, program) ||
            !rolls_alone(&loop, program) || !forgets_order(&loop, program) ||
            !count_rolls(&loop, &run->prelude))
            continue;
        if (!carries_nothing(&is_alone, &loop, program, ctx) || !is_alone)
            break;
        *pool = (pb_pool_shape){run, (size_t)count_rolls(&loop, &run->prelude), loop.list,
                                .after_loop = back + 1};
        return make_die(pool, &loop, ctx);
    }
    return !pb_failed(ctx);
}

void pb_pool_shape_clear(pb_pool_shape *pool, pb_context *ctx)
{
    const pb_program *die = &pool->die_program;
    PB_FREE_EACH(ctx, die->code.items, die->places.items, die->operands.items);
}

/* The first variable is the lowest roll, and each further one the gap to the next. */
static bool put_sorted_rolls(pb_symbolic *s, const pb_pool_shape *pool)
{
    pb_poly_table *t = &s->path.polys;
    pb_object *list = pb_new_array(&s->machine, (double)pool->size);
    pb_poly roll = 0;
    for (pb_value value; list && list->count < pool->size; pb_append_item(list, value)) {
        pb_variable_info info = {true, .is_natural = list->count > 0, .cell = list->count};
        roll = pb_poly_add(t, roll, pb_poly_variable(t, pb_path_variable(&s->path, info)));
        if (!pb_symbolic_value(&value, s, roll))
            return false;
    }
    if (!list)
        return false;
    if (s->machine.program->code.items[pool->after_loop - 2].operation != PB_OP_CONCAT)
        list->low = pb_object_of(pool->run->prelude.registers[pool->list])->low;
    pb_set_register(&s->machine, pool->list, pb_object_value(list));
    return true;
}

static bool add_case(pb_pool_reading *r, const pb_pool_shape *pool,
                     const pb_open_question *question)
{
    pb_symbolic *s = &r->symbolic;
    pb_context *ctx = s->path.polys.ctx;
    pb_pool_case found = {.first_guard = r->guards.count};
    pb_symbolic_begin(s, PB_PHASE_PROCESS);
    s->machine.next = pool->after_loop;
    bool ok = put_sorted_rolls(s, pool) && pb_symbolic_run(s) &&
              s->machine.next == pool->run->program->end &&
              pb_question_evaluate(&found.verdict, &found.value, s, question);
    found.guard_count = s->path.guards.count;
    for (size_t i = 0; ok && i < found.guard_count; i++)
        ok = PB_PUSH(r->guards, s->path.guards.items[i], ctx);
    return ok && r->cases.count < MOST_CASES && PB_PUSH(r->cases, found, ctx);
}

/* Rewrites x in terms of the sum, which the first x with a variable sets. */
static bool express(pb_poly *x, pb_poly *sum, pb_path *p)
{
    pb_poly_table *t = &p->polys;
    pb_poly_terms terms = pb_varying_terms(t, *x);
    if (!terms.count)
        return true;
    *sum = *sum ? *sum : pb_path_tighten(p, pb_poly_without_offset(t, *x));
    if (!*sum)
        return false;
    pb_poly factor = pb_poly_divide(t, pb_poly_constant(t, &terms.items->coefficient),
                                    pb_poly_constant(t, &pb_terms_of(t, *sum).items->coefficient));
    pb_poly rest = pb_poly_subtract(t, *x, pb_poly_multiply(t, factor, *sum));
    *x = pb_poly_add(t, rest, pb_poly_multiply(t, factor, pb_poly_variable(t, PB_REWARD)));
    return pb_poly_is_constant(t, rest);
}

/* A gap counts once for each roll above it. */
static bool find_weights(pb_pool_reading *r, size_t size)
{
    pb_path *p = &r->symbolic.path;
    pb_poly sum = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < r->guards.count; i++)
        ok = express(&r->guards.items[i], &sum, p);
    for (size_t i = 0; ok && i < r->cases.count; i++)
        ok = express(&r->cases.items[i].value, &sum, p);
    pb_poly_terms terms = pb_terms_of(&p->polys, sum);
    for (const pb_poly_term *term = terms.items; ok && terms.count--; term++) {
        size_t position = term->monomial.variables[0] - (size_t)PB_FIRST_VARIABLE;
        ok = position < size && !term->monomial.variables[1] &&
             fmpz_cmpabs(&term->coefficient.num, &(fmpz){HEAVIEST_WEIGHT}) <= 0;
        if (ok)
            r->weights[size - 1 - position] += term->coefficient.num;
        if (ok && position)
            r->weights[size - position] -= term->coefficient.num;
    }
    return ok;
}

bool pb_pool_reading_init(pb_pool_reading *r, const pb_pool_shape *pool,
                          const pb_open_question *question, pb_context *ctx)
{
    pb_symbolic *s = &r->symbolic;
    *r = (pb_pool_reading){0};
    bool ok = pb_symbolic_init(s, pool->run, ctx) && pb_question_bind(&s->machine, question) &&
              !question->code->factors;
    s->path.mode = PB_PATH_SPLIT;
    do
        ok = ok && add_case(r, pool, question);
    while (ok && pb_path_next(&s->path));
    r->is_found = ok && find_weights(r, pool->size);
    return !pb_failed(ctx);
}

void pb_pool_reading_clear(pb_pool_reading *r)
{
    PB_FREE_EACH(r->symbolic.path.polys.ctx, r->cases.items, r->guards.items);
    pb_symbolic_clear(&r->symbolic);
}
