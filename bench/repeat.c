/* Starts a program COUNT times, one after another, on the text INPUT and with no output. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    if (count < 4) {
        fputs("usage: repeat COUNT INPUT PROGRAM...\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *input = tmpfile();
    if (!input || fputs(arguments[2], input) < 0 || fflush(input) != 0 ||
        dup2(fileno(input), STDIN_FILENO) < 0 || !freopen("/dev/null", "w", stdout)) {
        perror("repeat");
        return EXIT_FAILURE;
    }
    for (long left = strtol(arguments[1], NULL, 10); left > 0; left--) {
        pid_t child;
        int status;
        if (lseek(STDIN_FILENO, 0, SEEK_SET) != 0 ||
            posix_spawn(&child, arguments[3], NULL, NULL, arguments + 3, environ) != 0 ||
            waitpid(child, &status, 0) < 0 || status != 0) {
            fputs("repeat: a run has failed\n", stderr);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
