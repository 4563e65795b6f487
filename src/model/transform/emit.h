/* From a slice back to code. */
#ifndef PB_MODEL_EMIT_H
#define PB_MODEL_EMIT_H

#include "model/transform/slice.h"
#include "model/transform/variant.h"

/* A process that ends with the slice's values in the list of its END. Those are no constants, and
 * at most PB_MOST_ARGUMENTS. Regions only add to the accumulators in the mask. */
bool pb_emit_process(pb_variant *v, const pb_site_slice *s, const uint32_t *order,
                     uint64_t accumulators);

/* A site as a function of a few others, which hold all that is random in it. */
enum { PB_MOST_ARGUMENTS = 3 };

typedef struct {
    pb_site_slice slice;
    pb_variant variant;
    pb_machine machine;
    pb_register arguments[PB_MOST_ARGUMENTS], result;
    size_t count;
} pb_site_function;

/* It must not move, and must be cleared even if this fails. */
bool pb_site_function_init(pb_site_function *f, pb_network *net, pb_site_id site,
                           const pb_site_id *arguments, size_t count);
void pb_site_function_clear(pb_site_function *f);

/* The arguments are frozen, and the result lasts until the next call. An error of the model gives
 * false with no failure recorded. */
bool pb_site_function_call(pb_value *result, pb_site_function *f, const pb_value *arguments);

/* After the function has been called on all the arguments that can occur. */
void pb_site_function_check_off(const pb_site_function *f);

#endif
