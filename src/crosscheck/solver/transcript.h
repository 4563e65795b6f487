/* What one route prints for an input, with the values of its answers and not their digits. */
#ifndef PB_CROSSCHECK_SOLVER_TRANSCRIPT_H
#define PB_CROSSCHECK_SOLVER_TRANSCRIPT_H

#include "problem/problem.h"

/* How the answers are taken down. */
typedef enum {
    PB_AS_FRACTIONS,
    PB_AS_CHEAP_FRACTIONS, /* and like the next once they cost more than the case has so far */
    PB_AS_RESIDUES,        /* at a prime of 59 bits, with enclosures */
    PB_AS_ENCLOSURES,
} pb_transcription;

typedef struct {
    size_t offset; /* where in the text it stands */
    bool has_exact, has_residue;
    fmpq exact;
    fmpz residue;
    arb_struct ball;
} pb_transcribed_answer;

typedef struct {
    pb_text text; /* of all cases */
    size_t cases;
    PB_VECTOR(pb_transcribed_answer) answers;
    pb_transcription way; /* in which the last answer was taken down */
    pb_form_kind form;    /* the model's own */
    double claimed;
} pb_transcript;

/* The transcript must be cleared even if this fails. */
bool pb_transcribe(pb_transcript *transcript, const pb_problem *problem, pb_input input,
                   pb_solve_options options, pb_transcription way, pb_context *ctx);
void pb_transcript_clear(pb_transcript *transcript, pb_context *ctx);

/* Which plain integers are as good as an answer of the same value. */
typedef enum { PB_NO_PLAIN, PB_PLAIN_BITS, PB_ANY_PLAIN } pb_plain_rule;

/* Appends one line, without its end, on the first difference; nothing if there is none. */
void pb_transcripts_compare(pb_text *difference, const pb_transcript *process,
                            const pb_transcript *solver, pb_plain_rule rule);

#endif
