/* Finds what depends on each channel, and from that what its values stand for. */
#include <string.h>

#include "model/outline/outliner.h"

typedef uint64_t marks[PB_MOST_EXPRESSIONS / 64];

static void mark(marks m, pb_expression e)
{
    m[e / 64] |= UINT64_C(1) << e % 64;
}

static bool is_marked(const marks m, pb_expression e)
{
    return m[e / 64] >> e % 64 & 1;
}

static bool is_of_channel(const pb_expression_node *node)
{
    return node->kind >= PB_EXPRESSION_VALUE && node->kind <= PB_EXPRESSION_ROW_TOTAL;
}

/* Marks the parts of an expression. With `deeply`, also those of the bounds and the counts that
 * stand in for values which are not read yet; without, not even the parts of indices. */
static void find_parts(marks m, const pb_outliner *o, pb_expression whole, bool deeply)
{
    memset(m, 0, sizeof(marks));
    mark(m, whole);
    for (pb_expression e = whole; e > 0; e--) {
        const pb_expression_node *node = pb_outliner_node(o, e);
        if (!is_marked(m, e) || (!deeply && is_of_channel(node)))
            continue;
        mark(m, node->x);
        mark(m, node->y);
        mark(m, node->z);
        if (!is_of_channel(node))
            continue;
        const pb_outline_channel *channel = &o->outline->channels[node->detail];
        mark(m, channel->low);
        mark(m, channel->high);
        if (node->kind != PB_EXPRESSION_VALUE)
            mark(m, node->kind == PB_EXPRESSION_TOTAL ? channel->count : channel->row_count);
    }
}

bool pb_outliner_follows_index(const pb_outliner *o, pb_expression expression)
{
    marks m;
    find_parts(m, o, expression, false);
    for (pb_expression e = 1; e <= expression; e++)
        if (is_marked(m, e) && pb_outliner_node(o, e)->kind == PB_EXPRESSION_INDEX)
            return true;
    return false;
}

/* The lone channels in an expression are sizes. Returns the first, and says whether there is a
 * channel of another kind. */
static uint32_t mark_sizes(bool *has_others, pb_outliner *o, pb_expression expression)
{
    marks m;
    find_parts(m, o, expression, false);
    uint32_t first = PB_NO_CHANNEL;
    for (pb_expression e = 1; e <= expression; e++) {
        const pb_expression_node *node = pb_outliner_node(o, e);
        if (!is_marked(m, e) || !is_of_channel(node))
            continue;
        pb_outline_channel *channel = &o->outline->channels[node->detail];
        channel->is_size |= channel->is_lone && channel->is_integer;
        *has_others |= !channel->is_lone;
        if (channel->is_lone)
            first = PB_MIN(first, (uint32_t)node->detail);
    }
    return first;
}

static void add_uses(pb_outliner *o, pb_expression rule)
{
    marks m;
    find_parts(m, o, rule, true);
    for (pb_expression e = 1; e <= rule; e++) {
        const pb_expression_node *node = pb_outliner_node(o, e);
        if (is_marked(m, e) && is_of_channel(node))
            (void)PB_PUSH(o->outline->channels[node->detail].uses, ((pb_outline_use){rule, e}),
                          o->ctx);
    }
}

void pb_outliner_pair(pb_outliner *o, uint32_t first, uint32_t second)
{
    pb_outline_channel *u = &o->outline->channels[first], *v = &o->outline->channels[second];
    u->edge =
        (pb_outline_edge){second, true, .low = u->low, .high = v->high, .trend = u->edge.trend};
    v->edge = (pb_outline_edge){.partner = first};
}

static bool mentions(const pb_outliner *o, pb_expression expression, uint32_t channel)
{
    marks m;
    find_parts(m, o, expression, false);
    for (pb_expression e = 1; e <= expression; e++)
        if (is_marked(m, e) && is_of_channel(pb_outliner_node(o, e)) &&
            pb_outliner_node(o, e)->detail == (int)channel)
            return true;
    return false;
}

static bool may_be_end(const pb_outliner *o, uint32_t number)
{
    const pb_outline_channel *channel = &o->outline->channels[number];
    return channel->is_integer && !channel->is_lone && !channel->follows_index && channel->count &&
           channel->dimensions <= 1 && channel->edge.partner == PB_NO_CHANNEL &&
           !o->program->items.items[number / 2].ordering;
}

/* Two lists of one length that follow each other, and whose values go up to the same size. */
static void find_edges(pb_outliner *o, uint32_t first)
{
    pb_outline_channel *u = &o->outline->channels[first], *v = u + 2;
    if (may_be_end(o, first) && may_be_end(o, first + 2) && u->count == v->count &&
        u->counter != PB_NO_CHANNEL && (u->counter == v->counter || mentions(o, v->high, first)))
        pb_outliner_pair(o, first, first + 2);
    if (!u->edge.is_first)
        return;
    v = &o->outline->channels[u->edge.partner];
    if (mentions(o, v->low, first))
        u->edge.trend = 1;
    if (mentions(o, v->high, first))
        u->edge.trend = -1;
    if (mentions(o, u->edge.high, first)) {
        u->edge.low = v->low;
        u->edge.high = u->high;
    }
    bool has_others = false;
    u->counter = v->counter = mark_sizes(&has_others, o, u->edge.high);
    u->is_one_each = v->is_one_each = mentions(o, u->count, u->counter);
}

void pb_outliner_link(pb_outliner *o)
{
    pb_input_outline *outline = o->outline;
    for (size_t i = 0; i < o->rules.count; i++)
        add_uses(o, o->rules.items[i]);
    for (pb_expression e = 1; e < outline->expressions.count; e++)
        if (pb_outliner_node(o, e)->kind == PB_EXPRESSION_CASE_SUM)
            mark_sizes(&(bool){false}, o, pb_outliner_node(o, e)->x);
    for (size_t i = 0; i < outline->channel_count; i++) {
        pb_outline_channel *channel = &outline->channels[i];
        bool has_others = false;
        mark_sizes(&channel->is_ragged, o, channel->count);
        channel->is_ragged |= pb_outliner_follows_index(o, channel->count);
        channel->counter = mark_sizes(&has_others, o, channel->high);
        channel->is_one_each = mentions(o, channel->count, channel->counter);
    }
    for (uint32_t first = 0; first + 4 < outline->channel_count; first += 2)
        find_edges(o, first);
}
