/* Memory that counts against the context's budget. A failure is recorded as PB_LIMIT_MEMORY. */
#ifndef PB_BASE_MEMORY_H
#define PB_BASE_MEMORY_H

#include "base/context.h"

/* `count` zeroed items. A zeroed fmpz is a valid 0. */
void *pb_allocate(size_t count, size_t size, pb_context *ctx);
#define PB_NEW(type, count, ctx) ((type *)pb_allocate(count, sizeof(type), ctx))

/* Like realloc: new bytes are not zeroed, and on failure the old block stays. */
void *pb_reallocate(void *block, size_t count, size_t size, pb_context *ctx);

void pb_free(void *block, pb_context *ctx);

void pb_free_each(void *const *blocks, size_t count, pb_context *ctx);
#define PB_FREE_EACH(ctx, ...) \
    pb_free_each((void *[]){__VA_ARGS__}, sizeof(void *[]){__VA_ARGS__} / sizeof(void *), ctx)

/* Gives what has been freed back to the system. The allocator and FLINT would keep it for the
 * thread that freed it, while another thread uses the budget anew. */
void pb_return_free_memory(void);

/* GMP and FLINT abort when they cannot allocate, so what they will need is claimed first. The
 * refusal names the `task` ("the exact answer") and the size. */
bool pb_claim_memory(double bytes, const char *task, pb_context *ctx);
void pb_release_memory(double bytes, pb_context *ctx);

/* The same test for memory that is gone again before the next claim. */
bool pb_expect_memory(double bytes, const char *task, pb_context *ctx);

/* Tests the work first: a task that passes both limits is then refused alike on every machine. */
static inline bool pb_expect_cost(double steps, double bytes, const char *task, pb_context *ctx)
{
    return pb_expect_work(ctx, steps, task) && pb_expect_memory(bytes, task, ctx);
}

/* For qsort and bsearch. */
int pb_compare_uint32(const void *left, const void *right);

/* A growing array; all zeros is an empty one. Free it with pb_free(vector.items, ctx). */
#define PB_VECTOR(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `extra` more items. */
#define PB_RESERVE(vector, extra, ctx)                                                       \
    (((vector).items && (vector).capacity - (vector).count >= (size_t)(extra)) ||            \
     ((vector).items = pb_grow((vector).items, &(vector).capacity, (vector).count + (extra), \
                               sizeof *(vector).items, ctx),                                 \
      (vector).items && (vector).capacity - (vector).count >= (size_t)(extra)))

#define PB_PUSH(vector, item, ctx) \
    (PB_RESERVE(vector, 1, ctx) && \
     ((vector).items[(vector).count] = (item), (vector).count++, true))

/* For PB_RESERVE: returns the larger block, or on failure the old one with `capacity` unchanged. */
void *pb_grow(void *items, size_t *capacity, size_t needed, size_t size, pb_context *ctx);

/* Many small blocks that are freed together; all zeros is an empty arena. */
typedef struct {
    struct pb_arena_block *newest;
    size_t used, size;
} pb_arena;

/* Zeroed, and aligned for any type. */
void *pb_arena_allocate(pb_arena *arena, size_t bytes, pb_context *ctx);
void pb_arena_clear(pb_arena *arena, pb_context *ctx);

/* "1.5 GB", for messages. */
typedef struct {
    char text[24];
} pb_size_text;
pb_size_text pb_describe_size(double bytes);

#endif
