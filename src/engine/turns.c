/* With v for the masses at the ends of the first turn and M for one more turn, the last of n ends
 * in v M^(n-1). What leaves the loop early, or is added on the way, is linear in the masses that
 * start a turn. So one turn on their sum, v (1 + M + ... + M^(n-2)), finds all of that. */
#include <math.h>

#include "engine/flow.h"

/* A product of matrices is so much quicker for each term than an edge is. */
enum { PRODUCT_SPEED = 2, EDGE_STEPS = 6 };

/* A row has the loop's ends in each layer. */
static size_t count_ends(const pb_flow *f, const pb_turn_loop *loop)
{
    return f->layers * loop->ends.count;
}

static size_t place_of_end(const pb_flow *f, const pb_turn_loop *loop, size_t number)
{
    size_t count = loop->ends.count;
    return number < count ? loop->ends.items[number] : f->places + loop->ends.items[number - count];
}

/* Moves the masses at the ends into a row. */
static bool collect(pb_matrix row, size_t offset, pb_flow *f, const pb_turn_loop *loop)
{
    pb_arithmetic *a = f->arithmetic;
    for (size_t i = 0; i < count_ends(f, loop); i++) {
        size_t end = place_of_end(f, loop, i);
        void *item = pb_matrix_item(row, offset + i, a);
        if (f->has_mass[end])
            pb_scalar_copy(item, pb_matrix_item(f->masses, end, a), a->methods);
        else if (!pb_scalar_set_integer(item, 0, a, f->ctx))
            return false;
        f->has_mass[end] = false;
    }
    return true;
}

static bool send(pb_flow *f, const pb_turn_loop *loop, pb_matrix row, size_t edge)
{
    for (size_t i = 0; i < count_ends(f, loop); i++)
        if (!pb_flow_along(f, place_of_end(f, loop, i), edge,
                           pb_matrix_item(row, i, f->arithmetic)))
            return false;
    f->steps += count_ends(f, loop);
    return true;
}

static bool take_turn(pb_matrix result, pb_flow *f, const pb_turn_loop *loop, pb_matrix row)
{
    return send(f, loop, row, 0) && pb_flow_through(f, &loop->body) && collect(result, 0, f, loop);
}

/* In a flow of its own, so that nothing else is counted. */
static bool find_matrix(pb_matrix matrix, const pb_flow *f, const pb_turn_loop *loop)
{
    pb_arithmetic *a = f->arithmetic;
    pb_flow trial;
    pb_scalar_room one;
    pb_scalars_init(&one, 1, a->methods);
    bool ok = pb_flow_init(&trial, f->chain, f->laws, f->components, f->gainer, a, f->ctx) &&
              pb_scalar_set_integer(&one, 1, a, f->ctx);
    for (size_t i = 0; ok && i < count_ends(f, loop); i++)
        ok = pb_flow_along(&trial, place_of_end(f, loop, i), 0, &one) &&
             pb_flow_through(&trial, &loop->body) &&
             collect(matrix, i * matrix.columns, &trial, loop);
    pb_scalars_clear(&one, 1, a->methods);
    pb_flow_clear(&trial);
    return ok;
}

/* x becomes x * right + addend, if there is one. Either may be x. */
static bool advance(pb_matrix *x, pb_matrix right, const pb_matrix *addend, const pb_flow *f)
{
    pb_arithmetic *a = f->arithmetic;
    pb_matrix result = {0};
    bool ok = pb_matrix_init(&result, x->rows, x->columns, a, f->ctx) &&
              pb_matrix_multiply(result, *x, right, a, f->ctx);
    for (size_t i = 0; ok && addend && i < x->columns; i++)
        ok = a->methods->operate(pb_matrix_item(result, i, a), PB_ADD, pb_matrix_item(result, i, a),
                                 pb_matrix_item(*addend, i, a), a, f->ctx);
    pb_matrix_clear(x, a, f->ctx);
    *x = result;
    return ok;
}

/* At bit k, `power` is M^(2^k) and `block` is v (1 + ... + M^(2^k - 1)). */
static bool square(pb_matrix *row, pb_flow *f, const pb_turn_loop *loop, uint64_t turns)
{
    pb_arithmetic *a = f->arithmetic;
    size_t size = count_ends(f, loop);
    pb_matrix power = {0}, block = {0}, sum = {0};
    bool ok = pb_matrix_init(&power, size, size, a, f->ctx) &&
              pb_matrix_init(&block, 1, size, a, f->ctx) &&
              pb_matrix_init(&sum, 1, size, a, f->ctx) && pb_matrix_set_zero(sum, a, f->ctx) &&
              find_matrix(power, f, loop);
    for (size_t i = 0; ok && i < size; i++)
        pb_scalar_copy(pb_matrix_item(block, i, a), pb_matrix_item(*row, i, a), a->methods);
    for (; ok && turns; turns /= 2)
        ok =
            (turns % 2 == 0 || (advance(row, power, NULL, f) && advance(&sum, power, &block, f))) &&
            (turns == 1 || (advance(&block, power, &block, f) && advance(&power, power, NULL, f)));
    ok = ok && take_turn(block, f, loop, sum);
    pb_matrix_clear(&power, a, f->ctx);
    pb_matrix_clear(&block, a, f->ctx);
    pb_matrix_clear(&sum, a, f->ctx);
    return ok;
}

bool pb_take_turns(pb_flow *f, const pb_turn_loop *loop)
{
    uint64_t turns = loop->law->turns - 1;
    double size = (double)count_ends(f, loop), edges = (double)(f->layers * loop->edges);
    double one_by_one = (double)turns * edges;
    double by_squares = size * edges + size * size * size * log2((double)turns) / PRODUCT_SPEED;
    pb_matrix row = {0};
    bool ok = pb_expect_work(f->ctx, fmin(EDGE_STEPS * one_by_one, by_squares), "a long loop") &&
              pb_matrix_init(&row, 1, count_ends(f, loop), f->arithmetic, f->ctx) &&
              collect(row, 0, f, loop);
    if (by_squares < one_by_one)
        ok = ok && square(&row, f, loop, turns);
    for (; ok && by_squares >= one_by_one && turns; turns--)
        ok = take_turn(row, f, loop, row);
    ok = ok && send(f, loop, row, 1);
    pb_matrix_clear(&row, f->arithmetic, f->ctx);
    return ok;
}
