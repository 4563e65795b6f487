/* Puts the values of a state into classes, so that endlessly many states fall into few.
 *
 * Each register has a rule. With the cap 8 and the modulus 2, the numbers -7..7 stay as they are,
 * 13 is in the class 9 + 2y with y = 2, and -8 in the class -8 - 2y. The variable y is then a
 * natural number. With the cap 0 the classes are 2y and 1 + 2y, for any integer y. */
#ifndef PB_ENDLESS_CLASSES_H
#define PB_ENDLESS_CLASSES_H

#include "endless/symbolic.h"

#define PB_UNCAPPED INT64_MAX

typedef struct {
    int64_t cap, modulus;
    bool is_pinned;     /* it must stay uncapped, so what flows into it must be too */
    bool is_fractional; /* on split paths, or a passenger: it need not hold integers */
    bool slides;        /* all such registers share one variable, and keep their differences */
    bool steers;        /* a branch of the process depends on it */
    unsigned raises, divisions;
} pb_class_rule;

/* A variable's new value, and pb_path_majorant of that. */
typedef struct {
    unsigned variable;
    bool has_atoms;
    pb_poly value, majorant;
} pb_assignment;

/* Two more registers follow the program's. While a `binomial` or `dice` is taken one trial at a
 * time, they hold the trials that are left and the total so far. */
enum { PB_TRIALS_LEFT, PB_TRIALS_TOTAL, PB_TRIAL_REGISTERS };

typedef struct {
    pb_symbolic symbolic;
    pb_value trials[PB_TRIAL_REGISTERS];
    size_t rule_count;
    pb_class_rule *rules, *wanted; /* by register: in force, and after the next revision */
    bool needs_revision;
    bool may_slide, could_slide; /* the second: two variables have been compared */
    int64_t steering_cap;        /* on split paths, for a register that steers and gets a cap */
    pb_register passenger;       /* see pb_classes_carry */

    pb_bytes key; /* of the state that was classified last */
    PB_VECTOR(pb_assignment) assignments;

    pb_keys seen;      /* on split paths: the values of uncapped registers */
    uint32_t *variety; /* by register: how many those are */
} pb_classes;

/* Where a run stands. */
typedef struct {
    uint32_t place;
    bool in_trials;
    /* Of a `chance` that varies: the range of its probability, from 1. Of the end: the last split,
     * since one set of facts could not say that either of two conditions ended a loop. */
    uint32_t band;
} pb_position;

/* The registers of a state at this instruction, if any. Outlines have states at draws, and chains
 * at each PLACE too. */
pb_list pb_held_at(const pb_program *program, uint32_t at, bool counts_places);

/* Sets `steers` in the rules of such registers. The rules go by register. */
bool pb_find_steering(pb_class_rule *rules, const pb_program *program, bool counts_places,
                      pb_context *ctx);

/* Whether a `prob`, or what follows `given`, reads the variable. */
bool pb_is_in_condition(const pb_program *program, pb_register reg);

/* On decided paths every register starts with the cap 0, and on split ones only those that steer
 * nothing. Clear it even if this fails. */
bool pb_classes_init(pb_classes *c, const pb_run *run, pb_path_mode mode, pb_context *ctx);
void pb_classes_clear(pb_classes *c);

/* For a finite chain that one variable makes large. Whatever steers or is in a condition keeps its
 * values from the start, and a need for a cap on the passenger, or for many classes of any
 * variable, is a PB_LIMIT_SIZE. */
bool pb_classes_carry(pb_classes *c, pb_register passenger);

/* Sets the key and the assignments for the machine's state. False without a failure or a blocked
 * path means that the rules need revision. */
bool pb_classify(pb_classes *c, pb_position position);

/* Loads a class into the machine, with its variables. */
bool pb_classes_load(pb_position *position, pb_classes *c, pb_key key);

/* Asks for rules under which the blocked path would go on. */
void pb_classes_unblock(pb_classes *c);

/* Asks for rules that show the values of these variables, if they have few. */
void pb_classes_sharpen(pb_classes *c, pb_poly variables);

/* Asks for a cap on the register with the most values. False if none has enough to be worth it. */
bool pb_classes_coarsen(pb_classes *c);

/* Puts the rules that were asked for in force, and forgets all variables. */
bool pb_classes_revise(pb_classes *c);

#endif
