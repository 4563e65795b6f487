#include "cli/reports/strategy_report.h"

#include "number/rounding.h"

enum { MOST_ALIGNED_COLUMNS = 12 };

static void add_cell(pb_text *out, const pb_strategy *strategy, pb_cell cell)
{
    if (cell & 1)
        pb_text_add(out, pb_phrase_text(strategy, (pb_phrase)(cell / 2)));
    else
        pb_write_word(out, cell / 2);
}

static bool varies(const pb_decision_table *table, size_t column)
{
    const pb_strategy_rule *rules = table->rules.items;
    for (size_t i = 0; i < table->rules.count; i++)
        if (rules[i].low[column] != rules->low[column] ||
            rules[i].high[column] != rules->low[column])
            return true;
    return false;
}

static const char *column_name(const pb_strategy *strategy, const pb_decision_table *table,
                               size_t column)
{
    return pb_phrase_text(strategy, table->columns.items[column]);
}

static void write_heading(pb_text *out, const pb_strategy *strategy, const pb_decision_table *table,
                          const bool *is_shown)
{
    const pb_program *program = strategy->run->program;
    pb_span span = pb_model_span(program, table->instruction);
    pb_text_format(out, "\nline %zu: ", pb_script_line(pb_model_script(program), span));
    pb_script_quote(out, pb_model_script(program), span);
    const char *joiner = ", with ";
    for (size_t column = 0; column < table->columns.count; column++) {
        if (is_shown[column] || !table->is_named.items[column])
            continue;
        pb_text_format(out, "%s%s = ", joiner, column_name(strategy, table, column));
        add_cell(out, strategy, table->rules.items->low[column]);
        joiner = ", ";
    }
    pb_text_add(out, "\n");
}

/* The names of the columns if there is no rule. Those past the table's room share a cell. */
static void list_variables(pb_text *cells, const pb_strategy *strategy,
                           const pb_decision_table *table, const bool *is_shown,
                           const pb_strategy_rule *rule)
{
    size_t shown = 0;
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!is_shown[column])
            continue;
        pb_text_add(cells, !shown ? "" : shown < MOST_ALIGNED_COLUMNS ? "\t" : ", ");
        shown++;
        if (rule)
            add_cell(cells, strategy, rule->low[column]);
        else
            pb_text_add(cells, column_name(strategy, table, column));
        if (rule && rule->high[column] != rule->low[column]) {
            pb_text_add(cells, "..");
            add_cell(cells, strategy, rule->high[column]);
        }
    }
    pb_text_add(cells, shown ? "\t" : "");
}

static void list_moves(pb_text *cells, const pb_strategy *strategy, const pb_decision_table *table,
                       const pb_strategy_rule *rule)
{
    const pb_decision *example = rule->example;
    const pb_move *moves = strategy->moves.items + example->first_move;
    pb_text_format(cells, "%s\t", pb_phrase_text(strategy, example->verdict));
    for (uint32_t i = 0; i < example->move_count; i++)
        pb_text_format(cells, "%s%s: %s", i ? ", " : "", pb_phrase_text(strategy, moves[i].name),
                       pb_phrase_text(strategy, moves[i].value));
    const char *joiner = "\tat ";
    for (size_t column = 0; column < table->columns.count; column++) {
        if (rule->low[column] == rule->high[column])
            continue;
        pb_text_format(cells, "%s%s = ", joiner, column_name(strategy, table, column));
        add_cell(cells, strategy, table->cells.items[example->first_cell + column]);
        joiner = ", ";
    }
    pb_text_add(cells, "\n");
}

static void write_table(pb_text *out, const pb_strategy *strategy, const pb_decision_table *table)
{
    bool *is_shown = PB_NEW(bool, table->columns.count + 1, out->ctx);
    pb_text cells = pb_text_empty(out->ctx);
    for (size_t column = 0; is_shown && column < table->columns.count; column++)
        is_shown[column] = varies(table, column);
    if (is_shown) {
        write_heading(out, strategy, table, is_shown);
        list_variables(&cells, strategy, table, is_shown, NULL);
        pb_text_add(&cells, "best\tvalues\n");
    }
    for (size_t i = 0; is_shown && i < table->rules.count; i++) {
        list_variables(&cells, strategy, table, is_shown, table->rules.items + i);
        list_moves(&cells, strategy, table, table->rules.items + i);
    }
    out->failed |= !is_shown || cells.failed;
    if (!out->failed)
        pb_text_table(out, pb_text_string(&cells));
    pb_text_clear(&cells);
    pb_free(is_shown, out->ctx);
}

static pb_span query_span(const pb_strategy *strategy)
{
    return pb_model_span(strategy->run->program, strategy->query->origin);
}

void pb_write_strategy(pb_text *out, const pb_strategy *strategy)
{
    pb_script_quote(out, pb_model_script(strategy->run->program), query_span(strategy));
    pb_text_format(out, " = %s\n", pb_phrase_text(strategy, strategy->start.value));
    for (size_t i = 0; i < strategy->tables.count; i++)
        write_table(out, strategy, strategy->tables.items + i);
    if (!strategy->tables.count)
        pb_text_add(out, "\nNo decision meets the condition.\n");
}

static void write_cells(pb_json *json, const char *key, const pb_strategy *strategy,
                        const pb_decision_table *table, const pb_cell *cells)
{
    pb_text value = pb_text_empty(json->out->ctx);
    pb_json_begin_array(json, key);
    for (size_t column = 0; column < table->columns.count; column++) {
        pb_text_truncate(&value, 0);
        add_cell(&value, strategy, cells[column]);
        pb_json_text(json, NULL, &value);
    }
    pb_json_end_array(json);
    json->out->failed |= value.failed;
    pb_text_clear(&value);
}

static void write_rule(pb_json *json, const pb_strategy *strategy, const pb_decision_table *table,
                       const pb_strategy_rule *rule)
{
    const pb_decision *example = rule->example;
    const pb_move *moves = strategy->moves.items + example->first_move;
    pb_json_begin_object(json, NULL);
    write_cells(json, "from", strategy, table, rule->low);
    write_cells(json, "to", strategy, table, rule->high);
    pb_json_count(json, "states", rule->count, true);
    pb_json_string(json, "play", pb_phrase_text(strategy, moves[example->played].name));
    write_cells(json, "at", strategy, table,
                table->columns.count ? table->cells.items + example->first_cell : NULL);
    pb_json_begin_array(json, "options");
    for (uint32_t i = 0; i < example->move_count; i++) {
        pb_json_begin_object(json, NULL);
        pb_json_string(json, "option", pb_phrase_text(strategy, moves[i].name));
        pb_json_string(json, "value", pb_phrase_text(strategy, moves[i].value));
        pb_json_bool(json, "best", moves[i].is_best);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
    pb_json_end_object(json);
}

static void write_code(pb_json *json, const pb_script *script, pb_span span)
{
    pb_json_count(json, "line", pb_script_line(script, span), true);
    pb_json_bytes(json, "code", script->text + span.start, span.end - span.start);
}

void pb_write_strategy_json(pb_json *json, const pb_strategy *strategy)
{
    const pb_program *program = strategy->run->program;
    write_code(json, pb_model_script(program), query_span(strategy));
    pb_json_string(json, "value", pb_phrase_text(strategy, strategy->start.value));
    pb_json_begin_array(json, "decisions");
    for (size_t i = 0; i < strategy->tables.count; i++) {
        const pb_decision_table *table = strategy->tables.items + i;
        pb_json_begin_object(json, NULL);
        write_code(json, pb_model_script(program), pb_model_span(program, table->instruction));
        pb_json_begin_array(json, "variables");
        for (size_t column = 0; column < table->columns.count; column++)
            pb_json_string(json, NULL, column_name(strategy, table, column));
        pb_json_end_array(json);
        pb_json_begin_array(json, "rules");
        for (size_t k = 0; k < table->rules.count; k++)
            write_rule(json, strategy, table, table->rules.items + k);
        pb_json_end_array(json);
        pb_json_end_object(json);
    }
    pb_json_end_array(json);
}
