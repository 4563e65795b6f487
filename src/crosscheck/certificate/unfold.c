#include "crosscheck/certificate/unfold.h"

#include "crosscheck/certificate/steps.h"

/* A range of this many outcomes is cut into aligned parts, which overlapping ranges share. */
enum { WIDE_RANGE = 48, SMALLEST_PART = 8, PROGRESS_INTERVAL = 4096 };

typedef struct {
    pb_stepper stepper;
    pb_exploration *result;
    pb_keys updates; /* packed; the chain numbers them from 1 */
    pb_bytes packed;
    pb_context *ctx;

    /* The row at hand. */
    PB_VECTOR(pb_state) targets;
    PB_VECTOR(fmpz) weights;
    PB_VECTOR(uint32_t) row_updates;
} unfolding;

static bool number_state(pb_state *state, unfolding *u, pb_key key)
{
    return pb_keys_intern(state, &u->result->keys, key, pb_key_hash(key), u->ctx) &&
           (*state < PB_MIN(u->ctx->limits.states, INT32_MAX) || pb_refuse_states(u->ctx));
}

static bool number_update(uint32_t *update, unfolding *u)
{
    const pb_increment *increments = u->stepper.machine.increments.items;
    size_t count = u->stepper.machine.increments.count, known = pb_keys_count(&u->updates);
    *update = PB_NO_UPDATE;
    if (!count)
        return true;
    u->packed.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!pb_pack_word(&u->packed, increments[i].cell, u->ctx) ||
            !pb_pack_fraction(&u->packed, &increments[i].amount, u->ctx))
            return false;
    pb_key key = pb_key_of(&u->packed);
    return pb_keys_intern(update, &u->updates, key, pb_key_hash(key), u->ctx) &&
           ((*update)++ < known ||
            pb_chain_add_update(update, &u->result->chain, increments, count, u->ctx));
}

/* Adds the step that has just been taken. Equal neighbours of a draw become one edge. */
static bool add_edge(unfolding *u, const fmpz_t weight)
{
    pb_state target;
    uint32_t update;
    if (!number_state(&target, u, pb_key_of(&u->stepper.target)) || !number_update(&update, u))
        return false;
    size_t count = u->targets.count;
    bool repeats = count && u->stepper.kind == PB_STATE_CHANCE &&
                   u->targets.items[count - 1] == target &&
                   u->row_updates.items[count - 1] == update;
    if (!repeats && !(PB_PUSH(u->targets, target, u->ctx) && PB_PUSH(u->weights, 0, u->ctx) &&
                      PB_PUSH(u->row_updates, update, u->ctx)))
        return false;
    fmpz *sum = &u->weights.items[u->weights.count - 1];
    fmpz_add(sum, sum, weight);
    return true;
}

/* How many outcomes, from this one on, the next edge covers. */
static size_t part_size(const pb_stepper *s, size_t outcome)
{
    const pb_place *places = s->machine.program->places.items;
    if (!s->is_part &&
        !(s->outcomes.is_range && s->count >= WIDE_RANGE && places[s->place + 1].forgets_base))
        return 1;
    uint64_t value = (uint64_t)s->outcomes.first + outcome;
    size_t size = 1;
    while (2 * size < s->count && outcome + 2 * size <= s->count && value % (2 * size) == 0)
        size *= 2;
    return size < SMALLEST_PART ? 1 : size;
}

static bool add_outcome(unfolding *u, size_t outcome)
{
    pb_stepper *s = &u->stepper;
    const fmpz *weight = pb_stepper_weight(s, outcome), one = 1;
    if (!pb_stepper_take(s, outcome))
        return false;
    if (s->kind == PB_STATE_CHANCE)
        return add_edge(u, weight);
    bool ok = true;
    for (fmpz items = *weight; ok && items > 0; items--)
        ok = add_edge(u, &one);
    return ok;
}

static void clear_row(unfolding *u)
{
    _fmpz_vec_zero(u->weights.items, (slong)u->weights.count);
    u->targets.count = u->weights.count = u->row_updates.count = 0;
}

static bool add_state(unfolding *u, pb_state state)
{
    pb_stepper *s = &u->stepper;
    pb_chain *chain = &u->result->chain;
    bool ok = pb_stepper_enter(s, pb_keys_get(&u->result->keys, state));
    for (size_t outcome = 0, size; ok && outcome < s->count; outcome += size) {
        size = part_size(s, outcome);
        ok = size == 1 ? add_outcome(u, outcome)
                       : pb_stepper_narrow(s, outcome, size) && add_edge(u, &(fmpz){(fmpz)size});
    }
    uint32_t row;
    ok = ok &&
         pb_chain_add_row(&row, chain, s->kind, u->weights.items, u->row_updates.items,
                          u->targets.count, u->ctx) &&
         pb_chain_add_state(chain, row, u->targets.items, u->ctx);
    clear_row(u);
    return ok;
}

bool pb_run_unfold(pb_run *run, pb_context *ctx)
{
    unfolding u = {.result = &run->exploration, .ctx = ctx};
    pb_state start;
    bool ok = pb_stepper_init(&u.stepper, run, ctx) && pb_chain_init(&u.result->chain, ctx) &&
              number_state(&start, &u, pb_key_of(&run->start));
    for (pb_state state = 0; ok && state < pb_keys_count(&u.result->keys); state++) {
        ok = add_state(&u, state);
        if (state % PROGRESS_INTERVAL == 0)
            pb_report_progress(ctx, "listing the certificate's states", state, 0);
    }
    pb_stepper_clear(&u.stepper);
    pb_keys_close(&u.result->keys, ctx);
    pb_keys_clear(&u.updates, ctx);
    void *blocks[] = {u.packed.items, u.targets.items, u.weights.items, u.row_updates.items};
    for (size_t i = 0; i < PB_COUNT(blocks); i++)
        pb_free(blocks[i], ctx);
    return ok;
}
