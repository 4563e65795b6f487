#include "endless/classes.h"

#include "model/analysis/liveness.h"

enum {
    MOST_CELLS = 32,    /* of one register that have variables */
    FEWEST_VALUES = 4,  /* of a register that is worth a cap */
    EXACT_RAISES = 2,   /* of a cap, before every other one doubles it */
    FREE_DIVISIONS = 2, /* of a register, before its cap rises with its modulus */
    CLASS_STEPS = 40,
    LARGEST_CARRIED_CAP = 64, /* beside a passenger */
    LARGEST_CARRIED_MODULUS = 12,
};

static const int64_t LARGEST_RULE = INT64_C(1) << 30;

typedef enum { PLAIN, NUMBER, ARRAY } tag;

/* The state at hand. */
typedef struct {
    pb_classes *classes;
    pb_path *path;
    pb_register reg;
    uint32_t cell;

    pb_register first_slider; /* 0 if nothing slides */
    pb_class_rule sliding_rule;
    pb_poly least, least_class; /* of the numbers that slide */
} walk;

static pb_context *context_of(const pb_classes *c)
{
    return c->symbolic.path.polys.ctx;
}

pb_list pb_held_at(const pb_program *program, uint32_t at, bool counts_places)
{
    const pb_instruction *in = &program->code.items[at];
    bool holds = pb_is_draw(in->operation) || (counts_places && in->operation == PB_OP_PLACE);
    return holds ? program->places.items[in->place].live : 0;
}

bool pb_find_steering(pb_class_rule *rules, const pb_program *program, bool counts_places,
                      pb_context *ctx)
{
    pb_liveness l = {0};
    bool *roots = PB_NEW(bool, program->end + 1, ctx);
    for (uint32_t at = 0; roots && at <= program->end; at++)
        roots[at] = pb_has_trait(program->code.items[at].operation, PB_JUMPS);
    bool ok = roots && pb_find_liveness(&l, program, program->end + 1, roots, ctx);
    for (uint32_t at = program->end + 1; ok && at-- > 0;) {
        if (pb_liveness_arrive(&l, at))
            pb_liveness_step_back(&l, at);
        const pb_instruction *in = &program->code.items[at];
        pb_list live = pb_held_at(program, at, counts_places);
        for (size_t i = 0; i < pb_list_count(program, live); i++) {
            pb_register reg = pb_list_items(program, live)[i];
            rules[reg].steers |= pb_is_live(l.live, reg) || reg == in->x || reg == in->y;
        }
    }
    pb_liveness_clear(&l, ctx);
    pb_free(roots, ctx);
    return ok;
}

bool pb_classes_init(pb_classes *c, const pb_run *run, pb_path_mode mode, pb_context *ctx)
{
    const pb_program *program = run->program;
    size_t count = program->registers.count + PB_TRIAL_REGISTERS;
    *c = (pb_classes){.rule_count = count,
                      .rules = PB_NEW(pb_class_rule, count, ctx),
                      .wanted = PB_NEW(pb_class_rule, count, ctx),
                      .variety = PB_NEW(uint32_t, count, ctx)};
    if (!pb_symbolic_init(&c->symbolic, run, ctx) || !c->rules || !c->wanted || !c->variety ||
        (mode == PB_PATH_SPLIT && !pb_find_steering(c->wanted, program, false, ctx)))
        return false;
    c->symbolic.path.mode = mode;
    for (size_t reg = 0; reg < count; reg++) {
        pb_class_rule *rule = &c->wanted[reg];
        rule->is_pinned = reg < program->registers.count &&
                          pb_model_variable(program, (pb_register)reg).is_accumulator;
        rule->cap = rule->steers || rule->is_pinned ? PB_UNCAPPED : 0;
        rule->modulus = 1;
    }
    return pb_classes_revise(c);
}

bool pb_is_in_condition(const pb_program *program, pb_register reg)
{
    for (size_t i = 0; i < program->queries.count; i++) {
        const pb_query_code *code = &program->queries.items[i];
        size_t count = pb_query_statistic(code) == PB_PROBABILITY
                           ? pb_list_count(program, code->reads)
                           : code->given_reads;
        for (size_t k = 0; k < count; k++)
            if (pb_list_items(program, code->reads)[k] == reg)
                return true;
    }
    return false;
}

bool pb_classes_carry(pb_classes *c, pb_register passenger)
{
    const pb_program *program = c->symbolic.machine.program;
    c->passenger = passenger;
    if (!pb_find_steering(c->wanted, program, false, context_of(c)))
        return false;
    for (size_t reg = 0; reg < c->rule_count; reg++)
        if (c->wanted[reg].steers || pb_is_in_condition(program, (pb_register)reg))
            c->wanted[reg].cap = PB_UNCAPPED;
    return true;
}

void pb_classes_clear(pb_classes *c)
{
    pb_context *ctx = context_of(c);
    pb_keys_clear(&c->seen, ctx);
    PB_FREE_EACH(ctx, c->rules, c->wanted, c->variety, c->key.items, c->assignments.items);
    pb_symbolic_clear(&c->symbolic);
}

/* Classes cost far more than the states that they would list. */
static bool is_worth_carrying(const pb_classes *c)
{
    bool is_coarse = c->wanted[c->passenger].cap == 0;
    for (size_t reg = 0; reg < c->rule_count; reg++) {
        const pb_class_rule *rule = &c->wanted[reg];
        is_coarse &= rule->cap == PB_UNCAPPED ||
                     (rule->cap <= LARGEST_CARRIED_CAP && rule->modulus <= LARGEST_CARRIED_MODULUS);
    }
    return is_coarse;
}

bool pb_classes_revise(pb_classes *c)
{
    if (c->passenger && !is_worth_carrying(c))
        return PB_FAIL(context_of(c), PB_LIMIT_SIZE, "moments do not replace the variable");
    memcpy(c->rules, c->wanted, c->rule_count * sizeof *c->rules);
    memset(c->variety, 0, c->rule_count * sizeof *c->variety);
    pb_keys_clear(&c->seen, context_of(c));
    c->needs_revision = false;
    c->symbolic.path.variable_end = PB_FIRST_VARIABLE;
    return pb_spend(context_of(c), CLASS_STEPS * c->rule_count);
}

static bool ask_for_revision(pb_classes *c)
{
    c->needs_revision = true;
    return false;
}

static void pin(pb_classes *c, size_t reg)
{
    size_t first_trial = c->rule_count - PB_TRIAL_REGISTERS;
    for (size_t i = PB_MIN(reg, first_trial); i < (reg < first_trial ? reg + 1 : c->rule_count);
         i++)
        c->wanted[i] = (pb_class_rule){PB_UNCAPPED, 1, .is_pinned = true};
    c->needs_revision = true;
}

static void widen(pb_classes *c, size_t reg)
{
    c->wanted[reg].cap = c->rules[reg].steers ? c->steering_cap : 0;
    c->needs_revision = true;
}

/* Where one register is copied to another and back, doubling alone would overshoot for ever. */
static void raise_cap(pb_classes *c, size_t reg, int64_t rise)
{
    const pb_class_rule *rule = &c->rules[reg];
    if (c->symbolic.path.mode != PB_PATH_DECIDED || PB_MAX(rule->cap, rise) >= LARGEST_RULE) {
        pin(c, reg);
        return;
    }
    bool doubles = rule->raises > EXACT_RAISES && rule->raises % 2;
    rise = PB_MAX(rise, doubles ? rule->cap : 1);
    c->wanted[reg].cap = PB_MAX(c->wanted[reg].cap, rule->cap + rise);
    c->wanted[reg].raises = rule->raises + 1;
    c->needs_revision = true;
}

static void raise_caps(pb_classes *c, pb_poly subject, int64_t rise)
{
    const pb_path *p = &c->symbolic.path;
    pb_variable_set sources = pb_path_sources(p, subject);
    for (unsigned v = PB_FIRST_VARIABLE; v < p->variable_end; v++) {
        size_t reg = (size_t)p->variables[v].reg;
        if (pb_set_has(&sources, v))
            raise_cap(c, reg, rise ? rise : PB_MIN(c->rules[reg].cap, LARGEST_RULE) + 1);
    }
}

void pb_classes_sharpen(pb_classes *c, pb_poly variables)
{
    raise_caps(c, variables, 0);
}

static bool start_sliding(pb_classes *c, pb_poly subject)
{
    const pb_path *p = &c->symbolic.path;
    pb_poly_terms terms = pb_varying_terms(&p->polys, subject);
    if (terms.count != 2 || pb_path_has_atoms(p, subject) ||
        fmpq_sgn(&terms.items[0].coefficient) == fmpq_sgn(&terms.items[1].coefficient))
        return false;
    bool is_new = false;
    c->could_slide = true;
    for (size_t i = 0; c->may_slide && i < terms.count; i++) {
        pb_register reg = p->variables[terms.items[i].monomial.variables[0]].reg;
        is_new |= !c->rules[reg].slides;
        c->wanted[reg].slides = true;
    }
    c->needs_revision |= is_new;
    return is_new;
}

/* For y - 5 to have a sign, y must start 5 later. */
static void show_sign(pb_classes *c, pb_poly subject)
{
    const pb_path *p = &c->symbolic.path;
    pb_poly_terms terms = pb_varying_terms(&p->polys, subject);
    if (start_sliding(c, subject))
        return;
    if (terms.count != 1 || terms.items->monomial.variables[1] || pb_path_has_atoms(p, subject)) {
        pb_classes_sharpen(c, subject);
        return;
    }
    fmpq distance = {0, 1};
    fmpq_div(&distance, pb_poly_offset(&p->polys, subject), &terms.items->coefficient);
    fmpq_abs(&distance, &distance);
    const pb_variable_info *variable = &p->variables[terms.items->monomial.variables[0]];
    double rise = fmpq_cmp_ui(&distance, (ulong)LARGEST_RULE) < 0 && !variable->base
                      ? fmpq_get_d(&distance) * (double)c->rules[variable->reg].modulus
                      : 0;
    raise_caps(c, subject, (int64_t)rise);
    fmpq_clear(&distance);
}

static void show_floor(pb_classes *c, pb_poly subject)
{
    const pb_path *p = &c->symbolic.path;
    pb_poly_terms terms = pb_varying_terms(&p->polys, subject);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        const fmpz *divisor = &term->coefficient.den;
        for (size_t k = fmpz_is_one(divisor) ? 0 : pb_monomial_degree(&term->monomial); k-- > 0;) {
            size_t reg = (size_t)p->variables[term->monomial.variables[k]].reg;
            const pb_class_rule *rule = &c->rules[reg];
            if (rule->divisions >= FREE_DIVISIONS)
                raise_cap(c, reg, PB_MIN(rule->cap, LARGEST_RULE) + 1);
            if (fmpz_cmp_si(divisor, LARGEST_RULE / rule->modulus) > 0)
                pin(c, reg);
            else
                c->wanted[reg].modulus = rule->modulus * *divisor;
            c->wanted[reg].divisions = rule->divisions + 1;
            c->needs_revision = true;
        }
    }
}

void pb_classes_unblock(pb_classes *c)
{
    const pb_path *p = &c->symbolic.path;
    if (p->need == PB_NEEDS_SIGN)
        show_sign(c, p->subject);
    else if (p->need == PB_NEEDS_FLOOR && !pb_path_has_atoms(p, p->subject))
        show_floor(c, p->subject);
    else
        pb_classes_sharpen(c, p->subject);
    if (!c->needs_revision)
        pb_record_failure(context_of(c), PB_LIMIT_SIZE, "the states fall into no classes");
}

bool pb_classes_coarsen(pb_classes *c)
{
    const pb_program *program = c->symbolic.machine.program;
    size_t widest = 0, most = 0;
    for (size_t reg = 1; reg < program->registers.count; reg++) {
        /* An intermediate value has its variety from some variable. */
        bool is_named = pb_model_variable(program, (pb_register)reg).kind != PB_VARIABLE_NONE;
        size_t weight = (size_t)c->variety[reg] * (is_named ? 2 : 1);
        if (c->variety[reg] >= FEWEST_VALUES && weight > most) {
            widest = reg;
            most = weight;
        }
    }
    if (widest)
        widen(c, widest);
    return widest != 0;
}

/* Sets `side` to the sign of a number beyond the cap. One within it becomes its value. */
static bool place_by_cap(int *side, pb_poly *x, pb_path *p, int64_t cap)
{
    pb_poly_table *t = &p->polys;
    bool holds = false;
    for (*side = 1; *side >= -1; *side -= 2) {
        if (!pb_path_test(&holds, p, pb_poly_subtract(t, *x, pb_poly_integer(t, *side * cap)),
                          PB_EQUAL | pb_order_of_sign(*side)))
            return false;
        if (holds)
            return true;
    }
    *side = 0;
    for (int64_t value = 1 - cap; !pb_poly_is_constant(t, *x); value++) {
        pb_poly candidate = pb_poly_integer(t, value);
        if (!pb_path_test(&holds, p, pb_poly_subtract(t, *x, candidate), PB_GREATER))
            return false;
        *x = holds && value < cap - 1 ? *x : candidate;
    }
    return true;
}

/* Replaces x by its class, and assigns the variable of that. */
static bool classify_number(pb_poly *x, const walk *w, pb_class_rule rule)
{
    pb_classes *c = w->classes;
    pb_path *p = w->path;
    pb_poly_table *t = &p->polys;
    pb_variable_info info = {.is_integer = !rule.is_fractional && pb_path_is_integer(p, *x),
                             .reg = w->reg,
                             .cell = w->cell};
    /* Or else a passenger would have a class for each set of cells that hold integers. */
    bool may_be_fractional = p->mode == PB_PATH_SPLIT || w->reg == c->passenger;
    if (may_be_fractional && !info.is_integer && !rule.is_fractional) {
        c->wanted[w->reg].is_fractional = true;
        return ask_for_revision(c);
    }
    int side = 1;
    info.is_natural = rule.cap > 0 && !rule.is_fractional;
    if (info.is_natural && !place_by_cap(&side, x, p, rule.cap))
        return false;
    if (!side)
        return true;
    pb_poly stride = pb_poly_integer(t, side * (info.is_integer ? rule.modulus : 1));
    pb_poly start = pb_poly_integer(t, info.is_natural ? side * rule.cap : 0);
    pb_poly y = pb_poly_divide(t, pb_poly_subtract(t, *x, start), stride);
    if (info.is_integer && !pb_path_floor(&y, p, y))
        return false;
    pb_assignment assignment = {pb_path_variable(p, info), pb_path_has_atoms(p, y), y, 0};
    if (assignment.has_atoms || p->mode != PB_PATH_DECIDED)
        assignment.majorant = pb_path_majorant(p, y);
    pb_poly change = pb_poly_subtract(t, pb_poly_variable(t, assignment.variable), y);
    *x = pb_poly_add(t, *x, pb_poly_multiply(t, stride, change));
    return PB_PUSH(c->assignments, assignment, t->ctx);
}

static bool find_least(walk *w, pb_value value)
{
    pb_poly_table *t = &w->path->polys;
    for (size_t i = 0; pb_is_array(value) && i < pb_object_of(value)->count; i++)
        if (!find_least(w, pb_object_of(value)->items[i]))
            return false;
    pb_poly x;
    if (pb_is_array(value) || value == PB_UNSET)
        return true;
    if (!pb_symbolic_number(&x, &w->classes->symbolic, value))
        return false;
    pb_poly gap = pb_poly_subtract(t, x, w->least);
    if (!w->first_slider || fmpq_sgn(pb_poly_offset(t, gap)) < 0)
        w->least = x;
    bool is_apart = w->first_slider && !pb_poly_is_constant(t, gap);
    w->first_slider = w->first_slider ? w->first_slider : w->reg;
    return !is_apart || PB_FAIL(t->ctx, PB_LIMIT_SIZE, "the variables do not move together");
}

static bool classify_sliders(walk *w, const pb_register *live, size_t count)
{
    const pb_classes *c = w->classes;
    pb_class_rule *shared = &w->sliding_rule;
    *shared = (pb_class_rule){.cap = 1, .modulus = 1};
    for (size_t reg = 1; c->may_slide && reg < c->rule_count; reg++) {
        const pb_class_rule *rule = &c->rules[reg];
        if (rule->slides && rule->cap != PB_UNCAPPED) {
            shared->cap = PB_MAX(shared->cap, rule->cap);
            shared->modulus = PB_MAX(shared->modulus, rule->modulus);
        }
    }
    for (size_t i = 0; i < count; i++) {
        w->reg = live[i];
        if (c->rules[w->reg].slides && c->rules[w->reg].cap != PB_UNCAPPED &&
            !find_least(w, c->symbolic.machine.registers[w->reg]))
            return false;
    }
    w->reg = w->first_slider;
    w->least_class = w->least;
    return !w->reg || classify_number(&w->least_class, w, *shared);
}

static bool pack_plain(pb_classes *c, pb_value value)
{
    return pb_pack_word(&c->key, PLAIN, context_of(c)) &&
           pb_pack_value(&c->key, &c->symbolic.machine.calc, value);
}

static bool pack_classes(walk *w, pb_value value)
{
    pb_classes *c = w->classes;
    pb_context *ctx = context_of(c);
    pb_poly_table *t = &w->path->polys;
    if (value == PB_UNSET)
        return pack_plain(c, value);
    if (pb_is_array(value)) {
        const pb_object *array = pb_object_of(value);
        bool ok = pb_pack_word(&c->key, ARRAY, ctx) && pb_pack_word(&c->key, array->count, ctx) &&
                  pb_pack_word(&c->key, pb_fold_sign(array->low), ctx);
        for (size_t i = 0; ok && i < array->count; i++)
            ok = pack_classes(w, array->items[i]);
        return ok;
    }
    if (w->cell == MOST_CELLS) {
        pin(c, (size_t)w->reg);
        return false;
    }
    pb_poly x;
    if (!pb_symbolic_number(&x, &c->symbolic, value))
        return false;
    if (c->rules[w->reg].slides)
        x = pb_poly_add(t, w->least_class, pb_poly_subtract(t, x, w->least));
    else if (!classify_number(&x, w, c->rules[w->reg]))
        return false;
    w->cell++;
    return pb_pack_word(&c->key, NUMBER, ctx) && pb_pack_word(&c->key, x, ctx);
}

/* The register's number is added for a moment, so that its bytes make a key of their own. */
static bool count_variety(pb_classes *c, pb_register reg, size_t start)
{
    size_t end = c->key.count, known = pb_keys_count(&c->seen);
    uint32_t number;
    if (!pb_pack_word(&c->key, (uint64_t)reg, context_of(c)))
        return false;
    pb_key key = {c->key.items + start, c->key.count - start};
    c->key.count = end;
    if (!pb_keys_intern(&number, &c->seen, key, pb_key_hash(key), context_of(c)))
        return false;
    c->variety[reg] += number == known;
    return true;
}

static bool pack_register(walk *w, pb_register reg, pb_value value)
{
    pb_classes *c = w->classes;
    const pb_class_rule *rule = &c->rules[reg];
    size_t start = c->key.count;
    w->reg = reg;
    w->cell = 0;
    c->symbolic.machine.calc.steps += CLASS_STEPS;
    if (rule->cap != PB_UNCAPPED)
        return pack_classes(w, value);
    if (pb_symbolic_require_plain(&c->symbolic, value))
        return pack_plain(c, value) && (rule->is_pinned || count_variety(c, reg, start));
    if (!rule->is_pinned) {
        w->path->need = PB_NEEDS_NOTHING;
        widen(c, (size_t)reg);
    }
    return false;
}

bool pb_classify(pb_classes *c, pb_position position)
{
    const pb_machine *m = &c->symbolic.machine;
    const pb_program *program = m->program;
    pb_list list = program->places.items[position.place].live;
    const pb_register *live = pb_list_items(program, list);
    size_t count = pb_list_count(program, list);
    walk w = {c, &c->symbolic.path, .reg = 0};
    c->key.count = c->assignments.count = 0;
    bool ok = pb_pack_word(&c->key, position.place, context_of(c)) &&
              pb_pack_word(&c->key, 2 * position.band + position.in_trials, context_of(c)) &&
              classify_sliders(&w, live, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = !program->registers.items[live[i]].varies ||
             pack_register(&w, live[i], m->registers[live[i]]);
    for (size_t i = 0; ok && position.in_trials && i < PB_TRIAL_REGISTERS; i++)
        ok = pack_register(&w, (pb_register)(program->registers.count + i), c->trials[i]);
    return ok && !pb_failed(context_of(c));
}

static bool unpack(pb_value *value, pb_symbolic *s, const uint8_t **at)
{
    tag kind = (tag)pb_unpack_word(at);
    if (kind != ARRAY)
        return kind == PLAIN ? pb_unpack_value(value, &s->machine.calc, at)
                             : pb_symbolic_value(value, s, (pb_poly)pb_unpack_word(at));
    size_t count = pb_unpack_word(at);
    pb_object *array = pb_new_array(&s->machine, (double)count);
    if (!array)
        return false;
    array->low = pb_unfold_sign(pb_unpack_word(at));
    for (pb_value item; array->count < count; pb_append_item(array, item))
        if (!unpack(&item, s, at))
            return false;
    *value = pb_object_value(array);
    return true;
}

static bool load(pb_value *place, pb_symbolic *s, const uint8_t **at)
{
    pb_value value;
    if (!unpack(&value, s, at))
        return false;
    pb_assign(&s->machine.calc.heap, place, value);
    s->machine.calc.steps += CLASS_STEPS;
    return true;
}

bool pb_classes_load(pb_position *position, pb_classes *c, pb_key key)
{
    pb_machine *m = &c->symbolic.machine;
    const pb_program *program = m->program;
    const uint8_t *at = key.bytes;
    uint32_t place = (uint32_t)pb_unpack_word(&at), rest = (uint32_t)pb_unpack_word(&at);
    *position = (pb_position){place, rest % 2, rest / 2};
    pb_list live = program->places.items[place].live;
    m->next = program->places.items[place].instruction;
    for (size_t i = 0; i < pb_list_count(program, live); i++) {
        pb_register reg = pb_list_items(program, live)[i];
        if (program->registers.items[reg].varies && !load(&m->registers[reg], &c->symbolic, &at))
            return false;
    }
    for (size_t i = 0; position->in_trials && i < PB_TRIAL_REGISTERS; i++)
        if (!load(&c->trials[i], &c->symbolic, &at))
            return false;
    return true;
}
