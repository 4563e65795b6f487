/* The output block's queries, on the reduced route. See pb_asker. */
#ifndef PB_PROBLEM_REDUCED_QUERIES_H
#define PB_PROBLEM_REDUCED_QUERIES_H

#include "problem/reduced/reducer.h"

bool pb_reduce_statistic(pb_term *term, pb_reduced *r, pb_machine *output,
                         const pb_query_code *code);
bool pb_reduce_support(pb_keys *values, pb_reduced *r, pb_machine *output,
                       const pb_query_code *code);

#endif
