/* What goes wrong in one step of a trace, and the known cure for steps of that shape. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "audit/blame.h"
#include "number/functions.h"

enum { ABSORBED_DIGITS = 3, MANY_TIMES = 20, HIGH_GAIN = 100, RECURRENCE_DEPTH = 3 };

const char *const pb_cause_names[PB_CAUSES] = {
    [PB_CAUSE_ROUNDING] = "rounding",
    [PB_CAUSE_CONVERSION] = "conversion",
    [PB_CAUSE_QUERY] = "query",
    [PB_CAUSE_ABSORPTION] = "absorption",
    [PB_CAUSE_UNDERFLOW] = "underflow",
    [PB_CAUSE_OVERFLOW] = "overflow",
    [PB_CAUSE_UNDEFINED] = "undefined",
    [PB_CAUSE_CANCELLATION] = "cancellation",
    [PB_CAUSE_AMPLIFICATION] = "amplification",
};

static const pb_step *operand(const pb_trace *trace, const pb_step *step, size_t side)
{
    return pb_trace_step(trace, step->operands[side]);
}

static bool adds(const pb_step *step)
{
    return step->kind <= PB_STEP_DIFFERENCE;
}

static bool applies(const pb_step *step, pb_real_function function)
{
    return step->kind == PB_STEP_FUNCTION && step->function == function;
}

double pb_step_condition(const pb_trace *trace, const pb_step *step)
{
    const pb_step *left = operand(trace, step, 0), *right = operand(trace, step, 1);
    if (adds(step))
        return fmax(pb_wide_ratio(left->truth, step->truth),
                    pb_wide_ratio(right->truth, step->truth));
    if (applies(step, PB_EXP) || applies(step, PB_EXPM1))
        return applies(step, PB_EXP) ? fabs(left->value) : left->value;
    if (applies(step, PB_LOG))
        return pb_wide_ratio(pb_wide_of(1), step->truth);
    if (applies(step, PB_LOG1P))
        return pb_wide_ratio(left->truth, step->truth) / (1 + left->value);
    return step->kind == PB_STEP_POWER ? fabs(right->value) : 1;
}

static int digits_in(double factor)
{
    return factor > 1 ? (int)fmin(round(log10(factor)), PB_ALL_DIGITS) : 0;
}

static void find_cause(pb_culprit *culprit, const pb_trace *trace, const pb_step *step)
{
    double left = operand(trace, step, 0)->value, right = operand(trace, step, 1)->value;
    double size = fabs(step->value);
    int absorbed = adds(step) ? digits_in(size / fmin(fabs(left), fabs(right))) : 0;
    if (step->kind == PB_STEP_QUERY) {
        culprit->cause = PB_CAUSE_QUERY;
    } else if (!isfinite(size)) {
        bool divides_by_0 =
            step->kind == PB_STEP_QUOTIENT ? right == 0 : step->kind < PB_STEP_COUNT && left == 0;
        culprit->cause = divides_by_0 || isnan(size) || applies(step, PB_LOG1P) ? PB_CAUSE_UNDEFINED
                                                                                : PB_CAUSE_OVERFLOW;
        culprit->digits_lost = PB_ALL_DIGITS;
    } else if (size < DBL_MIN && step->kind != PB_STEP_EXTREME) {
        culprit->cause = PB_CAUSE_UNDERFLOW;
        culprit->digits_lost = digits_in(DBL_MIN / size);
    } else if (absorbed >= ABSORBED_DIGITS) {
        culprit->cause = PB_CAUSE_ABSORPTION;
        culprit->digits_lost = absorbed;
    } else {
        culprit->cause = step->kind == PB_STEP_NUMBER ? PB_CAUSE_CONVERSION : PB_CAUSE_ROUNDING;
    }
}

typedef struct {
    char text[32];
} shown;

/* In the fewest digits that read back as the same double. */
static shown show(double value)
{
    shown result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value)
            break;
    }
    return result;
}

static void show_moment(char moment[PB_MOMENT_SIZE], const pb_trace *trace, const pb_step *step)
{
    static const char *const signs[] = {"+", "-", "*", "/", "**"};
    if (step->kind <= PB_STEP_POWER)
        snprintf(moment, PB_MOMENT_SIZE, "%s %s %s", show(operand(trace, step, 0)->value).text,
                 signs[step->kind], show(operand(trace, step, 1)->value).text);
    else if (step->kind == PB_STEP_FUNCTION)
        snprintf(moment, PB_MOMENT_SIZE, "%s(%s)", pb_function_names[step->function],
                 show(operand(trace, step, 0)->value).text);
    else if (isfinite(step->value) && step->value != 0)
        snprintf(moment, PB_MOMENT_SIZE, "%.17g", step->value);
    else
        snprintf(moment, PB_MOMENT_SIZE, "%s%s", step->truth.significand < 0 ? "-" : "",
                 pb_show_figure(pb_wide_figure(step->truth)).text);
}

static bool is_one(const pb_step *step)
{
    return step->kind == PB_STEP_NUMBER && fabs(step->value) == 1;
}

/* For 1 + x, 1 - x or x - 1: the x. Otherwise NULL. */
static const pb_step *beside_one(const pb_trace *trace, const pb_step *step)
{
    const pb_step *left = operand(trace, step, 0), *right = operand(trace, step, 1);
    return !adds(step) ? NULL : is_one(left) ? right : is_one(right) ? left : NULL;
}

static bool is_near_one(const pb_trace *trace, const pb_step *step)
{
    const pb_step *small = beside_one(trace, step);
    return small && fabs(small->value) < 1.0 / 8;
}

static bool is_power_near_one(const pb_trace *trace, const pb_step *step)
{
    return step->kind == PB_STEP_POWER && is_near_one(trace, operand(trace, step, 0));
}

static bool is_square(const pb_trace *trace, const pb_step *step)
{
    double left = operand(trace, step, 0)->value, right = operand(trace, step, 1)->value;
    return (step->kind == PB_STEP_POWER && right == 2) ||
           (step->kind == PB_STEP_PRODUCT && left == right);
}

/* Whether it adds to a total that the same instruction has made. */
static bool is_running_sum(const pb_trace *trace, const pb_step *step)
{
    const pb_step *left = operand(trace, step, 0), *right = operand(trace, step, 1);
    return adds(step) &&
           ((adds(left) && left->site == step->site) || (adds(right) && right->site == step->site));
}

/* The largest that a running sum has been, over what is left of it. */
static double fall_of_sum(const pb_trace *trace, const pb_step *step)
{
    double fall = pb_step_condition(trace, step);
    for (const pb_step *sum = step; is_running_sum(trace, sum);) {
        const pb_step *left = operand(trace, sum, 0);
        sum = adds(left) && left->site == step->site ? left : operand(trace, sum, 1);
        fall = fmax(fall, pb_wide_ratio(sum->truth, step->truth));
    }
    return fall;
}

/* The last step of the running sum that this one belongs to. */
static const pb_step *end_of_sum(const pb_trace *trace, const pb_step *step)
{
    for (size_t number = 0; number < trace->count; number++) {
        const pb_step *next = pb_trace_step(trace, number);
        if (adds(next) && next->site == step->site &&
            (operand(trace, next, 0) == step || operand(trace, next, 1) == step))
            step = next;
    }
    return step;
}

static bool feeds_itself(const pb_trace *trace, const pb_step *step, uint32_t site, int depth)
{
    for (size_t side = 0; depth && side < 2; side++) {
        const pb_step *earlier = operand(trace, step, side);
        if (earlier->kind < PB_STEP_COUNT && ((adds(earlier) && earlier->site == site) ||
                                              feeds_itself(trace, earlier, site, depth - 1)))
            return true;
    }
    return false;
}

static const char ONE_SIGN[] =
    "This sum runs far above the answer, and then cancels. No order cures "
    "that: find a form whose terms have one sign.";

static const char *cure_for_cancellation(const pb_trace *trace, const pb_step *step)
{
    const pb_step *other = beside_one(trace, step);
    if (other && is_power_near_one(trace, other))
        return "Write 1 - (1 - x) ** n as -expm1(n * log1p(-x)).";
    if (other && applies(other, PB_EXP))
        return "Write exp(x) - 1 as expm1(x).";
    if (applies(operand(trace, step, 0), PB_SQRT) || applies(operand(trace, step, 1), PB_SQRT))
        return "Multiply by the conjugate: sqrt(a) - b is (a - b * b) / (sqrt(a) + b).";
    if (applies(operand(trace, step, 0), PB_LOG) && applies(operand(trace, step, 1), PB_LOG))
        return "Write log(a) - log(b) as log1p((a - b) / b).";
    if (other && other->kind == PB_STEP_PRODUCT &&
        (is_near_one(trace, operand(trace, other, 0)) ||
         is_near_one(trace, operand(trace, other, 1))))
        return "For 1 minus a product of factors 1 - x, add up log1p(-x) and take -expm1 of the "
               "sum.";
    if (other && other->kind == PB_STEP_NUMBER)
        return "The number is rounded before it is taken from 1. Give its complement instead.";
    if (other)
        return "Sum the complement itself, instead of taking a number near 1 from 1.";
    if (step->kind == PB_STEP_DIFFERENCE && is_square(trace, operand(trace, step, 1)))
        return is_square(trace, operand(trace, step, 0))
                   ? "Write a * a - b * b as (a - b) * (a + b)."
                   : "For a variance, sum the squared distances from the mean.";
    if (is_running_sum(trace, step))
        return ONE_SIGN;
    return feeds_itself(trace, step, step->site, RECURRENCE_DEPTH)
               ? "Each turn of this recurrence magnifies the error of the last. It may be stable "
                 "when it is run backwards."
               : NULL;
}

static const char *find_cure(const pb_culprit *culprit, const pb_trace *trace, const pb_step *step,
                             double gain)
{
    if (culprit->cause == PB_CAUSE_CANCELLATION)
        return cure_for_cancellation(trace, step);
    if (culprit->cause == PB_CAUSE_AMPLIFICATION && applies(step, PB_LOG))
        return "Write log(1 + x) as log1p(x), and compute x without the 1.";
    if (culprit->cause == PB_CAUSE_AMPLIFICATION)
        return is_power_near_one(trace, step) && gain < HIGH_GAIN
                   ? "Write (1 - x) ** n as exp(n * log1p(-x))."
                   : NULL;
    if (culprit->cause == PB_CAUSE_OVERFLOW || culprit->cause == PB_CAUSE_UNDERFLOW)
        return "Work with logarithms, or take the factors in an order that stays in range.";
    if (!is_running_sum(trace, step))
        return NULL;
    if (gain >= HIGH_GAIN)
        return ONE_SIGN;
    return culprit->times >= MANY_TIMES
               ? "Add the small terms first, or in pairs, or by Kahan's compensated sum."
               : NULL;
}

void pb_explain_step(pb_culprit *culprit, const pb_trace *trace, const pb_step *step,
                     bool magnifies, double gain)
{
    if (magnifies) {
        culprit->cause = adds(step) ? PB_CAUSE_CANCELLATION : PB_CAUSE_AMPLIFICATION;
        culprit->digits_lost =
            digits_in(fmax(fall_of_sum(trace, step),
                           adds(step) ? fall_of_sum(trace, end_of_sum(trace, step)) : 0));
    } else {
        find_cause(culprit, trace, step);
    }
    show_moment(culprit->moment, trace, step);
    culprit->cure = find_cure(culprit, trace, step, gain);
}
