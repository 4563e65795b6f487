#include "crosscheck/certificate/arithmetic/scanner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { CHUNK = 4096, WORD_WIDTH = 40, SPEND_INTERVAL = 1 << 16, NUMBER_OVERHEAD = 64 };

static const char BLANKS[] = " \t\r\n", DIGITS[] = "0123456789", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

void pb_scanner_clear(pb_scanner *s)
{
    pb_text_clear(&s->line);
    pb_release_memory(s->claimed, s->ctx);
}

bool pb_scanner_spend(pb_scanner *s, uint64_t steps)
{
    s->unspent += steps;
    if (s->unspent >= SPEND_INTERVAL && pb_spend(s->ctx, s->unspent))
        s->unspent = 0;
    return !pb_failed(s->ctx);
}

bool pb_scanner_spend_gcd(pb_scanner *s, size_t limbs)
{
    uint64_t depth = 64 - (uint64_t)__builtin_clzll(limbs + 1);
    return pb_scanner_spend(s, limbs * depth * depth);
}

bool pb_scanner_hold(pb_scanner *s, double bytes)
{
    s->held += bytes;
    double lack = (double)(uint64_t)(s->held > s->claimed ? s->held - s->claimed + CHUNK : 0);
    if (lack > 0 && pb_claim_memory(lack, "the certificate's numbers", s->ctx))
        s->claimed += lack;
    return !pb_failed(s->ctx);
}

static const char *rest(const pb_scanner *s)
{
    return pb_text_string(&s->line) + s->at;
}

/* Moves to the next word, and returns its length. */
static size_t peek(pb_scanner *s)
{
    s->at += strspn(rest(s), BLANKS);
    return pb_failed(s->ctx) ? 0 : strcspn(rest(s), BLANKS);
}

void pb_scan_refuse(pb_scanner *s, const char *wanted)
{
    pb_text found = pb_text_empty(s->ctx);
    size_t length = peek(s);
    pb_text_add(&found, length ? "'" : s->line.length ? "the line's end" : "the file's end");
    pb_text_excerpt(&found, rest(s), length, WORD_WIDTH);
    pb_record_failure(s->ctx, PB_BAD_CALL, "%s:%zu: malformed certificate: expected %s, not %s%s",
                      s->name, s->line_number, wanted, pb_text_string(&found), length ? "'" : "");
    pb_text_clear(&found);
}

void pb_scan_demand(pb_scanner *s, bool holds, const char *rule)
{
    if (!holds)
        pb_record_failure(s->ctx, PB_BAD_CALL, "%s:%zu: malformed certificate: %s", s->name,
                          s->line_number, rule);
}

/* Leaves the line empty at the end of the file. */
static void read_line(pb_scanner *s)
{
    char chunk[CHUNK];
    size_t length = CHUNK - 1;
    bool ended = false;
    pb_text_truncate(&s->line, 0);
    s->at = 0;
    s->line_number++;
    /* A short chunk without a line feed is the file's last, or has a NUL in it. */
    while (!ended && length == CHUNK - 1 && fgets(chunk, CHUNK, s->stream)) {
        length = strlen(chunk);
        ended = length && chunk[length - 1] == '\n';
        s->bytes_read += length;
        pb_text_append(&s->line, chunk, length);
        if (!pb_scanner_spend(s, 2 * length))
            return;
    }
    if (ferror(s->stream))
        pb_refuse_file("read", s->name, errno, s->ctx);
    else
        pb_scan_demand(s, ended || (!s->line.length && length),
                       feof(s->stream) ? "it is cut short" : "it is not text");
    if (s->line_number == 1 && strncmp(rest(s), BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        s->at = strlen(BYTE_ORDER_MARK);
}

static void freshen(pb_scanner *s)
{
    if (s->is_fresh)
        return;
    if (peek(s))
        pb_scan_refuse(s, "the line's end");
    s->is_fresh = true;
    while (!pb_failed(s->ctx)) {
        read_line(s);
        if (!s->line.length || peek(s))
            break;
    }
}

static bool take_word(pb_scanner *s, const char *word, size_t length)
{
    if (peek(s) != length || memcmp(rest(s), word, length) != 0)
        return false;
    s->at += length;
    s->is_fresh = false;
    return true;
}

bool pb_scan_word(pb_scanner *s, const char *word)
{
    return take_word(s, word, strlen(word));
}

bool pb_scan_has_word(pb_scanner *s)
{
    return peek(s) > 0;
}

bool pb_scan_line(pb_scanner *s, const char *keyword)
{
    freshen(s);
    return pb_scan_word(s, keyword);
}

bool pb_scan_required_line(pb_scanner *s, const char *keyword)
{
    if (!pb_scan_line(s, keyword))
        pb_scan_refuse(s, keyword);
    return !pb_failed(s->ctx);
}

void pb_scan_end_of_file(pb_scanner *s)
{
    freshen(s);
    if (peek(s))
        pb_scan_refuse(s, "the file's end");
}

unsigned pb_scan_choice(pb_scanner *s, const char *choices)
{
    unsigned place = 0;
    for (const char *word = choices; *word; place++) {
        size_t length = strcspn(word, "|");
        if (take_word(s, word, length))
            return place;
        word += length + (word[length] == '|');
    }
    pb_scan_refuse(s, choices);
    return 0;
}

uint32_t pb_scan_index(pb_scanner *s, size_t least, size_t end)
{
    size_t length = peek(s);
    end = PB_MIN(end, PB_NO_INDEX);
    unsigned long long value = strtoull(rest(s), NULL, 10);
    if (length && strspn(rest(s), DIGITS) == length && value >= least && value < end) {
        s->at += length;
        return (uint32_t)value;
    }
    char wanted[64] = "no such line here";
    if (end == least + 1)
        snprintf(wanted, sizeof wanted, "%zu", least);
    else if (end > least)
        snprintf(wanted, sizeof wanted, "a number of %zu..%zu", least, end - 1);
    pb_scan_refuse(s, wanted);
    return 0;
}

void pb_scan_count(pb_scanner *s, size_t expected)
{
    pb_scan_index(s, expected, expected + 1);
}

/* Whether the next word is an integer, alone or with `mark` and `tail` more digits after it. */
static bool find_parts(size_t *head, size_t *tail, pb_scanner *s, char mark)
{
    size_t length = peek(s), sign = *rest(s) == '-';
    const char *word = rest(s);
    *head = sign + strspn(word + sign, DIGITS);
    *tail = mark && word[*head] == mark ? strspn(word + *head + 1, DIGITS) : 0;
    return *head > sign && length == *head + (*tail ? 1 + *tail : 0) &&
           pb_scanner_hold(s, (double)length / 2 + NUMBER_OVERHEAD);
}

static void take_digits(mpz_t value, pb_scanner *s, size_t length)
{
    char *digits = s->line.bytes + s->at, after = digits[length];
    digits[length] = '\0';
    mpz_set_str(value, digits, 10);
    digits[length] = after;
    s->at += length;
}

void pb_scan_integer(mpz_t value, pb_scanner *s)
{
    size_t head, tail;
    mpz_set_ui(value, 0);
    if (find_parts(&head, &tail, s, '\0'))
        take_digits(value, s, head);
    else
        pb_scan_refuse(s, "an integer");
}

void pb_scan_number(mpq_t value, pb_scanner *s)
{
    size_t head, tail;
    mpq_set_ui(value, 0, 1);
    if (!find_parts(&head, &tail, s, '/') || (tail && strspn(rest(s) + head + 1, "0") == tail)) {
        pb_scan_refuse(s, "a fraction");
        return;
    }
    take_digits(mpq_numref(value), s, head);
    if (tail) {
        s->at++;
        take_digits(mpq_denref(value), s, tail);
        if (pb_scanner_spend_gcd(s, mpz_size(mpq_denref(value))))
            mpq_canonicalize(value);
        else
            mpq_set_ui(value, 0, 1);
    }
}

size_t pb_scan_decimal(mpz_t digits, pb_scanner *s)
{
    size_t head, tail;
    mpz_set_ui(digits, 0);
    if (!find_parts(&head, &tail, s, '.')) {
        pb_scan_refuse(s, "a decimal");
        return 0;
    }
    if (tail) {
        memmove(s->line.bytes + s->at + 1, rest(s), head);
        s->at++;
    }
    take_digits(digits, s, head + tail);
    return tail;
}

static void take_escape(pb_text *text, pb_scanner *s)
{
    const char *escape = rest(s);
    if (escape[1] == 'n' || escape[1] == '\\') {
        pb_text_add(text, escape[1] == 'n' ? "\n" : "\\");
        s->at += 2;
    } else if (escape[1] == 'x' && strspn(escape + 2, "0123456789ABCDEFabcdef") >= 2) {
        pb_text_repeat(text, (char)strtol((char[]){escape[2], escape[3], '\0'}, NULL, 16), 1);
        s->at += 4;
    } else {
        pb_scan_refuse(s, "\\n, \\\\ or \\xHH");
    }
}

void pb_scan_text(pb_text *text, pb_scanner *s)
{
    if (!peek(s) || *rest(s) != '|') {
        pb_scan_refuse(s, "'|' and text");
        return;
    }
    size_t end = s->line.length - 1;
    end -= s->line.bytes[end - 1] == '\r';
    for (s->at++; text && s->at < end && !pb_failed(s->ctx);) {
        size_t plain = PB_MIN(strcspn(rest(s), "\\"), end - s->at);
        pb_text_append(text, rest(s), plain);
        s->at += plain;
        if (s->at < end)
            take_escape(text, s);
    }
    s->at = end;
}
