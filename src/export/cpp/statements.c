#include "export/cpp/writer.h"
#include "model/analysis/analysis.h"

static void hold_indices(pb_cpp_writer *w, const pb_node *target)
{
    for (size_t i = 1; i <= pb_index_count(target); i++)
        pb_cpp_hold(w, target->child[i]);
}

static bool has_ordered_child(const pb_node *node)
{
    unsigned effects = 0;
    for (size_t i = 0; i < node->count; i++)
        effects |= node->child[i]->effects;
    return effects & PB_ORDERED_EFFECTS;
}

static void begin_store(pb_cpp_writer *w, const pb_node *target)
{
    pb_cpp(w, "\n");
    pb_cpp_target(w, target);
    pb_cpp(w, " = ");
}

static void write_declaration(pb_cpp_writer *w, const pb_node *node)
{
    size_t levels = node->count - 2;
    for (size_t i = 0; levels && has_ordered_child(node) && i <= levels; i++)
        pb_cpp_hold(w, node->child[i]);
    begin_store(w, pb_last_child(node));
    for (size_t i = 0; i < levels; i++)
        pb_cpp(w, "filled($e, $e, ", node->child[i]->child[0], node->child[i]->child[1]);
    pb_cpp(w, "$e", node->child[levels]);
    pb_text_repeat(w->out, ')', levels);
    pb_cpp(w, ";");
}

/* `a = concat(a, b)` must not copy a. */
static bool write_appending(pb_cpp_writer *w, const pb_node *value, const pb_node *target)
{
    if (!pb_calls(value, PB_BUILTIN_CONCAT, 0) || value->count != 2 ||
        target->kind == PB_NODE_BINDING || value->effects ||
        !pb_same_value(value->child[0], target))
        return false;
    w->uses_sequences = true;
    pb_cpp_hold(w, value->child[1]->kind == PB_NODE_LIST ? NULL : value->child[1]);
    pb_cpp(w, "\nappend(");
    pb_cpp_target(w, target);
    pb_cpp(w, ", $e);", value->child[1]);
    return true;
}

/* Whether the value is a reference to an array that the target is part of. */
static bool may_contain(const pb_node *value, const pb_node *target)
{
    return (value->kind == PB_NODE_NAME || value->kind == PB_NODE_INDEX) &&
           pb_root_symbol(value) == pb_root_symbol(target) &&
           pb_index_count(value) < pb_index_count(target);
}

/* C++17 evaluates the right side of an assignment first. */
static void write_assignment(pb_cpp_writer *w, const pb_node *values, const pb_node *targets)
{
    const pb_node *first = values->child[0];
    bool is_direct = targets->count == 1 && !(targets->effects & PB_ORDERED_EFFECTS) &&
                     !may_contain(first, targets->child[0]);
    if (is_direct && write_appending(w, first, targets->child[0]))
        return;
    unsigned list = values->count < targets->count ? ++w->temporaries : 0;
    w->uses_sequences |= list != 0;
    if (list)
        pb_cpp(w, "\nconst Value held_$u = unpacked($e, $u);", list, first, targets->count);
    for (size_t i = 0; !is_direct && !list && i < values->count; i++)
        pb_cpp_hold(w, values->child[i]);
    for (size_t i = 0; !is_direct && i < targets->count; i++)
        hold_indices(w, targets->child[i]);
    for (unsigned i = 0; i < targets->count; i++) {
        begin_store(w, targets->child[i]);
        if (list)
            pb_cpp(w, "held_$u[$u];", list, i + 1);
        else
            pb_cpp(w, "$e;", values->child[i]);
    }
}

static void write_update(pb_cpp_writer *w, const pb_node *node)
{
    const pb_node *value = node->child[0], *target = node->child[1];
    if (has_ordered_child(node)) {
        pb_cpp_hold(w, value);
        hold_indices(w, target);
    }
    begin_store(w, target);
    pb_cpp_operation(w, (pb_operation)node->detail, target, value);
    pb_cpp(w, ";");
}

static void write_evaluation(pb_cpp_writer *w, const pb_node *node)
{
    if (!node->function) {
        pb_cpp(w, "\n(void)$o;", node);
        return;
    }
    for (size_t i = 0; has_ordered_child(node) && i < node->count; i++)
        pb_cpp_hold(w, node->child[i]);
    pb_cpp(w, "\n");
    pb_cpp_call(w, node, false);
    pb_cpp(w, ";");
}

/* Each part of `a and b` has a message of its own. */
static void write_requirement(pb_cpp_writer *w, const pb_node *condition)
{
    if (condition->kind == PB_NODE_AND) {
        write_requirement(w, condition->child[0]);
        write_requirement(w, condition->child[1]);
    } else {
        pb_cpp(w, "\nrequire($c, $t);", condition, condition);
    }
}

static void write_statements(pb_cpp_writer *w, const pb_node *block)
{
    for (size_t i = 0, count = pb_statements_before_chance(block); i < count; i++)
        pb_cpp_statement(w, block->child[i]);
    if (block->effects & PB_BRANCHES)
        pb_cpp(w, "\nthrow Stop(); // the process draws or decides, so the input is over");
}

static void write_body(pb_cpp_writer *w, const pb_node *block)
{
    write_statements(w, block);
    pb_cpp(w, "\n}");
}

static void write_if(pb_cpp_writer *w, const pb_node *node)
{
    pb_cpp(w, "if ($e) {", node->child[0]);
    write_body(w, node->child[1]);
    const pb_node *otherwise = node->child[2];
    if (!otherwise || !pb_is_relevant(&w->relevance, otherwise))
        return;
    pb_cpp(w, otherwise->kind == PB_NODE_IF ? " else " : " else {");
    (otherwise->kind == PB_NODE_IF ? write_if : write_body)(w, otherwise);
}

static void write_loop(pb_cpp_writer *w, const pb_node *node)
{
    const pb_node *head = node->child[0];
    if (node->kind == PB_NODE_FOR)
        pb_cpp_each(w, head);
    else if (node->kind == PB_NODE_REPEAT)
        pb_cpp(w, "\nfor (Value turn_$u : Range{1, integer($e)}) {", ++w->temporaries, head);
    else
        pb_cpp(w, head ? "\nwhile ($e) {" : "\nwhile (true) {", head);
    write_body(w, node->child[1]);
}

static void write_statement(pb_cpp_writer *w, const pb_node *node)
{
    const pb_node *first = node->count ? node->child[0] : NULL;
    switch (node->kind) {
    case PB_NODE_BLOCK:
    case PB_NODE_VAR:
        write_statements(w, node);
        break;
    case PB_NODE_LINE:
        pb_cpp(w, "\nin.begin_line();");
        write_statements(w, node);
        pb_cpp(w, "\nin.close_line();");
        break;
    case PB_NODE_READ:
    case PB_NODE_READ_FOR:
        pb_cpp_read(w, node);
        break;
    case PB_NODE_DECLARE:
        write_declaration(w, node);
        break;
    case PB_NODE_ASSIGN:
        write_assignment(w, node->child[0], node->child[1]);
        break;
    case PB_NODE_UPDATE:
        write_update(w, node);
        break;
    case PB_NODE_EVALUATE:
        write_evaluation(w, node->child[0]);
        break;
    case PB_NODE_IF:
        pb_cpp(w, "\n");
        write_if(w, node);
        break;
    case PB_NODE_WHILE:
    case PB_NODE_REPEAT:
    case PB_NODE_FOR:
        write_loop(w, node);
        break;
    case PB_NODE_BREAK:
    case PB_NODE_CONTINUE:
        pb_cpp(w, node->kind == PB_NODE_BREAK ? "\nbreak;" : "\ncontinue;");
        break;
    case PB_NODE_STOP:
    case PB_NODE_OBSERVE:
        pb_cpp(w, first ? "\nif (!$o) throw Stop();" : "\nthrow Stop();", first);
        break;
    case PB_NODE_RETURN:
        pb_cpp(w, first ? "\nreturn $e;" : "\nreturn {};", first);
        break;
    case PB_NODE_ASSERT:
        pb_cpp(w, "\nmodel_assert($c, $t);", first, first);
        break;
    case PB_NODE_REQUIRE:
        write_requirement(w, node->child[0]);
        break;
    default:
        pb_cpp_refuse(w, node, "this kind of statement");
    }
}

void pb_cpp_statement(pb_cpp_writer *w, const pb_node *statement)
{
    size_t held = w->held.count;
    if (!pb_failed(w->ctx) && pb_is_relevant(&w->relevance, statement))
        write_statement(w, statement);
    w->held.count = held;
}
