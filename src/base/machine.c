#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t resource_limit(int resource)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return limit.rlim_cur;
}

static uint64_t address_space(void)
{
    return least(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA));
}

static uint64_t number_in_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return UINT64_MAX;
    char line[32];
    uint64_t number = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return number ? number : UINT64_MAX;
}

/* A limit on any ancestor of `group` applies too. */
static uint64_t group_limit(const char *root, const char *controller, char *group, const char *file)
{
    uint64_t limit = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char path[2 * PATH_MAX];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s%s/%s", root, controller, group, file);
        limit = least(limit, number_in_file(path));
    }
    return limit;
}

uint64_t pb_control_group_memory(const char *memberships, const char *root)
{
    FILE *groups = fopen(memberships, "r");
    if (!groups)
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            limit = least(limit, group_limit(root, "/memory", strchr(version_1 + 1, ':') + 1,
                                             "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            limit = least(limit, group_limit(root, "", line + 3, "memory.max"));
    }
    fclose(groups);
    return limit;
}

uint64_t pb_machine_memory(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    uint64_t memory = pages > 0 ? (uint64_t)pages * (uint64_t)page_size : UINT64_MAX;
    memory = least(memory, address_space());
    return least(memory, pb_control_group_memory("/proc/self/cgroup", "/sys/fs/cgroup"));
}

/* Besides its stack, a thread gets a heap from glibc, which is reserved 64 MiB at a time. Together
 * they may take half of the third that the default budget leaves. */
uint64_t pb_machine_room_for_threads(void)
{
    return address_space() / 6 / (PB_THREAD_STACK + (64 << 20));
}

unsigned pb_machine_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (unsigned)cores : 1;
}
