#include "model/lint/lint.h"

#include <stdlib.h>

#include "model/lint/linter.h"

/* Left free in the message, for the count of what is not shown and for a caller's note. */
enum { SPARE_BYTES = 512 };

void pb_lint_report(pb_linter *l, pb_span span, const char *format, ...)
{
    (void)PB_PUSH(l->found, ((pb_misreading){span, l->messages.length}), l->ctx);
    va_list arguments;
    va_start(arguments, format);
    pb_text_vformat(&l->messages, format, arguments);
    va_end(arguments);
    pb_text_append(&l->messages, "", 1);
}

static void inspect(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    static pb_lint_rule *const rules[] = {pb_lint_notation, pb_lint_conditions, pb_lint_ranges,
                                          pb_lint_draws,    pb_lint_characters, pb_lint_calls,
                                          pb_lint_waste};
    if (!node || pb_failed(l->ctx))
        return;
    for (size_t i = 0; i < PB_COUNT(rules); i++)
        rules[i](l, node, parent);
    if (l->steps > 1 << 20 && pb_spend(l->ctx, l->steps))
        l->steps = 0;
    for (size_t i = 0; i < node->count; i++)
        inspect(l, node->child[i], node);
}

static int compare_places(const void *left, const void *right)
{
    const pb_misreading *a = left, *b = right;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return (a->message > b->message) - (a->message < b->message);
}

static void reject(pb_linter *l)
{
    pb_misreading *found = l->found.items;
    qsort(found, l->found.count, sizeof *found, compare_places);
    pb_text text = pb_text_empty(l->ctx);
    size_t hidden = 0;
    for (size_t i = 0; i < l->found.count; i++) {
        if (i && found[i].span.start == found[i - 1].span.start)
            continue;
        size_t length = text.length;
        if (!hidden) {
            pb_text_add(&text, i ? "\n" : "");
            pb_script_annotate(&text, l->script, found[i].span, "error",
                               l->messages.bytes + found[i].message);
        }
        if (hidden || text.length > PB_MESSAGE_SIZE - SPARE_BYTES) {
            pb_text_truncate(&text, length);
            hidden++;
        }
    }
    if (hidden)
        pb_text_format(&text, "\nand %zu more", hidden);
    pb_record_failure(l->ctx, PB_BAD_MODEL, "%s", pb_text_string(&text));
    pb_text_clear(&text);
}

bool pb_lint(const pb_program *program, pb_context *ctx)
{
    const pb_tree *tree = &program->tree;
    const pb_node *parts[] = {tree->cases, tree->process, tree->output};
    pb_linter l = {.script = &tree->script,
                   .cases = tree->cases,
                   .facts = PB_NEW(pb_lint_facts, tree->script.length + 1, ctx),
                   .messages = pb_text_empty(ctx),
                   .ctx = ctx};
    for (size_t i = 0; l.facts && i < PB_COUNT(parts); i++)
        pb_lint_gather(&l, parts[i], NULL);
    pb_lint_settle_effects(&l);
    for (size_t i = 0; i < PB_COUNT(parts); i++)
        inspect(&l, parts[i], parts[i]);
    if (l.found.count && !pb_failed(ctx))
        reject(&l);
    pb_free(l.facts, ctx);
    pb_free(l.sources.items, ctx);
    pb_free(l.functions.items, ctx);
    pb_free(l.found.items, ctx);
    pb_text_clear(&l.messages);
    return !pb_failed(ctx);
}
