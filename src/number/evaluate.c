/* The walk over a formula's terms, the same for every arithmetic. */
#include <string.h>

#include "number/functions.h"
#include "number/residue.h"
#include "number/terms.h"

enum { TERMS_PER_CHECK = 4096, MAX_ENCLOSURE_BITS = 1 << 30 };

static void *value_at(const pb_term_values *table, pb_term term)
{
    return table->values + (size_t)term * table->methods->size;
}

static uint32_t level_at(const pb_term_values *table, pb_term term)
{
    return term < table->levels.count ? table->levels.items[term] : 0;
}

static uint32_t level_of(const pb_arithmetic *a)
{
    return (uint32_t)PB_MAX(a->bits, 1);
}

void pb_term_values_clear(pb_term_values *table, pb_context *ctx)
{
    if (!table->methods)
        return;
    pb_scalars_clear(table->values, table->levels.count, table->methods);
    pb_release_memory(table->claimed, ctx);
    pb_free(table->values, ctx);
    pb_free(table->levels.items, ctx);
    fmpz_clear(&table->modulus);
    *table = (pb_term_values){0};
}

static pb_term_values *table_of(pb_formula *formula, const pb_arithmetic *a, pb_context *ctx)
{
    pb_term_values *table = formula->tables, *unused = NULL;
    for (; table < formula->tables + PB_TERM_TABLES && table->methods != a->methods; table++)
        unused = unused || table->methods ? unused : table;
    table = table < formula->tables + PB_TERM_TABLES ? table : unused;
    if (table->methods && !fmpz_equal(&table->modulus, &a->modulus))
        pb_term_values_clear(table, ctx);
    if (!table->methods)
        fmpz_set(&table->modulus, &a->modulus);
    table->methods = a->methods;
    return table;
}

void pb_formula_forget(pb_formula *formula, const pb_arithmetic *a, pb_context *ctx)
{
    pb_term_values_clear(table_of(formula, a, ctx), ctx);
}

static bool cover_terms(pb_term_values *table, size_t count, pb_context *ctx)
{
    size_t covered = table->levels.count;
    if (count > table->capacity)
        table->values = pb_grow(table->values, &table->capacity, count, table->methods->size, ctx);
    if (count > table->capacity || !PB_RESERVE(table->levels, count - covered, ctx))
        return false;
    pb_scalars_init(value_at(table, covered), count - covered, table->methods);
    memset(table->levels.items + covered, 0, (count - covered) * sizeof(uint32_t));
    table->levels.count = count;
    return true;
}

/* Exchanges `value` for the term's old one, if the budget has room for the difference. */
static bool store(pb_term_values *table, pb_term term, void *value, uint32_t level, pb_context *ctx)
{
    const pb_scalar_methods *methods = table->methods;
    void *slot = value_at(table, term);
    if (methods->heap_bytes) {
        double growth = methods->heap_bytes(value) - methods->heap_bytes(slot);
        if (growth > 0 && !pb_claim_memory(growth, "the arithmetic on the answers", ctx))
            return false;
        table->claimed += PB_MAX(growth, 0);
    }
    pb_scalar_room old;
    memcpy(&old, slot, methods->size);
    memcpy(slot, value, methods->size);
    memcpy(value, &old, methods->size);
    table->levels.items[term] = level;
    return true;
}

/* Scalars of one size cannot be made more precise, unless the quantities that they rest on are. */
static uint32_t level_of_results(const pb_formula *formula, const pb_arithmetic *a)
{
    return formula->quantities.count || a->methods->heap_bytes ? level_of(a) : UINT32_MAX;
}

bool pb_term_supply(pb_formula *formula, pb_term term, const void *value, const pb_arithmetic *a,
                    pb_context *ctx)
{
    pb_term_values *table = table_of(formula, a, ctx);
    /* A long list of words should cost little more than its digits. */
    if (a->methods->is_word && term == table->levels.count && term < table->capacity) {
        *(uint64_t *)value_at(table, term) = *(const uint64_t *)value;
        return PB_PUSH(table->levels, level_of_results(formula, a), ctx);
    }
    pb_scalar_room copy;
    pb_scalars_init(&copy, 1, a->methods);
    pb_scalar_copy(&copy, value, a->methods);
    bool ok = cover_terms(table, formula->nodes.count, ctx) &&
              store(table, term, &copy, level_of_results(formula, a), ctx);
    pb_scalars_clear(&copy, 1, a->methods);
    return ok;
}

/* The term's value if it is a constant, or a quantity whose shape may stand in for a run. */
static const fmpq *constant_of(const pb_formula *formula, pb_term term, bool uses_shapes)
{
    static const fmpq zero = {0, 1}, one = {1, 1};
    pb_term_node node = formula->nodes.items[term];
    if (node.kind == PB_TERM_CONSTANT)
        return formula->constants.items + node.left;
    pb_shape shape = uses_shapes ? pb_term_shape(formula, term) : PB_ANY_NUMBER;
    return shape == PB_EXACTLY_ZERO ? &zero : shape == PB_EXACTLY_ONE ? &one : NULL;
}

const fmpq *pb_term_known(const pb_formula *formula, pb_term term)
{
    const fmpq *known = constant_of(formula, term, true);
    for (const pb_term_values *table = formula->tables;
         !known && table < formula->tables + PB_TERM_TABLES; table++)
        if (level_at(table, term))
            known = pb_scalar_exact(value_at(table, term), table->methods);
    return known;
}

const void *pb_term_kept(const pb_formula *formula, pb_term term, const pb_scalar_methods *methods,
                         const fmpz_t modulus)
{
    for (const pb_term_values *table = formula->tables; table < formula->tables + PB_TERM_TABLES;
         table++)
        if (table->methods == methods && level_at(table, term) &&
            fmpz_equal(&table->modulus, modulus))
            return value_at(table, term);
    return NULL;
}

/* The start of the unbroken run of quantities that need fetching, up to one that does. */
static size_t first_stale(const pb_formula *formula, const pb_term_values *table, size_t stale,
                          uint32_t level)
{
    for (size_t quantity = stale; quantity-- > 0;) {
        pb_term term = formula->quantities.items[quantity];
        if (constant_of(formula, term, table->methods->uses_shapes))
            continue;
        if (table->levels.items[term] >= level)
            break;
        stale = quantity;
    }
    return stale;
}

/* Fetches a quantity with all that follow it, or a result with all the others. */
static bool fetch(pb_formula *formula, pb_term_values *table, pb_term_node node, pb_arithmetic *a,
                  pb_context *ctx)
{
    bool is_result = node.kind == PB_TERM_RESULT;
    size_t first = is_result ? 0 : first_stale(formula, table, node.left, level_of(a));
    size_t count = is_result ? formula->results.count : formula->quantities.count - first;
    const pb_term *terms = is_result ? formula->results.items : formula->quantities.items + first;
    /* Doubling keeps the runs few when many answers each want a few more bits. */
    pb_arithmetic raised = {a->methods, .bits = 2 * (slong)table->levels.items[terms[0]]};
    a = a->bits && raised.bits > a->bits ? &raised : a;

    char *values = pb_reallocate(NULL, count, a->methods->size, ctx);
    if (!values)
        return false;
    pb_scalars_init(values, count, a->methods);
    bool ok = is_result ? formula->computation.run(values, formula->computation.self, a, ctx)
                        : a->methods->fetch(values, formula->source, first, count, a, ctx);
    uint32_t level = is_result ? level_of_results(formula, a) : level_of(a);
    for (size_t i = 0; ok && i < count; i++)
        if (!constant_of(formula, terms[i], a->methods->uses_shapes))
            ok = store(table, terms[i], values + i * a->methods->size, level, ctx);
    pb_scalars_clear(values, count, a->methods);
    pb_free(values, ctx);
    pb_arithmetic_clear(&raised, ctx);
    return ok;
}

/* For a term whose operands have their values. */
static bool compute(pb_formula *formula, pb_term_values *table, pb_term term, pb_arithmetic *a,
                    pb_context *ctx)
{
    pb_term_node node = formula->nodes.items[term];
    const fmpq *constant = constant_of(formula, term, a->methods->uses_shapes);
    if (!constant && node.kind != PB_TERM_OPERATION)
        return fetch(formula, table, node, a, ctx);
    pb_scalar_room value;
    pb_scalars_init(&value, 1, a->methods);
    bool ok = constant ? a->methods->set(&value, constant, a, ctx)
                       : a->methods->operate(&value, node.operation, value_at(table, node.left),
                                             value_at(table, node.right), a, ctx);
    ok = ok && store(table, term, &value, level_of(a), ctx);
    pb_scalars_clear(&value, 1, a->methods);
    return ok;
}

/* The term itself if it lacks no operand. */
static pb_term next_needed(const pb_formula *formula, const pb_term_values *table, pb_term term,
                           uint32_t level)
{
    pb_term_node node = formula->nodes.items[term];
    if (node.kind != PB_TERM_OPERATION)
        return term;
    if (table->levels.items[node.left] < level)
        return node.left;
    return table->levels.items[node.right] < level ? node.right : term;
}

/* A computation's run comes back here for quantities, so the stack may hold an outer call's terms.
 */
const void *pb_formula_value(pb_formula *formula, pb_term term, pb_arithmetic *a, pb_context *ctx)
{
    pb_term_values *table = table_of(formula, a, ctx);
    if (level_at(table, term) >= level_of(a))
        return value_at(table, term);
    size_t outer = formula->pending.count;
    bool ok = cover_terms(table, formula->nodes.count, ctx) && PB_PUSH(formula->pending, term, ctx);
    for (size_t visits = 1; ok && formula->pending.count > outer; visits++) {
        pb_term top = formula->pending.items[formula->pending.count - 1];
        pb_term needed = next_needed(formula, table, top, level_of(a));
        if (needed == top) {
            ok = compute(formula, table, top, a, ctx);
            formula->pending.count--;
        } else {
            ok = PB_PUSH(formula->pending, needed, ctx);
        }
        ok = ok && (visits % TERMS_PER_CHECK != 0 || pb_spend(ctx, TERMS_PER_CHECK));
    }
    formula->pending.count = outer;
    return ok ? value_at(table, term) : NULL;
}

const fmpq *pb_term_exact(pb_formula *formula, pb_term term, pb_context *ctx)
{
    pb_arithmetic a = pb_fraction_arithmetic();
    const fmpq *value = pb_formula_value(formula, term, &a, ctx);
    if (!value || pb_scalar_exact(value, a.methods))
        return value;
    pb_record_failure(
        ctx, PB_NO_ANSWER,
        "an answer rests on a value of %s that is irrational, so it has no fraction or "
        "residue; ask for decimals",
        pb_function_names[value->num]);
    return NULL;
}

bool pb_formula_recover_irrational(const pb_formula *formula, pb_term term, pb_context *ctx)
{
    pb_arithmetic a = pb_fraction_arithmetic();
    const fmpq *kept = pb_term_kept(formula, term, a.methods, &a.modulus);
    return kept && !pb_scalar_exact(kept, a.methods) && pb_recover(ctx, PB_NO_ANSWER);
}

bool pb_formula_exact(fmpq_t value, pb_formula *formula, pb_term term, pb_context *ctx)
{
    const fmpq *found = pb_term_exact(formula, term, ctx);
    if (found)
        fmpq_set(value, found);
    return found;
}

bool pb_formula_residue(fmpz_t value, pb_formula *formula, pb_term term, const fmpz_t modulus,
                        pb_context *ctx)
{
    pb_arithmetic a = pb_residue_arithmetic(modulus);
    const void *found = pb_formula_value(formula, term, &a, ctx);
    bool ok = found && (pb_scalar_residue(value, found, &a) || pb_refuse_zero_divisor(ctx));
    pb_arithmetic_clear(&a, ctx);
    return ok;
}

bool pb_formula_enclose(arb_t value, pb_formula *formula, pb_term term, slong bits, pb_context *ctx)
{
    if (bits > MAX_ENCLOSURE_BITS)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "the answer needs more than 2^30 bits of precision");
    pb_arithmetic a = pb_enclosure_arithmetic(bits);
    const void *found = pb_formula_value(formula, term, &a, ctx);
    if (found)
        a.methods->enclose(value, found, &a);
    pb_arithmetic_clear(&a, ctx);
    return found;
}

bool pb_formula_float(pb_float *value, pb_formula *formula, pb_term term, pb_context *ctx)
{
    pb_arithmetic a = pb_binary64_arithmetic();
    const pb_float *found = pb_formula_value(formula, term, &a, ctx);
    if (found)
        *value = *found;
    return found;
}
