#include "walk/rows.h"

enum { WIDEST_GAP = 4, MOST_ROWS = 4 * PB_MOST_STATIONS, ITEM_STEPS = 4, ROW_STEPS = 8 };

pb_mass_row pb_mass_row_part(const pb_mass_space *s, const pb_mass_row *row, size_t first,
                             size_t count)
{
    return (pb_mass_row){row->station,
                         pb_point_along(row->origin, (int64_t)first, &s->lattice->direction),
                         {pb_matrix_item(row->masses, first, s->arithmetic), 1, count}};
}

static bool is_negligible(const pb_mass_space *s, const pb_mass_row *row, size_t position)
{
    return s->negligible && pb_scalar_orders(pb_matrix_item(row->masses, position, s->arithmetic),
                                             s->negligible, s->arithmetic) == PB_LESS;
}

/* Where `other` starts in the row, if they are on one line and close enough to be joined. */
static bool find_position(int64_t *position, const pb_mass_space *s, const pb_mass_row *row,
                          const pb_mass_row *other)
{
    const pb_point *direction = &s->lattice->direction;
    size_t axis = 0;
    while (!direction->at[axis])
        axis++;
    *position = (other->origin.at[axis] - row->origin.at[axis]) / direction->at[axis];
    if (row->station != other->station || *position > (int64_t)row->masses.columns + WIDEST_GAP ||
        -*position > (int64_t)other->masses.columns + WIDEST_GAP)
        return false;
    pb_point there = pb_point_along(row->origin, *position, direction);
    return !memcmp(&there, &other->origin, sizeof there);
}

/* Puts so many zeros before and after the row. */
static bool extend(pb_mass_row *row, pb_mass_space *s, size_t before, size_t after)
{
    pb_arithmetic *a = s->arithmetic;
    size_t size = a->methods->size, count = row->masses.columns;
    char *items = pb_reallocate(row->masses.items, before + count + after, size, s->ctx);
    if (!items)
        return false;
    if (before)
        memmove(items + before * size, items, count * size);
    char *sides[] = {items, items + (before + count) * size};
    pb_scalars_init(sides[0], before, a->methods);
    pb_scalars_init(sides[1], after, a->methods);
    row->masses = (pb_matrix){items, 1, before + count + after};
    row->origin = pb_point_along(row->origin, -(int64_t)before, &s->lattice->direction);
    s->steps += before ? count / ITEM_STEPS : 0;
    const char *zero = sides[!before];
    bool ok = pb_scalar_set_integer(sides[!before], 0, a, s->ctx);
    for (size_t i = 1; i < before + after; i++)
        pb_scalar_copy(items + (i < before ? i : i + count) * size, zero, a->methods);
    return ok;
}

static bool add_at(pb_mass_row *row, pb_mass_space *s, int64_t position, pb_matrix masses)
{
    pb_arithmetic *a = s->arithmetic;
    int64_t beyond = position + (int64_t)masses.columns - (int64_t)row->masses.columns;
    size_t before = (size_t)PB_MAX(-position, 0), after = (size_t)PB_MAX(beyond, 0);
    bool ok = (!before && !after) || extend(row, s, before, after);
    for (size_t i = 0; ok && i < masses.columns; i++) {
        void *sum = pb_matrix_item(row->masses, (size_t)PB_MAX(position, 0) + i, a);
        ok = a->methods->operate(sum, PB_ADD, sum, pb_matrix_item(masses, i, a), a, s->ctx);
    }
    return ok;
}

static bool add_row(pb_mass_rows *rows, const pb_mass_space *s, pb_mass_row row)
{
    pb_arithmetic *a = s->arithmetic;
    if (rows->count == MOST_ROWS)
        return PB_FAIL(s->ctx, PB_LIMIT_SIZE, "the walk spreads in more than one direction");
    pb_matrix masses = row.masses;
    if (!PB_RESERVE(*rows, 1, s->ctx) || !pb_matrix_init(&row.masses, 1, masses.columns, a, s->ctx))
        return false;
    for (size_t i = 0; i < masses.columns; i++)
        pb_scalar_copy(pb_matrix_item(row.masses, i, a), pb_matrix_item(masses, i, a), a->methods);
    rows->items[rows->count++] = row;
    return true;
}

bool pb_mass_rows_add(pb_mass_rows *rows, pb_mass_space *s, pb_mass_row row)
{
    size_t first = 0, end = row.masses.columns;
    s->steps += ITEM_STEPS * end + ROW_STEPS * (rows->count + 1);
    while (first < end && is_negligible(s, &row, first))
        first++;
    while (first + 1 < end && is_negligible(s, &row, end - 1))
        end--;
    if (first == end)
        return true;
    row = pb_mass_row_part(s, &row, first, end - first);
    for (size_t i = 0; i < rows->count; i++) {
        int64_t position;
        if (find_position(&position, s, &rows->items[i], &row))
            return add_at(&rows->items[i], s, position, row.masses);
    }
    return add_row(rows, s, row);
}

void pb_mass_rows_clear(pb_mass_rows *rows, const pb_mass_space *s)
{
    for (size_t i = 0; i < rows->count; i++)
        pb_matrix_clear(&rows->items[i].masses, s->arithmetic, s->ctx);
    pb_free(rows->items, s->ctx);
    *rows = (pb_mass_rows){0};
}

bool pb_mass_row_total(void *total, pb_mass_space *s, const pb_mass_row *row)
{
    pb_arithmetic *a = s->arithmetic;
    bool ok = true;
    pb_scalar_copy(total, row->masses.items, a->methods);
    for (size_t i = 1; ok && i < row->masses.columns; i++)
        ok =
            a->methods->operate(total, PB_ADD, total, pb_matrix_item(row->masses, i, a), a, s->ctx);
    s->steps += ITEM_STEPS * row->masses.columns;
    return ok;
}
