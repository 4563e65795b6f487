/* A query as the output block asked it, kept so that it can be evaluated at any ending later. */
#ifndef PB_ENDLESS_QUESTION_H
#define PB_ENDLESS_QUESTION_H

#include "endless/symbolic.h"

typedef struct {
    const pb_query_code *code;
    pb_statistic statistic;
    pb_key bindings; /* the output block's registers that it reads, with their values */
} pb_open_question;

/* How a run is over, as one question sees it. A set of verdicts is their sum. */
typedef enum {
    PB_SCORED = 1,   /* it ends and counts; for a probability, with the condition true */
    PB_MISSED = 2,   /* it ends and counts, with that condition false */
    PB_LEFT_OUT = 4, /* it ends with what follows `given` false */
    PB_DISCARDED = 8,
    PB_ANY_VERDICT = 15,
} pb_run_verdict;

/* Equal bytes make equal questions. */
bool pb_question_pack(pb_bytes *bytes, const pb_run *run, const pb_query_description *query);

/* Borrows the bytes. */
pb_open_question pb_question_unpack(const pb_program *program, pb_key bytes);
bool pb_question_bind(pb_machine *m, const pb_open_question *question);

/* On a path that stands at the end. `value` is 0 unless the run is scored for a mean. */
bool pb_question_evaluate(pb_run_verdict *verdict, pb_poly *value, pb_symbolic *s,
                          const pb_open_question *question);

/* Records that the question has no value, or none that can be found, at its place in the model. */
bool pb_question_refuse(const pb_run *run, const pb_open_question *question, pb_failure failure,
                        const char *reason, pb_context *ctx);

/* The same where the runs that it counts have probability 0, or where a mean lacks some runs. */
bool pb_question_refuse_empty(const pb_run *run, const pb_open_question *question, pb_context *ctx);
bool pb_question_refuse_unending(const pb_run *run, const pb_open_question *question,
                                 pb_context *ctx);

#endif
