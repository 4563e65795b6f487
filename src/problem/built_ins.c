#include "problem/built_ins.h"

#include "built_ins/sources.h"

static const char DUEL[] = {
#include "problem/duel.inc"
};

static const char FRENZY[] = {
#include "problem/frenzy.inc"
};

static const char RACE[] = {
#include "problem/race.inc"
};

/* An unchecked input may hold any integer; one too long for a word is outside every range. */
static int64_t as_parameter(pb_value value)
{
    return pb_is_small(value) ? pb_small_of(value) : INT64_MIN;
}

static int64_t parameter(const pb_run *run, const char *name)
{
    return as_parameter(pb_run_variable(run, name));
}

static bool open_duel(pb_built_in_case *opened, const pb_run *run, pb_context *ctx)
{
    pb_duel duel = {parameter(run, "max1"), parameter(run, "hp1"), parameter(run, "max2"),
                    parameter(run, "hp2")};
    opened->quantities = 1;
    opened->may_never_end = duel.max1 == 0 && duel.max2 == 0 && duel.hp1 > 0 && duel.hp2 > 0;
    return pb_duel_source(&opened->source, &duel, ctx);
}

static bool open_frenzy(pb_built_in_case *opened, const pb_run *run, pb_context *ctx)
{
    const pb_object *attack = pb_object_of(pb_run_variable(run, "attack"));
    const pb_object *health = pb_object_of(pb_run_variable(run, "health"));
    pb_frenzy frenzy = {.count = attack->count};
    for (size_t i = 0; i < PB_MIN(frenzy.count, PB_FRENZY_MAX_MINIONS); i++) {
        frenzy.attack[i] = as_parameter(attack->items[i]);
        frenzy.health[i] = as_parameter(health->items[i]);
    }
    opened->quantities = frenzy.count;
    return pb_frenzy_source(&opened->source, &frenzy, ctx);
}

static bool open_race(pb_built_in_case *opened, const pb_run *run, pb_context *ctx)
{
    pb_race race = {parameter(run, "W"), parameter(run, "x"), parameter(run, "y"),
                    parameter(run, "A"), parameter(run, "B")};
    opened->quantities = 1;
    return pb_race_source(&opened->source, &race, ctx);
}

const pb_built_in pb_built_ins[] = {
    {"duel", DUEL, "the law of each fighter's last round, with misses in closed form", "hp1 > 0",
     NULL, open_duel},
    {"frenzy", FRENZY, "a layer of states for each turn, with equal minions merged", "alive[i]",
     "i", open_frenzy},
    {"race", RACE, "the law of each player's finishing time, with no pairs of squares", "x >= W",
     NULL, open_race},
    {0},
};
