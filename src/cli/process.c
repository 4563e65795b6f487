#include "cli/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "number/libraries.h"

enum { DEFAULT_COLUMNS = 80 };
static const double QUIET_SECONDS = 1;
/* The library notices a timeout itself if it can, and may have more to say about it. */
static const double TIMEOUT_GRACE_SECONDS = 0.25;

/* Signal handlers and allocation hooks take no argument that could carry these. */
static atomic_bool progress_is_shown;
static char timeout_message[128];
static const char *failure_heading = "";
static pb_exit_status failure_status; /* 0 if each kind has its own */

void pb_report_failures_as(const char *heading, pb_exit_status status)
{
    failure_heading = heading;
    failure_status = status;
}

/* Safe in a signal handler, like the two functions below it. */
static bool write_all(int descriptor, const char *bytes, size_t count)
{
    while (count > 0) {
        ssize_t written = write(descriptor, bytes, count);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += PB_MAX(written, 0);
        count -= (size_t)PB_MAX(written, 0);
    }
    return true;
}

static void clear_progress(void)
{
    static const char erase_line[] = "\r\033[K";
    if (atomic_exchange(&progress_is_shown, false))
        write_all(STDERR_FILENO, erase_line, strlen(erase_line));
}

static _Noreturn void exit_at_limit(const char *message)
{
    clear_progress();
    write_all(STDERR_FILENO, failure_heading, strlen(failure_heading));
    write_all(STDERR_FILENO, message, strlen(message));
    _exit((int)(failure_status ? failure_status : PB_EXIT_LIMIT));
}

static void show_progress(void *data, const char *task, uint64_t done, uint64_t total)
{
    double seconds = pb_elapsed_seconds(data);
    if (seconds < QUIET_SECONDS)
        return;
    char line[200];
    if (total > 0)
        snprintf(line, sizeof line, "%s: %.0f%% (%.0f s)", task, 100 * (double)done / (double)total,
                 seconds);
    else
        snprintf(line, sizeof line, "%s: %.0f (%.0f s)", task, (double)done, seconds);
    /* A line that wraps could not be erased. */
    struct winsize window;
    bool has_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    progress_is_shown = true;
    fprintf(stderr, "\r%.*s\033[K", (has_width ? window.ws_col : DEFAULT_COLUMNS) - 1, line);
}

/* Dying of the signal itself lets a calling shell stop too. */
static void on_interrupt(int number)
{
    clear_progress();
    raise(number);
}

static void on_alarm(int number)
{
    (void)number;
    exit_at_limit(timeout_message);
}

/* Unlike ignoring the signal, this is not passed on to a solution. */
static void let_the_write_fail(int number)
{
    (void)number;
}

static void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void start_progress(pb_context *ctx)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    ctx->on_progress = show_progress;
    ctx->progress_data = ctx;
    if (signal(SIGINT, SIG_IGN) != SIG_IGN)
        handle(SIGINT, on_interrupt, SA_RESETHAND);
}

/* 0 stops the timer. */
static void set_timer(double seconds)
{
    time_t whole = (time_t)seconds;
    struct itimerval timer = {.it_value = {whole, (suseconds_t)((seconds - (double)whole) * 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void start_timer(double seconds)
{
    snprintf(timeout_message, sizeof timeout_message,
             "probity: no answer within the limit of %g s (--timeout raises it)\n", seconds);
    handle(SIGALRM, on_alarm, SA_RESETHAND);
    set_timer(seconds + TIMEOUT_GRACE_SECONDS);
}

/* GMP cannot go on after a failed allocation, and may not be jumped out of. */
static void *granted(void *block)
{
    if (!block)
        exit_at_limit("probity: the system refuses more memory, though --max-memory allows it\n");
    return block;
}

static void *allocate(size_t size)
{
    return granted(malloc(PB_MAX(size, 1)));
}

static void *allocate_zeroed(size_t count, size_t size)
{
    return granted(calloc(PB_MAX(count, 1), PB_MAX(size, 1)));
}

static void *reallocate(void *block, size_t size)
{
    return granted(realloc(block, PB_MAX(size, 1)));
}

static void *reallocate_for_gmp(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return reallocate(block, size);
}

void pb_supervise(pb_context *ctx)
{
    mp_set_memory_functions(allocate, reallocate_for_gmp, NULL);
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, free);
    handle(SIGXFSZ, let_the_write_fail, 0);
    start_progress(ctx);
    if (ctx->limits.seconds > 0)
        start_timer(ctx->limits.seconds);
}

void pb_relax_timeout(void)
{
    set_timer(0);
}

bool pb_print(const pb_text *text, pb_context *ctx)
{
    set_timer(0);
    clear_progress();
    return !text->failed &&
           (write_all(STDOUT_FILENO, pb_text_string(text), text->length) ||
            PB_FAIL(ctx, PB_BAD_CALL, "cannot write the output: %s", strerror(errno)));
}

void pb_print_note(const char *format, ...)
{
    clear_progress();
    va_list arguments;
    va_start(arguments, format);
    fputs("probity: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

pb_exit_status pb_conclude(pb_exit_status verdict, const pb_context *ctx)
{
    set_timer(0);
    clear_progress();
    pb_failure failure = ctx->failure;
    if (failure && failure_status) {
        fprintf(stderr, "%s%s\n", failure_heading, ctx->message);
        return failure_status;
    }
    switch (failure) {
    case PB_NO_FAILURE:
        return verdict;
    case PB_BAD_MODEL: /* the message starts with its place, as a compiler's does */
        fprintf(stderr, "%s\n", ctx->message);
        return PB_EXIT_WRONG_CALL;
    case PB_INTERNAL:
        pb_print_note("%s\nThis is a bug in probity. Please report it with the call and its input.",
                      ctx->message);
        return PB_EXIT_BUG;
    default:
        pb_print_note("%s", ctx->message);
        return pb_is_limit(failure) ? PB_EXIT_LIMIT : PB_EXIT_WRONG_CALL;
    }
}
