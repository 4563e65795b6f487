#include "model/run/queries.h"

enum { ENDING_STEPS = 8, SPEND_INTERVAL = 1 << 20 };

static pb_context *context_of(const pb_inquiry *q)
{
    return q->machine->calc.heap.ctx;
}

static bool list_endings(pb_inquiry *q)
{
    const pb_chain *chain = &q->run->exploration.chain;
    for (pb_state state = 0; state < pb_chain_size(chain); state++)
        if (pb_chain_row(chain, state)->kind == PB_STATE_END &&
            !PB_PUSH(q->endings, state, context_of(q)))
            return false;
    q->indexes = PB_NEW(pb_ending_index, q->run->program->queries.count, context_of(q));
    return q->indexes != NULL;
}

/* The value is borrowed from a register. */
static bool run_piece(pb_value *value, pb_machine *m, uint32_t entry)
{
    m->next = entry;
    if (pb_machine_run(m) != PB_HALT_REACHED)
        return false;
    *value = m->registers[pb_next_instruction(m)->x];
    m->calc.steps += ENDING_STEPS;
    return m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m);
}

static bool evaluate(pb_value *value, pb_inquiry *q, const pb_query_code *code, uint32_t entry,
                     pb_state ending)
{
    pb_machine *m = q->machine;
    const pb_program *program = m->program;
    const uint8_t *at = pb_keys_get(&q->run->exploration.keys, ending).bytes;
    uint32_t place;
    q->loaded = ending;
    if (!pb_load_state(&place, m, &at))
        return false;
    bool is_filter = code->given && entry != code->value && entry != code->factors;
    size_t reads = is_filter ? code->given_reads : pb_list_count(program, code->reads);
    for (size_t i = 0; i < reads; i++) {
        pb_register reg = pb_list_items(program, code->reads)[i];
        if (m->registers[reg] == PB_UNSET) {
            m->next = code->ask;
            return PB_COMPLAIN(
                &m->calc, "this reads %.*s, but some run stops before it is declared",
                PB_SPELLING(&program->tree.script, program->registers.items[reg].symbol->name));
        }
    }
    return run_piece(value, m, entry);
}

static bool number_value(uint32_t *number, pb_keys *values, pb_inquiry *q, pb_value value)
{
    q->packed.count = 0;
    if (value == PB_UNSET)
        return pb_refuse_value(&q->machine->calc, value, "a value");
    if (!pb_pack_value(&q->packed, &q->machine->calc, value))
        return false;
    pb_key key = {q->packed.items, q->packed.count};
    return pb_keys_intern(number, values, key, pb_key_hash(key), context_of(q));
}

static bool build_index(pb_ending_index *index, pb_inquiry *q, const pb_query_code *code)
{
    size_t count = q->endings.count;
    uint32_t *groups = PB_NEW(uint32_t, count, context_of(q));
    index->first = PB_NEW(uint32_t, count + 2, context_of(q));
    index->endings = PB_NEW(pb_state, count, context_of(q));
    bool ok = groups && index->first && index->endings;
    for (size_t i = 0; ok && i < count; i++) {
        pb_value key;
        ok = evaluate(&key, q, code, code->key, q->endings.items[i]) &&
             number_value(&groups[i], &index->values, q, key);
        if (ok)
            index->first[groups[i] + 2]++;
    }
    for (size_t group = 0; ok && group < count; group++)
        index->first[group + 2] += index->first[group + 1];
    for (size_t i = 0; ok && i < count; i++)
        index->endings[index->first[groups[i] + 1]++] = q->endings.items[i];
    pb_free(groups, context_of(q));
    return ok;
}

/* Text does not pack like the equal word, nor an array of terms like one of plain numbers. */
static bool packs_otherwise(pb_value value)
{
    const pb_object *array = pb_is_array(value) ? pb_object_of(value) : NULL;
    for (size_t i = 0; array && array->holds_objects && i < array->count; i++)
        if (pb_is_term(array->items[i]) || packs_otherwise(array->items[i]))
            return true;
    return pb_is_kind(value, PB_OBJECT_TEXT);
}

/* The endings in which the query can be other than 0. */
static bool find_candidates(const pb_state **endings, size_t *count, pb_inquiry *q,
                            const pb_query_code *code, pb_ending_index *index)
{
    *endings = q->endings.items;
    *count = q->endings.count;
    bool repeated = index->asked_before;
    index->asked_before = true;
    if (!code->key || !repeated || !*count)
        return true;
    pb_value probe;
    uint32_t group;
    if ((!index->endings && !build_index(index, q, code)) ||
        !evaluate(&probe, q, code, code->probe, **endings))
        return false;
    if (packs_otherwise(probe))
        return true;
    if (!number_value(&group, &index->values, q, probe))
        return false;
    bool known = group < q->endings.count;
    *endings = index->endings + (known ? index->first[group] : 0);
    *count = known ? index->first[group + 1] - index->first[group] : 0;
    return true;
}

/* The endings in which to evaluate the query: the candidates that meet its `given`, if any. */
static bool select_endings(const pb_state **endings, size_t *count, pb_inquiry *q,
                           const pb_query_code *code)
{
    pb_machine *m = q->machine;
    if (!find_candidates(endings, count, q, code, &q->indexes[code - m->program->queries.items]))
        return false;
    if (!code->given)
        return true;
    q->selected.count = 0;
    for (size_t i = 0; i < *count; i++) {
        pb_value value;
        bool holds;
        if (!evaluate(&value, q, code, code->given, (*endings)[i]) ||
            !pb_truth(&holds, &m->calc, value) ||
            (holds && !PB_PUSH(q->selected, (*endings)[i], context_of(q))))
            return false;
    }
    *endings = q->selected.items;
    *count = q->selected.count;
    if (*count || code->kind == PB_ASK_SUPPORT)
        return true;
    m->next = code->ask;
    q->loaded = PB_NO_STATE;
    return PB_COMPLAIN(&m->calc,
                       "the condition after `given` is never true, so this query has no value");
}

/* The parts of a pb_query while they are gathered: numbers, and the fractions that go with them. */
typedef struct {
    PB_VECTOR(uint32_t) numbers;
    PB_VECTOR(fmpq) fractions;
} sparse_vector;

static fmpq *add_entry(sparse_vector *vector, uint32_t number, pb_context *ctx)
{
    if (!PB_PUSH(vector->numbers, number, ctx) || !PB_PUSH(vector->fractions, ((fmpq){0, 1}), ctx))
        return NULL;
    return &vector->fractions.items[vector->fractions.count - 1];
}

static void drop_if_zero(sparse_vector *vector)
{
    if (fmpq_is_zero(&vector->fractions.items[vector->fractions.count - 1]))
        vector->numbers.count = --vector->fractions.count;
}

static void clear_vector(sparse_vector *vector, pb_context *ctx)
{
    for (size_t i = 0; i < vector->fractions.count; i++)
        fmpq_clear(&vector->fractions.items[i]);
    pb_free(vector->fractions.items, ctx);
    pb_free(vector->numbers.items, ctx);
}

/* With `given`, zeros stay, so that the vector lists every ending that counts. */
static bool find_values(sparse_vector *values, pb_inquiry *q, const pb_query_code *code)
{
    pb_calculator *calc = &q->machine->calc;
    const pb_state *endings;
    size_t count;
    if (!select_endings(&endings, &count, q, code))
        return false;
    for (size_t i = 0; i < count; i++) {
        pb_value value;
        bool holds;
        if (!evaluate(&value, q, code, code->value, endings[i]))
            return false;
        if (code->node->builtin->detail == PB_PROBABILITY) {
            if (!pb_truth(&holds, calc, value))
                return false;
            value = pb_small(holds);
        }
        fmpq *entry = add_entry(values, endings[i], context_of(q));
        if (!entry || !pb_exact_number(entry, calc, value))
            return false;
        if (!code->given)
            drop_if_zero(values);
    }
    return true;
}

static bool find_factors(sparse_vector *factors, pb_inquiry *q, const pb_query_code *code)
{
    pb_machine *m = q->machine;
    pb_value nothing;
    pb_drop_increments(m, 0);
    /* Any ending will do: what the factors read is the same in all. */
    if (!code->factors || !q->endings.count)
        return true;
    pb_state ending = code->given ? q->selected.items[0] : q->endings.items[0];
    if (!evaluate(&nothing, q, code, code->factors, ending))
        return false;
    pb_sort_increments(m->increments.items, m->increments.count);
    for (size_t i = 0; i < m->increments.count;) {
        uint32_t cell = m->increments.items[i].cell;
        fmpq *factor = add_entry(factors, cell, context_of(q));
        if (!factor)
            return false;
        for (; i < m->increments.count && m->increments.items[i].cell == cell; i++)
            fmpq_add(factor, factor, &m->increments.items[i].amount);
        drop_if_zero(factors);
    }
    return true;
}

static bool next_quantity(pb_term *term, pb_inquiry *q)
{
    return pb_formula_quantity(term, q->machine->calc.formula, q->quantities++, context_of(q));
}

static bool ask(pb_term *term, pb_inquiry *q, const pb_query_code *code, pb_statistic statistic,
                const sparse_vector *values, const sparse_vector *factors)
{
    pb_context *ctx = context_of(q);
    pb_query query = {.statistic = statistic,
                      .goal = code->node->builtin->goal,
                      .ending_count = values->numbers.count,
                      .endings = values->numbers.items,
                      .values = values->fractions.items,
                      .factor_count = factors->numbers.count,
                      .cells = factors->numbers.items,
                      .factors = factors->fractions.items,
                      .origin = code->ask};
    if (q->asker.ask(q->asker.self, &query, ctx))
        return next_quantity(term, q);
    if (ctx->failure == PB_NO_ANSWER) {
        q->machine->next = code->ask;
        q->loaded = PB_NO_STATE;
        pb_complain(&q->machine->calc, PB_NO_ANSWER, "%s", ctx->message);
        pb_recover(ctx, PB_NO_ANSWER);
    }
    return false;
}

/* A query with `given` is a formula in plain ones. Once a failure is recorded, terms are 0. */
typedef struct {
    pb_inquiry *inquiry;
    const pb_query_code *code;
    const sparse_vector *values, *factors;
    bool ok;
} conditional;

/* Asks about v^power + shift in the endings that count, 0 in the others, plus the increments. */
static pb_term ask_part(conditional *c, pb_statistic statistic, slong power, slong shift)
{
    pb_context *ctx = context_of(c->inquiry);
    sparse_vector part = {0}, none = {0};
    for (size_t i = 0; c->ok && i < c->values->numbers.count; i++) {
        fmpq *entry = add_entry(&part, c->values->numbers.items[i], ctx);
        c->ok = entry != NULL;
        if (entry) {
            fmpq_pow_si(entry, &c->values->fractions.items[i], power);
            fmpq_add_si(entry, entry, shift);
            drop_if_zero(&part);
        }
    }
    pb_term term = 0;
    c->ok = c->ok && ask(&term, c->inquiry, c->code, statistic, &part, power ? c->factors : &none);
    clear_vector(&part, ctx);
    return term;
}

static pb_term combine(conditional *c, pb_term left, pb_operator operation, pb_term right)
{
    pb_term term = 0;
    c->ok = c->ok && pb_formula_combine(&term, c->inquiry->machine->calc.formula, operation, left,
                                        right, context_of(c->inquiry));
    return term;
}

/* Increments count in every run, whichever way it ends. So with X for the value and B for the
 * condition, E[X | B] = E[X] + Cov(X, B) / P(B), and 4 Cov(X, B) = Var(X + B) - Var(X - B). */
static pb_term mean_with_increments(conditional *c, pb_term chance)
{
    pb_term mean = ask_part(c, PB_EXPECTATION, 1, 0);
    pb_term above = ask_part(c, PB_VARIANCE, 1, 1), below = ask_part(c, PB_VARIANCE, 1, -1);
    pb_term twice = combine(c, chance, PB_ADD, chance);
    pb_term four_times = combine(c, twice, PB_ADD, twice);
    pb_term difference = combine(c, above, PB_SUBTRACT, below);
    return combine(c, mean, PB_ADD, combine(c, difference, PB_DIVIDE, four_times));
}

static pb_term ask_given(conditional *c, pb_statistic statistic)
{
    pb_term chance = ask_part(c, PB_PROBABILITY, 0, 0);
    if (c->factors->numbers.count)
        return mean_with_increments(c, chance);
    pb_term sum = ask_part(c, statistic == PB_VARIANCE ? PB_EXPECTATION : statistic, 1, 0);
    pb_term mean = combine(c, sum, PB_DIVIDE, chance);
    if (statistic != PB_VARIANCE)
        return mean;
    pb_term squares = combine(c, ask_part(c, PB_EXPECTATION, 2, 0), PB_DIVIDE, chance);
    return combine(c, squares, PB_SUBTRACT, combine(c, mean, PB_MULTIPLY, mean));
}

/* Of a piece that the query itself might never have come to. */
static bool forget_fault(pb_machine *m)
{
    m->calc.fault = PB_NO_FAILURE;
    return true;
}

/* Leaves the spans empty if the query cannot be put so. The plain way then reports any error. */
static bool build_spans(pb_spans *spans, pb_inquiry *q, const pb_query_code *code)
{
    bool ok = true;
    for (size_t i = 0; ok && i < q->endings.count; i++) {
        pb_value passes, key = 0;
        ok = evaluate(&passes, q, code, code->range.filter, q->endings.items[i]) &&
             (!passes || (run_piece(&key, q->machine, code->range.key) && pb_is_short(key) &&
                          pb_spans_add(spans, key, q->endings.items[i], context_of(q))));
    }
    ok = ok && spans->endings.count && pb_spans_sort(spans, context_of(q));
    for (size_t group = 0; ok && group < spans->count; group++) {
        sparse_vector values = {0}, none = {0};
        for (size_t i = spans->first[group]; ok && i < spans->first[group + 1]; i++) {
            fmpq *entry = add_entry(&values, spans->endings.items[i].ending, context_of(q));
            ok = entry != NULL;
            if (ok)
                fmpq_one(entry);
        }
        ok = ok && ask(pb_spans_leaf(spans, group), q, code, PB_PROBABILITY, &values, &none);
        clear_vector(&values, context_of(q));
    }
    if (!ok)
        pb_spans_clear(spans, context_of(q));
    return !pb_failed(context_of(q)) && (ok || forget_fault(q->machine));
}

/* `term` is set only if `is_summed` is. What may be certain or impossible is left to the source. */
static bool sum_range(bool *is_summed, pb_term *term, pb_inquiry *q, const pb_query_code *code)
{
    enum { PLAIN_ASKS = 6 };
    pb_machine *m = q->machine;
    pb_ending_index *index = &q->indexes[code - m->program->queries.items];
    pb_spans *spans = &index->spans;
    *is_summed = false;
    if (!code->range.key || !q->asker.adds_up || index->asks++ < PLAIN_ASKS)
        return true;
    if (index->asks == PLAIN_ASKS + 1 && !build_spans(spans, q, code))
        return false;
    size_t ends[2] = {0, spans->count};
    for (size_t i = 0; spans->count && i < 2; i++) {
        pb_value bound;
        if (!code->range.bounds[i])
            continue;
        if (!run_piece(&bound, m, code->range.bounds[i]) || !pb_is_short(bound))
            return !pb_failed(context_of(q)) && forget_fault(m);
        ends[i] = pb_spans_below(spans, bound, code->range.is_strict[i] != (i == 1));
    }
    if (!spans->count)
        return true;
    *is_summed = true;
    sparse_vector none = {0};
    if (ends[0] >= ends[1])
        return ask(term, q, code, PB_PROBABILITY, &none, &none);
    if (ends[1] - ends[0] < spans->count)
        return pb_spans_sum(term, spans, ends[0], ends[1], m->calc.formula, context_of(q));
    *term = spans->whole;
    if (!spans->has_whole) {
        sparse_vector values = {0};
        spans->has_whole =
            find_values(&values, q, code) && ask(term, q, code, PB_PROBABILITY, &values, &none);
        spans->whole = *term;
        clear_vector(&values, context_of(q));
    }
    return spans->has_whole;
}

static bool ask_statistic(pb_term *term, pb_inquiry *q, const pb_query_code *code)
{
    pb_statistic statistic = (pb_statistic)code->node->builtin->detail;
    bool is_summed;
    if (!sum_range(&is_summed, term, q, code) || is_summed)
        return is_summed && !pb_failed(context_of(q)) && !q->machine->calc.fault;
    sparse_vector values = {0}, factors = {0};
    bool ok = find_values(&values, q, code) && find_factors(&factors, q, code);
    if (ok && code->given) {
        conditional c = {q, code, &values, &factors, true};
        *term = ask_given(&c, statistic);
        ok = c.ok;
    } else {
        ok = ok && ask(term, q, code, statistic, &values, &factors);
    }
    clear_vector(&values, context_of(q));
    clear_vector(&factors, context_of(q));
    return ok;
}

static bool match_statistic(pb_term *term, pb_inquiry *q, const pb_query_code *code)
{
    pb_query_description query = {q->run->program, code, q->machine->registers, &q->machine->calc};
    size_t quantity;
    return q->asker.match(&quantity, q->asker.self, &query, context_of(q)) &&
           pb_formula_quantity(term, q->machine->calc.formula, quantity, context_of(q));
}

static pb_object *find_support(pb_inquiry *q, const pb_query_code *code)
{
    pb_machine *m = q->machine;
    pb_keys values = {0};
    const pb_state *endings = NULL;
    size_t count = 0;
    bool ok = q->asker.support ? q->asker.support(&values, q->asker.self, m, code)
                               : select_endings(&endings, &count, q, code);
    for (size_t i = 0; ok && i < count; i++) {
        pb_value value;
        uint32_t number;
        ok = evaluate(&value, q, code, code->value, endings[i]) &&
             number_value(&number, &values, q, value);
    }
    pb_object *list = ok ? pb_new_array(m, (double)pb_keys_count(&values)) : NULL;
    for (size_t i = 0; ok && list && i < pb_keys_count(&values); i++) {
        const uint8_t *at = pb_keys_get(&values, i).bytes;
        pb_value value;
        ok = pb_unpack_value(&value, &m->calc, &at);
        pb_append_item(list, value);
    }
    pb_keys_clear(&values, context_of(q));
    return ok && list && pb_check_dimension_limit(m, list) && pb_sort(&m->calc, list) ? list : NULL;
}

static bool find_common_value(pb_value *result, pb_inquiry *q, const pb_query_code *code)
{
    pb_machine *m = q->machine;
    const pb_object *values = find_support(q, code);
    if (!values)
        return false;
    m->next = code->ask;
    q->loaded = PB_NO_STATE;
    if (values->count != 1)
        return PB_COMPLAIN(&m->calc, "%s, so the output can use it only inside a query",
                           values->count ? "this depends on chance" : "no run ends with this");
    *result = pb_retain(values->items[0]);
    pb_release(&m->calc.heap, pb_object_value(values));
    return true;
}

static bool find_result(pb_value *result, pb_inquiry *q, size_t number)
{
    pb_calculator *calc = &q->machine->calc;
    const pb_query_code *code = &q->run->program->queries.items[number];
    if (code->kind == PB_ASK_COMMON_VALUE)
        return find_common_value(result, q, code);
    if (code->kind == PB_ASK_SUPPORT) {
        const pb_object *support = find_support(q, code);
        *result = support ? pb_object_value(support) : 0;
        return support != NULL;
    }
    pb_term term;
    return (q->asker.statistic ? q->asker.statistic(&term, q->asker.self, q->machine, code)
            : q->asker.match   ? match_statistic(&term, q, code)
                               : ask_statistic(&term, q, code)) &&
           pb_term_value(result, calc, term);
}

bool pb_answer_query(pb_inquiry *inquiry)
{
    pb_machine *m = inquiry->machine;
    const pb_instruction *in = pb_next_instruction(m);
    pb_value result;
    m->calc.in_query = true;
    if ((!inquiry->indexes && !list_endings(inquiry)) ||
        !find_result(&result, inquiry, (size_t)in->detail))
        return false;
    m->calc.in_query = false;
    inquiry->loaded = PB_NO_STATE;
    if (m->calc.journal && !pb_enter_value(&result, &m->calc))
        return false;
    pb_set_register(m, in->out, result);
    m->next = in->jump;
    return pb_machine_spend(m);
}

void pb_inquiry_clear(pb_inquiry *inquiry)
{
    pb_context *ctx = context_of(inquiry);
    for (size_t i = 0; inquiry->indexes && i < inquiry->run->program->queries.count; i++) {
        pb_keys_clear(&inquiry->indexes[i].values, ctx);
        pb_spans_clear(&inquiry->indexes[i].spans, ctx);
        pb_free(inquiry->indexes[i].first, ctx);
        pb_free(inquiry->indexes[i].endings, ctx);
    }
    pb_free(inquiry->indexes, ctx);
    pb_free(inquiry->endings.items, ctx);
    pb_free(inquiry->selected.items, ctx);
    pb_free(inquiry->packed.items, ctx);
}
