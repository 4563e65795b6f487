/* The rules that only a run can test. */
#include <inttypes.h>

#include "model/run/machine.h"

static const pb_node *origin(const pb_machine *m)
{
    return m->program->origins.items[m->next];
}

static void add_sums(pb_text *out, const pb_machine *m, const pb_node *node)
{
    if (pb_calls(node, PB_BUILTIN_SUM_OVER_CASES, 0))
        pb_text_format(out, "%s the sum of %.*s has reached %s", out->length ? "," : ":",
                       PB_SPELLING(&m->program->tree.script, node->child[0]->span),
                       pb_show_number(&m->reader->sums[node->detail]).text);
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i])
            add_sums(out, m, node->child[i]);
}

/* What the values of the claim's variables do not show. */
static void add_reason(pb_text *out, pb_machine *m)
{
    if (pb_tests_graph(origin(m))) {
        const pb_instruction *test = pb_next_instruction(m);
        while (test->operation != PB_OP_TEST_GRAPH)
            test--;
        pb_text_add(out, ": ");
        pb_explain_graph(out, m, test);
    } else if (m->reader) {
        add_sums(out, m, origin(m));
    }
}

static bool break_claim(pb_machine *m, bool of_input)
{
    const pb_script *script = &m->program->tree.script;
    pb_text claim = pb_text_empty(m->calc.heap.ctx), reason = pb_text_empty(m->calc.heap.ctx);
    pb_script_quote(&claim, script, origin(m)->span);
    add_reason(&reason, m);
    if (of_input)
        pb_complain(&m->calc, PB_BAD_INPUT, "%s breaks the requirement %s%s", m->reader->name,
                    pb_text_string(&claim), pb_text_string(&reason));
    else
        pb_complain(&m->calc, PB_BAD_MODEL, "the assertion %s fails%s%s", pb_text_string(&claim),
                    m->phase == PB_PHASE_PROCESS ? " in some run" : "", pb_text_string(&reason));
    pb_text_clear(&claim);
    pb_text_clear(&reason);
    return false;
}

static bool check_unpacking(pb_machine *m, pb_value list, int64_t names)
{
    if (!pb_is_array(list))
        return pb_refuse_value(&m->calc, list, "a list to unpack");
    size_t count = pb_object_of(list)->count;
    return (int64_t)count == names ||
           PB_COMPLAIN(&m->calc, "a list of %zu item%s cannot be unpacked into %" PRId64 " names",
                       count, count == 1 ? "" : "s", names);
}

static bool check_sample(pb_machine *m, pb_value items, pb_value wanted)
{
    const pb_object *array = pb_array_in(m, items);
    if (!array)
        return false;
    return (pb_is_small(wanted) && wanted >= 0 && pb_small_of(wanted) <= array->count) ||
           PB_COMPLAIN(&m->calc, "a sample of %s cannot be drawn from %u item%s",
                       pb_show(wanted).text, array->count, array->count == 1 ? "" : "s");
}

static bool check_quantile(pb_machine *m, pb_value level, bool is_found)
{
    bool is_low, is_high;
    if (!pb_test_order(&is_low, &m->calc, level, 0, PB_LESS) ||
        !pb_test_order(&is_high, &m->calc, level, pb_small(1), PB_GREATER))
        return false;
    if (is_low || is_high)
        return PB_COMPLAIN(&m->calc, "the level of a quantile must be in 0..1, not %s",
                           pb_show(level).text);
    return is_found ||
           PB_COMPLAIN(&m->calc,
                       "this quantile has no value: too few runs end, or meet its `given`");
}

/* The first items stand for the rest, and an empty array may have any further dimensions. */
static bool check_dimensions(pb_machine *m, pb_value value, int64_t kept, bool exact)
{
    int64_t given = 0;
    for (; pb_is_array(value) && pb_object_of(value)->count; given++)
        value = pb_object_of(value)->items[0];
    bool open = pb_is_array(value);
    given += open;
    if (given < kept ? open : given == kept || !exact)
        return true;
    return PB_COMPLAIN(
        &m->calc, "%.*s cannot change its number of dimensions, from %s%" PRId64 " to %" PRId64,
        PB_SPELLING(&m->program->tree.script, origin(m)->span), exact ? "" : "at least ", kept,
        given);
}

static bool check_turns(pb_machine *m, pb_value turns)
{
    int64_t count;
    return pb_is_integer(turns) || pb_small_integer(&count, &m->calc, turns, "the number of turns");
}

bool pb_execute_check(pb_machine *m, const pb_instruction *in)
{
    pb_value x = m->registers[in->x], y = m->registers[in->y];
    const pb_script *script = &m->program->tree.script;
    switch ((pb_check)in->detail) {
    case PB_CHECK_ASSERTION:
        return break_claim(m, false);
    case PB_CHECK_REQUIREMENT:
        return !m->reader || m->reader->unchecked || break_claim(m, true);
    case PB_CHECK_RETURNED:
        return x != PB_UNSET || PB_COMPLAIN(&m->calc, "%.*s returns no value here",
                                            PB_SPELLING(script, origin(m)->name));
    case PB_CHECK_FOUND:
        return x != PB_UNSET || PB_COMPLAIN(&m->calc, "%.*s of an empty sequence",
                                            PB_SPELLING(script, origin(m)->name));
    case PB_CHECK_TURNS:
        return check_turns(m, x);
    case PB_CHECK_UNPACKING:
        return check_unpacking(m, x, pb_small_of(y));
    case PB_CHECK_QUANTILE:
        return check_quantile(m, m->registers[in->x], m->registers[in->y] != 0);
    case PB_CHECK_SAMPLE:
        return check_sample(m, x, y);
    case PB_CHECK_DIMENSIONS:
    case PB_CHECK_IF_USED:
        return check_dimensions(m, x, pb_small_of(y), true);
    case PB_CHECK_ARRAY:
        return check_dimensions(m, x, 1, false);
    }
    return true;
}
