#include "base/machine.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_writer.h"
#include "support/testing.h"

static void put(const char *path, const char *text, pb_context *ctx)
{
    char folder[64];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    assert_ok(pb_write_file(path, text, strlen(text), ctx), ctx);
}

static uint64_t limit_of(const char *memberships, const char *root, pb_context *ctx)
{
    put("memberships", memberships, ctx);
    return pb_control_group_memory("memberships", root);
}

static void the_tightest_ancestor_counts(void **state)
{
    put("v2/user/memory.max", "5000\n", *state);
    put("v2/user/open/memory.max", "max\n", *state);
    put("v2/user/open/loose/memory.max", "9000\n", *state);
    put("v2/user/tight/memory.max", "3000\n", *state);
    assert_int_equal(limit_of("0::/user/open/loose\n", "v2", *state), 5000);
    assert_int_equal(limit_of("0::/user/tight\n", "v2", *state), 3000);
    assert_int_equal(limit_of("0::/system\n", "v2", *state), UINT64_MAX);
}

static void version_1_has_a_hierarchy_for_memory(void **state)
{
    put("v1/memory/memory.limit_in_bytes", "9223372036854771712\n", *state);
    put("v1/memory/job/memory.limit_in_bytes", "7000\n", *state);
    put("v1/memory/other/memory.limit_in_bytes", "10\n", *state);
    assert_int_equal(limit_of("5:cpu,cpuacct:/other\n4:memory:/job\n0::/other\n", "v1", *state),
                     7000);
}

/* There the group is the root of what is mounted, whatever its path on the host. */
static void a_container_has_its_limit_at_the_root(void **state)
{
    put("inside/memory.max", "2000\n", *state);
    assert_int_equal(limit_of("0::/\n", "inside", *state), 2000);
    assert_int_equal(limit_of("0::/docker/1f3a\n", "inside", *state), 2000);
    assert_int_equal(pb_control_group_memory("absent", "inside"), UINT64_MAX);
}

static uint64_t cores_of(const char *memberships, const char *root, pb_context *ctx)
{
    put("memberships", memberships, ctx);
    return pb_control_group_cores("memberships", root);
}

static void a_quota_of_time_is_rounded_up_to_cores(void **state)
{
    put("q2/open/cpu.max", "max 100000\n", *state);
    put("q2/pod/cpu.max", "250000 100000\n", *state);
    put("q2/pod/loose/cpu.max", "400000 50000\n", *state);
    put("q2/pod/sliver/cpu.max", "1000 100000\n", *state);
    assert_int_equal(cores_of("0::/open\n", "q2", *state), UINT64_MAX);
    assert_int_equal(cores_of("0::/pod/loose\n", "q2", *state), 3);
    assert_int_equal(cores_of("0::/pod/sliver\n", "q2", *state), 1);

    put("q1/cpu/cpu.cfs_quota_us", "-1\n", *state);
    put("q1/cpu/cpu.cfs_period_us", "100000\n", *state);
    put("q1/cpu/job/cpu.cfs_quota_us", "200000\n", *state);
    put("q1/cpu/job/cpu.cfs_period_us", "100000\n", *state);
    assert_int_equal(cores_of("3:cpuacct,cpu:/job\n", "q1", *state), 2);
    assert_int_equal(cores_of("4:cpuset:/job\n3:cpu,cpuacct:/\nbroken\n", "q1", *state),
                     UINT64_MAX);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    char folder[] = "machine_test.XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        context_test(the_tightest_ancestor_counts),
        context_test(version_1_has_a_hierarchy_for_memory),
        context_test(a_container_has_its_limit_at_the_root),
        context_test(a_quota_of_time_is_rounded_up_to_cores),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bool is_removed = chdir("..") == 0 && nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0;
    return is_removed ? failures : EXIT_FAILURE;
}
