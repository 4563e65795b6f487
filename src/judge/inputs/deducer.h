/* Finds which values the rules of an outline leave open, one value after another.
 *
 * A rule is evaluated on intervals: a value that is read stands for itself, and one that is still
 * to come for its whole range. So `a < b` keeps `a` below the top of `b`, and `sum(a) <= 100` keeps
 * `n` at 100 if each element is at least 1. What is ruled out leads to no valid input; what is left
 * may still fail. */
#ifndef PB_JUDGE_INPUTS_DEDUCER_H
#define PB_JUDGE_INPUTS_DEDUCER_H

#include "judge/inputs/interval.h"
#include "model/outline/outline.h"

typedef struct pb_deducer pb_deducer;

/* `domains` has what each channel can hold at most. Both are borrowed. */
pb_deducer *pb_deducer_new(const pb_input_outline *outline, const pb_interval *domains,
                           pb_context *ctx);
void pb_deducer_free(pb_deducer *deducer, pb_context *ctx);

/* The steps since this was last called. */
uint64_t pb_deducer_take_work(pb_deducer *deducer);

void pb_deducer_begin_case(pb_deducer *deducer);

/* The value that the questions below are about. It is in units of its last place. */
typedef struct {
    uint32_t channel;
    int places;
    int64_t indices[PB_OUTLINE_INDICES];
    size_t index_count; /* 0 makes it any of the channel's values */
} pb_deducer_subject;

void pb_deducer_turn_to(pb_deducer *deducer, const pb_deducer_subject *subject);

/* Tells it the subject's value. */
bool pb_deducer_note(pb_deducer *deducer, const fmpz_t value, pb_context *ctx);
bool pb_deducer_allows(pb_deducer *deducer, const fmpz_t value);

/* Cuts from both ends of a range what is ruled out: for the subject if `what` is VALUE, or for the
 * TOTAL or ROW_TOTAL that it begins. If that is all, the range stays and the result is false.
 * `fairly` leaves each later case as much of a sum over the cases as this one takes. */
bool pb_deducer_narrow(fmpz_t low, fmpz_t high, pb_deducer *deducer, pb_expression_kind what,
                       bool fairly);

/* Narrows the lone integers that are still to come after the subject, the last first, so that
 * a chain of rules reaches back to it. */
void pb_deducer_look_ahead(pb_deducer *deducer);

/* For the rest of the case, confines an integer channel to the top of what is left for it if `side`
 * is 1, to the bottom if it is -1, and otherwise to all of that. */
void pb_deducer_confine(pb_deducer *deducer, uint32_t channel, int side);

/* What is left for an integer channel, before the next value is read. False if it has no bounds. */
bool pb_deducer_range(fmpz_t low, fmpz_t high, pb_deducer *deducer, uint32_t channel);

/* Valid until the next call. */
const pb_interval *pb_deducer_evaluate(pb_deducer *deducer, pb_expression expression);

#endif
