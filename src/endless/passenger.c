#include "endless/passenger.h"

#include "endless/classes.h"
#include "model/run/survey.h"

enum { SAMPLE = 16384, FEWEST_VALUES = 32, MANY_VALUES = 256, STATES_PER_CLASS = 6 };

static bool asks_for_mean(const pb_program *program)
{
    bool found = false;
    for (size_t i = 0; i < program->queries.count; i++)
        found |= pb_query_statistic(&program->queries.items[i]) != PB_PROBABILITY;
    return found;
}

/* Flags those that no condition reads, by register. The caller frees that; it may be NULL if there
 * are none. */
static bool *find_passengers(bool *has_any, const pb_program *program, pb_context *ctx)
{
    *has_any = false;
    if (!asks_for_mean(program))
        return NULL;
    pb_class_rule *rules = PB_NEW(pb_class_rule, program->registers.count, ctx);
    bool *flags = rules && pb_find_steering(rules, program, true, ctx)
                      ? PB_NEW(bool, program->registers.count, ctx)
                      : NULL;
    for (uint32_t at = 0; flags && at < program->end; at++) {
        pb_list live = pb_held_at(program, at, true);
        for (size_t k = 0; k < pb_list_count(program, live); k++) {
            pb_register reg = pb_list_items(program, live)[k];
            pb_variable_description held = pb_model_variable(program, reg);
            bool rides = !rules[reg].steers && !held.is_accumulator;
            flags[reg] = rides && !pb_is_in_condition(program, reg);
            *has_any |= rides && held.kind != PB_VARIABLE_NONE;
        }
    }
    pb_free(rules, ctx);
    return flags;
}

bool pb_has_passenger(bool *has, const pb_program *program, pb_context *ctx)
{
    pb_free(find_passengers(has, program, ctx), ctx);
    return !pb_failed(ctx);
}

static bool is_spreading(const pb_spread *s)
{
    bool widens =
        s->all.low < s->early.low || s->all.high > s->early.high || s->all.length > s->early.length;
    return s->values >= (widens ? FEWEST_VALUES : MANY_VALUES);
}

static pb_register choose(const pb_survey *survey, const bool *flags, const pb_program *program)
{
    pb_register best = 0;
    for (pb_register reg = 1; (size_t)reg < program->registers.count; reg++)
        if (flags[reg] && pb_model_variable(program, reg).kind != PB_VARIABLE_NONE &&
            survey->spreads[reg].values > survey->spreads[best].values)
            best = reg;
    bool pays =
        is_spreading(&survey->spreads[best]) && survey->size >= STATES_PER_CLASS * survey->classes;
    return pays ? best : 0;
}

bool pb_find_spreading_passenger(pb_register *found, const pb_run *run, pb_context *ctx)
{
    bool has_any, *flags = find_passengers(&has_any, run->program, ctx);
    *found = 0;
    if (has_any) {
        pb_survey survey;
        if (pb_survey_init(&survey, run, SAMPLE, flags, ctx))
            *found = choose(&survey, flags, run->program);
        pb_survey_clear(&survey, ctx);
    }
    pb_free(flags, ctx);
    return !pb_failed(ctx);
}
