/* Instructions that reduce an array to a number. */
#include "model/run/machine.h"

static bool count_true(pb_value *result, pb_machine *m, const pb_object *array, pb_fold kind)
{
    size_t count = 0;
    for (size_t i = 0; !array->holds_objects && i < array->count; i++)
        count += array->items[i] != 0;
    for (size_t i = 0; array->holds_objects && i < array->count; i++) {
        bool holds;
        if (!pb_truth(&holds, &m->calc, array->items[i]))
            return false;
        count += holds;
    }
    *result = pb_small(kind == PB_FOLD_ANY   ? count > 0
                       : kind == PB_FOLD_ALL ? count == array->count
                                             : (int64_t)count);
    return true;
}

static bool combine_small(pb_value *result, pb_operation operation, pb_value item)
{
    pb_value combined = (item < *result) == (operation == PB_OP_MINIMUM) ? item : *result;
    if (!pb_is_small(*result | item) || operation == PB_OP_MULTIPLY ||
        (operation == PB_OP_ADD && __builtin_add_overflow(*result, item, &combined)))
        return false;
    *result = combined;
    return true;
}

static bool combine_all(pb_value *result, pb_machine *m, const pb_object *array,
                        pb_operation operation, pb_value start)
{
    *result = pb_retain(start);
    for (size_t i = 0; i < array->count; i++) {
        pb_value combined;
        if (combine_small(result, operation, array->items[i]))
            continue;
        if (!pb_calculate(&combined, &m->calc, operation, *result, array->items[i],
                          pb_next_instruction(m)->demand))
            return false;
        pb_assign(&m->calc.heap, result, combined);
        /* A product of many numbers can take long. */
        if (pb_is_kind(combined, PB_OBJECT_NUMBER) && !pb_machine_spend(m))
            return false;
    }
    return true;
}

static bool fold(pb_value *result, pb_machine *m, const pb_object *array, pb_fold kind)
{
    switch (kind) {
    case PB_FOLD_SUM:
        return combine_all(result, m, array, PB_OP_ADD, pb_small(0));
    case PB_FOLD_PRODUCT:
        return combine_all(result, m, array, PB_OP_MULTIPLY, pb_small(1));
    case PB_FOLD_MIN:
    case PB_FOLD_MAX:
        if (!array->count)
            return PB_COMPLAIN(&m->calc, "%s of an empty sequence",
                               kind == PB_FOLD_MIN ? "min" : "max");
        return combine_all(result, m, array, kind == PB_FOLD_MIN ? PB_OP_MINIMUM : PB_OP_MAXIMUM,
                           array->items[0]);
    default:
        return count_true(result, m, array, kind);
    }
}

static bool find(pb_value *result, pb_machine *m, const pb_object *array, pb_value sought)
{
    bool words_suffice = !array->holds_objects && pb_is_short(sought);
    bool found = false;
    for (size_t i = 0; i < array->count && !found; i++) {
        if (words_suffice)
            found = array->items[i] == sought;
        else if (!pb_test_order(&found, &m->calc, sought, array->items[i], PB_EQUAL))
            return false;
    }
    *result = pb_small(found);
    return true;
}

bool pb_execute_fold(pb_machine *m, const pb_instruction *in)
{
    bool searches = in->operation == PB_OP_CONTAINS;
    const pb_object *array = pb_array_in(m, m->registers[searches ? in->y : in->x]);
    pb_value result;
    if (!array || !(searches ? find(&result, m, array, m->registers[in->x])
                             : fold(&result, m, array, (pb_fold)in->detail)))
        return false;
    m->calc.steps += array->count / 2;
    pb_set_register(m, in->out, result);
    return true;
}
