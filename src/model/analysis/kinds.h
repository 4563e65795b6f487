/* What the text of a model says of a value's numbers. A number of any kind but the first is printed
 * as an answer. A list's kind tells its first items apart, as those of `[k, prob(x == k)]`. */
#ifndef PB_MODEL_KINDS_H
#define PB_MODEL_KINDS_H

#include "base/context.h"

typedef uint8_t pb_kind;

/* In rising order. An array has one of these if all its numbers do. */
enum {
    PB_KIND_INTEGER,
    PB_KIND_FRACTION, /* it may be no integer */
    PB_KIND_ANSWER,   /* it comes from a query or from `answer`, so even its floor is an answer */
    PB_FIRST_LIST_KIND
};

enum { PB_KIND_ITEMS = 8 };

typedef struct {
    uint8_t count, depth;
    pb_kind highest;
    pb_kind items[PB_KIND_ITEMS]; /* the last stands for all that follow */
} pb_list_kind;

/* All zeros is an empty table. Once it is full, a list has the highest kind in it. */
typedef struct {
    pb_list_kind lists[UINT8_MAX - PB_FIRST_LIST_KIND];
    size_t count;
} pb_kinds;

/* The least kind that covers both. */
pb_kind pb_join_kinds(pb_kinds *kinds, pb_kind a, pb_kind b);

/* Of a list that so far had `count` items and the kind `list`, after one more. */
pb_kind pb_kind_with_item(pb_kinds *kinds, pb_kind list, size_t count, pb_kind item);

/* Of an array whose items all have this kind. */
static inline pb_kind pb_array_kind(pb_kinds *kinds, pb_kind item)
{
    return pb_kind_with_item(kinds, PB_KIND_INTEGER, 0, item);
}

/* Of an item whose position is not known. */
pb_kind pb_any_item_kind(pb_kinds *kinds, pb_kind list);

/* `position` counts from 0. */
static inline pb_kind pb_item_kind(const pb_kinds *kinds, pb_kind list, size_t position)
{
    if (list < PB_FIRST_LIST_KIND)
        return list;
    const pb_list_kind *found = &kinds->lists[list - PB_FIRST_LIST_KIND];
    return found->items[PB_MIN(position, found->count - 1U)];
}

static inline pb_kind pb_highest_kind(const pb_kinds *kinds, pb_kind kind)
{
    return kind < PB_FIRST_LIST_KIND ? kind : kinds->lists[kind - PB_FIRST_LIST_KIND].highest;
}

#endif
