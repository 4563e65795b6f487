/* One case of a model: its input is read, its chain explored, and its output block run. */
#ifndef PB_MODEL_RUN_H
#define PB_MODEL_RUN_H

#include "chain/explore.h"
#include "chain/query.h"
#include "model/run/machine.h"

typedef struct {
    const pb_program *program;
    size_t number;      /* of the case, from 1 */
    pb_machine prelude; /* halted at the first draw or choice, with its registers frozen */
    pb_bytes start;
    pb_exploration exploration;
    bool explored;
} pb_run;

/* The run lives until the visitor returns. */
typedef bool pb_run_visitor(void *data, pb_run *run, pb_context *ctx);

/* Reads each case and visits it, if there is a visitor. What is left over after the last case is an
 * error, which for a model of one case comes before the visit. */
bool pb_read_cases(const pb_program *program, pb_reader *reader, pb_run_visitor *visit, void *data,
                   pb_context *ctx);

/* The value that a top-level variable has at the first draw, or PB_UNSET. */
pb_value pb_run_variable(const pb_run *run, const char *name);

bool pb_run_explore(pb_run *run, pb_context *ctx);

/* Makes each query the next quantity of the printout's source. */
typedef struct {
    bool (*ask)(void *self, const pb_query *query, pb_context *ctx);
    void *self;
} pb_asker;

/* A run that is not explored asks nothing, and takes its queries to be the source's quantities in
 * turn. That is how a built-in's own solver answers them. */
bool pb_run_output(pb_printout *printout, const pb_run *run, pb_asker asker, pb_context *ctx);

/* report.c. Turns the machine's complaint, if it has one, into the context's failure, with a run of
 * draws that reaches `state` unless that is PB_NO_STATE. Returns false. */
bool pb_report_fault(const pb_machine *m, const pb_run *run, pb_state state);

/* Likewise for the fault that exploration has met. */
bool pb_report_faulty_state(const pb_run *run, pb_context *ctx);

/* growth.c. Adds to the failure of an exploration which variable makes its states many. */
void pb_explain_growth(const pb_run *run, pb_context *ctx);

/* survey.c. Appends a register's variable, or what kind of value it holds for which line. */
void pb_describe_register(pb_text *out, const pb_program *program, pb_register reg);

#endif
