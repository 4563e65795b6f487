/* Calls and generators. A built-in function has the same name in the runtime. */
#include "export/cpp/writer.h"

static void open_clauses(pb_cpp_writer *w, const pb_node *generator)
{
    for (size_t i = 0; i + 1 < generator->count; i++) {
        if (generator->child[i]->kind == PB_NODE_EACH)
            pb_cpp_each(w, generator->child[i]);
        else
            pb_cpp(w, "\nif ($e) {", generator->child[i]);
    }
}

static void close_clauses(pb_cpp_writer *w, const pb_node *generator)
{
    for (size_t i = 0; i + 1 < generator->count; i++)
        pb_cpp(w, "\n}");
}

void pb_cpp_list(pb_cpp_writer *w, const pb_node *generator)
{
    unsigned result = ++w->temporaries;
    pb_cpp(w, "evaluate([&] {\nstd::vector<Value> items_$u;", result);
    open_clauses(w, generator);
    pb_cpp(w, "\nitems_$u.push_back($e);", result, pb_last_child(generator));
    close_clauses(w, generator);
    pb_cpp(w, "\nreturn Value(1, std::move(items_$u));\n})", result);
}

static void write_search(pb_cpp_writer *w, const pb_node *generator, bool wants_any)
{
    pb_cpp(w, "evaluate([&] {");
    open_clauses(w, generator);
    pb_cpp(w, wants_any ? "\nif ($e) return true;" : "\nif (!$o) return false;",
           pb_last_child(generator));
    close_clauses(w, generator);
    pb_cpp(w, "\nreturn $s;\n})", wants_any ? "false" : "true");
}

static void write_total(pb_cpp_writer *w, const pb_node *generator, pb_fold kind)
{
    unsigned result = ++w->temporaries;
    pb_cpp(w, "evaluate([&] {\nValue total_$u = $u;", result, kind == PB_FOLD_PRODUCT);
    open_clauses(w, generator);
    pb_cpp(w, "\ntotal_$u = total_$u $s ", result, result, kind == PB_FOLD_PRODUCT ? "*" : "+");
    pb_cpp(w, kind == PB_FOLD_COUNT ? "bool($e);" : "$o;", pb_last_child(generator));
    close_clauses(w, generator);
    pb_cpp(w, "\nreturn total_$u;\n})", result);
}

/* Returns whether the items need not be listed. A list in brackets is evaluated in full. */
static bool write_fold(pb_cpp_writer *w, const pb_node *sequence, pb_fold kind)
{
    bool is_generator = sequence->kind == PB_NODE_GENERATOR;
    if (sequence->kind == PB_NODE_RANGE && kind == PB_FOLD_LENGTH)
        pb_cpp(w, "Value($i.length)", sequence);
    else if (is_generator && !sequence->detail && (kind == PB_FOLD_ANY || kind == PB_FOLD_ALL))
        write_search(w, sequence, kind == PB_FOLD_ANY);
    else if (is_generator && (kind <= PB_FOLD_PRODUCT || kind == PB_FOLD_COUNT))
        write_total(w, sequence, kind);
    else
        return false;
    return true;
}

static void write_arguments(pb_cpp_writer *w, const pb_node *call, size_t first)
{
    for (size_t i = first; i < call->count; i++)
        pb_cpp(w, i ? ", $e" : "$e", call->child[i]);
}

/* With more than two arguments, as max(max(a, b), c). */
static void write_nested(pb_cpp_writer *w, const pb_node *call)
{
    for (size_t i = 1; i < PB_MAX(call->count, 2); i++)
        pb_cpp(w, "$s(", call->builtin->name);
    pb_cpp(w, call->count > 1 ? "$e" : "$e)", call->child[0]);
    for (size_t i = 1; i < call->count; i++)
        pb_cpp(w, ", $e)", call->child[i]);
}

static void write_graph_call(pb_cpp_writer *w, const pb_node *call)
{
    const pb_node *vertices = call->child[0];
    w->uses_graphs = true;
    pb_cpp(w, "$s(", call->builtin->name);
    if (vertices->kind == PB_NODE_RANGE && call->count > 2)
        pb_cpp(w, "$e, $e", vertices->child[0], vertices->child[1]);
    else
        pb_cpp(w, call->count > 2 ? "1, $e" : "$e", vertices);
    write_arguments(w, call, 1);
    pb_cpp(w, ")");
}

static void write_builtin(pb_cpp_writer *w, const pb_node *call)
{
    const pb_builtin *builtin = call->builtin;
    bool is_irrational =
        builtin->kind == PB_BUILTIN_OPERATION && pb_is_real_function((pb_operation)builtin->detail);
    switch (builtin->effects & PB_BRANCHES || is_irrational ? PB_BUILTIN_DECISION : builtin->kind) {
    case PB_BUILTIN_OPERATION:
        w->uses_numbers = true;
        write_nested(w, call);
        break;
    case PB_BUILTIN_FOLD:
    case PB_BUILTIN_SORTED:
    case PB_BUILTIN_REVERSED:
        if (builtin->kind == PB_BUILTIN_FOLD && call->count == 1 &&
            write_fold(w, call->child[0], (pb_fold)builtin->detail))
            break;
        w->uses_sequences = true;
        write_nested(w, call);
        break;
    case PB_BUILTIN_CONCAT:
        w->uses_sequences = true;
        pb_cpp(w, "concat({");
        write_arguments(w, call, 0);
        pb_cpp(w, "})");
        break;
    case PB_BUILTIN_GRAPH_TEST:
    case PB_BUILTIN_NEIGHBOURS:
        write_graph_call(w, call);
        break;
    case PB_BUILTIN_SUM_OVER_CASES:
        pb_cpp(w, "sum_over_cases($u, $e)", (unsigned)call->detail, call->child[0]);
        break;
    default:
        pb_cpp_refuse(w, call, builtin->name);
    }
}

void pb_cpp_call(pb_cpp_writer *w, const pb_node *call, bool needs_value)
{
    if (call->builtin) {
        write_builtin(w, call);
        return;
    }
    if (call->function->definition->detail)
        pb_cpp_refuse(w, call, "a `memo fn`");
    bool checks = needs_value && !pb_always_returns(call->function);
    pb_cpp(w, checks ? "returned(" : "");
    pb_cpp_function_name(w, call->function);
    pb_cpp(w, "(");
    write_arguments(w, call, 0);
    pb_cpp(w, checks ? "))" : ")");
}
