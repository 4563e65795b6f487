/* The chosen names get one cap, which is found by bisection; then each is let go if it can be. */
#include "judge/inputs/retreat.h"

#include "judge/inputs/style.h"

enum {
    MOST_NAMES = 12,
    MOST_TESTS = 40,
    /* For one input, so that the whole search takes about as long as the input that failed. */
    QUICK_STATES = 500000,
    QUICK_WORK = 200000000,
    LOW_RUNG = 4, /* a cap up to this one suggests that other names are to blame */
};

static const ulong FIRST_RUNGS[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50};

typedef struct {
    uint32_t channel;
    fmpz low, high;
} name;

typedef struct {
    const pb_problem *problem;
    const pb_generator_options *generating;
    const pb_input_space *space;
    const pb_suite_options *suite;
    bool is_quick;
    name names[MOST_NAMES];
    size_t count;
    int top_rung; /* the first that narrows nothing */
    pb_context *ctx;
} retreat;

/* Which names are capped, and where. A rung of -1 is none that works. */
typedef struct {
    unsigned names;
    int rung;
} proposal;

/* After the first, 100, 200, 500, 1000... */
static void find_cap(fmpz_t cap, int rung)
{
    int beyond = rung - (int)PB_COUNT(FIRST_RUNGS);
    fmpz_set_ui(cap, beyond < 0 ? FIRST_RUNGS[rung] : 10);
    if (beyond < 0)
        return;
    fmpz_pow_ui(cap, cap, 2 + (ulong)beyond / 3);
    fmpz_mul_ui(cap, cap, (ulong[]){1, 2, 5}[beyond % 3]);
}

static void add_integer(pb_text *out, const fmpz_t value)
{
    pb_form form;
    pb_form_init(&form);
    pb_write_exact(out, &(fmpq){*value, 1}, &form, out->ctx);
    pb_form_clear(&form);
}

/* Leaves the text empty if the cap does not narrow the name. */
static void write_set(pb_text *out, const retreat *r, const name *n, int rung)
{
    fmpz low = 0, high = 0;
    find_cap(&high, rung);
    fmpz_neg(&low, &high);
    pb_style_clamp(&low, &n->low, &n->high);
    pb_style_clamp(&high, &n->low, &n->high);
    if (!fmpz_equal(&low, &n->low) || !fmpz_equal(&high, &n->high)) {
        pb_narrowing_add_name(out, r->space->program, n->channel / 2);
        pb_text_add(out, "=");
        add_integer(out, &low);
        pb_text_add(out, "..");
        add_integer(out, &high);
    }
    fmpz_clear(&low);
    fmpz_clear(&high);
}

static bool matters(const pb_candidate *candidate)
{
    pb_design design = candidate->sample->design;
    return pb_design_is_essential(design) || design.kind == PB_DESIGN_MINIMUM ||
           (design.kind == PB_DESIGN_MANY_CASES && design.variant == PB_CASES_TINY);
}

static bool try_input(void *data, pb_candidate *candidate, pb_context *side)
{
    const retreat *r = data;
    return !matters(candidate) || r->suite->job(r->suite->data, candidate, side);
}

static bool refuse(void *data, const pb_candidate *candidate, const pb_context *side,
                   pb_context *ctx)
{
    (void)data, (void)ctx;
    pb_design design = candidate->sample->design;
    return !pb_is_limit(side->failure) ||
           (design.kind == PB_DESIGN_MANY_CASES && !pb_design_is_essential(design));
}

/* PB_NO_FAILURE if the suite can be made, and PB_BAD_CALL if the ranges leave no valid input. */
static pb_failure try_sets(retreat *r, const char *const *sets, size_t count)
{
    pb_context side;
    pb_context_init_within(&side, r->ctx, UINT64_MAX, UINT64_MAX);
    pb_generator_options options = {.seed = r->generating->seed,
                                    .count = PB_MIN(r->generating->count, MOST_TESTS),
                                    .narrowings = sets,
                                    .narrowing_count = count};
    pb_suite_options suite = {.shards = 1,
                              .states =
                                  PB_MIN(r->suite->states, r->is_quick ? QUICK_STATES : UINT64_MAX),
                              .work = PB_MIN(r->suite->work, r->is_quick ? QUICK_WORK : UINT64_MAX),
                              .essential_factor = r->is_quick ? 0 : r->suite->essential_factor,
                              .job = try_input,
                              .on_refusal = refuse,
                              .data = r};
    pb_generator *generator = pb_generator_new(r->problem, &options, &side);
    size_t found;
    if (generator)
        pb_suite_generate(&found, generator, &suite, &side);
    pb_generator_free(generator, &side);
    pb_failure failure = side.failure;
    pb_context_clear(&side);
    return failure;
}

static pb_failure try_proposal(retreat *r, proposal p)
{
    size_t count = r->generating->narrowing_count;
    const char **sets = PB_NEW(const char *, count + MOST_NAMES, r->ctx);
    if (!sets || !pb_spend(r->ctx, 0)) {
        pb_free(sets, r->ctx);
        return PB_CANCELLED;
    }
    for (size_t i = 0; i < count; i++)
        sets[i] = r->generating->narrowings[i];
    pb_text texts[MOST_NAMES];
    for (size_t i = 0; i < r->count; i++) {
        texts[i] = pb_text_empty(r->ctx);
        if (p.names >> i & 1)
            write_set(&texts[i], r, &r->names[i], p.rung);
        if (texts[i].length)
            sets[count++] = texts[i].bytes;
    }
    pb_failure failure =
        count > r->generating->narrowing_count ? try_sets(r, sets, count) : PB_LIMIT_WORK;
    for (size_t i = 0; i < r->count; i++)
        pb_text_clear(&texts[i]);
    pb_free(sets, r->ctx);
    return failure;
}

static proposal find_rung(retreat *r, unsigned names)
{
    proposal best = {names, -1};
    for (int low = 0, high = r->top_rung; names && low < high;) {
        int rung = low + (high - low) / 2;
        pb_failure failure = try_proposal(r, (proposal){names, rung});
        if (!failure)
            best.rung = rung;
        if (!failure || failure == PB_BAD_CALL)
            low = rung + 1;
        else
            high = rung;
    }
    return best;
}

static proposal propose(retreat *r)
{
    unsigned sizes = 0, all = (1U << r->count) - 1;
    for (size_t i = 0; i < r->count; i++)
        sizes |= (unsigned)r->space->outline.channels[r->names[i].channel].is_size << i;
    proposal best = find_rung(r, sizes);
    if (best.rung <= LOW_RUNG && sizes != all) {
        proposal other = find_rung(r, all);
        best = other.rung > best.rung ? other : best;
    }
    /* Caps on all may leave no values that meet a requirement. */
    for (size_t i = 0; best.rung < 0 && r->count > 1 && i < r->count; i++)
        best = find_rung(r, 1U << i);
    for (size_t i = r->count; best.rung >= 0 && i-- > 0;) {
        proposal looser = {best.names & ~(1U << i), best.rung};
        if (looser.names != best.names && !try_proposal(r, looser))
            best = looser;
    }
    return best;
}

/* What follows another name is narrowed with it. */
static void list_names(retreat *r, pb_deducer *deducer)
{
    fmpz cap = 0;
    for (uint32_t i = 0; i < r->space->outline.channel_count && r->count < MOST_NAMES; i++) {
        const pb_outline_channel *channel = &r->space->outline.channels[i];
        name *n = &r->names[r->count];
        if (!channel->is_integer || (channel->counter != PB_NO_CHANNEL && !channel->is_size) ||
            !pb_deducer_range(&n->low, &n->high, deducer, i))
            continue;
        n->channel = i;
        r->count++;
        for (find_cap(&cap, r->top_rung);
             fmpz_cmpabs(&cap, &n->low) < 0 || fmpz_cmpabs(&cap, &n->high) < 0;)
            find_cap(&cap, ++r->top_rung);
    }
    fmpz_clear(&cap);
}

bool pb_find_retreat(pb_text *sets, const pb_problem *problem,
                     const pb_generator_options *generating, const pb_suite_options *suite,
                     pb_context *ctx)
{
    pb_generator *generator = pb_generator_new(problem, generating, ctx);
    if (!generator)
        return false;
    retreat r = {problem, generating, pb_generator_space(generator), suite, true, .ctx = ctx};
    pb_deducer *deducer = pb_deducer_new(&r.space->outline, r.space->domains, ctx);
    if (deducer)
        list_names(&r, deducer);
    pb_deducer_free(deducer, ctx);
    proposal best = propose(&r);
    if (best.rung < 0) {
        r.is_quick = false;
        best = (proposal){(1U << r.count) - 1, 0};
        best.rung = try_proposal(&r, best) ? -1 : 0;
    }
    for (size_t i = 0; i < MOST_NAMES; i++) {
        pb_text set = pb_text_empty(ctx);
        if (best.rung >= 0 && best.names >> i & 1)
            write_set(&set, &r, &r.names[i], best.rung);
        if (set.length)
            pb_text_format(sets, " --set %s", set.bytes);
        pb_text_clear(&set);
        fmpz_clear(&r.names[i].low);
        fmpz_clear(&r.names[i].high);
    }
    pb_generator_free(generator, ctx);
    return !pb_failed(ctx);
}
