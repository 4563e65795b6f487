#include "model/values/value.h"

#include <string.h>

#include "model/script.h"

/* Long arrays and long numbers are not pooled; the heap keeps them in a list. */
struct pb_separate_block {
    struct pb_separate_block *previous, *next;
};
typedef struct pb_separate_block separate_block;

enum { SEPARATE = PB_SIZE_CLASSES, SMALLEST_CAPACITY = 2 };

/* A pool would hide the use of a freed object from AddressSanitizer. */
#ifdef __has_feature
#define POOLS (!__has_feature(address_sanitizer))
#elif defined __SANITIZE_ADDRESS__
#define POOLS false
#else
#define POOLS true
#endif

static double limb_bytes(const fmpq_t number)
{
    return sizeof(ulong) *
           (double)(fmpz_size(fmpq_numref(number)) + fmpz_size(fmpq_denref(number)));
}

static pb_object *allocate_separately(pb_heap *heap, size_t capacity)
{
    size_t bytes = sizeof(separate_block) + sizeof(pb_object) + capacity * sizeof(pb_value);
    separate_block *block = pb_reallocate(NULL, 1, bytes, heap->ctx);
    if (!block)
        return NULL;
    *block = (separate_block){.next = heap->separate};
    if (block->next)
        block->next->previous = block;
    heap->separate = block;
    return (pb_object *)(block + 1);
}

static void free_separately(pb_heap *heap, pb_object *object)
{
    if (object->kind == PB_OBJECT_NUMBER) {
        pb_release_memory(limb_bytes(pb_number_in(object)), heap->ctx);
        fmpq_clear(pb_number_in(object));
    } else if (object->kind == PB_OBJECT_SCALAR) {
        pb_release_memory(object->count, heap->ctx);
        pb_scalars_clear(pb_scalar_in(object), 1, heap->scalars);
    }
    separate_block *block = (separate_block *)object - 1;
    if (block->next)
        block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &heap->separate) = block->next;
    pb_free(block, heap->ctx);
}

void pb_heap_clear(pb_heap *heap)
{
    while (heap->separate)
        free_separately(heap, (pb_object *)(heap->separate + 1));
    pb_arena_clear(&heap->pool, heap->ctx);
    *heap = (pb_heap){.ctx = heap->ctx};
}

pb_object *pb_new_object(pb_heap *heap, pb_object_kind kind, size_t capacity)
{
    unsigned size_class =
        capacity <= SMALLEST_CAPACITY ? 0 : 63 - (unsigned)__builtin_clzll(capacity - 1);
    pb_object *object;
    if (!POOLS || size_class >= PB_SCALAR_CLASS || kind == PB_OBJECT_NUMBER) {
        size_class = SEPARATE;
        object = allocate_separately(heap, capacity);
    } else {
        capacity = (size_t)SMALLEST_CAPACITY << size_class;
        object = heap->free_objects[size_class];
        if (object)
            heap->free_objects[size_class] = object->next_free;
        else
            object = pb_arena_allocate(&heap->pool, sizeof *object + capacity * sizeof(pb_value),
                                       heap->ctx);
    }
    if (object)
        *object = (pb_object){.references = 1,
                              .kind = kind,
                              .size_class = (uint8_t)size_class,
                              .dimensions = kind == PB_OBJECT_ARRAY,
                              .capacity = (uint32_t)capacity,
                              .low = 1};
    return object;
}

/* Scalars that own no memory are made many at a time. */
static void add_free_scalars(pb_heap *heap)
{
    enum { BATCH = 32 };
    size_t size = offsetof(pb_object, low) + PB_MAX(heap->scalars->size, sizeof(pb_value));
    size += -size % _Alignof(max_align_t);
    char *batch = pb_arena_allocate(&heap->pool, BATCH * size, heap->ctx);
    for (size_t i = BATCH; batch && i-- > 0;) {
        pb_object *object = (pb_object *)(batch + i * size);
        *object = (pb_object){.kind = PB_OBJECT_SCALAR,
                              .size_class = PB_SCALAR_CLASS,
                              .next_free = heap->free_objects[PB_SCALAR_CLASS]};
        heap->free_objects[PB_SCALAR_CLASS] = object;
    }
}

pb_object *pb_new_scalar(pb_heap *heap, double owned_bytes)
{
    if (POOLS && !heap->scalars->clear) {
        if (!heap->free_objects[PB_SCALAR_CLASS])
            add_free_scalars(heap);
        return pb_take_free_scalar(heap);
    }
    uint32_t claim = (uint32_t)PB_MIN(owned_bytes, UINT32_MAX);
    if (!pb_claim_memory(claim, NULL, heap->ctx))
        return NULL;
    pb_object *object = allocate_separately(heap, heap->scalars->size / sizeof(pb_value));
    if (object)
        *object = (pb_object){
            .references = 1, .kind = PB_OBJECT_SCALAR, .size_class = SEPARATE, .count = claim};
    else
        pb_release_memory(claim, heap->ctx);
    return object;
}

void pb_destroy_object(pb_heap *heap, pb_object *object)
{
    for (size_t i = 0; object->holds_objects && i < object->count; i++)
        pb_release(heap, object->items[i]);
    if (object->size_class == SEPARATE) {
        free_separately(heap, object);
        return;
    }
    object->next_free = heap->free_objects[object->size_class];
    heap->free_objects[object->size_class] = object;
}

void pb_freeze(pb_value value)
{
    if (!pb_is_object(value) || !pb_object_of(value)->references)
        return;
    pb_object *object = pb_object_of(value);
    object->references = 0;
    for (size_t i = 0; object->holds_objects && i < object->count; i++)
        pb_freeze(object->items[i]);
}

void pb_append_items(pb_object *array, const pb_object *source, size_t first, size_t count)
{
    if (source->holds_objects) {
        for (size_t i = 0; i < count; i++)
            pb_append_item(array, pb_retain(source->items[first + i]));
        return;
    }
    memcpy(array->items + array->count, source->items + first, count * sizeof(pb_value));
    array->count += (uint32_t)count;
}

pb_object *pb_own_array(pb_heap *heap, pb_value *place, size_t extra)
{
    pb_object *old = pb_object_of(*place);
    if (old->references == 1 && extra <= old->capacity - old->count)
        return old;
    /* Room to spare keeps repeated appends linear. */
    size_t spare = extra && old->references == 1 ? old->count / 2 : 0;
    pb_object *copy = pb_new_object(heap, old->kind, old->count + extra + spare);
    if (!copy)
        return NULL;
    copy->low = old->low;
    pb_append_items(copy, old, 0, old->count);
    pb_assign(heap, place, pb_object_value(copy));
    return copy;
}

static bool within(const fmpz_t number, slong limit)
{
    return fmpz_fits_si(number) && fmpz_get_si(number) >= -limit - 1 &&
           fmpz_get_si(number) <= limit;
}

bool pb_number_value(pb_value *value, pb_heap *heap, const fmpq_t number)
{
    const fmpz *numerator = fmpq_numref(number), *denominator = fmpq_denref(number);
    if (fmpz_is_one(denominator) && within(numerator, PB_SMALL_MAX)) {
        *value = pb_small(fmpz_get_si(numerator));
        return true;
    }
    if (within(numerator, PB_RATIO_MAX) && within(denominator, PB_RATIO_MAX)) {
        *value = pb_ratio(fmpz_get_si(numerator), fmpz_get_si(denominator));
        return true;
    }
    if (!pb_claim_memory(limb_bytes(number), NULL, heap->ctx))
        return false;
    pb_object *object = pb_new_object(heap, PB_OBJECT_NUMBER, sizeof(fmpq) / sizeof(pb_value));
    if (!object) {
        pb_release_memory(limb_bytes(number), heap->ctx);
        return false;
    }
    fmpq_init(pb_number_in(object));
    fmpq_set(pb_number_in(object), number);
    *value = pb_object_value(object);
    return true;
}

bool pb_integer_value(pb_value *value, pb_heap *heap, const fmpz_t number)
{
    const fmpq borrowed = {*number, 1};
    return pb_number_value(value, heap, &borrowed);
}

void pb_get_number(fmpq_t number, pb_value value)
{
    if (pb_is_object(value)) {
        fmpq_set(number, pb_number_in(pb_object_of(value)));
        return;
    }
    bool whole = pb_is_small(value);
    fmpz_set_si(fmpq_numref(number), whole ? pb_small_of(value) : pb_ratio_numerator(value));
    fmpz_set_si(fmpq_denref(number), whole ? 1 : pb_ratio_denominator(value));
}

bool pb_is_integer(pb_value value)
{
    return pb_is_small(value) || (pb_is_kind(value, PB_OBJECT_NUMBER) &&
                                  fmpz_is_one(fmpq_denref(pb_number_in(pb_object_of(value)))));
}

uint32_t pb_next_character(const pb_object *text, size_t *at)
{
    char bytes[4] = {0};
    size_t available = PB_MIN(sizeof bytes, text->count - *at);
    for (size_t i = 0; i < available; i++)
        bytes[i] =
            (char)(pb_is_small(text->items[*at + i]) ? pb_small_of(text->items[*at + i]) : 0);
    size_t length = pb_utf8_length(bytes, available);
    *at += length ? length : 1;
    return length ? pb_character_code(bytes, length) : (unsigned char)bytes[0];
}
