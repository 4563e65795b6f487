/* The rows are a sparse dictionary. Equations and columns of any sign are eliminated first. The
 * dual simplex method then finds a solution, and the primal one improves it. Both take the least
 * index that will do, which is Bland's rule against cycling. */
#include "endless/simplex.h"

#include <stdlib.h>

enum { ENTRY_STEPS = 12, ROW_STEPS = 3, PROGRAM_STEPS = 400 };

typedef struct {
    const pb_lp *lp;
    pb_lp_row *rows, spare;
    size_t count;
    pb_context *ctx;
} dictionary;

static void empty_row(pb_lp_row *row)
{
    while (row->entries.count)
        fmpq_clear(&row->entries.items[--row->entries.count].coefficient);
}

static void clear_row(pb_lp_row *row, pb_context *ctx)
{
    empty_row(row);
    pb_free(row->entries.items, ctx);
}

void pb_lp_clear(pb_lp *lp)
{
    for (size_t i = 0; i < lp->rows.count; i++)
        clear_row(&lp->rows.items[i], lp->ctx);
    clear_row(&lp->pending, lp->ctx);
    if (lp->solution)
        _fmpq_vec_clear(lp->solution, (slong)lp->restrictions.count + 1);
    PB_FREE_EACH(lp->ctx, lp->rows.items, lp->restrictions.items);
    *lp = (pb_lp){.ctx = lp->ctx};
}

uint32_t pb_lp_column(pb_lp *lp, pb_restriction restriction)
{
    (void)PB_PUSH(lp->restrictions, (uint8_t)restriction, lp->ctx);
    return (uint32_t)lp->restrictions.count;
}

static fmpq *append(pb_lp_row *row, uint32_t column, pb_context *ctx)
{
    if (!PB_PUSH(row->entries, ((pb_lp_entry){column, {0, 1}}), ctx))
        return NULL;
    return &row->entries.items[row->entries.count - 1].coefficient;
}

void pb_lp_add(pb_lp *lp, uint32_t column, const fmpq *coefficient)
{
    fmpq *entry = append(&lp->pending, column, lp->ctx);
    if (entry)
        fmpq_set(entry, coefficient);
}

static void sort_row(pb_lp_row *row)
{
    pb_lp_entry *entries = row->entries.items;
    size_t kept = 0;
    if (row->entries.count > 1)
        qsort(entries, row->entries.count, sizeof *entries, pb_compare_uint32);
    for (size_t i = 0; i < row->entries.count;) {
        pb_lp_entry sum = entries[i++];
        for (; i < row->entries.count && entries[i].column == sum.column; i++) {
            fmpq_add(&sum.coefficient, &sum.coefficient, &entries[i].coefficient);
            fmpq_clear(&entries[i].coefficient);
        }
        if (!fmpq_is_zero(&sum.coefficient))
            entries[kept++] = sum;
    }
    row->entries.count = kept;
}

void pb_lp_end_row(pb_lp *lp, pb_restriction restriction)
{
    sort_row(&lp->pending);
    lp->pending.basic = pb_lp_column(lp, restriction);
    if (PB_PUSH(lp->rows, lp->pending, lp->ctx))
        lp->pending = (pb_lp_row){0};
}

static pb_restriction restriction_of(const pb_lp *lp, uint32_t column)
{
    return column == PB_CONSTANT_COLUMN ? PB_ZERO : lp->restrictions.items[column - 1];
}

static pb_lp_entry *find(const pb_lp_row *row, uint32_t column)
{
    size_t low = 0, high = row->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (row->entries.items[middle].column < column)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < row->entries.count && row->entries.items[low].column == column;
    return is_found ? &row->entries.items[low] : NULL;
}

static const fmpq *value_of(const pb_lp_row *row)
{
    static const fmpq zero = {0, 1};
    const pb_lp_entry *constant = find(row, PB_CONSTANT_COLUMN);
    return constant ? &constant->coefficient : &zero;
}

/* Replaces the basic column of `other`, for which the row has this entry. Returns the work. */
static uint64_t substitute(dictionary *d, pb_lp_row *row, pb_lp_entry *entry,
                           const pb_lp_row *other)
{
    fmpq factor = entry->coefficient;
    uint64_t limbs = 1 + fmpq_height_bits(&factor) / FLINT_BITS;
    if (!PB_RESERVE(d->spare.entries, row->entries.count + other->entries.count, d->ctx))
        return 0;
    entry->coefficient = (fmpq){0, 1};
    const pb_lp_entry *mine = row->entries.items, *theirs = other->entries.items;
    for (size_t i = 0, k = 0; i < row->entries.count || k < other->entries.count;) {
        bool has_mine = i < row->entries.count &&
                        (k == other->entries.count || mine[i].column <= theirs[k].column);
        pb_lp_entry sum = has_mine ? mine[i++] : (pb_lp_entry){theirs[k].column, {0, 1}};
        if (k < other->entries.count && theirs[k].column == sum.column)
            fmpq_addmul(&sum.coefficient, &factor, &theirs[k++].coefficient);
        if (!fmpq_is_zero(&sum.coefficient))
            d->spare.entries.items[d->spare.entries.count++] = sum;
    }
    pb_lp_row old = *row;
    row->entries = d->spare.entries;
    d->spare.entries = old.entries;
    d->spare.entries.count = 0;
    fmpq_clear(&factor);
    return row->entries.count + ENTRY_STEPS * other->entries.count * limbs * (limbs > 1 ? 4 : 1);
}

/* Solves the row for one of its columns. The column that leaves is dropped if it must be 0. */
static bool pivot(dictionary *d, pb_lp_row *row, uint32_t column)
{
    pb_lp_entry *entry = find(row, column);
    fmpq divisor = entry->coefficient;
    *entry = (pb_lp_entry){row->basic, {restriction_of(d->lp, row->basic) == PB_ZERO ? 0 : -1, 1}};
    row->basic = column;
    fmpq_neg(&divisor, &divisor);
    sort_row(row);
    for (size_t i = 0; i < row->entries.count; i++)
        fmpq_div(&row->entries.items[i].coefficient, &row->entries.items[i].coefficient, &divisor);
    fmpq_clear(&divisor);
    uint64_t steps = ROW_STEPS * d->count + ENTRY_STEPS * row->entries.count;
    for (pb_lp_row *other = d->rows; other < d->rows + d->count; other++)
        if (other != row && (entry = find(other, column)))
            steps += substitute(d, other, entry, row);
    return pb_spend(d->ctx, steps);
}

/* Columns that are made last occur in the fewest rows. */
static uint32_t last_column(const dictionary *d, const pb_lp_row *row, pb_restriction restriction)
{
    for (size_t i = row->entries.count; i-- > 0;)
        if (restriction_of(d->lp, row->entries.items[i].column) == restriction)
            return row->entries.items[i].column;
    return 0;
}

static pb_lp_result eliminate(dictionary *d)
{
    for (pb_lp_row *row = d->rows; row < d->rows + d->count; row++) {
        if (restriction_of(d->lp, row->basic) != PB_ZERO || !row->entries.count)
            continue;
        uint32_t column = row->entries.items[row->entries.count - 1].column;
        if (column == PB_CONSTANT_COLUMN)
            return PB_LP_INFEASIBLE;
        if (!pivot(d, row, column))
            return PB_LP_FAILED;
    }
    for (pb_lp_row *row = d->rows; row < d->rows + d->count; row++) {
        uint32_t column = last_column(d, row, PB_ANY_SIGN);
        if (column && restriction_of(d->lp, row->basic) != PB_ANY_SIGN && !pivot(d, row, column))
            return PB_LP_FAILED;
    }
    return PB_LP_SOLVED;
}

/* The first column whose coefficient has this sign, or 0. */
static uint32_t first_column(const pb_lp_row *row, int sign)
{
    for (size_t i = 0; i < row->entries.count; i++)
        if (row->entries.items[i].column && fmpq_sgn(&row->entries.items[i].coefficient) == sign)
            return row->entries.items[i].column;
    return 0;
}

static pb_lp_result satisfy(dictionary *d)
{
    for (;;) {
        pb_lp_row *broken = NULL;
        for (pb_lp_row *row = d->rows; row < d->rows + d->count; row++)
            if ((!broken || row->basic < broken->basic) &&
                restriction_of(d->lp, row->basic) != PB_ANY_SIGN && fmpq_sgn(value_of(row)) < 0)
                broken = row;
        if (!broken)
            return PB_LP_SOLVED;
        uint32_t column = first_column(broken, 1);
        if (!column)
            return PB_LP_INFEASIBLE;
        if (!pivot(d, broken, column))
            return PB_LP_FAILED;
    }
}

/* The row that is the first to stop the column from rising, or NULL. */
static pb_lp_row *find_limit(const dictionary *d, uint32_t column)
{
    pb_lp_row *limit = NULL;
    fmpq best = {0, 1}, ratio = {0, 1};
    for (pb_lp_row *row = d->rows; row < d->rows + d->count; row++) {
        const pb_lp_entry *entry = find(row, column);
        if (!entry || fmpq_cmp_ui(&entry->coefficient, 0) > 0 ||
            restriction_of(d->lp, row->basic) == PB_ANY_SIGN)
            continue;
        fmpq_div(&ratio, value_of(row), &entry->coefficient);
        int order = limit ? fmpq_cmp(&ratio, &best) : 1;
        if (order > 0 || (order == 0 && row->basic < limit->basic)) {
            limit = row;
            fmpq_swap(&best, &ratio);
        }
    }
    fmpq_clear(&best);
    fmpq_clear(&ratio);
    return limit;
}

static pb_lp_result minimise(dictionary *d, uint32_t objective)
{
    const pb_lp_row *cost = d->rows;
    while (cost < d->rows + d->count && cost->basic != objective)
        cost++;
    if (cost == d->rows + d->count || last_column(d, cost, PB_ANY_SIGN))
        return PB_LP_UNBOUNDED;
    for (uint32_t column; (column = first_column(cost, -1));) {
        pb_lp_row *limit = find_limit(d, column);
        if (!limit)
            return PB_LP_UNBOUNDED;
        if (!pivot(d, limit, column))
            return PB_LP_FAILED;
    }
    return PB_LP_SOLVED;
}

static bool confirm(const pb_lp *lp)
{
    fmpq sum = {0, 1};
    bool holds = true;
    for (size_t i = 0; i < lp->rows.count; i++) {
        const pb_lp_row *row = &lp->rows.items[i];
        fmpq_zero(&sum);
        for (size_t k = 0; k < row->entries.count; k++)
            fmpq_addmul(&sum, &row->entries.items[k].coefficient,
                        &lp->solution[row->entries.items[k].column]);
        holds &= fmpq_equal(&sum, &lp->solution[row->basic]);
    }
    for (uint32_t column = 1; column <= lp->restrictions.count; column++) {
        int sign = fmpq_sgn(&lp->solution[column]);
        pb_restriction restriction = restriction_of(lp, column);
        holds &= restriction == PB_ANY_SIGN || sign == 0 || (sign > 0 && restriction != PB_ZERO);
    }
    fmpq_clear(&sum);
    return holds ||
           PB_FAIL(lp->ctx, PB_INTERNAL, "the solution of a linear program fails its rows");
}

static bool copy_rows(dictionary *d)
{
    uint64_t steps = PROGRAM_STEPS;
    for (; d->count < d->lp->rows.count; d->count++) {
        const pb_lp_row *row = &d->lp->rows.items[d->count];
        d->rows[d->count].basic = row->basic;
        for (size_t k = 0; k < row->entries.count; k++, steps += (uint64_t)3 * ENTRY_STEPS) {
            fmpq *entry = append(&d->rows[d->count], row->entries.items[k].column, d->ctx);
            if (entry)
                fmpq_set(entry, &row->entries.items[k].coefficient);
        }
    }
    return pb_spend(d->ctx, steps);
}

pb_lp_result pb_lp_solve(pb_lp *lp, uint32_t objective)
{
    dictionary d = {lp, PB_NEW(pb_lp_row, lp->rows.count + 1, lp->ctx), .ctx = lp->ctx};
    pb_lp_result result = d.rows && copy_rows(&d) ? eliminate(&d) : PB_LP_FAILED;
    if (result == PB_LP_SOLVED)
        result = satisfy(&d);
    if (result == PB_LP_SOLVED && objective != PB_CONSTANT_COLUMN)
        result = minimise(&d, objective);
    if (result == PB_LP_SOLVED) {
        lp->solution = _fmpq_vec_init((slong)lp->restrictions.count + 1);
        fmpq_one(&lp->solution[PB_CONSTANT_COLUMN]);
        for (size_t i = 0; i < d.count; i++)
            fmpq_set(&lp->solution[d.rows[i].basic], value_of(&d.rows[i]));
        result = confirm(lp) ? result : PB_LP_FAILED;
    }
    for (size_t i = 0; i < d.count; i++)
        clear_row(&d.rows[i], lp->ctx);
    clear_row(&d.spare, lp->ctx);
    pb_free(d.rows, lp->ctx);
    return result;
}
