#include <string.h>

#include "model/values/calculator.h"

void pb_journal_clear(pb_journal *journal)
{
    pb_free(journal->orders.items, journal->heap.ctx);
    pb_free(journal->values.items, journal->heap.ctx);
    pb_heap_clear(&journal->heap);
}

static bool has_journal(const pb_calculator *calc)
{
    return calc->journal ||
           PB_FAIL(calc->heap.ctx, PB_INTERNAL, "the process needs a number that it did not keep");
}

static bool climb(pb_calculator *calc, size_t rung, const char *subject)
{
    pb_context *ctx = calc->heap.ctx;
    if (calc->journal->climb(calc->journal->self, rung, calc->moment, ctx))
        return true;
    pb_failure limit = ctx->failure;
    if (calc->is_on_ladder || !pb_is_limit(limit) || limit >= PB_LIMIT_TIME)
        return false;
    pb_complain(calc, limit,
                "%s cannot be settled: the value is on or very near a boundary, and %s", subject,
                ctx->message);
    pb_recover(ctx, limit);
    return false;
}

bool pb_enter_orders(int *orders, pb_calculator *calc, const void *x, const void *y, int test)
{
    pb_journal *journal = calc->journal;
    if (!has_journal(calc))
        return false;
    size_t at = calc->moment.orders++;
    if (at == journal->orders.count && !PB_PUSH(journal->orders, PB_ANY_ORDER, journal->heap.ctx))
        return false;
    if (!pb_orders_settle(journal->orders.items[at], test))
        journal->orders.items[at] &= x == y ? PB_EQUAL : pb_scalar_orders(x, y, calc->arithmetic);
    *orders = pb_orders_settle(journal->orders.items[at], test) ? journal->orders.items[at] : 0;
    return true;
}

bool pb_settle_orders(int *orders, pb_calculator *calc, int test)
{
    for (size_t rung = calc->next_rung; !*orders; rung++) {
        if (!climb(calc, rung, "a comparison"))
            return false;
        int known = calc->journal->orders.items[calc->moment.orders - 1];
        *orders = pb_orders_settle(known, test) ? known : 0;
    }
    return true;
}

static bool copy_frozen(pb_value *copy, pb_heap *heap, pb_value value)
{
    *copy = value;
    if (!pb_is_object(value) || !pb_object_of(value)->references)
        return true;
    if (pb_is_plain_number(value))
        return pb_number_value(copy, heap, pb_number_in(pb_object_of(value)));
    const pb_object *original = pb_object_of(value);
    pb_object *object = pb_new_object(heap, original->kind, original->count);
    if (!object)
        return false;
    object->low = original->low;
    *copy = pb_object_value(object);
    for (pb_value item; object->count < original->count; pb_append_item(object, item))
        if (!copy_frozen(&item, heap, original->items[object->count]))
            return false;
    return true;
}

bool pb_enter_value(pb_value *value, pb_calculator *calc)
{
    pb_journal *journal = calc->journal;
    size_t at = calc->moment.values++;
    if (at == journal->values.count && !PB_PUSH(journal->values, PB_UNSET, journal->heap.ctx))
        return false;
    pb_value *entry = &journal->values.items[at];
    if (*entry == PB_UNSET && !copy_frozen(entry, &journal->heap, *value))
        return false;
    pb_freeze(*entry);
    pb_assign(&calc->heap, value, *entry);
    return true;
}

static bool find_own_floor(pb_value *floor, pb_calculator *calc, const void *x)
{
    fmpz_t integer;
    fmpz_init(integer);
    bool known;
    bool ok = pb_scalar_floor(&known, integer, x, calc->arithmetic, calc->heap.ctx) &&
              (!known || pb_integer_value(floor, &calc->heap, integer));
    fmpz_clear(integer);
    return ok;
}

bool pb_settle_value(pb_value *value, pb_calculator *calc, const void *x, bool floors)
{
    const fmpq *exact = floors ? NULL : pb_scalar_exact(x, calc->arithmetic->methods);
    *value = PB_UNSET;
    if (!has_journal(calc) || (floors && !find_own_floor(value, calc, x)) ||
        (exact && !pb_number_value(value, &calc->heap, exact)) || !pb_enter_value(value, calc))
        return false;
    for (size_t rung = calc->next_rung; *value == PB_UNSET; rung++) {
        if (!climb(calc, rung, floors ? "a floor" : "an exact value"))
            return false;
        *value = calc->journal->values.items[calc->moment.values - 1];
    }
    return true;
}
