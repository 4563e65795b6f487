#include "judge/watchdog.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems declare it

static void wake_up(int number)
{
    (void)number;
}

/* Out of the terminal's reach and deaf to signals, the watchdog outlives whatever ends its parent.
 */
static void detach(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    struct sigaction action = {.sa_handler = wake_up};
    sigaction(SIGCHLD, &action, NULL);
    setpgid(0, 0);
    /* Shrinking a crash would otherwise dump hundreds of cores. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

static int start(pid_t *child, char *const *command, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    int error = posix_spawn_file_actions_init(&actions);
    if (error || (error = posix_spawnattr_init(&attributes)))
        return error;
    for (int i = 0; i < 3 && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    if (!error)
        error = posix_spawnp(child, command[0], &actions, &attributes, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Until the child ends or the parent speaks. The child is not reaped, so its id stays ours. */
static void await(pid_t child, int line)
{
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGCHLD);
    for (;;) {
        siginfo_t ended = {0};
        fd_set parent;
        FD_ZERO(&parent);
        FD_SET(line, &parent);
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid ||
            pselect(line + 1, &parent, NULL, NULL, NULL, &others) > 0)
            return;
    }
}

static pid_t parent_of(pid_t process)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%ld/stat", (long)process);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    /* "id (name) state parent", where the name may hold anything. */
    const char *name_end = strrchr(line, ')');
    size_t skipped = strlen(") S ");
    return name_end && strlen(name_end) > skipped ? (pid_t)strtol(name_end + skipped, NULL, 10) : 0;
}

/* Those that left the run's process group have become the watchdog's own children. */
static bool kill_adopted(void)
{
    DIR *processes = opendir("/proc");
    bool killed = false;
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 1 && parent_of(process) == getpid() && kill(process, SIGKILL) == 0)
            killed = true;
    }
    if (processes)
        closedir(processes);
    return killed;
}

static int end_run(pid_t child)
{
    int status = 0;
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (reaped > 0)
            continue;
        if (!kill_adopted())
            break;
        waitpid(-1, NULL, 0);
    }
    return status;
}

_Noreturn void pb_watchdog_run(char *const *command, const int streams[3], int line)
{
    detach();
    /* pselect takes only low numbers. A run gets a standard input of its own. */
    line = dup2(line, STDIN_FILENO);
    for (char order; read(line, &order, 1) == 1;) {
        if (order != PB_WATCHDOG_START)
            continue;
        pid_t child = 0;
        pb_watchdog_reply reply = {.error = start(&child, command, streams)};
        if (!reply.error && child > 1) {
            await(child, line);
            reply.status = end_run(child);
        }
        if (write(line, &reply, sizeof reply) != sizeof reply)
            break;
    }
    _exit(0);
}
