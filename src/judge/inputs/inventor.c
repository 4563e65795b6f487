#include "judge/inputs/inventor.h"

#include <stdlib.h>
#include <string.h>

#include "judge/inputs/picker.h"
#include "model/run/run.h"

/* The ranges of what a model does not bound. docs/setting.md states them. */
enum { LARGEST_FREE_NUMBER = 100, LONGEST_FREE_WORD = 100, MOST_FREE_CASES = 10 };

typedef struct {
    pb_reader reader;
    const pb_invention *invention;
    pb_picker picker;
    pb_text *text;
    pb_word *alphabets; /* by item, once it is needed */
    size_t case_count;  /* where the model reads none */
    bool needs_space;
    bool on_trial;
    size_t trial_start; /* on the tape */
    size_t marks;       /* the values of the end mark so far */
} inventor;

static bool is_marking(const inventor *v)
{
    return v->on_trial && !v->invention->source && v->picker.case_number > v->case_count;
}

static int64_t next_mark(inventor *v)
{
    const pb_end_mark *mark = v->invention->mark;
    return mark->values[v->marks++ % mark->count];
}

static void begin_item(inventor *v)
{
    if (v->needs_space)
        pb_text_add(v->text, " ");
    v->needs_space = true;
    v->reader.progress++;
}

static void clear_wish(pb_wish *wish)
{
    fmpz_clear(&wish->low);
    fmpz_clear(&wish->high);
}

static void scale_up(fmpz_t units, const fmpq *number, int places, bool upwards)
{
    fmpz_set_ui(units, 10);
    fmpz_pow_ui(units, units, (ulong)places);
    fmpz_mul(units, units, fmpq_numref(number));
    (upwards ? fmpz_cdiv_q : fmpz_fdiv_q)(units, units, fmpq_denref(number));
}

/* A narrowing replaces the range that is used for want of bounds, and only cuts a model's own. */
static void set_range(pb_wish *wish, const fmpq *low, const fmpq *high, bool is_bounded,
                      const pb_narrowing *narrowing)
{
    if (narrowing->text && (!is_bounded || fmpq_cmp(&narrowing->low, low) > 0))
        low = &narrowing->low;
    if (narrowing->text && (!is_bounded || fmpq_cmp(&narrowing->high, high) < 0))
        high = &narrowing->high;
    scale_up(&wish->low, low, wish->places, true);
    scale_up(&wish->high, high, wish->places, false);
}

/* Ends the picker's message. */
static bool name_unmet(const pb_request *request, const pb_narrowing *narrowing, pb_context *ctx)
{
    if (ctx->failure != PB_BAD_INPUT)
        return false;
    pb_text label = pb_text_empty(ctx);
    pb_request_label(&label, request);
    pb_extend_failure(ctx, "%s", pb_text_string(&label));
    if (request->low)
        pb_extend_failure(ctx, " in %s..%s", pb_show_number(request->low).text,
                          pb_show_number(request->high).text);
    if (narrowing->text)
        pb_extend_failure(ctx, " by --set %s", narrowing->text);
    pb_text_clear(&label);
    return false;
}

/* A length or a number of cases that the model leaves open. `given` is the source's. */
static bool pick_count(size_t *count, inventor *v, size_t item, slong most, size_t given,
                       pb_context *ctx)
{
    pb_wish wish = {.address.channel = 2 * (uint32_t)item + 1};
    const fmpq low = {1, 1}, high = {most, 1}, longest = {PB_MOST_SAMPLE_VALUES, 1};
    set_range(&wish, &low, &high, false, &v->invention->narrowings[item]);
    pb_clamp(&wish.low, &low.num, &longest.num);
    pb_clamp(&wish.high, &wish.low, &longest.num);
    fmpz value = (slong)given;
    bool ok = v->invention->source ? pb_picker_record(&v->picker, &wish, &value, ctx)
                                   : pb_pick(&value, &v->picker, &wish, PB_ANY_ORDERING, ctx);
    *count = fmpz_get_ui(&value);
    fmpz_clear(&value);
    clear_wish(&wish);
    return ok;
}

static bool mentions_variable(const pb_node *node)
{
    bool found = node && node->kind == PB_NODE_NAME;
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = mentions_variable(node->child[i]);
    return found;
}

static bool follows_input(const pb_node *item)
{
    const pb_node *constraint = item->kind == PB_NODE_READ_ITEM ? pb_last_child(item) : NULL;
    return constraint && constraint->child[0] && mentions_variable(constraint->child[0]->child[1]);
}

static int places_to_resolve(const fmpq *bound)
{
    return (int)fmpz_clog_ui(fmpq_denref(bound), 10);
}

/* Bounds such as 1e-9..1 show no places, so they get enough to be told from their neighbours. */
static int places_of(const pb_request *request, const pb_narrowing *narrowing)
{
    enum { LEAST_PLACES = 2 };
    if (request->item->places || !request->decimal)
        return request->item->places;
    int places = 0;
    if (request->low)
        places = PB_MAX(places_to_resolve(request->low), places_to_resolve(request->high));
    if (narrowing->text)
        places = PB_MAX(places, PB_MAX(places_to_resolve(&narrowing->low),
                                       places_to_resolve(&narrowing->high)));
    return places ? PB_MAX(places, LEAST_PLACES) : 0;
}

static bool write_number(inventor *v, const fmpq_t number, int places, pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    form.kind = places ? PB_FORM_DECIMAL : PB_FORM_FRACTION;
    form.digits = places;
    begin_item(v);
    bool ok = pb_write_exact(v->text, number, &form, ctx);
    pb_form_clear(&form);
    return ok;
}

static bool pick_number(fmpq_t number, inventor *v, const pb_request *request, pb_wish *wish,
                        pb_context *ctx)
{
    const pb_narrowing *narrowing = &v->invention->narrowings[request->item_number];
    const fmpq low = {-LARGEST_FREE_NUMBER, 1}, high = {LARGEST_FREE_NUMBER, 1};
    set_range(wish, request->low ? request->low : &low, request->low ? request->high : &high,
              request->low != NULL, narrowing);
    wish->follows_input = follows_input(request->item->node);
    pb_ordering ordering = request->index_count ? request->item->ordering : PB_ANY_ORDERING;
    if (!pb_pick(fmpq_numref(number), &v->picker, wish, ordering, ctx))
        return name_unmet(request, narrowing, ctx);
    fmpz_set_ui(fmpq_denref(number), 10);
    fmpz_pow_ui(fmpq_denref(number), fmpq_denref(number), (ulong)wish->places);
    fmpq_canonicalise(number);
    return true;
}

static bool invent_number(fmpq_t number, pb_reader *self, const pb_request *request,
                          pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    pb_wish wish = {.address.channel = 2 * (uint32_t)request->item_number,
                    .places = places_of(request, &v->invention->narrowings[request->item_number])};
    bool ok = true;
    if (source) {
        ok = source->methods->number(number, source, request, ctx);
        scale_up(&wish.low, number, wish.places, false);
        ok = ok && pb_picker_record(&v->picker, &wish, &wish.low, ctx);
    } else if (is_marking(v)) {
        fmpq_set_si(number, next_mark(v), 1);
    } else {
        ok = pick_number(number, v, request, &wish, ctx);
    }
    clear_wish(&wish);
    return ok && write_number(v, number, wish.places, ctx);
}

static int compare_codes(const void *one, const void *other)
{
    return (int)*(const uint32_t *)one - (int)*(const uint32_t *)other;
}

static size_t find_letter(const pb_word *alphabet, uint32_t code)
{
    size_t position = 0;
    while (position < alphabet->count && alphabet->items[position] != code)
        position++;
    return position;
}

static size_t encode(char bytes[4], uint32_t code)
{
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(length == 1 ? code : (0xF00 >> length & 0xFF) | code);
    return length;
}

/* Each letter once, and no white space, which would end a word. */
static bool list_letters(pb_word *alphabet, const pb_read_item *item, pb_context *ctx)
{
    uint32_t code, last;
    for (size_t at = 0; pb_alphabet_next(&code, &last, item->text, &at);) {
        for (char bytes[4]; code <= last; code++) {
            bool is_space = code == '\n' || pb_blank_length(bytes, encode(bytes, code));
            if (!is_space && find_letter(alphabet, code) == alphabet->count &&
                !PB_PUSH(*alphabet, code, ctx))
                return false;
        }
    }
    if (item->ordering == PB_INCREASING && alphabet->count)
        qsort(alphabet->items, alphabet->count, sizeof *alphabet->items, compare_codes);
    return true;
}

/* The source has filled the word already, if there is one. */
static bool pick_letters(pb_word *word, inventor *v, const pb_request *request, int64_t length,
                         pb_context *ctx)
{
    size_t item = request->item_number, count = (size_t)length;
    pb_word *alphabet = &v->alphabets[item];
    if (!alphabet->count && !list_letters(alphabet, request->item, ctx))
        return false;
    slong most = request->item->ordering ? (slong)alphabet->count : LONGEST_FREE_WORD;
    if (length == PB_ANY_LENGTH && !pick_count(&count, v, item, most, word->count, ctx))
        return false;
    pb_picker_begin_array(&v->picker, 2 * (uint32_t)item, count, 0, ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        pb_wish wish = {.address.channel = 2 * (uint32_t)item,
                        .high = (slong)alphabet->count - 1,
                        .is_letter = true};
        fmpz letter = v->invention->source ? (slong)find_letter(alphabet, word->items[i]) : 0;
        ok = v->invention->source
                 ? pb_picker_record(&v->picker, &wish, &letter, ctx)
                 : pb_pick(&letter, &v->picker, &wish, request->item->ordering, ctx) &&
                       PB_PUSH(*word, alphabet->items[letter], ctx);
    }
    return ok || name_unmet(request, &v->invention->narrowings[item], ctx);
}

static bool spell_mark(pb_word *word, inventor *v, int64_t length, pb_context *ctx)
{
    size_t count = length == PB_ANY_LENGTH ? v->invention->mark->count : (size_t)length;
    for (size_t i = 0; i < count; i++) {
        int64_t code = next_mark(v);
        if (!PB_PUSH(*word, code > ' ' && code < 0x7F ? (uint32_t)code : '0', ctx))
            return false;
    }
    return true;
}

static bool invent_word(pb_word *word, pb_reader *self, const pb_request *request, int64_t length,
                        pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    if ((source && !source->methods->word(word, source, request, length, ctx)) ||
        !(is_marking(v) ? spell_mark(word, v, length, ctx)
                        : pick_letters(word, v, request, length, ctx)))
        return false;
    if (word->count)
        begin_item(v);
    char bytes[4];
    for (size_t i = 0; i < word->count; i++)
        pb_text_append(v->text, bytes, encode(bytes, word->items[i]));
    return !v->text->failed;
}

static bool begin_array(pb_reader *self, const pb_request *request, size_t count, size_t depth,
                        pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    pb_picker_begin_array(&v->picker, 2 * (uint32_t)request->item_number, count, depth, ctx);
    return !source || source->methods->array(source, request, count, depth, ctx);
}

static bool is_among(pb_value byte, const char *bytes)
{
    return pb_small_of(byte) && strchr(bytes, (int)pb_small_of(byte));
}

static bool write_literal(pb_reader *self, const pb_request *request, pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    const pb_object *literal = pb_object_of(request->item->text);
    if (literal->count) {
        /* Punctuation stands against a number, but might be taken for a letter of a word. */
        bool follows_number = v->needs_space && request->item[-1].text == PB_UNSET;
        v->needs_space &= !is_among(literal->items[0], follows_number ? " \t\n,;:)]%" : " \t\n");
        begin_item(v);
        for (size_t i = 0; i < literal->count; i++)
            pb_text_repeat(v->text, (char)pb_small_of(literal->items[i]), 1);
        v->needs_space = !is_among(literal->items[literal->count - 1], " \t\n([");
    }
    return !source || source->methods->literal(source, request, ctx);
}

static bool end_line(pb_reader *self, pb_context *ctx)
{
    (void)ctx;
    inventor *v = (inventor *)self;
    pb_text_add(v->text, "\n");
    v->needs_space = false;
    pb_picker_end_line(&v->picker);
    return !v->text->failed;
}

static void start_trial(pb_reader *self)
{
    inventor *v = (inventor *)self;
    v->on_trial = true;
    v->trial_start = v->picker.tape->count;
    if (v->invention->source)
        v->invention->source->methods->trial(v->invention->source);
}

static bool give_verdict(pb_reader *self, pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    if (is_marking(v))
        return PB_FAIL(ctx, PB_BAD_INPUT, "no values are found that end the cases");
    v->on_trial = false;
    return !source || source->methods->verdict(source, ctx);
}

static bool counts_cases(const inventor *v)
{
    pb_cases_kind kind = v->invention->program->tree.cases_kind;
    return (kind == PB_CASES_TO_END || kind == PB_CASES_TO_MARK) && !v->invention->only_mark;
}

static void next_case(bool *more, pb_reader *self, pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    pb_picker_begin_case(&v->picker, ctx);
    *more = v->picker.case_number <= v->case_count;
    if (source)
        source->methods->next_case(more, source, ctx);
}

static bool finish(pb_reader *self, pb_context *ctx)
{
    inventor *v = (inventor *)self;
    pb_reader *source = v->invention->source;
    if (!source)
        return !v->on_trial || is_marking(v) ||
               PB_FAIL(ctx, PB_BAD_INPUT, "a case looks like the mark that ends the cases");
    if (v->on_trial)
        pb_tape_truncate(v->picker.tape, v->trial_start);
    if (counts_cases(v))
        fmpz_set_ui(&v->picker.tape->items[0].value, v->picker.case_number - 1);
    return source->methods->finish(source, ctx);
}

bool pb_invent(pb_sample *sample, const pb_invention *invention, pb_context *ctx)
{
    static const pb_reader_methods methods = {begin_array,   invent_number, invent_word,
                                              write_literal, end_line,      start_trial,
                                              give_verdict,  next_case,     finish};
    size_t items = invention->program->items.count;
    pb_text_truncate(&sample->text, 0);
    pb_tape_truncate(&sample->tape, 0);
    inventor v = {.reader = {.methods = &methods,
                             .name = invention->source ? invention->source->name : "the input"},
                  .invention = invention,
                  .text = &sample->text,
                  .alphabets = PB_NEW(pb_word, items + 1, ctx)};
    bool ok =
        pb_picker_init(&v.picker, &sample->tape, invention, ctx) && v.alphabets &&
        (!counts_cases(&v) || pick_count(&v.case_count, &v, items, MOST_FREE_CASES, 0, ctx)) &&
        pb_read_cases(invention->program, &v.reader, NULL, NULL, ctx);
    for (size_t i = 0; v.alphabets && i < items; i++)
        pb_free(v.alphabets[i].items, ctx);
    pb_free(v.alphabets, ctx);
    pb_picker_clear(&v.picker, ctx);
    return ok && !sample->text.failed;
}
