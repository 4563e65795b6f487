/* What can be proved of the runs that go on from a state, without following them. It keeps an
 * outline of split paths, and chooses how fine that is. */
#ifndef PB_ENDLESS_REMAINDER_H
#define PB_ENDLESS_REMAINDER_H

#include "endless/drift.h"
#include "endless/growth.h"

/* An exponent that stands for the bound 0. */
#define PB_NO_CHANCE WORD_MIN

typedef struct {
    const pb_run *run;
    uint64_t work; /* for each search */
    pb_outline outline;
    bool has_searched, has_outline;
    pb_potential ranking;
    bool is_slow; /* see pb_prove_slow */

    /* For the question at hand. */
    pb_growth growth;
    pb_potential barriers[PB_ANY_VERDICT + 1]; /* by set of verdicts */

    uint32_t location; /* of the state at hand, or PB_NO_STATE */
    fmpq *values;      /* of its variables */
    pb_context *ctx;
} pb_remainder;

/* It must not move. */
void pb_remainder_init(pb_remainder *r, const pb_run *run, uint64_t work, pb_context *ctx);
void pb_remainder_clear(pb_remainder *r);

/* The functions below search within their budget, and finding nothing is no failure. */

/* Whether no run can fail an assertion, or with `of_any_kind` meet any error that an outline sees.
 */
bool pb_remainder_excludes_errors(bool *are_excluded, pb_remainder *r, bool of_any_kind);

/* Makes it the question at hand, with no barriers. For a mean or a variance, sets `obstacle` to why
 * pb_remainder_bound_size cannot be used, or to NULL. Fails with PB_NO_ANSWER if it has no value.
 */
bool pb_remainder_ask(const char **obstacle, pb_remainder *r, const pb_open_question *question);

/* For each of these sets of verdicts that is not empty, and for all the other verdicts. */
bool pb_remainder_find_barriers(pb_remainder *r, const pb_open_question *question,
                                const unsigned *sets, size_t count);

/* Makes it the state at hand. */
bool pb_remainder_locate(pb_remainder *r, pb_key state);

/* Bounds from that state, as exponents of 2: on the chance of one of these verdicts, and on the
 * chance of anything else, which may be never to end. */
slong pb_remainder_bound_chance(pb_remainder *r, unsigned verdicts);
slong pb_remainder_bound_failure(pb_remainder *r, unsigned verdicts);

/* Likewise on the value's norm, the root of the mean of this power of its size. See pb_growth. */
bool pb_remainder_bound_size(slong *exponent, pb_remainder *r, slong power);

#endif
