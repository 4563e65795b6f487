/* What a certificate calls states and cells: in the words of the model's source, with nothing that
 * the compiler has numbered. */
#ifndef PB_CERTIFICATE_NAMES_H
#define PB_CERTIFICATE_NAMES_H

#include "crosscheck/certificate/steps.h"

/* All zeros but for `name` is a fresh one. */
typedef struct {
    pb_text name;
    size_t *line_starts; /* the offsets in the source; NULL until they are needed */
    size_t line_count;
} pb_namer;

void pb_namer_clear(pb_namer *namer);

/* Sets namer->name to that of the stepper's entered state. */
bool pb_name_state(pb_namer *namer, pb_stepper *s);

/* Whether `claimed` is true of the state that was named last. It may leave variables out, and may
 * have some that this release has found not to matter there. */
bool pb_name_fits(bool *fits, const pb_namer *namer, const pb_program *program, pb_key claimed);

bool pb_names_part(pb_key name);

void pb_name_cell(pb_text *out, const pb_program *program, uint32_t cell);
bool pb_find_named_cell(uint32_t *cell, const pb_program *program, pb_key name);

#endif
