/* Which lines of a model the error of one answer in binary64 comes from. */
#ifndef PB_AUDIT_BLAME_H
#define PB_AUDIT_BLAME_H

#include "audit/trace.h"
#include "model/description.h"

typedef enum {
    /* An error is born. */
    PB_CAUSE_ROUNDING,
    PB_CAUSE_CONVERSION,
    PB_CAUSE_QUERY,
    PB_CAUSE_ABSORPTION,
    PB_CAUSE_UNDERFLOW,
    PB_CAUSE_OVERFLOW,
    PB_CAUSE_UNDEFINED,
    /* An error is magnified. */
    PB_CAUSE_CANCELLATION,
    PB_CAUSE_AMPLIFICATION,
    PB_CAUSES,
} pb_cause;

extern const char *const pb_cause_names[PB_CAUSES];

enum { PB_ALL_DIGITS = 16, PB_MOMENT_SIZE = 80, PB_MOST_CULPRITS = 8 };

typedef struct {
    pb_span span;
    pb_cause cause;
    pb_figure effect; /* how far it moves the answer; for a magnifier, what passes through it */
    double share;     /* of the sum of the effects of all that is born */
    size_t times;

    /* Where its effect is largest. */
    char moment[PB_MOMENT_SIZE];
    int digits_lost;
    const char *cure; /* or NULL */
} pb_culprit;

typedef struct {
    pb_culprit culprits[PB_MOST_CULPRITS]; /* the sources by share, and then the magnifiers */
    size_t count;
} pb_blame;

/* Names no culprit if the true values are too coarse for the effects to add up to the error. */
bool pb_blame_answer(pb_blame *blame, const pb_trace *trace, const pb_traced *answer,
                     const pb_program *program, pb_context *ctx);

static inline bool pb_is_magnifier(pb_cause cause)
{
    return cause >= PB_CAUSE_CANCELLATION;
}

/* diagnosis.c */

/* How many times the step can magnify a relative error of an operand. */
double pb_step_condition(const pb_trace *trace, const pb_step *step);

/* Fills in the cause and what is known of the moment. `gain` is how many times the step's relative
 * error grows on its way to the answer. */
void pb_explain_step(pb_culprit *culprit, const pb_trace *trace, const pb_step *step,
                     bool magnifies, double gain);

#endif
