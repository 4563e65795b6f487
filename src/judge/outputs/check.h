/* Judges somebody's output against the true answers, a case at a time, and prints nothing.
 *
 * The output is a sequence of tokens between white space. It is read once, in bounded memory, and
 * nothing in it is a failure: it only decides the verdict. A failure in the context is therefore
 * always the jury's (the model, the input, a limit, a file that cannot be read). */
#ifndef PB_JUDGE_OUTPUTS_CHECK_H
#define PB_JUDGE_OUTPUTS_CHECK_H

#include "base/stream.h"
#include "number/printout.h"

typedef enum {
    PB_VERDICT_ACCEPTED,
    PB_VERDICT_WRONG,     /* another value or word */
    PB_VERDICT_MALFORMED, /* not the kind of token that is wanted: nan, 0,5, a residue of 1.5 */
    PB_VERDICT_MISSING,
    PB_VERDICT_LEFT_OVER,
} pb_verdict_kind;

/* What would have made the token right. */
typedef enum {
    PB_SLIP_NONE,
    PB_SLIP_COMPLEMENT,
    PB_SLIP_NEGATIVE,
    PB_SLIP_PERCENTAGE,
    PB_SLIP_MODULUS,
    PB_SLIP_UNREDUCED, /* a fraction or a residue */
    PB_SLIP_TRUNCATED,
    PB_SLIP_FEW_DIGITS,
    PB_SLIP_MANY_DIGITS,
    PB_SLIP_COMMA,
    PB_SLIP_SEPARATOR, /* of thousands, and no comma */
} pb_slip;

enum { PB_SHOWN_SIZE = 320, PB_FIGURE_SIZE = 32 };

/* About the first token that is not right. A plain value, which may be copied. Its strings are
 * abridged and safe to show, and empty where they do not apply or are not known. */
typedef struct {
    pb_verdict_kind kind;
    size_t case_number, token; /* from 1; tokens are counted within the case. 0 for no file */
    size_t line;               /* of the output */
    size_t answers;            /* that were right */
    bool is_empty;             /* the output has no token at all */
    char expected[PB_SHOWN_SIZE], found[PB_SHOWN_SIZE];
    char absolute_error[PB_FIGURE_SIZE], relative_error[PB_FIGURE_SIZE]; /* to three digits */
    char reason[PB_SHOWN_SIZE]; /* the rule that the token breaks */
    pb_slip slip;
    char hint[PB_SHOWN_SIZE]; /* the slip in words */
} pb_verdict;

/* An answer, and what the output has in its place: of `12.5%`, the `12.5`. */
typedef struct {
    size_t case_number, token;
    const pb_printout *printout;
    size_t answer; /* among the printout's */
    const char *bytes;
    size_t length;
    pb_verdict_kind kind; /* accepted, wrong or malformed */
} pb_pair;

/* All zeros is what `probity check` does. */
typedef struct {
    bool any_notation;  /* a decimal may stand for a fraction, and a fraction for a decimal */
    bool any_case;      /* a letter of ASCII may stand for its capital, and the reverse */
    bool exact_spacing; /* the white space must be the problem's too */
    bool verdict_only;  /* spend no work on the error and the slip */

    /* Called for every answer, also after a wrong one, until the output ends or a token lacks the
     * text around its answer. It may excuse an answer, by making the pair's kind accepted. */
    bool (*on_pair)(void *data, pb_pair *pair, pb_context *ctx);
    void *data;
} pb_judge_options;

typedef struct pb_judge pb_judge;

/* The output is pb_origin_memory(bytes, length), which is borrowed, or pb_origin_file(path). */
pb_judge *pb_judge_new(pb_origin output, pb_judge_options options, pb_context *ctx);
void pb_judge_free(pb_judge *judge, pb_context *ctx);

/* Judges the next case by `form`, with its tolerance. Give it every case, also after a rejection:
 * an answer that cannot be had is a failure, whatever the output holds. */
bool pb_judge_case(pb_judge *judge, const pb_printout *printout, const pb_form *form,
                   pb_context *ctx);

/* After the last case. */
bool pb_judge_finish(pb_verdict *verdict, pb_judge *judge, pb_context *ctx);

/* "accepted", "wrong_answer", "wrong_format", "missing_output" or "extra_output". */
const char *pb_verdict_name(pb_verdict_kind kind);

/* "complement" and so on; NULL for none. */
const char *pb_slip_name(pb_slip slip);

/* Appends one line without its end: "case 1, token 2: expected 0.5, found 0.6; ...". */
void pb_verdict_describe(pb_text *out, const pb_verdict *verdict);

#endif
