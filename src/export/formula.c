#include "export/formula.h"

#include <string.h>

#include "export/source.h"
#include "model/check/builtins.h"
#include "number/rounding.h"

static const struct {
    const char *before, *between, *after;
} OPERATIONS[PB_OP_COMPARE] = {
    [PB_OP_ADD] = {"", " + ", ""},
    [PB_OP_SUBTRACT] = {"", " - ", ""},
    [PB_OP_MULTIPLY] = {"", " \\cdot ", ""},
    [PB_OP_DIVIDE] = {"", " / ", ""},
    [PB_OP_FLOOR_DIVIDE] = {"\\lfloor ", " / ", " \\rfloor"},
    [PB_OP_REMAINDER] = {"", " \\bmod ", ""},
    [PB_OP_POWER] = {"{", "}^{", "}"},
    [PB_OP_NEGATE] = {"-", "", ""},
};

static const char *const COMPARISONS[] = {
    [PB_LESS] = "<",    [PB_LESS | PB_EQUAL] = "\\le",    [PB_EQUAL] = "=",
    [PB_GREATER] = ">", [PB_GREATER | PB_EQUAL] = "\\ge", [PB_LESS | PB_GREATER] = "\\ne",
};

/* Other characters than those of ASCII may have no glyph, so they are named. */
static void write_text(pb_text *out, const char *bytes, size_t count)
{
    for (size_t at = 0, length; at < count; at += length) {
        length = PB_MAX(pb_utf8_length(bytes + at, count - at), 1);
        unsigned char byte = (unsigned char)bytes[at];
        if (byte < ' ' || byte > '~')
            pb_text_format(out, "U+%04X", (unsigned)pb_character_code(bytes + at, length));
        else if (strchr("\\^~", byte))
            pb_text_format(out, "\\text%s{}",
                           byte == '\\'  ? "backslash"
                           : byte == '^' ? "asciicircum"
                                         : "asciitilde");
        else
            pb_text_format(out, strchr("#$%&_{}", byte) ? "\\%c" : "%c", byte);
        /* Two of these in a row would make a ligature. */
        if (strchr("-<>,`'!?", byte) && at + 1 < count && strchr("-<>,`'", bytes[at + 1]))
            pb_text_add(out, "{}");
    }
}

static void write_typed(pb_text *out, pb_text *text)
{
    pb_text_add(out, "\\texttt{");
    write_text(out, pb_text_string(text), text->length);
    pb_text_add(out, "}");
    pb_text_clear(text);
}

void pb_latex_code(pb_text *out, const pb_script *script, pb_span span)
{
    pb_text code = pb_text_empty(out->ctx);
    pb_script_quote(&code, script, span);
    write_typed(out, &code);
}

void pb_latex_quoted(pb_text *out, pb_value text)
{
    pb_text bytes = pb_text_empty(out->ctx);
    pb_add_text_bytes(&bytes, text);
    pb_text_add(out, "``");
    write_typed(out, &bytes);
    pb_text_add(out, "''");
}

void pb_latex_name(pb_text *out, const pb_script *script, pb_span name)
{
    size_t length = name.end - name.start;
    pb_text_add(out, length > 1 ? "\\mathit{" : "");
    write_text(out, script->text + name.start, length);
    pb_text_add(out, length > 1 ? "}" : "");
}

static void write_grouped(pb_text *out, const fmpz_t integer)
{
    enum { GROUP = 3, LONGEST_UNGROUPED = 4 };
    pb_text digits = pb_text_empty(out->ctx);
    pb_write_integer(&digits, integer);
    for (size_t i = 0; i < digits.length; i++) {
        bool splits = i && digits.length > LONGEST_UNGROUPED && (digits.length - i) % GROUP == 0 &&
                      pb_is_digit(digits.bytes[i - 1]);
        pb_text_format(out, "%s%c", splits ? "\\," : "", digits.bytes[i]);
    }
    pb_text_clear(&digits);
}

void pb_latex_number(pb_text *out, const fmpq_t number)
{
    enum { MOST_ZEROS = 4 };
    const fmpz ten = 10;
    pb_decimal decimal;
    pb_decimal_init(&decimal);
    slong places = pb_split_denominator(decimal.digits, number);
    bool ends = fmpz_is_one(decimal.digits);
    pb_round_to_places(&decimal, number, places, false);
    slong zeros = places || fmpq_is_zero(number)
                      ? -places
                      : fmpz_remove(decimal.digits, decimal.digits, &ten);
    if (!ends) {
        pb_write_fraction(out, number);
    } else if (FLINT_ABS(zeros) > MOST_ZEROS && fmpz_cmp_si(decimal.digits, ten) < 0) {
        if (!fmpz_is_one(decimal.digits)) {
            pb_write_integer(out, decimal.digits);
            pb_text_add(out, " \\cdot ");
        }
        pb_text_format(out, "10^{%ld}", (long)zeros);
    } else if (places) {
        pb_write_decimal(out, &decimal);
    } else {
        write_grouped(out, fmpq_numref(number));
    }
    pb_decimal_clear(&decimal);
}

bool pb_latex_is_formula(const pb_node *node)
{
    bool is_formula = (node->kind == PB_NODE_CONSTANT && pb_is_plain_number(node->constant)) ||
                      node->kind == PB_NODE_NAME || node->kind == PB_NODE_INDEX ||
                      node->kind == PB_NODE_CHAIN || node->kind == PB_NODE_LINK || node->builtin ||
                      (node->kind == PB_NODE_OPERATOR && OPERATIONS[node->detail].before);
    for (size_t i = 0; is_formula && i < node->count; i++)
        is_formula = pb_latex_is_formula(node->child[i]);
    return is_formula;
}

static void write_list(pb_text *out, const pb_script *script, const pb_node *node, size_t first)
{
    for (size_t i = first; i < node->count; i++) {
        pb_text_add(out, i > first ? ", " : "");
        pb_latex_formula(out, script, node->child[i]);
    }
}

static void write_constant(pb_text *out, const pb_script *script, const pb_node *node)
{
    if (script->text[node->span.start] == '\'') {
        pb_latex_code(out, script, node->span);
        return;
    }
    fmpq_t number;
    fmpq_init(number);
    pb_get_number(number, node->constant);
    pb_latex_number(out, number);
    fmpq_clear(number);
}

static void write_operation(pb_text *out, const pb_script *script, const pb_node *node)
{
    pb_text_add(out, OPERATIONS[node->detail].before);
    pb_latex_formula(out, script, node->child[0]);
    pb_text_add(out, OPERATIONS[node->detail].between);
    write_list(out, script, node, 1);
    pb_text_add(out, OPERATIONS[node->detail].after);
}

void pb_latex_formula(pb_text *out, const pb_script *script, const pb_node *node)
{
    if (!pb_latex_is_formula(node)) {
        pb_latex_code(out, script, node->span);
        return;
    }
    pb_text_add(out, node->bracketed ? "(" : "");
    if (node->kind == PB_NODE_CONSTANT) {
        write_constant(out, script, node);
    } else if (node->kind == PB_NODE_NAME) {
        pb_latex_name(out, script, node->name);
    } else if (node->kind == PB_NODE_OPERATOR) {
        write_operation(out, script, node);
    } else if (node->kind == PB_NODE_INDEX) {
        pb_latex_formula(out, script, node->child[0]);
        pb_text_add(out, "_{");
        write_list(out, script, node, 1);
        pb_text_add(out, "}");
    } else if (node->builtin) {
        pb_text_add(out, "\\mathrm{");
        write_text(out, node->builtin->name, strlen(node->builtin->name));
        pb_text_add(out, "}(");
        write_list(out, script, node, 0);
        pb_text_add(out, ")");
    } else {
        if (node->kind == PB_NODE_LINK)
            pb_text_format(out, " %s ", COMPARISONS[node->detail]);
        for (size_t i = 0; i < node->count; i++)
            pb_latex_formula(out, script, node->child[i]);
    }
    pb_text_add(out, node->bracketed ? ")" : "");
}
