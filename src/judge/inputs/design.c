#include "judge/inputs/design.h"

enum {
    CORNERS = 3,
    EQUAL_GROWTH = PB_FULL_GROWTH / 4,
    SHRINKING_TRIES = 8,
    GROWTH_PER_TRY = 24,
};

/* A round of large inputs. Its start has the most telling ones, for a small count. */
static const pb_design_kind ROUND[] = {
    PB_DESIGN_SHAPED,     PB_DESIGN_MANY_CASES, PB_DESIGN_SHAPED,     PB_DESIGN_FOCUSED,
    PB_DESIGN_SHAPED,     PB_DESIGN_SHAPED,     PB_DESIGN_MANY_CASES, PB_DESIGN_SHAPED,
    PB_DESIGN_SHAPED,     PB_DESIGN_FOCUSED,    PB_DESIGN_SHAPED,     PB_DESIGN_SHAPED,
    PB_DESIGN_MANY_CASES, PB_DESIGN_FOCUSED,
};

static bool has_many_cases(pb_schedule schedule, const pb_input_space *space)
{
    return space->outline.cases != PB_NO_CHANNEL && !schedule.few_cases;
}

/* An input of many cases is full of small ones, so fewer small inputs are needed beside it. */
static size_t count_large(pb_schedule schedule, const pb_input_space *space)
{
    size_t rest = schedule.count - PB_MIN(schedule.count, CORNERS);
    size_t usual = has_many_cases(schedule, space) ? 13 : 11;
    if (schedule.small_first)
        return PB_MIN(rest / 8, usual);
    return rest <= 17 ? (rest * usual + 8) / 17 : usual + (rest - 17) / 10;
}

void pb_schedule_find_growing(size_t *first, size_t *end, pb_schedule schedule,
                              const pb_input_space *space)
{
    *first = schedule.small_first ? 1 : CORNERS;
    *end = schedule.count - count_large(schedule, space) - (schedule.small_first && schedule.count);
    *end = PB_MAX(*end, *first);
}

static pb_design large_design(pb_schedule schedule, const pb_input_space *space, size_t position)
{
    size_t earlier[PB_DESIGN_MANY_CASES + 1] = {0}, per_round[PB_DESIGN_MANY_CASES + 1] = {0},
                                          length = 0;
    pb_design_kind kinds[PB_COUNT(ROUND)];
    for (size_t i = 0; i < PB_COUNT(ROUND); i++)
        if (ROUND[i] != PB_DESIGN_MANY_CASES || has_many_cases(schedule, space))
            kinds[length++] = ROUND[i];
    for (size_t i = 0; i < length; i++) {
        per_round[kinds[i]]++;
        earlier[kinds[i]] += i < position % length;
    }
    pb_design_kind kind = kinds[position % length];
    size_t variant = position / length * per_round[kind] + earlier[kind];
    if (kind == PB_DESIGN_FOCUSED && variant >= space->foci.count)
        return (pb_design){PB_DESIGN_RANDOM, PB_FULL_GROWTH, .variant = SIZE_MAX};
    return (pb_design){kind, PB_FULL_GROWTH, .variant = variant};
}

/* It has the most cases too, if they can all be at their tops. */
static pb_design maximum(pb_schedule schedule, const pb_input_space *space)
{
    bool is_repeated =
        has_many_cases(schedule, space) && !space->outline.has_case_sums &&
        pb_input_space_sharers(space, &space->domains[space->outline.cases].high.num) == 1;
    return (pb_design){is_repeated ? PB_DESIGN_MANY_CASES : PB_DESIGN_MAXIMUM, PB_FULL_GROWTH,
                       .variant = is_repeated ? PB_CASES_AT_TOP : 0};
}

pb_design pb_design_first(pb_schedule schedule, const pb_input_space *space, size_t number)
{
    size_t first, end;
    pb_schedule_find_growing(&first, &end, schedule, space);
    if (number == 0)
        return (pb_design){.kind = PB_DESIGN_MINIMUM};
    if (number == (schedule.small_first ? schedule.count - 1 : 1))
        return maximum(schedule, space);
    if (number == (schedule.small_first ? schedule.count / 2 : 2))
        return (pb_design){PB_DESIGN_EQUAL, .growth = EQUAL_GROWTH};
    if (number >= end)
        return large_design(schedule, space, number - end);
    /* Most faults show on small inputs, and those are quick to solve. */
    size_t step = number + 1 - first, steps = end + 1 - first;
    size_t growth = PB_FULL_GROWTH * step / steps * step / steps;
    return (pb_design){PB_DESIGN_RANDOM,
                       (unsigned)PB_MAX(growth, schedule.small_first ? 0 : 64 * PB_MIN(step, 3)),
                       end - 1 - number, .is_generous = !schedule.small_first};
}

pb_design pb_design_stand_in(pb_design design, size_t try, pb_random *random)
{
    if (!pb_design_is_large(design))
        design.kind = PB_DESIGN_RANDOM;
    if (try <= PB_LIKE_TRIES)
        return design;
    try -= PB_LIKE_TRIES;
    design.is_generous = false;
    design.keeps_cases = design.kind == PB_DESIGN_MANY_CASES;
    for (size_t i = 0; i < try && i < SHRINKING_TRIES; i++)
        design.growth = design.growth * 3 / 4;
    if (try <= SHRINKING_TRIES)
        return design;
    /* The small inputs may be used up, and the large ones past a limit. */
    uint64_t growth = pb_random_below(random, PB_MIN(try * GROWTH_PER_TRY, PB_FULL_GROWTH) + 1);
    return (pb_design){PB_DESIGN_RANDOM, (unsigned)growth, .variant = SIZE_MAX};
}

/* Small inputs run out first, so each try is larger. A large input repeats only if it is little but
 * its sizes, and then those next to the top have their turn. */
pb_design pb_design_another(pb_design design, size_t try, pb_random *random)
{
    if (pb_design_is_large(design) && try <= 2) {
        design.slack = (unsigned)try - 1;
        return design;
    }
    size_t growth = pb_design_is_large(design)
                        ? PB_FULL_GROWTH / 2 + pb_random_below(random, PB_FULL_GROWTH)
                        : design.growth + 4 * try * try;
    return (pb_design){PB_DESIGN_RANDOM, (unsigned)PB_MIN(growth, PB_FULL_GROWTH), SIZE_MAX,
                       .is_generous = design.is_generous};
}
