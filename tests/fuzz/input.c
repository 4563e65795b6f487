/* A letter that picks a model, and its input. */
#include <string.h>

#include "fuzz/targets.h"
#include "judge/inputs/validate.h"

/* Between them they have every form of `read` and of `cases`. Each prints all that it reads. */
static const char *const models[] = {
    "read n in 0..5, k in -n..n; read a[1..n] in -1e20..1e20; output { print n, k, a }",
    "read v, w; read p in 0.00..1.00, e in 1e-9..1; output { print v, w, p, e }",
    "read n in 1..4; read c[1..n] in 1..9 distinct; read d[i in 1..n] in i..9 increasing\n"
    "require c[1] < d[n]; output { print c, d }",
    "read h, w in 0..3; read g[1..h][1..w] of \".#\"; read m[1..h][1..w] in 0..9\n"
    "output { print h, w, g, m }",
    "read t of \"a-z0-9é\"; read s[1..2] of \"01\", \":\", u of \"xy\"; output { print t, 0, s, u "
    "}",
    "read \"n =\", n in 1..25, \",\", x, \"d\", y in -5..5; output { print n, x, y }",
    "cases in 1..3\nread n in 0..3; var row[1..n] = []\n"
    "for i in 1..n { read k in 0..2, row[i][1..k] in 0..9 }; output { print n, row }",
    "cases until eof\nread a, b in 1..99; output { print case, a, b }",
    "cases until n == 0\nread n in 1..9, q in 0.0..1.0; read z[1..n] distinct\n"
    "output { print n, q, z }",
};

static bool read_back(pb_text *echo, const pb_problem *problem, pb_slice data, bool unchecked,
                      pb_context *ctx)
{
    pb_text text;
    bool ok = decode(&text, data, ctx) &&
              print_answers(echo, problem, (pb_input){"input", pb_text_string(&text), text.length},
                            unchecked, ctx);
    pb_text_clear(&text);
    return ok;
}

void fuzz_input(pb_slice data, pb_context *ctx)
{
    const char *model = models[take_choice(&data, PB_COUNT(models))];
    pb_problem *problem = pb_problem_from_text("fuzz.prob", model, strlen(model), ctx);
    insist(problem, "the model compiles", ctx);
    bool valid =
        settle(pb_validate(problem, (pb_input){"input", data.bytes, data.length}, ctx), ctx);
    pb_text checked = pb_text_empty(ctx), unchecked = pb_text_empty(ctx);
    bool read = read_back(&checked, problem, data, false, ctx);
    insist(!valid || ctx->failure != PB_BAD_INPUT, "a valid input can be read", ctx);
    settle(read, ctx);
    bool read_unchecked = read_back(&unchecked, problem, data, true, ctx);
    insist(!read || pb_is_limit(ctx->failure) ||
               strcmp(pb_text_string(&checked), pb_text_string(&unchecked)) == 0,
           "waiving the constraints changes no value", ctx);
    settle(read_unchecked, ctx);
    pb_text_clear(&checked);
    pb_text_clear(&unchecked);
    pb_problem_free(problem, ctx);
}
