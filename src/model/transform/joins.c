/* Sound for `uniform`, `chance`, `dice` and `binomial` of constants, if each is used just once, by
 * a sum or a difference that is too. They are then independent, and one TOTAL with a row for each
 * has the law of the whole. A comparison of two such sums is one of their difference with 0. If it
 * has only a few dice, however wide, its chance is counted and it becomes a CHANCE. */
#include "chain/dice.h"
#include "model/transform/independence.h"
#include "model/transform/slice.h"

enum {
    FEWEST_OUTCOMES = 128,   /* of the whole; fewer are quickly paired */
    MANY_DRAWS = 256,        /* are worth a TOTAL though none has a law */
    RECENT_ROWS = 8,         /* are looked at for an equal draw */
    MOST_SIDES = 1 << 12,    /* in a TOTAL */
    MOST_COUNTING = 1 << 22, /* in steps */
};

typedef struct {
    pb_site_id chance; /* of a trial; 0 for fair dice */
    int sign;          /* of a trial */
} row_kind;

typedef struct {
    uint32_t member;
    int sign;
} addend;

typedef struct {
    const pb_site_slice *slice;
    PB_VECTOR(addend) open;
    PB_VECTOR(pb_fair_dice) dice; /* by row; each shows 0 and up, and a trial has two sides */
    PB_VECTOR(row_kind) kinds;
    const pb_node *origin; /* of a draw */
    size_t draws, visits;
    bool has_law, has_trials, is_wide;
    fmpz offset; /* the least value */
    double outcomes;

    /* Of a comparison: its left side is the absolute value of the sum, and its right a constant. */
    bool is_mirrored;
    int64_t bound; /* that constant; otherwise 0 */
} joining;

/* Of at most half the size of a small one, so that differences fit. */
static bool get_integer(int64_t *number, const pb_network *net, pb_site_id site)
{
    pb_value value = pb_constant_of(net, site);
    *number = pb_small_of(value);
    return pb_is_small(value) && *number > -PB_SMALL_MAX / 2 && *number < PB_SMALL_MAX / 2;
}

static void add_to_offset(joining *j, int64_t copies, int64_t amount)
{
    fmpz product = 0;
    fmpz_set_si(&product, copies);
    fmpz_addmul_si(&j->offset, &product, amount);
    fmpz_clear(&product);
}

static bool add_row(joining *j, pb_fair_dice dice, row_kind kind)
{
    for (size_t i = j->dice.count; i > 0 && i + RECENT_ROWS > j->dice.count; i--) {
        const row_kind *other = &j->kinds.items[i - 1];
        if (j->dice.items[i - 1].sides == dice.sides && other->chance == kind.chance &&
            other->sign == kind.sign) {
            j->dice.items[i - 1].copies += dice.copies;
            return true;
        }
    }
    return PB_PUSH(j->dice, dice, j->slice->net->ctx) &&
           PB_PUSH(j->kinds, kind, j->slice->net->ctx);
}

static bool add_draw(joining *j, pb_site_id site, int sign)
{
    const pb_network *net = j->slice->net;
    pb_site_id x = pb_operand_of(net, site, PB_X), y = pb_operand_of(net, site, PB_Y);
    bool is_uniform = pb_site_is(net, site, PB_OP_UNIFORM),
         is_flip = pb_site_is(net, site, PB_OP_CHANCE);
    bool is_trial = is_flip || pb_site_is(net, site, PB_OP_BINOMIAL);
    int64_t copies = 1, least = !is_trial, most = 1;
    if ((!is_uniform && !is_trial && !pb_site_is(net, site, PB_OP_DICE)) ||
        pb_operand_of(net, site, PB_GUARD) ||
        (!is_flip && !get_integer(is_uniform ? &least : &copies, net, x)) || copies < 1 ||
        copies > INT32_MAX)
        return false;
    /* A chance that is no integer gives both outcomes a weight. */
    row_kind kind = {!is_trial ? 0 : is_flip ? x : y, is_trial ? sign : 0};
    pb_value chance = pb_constant_of(net, kind.chance);
    if (is_trial ? chance == PB_UNSET || pb_is_small(chance) : !get_integer(&most, net, y))
        return false;
    add_to_offset(j, copies, sign > 0 ? least : -most);
    j->outcomes += (double)copies * (double)(most - least);
    j->has_law |= !is_uniform && !is_flip;
    j->has_trials |= is_trial;
    j->is_wide |= most - least >= MOST_SIDES;
    j->origin = pb_site_at(net, site)->origin;
    j->draws++;
    return add_row(j, (pb_fair_dice){copies, most - least + 1}, kind);
}

static bool is_sum(const pb_network *net, pb_site_id site)
{
    return pb_site_is(net, site, PB_OP_ADD) || pb_site_is(net, site, PB_OP_SUBTRACT);
}

static bool is_used_once(const pb_site_slice *s, uint32_t member)
{
    return s->members.items[member].uses == 1 && !pb_member_site(s, member)->can_fail;
}

/* A constant is added at once, and a member is left open. */
static bool add_operand(joining *j, uint32_t member, size_t place, int sign)
{
    const pb_site_slice *s = j->slice;
    addend operand = {pb_member_operand(s, member, place), sign};
    int64_t constant;
    if (operand.member != PB_NO_MEMBER)
        return is_used_once(s, operand.member) && PB_PUSH(j->open, operand, s->net->ctx);
    if (!get_integer(&constant, s->net,
                     pb_operand_of(s->net, s->members.items[member].site, place)))
        return false;
    add_to_offset(j, sign, constant);
    return true;
}

static bool add_operands(joining *j, uint32_t member, int sign)
{
    const pb_site *site = pb_member_site(j->slice, member);
    return add_operand(j, member, PB_X, sign) &&
           add_operand(j, member, PB_Y, site->operation == PB_OP_ADD ? sign : -sign);
}

static bool add_open_members(joining *j)
{
    const pb_network *net = j->slice->net;
    bool ok = true;
    while (ok && j->open.count) {
        addend next = j->open.items[--j->open.count];
        pb_site_id site = j->slice->members.items[next.member].site;
        int use =
            pb_site_is(net, site, PB_OP_UNIFORM) ? pb_site_at(net, site)->detail : PB_UNIFORM_ALONE;
        if (is_sum(net, site))
            ok = add_operands(j, next.member, next.sign);
        else
            ok = use != PB_UNIFORM_ACCUMULATED &&
                 (use == PB_UNIFORM_ALONE || add_operand(j, next.member, PB_LISTED, next.sign)) &&
                 add_draw(j, site, use == PB_UNIFORM_SUBTRACTED ? -next.sign : next.sign);
        j->visits++;
    }
    return ok;
}

/* As in totals.c: the copies, and then the weights of one. */
static bool append_row(pb_object *rows, const joining *j, size_t number)
{
    pb_network *net = j->slice->net;
    pb_heap *heap = &net->calc->heap;
    row_kind kind = j->kinds.items[number];
    size_t count = (size_t)j->dice.items[number].sides;
    pb_object *row = pb_new_object(heap, PB_OBJECT_ARRAY, count + 1);
    fmpq chance = {0, 1}, weight = {1, 1};
    if (kind.chance)
        pb_get_number(&chance, pb_constant_of(net, kind.chance));
    bool ok = row != NULL;
    if (ok)
        pb_append_item(row, pb_small(j->dice.items[number].copies));
    for (size_t k = 0; ok && k < count; k++) {
        if (kind.chance && (k == 1) == (kind.sign > 0))
            fmpz_set(&weight.num, &chance.num);
        else if (kind.chance)
            fmpz_sub(&weight.num, &chance.den, &chance.num);
        pb_value item;
        ok = pb_number_value(&item, heap, &weight);
        if (ok)
            pb_append_item(row, item);
    }
    if (ok)
        pb_append_item(rows, pb_object_value(row));
    fmpq_clear(&chance);
    fmpq_clear(&weight);
    return ok;
}

/* The sum of the draws, or 0. */
static pb_site_id draw_total(const joining *j, const pb_node *origin)
{
    pb_network *net = j->slice->net;
    if (j->draws < (j->has_law ? 2 : MANY_DRAWS) || j->is_wide)
        return 0;
    pb_object *rows = pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, j->dice.count);
    for (size_t i = 0; i < j->dice.count; i++)
        if (!rows || !append_row(rows, j, i))
            return 0;
    pb_site draw = {PB_SITE_INSTRUCTION, PB_OP_TOTAL, .origin = j->origin};
    pb_site_id total =
        pb_add_site(net, draw, (pb_site_id[]){0, 0, pb_table_site(net, rows), 0}, PB_LISTED);
    return pb_operate(net, origin, PB_OP_ADD, total, pb_fraction_site(net, &(fmpq){j->offset, 1}));
}

/* That the sum is at most `bound`; or if that is to be mirrored, that its absolute value is. */
static void find_chance_up_to(fmpq_t chance, const joining *j, int64_t bound)
{
    fmpz most = 0;
    fmpq below = {0, 1};
    fmpz_set_si(&most, bound);
    fmpz_sub(&most, &most, &j->offset);
    pb_dice_at_most(chance, j->dice.items, j->dice.count, &most);
    if (j->is_mirrored) {
        fmpz_set_si(&most, PB_MIN(-bound - 1, bound));
        fmpz_sub(&most, &most, &j->offset);
        pb_dice_at_most(&below, j->dice.items, j->dice.count, &most);
        fmpq_sub(chance, chance, &below);
    }
    fmpz_clear(&most);
    fmpq_clear(&below);
}

/* Whether the sum, or its absolute value, has one of the site's orders to the bound; or 0. */
static pb_site_id draw_verdict(const joining *j, pb_site site)
{
    pb_network *net = j->slice->net;
    double cost = pb_dice_cost(j->dice.items, j->dice.count);
    bool is_one_die = j->dice.count == 1 && j->dice.items[0].copies == 1;
    if (j->has_trials || is_one_die || cost > MOST_COUNTING ||
        !pb_spend(net->ctx, 4 * (uint64_t)cost))
        return 0;
    fmpq less = {0, 1}, at_most = {0, 1}, chance = {site.detail & PB_GREATER ? 1 : 0, 1};
    find_chance_up_to(&less, j, j->bound - 1);
    find_chance_up_to(&at_most, j, j->bound);
    if (site.detail & PB_GREATER)
        fmpq_sub(&chance, &chance, &at_most);
    if (site.detail & PB_LESS)
        fmpq_add(&chance, &chance, &less);
    fmpq_sub(&at_most, &at_most, &less);
    if (site.detail & PB_EQUAL)
        fmpq_add(&chance, &chance, &at_most);
    pb_site draw = {PB_SITE_INSTRUCTION, PB_OP_CHANCE, .origin = site.origin};
    pb_site_id verdict =
        pb_add_site(net, draw, (pb_site_id[]){0, 0, pb_fraction_site(net, &chance), 0}, PB_LISTED);
    fmpq_clear(&less);
    fmpq_clear(&at_most);
    fmpq_clear(&chance);
    return verdict;
}

/* Gathers the draws of a sum or a comparison. False if it has anything else. */
static bool gather(joining *j, uint32_t member)
{
    const pb_site_slice *s = j->slice;
    pb_site_id site = s->members.items[member].site;
    uint32_t left = pb_member_operand(s, member, PB_X);
    j->is_mirrored = pb_site_is(s->net, site, PB_OP_COMPARE) &&
                     pb_site_is(s->net, pb_operand_of(s->net, site, PB_X), PB_OP_ABS);
    if (!j->is_mirrored)
        return add_operands(j, member, 1) && add_open_members(j);
    return is_used_once(s, left) &&
           get_integer(&j->bound, s->net, pb_operand_of(s->net, site, PB_Y)) &&
           add_operand(j, left, PB_X, 1) && add_open_members(j);
}

static pb_site_id draw_comparison(const joining *j, pb_site site)
{
    pb_network *net = j->slice->net;
    pb_site_id verdict = draw_verdict(j, site);
    if (verdict || j->is_mirrored)
        return verdict;
    pb_site_id total = draw_total(j, site.origin);
    return total ? pb_compare_sites(net, site.origin, site.detail, total, pb_integer_site(net, 0))
                 : 0;
}

/* What stands for the member, or 0 if that stays. `is_long` if the parts of its sum are not worth
 * a try each. */
static pb_site_id join(bool *is_long, const pb_site_slice *s, uint32_t member)
{
    pb_network *net = s->net;
    pb_site_id id = s->members.items[member].site, joined = 0;
    pb_site site = *pb_site_at(net, id);
    bool compares = pb_site_is(net, id, PB_OP_COMPARE);
    if ((!compares && !is_sum(net, id)) || site.can_fail)
        return 0;
    joining j = {s, .outcomes = 1};
    if (gather(&j, member) && j.outcomes >= FEWEST_OUTCOMES)
        joined = compares ? draw_comparison(&j, site) : draw_total(&j, site.origin);
    *is_long = j.visits > MANY_DRAWS;
    if (joined)
        pb_note_finding(&net->findings, PB_REDUCTION_JOIN, site.origin, NULL);
    fmpz_clear(&j.offset);
    PB_FREE_EACH(net->ctx, j.open.items, j.dice.items, j.kinds.items);
    return joined;
}

bool pb_join_draws(pb_network *net, pb_site_id *roots, size_t count)
{
    if (!net->may_join)
        return true;
    pb_site_slice s;
    pb_site_id *images = pb_slice_init(&s, net, roots, count, NULL, 0)
                             ? PB_NEW(pb_site_id, s.members.count, net->ctx)
                             : NULL;
    bool has_joined = false;
    for (uint32_t member = (uint32_t)s.members.count; images && member-- > 0;) {
        bool is_long = false;
        images[member] = join(&is_long, &s, member);
        has_joined |= images[member] != 0;
        member = images[member] || is_long ? s.members.items[member].start : member;
    }
    if (has_joined)
        pb_take_images(roots, &s, images);
    pb_free(images, net->ctx);
    pb_slice_clear(&s);
    return !pb_failed(net->ctx);
}
