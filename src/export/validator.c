/* The problem's own part of a validator: its names, its variables, its functions and its cases. */
#include <string.h>

#include "chain/keys.h"
#include "export/cpp/writer.h"
#include "export/export.h"
#include "judge/inputs/narrowing.h"
#include "model/check/check.h"

static bool index_items(pb_cpp_writer *w)
{
    const pb_program *program = w->program;
    w->items = PB_NEW(pb_item_entry, w->script->length + 1, w->ctx);
    for (size_t i = 0; w->items && i < program->items.count; i++) {
        const pb_read_item *item = &program->items.items[i];
        pb_item_entry *entry = &w->items[item->node->span.start];
        w->has_literals |= item->node->kind == PB_NODE_CONSTANT;
        *entry = (pb_item_entry){item, entry->item != NULL};
    }
    return w->items != NULL;
}

static void write_names(pb_cpp_writer *w)
{
    const pb_program *program = w->program;
    pb_keys seen = {0};
    const char *separator = program->tree.cases_kind == PB_ONE_CASE ? "" : ", ";
    pb_cpp(w, "const std::vector<std::string> NAMES = {$s", *separator ? "\"cases\"" : "");
    for (size_t i = 0; i < program->items.count; i++) {
        pb_item_description item = pb_model_item(program, i);
        const char *name = w->script->text + item.name.start;
        pb_key key = {(const uint8_t *)name, item.name.end - item.name.start};
        uint32_t number, known = (uint32_t)pb_keys_count(&seen);
        if (!item.has_range || !key.length ||
            !pb_keys_intern(&number, &seen, key, pb_key_hash(key), w->ctx) || number < known)
            continue;
        pb_text_add(w->out, separator);
        pb_source_string(w->out, name, key.length);
        separator = ", ";
    }
    pb_cpp(w, "};\n");
    pb_keys_clear(&seen, w->ctx);
}

/* The runtime reads fewer spellings of a number than --set takes, so it gets the values. */
static void write_subtasks(pb_cpp_writer *w, const char *const *sets, size_t count)
{
    pb_cpp(w, "\n// A row such as {\"1\", \"n=1..100\"} narrows a name in one group of tests, "
              "and {\"\", ...} in all.\nconst std::vector<Subtask> SUBTASKS = {");
    for (size_t i = 0; i < count; i++) {
        pb_narrowing *narrowings = pb_narrowings_new(w->program, sets + i, 1, w->ctx);
        if (!narrowings)
            return;
        const pb_narrowing *found = narrowings;
        while (!found->text)
            found++;
        pb_text_format(w->out, "%s{\"\", \"%.*s=", i ? ", " : "", (int)strcspn(sets[i], "="),
                       sets[i]);
        pb_source_number(w->out, &found->low);
        pb_text_add(w->out, "..");
        pb_source_number(w->out, &found->high);
        pb_text_add(w->out, "\"}");
        pb_narrowings_free(narrowings, w->program, w->ctx);
    }
    pb_cpp(w, "};\n");
}

static void write_variables(pb_cpp_writer *w)
{
    const pb_tree *tree = &w->program->tree;
    size_t count = 0;
    for (size_t i = 0; i < tree->globals.count; i++) {
        const pb_symbol *global = tree->globals.items[i];
        if (global == &tree->case_number || !w->relevance.variables[global->name.start])
            continue;
        pb_cpp(w, count++ ? ", " : "\nValue ");
        pb_cpp_variable(w, global);
    }
    pb_cpp(w, count ? ";\n" : "");
}

static void write_signature(pb_cpp_writer *w, const pb_function *function)
{
    const pb_node *definition = function->definition;
    pb_cpp(w, pb_always_returns(function) ? "\nValue " : "\nstd::optional<Value> ");
    pb_cpp_function_name(w, function);
    pb_cpp(w, "(");
    for (size_t i = 0; i + 1 < definition->count; i++) {
        pb_cpp(w, i ? ", " : "");
        pb_cpp_target(w, definition->child[i]);
    }
    pb_cpp(w, ")");
}

/* Returns whether one is recursive. */
static bool write_functions(pb_cpp_writer *w)
{
    const pb_tree *tree = &w->program->tree;
    bool recurses = false;
    for (size_t i = 0; i < tree->function_count; i++) {
        if (!w->relevance.functions[i])
            continue;
        write_signature(w, &tree->functions[i]);
        pb_cpp(w, ";\n");
    }
    for (size_t i = 0; i < tree->function_count; i++) {
        const pb_function *function = &tree->functions[i];
        if (!w->relevance.functions[i])
            continue;
        recurses |= function->recursive;
        write_signature(w, function);
        pb_cpp(w, "\n{");
        pb_cpp_statement(w, pb_last_child(function->definition));
        pb_cpp(w, pb_always_returns(function) ? "\n}\n" : "\nreturn {};\n}\n");
    }
    return recurses;
}

static void write_cases(pb_cpp_writer *w)
{
    const pb_tree *tree = &w->program->tree;
    const pb_node *marked = tree->cases_kind == PB_CASES_TO_MARK ? pb_first_read(tree) : NULL;
    pb_cpp(w, "\nvoid read_case()\n{");
    for (size_t i = 0; i < w->relevance.statement_count; i++) {
        const pb_node *statement = tree->process->child[i];
        if (statement == marked)
            pb_cpp(w, "\nin.begin_trial();");
        pb_cpp_statement(w, statement);
        if (statement == marked)
            pb_cpp(w, "\nif (in.is_mark($c)) return;", tree->cases);
    }
    pb_cpp(w, "\n}\n\nvoid read_input()\n{\nin.");
    if (tree->cases_kind == PB_COUNTED_CASES)
        pb_cpp(w, "counted_cases($e, $e, ", tree->cases->child[0], tree->cases->child[1]);
    else if (tree->cases_kind == PB_ONE_CASE)
        pb_cpp(w, "one_case(");
    else
        pb_cpp(w, marked ? "cases_until_mark(" : "cases_until_eof(");
    pb_cpp(w, "read_case);\n}\n");
}

bool pb_export_validator(pb_text *out, const pb_problem *problem, const char *protocol,
                         const char *const *sets, size_t set_count, pb_context *ctx)
{
    const pb_program *program = pb_problem_program(problem);
    pb_text part = pb_text_empty(ctx);
    pb_cpp_writer w = {program, &program->tree.script, .out = &part, .ctx = ctx};
    bool ok = pb_relevance_find(&w.relevance, &program->tree, ctx) && index_items(&w);
    if (ok) {
        write_names(&w);
        write_subtasks(&w, sets, set_count);
        write_variables(&w);
        bool recurses = write_functions(&w);
        write_cases(&w);
        const char *const headers[] = {"value.hpp",
                                       w.uses_numbers ? "numbers.hpp" : "value.hpp",
                                       w.uses_sequences ? "sequences.hpp" : "value.hpp",
                                       w.uses_graphs ? "graphs.hpp" : "value.hpp",
                                       recurses ? "recursion.hpp" : NULL,
                                       NULL};
        ok = !pb_failed(ctx) &&
             pb_source_assemble(out, w.script, protocol, "validator", headers, &part, ctx);
    }
    pb_relevance_clear(&w.relevance, ctx);
    PB_FREE_EACH(ctx, w.items, w.held.items);
    pb_text_clear(&part);
    return ok;
}
