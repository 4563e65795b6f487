/* A model's names in C++, where many mean something already. Different names stay different: one
 * that is changed ends in an underscore, and so does every other that has one. */
#include <ctype.h>
#include <string.h>

#include "export/cpp/writer.h"

/* Keywords, macros of common systems, and what the translation itself refers to. */
static const char TAKEN[] =
    " alignas alignof asm auto bitand bitor bool case catch char class compl concept const"
    " consteval constexpr constinit decltype default delete do double enum explicit export extern"
    " float friend goto import inline int long module mutable namespace new noexcept nullptr"
    " operator private protected public register requires short signed sizeof static struct switch"
    " template this throw try typedef typeid typename typeof union unsigned using virtual void"
    " volatile"
    " cdecl environ errno far hyper i386 interface linux mips near pascal random small sparc stderr"
    " stdin stdout sun unix"
    " abs acyclic all any append binom ceil concat connected count denominator evaluate exact"
    " factorial filled floor gcd integer items len letters list listed max min neighbours "
    "numerator popcount"
    " power product returned reversed shape simple slice sorted std sum tree unpacked ";

static bool is_taken(const char *name, size_t length)
{
    for (const char *word = TAKEN; word[1]; word += strcspn(word + 1, " ") + 1)
        if (strncmp(word + 1, name, length) == 0 && word[length + 1] == ' ')
            return true;
    return false;
}

static bool hides_global(const pb_cpp_writer *w, const pb_symbol *symbol)
{
    const pb_tree *tree = &w->program->tree;
    (void)pb_spend(w->ctx, tree->globals.count);
    for (size_t i = 0; !symbol->top_level && i < tree->globals.count; i++)
        if (pb_spans_match(w->script, tree->globals.items[i]->name, symbol->name))
            return true;
    return false;
}

/* In `var n = n + 1` the second n is the outer one, which it would not be in C++. */
void pb_cpp_variable(pb_cpp_writer *w, const pb_symbol *symbol)
{
    if (symbol == &w->program->tree.case_number) {
        pb_text_add(w->out, "Value(in.case_number)");
        return;
    }
    const char *name = w->script->text + symbol->name.start;
    size_t length = symbol->name.end - symbol->name.start;
    bool is_changed = is_taken(name, length) || memchr(name, '_', length) ||
                      (length > 1 && isupper((unsigned char)*name));
    pb_text_add(w->out, *name == '_' ? "u" : "");
    pb_text_append(w->out, name, length);
    pb_text_format(w->out, "%s%s%s", is_changed ? "_" : "", *name == '_' ? "u" : "",
                   hides_global(w, symbol) ? "_local" : "");
}

void pb_cpp_function_name(pb_cpp_writer *w, const pb_function *function)
{
    pb_span name = function->definition->name;
    pb_text_append(w->out, w->script->text + name.start, name.end - name.start);
    pb_text_add(w->out, "_fn");
}

static bool has_bare_return(const pb_node *node)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (has_bare_return(node->child[i]))
            return true;
    return node && node->kind == PB_NODE_RETURN && !node->child[0];
}

bool pb_always_returns(const pb_function *function)
{
    const pb_node *body = pb_last_child(function->definition);
    return body->count && pb_last_child(body)->kind == PB_NODE_RETURN && !has_bare_return(body);
}
