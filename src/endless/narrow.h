/* Narrows the enclosure of a question by exploring more, for as long as a budget lasts. */
#ifndef PB_ENDLESS_NARROW_H
#define PB_ENDLESS_NARROW_H

#include "endless/bracket.h"

/* What is known of one question. */
typedef struct {
    arb_t ball;
    slong bits;           /* the most that were asked for */
    slong aim;            /* the bits that were tried for then */
    slong stuck_at;       /* the fewest that were out of reach, or 0 */
    const char *obstacle; /* why a mean has no enclosure, or NULL */
    pb_register culprit;  /* or 0 */
    bool has_barriers;
} pb_knowledge;

typedef struct {
    pb_bracket bracket;
    uint64_t work; /* that is left for exploring, and for enclosures that fall short */
    size_t most_states;
    const char *limit; /* the option that would let it go on */
    bool has_barriers; /* for some question, so the next is likely to need them too */
    const pb_open_question *question;
} pb_narrower;

/* It must not move, and be cleared even if this fails. */
bool pb_narrower_init(pb_narrower *n, const pb_run *run, pb_limits limits, pb_context *ctx);
void pb_narrower_clear(pb_narrower *n);

/* Only finds the obstacle, or fails with PB_NO_ANSWER. */
bool pb_narrower_prepare(pb_knowledge *known, pb_narrower *n, const pb_open_question *question);

/* Aims for a radius of 2^-bits, relative to the value if that is above 1. */
bool pb_narrow(pb_knowledge *known, pb_narrower *n, const pb_open_question *question, slong bits);

#endif
