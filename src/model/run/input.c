/* The instructions of `read`, as requests to the reader. */
#include "model/limits.h"
#include "model/run/machine.h"

static bool read_number(pb_machine *m, const pb_instruction *in, pb_request *request)
{
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    int64_t integer;
    if (pb_is_small(x | y) && m->reader->methods->integer &&
        m->reader->methods->integer(&integer, m->reader, request, pb_small_of(x), pb_small_of(y))) {
        pb_set_register(m, in->out, pb_small(integer));
        return true;
    }
    fmpq_t low, high, number;
    fmpq_init(low);
    fmpq_init(high);
    fmpq_init(number);
    bool bounded = in->x != 0;
    bool ok = !bounded || (pb_exact_number(low, &m->calc, m->registers[in->x]) &&
                           pb_exact_number(high, &m->calc, m->registers[in->y]));
    pb_request numeric = *request;
    numeric.low = bounded ? low : NULL;
    numeric.high = bounded ? high : NULL;
    bool is_whole = bounded && fmpz_is_one(fmpq_denref(low)) && fmpz_is_one(fmpq_denref(high));
    numeric.decimal = request->item->places || request->item->is_double ||
                      (!is_whole && !request->item->states_places);
    pb_value value;
    ok = ok && m->reader->methods->number(number, m->reader, &numeric, m->calc.heap.ctx) &&
         pb_number_value(&value, &m->calc.heap, number);
    if (ok)
        pb_set_register(m, in->out, value);
    fmpq_clear(low);
    fmpq_clear(high);
    fmpq_clear(number);
    return ok;
}

static bool read_word(pb_machine *m, const pb_instruction *in, const pb_request *request)
{
    pb_context *ctx = m->calc.heap.ctx;
    int64_t length = PB_ANY_LENGTH;
    pb_word word = {0};
    bool ok =
        (!in->x || pb_small_integer(&length, &m->calc, m->registers[in->x], "a word's length")) &&
        m->reader->methods->word(&word, m->reader, request, length, ctx);
    pb_object *array = ok ? pb_new_array(m, (double)word.count) : NULL;
    for (size_t i = 0; array && i < word.count; i++)
        pb_append_item(array, pb_small(word.items[i]));
    pb_free(word.items, ctx);
    return array && pb_finish_array(m, in, array);
}

static bool read_item(pb_machine *m, const pb_instruction *in)
{
    enum { READ_COST = 32 };
    int64_t indices[PB_MAX_DIMENSIONS], count;
    pb_request request = {.script = &m->program->tree.script,
                          .item = &m->program->items.items[in->detail],
                          .item_number = (size_t)in->detail,
                          .indices = indices,
                          .index_count = pb_operand_count(m, in)};
    m->calc.steps += READ_COST;
    for (size_t i = 0; i < request.index_count; i++)
        if (!pb_small_integer(&indices[i], &m->calc, pb_operand(m, in, i), "an index"))
            return false;
    switch (in->operation) {
    case PB_OP_READ_ARRAY:
        return pb_small_integer(&count, &m->calc, m->registers[in->x], "an array's length") &&
               m->reader->methods->array(m->reader, &request, (size_t)count,
                                         (size_t)pb_small_of(m->registers[in->y]),
                                         m->calc.heap.ctx);
    case PB_OP_READ_NUMBER:
        return read_number(m, in, &request);
    case PB_OP_READ_WORD:
        return read_word(m, in, &request);
    default:
        return m->reader->methods->literal(m->reader, &request, m->calc.heap.ctx);
    }
}

static bool sum_over_cases(pb_machine *m, const pb_instruction *in)
{
    fmpq *sum = &m->reader->sums[in->detail];
    fmpq_t term;
    fmpq_init(term);
    pb_value value;
    bool ok = pb_exact_number(term, &m->calc, m->registers[in->x]) &&
              pb_check_bits(&m->calc, (double)(fmpq_height_bits(sum) + fmpq_height_bits(term)));
    if (ok)
        fmpq_add(sum, sum, term);
    m->calc.steps += fmpq_height_bits(sum) / 8;
    m->sum_changes += !fmpq_is_zero(term);
    fmpq_clear(term);
    if (!ok || !pb_number_value(&value, &m->calc.heap, sum))
        return false;
    pb_set_register(m, in->out, value);
    return true;
}

static bool keep(pb_machine *m, pb_value value)
{
    pb_freeze(value);
    return PB_PUSH(m->input, value, m->calc.heap.ctx);
}

bool pb_execute_read(pb_machine *m, const pb_instruction *in)
{
    if (!m->reader) {
        if (in->out)
            pb_set_register(m, in->out, *m->next_input++);
        return true;
    }
    const pb_reader_methods *methods = m->reader->methods;
    switch (in->operation) {
    case PB_OP_READ_LINE_END:
        return methods->line_end(m->reader, m->calc.heap.ctx);
    case PB_OP_READ_TRIAL:
        methods->trial(m->reader);
        return true;
    case PB_OP_READ_VERDICT:
        return methods->verdict(m->reader, m->calc.heap.ctx);
    default:
        return (in->operation == PB_OP_SUM_OVER_CASES ? sum_over_cases : read_item)(m, in) &&
               (!in->out || !m->program->prelude_has_scalars || keep(m, m->registers[in->out]));
    }
}
