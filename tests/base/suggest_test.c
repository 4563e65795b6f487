#include "support/testing.h"

#include <string.h>

#include "base/suggest.h"

static const char *suggest(const char *word)
{
    static const char *const names[] = {"n", "hp1", "hp2", "solve", "shown", "show", "uniform"};
    pb_suggestion suggestion;
    pb_suggestion_init(&suggestion, word, strlen(word));
    for (size_t i = 0; i < PB_COUNT(names); i++)
        pb_suggestion_offer(&suggestion, names[i], strlen(names[i]));
    return suggestion.best ? suggestion.best : "nothing";
}

static void only_near_words_are_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggest("slove"), "solve");
    assert_string_equal(suggest("unifrm"), "uniform");
    assert_string_equal(suggest("SHOW"), "show");
    assert_string_equal(suggest("hp"), "hp1");
    assert_string_equal(suggest("N"), "n");
    assert_string_equal(suggest("m"), "nothing");
    assert_string_equal(suggest("normal"), "nothing");
    assert_string_equal(suggest(""), "nothing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_near_words_are_suggested)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
