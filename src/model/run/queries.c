#include "model/run/queries.h"

enum { ENDING_STEPS = 8, SPEND_INTERVAL = 1 << 20 };

typedef PB_VECTOR(fmpq) fraction_list;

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
    for (size_t i = 0; i < pb_list_count(program, code->reads); i++) {
        pb_register reg = pb_list_items(program, code->reads)[i];
        if (m->registers[reg] == PB_UNSET) {
            m->next = code->value - 1;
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

/* Such an array does not pack like the equal one of plain numbers. */
static bool holds_answer(const pb_object *array)
{
    for (size_t i = 0; array->holds_objects && i < array->count; i++) {
        pb_value item = array->items[i];
        if (pb_is_answer(item) || (pb_is_array(item) && holds_answer(pb_object_of(item))))
            return true;
    }
    return false;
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
    if (pb_is_array(probe) && holds_answer(pb_object_of(probe)))
        return true;
    if (!number_value(&group, &index->values, q, probe))
        return false;
    bool known = group < q->endings.count;
    *endings = index->endings + (known ? index->first[group] : 0);
    *count = known ? index->first[group + 1] - index->first[group] : 0;
    return true;
}

static void clear_fractions(fraction_list *list, pb_context *ctx)
{
    for (size_t i = 0; i < list->count; i++)
        fmpq_clear(&list->items[i]);
    pb_free(list->items, ctx);
}

/* The parts of a pb_query while they are gathered: numbers, and the fractions that go with them. */
typedef struct {
    PB_VECTOR(uint32_t) numbers;
    fraction_list fractions;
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

static bool find_values(sparse_vector *values, pb_inquiry *q, const pb_query_code *code,
                        pb_ending_index *index)
{
    pb_calculator *calc = &q->machine->calc;
    const pb_state *endings;
    size_t count;
    if (!find_candidates(&endings, &count, q, code, index))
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
        drop_if_zero(values);
    }
    return true;
}

static bool find_factors(sparse_vector *factors, pb_inquiry *q, const pb_query_code *code)
{
    pb_machine *m = q->machine;
    pb_value nothing;
    pb_drop_gains(m, 0);
    /* Any ending will do: what the factors read is the same in all. */
    if (!code->factors || !q->endings.count)
        return true;
    if (!evaluate(&nothing, q, code, code->factors, q->endings.items[0]))
        return false;
    pb_sort_gains(m->gains.items, m->gains.count);
    for (size_t i = 0; i < m->gains.count;) {
        uint32_t cell = m->gains.items[i].cell;
        fmpq *factor = add_entry(factors, cell, context_of(q));
        if (!factor)
            return false;
        for (; i < m->gains.count && m->gains.items[i].cell == cell; i++)
            fmpq_add(factor, factor, &m->gains.items[i].amount);
        drop_if_zero(factors);
    }
    return true;
}

static bool ask(pb_inquiry *q, const pb_query_code *code, const pb_query *query)
{
    pb_context *ctx = context_of(q);
    if (q->asker.ask(q->asker.self, query, ctx))
        return true;
    if (ctx->failure == PB_NO_ANSWER) {
        q->machine->next = code->value - 1;
        q->loaded = PB_NO_STATE;
        pb_complain(&q->machine->calc, PB_NO_ANSWER, "%s", ctx->message);
        pb_recover(ctx, PB_NO_ANSWER);
    }
    return false;
}

static bool ask_statistic(pb_inquiry *q, const pb_query_code *code, pb_ending_index *index)
{
    sparse_vector values = {0}, factors = {0};
    bool ok = find_values(&values, q, code, index) && find_factors(&factors, q, code);
    pb_query query = {.statistic = (pb_statistic)code->node->builtin->detail,
                      .goal = code->node->builtin->goal,
                      .ending_count = values.numbers.count,
                      .endings = values.numbers.items,
                      .values = values.fractions.items,
                      .factor_count = factors.numbers.count,
                      .cells = factors.numbers.items,
                      .factors = factors.fractions.items};
    ok = ok && ask(q, code, &query);
    pb_free(values.numbers.items, context_of(q));
    pb_free(factors.numbers.items, context_of(q));
    clear_fractions(&values.fractions, context_of(q));
    clear_fractions(&factors.fractions, context_of(q));
    return ok;
}

static pb_object *find_support(pb_inquiry *q, const pb_query_code *code)
{
    pb_machine *m = q->machine;
    pb_keys values = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < q->endings.count; i++) {
        pb_value value;
        uint32_t number;
        ok = evaluate(&value, q, code, code->value, q->endings.items[i]) &&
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
    m->next = code->value - 1;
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
    return (!q->run->explored || ask_statistic(q, code, &q->indexes[number])) &&
           pb_formula_quantity(&term, calc->formula, q->quantities++, context_of(q)) &&
           pb_answer_value(result, calc, term);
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
    pb_set_register(m, in->out, result);
    m->next = in->jump;
    return pb_machine_spend(m);
}

void pb_inquiry_clear(pb_inquiry *inquiry)
{
    pb_context *ctx = context_of(inquiry);
    for (size_t i = 0; inquiry->indexes && i < inquiry->run->program->queries.count; i++) {
        pb_keys_clear(&inquiry->indexes[i].values, ctx);
        pb_free(inquiry->indexes[i].first, ctx);
        pb_free(inquiry->indexes[i].endings, ctx);
    }
    pb_free(inquiry->indexes, ctx);
    pb_free(inquiry->endings.items, ctx);
    pb_free(inquiry->packed.items, ctx);
}
