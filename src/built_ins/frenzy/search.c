/* A layer is the states in which the same number of minions wait. A move uses up the attacker's
 * turn and perhaps a dying target's, so a layer is built from the two before it. */
#include "built_ins/frenzy/search.h"

#include <string.h>

#include "base/parallel.h"
#include "built_ins/frenzy/block.h"

/* A layer's shapes are cut into tasks in one way whatever the number of threads, so every float sum
 * has one order. Neighbouring shapes read the same blocks, so they share a task. In a long layer
 * every seventh task goes first, as a sample from which the layer's size is projected. */
enum { SAMPLE_TASKS = 256, SAMPLE_STRIDE = 7, MAX_TASKS = SAMPLE_TASKS * SAMPLE_STRIDE };
enum { PROJECTION_MARGIN = 2 };

/* Fewer moves than this take less time than starting a thread. */
enum { FEWEST_PARALLEL_MOVES = 10000 };

typedef struct {
    PB_VECTOR(uint32_t) shapes;
    _Atomic uint64_t states, moves, finished_shapes;
} layer;

typedef struct {
    const pb_frenzy_board *board;
    const pb_frenzy_arithmetic *arithmetic;
    const ulong *start;
    unsigned pass, pass_count;
    pb_frenzy_block **blocks; /* by shape number */
    atomic_uchar *marks;      /* see pb_frenzy_mark_successors */
    pb_frenzy_worker *workers[PB_MAX_THREADS];
    layer layers[PB_FRENZY_MAX_MINIONS + 3]; /* by the number waiting */

    /* For the layer being built. */
    unsigned waiting;
    size_t task_count, first_task;
    ulong *task_survivors;
} search;

static uint64_t earlier_states(const search *run)
{
    return run->layers[run->waiting + 1].states + run->layers[run->waiting + 2].states;
}

static size_t survivor_words(const search *run)
{
    return run->board->kind_count * run->arithmetic->words;
}

static bool has_watched_minion(const pb_frenzy_board *board, const pb_frenzy_shape *shape)
{
    for (unsigned kind = 0; kind < board->kind_count; kind++)
        if (board->kinds[kind].watched && shape->living[kind])
            return true;
    return false;
}

static bool build_block(search *run, pb_frenzy_worker *worker, uint32_t number, ulong *survivors,
                        pb_context *ctx)
{
    pb_frenzy_shape shape = pb_frenzy_numbered_shape(run->board, number);
    layer *current = &run->layers[run->waiting];
    current->finished_shapes++;
    if (!has_watched_minion(run->board, &shape))
        return true;
    bool gathered = run->waiting == run->board->minion_count
                        ? pb_frenzy_gather_start(worker, run->start, ctx)
                        : pb_frenzy_gather(worker, &shape, run->blocks, ctx);
    if (!gathered || !pb_frenzy_settle(&run->blocks[number], survivors, worker, &shape, ctx))
        return false;
    const pb_frenzy_block *block = run->blocks[number];
    if (!block)
        return true;
    pb_frenzy_mark_successors(run->marks, run->board, block);
    unsigned living = __builtin_popcount(pb_frenzy_shape_slots(run->board, &shape).living);
    current->moves += block->count * run->waiting * (living - 1);
    uint64_t states = atomic_fetch_add(&current->states, block->count) + block->count;
    return states + earlier_states(run) <= ctx->limits.states || pb_refuse_states(ctx);
}

/* Where in the layer a task's shapes lie. */
static size_t task_position(const search *run, size_t task)
{
    if (run->task_count < MAX_TASKS)
        return task;
    if (task < SAMPLE_TASKS)
        return task * SAMPLE_STRIDE;
    task -= SAMPLE_TASKS;
    return task + task / (SAMPLE_STRIDE - 1) + 1;
}

static bool run_task(void *data, size_t task, unsigned worker_number, pb_context *ctx)
{
    search *run = data;
    pb_frenzy_worker **worker = &run->workers[worker_number];
    if (!*worker && !(*worker = pb_frenzy_worker_new(run->board, run->arithmetic, ctx)))
        return false;
    task += run->first_task;
    const layer *current = &run->layers[run->waiting];
    ulong *survivors = run->task_survivors + task * survivor_words(run);
    size_t position = task_position(run, task), shapes = current->shapes.count;
    size_t end = (position + 1) * shapes / run->task_count;
    for (size_t i = position * shapes / run->task_count; i < end; i++)
        if (!build_block(run, *worker, current->shapes.items[i], survivors, ctx))
            return false;
    uint64_t layers = run->board->minion_count + 1;
    uint64_t layers_done = (run->pass + 1) * layers - 1 - run->waiting;
    pb_report_progress(ctx, "playing the turns", layers_done * shapes + current->finished_shapes,
                       run->pass_count * layers * shapes);
    return pb_frenzy_spend(*worker, ctx);
}

static bool run_tasks(search *run, size_t first, size_t end, pb_context *ctx)
{
    run->first_task = first;
    if (run->layers[run->waiting + 1].moves >= FEWEST_PARALLEL_MOVES)
        return pb_run_tasks(end - first, run_task, run, ctx);
    for (size_t task = 0; task < end - first; task++)
        if (!run_task(run, task, 0, ctx))
            return false;
    return true;
}

static double state_bytes(const search *run)
{
    return (double)((run->board->key_words + run->arithmetic->words) * sizeof(uint64_t));
}

/* Scales a count for this layer's finished shapes to the shapes still to come. */
static double project(const search *run, uint64_t so_far)
{
    const layer *current = &run->layers[run->waiting];
    double finished = (double)PB_MAX(current->finished_shapes, 1);
    return (double)so_far * ((double)current->shapes.count / finished - 1);
}

static bool expect_moves(const search *run, double moves, pb_context *ctx)
{
    double steps = moves * (double)pb_frenzy_term_steps(run->board, run->arithmetic);
    return pb_expect_work(ctx, steps, "this board, up to its next turn alone,");
}

/* Refuses a layer that would pass a limit even if the sample overstated it by the margin. */
static bool check_projection(const search *run, pb_context *ctx)
{
    const layer *current = &run->layers[run->waiting];
    double states = project(run, current->states) / PROJECTION_MARGIN;
    double moves = project(run, current->moves) / PROJECTION_MARGIN;
    if ((double)(earlier_states(run) + current->states) + states > (double)ctx->limits.states)
        return pb_refuse_states(ctx);
    return expect_moves(run, (double)current->moves + moves, ctx) &&
           pb_expect_memory(states * state_bytes(run), NULL, ctx);
}

static void explain_size(const search *run, pb_context *ctx)
{
    if (ctx->failure != PB_LIMIT_STATES && ctx->failure != PB_LIMIT_MEMORY)
        return;
    double to_come = project(run, run->layers[run->waiting].states);
    double states = (double)(earlier_states(run) + run->layers[run->waiting].states) + to_come;
    double bytes = (double)ctx->memory + to_come * state_bytes(run);
    if (run->layers[run->waiting].states)
        pb_extend_failure(ctx,
                          "; with %u of %u minions yet to move, this board needs about %.2g states "
                          "and %s, and later turns may need more",
                          run->waiting, run->board->minion_count, states,
                          pb_describe_size(bytes).text);
}

static bool list_shapes(search *run, pb_context *ctx)
{
    layer *current = &run->layers[run->waiting];
    const uint32_t count = run->board->shape_count, mark = run->waiting + 1;
    atomic_uchar *marks = run->marks;
    for (uint32_t number = 0; number < count; number++)
        if (atomic_load_explicit(&marks[number], memory_order_relaxed) == mark &&
            !PB_PUSH(current->shapes, number, ctx))
            return false;
    return pb_spend(ctx, count / 4);
}

static void add_task_survivors(ulong *survivors, const search *run)
{
    size_t words = run->arithmetic->words;
    for (size_t i = 0; i < run->task_count * run->board->kind_count; i++) {
        ulong *sum = survivors + i % run->board->kind_count * words;
        const ulong *term = run->task_survivors + i * words;
        if (!mpn_zero_p(term, words))
            pb_frenzy_add_weights(&sum, &term, 1, run->arithmetic);
    }
}

static bool build_layer(ulong *survivors, search *run, pb_context *ctx)
{
    if (!list_shapes(run, ctx))
        return false;
    const layer *current = &run->layers[run->waiting];
    run->task_count = PB_MIN(current->shapes.count, MAX_TASKS);
    run->task_survivors = PB_NEW(ulong, run->task_count * survivor_words(run), ctx);
    size_t sample = run->task_count == MAX_TASKS ? SAMPLE_TASKS : run->task_count;
    bool ok = run->task_survivors && run_tasks(run, 0, sample, ctx) &&
              (sample == run->task_count ||
               (check_projection(run, ctx) && run_tasks(run, sample, run->task_count, ctx)));
    if (ok)
        add_task_survivors(survivors, run);
    else
        explain_size(run, ctx);
    pb_free(run->task_survivors, ctx);
    /* Every move from this layer is certain to be made. */
    return ok && expect_moves(run, (double)current->moves, ctx);
}

static void drop_layer(search *run, unsigned waiting, pb_context *ctx)
{
    layer *dropped = &run->layers[waiting];
    for (size_t i = 0; i < dropped->shapes.count; i++) {
        pb_free(run->blocks[dropped->shapes.items[i]], ctx);
        run->blocks[dropped->shapes.items[i]] = NULL;
    }
    pb_free(dropped->shapes.items, ctx);
    memset(&dropped->shapes, 0, sizeof dropped->shapes);
}

bool pb_frenzy_search(ulong *survivors, const pb_frenzy_board *board, const ulong *start,
                      const pb_frenzy_arithmetic *arithmetic, unsigned pass, unsigned pass_count,
                      pb_context *ctx)
{
    search run = {.board = board,
                  .arithmetic = arithmetic,
                  .start = start,
                  .pass = pass,
                  .pass_count = pass_count};
    run.blocks = PB_NEW(pb_frenzy_block *, board->shape_count, ctx);
    run.marks = PB_NEW(atomic_uchar, board->shape_count, ctx);
    bool ok = run.blocks && run.marks;
    if (ok) /* The shape in which everybody waits has the last number. */
        run.marks[board->shape_count - 1] = board->minion_count + 1;
    for (run.waiting = board->minion_count + 1; ok && run.waiting-- > 0;) {
        ok = build_layer(survivors, &run, ctx);
        drop_layer(&run, run.waiting + 2, ctx);
    }
    for (unsigned waiting = 0; run.blocks && waiting <= board->minion_count; waiting++)
        drop_layer(&run, waiting, ctx);
    for (size_t i = 0; i < PB_COUNT(run.workers); i++)
        pb_frenzy_worker_free(run.workers[i], ctx);
    pb_free(run.blocks, ctx);
    pb_free(run.marks, ctx);
    return ok;
}
