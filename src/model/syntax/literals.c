/* Numbers, characters and text. */
#include <string.h>

#include "model/habits.h"
#include "model/syntax/parser.h"
#include "number/parse.h"

pb_node *pb_constant_node(pb_parser *p, pb_mark mark, pb_value value)
{
    pb_node *node = pb_finish_node(p, mark, PB_NODE_CONSTANT, 0);
    pb_freeze(value);
    if (node)
        node->constant = value;
    return node;
}

static bool read_digits(pb_value *value, int *places, pb_parser *p, const pb_text *digits)
{
    const pb_slice text = {pb_text_string(digits), digits->length};
    pb_numeral numeral;
    if (pb_scan_numeral(&numeral, text, PB_SCAN_DECIMALS) != text.length)
        return PB_REJECT(p->ctx, p->script, p->token.span, "%.*s is not a number%s",
                         PB_SPELLING(p->script, p->token.span),
                         pb_dice_hint(p->script, p->token.span));
    *places = (int)(numeral.places + numeral.exponent);
    fmpq_t number;
    fmpq_init(number);
    bool ok = pb_parse_scanned(number, &numeral, p->ctx) &&
              pb_number_value(value, &p->tree->constants, number);
    fmpq_clear(number);
    if (p->ctx->failure != PB_LIMIT_SIZE)
        return ok;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, p->ctx->message, sizeof reason);
    pb_recover(p->ctx, PB_LIMIT_SIZE);
    return PB_REJECT_SIZE(p->ctx, p->script, p->token.span, "%s", reason);
}

pb_node *pb_parse_numeral(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    const char *text = p->script->text;
    pb_text digits = pb_text_empty(p->ctx);
    for (size_t at = mark.span.start; at < mark.span.end; at++)
        if (text[at] != '_' || !pb_is_digit(text[at - 1]) || !pb_is_digit(text[at + 1]))
            pb_text_append(&digits, text + at, 1);
    /* Nobody means the list 1, 000. */
    const char *first = text + mark.span.start, *comma = pb_comma_hint(p->script, mark.span);
    if (*comma && first[0] == '0' && pb_is_digit(first[1]))
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, mark.span,
                         "these digits follow a comma%s; in a list, put a space after it", comma);
    int places = 0;
    pb_value value = 0;
    if (!pb_failed(p->ctx) && read_digits(&value, &places, p, &digits))
        pb_advance(p);
    pb_text_clear(&digits);
    pb_node *node = pb_constant_node(p, mark, value);
    if (node)
        node->detail = places;
    return node;
}

static bool read_escape(char *byte, pb_parser *p, uint32_t at)
{
    static const char written[] = "nt\"'\\", meant[] = "\n\t\"'\\";
    const char *known = p->script->text[at + 1] ? strchr(written, p->script->text[at + 1]) : NULL;
    if (!known)
        return PB_REJECT(p->ctx, p->script, ((pb_span){at, at + 1}),
                         "unknown escape; there are \\n, \\t, \\\", \\' and \\\\");
    *byte = meant[known - written];
    return true;
}

/* character = "'" (letter | escape) "'" */
pb_node *pb_parse_character(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    uint32_t at = mark.span.end;
    const char *text = p->script->text + at;
    size_t length = at < p->script->length ? pb_utf8_length(text, p->script->length - at) : 0;
    uint32_t code = length ? pb_character_code(text, length) : 0;
    if (code == '\\') {
        char byte;
        if (!read_escape(&byte, p, at))
            return NULL;
        code = (unsigned char)byte;
        length = 2;
    }
    if (!length || *text == '\n' || text[length] != '\'') {
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, mark.span,
                         "single quotes hold one character; text stands in double quotes");
        return NULL;
    }
    pb_resume_at(p, at + length + 1);
    return pb_constant_node(p, mark, pb_small(code));
}

/* Adds the character at `*at`, whose first byte stands for `byte`, and moves to its last. In text
 * that is `to_be_read`, a pasted no-break space and the like are plain spaces, as in an input. */
static bool add_character(pb_value *piece, uint32_t *at, pb_parser *p, char byte, bool to_be_read)
{
    const char *bytes = p->script->text + *at;
    size_t left = p->script->length - *at, length = pb_utf8_length(bytes, left);
    if (!length)
        return PB_REJECT(p->ctx, p->script, ((pb_span){*at, *at + 1}),
                         "this text is not UTF-8; save the model in that encoding");
    pb_object *object = pb_own_array(&p->tree->constants, piece, length);
    if (!object)
        return false;
    bool is_space = to_be_read && byte != '\t' && pb_blank_length(bytes, left);
    pb_append_item(object, pb_small(is_space ? ' ' : (unsigned char)byte));
    for (size_t i = 1; !is_space && i < length; i++)
        pb_append_item(object, pb_small((unsigned char)bytes[i]));
    *at += (uint32_t)length - 1;
    return true;
}

/* Reads from `*at` up to the closing quote or, if `braces` count, to one that opens an expression.
 */
static bool read_piece(pb_value *piece, uint32_t *at, pb_parser *p, pb_span opening, bool braces)
{
    const char *text = p->script->text;
    pb_object *object = pb_new_object(&p->tree->constants, PB_OBJECT_TEXT, 0);
    if (!object)
        return false;
    for (*piece = pb_object_value(object); text[*at] != '"'; ++*at) {
        char byte = text[*at];
        if (*at == p->script->length || byte == '\n')
            return PB_REJECT(p->ctx, p->script, opening, "this text has no closing quote");
        if (braces && (byte == '{' || byte == '}')) {
            if (byte == '{' && text[*at + 1] != byte)
                return true;
            /* With no quote after it, it is more likely the end of a block. */
            if (text[*at + 1] != byte && text[*at + strcspn(text + *at, "\"\n")] != '"')
                return PB_REJECT(p->ctx, p->script, opening, "this text has no closing quote");
            if (text[++*at] != byte)
                return PB_REJECT(p->ctx, p->script, ((pb_span){*at - 1, *at}),
                                 "a closing brace in text is written }}");
        } else if (byte == '\\' && !read_escape(&byte, p, (*at)++)) {
            return false;
        }
        if (!add_character(piece, at, p, byte, !braces))
            return false;
    }
    return true;
}

/* In `read`, braces are ordinary characters. */
pb_node *pb_parse_plain_text(pb_parser *p)
{
    if (!pb_at(p, "\""))
        return pb_unexpected(p, "text in double quotes");
    pb_mark mark = pb_start_node(p);
    uint32_t at = mark.span.end;
    pb_value piece;
    if (!read_piece(&piece, &at, p, mark.span, false))
        return NULL;
    pb_resume_at(p, at + 1);
    return pb_constant_node(p, mark, piece);
}

/* What printf and Python would take for a fill, a sign or a precision. */
static bool at_other_format(const pb_parser *p)
{
    const char *text = p->script->text + p->token.span.start;
    size_t digits = strspn(text, "0123456789");
    return p->token.kind == PB_TOKEN_NUMBER
               ? digits < p->token.span.end - p->token.span.start || (*text == '0' && digits > 1)
               : p->token.kind != PB_TOKEN_NAME && !pb_at(p, "(");
}

/* field = expression [":" ["<" | ">"] expression] */
static pb_node *parse_field(pb_parser *p)
{
    pb_node *value = pb_parse_expression(p);
    if (!pb_accept(p, ":"))
        return value;
    pb_mark mark = pb_start_node_with(p, value);
    pb_alignment alignment = pb_accept(p, "<")   ? PB_ALIGN_LEFT
                             : pb_accept(p, ">") ? PB_ALIGN_RIGHT
                                                 : PB_ALIGN_BY_KIND;
    if (at_other_format(p))
        pb_script_report(p->ctx, PB_BAD_MODEL, p->script, p->token.span,
                         "only a width follows the colon, as in {x:8}, {x:<8} or {x:>8}; spaces "
                         "fill it, and `output decimal N` sets the places");
    pb_add_child(p, pb_parse_expression(p));
    return pb_finish_node(p, mark, PB_NODE_FIELD, (int)alignment);
}

void pb_make_constant(pb_node *text)
{
    if (!text || text->kind != PB_NODE_TEXT || text->count > 1)
        return;
    text->kind = PB_NODE_CONSTANT;
    text->constant = text->child[0]->constant;
    text->count = 0;
}

/* text = '"' {character | "{" field "}"} '"' */
pb_node *pb_parse_text(pb_parser *p)
{
    pb_mark mark = pb_start_node(p);
    for (uint32_t at = mark.span.end;; at = p->token.span.end) {
        pb_value piece;
        if (!read_piece(&piece, &at, p, mark.span, true) ||
            !pb_add_child(p, pb_constant_node(p, pb_start_node(p), piece)))
            return NULL;
        pb_resume_at(p, at + 1);
        if (p->script->text[at] == '"')
            return pb_finish_node(p, mark, PB_NODE_TEXT, 0);
        if (!pb_add_child(p, parse_field(p)) || !pb_at(p, "}"))
            return pb_unexpected(p, "`}`");
    }
}
