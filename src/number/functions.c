#include "number/functions.h"

#include "number/cost.h"

/* The products that a function costs, beside a square root's one. */
enum { PRODUCTS = 50 };

const char *const pb_function_names[PB_REAL_FUNCTIONS] = {[PB_SQRT] = "sqrt",
                                                          [PB_EXP] = "exp",
                                                          [PB_EXPM1] = "expm1",
                                                          [PB_LOG] = "log",
                                                          [PB_LOG1P] = "log1p"};

static bool refuse_argument(pb_real_function function, pb_context *ctx)
{
    return PB_FAIL(ctx, PB_NO_ANSWER, "%s needs a number %s", pb_function_names[function],
                   function == PB_SQRT  ? "of 0 or more"
                   : function == PB_LOG ? "above 0"
                                        : "above -1");
}

/* By Lindemann's theorem, exp and log take no other rational number to one. */
bool pb_apply_exactly(bool *is_rational, fmpq_t result, pb_real_function function,
                      const fmpq_t argument, pb_context *ctx)
{
    if ((function == PB_SQRT && fmpq_sgn(argument) < 0) ||
        (function == PB_LOG && fmpq_sgn(argument) <= 0) ||
        (function == PB_LOG1P && fmpq_cmp_si(argument, -1) <= 0))
        return refuse_argument(function, ctx);
    if (function != PB_SQRT) {
        *is_rational = function == PB_LOG ? fmpq_is_one(argument) : fmpq_is_zero(argument);
        if (*is_rational)
            fmpq_set_si(result, function == PB_EXP, 1);
        return true;
    }
    if (!pb_afford_bits(pb_fraction_bits(argument), "a square root", ctx))
        return false;
    *is_rational = fmpz_is_square(fmpq_numref(argument)) && fmpz_is_square(fmpq_denref(argument));
    if (*is_rational) {
        fmpz_sqrt(fmpq_numref(result), fmpq_numref(argument));
        fmpz_sqrt(fmpq_denref(result), fmpq_denref(argument));
    }
    return true;
}

void pb_apply_to_ball(arb_t result, pb_real_function function, const arb_t argument, slong bits)
{
    static void (*const functions[])(arb_t, const arb_t, slong) = {[PB_SQRT] = arb_sqrt,
                                                                   [PB_EXP] = arb_exp,
                                                                   [PB_EXPM1] = arb_expm1,
                                                                   [PB_LOG] = arb_log,
                                                                   [PB_LOG1P] = arb_log1p};
    if (arb_is_finite(argument))
        functions[function](result, argument, bits);
    else
        arb_indeterminate(result);
}

static bool is_outside(const arb_t ball, pb_real_function function)
{
    arb_t edge;
    arb_init(edge);
    arb_set_si(edge, function == PB_LOG1P ? -1 : 0);
    bool outside =
        arb_is_finite(ball) &&
        (function == PB_SQRT ? arb_lt(ball, edge) : function >= PB_LOG && arb_le(ball, edge));
    arb_clear(edge);
    return outside;
}

bool pb_apply_rigorously(arb_t ball, pb_real_function function, slong bits, pb_context *ctx)
{
    if (is_outside(ball, function))
        return refuse_argument(function, ctx);
    if (!pb_afford_bits((double)bits * (function == PB_SQRT ? 1 : PRODUCTS),
                        pb_function_names[function], ctx))
        return false;
    pb_apply_to_ball(ball, function, ball, bits);
    return true;
}

static bool set_undefined(void *x, pb_arithmetic *a, pb_context *ctx)
{
    return pb_scalar_set_integer(x, 0, a, ctx) && a->methods->operate(x, PB_DIVIDE, x, x, a, ctx);
}

bool pb_scalar_apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                     pb_context *ctx)
{
    const fmpq *exact = pb_scalar_exact(argument, a->methods);
    bool is_rational = false;
    fmpq_t value;
    fmpq_init(value);
    bool ok = !exact || (pb_apply_exactly(&is_rational, value, function, exact, ctx) &&
                         (!is_rational || a->methods->set(x, value, a, ctx)));
    fmpq_clear(value);
    if (!ok || is_rational)
        return ok;
    a->has_irrationals = true;
    return a->methods->apply ? a->methods->apply(x, function, argument, a, ctx)
                             : set_undefined(x, a, ctx);
}
