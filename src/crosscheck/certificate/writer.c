#include "crosscheck/certificate/writer.h"

#include "crosscheck/certificate/lines.h"
#include "crosscheck/certificate/names.h"
#include "crosscheck/certificate/plays.h"
#include "crosscheck/certificate/unfold.h"
#include "number/rounding.h"
#include "problem/planner.h"

typedef struct {
    pb_lines lines;
    pb_namer namer;
    const pb_verification *verification;
    pb_context *ctx;

    /* The case at hand. */
    const pb_run *run;
    pb_state_graph graph;
    PB_VECTOR(uint32_t) cells; /* those that an edge adds to, in rising order */
    pb_state_table lost;
    bool has_visits;
} writer;

/* The file's number for a cell, or -1. */
static ptrdiff_t find_cell(const writer *w, uint32_t cell)
{
    const uint32_t *found = pb_find_index(cell, w->cells.items, w->cells.count);
    return found ? found - w->cells.items : -1;
}

static bool list_cells(writer *w)
{
    const pb_chain *chain = w->graph.chain;
    pb_increment *increments = PB_NEW(pb_increment, chain->increments.count, w->ctx);
    if (!increments)
        return false;
    for (size_t i = 0; i < chain->increments.count; i++)
        increments[i].cell = chain->increments.items[i].cell;
    pb_sort_increments(increments, chain->increments.count);
    bool ok = true;
    w->cells.count = 0;
    for (size_t i = 0; ok && i < chain->increments.count; i++)
        ok = (i && increments[i - 1].cell == increments[i].cell) ||
             PB_PUSH(w->cells, increments[i].cell, w->ctx);
    pb_free(increments, w->ctx);
    return ok;
}

static bool end_with_name(writer *w)
{
    pb_put_text(&w->lines, pb_text_string(&w->namer.name), w->namer.name.length);
    return pb_end_line(&w->lines);
}

static bool put_cells(writer *w)
{
    bool ok = list_cells(w);
    for (size_t i = 0; ok && i < w->cells.count; i++) {
        pb_text_truncate(&w->namer.name, 0);
        pb_name_cell(&w->namer.name, w->run->program, w->cells.items[i]);
        pb_text_format(&w->lines.text, "cell %zu", i);
        ok = end_with_name(w);
    }
    return ok;
}

static bool put_edge(writer *w, pb_edges edges, size_t k)
{
    const pb_chain *chain = w->graph.chain;
    const size_t *first = chain->first_increment.items + edges.updates[k];
    pb_text_format(&w->lines.text, "edge %u ", edges.targets[k]);
    pb_write_integer(&w->lines.text, &edges.weights[k]);
    for (size_t i = first[0]; i < first[1]; i++) {
        pb_text_format(&w->lines.text, " %td", find_cell(w, chain->increments.items[i].cell));
        pb_put_number(&w->lines, &chain->increments.items[i].amount);
    }
    return pb_end_line(&w->lines);
}

static bool put_state(writer *w, pb_stepper *stepper, pb_state state)
{
    static const char *const kinds[] = {[PB_STATE_CHANCE] = "chance",
                                        [PB_STATE_CHOOSE] = "choose",
                                        [PB_STATE_OPPOSE] = "oppose",
                                        [PB_STATE_END] = "end",
                                        [PB_STATE_DISCARDED] = "discard"};
    pb_edges edges = pb_chain_edges(w->graph.chain, state);
    pb_text_format(&w->lines.text, "state %u %s ", state, kinds[edges.row->kind]);
    if (w->graph.ranks[state] == PB_UNRANKED)
        pb_text_add(&w->lines.text, "never");
    else
        pb_text_format(&w->lines.text, "%u", w->graph.ranks[state]);
    bool ok = pb_stepper_enter(stepper, pb_keys_get(&w->run->exploration.keys, state)) &&
              pb_name_state(&w->namer, stepper) && end_with_name(w);
    for (size_t k = 0; ok && k < edges.count; k++)
        ok = put_edge(w, edges, k);
    return ok;
}

static bool put_states(writer *w)
{
    pb_stepper stepper;
    bool ok = pb_stepper_init(&stepper, w->run, w->ctx);
    for (pb_state state = 0; ok && state < pb_chain_size(w->graph.chain); state++)
        ok = put_state(w, &stepper, state);
    pb_stepper_clear(&stepper);
    return ok;
}

static bool put_entry(writer *w, const char *keyword, size_t index, const fmpq_t number)
{
    pb_text_format(&w->lines.text, "%s %zu", keyword, index);
    pb_put_number(&w->lines, number);
    return pb_end_line(&w->lines);
}

static bool put_table(writer *w, const char *keyword, const pb_state_table *table)
{
    bool ok = true;
    for (size_t state = 0; ok && state < table->count; state++)
        ok = put_entry(w, keyword, state, &table->numbers[state]);
    return ok;
}

/* One table of visits serves any number of probabilities. */
static bool put_shared_tables(writer *w, const pb_engine *engine)
{
    const pb_chain *chain = w->graph.chain;
    size_t probabilities = 0;
    for (size_t i = 0; i < pb_engine_query_count(engine); i++)
        probabilities += pb_engine_query(engine, i)->statistic == PB_PROBABILITY;
    w->has_visits = probabilities > 1 && !chain->has_decisions;
    pb_state_table visits = {0};
    bool ok = (!chain->has_discards || pb_tabulate_lost(&w->lost, &w->graph, w->ctx)) &&
              (!w->has_visits || pb_tabulate_visits(&visits, &w->graph, w->ctx)) &&
              put_table(w, "lost", &w->lost) && put_table(w, "visits", &visits);
    pb_state_table_clear(&visits, w->ctx);
    return ok;
}

static bool put_moments(writer *w, const pb_query *query)
{
    pb_state_table values = {0}, squares = {0};
    bool ok = pb_tabulate_moment(&values, &w->graph, query, &w->lost, NULL, w->ctx) &&
              (query->statistic != PB_VARIANCE ||
               pb_tabulate_moment(&squares, &w->graph, query, &w->lost, &values, w->ctx)) &&
              put_table(w, "value", &values) && put_table(w, "square", &squares);
    pb_state_table_clear(&values, w->ctx);
    pb_state_table_clear(&squares, w->ctx);
    return ok;
}

static bool put_play(writer *w, const pb_plays *table, pb_state state, bool is_expectation)
{
    pb_text *text = &w->lines.text;
    const pb_play *play = &table->plays[state];
    pb_standing standing = table->solution.standings[state];
    bool is_chance = pb_chain_row(w->graph.chain, state)->kind == PB_STATE_CHANCE;
    uint32_t edge = is_chance ? 0 : table->solution.strategy[state];
    if (standing == PB_STANDING_ENDLESS) {
        pb_text_format(text, "endless %u %u %u", state, edge, play->height);
        return pb_end_line(&w->lines);
    }
    pb_text_format(text, "%s %u", standing == PB_STANDING_FINITE ? "play" : "boundless", state);
    pb_put_number(&w->lines, &table->values.numbers[state]);
    pb_text_format(text, " %u %u", edge, play->progress);
    if (is_expectation)
        pb_text_format(text, " %u %u", play->escape, play->height);
    return pb_end_line(&w->lines);
}

static bool put_plays(writer *w, const pb_query *query)
{
    pb_plays table;
    bool ok = pb_tabulate_plays(&table, &w->graph, query, w->ctx);
    for (pb_state state = 0; ok && state < table.values.count; state++)
        ok = put_play(w, &table, state, query->statistic != PB_PROBABILITY);
    pb_plays_clear(&table, w->ctx);
    return ok;
}

static bool put_query(writer *w, const pb_query *query, pb_formula *formula, size_t index)
{
    static const char *const statistics[] = {
        [PB_PROBABILITY] = "prob", [PB_EXPECTATION] = "expect", [PB_VARIANCE] = "variance"};
    static const char *const goals[] = {
        [PB_GOAL_NONE] = "any", [PB_GOAL_MAX] = "max", [PB_GOAL_MIN] = "min"};
    pb_term term;
    fmpq_t number;
    fmpq_init(number);
    bool ok = pb_formula_quantity(&term, formula, index, w->ctx) &&
              pb_formula_exact(number, formula, term, w->ctx);
    pb_text_format(&w->lines.text, "query %zu %s %s", index, statistics[query->statistic],
                   goals[query->goal]);
    pb_put_number(&w->lines, number);
    fmpq_clear(number);
    ok = ok && pb_end_line(&w->lines);
    for (size_t i = 0; ok && i < query->ending_count; i++)
        ok = put_entry(w, "ending", query->endings[i], &query->values[i]);
    for (size_t i = 0; ok && i < query->factor_count; i++) {
        ptrdiff_t cell = find_cell(w, query->cells[i]);
        ok = cell < 0 || put_entry(w, "factor", (size_t)cell, &query->factors[i]);
    }
    if (w->graph.chain->has_decisions)
        return ok && put_plays(w, query);
    return ok && ((w->has_visits && query->statistic == PB_PROBABILITY) || put_moments(w, query));
}

static bool match_verification(const pb_checked_case **checked, const writer *w,
                               const pb_case *solved)
{
    if (solved->number > w->verification->cases.count)
        return PB_FAIL(w->ctx, PB_INTERNAL, "the certificate has a case that was not verified");
    *checked = &w->verification->cases.items[solved->number - 1];
    pb_text difference = pb_text_empty(w->ctx);
    bool ok = pb_compare_routes(&difference, *checked, solved->printout, w->ctx) &&
              (!difference.length ||
               PB_FAIL(w->ctx, PB_INTERNAL, "the certificate's chain disagrees in case %zu: %s",
                       solved->number, difference.bytes));
    pb_text_clear(&difference);
    return ok;
}

static bool put_case(void *data, const pb_case *solved, pb_context *ctx)
{
    writer *w = data;
    const pb_engine *engine = solved->route->engine;
    const pb_checked_case *checked;
    if (!match_verification(&checked, w, solved))
        return false;
    w->run = solved->route->run;
    pb_text_format(&w->lines.text, "case %zu", solved->number);
    bool ok = pb_state_graph_init(&w->graph, &w->run->exploration.chain, ctx) &&
              pb_end_line(&w->lines) && put_cells(w) && put_states(w) &&
              put_shared_tables(w, engine);
    for (size_t i = 0; ok && i < pb_engine_query_count(engine); i++)
        ok = put_query(w, pb_engine_query(engine, i), solved->printout->formula, i);
    pb_state_table_clear(&w->lost, ctx);
    pb_state_graph_clear(&w->graph, ctx);
    return ok && pb_put_answers(&w->lines, solved->printout, checked);
}

static bool put_line(writer *w, const char *line)
{
    pb_text_add(&w->lines.text, line);
    return pb_end_line(&w->lines);
}

bool pb_write_certificate(pb_file_writer *file, const pb_problem *problem, pb_input input,
                          bool unchecked, const pb_verification *verification, pb_context *ctx)
{
    writer w = {.lines = {file, pb_text_empty(ctx)},
                .namer.name = pb_text_empty(ctx),
                .verification = verification,
                .ctx = ctx};
    const pb_script *model = pb_model_script(pb_problem_program(problem));
    pb_solve_options options = {
        .unchecked = unchecked, .needs_chain = true, .explore = pb_run_unfold};
    bool ok = put_line(&w, "probity-certificate 1") &&
              pb_put_text_lines(&w.lines, "model", model->text, model->length) &&
              pb_put_text_lines(&w.lines, "input", input.bytes, input.length) &&
              (!unchecked || put_line(&w, "unchecked")) &&
              pb_problem_solve(problem, input, options, put_case, &w, ctx) && put_line(&w, "end");
    if (!ok && (pb_is_limit(ctx->failure) || ctx->failure == PB_NO_ANSWER))
        pb_extend_failure(ctx, "\n  in writing the certificate, which needs the exact value of "
                               "every state; the answers themselves were found");
    pb_free(w.cells.items, ctx);
    pb_namer_clear(&w.namer);
    pb_text_clear(&w.lines.text);
    return ok;
}
