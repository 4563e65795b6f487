#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char MEMBERSHIPS[] = "/proc/self/cgroup", GROUPS[] = "/sys/fs/cgroup";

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

/* The number at `place`, from 0, in a file's first line. 0 for "max", -1 or no such file. */
static uint64_t number_in_file(const char *folder, const char *name, int place)
{
    char path[3 * PATH_MAX], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file);
    long long number = 0;
    for (int i = 0; rest && i <= place; i++)
        number = strtoll(rest, &rest, 10);
    fclose(file);
    return number > 0 ? (uint64_t)number : 0;
}

/* What one group's folder allows, in either version's files; 0 for no limit. */
typedef uint64_t limit_reader(const char *folder, bool is_version_1);

static uint64_t read_memory(const char *folder, bool is_version_1)
{
    return number_in_file(folder, is_version_1 ? "memory.limit_in_bytes" : "memory.max", 0);
}

/* A part of a core's time counts as a core. */
static uint64_t read_cores(const char *folder, bool is_version_1)
{
    uint64_t quota = number_in_file(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    uint64_t period = is_version_1 ? number_in_file(folder, "cpu.cfs_period_us", 0)
                                   : number_in_file(folder, "cpu.max", 1);
    return period ? (quota + period - 1) / period : 0;
}

static bool is_listed(const char *name, char *list)
{
    for (char *rest, *item = strtok_r(list, ",", &rest); item; item = strtok_r(NULL, ",", &rest))
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

/* A membership is "ID:CONTROLLERS:GROUP", with no controllers in version 2. A limit on any ancestor
 * of the group applies too. */
static uint64_t group_limit(const char *memberships, const char *root, const char *controller,
                            limit_reader *read_limit)
{
    FILE *groups = fopen(memberships, "r");
    if (!groups)
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        bool is_version_1 = *controllers;
        if (is_version_1 && !is_listed(controller, controllers))
            continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            char folder[2 * PATH_MAX];
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/%s%s", root, is_version_1 ? controller : "", group);
            uint64_t own = read_limit(folder, is_version_1);
            limit = own ? least(limit, own) : limit;
        }
    }
    fclose(groups);
    return limit;
}

uint64_t pb_control_group_memory(const char *memberships, const char *root)
{
    return group_limit(memberships, root, "memory", read_memory);
}

uint64_t pb_control_group_cores(const char *memberships, const char *root)
{
    return group_limit(memberships, root, "cpu", read_cores);
}

uint64_t pb_machine_memory(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    uint64_t memory = pages > 0 ? (uint64_t)pages * (uint64_t)page_size : UINT64_MAX;
    memory = least(memory, address_space());
    return least(memory, pb_control_group_memory(MEMBERSHIPS, GROUPS));
}

/* Besides its stack, a thread gets a heap from glibc, which is reserved 64 MiB at a time. Together
 * they may take half of the third that the default budget leaves. */
uint64_t pb_machine_room_for_threads(void)
{
    return address_space() / 6 / (PB_THREAD_STACK + (64 << 20));
}

unsigned pb_machine_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return cores > 0 ? (unsigned)least(cores, pb_control_group_cores(MEMBERSHIPS, GROUPS)) : 1;
}
