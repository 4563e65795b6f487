/* Errors of a run: where, with which values, and after which draws. */
#include "model/run/expander.h"
#include "model/run/run.h"

enum { MOST_VALUES = 8, FIRST_DRAWS = 6, LAST_DRAWS = 10 };

static bool within(pb_span inner, pb_span outer)
{
    return inner.start >= outer.start && inner.end <= outer.end;
}

/* A call may have overwritten a routine's variable that is no longer needed. */
static bool is_outdated(const pb_machine *m, const pb_mention *mention)
{
    const pb_symbol *symbol = mention->node->symbol;
    for (uint32_t at = mention->instruction; m->calls.count && !symbol->top_level && at < m->next;
         at++)
        if (m->program->code.items[at].operation == PB_OP_CALL)
            return true;
    return false;
}

/* The variables in the failing code, from the copy of it that has just run. */
static void add_values(pb_text *out, const pb_machine *m, pb_span span)
{
    const pb_program *program = m->program;
    const pb_mention *found[MOST_VALUES];
    size_t count = 0;
    for (size_t i = program->mentions.count; i-- > 0 && count < MOST_VALUES;) {
        const pb_mention *mention = &program->mentions.items[i];
        bool skip = mention->instruction > m->next || !within(mention->node->span, span) ||
                    m->registers[mention->reg] == PB_UNSET ||
                    pb_is_scalar(m->registers[mention->reg]) || is_outdated(m, mention);
        for (size_t k = 0; !skip && k < count; k++)
            skip = found[k]->node->symbol == mention->node->symbol;
        if (!skip)
            found[count++] = mention;
    }
    for (size_t k = count; k-- > 0;)
        pb_text_format(out, "%s%.*s = %s", k + 1 == count ? "\n  with " : ", ",
                       PB_SPELLING(&program->tree.script, found[k]->node->name),
                       pb_show(m->registers[found[k]->reg]).text);
}

static void add_draws(pb_text *out, const pb_program *program, const pb_tracer *tracer)
{
    size_t count = tracer->draws.count;
    if (count)
        pb_text_add(out, count == 1 ? "\n  after this draw:" : "\n  after these draws:");
    for (size_t i = 0; i < count; i++) {
        if (i == FIRST_DRAWS && count > FIRST_DRAWS + LAST_DRAWS + 1) {
            pb_text_format(out, "\n    ... %zu more", count - FIRST_DRAWS - LAST_DRAWS);
            i = count - LAST_DRAWS;
        }
        const pb_traced_draw *draw = &tracer->draws.items[i];
        pb_span span = program->origins.items[draw->instruction]->span;
        const char *value = draw->value.text;
        if (program->code.items[draw->instruction].operation == PB_OP_CHANCE)
            value = *value == '0' ? "false" : "true";
        pb_text_format(out, "\n    line %zu: ", pb_script_line(&program->tree.script, span));
        pb_script_quote(out, &program->tree.script, span);
        pb_text_format(out, " gives %s", value);
    }
}

pb_span pb_shown_span(const pb_node *node)
{
    bool has_head =
        (node->kind >= PB_NODE_IF && node->kind <= PB_NODE_FOR) || node->kind == PB_NODE_OUTPUT;
    if (!has_head)
        return node->span;
    return (pb_span){node->span.start, (node->child[0] ? node->child[0]->span : node->name).end};
}

static void report(const pb_machine *m, size_t case_number, const pb_tracer *tracer)
{
    pb_context *ctx = m->calc.heap.ctx;
    const pb_program *program = m->program;
    pb_span span = pb_shown_span(program->origins.items[m->next]);
    pb_text text = pb_text_empty(ctx);
    pb_script_annotate(&text, &program->tree.script, span, "error", m->calc.complaint);
    add_values(&text, m, span);
    if (tracer)
        add_draws(&text, program, tracer);
    if (program->tree.cases_kind != PB_ONE_CASE && case_number)
        pb_text_format(&text, "\n  in case %zu", case_number);
    pb_record_failure(ctx, m->calc.fault, "%s", pb_text_string(&text));
    pb_text_clear(&text);
}

static void expand_again(const pb_process *process, pb_expander *e, const pb_exploration *explored,
                         pb_state state, pb_context *ctx)
{
    pb_expansion origin = {pb_keys_get(&explored->keys, state), state, explored->windows};
    pb_draft draft = {0};
    uint64_t steps = 0;
    process->expand(&draft, &steps, e, &origin, ctx);
    pb_draft_clear(&draft, ctx);
}

/* States are found breadth first, so following parents gives a shortest way. */
static void retrace(const pb_process *process, pb_expander *e, const pb_exploration *explored,
                    pb_state last, pb_context *ctx)
{
    pb_state *links = pb_exploration_parents(explored, last, ctx);
    if (!links)
        return;
    pb_state child = PB_NO_STATE;
    for (pb_state state = last; state != 0;) {
        pb_state parent = links[state];
        links[state] = child;
        child = state;
        state = parent;
    }
    for (pb_state state = 0; child != PB_NO_STATE; state = child, child = links[child]) {
        e->tracer->target = pb_keys_get(&explored->keys, child);
        expand_again(process, e, explored, state, ctx);
    }
    e->tracer->target = (pb_key){0};
    pb_free(links, ctx);
}

/* Without a machine that has complained, the fault is met again in `state`. */
static bool report_with_draws(const pb_machine *m, const pb_run *run, pb_state state,
                              pb_context *ctx)
{
    pb_process process = pb_model_process(&run->prelude, (pb_key){0});
    pb_expander *e = process.open(process.self, ctx);
    if (!e)
        return false;
    pb_tracer tracer = {0};
    e->tracer = &tracer;
    retrace(&process, e, &run->exploration, state, ctx);
    if (!m) {
        expand_again(&process, e, &run->exploration, state, ctx);
        m = &e->machine;
    }
    if (m->calc.fault)
        report(m, run->number, &tracer);
    pb_free(tracer.draws.items, ctx);
    process.close(e, ctx);
    return PB_FAIL(ctx, PB_INTERNAL, "an error in a run of the model could not be met again");
}

bool pb_report_fault(const pb_machine *m, const pb_run *run, pb_state state)
{
    pb_locate_limit(m);
    if (!m->calc.fault || pb_failed(m->calc.heap.ctx))
        return false;
    /* Only the explorer's own chain can be retraced. */
    if (state != PB_NO_STATE && run->exploration.windows)
        return report_with_draws(m, run, state, m->calc.heap.ctx);
    report(m, run ? run->number : 0, NULL);
    return false;
}

bool pb_report_faulty_state(const pb_run *run, pb_context *ctx)
{
    return report_with_draws(NULL, run, run->exploration.faulty, ctx);
}
