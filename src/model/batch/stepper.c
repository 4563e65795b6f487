#include "model/batch/strand.h"

enum {
    MOST_WAITING = 32, /* strands, each at another instruction */
    DEEPEST_CALL = 64,
    MOST_INSTRUCTIONS = 1 << 20, /* of one batch */
    /* With more outcomes behind it, a strand goes on to another draw only if it remembers some. */
    FEW_LEAVES = 32,
    MOST_PICKS = 3, /* in a row at one instruction, as a `sample` makes them */
};

/* By falling instruction. The earliest runs first, so that the others wait for it. */
typedef struct {
    pb_strand items[MOST_WAITING];
    size_t count;
} queue;

/* Strands with one trail, and those of them that have returned from the routine at hand. */
typedef struct {
    pb_batch_stepper *s;
    const pb_trail *trail;
    queue waiting;
    pb_strand returned;
} scheduler;

static const pb_program *program_of(const pb_batch_stepper *s)
{
    return s->prelude->program;
}

static const pb_instruction *instruction_at(const pb_batch_stepper *s, uint32_t at)
{
    return &program_of(s)->code.items[at];
}

const pb_datum *pb_strand_read(pb_batch_stepper *s, const pb_strand *strand, pb_register reg)
{
    if (reg > 0 && s->slots[reg])
        return strand->frame[s->slots[reg]];
    if (!s->fixed[reg])
        s->fixed[reg] = pb_shared_datum(&s->w, s->prelude->registers[reg]);
    return s->fixed[reg];
}

void pb_strand_write(pb_batch_stepper *s, pb_strand *strand, pb_register reg, const pb_datum *datum)
{
    pb_batch_require(&s->w.batch, !reg || s->slots[reg]);
    strand->frame[s->slots[reg]] = datum;
}

pb_strand pb_strand_part(pb_batch_stepper *s, const pb_strand *strand, pb_mask mask)
{
    const pb_datum **frame = PB_TAKE(const pb_datum *, s->slot_count, &s->w.batch);
    memcpy(frame, strand->frame, s->slot_count * sizeof(const pb_datum *));
    return (pb_strand){strand->at, mask, frame};
}

void pb_add_move(pb_batch_stepper *s, pb_batch_move move)
{
    pb_batch_require(&s->w.batch, PB_PUSH(s->moves, move, s->w.machine.calc.heap.ctx));
}

static void join(pb_batch_stepper *s, pb_strand *into, const pb_strand *other)
{
    for (size_t i = 0; i < s->slot_count; i++)
        if (other->frame[i] != into->frame[i])
            into->frame[i] =
                pb_blend_datum(&s->w, other->mask.items, other->frame[i], into->frame[i]);
    into->mask = into->mask.count + other->mask.count == s->w.batch.size
                     ? s->w.batch.all
                     : pb_mask_union(&s->w.batch, into->mask, other->mask);
}

static void enqueue(scheduler *r, pb_strand strand)
{
    queue *q = &r->waiting;
    size_t at = q->count;
    while (at && q->items[at - 1].at < strand.at)
        at--;
    if (at && q->items[at - 1].at == strand.at) {
        join(r->s, &q->items[at - 1], &strand);
        return;
    }
    pb_batch_require(&r->s->w.batch, q->count < MOST_WAITING);
    memmove(q->items + at + 1, q->items + at, (q->count++ - at) * sizeof strand);
    q->items[at] = strand;
}

/* The strand keeps the lanes of `kept`, of which there are some, and the others go on at `at`. */
static void split(scheduler *r, pb_strand *strand, pb_mask kept, uint32_t at)
{
    if (kept.count == strand->mask.count)
        return;
    pb_strand rest =
        pb_strand_part(r->s, strand, pb_mask_without(&r->s->w.batch, strand->mask, kept));
    rest.at = at;
    strand->mask = kept;
    enqueue(r, rest);
}

static void jump_if(scheduler *r, pb_strand *strand, pb_mask jumping, uint32_t target)
{
    if (jumping.count)
        split(r, strand, jumping, strand->at + 1);
    strand->at = jumping.count ? target : strand->at + 1;
}

static const pb_register *live_registers(size_t *count, const pb_batch_stepper *s, uint32_t place)
{
    pb_list live = program_of(s)->places.items[place].live;
    *count = pb_list_count(program_of(s), live);
    return pb_list_items(program_of(s), live);
}

static const pb_datum **read_each(pb_batch_stepper *s, const pb_strand *strand,
                                  const pb_register *registers, size_t count)
{
    const pb_datum **values = PB_TAKE(const pb_datum *, count, &s->w.batch);
    for (size_t i = 0; i < count; i++)
        values[i] = pb_strand_read(s, strand, registers[i]);
    return values;
}

void pb_strand_pause(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                     uint32_t place)
{
    size_t count;
    const pb_register *live = live_registers(&count, s, place);
    pb_leave_groups(&trail->groups, &s->w, place, strand->mask);
    const pb_datum **values = read_each(s, strand, live, count);
    for (pb_mask left = strand->mask; left.count;) {
        pb_batch_move edge = {.kind = PB_MOVE_EDGE, .mask = left};
        edge.target = pb_find_shape(&edge.cells, &edge.mask, &s->shapes, &s->w, place, values);
        pb_add_move(s, edge);
        left = pb_mask_without(&s->w.batch, left, edge.mask);
    }
}

/* Whether runs from different states cannot meet at the place: all that they had is still there. */
static bool keeps_origin(pb_batch_stepper *s, const pb_strand *strand, uint32_t place)
{
    size_t count, later_count, later = 0;
    const pb_register *live = live_registers(&count, s, s->origin);
    const pb_register *later_live = live_registers(&later_count, s, place);
    for (size_t i = 0; i < count; i++) {
        while (later < later_count && later_live[later] < live[i])
            later++;
        if (later == later_count || later_live[later] != live[i] ||
            pb_strand_read(s, strand, live[i]) != s->origin_values[i])
            return false;
    }
    return true;
}

/* At a PLACE or a draw. A state pays only where runs can meet, and a decision must have its own. */
static bool pauses(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail)
{
    const pb_instruction *in = instruction_at(s, strand->at), *draw = in;
    if (!trail->draws && pb_is_draw(in->operation))
        return false;
    while (!pb_is_draw(draw->operation) && draw->operation != PB_OP_END)
        draw++;
    size_t had, has;
    live_registers(&had, s, s->origin);
    live_registers(&has, s, in->place);
    /* One more flip at most doubles the edges, and the states before it would hold more. */
    bool only_flips = trail->draws == 1 && draw->operation == PB_OP_CHANCE && has > had;
    if (in->place == s->origin || trail->draws == PB_DEEPEST_DRAW ||
        !(only_flips || keeps_origin(s, strand, in->place)))
        return true;
    for (size_t i = 0; i < trail->draws; i++)
        if (instruction_at(s, trail->drawn[i]) == draw &&
            (draw->operation != PB_OP_PICK || trail->draws >= MOST_PICKS))
            return true;
    return trail->draws &&
           (pb_is_decision(draw->operation) || (trail->leaves > FEW_LEAVES && has == had));
}

static pb_operands read_operands(pb_batch_stepper *s, const pb_strand *strand)
{
    const pb_instruction *in = instruction_at(s, strand->at);
    size_t count = pb_list_count(program_of(s), in->list);
    return (pb_operands){
        .in = in,
        .mask = strand->mask,
        .x = pb_strand_read(s, strand, in->x),
        .y = pb_strand_read(s, strand, in->y),
        .old = pb_strand_read(s, strand, pb_has_trait(in->operation, PB_UPDATES) ? in->out : 0),
        .list = read_each(s, strand, pb_list_items(program_of(s), in->list), count),
        .list_count = count};
}

/* The operands are numbered from 0: x, y, the old value and the list. */
static const pb_datum **operand(pb_register *reg, const pb_batch_stepper *s, pb_operands *o,
                                size_t number)
{
    const pb_instruction *in = o->in;
    if (number > 2) {
        *reg = pb_list_items(program_of(s), in->list)[number - 3];
        return &o->list[number - 3];
    }
    pb_register updated = pb_has_trait(in->operation, PB_UPDATES) ? in->out : 0;
    *reg = number == 0 ? in->x : number == 1 ? in->y : updated;
    return number == 0 ? &o->x : number == 1 ? &o->y : &o->old;
}

static bool are_shared(const pb_operands *o)
{
    bool shared = o->x->kind == PB_DATUM_SHARED && o->y->kind == PB_DATUM_SHARED &&
                  o->old->kind == PB_DATUM_SHARED;
    for (size_t i = 0; i < o->list_count; i++)
        shared &= o->list[i]->kind == PB_DATUM_SHARED;
    return shared;
}

/* Keeps the lanes whose operands are built like those of the first, and leaves the others waiting.
 * With `loads` their operands are equal too, and go into the machine's registers. */
static void narrow(scheduler *r, pb_strand *strand, pb_operands *o, bool loads)
{
    pb_workspace *w = &r->s->w;
    size_t lane = are_shared(o) ? 0 : pb_first_lane(o->mask);
    for (size_t i = 0; i < 3 + o->list_count; i++) {
        pb_register reg;
        const pb_datum **datum = operand(&reg, r->s, o, i);
        if (!loads)
            *datum = pb_resolve(w, *datum, lane, &o->mask);
        else if (reg > 0)
            pb_set_register(&w->machine, reg, pb_value_in_lane(w, *datum, lane, &o->mask));
    }
    w->machine.next = strand->at;
    split(r, strand, o->mask, strand->at);
}

static void step_machine(scheduler *r, pb_strand *strand, pb_operands *o)
{
    pb_machine *m = &r->s->w.machine;
    narrow(r, strand, o, true);
    pb_halt halt;
    m->started = m->calc.steps;
    pb_batch_require(&r->s->w.batch, pb_machine_step(&halt, m));
    strand->at = m->next;
    if (o->in->out && o->in->operation != PB_OP_INCREMENT)
        pb_strand_write(r->s, strand, o->in->out,
                        pb_shared_datum(&r->s->w, pb_retain(m->registers[o->in->out])));
}

/* The machine finds the accumulator's cell, by adding 1 to it. */
static void increment(scheduler *r, pb_strand *strand, pb_operands *o)
{
    pb_workspace *w = &r->s->w;
    pb_machine *m = &w->machine;
    const pb_datum *amount = pb_force(w, o->x);
    pb_instruction probe = *o->in;
    if (amount->kind != PB_DATUM_NUMBER)
        amount = pb_resolve(w, amount, pb_first_lane(o->mask), &o->mask);
    pb_batch_require(&w->batch,
                     amount->kind == PB_DATUM_NUMBER ||
                         (amount->kind == PB_DATUM_SHARED && pb_is_plain_number(amount->shared)));
    probe.x = 0;
    o->in = &probe;
    narrow(r, strand, o, true);
    pb_drop_increments(m, 0);
    m->registers[0] = pb_small(1);
    bool ok = pb_execute_access(m, &probe);
    m->registers[0] = PB_UNSET;
    pb_batch_require(&w->batch, ok);
    if (m->increments.count)
        pb_add_move(r->s, (pb_batch_move){PB_MOVE_GAIN, strand->mask, amount,
                                          .target = m->increments.items[0].cell});
    strand->at++;
}

/* The lanes in which the order of x and y is in the set. */
static bool find_lanes(pb_mask *lanes, pb_workspace *w, const pb_datum *x, int orders,
                       const pb_datum *y)
{
    pb_column sides[2];
    if (!pb_batch_comparands(sides, w, x, y, orders, *lanes))
        return false;
    *lanes = pb_mask_where(&w->batch, *lanes, sides[0], sides[1], orders);
    return true;
}

static bool try_jump(scheduler *r, pb_strand *strand, const pb_operands *o)
{
    pb_workspace *w = &r->s->w;
    const pb_instruction *in = o->in;
    const pb_datum *x = o->x, *y = in->y ? o->y : pb_shared_datum(w, 0);
    bool up = in->operation == PB_OP_COUNT_UP, counts = up || in->operation == PB_OP_COUNT_DOWN;
    int orders = counts                               ? (up ? PB_LESS | PB_EQUAL : PB_GREATER)
                 : in->operation == PB_OP_JUMP_IF     ? PB_UNEQUAL
                 : in->operation == PB_OP_JUMP_UNLESS ? PB_EQUAL
                                                      : in->detail;
    if (counts)
        x = pb_batch_calculate(w, PB_OP_ADD, o->old, pb_shared_datum(w, pb_small(up ? 1 : -1)),
                               o->mask);
    pb_mask jumping = o->mask;
    if (!x || !find_lanes(&jumping, w, x, orders, y))
        return false;
    if (counts)
        pb_strand_write(r->s, strand, in->out, x);
    jump_if(r, strand, jumping, in->jump);
    return true;
}

static const pb_datum *find_result(pb_batch_stepper *s, const pb_operands *o)
{
    pb_workspace *w = &s->w;
    const pb_instruction *in = o->in;
    pb_family family = pb_opcodes[in->operation].family;
    pb_mask holds = o->mask;
    if (in->operation == PB_OP_COMPARE)
        return find_lanes(&holds, w, o->x, in->detail, o->y) ? pb_truth_datum(w, holds, o->mask)
                                                             : NULL;
    if (family == PB_FAMILY_RANGE && in->operation != PB_OP_SLICE)
        return pb_batch_range(w, o);
    if (family != PB_FAMILY_ARITHMETIC)
        return pb_batch_array(w, o);
    bool starts_fold = o->x->kind == PB_DATUM_SHARED && o->x->shared == PB_UNSET &&
                       in->x == in->out && !program_of(s)->registers.items[in->x].symbol;
    return pb_batch_calculate(w, in->operation, starts_fold ? o->y : o->x, o->y, o->mask);
}

static bool try_columns(scheduler *r, pb_strand *strand, const pb_operands *o)
{
    if (pb_has_trait(o->in->operation, PB_JUMPS))
        return try_jump(r, strand, o);
    if (o->in->operation == PB_OP_CHECK) {
        if (!pb_batch_check(&r->s->w, o))
            return false;
    } else {
        const pb_datum *result = find_result(r->s, o);
        if (!result)
            return false;
        pb_strand_write(r->s, strand, o->in->out, result);
    }
    strand->at++;
    return true;
}

static void change_bag(scheduler *r, pb_strand *strand, pb_operands *o)
{
    const pb_datum *result = NULL;
    narrow(r, strand, o, false);
    if (pb_batch_bag(&result, &r->s->w, o)) {
        split(r, strand, o->mask, strand->at);
        strand->at++;
    } else {
        step_machine(r, strand, o);
        pb_take_bag_from_machine(&r->s->w, o);
    }
    for (size_t i = 0; i < o->list_count; i++)
        pb_strand_write(r->s, strand, pb_list_items(program_of(r->s), o->in->list)[i], o->list[i]);
    if (result)
        pb_strand_write(r->s, strand, o->in->out, result);
}

static void execute(scheduler *r, pb_strand *strand)
{
    pb_operands o = read_operands(r->s, strand);
    if (o.in->operation == PB_OP_INCREMENT) {
        increment(r, strand, &o);
        return;
    }
    if (o.in->operation == PB_OP_BAG) {
        change_bag(r, strand, &o);
        return;
    }
    if (!are_shared(&o)) {
        if (try_columns(r, strand, &o))
            return;
        narrow(r, strand, &o, false);
        if (!are_shared(&o) && try_columns(r, strand, &o))
            return;
    }
    step_machine(r, strand, &o);
}

static void draw(scheduler *r, pb_strand *strand)
{
    pb_operands o = read_operands(r->s, strand);
    if (!are_shared(&o) || pb_may_group(r->s, strand)) {
        if (pb_draw_by_columns(r->s, strand, r->trail, &o))
            return;
        narrow(r, strand, &o, false);
        if (pb_draw_by_columns(r->s, strand, r->trail, &o))
            return;
    }
    narrow(r, strand, &o, true);
    pb_draw_by_machine(r->s, strand, r->trail);
}

static pb_strand schedule(pb_batch_stepper *s, pb_strand first, const pb_trail *trail);

/* The result comes back in the slot of register 0. */
static void call(scheduler *r, pb_strand *strand)
{
    pb_batch_stepper *s = r->s;
    pb_operands o = read_operands(s, strand);
    const pb_routine *routine = &program_of(s)->routines.items[o.in->detail];
    pb_trail inner = *r->trail;
    pb_batch_require(&s->w.batch, ++inner.calls < DEEPEST_CALL);
    pb_strand callee = pb_strand_part(s, strand, strand->mask);
    callee.at = routine->entry;
    for (pb_register reg = routine->first; reg < routine->end; reg++) {
        size_t number = (size_t)(reg - routine->first);
        callee.frame[s->slots[reg]] =
            number < pb_parameter_count(routine) ? o.list[number] : pb_strand_read(s, strand, 0);
    }
    callee = schedule(s, callee, &inner);
    pb_batch_require(&s->w.batch, callee.mask.count == strand->mask.count);
    for (pb_register reg = routine->first; reg < routine->end; reg++)
        callee.frame[s->slots[reg]] = strand->frame[s->slots[reg]];
    strand->frame = callee.frame;
    pb_strand_write(s, strand, o.in->out, strand->frame[0]);
    strand->at++;
}

static void return_from(scheduler *r, pb_strand *strand, pb_register result)
{
    pb_strand_write(r->s, strand, 0, pb_strand_read(r->s, strand, result));
    if (r->returned.mask.count)
        join(r->s, &r->returned, strand);
    else
        r->returned = *strand;
}

/* For an instruction at which the machine would halt. */
static bool pass_place(scheduler *r, pb_strand *strand, const pb_instruction *in)
{
    bool ends = in->operation == PB_OP_END || in->operation == PB_OP_DISCARD;
    pb_batch_require(&r->s->w.batch, !r->trail->calls && (ends || in->place));
    if (ends || pauses(r->s, strand, r->trail)) {
        pb_strand_pause(r->s, strand, r->trail,
                        in->operation == PB_OP_DISCARD ? PB_PLACE_DISCARDED : in->place);
        return false;
    }
    if (in->operation != PB_OP_PLACE) {
        draw(r, strand);
        return false;
    }
    strand->at++;
    return true;
}

/* False once the strand is used up. */
static bool step(scheduler *r, pb_strand *strand)
{
    pb_batch_stepper *s = r->s;
    const pb_instruction *in = instruction_at(s, strand->at);
    pb_family family = pb_opcodes[in->operation].family;
    s->lane_instructions += strand->mask.count;
    pb_batch_require(&s->w.batch, ++s->instructions < s->last_instruction);
    if (family == PB_FAMILY_HALT)
        return pass_place(r, strand, in);
    if (r->trail->groups.count && !r->trail->calls && pb_is_comparison(in)) {
        pb_operands o = read_operands(s, strand);
        strand->mask = pb_narrow_groups(&r->trail->groups, &s->w, &o);
        if (!strand->mask.count)
            return false;
    }
    if (in->operation == PB_OP_RETURN) {
        return_from(r, strand, in->x);
        return false;
    }
    if (in->operation == PB_OP_MOVE)
        pb_strand_write(s, strand, in->out, pb_strand_read(s, strand, in->x));
    /* A memoised function is worked out anew. */
    if (in->operation == PB_OP_MOVE || in->operation == PB_OP_NOTHING || family == PB_FAMILY_MEMO)
        strand->at++;
    else if (in->operation == PB_OP_JUMP || in->operation == PB_OP_LOOP)
        strand->at = in->jump;
    else if (in->operation == PB_OP_CALL)
        call(r, strand);
    else if (family == PB_FAMILY_READ || family == PB_FAMILY_TEXT)
        pb_batch_give_up(&s->w.batch);
    else
        execute(r, strand);
    return true;
}

/* Returns the lanes that have met a RETURN. */
static pb_strand schedule(pb_batch_stepper *s, pb_strand first, const pb_trail *trail)
{
    scheduler r; /* its queue needs no zeros */
    r.s = s, r.trail = trail, r.returned = (pb_strand){0};
    queue *q = &r.waiting;
    q->items[0] = first;
    for (q->count = 1; q->count;) {
        pb_strand strand = q->items[--q->count];
        bool goes_on;
        do
            goes_on = step(&r, &strand);
        while (goes_on && (!q->count || strand.at < q->items[q->count - 1].at));
        if (goes_on)
            enqueue(&r, strand);
    }
    return r.returned;
}

void pb_strand_run(pb_batch_stepper *s, pb_strand strand, const pb_trail *trail)
{
    schedule(s, strand, trail);
}

void pb_find_moves(pb_batch_stepper *s, uint32_t shape, const pb_column *cells)
{
    s->origin = s->shapes.list.items[shape].place;
    s->origin_values = pb_fill_shape(&s->shapes, &s->w, shape, cells);
    s->last_instruction = s->instructions + MOST_INSTRUCTIONS;
    pb_strand strand = {program_of(s)->places.items[s->origin].instruction, s->w.batch.all,
                        PB_TAKE(const pb_datum *, s->slot_count, &s->w.batch)};
    const pb_datum *unset = pb_strand_read(s, &strand, 0);
    for (size_t i = 0; i < s->slot_count; i++)
        strand.frame[i] = unset;
    size_t count;
    const pb_register *live = live_registers(&count, s, s->origin);
    for (size_t i = 0; i < count; i++)
        pb_strand_write(s, &strand, live[i], s->origin_values[i]);
    strand.at += instruction_at(s, strand.at)->operation == PB_OP_PLACE;
    schedule(s, strand, &(pb_trail){.leaves = 1});
}

uint32_t pb_batch_first_state(const pb_column **cells, pb_batch_stepper *s, uint32_t place)
{
    size_t count;
    const pb_register *live = live_registers(&count, s, place);
    const pb_datum **values = PB_TAKE(const pb_datum *, count, &s->w.batch);
    for (size_t i = 0; i < count; i++)
        values[i] = pb_shared_datum(&s->w, s->prelude->registers[live[i]]);
    pb_mask all = s->w.batch.all;
    return pb_find_shape(cells, &all, &s->shapes, &s->w, place, values);
}

static size_t fixed_count(const pb_program *program)
{
    return program->constants.count + program->registers.count;
}

void pb_begin_batch(pb_batch_stepper *s, size_t size)
{
    const pb_program *program = program_of(s);
    pb_release_kept(&s->w);
    memset(s->fixed - program->constants.count, 0, fixed_count(program) * sizeof(const pb_datum *));
    memset(s->w.totals, 0, sizeof s->w.totals);
    s->moves.count = 0;
    s->w.machine.calc.fault = PB_NO_FAILURE;
    pb_batch_start(&s->w.batch, size);
}

bool pb_batch_stepper_init(pb_batch_stepper *s, const pb_machine *prelude, pb_context *ctx)
{
    const pb_program *program = prelude->program;
    *s = (pb_batch_stepper){.prelude = prelude,
                            .slots = PB_NEW(uint32_t, program->registers.count, ctx),
                            .slot_count = 1,
                            .fixed = PB_NEW(const pb_datum *, fixed_count(program), ctx)};
    if (s->fixed)
        s->fixed += program->constants.count;
    if (!pb_machine_init(&s->w.machine, program, prelude, PB_PHASE_PROCESS, ctx) || !s->slots ||
        !s->fixed)
        return false;
    for (size_t i = 0; i < program->routines.count; i++)
        for (pb_register reg = program->routines.items[i].first;
             reg < program->routines.items[i].end; reg++)
            s->slots[reg] = 1;
    for (size_t reg = 1; reg < program->registers.count; reg++)
        if (s->slots[reg] || program->registers.items[reg].varies)
            s->slots[reg] = (uint32_t)s->slot_count++;
    s->carriers = prelude->grouped ? pb_find_carriers(program, ctx) : NULL;
    return !pb_failed(ctx) && pb_batch_init(&s->w.batch, ctx);
}

void pb_batch_stepper_clear(pb_batch_stepper *s)
{
    pb_context *ctx = s->w.machine.calc.heap.ctx;
    for (size_t i = 0; i < PB_COUNT(s->outcomes); i++)
        pb_outcomes_clear(&s->outcomes[i], &s->w.machine);
    if (s->fixed)
        pb_free(s->fixed - program_of(s)->constants.count, ctx);
    PB_FREE_EACH(ctx, s->slots, s->carriers, s->moves.items, s->w.kept.items);
    pb_shapes_clear(&s->shapes, ctx);
    pb_batch_clear(&s->w.batch, ctx);
    pb_machine_clear(&s->w.machine);
}
