#include "endless/poly.h"

#include <stdlib.h>

enum { TERM_STEPS = 25, SPEND_INTERVAL = 1 << 14, MOST_TERMS = 1 << 16, MOST_BITS = 1 << 20 };

static const fmpq ZERO = {0, 1}, ONE = {1, 1}, MINUS_ONE = {-1, 1};
static const pb_monomial UNIT = {{0}};

void pb_set_join(pb_variable_set *set, const pb_variable_set *other)
{
    for (size_t i = 0; i < PB_COUNT(set->words); i++)
        set->words[i] |= other->words[i];
}

bool pb_sets_meet(const pb_variable_set *set, const pb_variable_set *other)
{
    uint64_t common = 0;
    for (size_t i = 0; i < PB_COUNT(set->words); i++)
        common |= set->words[i] & other->words[i];
    return common != 0;
}

bool pb_set_covers(const pb_variable_set *set, const pb_variable_set *part)
{
    uint64_t outside = 0;
    for (size_t i = 0; i < PB_COUNT(set->words); i++)
        outside |= part->words[i] & ~set->words[i];
    return outside == 0;
}

void pb_poly_table_clear(pb_poly_table *t)
{
    for (size_t i = 0; i < t->entries.count; i++)
        for (size_t k = 0; k < t->entries.items[i].count; k++)
            fmpq_clear((fmpq *)&t->entries.items[i].items[k].coefficient);
    pb_keys_clear(&t->keys, t->ctx);
    pb_arena_clear(&t->arena, t->ctx);
    PB_FREE_EACH(t->ctx, t->entries.items, t->pending.items, t->packed.items);
    *t = (pb_poly_table){.ctx = t->ctx};
}

pb_poly_terms pb_varying_terms(const pb_poly_table *t, pb_poly p)
{
    pb_poly_terms terms = pb_terms_of(t, p);
    if (terms.count && !terms.items->monomial.variables[0])
        terms = (pb_poly_terms){terms.items + 1, terms.count - 1};
    return terms;
}

const fmpq *pb_poly_offset(const pb_poly_table *t, pb_poly p)
{
    pb_poly_terms terms = pb_terms_of(t, p);
    return terms.count && !terms.items->monomial.variables[0] ? &terms.items->coefficient : &ZERO;
}

pb_variable_set pb_poly_variables(const pb_poly_table *t, pb_poly p)
{
    pb_variable_set set = {{0}};
    pb_poly_terms terms = pb_terms_of(t, p);
    for (size_t i = 0; i < terms.count; i++)
        for (size_t k = pb_monomial_degree(&terms.items[i].monomial); k-- > 0;)
            pb_set_add(&set, terms.items[i].monomial.variables[k]);
    return set;
}

static bool refuse(pb_poly_table *t)
{
    return PB_FAIL(t->ctx, PB_LIMIT_SIZE, "a formula in the model's variables grows too long");
}

/* Adds a * b * monomial to the polynomial that is being made. */
static void append(pb_poly_table *t, const pb_monomial *monomial, const fmpq *a, const fmpq *b)
{
    bool fits =
        t->pending.count < MOST_TERMS && fmpq_height_bits(a) + fmpq_height_bits(b) < MOST_BITS;
    if ((fits || refuse(t)) && PB_PUSH(t->pending, ((pb_poly_term){*monomial, {0, 1}}), t->ctx))
        fmpq_mul(&t->pending.items[t->pending.count - 1].coefficient, a, b);
    t->steps += TERM_STEPS;
}

static void append_all(pb_poly_table *t, pb_poly_terms terms, const fmpq *factor)
{
    for (size_t i = 0; i < terms.count; i++)
        append(t, &terms.items[i].monomial, &terms.items[i].coefficient, factor);
}

static int compare_terms(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(pb_monomial));
}

static void merge_pending(pb_poly_table *t)
{
    pb_poly_term *terms = t->pending.items;
    size_t kept = 0;
    if (t->pending.count > 1)
        qsort(terms, t->pending.count, sizeof *terms, compare_terms);
    for (size_t i = 0; i < t->pending.count;) {
        pb_poly_term sum = terms[i++];
        for (; i < t->pending.count && compare_terms(&sum, &terms[i]) == 0; i++) {
            fmpq_add(&sum.coefficient, &sum.coefficient, &terms[i].coefficient);
            fmpq_clear(&terms[i].coefficient);
        }
        if (!fmpq_is_zero(&sum.coefficient))
            terms[kept++] = sum;
    }
    t->pending.count = kept;
}

static bool pack_pending(pb_poly_table *t)
{
    t->packed.count = 0;
    for (size_t i = 0; i < t->pending.count; i++) {
        const pb_poly_term *term = &t->pending.items[i];
        size_t degree = pb_monomial_degree(&term->monomial);
        if (!pb_pack_word(&t->packed, degree, t->ctx) || !PB_RESERVE(t->packed, degree, t->ctx))
            return false;
        memcpy(t->packed.items + t->packed.count, term->monomial.variables, degree);
        t->packed.count += degree;
        if (!pb_pack_fraction(&t->packed, &term->coefficient, t->ctx))
            return false;
    }
    t->steps += t->packed.count / 2;
    return true;
}

/* A new entry takes the pending terms over. */
static pb_poly intern_pending(pb_poly_table *t)
{
    size_t bytes = t->pending.count * sizeof(pb_poly_term);
    uint32_t number;
    if (!pack_pending(t) || !PB_RESERVE(t->entries, 1, t->ctx))
        return 0;
    pb_key key = {t->packed.items, t->packed.count};
    if (!pb_keys_intern(&number, &t->keys, key, pb_key_hash(key), t->ctx))
        return 0;
    if (number == t->entries.count)
        t->entries.items[t->entries.count++] = (pb_poly_terms){0};
    if (t->entries.items[number].count)
        return number + 1;
    void *terms = pb_arena_allocate(&t->arena, bytes, t->ctx);
    if (!terms)
        return 0;
    t->entries.items[number] =
        (pb_poly_terms){memcpy(terms, t->pending.items, bytes), t->pending.count};
    t->pending.count = 0;
    return number + 1;
}

static pb_poly finish(pb_poly_table *t)
{
    merge_pending(t);
    pb_poly result = t->pending.count && !pb_failed(t->ctx) ? intern_pending(t) : 0;
    while (t->pending.count)
        fmpq_clear(&t->pending.items[--t->pending.count].coefficient);
    if (t->steps >= SPEND_INTERVAL) {
        pb_spend(t->ctx, t->steps);
        t->steps = 0;
    }
    return result;
}

pb_poly pb_poly_constant(pb_poly_table *t, const fmpq *value)
{
    append(t, &UNIT, value, &ONE);
    return finish(t);
}

pb_poly pb_poly_integer(pb_poly_table *t, slong value)
{
    fmpq number = ZERO;
    fmpz_set_si(&number.num, value);
    pb_poly result = pb_poly_constant(t, &number);
    fmpq_clear(&number);
    return result;
}

pb_poly pb_poly_variable(pb_poly_table *t, unsigned variable)
{
    append(t, &(pb_monomial){{(uint8_t)variable}}, &ONE, &ONE);
    return finish(t);
}

pb_poly pb_poly_combine(pb_poly_table *t, pb_poly a, const fmpq *factor, pb_poly b)
{
    if (!b || (!a && fmpq_is_one(factor)))
        return a ? a : b;
    append_all(t, pb_terms_of(t, a), &ONE);
    append_all(t, pb_terms_of(t, b), factor);
    return finish(t);
}

pb_poly pb_poly_add(pb_poly_table *t, pb_poly a, pb_poly b)
{
    return pb_poly_combine(t, a, &ONE, b);
}

pb_poly pb_poly_subtract(pb_poly_table *t, pb_poly a, pb_poly b)
{
    return pb_poly_combine(t, a, &MINUS_ONE, b);
}

static bool multiply_monomials(pb_monomial *product, const pb_monomial *a, const pb_monomial *b)
{
    size_t left = pb_monomial_degree(a), right = pb_monomial_degree(b);
    if (left + right > PB_HIGHEST_DEGREE)
        return false;
    *product = UNIT;
    for (size_t at = left + right; at-- > 0;) {
        bool from_left = !right || (left && a->variables[left - 1] < b->variables[right - 1]);
        product->variables[at] = from_left ? a->variables[--left] : b->variables[--right];
    }
    return true;
}

pb_poly pb_poly_multiply(pb_poly_table *t, pb_poly a, pb_poly b)
{
    pb_poly_terms left = pb_terms_of(t, a), right = pb_terms_of(t, b);
    pb_monomial product;
    for (size_t i = 0; i < left.count && !pb_failed(t->ctx); i++)
        for (size_t k = 0; k < right.count; k++)
            if (multiply_monomials(&product, &left.items[i].monomial, &right.items[k].monomial) ||
                refuse(t))
                append(t, &product, &left.items[i].coefficient, &right.items[k].coefficient);
    return finish(t);
}

pb_poly pb_poly_divide(pb_poly_table *t, pb_poly p, pb_poly divisor)
{
    if (!divisor)
        return 0;
    fmpq factor = ZERO;
    fmpq_inv(&factor, pb_poly_offset(t, divisor));
    pb_poly result = pb_poly_combine(t, 0, &factor, p);
    fmpq_clear(&factor);
    return result;
}

pb_poly pb_poly_without_offset(pb_poly_table *t, pb_poly p)
{
    append_all(t, pb_varying_terms(t, p), &ONE);
    return finish(t);
}

pb_poly pb_poly_absolute(pb_poly_table *t, pb_poly p)
{
    pb_poly_terms terms = pb_terms_of(t, p);
    for (const pb_poly_term *term = terms.items; terms.count--; term++)
        append(t, &term->monomial, &term->coefficient,
               fmpq_sgn(&term->coefficient) < 0 ? &MINUS_ONE : &ONE);
    return finish(t);
}

pb_poly pb_monomial_substitute(pb_poly_table *t, const pb_monomial *m, const pb_poly *values)
{
    size_t degree = pb_monomial_degree(m);
    pb_poly product = degree ? values[m->variables[0]] : pb_poly_constant(t, &ONE);
    for (size_t i = 1; i < degree; i++)
        product = pb_poly_multiply(t, product, values[m->variables[i]]);
    return product;
}

pb_poly pb_poly_substitute(pb_poly_table *t, pb_poly p, const pb_poly *values)
{
    pb_poly_terms terms = pb_terms_of(t, p);
    pb_poly sum = 0;
    for (const pb_poly_term *term = terms.items; terms.count--; term++)
        sum = pb_poly_combine(t, sum, &term->coefficient,
                              pb_monomial_substitute(t, &term->monomial, values));
    return sum;
}

void pb_poly_evaluate(fmpq_t result, const pb_poly_table *t, pb_poly p, const fmpq *values)
{
    pb_poly_terms terms = pb_terms_of(t, p);
    fmpq product = ZERO;
    fmpq_zero(result);
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        fmpq_set(&product, &term->coefficient);
        for (size_t k = pb_monomial_degree(&term->monomial); k-- > 0;)
            fmpq_mul(&product, &product, &values[term->monomial.variables[k]]);
        fmpq_add(result, result, &product);
    }
    fmpq_clear(&product);
}
