/* The walk over a formula's terms, the same for every arithmetic. */
#include <string.h>

#include "number/terms.h"

enum { TERMS_PER_CHECK = 4096 };

static void *value_at(const pb_term_values *table, pb_term term)
{
    return table->values + (size_t)term * table->arithmetic->size;
}

static void init_values(char *values, size_t count, const pb_arithmetic *arithmetic)
{
    for (size_t i = 0; arithmetic->init && i < count; i++)
        arithmetic->init(values + i * arithmetic->size);
}

static void clear_values(char *values, size_t count, const pb_arithmetic *arithmetic)
{
    for (size_t i = 0; arithmetic->clear && i < count; i++)
        arithmetic->clear(values + i * arithmetic->size);
}

void pb_term_values_clear(pb_term_values *table, pb_context *ctx)
{
    if (table->arithmetic)
        clear_values(table->values, table->levels.count, table->arithmetic);
    pb_release_memory(table->claimed, ctx);
    pb_free(table->values, ctx);
    pb_free(table->levels.items, ctx);
    *table = (pb_term_values){0};
}

static bool cover_terms(pb_term_values *table, size_t count, pb_context *ctx)
{
    size_t covered = table->levels.count;
    if (count > table->capacity)
        table->values =
            pb_grow(table->values, &table->capacity, count, table->arithmetic->size, ctx);
    if (count > table->capacity || !PB_RESERVE(table->levels, count - covered, ctx))
        return false;
    init_values(value_at(table, covered), count - covered, table->arithmetic);
    memset(table->levels.items + covered, 0, (count - covered) * sizeof(uint32_t));
    table->levels.count = count;
    return true;
}

/* Exchanges `value` for the term's old one, if the budget has room for the difference. */
static bool store(pb_term_values *table, pb_term term, void *value, uint32_t level, pb_context *ctx)
{
    const pb_arithmetic *arithmetic = table->arithmetic;
    void *slot = value_at(table, term);
    if (arithmetic->heap_bytes) {
        double growth = arithmetic->heap_bytes(value) - arithmetic->heap_bytes(slot);
        if (growth > 0 && !pb_claim_memory(growth, "the arithmetic on the answers", ctx))
            return false;
        table->claimed += PB_MAX(growth, 0);
    }
    char old[sizeof(arb_struct)]; /* the largest kind of value */
    memcpy(old, slot, arithmetic->size);
    memcpy(slot, value, arithmetic->size);
    memcpy(value, old, arithmetic->size);
    table->levels.items[term] = level;
    return true;
}

/* The term's value if it is a constant, or a quantity whose shape may stand in for a run. */
static const fmpq *constant_of(const pb_term_values *table, const pb_formula *formula, pb_term term)
{
    static const fmpq zero = {0, 1}, one = {1, 1};
    pb_term_node node = formula->nodes.items[term];
    if (node.kind == PB_NODE_CONSTANT)
        return formula->constants.items + node.left;
    pb_shape shape = table->arithmetic->uses_shapes ? pb_term_shape(formula, term) : PB_ANY_NUMBER;
    return shape == PB_EXACTLY_ZERO ? &zero : shape == PB_EXACTLY_ONE ? &one : NULL;
}

/* The start of the unbroken run of quantities that need fetching, up to one that does. */
static size_t first_stale(const pb_term_values *table, size_t stale, pb_evaluation run)
{
    for (size_t quantity = stale; quantity-- > 0;) {
        pb_term term = run.formula->quantities.items[quantity];
        if (constant_of(table, run.formula, term))
            continue;
        if (table->levels.items[term] >= run.level)
            break;
        stale = quantity;
    }
    return stale;
}

static bool fetch_quantities(pb_term_values *table, size_t needed, pb_evaluation run,
                             pb_context *ctx)
{
    const pb_arithmetic *arithmetic = table->arithmetic;
    const pb_term *terms = run.formula->quantities.items;
    size_t first = first_stale(table, needed, run), count = run.formula->quantities.count - first;
    /* Doubling keeps the runs few when many answers each want a few more bits. */
    run.level = PB_MAX(run.level, 2 * table->levels.items[terms[first]]);

    char *values = pb_allocate(count, arithmetic->size, ctx);
    if (!values)
        return false;
    init_values(values, count, arithmetic);
    bool ok = arithmetic->fetch(values, first, count, run, ctx);
    for (size_t i = 0; ok && i < count; i++)
        if (!constant_of(table, run.formula, terms[first + i]))
            ok = store(table, terms[first + i], values + i * arithmetic->size, run.level, ctx);
    clear_values(values, count, arithmetic);
    pb_free(values, ctx);
    return ok;
}

/* For a term whose operands have their values. */
static bool compute(pb_term_values *table, pb_term term, pb_evaluation run, pb_context *ctx)
{
    const pb_arithmetic *arithmetic = table->arithmetic;
    pb_term_node node = run.formula->nodes.items[term];
    const fmpq *constant = constant_of(table, run.formula, term);
    if (!constant && node.kind == PB_NODE_QUANTITY)
        return fetch_quantities(table, node.left, run, ctx);

    union {
        bool flag;
        fmpz integer;
        fmpq fraction;
        arb_struct ball;
        pb_float binary;
    } value = {0};
    init_values((char *)&value, 1, arithmetic);
    bool ok = true;
    if (constant)
        arithmetic->constant(&value, constant, run);
    else
        ok = arithmetic->combine(&value, node.operation, value_at(table, node.left),
                                 value_at(table, node.right), run, ctx);
    ok = ok && store(table, term, &value, run.level, ctx);
    clear_values((char *)&value, 1, arithmetic);
    return ok;
}

/* The term itself if it lacks no operand. */
static pb_term next_needed(const pb_term_values *table, pb_term term, pb_evaluation run)
{
    pb_term_node node = run.formula->nodes.items[term];
    if (node.kind != PB_NODE_OPERATION)
        return term;
    if (table->levels.items[node.left] < run.level)
        return node.left;
    return table->levels.items[node.right] < run.level ? node.right : term;
}

const void *pb_evaluate(pb_term_values *table, const pb_arithmetic *arithmetic, pb_term term,
                        pb_evaluation run, pb_context *ctx)
{
    pb_formula *formula = run.formula;
    table->arithmetic = arithmetic;
    if (pb_term_level(table, term) >= run.level)
        return value_at(table, term);
    formula->pending.count = 0;
    bool ok = cover_terms(table, formula->nodes.count, ctx) && PB_PUSH(formula->pending, term, ctx);
    for (size_t visits = 1; ok && formula->pending.count > 0; visits++) {
        pb_term top = formula->pending.items[formula->pending.count - 1];
        pb_term needed = next_needed(table, top, run);
        if (needed == top) {
            ok = compute(table, top, run, ctx);
            formula->pending.count--;
        } else {
            ok = PB_PUSH(formula->pending, needed, ctx);
        }
        ok = ok && (visits % TERMS_PER_CHECK != 0 || pb_spend(ctx, TERMS_PER_CHECK));
    }
    return ok ? value_at(table, term) : NULL;
}
