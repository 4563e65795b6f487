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
    pb_term_values_clear(&formula->fixed, ctx);
    pb_term_values_clear(&formula->exact, ctx);
    pb_term_values_clear(&formula->residues, ctx);
    pb_term_values_clear(&formula->enclosures, ctx);
    pb_term_values_clear(&formula->floats, ctx);
    for (size_t i = 0; i < formula->constants.count; i++)
        fmpq_clear(formula->constants.items + i);
    pb_release_memory(formula->constant_bytes, ctx);
    fmpz_clear(formula->modulus);
    pb_free(formula->nodes.items, ctx);
    pb_free(formula->constants.items, ctx);
    pb_free(formula->quantities.items, ctx);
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
    if (!PB_RESERVE(formula->constants, 1, ctx) || !pb_claim_memory(bytes, NULL, ctx))
        return false;
    formula->constant_bytes += bytes;
    size_t number = formula->constants.count++;
    fmpq_init(formula->constants.items + number);
    fmpq_set(formula->constants.items + number, value);
    return add_node(term, formula, (pb_term_node){PB_NODE_CONSTANT, .left = number}, ctx);
}

bool pb_formula_quantity(pb_term *term, pb_formula *formula, size_t quantity, pb_context *ctx)
{
    while (formula->quantities.count <= quantity) {
        pb_term_node node = {PB_NODE_QUANTITY, .left = formula->quantities.count};
        if (!add_node(term, formula, node, ctx) || !PB_PUSH(formula->quantities, *term, ctx))
            return false;
    }
    *term = formula->quantities.items[quantity];
    return true;
}

bool pb_formula_combine(pb_term *term, pb_formula *formula, pb_term_operator operation,
                        pb_term left, pb_term right, pb_context *ctx)
{
    return add_node(term, formula, (pb_term_node){PB_NODE_OPERATION, operation, left, right}, ctx);
}

pb_shape pb_term_shape(const pb_formula *formula, pb_term term)
{
    pb_term_node node = formula->nodes.items[term];
    if (node.kind != PB_NODE_QUANTITY || !formula->source.methods->shape)
        return PB_ANY_NUMBER;
    return formula->source.methods->shape(formula->source.self, node.left);
}
