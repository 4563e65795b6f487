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

typedef struct {
    uint32_t example, count; /* its sides are those in the row of the example */
} box;

typedef struct {
    PB_VECTOR(pb_cell) values; /* in order: integers, then phrases */
    uint32_t integers;
} column_values;

typedef struct {
    pb_decision_table *table;
    size_t width, along;
    box *boxes, *spare;
    size_t count;
    side *sides;
    column_values *columns;
    uint32_t *keys, *starts; /* scratch, by box and by rank */
} merger;

static side *sides_of(const merger *m, const box *b)
{
    return m->sides + b->example * m->width;
}

static int by_cell(const void *left, const void *right)
{
    pb_cell one = *(const pb_cell *)left, other = *(const pb_cell *)right;
    return (one ^ other) & 1 ? (int)(one & 1) - (int)(other & 1) : (one > other) - (one < other);
}

static bool list_values(column_values *own, pb_keys *seen, merger *m, size_t column,
                        pb_context *ctx)
{
    for (size_t row = 0; row < m->count; row++) {
        const pb_cell *cell = m->table->cells.items + row * m->width + column;
        pb_key key = {(const uint8_t *)cell, sizeof *cell};
        uint32_t *number = &m->sides[row * m->width + column].from;
        if (!pb_keys_intern(number, seen, key, pb_key_hash(key), ctx) ||
            (*number == own->values.count && !PB_PUSH(own->values, *cell, ctx)))
            return false;
    }
    return true;
}

static bool rank_column(merger *m, size_t column, pb_context *ctx)
{
    column_values *own = m->columns + column;
    pb_keys seen = {0};
    uint32_t *ranks = m->starts;
    bool ok = list_values(own, &seen, m, column, ctx);
    if (ok)
        qsort(own->values.items, own->values.count, sizeof(pb_cell), by_cell);
    for (uint32_t rank = 0, number; ok && rank < own->values.count; rank++) {
        pb_key key = {(const uint8_t *)(own->values.items + rank), sizeof(pb_cell)};
        if ((ok = pb_keys_intern(&number, &seen, key, pb_key_hash(key), ctx)))
            ranks[number] = rank;
        own->integers += !(own->values.items[rank] & 1);
    }
    for (size_t row = 0; ok && row < m->count; row++) {
        side *single = m->sides + row * m->width + column;
        uint32_t rank = ranks[single->from];
        *single = (side){rank, rank, rank, rank};
    }
    pb_keys_clear(&seen, ctx);
    return ok && pb_spend(ctx, BOX_STEPS * m->count);
}

static bool share_line(const merger *m, const box *one, const box *other)
{
    const side *a = sides_of(m, one), *b = sides_of(m, other);
    for (size_t column = m->width; column-- > 0;)
        if (column != m->along &&
            (a[column].from != b[column].from || a[column].to != b[column].to))
            return false;
    return true;
}

/* A stable counting sort by one end of the reaches in a column. */
static void sort_by(merger *m, size_t column, bool by_upper_end)
{
    size_t ranks = m->columns[column].values.count;
    if (ranks < 2)
        return;
    memset(m->starts, 0, (ranks + 1) * sizeof *m->starts);
    for (size_t i = 0; i < m->count; i++) {
        const side *own = sides_of(m, m->boxes + i) + column;
        m->keys[i] = by_upper_end ? own->to : own->from;
        m->starts[m->keys[i] + 1]++;
    }
    for (size_t rank = 1; rank < ranks; rank++)
        m->starts[rank] += m->starts[rank - 1];
    box *sorted = m->spare;
    for (size_t i = 0; i < m->count; i++)
        sorted[m->starts[m->keys[i]]++] = m->boxes[i];
    m->spare = m->boxes;
    m->boxes = sorted;
}

/* By their lines, and then along the column. */
static void sort_along(merger *m, size_t along, bool are_single)
{
    m->along = along;
    if (along < m->width)
        sort_by(m, along, false);
    for (size_t column = m->width; column-- > 0;) {
        if (column != along && !are_single)
            sort_by(m, column, true);
        if (column != along)
            sort_by(m, column, false);
    }
}

/* While boxes are single decisions, two that follow each other on a line have nothing between. */
static bool can_join(const merger *m, const box *one, const box *next, bool are_single)
{
    const pb_decision *decisions = m->table->decisions.items;
    if (!share_line(m, one, next) ||
        decisions[one->example].verdict != decisions[next->example].verdict)
        return false;
    if (m->along == m->width)
        return true;
    side before = sides_of(m, one)[m->along], after = sides_of(m, next)[m->along];
    return after.to < m->columns[m->along].integers && (are_single || before.to + 1 == after.from);
}

static void join(const merger *m, box *one, const box *next)
{
    one->count += m->along < m->width ? next->count : 0;
    for (size_t column = 0; column < m->width; column++) {
        side *own = sides_of(m, one) + column, other = sides_of(m, next)[column];
        *own =
            (side){own->from, other.to, PB_MIN(own->low, other.low), PB_MAX(own->high, other.high)};
    }
}

/* Along no column, it drops the states that differ only in what is gone by their decision. */
static void merge_along(merger *m, size_t column, bool are_single)
{
    sort_along(m, column, are_single);
    size_t kept = 0;
    for (size_t i = 0; i < m->count; i++) {
        if (kept && can_join(m, m->boxes + kept - 1, m->boxes + i, are_single))
            join(m, m->boxes + kept - 1, m->boxes + i);
        else
            m->boxes[kept++] = m->boxes[i];
    }
    m->count = kept;
}

static void extend_reaches(merger *m)
{
    uint32_t integers = m->columns[m->along].integers;
    for (box *b = m->boxes; b < m->boxes + m->count; b++) {
        side *own = sides_of(m, b) + m->along;
        if (own->to >= integers)
            continue;
        if (b == m->boxes || !share_line(m, b - 1, b))
            own->from = 0;
        bool is_last = b + 1 == m->boxes + m->count || !share_line(m, b, b + 1);
        own->to = (is_last ? integers : PB_MIN(sides_of(m, b + 1)[m->along].from, integers)) - 1;
    }
}

/* The one that leaves the fewest runs, and the last of those: inner variables come last. */
static size_t find_first_column(merger *m)
{
    size_t best = 0, fewest = SIZE_MAX, width = m->width;
    for (size_t column = width - PB_MIN(width, MOST_TRIED_COLUMNS); column < width; column++) {
        if (m->columns[column].integers < 2)
            continue;
        sort_along(m, column, true);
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
    size_t first = find_first_column(m);
    merge_along(m, first, true);
    extend_reaches(m);
    for (size_t column = m->width; column-- > 0 && pb_spend(ctx, BOX_STEPS * m->count);)
        if (column != first && m->columns[column].integers > 1)
            merge_along(m, column, false);
    sort_along(m, first, false);
    return !pb_failed(ctx);
}

static bool write_rules(const merger *m, pb_context *ctx)
{
    pb_decision_table *table = m->table;
    size_t width = m->width;
    table->bounds = PB_NEW(pb_cell, 2 * width * m->count + 1, ctx);
    if (!table->bounds || !PB_RESERVE(table->rules, m->count, ctx))
        return false;
    for (size_t i = 0; i < m->count; i++) {
        const box *b = m->boxes + i;
        pb_strategy_rule rule = {table->decisions.items + b->example, b->count,
                                 table->bounds + 2 * i * width,
                                 table->bounds + (2 * i + 1) * width};
        for (size_t column = 0; column < width; column++) {
            const pb_cell *values = m->columns[column].values.items;
            rule.low[column] = values[sides_of(m, b)[column].low];
            rule.high[column] = values[sides_of(m, b)[column].high];
        }
        table->rules.items[table->rules.count++] = rule;
    }
    return true;
}

bool pb_make_rules(pb_decision_table *table, bool merges, pb_context *ctx)
{
    size_t rows = table->decisions.count, width = table->columns.count;
    merger m = {.table = table,
                .width = width,
                .boxes = PB_NEW(box, rows, ctx),
                .spare = PB_NEW(box, rows, ctx),
                .count = rows,
                .sides = PB_NEW(side, rows * width + 1, ctx),
                .columns = PB_NEW(column_values, width + 1, ctx),
                .keys = PB_NEW(uint32_t, rows, ctx),
                .starts = PB_NEW(uint32_t, rows + 1, ctx)};
    bool ok = m.boxes && m.spare && m.sides && m.columns && m.keys && m.starts;
    for (size_t column = 0; ok && column < width; column++)
        ok = rank_column(&m, column, ctx);
    for (uint32_t row = 0; ok && row < rows; row++)
        m.boxes[row] = (box){row, 1};
    if (ok)
        merge_along(&m, width, true);
    ok = ok && (!merges || !width || merge(&m, ctx)) && write_rules(&m, ctx);
    for (size_t column = 0; m.columns && column < width; column++)
        pb_free(m.columns[column].values.items, ctx);
    PB_FREE_EACH(ctx, m.boxes, m.spare, m.sides, m.columns, m.keys, m.starts);
    return ok;
}
