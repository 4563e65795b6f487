/* Settles the values of one invention, in the units of a tape, and records them. */
#ifndef PB_JUDGE_INPUTS_PICKER_H
#define PB_JUDGE_INPUTS_PICKER_H

#include "chain/keys.h"
#include "judge/inputs/inventor.h"

typedef struct {
    uint32_t row;
    size_t position, last; /* `last` is the latest value's index on the new tape */
    size_t cursor;         /* on the old tape */

    /* Of the array that is being read. */
    size_t first, taken, total, row_taken, row_length;
    bool is_square;
    pb_keys used;
    fmpz unused; /* once some are used, where the search for a free value goes on */
} pb_channel;

typedef struct {
    const pb_invention *invention;
    pb_tape *tape;
    pb_channel *channels;
    uint32_t case_number;
    bool line_has_values;
    fmpz line_sum, line_top, largest;
} pb_picker;

/* The picker must be cleared even if this fails. */
bool pb_picker_init(pb_picker *picker, pb_tape *tape, const pb_invention *invention,
                    pb_context *ctx);
void pb_picker_clear(pb_picker *picker, pb_context *ctx);

void pb_picker_begin_case(pb_picker *picker, pb_context *ctx);
void pb_picker_begin_array(pb_picker *picker, uint32_t channel, size_t count, size_t depth,
                           pb_context *ctx);
void pb_picker_end_line(pb_picker *picker);

/* Takes a wish with its channel, range and kind, and fills in the rest. Fails with PB_BAD_INPUT,
 * and a message for the caller to end with the value's name, if no value will do. */
bool pb_pick(fmpz_t value, pb_picker *picker, pb_wish *wish, pb_ordering ordering, pb_context *ctx);

/* For a value that is given. */
bool pb_picker_record(pb_picker *picker, const pb_wish *wish, const fmpz_t value, pb_context *ctx);

#endif
