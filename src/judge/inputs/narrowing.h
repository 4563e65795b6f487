/* The ranges that --set gives to a model's `read` names. */
#ifndef PB_JUDGE_INPUTS_NARROWING_H
#define PB_JUDGE_INPUTS_NARROWING_H

#include "model/description.h"

typedef struct {
    const char *text; /* as it was given; NULL if the item is not narrowed */
    fmpq low, high;
} pb_narrowing;

/* One for each of the program's items, and a last one for the number of cases of a model that does
 * not read it. The `texts`, NAME=A..B or NAME=V, are borrowed. */
pb_narrowing *pb_narrowings_new(const pb_program *program, const char *const *texts, size_t count,
                                pb_context *ctx);
void pb_narrowings_free(pb_narrowing *narrowings, const pb_program *program, pb_context *ctx);

/* Appends the name by which an item, or the last narrowing, is narrowed. */
void pb_narrowing_add_name(pb_text *out, const pb_program *program, size_t number);

/* Appends the names that can be narrowed, with commas between. */
void pb_narrowing_list_names(pb_text *out, const pb_program *program);

#endif
