/* Seeded random models must print the same with and without reductions, or meet the same error.
 * For a longer run, from the build folder: `tests/problem/reductions_test FIRST COUNT [RULE]`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "problem/planner.h"
#include "problem/problem.h"
#include "problem/reduced/subchain.h"
#include "support/testing.h"

enum { DEEPEST = 7, PLAIN_WORK = 3000000, REDUCED_WORK = 200000000 };

static uint64_t first_seed = 1, seed_count = 1500;
static const char *only_rule;

/* The lines of a rule, up to the empty one. */
static const char *find_rule(const char *grammar, const char *name, size_t length)
{
    for (const char *at = grammar; (at = strstr(at, "\n@")); at++)
        if (strncmp(at + 2, name, length) == 0 && at[2 + length] == '\n')
            return at + length + 3;
    fail_msg("there is no rule %.*s", (int)length, name);
    return "";
}

static const char *next_line(const char *line)
{
    do
        line = strchr(line, '\n') + 1;
    while (line[-2] == '\\');
    return line;
}

/* Deep down it takes the first alternative, which does not recurse. */
static void expand(pb_text *out, const char *grammar, const char *rule, int depth, uint64_t *random)
{
    int64_t count = 0;
    for (const char *line = rule; *line && *line != '\n'; line = next_line(line))
        count++;
    for (int64_t skipped = depth < DEEPEST ? random_between(random, 0, count - 1) : 0; skipped;
         skipped--)
        rule = next_line(rule);
    for (const char *end = next_line(rule) - 1; rule < end;) {
        size_t length = strspn(rule + 1, "abcdefghijklmnopqrstuvwxyz_");
        if (*rule == '\\') {
            rule += 2;
        } else if (*rule != '$') {
            pb_text_append(out, rule++, 1);
        } else if (length) {
            expand(out, grammar, find_rule(grammar, rule + 1, length), depth + 1, random);
            rule += length + 1;
        } else {
            char *rest;
            long low = strtol(rule + 1, &rest, 10), high = strtol(rest + 2, &rest, 10);
            pb_text_format(out, "%d", (int)random_between(random, low, high));
            rule = rest;
        }
    }
}

typedef struct {
    pb_form_override form;
    pb_text printed;
    pb_findings findings;
    pb_failure failure;
    bool has_swept_slice;
} outcome;

static bool print_case(void *data, const pb_case *solved, pb_context *ctx)
{
    outcome *o = data;
    o->findings = solved->route->findings;
    const pb_reduced *reduced = solved->route->reduced;
    for (size_t i = 0; reduced && i < reduced->chains.count; i++)
        o->has_swept_slice |= reduced->chains.items[i]->swept != NULL;
    pb_text_format(&o->printed, "%s\n", solved->note ? solved->note : "");
    return pb_printout_write(&o->printed, solved->printout, &o->form.form, ctx);
}

static void solve(outcome *o, const pb_problem *problem, pb_solve_options options, const char *form,
                  pb_context *ctx)
{
    pb_context side;
    pb_context_init_within(&side, ctx, UINT64_MAX,
                           options.reduces == PB_REDUCE_NEVER ? PLAIN_WORK : REDUCED_WORK);
    side.limits.threads = 1;
    *o = (outcome){.form.sets_format = true, .printed = pb_text_empty(ctx)};
    pb_form_init(&o->form.form);
    assert_true(pb_form_parse(&o->form.form, form, ctx));
    options.form = &o->form;
    if (!pb_problem_solve(problem, (pb_input){"input", "", 0}, options, print_case, o, &side)) {
        pb_text_truncate(&o->printed, 0);
        pb_text_format(&o->printed, "failure %d\n", (int)side.failure);
    }
    o->failure = side.failure;
    assert_int_equal(side.memory, 0);
    pb_form_clear(&o->form.form);
    pb_context_clear(&side);
}

typedef struct {
    size_t used[PB_REDUCTIONS], blocked[PB_REDUCTIONS];
    size_t compared, failing, differing, swept, swept_bags;
} tally;

static void compare(tally *t, const char *model, uint64_t seed, pb_context *ctx)
{
    static const char *const forms[] = {"fraction", "mod", "significant:25", "significant:9",
                                        "mod:7"};
    const char *form = forms[seed % PB_COUNT(forms)];
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    if (!problem) {
        assert_true(pb_recover(ctx, PB_BAD_MODEL));
        return;
    }
    outcome plain, reduced = {.printed = pb_text_empty(ctx)};
    solve(&plain, problem, (pb_solve_options){.reduces = PB_REDUCE_NEVER}, form, ctx);
    if (!pb_is_limit(plain.failure)) {
        pb_solve_options options = {.reduces = PB_REDUCE_ALWAYS};
        if (seed % 2)
            options.sweeps = PB_SWEEP_ALWAYS;
        solve(&reduced, problem, options, form, ctx);
        t->swept += reduced.has_swept_slice;
        t->swept_bags +=
            reduced.has_swept_slice && pb_was_used(&reduced.findings, PB_REDUCTION_SYMMETRY);
        t->compared++;
        t->failing += plain.failure != PB_NO_FAILURE;
        if (strcmp(pb_text_string(&plain.printed), pb_text_string(&reduced.printed)) != 0 &&
            ++t->differing < 10)
            print_error("seed %d as %s:\n%s\nplain:%s\nreduced:%s\n", (int)seed, form, model,
                        pb_text_string(&plain.printed), pb_text_string(&reduced.printed));
    }
    for (size_t i = 0; i < reduced.findings.count; i++)
        (reduced.findings.items[i].obstacle ? t->blocked
                                            : t->used)[reduced.findings.items[i].reduction]++;
    pb_text_clear(&plain.printed);
    pb_text_clear(&reduced.printed);
    pb_problem_free(problem, ctx);
}

static void reductions_change_no_answer(void **state)
{
    pb_context *ctx = *state;
    pb_text grammar = pb_text_empty(ctx), model = pb_text_empty(ctx);
    const char *root = getenv("srcdir");
    pb_text_format(&model, "%s/tests/problem/reductions.grammar", root ? root : "..");
    assert_ok(pb_read_file(&grammar, model.bytes, ctx), ctx);
    const char *rule = only_rule ? only_rule : "model";
    tally t = {0};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        uint64_t random = seed * 1000003;
        pb_text_truncate(&model, 0);
        expand(&model, grammar.bytes, find_rule(grammar.bytes, rule, strlen(rule)), 0, &random);
        compare(&t, model.bytes, seed, ctx);
    }
    print_message("%zu models compared, %zu of them with an error\n", t.compared, t.failing);
    for (int i = 0; i < PB_REDUCTIONS; i++)
        print_message("%s: used %zu times, blocked %zu\n", pb_reduction_name(i), t.used[i],
                      t.blocked[i]);
    print_message("%zu with a swept slice, %zu of them with a bag\n", t.swept, t.swept_bags);
    assert_int_equal(t.differing, 0);
    assert_true(only_rule || t.swept_bags >= seed_count / 200);
    assert_true(t.compared > seed_count / 2);
    for (int i = 0; !only_rule && i < PB_REDUCTIONS; i++) {
        assert_true(t.used[i] >= seed_count / 200);
        assert_true(!pb_obstacle_summary(i) || t.blocked[i] > 0);
    }
    pb_text_clear(&grammar);
    pb_text_clear(&model);
}

int main(int argc, char **argv)
{
    if (argc >= 3) {
        only_rule = argv[3];
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {context_test(reductions_change_no_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
