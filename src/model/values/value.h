/* The values of the language, each in one word.
 *
 *   ...0   an integer of 63 bits
 *   ..11   a fraction: 31 bits of numerator above 31 bits of denominator
 *   .001   a pointer to an object
 *   .101   a scalar of an arithmetic whose scalars are words
 *
 * A *plain* number is kept exactly, in the first of these forms that holds it, so most comparisons
 * are of words. A *scalar* is kept only in the run's arithmetic: as a residue, say. Objects
 * count their references, and one that is shared is copied before it is changed. */
#ifndef PB_MODEL_VALUE_H
#define PB_MODEL_VALUE_H

#include "number/scalar.h"

typedef int64_t pb_value;

/* What a variable holds before its declaration has run: a fraction with the denominator 0. */
#define PB_UNSET ((pb_value)3)
#define PB_SMALL_MAX (INT64_MAX >> 1)
#define PB_RATIO_MAX (INT32_MAX >> 1)

typedef enum {
    PB_OBJECT_NUMBER, /* an fmpq in place of the items */
    PB_OBJECT_TERM,   /* of the output's formula, in `low`: the value of a query */
    PB_OBJECT_SCALAR, /* it starts at `low`, and `count` is the bytes that it owns */
    PB_OBJECT_ARRAY,
    PB_OBJECT_TEXT, /* its items are bytes, and lists that each hold an answer */
} pb_object_kind;

typedef struct pb_object {
    uint32_t references; /* 0 if frozen: shared between threads, and alive as long as its heap */
    uint8_t kind, size_class;
    uint8_t dimensions; /* at most this many */
    bool holds_objects; /* false only if all the items are short plain numbers */
    uint32_t count, capacity;
    union {
        int64_t low; /* the first index */
        struct pb_object *next_free;
    };
    pb_value items[];
} pb_object;

/* The last class is for scalars. */
enum { PB_SIZE_CLASSES = 11, PB_SCALAR_CLASS = PB_SIZE_CLASSES - 1 };

/* One thread's objects. Clearing it frees them all, so a failing caller need not release any. */
typedef struct {
    pb_arena pool;
    pb_object *free_objects[PB_SIZE_CLASSES];
    struct pb_separate_block *separate;
    const pb_scalar_methods *scalars;
    pb_context *ctx;
} pb_heap;

void pb_heap_clear(pb_heap *heap);

static inline bool pb_is_small(pb_value value)
{
    return !(value & 1);
}

static inline bool pb_fits_small(int64_t number)
{
    return number >= -PB_SMALL_MAX - 1 && number <= PB_SMALL_MAX;
}

static inline pb_value pb_small(int64_t number)
{
    return number * 2;
}

static inline int64_t pb_small_of(pb_value value)
{
    return value >> 1;
}

static inline bool pb_is_ratio(pb_value value)
{
    return (value & 3) == 3 && value != PB_UNSET;
}

/* In lowest terms, with a denominator of 2 or more. */
static inline pb_value pb_ratio(int64_t numerator, int64_t denominator)
{
    return (pb_value)((uint64_t)numerator << 33 | (uint64_t)denominator << 2 | 3);
}

static inline int64_t pb_ratio_numerator(pb_value value)
{
    return value >> 33;
}

static inline int64_t pb_ratio_denominator(pb_value value)
{
    return value >> 2 & INT32_MAX;
}

static inline bool pb_is_object(pb_value value)
{
    return (value & 7) == 1;
}

static inline bool pb_is_word(pb_value value)
{
    return (value & 7) == 5;
}

static inline pb_value pb_word_value(uint64_t word)
{
    return (pb_value)(word << 3 | 5);
}

static inline uint64_t pb_word_of(pb_value value)
{
    return (uint64_t)value >> 3;
}

static inline bool pb_is_short(pb_value value)
{
    return pb_is_small(value) || pb_is_ratio(value);
}

/* Any value may be given, so that a fast path can test it afterwards. */
static inline pb_object *pb_object_of(pb_value value)
{
    return (pb_object *)((uint64_t)value - 1);
}

static inline pb_value pb_object_value(const pb_object *object)
{
    return (pb_value)object + 1;
}

static inline bool pb_is_kind(pb_value value, pb_object_kind kind)
{
    return pb_is_object(value) && pb_object_of(value)->kind == kind;
}

static inline bool pb_is_array(pb_value value)
{
    return pb_is_kind(value, PB_OBJECT_ARRAY);
}

static inline bool pb_is_term(pb_value value)
{
    return pb_is_kind(value, PB_OBJECT_TERM);
}

static inline bool pb_is_scalar(pb_value value)
{
    return pb_is_word(value) || pb_is_kind(value, PB_OBJECT_SCALAR);
}

static inline bool pb_is_inexact(pb_value value)
{
    return pb_is_scalar(value) || pb_is_term(value);
}

static inline bool pb_is_plain_number(pb_value value)
{
    return pb_is_short(value) || pb_is_kind(value, PB_OBJECT_NUMBER);
}

static inline fmpq *pb_number_in(pb_object *object)
{
    return (fmpq *)object->items;
}

static inline void *pb_scalar_in(pb_object *object)
{
    return (char *)object + offsetof(pb_object, low);
}

static inline uint32_t pb_term_in(pb_value value)
{
    return (uint32_t)pb_object_of(value)->low;
}

static inline pb_value pb_retain(pb_value value)
{
    if (pb_is_object(value) && pb_object_of(value)->references)
        pb_object_of(value)->references++;
    return value;
}

void pb_destroy_object(pb_heap *heap, pb_object *object);

static inline void pb_release(pb_heap *heap, pb_value value)
{
    if (pb_is_object(value) && pb_object_of(value)->references &&
        --pb_object_of(value)->references == 0)
        pb_destroy_object(heap, pb_object_of(value));
}

/* Gives the place the caller's reference to `value`. */
static inline void pb_assign(pb_heap *heap, pb_value *place, pb_value value)
{
    pb_value old = *place;
    *place = value;
    pb_release(heap, old);
}

void pb_freeze(pb_value value);

/* An array or text with no items yet and the first index 1, or a term. */
pb_object *pb_new_object(pb_heap *heap, pb_object_kind kind, size_t capacity);

/* For the caller to move a scalar into, which owns this many bytes. */
pb_object *pb_new_scalar(pb_heap *heap, double owned_bytes);

/* The same if the heap has one ready; otherwise NULL. */
static inline pb_object *pb_take_free_scalar(pb_heap *heap)
{
    pb_object *object = heap->free_objects[PB_SCALAR_CLASS];
    if (object) {
        heap->free_objects[PB_SCALAR_CLASS] = object->next_free;
        object->references = 1;
    }
    return object;
}

/* Notes that `item` is about to be stored in the array. */
static inline void pb_admit_item(pb_object *array, pb_value item)
{
    if ((item & 3) == 1)
        array->holds_objects = true;
    if (pb_is_object(item))
        array->dimensions = PB_MAX(array->dimensions, pb_object_of(item)->dimensions + 1);
}

/* Into an array that has room, taking the caller's reference. */
static inline void pb_append_item(pb_object *array, pb_value item)
{
    pb_admit_item(array, item);
    array->items[array->count++] = item;
}

/* Appends copies of `count` of the source's items. */
void pb_append_items(pb_object *array, const pb_object *source, size_t first, size_t count);

/* Makes the array in `place` safe to change, with room for `extra` more items. */
pb_object *pb_own_array(pb_heap *heap, pb_value *place, size_t extra);

/* The code of the character at byte `*at` of a text, which moves past it. */
uint32_t pb_next_character(const pb_object *text, size_t *at);

bool pb_number_value(pb_value *value, pb_heap *heap, const fmpq_t number);
bool pb_integer_value(pb_value *value, pb_heap *heap, const fmpz_t number);

/* Of a plain number. */
void pb_get_number(fmpq_t number, pb_value value);
bool pb_is_integer(pb_value value);

#endif
