#include "cli/command.h"
#include "model/description.h"
#include "problem/problem.h"

static pb_exit_status run_show(const pb_call *call, pb_context *ctx)
{
    pb_problem *problem = pb_problem_open(pb_call_operand(call, 0), ctx);
    if (!problem)
        return PB_EXIT_WRONG_CALL;
    pb_text source = pb_text_empty(ctx);
    bool lists = pb_option_given(&call->options, PB_OPTION_COMPILED);
    if (lists)
        pb_write_listing(&source, pb_problem_program(problem));
    else
        pb_text_add(&source, pb_problem_source(problem));
    if (lists && pb_problem_solver(problem)) {
        pb_text_add(&source, "\nsolver:\n");
        pb_write_listing(&source, pb_problem_solver(problem));
    }
    pb_print(&source, ctx);
    pb_text_clear(&source);
    pb_problem_free(problem, ctx);
    return PB_EXIT_DONE;
}

const pb_command pb_show_command = {
    .name = "show",
    .operands = "PROBLEM",
    .summary = "print a model's source",
    .description =
        "Prints the source of a model. That of a built-in (duel, frenzy or race) is the\n"
        "starting point for a variant of it.\n",
    .examples = "probity show duel > variant.prob\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = PB_TAKES(COMPILED),
    .run = run_show,
};
