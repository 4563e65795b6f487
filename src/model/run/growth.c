/* Finds, in a sample of the states, the variable that makes them too many. */
#include "model/run/survey.h"

enum {
    SAMPLE = 2048,
    /* A trend needs the later half of the states to widen the extent by one part in so many. */
    TREND_SHARE = 32,
    LEAST_TREND = 16, /* a narrower extent may well be about to meet its bound */
    /* With fewer values, a variable that is not the widest is more likely a bounded counter. */
    LEAST_RUNNER_UP = 32,
};

typedef enum { STEADY, RISES, FALLS, LENGTHENS } trend;

static bool mentions(const pb_node *node, const pb_symbol *symbol)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (mentions(node->child[i], symbol))
            return true;
    return node && node->symbol == symbol;
}

/* States come breadth first, so the outcomes of one draw rise too; but they do not build up. */
static bool builds_on_itself(const pb_node *node, const pb_symbol *symbol)
{
    if (!node)
        return false;
    if (node->kind == PB_NODE_UPDATE)
        return pb_root_symbol(node->child[1]) == symbol;
    if (node->kind == PB_NODE_ASSIGN)
        return mentions(node->child[0], symbol) && mentions(node->child[1], symbol);
    for (size_t i = 0; i < node->count; i++)
        if (builds_on_itself(node->child[i], symbol))
            return true;
    return false;
}

static trend trend_of(const pb_survey *survey, pb_register reg)
{
    const pb_program *program = survey->machine.program;
    const pb_symbol *symbol = program->registers.items[reg].symbol;
    pb_extent early = survey->spreads[reg].early, all = survey->spreads[reg].all;
    if (!symbol || !early.length || !builds_on_itself(program->tree.process, symbol))
        return STEADY;
    double width = all.high - all.low;
    if (width >= LEAST_TREND && all.high - early.high > width / TREND_SHARE)
        return RISES;
    if (width >= LEAST_TREND && early.low - all.low > width / TREND_SHARE)
        return FALLS;
    bool lengthens = all.length - early.length > all.length / TREND_SHARE;
    return all.length >= LEAST_TREND && lengthens ? LENGTHENS : STEADY;
}

static bool counts_turns(const pb_register_info *info)
{
    return info->symbol ? info->symbol->read_only
                        : info->node->kind == PB_NODE_REPEAT || info->node->kind == PB_NODE_FOR;
}

static void describe(pb_text *note, const pb_survey *survey, pb_register reg, trend direction)
{
    const pb_program *program = survey->machine.program;
    pb_value last = survey->machine.registers[reg];
    pb_extent extent = survey->spreads[reg].all;
    bool moves = direction == RISES || direction == FALLS;
    pb_text_add(note, moves && pb_is_array(last) ? "an item of " : "");
    pb_describe_register(note, program, reg);
    if (moves)
        pb_text_format(note, " keeps %s: it has reached %.15g",
                       direction == RISES ? "growing" : "falling",
                       direction == RISES ? extent.high : extent.low);
    else if (direction == LENGTHENS && pb_is_array(last))
        pb_text_format(note, " keeps getting longer: it has reached %u items",
                       pb_object_of(last)->count);
    else
        pb_text_format(note, " %s %s",
                       direction == LENGTHENS ? "keeps getting longer: it has reached"
                                              : "takes the most values, such as",
                       pb_show(last).text);
}

static void add_note(pb_text *out, const pb_survey *survey, pb_register reg, trend direction)
{
    const pb_program *program = survey->machine.program;
    const pb_script *script = &program->tree.script;
    pb_span span = pb_keeping_span(program, reg);
    pb_text note = pb_text_empty(out->ctx);
    if (counts_turns(&program->registers.items[reg])) {
        pb_text_add(&note, "each turn of this loop needs states of its own");
    } else {
        describe(&note, survey, reg, direction);
        pb_text_format(&note, ", and line %zu keeps it in the state", pb_script_line(script, span));
    }
    pb_text_add(out, "\n");
    pb_script_annotate(out, script, span, "note", pb_text_string(&note));
    pb_text_clear(&note);
}

void pb_note_states(pb_text *out, const pb_run *run, bool are_complete)
{
    pb_survey survey;
    const pb_spread *spreads =
        pb_survey_init(&survey, run, SAMPLE, NULL, out->ctx) ? survey.spreads : NULL;
    pb_register count = spreads ? (pb_register)run->program->registers.count : 0, widest = 0;
    for (pb_register reg = 1; reg < count; reg++)
        if (spreads[reg].values > PB_MAX(1, spreads[widest].values))
            widest = reg;
    trend direction = widest && !are_complete ? trend_of(&survey, widest) : STEADY;
    if (widest)
        add_note(out, &survey, widest, direction);
    /* A bounded variable may have more values so far than the one that has no bound. */
    for (pb_register reg = 1; !are_complete && direction == STEADY && reg < count; reg++) {
        direction = spreads[reg].values >= LEAST_RUNNER_UP ? trend_of(&survey, reg) : STEADY;
        if (direction != STEADY)
            add_note(out, &survey, reg, direction);
    }
    pb_survey_clear(&survey, out->ctx);
}
