#include "base/memory.h"

#include <flint/flint.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct {
    alignas(max_align_t) size_t bytes;
} block_header;

struct pb_arena_block {
    struct pb_arena_block *older;
    max_align_t data[];
};

enum { HUGE_PAGE = 2 << 20, SMALL_PAGE = 4096, FIRST_ARENA_BLOCK = 4096 };

pb_size_text pb_describe_size(double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < PB_COUNT(units); unit++)
        bytes /= 1024;
    pb_size_text size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}

static bool refuse(double needed, const char *task, pb_context *ctx)
{
    pb_size_text limit = pb_describe_size((double)ctx->limits.memory);
    if (!task)
        return PB_FAIL(ctx, PB_LIMIT_MEMORY,
                       "the memory needed passes the limit of %s (--max-memory raises it)",
                       limit.text);
    return PB_FAIL(ctx, PB_LIMIT_MEMORY,
                   "%s needs about %s of memory, past the limit of %s (--max-memory raises it)",
                   task, pb_describe_size(needed).text, limit.text);
}

bool pb_claim_memory(double bytes, const char *task, pb_context *ctx)
{
    if (!(bytes <= (double)PB_MIN(ctx->limits.memory, UINT64_MAX / 4)))
        return refuse(bytes + (double)ctx->memory, task, ctx);
    uint64_t total = atomic_fetch_add(&ctx->memory, (uint64_t)bytes) + (uint64_t)bytes;
    if (total <= ctx->limits.memory)
        return true;
    pb_release_memory(bytes, ctx);
    return refuse((double)total, task, ctx);
}

void pb_release_memory(double bytes, pb_context *ctx)
{
    atomic_fetch_sub(&ctx->memory, (uint64_t)bytes);
}

bool pb_expect_memory(double bytes, const char *task, pb_context *ctx)
{
    if (!pb_claim_memory(bytes, task, ctx))
        return false;
    pb_release_memory(bytes, ctx);
    return true;
}

/* Large tables are probed at random, where huge pages save most of the page walks and faults. The
 * advice covers the block's whole mapping: splitting it would stop realloc from moving pages. */
static void prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % SMALL_PAGE;
    if (bytes >= (size_t)2 * HUGE_PAGE)
        madvise((char *)block - offset, bytes + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

static void *resize(void *block, size_t count, size_t size, bool zeroed, pb_context *ctx)
{
    block_header *old = block ? (block_header *)block - 1 : NULL;
    double before = old ? (double)old->bytes : 0;
    double after = (double)count * (double)size + (double)sizeof *old;
    double growth = after > before ? after - before : 0;
    if (!pb_claim_memory(growth, NULL, ctx))
        return NULL;
    size_t bytes = (size_t)after;
    block_header *header = zeroed ? calloc(1, bytes) : realloc(old, bytes);
    if (!header) {
        pb_release_memory(growth, ctx);
        pb_record_failure(ctx, PB_LIMIT_MEMORY,
                          "the system refuses %s more memory, though --max-memory allows it",
                          pb_describe_size(growth).text);
        return NULL;
    }
    if (after < before)
        pb_release_memory(before - after, ctx);
    prefer_huge_pages(header, bytes);
    header->bytes = bytes;
    return header + 1;
}

void *pb_allocate(size_t count, size_t size, pb_context *ctx)
{
    return resize(NULL, count, size, true, ctx);
}

void *pb_reallocate(void *block, size_t count, size_t size, pb_context *ctx)
{
    return resize(block, count, size, false, ctx);
}

void pb_free(void *block, pb_context *ctx)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    pb_release_memory((double)header->bytes, ctx);
    free(header);
}

void pb_return_free_memory(void)
{
    flint_cleanup();
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void *pb_grow(void *items, size_t *capacity, size_t needed, size_t size, pb_context *ctx)
{
    size_t larger = PB_MAX(needed, *capacity + *capacity / 2 + 8);
    void *grown = pb_reallocate(items, larger, size, ctx);
    if (!grown)
        return items;
    *capacity = larger;
    return grown;
}

void *pb_arena_allocate(pb_arena *arena, size_t bytes, pb_context *ctx)
{
    bytes += -bytes % alignof(max_align_t);
    if (!arena->newest || bytes > arena->size - arena->used) {
        size_t size = arena->size < HUGE_PAGE
                          ? 2 * arena->size + FIRST_ARENA_BLOCK
                          : PB_MIN(arena->size + arena->size / 4, (size_t)16 * HUGE_PAGE);
        size = PB_MAX(size, bytes);
        struct pb_arena_block *block = pb_allocate(1, sizeof *block + size, ctx);
        if (!block)
            return NULL;
        block->older = arena->newest;
        *arena = (pb_arena){.newest = block, .size = size};
    }
    void *start = (char *)arena->newest->data + arena->used;
    arena->used += bytes;
    return start;
}

void pb_arena_clear(pb_arena *arena, pb_context *ctx)
{
    while (arena->newest) {
        struct pb_arena_block *older = arena->newest->older;
        pb_free(arena->newest, ctx);
        arena->newest = older;
    }
    *arena = (pb_arena){0};
}

void pb_free_each(void *const *blocks, size_t count, pb_context *ctx)
{
    for (size_t i = 0; i < count; i++)
        pb_free(blocks[i], ctx);
}

int pb_compare_uint32(const void *left, const void *right)
{
    uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}
