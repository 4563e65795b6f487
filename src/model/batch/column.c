#include "model/batch/column.h"

#include <stdlib.h>

#include "base/vectorised.h"

enum { SCRATCH_BYTES = 16 << 20, VECTOR_BYTES = 64, GCD_PASSES = 64 };

static _Alignas(VECTOR_BYTES) const int32_t ZEROS[PB_MOST_LANES];

bool pb_batch_init(pb_batch *batch, pb_context *ctx)
{
    size_t capacity = PB_MIN(SCRATCH_BYTES, ctx->limits.memory / 8);
    *batch = (pb_batch){.scratch = pb_reallocate(NULL, capacity, 1, ctx), .capacity = capacity};
    return batch->scratch != NULL;
}

void pb_batch_clear(pb_batch *batch, pb_context *ctx)
{
    pb_free(batch->scratch, ctx);
    batch->scratch = NULL;
}

bool pb_batch_try(pb_batch *batch, void (*job)(void *data), void *data)
{
    batch->is_full = false;
    if (setjmp(batch->escape))
        return false;
    job(data);
    return true;
}

void pb_batch_give_up(pb_batch *batch)
{
    longjmp(batch->escape, 1);
}

void *pb_batch_take(pb_batch *batch, size_t bytes)
{
    char *block = batch->scratch + batch->used;
    batch->used += (bytes + 7) & ~(size_t)7;
    batch->is_full = batch->used > batch->capacity;
    pb_batch_require(batch, !batch->is_full);
    return block;
}

void *pb_batch_take_lanes(pb_batch *batch, size_t size)
{
    batch->passes++;
    batch->used += -(uintptr_t)(batch->scratch + batch->used) % VECTOR_BYTES;
    return pb_batch_take(batch, batch->width * size);
}

static int32_t *new_items(pb_batch *batch)
{
    return pb_batch_take_lanes(batch, sizeof(int32_t));
}

PB_VECTORISED static void fill_first(int32_t *out, int32_t count, int32_t width)
{
    for (int32_t i = 0; i < width; i++)
        out[i] = i < count;
}

void pb_batch_start(pb_batch *batch, size_t size)
{
    batch->used = 0;
    batch->size = size;
    batch->width = (size + PB_LANE_GROUP - 1) / PB_LANE_GROUP * PB_LANE_GROUP;
    int32_t *all = new_items(batch);
    fill_first(all, (int32_t)size, (int32_t)batch->width);
    batch->all = (pb_mask){all, size};
}

pb_column pb_constant_column(int32_t number)
{
    return (pb_column){ZEROS, (uint32_t)number, number, number};
}

pb_column pb_column_of(const int32_t *items, int32_t least, int32_t most)
{
    return least == most ? pb_constant_column(least) : (pb_column){items, 0, least, most};
}

/* Both fit a double, so a quotient that is no integer is not rounded to one. */
static inline int32_t floor_quotient(int32_t a, int32_t b)
{
    double exact = (double)a / b;
    int32_t truncated = (int32_t)exact;
    return truncated - (truncated > exact);
}

static inline int32_t count_bits(uint32_t a)
{
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    a = (a + (a >> 4)) & 0x0F0F0F0F;
    a += a >> 8;
    return (int32_t)((a + (a >> 16)) & 63);
}

static inline int32_t common_divisor(int32_t a, int32_t b)
{
    return (int32_t)n_gcd((ulong)abs(a), (ulong)abs(b));
}

#define EACH_LANE(statement)                                    \
    for (size_t i = 0; i < width; i++) {                        \
        int32_t a = pb_column_at(x, i), b = pb_column_at(y, i); \
        (void)a, (void)b;                                       \
        statement;                                              \
    }

#define OPERATION(name, value)      \
    case PB_OP_##name:              \
        EACH_LANE(out[i] = (value)) \
        break

PB_VECTORISED static void calculate_lanes(int32_t *restrict out, pb_operation operation,
                                          pb_column x, pb_column y, size_t width)
{
    switch (operation) {
        OPERATION(ADD, a + b);
        OPERATION(SUBTRACT, a - b);
        OPERATION(MULTIPLY, a * b);
        OPERATION(FLOOR_DIVIDE, floor_quotient(a, b));
        OPERATION(REMAINDER, (int32_t)((uint32_t)a - (uint32_t)floor_quotient(a, b) * (uint32_t)b));
        OPERATION(MINIMUM, PB_MIN(a, b));
        OPERATION(MAXIMUM, PB_MAX(a, b));
        OPERATION(BIT_AND, a & b);
        OPERATION(BIT_OR, a | b);
        OPERATION(BIT_XOR, a ^ b);
        OPERATION(SHIFT_LEFT, (int32_t)((uint32_t)a << b));
        OPERATION(SHIFT_RIGHT, a >> b);
        OPERATION(GCD, common_divisor(a, b));
        OPERATION(POPCOUNT, count_bits((uint32_t)a));
        OPERATION(NEGATE, -a);
    default:
        EACH_LANE(out[i] = PB_MAX(a, -a))
    }
}

typedef struct {
    int64_t least, most;
} bounds;

static bounds hull(int64_t a, int64_t b, int64_t c, int64_t d)
{
    return (bounds){PB_MIN(PB_MIN(a, b), PB_MIN(c, d)), PB_MAX(PB_MAX(a, b), PB_MAX(c, d))};
}

static bounds bounds_of_bits(pb_operation operation, bounds x, bounds y)
{
    int64_t widest = PB_MAX(PB_MAX(x.most, -x.least), PB_MAX(y.most, -y.least));
    int64_t ones = ((int64_t)1 << (64 - __builtin_clzll((uint64_t)widest | 1))) - 1;
    if (operation == PB_OP_BIT_AND && (x.least >= 0 || y.least >= 0))
        return (bounds){0, PB_MIN(x.least >= 0 ? x.most : ones, y.least >= 0 ? y.most : ones)};
    return (bounds){x.least >= 0 && y.least >= 0 ? 0 : -ones - 1, ones};
}

/* Bounds that do not fit if the lanes cannot do the operation. */
static bounds bounds_of(pb_operation operation, bounds x, bounds y)
{
    const bounds unfit = {0, INT64_MAX};
    switch (operation) {
    case PB_OP_ADD:
        return (bounds){x.least + y.least, x.most + y.most};
    case PB_OP_SUBTRACT:
        return (bounds){x.least - y.most, x.most - y.least};
    case PB_OP_SHIFT_LEFT:
        if (y.least < 0 || y.most > 30)
            return unfit;
        return bounds_of(PB_OP_MULTIPLY, x, (bounds){1 << y.least, 1 << y.most});
    case PB_OP_MULTIPLY:
        return hull(x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most);
    case PB_OP_FLOOR_DIVIDE:
        if (y.least < 1)
            return unfit;
        return (bounds){x.least < 0 ? x.least / y.least - 1 : x.least / y.most,
                        PB_MAX(x.most, 0) / y.least};
    case PB_OP_REMAINDER:
        return y.least < 1 ? unfit : (bounds){0, y.most - 1};
    case PB_OP_MINIMUM:
        return (bounds){PB_MIN(x.least, y.least), PB_MIN(x.most, y.most)};
    case PB_OP_MAXIMUM:
        return (bounds){PB_MAX(x.least, y.least), PB_MAX(x.most, y.most)};
    case PB_OP_BIT_AND:
    case PB_OP_BIT_OR:
    case PB_OP_BIT_XOR:
        return bounds_of_bits(operation, x, y);
    case PB_OP_SHIFT_RIGHT:
        if (y.least < 0 || y.most > 31)
            return unfit;
        return hull(x.least >> y.least, x.least >> y.most, x.most >> y.least, x.most >> y.most);
    case PB_OP_GCD:
        return (bounds){0, PB_MAX(PB_MAX(x.most, -x.least), PB_MAX(y.most, -y.least))};
    case PB_OP_POPCOUNT:
        return x.least < 0 ? unfit : (bounds){0, 64 - __builtin_clzll((uint64_t)x.most | 1)};
    case PB_OP_NEGATE:
        return (bounds){-x.most, -x.least};
    case PB_OP_ABS:
        return (bounds){0, PB_MAX(x.most, -x.least)};
    default:
        return unfit;
    }
}

static bool find_bounds(bounds *result, pb_operation operation, pb_column x, pb_column y)
{
    *result = bounds_of(operation, (bounds){x.least, x.most}, (bounds){y.least, y.most});
    return pb_fits_column(result->least) && pb_fits_column(result->most);
}

/* Where the result needs no pass over the lanes. */
static bool take_shortcut(pb_column *result, pb_operation operation, pb_column x, pb_column y,
                          bounds range)
{
    bool adds = operation == PB_OP_ADD, subtracts = operation == PB_OP_SUBTRACT;
    bool multiplies = operation == PB_OP_MULTIPLY;
    bool is_extreme = operation == PB_OP_MINIMUM || operation == PB_OP_MAXIMUM;
    if (range.least == range.most)
        *result = pb_constant_column((int32_t)range.least);
    else if ((adds || multiplies) && pb_is_constant(x))
        return take_shortcut(result, operation, y, x, range);
    else if ((adds || subtracts) && pb_is_constant(y))
        *result = (pb_column){x.items, x.offset + (uint32_t)(adds ? y.least : -y.least),
                              (int32_t)range.least, (int32_t)range.most};
    else if (subtracts && x.items == y.items)
        *result = pb_constant_column(pb_column_at(x, 0) - pb_column_at(y, 0));
    else if (multiplies && pb_is_constant(y) && y.least == 1)
        *result = x;
    else if (is_extreme && (x.most <= y.least || y.most <= x.least))
        *result = (x.most <= y.least) == (operation == PB_OP_MINIMUM) ? x : y;
    else
        return false;
    return true;
}

bool pb_column_calculate(pb_column *result, pb_batch *batch, pb_operation operation, pb_column x,
                         pb_column y, pb_mask mask)
{
    bounds range;
    if (!find_bounds(&range, operation, x, y)) {
        x = pb_column_tighten(batch, x, mask);
        y = pb_column_tighten(batch, y, mask);
        if (!find_bounds(&range, operation, x, y))
            return false;
    }
    if (take_shortcut(result, operation, x, y, range))
        return true;
    if (pb_is_constant(x) && pb_is_constant(y)) {
        int32_t number;
        calculate_lanes(&number, operation, x, y, 1);
        *result = pb_constant_column(number);
        return true;
    }
    int32_t *items = new_items(batch);
    batch->passes += operation == PB_OP_GCD ? GCD_PASSES : 0;
    calculate_lanes(items, operation, x, y, batch->width);
    *result = pb_column_of(items, (int32_t)range.least, (int32_t)range.most);
    return true;
}

static int possible_orders(pb_column x, pb_column y)
{
    return (x.least < y.most ? PB_LESS : 0) | (x.most > y.least ? PB_GREATER : 0) |
           (x.least <= y.most && y.least <= x.most ? PB_EQUAL : 0);
}

/* For a set of orders that is neither empty nor full. Returns how many lanes pass. */
PB_VECTORISED static int32_t compare_lanes(int32_t *restrict out, const int32_t *mask, pb_column x,
                                           pb_column y, int orders, size_t width)
{
    int32_t is_negated = (orders & (orders - 1)) != 0, count = 0;
    orders = is_negated ? PB_ANY_ORDER - orders : orders;
    if (orders == PB_EQUAL)
        EACH_LANE(count += out[i] = ((a == b) ^ is_negated) & mask[i])
    else if (orders == PB_LESS)
        EACH_LANE(count += out[i] = ((a < b) ^ is_negated) & mask[i])
    else
        EACH_LANE(count += out[i] = ((a > b) ^ is_negated) & mask[i])
    return count;
}

pb_mask pb_mask_where(pb_batch *batch, pb_mask mask, pb_column x, pb_column y, int orders)
{
    int possible = pb_is_same_column(x, y) ? PB_EQUAL : possible_orders(x, y);
    if (!(possible & ~orders))
        return mask;
    if (!(possible & orders) || !mask.count)
        return (pb_mask){ZEROS, 0};
    int32_t *items = new_items(batch);
    size_t count = (size_t)compare_lanes(items, mask.items, x, y, orders, batch->width);
    return (pb_mask){count == mask.count ? mask.items : items, count};
}

pb_column pb_column_compare(pb_batch *batch, pb_column x, pb_column y, int orders)
{
    pb_mask holds = pb_mask_where(batch, batch->all, x, y, orders);
    return pb_column_of(holds.items, holds.count == batch->size, holds.count > 0);
}

PB_VECTORISED static void select_lanes(int32_t *restrict out, const int32_t *choice, pb_column x,
                                       pb_column y,
                                       size_t width){EACH_LANE(out[i] = b ^ ((a ^ b) & -choice[i]))}

pb_column pb_column_select(pb_batch *batch, const int32_t *choice, pb_column yes, pb_column no)
{
    int32_t least = PB_MIN(yes.least, no.least), most = PB_MAX(yes.most, no.most);
    if (pb_is_same_column(yes, no))
        return yes;
    if (pb_is_constant(yes) && pb_is_constant(no) && (int64_t)yes.least - no.least == 1)
        return (pb_column){choice, (uint32_t)no.least, least, most};
    int32_t *items = new_items(batch);
    select_lanes(items, choice, yes, no, batch->width);
    return pb_column_of(items, least, most);
}

PB_VECTORISED static bounds range_of_lanes(pb_column x, const int32_t *mask, size_t width)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t i = 0; i < width; i++) {
        int32_t kept = pb_column_at(x, i) & -mask[i], left_out = mask[i] - 1;
        int32_t low = kept | (left_out & INT32_MAX), high = kept | (left_out & INT32_MIN);
        least = PB_MIN(least, low);
        most = PB_MAX(most, high);
    }
    return (bounds){least, most};
}

void pb_column_range(int32_t *least, int32_t *most, pb_batch *batch, pb_column x, pb_mask mask)
{
    batch->passes += !pb_is_constant(x);
    bounds range =
        pb_is_constant(x) ? (bounds){x.least, x.most} : range_of_lanes(x, mask.items, batch->width);
    *least = (int32_t)range.least;
    *most = (int32_t)range.most;
}

pb_column pb_column_tighten(pb_batch *batch, pb_column x, pb_mask mask)
{
    int32_t least, most;
    pb_column_range(&least, &most, batch, x, mask);
    if (least == x.least && most == x.most)
        return x;
    pb_column tight = pb_constant_column(least);
    if (least < most)
        tight = pb_column_of(pb_column_select(batch, mask.items, x, tight).items, least, most);
    return tight;
}

pb_mask pb_mask_without(pb_batch *batch, pb_mask whole, pb_mask part)
{
    if (!part.count || part.count == whole.count)
        return part.count ? (pb_mask){ZEROS, 0} : whole;
    int32_t *items = new_items(batch);
    calculate_lanes(items, PB_OP_BIT_XOR, pb_column_of(whole.items, 0, 1),
                    pb_column_of(part.items, 0, 1), batch->width);
    return (pb_mask){items, whole.count - part.count};
}

PB_VECTORISED static int32_t unite_lanes(int32_t *restrict out, const int32_t *one,
                                         const int32_t *other, size_t width)
{
    int32_t count = 0;
    for (size_t i = 0; i < width; i++)
        count += out[i] = one[i] | other[i];
    return count;
}

pb_mask pb_mask_union(pb_batch *batch, pb_mask one, pb_mask other)
{
    if (!one.count || other.count == batch->size || one.items == other.items)
        return other;
    if (!other.count || one.count == batch->size)
        return one;
    int32_t *items = new_items(batch);
    return (pb_mask){items, (size_t)unite_lanes(items, one.items, other.items, batch->width)};
}

size_t pb_first_lane(pb_mask mask)
{
    size_t lane = 0;
    while (!mask.items[lane])
        lane++;
    return lane;
}
