/* Handles at work in several threads at once. CI also runs this under ThreadSanitizer. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "probity.h"
#include "support/testing.h"

typedef struct {
    const char *problem, *input, *form, *expected;
    bool general_engine, agrees;
} job;

static void *run_job(void *data)
{
    job *j = data;
    probity *handle = probity_new();
    const char *text = "";
    j->agrees = !probity_load(handle, j->problem) && !probity_set_input(handle, j->input) &&
                !probity_set_option(handle, PROBITY_THREADS, 3) &&
                !probity_set_option(handle, PROBITY_GENERAL_ENGINE, j->general_engine) &&
                !probity_digits(handle, 0, j->form, &text) && strcmp(text, j->expected) == 0 &&
                !probity_verify(handle) && !probity_output(handle, "decimal:40", &text) &&
                !probity_check(handle, text, "double", "1e-30");
    probity_free(handle);
    return NULL;
}

static void test_separate_handles(void **state)
{
    (void)state;
    const char *board = "6  1 7  2 8  3 9  4 10  5 11  6 12";
    job jobs[] = {
        {"race", "100 1 1 10 10", NULL, "264077814", false, false},
        {"race", "100 1 1 10 10", NULL, "264077814", true, false},
        {"duel", "10 100 10 100", "mod", "45553307", false, false},
        {"duel", "10 100 10 100", "mod", "45553307", true, false},
        {"frenzy", board, "fraction", "254960209/648000000", false, false},
        {"frenzy", board, "fraction", "254960209/648000000", true, false},
    };
    pthread_t threads[PB_COUNT(jobs)];
    for (size_t i = 0; i < PB_COUNT(jobs); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    for (size_t i = 0; i < PB_COUNT(jobs); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < PB_COUNT(jobs); i++)
        assert_true(jobs[i].agrees);
}

typedef struct {
    probity *handle;
    atomic_bool working;
} long_job;

static void note_progress(void *data, const char *task, uint64_t done, uint64_t total)
{
    (void)task, (void)done, (void)total;
    ((long_job *)data)->working = true;
}

static void *cancel_once_working(void *data)
{
    long_job *j = data;
    while (!j->working)
        sched_yield();
    probity_cancel(j->handle);
    return NULL;
}

static void test_cancel_from_another_thread(void **state)
{
    (void)state;
    long_job j = {.handle = probity_new()};
    assert_false(probity_load(j.handle, "race") || probity_set_input(j.handle, "9999999 1 1 6 6") ||
                 probity_set_option(j.handle, PROBITY_GENERAL_ENGINE, 1));
    probity_set_progress(j.handle, note_progress, &j);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_once_working, &j), 0);
    probity_status status = probity_verify(j.handle);
    j.working = true;
    pthread_join(thread, NULL);
    probity_free(j.handle);
    assert_int_equal(status, PROBITY_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_separate_handles),
        cmocka_unit_test(test_cancel_from_another_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
