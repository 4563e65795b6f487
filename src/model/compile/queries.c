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

static bool has_accumulator(const pb_node *node)
{
    if (node->summand)
        return pb_root_symbol(place_of(node))->is_accumulator;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && has_accumulator(node->child[i]))
            return true;
    return false;
}

/* Adds the factor in the accumulator's cell; without a last index, in every cell of the row. */
static void increment_factor(pb_compiler *c, const pb_node *summand, pb_register factor)
{
    const pb_node *place = place_of(summand), *range = range_of(summand);
    const pb_symbol *accumulator = pb_root_symbol(place);
    size_t depth = c->stack.count;
    for (size_t i = 1; i <= pb_index_count(place); i++)
        pb_push_operand(c, pb_compile_value(c, place->child[i]));
    pb_loop loop;
    if (range) {
        pb_begin_each(c, &loop, summand, range);
        pb_push_operand(c, loop.item);
    }
    pb_instruction increment = {.operation = PB_OP_INCREMENT,
                                .detail = (int32_t)accumulator->accumulator,
                                .out = accumulator->reg,
                                .x = factor};
    pb_pop_indices(c, &increment, depth);
    pb_emit(c, place, increment);
    if (range)
        pb_end_loop(c, &loop);
}

/* Follows the shapes of sums that the search for accumulators accepts. `data` is the factor so far.
 */
static void compile_factors(pb_compiler *c, const pb_node *node, void *data)
{
    pb_register factor = *(pb_register *)data;
    if (!has_accumulator(node))
        return;
    if (node->summand) {
        increment_factor(c, node, factor);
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
        size_t term = has_accumulator(node->child[0]) ? 0 : 1;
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

/* Counts the parts of a conjunction that use a variable of the output, and finds one. */
static size_t find_varying_part(const pb_node **found, const pb_node *part)
{
    if (part->kind == PB_NODE_AND)
        return find_varying_part(found, part->child[0]) + find_varying_part(found, part->child[1]);
    if (!uses_output_variable(part, part->span))
        return 0;
    *found = part;
    return 1;
}

static void test_other_parts(pb_compiler *c, const pb_node *part, const pb_node *left_out,
                             pb_label *fails)
{
    if (part->kind != PB_NODE_AND && part != left_out)
        pb_compile_branch(c, part, false, fails);
    for (size_t i = 0; part->kind == PB_NODE_AND && i < 2; i++)
        test_other_parts(c, part->child[i], left_out, fails);
}

static uint32_t compile_filter(pb_compiler *c, const pb_node *condition, const pb_node *left_out)
{
    uint32_t entry = c->last_label = pb_here(c);
    pb_label fails = {0};
    test_other_parts(c, condition, left_out, &fails);
    pb_emit(c, condition, (pb_instruction){.operation = PB_OP_YIELD, .x = pb_integer(c, 1)});
    pb_bind(c, &fails);
    pb_emit(c, condition, (pb_instruction){.operation = PB_OP_YIELD, .x = pb_integer(c, 0)});
    return entry;
}

static const pb_node *chain_operand(const pb_node *chain, size_t position)
{
    return position ? chain->child[position]->child[0] : chain->child[0];
}

static void compile_range(pb_compiler *c, pb_query_code *query, const pb_node *condition)
{
    const pb_node *chain = NULL, *bounds[2] = {NULL, NULL};
    if (find_varying_part(&chain, condition) != 1 || chain->kind != PB_NODE_CHAIN)
        return;
    size_t key = pb_is_fixed(chain->child[0]);
    const pb_node *keyed = chain_operand(chain, key);
    if (chain->count > key + 2 || uses_output_variable(keyed, keyed->span))
        return;
    for (size_t link = 1; link < chain->count; link++) {
        int orders = chain->child[link]->detail, strict = orders & ~PB_EQUAL;
        size_t is_above = (strict == PB_LESS) == (link > key);
        const pb_node *bound = chain_operand(chain, link > key ? link : 0);
        if ((strict != PB_LESS && strict != PB_GREATER) || bounds[is_above] || !pb_is_fixed(bound))
            return;
        bounds[is_above] = bound;
        query->range.is_strict[is_above] = orders == strict;
    }
    /* An error in these pieces is forgotten, which one inside a call could not be. */
    for (uint32_t at = query->value; at < pb_here(c); at++)
        if (c->program->code.items[at].operation == PB_OP_CALL)
            return;
    query->range.filter = compile_filter(c, condition, chain);
    query->range.key = compile_piece(c, keyed);
    for (size_t i = 0; i < 2; i++)
        query->range.bounds[i] = bounds[i] ? compile_piece(c, bounds[i]) : 0;
}

static uint32_t compile_at_most(pb_compiler *c, const pb_node *subject, pb_register bound)
{
    uint32_t entry = c->last_label = pb_here(c);
    pb_instruction compare = {.operation = PB_OP_COMPARE, .detail = PB_LESS | PB_EQUAL, .y = bound};
    compare.x = pb_compile_value(c, subject);
    pb_register holds = pb_emit_value(c, subject, compare, PB_NUMBER);
    pb_emit(c, subject, (pb_instruction){.operation = PB_OP_YIELD, .x = holds});
    return entry;
}

/* With a bound, it asks whether the subject is at most that. */
static pb_register compile_query(pb_compiler *c, const pb_node *node, pb_ask_kind kind,
                                 pb_register bound)
{
    const pb_node *subject = kind == PB_ASK_COMMON_VALUE ? node : node->child[0];
    pb_query_code query = {.kind = kind, .node = node, .ask = pb_here(c)};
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
    const pb_node *filter = pb_calls(node, PB_BUILTIN_QUERY, PB_PROBABILITY) ? subject : NULL;
    if (subject->kind == PB_NODE_GIVEN) {
        filter = subject->child[0];
        subject = subject->child[1];
        query.given = compile_piece(c, filter);
        query.given_reads = c->query_reads.count;
    }
    query.value = bound ? compile_at_most(c, subject, bound) : compile_piece(c, subject);
    if (kind == PB_ASK_STATISTIC && has_accumulator(subject)) {
        pb_register one = pb_integer(c, 1);
        query.factors = pb_here(c);
        compile_factors(c, subject, &one);
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_YIELD});
    }
    if (filter)
        compile_lookup(c, &query, filter);
    if (filter == subject && node->builtin->goal == PB_GOAL_NONE)
        compile_range(c, &query, filter);
    c->mode = PB_IN_OUTPUT;

    size_t depth = c->stack.count;
    for (size_t i = 0; i < c->query_reads.count; i++)
        pb_push_operand(c, c->query_reads.items[i]);
    query.reads = pb_pop_list(c, depth);
    (void)PB_PUSH(c->program->queries, query, c->ctx);
    pb_bind(c, &done);
    return ask.out;
}

pb_register pb_compile_query(pb_compiler *c, const pb_node *node, pb_ask_kind kind)
{
    return compile_query(c, node, kind, 0);
}

static pb_register emit_item(pb_compiler *c, const pb_node *node, pb_register list,
                             pb_register position)
{
    return pb_emit_value(
        c, node, (pb_instruction){.operation = PB_OP_ITEM, .x = list, .y = position}, PB_ANY_VALUE);
}

static void emit_test(pb_compiler *c, const pb_node *node, pb_label *label, pb_register x,
                      int orders, pb_register y)
{
    pb_emit_jump(
        c, node, label,
        (pb_instruction){.operation = PB_OP_JUMP_COMPARE, .detail = orders, .x = x, .y = y});
}

/* A binary search of the support for the first v with prob(e <= v) >= level. The position past the
 * end is found if runs that never end leave too little. */
pb_register pb_compile_quantile(pb_compiler *c, const pb_node *call)
{
    pb_register one = pb_integer(c, 1),
                level = pb_copy(c, call, pb_compile_value(c, call->child[1]));
    pb_register values = compile_query(c, call, PB_ASK_SUPPORT, 0);
    pb_register count = pb_emit_number(c, call, PB_OP_LENGTH, values, 0),
                low = pb_copy(c, call, one);
    pb_register high = pb_copy(c, call, pb_emit_number(c, call, PB_OP_ADD, count, one));
    pb_label done = {0}, reaches = {0};
    uint32_t top = c->last_label = pb_here(c);
    emit_test(c, call, &done, low, PB_EQUAL, high);
    pb_register middle = pb_emit_number(c, call, PB_OP_SHIFT_RIGHT,
                                        pb_emit_number(c, call, PB_OP_ADD, low, high), one);
    pb_register chance =
        compile_query(c, call, PB_ASK_STATISTIC, emit_item(c, call, values, middle));
    emit_test(c, call, &reaches, chance, PB_EQUAL | PB_GREATER, level);
    pb_emit_move(c, call, low, pb_emit_number(c, call, PB_OP_ADD, middle, one));
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_JUMP, .jump = top});
    pb_bind(c, &reaches);
    pb_emit_move(c, call, high, middle);
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_JUMP, .jump = top});
    pb_bind(c, &done);
    pb_instruction is_found = {
        .operation = PB_OP_COMPARE, .detail = PB_LESS | PB_EQUAL, .x = low, .y = count};
    pb_emit_check(c, call, PB_CHECK_QUANTILE, level, pb_emit_value(c, call, is_found, PB_NUMBER));
    return emit_item(c, call, values, low);
}
