/* libprobity: exact probabilities of discrete random processes, for C and C++.
 *
 * Make a handle, load a problem, give it an input, and ask for answers in any form. Build with
 * `pkg-config --cflags --libs probity`. No function prints, exits or installs a process-wide hook.
 *
 * One thread at a time may use a handle; separate handles need no locking.
 */
#ifndef PROBITY_H
#define PROBITY_H

#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct probity probity;

/* After any status but PROBITY_OK, results are unchanged and the handle is still usable. */
typedef enum {
    PROBITY_OK = 0,
    PROBITY_REJECTED = 1,  /* the verdict of a check is no */
    PROBITY_BAD_CALL = 2,  /* an argument or a file cannot be used */
    PROBITY_BAD_MODEL = 3, /* the model is malformed, meets an error, or has a wrong solver */
    PROBITY_BAD_INPUT = 4, /* the input is not one of the problem's */
    PROBITY_NO_ANSWER = 5, /* the answer does not exist, or not in this form */
    PROBITY_LIMIT = 6,     /* a limit was reached */
    PROBITY_CANCELLED = 7,
    PROBITY_BUG = 8 /* two computations contradict each other */
} probity_status;

/* The library's version, such as "1.2.3". */
const char *probity_version(void);

/* Returns NULL if there is no memory. Every function takes that for a PROBITY_BAD_CALL. */
probity *probity_new(void);
void probity_free(probity *handle);

/* Says why the last call's status was not PROBITY_OK. Otherwise it is empty, or a note such as that
 * the process may never end. Valid until the next call. */
const char *probity_message(const probity *handle);

/* Loads "duel", "frenzy", "race", or the model at a path with a '/' or a '.' in it. The input
 * starts empty. */
probity_status probity_load(probity *handle, const char *problem);

/* Loads a model from its text. Messages call it `name`. */
probity_status probity_load_text(probity *handle, const char *name, const char *model);

/* Copies the input. It is held to the problem's rules when an answer is first asked for. */
probity_status probity_set_input(probity *handle, const char *input);
probity_status probity_read_input(probity *handle, const char *path);

/* Answers are the computed values that the problem prints, numbered from 0 through all cases. The
 * first request in a form computes all of them in that form, and the handle keeps them. */
probity_status probity_answer_count(probity *handle, size_t *count);

/* Which case of the input, counting from 1, the answer belongs to. */
probity_status probity_answer_case(probity *handle, size_t answer, size_t *case_number);

/* In lowest terms. The caller has initialised `value`. */
probity_status probity_fraction(probity *handle, size_t answer, mpq_t value);

/* For any modulus of 2 or more. */
probity_status probity_residue(probity *handle, size_t answer, uint64_t modulus, uint64_t *value);

/* The nearest binary64. */
probity_status probity_double(probity *handle, size_t answer, double *value);

/* One answer as text. `form` is "fraction", "mod[:M]", "decimal[:N]", "significant:N",
 * "scientific:N", "double", or NULL for the problem's own. The text is the handle's, until it gets
 * a problem, input or option.
 */
probity_status probity_digits(probity *handle, size_t answer, const char *form, const char **text);

/* Likewise the whole output, as the problem's judge wants it. */
probity_status probity_output(probity *handle, const char *form, const char **text);

/* Computes the answers exactly, as residues and in binary64, each by a run of its own. Returns
 * PROBITY_REJECTED unless they agree. */
probity_status probity_verify(probity *handle);

/* Judges somebody's output, and returns PROBITY_REJECTED if it is wrong. A `form` replaces the
 * problem's form and tolerance. A `tolerance`, such as "1e-9", allows that absolute or relative
 * error, and must be below 1. Either may be NULL. */
probity_status probity_check(probity *handle, const char *output, const char *form,
                             const char *tolerance);

/* Each is named after the command's flag, which messages mention. Limits hold for each call, except
 * that kept answers count against the memory. */
typedef enum {
    PROBITY_MAX_STATES = 1,
    PROBITY_MAX_WORK = 2,       /* steps of a few nanoseconds */
    PROBITY_MAX_MEMORY = 3,     /* bytes */
    PROBITY_TIMEOUT = 4,        /* milliseconds; 0 for none */
    PROBITY_THREADS = 5,        /* 1..256 */
    PROBITY_GENERAL_ENGINE = 6, /* 1: run only the process, not a built-in's code or a solver */
    PROBITY_UNCHECKED = 7,      /* 1: do not hold the input to its ranges and requirements */
    PROBITY_SOLVER_ENGINE = 8   /* 1: run only the solver, and do not compare it with the process */
} probity_option;

probity_status probity_set_option(probity *handle, probity_option option, uint64_t value);

/* Called at most ten times a second, by one thread at a time but not always the caller's. `total`
 * is 0 if it is unknown. Of the handle's functions it may call only probity_cancel. */
typedef void probity_progress(void *data, const char *task, uint64_t done, uint64_t total);

/* NULL stops the reports. */
void probity_set_progress(probity *handle, probity_progress *report, void *data);

/* Makes the running computation, or else the next one, return PROBITY_CANCELLED. This alone is safe
 * from any thread and from a signal handler. */
void probity_cancel(probity *handle);

#ifdef __cplusplus
}
#endif

#endif
