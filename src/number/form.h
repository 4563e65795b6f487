/* How an answer is written, and how far somebody else's answer may be from it. */
#ifndef PB_NUMBER_FORM_H
#define PB_NUMBER_FORM_H

#include "base/text.h"
#include "number/libraries.h"

enum { PB_DEFAULT_MODULUS = 998244353, PB_DEFAULT_DIGITS = 12, PB_MAX_DIGITS = 10000000 };

typedef enum {
    PB_FORM_FRACTION,
    PB_FORM_RESIDUE,
    PB_FORM_DECIMAL,
    PB_FORM_SIGNIFICANT,
    PB_FORM_DOUBLE,
} pb_form_kind;

typedef struct {
    pb_form_kind kind;
    fmpz_t modulus;     /* PB_DEFAULT_MODULUS unless a residue form names another */
    slong digits;       /* places, or significant digits */
    bool is_scientific; /* significant digits are written as by %e */
    bool ties_up;       /* exact ties go away from zero instead of to even */

    /* An error within either tolerance is allowed. With neither, the digits must match. */
    bool has_absolute, has_relative;
    fmpq_t absolute, relative;

    /* In place of those: gaps between doubles at the true value, for a number read as a double. */
    bool has_ulps;
    fmpq_t ulps;
} pb_form;

/* Why a relative tolerance must be below 1. */
#define PB_LOOSE_TOLERANCE "a relative tolerance of 1 or more lets 0 pass for every answer"

/* A fraction, with no tolerance. */
void pb_form_init(pb_form *form);
void pb_form_clear(pb_form *form);
void pb_form_set(pb_form *form, const pb_form *other);

/* The least N in the form's name. That of `scientific` counts places, so one less than digits. */
static inline int pb_form_fewest_digits(const pb_form *form)
{
    return form->kind == PB_FORM_SIGNIFICANT && !form->is_scientific;
}

/* From the argument of --as. Replaces the whole form, so its tolerance goes too. */
bool pb_form_parse(pb_form *form, const char *text, pb_context *ctx);

/* What --as and the tolerances ask for. */
typedef struct {
    pb_form form;
    bool sets_format, sets_tolerance;
} pb_form_override;

/* Sets `form` to the problem's `own` form with the override applied. Its rule for ties stays. */
void pb_form_override_apply(pb_form *form, const pb_form *own, const pb_form_override *override);

/* A judge measures outputs from the answer file and not from the true value, so the file's own
 * rounding must use up next to nothing: it gets six digits beyond the tolerance of `form`. */
void pb_form_for_answer_file(pb_form *of_file, const pb_form *form);

/* Fails with PB_NO_ANSWER if the value has no such form. */
bool pb_write_exact(pb_text *out, const fmpq_t value, const pb_form *form, pb_context *ctx);

#endif
