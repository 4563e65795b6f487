#include "judge/inputs/style.h"

#include "judge/inputs/doubles.h"

enum { MODEST_HEIGHT = 2, FEW_VALUES = 3, NEAR_PART = 1000 };

static const pb_outline_channel *channel_of(const pb_stylist *stylist, const pb_style_wish *wish)
{
    return &stylist->space->outline.channels[wish->channel];
}

/* With this one; 0 if that is unknown. */
static size_t count_remaining(const pb_style_wish *wish)
{
    return wish->length - PB_MIN(wish->length, wish->index);
}

void pb_style_clamp(fmpz_t value, const fmpz_t low, const fmpz_t high)
{
    if (fmpz_cmp(value, high) > 0)
        fmpz_set(value, high);
    if (fmpz_cmp(value, low) < 0)
        fmpz_set(value, low);
}

/* How far from its smallest value a range is used: about span^(growth / PB_FULL_GROWTH). */
static void find_reach(fmpz_t reach, const pb_style_wish *wish, unsigned growth)
{
    fmpz_sub(reach, &wish->high, &wish->low);
    uint64_t exponent = fmpz_bits(reach) * growth;
    fmpz_set_ui(reach, PB_FULL_GROWTH + exponent % PB_FULL_GROWTH);
    fmpz_mul_2exp(reach, reach, exponent / PB_FULL_GROWTH);
    fmpz_fdiv_q_ui(reach, reach, PB_FULL_GROWTH);
    fmpz_add_ui(reach, reach, growth / 128 + (wish->ordering ? wish->length : 0));
    if (wish->follows_input)
        fmpz_add(reach, reach, wish->largest);
}

static void find_window(fmpz_t low, fmpz_t high, const pb_style_wish *wish, const fmpz_t reach)
{
    fmpz_zero(high);
    pb_style_clamp(high, &wish->low, &wish->high);
    fmpz_sub(low, high, reach);
    fmpz_add(high, high, reach);
    pb_style_clamp(low, &wish->low, &wish->high);
    pb_style_clamp(high, &wish->low, &wish->high);
}

/* The part of the range that the growth allows. Decimals grow in their digits instead. */
static void find_grown_window(fmpz_t low, fmpz_t high, const pb_style_wish *wish, unsigned growth)
{
    if (wish->places || growth == PB_FULL_GROWTH) {
        fmpz_set(low, &wish->low);
        fmpz_set(high, &wish->high);
        return;
    }
    fmpz_t reach;
    fmpz_init(reach);
    find_reach(reach, wish, growth);
    find_window(low, high, wish, reach);
    fmpz_clear(reach);
}

static bool is_raised(const pb_style_aim *aim, const pb_style_wish *wish)
{
    size_t channel = wish->channel;
    return aim && (channel == aim->channel ||
                   (aim->raises_earlier && channel < aim->channel && !wish->follows_input));
}

/* The end of the window on the side where the range reaches further. Where a `require` may have
 * ruled that out, a value below it, and most likely near it. */
static void go_far(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish, const fmpz_t low,
                   const fmpz_t high, bool is_exact)
{
    fmpz_sub(value, high, low);
    flint_bitcnt_t bits = fmpz_bits(value);
    fmpz_fdiv_q_2exp(value, value, is_exact ? bits : 1 + pb_random_below(&stylist->random, bits));
    pb_random_between(value, &stylist->random, &(fmpz){0}, value);
    if (fmpz_cmpabs(&wish->low, &wish->high) > 0)
        fmpz_add(value, low, value);
    else
        fmpz_sub(value, high, value);
}

static void drop_digits(fmpz_t value, const pb_style_wish *wish, unsigned growth)
{
    int kept = 1 + (int)((uint64_t)wish->places * growth / PB_FULL_GROWTH);
    if (kept >= wish->places)
        return;
    fmpz_t unit, rounded;
    fmpz_init_set_ui(unit, 10);
    fmpz_init(rounded);
    fmpz_pow_ui(unit, unit, (ulong)(wish->places - kept));
    fmpz_fdiv_q(rounded, value, unit);
    fmpz_mul(rounded, rounded, unit);
    if (fmpz_cmp(rounded, &wish->low) >= 0)
        fmpz_set(value, rounded);
    fmpz_clear(unit);
    fmpz_clear(rounded);
}

/* A step from the value before that leaves those after it about as much room each. */
static void step_on(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish, const fmpz_t from,
                    const fmpz_t to)
{
    slong direction = fmpz_cmp(from, to) > 0 ? -1 : 1;
    size_t sharers = wish->length ? PB_MAX(count_remaining(wish), 1) : 4;
    bool must_move = wish->ordering == PB_DISTINCT;
    fmpz start = 0, room = 0;
    fmpz_set(&start, from);
    if (wish->previous && direction * fmpz_cmp(wish->previous, from) >= 0)
        fmpz_add_si(&start, wish->previous, must_move * direction);
    fmpz_sub(&room, to, &start);
    fmpz_mul_si(&room, &room, direction);
    fmpz_sub_ui(&room, &room, must_move * (sharers - 1));
    if (fmpz_sgn(&room) < 0)
        fmpz_zero(&room);
    fmpz_mul_2exp(&room, &room, 1);
    fmpz_add_ui(&room, &room, pb_random_below(&stylist->random, sharers + 1));
    fmpz_fdiv_q_ui(&room, &room, sharers + 1);
    pb_random_between(value, &stylist->random, &(fmpz){0}, &room);
    fmpz_mul_si(value, value, direction);
    fmpz_add(value, value, &start);
    fmpz_clear(&start);
    fmpz_clear(&room);
}

/* Changes `low`. */
static void scatter(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish, fmpz_t low,
                    const fmpz_t high)
{
    /* A lone number is likely to be a size, so it leans to the top of its window. */
    if (channel_of(stylist, wish)->is_lone && !wish->places && !wish->follows_input &&
        fmpz_sgn(low) >= 0 && pb_stylist_one_in(stylist, 2))
        pb_random_between(low, &stylist->random, low, high);
    pb_random_between(value, &stylist->random, low, high);
}

/* The window has `span` values, or more than can be counted. False if that will not do. */
static bool follow_pattern(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish,
                           pb_style_kind kind, const fmpz_t low, const fmpz_t high)
{
    uint64_t key = stylist->styles[wish->channel].graph.key;
    fmpz_sub(value, high, low);
    bool is_countable = fmpz_bits(value) < 62;
    uint64_t span = is_countable ? fmpz_get_ui(value) + 1 : UINT64_MAX;
    if (kind == PB_STYLE_FEW) {
        pb_random few = {key + pb_random_below(&stylist->random, 2 + key % (FEW_VALUES - 1))};
        pb_random_between(value, &few, low, high);
    } else if (kind == PB_STYLE_CYCLIC) {
        fmpz_add_ui(value, low, (wish->index + !channel_of(stylist, wish)->is_letter) % span);
    } else if (kind == PB_STYLE_SHUFFLED && is_countable) {
        fmpz_add_ui(value, low, pb_permute(key, wish->index % span, span));
    } else if (kind == PB_STYLE_SPARSE && count_remaining(wish) && span > 1) {
        uint64_t rare = 1 + key % PB_MIN(span - 1, FEW_VALUES);
        uint64_t rank = wish->position < wish->count ? pb_permute(key, wish->position, wish->count)
                                                     : pb_permute(key, wish->index, wish->length);
        uint64_t common = channel_of(stylist, wish)->is_letter ? span - rare : 1;
        if (rank < rare)
            fmpz_sub_ui(value, high, rank);
        else
            fmpz_add_ui(value, low, pb_random_below(&stylist->random, common));
    } else {
        return false;
    }
    return true;
}

/* What is left of a style for values that must differ, or keep to one direction. */
static pb_style_kind adapt(pb_style_kind kind, const pb_style_wish *wish, int trend)
{
    bool is_corner = kind <= PB_STYLE_HIGHEST;
    if (wish->ordering == PB_INCREASING || (trend && kind != PB_STYLE_CONSTANT))
        return is_corner ? kind : trend < 0 ? PB_STYLE_FALLING : PB_STYLE_RISING;
    if (wish->ordering != PB_DISTINCT || is_corner || kind == PB_STYLE_RISING ||
        kind == PB_STYLE_FALLING || kind == PB_STYLE_CYCLIC)
        return kind;
    return PB_STYLE_SHUFFLED;
}

/* Within the window, whose ends it may change. */
static void follow(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish, pb_style style,
                   fmpz_t low, fmpz_t high)
{
    size_t passed = wish->ordering == PB_DISTINCT ? wish->index : 0;
    switch (style.kind) {
    case PB_STYLE_LOWEST:
        fmpz_add_ui(value, &wish->low, passed);
        return;
    case PB_STYLE_HIGHEST:
        if (stylist->design.slack && channel_of(stylist, wish)->is_lone)
            passed = pb_random_below(&stylist->random, stylist->design.slack + 1);
        fmpz_sub_ui(value, high, passed);
        return;
    case PB_STYLE_COMMON:
        if (!stylist->has_common)
            fmpz_set(&stylist->common, high);
        stylist->has_common = true;
        fmpz_set(value, &stylist->common);
        return;
    case PB_STYLE_EXTREME:
        fmpz_set(value, pb_stylist_one_in(stylist, 2) ? low : high);
        return;
    case PB_STYLE_NEAR_TOP:
        fmpz_sub(value, low, high);
        fmpz_fdiv_q_ui(value, value, NEAR_PART);
        fmpz_add(low, high, value);
        break;
    case PB_STYLE_RISING:
        step_on(value, stylist, wish, low, high);
        return;
    case PB_STYLE_FALLING:
        step_on(value, stylist, wish, high, low);
        return;
    case PB_STYLE_CONSTANT:
        if (!wish->previous)
            break;
        fmpz_set(value, wish->previous);
        return;
    default:
        if (follow_pattern(value, stylist, wish, style.kind, low, high))
            return;
    }
    scatter(value, stylist, wish, low, high);
    drop_digits(value, wish, style.growth);
}

/* Lines of as many pairs as a tree has edges are taken for one, whatever the model requires. */
static bool find_end(uint64_t *vertex, const pb_stylist *stylist, const pb_style_wish *wish)
{
    const pb_outline_channel *channel = channel_of(stylist, wish);
    const pb_style *style =
        &stylist->styles[channel->edge.is_first ? wish->channel : channel->edge.partner];
    bool is_tree = channel->is_one_each && wish->length + 1 == wish->vertices;
    if (!is_tree && !style->makes_graphs)
        return false;
    pb_graph graph = style->graph;
    graph.vertices = wish->vertices;
    if (is_tree)
        graph.extra = PB_EXTRA_SCATTERED;
    else if (stylist->space->outline.is_partial && !stylist->design.setbacks && !graph.direction)
        graph.direction = PB_EDGES_DOWN;
    uint64_t ends[2];
    pb_graph_edge(ends, &graph, wish->index, wish->length);
    *vertex = ends[!channel->edge.is_first];
    return true;
}

static bool find_parent(uint64_t *vertex, const pb_stylist *stylist, const pb_style_wish *wish)
{
    const pb_style *style = &stylist->styles[wish->channel];
    pb_graph graph = style->graph;
    graph.vertices = wish->vertices;
    bool is_guess = wish->role == PB_ROLE_PARENT;
    graph.labels = is_guess ? PB_MAX(graph.labels, PB_LABELS_ROOTED) : PB_LABELS_IN_ORDER;
    /* A parent of 0 marks the root. */
    graph.is_planted = is_guess && fmpz_is_zero(wish->first_vertex);
    *vertex = wish->role == PB_ROLE_LATER_PARENT
                  ? wish->length - pb_graph_parent(&graph, count_remaining(wish))
                  : pb_graph_parent(&graph, wish->index + 1);
    return style->makes_graphs || (!is_guess && stylist->design.kind == PB_DESIGN_SHAPED);
}

static void keep_middle(fmpz_t low, fmpz_t high)
{
    fmpz third = 0;
    fmpz_sub(&third, high, low);
    fmpz_fdiv_q_ui(&third, &third, 3);
    fmpz_add(low, low, &third);
    fmpz_sub(high, high, &third);
    fmpz_clear(&third);
}

static bool is_aimed_at(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish)
{
    const pb_style_aim *aim = stylist->aim;
    if (!aim || !aim->exact || channel_of(stylist, wish)->is_letter || !is_raised(aim, wish) ||
        (wish->position > 0 && pb_stylist_one_in(stylist, 2)))
        return false;
    fmpz_set_ui(value, 10);
    fmpz_pow_ui(value, value, (ulong)wish->places);
    fmpz_mul(value, value, fmpq_numref(aim->exact));
    fmpz_fdiv_q(value, value, fmpq_denref(aim->exact));
    return true;
}

void pb_stylist_propose(fmpz_t value, pb_stylist *stylist, const pb_style_wish *wish)
{
    bool spans_rows = wish->count && stylist->styles[wish->channel].kind == PB_STYLE_SPARSE;
    if ((spans_rows ? wish->position : wish->index) == 0)
        stylist->styles[wish->channel].graph.key = pb_random_word(&stylist->random);
    uint64_t vertex;
    if (wish->role && count_remaining(wish) &&
        (wish->role == PB_ROLE_END ? find_end : find_parent)(&vertex, stylist, wish)) {
        fmpz_add_ui(value, wish->first_vertex, vertex);
        return;
    }
    if (is_aimed_at(value, stylist, wish))
        return;
    const pb_outline_channel *channel = channel_of(stylist, wish);
    const pb_style_aim *aim = stylist->aim;
    pb_style style = stylist->styles[wish->channel];
    if (wish->is_double && style.kind > PB_STYLE_HIGHEST &&
        pb_propose_double(value, &stylist->random, &wish->low, &wish->high))
        return;
    bool is_size = !wish->places && !channel->is_letter, is_first = wish->position == 0;
    bool is_lone = is_size && is_first && !wish->length && !wish->follows_input;
    bool is_high = is_size && is_raised(aim, wish) && !aim->exact;
    bool is_modest = style.kind == PB_STYLE_MODEST;
    fmpz low = 0, high = 0;
    if (is_high || (is_modest && is_lone))
        find_window(&low, &high, wish, is_high ? &aim->height : &(fmpz){MODEST_HEIGHT});
    else
        find_grown_window(&low, &high, wish, style.growth);
    /* A climb can tell what a step costs only if the values that follow its size keep in step. */
    if (aim && !aim->exact && !is_high && is_modest && channel->is_lone && wish->follows_input)
        keep_middle(&low, &high);
    style.kind = adapt(style.kind, wish, channel->trend);
    if (is_high ? is_lone || (is_modest && is_first) : is_modest && is_lone)
        go_far(value, stylist, wish, &low, &high, is_modest);
    else
        follow(value, stylist, wish, style, &low, &high);
    fmpz_clear(&low);
    fmpz_clear(&high);
}
