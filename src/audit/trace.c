#include "audit/trace.h"

#include "number/arithmetic/arithmetics.h"
#include "number/functions.h"

enum { STEP_COST = 150 };

static void init(void *x)
{
    arb_init(&((pb_traced *)x)->truth);
}

static void clear(void *x)
{
    arb_clear(&((pb_traced *)x)->truth);
}

static void copy(void *x, const void *other)
{
    pb_traced *to = x;
    const pb_traced *from = other;
    arb_set(&to->truth, &from->truth);
    to->value = from->value;
    to->step = from->step;
}

static double heap_bytes(const void *x)
{
    return (double)arb_allocated_bytes(&((const pb_traced *)x)->truth);
}

static pb_rounded float_of(const void *x)
{
    return (pb_rounded){.bits.as_double = ((const pb_traced *)x)->value};
}

bool pb_step_has_finite_operands(const pb_trace *trace, const pb_step *step)
{
    return isfinite(pb_trace_step(trace, step->operands[0])->value) &&
           isfinite(pb_trace_step(trace, step->operands[1])->value);
}

void pb_step_slopes(pb_wide_float slopes[2], const pb_trace *trace, const pb_step *step)
{
    const pb_step *left = pb_trace_step(trace, step->operands[0]);
    pb_wide_float right = pb_wide_of(pb_trace_step(trace, step->operands[1])->value);
    slopes[0] = pb_wide_of(1);
    slopes[1] = pb_wide_of(step->kind == PB_STEP_SUM          ? 1
                           : step->kind == PB_STEP_DIFFERENCE ? -1
                                                              : 0);
    if (step->kind == PB_STEP_PRODUCT) {
        slopes[0] = right;
        slopes[1] = left->truth;
    } else if (step->kind == PB_STEP_QUOTIENT) {
        slopes[0] = pb_wide_quotient(slopes[0], right);
        slopes[1] = pb_wide_negated(pb_wide_quotient(step->truth, right));
    } else if (step->kind > PB_STEP_QUOTIENT && step->kind < PB_STEP_EXTREME) {
        pb_wide_float error = pb_error_of_step(left);
        slopes[0] = error.significand == 0 ? error : pb_wide_quotient(step->carried, error);
    }
}

static pb_wide_float distance(double value, const arb_t ball, slong bits)
{
    arb_t difference;
    arb_init(difference);
    arb_set_d(difference, value);
    arb_sub(difference, difference, ball, bits);
    pb_wide_float result = pb_wide_of_ball(difference);
    arb_clear(difference);
    return result;
}

/* The result less that of the exact operation, for finite numbers. A product or a quotient is taken
 * of the significands, where nothing underflows. */
static pb_wide_float rounding_error(double result, pb_step_kind kind, double left, double right)
{
    if (kind <= PB_STEP_DIFFERENCE) {
        right = kind == PB_STEP_SUM ? right : -right;
        return pb_wide_of(fabs(left) > fabs(right) ? (result - left) - right
                                                   : (result - right) - left);
    }
    pb_wide_float a = pb_wide_of(left), b = pb_wide_of(right);
    bool multiplies = kind == PB_STEP_PRODUCT;
    int64_t exponent = multiplies ? a.exponent + b.exponent : a.exponent - b.exponent;
    double high = multiplies ? a.significand * b.significand : a.significand / b.significand;
    double low = multiplies ? fma(a.significand, b.significand, -high)
                            : fma(-high, b.significand, a.significand) / b.significand;
    return pb_wide_scaled((ldexp(result, (int)-exponent) - high) - low, exponent);
}

/* `ideal` is the exact function of the float operand, or NULL for the other kinds of step. */
static void split_error(pb_step *step, const pb_trace *trace, const arb_t truth, const arb_t ideal)
{
    const pb_step *left = pb_trace_step(trace, step->operands[0]);
    const pb_step *right = pb_trace_step(trace, step->operands[1]);
    if (step->kind >= PB_STEP_COUNT || !isfinite(step->value) ||
        !pb_step_has_finite_operands(trace, step)) {
        step->born = distance(step->value, truth, trace->bits);
    } else if (ideal) {
        step->born = distance(step->value, ideal, trace->bits);
        arb_t moved;
        arb_init(moved);
        arb_sub(moved, ideal, truth, trace->bits);
        step->carried = pb_wide_of_ball(moved);
        arb_clear(moved);
    } else if (step->kind == PB_STEP_EXTREME) {
        step->carried = pb_error_of_step(left);
    } else {
        pb_wide_float slopes[2];
        pb_step_slopes(slopes, trace, step);
        step->carried = pb_wide_sum(pb_wide_product(slopes[0], pb_error_of_step(left)),
                                    pb_wide_product(slopes[1], pb_error_of_step(right)));
        step->born = rounding_error(step->value, step->kind, left->value, right->value);
    }
}

static uint32_t site_of(const pb_arithmetic *a)
{
    return a->site ? *a->site : PB_NO_SITE;
}

static void note_use(const pb_arithmetic *a, uint32_t operand, uint8_t side)
{
    pb_step *step = pb_trace_step(a->state, operand);
    if (operand && step->kind >= PB_STEP_NUMBER && !step->side) {
        step->side = side;
        step->site = site_of(a);
    }
}

/* For a scalar that has its two values. The step has its kind and its operands. */
static bool write_down(pb_traced *x, pb_step step, const arb_t ideal, const pb_arithmetic *a,
                       pb_context *ctx)
{
    pb_trace *trace = a->state;
    if (trace->count == UINT32_MAX)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "the trace passes the limit of 2^32 operations");
    if (trace->count % PB_STEPS_IN_BLOCK == 0) {
        pb_step *block =
            PB_RESERVE(trace->blocks, 1, ctx) ? PB_NEW(pb_step, PB_STEPS_IN_BLOCK, ctx) : NULL;
        if (!block)
            return false;
        trace->blocks.items[trace->blocks.count++] = block;
        if (!pb_spend(ctx, PB_STEPS_IN_BLOCK * (uint64_t)(STEP_COST + trace->bits / 4)))
            return false;
    }
    note_use(a, step.operands[0], 1);
    note_use(a, step.operands[1], 2);
    step.site = site_of(a);
    step.value = x->value;
    step.truth = pb_wide_of_ball(&x->truth);
    split_error(&step, trace, &x->truth, ideal);
    x->step = (uint32_t)trace->count++;
    *pb_trace_step(trace, x->step) = step;
    return true;
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    pb_trace *trace = a->state;
    pb_traced *number = x;
    pb_rounded rounded;
    trace->floats.methods->set(&rounded, value, &trace->floats, ctx);
    number->value = rounded.bits.as_double;
    number->step = 0;
    arb_set_fmpq(&number->truth, value, trace->bits);
    return fmpq_is_zero(value) ||
           write_down(number, (pb_step){.kind = PB_STEP_NUMBER}, NULL, a, ctx);
}

static uint32_t step_of(const void *x)
{
    return ((const pb_traced *)x)->step;
}

static arb_srcptr truth_of(const void *x)
{
    return &((const pb_traced *)x)->truth;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    static void (*const operations[])(arb_t, const arb_t, const arb_t, slong) = {
        [PB_ADD] = arb_add,
        [PB_SUBTRACT] = arb_sub,
        [PB_MULTIPLY] = arb_mul,
        [PB_DIVIDE] = arb_div,
    };
    pb_trace *trace = a->state;
    pb_traced *result = x;
    pb_step step = {.kind = (uint8_t)operation, .operands = {step_of(left), step_of(right)}};
    pb_rounded one = float_of(left), other = float_of(right);
    trace->floats.methods->operate(&one, operation, &one, &other, &trace->floats, ctx);
    operations[operation](&result->truth, truth_of(left), truth_of(right), trace->bits);
    result->value = one.bits.as_double;
    return write_down(result, step, NULL, a, ctx);
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    pb_trace *trace = a->state;
    pb_traced *result = x, times = {0};
    pb_rounded rounded = float_of(base);
    arb_t ideal;
    arb_init(ideal);
    arb_set_d(ideal, rounded.bits.as_double);
    arb_pow_fmpz(ideal, ideal, exponent, trace->bits);
    bool ok = set(&times, &(fmpq){*exponent, 1}, a, ctx) &&
              pb_scalar_power(&rounded, &rounded, exponent, &trace->floats, ctx);
    pb_step step = {.kind = PB_STEP_POWER, .operands = {step_of(base), times.step}};
    arb_pow_fmpz(&result->truth, truth_of(base), exponent, trace->bits);
    result->value = rounded.bits.as_double;
    ok = ok && write_down(result, step, ideal, a, ctx);
    clear(&times);
    arb_clear(ideal);
    return ok;
}

static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    pb_trace *trace = a->state;
    pb_traced *result = x;
    pb_step step = {
        .kind = PB_STEP_FUNCTION, .function = (uint8_t)function, .operands = {step_of(argument)}};
    pb_rounded rounded = float_of(argument);
    arb_t ideal;
    arb_init(ideal);
    arb_set_d(ideal, rounded.bits.as_double);
    pb_apply_to_ball(ideal, function, ideal, trace->bits);
    pb_apply_to_ball(&result->truth, function, truth_of(argument), trace->bits);
    bool ok = pb_scalar_apply(&rounded, function, &rounded, &trace->floats, ctx);
    result->value = rounded.bits.as_double;
    ok = ok && write_down(result, step, ideal, a, ctx);
    arb_clear(ideal);
    return ok;
}

/* binom(n, k), or k! if there is no n. */
static bool binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    pb_trace *trace = a->state;
    pb_traced *result = x;
    pb_arithmetic *floats = &trace->floats, *balls = &trace->balls;
    pb_rounded rounded = {0};
    pb_scalar_room ball;
    pb_scalars_init(&ball, 1, balls->methods);
    bool ok =
        n ? pb_scalar_binom(&rounded, n, k, floats, ctx) && pb_scalar_binom(&ball, n, k, balls, ctx)
          : pb_scalar_factorial(&rounded, k, floats, ctx) &&
                pb_scalar_factorial(&ball, k, balls, ctx);
    balls->methods->enclose(&result->truth, &ball, balls);
    pb_scalars_clear(&ball, 1, balls->methods);
    result->value = rounded.bits.as_double;
    return ok && write_down(result, (pb_step){.kind = PB_STEP_COUNT}, NULL, a, ctx);
}

static bool factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    return binom(x, NULL, n, a, ctx);
}

/* Where the floats and the true values choose alike, nothing happens that is worth a step. */
static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    const pb_trace *trace = a->state;
    pb_traced *result = x;
    double one = ((const pb_traced *)left)->value, other = ((const pb_traced *)right)->value;
    const pb_traced *chosen = (larger ? one < other : other < one) ? right : left;
    arb_t best;
    arb_init(best);
    (larger ? arb_max : arb_min)(best, truth_of(left), truth_of(right), trace->bits);
    bool agrees = arb_overlaps(best, &chosen->truth);
    pb_step step = {.kind = PB_STEP_EXTREME, .operands = {chosen->step}};
    copy(result, chosen);
    arb_swap(&result->truth, best);
    if (!agrees && write_down(result, step, NULL, a, trace->ctx)) {
        arb_sub(best, best, &result->truth, trace->bits);
        pb_trace_step(trace, result->step)->born = pb_wide_of_ball(best);
    }
    arb_clear(best);
    return true;
}

static void enclose(arb_t ball, const void *x, const pb_arithmetic *a)
{
    (void)a;
    arb_set_d(ball, ((const pb_traced *)x)->value);
    mag_inf(arb_radref(ball));
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    const pb_trace *trace = a->state;
    arb_ptr balls = pb_fetch_balls(source, first, count, &trace->balls, ctx);
    bool ok = balls;
    for (size_t i = 0; balls && i < count; i++) {
        pb_traced *quantity = (pb_traced *)values + i;
        quantity->truth = balls[i];
        quantity->value = trace->quantities[first + i].bits.as_double;
        ok = ok && write_down(quantity, (pb_step){.kind = PB_STEP_QUERY}, NULL, a, ctx);
    }
    pb_free(balls, ctx);
    return ok;
}

static double merit(const void *x, const pb_arithmetic *a)
{
    const pb_arithmetic *floats = &((const pb_trace *)a->state)->floats;
    pb_rounded rounded = float_of(x);
    return floats->methods->algebra->merit(&rounded, floats);
}

bool pb_trace_open(pb_arithmetic *a, pb_trace *trace, pb_context *ctx)
{
    static const pb_algebra_methods algebra = {.merit = merit};
    _Static_assert(sizeof(pb_traced) <= sizeof(pb_scalar_room), "a scalar fits its room");
    static const pb_scalar_methods methods = {
        .size = sizeof(pb_traced),
        .is_rounded = true,
        .init = init,
        .clear = clear,
        .copy = copy,
        .heap_bytes = heap_bytes,
        .set = set,
        .operate = operate,
        .power = power,
        .binom = binom,
        .factorial = factorial,
        .apply = apply,
        .extreme = extreme,
        .enclose = enclose,
        .fetch = fetch,
        .algebra = &algebra,
    };
    *a = (pb_arithmetic){.methods = &methods, .state = trace};
    trace->ctx = ctx;
    trace->unit.type = pb_float_type_of(PB_BINARY64);
    trace->floats = pb_float_type_arithmetic(&trace->unit);
    trace->balls = pb_enclosure_arithmetic(trace->bits);
    return write_down(&(pb_traced){0}, (pb_step){.kind = PB_STEP_NUMBER}, NULL, a, ctx);
}

void pb_trace_clear(pb_trace *trace, pb_context *ctx)
{
    for (size_t i = 0; i < trace->blocks.count; i++)
        pb_free(trace->blocks.items[i], ctx);
    pb_free(trace->blocks.items, ctx);
    pb_arithmetic_clear(&trace->floats, ctx);
    pb_arithmetic_clear(&trace->balls, ctx);
}
