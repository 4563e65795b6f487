/* Runs a command, and then prints its wall seconds and peak bytes on standard error.
 *
 * A child's peak memory counts what it had before exec, so its parent has to be this small. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, SIGNALLED = 128 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: measure COMMAND...\n", stderr);
        return CANNOT_RUN;
    }
    double started = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(arguments[1], arguments + 1);
        perror(arguments[1]);
        _exit(CANNOT_RUN);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return CANNOT_RUN;
    }
    fprintf(stderr, "%.6f %ld\n", now() - started, usage.ru_maxrss * 1024);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}
