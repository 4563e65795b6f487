/* What is known of a site from its operands. A reduction rests on the flags and on the bounds of
 * arrays. Ranges and bits are only rough, and only decide which reduction is tried. */
#include <math.h>

#include "model/run/laws.h"
#include "model/transform/network.h"

/* The bits that are guessed where no range is known. */
enum { NUMBER_BITS = 10, ARRAY_BITS = 16, PICK_BITS = 3 };

static void cover(pb_site *site, float least, float most)
{
    site->least = fminf(site->least, least);
    site->most = fmaxf(site->most, most);
}

static void cover_value(pb_site *site, pb_value value)
{
    site->cells += pb_is_array(value) ? 0 : 1;
    if (pb_is_array(value))
        for (size_t i = 0; i < pb_object_of(value)->count; i++)
            cover_value(site, pb_object_of(value)->items[i]);
    else if (pb_is_small(value))
        cover(site, (float)pb_small_of(value), (float)pb_small_of(value));
    else
        cover(site, -INFINITY, INFINITY);
}

static void describe_constant(pb_site *site)
{
    pb_value value = site->value;
    site->may_be_unset = value == PB_UNSET;
    site->is_number = pb_is_plain_number(value);
    site->is_array = pb_is_array(value);
    if (site->is_array) {
        site->low = pb_object_of(value)->low;
        site->length = (int32_t)pb_object_of(value)->count;
        float runs = 1;
        for (int32_t i = 1; i < site->length; i++)
            runs += pb_object_of(value)->items[i] != pb_object_of(value)->items[i - 1] ? 1 : 0;
        site->item_bits = log2f(runs);
    }
    if (site->is_number) {
        fmpq_t number;
        fmpq_init(number);
        pb_get_number(number, value);
        site->is_chance = fmpq_sgn(number) >= 0 && fmpz_cmp(&number->num, &number->den) <= 0;
        fmpq_clear(number);
    }
    cover_value(site, value);
}

static void describe_selection(pb_site *site, const pb_site *x, const pb_site *y)
{
    site->is_number = x->is_number && y->is_number;
    site->is_chance = x->is_chance && y->is_chance;
    site->is_array = x->is_array && y->is_array;
    site->may_be_unset = x->may_be_unset || y->may_be_unset;
    site->shape = x->shape == y->shape ? x->shape : 0;
    site->low = x->low;
    site->length = x->low == y->low && x->length == y->length ? x->length : -1;
    cover(site, fminf(x->least, y->least), fmaxf(x->most, y->most));
    site->cells = fmaxf(x->cells, y->cells);
    site->item_bits = fmaxf(x->item_bits, y->item_bits);
    site->bits = fminf(site->bits, log2f(exp2f(x->bits) + exp2f(y->bits)));
}

static bool is_constant(const pb_site *site)
{
    return site->kind == PB_SITE_CONSTANT && site->value != PB_UNSET;
}

static bool is_at_least(const pb_site *site, int64_t least)
{
    return is_constant(site) && pb_is_small(site->value) && pb_small_of(site->value) >= least;
}

static bool is_index_of(const pb_site *index, const pb_site *array)
{
    return is_at_least(index, array->low) && pb_small_of(index->value) - array->low < array->length;
}

static bool cannot_fail(const pb_site *site, const pb_site *const *of, bool are_listed_sound)
{
    const pb_site *x = of[PB_X], *y = of[PB_Y];
    switch ((pb_operation)site->operation) {
    case PB_OP_ADD:
    case PB_OP_SUBTRACT:
    case PB_OP_MULTIPLY:
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
    case PB_OP_COMPARE:
        return x->is_number && y->is_number;
    case PB_OP_DIVIDE:
    case PB_OP_FLOOR_DIVIDE:
    case PB_OP_REMAINDER:
        return x->is_number && y->is_number && is_constant(y) && y->value;
    case PB_OP_NEGATE:
    case PB_OP_ABS:
    case PB_OP_FLOOR:
    case PB_OP_CEIL:
        return x->is_number;
    case PB_OP_LIST:
        return are_listed_sound && y->is_array;
    case PB_OP_SORT:
        return x->is_array;
    case PB_OP_INSERT:
        return of[PB_TARGET]->is_array && x->is_number;
    case PB_OP_INDEX:
        return x->is_array && site->count == PB_LISTED && is_index_of(y, x);
    case PB_OP_UNIFORM:
        return is_at_least(x, INT64_MIN) && is_at_least(y, pb_small_of(x->value)) &&
               (site->count == PB_LISTED || of[PB_LISTED]->is_number);
    case PB_OP_CHANCE:
        return x->is_chance;
    case PB_OP_BINOMIAL:
        return is_at_least(x, 0) && y->is_chance;
    case PB_OP_DICE:
        return is_at_least(x, 0) && is_at_least(y, 1);
    case PB_OP_TOTAL:
        return true;
    default:
        return false;
    }
}

static void cover_products(pb_site *site, const pb_site *x, const pb_site *y)
{
    const float products[] = {x->least * y->least, x->least * y->most, x->most * y->least,
                              x->most * y->most};
    for (size_t i = 0; i < PB_COUNT(products); i++)
        cover(site, products[i], products[i]);
}

static void estimate_range(pb_site *site, const pb_site *const *of)
{
    const pb_site *x = of[PB_X], *y = of[PB_Y], *base = of[PB_LISTED];
    switch ((pb_operation)site->operation) {
    case PB_OP_ADD:
        cover(site, x->least + y->least, x->most + y->most);
        break;
    case PB_OP_SUBTRACT:
        cover(site, x->least - y->most, x->most - y->least);
        break;
    case PB_OP_MULTIPLY:
    case PB_OP_DICE:
        cover_products(site, x, y);
        if (site->operation == PB_OP_DICE)
            cover(site, x->least, x->least);
        break;
    case PB_OP_MINIMUM:
        cover(site, fminf(x->least, y->least), fminf(x->most, y->most));
        break;
    case PB_OP_MAXIMUM:
        cover(site, fmaxf(x->least, y->least), fmaxf(x->most, y->most));
        break;
    case PB_OP_REMAINDER:
    case PB_OP_BINOMIAL:
    case PB_OP_HYPERGEOMETRIC:
        cover(site, 0, site->operation == PB_OP_BINOMIAL ? x->most : y->most);
        break;
    case PB_OP_TOTAL:
        cover(site, 0, (float)pb_count_total_outcomes(x->value) - 1);
        break;
    case PB_OP_COMPARE:
    case PB_OP_CHANCE:
    case PB_OP_CONTAINS:
    case PB_OP_RANGE_CONTAINS:
        cover(site, 0, 1);
        break;
    case PB_OP_UNIFORM:
        if (site->detail == PB_UNIFORM_SUBTRACTED)
            cover(site, base->least - y->most, base->most - x->least);
        else
            cover(site, base->least + x->least, base->most + y->most);
        break;
    case PB_OP_FLOOR_DIVIDE:
        cover(site, x->least / fmaxf(y->least, 1), x->most / fmaxf(y->least, 1));
        break;
    case PB_OP_ABS:
    case PB_OP_NEGATE:
        cover(site, fminf(x->least, -x->most), fmaxf(x->most, -x->least));
        break;
    default: {
        pb_result_rule gives = pb_opcodes[site->operation].gives;
        if (of[PB_TARGET]->kind != PB_SITE_CONSTANT || of[PB_TARGET]->is_array)
            cover(site, of[PB_TARGET]->least, of[PB_TARGET]->most);
        if (gives >= PB_GIVES_ITEM && gives <= PB_GIVES_NESTED)
            cover(site, x->least, x->most);
        else if (site->operation != PB_OP_LIST && site->operation != PB_OP_REMOVE)
            cover(site, -INFINITY, INFINITY);
    }
    }
}

static void find_bounds(pb_site *site, const pb_site *const *of)
{
    int change = (site->operation == PB_OP_INSERT) - (site->operation == PB_OP_REMOVE);
    const pb_site *like = site->operation == PB_OP_LIST   ? of[PB_Y]
                          : site->operation == PB_OP_SORT ? of[PB_X]
                          : change || site->shape         ? of[PB_TARGET]
                                                          : NULL;
    if (!like || like->length < 0)
        return;
    site->is_array = !site->can_fail;
    site->low = like->low;
    site->cells += like->cells + (float)change;
    site->length =
        site->operation == PB_OP_LIST ? (int32_t)(site->count - PB_LISTED) : like->length + change;
    site->item_bits = change < 0 ? like->item_bits : log2f((float)site->length + 1);
    /* An urn is known by its counts. */
    if (change < 0)
        site->bits =
            fminf(site->bits, (exp2f(site->item_bits) - 1) * log2f((float)like->length + 1));
}

static void describe_instruction(pb_site *site, const pb_network *net, const pb_site_id *operands)
{
    const pb_site *of[PB_LISTED + 1];
    for (size_t i = 0; i < PB_COUNT(of); i++)
        of[i] = pb_site_at(net, i < site->count ? operands[i] : 0);
    pb_operation operation = (pb_operation)site->operation;
    bool are_listed_sound = true;
    for (size_t i = PB_LISTED; operation == PB_OP_LIST && i < site->count; i++) {
        const pb_site *item = pb_site_at(net, operands[i]);
        are_listed_sound &= !item->may_be_unset;
        cover(site, item->least, item->most);
        site->cells += fmaxf(item->cells, 1);
    }
    site->draws = pb_is_draw(operation);
    site->can_fail = !cannot_fail(site, of, are_listed_sound);
    if (operation == PB_OP_MINIMUM || operation == PB_OP_MAXIMUM)
        site->is_number |= of[PB_X]->is_number || of[PB_Y]->is_number;
    else if (operation == PB_OP_CHECK)
        site->is_number = of[PB_X]->is_number || site->is_number;
    else
        site->is_number |= pb_opcodes[operation].family == PB_FAMILY_ARITHMETIC ||
                           operation == PB_OP_COMPARE ||
                           (site->draws && pb_opcodes[operation].gives != PB_GIVES_ITEM);
    find_bounds(site, of);
    estimate_range(site, of);
    if (operation == PB_OP_UNIFORM)
        site->bits += log2f(fmaxf(of[PB_Y]->most - of[PB_X]->least, 0) + 1);
    else if (site->draws && pb_opcodes[operation].gives == PB_GIVES_ITEM)
        site->bits =
            of[PB_X]->length < 0
                ? site->bits + PICK_BITS
                : of[PB_X]->item_bits + (of[PB_X]->operation == PB_OP_REMOVE ? 0 : of[PB_X]->bits);
    else if (site->draws)
        site->bits += ARRAY_BITS * 4;
}

static void limit_bits(pb_site *site)
{
    float width = site->most - site->least;
    float each = isfinite(width) ? log2f(fmaxf(width, 0) + 1) : NUMBER_BITS;
    if (site->is_number && !isfinite(width) && site->draws)
        site->bits = fminf(site->bits, ARRAY_BITS * 4);
    else
        site->bits = fminf(site->bits, site->is_number     ? each
                                       : site->length >= 0 ? each * site->cells
                                                           : ARRAY_BITS);
}

void pb_find_facts(pb_site *site, const pb_network *net, const pb_site_id *operands)
{
    if (site->kind == PB_SITE_TALLY)
        return;
    *site = (pb_site){site->kind,
                      site->operation,
                      .is_number = site->is_number,
                      .may_be_unset = site->may_be_unset,
                      .detail = site->detail,
                      .count = site->count,
                      .origin = site->origin,
                      .original = site->original,
                      .value = site->value,
                      .length = -1,
                      .shape = site->shape,
                      .least = INFINITY,
                      .most = -INFINITY};
    for (size_t i = 1; i < site->count; i++)
        site->bits += pb_site_at(net, operands[i])->bits;
    if (site->kind == PB_SITE_CONSTANT) {
        describe_constant(site);
    } else if (site->kind == PB_SITE_SELECTION) {
        describe_selection(site, pb_site_at(net, operands[PB_X]), pb_site_at(net, operands[PB_Y]));
    } else if (site->kind == PB_SITE_INSTRUCTION) {
        describe_instruction(site, net, operands);
    } else {
        site->can_fail = site->kind == PB_SITE_REGION;
        site->draws = site->can_fail && net->regions.items[site->detail].draws;
        site->bits += site->draws ? ARRAY_BITS : 0;
        cover(site, -INFINITY, INFINITY);
    }
    site->is_random = site->draws;
    for (size_t i = !site->can_fail && !site->draws; i < site->count; i++) {
        const pb_site *operand = pb_site_at(net, operands[i]);
        site->is_random |= operand->is_random;
        if (operand->is_random && (!site->first_draw || operand->first_draw < site->first_draw))
            site->first_draw = operand->first_draw;
    }
    limit_bits(site);
}
