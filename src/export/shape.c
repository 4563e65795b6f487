/* The syntax gives the order of the prints, and their instructions the kinds of what they print. */
#include "export/shape.h"

#include <string.h>

#include "export/source.h"
#include "judge/outputs/tokens.h"
#include "number/rounding.h"

/* Past so many instructions, the text in a register is not followed to its sources. */
enum { MOST_SOURCES = 200, NO_FIELD = 0, RIGHT_ALIGNED = 1, LEFT_ALIGNED = -1 };

typedef struct {
    const pb_program *program;
    pb_text *out;
    bool *holds_text; /* by register */
    bool *is_open;    /* by register: its sources are being written */
    bool has_answer_in_text;
    /* Lists of instructions, as numbers from 1: the writers of each register, and the copies of
     * each print by where it starts in the text. */
    uint32_t *writers, *prints, *next;
    size_t sources;
    pb_context *ctx;
} shaping;

static bool holds_text(const shaping *s, pb_register reg)
{
    return reg > 0 && s->holds_text[reg];
}

static bool gives_text(const shaping *s, const pb_instruction *in)
{
    const pb_program *program = s->program;
    pb_result_rule rule = pb_opcodes[in->operation].gives;
    bool found = holds_text(s, in->x) || holds_text(s, in->y);
    for (size_t i = 0; i < pb_list_count(program, in->list); i++)
        found |= holds_text(s, pb_list_items(program, in->list)[i]);
    return in->operation == PB_OP_TEXT || (found && rule >= PB_GIVES_SAME) ||
           (in->operation == PB_OP_CALL &&
            program->routines.items[in->detail].function->effects & PB_PRESENTS);
}

static bool mark_text(shaping *s, pb_register reg, bool is_text)
{
    bool rises = reg > 0 && is_text && !s->holds_text[reg];
    s->holds_text[PB_MAX(reg, 0)] |= rises;
    return rises;
}

static bool find_texts(shaping *s)
{
    const pb_program *program = s->program;
    for (bool rose = true; rose && pb_spend(s->ctx, 4 * program->code.count);) {
        rose = false;
        for (size_t at = 0; at < program->code.count; at++) {
            const pb_instruction *in = &program->code.items[at];
            rose |= mark_text(s, in->out, gives_text(s, in));
            const pb_routine *called =
                in->operation == PB_OP_CALL ? &program->routines.items[in->detail] : NULL;
            for (size_t i = 0; called && i < pb_parameter_count(called); i++)
                rose |= mark_text(s, called->first + (pb_register)i,
                                  holds_text(s, pb_list_items(program, in->list)[i]));
        }
    }
    return !pb_failed(s->ctx);
}

static void link_instructions(shaping *s)
{
    const pb_program *program = s->program;
    for (size_t at = program->code.count; at-- > 0;) {
        const pb_instruction *in = &program->code.items[at];
        uint32_t *list = in->operation == PB_OP_PRINT
                             ? &s->prints[program->origins.items[at]->span.start]
                             : &s->writers[in->out];
        s->next[at] = *list;
        *list = (uint32_t)at + 1;
        for (size_t i = 0; in->operation == PB_OP_TEXT && i < pb_list_count(program, in->list); i++)
            s->has_answer_in_text |=
                program->printed_kinds.items[(size_t)in->detail + i] != PB_KIND_INTEGER;
    }
}

/* Every shape is followed by ", ", which the end of its list takes back. */
static void add(shaping *s, const char *shape)
{
    pb_text_format(s->out, "%s, ", shape);
}

static void open_list(shaping *s, const char *kind)
{
    pb_text_format(s->out, "%s({", kind);
}

static void close_lists(shaping *s, size_t count)
{
    for (pb_text *out = s->out; count > 0 && !out->failed; count--) {
        pb_text_truncate(out, out->length - (out->bytes[out->length - 1] == ' ' ? 2 : 0));
        add(s, "})");
    }
}

static void add_gap(shaping *s)
{
    add(s, "\" \"");
}

/* With blanks and minus signs as the tokens of an output have them. */
static void write_text(shaping *s, pb_value value)
{
    pb_text raw = pb_text_empty(s->ctx), text = pb_text_empty(s->ctx);
    pb_add_text_bytes(&raw, value);
    for (size_t at = 0, length; at < raw.length; at += PB_MAX(length, 1)) {
        size_t space = pb_space_length(raw.bytes + at, raw.length - at);
        length = space + pb_minus_length(raw.bytes + at, raw.length - at);
        pb_text_append(&text, space ? " " : length ? "-" : raw.bytes + at, 1);
    }
    if (text.length) {
        pb_source_string(s->out, text.bytes, text.length);
        add(s, "");
    }
    pb_text_clear(&raw);
    pb_text_clear(&text);
}

static void write_free_text(shaping *s, bool has_answers)
{
    add(s, has_answers ? "few({{Shape::EITHER, {ANSWER, LETTER, \" \"}}})"
                       : "few({either({LETTER, \" \"})})");
}

static void write_number(shaping *s, pb_kind kind, int field)
{
    add(s, kind == PB_KIND_INTEGER  ? "INTEGER"
           : field == RIGHT_ALIGNED ? "PAD, ANSWER"
           : field == LEFT_ALIGNED  ? "ANSWER, PAD"
                                    : "ANSWER");
}

/* The last of a list's kinds stands for all the items that follow. */
static void write_numbers(shaping *s, pb_kind kind, pb_dimensions dimensions, int field)
{
    if (dimensions.exact && dimensions.count <= 0) {
        write_number(s, kind, field);
        return;
    }
    const pb_kinds *kinds = &s->program->kinds;
    bool is_mixed = kind >= PB_FIRST_LIST_KIND;
    size_t count = is_mixed ? kinds->lists[kind - PB_FIRST_LIST_KIND].count : 1;
    pb_dimensions inner = {is_mixed ? dimensions.count - 1 : 0,
                           .exact = dimensions.exact || !is_mixed};
    for (size_t i = 0; i <= count && pb_spend(s->ctx, 64); i++) {
        pb_kind item = pb_item_kind(kinds, kind, i);
        open_list(s, i < count ? "maybe" : count > 1 ? "few" : "many");
        if (i)
            add_gap(s);
        write_numbers(s, item, inner, field);
    }
    close_lists(s, count + 1);
}

static void write_constant(shaping *s, pb_value value, pb_kind kind, int field)
{
    if (pb_is_kind(value, PB_OBJECT_TEXT)) {
        write_text(s, value);
    } else if (pb_is_array(value)) {
        for (size_t i = 0; i < pb_object_of(value)->count; i++) {
            if (i)
                add_gap(s);
            write_constant(s, pb_object_of(value)->items[i],
                           pb_item_kind(&s->program->kinds, kind, i), field);
        }
    } else if (kind == PB_KIND_INTEGER && pb_is_small(value)) {
        pb_text_add(s->out, "integer(\"");
        pb_write_word(s->out, pb_small_of(value));
        add(s, "\")");
    } else {
        write_number(s, kind, field);
    }
}

static void write_value(shaping *s, pb_register reg, pb_kind kind, int field);

static bool is_word(const shaping *s, pb_register reg)
{
    const pb_register_info *info = reg > 0 ? &s->program->registers.items[reg] : NULL;
    return info && info->words & ~info->other_arrays;
}

/* Of a TEXT or a PRINT. Where a plain piece fills a field, its spaces are part of the text. */
static void write_pieces(shaping *s, const pb_instruction *in)
{
    const pb_program *program = s->program;
    bool is_print = in->operation == PB_OP_PRINT;
    int field = is_print || !in->x                                                ? NO_FIELD
                : program->constants.items[-in->y - 1] == pb_small(PB_ALIGN_LEFT) ? LEFT_ALIGNED
                                                                                  : RIGHT_ALIGNED;
    for (size_t i = 0; i < pb_list_count(program, in->list); i++) {
        pb_register reg = pb_list_items(program, in->list)[i];
        pb_kind kind = program->printed_kinds.items[(size_t)in->detail + i];
        bool has_spaces = field && (kind == PB_KIND_INTEGER || kind >= PB_FIRST_LIST_KIND);
        if (has_spaces)
            add(s, "maybe({\" \"})");
        if (!is_print && is_word(s, reg) && kind == PB_KIND_INTEGER)
            write_free_text(s, false);
        else
            write_value(s, reg, kind, field);
        if (has_spaces)
            add(s, "maybe({\" \"})");
        if (is_print)
            add_gap(s);
    }
}

static void write_result(shaping *s, const pb_instruction *in, pb_kind kind, int field)
{
    const pb_program *program = s->program;
    if (in->operation == PB_OP_TEXT) {
        write_pieces(s, in);
    } else if (in->operation == PB_OP_MOVE) {
        if (in->x)
            write_value(s, in->x, kind, field);
    } else if (in->operation == PB_OP_LIST) {
        for (size_t i = 0; i < pb_list_count(program, in->list); i++) {
            if (i)
                add_gap(s);
            write_value(s, pb_list_items(program, in->list)[i],
                        pb_item_kind(&program->kinds, kind, i), field);
        }
    } else if (gives_text(s, in) || pb_has_trait(in->operation, PB_UPDATES)) {
        write_free_text(s, s->has_answer_in_text || kind != PB_KIND_INTEGER);
    } else {
        write_numbers(s, kind, program->registers.items[in->out].dimensions, field);
    }
}

/* One shape for each instruction of the list; of those that are alike in a row, one. */
static void write_choices(shaping *s, uint32_t list, pb_kind kind, int field)
{
    pb_text *out = s->out;
    bool has_several = s->next[list - 1] != 0;
    if (has_several)
        open_list(s, "either");
    for (size_t previous = out->length; list && pb_spend(s->ctx, 64); list = s->next[list - 1]) {
        const pb_instruction *in = &s->program->code.items[list - 1];
        size_t start = out->length, length = start - previous;
        if (has_several)
            open_list(s, "row");
        if (in->operation == PB_OP_PRINT)
            write_pieces(s, in);
        else
            write_result(s, in, kind, field);
        close_lists(s, has_several);
        if (!out->failed && out->length - start == length &&
            memcmp(out->bytes + previous, out->bytes + start, length) == 0)
            pb_text_truncate(out, start);
        else
            previous = start;
    }
    close_lists(s, has_several);
}

/* Of a routine, whose calls write it too. */
static bool is_parameter(const pb_program *program, pb_register reg)
{
    bool found = false;
    for (size_t i = 0; i < program->routines.count; i++) {
        const pb_routine *routine = &program->routines.items[i];
        found |=
            reg >= routine->first && (size_t)(reg - routine->first) < pb_parameter_count(routine);
    }
    return found;
}

static void write_value(shaping *s, pb_register reg, pb_kind kind, int field)
{
    const pb_program *program = s->program;
    if (reg < 0) {
        write_constant(s, program->constants.items[-reg - 1], kind, field);
        return;
    }
    uint32_t first = s->writers[reg];
    bool is_list = first && !s->next[first - 1] &&
                   program->code.items[first - 1].operation == PB_OP_LIST &&
                   !program->registers.items[reg].symbol;
    bool is_followed =
        first && !s->is_open[reg] && s->sources < MOST_SOURCES && !is_parameter(program, reg);
    if (is_followed && (s->holds_text[reg] || is_list)) {
        s->sources++;
        s->is_open[reg] = true;
        write_choices(s, first, kind, field);
        s->is_open[reg] = false;
    } else if (s->holds_text[reg]) {
        write_free_text(s, s->has_answer_in_text || kind != PB_KIND_INTEGER);
    } else {
        write_numbers(s, kind, program->registers.items[reg].dimensions, field);
    }
}

/* A recursive function that handles text is taken to print. */
static bool prints(const pb_node *node)
{
    if (!node || !(node->effects & PB_PRESENTS))
        return false;
    const pb_function *called = node->function;
    bool found = node->kind == PB_NODE_PRINT ||
                 (called && called->effects & PB_PRESENTS &&
                  (called->recursive || prints(pb_last_child(called->definition))));
    for (size_t i = 0; !found && i < node->count; i++)
        found = prints(node->child[i]);
    return found;
}

static bool may_jump(const pb_node *node, bool in_loop)
{
    if (!node || node->kind < PB_NODE_BLOCK)
        return false;
    in_loop |=
        node->kind == PB_NODE_WHILE || node->kind == PB_NODE_REPEAT || node->kind == PB_NODE_FOR;
    bool found = node->kind == PB_NODE_RETURN ||
                 (!in_loop && (node->kind == PB_NODE_BREAK || node->kind == PB_NODE_CONTINUE));
    for (size_t i = 0; !found && i < node->count; i++)
        found = may_jump(node->child[i], in_loop);
    return found;
}

static void write_print(shaping *s, uint32_t copies)
{
    s->sources = 0;
    if (copies)
        write_choices(s, copies, PB_KIND_INTEGER, NO_FIELD);
}

static void write_reachable_prints(shaping *s, const pb_function *function, bool *is_seen)
{
    const pb_function *functions = s->program->tree.functions;
    pb_span span = function->definition->span;
    if (is_seen[function - functions] || !pb_spend(s->ctx, span.end - span.start))
        return;
    is_seen[function - functions] = true;
    for (size_t at = span.start; at < span.end; at++) {
        if (!s->prints[at])
            continue;
        open_list(s, "row");
        write_print(s, s->prints[at]);
        close_lists(s, 1);
    }
    for (size_t i = 0; i < function->callees.count; i++)
        write_reachable_prints(s, &functions[function->callees.items[i]], is_seen);
}

/* Its prints may come in any order. */
static void write_recursion(shaping *s, const pb_function *function)
{
    bool *is_seen = PB_NEW(bool, s->program->tree.function_count, s->ctx);
    open_list(s, "few");
    open_list(s, "either");
    add(s, "\"\"");
    if (is_seen)
        write_reachable_prints(s, function, is_seen);
    close_lists(s, 2);
    pb_free(is_seen, s->ctx);
}

static void write_node(shaping *s, const pb_node *node);

static void write_within(shaping *s, const char *kind, const pb_node *node)
{
    open_list(s, kind);
    write_node(s, node);
    close_lists(s, 1);
}

static void write_sequence(shaping *s, const pb_node *node)
{
    size_t lists = 0;
    bool may_end = false;
    for (size_t i = 0; i < node->count; i++) {
        const pb_node *child = node->child[i];
        if (may_end && prints(child)) {
            open_list(s, "maybe");
            lists++;
            may_end = false;
        }
        write_node(s, child);
        may_end |= node->kind == PB_NODE_AND || node->kind == PB_NODE_OR ||
                   node->kind == PB_NODE_CHAIN || may_jump(child, false);
    }
    close_lists(s, lists);
}

static void write_loop(shaping *s, const pb_node *node)
{
    size_t printing = 0;
    for (size_t i = 0; i < node->count; i++)
        printing += prints(node->child[i]);
    open_list(s, "many");
    for (size_t i = 0; i < node->count; i++) {
        if (printing > 1)
            write_within(s, "maybe", node->child[i]);
        else
            write_node(s, node->child[i]);
    }
    close_lists(s, 1);
}

static void write_node(shaping *s, const pb_node *node)
{
    if (!prints(node) || !pb_spend(s->ctx, node->span.end - node->span.start))
        return;
    if (node->kind == PB_NODE_IF || node->kind == PB_NODE_CONDITIONAL) {
        write_node(s, node->child[0]);
        open_list(s, "either");
        write_within(s, "row", node->child[1]);
        write_within(s, "row", node->child[2]);
        close_lists(s, 1);
    } else if (node->kind == PB_NODE_WHILE || node->kind == PB_NODE_REPEAT ||
               node->kind == PB_NODE_FOR || node->kind == PB_NODE_GENERATOR) {
        write_loop(s, node);
    } else {
        write_sequence(s, node);
    }
    if (node->kind == PB_NODE_PRINT)
        write_print(s, s->prints[node->span.start]);
    else if (node->function && node->function->recursive)
        write_recursion(s, node->function);
    else if (node->function)
        write_node(s, pb_last_child(node->function->definition));
}

bool pb_write_shape(pb_text *out, const pb_program *program, pb_context *ctx)
{
    size_t registers = program->registers.count;
    shaping s = {program,
                 out,
                 .holds_text = PB_NEW(bool, registers, ctx),
                 .is_open = PB_NEW(bool, registers, ctx),
                 .writers = PB_NEW(uint32_t, registers, ctx),
                 .prints = PB_NEW(uint32_t, program->tree.script.length + 1, ctx),
                 .next = PB_NEW(uint32_t, program->code.count, ctx),
                 .ctx = ctx};
    if (s.holds_text && s.is_open && s.writers && s.prints && s.next && find_texts(&s)) {
        link_instructions(&s);
        write_within(&s, program->tree.cases_kind == PB_ONE_CASE ? "row" : "many",
                     program->tree.output->child[2]);
        pb_text_truncate(out, out->length - PB_MIN(out->length, 2));
    }
    PB_FREE_EACH(ctx, s.holds_text, s.is_open, s.writers, s.prints, s.next);
    return !pb_failed(ctx);
}
