#include "model/transform/sums.h"

void pb_site_sum_clear(pb_site_sum *sum)
{
    for (size_t i = 0; i < sum->terms.count; i++)
        fmpq_clear(&sum->terms.items[i].factor);
    pb_free(sum->terms.items, sum->net->ctx);
    fmpq_clear(&sum->constant);
    *sum = pb_empty_sum(sum->net);
}

bool pb_add_term(pb_site_sum *sum, pb_site_id site, const fmpq_t factor)
{
    if (!PB_PUSH(sum->terms, ((pb_site_term){site, {0, 1}}), sum->net->ctx))
        return false;
    fmpq_set(&sum->terms.items[sum->terms.count - 1].factor, factor);
    return true;
}

static bool is_constant(const pb_network *net, pb_site_id site, size_t place)
{
    return pb_is_plain_number(pb_constant_of(net, pb_operand_of(net, site, place)));
}

bool pb_is_linear(const pb_network *net, pb_site_id site)
{
    const pb_site *s = pb_site_at(net, site);
    if (s->kind != PB_SITE_INSTRUCTION || s->can_fail)
        return false;
    return s->operation == PB_OP_ADD || s->operation == PB_OP_SUBTRACT ||
           s->operation == PB_OP_NEGATE || s->operation == PB_OP_DIVIDE ||
           (s->operation == PB_OP_MULTIPLY &&
            (is_constant(net, site, PB_X) || is_constant(net, site, PB_Y)));
}

static bool has_known_mean(const pb_network *net, pb_site_id site)
{
    const pb_site *s = pb_site_at(net, site);
    return s->kind == PB_SITE_INSTRUCTION && s->draws && !s->can_fail &&
           (s->count == PB_LISTED || s->operation == PB_OP_UNIFORM) &&
           !pb_operand_of(net, site, PB_GUARD) && is_constant(net, site, PB_X) &&
           (s->operation == PB_OP_CHANCE || is_constant(net, site, PB_Y));
}

/* The terms that are still to be taken apart are a heap, with the latest site on top. So a site is
 * reached by all its uses before it is taken apart, once. */
static bool push(pb_site_sum *heap, pb_site_id site, const fmpq_t factor)
{
    if (!pb_add_term(heap, site, factor))
        return false;
    pb_site_term *terms = heap->terms.items, added = terms[heap->terms.count - 1];
    size_t at = heap->terms.count - 1;
    for (; at && terms[(at - 1) / 2].site < site; at = (at - 1) / 2)
        terms[at] = terms[(at - 1) / 2];
    terms[at] = added;
    return true;
}

/* The caller clears its factor. */
static pb_site_term pop(pb_site_sum *heap)
{
    pb_site_term *terms = heap->terms.items, top = terms[0], last = terms[--heap->terms.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->terms.count; at = child) {
        child += child + 1 < heap->terms.count && terms[child + 1].site > terms[child].site;
        if (terms[child].site <= last.site)
            break;
        terms[at] = terms[child];
    }
    terms[at] = last;
    return top;
}

static void get_operand(fmpq_t number, const pb_network *net, pb_site_id site, size_t place)
{
    pb_get_number(number, pb_constant_of(net, pb_operand_of(net, site, place)));
}

static bool add_mean(pb_site_sum *sum, pb_site_sum *heap, pb_site_term *term, fmpq_t x, fmpq_t y)
{
    const pb_network *net = sum->net;
    const pb_site *draw = pb_site_at(net, term->site);
    get_operand(x, net, term->site, PB_X);
    if (draw->operation != PB_OP_CHANCE)
        get_operand(y, net, term->site, PB_Y);
    if (draw->operation == PB_OP_DICE)
        fmpq_add_si(y, y, 1);
    if (draw->operation != PB_OP_CHANCE)
        (draw->operation == PB_OP_UNIFORM ? fmpq_add : fmpq_mul)(x, x, y);
    if (draw->operation == PB_OP_UNIFORM || draw->operation == PB_OP_DICE)
        fmpq_div_2exp(x, x, 1);
    if (draw->operation == PB_OP_UNIFORM && draw->detail == PB_UNIFORM_SUBTRACTED)
        fmpq_neg(x, x);
    fmpq_addmul(&sum->constant, x, &term->factor);
    return draw->count == PB_LISTED ||
           push(heap, pb_operand_of(net, term->site, PB_LISTED), &term->factor);
}

static bool take_apart(pb_site_sum *heap, pb_site_term *term, fmpq_t scratch)
{
    const pb_network *net = heap->net;
    pb_operation operation = (pb_operation)pb_site_at(net, term->site)->operation;
    pb_site_id x = pb_operand_of(net, term->site, PB_X), y = pb_operand_of(net, term->site, PB_Y);
    if (operation == PB_OP_MULTIPLY || operation == PB_OP_DIVIDE) {
        bool scales_x = is_constant(net, term->site, PB_Y);
        get_operand(scratch, net, term->site, scales_x ? PB_Y : PB_X);
        (operation == PB_OP_DIVIDE ? fmpq_div : fmpq_mul)(scratch, &term->factor, scratch);
        return push(heap, scales_x ? x : y, scratch);
    }
    fmpq_neg(scratch, &term->factor);
    if (operation == PB_OP_NEGATE)
        return push(heap, x, scratch);
    return push(heap, x, &term->factor) &&
           push(heap, y, operation == PB_OP_ADD ? &term->factor : scratch);
}

bool pb_expand_sum(pb_site_sum *sum, bool for_mean)
{
    pb_network *net = sum->net;
    pb_site_sum heap = pb_empty_sum(net);
    fmpq x = {0, 1}, y = {0, 1};
    bool ok = true;
    for (size_t i = 0; i < sum->terms.count; i++) {
        ok = ok && push(&heap, sum->terms.items[i].site, &sum->terms.items[i].factor);
        fmpq_clear(&sum->terms.items[i].factor);
    }
    for (sum->terms.count = 0; ok && heap.terms.count; net->calc->steps += 32) {
        pb_site_term term = pop(&heap);
        while (heap.terms.count && heap.terms.items[0].site == term.site) {
            pb_site_term same = pop(&heap);
            fmpq_add(&term.factor, &term.factor, &same.factor);
            fmpq_clear(&same.factor);
        }
        if (pb_is_plain_number(pb_constant_of(net, term.site))) {
            pb_get_number(&x, pb_constant_of(net, term.site));
            fmpq_addmul(&sum->constant, &x, &term.factor);
        } else if (!fmpq_is_zero(&term.factor)) {
            ok = pb_is_linear(net, term.site) ? take_apart(&heap, &term, &x)
                 : for_mean && has_known_mean(net, term.site)
                     ? add_mean(sum, &heap, &term, &x, &y)
                     : pb_add_term(sum, term.site, &term.factor);
        }
        fmpq_clear(&term.factor);
    }
    for (size_t i = 0, count = sum->terms.count; i < count / 2; i++) {
        pb_site_term early = sum->terms.items[i];
        sum->terms.items[i] = sum->terms.items[count - 1 - i];
        sum->terms.items[count - 1 - i] = early;
    }
    fmpq_clear(&x);
    fmpq_clear(&y);
    pb_site_sum_clear(&heap);
    return ok;
}

pb_site_id pb_term_site(pb_network *net, const pb_site_term *term)
{
    if (fmpq_is_one(&term->factor))
        return term->site;
    pb_site_id factor = pb_fraction_site(net, &term->factor);
    return pb_operate(net, pb_site_at(net, term->site)->origin, PB_OP_MULTIPLY, term->site, factor);
}

pb_site_id pb_sum_site(const pb_site_sum *sum, const pb_node *origin)
{
    pb_network *net = sum->net;
    pb_site_id total = fmpq_is_zero(&sum->constant) && sum->terms.count
                           ? 0
                           : pb_fraction_site(net, &sum->constant);
    for (size_t i = 0; i < sum->terms.count; i++) {
        pb_site_id term = pb_term_site(net, &sum->terms.items[i]);
        total = total ? pb_operate(net, origin, PB_OP_ADD, total, term) : term;
    }
    return total;
}
