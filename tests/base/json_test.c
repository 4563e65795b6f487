#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"

static void a_document_is_indented_and_escaped(void **state)
{
    pb_text text = pb_text_empty(*state);
    pb_json json = {.out = &text};
    pb_json_begin_object(&json, NULL);
    pb_json_bytes(&json, "a\"b", "\\\n\0\xC3\xA9\xC3!", 7);
    pb_json_begin_array(&json, "items");
    pb_json_double(&json, NULL, 0.1);
    pb_json_double(&json, NULL, -1e300);
    pb_json_double(&json, NULL, NAN);
    pb_json_integer(&json, NULL, -3);
    pb_json_begin_object(&json, NULL);
    pb_json_end_object(&json);
    pb_json_end_array(&json);
    pb_json_bool(&json, "last", true);
    pb_json_end_object(&json);
    assert_string_equal(text.bytes, "{\n"
                                    "  \"a\\\"b\": \"\\\\\\n\\u0000\xC3\xA9\\ufffd!\",\n"
                                    "  \"items\": [\n"
                                    "    0.1,\n    -1e+300,\n    null,\n    -3,\n    {}\n"
                                    "  ],\n"
                                    "  \"last\": true\n"
                                    "}\n");
    pb_text_clear(&text);
}

static void doubles_read_back(void **state)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 10000; trial++) {
        double mantissa = (double)random_between(&seed, -(INT64_C(1) << 53), INT64_C(1) << 53);
        double value = ldexp(mantissa, (int)random_between(&seed, -1130, 970));
        pb_text text = pb_text_empty(*state);
        pb_json json = {.out = &text};
        pb_json_double(&json, NULL, value);
        assert_true(strtod(pb_text_string(&text), NULL) == value);
        pb_text_clear(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_document_is_indented_and_escaped),
        context_test(doubles_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
