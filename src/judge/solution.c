#include "judge/solution.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "judge/watchdog.h"

enum { CHUNK_BYTES = 1 << 16, KEPT_ERROR_BYTES = 4096, COMMAND_WIDTH = 80 };
static const double CANCELLATION_SECONDS = 0.1;

/* The watchdog's ends come first, in the order of the standard streams. */
enum { INPUT, OUTPUT_END, ERRORS_END, WATCHDOG_END, OUTPUT, ERRORS, LINE, DESCRIPTORS };

/* The pipes serve every run: when the watchdog replies, nobody is left to write to them. */
struct pb_solution {
    pb_solution_options options;
    int descriptors[DESCRIPTORS];
    pid_t watchdog;
};

static bool refuse(const pb_solution *solution, const char *reason, pb_context *ctx)
{
    const char *name = solution->options.command[0];
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, name, strlen(name), COMMAND_WIDTH);
    pb_record_failure(ctx, PB_BAD_CALL, "cannot run '%s': %s", pb_text_string(&shown), reason);
    if (strchr(name, ' ') && access(name, F_OK) != 0)
        pb_extend_failure(ctx, "; no shell reads the command, so give its words apart");
    else if (!strchr(name, '/') && access(name, X_OK) == 0)
        pb_extend_failure(ctx, "; did you mean ./%s?", pb_text_string(&shown));
    pb_text_clear(&shown);
    return false;
}

/* Moves a descriptor clear of the standard streams, which the caller may have closed. */
static bool keep(int *place, int descriptor)
{
    if (descriptor < 0)
        return false;
    *place = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return *place >= 0;
}

static bool keep_pair(int *first, int *second, const int pair[2])
{
    bool kept = keep(first, pair[0]);
    return keep(second, pair[1]) && kept;
}

/* A file and not a pipe, as on a judge: solutions may seek in their input, or map it. */
static int open_input(void)
{
#ifdef MFD_CLOEXEC
    int in_memory = memfd_create("input", MFD_CLOEXEC);
    if (in_memory >= 0)
        return in_memory;
#endif
    FILE *file = tmpfile();
    int descriptor = file ? dup(fileno(file)) : -1;
    if (file)
        fclose(file);
    return descriptor;
}

static bool open_descriptors(int *d)
{
    int pair[2];
    return keep(&d[INPUT], open_input()) && pipe(pair) == 0 &&
           keep_pair(&d[OUTPUT], &d[OUTPUT_END], pair) && pipe(pair) == 0 &&
           keep_pair(&d[ERRORS], &d[ERRORS_END], pair) &&
           socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 &&
           keep_pair(&d[LINE], &d[WATCHDOG_END], pair) &&
           fcntl(d[OUTPUT], F_SETFL, O_NONBLOCK) == 0 && fcntl(d[ERRORS], F_SETFL, O_NONBLOCK) == 0;
}

pb_solution *pb_solution_open(const pb_solution_options *options, pb_context *ctx)
{
    pb_solution *solution = PB_NEW(pb_solution, 1, ctx);
    if (!solution)
        return NULL;
    solution->options = *options;
    int *d = solution->descriptors;
    for (int i = 0; i < DESCRIPTORS; i++)
        d[i] = -1;
    solution->watchdog = open_descriptors(d) ? fork() : -1;
    if (solution->watchdog == 0) {
        close(d[LINE]);
        pb_watchdog_run(options->command, d, d[WATCHDOG_END]);
    }
    if (solution->watchdog < 0) {
        refuse(solution, strerror(errno), ctx);
        pb_solution_close(solution, ctx);
        return NULL;
    }
    close(d[WATCHDOG_END]);
    d[WATCHDOG_END] = -1;
    return solution;
}

void pb_solution_close(pb_solution *solution, pb_context *ctx)
{
    if (!solution)
        return;
    /* Closing would not do: a later solution's watchdog has a copy of the line. */
    if (solution->watchdog > 0 && shutdown(solution->descriptors[LINE], SHUT_WR) == 0)
        while (waitpid(solution->watchdog, NULL, 0) < 0 && errno == EINTR)
            continue;
    for (int i = 0; i < DESCRIPTORS; i++)
        if (solution->descriptors[i] >= 0)
            close(solution->descriptors[i]);
    pb_free(solution, ctx);
}

void pb_solution_run_clear(pb_solution_run *run)
{
    pb_text_clear(&run->output);
    pb_text_clear(&run->errors);
}

static bool store_input(int file, pb_input input)
{
    for (size_t done = 0; done < input.length;) {
        ssize_t written = pwrite(file, input.bytes + done, input.length - done, (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)PB_MAX(written, 0);
    }
    return ftruncate(file, (off_t)input.length) == 0 && lseek(file, 0, SEEK_SET) == 0;
}

static bool tell(const pb_solution *solution, char order)
{
    return send(solution->descriptors[LINE], &order, 1, MSG_NOSIGNAL) == 1;
}

/* Reads one chunk, and says whether there was one. */
static bool collect(pb_solution_run *run, const pb_solution *solution, int stream)
{
    char chunk[CHUNK_BYTES];
    ssize_t count = read(solution->descriptors[stream], chunk, sizeof chunk);
    if (count <= 0)
        return false;
    if (stream == ERRORS) {
        pb_text_append(&run->errors, chunk, (size_t)count);
        pb_text_drop(&run->errors,
                     run->errors.length - PB_MIN(run->errors.length, KEPT_ERROR_BYTES));
        return true;
    }
    size_t room = solution->options.output_bytes - run->output.length;
    pb_text_append(&run->output, chunk, PB_MIN((size_t)count, room));
    if ((size_t)count > room && run->ending == PB_SOLUTION_FINISHED)
        run->ending = PB_SOLUTION_TOO_LONG;
    return true;
}

/* Collects what the run writes until the watchdog replies or the run must be stopped. */
static bool watch(pb_solution_run *run, const pb_solution *solution, pb_context *ctx)
{
    const int *d = solution->descriptors;
    double started = pb_elapsed_seconds(ctx);
    while (run->ending == PB_SOLUTION_FINISHED && pb_spend(ctx, 0)) {
        struct pollfd streams[] = {{.fd = d[OUTPUT], .events = POLLIN},
                                   {.fd = d[ERRORS], .events = POLLIN},
                                   {.fd = d[LINE], .events = POLLIN}};
        double wait = PB_MIN(solution->options.seconds - run->seconds, CANCELLATION_SECONDS);
        poll(streams, PB_COUNT(streams), 1 + (int)(1000 * wait));
        run->seconds = pb_elapsed_seconds(ctx) - started;
        if (streams[2].revents)
            return true;
        for (int i = 0; i < 2; i++)
            if (streams[i].revents)
                collect(run, solution, OUTPUT + i);
        if (run->seconds > solution->options.seconds)
            run->ending = PB_SOLUTION_TOO_SLOW;
    }
    return false;
}

static bool receive(pb_watchdog_reply *reply, const pb_solution *solution)
{
    ssize_t count;
    do
        count = recv(solution->descriptors[LINE], reply, sizeof *reply, MSG_WAITALL);
    while (count < 0 && errno == EINTR);
    return count == sizeof *reply;
}

bool pb_solution_execute(pb_solution_run *run, pb_solution *solution, pb_input input,
                         pb_context *ctx)
{
    enum { MOST_BUFFERED_CHUNKS = 1024 };
    pb_text_truncate(&run->output, 0);
    pb_text_truncate(&run->errors, 0);
    *run = (pb_solution_run){.output = run->output, .errors = run->errors};
    if (!store_input(solution->descriptors[INPUT], input) || !tell(solution, PB_WATCHDOG_START))
        return refuse(solution, strerror(errno), ctx);
    pb_watchdog_reply reply;
    bool ended = watch(run, solution, ctx);
    if ((!ended && !tell(solution, PB_WATCHDOG_STOP)) || !receive(&reply, solution))
        return refuse(solution, "the process that watches it is gone", ctx);
    if (reply.error)
        return refuse(solution, strerror(reply.error), ctx);
    for (int stream = OUTPUT; stream <= ERRORS; stream++)
        for (int i = 0; i < MOST_BUFFERED_CHUNKS && collect(run, solution, stream); i++)
            continue;
    if (run->ending == PB_SOLUTION_FINISHED && reply.status != 0) {
        run->ending = WIFSIGNALED(reply.status) ? PB_SOLUTION_KILLED : PB_SOLUTION_FAILED;
        run->code = WIFSIGNALED(reply.status) ? WTERMSIG(reply.status) : WEXITSTATUS(reply.status);
    }
    return !pb_failed(ctx);
}

void pb_solution_describe(pb_text *out, const pb_solution *solution, const pb_solution_run *run)
{
    switch (run->ending) {
    case PB_SOLUTION_FINISHED:
    case PB_SOLUTION_FAILED:
        pb_text_format(out, "exit status %d", run->code);
        break;
    case PB_SOLUTION_KILLED:
        pb_text_format(out, "killed by signal %d (%s)", run->code, strsignal(run->code));
        break;
    case PB_SOLUTION_TOO_SLOW:
        pb_text_format(out, "still running after %g s (--time-limit raises it)",
                       solution->options.seconds);
        break;
    case PB_SOLUTION_TOO_LONG:
        pb_text_format(out, "more than %s of output",
                       pb_describe_size((double)solution->options.output_bytes).text);
        break;
    }
}
