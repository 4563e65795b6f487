/* What an audit finds out about one input. */
#ifndef PB_AUDIT_RECORD_H
#define PB_AUDIT_RECORD_H

#include "audit/measure.h"
#include "judge/inputs/sample.h"
#include "judge/outputs/check.h"
#include "judge/solution.h"
#include "model/script.h"

/* The methods whose errors are measured: a row of the report each. */
typedef enum {
    PB_IN_BINARY32,
    PB_IN_BINARY64,
    PB_IN_X87_EXTENDED,
    PB_IN_BINARY128,
    /* Variants of binary64. */
    PB_BY_COMPLEMENT,
    PB_BY_SHORT_ITERATION,
    PB_BY_LONG_ITERATION,
    PB_BY_SUMMED_PIVOTS,
    /* A solution, and the two parts of its error. */
    PB_BY_SOLUTION,
    PB_BY_PRINTING,  /* the true value, in as many digits as the solution prints */
    PB_BY_COMPUTING, /* the nearest number that the solution would have printed as it did */
    PB_AUDIT_METHODS,
} pb_audit_method;

typedef struct {
    const char *key, *name;
    const char *description;
    pb_float_type_id type;
    bool has_bound;
} pb_audit_method_row;

extern const pb_audit_method_row pb_audit_methods[PB_AUDIT_METHODS];

enum { PB_NUMBER_SIZE = 64 };

typedef struct {
    size_t case_number, number; /* both from 1 */
    pb_span code;               /* that prints it */
    bool is_computed;           /* by the model's own arithmetic */
} pb_answer_place;

/* `answer` counts from 0. */
pb_answer_place pb_place_of_answer(const pb_case *solved, size_t answer);

typedef struct {
    size_t start, end; /* in the input's text */
} pb_case_bounds;

typedef struct {
    size_t failed;   /* answers that the form's judge would reject */
    size_t excused;  /* and those, not among them, that no double could get right */
    size_t unproved; /* answers whose bound does not show that they pass */
    size_t vanished; /* answers that came out as 0 and are not */
    size_t ruined;   /* answers without one correct digit */
    size_t not_finite;
    size_t underflowed; /* inputs */
    size_t unfinished;  /* inputs on which an iteration ran out of sweeps */
} pb_counts;

/* One method on one input. */
typedef struct {
    bool applies; /* a variant does not if it only repeats binary64 */
    PB_VECTOR(pb_errors) answers;
    pb_counts counts;

    /* The answer with the largest judged error, a failed one before any other. */
    pb_errors worst;
    pb_answer_place place;
    char expected[PB_NUMBER_SIZE], found[PB_NUMBER_SIZE];
} pb_trial;

/* A number that a solution has printed. */
typedef struct {
    pb_answer_place place;
    arb_struct value, truth;
    bool is_decimal, has_failed;
    slong places, digits; /* that it shows: after the point, and from its first that is not 0 */
} pb_reading;

/* An answer that binary64's error may carry across a rounding boundary. */
typedef struct {
    pb_answer_place place;
    pb_figure margin;
    char expected[PB_NUMBER_SIZE];
} pb_near_tie;

typedef enum { PB_GIVEN, PB_GENERATED, PB_STAND_IN, PB_SEARCHED } pb_provenance;

typedef struct {
    pb_context *owner; /* of its memory */
    pb_sample sample;
    const char *name; /* of a given input; borrowed */
    pb_provenance provenance;
    size_t test; /* of a generated input, as its candidate has it */

    pb_form form; /* of its first case */
    size_t answers, transitions;
    pb_trial trials[PB_AUDIT_METHODS];
    PB_VECTOR(pb_near_tie) near_ties;
    PB_VECTOR(pb_case_bounds) cases;
    double *magnitudes; /* by item of the input: its largest in the case with the worst error */

    /* The comparisons and floors that binary64 would decide wrongly, and the code of the first. */
    size_t strays;
    pb_span first_stray;

    /* With a solution. */
    PB_VECTOR(pb_reading) readings;
    pb_solution_ending ending;
    bool is_malformed; /* an answer is no number, or not in the notation asked for */
    pb_text complaint; /* empty if its output is accepted */
} pb_record;

pb_record *pb_record_new(pb_context *owner);
void pb_record_free(pb_record *record);

/* One answer, as a method has it. */
typedef struct {
    pb_answer_place place;
    const arb_struct *value, *truth;
    pb_errors errors;
    bool has_failed;
} pb_result;

/* Excuses a result that is lost to underflow. */
bool pb_record_result(pb_record *record, pb_audit_method method, pb_result *result,
                      const pb_form *form);

/* Notes the answer if the form compares digits and a boundary is within `reach` of its truth. A
 * reach that always includes one says nothing about the answer, and is ignored. */
bool pb_record_near_tie(pb_record *record, pb_answer_place place, const arb_t truth,
                        const mag_t reach, const pb_form *form);

/* Appends a file's name, or else the input on one line and in quotes. It is safe to show. */
void pb_show_input(pb_text *out, const pb_record *record, size_t width);

/* The same for an input of one case; otherwise that case's text, its number, and then the input. */
void pb_show_case(pb_text *out, const pb_record *record, pb_answer_place place, size_t width);

/* A trial that fails is worse than one that does not. */
bool pb_trial_is_worse(const pb_trial *one, const pb_trial *other);

#endif
