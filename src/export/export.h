/* A problem's validator and checker as C++ programs that need no probity, and the part of its
 * statement that the model settles. What cannot keep its exact meaning is PB_BAD_MODEL. */
#ifndef PB_EXPORT_EXPORT_H
#define PB_EXPORT_EXPORT_H

#include "problem/problem.h"

/* A `protocol` is "testlib", "kattis" or "cms". The `sets` are as --set gives them. */
bool pb_export_validator(pb_text *out, const pb_problem *problem, const char *protocol,
                         const char *const *sets, size_t set_count, pb_context *ctx);

bool pb_export_checker(pb_text *out, const pb_problem *problem, const char *protocol,
                       const pb_form_override *override, pb_context *ctx);

/* In LaTeX: the lines of the input with their constraints, and how answers are written. */
void pb_export_input_section(pb_text *out, const pb_problem *problem);
void pb_export_output_section(pb_text *out, const pb_problem *problem,
                              const pb_form_override *override);

#endif
