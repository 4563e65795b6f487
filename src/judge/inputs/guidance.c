/* Brings what the outline knows to bear on the value that is wanted. */
#include "judge/inputs/picker.h"

enum { LEAST_SHARE = 3, WORK_BATCH = 1024 };

/* Unless that leaves nothing. */
static void cut(pb_style_wish *wish, const fmpz_t low, const fmpz_t high)
{
    if (fmpz_cmp(low, high) > 0 || fmpz_cmp(low, &wish->high) > 0 || fmpz_cmp(high, &wish->low) < 0)
        return;
    pb_style_clamp(&wish->low, low, high);
    pb_style_clamp(&wish->high, low, high);
}

static size_t evaluate_count(pb_picker *picker, pb_expression expression)
{
    int64_t count;
    bool is_known = pb_interval_integer(&count, pb_deducer_evaluate(picker->deducer, expression));
    return is_known && count > 0 ? (size_t)count : 0;
}

static bool has_use(const pb_picker *picker, uint32_t number, pb_expression_kind what)
{
    const pb_outline_channel *channel = &picker->outline->channels[number];
    for (size_t i = 0; i < channel->uses.count; i++)
        if (picker->outline->expressions.items[channel->uses.items[i].subject].kind == what)
            return true;
    return false;
}

static void begin_total(pb_picker_total *total, pb_picker *picker, const pb_style_wish *wish,
                        pb_expression_kind what, size_t count)
{
    total->count = has_use(picker, wish->channel, what) ? count : 0;
    if (!total->count)
        return;
    if (wish->places ||
        !pb_deducer_range(&total->least, &total->most, picker->deducer, wish->channel)) {
        fmpz_set(&total->least, &wish->low);
        fmpz_set(&total->most, &wish->high);
    }
    fmpz_mul_ui(&total->low, &total->least, count);
    fmpz_mul_ui(&total->high, &total->most, count);
    pb_deducer_narrow(&total->low, &total->high, picker->deducer, what, false);
    fmpz low = 0;
    fmpz_set(&low, &total->low);
    fmpz_set(&total->fair, &total->high);
    if (picker->outline->has_case_sums)
        pb_deducer_narrow(&low, &total->fair, picker->deducer, what, true);
    fmpz_mul_ui(&low, &total->least, count);
    fmpz_fdiv_q_ui(&total->mean, fmpz_equal(&low, &total->low) ? &total->fair : &(fmpz){0}, count);
    fmpz_clear(&low);
}

/* Twice the mean of what is left, less `end`: values between that and `end` have this mean. */
static void mirror_mean(fmpz_t result, const fmpz_t sum, size_t count, const fmpz_t end)
{
    fmpz_mul_2exp(result, sum, 1);
    fmpz_cdiv_q_ui(result, result, count);
    fmpz_sub(result, result, end);
}

/* `style` is NULL for a value from a tape. A pattern needs a range that stays as it is. */
static void keep_to_total(pb_style_wish *wish, const pb_picker_total *total, const pb_style *style)
{
    fmpz low = 0, high = 0;
    fmpz_set(&low, &total->low);
    fmpz_submul_ui(&low, &total->most, total->count - 1);
    fmpz_set(&high, &total->high);
    fmpz_submul_ui(&high, &total->least, total->count - 1);
    cut(wish, &low, &high);
    bool takes_share = style && !style->is_greedy;
    if (takes_share && style->kind >= PB_STYLE_CONSTANT && !fmpz_is_zero(&total->mean)) {
        cut(wish, &total->least, &total->mean);
    } else if (takes_share) {
        mirror_mean(&low, &total->low, total->count, &total->most);
        mirror_mean(&high, &total->fair, total->count, &total->least);
        cut(wish, &low, &high);
    }
    fmpz_clear(&low);
    fmpz_clear(&high);
}

/* A greedy size has the first case to itself. */
static void share_among_cases(pb_style_wish *wish, const pb_picker *picker, bool is_greedy)
{
    const pb_interval *domain = &picker->recipe->space->domains[wish->channel];
    if (picker->sharers == 1 || !domain->is_known || (is_greedy && picker->case_number == 1))
        return;
    fmpz high = 0;
    fmpz_sub(&high, &domain->high.num, &domain->low.num);
    fmpz_fdiv_q_ui(&high, &high, picker->sharers);
    if (fmpz_cmp_ui(&high, LEAST_SHARE) < 0)
        fmpz_set_ui(&high, LEAST_SHARE);
    fmpz_add(&high, &high, &domain->low.num);
    pb_style_clamp(&high, &wish->low, &wish->high);
    fmpz_swap(&wish->high, &high);
    fmpz_clear(&high);
}

static uint64_t count_between(const fmpz_t low, const fmpz_t high)
{
    fmpz span = 0;
    fmpz_sub(&span, high, low);
    bool fits = fmpz_sgn(&span) >= 0 && fmpz_cmp_ui(&span, PB_MOST_VERTICES) < 0;
    uint64_t count = fits ? fmpz_get_ui(&span) + 1 : 0;
    fmpz_clear(&span);
    return count;
}

static void find_vertices(pb_picker_channel *state, pb_picker *picker, const pb_outline_edge *edge)
{
    if (!edge->is_first)
        edge = &picker->outline->channels[edge->partner].edge;
    int64_t low, high;
    if (!pb_interval_integer(&low, pb_deducer_evaluate(picker->deducer, edge->low)) ||
        !pb_interval_integer(&high, pb_deducer_evaluate(picker->deducer, edge->high)))
        return;
    fmpz_set_si(&state->first_vertex, low);
    state->vertices = count_between(&low, &high);
    state->role = state->vertices ? PB_ROLE_END : PB_ROLE_NONE;
}

/* A list of parents shows in the range of its first value. */
static void find_role(pb_picker_channel *state, pb_picker *picker, const pb_style_wish *wish)
{
    const pb_outline_channel *channel = &picker->outline->channels[wish->channel];
    if (channel->edge.partner != PB_NO_CHANNEL) {
        find_vertices(state, picker, &channel->edge);
        return;
    }
    if (!channel->is_integer || channel->dimensions > 1 || wish->ordering || !wish->length)
        return;
    uint64_t choices = count_between(&wish->low, &wish->high);
    state->vertices = wish->length + 1;
    fmpz_set(&state->first_vertex, &wish->low);
    if (choices == 1 && (channel->follows_index || channel->is_one_each)) {
        state->role = PB_ROLE_EARLIER_PARENT;
    } else if (choices == wish->length && (channel->follows_index || channel->uses.count > 1)) {
        state->role = PB_ROLE_LATER_PARENT;
        fmpz_sub_ui(&state->first_vertex, &wish->low, 1);
    } else if (choices == state->vertices && channel->is_one_each) {
        state->role = PB_ROLE_PARENT;
    }
}

static void turn_to(pb_picker *picker, const pb_picker_request *request)
{
    const pb_style_wish *wish = &request->wish;
    pb_deducer_subject subject = {wish->channel, .places = wish->places};
    size_t count = request->index_count + (request->alphabet != NULL);
    subject.index_count = count <= PB_OUTLINE_INDICES ? count : 0;
    for (size_t i = 0; i < subject.index_count; i++)
        subject.indices[i] =
            i < request->index_count
                ? request->indices[i]
                : picker->outline->channels[wish->channel].first_letter + (int64_t)wish->index;
    pb_deducer_turn_to(picker->deducer, &subject);
}

static void keep_to_totals(pb_picker *picker, pb_style_wish *wish, const pb_style *style)
{
    const pb_outline_channel *channel = &picker->outline->channels[wish->channel];
    pb_picker_channel *state = &picker->channels[wish->channel];
    if (wish->position == 0)
        begin_total(&state->totals[0], picker, wish, PB_EXPRESSION_TOTAL, state->count);
    if (state->row_taken == 0)
        begin_total(&state->totals[1], picker, wish, PB_EXPRESSION_ROW_TOTAL, state->row_length);
    for (size_t i = 0; i < PB_COUNT(state->totals); i++)
        if (state->totals[i].count && !channel->is_letter)
            keep_to_total(wish, &state->totals[i], style);
}

void pb_picker_guide(pb_picker *picker, pb_picker_request *request, bool is_free)
{
    pb_style_wish *wish = &request->wish;
    const pb_outline_channel *channel = &picker->outline->channels[wish->channel];
    pb_picker_channel *state = &picker->channels[wish->channel];
    const pb_style *style = is_free ? &picker->recipe->stylist->styles[wish->channel] : NULL;
    bool is_greedy = style && style->is_greedy;
    turn_to(picker, request);
    if (wish->position == 0 && !channel->is_lone && !channel->is_ragged)
        state->count = evaluate_count(picker, channel->count);
    if (!state->total)
        wish->length = state->count;
    if (channel->uses.count && !channel->is_letter) {
        if (channel->is_lone && picker->case_number > 0)
            pb_deducer_look_ahead(picker->deducer);
        if (wish->position == 0)
            pb_deducer_narrow(&wish->low, &wish->high, picker->deducer, PB_EXPRESSION_VALUE, false);
        if (channel->is_lone && picker->outline->has_case_sums && picker->case_number > 0 &&
            is_free && !is_greedy)
            pb_deducer_narrow(&wish->low, &wish->high, picker->deducer, PB_EXPRESSION_VALUE, true);
    }
    if (wish->position == 0 && !channel->is_lone)
        find_role(state, picker, wish);
    if (channel->uses.count && !channel->is_lone)
        keep_to_totals(picker, wish, style);
    if (is_free && channel->is_size)
        share_among_cases(wish, picker, is_greedy);
    wish->count = state->count;
    wish->role = state->role;
    wish->first_vertex = &state->first_vertex;
    wish->vertices = state->vertices;
}

bool pb_picker_commit(pb_picker *picker, const pb_picker_request *request, const fmpz_t value,
                      pb_context *ctx)
{
    uint32_t number = request->wish.channel;
    for (size_t i = 0; i < PB_COUNT(picker->channels[number].totals); i++) {
        pb_picker_total *total = &picker->channels[number].totals[i];
        if (!total->count)
            continue;
        total->count--;
        fmpz_sub(&total->low, &total->low, value);
        fmpz_sub(&total->high, &total->high, value);
        fmpz_sub(&total->fair, &total->fair, value);
    }
    if (number == picker->outline->cases)
        picker->sharers = pb_input_space_sharers(picker->recipe->space, value);
    const fmpz code = request->alphabet ? request->alphabet->items[*value] : 0;
    return pb_deducer_note(picker->deducer, request->alphabet ? &code : value, ctx) &&
           (picker->tape->count % WORK_BATCH ||
            pb_spend(ctx, pb_deducer_take_work(picker->deducer)));
}
