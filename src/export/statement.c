/* The sections of a statement that follow from the model: a list with an entry for each line of
 * the input and each requirement, and a sentence about the answers. */
#include "export/export.h"
#include "export/form.h"
#include "export/formula.h"
#include "model/compile/program.h"

/* LaTeX nests no more lists. */
enum { MOST_LISTS = 4 };

typedef struct {
    pb_text *out;
    const pb_program *program;
    const pb_script *script;
    int lists;
    bool in_line;
} writer;

/* In the pattern, `@` is the next node as a formula, and `~` as code. */
static void say(const writer *w, const char *pattern, ...)
{
    va_list nodes;
    va_start(nodes, pattern);
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            pb_latex_formula(w->out, w->script, va_arg(nodes, const pb_node *));
        else if (*pattern == '~')
            pb_latex_code(w->out, w->script, va_arg(nodes, const pb_node *)->span);
        else
            pb_text_append(w->out, pattern, 1);
    }
    va_end(nodes);
}

static void begin_entry(const writer *w)
{
    pb_text_repeat(w->out, ' ', 2 * (size_t)w->lists);
    pb_text_add(w->out, "\\item ");
}

static void write_condition(const writer *w, const pb_node *condition)
{
    say(w, pb_latex_is_formula(condition) ? "$@$" : "~", condition);
}

/* With `end` 0 or 1, each range stands for its first or last index; otherwise for any. */
static void write_element(const writer *w, const pb_node *item, size_t subscripts, size_t end)
{
    pb_latex_name(w->out, w->script, item->child[0]->name);
    for (size_t i = 1; i <= subscripts; i++) {
        pb_node *subscript = item->child[i];
        const pb_node *range = pb_subscript_range(subscript);
        say(w, i == 1 ? "_{" : ", ");
        if (!range || end < 2)
            say(w, "@", range ? range->child[end] : subscript);
        else if (subscript->kind == PB_NODE_EACH)
            pb_latex_name(w->out, w->script, subscript->child[1]->name);
        else
            pb_text_format(w->out, "%c", "ijklpqrs"[(i - 1) % 8]);
    }
    say(w, subscripts ? "}" : "");
}

static void write_places(const writer *w, const pb_node *node)
{
    const pb_read_item *item = w->program->items.items, *end = item + w->program->items.count;
    while (item < end && item->node != node)
        item++;
    if (item == end || !item->places)
        return;
    if (item->fewest_places && item->fewest_places < item->places)
        pb_text_format(w->out, ", with %d to %d", item->fewest_places, item->places);
    else
        pb_text_format(w->out, ", with %s %d", item->fewest_places ? "exactly" : "at most",
                       item->places);
    pb_text_format(w->out, " digit%s after the point", pb_plural((size_t)item->places));
}

static void write_item(const writer *w, const pb_node *item)
{
    static const char *const orderings[] = {"", ", all different", ", in increasing order"};
    const pb_node *constraint = pb_last_child(item);
    const pb_node *bounds = constraint ? constraint->child[0] : NULL;
    const pb_node *alphabet = constraint ? constraint->child[1] : NULL;
    size_t subscripts = item->count - 2, ranges = 0;
    for (size_t i = 1; i <= subscripts; i++)
        ranges += pb_subscript_range(item->child[i]) != NULL;
    say(w, alphabet && ranges < 2 ? "the word $" : "$");
    write_element(w, item, subscripts, 0);
    say(w, !ranges ? "" : alphabet ? " \\ldots " : ", \\ldots, ");
    if (ranges)
        write_element(w, item, subscripts, 1);
    say(w, ranges < 2 || w->in_line ? "$"
           : alphabet               ? "$, a word to a line"
                                    : "$, a row to a line");
    if (bounds) {
        say(w, " ($@ \\le ", bounds->child[0]);
        write_element(w, item, subscripts, 2);
        say(w, " \\le @$", bounds->child[1]);
    } else if (alphabet) {
        say(w, " (of the characters ");
        pb_latex_quoted(w->out, alphabet->constant);
    } else if (constraint) {
        say(w, " (of any size");
    }
    write_places(w, item);
    if (constraint)
        pb_text_format(w->out, "%s)", orderings[constraint->detail]);
}

static bool has_table(const pb_node *read)
{
    bool found = false;
    for (size_t i = 0; i < read->count; i++) {
        const pb_node *item = read->child[i];
        size_t ranges = 0;
        for (size_t k = 1; item->kind == PB_NODE_READ_ITEM && k + 1 < item->count; k++)
            ranges += pb_subscript_range(item->child[k]) != NULL;
        found |= ranges > 1;
    }
    return found;
}

static void write_read(const writer *w, const pb_node *read, bool starts_sentence)
{
    if (!w->in_line)
        say(w, has_table(read) ? (starts_sentence ? "Lines with " : "lines with ")
                               : (starts_sentence ? "One line with " : "one line with "));
    for (size_t i = 0; i < read->count; i++) {
        say(w, !i ? "" : i + 1 < read->count ? ", " : " and ");
        if (read->child[i]->kind == PB_NODE_READ_ITEM)
            write_item(w, read->child[i]);
        else
            pb_latex_quoted(w->out, read->child[i]->constant);
    }
    say(w, ".\n");
}

static void write_each(const writer *w, const pb_node *each, bool is_first)
{
    const pb_node *range = each->child[0], *name = each->child[1];
    say(w, is_first ? "For each " : " and each ");
    if (range->kind != PB_NODE_RANGE || range->child[2] || name->kind == PB_NODE_LIST) {
        say(w, "~ in ~", name, range);
        return;
    }
    say(w, "$");
    pb_latex_name(w->out, w->script, name->name);
    say(w, "$ from $@$ to $@$", range->child[0], range->child[1]);
}

static void write_requirement(const writer *w, const pb_node *condition)
{
    static const char *const graphs[] = {[PB_GRAPH_TREE] = "form a tree",
                                         [PB_GRAPH_SIMPLE] =
                                             "include no loop, and none is repeated",
                                         [PB_GRAPH_CONNECTED] = "connect all the vertices",
                                         [PB_GRAPH_ACYCLIC] = "form no directed cycle"};
    if (condition->kind == PB_NODE_AND) {
        write_requirement(w, condition->child[0]);
        write_requirement(w, condition->child[1]);
        return;
    }
    const pb_node *first = condition->count ? condition->child[0] : NULL;
    begin_entry(w);
    if (pb_tests_graph(condition)) {
        say(w, "The edges from $@$ to $@$ ", condition->child[condition->count - 2],
            pb_last_child(condition));
        say(w, graphs[condition->builtin->detail]);
    } else if (condition->kind == PB_NODE_CHAIN && condition->count == 2 &&
               pb_calls(first, PB_BUILTIN_SUM_OVER_CASES, 0) &&
               condition->child[1]->detail == (PB_LESS | PB_EQUAL)) {
        say(w, "The sum of $@$ over all test cases is at most $@$", first->child[0],
            condition->child[1]->child[0]);
    } else {
        say(w, "It is guaranteed that ");
        write_condition(w, condition);
    }
    say(w, ".\n");
}

static void write_statement(writer *w, const pb_node *node);

static void write_list(writer *w, const pb_node *block)
{
    bool nests = w->lists < MOST_LISTS && block->effects & PB_READS_INPUT;
    size_t indent = 2 * (size_t)w->lists;
    if (nests) {
        pb_text_repeat(w->out, ' ', indent);
        say(w, "\\begin{itemize}\n");
    }
    w->lists += nests;
    if (block->kind == PB_NODE_IF)
        write_statement(w, block);
    for (size_t i = 0; block->kind != PB_NODE_IF && i < block->count; i++)
        write_statement(w, block->child[i]);
    w->lists -= nests;
    if (nests) {
        pb_text_repeat(w->out, ' ', indent);
        say(w, "\\end{itemize}\n");
    }
}

/* Its entry has begun. */
static void write_compound(writer *w, const pb_node *node)
{
    const pb_node *head = node->child[0];
    if (node->kind == PB_NODE_FOR) {
        write_each(w, head, true);
    } else if (node->kind == PB_NODE_REPEAT) {
        say(w, "$@$ times", head);
    } else {
        say(w, node->kind == PB_NODE_IF ? "If " : head ? "While " : "Repeatedly");
        if (head)
            write_condition(w, head);
    }
    say(w, ":\n");
    write_list(w, node->child[1]);
    if (node->kind == PB_NODE_IF && node->child[2] && node->child[2]->effects & PB_READS_INPUT) {
        begin_entry(w);
        say(w, "Otherwise:\n");
        write_list(w, node->child[2]);
    }
}

static void write_statement(writer *w, const pb_node *node)
{
    if (node->kind == PB_NODE_FUNCTION || !(node->effects & PB_READS_INPUT))
        return;
    if (node->kind == PB_NODE_REQUIRE) {
        write_requirement(w, node->child[0]);
        return;
    }
    begin_entry(w);
    if (node->kind == PB_NODE_READ) {
        write_read(w, node, true);
    } else if (node->kind == PB_NODE_READ_FOR) {
        for (size_t i = 0; i + 1 < node->count; i++)
            write_each(w, node->child[i], i == 0);
        say(w, ", ");
        write_read(w, pb_last_child(node), false);
    } else if (node->kind == PB_NODE_LINE) {
        bool was_in_line = w->in_line;
        w->in_line = true;
        say(w, node->count ? "One line with:\n" : "An empty line.\n");
        for (size_t i = 0; i < node->count; i++) {
            if (node->child[i]->effects & PB_READS_INPUT) {
                write_list(w, node);
                break;
            }
        }
        w->in_line = was_in_line;
    } else if (node->kind >= PB_NODE_IF && node->kind <= PB_NODE_FOR) {
        write_compound(w, node);
    } else {
        say(w, "What ~ reads or requires.\n", node);
    }
}

void pb_export_input_section(pb_text *out, const pb_problem *problem)
{
    const pb_program *program = pb_problem_program(problem);
    const pb_tree *tree = &program->tree;
    writer w = {out, program, .script = &tree->script};
    if (tree->cases_kind == PB_COUNTED_CASES) {
        say(&w, "The first line has the number of test cases, from $@$ to $@$.\n",
            tree->cases->child[0], tree->cases->child[1]);
    } else if (tree->cases_kind == PB_CASES_TO_END) {
        say(&w, "The input has test cases up to its end.\n");
    } else if (tree->cases_kind == PB_CASES_TO_MARK) {
        say(&w, "The input has test cases up to a first line with ");
        write_condition(&w, tree->cases);
        say(&w, ", which is no test case.\n");
    }
    say(&w, tree->cases_kind == PB_ONE_CASE ? "The input " : "Each test case ");
    say(&w, tree->process->effects & PB_READS_INPUT ? "consists of:\n" : "is empty.\n");
    write_list(&w, tree->process);
}

static void write_parameter(const writer *w, const pb_form *form, bool is_overridden)
{
    fmpq_t number;
    fmpq_init(number);
    fmpq_set_si(number, form->digits - form->is_scientific, 1);
    if (form->kind == PB_FORM_RESIDUE)
        fmpz_set(fmpq_numref(number), form->modulus);
    if (is_overridden)
        pb_latex_number(w->out, number);
    else
        say(w, "@", w->program->tree.output->child[0]);
    fmpq_clear(number);
}

static void write_tolerances(const writer *w, const pb_form *form)
{
    bool is_one =
        form->has_absolute && form->has_relative && fmpq_equal(form->absolute, form->relative);
    say(w, "An answer is accepted if its ");
    say(w, is_one ? "absolute or relative" : form->has_absolute ? "absolute" : "relative");
    say(w, " error is at most $");
    pb_latex_number(w->out, form->has_absolute ? form->absolute : form->relative);
    if (form->has_absolute && form->has_relative && !is_one) {
        say(w, "$, or its relative error at most $");
        pb_latex_number(w->out, form->relative);
    }
    say(w, "$.\n");
}

static void write_rule(const writer *w, const pb_form *form, bool is_overridden)
{
    if (form->kind == PB_FORM_FRACTION) {
        say(w, "Print an answer as a fraction $P/Q$ in lowest terms, or as an integer if it is "
               "one.\n");
    } else if (form->kind == PB_FORM_DOUBLE) {
        say(w, "Print an answer so that it reads back as the nearest double.\n");
    } else if (form->kind == PB_FORM_RESIDUE) {
        say(w, "An answer is a fraction $P/Q$. Print $P \\cdot Q^{-1}$ modulo $");
        write_parameter(w, form, is_overridden);
        say(w, "$.\n");
    } else {
        say(w, form->is_scientific ? "In scientific notation, round" : "Round");
        say(w, " an answer to $");
        write_parameter(w, form, is_overridden);
        say(w, form->kind == PB_FORM_DECIMAL || form->is_scientific ? "$ decimal places"
                                                                    : "$ significant digits");
        say(w,
            form->ties_up ? ", and a tie away from zero.\n" : ", and a tie to the even digit.\n");
    }
}

void pb_export_output_section(pb_text *out, const pb_problem *problem,
                              const pb_form_override *override)
{
    const pb_program *program = pb_problem_program(problem);
    const writer w = {out, program, .script = &program->tree.script};
    pb_form form;
    pb_form_init(&form);
    if (!pb_export_form(&form, &program->tree, override, out->ctx))
        say(&w, "An answer is accepted if its error is at most $@$.\n",
            program->tree.output->child[1]);
    else if (form.kind != PB_FORM_RESIDUE && (form.has_absolute || form.has_relative))
        write_tolerances(&w, &form);
    else
        write_rule(&w, &form, override->sets_format);
    pb_form_clear(&form);
}
