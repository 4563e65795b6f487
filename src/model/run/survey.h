/* What a run's states are made of: which registers, kept by which code, with how many values. */
#ifndef PB_MODEL_SURVEY_H
#define PB_MODEL_SURVEY_H

#include "model/run/run.h"

/* Of a number, or of all the numbers in an array. */
typedef struct {
    double low, high; /* of those that fit a word */
    size_t length;    /* the most cells, or words of a longer number, plus 1; 0 before any value */
} pb_extent;

typedef struct {
    size_t values;        /* that no register of the same identity had before */
    pb_extent early, all; /* in the first half of the sample, and in the whole */
} pb_spread;

typedef struct {
    size_t size;        /* of the sample */
    size_t classes;     /* of its states that differ only in ignored registers, if there are any */
    pb_spread *spreads; /* by register */
    pb_machine machine; /* holds each register's last value */
} pb_survey;

/* Samples up to `most` of the states found so far, evenly. `ignored` goes by register, or is NULL.
 * The survey must be cleared even if this fails. */
bool pb_survey_init(pb_survey *survey, const pb_run *run, size_t most, const bool *ignored,
                    pb_context *ctx);
void pb_survey_clear(pb_survey *survey, pb_context *ctx);

/* growth.c. Appends notes, each after a line end, on what makes the states many. Nothing is said to
 * grow if they are complete. */
void pb_note_states(pb_text *out, const pb_run *run, bool are_complete);

/* Equal for the registers of one variable or value, whose function may be written out twice. */
uint64_t pb_register_identity(const pb_program *program, pb_register reg);

/* The code that needs the register's value after a draw. */
pb_span pb_keeping_span(const pb_program *program, pb_register reg);

#endif
