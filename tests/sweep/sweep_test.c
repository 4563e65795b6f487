/* Sweeps against the stored chain, which shares with them neither its exploration nor its sums. */
#include <stdlib.h>
#include <string.h>

#include "problem/planner.h"
#include "problem/problem.h"
#include "support/testing.h"

/* `$` and a letter stand for one of its texts. A capital keeps to the first few when it is deep. */
static const struct {
    char letter;
    const char *texts[56];
} GRAMMAR[] = {
    {'d', {"1", "2", "3", "4", "5"}},
    {'v', {"x", "y"}},
    {'o', {"<", "<=", "==", "!=", ">", ">="}},
    {'i', {"1", "2", "3", "x % 3 + 1", "y % 3 + 1", "($E) % 3 + 1"}},
    {'E',
     {"x",
      "y",
      "$d",
      "a[$d % 3 + 1]",
      "a[$i]",
      "table[$i]",
      "grid[$i][$i]",
      "($E + $E)",
      "($E - $E)",
      "($E * $E)",
      "($E // $d)",
      "($E % $d)",
      "($E // -2)",
      "min($E, $E)",
      "max($E, $E)",
      "abs($E)",
      "-($E)",
      "($E & 6)",
      "($E | $E)",
      "($E xor $E)",
      "($E >> $i)",
      "($E << $i)",
      "popcount(abs($E))",
      "gcd($E, $E)",
      "sum(rows[$i])",
      "len(rows[$i])",
      "sum(k * $E for k in rows[$i])",
      "floor($Q)",
      "ceil($Q)",
      "($C ? $E : $E)",
      "sum(a)",
      "count(a)",
      "max(a)",
      "sum(a[k] * k for k in 1..3 if $C)",
      "twice($E)",
      "depth(abs($E) % 4)",
      "len([k for k in 1..3 if a[k] > 0])",
      "sorted([$E, $E, $E])[$i]",
      "($E * 1000000007 % 11)",
      "($E) ** 2",
      "max(a[k] for k in 1..3 if k == 2 or a[k] < x)",
      "sum(reversed(a)[1..2])"}},
    {'Q', {"x / 2", "1/3", "$E / (1 + abs($E))", "shares[$i]", "($Q + $Q)", "$Q * $E", "$E / -3"}},
    {'P',
     {"1/2", "1/7", "shares[$i]", "(x % 3) / 2", "1 / (1 + abs($E))", "(1 + $E % 3) / (4 + y % 2)",
      "0.123456789012"}},
    {'C',
     {"x $o y", "a[$i] $o 1", "$E $o $E", "$Q $o $Q", "($C and $C)", "($C or $C)", "not ($C)",
      "$E in 1..3", "$E in table", "$E in a", "any(a)", "all(a)", "a == [0, 1, 0]",
      "all(a[k] <= $E for k in 1..3)", "sorted(a) < a", "$E in rows[$i]", "rows[$i] == rows[$i]"}},
    {'r',
     {"uniform(0, 2)", "chance($P)", "uniform(x % 2, 1 + y % 3)", "pick(table)", "pick(a)",
      "pick([$E, $E], [1 + abs($E), x % 2])", "pick(k for k in 0..3 if k == 0 or a[k] > 0)",
      "pick(1..3, shares)", "dice(1 + x % 2, 2)", "binomial(2, $P)", "pick(0..x % 3)",
      "pick(concat(rows[$i], [1]))", "pick(rows[$d % 2 + 1 + x % 1])", "pick(rows[1 + y % 2])",
      "($u $o $B)", "($B $o $u)", "sum(sample([k for k in 0..3 if k < 2 or a[k] > 0], 2))"}},
    {'u', {"uniform(1, 7)", "uniform(x % 3, 5 + y % 4)", "uniform(-4, 1)", "(x + uniform(0, 4))"}},
    {'B', {"x", "y", "$E", "$Q", "x * 1e18"}},
    {'S',
     {"$v = ($v + $r) % 7",
      "a[$i] = $r % 3",
      "$v += uniform(0, 2)",
      "$v -= uniform(1, 2)",
      "total += $E",
      "total += $Q",
      "counts[$i] += $r",
      "$v = $E % 9",
      "a = sorted(a)",
      "grid[$i][$i] = $E % 2",
      "if $C { $S } else { $S }",
      "if chance($P) { $S }",
      "if $C and chance(1/3) { $S; $S }",
      "if $u $o $B { $S }",
      "if $C or $u $o $B { total += 1; $S }",
      "roll = $u; total += 1; if roll $o $B { $S } else if $C and $B $o roll { $S }",
      "roll = $u; for j in 1..3 { if roll <= a[j] + j { y = j; break } }",
      "roll = $u; for j in 1..3 { if roll <= a[j] { x = j; break }; roll -= a[j] + 1/2 }",
      "roll = $u; other = $u; if roll $o $B { $S }; if $B $o other + x { $S }",
      "roll = $u; other = $u; total += roll $o other; total += (roll + other $o $B) + (other $o y)",
      "roll = $u; if chance($P) { $S }; other = roll - y; if other $o $B { $S }",
      "repeat 2 { $S }",
      "repeat x % 3 { $S }",
      "if $C and chance(1/5) { stop }",
      "x, y = y, x",
      "bump($E)",
      "share = min($Q % 2, 1)",
      "while chance(1/3) { total += 1 }",
      "total += uniform(1, 40)",
      "$m",
      "$m"}},
    {'l',
     {"repeat $d { $S; $S }", "for turn in 1..3 { $S; if turn $o $v { $S } }",
      "for turn in 1..2 { repeat turn + 1 { $S } }",
      "while fuel > 0 { if chance($P) or chance(1/4) { fuel -= uniform(1, 2); $S } }",
      "while fuel > 0 { total += 1; if uniform(0, 2) > 0 { fuel -= 1; $S } }",
      "while used != 7 { var k = uniform(0, 2); total += k; used |= 1 << k }",
      "loop { fuel -= uniform(1, 2); if fuel <= 0 { break }; $S }"}},
};

static const char *const MIDDLES[2][5] = {
    {"observe $C or chance(1/2)", "$S", "$S", "$S", "$S"},
    {"$v = choose(0..2)", "$v = oppose($E, $E) % 5", "if choose(true, false) { $S }",
     "a[choose(k for k in 1..3 if k == 1 or a[k] == 0)] = uniform(0, 1)",
     "while y == 1 { total += 1; if choose(0..2) > uniform(0, 1) { y = 2 } }"},
};

static const char PRELUDE[] =
    "var table = [4, -1, 2], shares = [1/2, 1/3, 3/4], grid[1..3][1..3] = 0\n"
    "var a[1..3] = 0, counts[1..3] = 0, total = 0, used = 0, share = 0, fuel = 4, x = 0, y = 0\n"
    "var rows = [[2], [0, 3, 1], []], roll = 0, other = 0\n"
    "fn twice(n) { if n > 3 { return n }; return 2 * n }\n"
    "fn depth(n) { return n == 0 ? y : n + depth(n - 1) }\n"
    "fn bump(n) { y = (y + n) % 5 }\n"
    "x = uniform(0, 4); y = uniform(-1, 2); a[1] = uniform(0, 2)\n$l\n$l\n";

static const char *const OUTPUTS[2] = {
    "output { print prob($C), expect($E + share), variance(x), expect(total - 2 * counts[2]) }",
    "output { print max_prob($C), min_prob($C), max_expect($E - total), min_expect(x + total) }",
};

typedef struct {
    uint64_t seed;
    bool is_game;
    int depth;
} writer;

static const char *pick_text(writer *w, char letter)
{
    enum { DEEP = 4, SHALLOW_TEXTS = 2 };
    if (letter == 'm')
        return MIDDLES[w->is_game][random_between(&w->seed, 0, 4)];
    size_t rule = 0;
    while (GRAMMAR[rule].letter != letter)
        rule++;
    int64_t count = 0;
    while (GRAMMAR[rule].texts[count])
        count++;
    if (w->depth >= DEEP && letter <= 'Z')
        count = SHALLOW_TEXTS;
    return GRAMMAR[rule].texts[random_between(&w->seed, 0, count - 1)];
}

static void expand(pb_text *out, writer *w, const char *text)
{
    w->depth++;
    for (; *text; text++) {
        if (*text == '$')
            expand(out, w, pick_text(w, *++text));
        else
            pb_text_append(out, text, 1);
    }
    w->depth--;
}

typedef struct {
    pb_form_override override;
    fmpq exact[8];
    bool was_swept;
} outcome;

static bool keep_exact(void *data, const pb_case *solved, pb_context *ctx)
{
    outcome *o = data;
    const pb_printout *printout = solved->printout;
    assert_null(solved->route->swept);
    for (size_t i = 0; i < printout->answers.count; i++)
        if (!pb_formula_exact(&o->exact[i], printout->formula, printout->answers.items[i].term,
                              ctx))
            return false;
    return true;
}

static void assert_encloses(const pb_printout *printout, size_t answer, const fmpq_t exact,
                            slong bits, pb_context *ctx)
{
    arb_t ball;
    arb_init(ball);
    assert_ok(pb_formula_enclose(ball, printout->formula, printout->answers.items[answer].term,
                                 bits, ctx),
              ctx);
    assert_true(arb_contains_fmpq(ball, exact));
    assert_true(mag_cmp_2exp_si(arb_radref(ball), 25 - bits) < 0);
    arb_clear(ball);
}

static bool compare(void *data, const pb_case *solved, pb_context *ctx)
{
    outcome *o = data;
    const pb_printout *printout = solved->printout;
    const pb_form *form = &o->override.form;
    o->was_swept = solved->route->swept != NULL;
    for (size_t i = 0; i < printout->answers.count; i++) {
        if (form->kind != PB_FORM_RESIDUE) {
            assert_encloses(printout, i, &o->exact[i], form->digits < 12 ? 40 : 90, ctx);
            continue;
        }
        pb_text got = pb_text_empty(ctx), expected = pb_text_empty(ctx);
        bool exists = pb_write_exact(&expected, &o->exact[i], form, ctx);
        pb_recover(ctx, PB_NO_ANSWER);
        assert_int_equal(pb_printout_write_answer(&got, printout, i, form, ctx), exists);
        pb_recover(ctx, PB_NO_ANSWER);
        assert_string_equal(pb_text_string(&got), pb_text_string(&expected));
        pb_text_clear(&got);
        pb_text_clear(&expected);
    }
    o->was_swept = o->was_swept && !pb_swept_has_stored(solved->route->swept);
    return true;
}

static bool write_all(void *data, const pb_case *solved, pb_context *ctx)
{
    const outcome *o = data;
    pb_text text = pb_text_empty(ctx);
    bool ok = pb_printout_write(&text, solved->printout, &o->override.form, ctx);
    pb_text_clear(&text);
    return ok;
}

/* Returns in how many forms a sweep alone has given the answers, or -1 if there are none. */
static int check_model(const char *model, uint64_t most_states, pb_context *ctx)
{
    static const char *const FORMS[] = {"decimal:9", "decimal:20", "mod:998244353",
                                        "mod:2305843009213693951", "mod:13"};
    const pb_input input = {"input", "", 0};
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    outcome o = {.override.sets_format = true};
    for (size_t i = 0; i < PB_COUNT(o.exact); i++)
        fmpq_init(&o.exact[i]);
    pb_form_init(&o.override.form);
    ctx->limits.states = most_states;
    bool has_answers =
        problem && pb_problem_solve(problem, input, (pb_solve_options){.needs_chain = true},
                                    keep_exact, &o, ctx);
    pb_failure failure = ctx->failure;
    int swept = has_answers ? 0 : -1;
    for (size_t i = 0; problem && !pb_is_limit(failure) && i < PB_COUNT(FORMS); i++) {
        pb_context_restart(ctx);
        ctx->limits.states = pb_default_limits().states;
        assert_ok(pb_form_parse(&o.override.form, FORMS[i], ctx), ctx);
        pb_solve_options options = {.form = &o.override, .sweeps = PB_SWEEP_ALWAYS};
        if (i % 4 == 1)
            options.reduces = PB_REDUCE_NEVER;
        if (has_answers) {
            assert_ok(pb_problem_solve(problem, input, options, compare, &o, ctx), ctx);
            swept += o.was_swept;
        } else {
            assert_false(pb_problem_solve(problem, input, options, write_all, &o, ctx));
            assert_int_equal(ctx->failure, failure);
        }
    }
    pb_context_restart(ctx);
    for (size_t i = 0; i < PB_COUNT(o.exact); i++)
        fmpq_clear(&o.exact[i]);
    pb_form_clear(&o.override.form);
    pb_problem_free(problem, ctx);
    return swept;
}

/* SWEEP_SEEDS=FIRST,COUNT tries others, and shows each model before it is run. */
static void check_random_models(bool is_game, pb_context *ctx)
{
    char *others = getenv("SWEEP_SEEDS");
    uint64_t first = others ? strtoull(others, &others, 10) : 1;
    uint64_t count = others ? strtoull(others + 1, NULL, 10) : 60, swept = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        writer w = {.seed = seed, .is_game = is_game};
        pb_text model = pb_text_empty(ctx);
        expand(&model, &w, PRELUDE);
        expand(&model, &w, is_game ? "$m\n" : "");
        expand(&model, &w, OUTPUTS[is_game]);
        if (others)
            print_message("# seed %llu\n%s\n", (unsigned long long)seed, pb_text_string(&model));
        swept += check_model(pb_text_string(&model), 20000, ctx) > 0;
        pb_text_clear(&model);
    }
    print_message("%llu of %llu swept\n", (unsigned long long)swept, (unsigned long long)count);
    assert_true(3 * swept > count);
}

static void random_processes_agree(void **state)
{
    check_random_models(false, *state);
}

static void random_games_agree(void **state)
{
    check_random_models(true, *state);
}

static void wide_layers_agree(void **state)
{
    static const char *const MODELS[] = {
        /* Keys that are consecutive, and wrap round as the window moves. */
        "var x = uniform(1, 3000)\nrepeat 9 { x += uniform(100, 101) }\n"
        "output { print prob(x % 7 == 0), expect(x) }",
        /* Hashed keys of two words. */
        "var x = 0, y = 0\nrepeat 6 { x = (x * 31 + uniform(0, 2)) % 1000003\n"
        "y = (y * 17 + x + uniform(0, 1)) % 999983 }\noutput { print prob(x < y) }",
        /* A rank that is a sum, with edges from a state to itself. */
        "var c[0..3] = 0, turns = 0\nc[3] = 14\nwhile c[0] < 14 { turns += 1\n"
        "var k = pick(0..3, c)\nif k > 0 { c[k] -= 1; c[k - 1] += 1 } }\n"
        "output { print expect(turns) }",
        /* An order that is refuted late. */
        "var x = 0, y = uniform(1, 99)\n"
        "while x < 40 and y < 160 { if x < 30 or chance(1/2) { x += uniform(1, 2) } else { y += 1 "
        "} }\n"
        "output { print prob(x >= 40) }",
        /* Sums and counts of an array that changes in one cell. */
        "var a[1..9] = 0, t = 0\nrepeat 5 { var i = uniform(1, 9)\n"
        "a[i] = (sum(a) + count(a) + i) % 3 - 1; t += sum(a) + any(a) + 2 * all(a) }\n"
        "output { print expect(t), prob(sum(a) > 0) }",
        /* Lists that grow. */
        "var seen = []\nrepeat 6 { if chance(1/3) { seen = sorted(concat(seen, [uniform(1, 5)])) } "
        "}\n"
        "output { print expect(len(seen)), prob(3 in seen) }",
        /* A draw with more outcomes than a ranking takes lessons. */
        "var x = 0\nrepeat 2 { x = x xor uniform(0, 600) }\noutput { print expect(x) }",
        /* A decision with more options than a state has cells. */
        "var m = uniform(298, 301)\nm -= choose(0..m)\nm += chance(1/3)\n"
        "output { print max_prob(m == 300), min_expect(m) }",
        /* Grouped outcomes, of which some lanes have none. */
        "var a = 0, b = 0, t = 0\nwhile a + b < 40 { t += 1\nif uniform(1, 20) > a { a += 1 }\n"
        "if uniform(1, 20) > b { b += 1 } }\noutput { print expect(t) }",
        /* A list that shrinks at each decision, with a flip before the next. */
        "var left = [k for k in 1..7], best = choose(1, 2)\nwhile len(left) > 0 {\n"
        "var k = choose(left); left = [i for i in left if i != k]\n"
        "if chance(k / (k + best)) { best = k } }\noutput { print max_prob(best == 3) }",
        /* Masses that are flushed. */
        "var x = 0\nrepeat 70 { x += chance(1/1000000) }\noutput { print prob(x < 2), prob(x > 60) "
        "}",
        "var left = 4095, score = 0\nwhile left > 0 {\n"
        "var k = choose(i for i in 0..11 if left >> i & 1)\n"
        "if chance(1 / (k + popcount(left))) { score += k - 3 }\n"
        "if chance(2/3) { left -= 1 << k } }\noutput { print max_expect(score), min_expect(score) "
        "}",
    };
    for (size_t i = 0; i < PB_COUNT(MODELS); i++)
        assert_true(check_model(MODELS[i], 1000000, *state) >= 2);
}

static void what_cannot_be_swept_is_left_to_the_chain(void **state)
{
    static const char *const CYCLES[] = {
        "var x = 3\nwhile 0 < x < 9 { x += pick([-1, 1]) }\noutput { print prob(x == 0) }",
        "var x = uniform(1, 6)\nwhile x == 1 { x = uniform(1, 1) }\noutput { print prob(x > 3) }",
        "var x = uniform(1, 6)\nwhile x == 1 { }\noutput { print prob(x > 3) }",
    };
    static const char *const ERRORS[] = {
        "var x = uniform(1, 6), y = uniform(1, 6)\nassert x + y < 12\noutput { print prob(x < y) }",
        "var t = 0\nwhile choose(true, false) { t += 1 }\noutput { print max_expect(t) }",
        "var t = 0\nwhile oppose(true, false) { t += 1 }\noutput { print max_expect(t) }",
        "var x = uniform(1, 6)\nobserve x > 6\noutput { print prob(x > 3) }",
    };
    for (size_t i = 0; i < PB_COUNT(CYCLES); i++)
        assert_int_equal(check_model(CYCLES[i], 1000, *state), 0);
    for (size_t i = 0; i < PB_COUNT(ERRORS); i++)
        assert_int_equal(check_model(ERRORS[i], 1000, *state), -1);
}

/* With `needs_chain`, each query is summed on its own. */
static void ranges_of_endings_agree(void **state)
{
    static const char *const CONDITIONS[] = {"x <= k",
                                             "k > x",
                                             "x / 2 > k - 3",
                                             "k - 4 <= x < k",
                                             "k >= x > 4",
                                             "y != 1 and x < k",
                                             "x < k - 40",
                                             "x > k - 40",
                                             "y > 0 and 12 / y <= k",
                                             "k < 6 * x and 1 / x < 1"};
    pb_context *ctx = *state;
    for (size_t i = 0; i < PB_COUNT(CONDITIONS); i++) {
        pb_text model = pb_text_empty(ctx);
        pb_text_format(&model,
                       "var x = dice(2, 9) - 2, y = uniform(0, 3)\noutput { var sum = 0\n"
                       "for k in 0..20 { sum += (k + 1) * prob(%s) }\nprint sum }",
                       CONDITIONS[i]);
        assert_true(check_model(pb_text_string(&model), 1000, ctx) > 0);
        pb_text_clear(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(random_processes_agree),
        context_test(random_games_agree),
        context_test(wide_layers_agree),
        context_test(ranges_of_endings_agree),
        context_test(what_cannot_be_swept_is_left_to_the_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
