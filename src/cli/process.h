/* What belongs to the process and not to the library: its streams, signals and exit status. */
#ifndef PB_CLI_PROCESS_H
#define PB_CLI_PROCESS_H

#include "base/text.h"

typedef enum {
    PB_EXIT_DONE = 0,
    PB_EXIT_VERDICT_NO = 1,
    PB_EXIT_WRONG_CALL = 2,
    PB_EXIT_LIMIT = 3,
    PB_EXIT_BUG = 4,
    /* Under --protocol. */
    PB_EXIT_TESTLIB_FORMAT = 2,
    PB_EXIT_TESTLIB_FAIL = 3,
    PB_EXIT_KATTIS_YES = 42,
    PB_EXIT_KATTIS_NO = 43,
} pb_exit_status;

/* From now on every failure's message starts with `heading`, and its status is `status`. */
void pb_report_failures_as(const char *heading, pb_exit_status status);

/* Shows the context's progress on a terminal, enforces its timeout where nothing polls it, and
 * makes an allocation that fails inside GMP or FLINT an exit with PB_EXIT_LIMIT. */
void pb_supervise(pb_context *ctx);

/* For a command that has a result to lose. From now on only the library's own polling notices the
 * timeout. */
void pb_relax_timeout(void);

/* Writes a command's result to standard output. The timeout no longer applies, so that it cannot
 * cut the result short. Fails if the text has failed. */
bool pb_print(const pb_text *text, pb_context *ctx);

/* Writes "probity: " and a line to standard error. */
void pb_print_note(const char *format, ...) PB_PRINTF(1, 2);

/* Reports the context's failure, if any, and returns the status to exit with. */
pb_exit_status pb_conclude(pb_exit_status verdict, const pb_context *ctx);

#endif
