/* A finite graph that stands for a chain without end. A *location* is a class of states. An *arc*
 * is a way from an outcome of its draw to the next location, with the new values of the variables.
 *
 * On decided paths each outcome has one arc, so the outline is a chain itself, and has the
 * process's own probabilities. On split paths an outcome has an arc for each way that the code may
 * go, with the guards of that way. Every run of the process then follows some arcs, but not the
 * reverse. */
#ifndef PB_ENDLESS_OUTLINE_H
#define PB_ENDLESS_OUTLINE_H

#include "chain/components.h"
#include "endless/classes.h"
#include "endless/question.h"

/* Items first .. first + count - 1 of one of the outline's lists. */
typedef struct {
    uint32_t first, count;
} pb_segment;

/* The first three locations are of the first three kinds. */
typedef enum {
    PB_AT_ENTRY, /* has one arc, to the start */
    PB_AT_DISCARD,
    PB_AT_FAULT,
    PB_AT_DRAW,
    PB_AT_END,
} pb_location_kind;

typedef struct {
    pb_location_kind kind;
    pb_variable_set variables;
    pb_segment outcomes, arcs;

    /* These two are for invariants.c to set. */
    bool is_impossible;
    pb_segment facts; /* of the guards: at least 0 whenever a run is here */
} pb_location;

/* An outcome's probability. Where a `chance` varies, the law of a draw is some mixture of that of
 * the first numbers and that of the second. */
typedef struct {
    pb_poly either[2];
} pb_odds;

typedef struct {
    uint32_t source, outcome, target;
    pb_segment guards, assignments, gains;
    bool is_impossible;
    bool fails_assertion;
} pb_arc;

typedef struct {
    uint32_t cell;
    pb_assignment amount;
} pb_arc_gain;

/* One way in which the question at hand can be evaluated at an ending. */
typedef struct {
    uint32_t location;
    pb_segment guards; /* with the location's facts */
    pb_run_verdict verdict;
    pb_assignment value;
} pb_score;

typedef struct {
    const pb_run *run;
    pb_classes classes;
    size_t most_locations; /* on split paths, registers get caps until they are so few */
    bool is_built;

    pb_keys keys; /* by location */
    PB_VECTOR(pb_location) locations;
    PB_VECTOR(pb_odds) outcomes;
    PB_VECTOR(pb_arc) arcs;
    pb_poly_list guards;
    PB_VECTOR(pb_assignment) assignments;
    PB_VECTOR(pb_arc_gain) gains;
    PB_VECTOR(uint32_t) targets; /* by arc; an impossible one leads back to its source */

    /* For the question at hand. */
    PB_VECTOR(pb_score) scores;
    PB_VECTOR(pb_gain) factors;
    bool has_faulty_score; /* on split paths: a way that meets an error, and is not listed */
    size_t lasting_guards; /* those that are not its own */
} pb_outline;

/* Clear it even if this fails. It must not move. */
bool pb_outline_init(pb_outline *o, const pb_run *run, pb_path_mode mode, pb_context *ctx);
void pb_outline_clear(pb_outline *o);

/* For split paths, before it is built: a register keeps its values until there are more locations
 * than this, a floor is taken by classes, and each place is a location. Unless an arc has atoms,
 * fractional variables or odds that vary, the runs along arcs whose guards hold are then just those
 * of the process. */
void pb_outline_keep_exact(pb_outline *o, size_t most_locations);

/* Revises the rules until all paths get through. On decided paths an error of the model's is the
 * failure. The work limit is what stops a search that cannot succeed. */
bool pb_outline_build(pb_outline *o);

/* Sets the scores and factors, with paths of this mode. If `is_built` is false afterwards, the
 * question needs finer classes, and the outline has to be built and asked again. */
bool pb_outline_ask(pb_outline *o, const pb_open_question *question, pb_path_mode mode);

/* The new value of PB_REWARD after an arc, for the question at hand. */
pb_assignment pb_outline_reward(pb_outline *o, const pb_arc *arc);

/* Sets values[v] for each variable that the arc assigns. */
void pb_arc_values(pb_poly *values, const pb_outline *o, const pb_arc *arc);

/* Finds the location of a state that stands at a draw, or PB_NO_STATE, and sets values[v] for each
 * variable of that. */
bool pb_outline_locate(uint32_t *location, fmpq *values, pb_outline *o, pb_key state);

/* Of the locations, by the arcs that are possible. Clear them even if this fails. */
bool pb_outline_components(pb_components *components, pb_outline *o);

static inline pb_poly_table *pb_outline_polys(pb_outline *o)
{
    return &o->classes.symbolic.path.polys;
}

#endif
