#include "judge/inputs/sampler.h"

#include <stdlib.h>
#include <string.h>

#include "judge/inputs/doubles.h"
#include "judge/inputs/picker.h"
#include "model/run/run.h"

enum { FEW_CASES = 2 };

typedef struct {
    pb_reader reader;
    const pb_sampler_recipe *recipe;
    pb_picker picker;
    pb_text *text;
    pb_word *alphabets; /* by item, once it is needed */
    size_t case_count;  /* where the model reads none */
    bool needs_space;
    bool on_trial;
    size_t trial_start; /* on the tape */
    size_t marks;       /* the values of the end mark so far */
} sampler;

static bool is_marking(const sampler *s)
{
    return s->on_trial && !s->recipe->source && s->picker.case_number > s->case_count;
}

static int64_t next_mark(sampler *s)
{
    const pb_sampler_mark *mark = s->recipe->mark;
    return mark->values[s->marks++ % mark->count];
}

static void begin_item(sampler *s)
{
    if (s->needs_space)
        pb_text_add(s->text, " ");
    s->needs_space = true;
    s->reader.progress++;
}

static void clear_wish(pb_style_wish *wish)
{
    fmpz_clear(&wish->low);
    fmpz_clear(&wish->high);
}

static void scale_up(fmpz_t units, const fmpq *number, int places, bool upwards)
{
    if (!places && fmpz_is_one(fmpq_denref(number))) {
        fmpz_set(units, fmpq_numref(number));
        return;
    }
    fmpz_set_ui(units, 10);
    fmpz_pow_ui(units, units, (ulong)places);
    fmpz_mul(units, units, fmpq_numref(number));
    (upwards ? fmpz_cdiv_q : fmpz_fdiv_q)(units, units, fmpq_denref(number));
}

/* A narrowing replaces the range that is used for want of bounds, and only cuts a model's own. */
static void set_range(pb_style_wish *wish, const fmpq *low, const fmpq *high, bool is_bounded,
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

/* The range for want of bounds. The space has none for what a function reads. */
static const pb_interval *usual_range(const sampler *s, uint32_t channel)
{
    static const pb_interval of_numbers = {true, {-PB_LARGEST_FREE, 1}, {PB_LARGEST_FREE, 1}};
    static const pb_interval of_lengths = {true, {1, 1}, {PB_LARGEST_FREE, 1}};
    const pb_interval *domain = &s->recipe->space->domains[channel];
    return domain->is_known ? domain : channel % 2 ? &of_lengths : &of_numbers;
}

/* A length or a number of cases that the model leaves open. `request` is NULL for the second, and
 * `count` comes as the source's. */
static bool pick_count(size_t *count, sampler *s, size_t item, const pb_request *request,
                       slong most, pb_context *ctx)
{
    pb_picker_request asked = {.wish.channel = 2 * (uint32_t)item + 1,
                               .indices = request ? request->indices : NULL,
                               .index_count = request ? request->index_count : 0};
    pb_style_wish *wish = &asked.wish;
    const pb_interval *usual = usual_range(s, wish->channel);
    set_range(wish, &usual->low, &usual->high, false, &s->recipe->space->narrowings[item]);
    pb_style_clamp(&wish->low, &(fmpz){1}, &(fmpz){PB_MOST_SAMPLE_VALUES});
    pb_style_clamp(&wish->high, &wish->low, &(fmpz){PB_MAX(most, wish->low)});
    fmpz value = (slong)*count;
    bool ok = s->recipe->source ? pb_picker_record(&s->picker, wish->channel, &value, ctx)
                                : pb_picker_pick(&value, &s->picker, &asked, ctx);
    *count = fmpz_get_ui(&value);
    fmpz_clear(&value);
    clear_wish(wish);
    return ok;
}

static int places_to_resolve(const fmpq *bound)
{
    return (int)fmpz_clog_ui(fmpq_denref(bound), 10);
}

/* Bounds such as 1e-9..1 show no places, so they get enough to be told from their neighbours. */
static int places_of(const pb_request *request, const pb_narrowing *narrowing)
{
    enum { LEAST_PLACES = 2 };
    if (request->item->is_double)
        return PB_PLACES_OF_DOUBLE;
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

static bool write_number(sampler *s, const fmpq_t number, int places, pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    form.kind = places ? PB_FORM_DECIMAL : PB_FORM_FRACTION;
    form.digits = places;
    begin_item(s);
    bool ok = pb_write_exact(s->text, number, &form, ctx);
    pb_form_clear(&form);
    return ok;
}

static bool pick_number(fmpq_t number, sampler *s, const pb_request *request,
                        pb_picker_request *asked, pb_context *ctx)
{
    pb_style_wish *wish = &asked->wish;
    const pb_narrowing *narrowing = &s->recipe->space->narrowings[request->item_number];
    const pb_interval *usual = usual_range(s, wish->channel);
    set_range(wish, request->low ? request->low : &usual->low,
              request->low ? request->high : &usual->high, request->low != NULL, narrowing);
    pb_item_description item = pb_model_item(s->recipe->space->program, request->item_number);
    wish->follows_input = item.follows_input;
    if (item.counts_cases && s->recipe->few_cases && fmpz_cmp_si(&wish->high, FEW_CASES) > 0)
        fmpz_set(&wish->high,
                 fmpz_cmp_si(&wish->low, FEW_CASES) > 0 ? &wish->low : &(fmpz){FEW_CASES});
    wish->ordering = request->index_count ? request->item->ordering : PB_ANY_ORDERING;
    if (!pb_picker_pick(fmpq_numref(number), &s->picker, asked, ctx))
        return name_unmet(request, narrowing, ctx);
    fmpz_set_ui(fmpq_denref(number), 10);
    fmpz_pow_ui(fmpq_denref(number), fmpq_denref(number), (ulong)wish->places);
    fmpq_canonicalise(number);
    return true;
}

static bool sample_number(fmpq_t number, pb_reader *self, const pb_request *request,
                          pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    int places = places_of(request, &s->recipe->space->narrowings[request->item_number]);
    pb_picker_request asked = {{2 * (uint32_t)request->item_number, .places = places,
                                .is_double = request->item->is_double},
                               request->indices,
                               .index_count = request->index_count};
    bool ok = true;
    if (source) {
        ok = source->methods->number(number, source, request, ctx);
        scale_up(&asked.wish.low, number, places, false);
        ok = ok && pb_picker_record(&s->picker, asked.wish.channel, &asked.wish.low, ctx);
    } else if (is_marking(s)) {
        fmpq_set_si(number, next_mark(s), 1);
    } else {
        ok = pick_number(number, s, request, &asked, ctx);
    }
    clear_wish(&asked.wish);
    if (!ok || !request->item->is_double)
        return ok && write_number(s, number, places, ctx);
    begin_item(s);
    return pb_write_as_double(s->text, number);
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
static bool pick_letters(pb_word *word, sampler *s, const pb_request *request, int64_t length,
                         pb_context *ctx)
{
    size_t item = request->item_number;
    pb_word *alphabet = &s->alphabets[item];
    if (!alphabet->count && !list_letters(alphabet, request->item, ctx))
        return false;
    slong most = request->item->ordering ? (slong)alphabet->count : PB_MOST_SAMPLE_VALUES;
    size_t count = length == PB_ANY_LENGTH ? word->count : (size_t)length;
    if (length == PB_ANY_LENGTH && !pick_count(&count, s, item, request, most, ctx))
        return false;
    pb_picker_begin_array(&s->picker, 2 * (uint32_t)item, count, 0, ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        pb_picker_request asked = {{2 * (uint32_t)item, .high = (slong)alphabet->count - 1,
                                    .ordering = request->item->ordering},
                                   request->indices,
                                   request->index_count,
                                   alphabet};
        fmpz letter = s->recipe->source ? (slong)find_letter(alphabet, word->items[i]) : 0;
        ok = s->recipe->source ? pb_picker_record(&s->picker, asked.wish.channel, &letter, ctx)
                               : pb_picker_pick(&letter, &s->picker, &asked, ctx) &&
                                     PB_PUSH(*word, alphabet->items[letter], ctx);
    }
    return ok || name_unmet(request, &s->recipe->space->narrowings[item], ctx);
}

static bool spell_mark(pb_word *word, sampler *s, int64_t length, pb_context *ctx)
{
    size_t count = length == PB_ANY_LENGTH ? s->recipe->mark->count : (size_t)length;
    for (size_t i = 0; i < count; i++) {
        int64_t code = next_mark(s);
        if (!PB_PUSH(*word, code > ' ' && code < 0x7F ? (uint32_t)code : '0', ctx))
            return false;
    }
    return true;
}

static bool sample_word(pb_word *word, pb_reader *self, const pb_request *request, int64_t length,
                        pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    if ((source && !source->methods->word(word, source, request, length, ctx)) ||
        !(is_marking(s) ? spell_mark(word, s, length, ctx)
                        : pick_letters(word, s, request, length, ctx)))
        return false;
    if (word->count)
        begin_item(s);
    char bytes[4];
    for (size_t i = 0; i < word->count; i++)
        pb_text_append(s->text, bytes, encode(bytes, word->items[i]));
    return !s->text->failed;
}

static bool begin_array(pb_reader *self, const pb_request *request, size_t count, size_t depth,
                        pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    pb_picker_begin_array(&s->picker, 2 * (uint32_t)request->item_number, count, depth, ctx);
    return !source || source->methods->array(source, request, count, depth, ctx);
}

static bool is_among(pb_value byte, const char *bytes)
{
    return pb_small_of(byte) && strchr(bytes, (int)pb_small_of(byte));
}

/* Punctuation stands against a number, and against a word that it can be no letter of. */
static bool clings(pb_value byte, const pb_read_item *before)
{
    if (before->text == PB_UNSET)
        return is_among(byte, ",;:)]%");
    return before->name.start < before->name.end && before->before_literal &&
           is_among(byte, ",;:)]%#.!?") &&
           !pb_alphabet_has(before->text, (uint32_t)pb_small_of(byte));
}

static bool write_literal(pb_reader *self, const pb_request *request, pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    const pb_object *literal = pb_object_of(request->item->text);
    if (literal->count) {
        pb_value first = literal->items[0];
        s->needs_space =
            s->needs_space && !is_among(first, " \t\n") && !clings(first, request->item - 1);
        begin_item(s);
        for (size_t i = 0; i < literal->count; i++)
            pb_text_repeat(s->text, (char)pb_small_of(literal->items[i]), 1);
        s->needs_space = !is_among(literal->items[literal->count - 1], " \t\n([");
    }
    return !source || source->methods->literal(source, request, ctx);
}

static bool end_line(pb_reader *self, pb_context *ctx)
{
    (void)ctx;
    sampler *s = (sampler *)self;
    pb_text_add(s->text, "\n");
    s->needs_space = false;
    s->picker.line_has_values = false;
    return !s->text->failed;
}

static void start_trial(pb_reader *self)
{
    sampler *s = (sampler *)self;
    s->on_trial = true;
    s->trial_start = s->picker.tape->count;
    if (s->recipe->source)
        s->recipe->source->methods->trial(s->recipe->source);
}

static bool give_verdict(pb_reader *self, pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    if (is_marking(s))
        return PB_FAIL(ctx, PB_BAD_INPUT, "no values are found that end the cases");
    s->on_trial = false;
    return !source || source->methods->verdict(source, ctx);
}

static bool counts_cases(const sampler *s)
{
    pb_cases_kind kind = pb_model_cases(s->recipe->space->program);
    return (kind == PB_CASES_TO_END || kind == PB_CASES_TO_MARK) && !s->recipe->only_mark;
}

static void next_case(bool *more, pb_reader *self, pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    pb_picker_begin_case(&s->picker, ctx);
    *more = s->picker.case_number <= s->case_count;
    if (source)
        source->methods->next_case(more, source, ctx);
}

static bool finish(pb_reader *self, pb_context *ctx)
{
    sampler *s = (sampler *)self;
    pb_reader *source = s->recipe->source;
    if (!source)
        return !s->on_trial || is_marking(s) ||
               PB_FAIL(ctx, PB_BAD_INPUT, "a case looks like the mark that ends the cases");
    if (s->on_trial)
        pb_tape_truncate(s->picker.tape, s->trial_start);
    if (counts_cases(s))
        fmpz_set_ui(&s->picker.tape->items[0].value, s->picker.case_number - 1);
    return source->methods->finish(source, ctx);
}

bool pb_sampler_run(pb_sample *sample, const pb_sampler_recipe *recipe, pb_context *ctx)
{
    static const pb_reader_methods methods = {
        begin_array, sample_number, sample_word, write_literal, end_line,
        start_trial, give_verdict,  next_case,   finish,        NULL};
    size_t items = recipe->space->program->items.count;
    sampler s = {.reader = {.methods = &methods,
                            .name = recipe->source ? recipe->source->name : "the input"},
                 .recipe = recipe,
                 .text = &sample->text,
                 .alphabets = PB_NEW(pb_word, items + 1, ctx)};
    bool ok = pb_picker_init(&s.picker, sample, recipe, ctx) && s.alphabets &&
              (!counts_cases(&s) ||
               pick_count(&s.case_count, &s, items, NULL,
                          recipe->few_cases ? FEW_CASES : PB_MOST_SAMPLE_VALUES, ctx)) &&
              pb_read_input_alone(recipe->space->program, &s.reader, NULL, NULL, ctx);
    for (size_t i = 0; s.alphabets && i < items; i++)
        pb_free(s.alphabets[i].items, ctx);
    pb_free(s.alphabets, ctx);
    pb_picker_clear(&s.picker, ctx);
    return ok && !sample->text.failed;
}
