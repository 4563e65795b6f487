#include "built_ins/frenzy_oracle.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "support/testing.h"

enum { BUCKETS = 1 << 14 };

typedef struct {
    int64_t waiting; /* a bit for each living minion that has not had its turn */
    int64_t health[PB_FRENZY_MAX_MINIONS];
} position;

typedef struct memo {
    position key;
    fmpq *survival;
    struct memo *next;
} memo;

static void hit(position *at, size_t minion, int64_t damage)
{
    at->health[minion] = PB_MAX(at->health[minion] - damage, 0);
    if (at->health[minion] == 0)
        at->waiting &= ~(1 << minion);
}

static const fmpq *survival_from(position at, const pb_frenzy *frenzy, memo **buckets)
{
    memo **bucket = &buckets[pb_hash_bytes(&at, sizeof at) % BUCKETS];
    for (const memo *known = *bucket; known; known = known->next)
        if (memcmp(&known->key, &at, sizeof at) == 0)
            return known->survival;

    size_t count = frenzy->count;
    fmpq *survival = _fmpq_vec_init(count);
    fmpz moves = 0;
    for (size_t attacker = 0; attacker < count; attacker++) {
        for (size_t target = 0; target < count && at.waiting >> attacker & 1; target++) {
            if (target == attacker || at.health[target] == 0)
                continue;
            position next = at;
            next.waiting &= ~(1 << attacker);
            hit(&next, attacker, frenzy->attack[target]);
            hit(&next, target, frenzy->attack[attacker]);
            const fmpq *later = survival_from(next, frenzy, buckets);
            for (size_t i = 0; i < count; i++)
                fmpq_add(&survival[i], &survival[i], &later[i]);
            moves++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (moves)
            fmpq_div_fmpz(&survival[i], &survival[i], &moves);
        else
            fmpq_set_si(&survival[i], at.health[i] > 0, 1);
    }
    memo *added = malloc(sizeof *added);
    if (!added)
        fail_at(__FILE__, __LINE__, "out of memory");
    *added = (memo){at, survival, *bucket};
    *bucket = added;
    return survival;
}

void frenzy_oracle(fmpq *survival, const pb_frenzy *frenzy)
{
    memo *buckets[BUCKETS] = {0};
    position start = {.waiting = (1 << frenzy->count) - 1};
    memcpy(start.health, frenzy->health, frenzy->count * sizeof *start.health);
    const fmpq *answers = survival_from(start, frenzy, buckets);
    for (size_t i = 0; i < frenzy->count; i++)
        fmpq_set(&survival[i], &answers[i]);
    for (size_t i = 0; i < BUCKETS; i++) {
        for (memo *entry = buckets[i], *next; entry; entry = next) {
            next = entry->next;
            _fmpq_vec_clear(entry->survival, frenzy->count);
            free(entry);
        }
    }
}
