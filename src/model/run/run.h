/* One case of a model: its input is read, its chain explored, and its output block run. */
#ifndef PB_MODEL_RUN_H
#define PB_MODEL_RUN_H

#include "chain/explore.h"
#include "chain/query.h"
#include "model/description.h"
#include "model/run/machine.h"

typedef struct pb_run {
    const pb_program *program;
    size_t number;            /* of the case, from 1 */
    pb_machine prelude;       /* halted at the first draw or choice, with its registers frozen */
    pb_arithmetic arithmetic; /* of the prelude: the null one */
    pb_bytes start;
    pb_exploration exploration;
    pb_lookout lookout;            /* for pb_run_explore */
    const struct pb_run *original; /* the model's own, if the program is a variant */
} pb_run;

/* The run lives until the visitor returns. */
typedef bool pb_run_visitor(void *data, pb_run *run, pb_context *ctx);

/* Reads each case and visits it, if there is a visitor. What is left over after the last case is an
 * error, which for a model of one case comes before the visit. */
bool pb_read_cases(const pb_program *program, pb_reader *reader, pb_run_visitor *visit, void *data,
                   pb_context *ctx);

/* The same, but each run goes only as far as the input does, and cannot be explored. */
bool pb_read_input_alone(const pb_program *program, pb_reader *reader, pb_run_visitor *visit,
                         void *data, pb_context *ctx);

/* Runs the prelude again on what it read, so that the machine has its scalars in its own
 * arithmetic. */
bool pb_repeat_prelude(pb_machine *m, const pb_run *run);

/* The value that a top-level variable has at the first draw, or PB_UNSET. */
pb_value pb_run_variable(const pb_run *run, const char *name);

bool pb_run_explore(pb_run *run, pb_context *ctx);

/* The same, but at a limit it does not look for the cause. */
bool pb_run_try_exploring(pb_run *run, pb_context *ctx);

/* Turns a query into a quantity of the printout's source, in one of three ways. */
typedef struct {
    /* For a run that is explored: makes the query the next quantity. */
    bool (*ask)(void *self, const pb_query *query, pb_context *ctx);
    /* For a source that needs no chain: finds the quantity that it has for the query. */
    bool (*match)(size_t *quantity, void *self, const pb_query_description *query, pb_context *ctx);
    /* For a source that has chains of its own, these two take the query at which the machine has
     * halted. The second adds its possible values, packed. */
    bool (*statistic)(pb_term *term, void *self, pb_machine *output, const pb_query_code *code);
    bool (*support)(pb_keys *values, void *self, pb_machine *output, const pb_query_code *code);
    void *self;
    bool adds_up; /* a probability may be asked in parts, which other queries share */
} pb_asker;

/* The form in which answers will be wanted. An output block that has no quantities to wait for is
 * then run in that form's arithmetic at once. The arithmetic's tables serve one case after another.
 */
typedef struct {
    const pb_form_override *override;
    pb_arithmetic arithmetic; /* all zeros at first; the caller clears it */
} pb_foresight;

/* The form that the model asks for. The caller has initialised it. False with no failure if it
 * rests on a query, or is at fault. */
bool pb_run_form(pb_form *form, const pb_run *run, pb_context *ctx);

/* `foresight` may be NULL. The printout borrows the run. */
bool pb_run_output(pb_printout *printout, const pb_run *run, pb_asker asker,
                   pb_foresight *foresight, pb_context *ctx);

/* report.c. Turns the machine's complaint, if it has one, into the context's failure, with a run of
 * draws that reaches `state` unless that is PB_NO_STATE. Returns false. */
bool pb_report_fault(const pb_machine *m, const pb_run *run, pb_state state);

/* Likewise for the fault that exploration has met. */
bool pb_report_faulty_state(const pb_run *run, pb_context *ctx);

/* What a message shows of the code: of a statement with a block, the head. */
pb_span pb_shown_span(const pb_node *node);

/* limits.c. To a failure at a limit these add the line and the cause: for a machine that has met
 * it, for an exploration, and for the work on the answers after the output block has run. */
void pb_locate_limit(const pb_machine *m);
void pb_explain_exploring(const pb_run *run, pb_context *ctx);
void pb_explain_solving(const pb_run *run, pb_context *ctx);

/* survey.c. Appends a register's variable, or what kind of value it holds for which line. */
void pb_describe_register(pb_text *out, const pb_program *program, pb_register reg);

#endif
