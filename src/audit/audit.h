/* Measures the floating-point error of a problem's answers over many inputs: in each float type, or
 * as a solution prints them. */
#ifndef PB_AUDIT_AUDIT_H
#define PB_AUDIT_AUDIT_H

#include "audit/trials.h"
#include "judge/inputs/generate.h"

typedef struct {
    const pb_problem *problem;
    pb_solve_options solving;

    /* Sets the form in which answers are judged from the problem's own. */
    void (*choose_form)(pb_form *form, const pb_form *own, const void *data);
    const void *form_data;

    const pb_input *given; /* with none, inputs are generated */
    size_t given_count;
    pb_generator_options generating;
    /* Steps for an input that is not given. A given one has the context's limits to itself. */
    uint64_t budget;

    pb_solution *solution; /* NULL to measure the float types */
    double search_seconds;
} pb_audit_options;

/* One way over all inputs. What a search has found is left out of the medians. */
typedef struct {
    bool applies;
    size_t answers;
    pb_errors worst, median; /* each measure on its own */
    pb_counts counts;
    const pb_record *worst_input;
} pb_summary;

typedef struct {
    PB_VECTOR(pb_record *) records;
    bool has_solution;
    size_t left_out; /* generated inputs without an answer or beyond the budget, and no stand-in */
    bool stopped_early;  /* because the solution kept passing its time limit */
    size_t search_tries; /* the inputs that were run in the search */

    /* Set by pb_summarize_audit. */
    const pb_form *form; /* of the first input with an answer */
    size_t by_provenance[PB_SEARCHED + 1], answers, near_ties;
    size_t rejected, unanswered; /* inputs; the second are among the first, and lack numbers */
    pb_print_format format;
    pb_summary summaries[PB_WAYS];
} pb_audit;

/* The audit must be cleared even if this fails. */
bool pb_run_audit(pb_audit *audit, const pb_audit_options *options, pb_context *ctx);
void pb_audit_clear(pb_audit *audit, pb_context *ctx);

/* summary.c */
bool pb_summarize_audit(pb_audit *audit, pb_context *ctx);

/* Fills `worst` with the worst inputs of a way, the very worst first, and returns how many. */
size_t pb_find_worst_inputs(const pb_record **worst, size_t most, const pb_audit *audit,
                            pb_way way);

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
