/* Visits each decision of the chain, and writes down what is seen there and what can be done. */
#include <inttypes.h>
#include <stdlib.h>

#include "strategy/phases.h"

enum { MOST_SPREAD_ITEMS = 8, RECENT_NAMES = 256 };

/* The name of an option that is a small integer, since most decisions repeat the same few. */
typedef struct {
    bool is_set;
    uint32_t instruction;
    pb_value value;
    pb_phrase name;
} recent_name;

typedef struct {
    pb_strategy *strategy;
    pb_decision_viewer viewer;
    pb_keys shapes, gains; /* number the tables and the gains */
    pb_bytes key;
    pb_text text;
    fmpq *gain;
    pb_context *ctx;
    recent_name recent[RECENT_NAMES];
} gatherer;

static bool number_key(uint32_t *number, pb_keys *keys, gatherer *g)
{
    pb_key key = {g->key.items, g->key.count};
    g->key.count = 0;
    return pb_keys_intern(number, keys, key, pb_key_hash(key), g->ctx);
}

/* A short array of fixed bounds gets a column for each item. */
static const pb_object *spread_array(const gatherer *g, pb_register reg)
{
    const pb_machine *m = &g->viewer.machine;
    const pb_object *array =
        pb_is_array(m->registers[reg]) ? pb_object_of(m->registers[reg]) : NULL;
    return array && array->count <= MOST_SPREAD_ITEMS && pb_keeps_bounds(m->program, reg) ? array
                                                                                          : NULL;
}

static bool add_columns(pb_decision_table *table, gatherer *g, pb_register reg)
{
    const pb_program *program = g->viewer.run->program;
    pb_variable_description variable = pb_model_variable(program, reg);
    const pb_object *array = spread_array(g, reg);
    for (size_t i = 0; i < (array ? array->count : 1); i++) {
        if (variable.kind == PB_VARIABLE_REPEAT_COUNTER)
            pb_text_format(&g->text, "turns left (line %zu)",
                           pb_script_line(pb_model_script(program), variable.span));
        else
            pb_describe_register(&g->text, program, reg);
        if (array)
            pb_text_format(&g->text, "[%" PRId64 "]", array->low + (int64_t)i);
        pb_phrase name;
        if (!pb_make_phrase(&name, g->strategy, &g->text) ||
            !PB_PUSH(table->columns, name, g->ctx) ||
            !PB_PUSH(table->is_named, variable.kind != PB_VARIABLE_NONE, g->ctx))
            return false;
    }
    return true;
}

static pb_decision_table *find_table(gatherer *g)
{
    size_t count;
    const pb_register *live = pb_decision_registers(&count, &g->viewer);
    bool ok = pb_pack_word(&g->key, g->viewer.instruction, g->ctx);
    for (size_t i = 0; ok && i < count; i++) {
        const pb_object *array = spread_array(g, live[i]);
        ok = pb_pack_word(&g->key, array ? array->count + 1 : 0, g->ctx) &&
             (!array || pb_pack_word(&g->key, pb_fold_sign(array->low), g->ctx));
    }
    uint32_t number;
    if (!ok || !number_key(&number, &g->shapes, g))
        return NULL;
    if (number < g->strategy->tables.count)
        return g->strategy->tables.items + number;
    ok = PB_PUSH(g->strategy->tables, ((pb_decision_table){.instruction = g->viewer.instruction}),
                 g->ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_holds_options(&g->viewer, live[i]) ||
             add_columns(g->strategy->tables.items + number, g, live[i]);
    return ok ? g->strategy->tables.items + number : NULL;
}

static bool add_cell(pb_decision_table *table, gatherer *g, pb_value value, bool is_word)
{
    pb_phrase phrase;
    if (pb_is_small(value))
        return PB_PUSH(table->cells, value, g->ctx);
    pb_write_value(&g->text, value, is_word);
    return pb_make_phrase(&phrase, g->strategy, &g->text) &&
           PB_PUSH(table->cells, 2 * (pb_cell)phrase + 1, g->ctx);
}

static bool add_cells(pb_decision_table *table, gatherer *g)
{
    const pb_machine *m = &g->viewer.machine;
    size_t count;
    const pb_register *live = pb_decision_registers(&count, &g->viewer);
    bool ok = true;
    for (const pb_register *reg = live; ok && reg < live + count; reg++) {
        const pb_object *array = spread_array(g, *reg);
        for (size_t i = 0; array && ok && i < array->count; i++)
            ok = add_cell(table, g, array->items[i], false);
        if (!array && !pb_holds_options(&g->viewer, *reg))
            ok = add_cell(table, g, m->registers[*reg], pb_holds_word(m->program, *reg));
    }
    return ok;
}

static void add_up(fmpq_t gain, const pb_query *query, const pb_machine *m)
{
    fmpq_zero(gain);
    for (size_t i = 0; i < m->increments.count; i++) {
        const fmpq *factor = pb_query_factor(query, m->increments.items[i].cell);
        if (factor)
            fmpq_addmul(gain, factor, &m->increments.items[i].amount);
    }
}

/* Of the increments that the machine has made. */
static bool find_gain(uint32_t *number, gatherer *g)
{
    pb_strategy *strategy = g->strategy;
    add_up(g->gain, strategy->query, &g->viewer.machine);
    *number = 0;
    if (strategy->gains.count && fmpq_is_zero(g->gain))
        return true;
    if (!pb_pack_fraction(&g->key, g->gain, g->ctx) || !number_key(number, &g->gains, g))
        return false;
    if (*number == strategy->gains.count && PB_PUSH(strategy->gains, ((fmpq){0, 1}), g->ctx))
        fmpq_set(strategy->gains.items + *number, g->gain);
    return !pb_failed(g->ctx);
}

static bool name_option(pb_phrase *name, gatherer *g, size_t option)
{
    pb_value value = g->viewer.options.listed.items[option].value;
    uint32_t instruction = g->viewer.instruction;
    recent_name *recent =
        g->recent + ((uint64_t)value / 2 + 16 * (uint64_t)instruction) % RECENT_NAMES;
    if (!recent->is_set || recent->instruction != instruction || recent->value != value) {
        *recent = (recent_name){pb_is_small(value), instruction, .value = value};
        pb_write_option(&g->text, &g->viewer, option);
        if (!pb_make_phrase(&recent->name, g->strategy, &g->text))
            return false;
    }
    *name = recent->name;
    return true;
}

static bool add_decision(gatherer *g, pb_state state)
{
    pb_strategy *strategy = g->strategy;
    pb_decision_table *table = find_table(g);
    if (!table)
        return false;
    pb_decision decision = {state, (uint32_t)g->viewer.options.count, table->cells.count,
                            .first_move = strategy->moves.count};
    bool ok = add_cells(table, g);
    for (size_t option = 0; ok && option < decision.move_count; option++) {
        pb_move move = {0};
        ok = name_option(&move.name, g, option) &&
             pb_take_option(&move.target, &g->viewer, option) && find_gain(&move.gain, g) &&
             PB_PUSH(strategy->moves, move, g->ctx);
    }
    return ok && PB_PUSH(table->decisions, decision, g->ctx);
}

static int by_instruction(const void *left, const void *right)
{
    const pb_decision_table *one = left, *other = right;
    if (one->instruction != other->instruction)
        return one->instruction < other->instruction ? -1 : 1;
    return one->decisions.items->state < other->decisions.items->state ? -1 : 1;
}

bool pb_gather_decisions(pb_strategy *strategy, pb_filter *filter, pb_context *ctx)
{
    const pb_chain *chain = &strategy->run->exploration.chain;
    fmpq_t gain;
    fmpq_init(gain);
    gatherer g = {strategy, .text = pb_text_empty(ctx), .gain = gain, .ctx = ctx};
    bool ok = pb_decision_viewer_init(&g.viewer, strategy->run, ctx) &&
              find_gain(&strategy->start.gain, &g);
    for (pb_state state = 0; ok && state < pb_chain_size(chain); state++) {
        pb_state_kind kind = pb_chain_row(chain, state)->kind;
        bool is_listed = true;
        if (kind == PB_STATE_CHOOSE || kind == PB_STATE_OPPOSE)
            ok = pb_view_decision(&g.viewer, state) &&
                 (!filter || pb_filter_test(&is_listed, filter, &g.viewer)) &&
                 (!is_listed || add_decision(&g, state));
    }
    if (ok && strategy->tables.count)
        qsort(strategy->tables.items, strategy->tables.count, sizeof *strategy->tables.items,
              by_instruction);
    pb_decision_viewer_clear(&g.viewer);
    pb_keys_clear(&g.shapes, ctx);
    pb_keys_clear(&g.gains, ctx);
    pb_free(g.key.items, ctx);
    pb_text_clear(&g.text);
    fmpq_clear(g.gain);
    return ok;
}
