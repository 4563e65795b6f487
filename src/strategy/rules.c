/* Merges a table's decisions into boxes of one verdict, along one column after another.
 *
 * A box has a *reach*, which holds no listed decision but its members, and which is wider than they
 * are: a run that is first or last on its line reaches to the end of the column. Boxes merge where
 * their reaches make a box together, and a rule shows just the extent of the members. */
#include <stdlib.h>
#include <string.h>

#include "strategy/phases.h"

enum { BOX_STEPS = 200, MOST_TRIED_COLUMNS = 16 };

typedef struct {
    uint32_t from, to;  /* the reach, in ranks among the column's values */
    uint32_t low, high; /* likewise the extent */
} side;

/* qsort passes no state, so each box points to it. */
typedef struct {
    size_t width, along;
} ordering;

typedef struct {
    const ordering *order;
    const pb_decision *example;
    size_t count;
    side *sides;
} box;

typedef struct {
    pb_decision_table *table;
    ordering order;
    box *boxes;
    size_t count;
    side *sides;
    pb_cell
        *values; /* for each column a stretch with its values in order: integers, then phrases */
    uint32_t *integers; /* by column: how many of those */
} merger;

static int by_cell(const void *left, const void *right)
{
    pb_cell one = *(const pb_cell *)left, other = *(const pb_cell *)right;
    return (one ^ other) & 1 ? (int)(one & 1) - (int)(other & 1) : (one > other) - (one < other);
}

static pb_cell *values_of(const merger *m, size_t column)
{
    return m->values + column * m->table->decisions.count;
}

static void rank_column(merger *m, size_t column)
{
    size_t rows = m->table->decisions.count, width = m->order.width, distinct = 0;
    const pb_cell *cells = m->table->cells.items + column;
    pb_cell *values = values_of(m, column);
    for (size_t row = 0; row < rows; row++)
        values[row] = cells[row * width];
    qsort(values, rows, sizeof *values, by_cell);
    for (size_t row = 0; row < rows; row++)
        if (!distinct || values[row] != values[distinct - 1])
            values[distinct++] = values[row];
    for (size_t i = 0; i < distinct; i++)
        m->integers[column] += !(values[i] & 1);
    for (size_t row = 0; row < rows; row++) {
        const pb_cell *found =
            bsearch(cells + row * width, values, distinct, sizeof *values, by_cell);
        uint32_t rank = (uint32_t)(found - values);
        m->sides[row * width + column] = (side){rank, rank, rank, rank};
    }
}

static int compare_across(const box *one, const box *other)
{
    for (size_t column = 0; column < one->order->width; column++) {
        side a = one->sides[column], b = other->sides[column];
        if (column != one->order->along && (a.from != b.from || a.to != b.to))
            return (a.from != b.from ? a.from < b.from : a.to < b.to) ? -1 : 1;
    }
    return 0;
}

static int by_line(const void *left, const void *right)
{
    const box *one = left, *other = right;
    int order = compare_across(one, other);
    size_t along = one->order->along;
    if (!order && along < one->order->width && one->sides[along].from != other->sides[along].from)
        return one->sides[along].from < other->sides[along].from ? -1 : 1;
    return order ? order : one->example < other->example ? -1 : 1;
}

static void sort_along(merger *m, size_t column)
{
    m->order.along = column;
    qsort(m->boxes, m->count, sizeof *m->boxes, by_line);
}

/* While boxes are single decisions, two that follow each other on a line have nothing between. */
static bool can_join(const merger *m, const box *one, const box *next, bool are_single)
{
    size_t along = m->order.along;
    if (one->example->verdict != next->example->verdict || compare_across(one, next) != 0)
        return false;
    return along == m->order.width ||
           (next->sides[along].to < m->integers[along] &&
            (are_single || one->sides[along].to + 1 == next->sides[along].from));
}

static void join(box *one, const box *next)
{
    const ordering *order = one->order;
    one->count += order->along < order->width ? next->count : 0;
    for (size_t column = 0; column < order->width; column++) {
        side *own = one->sides + column, other = next->sides[column];
        *own =
            (side){own->from, other.to, PB_MIN(own->low, other.low), PB_MAX(own->high, other.high)};
    }
}

/* Along no column, it drops the states that differ only in what is gone by their decision. */
static void merge_along(merger *m, size_t column, bool are_single)
{
    sort_along(m, column);
    size_t kept = 0;
    for (size_t i = 0; i < m->count; i++) {
        if (kept && can_join(m, m->boxes + kept - 1, m->boxes + i, are_single))
            join(m->boxes + kept - 1, m->boxes + i);
        else
            m->boxes[kept++] = m->boxes[i];
    }
    m->count = kept;
}

static void extend_reaches(merger *m)
{
    size_t along = m->order.along;
    for (size_t i = 0; i < m->count; i++) {
        side *own = m->boxes[i].sides + along;
        if (own->to >= m->integers[along])
            continue;
        if (i == 0 || compare_across(m->boxes + i - 1, m->boxes + i) != 0)
            own->from = 0;
        bool is_last = i + 1 == m->count || compare_across(m->boxes + i, m->boxes + i + 1) != 0;
        own->to = (is_last ? m->integers[along]
                           : PB_MIN(m->boxes[i + 1].sides[along].from, m->integers[along])) -
                  1;
    }
}

/* The one that leaves the fewest runs, and the last of those: inner variables come last. */
static size_t find_first_column(merger *m)
{
    size_t best = 0, fewest = SIZE_MAX, width = m->order.width;
    for (size_t column = width - PB_MIN(width, MOST_TRIED_COLUMNS); column < width; column++) {
        if (m->integers[column] < 2)
            continue;
        sort_along(m, column);
        size_t runs = 1;
        for (size_t i = 1; i < m->count; i++)
            runs += !can_join(m, m->boxes + i - 1, m->boxes + i, true);
        best = runs <= fewest ? column : best;
        fewest = PB_MIN(fewest, runs);
    }
    return best;
}

static bool merge(merger *m, pb_context *ctx)
{
    size_t width = m->order.width, first = find_first_column(m);
    merge_along(m, first, true);
    extend_reaches(m);
    for (size_t column = width; column-- > 0 && pb_spend(ctx, BOX_STEPS * m->count);)
        if (column != first && m->integers[column] > 1)
            merge_along(m, column, false);
    sort_along(m, first);
    return !pb_failed(ctx);
}

static bool write_rules(const merger *m, pb_context *ctx)
{
    pb_decision_table *table = m->table;
    size_t width = m->order.width;
    table->bounds = PB_NEW(pb_cell, 2 * width * m->count + 1, ctx);
    if (!table->bounds || !PB_RESERVE(table->rules, m->count, ctx))
        return false;
    for (size_t i = 0; i < m->count; i++) {
        const box *b = m->boxes + i;
        pb_strategy_rule rule = {b->example, b->count, table->bounds + 2 * i * width,
                                 table->bounds + (2 * i + 1) * width};
        for (size_t column = 0; column < width; column++) {
            rule.low[column] = values_of(m, column)[b->sides[column].low];
            rule.high[column] = values_of(m, column)[b->sides[column].high];
        }
        table->rules.items[table->rules.count++] = rule;
    }
    return true;
}

bool pb_make_rules(pb_decision_table *table, bool merges, pb_context *ctx)
{
    size_t rows = table->decisions.count, width = table->columns.count;
    merger m = {table,
                {.width = width},
                PB_NEW(box, rows, ctx),
                rows,
                PB_NEW(side, rows * width + 1, ctx),
                PB_NEW(pb_cell, rows * width + 1, ctx),
                PB_NEW(uint32_t, width + 1, ctx)};
    bool ok = m.boxes && m.sides && m.values && m.integers;
    for (size_t column = 0; ok && column < width; column++) {
        rank_column(&m, column);
        ok = pb_spend(ctx, BOX_STEPS * rows);
    }
    for (size_t row = 0; ok && row < rows; row++)
        m.boxes[row] = (box){&m.order, table->decisions.items + row, 1, m.sides + row * width};
    if (ok)
        merge_along(&m, width, true);
    ok = ok && (!merges || !width || merge(&m, ctx)) && write_rules(&m, ctx);
    PB_FREE_EACH(ctx, m.boxes, m.sides, m.values, m.integers);
    return ok;
}
