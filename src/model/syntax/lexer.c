#include "model/syntax/lexer.h"

#include <string.h>

#include "number/numeral.h"

const char *const pb_keywords[] = {
    "var",      "if",   "else",   "while", "loop",   "repeat", "for",     "in",      "break",
    "continue", "stop", "assert", "fn",    "return", "read",   "require", "observe", "output",
    "print",    "and",  "or",     "not",   "xor",    "true",   "false",   NULL};

/* A symbol comes before those that it starts with. */
static const char *const symbols[] = {
    "//=", "<<=", ">>=", "..", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "&&", "||", "+=",
    "-=",  "*=",  "/=",  "%=", "|=", "&=", "+",  "-",  "*",  "/",  "%",  "<",  ">",  "=",  "!",
    "&",   "|",   "?",   ":",  ",",  ";",  "(",  ")",  "[",  "]",  "{",  "}",  "\"", "'"};

static bool is_name_byte(char byte)
{
    return pb_is_letter(byte) || pb_is_digit(byte) || byte == '_';
}

static size_t skip_blanks(const pb_script *script, size_t at)
{
    for (size_t length; (length = pb_blank_length(script->text + at, script->length - at));)
        at += length;
    if (script->text[at] == '#')
        while (at < script->length && script->text[at] != '\n')
            at++;
    return at;
}

/* Letters are taken along, so that `2d6` is reported as one malformed number. */
static size_t number_end(const pb_script *script, size_t at)
{
    const char *text = script->text;
    while (is_name_byte(text[at]) || (text[at] == '.' && pb_is_digit(text[at + 1]))) {
        pb_numeral part;
        size_t length =
            pb_scan_numeral(&part, (pb_slice){text + at, script->length - at}, PB_SCAN_DECIMALS);
        at += PB_MAX(length, 1);
    }
    return at;
}

static pb_token token(pb_token_kind kind, size_t start, size_t end, const char *spelling)
{
    return (pb_token){kind, {(uint32_t)start, (uint32_t)end}, spelling};
}

static pb_token word(const pb_script *script, size_t start)
{
    size_t end = start;
    while (is_name_byte(script->text[end]))
        end++;
    pb_token name = token(PB_TOKEN_NAME, start, end, "");
    for (const char *const *keyword = pb_keywords; *keyword; keyword++)
        if (pb_span_is(script, name.span, *keyword))
            return token(PB_TOKEN_KEYWORD, start, end, *keyword);
    return name;
}

pb_token pb_next_token(const pb_script *script, size_t offset)
{
    size_t start = skip_blanks(script, offset), left = script->length - start;
    const char *at = script->text + start;
    if (!left)
        return token(PB_TOKEN_END, offset, offset, "");
    if (*at == '\n')
        return token(PB_TOKEN_NEWLINE, start, start + 1, "");
    if (pb_is_digit(at[0]) || (at[0] == '.' && pb_is_digit(at[1])))
        return token(PB_TOKEN_NUMBER, start, number_end(script, start), "");
    if (is_name_byte(*at))
        return word(script, start);
    /* The lint pass refuses these, along with a model's other misreadings. */
    if ((strncmp(at, "...", 3) == 0 && !pb_is_digit(at[3])) || strncmp(at, "\u2026", 3) == 0)
        return token(PB_TOKEN_SYMBOL, start, start + 3, "..");
    size_t minus = pb_minus_length(at, left);
    if (minus)
        return at[minus] == '=' ? token(PB_TOKEN_SYMBOL, start, start + minus + 1, "-=")
                                : token(PB_TOKEN_SYMBOL, start, start + minus, "-");
    for (size_t i = 0; i < PB_COUNT(symbols); i++)
        if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
            return token(PB_TOKEN_SYMBOL, start, start + strlen(symbols[i]), symbols[i]);
    return token(PB_TOKEN_INVALID, start, start + PB_MAX(1, pb_utf8_length(at, left)), "");
}
