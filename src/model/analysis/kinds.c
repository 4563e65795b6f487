#include "model/analysis/kinds.h"

#include <string.h>

enum { DEEPEST = 4 };

static uint8_t depth_of(const pb_kinds *kinds, pb_kind kind)
{
    return kind < PB_FIRST_LIST_KIND ? 0 : kinds->lists[kind - PB_FIRST_LIST_KIND].depth;
}

/* Equal kinds have equal numbers. */
static pb_kind intern(pb_kinds *kinds, const pb_kind items[PB_KIND_ITEMS])
{
    pb_list_kind list = {.count = PB_KIND_ITEMS};
    while (list.count > 1 && items[list.count - 1] == items[list.count - 2])
        list.count--;
    for (size_t i = 0; i < list.count; i++) {
        list.items[i] = items[i];
        list.depth = PB_MAX(list.depth, depth_of(kinds, items[i]) + 1);
        list.highest = PB_MAX(list.highest, pb_highest_kind(kinds, items[i]));
    }
    if ((list.count == 1 && list.depth == 1) || list.depth > DEEPEST)
        return list.highest;
    size_t at = 0;
    while (at < kinds->count && memcmp(&kinds->lists[at], &list, sizeof list) != 0)
        at++;
    if (at == PB_COUNT(kinds->lists))
        return list.highest;
    kinds->lists[at] = list;
    kinds->count = PB_MAX(kinds->count, at + 1);
    return (pb_kind)(PB_FIRST_LIST_KIND + at);
}

pb_kind pb_join_kinds(pb_kinds *kinds, pb_kind a, pb_kind b)
{
    if (a == b || !a || !b || PB_MAX(a, b) < PB_FIRST_LIST_KIND)
        return PB_MAX(a, b);
    pb_kind items[PB_KIND_ITEMS];
    for (size_t i = 0; i < PB_KIND_ITEMS; i++) {
        pb_kind one = pb_item_kind(kinds, a, i), other = pb_item_kind(kinds, b, i);
        bool repeats =
            i && one == pb_item_kind(kinds, a, i - 1) && other == pb_item_kind(kinds, b, i - 1);
        items[i] = repeats ? items[i - 1] : pb_join_kinds(kinds, one, other);
    }
    return intern(kinds, items);
}

pb_kind pb_kind_with_item(pb_kinds *kinds, pb_kind list, size_t count, pb_kind item)
{
    pb_kind items[PB_KIND_ITEMS];
    if (count >= PB_KIND_ITEMS)
        item = pb_join_kinds(kinds, item, pb_item_kind(kinds, list, count));
    for (size_t i = 0; i < PB_KIND_ITEMS; i++)
        items[i] = i < count && i + 1 < PB_KIND_ITEMS ? pb_item_kind(kinds, list, i) : item;
    return intern(kinds, items);
}

pb_kind pb_any_item_kind(pb_kinds *kinds, pb_kind list)
{
    pb_kind kind = pb_item_kind(kinds, list, 0);
    for (size_t i = 1; list >= PB_FIRST_LIST_KIND && i < PB_KIND_ITEMS; i++)
        kind = pb_join_kinds(kinds, kind, pb_item_kind(kinds, list, i));
    return kind;
}
