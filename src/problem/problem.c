/* The built-in problems, read straight into their solvers. */
#include "problem/problem.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "solvers/solvers.h"

enum { TOKEN_WIDTH = 40, MILLION = 1000000, BILLION = 1000000000 };

typedef struct {
    pb_input input;
    size_t at, line;
    bool unchecked;
} reader;

struct pb_problem {
    const char *name, *source;
    bool (*read)(pb_source *source, size_t *answers, reader *from, pb_context *ctx);
    pb_form_kind form;
};

static bool has_token(reader *from)
{
    const pb_input *input = &from->input;
    for (; from->at < input->length && isspace((unsigned char)input->bytes[from->at]); from->at++)
        from->line += input->bytes[from->at] == '\n';
    return from->at < input->length;
}

static bool read_integer(int64_t *value, reader *from, const char *name, int64_t low, int64_t high,
                         pb_context *ctx)
{
    const pb_input *input = &from->input;
    if (!has_token(from))
        return PB_FAIL(ctx, PB_BAD_INPUT, "%s:%zu: the input ends before %s", input->name,
                       from->line, name);
    char token[TOKEN_WIDTH] = "", *end;
    size_t length = 0;
    for (; from->at < input->length && !isspace((unsigned char)input->bytes[from->at]);
         from->at++) {
        if (length + 1 < sizeof token)
            token[length++] =
                isgraph((unsigned char)input->bytes[from->at]) ? input->bytes[from->at] : '?';
    }
    *value = strtoll(token, &end, 10);
    bool in_range = from->unchecked ? *value > INT64_MIN && *value < INT64_MAX
                                    : low <= *value && *value <= high;
    return (!*end && in_range && length + 1 < sizeof token) ||
           PB_FAIL(ctx, PB_BAD_INPUT,
                   "%s:%zu: %s is %s, but must be an integer in %" PRId64 "..%" PRId64, input->name,
                   from->line, name, token, low, high);
}

static bool read_end(reader *from, pb_context *ctx)
{
    return !has_token(from) ||
           PB_FAIL(ctx, PB_BAD_INPUT, "%s:%zu: input is left over", from->input.name, from->line);
}

static bool read_duel(pb_source *source, size_t *answers, reader *from, pb_context *ctx)
{
    pb_duel duel;
    *answers = 1;
    return read_integer(&duel.max1, from, "max1", 0, MILLION, ctx) &&
           read_integer(&duel.hp1, from, "hp1", 0, MILLION, ctx) &&
           read_integer(&duel.max2, from, "max2", 0, MILLION, ctx) &&
           read_integer(&duel.hp2, from, "hp2", 0, MILLION, ctx) && read_end(from, ctx) &&
           pb_duel_source(source, &duel, ctx);
}

static bool read_frenzy(pb_source *source, size_t *answers, reader *from, pb_context *ctx)
{
    int64_t count;
    if (!read_integer(&count, from, "n", 1, PB_FRENZY_MAX_MINIONS, ctx))
        return false;
    if (count < 1 || count > PB_FRENZY_MAX_MINIONS)
        return PB_FAIL(ctx, PB_BAD_INPUT, "the solver takes 1..%d minions", PB_FRENZY_MAX_MINIONS);
    pb_frenzy frenzy = {.count = (size_t)count};
    *answers = frenzy.count;
    for (size_t i = 0; i < frenzy.count; i++) {
        if (!read_integer(&frenzy.attack[i], from, "attack", 0, BILLION, ctx) ||
            !read_integer(&frenzy.health[i], from, "health", 1, BILLION, ctx))
            return false;
    }
    return read_end(from, ctx) && pb_frenzy_source(source, &frenzy, ctx);
}

static bool read_race(pb_source *source, size_t *answers, reader *from, pb_context *ctx)
{
    pb_race race;
    *answers = 1;
    return read_integer(&race.goal, from, "W", 1, 10 * MILLION, ctx) &&
           read_integer(&race.start1, from, "x", 0, race.goal - 1, ctx) &&
           read_integer(&race.start2, from, "y", 0, race.goal - 1, ctx) &&
           read_integer(&race.max1, from, "A", 1, MILLION, ctx) &&
           read_integer(&race.max2, from, "B", 1, MILLION, ctx) && read_end(from, ctx) &&
           pb_race_source(source, &race, ctx);
}

static const pb_problem BUILT_INS[] = {
    {"duel", "# duel reads max1 hp1 max2 hp2\n", read_duel, PB_FORM_DECIMAL},
    {"frenzy", "# frenzy reads n, then n of attack health\n", read_frenzy, PB_FORM_DECIMAL},
    {"race", "# race reads W x y A B\n", read_race, PB_FORM_RESIDUE},
};

pb_problem *pb_problem_open(const char *name, pb_context *ctx)
{
    for (size_t i = 0; i < PB_COUNT(BUILT_INS); i++) {
        if (strcmp(name, BUILT_INS[i].name) != 0)
            continue;
        pb_problem *problem = PB_NEW(pb_problem, 1, ctx);
        if (problem)
            *problem = BUILT_INS[i];
        return problem;
    }
    pb_record_failure(ctx, PB_BAD_CALL,
                      "unknown problem '%s'; the built-ins are duel, frenzy and race", name);
    return NULL;
}

void pb_problem_free(pb_problem *problem, pb_context *ctx)
{
    pb_free(problem, ctx);
}

const char *pb_problem_source(const pb_problem *problem)
{
    return problem->source;
}

bool pb_problem_reads_input(const pb_problem *problem)
{
    return problem->read;
}

bool pb_problem_has_solver(const pb_problem *problem)
{
    return problem->read;
}

static bool lay_out(pb_printout *printout, pb_form_kind kind, size_t answers, pb_context *ctx)
{
    pb_form *form = &printout->form;
    form->kind = kind;
    form->has_absolute = form->has_relative = kind == PB_FORM_DECIMAL;
    fmpq_set_si(form->absolute, 1, BILLION);
    fmpq_set_si(form->relative, 1, BILLION);
    for (size_t i = 0; i < answers; i++) {
        pb_term term;
        if (!pb_formula_quantity(&term, printout->formula, i, ctx) ||
            !pb_printout_add_answer(printout, term, ctx))
            return false;
        pb_text_add(&printout->text, "\n");
    }
    return !printout->text.failed;
}

bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx)
{
    if (options.general_engine)
        return PB_FAIL(ctx, PB_LIMIT_STATES, "this build has no general engine");
    reader from = {.input = input, .line = 1, .unchecked = options.unchecked};
    pb_source source;
    size_t answers;
    if (!problem->read(&source, &answers, &from, ctx))
        return false;
    pb_printout printout;
    bool ok = pb_printout_init(&printout, source, ctx) &&
              lay_out(&printout, problem->form, answers, ctx) &&
              visit(data, &(pb_case){.number = 1, .printout = &printout}, ctx);
    pb_printout_clear(&printout, ctx);
    source.methods->destroy(source.self, ctx);
    return ok;
}
