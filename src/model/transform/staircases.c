/* A function of one rank is its value at the lowest face, plus a stair for each higher face: what
 * it gains there, if the rank reaches that face. A function of two ranks also has a stair for each
 * pair of faces at which the gains do not just add up. For a comparison, a maximum or a difference
 * those pairs are neighbours, so a sum of such terms needs only a few tallies at a time. */
#include <stdlib.h>

#include "model/transform/emit.h"
#include "model/transform/independence.h"
#include "model/transform/pools.h"

enum { MOST_VALUES = 1 << 20, MOST_CELLS = 1 << 22 };

/* It counts if each of its ranks reaches its face. The second has no pool if there is only one. */
typedef struct pb_stair {
    pb_rank ranks[2];
    size_t faces[2];
    double height; /* of the lower face, for the order */
    fmpq gain;
} stair;

static double height_of(pb_rank rank, size_t face)
{
    fmpq_t value;
    fmpq_init(value);
    pb_get_number(value, rank.pool->faces->items[face]);
    double height = fmpq_get_d(value);
    fmpq_clear(value);
    return height;
}

/* Row after row, with a column for each face of the second rank. */
static bool tabulate(fmpq *values, pb_network *net, pb_site_id site, const pb_site_id *sites,
                     const pb_rank *ranks, size_t count)
{
    const pb_object *rows = ranks[0].pool->faces, *columns = ranks[count - 1].pool->faces;
    size_t width = count == 2 ? columns->count : 1;
    pb_site_function f;
    bool ok = pb_site_function_init(&f, net, site, sites, count);
    for (size_t i = 0; ok && i < rows->count * width; i++) {
        pb_value value, arguments[] = {rows->items[i / width], columns->items[i % width]};
        ok = pb_site_function_call(&value, &f, arguments) && pb_is_plain_number(value);
        if (ok)
            pb_get_number(&values[i], value);
    }
    if (ok)
        pb_site_function_check_off(&f);
    pb_site_function_clear(&f);
    return ok;
}

static void take_differences(fmpq *values, size_t height, size_t width)
{
    for (size_t i = height * width; i-- > width;)
        fmpq_sub(&values[i], &values[i], &values[i - width]);
    for (size_t i = height * width; i-- > 0;)
        if (i % width)
            fmpq_sub(&values[i], &values[i], &values[i - 1]);
}

/* Whether no face of the first rank shares a stair with more than a few of the second. */
static bool is_narrow(const fmpq *gains, size_t height, size_t width)
{
    enum { MOST_PARTNERS = 3 };
    for (size_t row = 1; row < height; row++) {
        size_t partners = 0;
        for (size_t column = 1; column < width; column++)
            partners += !fmpq_is_zero(&gains[row * width + column]);
        if (partners > MOST_PARTNERS)
            return false;
    }
    return true;
}

static bool add_stair(pb_staircase *staircase, const pb_rank *ranks, size_t row, size_t column,
                      const fmpq_t gain, pb_context *ctx)
{
    stair added = {{ranks[!row]}, {row ? row : column}, .gain = {0, 1}};
    added.height = height_of(added.ranks[0], added.faces[0]);
    if (row && column) {
        added.ranks[1] = ranks[1];
        added.faces[1] = column;
        added.height = PB_MIN(added.height, height_of(ranks[1], column));
    }
    if (!PB_PUSH(staircase->stairs, added, ctx))
        return false;
    fmpq_set(&staircase->stairs.items[staircase->stairs.count - 1].gain, gain);
    return true;
}

bool pb_add_stairs(pb_staircase *staircase, pb_site_sum *sum, const pb_site_term *term,
                   const pb_site_id *sites, const pb_rank *ranks, size_t count)
{
    pb_network *net = sum->net;
    size_t height = ranks[0].pool->faces->count,
           width = count == 2 ? ranks[1].pool->faces->count : 1;
    if ((count == 2 && height * width > MOST_VALUES) || !pb_spend(net->ctx, 16 * height * width))
        return false;
    fmpq *gains = _fmpq_vec_init((slong)(height * width));
    bool ok = tabulate(gains, net, term->site, sites, ranks, count);
    take_differences(gains, height, width);
    ok = ok && is_narrow(gains, height, width);
    if (ok)
        fmpq_addmul(&sum->constant, gains, &term->factor);
    for (size_t i = 1; ok && i < height * width; i++) {
        fmpq_mul(&gains[i], &gains[i], &term->factor);
        ok = fmpq_is_zero(&gains[i]) ||
             add_stair(staircase, ranks, i / width, i % width, &gains[i], net->ctx);
    }
    _fmpq_vec_clear(gains, (slong)(height * width));
    return ok;
}

/* Stairs on the same tallies are equal. */
static int compare_stairs(const void *left, const void *right)
{
    const stair *a = left, *b = right;
    if (a->height != b->height)
        return a->height > b->height ? -1 : 1;
    for (size_t i = 0; i < 2; i++) {
        uint64_t x = a->ranks[i].pool ? a->ranks[i].pool->member + 1 : 0;
        uint64_t y = b->ranks[i].pool ? b->ranks[i].pool->member + 1 : 0;
        x = x << 32 | (uint32_t)~a->faces[i];
        y = y << 32 | (uint32_t)~b->faces[i];
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

/* How many items reach a face: so many constants, and a site for the dice that is at most `most`.
 */
typedef struct {
    int64_t fixed, most;
    pb_site_id dice;
} reach;

static reach find_reach(pb_network *net, const pb_pool *pool, size_t face)
{
    reach r = {0};
    size_t below = 0;
    if (!pool)
        return (reach){.dice = pb_integer_site(net, 0)};
    pb_value value = pool->faces->items[face];
    pb_find_position(&below, net->calc, pool->fixed, value);
    r.fixed = (int64_t)(pool->fixed->count - below);
    for (const pb_dice *dice = pool->dice.items; dice < pool->dice.items + pool->dice.count;
         dice++) {
        pb_find_position(&below, net->calc, pb_object_of(pb_constant_of(net, dice->law.values)),
                         value);
        pb_site_id tally =
            pb_tally_site(net, dice->example, dice->law, dice->count, below, pool->depth);
        r.dice = r.dice ? pb_operate(net, pb_site_at(net, dice->example)->origin, PB_OP_ADD, r.dice,
                                     tally)
                        : tally;
        r.most += PB_MIN(dice->count, pool->depth);
    }
    return r;
}

/* By the counts of the dice, row after row. */
static pb_site_id make_table(pb_network *net, const stair *stairs, size_t count, const reach *r)
{
    size_t height = (size_t)r[0].most + 1, width = (size_t)r[1].most + 1, size = height * width;
    pb_object *table = (size <= MOST_CELLS || pb_decline(net->ctx)) && pb_spend(net->ctx, 8 * size)
                           ? pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, size)
                           : NULL;
    if (!table)
        return 0;
    fmpq *sums = _fmpq_vec_init((slong)size);
    for (const stair *s = stairs; s < stairs + count; s++) {
        size_t row = (size_t)PB_MAX(s->ranks[0].depth - r[0].fixed, 0);
        size_t column = (size_t)PB_MAX(s->ranks[1].depth - r[1].fixed, 0);
        if (row < height && column < width)
            fmpq_add(&sums[row * width + column], &sums[row * width + column], &s->gain);
    }
    for (size_t i = 1; i < size; i++)
        if (i % width)
            fmpq_add(&sums[i], &sums[i], &sums[i - 1]);
    pb_value value = 0;
    for (size_t i = 0; i < size && !pb_failed(net->ctx); i++) {
        if (i >= width)
            fmpq_add(&sums[i], &sums[i], &sums[i - width]);
        if (pb_number_value(&value, &net->calc->heap, &sums[i]))
            pb_append_item(table, value);
    }
    _fmpq_vec_clear(sums, (slong)size);
    table->low = 0;
    return pb_table_site(net, table);
}

static bool add_table(pb_site_sum *sum, const stair *stairs, size_t count)
{
    pb_network *net = sum->net;
    const pb_node *origin = pb_site_at(net, stairs->ranks[0].pool->dice.items[0].example)->origin;
    reach r[2];
    for (size_t i = 0; i < 2; i++)
        r[i] = find_reach(net, stairs->ranks[i].pool, stairs->faces[i]);
    pb_site_id table = make_table(net, stairs, count, r), index = r[0].dice;
    if (stairs->ranks[1].pool) {
        index = pb_operate(net, origin, PB_OP_MULTIPLY, index, pb_integer_site(net, r[1].most + 1));
        index = pb_operate(net, origin, PB_OP_ADD, index, r[1].dice);
    }
    pb_site lookup = {PB_SITE_INSTRUCTION, PB_OP_INDEX, .is_number = true, .origin = origin};
    pb_site_id gain = pb_add_site(net, lookup, (pb_site_id[]){0, 0, table, index}, PB_LISTED);
    return gain && pb_add_term(sum, gain, &(fmpq){1, 1});
}

bool pb_finish_stairs(pb_staircase *staircase, pb_site_sum *sum)
{
    stair *stairs = staircase->stairs.items;
    size_t count = staircase->stairs.count;
    bool ok = !pb_failed(sum->net->ctx);
    if (count)
        qsort(stairs, count, sizeof *stairs, compare_stairs);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && !compare_stairs(&stairs[first], &stairs[end]))
            end++;
        ok = add_table(sum, &stairs[first], end - first);
    }
    for (size_t i = 0; i < count; i++)
        fmpq_clear(&stairs[i].gain);
    pb_free(stairs, sum->net->ctx);
    *staircase = (pb_staircase){0};
    return ok;
}
