/* One answer against the text that stands in its place. */
#ifndef PB_JUDGE_OUTPUTS_ANSWER_H
#define PB_JUDGE_OUTPUTS_ANSWER_H

#include "judge/outputs/check.h"
#include "number/numeral.h"

typedef struct {
    const pb_printout *printout;
    size_t index; /* among its answers */
    const pb_form *form;
    bool any_notation;
} pb_wanted;

static inline pb_term pb_wanted_term(const pb_wanted *wanted)
{
    return wanted->printout->answers.items[wanted->index].term;
}

/* Residues have none, whatever the form says. */
static inline bool pb_has_tolerance(const pb_form *form)
{
    return form->kind != PB_FORM_RESIDUE &&
           (form->has_absolute || form->has_relative || form->has_ulps);
}

static inline bool pb_takes_decimals(const pb_form *form)
{
    return pb_has_tolerance(form) ||
           (form->kind != PB_FORM_RESIDUE && form->kind != PB_FORM_FRACTION);
}

typedef enum {
    PB_RULE_KEPT,
    PB_RULE_VALUE, /* the number is not the answer, or not near enough */
    PB_RULE_RESIDUE_RANGE,
    PB_RULE_LOWEST_TERMS,
    /* From here on the text is malformed. */
    PB_RULE_NUMBER,
    PB_RULE_INTEGER,
    PB_RULE_DECIMAL,
    PB_RULE_FRACTION,
    PB_RULE_DENOMINATOR,
    PB_RULE_FRACTION_LENGTH,
} pb_rule;

/* A fraction of more digits must be the answer itself, since reducing it would take long. */
enum { PB_MAX_FRACTION_DIGITS = 1000000 };

/* Sets the first rule that the text breaks. */
bool pb_judge_answer(pb_rule *broken, const pb_wanted *wanted, pb_slice text, pb_context *ctx);

/* Whether the numeral's value would pass for `term`, in any notation. Not for residues. */
bool pb_value_passes(bool *passes, const pb_wanted *wanted, pb_term term, const pb_numeral *numeral,
                     pb_context *ctx);

/* Whether a numeral that is no fraction has the value of the term as the form writes it. */
bool pb_matches_written(bool *matches, pb_formula *formula, pb_term term, const pb_form *form,
                        const pb_numeral *numeral, pb_context *ctx);

/* Equality without arithmetic. Fractions must have the same numerator and denominator. */
bool pb_numerals_alike(const pb_numeral *a, const pb_numeral *b);

/* ulps.c. Whether the double is within so many gaps between doubles, as they are at the term. */
bool pb_is_within_ulps(bool *within, double value, const fmpq_t ulps, pb_formula *formula,
                       pb_term term, pb_context *ctx);

/* comparison.c. Sets `order` to that of numeral * scale + shift and the term. `scale` is not 0. */
bool pb_numeral_compare(int *order, const pb_numeral *numeral, const fmpq_t scale,
                        const fmpq_t shift, pb_formula *formula, pb_term term, pb_context *ctx);

/* slips.c. Fills in the verdict's errors, slip and hint, as far as modest work finds them. */
bool pb_diagnose(pb_verdict *verdict, const pb_wanted *wanted, pb_slice text, pb_rule broken,
                 pb_context *ctx);

/* Unless the verdict has a slip, looks for one in how the text is written. It `is_split` if what
 * follows could be its next thousands, and `has_point` unless an integer is wanted. */
void pb_diagnose_spelling(pb_verdict *verdict, pb_slice text, bool is_split, bool has_point);

/* verdict.c. Sets a verdict's string to an excerpt of the text. */
void pb_show_in_verdict(char shown[PB_SHOWN_SIZE], pb_slice text, pb_context *ctx);
void pb_state_rule(pb_verdict *verdict, const pb_form *form, pb_rule broken, pb_context *ctx);

static inline pb_slice pb_slice_of(const pb_text *text)
{
    return (pb_slice){pb_text_string(text), text->length};
}

#endif
