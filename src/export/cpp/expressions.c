#include <inttypes.h>
#include <string.h>

#include "export/cpp/writer.h"

static const char *const OPERATIONS[PB_OP_COMPARE] = {
    [PB_OP_ADD] = "+",
    [PB_OP_SUBTRACT] = "-",
    [PB_OP_MULTIPLY] = "*",
    [PB_OP_DIVIDE] = "/",
    [PB_OP_REMAINDER] = "%",
    [PB_OP_NEGATE] = "-",
    [PB_OP_FLOOR_DIVIDE] = "floor_divide",
    [PB_OP_POWER] = "power",
    [PB_OP_BIT_AND] = "bit_and",
    [PB_OP_BIT_OR] = "bit_or",
    [PB_OP_BIT_XOR] = "bit_xor",
    [PB_OP_SHIFT_LEFT] = "shift_left",
    [PB_OP_SHIFT_RIGHT] = "shift_right",
};

static const char *const COMPARISONS[] = {
    [PB_LESS] = "<",    [PB_LESS | PB_EQUAL] = "<=",    [PB_EQUAL] = "==",
    [PB_GREATER] = ">", [PB_GREATER | PB_EQUAL] = ">=", [PB_LESS | PB_GREATER] = "!=",
};

/* How tightly C++ binds what a node becomes. */
typedef enum { CONDITIONAL, LOGICAL, COMPARISON, SUM, PRODUCT, PREFIX, PRIMARY } binding;

static void write_value(pb_cpp_writer *w, const pb_node *node);

static unsigned held_number(const pb_cpp_writer *w, const pb_node *node)
{
    for (size_t i = w->held.count; i-- > 0;)
        if (w->held.items[i].node == node)
            return w->held.items[i].number;
    return 0;
}

static binding binding_of_operation(pb_operation operation)
{
    return operation == PB_OP_ADD || operation == PB_OP_SUBTRACT ? SUM
           : operation == PB_OP_NEGATE                           ? PREFIX
           : OPERATIONS[operation][1]                            ? PRIMARY
                                                                 : PRODUCT;
}

static binding binding_of(const pb_cpp_writer *w, const pb_node *node)
{
    switch (held_number(w, node) ? PB_NODE_NAME : node->kind) {
    case PB_NODE_CONDITIONAL:
        return CONDITIONAL;
    case PB_NODE_AND:
    case PB_NODE_OR:
        return LOGICAL;
    case PB_NODE_CHAIN:
        return node->count > 2 ? LOGICAL : COMPARISON;
    case PB_NODE_NOT:
        return PREFIX;
    case PB_NODE_OPERATOR:
        return binding_of_operation((pb_operation)node->detail);
    default:
        return PRIMARY;
    }
}

static bool is_boolean(const pb_node *node)
{
    return node->kind == PB_NODE_NOT || node->kind == PB_NODE_AND || node->kind == PB_NODE_OR ||
           node->kind == PB_NODE_CHAIN || node->kind == PB_NODE_IN || pb_tests_graph(node);
}

/* Whether it may be one of C++'s own numbers, whose arithmetic overflows and truncates. */
static bool is_native(const pb_cpp_writer *w, const pb_node *node)
{
    if (held_number(w, node))
        return false;
    if (node->kind == PB_NODE_OPERATOR && node->detail == PB_OP_NEGATE)
        return is_native(w, node->child[0]);
    return (node->kind == PB_NODE_CONSTANT && pb_is_small(node->constant)) || is_boolean(node);
}

static void write_operand(pb_cpp_writer *w, const pb_node *node, binding loosest, bool as_value)
{
    bool converts = as_value && is_native(w, node);
    bool brackets = converts || binding_of(w, node) < loosest;
    pb_text_add(w->out, converts ? "Value(" : brackets ? "(" : "");
    write_value(w, node);
    pb_text_add(w->out, brackets ? ")" : "");
}

void pb_cpp_operation(pb_cpp_writer *w, pb_operation operation, const pb_node *left,
                      const pb_node *right)
{
    binding own = binding_of_operation(operation);
    if (own == PRIMARY) {
        w->uses_numbers |= operation != PB_OP_FLOOR_DIVIDE;
        pb_cpp(w, "$s($e, $e)", OPERATIONS[operation], left, right);
    } else if (!right) {
        pb_cpp(w, "-$o", left);
    } else {
        write_operand(w, left, own, is_native(w, right));
        pb_cpp(w, " $s ", OPERATIONS[operation]);
        write_operand(w, right, own + 1, false);
    }
}

static void write_comparison(pb_cpp_writer *w, const pb_node *left, const pb_node *link)
{
    write_operand(w, left, SUM, is_native(w, link->child[0]));
    pb_cpp(w, " $s ", COMPARISONS[link->detail]);
    write_operand(w, link->child[0], SUM, false);
}

static const pb_node *chained(const pb_node *chain, size_t position)
{
    return position ? chain->child[position]->child[0] : chain->child[0];
}

static bool is_cheap(const pb_node *node)
{
    bool cheap = node->kind == PB_NODE_NAME || node->kind == PB_NODE_CONSTANT ||
                 node->kind == PB_NODE_INDEX || node->kind == PB_NODE_OPERATOR;
    for (size_t i = 0; cheap && i < node->count; i++)
        cheap = is_cheap(node->child[i]);
    return cheap;
}

static void write_chain(pb_cpp_writer *w, const pb_node *chain)
{
    bool has_one_operand = chain->count == 2 && chained(chain, 1)->kind == PB_NODE_CONSTANT;
    bool may_repeat = has_one_operand || !(chain->effects & PB_ORDERED_EFFECTS);
    for (size_t i = 1; i + 1 < chain->count; i++)
        may_repeat &= is_cheap(chained(chain, i));
    if (may_repeat) {
        for (size_t i = 1; i < chain->count; i++) {
            pb_text_add(w->out, i > 1 ? " && " : "");
            write_comparison(w, chained(chain, i - 1), chain->child[i]);
        }
        return;
    }
    size_t held = w->held.count;
    pb_cpp(w, "[&] {");
    pb_cpp_hold(w, chained(chain, 0));
    for (size_t i = 1; i < chain->count; i++) {
        bool is_last = i + 1 == chain->count;
        pb_cpp_hold(w, chained(chain, i));
        pb_cpp(w, is_last ? "\nreturn " : "\nif (!(");
        write_comparison(w, chained(chain, i - 1), chain->child[i]);
        pb_cpp(w, is_last ? ";\n}()" : ")) return false;");
    }
    w->held.count = held;
}

static void write_character(pb_text *out, int64_t code)
{
    if (code >= ' ' && code <= '~')
        pb_text_format(out, "'%s%c'", code == '\'' || code == '\\' ? "\\" : "", (char)code);
    else
        pb_text_format(out, "%" PRId64, code);
}

static void write_constant(pb_cpp_writer *w, const pb_node *node)
{
    pb_value value = node->constant;
    if (pb_is_kind(value, PB_OBJECT_TEXT)) {
        pb_text_add(w->out, "letters({");
        for (size_t at = 0; at < pb_object_of(value)->count;) {
            pb_text_add(w->out, at ? ", " : "");
            write_character(w->out, pb_next_character(pb_object_of(value), &at));
        }
        pb_text_add(w->out, "})");
    } else if (pb_is_small(value)) {
        if (w->script->text[node->span.start] == '\'')
            write_character(w->out, pb_small_of(value));
        else
            pb_text_format(w->out, "%" PRId64, pb_small_of(value));
    } else {
        fmpq_t number;
        fmpq_init(number);
        pb_get_number(number, value);
        pb_text_add(w->out, "exact(\"");
        pb_source_number(w->out, number);
        pb_text_add(w->out, "\")");
        fmpq_clear(number);
    }
}

static void write_sequence(pb_cpp_writer *w, const pb_node *node)
{
    w->uses_sequences |= node->kind != PB_NODE_RANGE;
    if (node->kind != PB_NODE_RANGE)
        pb_cpp(w, "items($e)", node);
    else /* braces, unlike parentheses, keep the order */
        pb_cpp(w, node->child[2] ? "Range{$e, $e, $e}" : "Range{$e, $e}", node->child[0],
               node->child[1], node->child[2]);
}

/* Two square brackets in a row would start an attribute, and a condition may start with one. */
static void write_index(pb_cpp_writer *w, const pb_node *node)
{
    write_operand(w, node->child[0], PRIMARY, true);
    for (size_t i = 1; i < node->count; i++) {
        const pb_node *index = node->child[i];
        bool is_safe = is_cheap(index) || index->kind == PB_NODE_CALL;
        pb_cpp(w, is_safe && !is_boolean(index) ? "[$e]" : "[($e)]", index);
    }
}

static void write_logic(pb_cpp_writer *w, const pb_node *node)
{
    for (size_t i = 0; i < 2; i++) {
        const pb_node *operand = node->child[i];
        bool joins = operand->kind == node->kind ||
                     (operand->kind == PB_NODE_CHAIN && node->kind == PB_NODE_AND);
        pb_text_add(w->out, !i ? "" : node->kind == PB_NODE_AND ? " && " : " || ");
        write_operand(w, operand, joins ? LOGICAL : COMPARISON, false);
    }
}

/* The operands may be evaluated in any order. */
static void write_node(pb_cpp_writer *w, const pb_node *node)
{
    pb_node *const *child = node->child;
    switch (node->kind) {
    case PB_NODE_CONSTANT:
        write_constant(w, node);
        break;
    case PB_NODE_NAME:
        pb_cpp_variable(w, node->symbol);
        break;
    case PB_NODE_LIST:
        pb_cpp(w, "list({");
        for (size_t i = 0; i < node->count; i++)
            pb_cpp(w, i ? ", $e" : "$e", child[i]);
        pb_cpp(w, "})");
        break;
    case PB_NODE_RANGE:
        w->uses_sequences = true;
        pb_cpp(w, "listed($i)", node);
        break;
    case PB_NODE_GENERATOR:
        pb_cpp_list(w, node);
        break;
    case PB_NODE_INDEX:
        write_index(w, node);
        break;
    case PB_NODE_SLICE:
        w->uses_sequences = true;
        pb_cpp(w, "slice($e, $i)", child[0], child[1]);
        break;
    case PB_NODE_CALL:
        pb_cpp_call(w, node, true);
        break;
    case PB_NODE_OPERATOR:
        pb_cpp_operation(w, (pb_operation)node->detail, child[0],
                         node->count > 1 ? child[1] : NULL);
        break;
    case PB_NODE_NOT:
        pb_cpp(w, "!$o", child[0]);
        break;
    case PB_NODE_AND:
    case PB_NODE_OR:
        write_logic(w, node);
        break;
    case PB_NODE_CHAIN:
        write_chain(w, node);
        break;
    case PB_NODE_IN:
        w->uses_sequences = true;
        pb_cpp(w, child[1]->kind == PB_NODE_RANGE ? "is_in($e, $i)" : "is_in($e, $e)", child[0],
               child[1]);
        break;
    case PB_NODE_CONDITIONAL:
        write_operand(w, child[0], LOGICAL, false);
        pb_cpp(w, " ? Value($e) : Value($e)", child[1], child[2]);
        break;
    default:
        pb_cpp_refuse(w, node, "this kind of expression");
    }
}

static bool needs_order(const pb_node *node)
{
    bool has_operands = node->kind == PB_NODE_INDEX || node->kind == PB_NODE_SLICE ||
                        node->kind == PB_NODE_CALL || node->kind == PB_NODE_OPERATOR ||
                        node->kind == PB_NODE_IN;
    size_t variable = 0;
    unsigned effects = 0;
    for (size_t i = 0; has_operands && i < node->count; i++) {
        variable += node->child[i]->kind != PB_NODE_CONSTANT;
        effects |= node->child[i]->effects;
    }
    return variable > 1 && effects & PB_ORDERED_EFFECTS;
}

static void write_value(pb_cpp_writer *w, const pb_node *node)
{
    size_t held = w->held.count;
    if (pb_failed(w->ctx))
        return;
    if (held_number(w, node)) {
        pb_cpp(w, "held_$u", held_number(w, node));
    } else if (needs_order(node)) {
        pb_cpp(w, is_boolean(node) ? "[&] {" : "evaluate([&] {");
        for (size_t i = 0; i < node->count; i++)
            pb_cpp_hold(w, node->child[i]);
        pb_cpp(w, "\nreturn ");
        write_node(w, node);
        pb_cpp(w, is_boolean(node) ? ";\n}()" : ";\n})");
        w->held.count = held;
    } else {
        write_node(w, node);
    }
}

void pb_cpp_hold(pb_cpp_writer *w, const pb_node *node)
{
    if (!node || node->kind == PB_NODE_CONSTANT)
        return;
    if (node->kind == PB_NODE_RANGE) {
        for (size_t i = 0; i < node->count; i++)
            pb_cpp_hold(w, node->child[i]);
        return;
    }
    unsigned number = ++w->temporaries;
    pb_cpp(w, "\nconst Value held_$u = $e;", number, node);
    (void)PB_PUSH(w->held, ((pb_held_node){node, number}), w->ctx);
}

void pb_cpp_target(pb_cpp_writer *w, const pb_node *target)
{
    const pb_symbol *symbol = pb_root_symbol(target);
    pb_text_add(w->out, target->kind == PB_NODE_BINDING && !symbol->top_level ? "Value " : "");
    pb_cpp_variable(w, symbol);
    for (size_t i = 1; i <= pb_index_count(target); i++)
        pb_cpp(w, ".at($e)", target->child[i]);
}

void pb_cpp_each(pb_cpp_writer *w, const pb_node *each)
{
    const pb_node *names = each->child[1];
    if (names->kind != PB_NODE_LIST) {
        pb_cpp(w, "\nfor (");
        pb_cpp_target(w, names);
        pb_cpp(w, " : $i) {", each->child[0]);
        return;
    }
    unsigned number = ++w->temporaries;
    w->uses_sequences = true;
    pb_cpp(w, "\nfor (Value item_$u : $i) {\nitem_$u = unpacked(item_$u, $u);", number,
           each->child[0], number, number, names->count);
    for (unsigned i = 0; i < names->count; i++) {
        pb_cpp(w, "\n");
        pb_cpp_target(w, names->child[i]);
        pb_cpp(w, " = item_$u[$u];", number, i + 1);
    }
}

void pb_cpp_refuse(pb_cpp_writer *w, const pb_node *node, const char *what)
{
    if (!pb_failed(w->ctx))
        pb_script_report(w->ctx, PB_BAD_MODEL, w->script, node->span,
                         "the validator cannot be exported: whether an input is valid depends on "
                         "%s, which has no translation into C++",
                         what);
}

static void write_source(pb_cpp_writer *w, const pb_node *node)
{
    pb_text source = pb_text_empty(w->ctx);
    pb_script_quote(&source, w->script, node->span);
    pb_source_string(w->out, pb_text_string(&source), source.length);
    pb_text_clear(&source);
}

static void write_in_role(pb_cpp_writer *w, char role, const pb_node *node)
{
    if (role == 'e' || role == 'o' || (role == 'c' && is_boolean(node)))
        write_operand(w, node, role == 'o' ? PRIMARY : CONDITIONAL, false);
    else if (role == 'c')
        pb_cpp(w, "bool($e)", node);
    else
        (role == 'i' ? write_sequence : write_source)(w, node);
}

void pb_cpp(pb_cpp_writer *w, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    for (pb_text *out = w->out; *pattern && !pb_failed(w->ctx); pattern++) {
        if (*pattern == '\n') {
            w->depth += (out->length && out->bytes[out->length - 1] == '{') - (pattern[1] == '}');
            pb_source_line(out, w->depth);
        } else if (*pattern != '$') {
            pb_text_append(out, pattern, 1);
        } else if (*++pattern == 's') {
            pb_text_add(out, va_arg(arguments, const char *));
        } else if (*pattern == 'u') {
            pb_text_format(out, "%u", va_arg(arguments, unsigned));
        } else {
            write_in_role(w, *pattern, va_arg(arguments, const pb_node *));
        }
    }
    va_end(arguments);
}
