#include "built_ins/frenzy/board.h"

#include <stdlib.h>

typedef struct {
    uint32_t attack, health;
    unsigned place; /* in the input */
    bool watched;
} minion;

static int compare_minions(const void *left, const void *right)
{
    const minion *a = left, *b = right;
    if (a->attack != b->attack)
        return a->attack < b->attack ? -1 : 1;
    if (a->watched != b->watched)
        return a->watched ? -1 : 1;
    return (a->health > b->health) - (a->health < b->health);
}

/* The first index whose value is `wanted` or more, or `count`. */
static uint32_t first_at_least(const uint32_t *values, uint32_t count, uint32_t wanted)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (values[middle] < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Merges the sums without the set's first slot with the same sums plus its attack. Of the sums that
 * reach `ceiling` only the least is kept, so none passes 2e9. */
static bool add_sums(pb_frenzy_board *board, unsigned set, uint32_t ceiling, pb_context *ctx)
{
    unsigned rest = set & (set - 1);
    uint32_t attack = board->attacks[__builtin_ctz(set)];
    uint32_t count = board->sums_start[rest + 1] - board->sums_start[rest];
    if (!PB_RESERVE(board->sums, 2 * count, ctx))
        return false;
    const uint32_t *sums = board->sums.items + board->sums_start[rest];
    for (uint32_t without = 0, with = 0, sum = 0; with < count && sum < ceiling;) {
        uint32_t plain = without < count ? sums[without] : PB_FRENZY_OUT_OF_REACH;
        uint32_t raised = sums[with] + attack;
        sum = PB_MIN(plain, raised);
        without += plain == sum;
        with += raised == sum;
        board->sums.items[board->sums.count++] = sum;
    }
    board->sums_start[set + 1] = board->sums.count;
    return true;
}

static bool list_sums(pb_frenzy_board *board, uint32_t ceiling, pb_context *ctx)
{
    unsigned set_count = 1U << board->minion_count;
    board->sums_start = PB_NEW(uint32_t, set_count + 1, ctx);
    if (!board->sums_start || !PB_PUSH(board->sums, 0, ctx))
        return false;
    board->sums_start[1] = 1;
    for (unsigned set = 1; set < set_count; set++)
        if (!add_sums(board, set, ceiling, ctx))
            return false;
    return pb_spend(ctx, board->sums.count);
}

/* The least total of `extra` and some of the set's attacks that reaches `health`. */
static uint32_t least_total(const pb_frenzy_board *board, unsigned set, uint32_t extra,
                            uint32_t health)
{
    if (extra >= health)
        return extra;
    const uint32_t *sums = board->sums.items + board->sums_start[set];
    uint32_t count = board->sums_start[set + 1] - board->sums_start[set];
    uint32_t index = first_at_least(sums, count, health - extra);
    return index < count ? sums[index] + extra : PB_FRENZY_OUT_OF_REACH;
}

/* A minion is hit at most once by each other that waits, and once more on its own turn. */
static uint32_t least_lethal_total(const pb_frenzy_board *board, pb_frenzy_slot_sets sets,
                                   unsigned slot, uint32_t health)
{
    unsigned self = 1U << slot, attackers = sets.waiting & ~self;
    uint32_t least = least_total(board, attackers, 0, health);
    unsigned targets = sets.waiting & self ? sets.living & ~self : 0;
    for (; targets && least > health; targets &= targets - 1) {
        uint32_t extra = board->attacks[__builtin_ctz(targets)];
        uint32_t total = least_total(board, attackers, extra, health);
        least = PB_MIN(least, total);
    }
    return least;
}

uint32_t pb_frenzy_round_level(const pb_frenzy_board *board, pb_frenzy_slot_sets sets,
                               unsigned slot, uint32_t level)
{
    const pb_frenzy_kind *kind = &board->kinds[board->slots[slot].kind];
    if (level == kind->safe)
        return level;
    uint32_t total = least_lethal_total(board, sets, slot, kind->health[level]);
    if (total == PB_FRENZY_OUT_OF_REACH)
        return kind->safe;
    /* A total past the top level cannot be told from the top level. */
    return first_at_least(kind->health, kind->safe - 1, total);
}

/* The levels are the damage totals that can ever reach the minion, up to the kind's most `health`.
 */
static bool list_levels(pb_frenzy_kind *kind, const pb_frenzy_board *board, uint32_t health,
                        pb_context *ctx)
{
    unsigned others = ((1U << board->minion_count) - 1) & ~(1U << kind->first);
    const uint32_t *sums = board->sums.items + board->sums_start[others];
    uint32_t sum_count = board->sums_start[others + 1] - board->sums_start[others];
    uint32_t *totals = PB_NEW(uint32_t, sum_count * board->minion_count + 2, ctx);
    if (!totals)
        return false;
    size_t count = 1;
    for (unsigned slot = 0; slot < board->minion_count && health != PB_FRENZY_OUT_OF_REACH;
         slot++) {
        uint32_t extra = slot == kind->first ? 0 : board->attacks[slot];
        for (uint32_t i = 0; i < sum_count && sums[i] + extra < health; i++)
            totals[count++] = sums[i] + extra;
    }
    totals[count++] = health;
    qsort(totals, count, sizeof *totals, pb_compare_uint32);
    kind->safe = 1;
    for (size_t i = 1; i < count; i++)
        if (totals[i] != totals[kind->safe - 1])
            totals[kind->safe++] = totals[i];
    kind->health = totals;
    kind->waiting_flag = 1U << FLINT_BIT_COUNT(kind->safe);
    return pb_spend(ctx, count * FLINT_BIT_COUNT(count));
}

static bool list_hits(pb_frenzy_kind *kind, unsigned other, uint32_t attack, pb_context *ctx)
{
    uint32_t *after = kind->after_hit[other] = PB_NEW(uint32_t, kind->safe + 1, ctx);
    if (!after)
        return false;
    for (uint32_t level = 1, left = 0; level < kind->safe; level++) {
        while ((uint64_t)kind->health[left] + attack < kind->health[level])
            left++;
        after[level] = left;
        if (!left)
            kind->lethal[other] = level;
    }
    after[kind->safe] = kind->safe;
    return pb_spend(ctx, kind->safe);
}

static bool share_kind(minion a, minion b)
{
    bool pooled = !a.watched && b.health != PB_FRENZY_OUT_OF_REACH;
    return a.attack == b.attack && a.watched == b.watched && (a.health == b.health || pooled);
}

/* Rounds the healths. That keeps their order, so the minions of a kind are neighbours. */
static bool find_kinds(pb_frenzy_board *board, minion *minions, pb_context *ctx)
{
    unsigned everyone = (1U << board->minion_count) - 1;
    pb_frenzy_slot_sets start = {everyone, everyone};
    for (unsigned slot = 0; slot < board->minion_count; slot++) {
        minion *next = &minions[slot];
        next->health = least_lethal_total(board, start, slot, next->health);
        if (slot == 0 || !share_kind(minions[slot - 1], *next))
            board->kinds[board->kind_count++] =
                (pb_frenzy_kind){.first = slot, .watched = next->watched, .attack = next->attack};
        unsigned kind = board->kind_count - 1;
        board->kinds[kind].count++;
        board->slots[slot].kind = board->kind_of_minion[next->place] = kind;
    }
    for (unsigned i = 0; i < board->kind_count; i++) {
        pb_frenzy_kind *kind = &board->kinds[i];
        if (!list_levels(kind, board, minions[kind->first + kind->count - 1].health, ctx))
            return false;
    }
    return true;
}

static void lay_out_keys(pb_frenzy_board *board)
{
    unsigned word = 0, used = 0;
    for (unsigned i = 0; i < board->minion_count; i++) {
        pb_frenzy_slot *slot = &board->slots[i];
        slot->mask = 2 * board->kinds[slot->kind].waiting_flag - 1;
        unsigned width = FLINT_BIT_COUNT(slot->mask);
        if (used + width > 64)
            word++, used = 0;
        slot->word = word;
        slot->shift = used;
        used += width;
    }
    board->key_words = word + 1;
}

static void write_start(pb_frenzy_board *board, const minion *minions)
{
    for (unsigned i = 0; i < board->minion_count; i++) {
        pb_frenzy_slot slot = board->slots[i];
        const pb_frenzy_kind *kind = &board->kinds[slot.kind];
        unsigned mirrored = kind->first + kind->count - 1 - (i - kind->first);
        uint32_t level = first_at_least(kind->health, kind->safe, minions[mirrored].health);
        board->start[slot.word] |= (uint64_t)(kind->waiting_flag | level) << slot.shift;
    }
}

static void number_shapes(pb_frenzy_board *board)
{
    board->shape_count = 1;
    for (unsigned i = 0; i < board->kind_count; i++) {
        pb_frenzy_kind *kind = &board->kinds[i];
        kind->shape_stride = board->shape_count;
        board->shape_count = pb_frenzy_shape_term(kind, kind->count + 1, 0);
    }
}

bool pb_frenzy_board_init(pb_frenzy_board *board, const pb_frenzy *frenzy, unsigned watched,
                          pb_context *ctx)
{
    *board = (pb_frenzy_board){.minion_count = frenzy->count};
    uint32_t most_health = 0;
    for (unsigned i = 0; i < frenzy->count; i++)
        most_health = PB_MAX(most_health, frenzy->health[i]);
    minion minions[PB_FRENZY_MAX_MINIONS];
    for (unsigned i = 0; i < frenzy->count; i++)
        minions[i] = (minion){PB_MIN(frenzy->attack[i], most_health), frenzy->health[i], i,
                              watched >> i & 1};
    qsort(minions, frenzy->count, sizeof *minions, compare_minions);
    for (unsigned i = 0; i < frenzy->count; i++)
        board->attacks[i] = minions[i].attack;

    if (!list_sums(board, most_health, ctx) || !find_kinds(board, minions, ctx))
        return false;
    for (unsigned kind = 0; kind < board->kind_count; kind++)
        for (unsigned other = 0; other < board->kind_count; other++)
            if (!list_hits(&board->kinds[kind], other, board->kinds[other].attack, ctx))
                return false;
    lay_out_keys(board);
    write_start(board, minions);
    number_shapes(board);
    return true;
}

void pb_frenzy_board_clear(pb_frenzy_board *board, pb_context *ctx)
{
    for (unsigned kind = 0; kind < board->kind_count; kind++) {
        pb_free(board->kinds[kind].health, ctx);
        for (unsigned other = 0; other < board->kind_count; other++)
            pb_free(board->kinds[kind].after_hit[other], ctx);
    }
    pb_free(board->sums.items, ctx);
    pb_free(board->sums_start, ctx);
}

pb_frenzy_shape pb_frenzy_numbered_shape(const pb_frenzy_board *board, uint32_t number)
{
    pb_frenzy_shape shape = {.number = number};
    for (unsigned kind = board->kind_count; kind-- > 0;) {
        uint32_t digit = number / board->kinds[kind].shape_stride;
        number %= board->kinds[kind].shape_stride;
        while (digit > shape.living[kind])
            digit -= ++shape.living[kind];
        shape.waiting[kind] = digit;
    }
    return shape;
}

pb_frenzy_slot_sets pb_frenzy_shape_slots(const pb_frenzy_board *board,
                                          const pb_frenzy_shape *shape)
{
    pb_frenzy_slot_sets sets = {0};
    for (unsigned kind = 0; kind < board->kind_count; kind++) {
        sets.living |= ((1U << shape->living[kind]) - 1) << board->kinds[kind].first;
        sets.waiting |= ((1U << shape->waiting[kind]) - 1) << board->kinds[kind].first;
    }
    return sets;
}
