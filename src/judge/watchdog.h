/* The process that starts a solution's runs and cleans up after them. */
#ifndef PB_JUDGE_WATCHDOG_H
#define PB_JUDGE_WATCHDOG_H

/* What the watchdog is told, in one byte. It leaves when the line is closed. */
enum { PB_WATCHDOG_START = 'r', PB_WATCHDOG_STOP = 's' };

/* Its one reply to a start, sent when no process of the run is left. */
typedef struct {
    int error; /* an errno if the command could not be started, or 0 */
    int status;
} pb_watchdog_reply;

/* For a process just forked. `streams` are the standard input, output and error of every run. */
_Noreturn void pb_watchdog_run(char *const *command, const int streams[3], int line);

#endif
