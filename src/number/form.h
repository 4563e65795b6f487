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
    fmpz_t modulus; /* PB_DEFAULT_MODULUS unless a residue form names another */
    slong digits;   /* places, or significant digits */
    bool ties_up;   /* exact ties go away from zero instead of to even */

    /* An error within either tolerance is allowed. With neither, the digits must match. */
    bool has_absolute, has_relative;
    fmpq_t absolute, relative;
} pb_form;

/* A fraction, with no tolerance. */
void pb_form_init(pb_form *form);
void pb_form_clear(pb_form *form);
void pb_form_set(pb_form *form, const pb_form *other);

/* From the argument of --as. Replaces the whole form, so its tolerance goes too. */
bool pb_form_parse(pb_form *form, const char *text, pb_context *ctx);

/* What --as and the tolerances ask for. */
typedef struct {
    pb_form form;
    bool sets_format, sets_tolerance;
} pb_form_override;

/* Sets `form` to the problem's `own` form with the override applied. */
void pb_form_override_apply(pb_form *form, const pb_form *own, const pb_form_override *override);

/* Fails with PB_NO_ANSWER if the value has no such form. */
bool pb_write_exact(pb_text *out, const fmpq_t value, const pb_form *form, pb_context *ctx);

#endif
