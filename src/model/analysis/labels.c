/* A *label* is a number that is drawn from one range and is then only stored and compared for
 * equality, like a birthday. Renaming the labels that are neither held by the state nor named by a
 * constant changes nothing else, so a draw needs only one of those. run/labels.c lists it. */
#include "model/analysis/analysis.h"
#include "model/analysis/webs.h"

enum { DEEPEST_BOUND = 4, MOST_NAMES = 64 };

typedef struct {
    const pb_instruction *draw;   /* its first */
    bool is_refused, is_matched;  /* the latter if two of its labels are compared */
    PB_VECTOR(pb_register) names; /* steady registers that meet it */
} label_web;

typedef struct {
    pb_program *program;
    pb_webs webs;
    label_web *labels; /* by root */
    label_web *met;    /* by the instruction at hand */
    pb_context *ctx;
} labelling;

static bool draws_label(const pb_instruction *in)
{
    return in->operation == PB_OP_UNIFORM && in->detail == PB_UNIFORM_ALONE;
}

static bool tests_equality(const pb_instruction *in)
{
    bool compares = in->operation == PB_OP_COMPARE || in->operation == PB_OP_JUMP_COMPARE;
    return in->operation == PB_OP_CONTAINS ||
           (compares && (in->detail == PB_EQUAL || in->detail == (PB_LESS | PB_GREATER)));
}

static pb_web_use use_of(const pb_webs *w, const pb_instruction *in, const void *data)
{
    (void)w, (void)data;
    if (tests_equality(in))
        return (pb_web_use){.joined = PB_SLOT_X | PB_SLOT_Y};
    return draws_label(in) ? (pb_web_use){.free = PB_SLOT_OUT} : pb_plain_web_use(in);
}

/* Whether both have one and the same value in every run. */
static bool are_one_bound(const pb_webs *w, pb_register a, pb_register b, int depth)
{
    const pb_value *constants = w->program->constants.items;
    if (pb_is_steady(w, a) && pb_is_steady(w, b))
        return a == b || (a < 0 && b < 0 && constants[-a - 1] == constants[-b - 1]);
    const pb_instruction *one = pb_only_writer(w, a), *other = pb_only_writer(w, b);
    return one && other && depth < DEEPEST_BOUND && one->operation == other->operation &&
           one->operation >= PB_OP_ADD && one->operation <= PB_OP_POWER &&
           !w->program->registers.items[a].symbol && !w->program->registers.items[b].symbol &&
           are_one_bound(w, one->x, other->x, depth + 1) &&
           are_one_bound(w, one->y, other->y, depth + 1);
}

static void meet(void *data, pb_register reg)
{
    labelling *l = data;
    pb_register root = pb_web_of(&l->webs, reg);
    l->met = root ? &l->labels[root] : l->met;
}

static void add_name(void *data, pb_register reg)
{
    labelling *l = data;
    label_web *web = l->met;
    for (size_t i = 0; i < web->names.count; i++)
        if (web->names.items[i] == reg)
            return;
    web->is_refused |= web->names.count == MOST_NAMES;
    if (!web->is_refused && pb_is_steady(&l->webs, reg))
        (void)PB_PUSH(web->names, reg, l->ctx);
}

static void survey(labelling *l, const pb_instruction *in)
{
    pb_web_use use = use_of(&l->webs, in, NULL);
    if (tests_equality(in) && !pb_is_steady(&l->webs, in->y))
        l->labels[pb_web_root(&l->webs, in->x)].is_matched = true;
    l->met = NULL;
    pb_visit_slots(l->program, in, draws_label(in) ? PB_SLOT_OUT : use.joined, meet, l);
    if (!l->met)
        return;
    pb_visit_slots(l->program, in, use.joined, add_name, l);
    if (!draws_label(in))
        return;
    const pb_instruction *first = l->met->draw = l->met->draw ? l->met->draw : in;
    l->met->is_refused |= !are_one_bound(&l->webs, first->x, in->x, 0) ||
                          !are_one_bound(&l->webs, first->y, in->y, 0);
}

static bool list_labels(labelling *l, const pb_instruction *draw)
{
    pb_program *program = l->program;
    pb_place *place = &program->places.items[draw->place];
    pb_register root = pb_web_of(&l->webs, draw->out);
    const label_web *web = &l->labels[root];
    size_t live = pb_list_count(program, place->live);
    const pb_instruction *spoiler = pb_only_spoiler(&l->webs, draw->out);
    if (spoiler && l->labels[pb_web_root(&l->webs, draw->out)].is_matched)
        place->label_obstacle = (uint32_t)(spoiler - program->code.items);
    if (!root || web->is_refused)
        return true;
    if (!PB_RESERVE(program->operands, live + web->names.count + 1, l->ctx))
        return false;
    pb_register *list = program->operands.items + program->operands.count;
    list[0] = 0;
    for (size_t i = 0; i < live; i++)
        if (pb_web_of(&l->webs, pb_list_items(program, place->live)[i]) == root)
            list[++list[0]] = pb_list_items(program, place->live)[i];
    for (size_t i = 0; i < web->names.count; i++)
        list[++list[0]] = web->names.items[i];
    place->labels = (pb_list)program->operands.count;
    program->operands.count += (size_t)list[0] + 1;
    return true;
}

bool pb_find_labels(pb_program *program, const bool *late, pb_context *ctx)
{
    labelling l = {program, .labels = PB_NEW(label_web, program->registers.count, ctx), .ctx = ctx};
    bool ok = l.labels && pb_find_webs(&l.webs, program, late, use_of, NULL, ctx);
    for (size_t at = 0; ok && at < program->code.count; at++)
        if (l.webs.counts[at])
            survey(&l, &program->code.items[at]);
    for (size_t at = 0; ok && at < program->end; at++)
        ok = !draws_label(&program->code.items[at]) || list_labels(&l, &program->code.items[at]);
    for (size_t reg = 0; l.labels && reg < program->registers.count; reg++)
        pb_free(l.labels[reg].names.items, ctx);
    pb_free(l.labels, ctx);
    pb_webs_clear(&l.webs, ctx);
    return ok && !pb_failed(ctx);
}
