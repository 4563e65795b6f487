#include "model/run/reader.h"

#include <inttypes.h>

void pb_request_label(pb_text *out, const pb_request *request)
{
    pb_span name = request->item->name;
    if (name.start == name.end)
        pb_text_add(out, "the number of cases");
    pb_text_format(out, "%.*s", PB_SPELLING(request->script, name));
    for (size_t i = 0; i < request->index_count; i++)
        pb_text_format(out, "[%" PRId64 "]", request->indices[i]);
}

static bool are_alike(pb_value first, pb_value last)
{
    char a = (char)pb_small_of(first), b = (char)pb_small_of(last);
    return (pb_is_digit(a) && pb_is_digit(b)) || (pb_is_letter(a) && pb_is_letter(b));
}

bool pb_alphabet_next(uint32_t *first, uint32_t *last, pb_value alphabet, size_t *at)
{
    const pb_object *text = pb_object_of(alphabet);
    if (*at >= text->count)
        return false;
    const pb_value *items = text->items + *at;
    bool is_range =
        *at + 2 < text->count && items[1] == pb_small('-') && are_alike(items[0], items[2]);
    *first = *last = pb_next_character(text, at);
    if (is_range) {
        ++*at;
        *last = pb_next_character(text, at);
    }
    return true;
}

bool pb_alphabet_has(pb_value alphabet, uint32_t code)
{
    uint32_t first, last;
    for (size_t at = 0; pb_alphabet_next(&first, &last, alphabet, &at);)
        if (code >= first && code <= last)
            return true;
    return false;
}
