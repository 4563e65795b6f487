/* Ranges that are empty, or have other items than they seem to. */
#include <math.h>

#include "model/lint/linter.h"

/* `for i in n..1`, where n is a count. Only a size of the input is taken to count down to 2. */
static bool counts_down(pb_linter *l, const pb_node *first, double to)
{
    pb_estimate start = pb_lint_estimate(l, first);
    bool is_size = pb_lint_definition(l, first)->kind == PB_NODE_READ_ITEM ||
                   pb_calls(first, PB_BUILTIN_FOLD, PB_FOLD_LENGTH);
    return (to == 0 || to == 1 || (to == 2 && is_size)) && start.low >= fmin(to, 1) - 1 &&
           start.high >= to + 2;
}

/* `for i in 1..n by -1`. */
static void check_backwards(pb_linter *l, const pb_node *range)
{
    if (range->kind != PB_NODE_RANGE || !range->child[2] || !(pb_lint_number(range->child[2]) < 0))
        return;
    const pb_node *first = range->child[0], *last = range->child[1], *step = range->child[2];
    double from = pb_lint_number(first);
    if (pb_lint_number(last) - from >= 2 * -pb_lint_number(step) ||
        (isnan(pb_lint_number(last)) && counts_down(l, last, from)))
        pb_lint_report(l, range->span,
                       "a range starts at its first number, so this one is empty; write "
                       "%.*s..%.*s by %.*s",
                       PB_CODE(l, last), PB_CODE(l, first), PB_CODE(l, step));
}

static void check_direction(pb_linter *l, const pb_node *range, const pb_node *parent)
{
    const pb_node *first = range->child[0], *last = range->child[1];
    double from = pb_lint_number(first), to = pb_lint_number(last);
    bool are_bounds = parent->kind == PB_NODE_DECLARE || parent->kind == PB_NODE_CONSTRAINT ||
                      parent->kind == PB_NODE_READ_ITEM;
    are_bounds &= parent->kind != PB_NODE_DECLARE || range != parent->child[parent->count - 2];
    if (parent->kind == PB_NODE_SLICE && to < 0 && pb_lint_estimate(l, first).low >= 0)
        pb_lint_report(l, range->span,
                       "an index does not count from the end, so this slice is empty; write its "
                       "bound with len( )");
    else if (from - to >= 2 && are_bounds)
        pb_lint_report(l, range->span, "bounds rise, so these hold nothing; write %.*s..%.*s",
                       PB_CODE(l, last), PB_CODE(l, first));
    else if (from - to >= 2 ||
             (isnan(from) && parent->kind == PB_NODE_EACH && counts_down(l, first, to)))
        pb_lint_report(l, range->span,
                       "a range rises, so this one is empty; write `%.*s..%.*s by -1` to count "
                       "down, or `by 1` if it is meant",
                       PB_CODE(l, first), PB_CODE(l, last));
}

/* `0.0..1.0` and `1/4..3/4`, which are intervals only in a `read`. */
static void check_interval(pb_linter *l, const pb_node *range)
{
    pb_estimate first = pb_lint_estimate(l, range->child[0]);
    pb_estimate last = pb_lint_estimate(l, range->child[1]);
    double width = pb_lint_number(range->child[1]) - pb_lint_number(range->child[0]);
    bool is_real = (first.always | last.always) & PB_IS_REAL;
    bool is_whole = !((first.sometimes | last.sometimes) & PB_IS_FRACTION);
    if ((width > 0 && width < 1) ||
        (is_real && !isnan(width) && (is_whole || fabs(width - round(width)) > 1e-9)))
        pb_lint_report(l, range->span,
                       "a range goes in steps of 1, and is no interval; write a step with `by`, "
                       "or test `%.*s <= x <= %.*s`",
                       PB_CODE(l, range->child[0]), PB_CODE(l, range->child[1]));
}

void pb_lint_ranges(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    if (node->kind == PB_NODE_FOR)
        check_backwards(l, node->child[0]->child[0]);
    if (node->kind != PB_NODE_RANGE)
        return;
    const char *text = l->script->text;
    uint32_t end = node->name.end + (text[node->name.end] == '.');
    if (end > node->name.start + 2) {
        pb_span last = {PB_MAX(end, node->child[1]->span.start), node->child[1]->span.end};
        pb_lint_report(l, (pb_span){node->name.start, end},
                       "a range has two dots; write %.*s..%.*s", PB_CODE(l, node->child[0]),
                       PB_SPELLING(l->script, last));
        return;
    }
    if (node->child[2])
        return;
    check_direction(l, node, parent);
    if (parent->kind != PB_NODE_CONSTRAINT)
        check_interval(l, node);
}
