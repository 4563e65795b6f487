/* Evaluates the queries of an output block over the endings of an explored run. */
#ifndef PB_MODEL_QUERIES_H
#define PB_MODEL_QUERIES_H

#include "model/run/run.h"
#include "model/run/spans.h"

/* Endings grouped by the value of a query's key. */
typedef struct {
    bool asked_before;
    pb_keys values;
    uint32_t *first;   /* by value: its first position in `endings`; then their count */
    pb_state *endings; /* NULL until the query is asked a second time */
    size_t asks;
    pb_spans spans; /* for a range of keys, once the query has been asked a few times */
} pb_ending_index;

/* All zeros but for the first three is a fresh one. */
typedef struct {
    const pb_run *run;
    pb_machine *machine;
    pb_asker asker;

    size_t quantities;
    PB_VECTOR(pb_state) endings;
    PB_VECTOR(pb_state) selected; /* those that meet the `given` of the last query with one */
    pb_ending_index *indexes;     /* by query; NULL until the endings are listed */
    pb_state loaded;              /* the ending that is being evaluated, or PB_NO_STATE */
    pb_bytes packed;
} pb_inquiry;

/* Carries out the QUERY at which the machine has halted. */
bool pb_answer_query(pb_inquiry *inquiry);
void pb_inquiry_clear(pb_inquiry *inquiry);

#endif
