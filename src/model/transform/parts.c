/* Sound for a module: a site whose draws reach the roots only through it. It is then independent of
 * all else, and one draw from its law can stand for it. The law is found in fractions, and only if
 * the part always ends and never fails.
 *
 * That pays where something else waits in the state meanwhile, which would multiply its states. */
#include "model/transform/independence.h"
#include "model/transform/slice.h"

enum {
    FEWEST_DRAWS = 3,
    MOST_DRAWS = 2000, /* or the fractions grow long */
    REGION_DRAWS = 100,
    MOST_RESULTS = 8,
};

/* By member: how many draws come before it. */
static uint32_t *count_draws(const pb_site_slice *s)
{
    uint32_t *before = PB_NEW(uint32_t, s->members.count + 1, s->net->ctx);
    for (uint32_t member = 0; before && member < s->members.count; member++) {
        const pb_site *site = pb_member_site(s, member);
        before[member + 1] = before[member] + (!site->draws                   ? 0
                                               : site->kind == PB_SITE_REGION ? REGION_DRAWS
                                                                              : 1);
    }
    return before;
}

static bool has_value(const pb_network *net, const pb_site *site)
{
    if (site->kind == PB_SITE_REGION)
        return !net->regions.items[site->detail].observes &&
               !net->regions.items[site->detail].accumulators;
    return site->operation != PB_OP_INCREMENT && site->operation != PB_OP_DISCARD &&
           !site->may_be_unset;
}

/* 0 if its law is out of reach. */
static pb_site_id draw_from_law(pb_network *net, pb_site_id part)
{
    pb_site_law law;
    if (!net->find_law(&law, net->self, part) || !law.values)
        return 0;
    pb_site site = *pb_site_at(net, part);
    pb_site pick = {PB_SITE_INSTRUCTION, PB_OP_PICK, .is_number = site.is_number,
                    .origin = site.origin};
    pb_note_finding(&net->findings, PB_REDUCTION_PARTS, pb_site_at(net, site.first_draw)->origin,
                    NULL);
    return pb_add_site(net, pick, (pb_site_id[]){0, 0, law.values, law.weights}, PB_LISTED);
}

static bool is_result_of(const pb_site_slice *s, uint32_t member, uint32_t region)
{
    return pb_member_site(s, member)->kind == PB_SITE_RESULT &&
           pb_member_operand(s, member, PB_X) == region;
}

/* Its results are drawn together, as a list. */
static bool replace_region(pb_site_id *images, const pb_site_slice *s, uint32_t region)
{
    pb_network *net = s->net;
    pb_site_id operands[PB_LISTED + MOST_RESULTS] = {0};
    uint32_t results[MOST_RESULTS], count = 0, uses = s->members.items[region].uses;
    for (uint32_t member = region;
         uses <= MOST_RESULTS && count < uses && member < s->members.count; member++) {
        if (is_result_of(s, member, region)) {
            operands[PB_LISTED + count] = s->members.items[member].site;
            results[count++] = member;
        }
    }
    pb_site list = {PB_SITE_INSTRUCTION, PB_OP_LIST, .origin = pb_member_site(s, region)->origin};
    pb_site_id drawn =
        count == uses ? draw_from_law(net, pb_add_site(net, list, operands, PB_LISTED + count)) : 0;
    for (uint32_t i = 0; drawn && i < count; i++) {
        pb_site item = {PB_SITE_INSTRUCTION, PB_OP_ITEM,
                        .is_number = pb_member_site(s, results[i])->is_number,
                        .origin = list.origin};
        images[results[i]] = pb_add_site(
            net, item, (pb_site_id[]){0, 0, drawn, pb_integer_site(net, i + 1)}, PB_LISTED);
    }
    return drawn;
}

bool pb_replace_parts(pb_network *net, pb_site_id *roots, size_t count)
{
    pb_site_slice s;
    bool ok = pb_slice_init(&s, net, roots, count, NULL, 0);
    bool *is_module = ok ? pb_find_modules(&s) : NULL;
    uint32_t *before = is_module ? count_draws(&s) : NULL;
    pb_site_id *images = before ? PB_NEW(pb_site_id, s.members.count, net->ctx) : NULL;
    bool has_parts = false;
    ok = images != NULL;
    for (uint32_t member = (uint32_t)s.members.count; ok && member-- > 0;) {
        uint32_t start = s.members.items[member].start, draws = before[member + 1] - before[start];
        if (!is_module[member] || !before[start] || draws < FEWEST_DRAWS || draws > MOST_DRAWS ||
            !has_value(net, pb_member_site(&s, member)))
            continue;
        if (pb_member_site(&s, member)->kind == PB_SITE_REGION)
            has_parts |= replace_region(images, &s, member);
        else
            has_parts |= (images[member] = draw_from_law(net, s.members.items[member].site)) != 0;
        ok = !pb_failed(net->ctx);
        member = start;
    }
    ok = ok && (!has_parts || pb_take_images(roots, &s, images));
    PB_FREE_EACH(net->ctx, is_module, before, images);
    pb_slice_clear(&s);
    return ok;
}
