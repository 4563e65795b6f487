/* Gives each channel the style that a design asks of it. After a setback the sizes of a large
 * design stay and the rest changes, since some other content may meet the requirement that is not
 * understood. */
#include "judge/inputs/style.h"

enum {
    SHAPE_KEEPING_SETBACKS = 8,
    TOP_KEEPING_SETBACKS = 16,
    TINY_GROWTH = PB_FULL_GROWTH / 5,
};

static const pb_style_kind PATTERNS[] = {
    PB_STYLE_SCATTERED, PB_STYLE_NEAR_TOP, PB_STYLE_RISING,   PB_STYLE_EXTREME,
    PB_STYLE_FALLING,   PB_STYLE_FEW,      PB_STYLE_CONSTANT, PB_STYLE_SPARSE,
};

bool pb_stylist_init(pb_stylist *stylist, const pb_input_space *space, pb_random random,
                     pb_context *ctx)
{
    *stylist = (pb_stylist){space, .random = random,
                            .styles = PB_NEW(pb_style, space->outline.channel_count, ctx)};
    return stylist->styles != NULL;
}

void pb_stylist_clear(pb_stylist *stylist, pb_context *ctx)
{
    pb_free(stylist->styles, ctx);
    fmpz_clear(&stylist->common);
}

static unsigned below(pb_stylist *stylist, unsigned count)
{
    return (unsigned)pb_random_below(&stylist->random, count);
}

static pb_style random_style(pb_stylist *stylist, const pb_outline_channel *channel,
                             unsigned growth)
{
    pb_style style = {PB_STYLE_SCATTERED, .growth = growth};
    if (pb_stylist_one_in(stylist, channel->is_lone ? 4 : 2))
        style.kind = channel->is_lone ? PB_STYLE_EXTREME
                                      : style.kind + below(stylist, PB_STYLE_KINDS - style.kind);
    /* Small dice on a long track test more than a track and dice of one size. */
    if (pb_stylist_one_in(stylist, 4))
        style.growth = below(stylist, growth + 1);
    bool may_be_large = channel->is_letter || (stylist->design.is_generous && !channel->is_size &&
                                               stylist->space->main_size != PB_NO_CHANNEL);
    if (may_be_large && pb_stylist_one_in(stylist, channel->is_lone ? 3 : 2))
        style.growth = PB_FULL_GROWTH;
    style.is_greedy = pb_stylist_one_in(stylist, 4);
    return style;
}

/* The numbers take turns at their tops, since all at once often make the answer trivial. One that
 * follows another is there less often, for the same reason. */
static pb_style shaped_number(pb_stylist *stylist, uint32_t number, size_t ordinal)
{
    const pb_input_space *space = stylist->space;
    pb_design design = stylist->design;
    bool follows = number % 2 == 0 && pb_model_item(space->program, number / 2).follows_input;
    pb_style top = {PB_STYLE_HIGHEST, design.growth, .pin = follows};
    pb_style any = {PB_STYLE_SCATTERED, .growth = design.growth};
    if (space->outline.channels[number].is_size)
        return !follows || design.variant % 2 == 0 ? top : any;
    /* The first is there with the shapes and patterns that lose least by it. */
    static const size_t offsets[] = {4, 0, 3};
    size_t turn =
        follows ? (design.variant + offsets[ordinal % 3]) % 5 : (design.variant + ordinal) % 3;
    if (turn == 0 && design.setbacks < 2)
        return top;
    if (turn == 2 && design.variant / 3 % 2)
        any.growth = below(stylist, design.growth / 2 + 1);
    else if (turn == 2 && !follows && space->main_size == PB_NO_CHANNEL)
        any.kind = PB_STYLE_NEAR_TOP;
    return any;
}

/* The patterns of neighbours are two apart, so that one at the bottom meets one at the top. */
static pb_style shaped_array(pb_stylist *stylist, const pb_outline_channel *channel, size_t ordinal)
{
    pb_design design = stylist->design;
    /* Mazes and the like have letters that must occur once. */
    if (channel->is_letter && design.setbacks % 4 == 2)
        return (pb_style){PB_STYLE_SPARSE, .growth = design.growth};
    if (design.setbacks >= 2)
        return design.setbacks % 2 ? random_style(stylist, channel, design.growth)
                                   : (pb_style){PB_STYLE_SCATTERED, .growth = design.growth};
    pb_style_kind kind = PATTERNS[(design.variant + 2 * ordinal) % PB_COUNT(PATTERNS)];
    if (kind == PB_STYLE_NEAR_TOP && (channel->is_letter || channel->is_one_each))
        kind = PB_STYLE_CYCLIC;
    return (pb_style){kind, design.growth, .is_greedy = kind == PB_STYLE_SPARSE};
}

static pb_style focused_style(pb_stylist *stylist, uint32_t number)
{
    const pb_outline_channel *channels = stylist->space->outline.channels;
    pb_style style = {PB_STYLE_SCATTERED, .growth = stylist->design.growth};
    bool is_about_number = channels[stylist->focus].is_lone && !channels[stylist->focus].is_size;
    if (number == stylist->focus)
        return (pb_style){PB_STYLE_HIGHEST, style.growth, channels[number].is_lone,
                          .is_greedy = true};
    if (channels[number].is_lone && stylist->design.setbacks < 2)
        style.kind = is_about_number ? PB_STYLE_MODEST : PB_STYLE_LOWEST;
    else if (channels[number].is_size)
        style.growth = below(stylist, style.growth + 1);
    return style;
}

static pb_style style_among_cases(pb_stylist *stylist, const pb_outline_channel *channel)
{
    pb_design design = stylist->design;
    size_t variant = design.variant % PB_CASES_VARIANTS;
    if (variant == PB_CASES_TINY)
        return random_style(stylist, channel,
                            below(stylist, design.growth * TINY_GROWTH / PB_FULL_GROWTH + 1));
    bool is_at_top = (channel->is_size && design.setbacks < TOP_KEEPING_SETBACKS) ||
                     (variant == PB_CASES_AT_TOP && !design.setbacks);
    pb_style style = is_at_top ? (pb_style){PB_STYLE_HIGHEST, .growth = design.growth}
                               : random_style(stylist, channel, design.growth);
    style.is_greedy = variant == PB_CASES_GREEDY;
    return style;
}

static pb_style style_of_cases(pb_stylist *stylist)
{
    pb_design design = stylist->design;
    if (design.kind != PB_DESIGN_MANY_CASES)
        return (pb_style){.kind = PB_STYLE_LOWEST};
    unsigned growth = design.keeps_cases ? PB_FULL_GROWTH : design.growth;
    return design.variant < PB_CASES_VARIANTS
               ? (pb_style){PB_STYLE_HIGHEST, .growth = growth}
               : (pb_style){PB_STYLE_SCATTERED, .growth = below(stylist, growth + 1)};
}

/* `ordinal` counts the channels of its sort before it. */
static pb_style style_of(pb_stylist *stylist, uint32_t number, size_t ordinal)
{
    const pb_outline_channel *channel = &stylist->space->outline.channels[number];
    pb_design design = stylist->design;
    if (number == stylist->space->outline.cases && pb_design_is_large(design))
        return style_of_cases(stylist);
    switch (design.kind) {
    case PB_DESIGN_MINIMUM:
        return (pb_style){.kind = PB_STYLE_LOWEST};
    case PB_DESIGN_EQUAL:
        return (pb_style){PB_STYLE_COMMON, .growth = design.growth};
    case PB_DESIGN_MODEST:
        return (pb_style){PB_STYLE_MODEST, .growth = design.growth};
    case PB_DESIGN_RANDOM:
        if (number == stylist->space->outline.cases)
            return random_style(stylist, channel,
                                PB_MIN(design.growth, PB_FULL_GROWTH - design.growth));
        /* Of so few inputs, none may be wasted on a size that happens to be tiny. */
        if (design.is_generous && number == stylist->space->main_size && !design.setbacks)
            return (pb_style){PB_STYLE_HIGHEST,
                              .growth = design.growth - below(stylist, design.growth / 4 + 1)};
        return random_style(stylist, channel, design.growth);
    case PB_DESIGN_FOCUSED:
        return focused_style(stylist, number);
    case PB_DESIGN_MANY_CASES:
        return style_among_cases(stylist, channel);
    default:
        if (design.kind == PB_DESIGN_MAXIMUM &&
            (design.setbacks < 2 || (channel->is_lone && design.setbacks % 4)))
            return (pb_style){PB_STYLE_HIGHEST, .growth = design.growth};
        return channel->is_lone ? shaped_number(stylist, number, ordinal)
                                : shaped_array(stylist, channel, ordinal);
    }
}

static bool is_required(const pb_outline_edge *edge, pb_graph_test test)
{
    return edge->tests >> test & 1;
}

/* A requirement that is not understood is likely to ask for a simple, connected graph without a
 * directed cycle, so that is tried first. */
static void deal_graph(pb_style *style, pb_stylist *stylist, const pb_outline_edge *edge)
{
    pb_design design = stylist->design;
    bool is_wary =
        stylist->space->outline.is_partial && (design.setbacks < 4 || design.setbacks % 2);
    bool is_shaped = design.kind == PB_DESIGN_SHAPED && design.setbacks < SHAPE_KEEPING_SETBACKS;
    pb_graph *graph = &style->graph;
    graph->shape = is_shaped ? design.variant % PB_TREE_SHAPES : below(stylist, PB_TREE_SHAPES);
    graph->labels = below(stylist, design.setbacks || edge->trend ? 3 : 2);
    /* A path is deep only for a search that starts at its end. */
    if (is_shaped && graph->shape == PB_TREE_PATH && !design.setbacks)
        graph->labels = design.variant == 0 ? PB_LABELS_ROOTED : PB_LABELS_SHUFFLED;
    graph->direction = design.setbacks ? below(stylist, PB_EDGE_DIRECTIONS) : PB_EDGES_EITHER_WAY;
    if (is_required(edge, PB_GRAPH_ACYCLIC))
        graph->direction = PB_EDGES_DOWN + below(stylist, 2);
    if (edge->trend)
        graph->direction = edge->trend > 0 ? PB_EDGES_RISING : PB_EDGES_FALLING;
    graph->extra = below(stylist, is_wary ? PB_EXTRA_ONLY : PB_EXTRA_KINDS);
    bool is_joined = is_required(edge, PB_GRAPH_TREE) || is_required(edge, PB_GRAPH_CONNECTED);
    bool is_plain =
        is_required(edge, PB_GRAPH_SIMPLE) || is_required(edge, PB_GRAPH_ACYCLIC) || edge->trend;
    if ((graph->extra == PB_EXTRA_ONLY && (is_joined || is_shaped)) ||
        (graph->extra == PB_EXTRA_ANY && is_plain))
        graph->extra = PB_EXTRA_SCATTERED;
    style->makes_graphs = edge->tests || is_wary ||
                          (design.kind >= PB_DESIGN_RANDOM && design.kind != PB_DESIGN_MAXIMUM &&
                           pb_stylist_one_in(stylist, 3));
}

/* Sizes that crowd each other take turns at the top, and then share. */
static void deal_pins(pb_stylist *stylist)
{
    const pb_input_space *space = stylist->space;
    pb_design design = stylist->design;
    const pb_channel_list *tops = &space->crowded_tops;
    if (design.kind == PB_DESIGN_RANDOM && design.variant < space->crowded_bottoms.count) {
        stylist->focus = space->crowded_bottoms.items[design.variant];
        stylist->styles[stylist->focus] = (pb_style){PB_STYLE_LOWEST, .pin = -1};
    }
    if (design.kind != PB_DESIGN_SHAPED || !tops->count)
        return;
    size_t turn = design.variant % (tops->count + 2);
    uint32_t last = tops->items[tops->count - 1];
    if (turn >= 1 && turn <= tops->count) {
        stylist->focus = tops->items[turn - 1];
        stylist->styles[stylist->focus] = (pb_style){PB_STYLE_HIGHEST, design.growth, .pin = 1};
    }
    for (uint32_t i = 0; turn > tops->count && space->outline.channels[last].is_size && i < last;
         i++)
        if (space->outline.channels[i].is_size)
            stylist->styles[i].growth = design.growth / 2 + below(stylist, design.growth / 4 + 1);
}

/* Two vertices that are named, such as a start and a goal, go to the ends of the path and the
 * broom.
 */
static void deal_far_vertices(pb_stylist *stylist, uint32_t edges)
{
    const pb_input_outline *outline = &stylist->space->outline;
    pb_graph *graph = &stylist->styles[edges].graph;
    uint32_t named[2], count = 0;
    for (uint32_t i = 0; i < outline->channel_count && count < 2; i++) {
        const pb_outline_channel *channel = &outline->channels[i];
        if (channel->is_lone && !channel->is_size && channel->counter != PB_NO_CHANNEL &&
            channel->counter == outline->channels[edges].counter)
            named[count++] = i;
    }
    bool is_broom = stylist->design.variant == PB_TREE_BROOM;
    if (count < 2 || (!is_broom && stylist->design.variant != PB_TREE_PATH))
        return;
    graph->labels = PB_LABELS_ROOTED;
    graph->keeps_last = true;
    stylist->styles[named[is_broom]] = (pb_style){.kind = PB_STYLE_LOWEST};
    stylist->styles[named[!is_broom]] = (pb_style){PB_STYLE_HIGHEST, .growth = PB_FULL_GROWTH};
}

void pb_stylist_deal(pb_stylist *stylist, pb_design design)
{
    const pb_input_outline *outline = &stylist->space->outline;
    if (pb_design_is_large(design) && design.setbacks >= TOP_KEEPING_SETBACKS)
        design.slack = (design.setbacks - TOP_KEEPING_SETBACKS) / 2 + 1;
    stylist->design = design;
    stylist->has_common = false;
    stylist->focus = design.kind == PB_DESIGN_FOCUSED ? stylist->space->foci.items[design.variant]
                                                      : PB_NO_CHANNEL;
    size_t ordinals[2] = {0, 0};
    for (uint32_t number = 0; number < outline->channel_count; number++) {
        const pb_outline_channel *channel = &outline->channels[number];
        /* What a function reads is not in the outline. */
        if (!channel->is_read && number / 2 >= pb_model_item_count(stylist->space->program))
            continue;
        pb_style *style = &stylist->styles[number];
        *style = style_of(stylist, number, ordinals[channel->is_lone]);
        ordinals[channel->is_lone] += channel->is_read && !channel->is_size &&
                                      !channel->edge.tests && number != outline->cases;
        if (channel->is_integer && !channel->is_lone)
            deal_graph(style, stylist, &channel->edge);
    }
    deal_pins(stylist);
    for (uint32_t number = 0; number < outline->channel_count; number++)
        if (design.kind == PB_DESIGN_SHAPED && !design.setbacks &&
            outline->channels[number].edge.is_first)
            deal_far_vertices(stylist, number);
    for (uint32_t number = 0; number < outline->channel_count; number++)
        if (stylist->styles[number].pin > 0 && (design.growth < PB_FULL_GROWTH || design.slack))
            stylist->styles[number].pin = 0;
}

void pb_stylist_begin_case(pb_stylist *stylist, uint32_t number)
{
    pb_design_kind kind = stylist->design.kind;
    if (number > 1 && (kind == PB_DESIGN_RANDOM || kind == PB_DESIGN_MANY_CASES))
        pb_stylist_deal(stylist, stylist->design);
}
