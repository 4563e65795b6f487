#include "model/transform/slice.h"

enum { MEMBER_STEPS = 12, FEW_OPERANDS = 8 };

/* A site's entry in `net->visits` is its member plus 2, or one of these. */
enum { UNSEEN, LEAF };

typedef struct {
    pb_site_id site;
    uint32_t start; /* PB_NO_MEMBER until its operands are on the stack */
} visit;

typedef PB_VECTOR(visit) visit_stack;

static uint32_t member_of(const pb_network *net, pb_site_id site)
{
    return net->visits.items[site] > LEAF ? net->visits.items[site] - 2 : PB_NO_MEMBER;
}

static bool is_due(const pb_network *net, pb_site_id site)
{
    return pb_site_at(net, site)->kind != PB_SITE_CONSTANT && member_of(net, site) == PB_NO_MEMBER;
}

/* The operand that rests on the earliest draw is taken first, as the model would. */
static bool push_operands(visit_stack *stack, const pb_network *net, pb_site_id site)
{
    size_t count = pb_site_at(net, site)->count, base = stack->count;
    if (!PB_RESERVE(*stack, count, net->ctx))
        return false;
    for (size_t i = count; i-- > 0;) {
        pb_site_id operand = pb_operand_of(net, site, i);
        if (!is_due(net, operand))
            continue;
        size_t at = stack->count++;
        for (; count <= FEW_OPERANDS && at > base &&
               pb_site_at(net, stack->items[at - 1].site)->first_draw <
                   pb_site_at(net, operand)->first_draw;
             at--)
            stack->items[at] = stack->items[at - 1];
        stack->items[at] = (visit){operand, PB_NO_MEMBER};
    }
    return true;
}

static bool add_member(pb_site_slice *s, visit done)
{
    pb_network *net = s->net;
    uint32_t count = net->visits.items[done.site] == LEAF ? 0 : pb_site_at(net, done.site)->count;
    pb_member member = {done.site, (uint32_t)s->operands.count, count, done.start, 0};
    if (!PB_RESERVE(s->operands, count, net->ctx) || !PB_PUSH(s->members, member, net->ctx))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t operand = member_of(net, pb_operand_of(net, done.site, i));
        s->operands.items[s->operands.count++] = operand;
        if (operand != PB_NO_MEMBER)
            s->members.items[operand].uses++;
    }
    net->visits.items[done.site] = (uint32_t)s->members.count + 1;
    return true;
}

static bool add_root(pb_site_slice *s, visit_stack *stack, pb_site_id root)
{
    pb_network *net = s->net;
    bool ok = !is_due(net, root) || PB_PUSH(*stack, ((visit){root, PB_NO_MEMBER}), net->ctx);
    while (ok && stack->count) {
        visit *top = &stack->items[stack->count - 1];
        if (top->start != PB_NO_MEMBER) {
            ok = add_member(s, stack->items[--stack->count]);
        } else if (!is_due(net, top->site)) {
            stack->count--;
        } else {
            top->start = (uint32_t)s->members.count;
            ok = net->visits.items[top->site] == LEAF || push_operands(stack, net, top->site);
        }
    }
    uint32_t member = member_of(net, root);
    if (ok && member != PB_NO_MEMBER)
        s->members.items[member].uses++;
    return ok && PB_PUSH(s->roots, member, net->ctx);
}

bool pb_slice_init(pb_site_slice *s, pb_network *net, const pb_site_id *roots, size_t root_count,
                   const pb_site_id *leaves, size_t leaf_count)
{
    *s = (pb_site_slice){.net = net, .value_count = root_count};
    if (pb_failed(net->ctx) ||
        !PB_RESERVE(net->visits, net->sites.count - PB_MIN(net->visits.count, net->sites.count),
                    net->ctx))
        return false;
    while (net->visits.count < net->sites.count)
        net->visits.items[net->visits.count++] = UNSEEN;
    for (size_t i = 0; i < leaf_count; i++)
        net->visits.items[leaves[i]] = LEAF;
    visit_stack stack = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < root_count; i++)
        ok = add_root(s, &stack, roots[i]);
    for (size_t i = 0; i < s->members.count; i++)
        net->visits.items[s->members.items[i].site] = UNSEEN;
    for (size_t i = 0; i < leaf_count; i++)
        net->visits.items[leaves[i]] = UNSEEN;
    pb_free(stack.items, net->ctx);
    return ok && pb_spend(net->ctx, MEMBER_STEPS * s->members.count);
}

void pb_slice_clear(pb_site_slice *s)
{
    PB_FREE_EACH(s->net->ctx, s->members.items, s->operands.items, s->roots.items);
    *s = (pb_site_slice){.net = s->net};
}

void pb_count_uses(uint32_t *uses, const pb_site_slice *s)
{
    for (size_t member = 0; member < s->members.count; member++)
        uses[member] = s->members.items[member].uses;
    for (size_t i = s->value_count; i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            uses[s->roots.items[i]]--;
}

pb_site_id pb_image(const pb_site_slice *s, pb_site_id *images, uint32_t member)
{
    pb_network *net = s->net;
    const pb_member *m = &s->members.items[member];
    if (images[member] || !PB_RESERVE(net->scratch, m->count, net->ctx))
        return images[member];
    bool differs = false;
    for (size_t i = 0; i < m->count; i++) {
        uint32_t operand = pb_member_operand(s, member, i);
        pb_site_id old = pb_operand_of(net, m->site, i);
        net->scratch.items[i] = operand == PB_NO_MEMBER ? old : images[operand];
        differs |= net->scratch.items[i] != old;
    }
    return images[member] = differs ? pb_rebuild_site(net, m->site) : m->site;
}

bool pb_take_images(pb_site_id *roots, const pb_site_slice *s, pb_site_id *images)
{
    bool *is_needed = PB_NEW(bool, s->members.count, s->net->ctx);
    for (size_t i = 0; is_needed && i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            is_needed[s->roots.items[i]] = true;
    for (uint32_t member = (uint32_t)s->members.count; is_needed && member-- > 0;)
        for (size_t i = 0;
             is_needed[member] && !images[member] && i < s->members.items[member].count; i++)
            if (pb_member_operand(s, member, i) != PB_NO_MEMBER)
                is_needed[pb_member_operand(s, member, i)] = true;
    for (uint32_t member = 0; is_needed && member < s->members.count; member++)
        if (is_needed[member])
            pb_image(s, images, member);
    for (size_t i = 0; is_needed && i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            roots[i] = images[s->roots.items[i]];
    pb_free(is_needed, s->net->ctx);
    return !pb_failed(s->net->ctx);
}

/* The random members that one depends on, and those that use them, all lie in this span. */
typedef struct {
    uint32_t lowest, highest, last_use;
} span;

bool *pb_find_modules(const pb_site_slice *s)
{
    uint32_t count = (uint32_t)s->members.count;
    span *spans = PB_NEW(span, count, s->net->ctx);
    bool *is_module = spans ? PB_NEW(bool, count, s->net->ctx) : NULL;
    for (uint32_t member = 0; is_module && member < count; member++)
        for (size_t i = 0; i < s->members.items[member].count; i++)
            if (pb_member_operand(s, member, i) != PB_NO_MEMBER)
                spans[pb_member_operand(s, member, i)].last_use = member;
    for (size_t i = 0; is_module && i < s->roots.count; i++)
        if (s->roots.items[i] != PB_NO_MEMBER)
            spans[s->roots.items[i]].last_use = count;
    for (uint32_t member = 0; is_module && member < count; member++) {
        span *own = &spans[member];
        own->lowest = member;
        for (size_t i = 0; i < s->members.items[member].count; i++) {
            uint32_t operand = pb_member_operand(s, member, i);
            if (operand == PB_NO_MEMBER || !pb_member_site(s, operand)->is_random)
                continue;
            own->lowest = PB_MIN(own->lowest, spans[operand].lowest);
            own->highest =
                PB_MAX(own->highest, PB_MAX(spans[operand].highest, spans[operand].last_use));
        }
        is_module[member] = pb_member_site(s, member)->is_random &&
                            own->lowest >= s->members.items[member].start && own->highest <= member;
    }
    pb_free(spans, s->net->ctx);
    return is_module;
}

static void add_source(pb_support *support, uint32_t source)
{
    for (size_t i = 0; i < PB_MIN(support->count, 2); i++)
        if (support->sources[i] == source)
            return;
    if (support->count < 2)
        support->sources[support->count] = source;
    support->count = PB_MIN(support->count + 1, 3);
}

pb_support *pb_find_supports(const pb_site_slice *s, const bool *is_source)
{
    pb_support *supports = PB_NEW(pb_support, s->members.count, s->net->ctx);
    for (uint32_t member = 0; supports && member < s->members.count; member++) {
        const pb_site *site = pb_member_site(s, member);
        pb_support *own = &supports[member];
        if (is_source[member]) {
            *own = (pb_support){{member}, 1};
            continue;
        }
        bool has_effect = site->kind == PB_SITE_REGION || site->operation == PB_OP_DISCARD ||
                          site->operation == PB_OP_INCREMENT;
        own->count = site->draws || has_effect || site->kind == PB_SITE_TALLY ? 3 : 0;
        for (size_t i = 0; own->count <= 2 && i < s->members.items[member].count; i++) {
            uint32_t operand = pb_member_operand(s, member, i);
            if (operand != PB_NO_MEMBER && supports[operand].count > 2)
                own->count = 3;
            for (size_t k = 0;
                 operand != PB_NO_MEMBER && own->count <= 2 && k < supports[operand].count; k++)
                add_source(own, supports[operand].sources[k]);
        }
    }
    return supports;
}
