#include "judge/inputs/deducer.h"

enum {
    STEPS_PER_EXPRESSION = 4,
    MOST_LEAPS = 64,     /* over values that are ruled out, from one end of a range */
    MOST_LOOKAHEAD = 32, /* channels */
};

/* What has been read into a channel in this case. */
typedef struct {
    size_t taken;
    fmpz last, total, scale;
    PB_VECTOR(fmpz) values; /* only if a rule may ask for one */
    int64_t first[PB_OUTLINE_INDICES];
    size_t width;      /* of a row; 0 while the first is being read */
    bool is_irregular; /* the indices have not come in order */
    pb_interval domain;
} channel_state;

typedef struct {
    pb_interval value;
    uint64_t epoch;        /* in which that was found */
    bool is_bound;         /* of an INDEX, which then keeps its value */
    pb_interval sum, term; /* of a CASE_SUM: over the earlier cases, and for any one case */
} expression_state;

struct pb_deducer {
    const pb_input_outline *outline;
    const pb_interval *domains;
    channel_state *channels;
    expression_state *expressions;
    slong case_number;
    uint64_t epoch, work;

    pb_deducer_subject subject;
    fmpz scale;
    pb_expression_kind what;           /* is on trial; UNKNOWN for nothing */
    const pb_expression_node *element; /* that stands for it in the rule */
    pb_interval trial;
    bool is_fair;
    fmpq gap; /* by which the last comparison that failed did */
    pb_interval scratch[2];
};

static const pb_interval *evaluate(pb_deducer *d, pb_expression e);

static void set_units(fmpq *number, const fmpz_t units, const fmpz_t scale)
{
    if (fmpz_is_one(scale)) {
        fmpz_set(&number->num, units);
        fmpz_one(&number->den);
    } else {
        fmpq_set_fmpz_frac(number, units, scale);
    }
}

static void set_range(pb_interval *x, const fmpz_t low, const fmpz_t high, const fmpz_t scale)
{
    x->is_known = true;
    set_units(&x->low, low, scale);
    set_units(&x->high, high, scale);
}

/* That of a value which is not read yet. */
static void find_range(pb_interval *x, pb_deducer *d, uint32_t number)
{
    const pb_outline_channel *channel = &d->outline->channels[number];
    const pb_interval *low = evaluate(d, channel->low), *high = evaluate(d, channel->high);
    pb_interval_set_ends(x, &low->low, &high->high);
    x->is_known = low->is_known && high->is_known;
    if (x->is_known && fmpq_cmp(&x->low, &x->high) > 0)
        fmpq_set(&x->high, &x->low);
    pb_interval_meet(x, &d->channels[number].domain);
}

static const fmpz *find_element(const channel_state *state, const int64_t *indices)
{
    uint64_t row = (uint64_t)indices[0] - (uint64_t)state->first[0];
    uint64_t column = (uint64_t)indices[1] - (uint64_t)state->first[1];
    size_t width = state->width ? state->width : state->taken;
    bool is_there = !state->is_irregular && row < state->taken && column < width &&
                    row * width + column < state->values.count;
    return is_there ? &state->values.items[row * width + column] : NULL;
}

static void evaluate_value(pb_interval *x, pb_deducer *d, const pb_expression_node *node)
{
    uint32_t number = (uint32_t)node->detail;
    const channel_state *state = &d->channels[number];
    bool is_subject = d->what == PB_EXPRESSION_VALUE && number == d->subject.channel;
    const fmpz *value = NULL;
    if (node->x) {
        int64_t indices[PB_OUTLINE_INDICES] = {0};
        bool is_one = pb_interval_integer(&indices[0], evaluate(d, node->x)) &&
                      (!node->y || pb_interval_integer(&indices[1], evaluate(d, node->y)));
        is_subject &= !d->subject.index_count ? node == d->element
                                              : is_one && indices[0] == d->subject.indices[0] &&
                                                    indices[1] == d->subject.indices[1];
        value = is_one ? find_element(state, indices) : NULL;
    } else if (state->taken &&
               (d->outline->channels[number].is_lone || number / 2 <= d->subject.channel / 2)) {
        value = &state->last;
    }
    if (is_subject)
        pb_interval_set(x, &d->trial);
    else if (value)
        set_range(x, value, value, &state->scale);
    else
        find_range(x, d, number);
}

static void evaluate_total(pb_interval *x, pb_deducer *d, const pb_expression_node *node)
{
    uint32_t number = (uint32_t)node->detail;
    const pb_outline_channel *channel = &d->outline->channels[number];
    const channel_state *state = &d->channels[number];
    bool is_whole = node->kind == PB_EXPRESSION_TOTAL;
    int64_t row;
    if (d->what == node->kind && number == d->subject.channel &&
        (!node->x ||
         (pb_interval_integer(&row, evaluate(d, node->x)) && row == d->subject.indices[0]))) {
        pb_interval_set(x, &d->trial);
        return;
    }
    const pb_interval *count = evaluate(d, is_whole ? channel->count : channel->row_count);
    int64_t expected;
    if (is_whole && state->taken && !channel->is_ragged && pb_interval_integer(&expected, count) &&
        (size_t)expected == state->taken) {
        set_range(x, &state->total, &state->total, &state->scale);
        return;
    }
    find_range(x, d, number);
    pb_interval_set(&d->scratch[0], x);
    pb_interval_operate(x, PB_OP_MULTIPLY, count, &d->scratch[0]);
    x->is_known &= !is_whole || !channel->is_ragged || !state->taken;
}

static void evaluate_case_sum(pb_interval *x, pb_deducer *d, pb_expression e)
{
    const pb_expression_node *node = &d->outline->expressions.items[e];
    const expression_state *state = &d->expressions[e];
    const pb_interval *term = evaluate(d, node->x), *cases = evaluate(d, node->y);
    pb_interval *later = &d->scratch[0], *part = &d->scratch[1];
    pb_interval_set_integers(part, PB_MAX(d->case_number, 1), PB_MAX(d->case_number, 1));
    pb_interval_operate(later, PB_OP_SUBTRACT, cases, part);
    pb_interval_operate(x, PB_OP_MULTIPLY, later, d->is_fair ? term : &state->term);
    pb_interval_operate(part, PB_OP_ADD, x, term);
    pb_interval_operate(x, PB_OP_ADD, part, &state->sum);
}

static void evaluate_comparison(pb_interval *x, pb_deducer *d, const pb_expression_node *node)
{
    const pb_interval *left = evaluate(d, node->x), *right = evaluate(d, node->y);
    int orders = pb_interval_orders(left, right);
    pb_interval_set_integers(x, !(orders & ~node->detail), (orders & node->detail) != 0);
    if (orders & node->detail)
        return;
    if (orders & PB_LESS)
        fmpq_sub(&d->gap, &right->low, &left->high);
    else
        fmpq_sub(&d->gap, &left->low, &right->high);
}

/* A rule about an index that is not bound must hold for some value of it, if there is one. */
static void evaluate_within(pb_interval *x, pb_deducer *d, pb_expression index)
{
    const pb_expression_node *node = &d->outline->expressions.items[index];
    const pb_interval *first = evaluate(d, node->x), *last = evaluate(d, node->y);
    const pb_interval *value = &d->expressions[index].value;
    int orders = pb_interval_orders(first, last);
    if (d->expressions[index].is_bound)
        orders = node->x ? pb_interval_orders(first, value) | pb_interval_orders(value, last) : 0;
    pb_interval_set_integers(x, !(orders & PB_GREATER), 1);
}

static void evaluate_choice(pb_interval *x, pb_deducer *d, const pb_expression_node *node)
{
    const pb_interval *condition = evaluate(d, node->x);
    bool may_hold = pb_interval_may_hold(condition);
    pb_interval_set(x, evaluate(d, may_hold ? node->y : node->z));
    if (may_hold && pb_interval_may_fail(condition))
        pb_interval_join(x, evaluate(d, node->z));
}

static const pb_interval *evaluate(pb_deducer *d, pb_expression e)
{
    const pb_expression_node *node = &d->outline->expressions.items[e];
    expression_state *state = &d->expressions[e];
    pb_interval *x = &state->value;
    if (node->kind <= PB_EXPRESSION_CONSTANT || state->epoch == d->epoch || state->is_bound)
        return x;
    state->epoch = d->epoch;
    d->work += STEPS_PER_EXPRESSION;
    const pb_interval *first, *second;
    switch (node->kind) {
    case PB_EXPRESSION_VALUE:
        evaluate_value(x, d, node);
        break;
    case PB_EXPRESSION_TOTAL:
    case PB_EXPRESSION_ROW_TOTAL:
        evaluate_total(x, d, node);
        break;
    case PB_EXPRESSION_INDEX:
        first = evaluate(d, node->x);
        pb_interval_set(x, evaluate(d, node->y));
        pb_interval_join(x, first);
        break;
    case PB_EXPRESSION_WITHIN:
        evaluate_within(x, d, node->x);
        break;
    case PB_EXPRESSION_CASE_SUM:
        evaluate_case_sum(x, d, e);
        break;
    case PB_EXPRESSION_OPERATION:
        first = evaluate(d, node->x);
        second = evaluate(d, node->y);
        pb_interval_operate(x, (pb_operation)node->detail, first, second);
        break;
    case PB_EXPRESSION_COMPARISON:
        evaluate_comparison(x, d, node);
        break;
    default:
        evaluate_choice(x, d, node);
    }
    return x;
}

const pb_interval *pb_deducer_evaluate(pb_deducer *d, pb_expression expression)
{
    d->epoch++;
    d->what = PB_EXPRESSION_UNKNOWN;
    return evaluate(d, expression);
}

/* Gives the variables in the indices of `element` the values that make it the subject. */
static void bind_indices(pb_deducer *d, const pb_expression_node *element, bool is_bound)
{
    const pb_expression indices[] = {element->x, element->y};
    for (size_t i = 0; i < PB_MIN(d->subject.index_count, PB_COUNT(indices)); i++) {
        int64_t shift;
        pb_expression index = pb_outline_shifted_index(&shift, d->outline, indices[i]);
        if (!index)
            continue;
        expression_state *state = &d->expressions[index];
        state->is_bound = is_bound;
        state->value.is_known = true;
        fmpq_set_si(&state->value.low, d->subject.indices[i] - shift, 1);
        fmpq_set(&state->value.high, &state->value.low);
    }
}

static bool is_any_element(const pb_deducer *d, const pb_expression_node *element)
{
    const pb_expression_node *nodes = d->outline->expressions.items;
    return (!element->x || nodes[element->x].kind == PB_EXPRESSION_INDEX) &&
           (!element->y || nodes[element->y].kind == PB_EXPRESSION_INDEX);
}

static bool is_possible(pb_deducer *d, const fmpz_t one, const fmpz_t other)
{
    bool is_rising = fmpz_cmp(one, other) <= 0, may_hold = true;
    set_range(&d->trial, is_rising ? one : other, is_rising ? other : one, &d->scale);
    const pb_outline_channel *channel = &d->outline->channels[d->subject.channel];
    for (size_t i = 0; may_hold && i < channel->uses.count; i++) {
        pb_outline_use use = channel->uses.items[i];
        const pb_expression_node *subject = &d->outline->expressions.items[use.subject];
        if (subject->kind != d->what || (!d->subject.index_count && !is_any_element(d, subject)))
            continue;
        d->element = subject;
        d->epoch++;
        bind_indices(d, subject, true);
        may_hold = pb_interval_may_hold(evaluate(d, use.rule));
        bind_indices(d, subject, false);
    }
    return may_hold;
}

bool pb_deducer_allows(pb_deducer *d, const fmpz_t value)
{
    d->what = PB_EXPRESSION_VALUE;
    return is_possible(d, value, value);
}

/* `end` is ruled out, and something as far as `far` is not. Moves it to the first that is not. */
static void bisect(fmpz_t end, fmpz_t far, pb_deducer *d)
{
    fmpz step = 0;
    for (;;) {
        fmpz_sub(&step, far, end);
        fmpz_tdiv_q_2exp(&step, &step, 1);
        if (fmpz_is_zero(&step))
            break;
        fmpz_add(&step, &step, end);
        fmpz_set(is_possible(d, end, &step) ? far : end, &step);
    }
    fmpz_set(end, far);
    fmpz_clear(&step);
}

/* Moves one end of a range towards the other until it is not ruled out. The gap in the rule that
 * fails is the way to go if the value has the factor 1 in it, as it mostly has. */
static bool shave(fmpz_t end, const fmpz_t other, pb_deducer *d)
{
    slong direction = fmpz_cmp(end, other) < 0 ? 1 : -1;
    fmpz leap = 0, far = 0;
    bool is_left = true;
    for (int i = 0; is_left && i < MOST_LEAPS && !is_possible(d, end, end); i++) {
        fmpz_mul(&far, &d->gap.num, &d->scale);
        fmpz_fdiv_q(&far, &far, &d->gap.den);
        fmpz_mul_2exp(&leap, &leap, 2);
        if (fmpz_cmp(&far, &leap) > 0 || i == 1)
            fmpz_set(&leap, &far);
        fmpz_add_ui(&leap, &leap, fmpz_is_zero(&leap));
        fmpz_mul_si(&far, &leap, direction);
        fmpz_add(&far, &far, end);
        fmpz_sub_si(&far, &far, direction);
        if (direction * fmpz_cmp(&far, other) > 0)
            fmpz_set(&far, other);
        if (!fmpz_equal(&far, end) && is_possible(d, end, &far)) {
            bisect(end, &far, d);
        } else {
            is_left = !fmpz_equal(&far, other);
            fmpz_add_si(end, &far, direction);
        }
    }
    fmpz_clear(&leap);
    fmpz_clear(&far);
    return is_left;
}

bool pb_deducer_narrow(fmpz_t low, fmpz_t high, pb_deducer *d, pb_expression_kind what, bool fairly)
{
    fmpz ends[2] = {0};
    fmpz_set(&ends[0], low);
    fmpz_set(&ends[1], high);
    d->what = what;
    d->is_fair = fairly;
    bool is_left =
        fmpz_cmp(low, high) <= 0 && shave(&ends[0], high, d) && shave(&ends[1], &ends[0], d);
    d->is_fair = false;
    if (is_left) {
        fmpz_swap(low, &ends[0]);
        fmpz_swap(high, &ends[1]);
    }
    fmpz_clear(&ends[0]);
    fmpz_clear(&ends[1]);
    return is_left;
}

void pb_deducer_turn_to(pb_deducer *d, const pb_deducer_subject *subject)
{
    if (subject->places != d->subject.places) {
        fmpz_set_ui(&d->scale, 10);
        fmpz_pow_ui(&d->scale, &d->scale, (ulong)subject->places);
    }
    d->subject = *subject;
}

bool pb_deducer_range(fmpz_t low, fmpz_t high, pb_deducer *d, uint32_t channel)
{
    pb_deducer_subject subject = d->subject;
    pb_deducer_turn_to(d, &(pb_deducer_subject){.channel = channel});
    pb_interval range = pb_interval_unknown();
    pb_deducer_evaluate(d, 0);
    find_range(&range, d, channel);
    bool is_known = range.is_known;
    if (is_known) {
        fmpz_cdiv_q(low, &range.low.num, &range.low.den);
        fmpz_fdiv_q(high, &range.high.num, &range.high.den);
        pb_deducer_narrow(low, high, d, PB_EXPRESSION_VALUE, false);
    }
    pb_interval_clear(&range);
    pb_deducer_turn_to(d, &subject);
    return is_known && fmpz_cmp(low, high) <= 0;
}

void pb_deducer_confine(pb_deducer *d, uint32_t channel, int side)
{
    fmpz low = 0, high = 0;
    if (pb_deducer_range(&low, &high, d, channel))
        set_range(&d->channels[channel].domain, side > 0 ? &high : &low, side < 0 ? &low : &high,
                  &(fmpz){1});
    fmpz_clear(&low);
    fmpz_clear(&high);
}

void pb_deducer_look_ahead(pb_deducer *d)
{
    uint32_t first = d->subject.channel;
    size_t last = PB_MIN(d->outline->channel_count - 1, first + 2 * MOST_LOOKAHEAD);
    for (uint32_t number = (uint32_t)last; number > first; number--) {
        const pb_outline_channel *channel = &d->outline->channels[number];
        if (channel->is_lone && channel->is_integer && channel->uses.count &&
            number != d->outline->cases)
            pb_deducer_confine(d, number, 0);
    }
}

/* A list is a table whose rows have one element. */
static void note_place(channel_state *state, const int64_t *indices)
{
    if (!state->taken) {
        state->first[0] = indices[0];
        state->first[1] = indices[1];
        return;
    }
    if (!state->width && indices[0] != state->first[0])
        state->width = state->taken;
    size_t width = state->width ? state->width : SIZE_MAX;
    state->is_irregular |= indices[0] != state->first[0] + (int64_t)(state->taken / width) ||
                           indices[1] != state->first[1] + (int64_t)(state->taken % width);
}

bool pb_deducer_note(pb_deducer *d, const fmpz_t value, pb_context *ctx)
{
    channel_state *state = &d->channels[d->subject.channel];
    if (d->subject.index_count && d->outline->channels[d->subject.channel].uses.count) {
        note_place(state, d->subject.indices);
        if (!PB_PUSH(state->values, 0, ctx))
            return false;
        fmpz_set(&state->values.items[state->values.count - 1], value);
    }
    state->taken++;
    fmpz_set(&state->last, value);
    fmpz_set(&state->scale, &d->scale);
    fmpz_add(&state->total, &state->total, value);
    return true;
}

static void empty_channel(channel_state *state)
{
    while (state->values.count)
        fmpz_clear(&state->values.items[--state->values.count]);
    fmpz_zero(&state->total);
    state->taken = state->width = 0;
    state->is_irregular = false;
}

void pb_deducer_begin_case(pb_deducer *d)
{
    const pb_input_outline *outline = d->outline;
    d->subject.channel = UINT32_MAX;
    for (pb_expression e = 1; outline->has_case_sums && e < outline->expressions.count; e++) {
        const pb_expression_node *node = &outline->expressions.items[e];
        if (node->kind != PB_EXPRESSION_CASE_SUM || d->case_number == 0)
            continue;
        const pb_interval *term = pb_deducer_evaluate(d, node->x);
        pb_interval_set(&d->scratch[0], &d->expressions[e].sum);
        pb_interval_operate(&d->expressions[e].sum, PB_OP_ADD, &d->scratch[0], term);
    }
    for (uint32_t i = 0; i < outline->channel_count; i++) {
        if (i == outline->cases || !outline->channels[i].is_read)
            continue;
        empty_channel(&d->channels[i]);
        pb_interval_set(&d->channels[i].domain, &d->domains[i]);
    }
    d->case_number++;
}

uint64_t pb_deducer_take_work(pb_deducer *d)
{
    uint64_t work = d->work;
    d->work = 0;
    return work;
}

static void init_expressions(pb_deducer *d)
{
    for (pb_expression e = 0; e < d->outline->expressions.count; e++) {
        const pb_expression_node *node = &d->outline->expressions.items[e];
        expression_state *state = &d->expressions[e];
        state->value = state->sum = state->term = pb_interval_unknown();
        if (node->kind == PB_EXPRESSION_CONSTANT)
            pb_interval_set_ends(&state->value, &node->constant, &node->constant);
    }
    for (pb_expression e = 0; e < d->outline->expressions.count; e++) {
        const pb_expression_node *node = &d->outline->expressions.items[e];
        if (node->kind != PB_EXPRESSION_CASE_SUM)
            continue;
        d->expressions[e].sum.is_known = true;
        pb_interval_set(&d->expressions[e].term, pb_deducer_evaluate(d, node->x));
    }
}

pb_deducer *pb_deducer_new(const pb_input_outline *outline, const pb_interval *domains,
                           pb_context *ctx)
{
    pb_deducer *d = PB_NEW(pb_deducer, 1, ctx);
    channel_state *channels = PB_NEW(channel_state, outline->channel_count, ctx);
    expression_state *expressions = PB_NEW(expression_state, outline->expressions.count, ctx);
    if (!d || !channels || !expressions) {
        PB_FREE_EACH(ctx, d, channels, expressions);
        return NULL;
    }
    *d = (pb_deducer){outline, domains, channels, expressions, .scale = 1, .gap = {0, 1}};
    d->trial = d->scratch[0] = d->scratch[1] = pb_interval_unknown();
    for (size_t i = 0; i < outline->channel_count; i++) {
        channels[i].domain = pb_interval_unknown();
        pb_interval_set(&channels[i].domain, &domains[i]);
    }
    init_expressions(d);
    return d;
}

void pb_deducer_free(pb_deducer *d, pb_context *ctx)
{
    if (!d)
        return;
    for (size_t i = 0; i < d->outline->channel_count; i++) {
        channel_state *state = &d->channels[i];
        empty_channel(state);
        pb_free(state->values.items, ctx);
        fmpz_clear(&state->last);
        fmpz_clear(&state->scale);
        pb_interval_clear(&state->domain);
    }
    for (size_t e = 0; e < d->outline->expressions.count; e++) {
        pb_interval_clear(&d->expressions[e].value);
        pb_interval_clear(&d->expressions[e].sum);
        pb_interval_clear(&d->expressions[e].term);
    }
    pb_interval_clear(&d->trial);
    pb_interval_clear(&d->scratch[0]);
    pb_interval_clear(&d->scratch[1]);
    fmpz_clear(&d->scale);
    fmpq_clear(&d->gap);
    PB_FREE_EACH(ctx, d->channels, d->expressions, d);
}
