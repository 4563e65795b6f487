#include "crosscheck/certificate/arithmetic/claims.h"

bool pb_certificate_object(pb_certificate *c, const char *format, ...)
{
    if (c->objection.length)
        return false;
    va_list arguments;
    va_start(arguments, format);
    if (c->current.number)
        pb_text_format(&c->objection, "case %zu: ", c->current.number);
    pb_text_vformat(&c->objection, format, arguments);
    va_end(arguments);
    return false;
}

mpq_ptr pb_add_claimed_number(pb_claimed_numbers *numbers, pb_context *ctx)
{
    if (!PB_RESERVE(*numbers, 1, ctx))
        return NULL;
    mpq_init(&numbers->items[numbers->count]);
    return &numbers->items[numbers->count++];
}

mpq_srcptr pb_claimed_entry(const pb_claimed_case *claimed, pb_stretch entries, uint32_t index)
{
    while (entries.first < entries.end) {
        size_t middle = entries.first + (entries.end - entries.first) / 2;
        const pb_entry *entry = &claimed->entries.items[middle];
        if (entry->index == index)
            return entry->number;
        if (entry->index < index)
            entries.first = middle + 1;
        else
            entries.end = middle;
    }
    return NULL;
}
