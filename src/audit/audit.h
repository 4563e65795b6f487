/* Measures the floating-point error of a problem's answers over many inputs: in each float type, or
 * as a solution prints them. */
#ifndef PB_AUDIT_AUDIT_H
#define PB_AUDIT_AUDIT_H

#include "audit/blame.h"
#include "audit/trials.h"
#include "judge/property.h"

typedef struct {
    const pb_problem *problem;
    pb_solve_options solving;

    /* Sets the form in which answers are judged from the problem's own. */
    void (*choose_form)(pb_form *form, const pb_form *own, const void *data);
    const void *form_data;

    const pb_input *given; /* with none, inputs are generated */
    size_t given_count;
    pb_generator_options generating;
    pb_property_effort effort; /* a given input has the context's limits to itself */

    pb_solution *solution; /* NULL to measure the float types */
    double search_seconds;
    void (*on_rejection)(void); /* there is now a verdict that a timeout must not cost; or NULL */
} pb_audit_options;

/* One method over all inputs. What a search has found is left out of the medians. */
typedef struct {
    bool applies;
    size_t answers;
    pb_errors worst, median; /* each measure on its own */
    pb_counts counts;
    const pb_record *worst_input;
} pb_summary;

typedef struct {
    PB_VECTOR(pb_record *) records;
    const pb_program *program; /* the problem's, for its text and the names in its input */
    bool has_solver;           /* gives the answers */
    bool has_solution;
    size_t left_out; /* generated inputs without an answer or beyond the budget, and no stand-in */
    bool stopped_early;   /* because the solution kept passing its time limit */
    bool ran_out_of_time; /* after an output was rejected */
    pb_text sizes;        /* as pb_sizes_describe has them */
    size_t search_tries;  /* the inputs that were run in the search */

    const pb_record *blamed; /* whose worst answer in binary64 the blame is about; or NULL */
    pb_blame blame;
    bool is_untraced; /* the trace has passed a limit */

    /* Set by pb_summarize_audit. */
    const pb_form *form; /* of the first input with an answer */
    size_t by_provenance[PB_SEARCHED + 1], answers, near_ties;
    size_t rejected, unanswered; /* inputs; the second are among the first, and lack numbers */
    pb_print_format format;
    pb_summary summaries[PB_AUDIT_METHODS];
    size_t telling_item; /* of the input: the one that explains the errors best; or SIZE_MAX */
} pb_audit;

static inline bool pb_audit_has_chains(const pb_audit *audit)
{
    return !audit->has_solution && !audit->has_solver;
}

/* The audit must be cleared even if this fails. */
bool pb_run_audit(pb_audit *audit, const pb_audit_options *options, pb_context *ctx);
void pb_audit_clear(pb_audit *audit, pb_context *ctx);

/* summary.c */
bool pb_summarize_audit(pb_audit *audit, pb_context *ctx);

/* What the errors are best plotted against: the telling item's magnitude, or else the transitions
 * of the chain, or else the input's size. */
double pb_telling_size(const pb_audit *audit, const pb_record *record);

/* Fills `worst` with the worst inputs of a method, the very worst first, and returns how many. */
size_t pb_find_worst_inputs(const pb_record **worst, size_t most, const pb_audit *audit,
                            pb_audit_method method);

/* Whether the solution's run failed, or its output lacks a number or the text around one. */
bool pb_is_unanswered(const pb_record *record);

/* Significant digits that are right, from a relative error; INT64_MAX if all are. */
int64_t pb_correct_digits(pb_figure relative);

/* False if a solution has never printed anything in the place of an answer. */
static inline bool pb_audit_has_figures(const pb_audit *audit)
{
    return !audit->has_solution || audit->summaries[PB_BY_SOLUTION].applies;
}

/* Whether a float can pass or fail at all. Fractions and residues are not for floats. */
bool pb_audit_has_verdicts(const pb_audit *audit);

#endif
