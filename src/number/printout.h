/* The output for one case, with its answers still unevaluated. */
#ifndef PB_NUMBER_PRINTOUT_H
#define PB_NUMBER_PRINTOUT_H

#include "base/memory.h"
#include "number/formula.h"

typedef struct {
    size_t offset; /* where in the text it stands */
    pb_term term;
    int width;       /* of its field, if it has one; negative if it stands at the left of that */
    uint32_t origin; /* of a model's answer: see pb_model_printed_span */
    bool is_written_as_integer; /* in a file of exact numbers */
} pb_answer;

typedef struct {
    pb_formula *formula;
    pb_form form; /* the problem's own */
    pb_text text; /* all but the answers: words, plain numbers, spaces and line ends */
    PB_VECTOR(pb_answer) answers;
} pb_printout;

/* Borrows the source. The printout must be cleared even if this fails. */
bool pb_printout_init(pb_printout *printout, pb_source source, pb_context *ctx);
void pb_printout_clear(pb_printout *printout, pb_context *ctx);

/* Places an answer at the current end of the text. */
bool pb_printout_add_answer(pb_printout *printout, pb_term term, int width, pb_context *ctx);

/* Fills a field of this width, which holds the text from `start` on, with spaces. */
void pb_fill_field(pb_text *out, size_t start, int width);

/* Appends the text with its answers in `form`. Where the form has a tolerance that its digits would
 * not meet, an answer gets more digits; a double fails with PB_NO_ANSWER. */
bool pb_printout_write(pb_text *out, const pb_printout *printout, const pb_form *form,
                       pb_context *ctx);

/* One answer alone, as pb_printout_write shows it, but with no field around it. */
bool pb_printout_write_answer(pb_text *out, const pb_printout *printout, size_t index,
                              const pb_form *form, pb_context *ctx);

#endif
