/* Looks for classes under which a question has an exact answer, and computes that in any
 * arithmetic. It keeps two outlines: one with a variable for each number, and one in which numbers
 * that are compared with each other slide together. */
#ifndef PB_ENDLESS_EXACT_H
#define PB_ENDLESS_EXACT_H

#include "endless/moments.h"

enum { PB_CLASSINGS = 2 };

typedef struct {
    pb_outline outline;
    bool is_open;
    uint64_t failed_work; /* the most with which it could not be built even for no question */
    uint64_t *wasted;     /* by query: the most work that was in vain */
} pb_classing;

typedef struct {
    const pb_run *run;
    pb_register passenger; /* see pb_classes_carry; or 0 */
    pb_classing classings[PB_CLASSINGS];
    bool could_slide;
    bool may_never_end; /* known once an outline has been built */
    bool has_diverged;  /* for the latest question, a series could not be shown to converge */

    /* Of the latest question that has an answer. */
    pb_equations equations;
    size_t locations;
    pb_context *ctx;
} pb_exact_search;

/* It must not move, and be cleared even if this fails. */
bool pb_exact_search_init(pb_exact_search *s, const pb_run *run, pb_register passenger,
                          pb_context *ctx);
void pb_exact_search_clear(pb_exact_search *s);

/* Builds the first outline for no question, if this much work is enough. */
bool pb_exact_search_look_ahead(pb_exact_search *s, uint64_t work);

/* With at most about this much work for each outline. If `is_found`, pb_moments_solve can take the
 * equations. Fails with PB_NO_ANSWER if the question has no value. */
bool pb_exact_search_try(bool *is_found, pb_exact_search *s, const pb_open_question *question,
                         uint64_t work);

#endif
