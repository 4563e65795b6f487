#include "judge/inputs/narrowing.h"

#include <string.h>

#include "base/suggest.h"
#include "number/parse.h"

enum { SHOWN_WIDTH = 60 };

typedef struct {
    const char *bytes;
    size_t length;
} name;

static const name CASES = {"cases", sizeof "cases" - 1};

/* Empty for what has no range to narrow. */
static name name_of(const pb_program *program, size_t number)
{
    pb_cases_kind kind = pb_model_cases(program);
    if (number == pb_model_item_count(program))
        return kind == PB_CASES_TO_END || kind == PB_CASES_TO_MARK ? CASES : (name){"", 0};
    pb_item_description item = pb_model_item(program, number);
    if (!item.has_range)
        return item.counts_cases ? CASES : (name){"", 0};
    return (name){pb_model_script(program)->text + item.name.start,
                  item.name.end - item.name.start};
}

static bool same_name(name one, name other)
{
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}

void pb_narrowing_add_name(pb_text *out, const pb_program *program, size_t number)
{
    name found = name_of(program, number);
    pb_text_excerpt(out, found.bytes, found.length, SHOWN_WIDTH);
}

void pb_narrowing_list_names(pb_text *out, const pb_program *program)
{
    enum { MOST_NAMES = 20 };
    name listed[MOST_NAMES];
    size_t count = 0;
    for (size_t i = 0; i <= pb_model_item_count(program) && count < MOST_NAMES; i++) {
        name next = name_of(program, i);
        bool is_new = next.length > 0;
        for (size_t k = 0; k < count; k++)
            is_new = is_new && !same_name(listed[k], next);
        if (!is_new)
            continue;
        pb_text_add(out, count ? ", " : "");
        pb_narrowing_add_name(out, program, i);
        listed[count++] = next;
    }
}

static bool refuse(const char *text, const char *reason, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, text, strlen(text), SHOWN_WIDTH);
    pb_record_failure(ctx, PB_BAD_CALL, "--set '%s' %s", pb_text_string(&shown), reason);
    pb_text_clear(&shown);
    return false;
}

static bool refuse_name(const pb_program *program, const char *text, name wanted, pb_context *ctx)
{
    pb_suggestion near;
    pb_suggestion_init(&near, wanted.bytes, wanted.length);
    for (size_t i = 0; i <= pb_model_item_count(program); i++)
        if (name_of(program, i).length)
            pb_suggestion_offer(&near, name_of(program, i).bytes, name_of(program, i).length);
    pb_text names = pb_text_empty(ctx);
    pb_narrowing_list_names(&names, program);
    refuse(text, "names no number that the problem reads", ctx);
    if (near.best)
        pb_extend_failure(ctx, "; did you mean %.*s?", (int)near.best_length, near.best);
    else if (names.length)
        pb_extend_failure(ctx, "; it reads %s", names.bytes);
    pb_text_clear(&names);
    return false;
}

static bool parse_range(fmpq_t low, fmpq_t high, const char *text, pb_context *ctx)
{
    const char *equals = strchr(text, '=');
    const char *first = equals ? equals + 1 : "", *dots = strstr(first, "..");
    const char *second = dots ? dots + 2 : first;
    if (pb_parse_number(low, first, dots ? (size_t)(dots - first) : strlen(first), ctx) &&
        pb_parse_number(high, second, strlen(second), ctx))
        return fmpq_cmp(low, high) <= 0 || refuse(text, "is an empty range", ctx);
    if (pb_recover(ctx, PB_BAD_INPUT) || pb_recover(ctx, PB_LIMIT_SIZE))
        refuse(text, "is neither NAME=A..B nor NAME=V, with numbers for A, B and V", ctx);
    return false;
}

/* A later range for a name replaces an earlier one, as with any option. */
static bool narrow(pb_narrowing *narrowings, const pb_program *program, const char *text,
                   pb_context *ctx)
{
    name wanted = {text, strcspn(text, "=")};
    bool found = false;
    for (size_t i = 0; wanted.length && i <= pb_model_item_count(program); i++) {
        if (!same_name(name_of(program, i), wanted))
            continue;
        if (!parse_range(&narrowings[i].low, &narrowings[i].high, text, ctx))
            return false;
        narrowings[i].text = text;
        found = true;
    }
    return found || refuse_name(program, text, wanted, ctx);
}

pb_narrowing *pb_narrowings_new(const pb_program *program, const char *const *texts, size_t count,
                                pb_context *ctx)
{
    pb_narrowing *narrowings = PB_NEW(pb_narrowing, pb_model_item_count(program) + 1, ctx);
    for (size_t i = 0; narrowings && i < count; i++) {
        if (!narrow(narrowings, program, texts[i], ctx)) {
            pb_narrowings_free(narrowings, program, ctx);
            return NULL;
        }
    }
    return narrowings;
}

void pb_narrowings_free(pb_narrowing *narrowings, const pb_program *program, pb_context *ctx)
{
    for (size_t i = 0; narrowings && i <= pb_model_item_count(program); i++) {
        fmpq_clear(&narrowings[i].low);
        fmpq_clear(&narrowings[i].high);
    }
    pb_free(narrowings, ctx);
}
