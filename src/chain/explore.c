/* A pipeline. Any thread expands a batch of states into a draft, which touches nothing shared. The
 * first thread alone owns the tables: it cuts the batches and numbers their targets, in order. */
#include "chain/explore.h"

#include <sched.h>
#include <stdalign.h>

#include "base/parallel.h"

enum {
    RING = 32,              /* batches in flight */
    LARGEST_BATCH = 256,    /* states */
    SMALLEST_SHARED = 8,    /* fewer waiting states are not worth handing over */
    BATCH_EDGES = 8192,     /* a draft of about this many stays in the cache */
    SOLO_STEPS = 200000,    /* work before other threads are started */
    SPEND_INTERVAL = 65536, /* steps */
    PREFETCH_DISTANCE = 16, /* edges */
    DRAFT_PREFETCH_DISTANCE = 48,
    SPINS = 2000, /* looks for a batch before a helper sleeps */
    CACHE_LINE = 64,
    EDGE_STEPS = 12, /* what it costs to number a target */
};

/* Hashes have 32 bits, and tables are at most half full. */
static const uint64_t MOST_STATES = INT32_MAX;

typedef struct {
    alignas(CACHE_LINE) atomic_bool expanded;
    pb_state first;
    size_t count;
    pb_bytes keys; /* copies, since the table moves as it grows */
    size_t ends[LARGEST_BATCH];
    pb_draft draft; /* with fewer rows than `count` if a state is faulty */
    uint64_t steps;
} batch;

typedef struct {
    const pb_process *process;
    pb_exploration *result;
    pb_catalogue catalogue;
    pb_merge_tally *tallies;
    void *expander; /* the first thread's */
    size_t next_state, numbered;
    uint64_t steps, unspent;

    /* Batch k lies in ring[k % RING]; numbered <= claimed <= cut. */
    alignas(CACHE_LINE) atomic_size_t cut;
    atomic_size_t claimed;
    uint64_t next_look; /* in steps */
    atomic_uint sleepers;
    atomic_bool finished;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    batch ring[RING];
} explorer;

static void expand_batch(const explorer *e, batch *work, void *expander, pb_context *ctx)
{
    pb_expansion origin = {.state = work->first, .windows = e->result->windows};
    pb_draft_reset(&work->draft);
    work->steps = 0;
    for (size_t i = 0, start = 0; i < work->count; start = work->ends[i++], origin.state++) {
        origin.key = (pb_key){work->keys.items + start, work->ends[i] - start};
        if (!e->process->expand(&work->draft, &work->steps, expander, &origin, ctx))
            break;
        /* Under a small limit, one batch could cost many times as much. */
        if (work->steps > ctx->limits.work && !pb_spend(ctx, work->steps))
            break;
    }
    atomic_store_explicit(&work->expanded, true, memory_order_release);
}

static bool expand_next(explorer *e, void *expander, pb_context *ctx)
{
    size_t next = e->claimed;
    while (next < e->cut) {
        if (atomic_compare_exchange_weak(&e->claimed, &next, next + 1)) {
            expand_batch(e, &e->ring[next % RING], expander, ctx);
            return true;
        }
    }
    return false;
}

static bool fill_batch(explorer *e, batch *work, size_t count, pb_context *ctx)
{
    const pb_keys *keys = &e->result->keys;
    const uint8_t *bytes = pb_keys_get(keys, e->next_state).bytes;
    size_t start = (size_t)(bytes - keys->bytes.items), length = 0;
    for (size_t i = 0; i < count; i++)
        length = work->ends[i] = keys->ends.items[e->next_state + i] - start;
    if (!PB_RESERVE(work->keys, length, ctx))
        return false;
    memcpy(work->keys.items, bytes, length);
    work->first = (pb_state)e->next_state;
    work->count = count;
    atomic_store_explicit(&work->expanded, false, memory_order_relaxed);
    e->next_state += count;
    return true;
}

static size_t waiting_states(const explorer *e)
{
    return pb_keys_count(&e->result->keys) - e->next_state;
}

/* A share of the waiting states, and fewer where rows have been long. */
static size_t batch_size(const explorer *e, size_t shares)
{
    const pb_chain *chain = &e->result->chain;
    size_t size = BATCH_EDGES * pb_chain_size(chain) / (chain->targets.count + 1);
    size = PB_MIN(size, (waiting_states(e) + shares - 1) / shares);
    return PB_MAX(1, PB_MIN(size, LARGEST_BATCH));
}

/* The draft is likely to be in another core's cache. */
PB_ALWAYS_INLINE void prefetch_after(const pb_keys *keys, const pb_draft *draft,
                                     const pb_draft_edge *edge, size_t left)
{
    if (left > PREFETCH_DISTANCE) {
        pb_keys_prefetch(keys, edge[PREFETCH_DISTANCE].hash);
        __builtin_prefetch(draft->keys.items + edge[PREFETCH_DISTANCE].offset);
    }
    if (left > DRAFT_PREFETCH_DISTANCE)
        __builtin_prefetch(edge + DRAFT_PREFETCH_DISTANCE);
}

static bool number_targets(explorer *e, const pb_draft *draft, size_t first, size_t count,
                           pb_context *ctx)
{
    pb_keys *keys = &e->result->keys;
    pb_chain *chain = &e->result->chain;
    uint64_t most = PB_MIN(ctx->limits.states, MOST_STATES);
    pb_state *target = chain->targets.items + chain->targets.count;
    chain->targets.count += count;
    for (size_t k = first; k < first + count; k++, target++) {
        const pb_draft_edge *edge = &draft->edges.items[k];
        prefetch_after(keys, draft, edge, draft->edges.count - k);
        pb_key key = pb_draft_key(draft, edge);
        size_t known = pb_keys_count(keys);
        if (!pb_keys_intern(target, keys, key, edge->hash, ctx))
            return false;
        size_t place = pb_unpack_word(&key.bytes);
        pb_tally_arrival(&e->tallies[place], &e->result->windows[place], *target < known,
                         edge->repeats, (pb_state)pb_keys_count(keys));
        if (*target >= most)
            return pb_refuse_states(ctx);
    }
    return true;
}

static bool number_batch(explorer *e, const batch *work, pb_context *ctx)
{
    pb_chain *chain = &e->result->chain;
    const pb_draft *draft = &work->draft;
    if (pb_failed(ctx) || !PB_RESERVE(chain->targets, draft->edges.count, ctx))
        return false;
    size_t edge = 0;
    for (size_t i = 0; i < draft->rows.count; i++) {
        uint32_t row;
        if (!pb_catalogue_row(&row, &e->catalogue, chain, draft, &draft->rows.items[i], ctx) ||
            !PB_PUSH(chain->first_edge, chain->targets.count, ctx) ||
            !PB_PUSH(chain->row_of, row, ctx) ||
            !number_targets(e, draft, edge, draft->rows.items[i].edge_count, ctx))
            return false;
        edge += draft->rows.items[i].edge_count;
    }
    if (draft->rows.count < work->count)
        e->result->faulty = work->first + (pb_state)draft->rows.count;
    e->unspent += work->steps + EDGE_STEPS * edge;
    return true;
}

static bool settle_work(explorer *e, pb_context *ctx)
{
    uint64_t steps = e->unspent;
    e->steps += steps;
    e->unspent = 0;
    pb_report_progress(ctx, "exploring states", pb_keys_count(&e->result->keys), 0);
    return pb_spend(ctx, steps);
}

static bool is_done(const explorer *e)
{
    return e->result->faulty != PB_NO_STATE ||
           pb_chain_size(&e->result->chain) == pb_keys_count(&e->result->keys);
}

/* With no batch in flight. */
static bool advance_alone(explorer *e, pb_context *ctx)
{
    batch *work = &e->ring[e->numbered % RING];
    if (!fill_batch(e, work, batch_size(e, 1), ctx))
        return false;
    expand_batch(e, work, e->expander, ctx);
    return number_batch(e, work, ctx);
}

static void wake_helpers(explorer *e)
{
    pthread_mutex_lock(&e->lock);
    pthread_cond_broadcast(&e->wake);
    pthread_mutex_unlock(&e->lock);
}

static bool advance_together(explorer *e, pb_context *ctx)
{
    size_t size = batch_size(e, (size_t)2 * ctx->limits.threads);
    size_t depth = PB_MIN(RING, (size_t)4 * ctx->limits.threads);
    while (e->cut - e->numbered < depth && waiting_states(e) >= size) {
        if (!fill_batch(e, &e->ring[e->cut % RING], size, ctx))
            return false;
        e->cut++;
    }
    if (e->sleepers && e->claimed < e->cut)
        wake_helpers(e);
    batch *oldest = &e->ring[e->numbered % RING];
    while (!atomic_load_explicit(&oldest->expanded, memory_order_acquire))
        if (!expand_next(e, e->expander, ctx))
            sched_yield();
    e->numbered++;
    return number_batch(e, oldest, ctx);
}

static bool lead(explorer *e, bool helped, uint64_t until_steps, pb_context *ctx)
{
    while (!is_done(e) && e->steps < until_steps) {
        bool shared = helped && (e->numbered < e->cut || waiting_states(e) >= SMALLEST_SHARED);
        if (!(shared ? advance_together(e, ctx) : advance_alone(e, ctx)) ||
            (e->unspent >= SPEND_INTERVAL && !settle_work(e, ctx)))
            return false;
    }
    return settle_work(e, ctx);
}

static void await_batch(explorer *e)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (e->finished || e->claimed < e->cut)
            return;
    pthread_mutex_lock(&e->lock);
    e->sleepers++;
    while (!e->finished && e->claimed == e->cut)
        pthread_cond_wait(&e->wake, &e->lock);
    e->sleepers--;
    pthread_mutex_unlock(&e->lock);
}

static bool take_part(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)worker;
    explorer *e = data;
    if (task == 0) {
        bool ok = lead(e, true, e->next_look, ctx);
        e->finished = true;
        wake_helpers(e);
        return ok;
    }
    void *expander = e->process->open(e->process->self, ctx);
    if (!expander)
        return false;
    while (!e->finished)
        if (!expand_next(e, expander, ctx))
            await_batch(e);
    e->process->close(expander, ctx);
    return true;
}

static bool run(explorer *e, pb_context *ctx)
{
    pb_key start = e->process->start;
    uint32_t first;
    unsigned threads = ctx->limits.threads;
    const pb_lookout *lookout = &e->process->lookout;
    e->next_look = lookout->look ? lookout->steps : UINT64_MAX;
    bool ok = pb_keys_intern(&first, &e->result->keys, start, pb_key_hash(start), ctx) &&
              lead(e, false, SOLO_STEPS, ctx);
    while (ok && !is_done(e)) {
        e->finished = false;
        ok = (threads > 1 ? pb_run_tasks(PB_MIN(threads, RING), take_part, e, ctx)
                          : lead(e, false, e->next_look, ctx)) &&
             (is_done(e) || !lookout->look || lookout->look(&e->next_look, lookout->data, ctx));
    }
    return ok;
}

bool pb_explore(pb_exploration *result, const pb_process *process, pb_context *ctx)
{
    *result = (pb_exploration){.faulty = PB_NO_STATE,
                               .windows = PB_NEW(pb_skip_window, process->place_count, ctx)};
    explorer e = {.process = process,
                  .result = result,
                  .tallies = PB_NEW(pb_merge_tally, process->place_count, ctx),
                  .expander = process->open(process->self, ctx)};
    pthread_mutex_init(&e.lock, NULL);
    pthread_cond_init(&e.wake, NULL);
    bool ok = pb_chain_init(&result->chain, ctx) && result->windows && e.tallies && e.expander &&
              run(&e, ctx);
    pthread_cond_destroy(&e.wake);
    pthread_mutex_destroy(&e.lock);
    for (size_t i = 0; i < RING; i++) {
        pb_free(e.ring[i].keys.items, ctx);
        pb_draft_clear(&e.ring[i].draft, ctx);
    }
    if (e.expander)
        process->close(e.expander, ctx);
    pb_free(e.tallies, ctx);
    pb_catalogue_clear(&e.catalogue, ctx);
    pb_keys_close(&result->keys, ctx);
    return ok;
}

void pb_exploration_clear(pb_exploration *exploration, pb_context *ctx)
{
    pb_chain_clear(&exploration->chain, ctx);
    pb_keys_clear(&exploration->keys, ctx);
    pb_free(exploration->windows, ctx);
    exploration->windows = NULL;
}

pb_state *pb_exploration_parents(const pb_exploration *exploration, pb_state last, pb_context *ctx)
{
    pb_state *parents = PB_NEW(pb_state, (size_t)last + 1, ctx);
    /* States are numbered in the order in which edges first lead to them. */
    for (pb_state parent = 0, next = 1; parents && next <= last; parent++) {
        pb_edges edges = pb_chain_edges(&exploration->chain, parent);
        for (size_t i = 0; i < edges.count && next <= last; i++)
            if (edges.targets[i] == next)
                parents[next++] = parent;
    }
    return parents;
}
