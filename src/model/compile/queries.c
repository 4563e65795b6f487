/* A query is compiled into pieces that the output runs once for each ending, or once in all. */
#include "model/compile/compiler.h"

void pb_note_read(pb_compiler *c, const pb_node *use, const pb_symbol *symbol)
{
    if (c->mode == PB_IN_PROCESS || !symbol->top_level || !symbol->varies)
        return;
    if (c->mode == PB_IN_OUTPUT) {
        pb_script_report(c->ctx, PB_BAD_MODEL, c->script, use->span,
                         "%.*s depends on chance, so the output can use it only inside a query "
                         "such as prob( ) or expect( )",
                         PB_SPELLING(c->script, symbol->name));
        return;
    }
    for (size_t i = 0; i < c->query_reads.count; i++)
        if (c->query_reads.items[i] == symbol->reg)
            return;
    (void)PB_PUSH(c->query_reads, symbol->reg, c->ctx);
}

static uint32_t compile_piece(pb_compiler *c, const pb_node *node)
{
    uint32_t entry = c->last_label = pb_here(c);
    pb_emit(c, node, (pb_instruction){.operation = PB_OP_YIELD, .x = pb_compile_value(c, node)});
    return entry;
}

/* The range in `sum(t[l..r])`, or NULL for another kind of summand. */
static const pb_node *range_of(const pb_node *summand)
{
    bool is_sliced = summand->kind == PB_NODE_CALL && summand->child[0]->kind == PB_NODE_SLICE;
    return is_sliced ? summand->child[0]->child[1] : NULL;
}

static const pb_node *place_of(const pb_node *summand)
{
    const pb_node *summed = summand->kind == PB_NODE_CALL ? summand->child[0] : summand;
    return range_of(summand) ? summed->child[0] : summed;
}

static bool has_total(const pb_node *node)
{
    if (node->summand)
        return pb_root_symbol(place_of(node))->is_total;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && has_total(node->child[i]))
            return true;
    return false;
}

/* Gains the factor in the total's cell; without a last index, in every cell of the row. */
static void gain_factor(pb_compiler *c, const pb_node *summand, pb_register factor)
{
    const pb_node *place = place_of(summand), *range = range_of(summand);
    const pb_symbol *total = pb_root_symbol(place);
    size_t depth = c->stack.count;
    for (size_t i = 1; i <= pb_index_count(place); i++)
        pb_push_operand(c, pb_compile_value(c, place->child[i]));
    pb_loop loop;
    if (range) {
        pb_begin_each(c, &loop, summand, range);
        pb_push_operand(c, loop.item);
    }
    pb_instruction gain = {
        .operation = PB_OP_GAIN, .detail = (int32_t)total->total, .out = total->reg, .x = factor};
    pb_pop_indices(c, &gain, depth);
    pb_emit(c, place, gain);
    if (range)
        pb_end_loop(c, &loop);
}

/* Follows the shapes of sums that the search for totals accepts. `data` is the factor so far. */
static void compile_factors(pb_compiler *c, const pb_node *node, void *data)
{
    pb_register factor = *(pb_register *)data;
    if (!has_total(node))
        return;
    if (node->summand) {
        gain_factor(c, node, factor);
    } else if (node->kind == PB_NODE_CALL) {
        pb_compile_generator(c, node->child[0], compile_factors, &factor);
    } else if (node->kind == PB_NODE_CONDITIONAL) {
        pb_label otherwise = {0}, done = {0};
        pb_compile_branch(c, node->child[0], false, &otherwise);
        compile_factors(c, node->child[1], &factor);
        pb_emit_goto(c, node, &done);
        pb_bind(c, &otherwise);
        compile_factors(c, node->child[2], &factor);
        pb_bind(c, &done);
    } else if (node->detail == PB_OP_MULTIPLY || node->detail == PB_OP_DIVIDE) {
        size_t term = has_total(node->child[0]) ? 0 : 1;
        factor = pb_emit_number(c, node, (pb_operation)node->detail, factor,
                                pb_compile_value(c, node->child[1 - term]));
        compile_factors(c, node->child[term], &factor);
    } else {
        if (node->count > 1)
            compile_factors(c, node->child[0], &factor);
        if (node->detail != PB_OP_ADD)
            factor = pb_emit_number(c, node, PB_OP_NEGATE, factor, 0);
        compile_factors(c, pb_last_child(node), &factor);
    }
}

/* Whether a variable is in it that is neither top-level nor declared within `whole`. */
static bool uses_output_variable(const pb_node *node, pb_span whole)
{
    const pb_symbol *symbol = node->kind == PB_NODE_NAME ? node->symbol : NULL;
    if (symbol && !symbol->top_level &&
        (symbol->name.start < whole.start || symbol->name.start >= whole.end))
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && uses_output_variable(node->child[i], whole))
            return true;
    return false;
}

static void compile_lookup(pb_compiler *c, pb_query_code *query, const pb_node *condition)
{
    while (condition->kind == PB_NODE_AND)
        condition = condition->child[0];
    if (condition->kind != PB_NODE_CHAIN || condition->child[1]->detail != PB_EQUAL)
        return;
    const pb_node *sides[] = {condition->child[0], condition->child[1]->child[0]};
    for (size_t key = 0; key < 2 && !query->key; key++) {
        if (!uses_output_variable(sides[key], sides[key]->span) && !pb_is_fixed(sides[key]) &&
            pb_is_fixed(sides[1 - key])) {
            query->key = compile_piece(c, sides[key]);
            query->probe = compile_piece(c, sides[1 - key]);
        }
    }
}

pb_register pb_compile_query(pb_compiler *c, const pb_node *node, pb_ask_kind kind)
{
    const pb_node *subject = kind == PB_ASK_COMMON_VALUE ? node : node->child[0];
    pb_query_code query = {.kind = kind, .node = node};
    pb_dimensions dimensions = kind == PB_ASK_SUPPORT     ? PB_ANY_LIST
                               : kind == PB_ASK_STATISTIC ? PB_NUMBER
                                                          : PB_ANY_VALUE;
    pb_instruction ask = {.operation = PB_OP_QUERY,
                          .detail = (int32_t)c->program->queries.count,
                          .out = pb_new_register(c, node, dimensions)};
    pb_label done = {0};
    pb_emit_jump(c, node, &done, ask);

    c->mode = PB_IN_QUERY;
    c->query_reads.count = 0;
    query.value = compile_piece(c, subject);
    if (kind == PB_ASK_STATISTIC && has_total(subject)) {
        pb_register one = pb_integer(c, 1);
        query.factors = pb_here(c);
        compile_factors(c, subject, &one);
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_YIELD});
    }
    if (pb_calls(node, PB_BUILTIN_QUERY, PB_PROBABILITY))
        compile_lookup(c, &query, subject);
    c->mode = PB_IN_OUTPUT;

    size_t depth = c->stack.count;
    for (size_t i = 0; i < c->query_reads.count; i++)
        pb_push_operand(c, c->query_reads.items[i]);
    query.reads = pb_pop_list(c, depth);
    (void)PB_PUSH(c->program->queries, query, c->ctx);
    pb_bind(c, &done);
    return ask.out;
}
