/* What a run's states are made of: which registers, kept by which code, with how many values. */
#ifndef PB_MODEL_SURVEY_H
#define PB_MODEL_SURVEY_H

#include "model/run/run.h"

typedef struct {
    size_t values;    /* that no register of the same identity had before */
    size_t last_news; /* the position in the sample of the last new one */
} pb_spread;

typedef struct {
    size_t size;        /* of the sample */
    pb_spread *spreads; /* by register */
    pb_machine machine; /* holds each register's last value */
} pb_survey;

/* Samples up to `most` of the states found so far, evenly. The survey must be cleared even if this
 * fails. */
bool pb_survey_init(pb_survey *survey, const pb_run *run, size_t most, pb_context *ctx);
void pb_survey_clear(pb_survey *survey, pb_context *ctx);

/* Equal for the registers of one variable or value, whose function may be written out twice. */
uint64_t pb_register_identity(const pb_program *program, pb_register reg);

/* The code that needs the register's value after a draw. */
pb_span pb_keeping_span(const pb_program *program, pb_register reg);

#endif
