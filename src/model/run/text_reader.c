#include "model/run/text_reader.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "model/values/calculator.h"
#include "number/float.h"
#include "number/parse.h"

/* A byte that is no UTF-8 reads as a surrogate, which no alphabet can have. */
enum { TOKEN_WIDTH = 40, STRAY_BYTE = 0xDC80 };

static size_t space_at(const pb_text_reader *r, size_t at)
{
    if (at < r->length && r->text[at] == '\n')
        return 1;
    return pb_blank_length(r->text + at, r->length - at);
}

static size_t skip_space(pb_text_reader *r)
{
    for (size_t length; (length = space_at(r, r->reader.progress));)
        r->reader.progress += length;
    return r->reader.progress;
}

static size_t token_end(const pb_text_reader *r, size_t at)
{
    while (at < r->length && !space_at(r, at))
        at++;
    return at;
}

static char byte_at(const pb_text_reader *r, size_t at)
{
    return (char)(at < r->length ? r->text[at] : '\0');
}

/* A piece of the input, and what was wanted of it. */
typedef struct {
    const pb_request *request;
    size_t start, end;
} token;

static void add_text(pb_text *out, pb_value text)
{
    const pb_object *bytes = pb_object_of(text);
    pb_text plain = pb_text_empty(out->ctx);
    for (size_t i = 0; i < bytes->count; i++)
        pb_text_repeat(&plain, (char)pb_small_of(bytes->items[i]), 1);
    pb_text_excerpt(out, pb_text_string(&plain), plain.length, TOKEN_WIDTH);
    pb_text_clear(&plain);
}

static size_t group_end(const pb_text_reader *r, size_t blank)
{
    return blank + space_at(r, blank) + PB_GROUP_DIGITS;
}

/* A number that blanks have split shifts all that follows, so the fault may show much later. */
static void suspect_groups(pb_text *out, const pb_text_reader *r, size_t end)
{
    for (size_t at = 0, digits = 0; at <= end && at < r->length; at++) {
        if (digits && digits <= PB_GROUP_DIGITS &&
            pb_grouping_at(r->text + at, r->length - at) == PB_LIKELY_GROUP) {
            pb_text_format(out, "; if %.*s is one number, remove its thousands separator",
                           (int)(group_end(r, at) - at + digits), r->text + at - digits);
            return;
        }
        digits = pb_is_digit(r->text[at]) ? digits + 1 : 0;
    }
}

/* In the pattern, $v is the token, $n what it is read as, $t the item's text and $d the detail. */
static void compose(pb_text *out, const pb_text_reader *r, token t, const char *pattern,
                    const char *detail)
{
    size_t line = 1, at = t.start;
    while (at > 0 && t.start == r->length && strchr(" \t\r\n", r->text[at - 1]))
        at--;
    for (size_t i = 0; i < at; i++)
        line += r->text[i] == '\n';
    pb_text_format(out, "%s, line %zu: ", r->reader.name, line);
    for (; *pattern; pattern++) {
        if (*pattern != '$')
            pb_text_append(out, pattern, 1);
        else if (*++pattern == 'v')
            pb_text_excerpt(out, r->text + t.start, t.end - t.start, TOKEN_WIDTH);
        else if (*pattern == 'n')
            pb_request_label(out, t.request);
        else if (*pattern == 't' && t.request)
            add_text(out, t.request->item->text);
        else
            pb_text_add(out, detail);
    }
}

static bool reject(const pb_text_reader *r, token t, const char *pattern, const char *detail,
                   pb_context *ctx)
{
    pb_text message = pb_text_empty(ctx);
    compose(&message, r, t, pattern, detail);
    suspect_groups(&message, r, t.end);
    pb_record_failure(ctx, PB_BAD_INPUT, "%s", pb_text_string(&message));
    pb_text_clear(&message);
    return false;
}

/* For a constraint that the input may break if it is unchecked or on trial. */
static bool object(pb_text_reader *r, token t, const char *pattern, const char *detail,
                   pb_context *ctx)
{
    if (r->on_trial && !r->reader.unchecked && !r->held_back.length)
        compose(&r->held_back, r, t, pattern, detail);
    return r->reader.unchecked || r->on_trial || reject(r, t, pattern, detail, ctx);
}

/* Names what stands at `at` in place of the `wanted` thing, which is a pattern. */
static bool reject_layout(const pb_text_reader *r, const pb_request *request, size_t at,
                          const char *wanted, pb_context *ctx)
{
    const char *found = pb_name_space(r->text + at, r->length - at);
    if (byte_at(r, at) == '\n' && (at == 0 || r->text[at - 1] == '\n'))
        found = "a blank line";
    char pattern[160];
    snprintf(pattern, sizeof pattern, "found %s where %s is expected", found ? "$d" : "$v", wanted);
    return reject(r, (token){request, at, token_end(r, at)}, pattern, found, ctx);
}

/* Moves to where the next item starts, which the strict layout leaves little choice about. */
static bool reach_item(pb_text_reader *r, const pb_request *request, pb_spacing before,
                       const char *wanted, pb_context *ctx)
{
    size_t *at = &r->reader.progress;
    if (!r->strict) {
        skip_space(r);
        return true;
    }
    pb_spacing gap = PB_MIN(r->after, before);
    if (gap != PB_NO_SPACE && byte_at(r, *at) == ' ')
        ++*at;
    else if (gap == PB_ONE_SPACE)
        return reject_layout(r, request, *at, "a space before $n", ctx);
    r->after = PB_ONE_SPACE;
    return before == PB_NO_SPACE || !space_at(r, *at) ||
           reject_layout(r, request, *at, wanted, ctx);
}

static void forget(pb_item_history *history, pb_context *ctx)
{
    pb_keys_clear(&history->seen, ctx);
    fmpq_set_si(&history->last, 0, 1);
    history->started = false;
}

static bool check_ordering(pb_text_reader *r, token t, const fmpq_t number, pb_context *ctx)
{
    pb_item_history *history = &r->histories[t.request->item_number];
    if (t.request->item->ordering == PB_INCREASING) {
        bool rises = !history->started || fmpq_cmp(&history->last, number) < 0;
        if (!rises &&
            !object(r, t, "the value $v of $n is not above $d, though they must be increasing",
                    pb_show_number(&history->last).text, ctx))
            return false;
        history->started = true;
        fmpq_set(&history->last, number);
    } else if (t.request->item->ordering == PB_DISTINCT) {
        size_t known = pb_keys_count(&history->seen);
        uint32_t position = 0;
        r->packed.count = 0;
        bool ok = pb_pack_fraction(&r->packed, number, ctx);
        pb_key key = {r->packed.items, r->packed.count};
        ok = ok && pb_keys_intern(&position, &history->seen, key, pb_key_hash(key), ctx);
        return ok &&
               (position == known ||
                object(r, t, "the value $v of $n repeats, though they must be distinct", "", ctx));
    }
    return true;
}

static bool start_array(pb_reader *self, const pb_request *request, size_t count, size_t depth,
                        pb_context *ctx)
{
    (void)count;
    if (depth == 0)
        forget(&((pb_text_reader *)self)->histories[request->item_number], ctx);
    return true;
}

/* Returns where the number at `at` ends; `at` itself if there is none. A point with no digits after
 * it belongs to the number only at the end of a token, since literal text may start with one. */
static size_t scan_number(pb_numeral *numeral, const pb_text_reader *r, size_t at, bool decimal)
{
    size_t end = at + pb_scan_numeral(numeral, (pb_slice){r->text + at, r->length - at},
                                      decimal ? PB_SCAN_DECIMALS | PB_SCAN_FRACTIONS : 0);
    return end + (decimal && end > at && numeral->notation == PB_NOTATION_INTEGER &&
                  byte_at(r, end) == '.' && token_end(r, end) == end + 1);
}

static bool reject_number(const pb_text_reader *r, token t, size_t digits_end, pb_context *ctx)
{
    bool comma = byte_at(r, digits_end) == ',' && pb_is_digit(byte_at(r, digits_end + 1));
    t.end = token_end(r, t.start);
    if (pb_has_group_marks(r->text + t.start, t.end - t.start))
        return reject(r, t, "the value $v of $n has a thousands separator; remove it", "", ctx);
    pb_numeral numeral;
    bool has_exponent = digits_end > t.start && (byte_at(r, digits_end) | ' ') == 'e' &&
                        scan_number(&numeral, r, t.start, true) == t.end;
    if (has_exponent && !t.request->decimal)
        return reject(r, t, "the value $v of $n has an exponent; an integer is written in digits",
                      "", ctx);
    return reject(r, t,
                  comma ? "the value $v of $n has a comma; a number has a decimal point and no "
                          "thousands separators"
                        : "the value $v of $n is not $d",
                  t.request->decimal ? "a number" : "an integer", ctx);
}

static bool evaluate(fmpq_t number, const pb_text_reader *r, token t, const pb_numeral *numeral,
                     pb_context *ctx)
{
    if (pb_parse_scanned(number, numeral, ctx))
        return true;
    pb_failure failure = ctx->failure;
    pb_text reason = pb_text_empty(ctx);
    if (failure == PB_BAD_INPUT || failure == PB_LIMIT_SIZE) {
        compose(&reason, r, t, "for $n, $d", ctx->message);
        pb_recover(ctx, failure);
        pb_record_failure(ctx, failure, "%s", pb_text_string(&reason));
    }
    pb_text_clear(&reason);
    return false;
}

static bool check_spelling(pb_text_reader *r, token t, pb_context *ctx)
{
    const char *bytes = r->text + t.start, *fault = pb_spelling_fault(bytes, t.end - t.start);
    if (fault)
        return reject(r, t, "the value $v of $n has $d", fault, ctx);
    const char *point = memchr(bytes, '.', t.end - t.start);
    size_t places = point ? (size_t)(r->text + t.end - point) - 1 : 0;
    const pb_read_item *item = t.request->item;
    if (item->states_places && memchr(bytes, '/', t.end - t.start))
        return object(r, t, "the value $v of $n is a fraction, not a decimal", "", ctx);
    if (!item->places || (places >= (size_t)item->fewest_places && places <= (size_t)item->places))
        return true;
    char counts[96];
    size_t length = (size_t)snprintf(counts, sizeof counts, "%zu decimal place%s, not ", places,
                                     places == 1 ? "" : "s");
    if (item->fewest_places < item->places)
        snprintf(counts + length, sizeof counts - length, "%d..%d", item->fewest_places,
                 item->places);
    else
        snprintf(counts + length, sizeof counts - length,
                 item->states_places ? "%d" : "the %d that its bounds show", item->places);
    return object(r, t, "the value $v of $n has $d", counts, ctx);
}

static bool check_narrowing(pb_text_reader *r, token t, const fmpq_t value, const char *pattern,
                            pb_context *ctx)
{
    const char *set =
        r->rules_out ? r->rules_out(r->narrowings, t.request->item_number, value) : NULL;
    return !set || object(r, t, pattern, set, ctx);
}

static bool object_to_range(pb_text_reader *r, token t, pb_context *ctx)
{
    char bounds[2 * sizeof(pb_shown) + 2];
    snprintf(bounds, sizeof bounds, "%s..%s", pb_show_number(t.request->low).text,
             pb_show_number(t.request->high).text);
    return object(r, t, "the value $v of $n is outside $d", bounds, ctx);
}

/* Where a hex float at `at` ends; `at` itself if there is none. */
static size_t scan_hex(const pb_text_reader *r, size_t at)
{
    size_t end = at + (byte_at(r, at) == '-' || byte_at(r, at) == '+');
    if (byte_at(r, end) != '0' || (byte_at(r, end + 1) | ' ') != 'x')
        return at;
    while (byte_at(r, end) && (strchr("0123456789abcdefABCDEF.xXpP", r->text[end]) ||
                               (strchr("+-", r->text[end]) && (r->text[end - 1] | ' ') == 'p')))
        end++;
    return end;
}

/* The bounds are rounded as the number is, so that the text of a bound is within them. */
static bool check_double(fmpq_t number, pb_text_reader *r, token t, pb_context *ctx)
{
    const pb_request *request = t.request;
    double value = pb_nearest_double(number);
    if (!isfinite(value))
        return reject(r, t, "the value $v of $n is too large for a double", "", ctx);
    if (request->low &&
        (value < pb_nearest_double(request->low) || value > pb_nearest_double(request->high)) &&
        !object_to_range(r, t, ctx))
        return false;
    bool is_narrowed = r->rules_out && r->rules_out(r->narrowings, request->item_number, number);
    pb_fraction_of_double(number, value);
    return !is_narrowed ||
           check_narrowing(r, t, number, "the value $v of $n is outside --set $d", ctx);
}

static bool read_hex(fmpq_t number, pb_text_reader *r, token t, pb_context *ctx)
{
    r->reader.progress = t.end;
    if ((t.request->item->may_touch || t.end == r->length || space_at(r, t.end)) &&
        pb_parse_number(number, r->text + t.start, t.end - t.start, ctx))
        return check_double(number, r, t, ctx);
    pb_recover(ctx, PB_BAD_INPUT);
    return reject_number(r, t, t.end, ctx);
}

static bool read_number(fmpq_t number, pb_reader *self, const pb_request *request, pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    if (!reach_item(r, request, PB_ONE_SPACE, "$n", ctx))
        return false;
    token t = {request, self->progress, r->length};
    if (t.start == r->length)
        return reject(r, t, "the input ends where $n is expected", "", ctx);
    bool is_double = request->item->is_double;
    if (is_double && (t.end = scan_hex(r, t.start)) > t.start)
        return read_hex(number, r, t, ctx);
    pb_numeral numeral;
    t.end = self->progress = scan_number(&numeral, r, t.start, request->decimal);
    if (t.end == t.start || (!request->item->may_touch && t.end < r->length && !space_at(r, t.end)))
        return reject_number(r, t, t.end, ctx);
    if (pb_grouping_at(r->text + t.end, r->length - t.end) == PB_TYPESET_GROUP)
        return reject(r, (token){request, t.start, group_end(r, t.end)},
                      "the value $v of $n has a narrow space, like a thousands separator; remove "
                      "it, or put a plain space between two numbers",
                      "", ctx);
    if ((r->strict && !is_double && !check_spelling(r, t, ctx)) ||
        !evaluate(number, r, t, &numeral, ctx))
        return false;
    if (is_double)
        return check_double(number, r, t, ctx);
    if (request->low &&
        (fmpq_cmp(number, request->low) < 0 || fmpq_cmp(number, request->high) > 0) &&
        !object_to_range(r, t, ctx))
        return false;
    return check_narrowing(r, t, number, "the value $v of $n is outside --set $d", ctx) &&
           (!request->index_count || check_ordering(r, t, number, ctx));
}

static bool read_integer(int64_t *integer, pb_reader *self, const pb_request *request, int64_t low,
                         int64_t high)
{
    enum { MOST_DIGITS = 18 };
    const pb_text_reader *r = (const pb_text_reader *)self;
    if (r->strict || request->item->ordering)
        return false;
    size_t at = self->progress;
    while (byte_at(r, at) == ' ' || byte_at(r, at) == '\n')
        at++;
    bool is_negative = byte_at(r, at) == '-';
    size_t first = at += is_negative;
    int64_t size = 0;
    for (; at - first < MOST_DIGITS && pb_is_digit(byte_at(r, at)); at++)
        size = 10 * size + (r->text[at] - '0');
    *integer = is_negative ? -size : size;
    if (at == first || (byte_at(r, at) != ' ' && byte_at(r, at) != '\n') || *integer < low ||
        *integer > high)
        return false;
    self->progress = at;
    return true;
}

static bool check_letters(pb_text_reader *r, token t, const pb_word *word, pb_context *ctx)
{
    forget(&r->histories[t.request->item_number], ctx);
    bool ok = true;
    for (size_t i = 0; ok && t.request->item->ordering && i < word->count; i++) {
        const fmpq code = {word->items[i], 1};
        ok = check_ordering(r, t, &code, ctx);
    }
    return ok;
}

static bool reject_letter(pb_text_reader *r, token t, size_t at, size_t bytes, pb_context *ctx)
{
    pb_text letter = pb_text_empty(ctx);
    pb_text_excerpt(&letter, r->text + at, bytes, TOKEN_WIDTH);
    t.end = token_end(r, at);
    bool ok = object(r, t, "the word $v of $n has the character '$d', which is not among \"$t\"",
                     pb_text_string(&letter), ctx);
    pb_text_clear(&letter);
    return ok;
}

static bool read_word(pb_word *word, pb_reader *self, const pb_request *request, int64_t length,
                      pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    if (length == 0)
        return true;
    if (!reach_item(r, request, PB_ONE_SPACE, "the word $n", ctx))
        return false;
    token t = {request, self->progress, r->length};
    if (t.start == r->length)
        return reject(r, t, "the input ends where the word $n is expected", "", ctx);
    bool is_plain[UCHAR_MAX + 1] = {0}; /* a letter of one byte that has passed before */
    for (t.end = t.start; t.end < r->length;) {
        unsigned char byte = (unsigned char)r->text[t.end];
        if (is_plain[byte] && word->count < word->capacity) {
            word->items[word->count++] = byte;
            t.end++;
            continue;
        }
        if (space_at(r, t.end))
            break;
        size_t bytes = pb_utf8_length(r->text + t.end, r->length - t.end);
        uint32_t code = bytes ? pb_character_code(r->text + t.end, bytes) : STRAY_BYTE;
        bytes = PB_MAX(bytes, 1);
        bool known = pb_alphabet_has(request->item->text, code);
        if (request->item->before_literal && word->count &&
            (!known || (int64_t)word->count == length))
            break;
        if ((!known && !reject_letter(r, t, t.end, bytes, ctx)) || !PB_PUSH(*word, code, ctx))
            return false;
        is_plain[byte] = known && byte <= SCHAR_MAX && !request->item->before_literal;
        t.end += bytes;
    }
    self->progress = t.end;
    if (length == PB_ANY_LENGTH || (size_t)length == word->count)
        return check_narrowing(r, t, &(fmpq){(slong)word->count, 1},
                               "the length of the word $v of $n is outside --set $d", ctx) &&
               check_letters(r, t, word, ctx);
    char lengths[64];
    snprintf(lengths, sizeof lengths, "%zu character%s, not %zu", word->count,
             word->count == 1 ? "" : "s", (size_t)length);
    return reject(r, t, "the word $v of $n has $d", lengths, ctx);
}

static bool is_literal_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static pb_spacing beside(pb_value letter)
{
    return is_literal_space((char)pb_small_of(letter)) ? PB_NO_SPACE : PB_OPTIONAL_SPACE;
}

static bool read_literal(pb_reader *self, const pb_request *request, pb_context *ctx)
{
    static const char wanted[] = "the text \"$t\"";
    pb_text_reader *r = (pb_text_reader *)self;
    const pb_object *literal = pb_object_of(request->item->text);
    if (!literal->count)
        return true;
    if (!reach_item(r, request, beside(literal->items[0]), wanted, ctx))
        return false;
    token t = {request, self->progress, 0};
    for (size_t i = 0; i < literal->count; i++) {
        char byte = (char)pb_small_of(literal->items[i]);
        if (!r->strict && is_literal_space(byte)) {
            skip_space(r);
        } else if (self->progress < r->length && r->text[self->progress] == byte) {
            self->progress++;
        } else if (r->strict && space_at(r, self->progress)) {
            return reject_layout(r, request, self->progress, "the rest of the text \"$t\"", ctx);
        } else {
            t.end = token_end(r, self->progress);
            return reject(r, t,
                          t.start == r->length ? "the input ends where the text \"$t\" is expected"
                                               : "the text \"$t\" is expected, but $v is found",
                          "", ctx);
        }
    }
    r->after = beside(literal->items[literal->count - 1]);
    return true;
}

static bool end_line(pb_reader *self, pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    if (!r->strict)
        return true;
    size_t at = self->progress;
    r->after = PB_NO_SPACE;
    if (byte_at(r, at) == '\n') {
        self->progress++;
        return true;
    }
    if (at == r->length)
        return reject(r, (token){NULL, at, at}, "the last line has no newline at its end", "", ctx);
    bool value_follows = byte_at(r, at) == ' ' && token_end(r, at + 1) > at + 1;
    return reject_layout(r, NULL, at + value_follows, "the end of the line", ctx);
}

static void start_trial(pb_reader *self)
{
    ((pb_text_reader *)self)->on_trial = true;
}

static bool give_verdict(pb_reader *self, pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    r->on_trial = false;
    return !r->held_back.length || PB_FAIL(ctx, PB_BAD_INPUT, "%s", r->held_back.bytes);
}

static void next_case(bool *more, pb_reader *self, pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    for (size_t i = 0; i < r->item_count; i++)
        forget(&r->histories[i], ctx);
    size_t at = self->progress;
    *more = skip_space(r) < r->length;
    if (r->strict)
        self->progress = at;
}

static bool finish(pb_reader *self, pb_context *ctx)
{
    pb_text_reader *r = (pb_text_reader *)self;
    if (r->strict && space_at(r, self->progress))
        return reject_layout(r, NULL, self->progress, "the end of the input", ctx);
    token t = {.start = skip_space(r)};
    t.end = token_end(r, t.start);
    return t.start == r->length ||
           reject(r, t, "the value $v is left over; the problem reads nothing more", "", ctx);
}

bool pb_text_reader_init(pb_text_reader *reader, const pb_program *program, const char *name,
                         const char *text, size_t length, pb_context *ctx)
{
    static const pb_reader_methods methods = {start_array, read_number, read_word,    read_literal,
                                              end_line,    start_trial, give_verdict, next_case,
                                              finish,      read_integer};
    *reader = (pb_text_reader){.reader = {.methods = &methods, .name = name},
                               .text = text,
                               .length = length,
                               .histories = PB_NEW(pb_item_history, program->items.count, ctx),
                               .held_back = pb_text_empty(ctx)};
    reader->item_count = reader->histories ? program->items.count : 0;
    return reader->histories != NULL;
}

void pb_text_reader_clear(pb_text_reader *reader, pb_context *ctx)
{
    for (size_t i = 0; i < reader->item_count; i++)
        forget(&reader->histories[i], ctx);
    pb_free(reader->histories, ctx);
    pb_free(reader->packed.items, ctx);
    pb_text_clear(&reader->held_back);
}
