#include "engine/field.h"

bool pb_numbers_extend(pb_numbers *numbers, size_t count, const pb_field *field, pb_context *ctx)
{
    if (numbers->bytes && count <= numbers->count)
        return true;
    size_t added = count - numbers->count;
    double owned = (double)added * (double)field->owned_bytes;
    if (!pb_claim_memory(owned, "arithmetic on numbers of this length", ctx))
        return false;
    char *bytes = pb_reallocate(numbers->bytes, count, field->size, ctx);
    if (!bytes) {
        pb_release_memory(owned, ctx);
        return false;
    }
    memset(bytes + numbers->count * field->size, 0, added * field->size);
    *numbers = (pb_numbers){bytes, count};
    return true;
}

void pb_numbers_clear(pb_numbers *numbers, const pb_field *field, pb_context *ctx)
{
    if (!numbers->bytes)
        return;
    for (size_t i = 0; field->methods->clear && i < numbers->count; i++)
        field->methods->clear(pb_number_at(numbers, i, field));
    pb_release_memory((double)numbers->count * (double)field->owned_bytes, ctx);
    pb_free(numbers->bytes, ctx);
    *numbers = (pb_numbers){0};
}
