#include <fenv.h>
#include <string.h>

#include "probity.h"
#include "support/testing.h"

static void expect(probity_status status, probity_status wanted, probity *handle, const char *part)
{
    if (status != wanted || !strstr(probity_message(handle), part))
        fail_msg("status %d, not %d with '%s': %s", status, wanted, part, probity_message(handle));
}

static void succeed(probity_status status, probity *handle)
{
    expect(status, PROBITY_OK, handle, "");
}

static void open_problem(probity *handle, const char *problem, const char *input)
{
    succeed(probity_load(handle, problem), handle);
    succeed(probity_set_input(handle, input), handle);
}

static void test_every_form(void **state)
{
    probity *handle = *state;
    open_problem(handle, "race", "6 3 2 5 4");
    mpq_t fraction;
    mpq_init(fraction);
    succeed(probity_fraction(handle, 0, fraction), handle);
    assert_int_equal(mpq_cmp_ui(fraction, 351, 400), 0);
    mpq_clear(fraction);

    uint64_t residue;
    succeed(probity_residue(handle, 0, 998244353, &residue), handle);
    assert_int_equal(residue, 82355160);
    const uint64_t largest_prime = UINT64_MAX - 58;
    succeed(probity_residue(handle, 0, largest_prime, &residue), handle);
    assert_int_equal((uint64_t)((unsigned __int128)residue * 400 % largest_prime), 351);

    double nearest;
    succeed(probity_double(handle, 0, &nearest), handle);
    assert_true(nearest == 351.0 / 400);

    const char *own, *rounded;
    succeed(probity_output(handle, NULL, &own), handle);
    succeed(probity_digits(handle, 0, "decimal:2", &rounded), handle);
    succeed(probity_verify(handle), handle);
    assert_string_equal(own, "82355160\n");
    assert_string_equal(rounded, "0.88");
}

static const char TWO_CASES[] = "\xEF\xBB\xBF"
                                "cases in 1..9\r\n"
                                "read sides in 1..9\r\n"
                                "var face = uniform(1, sides)\r\n"
                                "output { print \"p\", prob(face == 1), expect(face) }\r\n";

static void test_cases_and_answers_without_a_form(void **state)
{
    probity *handle = *state;
    succeed(probity_load_text(handle, "die", TWO_CASES), handle);
    succeed(probity_set_input(handle, "2  3 4"), handle);
    size_t count, case_number;
    succeed(probity_answer_count(handle, &count), handle);
    assert_int_equal(count, 4);
    succeed(probity_answer_case(handle, 2, &case_number), handle);
    assert_int_equal(case_number, 2);
    const char *text;
    succeed(probity_output(handle, NULL, &text), handle);
    assert_string_equal(text, "p 1/3 2\np 1/4 5/2\n");

    uint64_t residue = 77;
    expect(probity_residue(handle, 0, 9, &residue), PROBITY_NO_ANSWER, handle, "9");
    assert_int_equal(residue, 77);
    succeed(probity_residue(handle, 2, 9, &residue), handle);
    assert_int_equal(residue, 7);
    expect(probity_output(handle, "mod:9", &text), PROBITY_NO_ANSWER, handle, "9");
    expect(probity_residue(handle, 4, 9, &residue), PROBITY_BAD_CALL, handle, "no answer 4");
}

static void test_answers_are_numbered_after_any_form(void **state)
{
    probity *handle = *state;
    const char *const forms[] = {NULL, "fraction", "mod"};
    succeed(probity_load_text(handle, "die", TWO_CASES), handle);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        const char *text;
        size_t count, case_number;
        succeed(probity_set_input(handle, "2  3 4"), handle);
        succeed(probity_output(handle, forms[i], &text), handle);
        succeed(probity_answer_count(handle, &count), handle);
        assert_int_equal(count, 4);
        succeed(probity_answer_case(handle, 3, &case_number), handle);
        assert_int_equal(case_number, 2);
    }
}

static void test_check(void **state)
{
    probity *handle = *state;
    open_problem(handle, "duel", "1 2 1 2");
    succeed(probity_check(handle, "0.4074074074\n", NULL, NULL), handle);
    expect(probity_check(handle, "0.444444444", NULL, NULL), PROBITY_REJECTED, handle, "0.4074");
    succeed(probity_check(handle, "0.444444444", NULL, "0.04"), handle);
    succeed(probity_check(handle, "11/27", "fraction", NULL), handle);
    expect(probity_check(handle, "", NULL, NULL), PROBITY_REJECTED, handle, "0.4074");
    expect(probity_check(handle, "1", NULL, "-1"), PROBITY_BAD_CALL, handle, "'-1'");
    expect(probity_check(handle, "1", NULL, "x"), PROBITY_BAD_CALL, handle, "'x'");
    expect(probity_check(handle, "0", NULL, "1"), PROBITY_BAD_CALL, handle, "below 1");

    const char *digits;
    succeed(probity_load_text(handle, "up", "output decimal 1 ties up { print answer(1/8) }"),
            handle);
    succeed(probity_check(handle, "0.13", "decimal:2", NULL), handle);
    succeed(probity_digits(handle, 0, "decimal:2", &digits), handle);
    assert_string_equal(digits, "0.13");

    /* A field belongs to the output, and not to the answer in it. */
    succeed(probity_load_text(handle, "field", "output { print \"{1/8:9}\" }"), handle);
    succeed(probity_digits(handle, 0, "scientific:1", &digits), handle);
    assert_string_equal(digits, "1.2e-01");
    succeed(probity_output(handle, "scientific:1", &digits), handle);
    assert_string_equal(digits, "  1.2e-01\n");
}

static void test_errors_leave_the_handle_usable(void **state)
{
    probity *handle = *state;
    double value;
    const char *text;
    expect(probity_double(handle, 0, &value), PROBITY_BAD_CALL, handle, "no problem");
    open_problem(handle, "duel", "1 2 1");
    expect(probity_double(handle, 0, &value), PROBITY_BAD_INPUT, handle, "hp2");
    succeed(probity_set_input(handle, "1 2 1 2"), handle);
    expect(probity_load(handle, "dual"), PROBITY_BAD_CALL, handle, "did you mean duel");
    expect(probity_load_text(handle, "m", "var = 1"), PROBITY_BAD_MODEL, handle, "m:1:5");
    expect(probity_read_input(handle, "no/such.in"), PROBITY_BAD_CALL, handle, "no/such.in");
    expect(probity_digits(handle, 0, "", &text), PROBITY_BAD_CALL, handle, "not a form");
    expect(probity_double(handle, 0, NULL), PROBITY_BAD_CALL, handle, "NULL");
    expect(probity_set_input(handle, NULL), PROBITY_BAD_CALL, handle, "NULL");
    expect(probity_load(NULL, "duel"), PROBITY_BAD_CALL, NULL, "NULL");
    expect(probity_set_option(handle, PROBITY_THREADS, 0), PROBITY_BAD_CALL, handle, "1..256");
    expect(probity_set_option(handle, 0, 1), PROBITY_BAD_CALL, handle, "no option");
    succeed(probity_double(handle, 0, &value), handle);
    assert_true(value == 11.0 / 27);
    assert_string_equal(probity_message(handle), "");

    succeed(probity_set_input(handle, "0 1 0 1"), handle);
    expect(probity_double(handle, 0, &value), PROBITY_OK, handle, "may never end");
}

static void test_limits_hold_for_each_call(void **state)
{
    probity *handle = *state;
    const char *text;
    open_problem(handle, "race", "60 1 1 6 6");
    succeed(probity_set_option(handle, PROBITY_GENERAL_ENGINE, 1), handle);
    succeed(probity_set_option(handle, PROBITY_MAX_STATES, 100), handle);
    expect(probity_output(handle, NULL, &text), PROBITY_LIMIT, handle, "--max-states");
    succeed(probity_set_option(handle, PROBITY_MAX_STATES, UINT64_MAX), handle);
    succeed(probity_set_option(handle, PROBITY_MAX_WORK, 20000000), handle);
    succeed(probity_set_option(handle, PROBITY_MAX_MEMORY, 8 << 20), handle);
    /* Work or memory that outlasted a call would add up to more than these limits. */
    for (int i = 0; i < 100; i++) {
        succeed(probity_set_input(handle, "60 1 1 6 6"), handle);
        succeed(probity_output(handle, "fraction", &text), handle);
    }
    succeed(probity_set_input(handle, "10000000 1 1 6 6"), handle);
    expect(probity_output(handle, NULL, &text), PROBITY_LIMIT, handle, "--max-");
    succeed(probity_set_input(handle, "60 1 1 6 6"), handle);
    succeed(probity_output(handle, "fraction", &text), handle);
}

static void cancel_on_progress(void *handle, const char *task, uint64_t done, uint64_t total)
{
    (void)total;
    if (task[0] && done > 0)
        probity_cancel(handle);
}

static void test_progress_cancel_and_timeout(void **state)
{
    probity *handle = *state;
    const char *text;
    open_problem(handle, "race", "10000000 1 1 6 6");
    succeed(probity_set_option(handle, PROBITY_GENERAL_ENGINE, 1), handle);
    probity_set_progress(handle, cancel_on_progress, handle);
    expect(probity_output(handle, NULL, &text), PROBITY_CANCELLED, handle, "cancelled");
    probity_set_progress(handle, NULL, NULL);
    succeed(probity_set_option(handle, PROBITY_TIMEOUT, 20), handle);
    expect(probity_output(handle, NULL, &text), PROBITY_LIMIT, handle, "--timeout");

    succeed(probity_set_option(handle, PROBITY_TIMEOUT, 0), handle);
    succeed(probity_set_input(handle, "6 3 2 5 4"), handle);
    probity_cancel(handle);
    expect(probity_verify(handle), PROBITY_CANCELLED, handle, "cancelled");
    succeed(probity_verify(handle), handle);
}

static void test_rounding_mode_is_the_callers_own(void **state)
{
    probity *handle = *state;
    open_problem(handle, "duel", "6 40 6 40");
    double usual, upward;
    succeed(probity_double(handle, 0, &usual), handle);
    fesetround(FE_UPWARD);
    probity_status status = probity_set_option(handle, PROBITY_GENERAL_ENGINE, 1) ||
                            probity_verify(handle) || probity_double(handle, 0, &upward);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    succeed(status, handle);
    assert_int_equal(mode, FE_UPWARD);
    assert_memory_equal(&usual, &upward, sizeof usual);
}

#define DIE "read n in 1..1e9\nvar x = uniform(1, n)\noutput { print expect(x) }\n"

static void test_a_solver_is_compared_unless_an_engine_is_chosen(void **state)
{
    probity *handle = *state;
    const char *text;
    succeed(probity_load_text(handle, "right", DIE "solver { print (n + 1) / 2 }"), handle);
    succeed(probity_set_input(handle, "1000000000"), handle);
    succeed(probity_output(handle, NULL, &text), handle);
    assert_string_equal(text, "1000000001/2\n");
    succeed(probity_check(handle, "500000000.5", "decimal:1", NULL), handle);

    succeed(probity_load_text(handle, "wrong", DIE "solver { print min(n + 1, 9) / 2 }"), handle);
    succeed(probity_set_input(handle, "11"), handle);
    expect(probity_output(handle, NULL, &text), PROBITY_BAD_MODEL, handle, "input:\n  9\n");
    expect(probity_check(handle, "6", NULL, NULL), PROBITY_BAD_MODEL, handle, "differs");
    expect(probity_verify(handle), PROBITY_REJECTED, handle, "differs");
    succeed(probity_set_option(handle, PROBITY_SOLVER_ENGINE, 1), handle);
    succeed(probity_check(handle, "9/2", NULL, NULL), handle);
    succeed(probity_set_option(handle, PROBITY_GENERAL_ENGINE, 1), handle);
    succeed(probity_check(handle, "6", NULL, NULL), handle);
    succeed(probity_set_option(handle, PROBITY_GENERAL_ENGINE, 0), handle);
    expect(probity_output(handle, NULL, &text), PROBITY_BAD_MODEL, handle, "differs");
}

static int new_handle(void **state)
{
    *state = probity_new();
    return *state == NULL;
}

static int free_handle(void **state)
{
    probity_free(*state);
    return 0;
}

#define HANDLE_TEST(name) cmocka_unit_test_setup_teardown(name, new_handle, free_handle)

int main(void)
{
    const struct CMUnitTest tests[] = {
        HANDLE_TEST(test_every_form),
        HANDLE_TEST(test_cases_and_answers_without_a_form),
        HANDLE_TEST(test_answers_are_numbered_after_any_form),
        HANDLE_TEST(test_check),
        HANDLE_TEST(test_a_solver_is_compared_unless_an_engine_is_chosen),
        HANDLE_TEST(test_errors_leave_the_handle_usable),
        HANDLE_TEST(test_limits_hold_for_each_call),
        HANDLE_TEST(test_progress_cancel_and_timeout),
        HANDLE_TEST(test_rounding_mode_is_the_callers_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
