/* Holds an input to its problem's constraints and to the strict layout:
 *
 * - A line ends wherever the model's reader is told `line_end`: after each `read`, after each row
 *   of an array of two or more dimensions, and after the number of cases; in a `line`, only at its
 * end. Its end is one '\n', also for the last line and for one with no items. There is no other
 * line, no '\r' and no byte-order mark.
 * - One space stands between two items of a line, and none at either end. A word of no characters
 *   is no item. Literal text is as the model writes it, with one space or none between it and its
 *   neighbours; none if it has white space of its own on that side.
 * - A number has no '+', no leading zero, no exponent and no sign on zero, and digits on both sides
 *   of a point. If its bounds show places (`0.00..1.00`), it has exactly that many, and with
 * `places` as many as that allows. Any other that need not be an integer may have any places, or be
 * a fraction `p/q`. */
#ifndef PB_JUDGE_INPUTS_VALIDATE_H
#define PB_JUDGE_INPUTS_VALIDATE_H

#include "problem/problem.h"

/* Takes the bytes as they are in the file. An invalid input is PB_BAD_INPUT; any other failure says
 * nothing about the input. */
bool pb_validate(const pb_problem *problem, pb_input input, pb_context *ctx);

/* Also holds it to the ranges of `--set`, as narrowing.h has them. */
bool pb_validate_narrowed(const pb_problem *problem, pb_input input, const char *const *sets,
                          size_t set_count, pb_context *ctx);

#endif
