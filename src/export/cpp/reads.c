/* `read` becomes loops around calls of the runtime's reader, as in model/compile/reads.c. */
#include "export/cpp/writer.h"
#include "model/limits.h"

typedef struct {
    pb_cpp_writer *w;
    const pb_node *node; /* the READ_ITEM */
    const pb_read_item *item;
    const pb_node *bounds, *alphabet;
    size_t subscripts, ranges;
    /* Of the subscripts so far: a node, or else the number of the loop's variable. */
    const pb_node *indices[PB_MAX_DIMENSIONS];
    unsigned counters[PB_MAX_DIMENSIONS];
} reading;

static reading start_reading(pb_cpp_writer *w, const pb_node *node)
{
    const pb_node *constraint = pb_last_child(node);
    reading r = {.w = w,
                 .node = node,
                 .item = w->items[node->span.start].item,
                 .bounds = constraint ? constraint->child[0] : NULL,
                 .alphabet = constraint ? constraint->child[1] : NULL,
                 .subscripts = node->count - 2};
    for (size_t i = 0; i < r.subscripts; i++)
        r.ranges += pb_subscript_range(node->child[i + 1]) != NULL;
    return r;
}

static unsigned history_of(const reading *r)
{
    return (unsigned)(r->item - r->w->program->items.items);
}

static void write_index(const reading *r, size_t level)
{
    const pb_node *index = r->indices[level];
    if (!index)
        pb_cpp(r->w, "i_$u", r->counters[level]);
    else if (index->kind == PB_NODE_BINDING)
        pb_cpp_variable(r->w, index->symbol);
    else
        pb_cpp(r->w, "$e", index);
}

static void write_place(const reading *r, size_t levels)
{
    pb_cpp_variable(r->w, r->node->child[0]->symbol);
    for (size_t i = 0; i < levels; i++) {
        pb_cpp(r->w, ".at(");
        write_index(r, i);
        pb_cpp(r->w, ")");
    }
}

static void write_label(const reading *r, size_t levels)
{
    pb_span name = r->item->name;
    pb_cpp(r->w, levels ? "{" : "");
    pb_source_string(r->w->out, r->w->script->text + name.start, name.end - name.start);
    for (size_t i = 0; i < levels; i++) {
        pb_cpp(r->w, i ? ", " : ", {");
        write_index(r, i);
    }
    pb_cpp(r->w, levels ? "}}" : "");
}

static void write_text(pb_cpp_writer *w, pb_value text)
{
    pb_text bytes = pb_text_empty(w->ctx);
    pb_add_text_bytes(&bytes, text);
    pb_source_string(w->out, pb_text_string(&bytes), bytes.length);
    pb_text_clear(&bytes);
}

static void end_word(const reading *r, size_t levels)
{
    static const char *const orderings[] = {"", "DISTINCT", "INCREASING"};
    pb_ordering ordering = r->item->ordering;
    bool touches = r->item->before_literal;
    write_label(r, levels);
    pb_cpp(r->w, ", ");
    write_text(r->w, r->alphabet->constant);
    pb_cpp(r->w, "$s$s$s$s);", ordering || touches ? ", " : "", orderings[ordering],
           ordering && touches ? " | " : "", touches ? "BEFORE_TEXT" : "");
}

static void write_number(const reading *r)
{
    pb_cpp_writer *w = r->w;
    const pb_read_item *item = r->item;
    bool is_ordered = item->ordering && r->subscripts;
    if (item->is_double)
        pb_cpp_refuse(w, item->node, "`as double`");
    if (is_ordered)
        pb_cpp(w, "in.$s($u, ", item->ordering == PB_DISTINCT ? "distinct" : "increasing",
               history_of(r));
    pb_cpp(w, "in.number(");
    write_label(r, r->subscripts);
    if (r->bounds)
        pb_cpp(w, ", $e, $e", r->bounds->child[0], r->bounds->child[1]);
    if (item->places || item->states_places)
        pb_cpp(w, ", Places{$u, $u}", (unsigned)item->fewest_places, (unsigned)item->places);
    pb_cpp(w, is_ordered ? "));" : ");");
}

static void write_shape(const reading *r, size_t level, const pb_node *range, bool holds_rows)
{
    pb_cpp(r->w, "shape(");
    write_place(r, level);
    pb_cpp(r->w, holds_rows ? ", $e, $e, list({}))" : ", $e, $e)", range->child[0],
           range->child[1]);
}

static void write_forgetting(const reading *r)
{
    if (r->item->ordering && !r->alphabet)
        pb_cpp(r->w, "\nin.forget($u);", history_of(r));
}

static void write_subscripts(reading *r, size_t level, size_t ranges_done);

static void write_range(reading *r, size_t level, size_t ranges_done)
{
    pb_cpp_writer *w = r->w;
    pb_node *subscript = r->node->child[level + 1];
    const pb_node *range = pb_subscript_range(subscript);
    bool is_innermost = level + 1 == r->subscripts;
    if (r->alphabet && is_innermost) {
        pb_cpp(w, "\nin.word_into(");
        write_place(r, level);
        pb_cpp(w, ", $e, $e, ", range->child[0], range->child[1]);
        end_word(r, level);
        return;
    }
    if (!ranges_done)
        write_forgetting(r);
    r->indices[level] = subscript->kind == PB_NODE_EACH ? subscript->child[1] : NULL;
    r->counters[level] = r->indices[level] ? 0 : ++w->temporaries;
    pb_cpp(w, "\nfor (Value ");
    write_index(r, level);
    pb_cpp(w, " : ");
    write_shape(r, level, range, !is_innermost);
    pb_cpp(w, ") {");
    write_subscripts(r, level + 1, ranges_done + 1);
    pb_cpp(w, ranges_done + 2 == r->ranges ? "\nin.end_line();\n}" : "\n}");
}

static void write_subscripts(reading *r, size_t level, size_t ranges_done)
{
    pb_cpp_writer *w = r->w;
    pb_node *subscript = r->node->child[level + 1];
    if (level < r->subscripts && pb_subscript_range(subscript)) {
        write_range(r, level, ranges_done);
    } else if (level < r->subscripts) {
        /* What is read may change the value of an index such as len(a). */
        if (subscript->kind != PB_NODE_NAME)
            pb_cpp_hold(w, subscript);
        r->indices[level] = subscript;
        write_subscripts(r, level + 1, ranges_done);
    } else {
        pb_cpp(w, "\n");
        if (level)
            write_place(r, level);
        else
            pb_cpp_target(w, r->node->child[0]);
        pb_cpp(w, r->alphabet ? " = in.word(" : " = ");
        if (r->alphabet)
            end_word(r, level);
        else
            write_number(r);
    }
}

static void declare_array(pb_cpp_writer *w, const pb_node *binding)
{
    pb_cpp(w, "\n");
    pb_cpp_target(w, binding);
    pb_cpp(w, " = list({});");
}

static void check_item(const reading *r, bool is_column)
{
    const pb_node *node = r->node;
    for (size_t i = 1; i < node->count; i++)
        if (node->child[i] && node->child[i]->effects & PB_ORDERED_EFFECTS)
            pb_cpp_refuse(r->w, node->child[i],
                          "a call within a `read` that itself reads or changes variables");
    if (r->item->ordering && r->w->items[node->span.start].has_copies && !r->ranges &&
        !r->alphabet && !is_column)
        pb_cpp_refuse(r->w, node,
                      "a rule for single elements in a function that has several calls");
}

static bool may_be_empty(const pb_node *next)
{
    bool has_range = false;
    for (size_t i = 1; next->kind == PB_NODE_READ_ITEM && i + 1 < next->count; i++)
        has_range |= pb_subscript_range(next->child[i]) != NULL;
    return has_range;
}

static void write_items(pb_cpp_writer *w, const pb_node *read, const pb_node *read_for)
{
    bool line_ended = false;
    for (size_t i = 0; i < read->count && !pb_failed(w->ctx); i++) {
        const pb_node *node = read->child[i];
        line_ended = false;
        if (node->kind != PB_NODE_READ_ITEM) {
            pb_cpp(w, "\nin.literal(");
            write_text(w, node->constant);
            pb_cpp(w, ");");
            continue;
        }
        reading r = start_reading(w, node);
        check_item(&r, read_for && pb_follows_loops(w->script, read_for, node));
        if (node->child[0]->kind == PB_NODE_BINDING && r.ranges && r.ranges == r.subscripts)
            declare_array(w, node->child[0]);
        write_subscripts(&r, 0, 0);
        if (w->has_literals && !r.alphabet && i + 1 < read->count && !r.item->may_touch &&
            may_be_empty(read->child[i + 1]))
            pb_cpp(w, "\nin.keep_apart();");
        line_ended = r.ranges > 1;
    }
    if (!line_ended)
        pb_cpp(w, "\nin.end_line();");
}

/* Gives the arrays that have an element for each line the bounds of the loop at `level`. */
static void shape_columns(pb_cpp_writer *w, const pb_node *node, size_t level)
{
    const pb_node *read = pb_last_child(node), *range = node->child[level]->child[0];
    for (size_t i = 0; i < read->count; i++) {
        if (!pb_follows_loops(w->script, node, read->child[i]))
            continue;
        reading r = start_reading(w, read->child[i]);
        bool is_column = r.subscripts + 1 == node->count && !r.alphabet;
        for (size_t k = 0; k < level; k++)
            r.indices[k] = node->child[k]->child[1];
        pb_cpp(w, "\n");
        write_shape(&r, level, range, !is_column || level + 2 < node->count);
        pb_cpp(w, ";");
        if (is_column && !level)
            write_forgetting(&r);
    }
}

static bool has_call(const pb_node *node)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (has_call(node->child[i]))
            return true;
    return node && node->kind == PB_NODE_CALL;
}

static void write_read_for(pb_cpp_writer *w, const pb_node *node)
{
    const pb_node *read = pb_last_child(node);
    for (size_t i = 0; i < read->count; i++)
        if (pb_follows_loops(w->script, node, read->child[i]) &&
            read->child[i]->child[0]->kind == PB_NODE_BINDING)
            declare_array(w, read->child[i]->child[0]);
    for (size_t level = 0; level + 1 < node->count; level++) {
        /* The bounds are used several times. */
        const pb_node *range = node->child[level]->child[0];
        pb_cpp_hold(w, has_call(range) ? range : NULL);
        shape_columns(w, node, level);
        pb_cpp_each(w, node->child[level]);
    }
    write_items(w, read, node);
    for (size_t level = 0; level + 1 < node->count; level++)
        pb_cpp(w, "\n}");
}

void pb_cpp_read(pb_cpp_writer *w, const pb_node *read)
{
    pb_cpp(w, "\n// ");
    pb_script_quote(w->out, w->script, read->span);
    if (read->kind == PB_NODE_READ_FOR)
        write_read_for(w, read);
    else
        write_items(w, read, NULL);
}
