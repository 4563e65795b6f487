/* Says which line a limit of the context was passed for. The notes are written in a spare context,
 * since the computation's own budget may be what ran out. */
#include <string.h>

#include "model/run/expander.h"
#include "model/run/survey.h"

enum {
    SPARE_MEMORY = 1 << 28,
    TRANSITION_WORK = 1 << 24, /* one that takes more is a cause, whatever else is */
    MOST_SUSPECTS = 258,       /* the last state with a row, and the batch after it */
};

static bool is_at_limit(const pb_context *ctx)
{
    return pb_is_limit(ctx->failure) && ctx->failure != PB_CANCELLED;
}

static void open_notes(pb_text *notes, pb_context *spare)
{
    pb_context_init(spare, (pb_limits){.memory = SPARE_MEMORY});
    *notes = pb_text_empty(spare);
}

static void close_notes(pb_text *notes, pb_context *spare, pb_context *ctx)
{
    pb_extend_failure(ctx, "%s", pb_text_string(notes));
    pb_text_clear(notes);
    pb_context_clear(spare);
}

static void add_note(pb_text *notes, const pb_program *program, const pb_node *node,
                     const char *message)
{
    pb_text_add(notes, "\n");
    pb_script_annotate(notes, &program->tree.script, pb_shown_span(node), "note", message);
}

void pb_locate_limit(const pb_machine *m)
{
    /* Runs on the ladder wait on one another, and the first to fail has said where. */
    if (!is_at_limit(m->calc.heap.ctx) || !m->registers ||
        (m->calc.is_on_ladder && strstr(m->calc.heap.ctx->message, "the limit is passed here")))
        return;
    pb_context spare;
    pb_text notes;
    open_notes(&notes, &spare);
    add_note(&notes, m->program, m->program->origins.items[m->next], "the limit is passed here");
    close_notes(&notes, &spare, m->calc.heap.ctx);
}

static const pb_node *statement_of(const pb_run *run, pb_state state)
{
    const uint8_t *key = pb_keys_get(&run->exploration.keys, state).bytes;
    const pb_program *program = run->program;
    return program->origins.items[program->places.items[pb_unpack_word(&key)].instruction];
}

/* The code at which one state alone takes too much, or NULL. Which thread met the limit, and where,
 * is chance, so the states at which exploring stopped are expanded again. */
static const pb_node *find_costly_code(const pb_run *run, pb_state first, pb_limits limits)
{
    const pb_keys *keys = &run->exploration.keys;
    pb_context trial;
    pb_context_init(&trial, (pb_limits){.states = limits.states,
                                        .work = PB_MIN(limits.work, TRANSITION_WORK),
                                        .memory = PB_MIN(limits.memory, SPARE_MEMORY)});
    pb_process process = pb_model_process(&run->prelude, (pb_key){0});
    pb_expander *e = process.open(process.self, &trial);
    const pb_node *node = NULL;
    size_t end = e ? PB_MIN(pb_keys_count(keys), (size_t)first + MOST_SUSPECTS) : 0;
    uint64_t steps = 0;
    for (pb_state state = first; !node && state < end && steps < TRANSITION_WORK; state++) {
        pb_expansion origin = {pb_keys_get(keys, state), state, run->exploration.windows};
        pb_draft draft = {0};
        process.expand(&draft, &steps, e, &origin, &trial);
        pb_draft_clear(&draft, &trial);
        /* A machine that stands at a place was adding the outcomes of an earlier draw. */
        const pb_instruction *in = pb_next_instruction(&e->machine);
        bool has_arrived = in->operation == PB_OP_PLACE || e->machine.next == run->program->end;
        if (pb_failed(&trial))
            node = has_arrived ? statement_of(run, state)
                               : run->program->origins.items[e->machine.next];
        steps += trial.work;
        pb_context_restart(&trial);
    }
    if (e)
        process.close(e, &trial);
    pb_context_clear(&trial);
    return node;
}

void pb_explain_exploring(const pb_run *run, pb_context *ctx)
{
    if (!is_at_limit(ctx) || !pb_keys_count(&run->exploration.keys))
        return;
    pb_context spare;
    pb_text notes;
    open_notes(&notes, &spare);
    pb_state last = (pb_state)PB_MAX(run->exploration.chain.row_of.count, 1) - 1;
    const pb_node *costly = find_costly_code(run, last, ctx->limits);
    if (costly)
        add_note(&notes, run->program, costly, "this is costly even from a single state");
    pb_note_states(&notes, run, false);
    if (!notes.length)
        add_note(&notes, run->program, statement_of(run, last), "the limit is passed here");
    close_notes(&notes, &spare, ctx);
}

void pb_explain_solving(const pb_run *run, pb_context *ctx)
{
    if (!is_at_limit(ctx))
        return;
    pb_context spare;
    pb_text notes;
    open_notes(&notes, &spare);
    size_t states = pb_keys_count(&run->exploration.keys);
    const pb_tree *tree = &run->program->tree;
    char message[96] = "the limit is passed in working out these answers";
    if (states > 1)
        snprintf(message, sizeof message,
                 "the limit is passed in working out these answers from %zu states", states);
    add_note(&notes, run->program, tree->is_of_solver ? tree->solver : tree->output, message);
    if (states > 1)
        pb_note_states(&notes, run, true);
    close_notes(&notes, &spare, ctx);
}
