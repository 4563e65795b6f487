/* Settles the values of one sample, in the units of a tape, and records them. */
#ifndef PB_JUDGE_INPUTS_PICKER_H
#define PB_JUDGE_INPUTS_PICKER_H

#include "chain/keys.h"
#include "judge/inputs/sampler.h"

/* What the rules leave for the sum of the values that are still to come. */
typedef struct {
    size_t count; /* of those; 0 if there is no such rule */
    fmpz low, high;
    fmpz fair;        /* `high`, if each later case is to have as much */
    fmpz mean;        /* of the values, if they take that much; 0 if they must be larger */
    fmpz least, most; /* of one value */
} pb_picker_total;

typedef struct {
    uint32_t row;
    size_t position, last; /* `last` is the latest value's index on the new tape */
    size_t cursor;         /* on the old tape */
    size_t count;          /* of its values in this case, or 0 */
    pb_role role;
    fmpz first_vertex;
    uint64_t vertices;
    pb_picker_total totals[2]; /* of the case and of the row */

    /* Of the array that is being read. */
    size_t taken, total, row_taken, row_length;
    pb_keys used;
    fmpz unused; /* once some are used, where the search for a free value goes on */
} pb_picker_channel;

typedef struct {
    const pb_sampler_recipe *recipe;
    const pb_input_outline *outline;
    pb_deducer *deducer;
    pb_tape *tape;
    pb_sample_extent *extents;
    pb_picker_channel *channels;
    uint32_t case_number;
    uint64_t sharers; /* see pb_input_space_sharers */
    bool line_has_values;
    fmpz largest;
} pb_picker;

/* A value that a `read` asks for. */
typedef struct {
    pb_style_wish wish; /* with its channel, range, places, ordering and `follows_input` */
    const int64_t *indices;
    size_t index_count;
    const pb_word *alphabet; /* for a letter, whose own index is not among those */
} pb_picker_request;

/* Empties the sample. The picker must be cleared even if this fails. */
bool pb_picker_init(pb_picker *picker, pb_sample *sample, const pb_sampler_recipe *recipe,
                    pb_context *ctx);
void pb_picker_clear(pb_picker *picker, pb_context *ctx);

void pb_picker_begin_case(pb_picker *picker, pb_context *ctx);
void pb_picker_begin_array(pb_picker *picker, uint32_t channel, size_t count, size_t depth,
                           pb_context *ctx);

/* Fails with PB_BAD_INPUT, and a message for the caller to end with the value's name, if no value
 * will do. */
bool pb_picker_pick(fmpz_t value, pb_picker *picker, pb_picker_request *request, pb_context *ctx);

/* For a value that is given. */
bool pb_picker_record(pb_picker *picker, uint32_t channel, const fmpz_t value, pb_context *ctx);

/* guidance.c. Cuts the wish's range by the rules and says what the value stands for. Unless it
 * `is_free`, the value is on a tape, and only what is ruled out is cut. */
void pb_picker_guide(pb_picker *picker, pb_picker_request *request, bool is_free);

/* Tells the rules the value that was picked. */
bool pb_picker_commit(pb_picker *picker, const pb_picker_request *request, const fmpz_t value,
                      pb_context *ctx);

#endif
