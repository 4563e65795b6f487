/* Recording terms. */
#include "number/terms.h"

pb_formula *pb_formula_new(pb_source source, pb_context *ctx)
{
    pb_formula *formula = PB_NEW(pb_formula, 1, ctx);
    if (formula)
        formula->source = source;
    return formula;
}

void pb_formula_free(pb_formula *formula, pb_context *ctx)
{
    if (!formula)
        return;
    if (formula->computation.self)
        formula->computation.destroy(formula->computation.self, ctx);
    for (size_t i = 0; i < PB_TERM_TABLES; i++)
        pb_term_values_clear(&formula->tables[i], ctx);
    for (size_t i = 0; i < formula->constants.count; i++)
        fmpq_clear(formula->constants.items + i);
    pb_release_memory(formula->constant_bytes, ctx);
    pb_free(formula->nodes.items, ctx);
    pb_free(formula->constants.items, ctx);
    pb_free(formula->quantities.items, ctx);
    pb_free(formula->results.items, ctx);
    pb_free(formula->pending.items, ctx);
    pb_free(formula, ctx);
}

static bool add_node(pb_term *term, pb_formula *formula, pb_term_node node, pb_context *ctx)
{
    if (formula->nodes.count >= UINT32_MAX)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "the output does more than 2^32 operations on answers");
    *term = (pb_term)formula->nodes.count;
    return PB_PUSH(formula->nodes, node, ctx);
}

bool pb_formula_constant(pb_term *term, pb_formula *formula, const fmpq_t value, pb_context *ctx)
{
    double bytes = pb_fraction_heap_bytes(value);
    if (!PB_RESERVE(formula->constants, 1, ctx) ||
        (bytes > 0 && !pb_claim_memory(bytes, NULL, ctx)))
        return false;
    formula->constant_bytes += bytes;
    size_t number = formula->constants.count++;
    fmpq_init(formula->constants.items + number);
    fmpq_set(formula->constants.items + number, value);
    return add_node(term, formula, (pb_term_node){PB_TERM_CONSTANT, .left = number}, ctx);
}

bool pb_formula_quantity(pb_term *term, pb_formula *formula, size_t quantity, pb_context *ctx)
{
    while (formula->quantities.count <= quantity) {
        pb_term_node node = {PB_TERM_QUANTITY, .left = formula->quantities.count};
        if (!add_node(term, formula, node, ctx) || !PB_PUSH(formula->quantities, *term, ctx))
            return false;
    }
    *term = formula->quantities.items[quantity];
    return true;
}

void pb_formula_adopt(pb_formula *formula, pb_computation computation)
{
    formula->computation = computation;
}

bool pb_formula_result(pb_term *term, pb_formula *formula, const void *value,
                       const pb_arithmetic *a, pb_context *ctx)
{
    pb_term_node node = {PB_TERM_RESULT, .left = formula->results.count};
    return add_node(term, formula, node, ctx) && PB_PUSH(formula->results, *term, ctx) &&
           (!value || pb_term_supply(formula, *term, value, a, ctx));
}

bool pb_formula_combine(pb_term *term, pb_formula *formula, pb_operator operation, pb_term left,
                        pb_term right, pb_context *ctx)
{
    return add_node(term, formula, (pb_term_node){PB_TERM_OPERATION, operation, left, right}, ctx);
}

pb_shape pb_term_shape(const pb_formula *formula, pb_term term)
{
    pb_term_node node = formula->nodes.items[term];
    if (node.kind != PB_TERM_QUANTITY || !formula->source.methods->shape)
        return PB_ANY_NUMBER;
    return formula->source.methods->shape(formula->source.self, node.left);
}
