/* At a branch on chance the runs part, and those at the earliest instruction go first. So all that
 * come to one instruction meet there, and each register in which they differ gets a selection. */
#include "model/transform/unroll.h"

/* The runs of the parent in which the test is true. */
struct pb_branching {
    pb_branching *parent;
    pb_site_id test;
    uint32_t depth, number;
    bool is_union; /* of deeper paths, so it may overlap its siblings' */

    pb_site_id guard;
    const pb_branching *base; /* an ancestor, */
    pb_site_id relative;      /* and the condition for this path within that */
};

static uint32_t depth_of(const pb_branching *path)
{
    return path ? path->depth : 0;
}

static pb_branching *extend(pb_unroller *t, pb_branching *parent, pb_site_id test, bool is_union)
{
    pb_branching *path = pb_arena_allocate(&t->paths, sizeof *path, t->net.ctx);
    if (path)
        *path = (pb_branching){parent, test, depth_of(parent) + 1, ++t->path_count,
                               .is_union = is_union};
    return path;
}

static pb_site_id *condition_in(pb_branching *path, const pb_branching *base)
{
    if (base && path->base != base) {
        path->base = base;
        path->relative = 0;
    }
    return base ? &path->relative : &path->guard;
}

/* From the top down, since a path may be too long for recursion. */
static pb_site_id condition_within(pb_unroller *t, pb_branching *path, const pb_branching *base)
{
    while (path != base && !*condition_in(path, base) && !pb_failed(t->net.ctx)) {
        pb_branching *top = path;
        for (; top->parent != base && !*condition_in(top->parent, base); top = top->parent)
            t->machine.calc.steps++;
        pb_site_id above = top->parent == base ? 0 : *condition_in(top->parent, base);
        *condition_in(top, base) = pb_both(&t->net, pb_present_origin(t), above, top->test);
    }
    return path == base ? 0 : *condition_in(path, base);
}

pb_site_id pb_guard(pb_unroller *t)
{
    return condition_within(t, t->path, NULL);
}

void pb_assume(pb_unroller *t, pb_site_id test)
{
    t->path = extend(t, t->path, test, false);
}

static pb_branching *common_path(pb_unroller *t, pb_branching *a, pb_branching *b)
{
    for (; a != b; t->machine.calc.steps++) {
        if (depth_of(a) >= depth_of(b))
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

/* Whether runs that wait elsewhere may belong to the path. */
static bool is_shared(pb_unroller *t, pb_branching *path, const pb_waiting *except)
{
    for (pb_waiting *other = t->waiting.items; other < t->waiting.items + t->waiting.count;
         other++) {
        if (other == except)
            continue;
        pb_branching *common = common_path(t, path, other->path);
        if (common == path)
            return true;
        for (pb_branching *step = other->path; step != common; step = step->parent)
            if (step->is_union && step->number > path->number)
                return true;
    }
    return false;
}

static pb_value merge_values(pb_unroller *t, pb_site_id condition, pb_value x, pb_value y);

static pb_value merge_arrays(pb_unroller *t, pb_site_id condition, const pb_object *x,
                             const pb_object *y)
{
    pb_object *merged = pb_new_array(&t->machine, x->count);
    if (!merged)
        return PB_UNSET;
    merged->low = x->low;
    for (size_t i = 0; i < x->count; i++)
        pb_append_item(merged, merge_values(t, condition, x->items[i], y->items[i]));
    return pb_object_value(merged);
}

/* A new reference. */
static pb_value merge_values(pb_unroller *t, pb_site_id condition, pb_value x, pb_value y)
{
    pb_network *net = &t->net;
    if (x == y)
        return pb_retain(x);
    if (pb_is_array(x) && pb_is_array(y) && pb_object_of(x)->low == pb_object_of(y)->low &&
        pb_object_of(x)->count == pb_object_of(y)->count)
        return merge_arrays(t, condition, pb_object_of(x), pb_object_of(y));
    pb_site_id first = pb_site_of(net, x), second = pb_site_of(net, y);
    pb_site_id selected = pb_select(net, pb_present_origin(t), condition, first, second);
    return pb_site_at(net, selected)->value;
}

/* The next register after `reg` that is live at the instruction and may differ between runs. */
static pb_register next_live(const pb_unroller *t, uint32_t at, pb_register reg)
{
    const uint64_t *live = pb_live_at(&t->liveness, at);
    const pb_program *program = t->net.program;
    while ((size_t)++reg < program->registers.count) {
        const pb_register_info *info = &program->registers.items[reg];
        if (!live[reg / 64])
            reg |= 63;
        else if (pb_is_live(live, reg) &&
                 (info->varies || !info->symbol || !info->symbol->top_level))
            return reg;
    }
    return 0;
}

static void join(pb_unroller *t, pb_waiting *waiting, pb_branching *path, bool others_go_on)
{
    pb_network *net = &t->net;
    pb_branching *common = common_path(t, waiting->path, path);
    pb_site_id theirs = condition_within(t, waiting->path, common);
    pb_value *value = waiting->values;
    for (pb_register reg = 0; (reg = next_live(t, waiting->at, reg)); value++)
        pb_assign(&t->machine.calc.heap, value,
                  merge_values(t, theirs, *value, t->machine.registers[reg]));
    if (!others_go_on && !is_shared(t, common, waiting)) {
        waiting->path = common;
        return;
    }
    pb_site_id ours = condition_within(t, path, common);
    pb_site_id either = pb_select(net, pb_present_origin(t), theirs, pb_integer_site(net, 1), ours);
    waiting->path = extend(t, common, either, true);
}

static bool park(pb_unroller *t, pb_branching *path, uint32_t at, bool others_go_on)
{
    pb_context *ctx = t->net.ctx;
    for (size_t i = 0; i < t->waiting.count; i++) {
        if (t->waiting.items[i].at == at) {
            join(t, &t->waiting.items[i], path, others_go_on);
            return !pb_failed(ctx);
        }
    }
    size_t count = 0;
    for (pb_register reg = 0; (reg = next_live(t, at, reg));)
        count++;
    pb_waiting waiting = {at, path, PB_NEW(pb_value, count, ctx)};
    if (!waiting.values || !PB_PUSH(t->waiting, waiting, ctx)) {
        pb_free(waiting.values, ctx);
        return false;
    }
    for (pb_register reg = 0; (reg = next_live(t, at, reg));)
        *waiting.values++ = pb_retain(t->machine.registers[reg]);
    t->machine.calc.steps += 4 * count + 16;
    return true;
}

bool pb_fork(pb_unroller *t, pb_site_id test, uint32_t target)
{
    pb_network *net = &t->net;
    pb_branching *taken = extend(t, t->path, test, false);
    pb_assume(t,
              pb_compare_sites(net, pb_present_origin(t), PB_EQUAL, test, pb_integer_site(net, 0)));
    return !pb_failed(net->ctx) && park(t, taken, target, true);
}

static pb_waiting *earliest(const pb_unroller *t)
{
    pb_waiting *found = t->waiting.count ? t->waiting.items : NULL;
    for (size_t i = 1; i < t->waiting.count; i++)
        found = t->waiting.items[i].at < found->at ? &t->waiting.items[i] : found;
    return found;
}

bool pb_go_to(pb_unroller *t, uint32_t target)
{
    pb_waiting *first = earliest(t);
    if (!first || first->at > target) {
        t->machine.next = target;
        return true;
    }
    if (!park(t, t->path, target, false))
        return false;
    first = earliest(t);
    pb_value *value = first->values;
    for (pb_register reg = 0; (reg = next_live(t, first->at, reg));)
        pb_set_register(&t->machine, reg, *value++);
    t->machine.next = first->at;
    t->path = first->path;
    pb_free(first->values, t->net.ctx);
    *first = t->waiting.items[--t->waiting.count];
    return true;
}

void pb_forget_paths(pb_unroller *t)
{
    while (t->waiting.count)
        pb_free(t->waiting.items[--t->waiting.count].values, t->net.ctx);
    pb_arena_clear(&t->paths, t->net.ctx);
    t->path = NULL;
}
