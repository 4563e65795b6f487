/* The dual simplex method, which can start from x = 0 because the costs are positive. */
#include "sweep/simplex.h"

static const double NEGLIGIBLE = 1e-11;

typedef struct {
    double *cells;
    size_t rows, columns;
} tableau;

static double *row_of(const tableau *t, size_t row)
{
    return t->cells + row * (t->columns + 1);
}

/* The most violated row, or the number of rows. */
static size_t find_row(const tableau *t)
{
    size_t found = t->rows;
    double least = -1e-9;
    for (size_t row = 0; row < t->rows; row++)
        if (row_of(t, row)[t->columns] < least)
            least = row_of(t, found = row)[t->columns];
    return found;
}

/* The variable that mends the row most cheaply, or the number of columns. */
static size_t find_column(const tableau *t, size_t row)
{
    const double *costs = row_of(t, t->rows), *gains = row_of(t, row);
    size_t found = t->columns;
    for (size_t i = 0; i < t->columns; i++)
        if (gains[i] > NEGLIGIBLE &&
            (found == t->columns || costs[i] * gains[found] < costs[found] * gains[i]))
            found = i;
    return found;
}

static void exchange(const tableau *t, size_t row, size_t column)
{
    double *solved = row_of(t, row), pivot = solved[column];
    solved[column] = -1;
    for (size_t i = 0; i <= t->columns; i++)
        solved[i] /= -pivot;
    for (size_t other = 0; other <= t->rows; other++) {
        double *cells = row_of(t, other), factor = cells[column];
        if (other == row || factor == 0)
            continue;
        cells[column] = 0;
        for (size_t i = 0; i <= t->columns; i++)
            cells[i] += factor * solved[i];
    }
}

bool pb_simplex_minimise(double *x, double *table, size_t rows, size_t columns, pb_context *ctx)
{
    const tableau t = {table, rows, columns};
    size_t *variables = PB_NEW(size_t, columns + rows, ctx); /* by column, and then by row */
    if (!variables)
        return false;
    for (size_t i = 0; i < columns + rows; i++)
        variables[i] = i;
    size_t row = find_row(&t);
    for (size_t turns = 4 * (rows + columns); turns && row < rows; turns--, row = find_row(&t)) {
        size_t column = find_column(&t, row);
        if (column == columns)
            break;
        exchange(&t, row, column);
        size_t entering = variables[column];
        variables[column] = variables[columns + row];
        variables[columns + row] = entering;
    }
    for (size_t i = 0; i < columns; i++)
        x[i] = 0;
    for (size_t i = 0; i < rows; i++)
        if (variables[columns + i] < columns)
            x[variables[columns + i]] = row_of(&t, i)[columns];
    pb_free(variables, ctx);
    return row == rows;
}
