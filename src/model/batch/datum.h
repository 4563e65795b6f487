/* What a register holds in a batch: a value of the language for each lane. */
#ifndef PB_MODEL_BATCH_DATUM_H
#define PB_MODEL_BATCH_DATUM_H

#include "model/batch/column.h"
#include "model/run/machine.h"

/* Of an array whose items differ between lanes, and of a state. */
enum { PB_MOST_CELLS = 256 };

typedef enum {
    PB_DATUM_SHARED, /* one value in all lanes */
    PB_DATUM_NUMBER,
    PB_DATUM_ARRAY,
    PB_DATUM_BLEND, /* one of two, by lane. It is worked out only if it is read */
} pb_datum_kind;

/* The bottom is positive in every lane. The two need not be in lowest terms. */
typedef struct {
    pb_column top, bottom;
} pb_quotient;

/* Items are numbered from `low` as they are present, so the length may differ between lanes. */
typedef struct {
    int64_t low;
    size_t count;
    const struct pb_datum **items;
    const pb_column *presence; /* by item: 0 or 1. NULL if all are in every lane */
} pb_cells;

typedef struct pb_datum {
    pb_datum_kind kind;
    union {
        pb_value shared;
        pb_quotient number;
        pb_cells array;
        struct {
            const int32_t *choice;
            const struct pb_datum *yes, *no, *forced;
            unsigned depth;
        } blend;
    };
} pb_datum;

/* A batch, with the ordinary machine that works on its shared values. */
typedef struct {
    pb_batch batch;
    pb_machine machine;
    PB_VECTOR(pb_value) kept; /* the objects that its data refer to */
    /* The last array that was summed, and the last that was counted. Others often differ in a cell.
     */
    struct {
        pb_cells array;
        pb_column total;
    } totals[2];
} pb_workspace;

/* Takes the caller's reference. */
const pb_datum *pb_shared_datum(pb_workspace *w, pb_value value);
void pb_release_kept(pb_workspace *w);

static inline const pb_datum *pb_small_datum(pb_workspace *w, int64_t number)
{
    return pb_shared_datum(w, pb_small(number));
}

const pb_datum *pb_number_datum(pb_workspace *w, pb_quotient number);
const pb_datum *pb_integer_datum(pb_workspace *w, pb_column integer);
const pb_datum *pb_truth_datum(pb_workspace *w, pb_mask holds, pb_mask among);
const pb_datum *pb_array_datum(pb_workspace *w, pb_cells array);
const pb_datum *pb_blend_datum(pb_workspace *w, const int32_t *choice, const pb_datum *yes,
                               const pb_datum *no);

/* With items of its own, and room for `extra` more. */
pb_cells pb_copy_cells(pb_workspace *w, pb_cells array, size_t extra);

/* Works out a blend. One of unlike things, such as a number and an array, stays as it is. */
const pb_datum *pb_force(pb_workspace *w, const pb_datum *datum);

/* Each is false unless the datum is such a thing in every lane. */
bool pb_as_quotient(pb_quotient *number, pb_workspace *w, const pb_datum *datum);
bool pb_as_integer(pb_column *integer, pb_workspace *w, const pb_datum *datum);
bool pb_as_cells(pb_cells *array, pb_workspace *w, const pb_datum *datum);

static inline pb_column pb_presence(const pb_cells *array, size_t item)
{
    return array->presence && item < array->count ? array->presence[item]
                                                  : pb_constant_column(item < array->count);
}

/* The datum with no blend and no absent item, as it is in `lane`. The mask loses the lanes in which
 * it is built otherwise. */
const pb_datum *pb_resolve(pb_workspace *w, const pb_datum *datum, size_t lane, pb_mask *mask);

/* The value in `lane`, as a new reference. The mask, unless it is NULL, loses the lanes that may
 * have another. */
pb_value pb_value_in_lane(pb_workspace *w, const pb_datum *datum, size_t lane, pb_mask *mask);

#endif
