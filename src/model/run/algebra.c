/* Convolutions and matrices: from arrays to scalars and back. */
#include "number/algebra.h"
#include "model/run/machine.h"

/* An array as a matrix. A list of numbers is one row, or one column. */
typedef struct {
    const pb_object *array;
    bool is_matrix;
    size_t rows, columns;
    int64_t first_row, first_column;
} shape;

typedef struct {
    pb_machine *m;
    const pb_instruction *in;
    shape left, right, result;
    bool is_exact; /* the results are plain numbers */
    pb_arithmetic *a;
} job;

static const char *name_of(const job *j)
{
    return pb_opcodes[j->in->operation].name;
}

static bool find_shape(shape *s, const job *j, pb_register reg)
{
    pb_calculator *calc = &j->m->calc;
    const pb_object *array = pb_array_in(j->m, j->m->registers[reg]);
    if (!array)
        return false;
    *s = (shape){array, false, 1, array->count, 1, array->low};
    if (!array->count || !pb_is_array(array->items[0]))
        return true;
    const pb_object *first = pb_object_of(array->items[0]);
    *s = (shape){array, true, array->count, first->count, array->low, first->low};
    for (size_t i = 1; i < array->count; i++) {
        const pb_object *row = pb_array_in(j->m, array->items[i]);
        if (!row)
            return false;
        if (row->count != first->count)
            return PB_COMPLAIN(calc, "%s needs rows of one length, but they have %u and %u items",
                               name_of(j), first->count, row->count);
    }
    return true;
}

/* Makes a list of numbers a column. */
static void stand_up(shape *s)
{
    if (!s->is_matrix)
        *s = (shape){s->array, false, s->columns, 1, s->first_column, 1};
}

static bool check_square(job *j)
{
    shape *s = &j->left;
    if (!s->array->count)
        *s = (shape){s->array, true, 0, 0, s->array->low, s->array->low};
    if (!s->is_matrix)
        return pb_refuse_value(&j->m->calc, pb_object_value(s->array), "a square matrix");
    return s->rows == s->columns ||
           PB_COMPLAIN(&j->m->calc, "%s needs a square matrix, not one of %zu by %zu", name_of(j),
                       s->rows, s->columns);
}

static bool plan_convolution(job *j)
{
    const shape *left = &j->left, *right = &j->right;
    if (left->is_matrix || right->is_matrix)
        return pb_refuse_value(&j->m->calc,
                               pb_object_value((left->is_matrix ? left : right)->array),
                               "a list of numbers");
    size_t count = left->columns && right->columns ? left->columns + right->columns - 1 : 0;
    int64_t first = left->first_column + right->first_column;
    j->result = (shape){NULL, false, 1, count, 1, first};
    return (pb_fits_small(first) && pb_fits_small(first + (int64_t)count)) ||
           PB_COMPLAIN_SIZE(&j->m->calc,
                            "the indices of this convolution pass the limit of 2 ** 62");
}

static bool plan_product(job *j)
{
    shape *left = &j->left, *right = &j->right;
    stand_up(right);
    if (!left->array->count) {
        j->result = (shape){.first_column = left->array->low};
        return true;
    }
    if (!left->is_matrix && !right->is_matrix)
        return PB_COMPLAIN(&j->m->calc,
                           "matmul needs a matrix, but these are two lists of numbers");
    if (left->columns != right->rows)
        return PB_COMPLAIN(&j->m->calc,
                           "matmul needs as many columns on the left as rows on the right, not %zu "
                           "and %zu",
                           left->columns, right->rows);
    j->result = (shape){NULL,
                        left->is_matrix && right->is_matrix,
                        left->rows,
                        right->columns,
                        left->first_row,
                        right->is_matrix ? right->first_column : left->first_row};
    return true;
}

static bool plan_solution(job *j)
{
    shape *left = &j->left, *right = &j->right;
    stand_up(right);
    if (!check_square(j))
        return false;
    j->result = *right;
    j->result.first_row = left->first_column;
    j->result.first_column = right->is_matrix ? right->first_column : left->first_column;
    return left->rows == right->rows ||
           PB_COMPLAIN(&j->m->calc, "linsolve has %zu equation%s, but a right side of %zu",
                       left->rows, left->rows == 1 ? "" : "s", right->rows);
}

static bool plan(job *j)
{
    if (!find_shape(&j->left, j, j->in->x) || !j->left.array)
        return false;
    if (j->in->operation == PB_OP_MATRIX_POWER) {
        bool ok = check_square(j);
        j->result = j->left;
        return ok;
    }
    return find_shape(&j->right, j, j->in->y) &&
           (j->in->operation == PB_OP_CONVOLVE          ? plan_convolution(j)
            : j->in->operation == PB_OP_MATRIX_MULTIPLY ? plan_product(j)
                                                        : plan_solution(j));
}

static pb_value item_of(const shape *s, size_t row, size_t column)
{
    return s->is_matrix ? pb_object_of(s->array->items[row])->items[column]
                        : s->array->items[row + column];
}

static bool has_only_small(const shape *s)
{
    for (size_t row = 0; row < s->rows; row++)
        for (size_t column = 0; column < s->columns; column++)
            if (!pb_is_small(item_of(s, row, column)))
                return false;
    return true;
}

/* As with single numbers, short integers that are compared stay exact, since ties are common. */
static bool wants_exact(const job *j)
{
    bool multiplies =
        j->in->operation == PB_OP_CONVOLVE || j->in->operation == PB_OP_MATRIX_MULTIPLY;
    return j->in->demand == PB_DEMAND_EXACT || j->m->calc.in_query ||
           (j->in->demand == PB_DEMAND_ORDER && multiplies && has_only_small(&j->left) &&
            has_only_small(&j->right));
}

static bool load_item(void *x, pb_scalar_room *spare, const job *j, pb_value value)
{
    pb_calculator *calc = &j->m->calc;
    if (j->is_exact)
        return pb_exact_number(x, calc, value);
    const void *scalar = pb_scalar_of(spare, calc, value);
    /* Fractions have no algebra for what is undefined among them. */
    if (scalar && j->a->methods->algebra == pb_fraction_arithmetic().methods->algebra &&
        !pb_scalar_exact(scalar, j->a->methods))
        return PB_COMPLAIN(
            calc, "%s has an irrational item here, so it has no fractions; ask for decimals",
            name_of(j));
    if (scalar)
        pb_scalar_copy(x, scalar, j->a->methods);
    return scalar;
}

/* Shared items can make the copy far larger than the array, so its memory is claimed. */
static bool load(pb_matrix *x, double *claimed, const job *j, const shape *s)
{
    pb_context *ctx = j->m->calc.heap.ctx;
    j->m->calc.steps += 2 * s->rows * s->columns;
    const pb_scalar_methods *methods = j->a->methods;
    pb_scalar_room spare;
    pb_scalars_init(&spare, 1, methods);
    bool ok = pb_matrix_init(x, s->rows, s->columns, j->a, ctx);
    for (size_t row = 0; row < s->rows; row++) {
        for (size_t column = 0; ok && column < s->columns; column++) {
            void *item = pb_matrix_item(*x, row * s->columns + column, j->a);
            ok = load_item(item, &spare, j, item_of(s, row, column));
            double bytes = methods->heap_bytes ? methods->heap_bytes(item) : 0;
            ok = ok && (bytes == 0 || pb_claim_memory(bytes, NULL, ctx));
            *claimed += ok ? bytes : 0;
        }
    }
    pb_scalars_clear(&spare, 1, methods);
    return ok;
}

static bool calculate(pb_matrix x, pb_matrix left, pb_matrix right, const job *j)
{
    pb_calculator *calc = &j->m->calc;
    pb_context *ctx = calc->heap.ctx;
    pb_operation operation = j->in->operation;
    bool ok = true, singular = false;
    if (operation == PB_OP_MATRIX_POWER) {
        fmpq_t exponent;
        fmpq_init(exponent);
        ok = pb_exact_number(exponent, calc, j->m->registers[j->in->y]) &&
             pb_check_exponent(calc, exponent) &&
             (!x.rows || pb_matrix_power(&singular, x, left, &exponent->num, j->a, ctx));
        fmpq_clear(exponent);
    } else if (!pb_matrix_count(x) || !left.columns) {
        for (size_t i = 0; ok && i < pb_matrix_count(x); i++)
            ok = pb_scalar_set_integer(pb_matrix_item(x, i, j->a), 0, j->a, ctx);
    } else if (operation == PB_OP_SOLVE) {
        ok = pb_matrix_solve(&singular, x, left, right, j->a, ctx);
    } else {
        ok = (operation == PB_OP_CONVOLVE ? pb_convolve : pb_matrix_multiply)(x, left, right, j->a,
                                                                              ctx);
    }
    return ok &&
           (!singular || PB_COMPLAIN(calc, "the matrix is singular, so %s",
                                     operation == PB_OP_SOLVE ? "the system has no solution or many"
                                                              : "it has no negative powers"));
}

static bool store_item(pb_value *value, const job *j, void *x)
{
    pb_calculator *calc = &j->m->calc;
    if (!j->is_exact)
        return pb_scalar_value(value, calc, x);
    const fmpq *number = x;
    return pb_check_bits(calc, (double)PB_MAX(fmpz_bits(&number->num), fmpz_bits(&number->den))) &&
           pb_number_value(value, &calc->heap, number);
}

static pb_object *store_list(const job *j, pb_matrix x, size_t first, size_t count)
{
    pb_object *list = pb_new_array(j->m, (double)count);
    if (!list)
        return NULL;
    list->low = j->result.first_column;
    for (pb_value item; list->count < count; pb_append_item(list, item))
        if (!store_item(&item, j, pb_matrix_item(x, first + list->count, j->a)))
            return NULL;
    return list;
}

static pb_object *store(const job *j, pb_matrix x)
{
    if (!j->result.is_matrix)
        return store_list(j, x, 0, pb_matrix_count(x));
    pb_object *rows = pb_new_array(j->m, (double)x.rows);
    while (rows && rows->count < x.rows) {
        const pb_object *row = store_list(j, x, rows->count * x.columns, x.columns);
        if (!row)
            return NULL;
        pb_append_item(rows, pb_object_value(row));
    }
    if (rows)
        rows->low = j->result.first_row;
    return rows;
}

static double cells_of(const shape *s)
{
    return (double)s->rows * (double)s->columns;
}

bool pb_execute_algebra(pb_machine *m, const pb_instruction *in)
{
    pb_context *ctx = m->calc.heap.ctx;
    pb_arithmetic fractions = pb_fraction_arithmetic();
    job j = {.m = m, .in = in};
    if (!plan(&j) || !pb_check_cells(m, PB_MAX(cells_of(&j.left), cells_of(&j.right))) ||
        !pb_check_cells(m, cells_of(&j.result)))
        return false;
    j.is_exact = wants_exact(&j);
    j.a = j.is_exact ? &fractions : m->calc.arithmetic;
    pb_matrix left = {0}, right = {0}, x = {0};
    double claimed = 0;
    bool ok = load(&left, &claimed, &j, &j.left) && load(&right, &claimed, &j, &j.right) &&
              pb_matrix_init(&x, j.result.rows, j.result.columns, j.a, ctx) &&
              calculate(x, left, right, &j);
    pb_matrix_clear(&left, j.a, ctx);
    pb_matrix_clear(&right, j.a, ctx);
    pb_release_memory(claimed, ctx);
    pb_object *result = ok ? store(&j, x) : NULL;
    pb_matrix_clear(&x, j.a, ctx);
    return result && pb_finish_array(m, in, result);
}
