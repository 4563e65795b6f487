/* The outcomes of a draw of a label; analysis/labels.c says why these suffice. */
#include <stdlib.h>

#include "model/run/groups.h"

enum { FEWEST_LABELS = 8, LABEL_STEPS = 4 };

typedef struct {
    pb_value low, high;
    PB_VECTOR(pb_value) held;
    bool is_opaque; /* such as a text, which may equal a list of labels */
    pb_machine *machine;
} gathering;

static bool gather(gathering *g, pb_value value)
{
    g->machine->calc.steps += LABEL_STEPS;
    g->is_opaque |= value != PB_UNSET && !pb_is_array(value) && !pb_is_plain_number(value);
    for (size_t i = 0; pb_is_array(value) && i < pb_object_of(value)->count; i++)
        if (!gather(g, pb_object_of(value)->items[i]))
            return false;
    return !pb_is_small(value) || value < g->low || value > g->high ||
           PB_PUSH(g->held, value, g->machine->calc.heap.ctx);
}

static int compare_values(const void *left, const void *right)
{
    pb_value x = *(const pb_value *)left, y = *(const pb_value *)right;
    return (x > y) - (x < y);
}

/* The least label that is not held stands for all of those. */
static bool list(pb_outcomes *outcomes, gathering *g)
{
    pb_machine *m = g->machine;
    int64_t least = pb_small_of(g->low);
    fmpz_t others;
    fmpz_init_set_ui(others, (ulong)(pb_small_of(g->high) - least) + 1);
    if (g->held.count)
        qsort(g->held.items, g->held.count, sizeof *g->held.items, compare_values);
    pb_outcomes_reset(outcomes, m);
    bool ok = true;
    for (size_t i = 0; ok && i < g->held.count; i++) {
        if (i && g->held.items[i] == g->held.items[i - 1])
            continue;
        least += pb_small_of(g->held.items[i]) == least;
        fmpz_sub_ui(others, others, 1);
        ok = pb_add_outcome(outcomes, m, g->held.items[i], &(fmpz){1});
    }
    ok = ok && (fmpz_is_zero(others) || pb_add_outcome(outcomes, m, pb_small(least), others));
    fmpz_clear(others);
    return ok;
}

bool pb_group_labels(bool *grouped, pb_outcomes *outcomes, pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    pb_list labels = m->program->places.items[in->place].labels;
    gathering g = {m->registers[in->x], m->registers[in->y], .machine = m};
    *grouped = labels && !m->keeps_labels && pb_is_small(g.low | g.high) &&
               pb_small_of(g.high) - pb_small_of(g.low) >= FEWEST_LABELS - 1;
    bool ok = true;
    for (size_t i = 0; ok && *grouped && i < pb_list_count(m->program, labels); i++)
        ok = gather(&g, m->registers[pb_list_items(m->program, labels)[i]]);
    *grouped &= !g.is_opaque;
    ok = ok && (!*grouped || list(outcomes, &g));
    pb_free(g.held.items, m->calc.heap.ctx);
    return ok;
}
