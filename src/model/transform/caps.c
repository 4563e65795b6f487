/* Sound for a web of counts that only rise, and are only compared with steady numbers below the
 * cap: min(count, cap) then gives every comparison the same result, now and later. */
#include "model/analysis/flow.h"
#include "model/analysis/webs.h"
#include "model/transform/rewrites.h"

/* Beyond this a sweep is quicker than the powers of a capped chain. */
enum { LARGEST_CAP = 64 };
/* A capped chain is stored, so it beats a sweep only with so many times fewer values. */
enum { LEAST_GAIN = 256 };

static bool has_dimensions(const pb_webs *w, pb_register reg, int count)
{
    if (reg < 0)
        return !count && !pb_is_array(w->program->constants.items[-reg - 1]);
    pb_dimensions dimensions = w->program->registers.items[reg].dimensions;
    return dimensions.exact && dimensions.count == count;
}

static bool is_steady_integer(const pb_webs *w, pb_register reg, const pb_machine *prelude)
{
    return pb_is_steady(w, reg) && pb_is_small(prelude->registers[reg]);
}

static bool is_natural(const pb_webs *w, pb_register reg, const pb_machine *prelude)
{
    if (pb_is_steady(w, reg))
        return is_steady_integer(w, reg, prelude) && prelude->registers[reg] >= 0;
    const pb_instruction *in = pb_only_writer(w, reg);
    if (!in || w->program->registers.items[reg].symbol)
        return false;
    if (in->operation == PB_OP_UNIFORM)
        return in->detail == PB_UNIFORM_ALONE && pb_is_steady(w, in->x) &&
               is_natural(w, in->x, prelude);
    return in->operation == PB_OP_CHANCE || in->operation == PB_OP_COMPARE ||
           in->operation == PB_OP_CONTAINS || in->operation == PB_OP_DICE ||
           in->operation == PB_OP_BINOMIAL || in->operation == PB_OP_HYPERGEOMETRIC;
}

/* The slot of the count to which the instruction adds, or 0. */
static unsigned raised_slot(const pb_webs *w, const pb_instruction *in, const pb_machine *prelude)
{
    if (in->operation == PB_OP_UNIFORM && in->detail == PB_UNIFORM_ADDED)
        return pb_is_steady(w, in->x) && is_natural(w, in->x, prelude) ? PB_SLOT_LIST : 0;
    if (in->operation != PB_OP_ADD)
        return 0;
    return is_natural(w, in->y, prelude)   ? PB_SLOT_X
           : is_natural(w, in->x, prelude) ? PB_SLOT_Y
                                           : 0;
}

/* The slot that the instruction compares with a steady integer in the other, or 0. */
static unsigned compared_slot(const pb_webs *w, const pb_instruction *in, const pb_machine *prelude)
{
    if (in->operation != PB_OP_COMPARE && in->operation != PB_OP_JUMP_COMPARE &&
        in->operation != PB_OP_CONTAINS)
        return 0;
    return is_steady_integer(w, in->y, prelude)   ? PB_SLOT_X
           : is_steady_integer(w, in->x, prelude) ? PB_SLOT_Y
                                                  : 0;
}

/* Lists are ordered by their first difference, which a cap may hide. */
static pb_web_use use_of_count(const pb_webs *w, const pb_instruction *in,
                               const pb_machine *prelude)
{
    pb_operation operation = in->operation;
    bool folds = operation == PB_OP_FOLD && in->detail > PB_FOLD_PRODUCT;
    if (raised_slot(w, in, prelude))
        return (pb_web_use){.joined = PB_SLOT_OUT | raised_slot(w, in, prelude)};
    if (compared_slot(w, in, prelude))
        return (pb_web_use){.free = compared_slot(w, in, prelude)};
    if (operation == PB_OP_JUMP_IF || operation == PB_OP_JUMP_UNLESS ||
        (folds && in->detail > PB_FOLD_MAX))
        return (pb_web_use){.free = PB_SLOT_X};
    if ((operation == PB_OP_MINIMUM || operation == PB_OP_MAXIMUM) && has_dimensions(w, in->y, 0))
        return (pb_web_use){.joined = PB_SLOT_OUT | PB_SLOT_X | PB_SLOT_Y};
    if ((folds || operation == PB_OP_SORT) && has_dimensions(w, in->x, 1))
        return (pb_web_use){.joined = PB_SLOT_OUT | PB_SLOT_X};
    return pb_plain_web_use(in);
}

/* A count may start from any number. */
static pb_web_use use_of(const pb_webs *w, const pb_instruction *in, const void *prelude)
{
    pb_web_use use = use_of_count(w, in, prelude);
    use.free |= pb_has_trait(in->operation, PB_UPDATES) ? 0 : PB_SLOT_OUT;
    return use;
}

/* The cap of each web, by its root. It is 0 for one that is never compared. */
static void find_web_caps(int64_t *caps, const pb_webs *w, const pb_machine *prelude)
{
    for (size_t at = 0; at < w->program->code.count; at++) {
        const pb_instruction *in = &w->program->code.items[at];
        unsigned slot = w->counts[at] ? compared_slot(w, in, prelude) : 0;
        pb_register root = slot ? pb_web_root(w, slot == PB_SLOT_X ? in->x : in->y) : 0;
        if (root)
            caps[root] = PB_MAX(
                caps[root], pb_small_of(prelude->registers[slot == PB_SLOT_X ? in->y : in->x]) + 1);
    }
}

bool pb_find_caps(uint32_t *caps, pb_findings *blocked, const bool *late, const pb_machine *prelude,
                  pb_context *ctx)
{
    const pb_program *program = prelude->program;
    int64_t *of_web = PB_NEW(int64_t, program->registers.count, ctx);
    pb_webs w = {0};
    bool ok = of_web && pb_find_webs(&w, program, late, use_of, prelude, ctx);
    if (ok)
        find_web_caps(of_web, &w, prelude);
    for (uint32_t at = program->end, loop_top = at; ok && at-- > 0;) {
        const pb_instruction *in = &program->code.items[at];
        loop_top = pb_jumps_back(in, at) ? PB_MIN(loop_top, in->jump) : loop_top;
        int64_t cap = of_web[pb_web_root(&w, in->out)];
        if (!w.counts[at] || !raised_slot(&w, in, prelude) || cap > LARGEST_CAP)
            continue;
        const pb_instruction *spoiler = pb_only_spoiler(&w, in->out);
        if (pb_web_of(&w, in->out))
            caps[at] = (uint32_t)PB_MAX(cap, 1);
        else if (cap && spoiler && loop_top <= at)
            pb_note_finding(blocked, PB_REDUCTION_CAP, program->origins.items[at],
                            program->origins.items[spoiler - program->code.items]);
    }
    pb_webs_clear(&w, ctx);
    pb_free(of_web, ctx);
    return ok;
}

static bool has_cap(const pb_instruction *in)
{
    return in->jump && !pb_has_trait(in->operation, PB_JUMPS);
}

/* Whether anything but a raise reads the count, and so may keep it low. */
static bool is_watched(const pb_program *program, uint32_t edge, pb_register count)
{
    for (uint32_t at = program->code.items[edge].jump; at <= edge; at++) {
        const pb_instruction *in = &program->code.items[at];
        if (!(has_cap(in) && in->out == count) && pb_reads_register(program, in, count))
            return true;
    }
    return false;
}

/* How often the raise may run with nothing to hold it back. */
static double free_turns(pb_variant *v, uint32_t raise)
{
    const pb_program *program = &v->program;
    double turns = 1;
    for (uint32_t edge = raise; edge < pb_variant_here(v); edge++)
        if (pb_jumps_back(&program->code.items[edge], raise) &&
            !is_watched(program, edge, program->code.items[raise].out))
            turns *= PB_MAX(pb_known_turns(v, edge), 1);
    return turns;
}

bool pb_cap_counts(pb_variant *v)
{
    for (uint32_t at = 0; at < pb_variant_here(v); at++) {
        const pb_instruction *in = &v->program.code.items[at];
        v->caps_long_count |= has_cap(in) && free_turns(v, at) >= LEAST_GAIN * (double)in->jump;
    }
    pb_edit edit = pb_edit_begin(v);
    for (const pb_instruction *in; (in = pb_edit_next(&edit));) {
        pb_edit_put(&edit, *in);
        if (!has_cap(in))
            continue;
        pb_note_finding(&v->findings, PB_REDUCTION_CAP, edit.origins[edit.at], NULL);
        pb_edit_put(&edit, (pb_instruction){PB_OP_MINIMUM, .out = in->out, in->out,
                                            pb_variant_constant(v, pb_small(in->jump))});
    }
    return pb_edit_end(&edit);
}
