#include "endless/endless.h"

#include <float.h>
#include <math.h>

#include "endless/exact.h"
#include "endless/narrow.h"
#include "endless/sweep.h"
#include "model/analysis/flow.h"
#include "model/run/survey.h"
#include "number/residue.h"

enum {
    /* Of the work limit, for the searches for classes: before any enclosure, and after. */
    QUICK_SHARE = 5000,
    SLOW_SHARE = 50,
    SEARCH_FACTOR = 10,

    FLOAT_BITS = 44,
    PATIENCE = 4, /* a caller that asks for this many times the bits in reach is refused */
    SHOWN_DIGITS = 12,
};

typedef struct {
    uint64_t exact_work; /* that found its equations, or 0 */
    bool has_diverged, is_swept;
    pb_knowledge known;
} quantity;

struct pb_endless {
    const pb_run *run;
    pb_endless_options options;
    pb_keys questions; /* by quantity */
    PB_VECTOR(quantity) quantities;

    pb_exact_search search;
    size_t most_classes;
    pb_narrower narrower;
    pb_pool_sweep sweep;
    bool has_swept, has_enclosed, has_bounded_mean, errors_are_excluded;
    pb_context *ctx;
};

const char *pb_endless_obstacle(const pb_program *program)
{
    for (size_t i = 0; i < program->code.count; i++)
        if (pb_is_decision(program->code.items[i].operation))
            return "the best decisions are found only among finitely many";
    for (size_t i = 0; i < program->queries.count; i++)
        if (program->queries.items[i].kind != PB_ASK_STATISTIC)
            return "`support`, `quantile` and the length of a list that varies need them all";
    return NULL;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_endless *e = self;
    for (size_t i = 0; i < e->quantities.count; i++)
        arb_clear(e->quantities.items[i].known.ball);
    pb_exact_search_clear(&e->search);
    pb_narrower_clear(&e->narrower);
    pb_pool_sweep_clear(&e->sweep);
    pb_keys_clear(&e->questions, ctx);
    PB_FREE_EACH(ctx, e->quantities.items, e);
}

pb_endless *pb_endless_new(const pb_run *run, pb_endless_options options, pb_context *ctx)
{
    pb_endless *e = PB_NEW(pb_endless, 1, ctx);
    if (!e)
        return NULL;
    *e = (pb_endless){run, options, .ctx = ctx};
    pb_exact_search_init(&e->search, run, options.passenger, ctx);
    pb_pool_sweep_init(&e->sweep, run, options.limits, ctx);
    if (pb_narrower_init(&e->narrower, run, options.limits, ctx) && !pb_failed(ctx))
        return e;
    destroy(e, ctx);
    return NULL;
}

static bool match(size_t *number, void *self, const pb_query_description *query, pb_context *ctx)
{
    pb_endless *e = self;
    uint32_t found;
    /* A question may hold the value of an earlier one, which this source then has to compute. */
    pb_bytes packed = {0};
    bool ok = pb_question_pack(&packed, e->run, query) && PB_RESERVE(e->quantities, 1, ctx);
    pb_key key = {packed.items, packed.count};
    ok = ok && pb_keys_intern(&found, &e->questions, key, pb_key_hash(key), ctx);
    pb_free(packed.items, ctx);
    if (!ok)
        return false;
    *number = found;
    if (found == e->quantities.count) {
        quantity *q = &e->quantities.items[e->quantities.count++];
        *q = (quantity){0};
        arb_init(q->known.ball);
        arb_indeterminate(q->known.ball);
    }
    return true;
}

static pb_open_question question_of(const pb_endless *e, size_t number)
{
    return pb_question_unpack(e->run->program, pb_keys_get(&e->questions, number));
}

/* Leaves the equations in the search if `is_found`. */
static bool seek_equations(bool *is_found, pb_endless *e, size_t number, uint64_t share)
{
    quantity *q = &e->quantities.items[number];
    pb_open_question question = question_of(e, number);
    /* Classes that carry a passenger are not searched for, so one attempt settles it. */
    uint64_t most = e->options.limits.work / (q->exact_work || e->options.passenger ? 1 : share);
    uint64_t work = e->options.passenger
                        ? most
                        : PB_MAX(e->options.limits.work / QUICK_SHARE, PB_MAX(q->exact_work, 1));
    for (*is_found = false; !*is_found && !q->has_diverged && work <= most; work *= SEARCH_FACTOR) {
        if (!pb_exact_search_try(is_found, &e->search, &question, work))
            return false;
        q->exact_work = *is_found ? work : q->exact_work;
        q->has_diverged = !*is_found && e->search.has_diverged;
        if (work > most / SEARCH_FACTOR)
            break;
    }
    e->most_classes = PB_MAX(e->most_classes, *is_found ? e->search.locations : 0);
    return true;
}

static bool solve(void *value, pb_endless *e, size_t number, pb_arithmetic *a)
{
    pb_open_question question = question_of(e, number);
    return pb_moments_solve(value, &e->search.equations, &question, a);
}

static void note_unbounded(pb_text *out, const pb_program *program, pb_register reg)
{
    const pb_script *script = pb_model_script(program);
    pb_span span = pb_keeping_span(program, reg);
    pb_text note = pb_text_empty(out->ctx);
    pb_describe_register(&note, program, reg);
    pb_text_format(&note, " takes endlessly many values, and line %zu keeps it in the state",
                   pb_script_line(script, span));
    pb_text_add(out, "\n");
    pb_script_annotate(out, script, span, "note", pb_text_string(&note));
    pb_text_clear(&note);
}

/* Rounded outwards. */
static void write_end(pb_text *out, const arb_t ball, bool is_upper, bool is_probability)
{
    char digits[SHOWN_DIGITS + 32];
    mpfr_t low, high;
    mpfr_inits2((mpfr_prec_t)8 * SHOWN_DIGITS, low, high, NULL);
    arb_get_interval_mpfr(low, high, ball);
    mpfr_ptr end = is_upper ? high : low;
    if (is_probability && (!mpfr_number_p(end) || mpfr_sgn(end) < 0 || mpfr_cmp_ui(end, 1) > 0))
        mpfr_set_ui(end, is_upper, MPFR_RNDN);
    mpfr_snprintf(digits, sizeof digits, "%.*R*g", SHOWN_DIGITS, is_upper ? MPFR_RNDU : MPFR_RNDD,
                  end);
    pb_text_add(out, digits);
    mpfr_clears(low, high, NULL);
}

static void write_knowledge(pb_text *out, const pb_endless *e, const quantity *q,
                            pb_statistic statistic)
{
    const pb_knowledge *known = &q->known;
    if (known->obstacle) {
        pb_text_format(
            out, "no finite %s can be proved: ", statistic == PB_VARIANCE ? "variance" : "mean");
        pb_text_add(out, q->has_diverged
                             ? "its series does not converge absolutely, or not term by term"
                             : known->obstacle);
        if (known->culprit && !q->has_diverged) {
            pb_text_add(out, ", through ");
            pb_describe_register(out, e->run->program, known->culprit);
        }
        return;
    }
    if (!known->bits) {
        pb_text_add(out,
                    "only an enclosure can answer this, and that gives no fraction or residue; "
                    "--as decimal gives its digits");
        return;
    }
    if (arb_is_finite(known->ball) || statistic == PB_PROBABILITY) {
        pb_text_add(out, "this is only known to lie between ");
        write_end(out, known->ball, false, statistic == PB_PROBABILITY);
        pb_text_add(out, " and ");
        write_end(out, known->ball, true, statistic == PB_PROBABILITY);
    } else {
        pb_text_add(out, "too few of the runs that this counts are known");
    }
    if (!q->is_swept)
        pb_text_format(out, ", from the %zu likeliest states", e->narrower.bracket.prefix.explored);
    if (known->stuck_at && e->narrower.limit)
        pb_text_format(out, " (%s allows more)", e->narrower.limit);
}

static bool refuse(pb_endless *e, size_t number)
{
    const pb_program *program = e->run->program;
    const quantity *q = &e->quantities.items[number];
    pb_open_question question = question_of(e, number);
    pb_text note = pb_text_empty(e->ctx), text = pb_text_empty(e->ctx);
    write_knowledge(&note, e, q, question.statistic);
    pb_text_add(&text,
                e->options.unbounded ? "the states never run out\n" : "the states are too many\n");
    pb_script_annotate(&text, pb_model_script(program), pb_model_span(program, question.code->ask),
                       "note", pb_text_string(&note));
    if (e->options.unbounded)
        note_unbounded(&text, program, e->options.unbounded);
    if (pb_model_cases(program) != PB_ONE_CASE)
        pb_text_format(&text, "\n  in case %zu", e->run->number);
    pb_record_failure(e->ctx, PB_LIMIT_STATES, "%s", pb_text_string(&text));
    pb_text_clear(&note);
    pb_text_clear(&text);
    return false;
}

/* The first assertion that a run may meet after a draw, or 0. */
static uint32_t find_assertion(const pb_program *program, pb_context *ctx)
{
    bool *is_late = pb_find_late_instructions(program, ctx);
    uint32_t found = 0;
    for (size_t at = is_late ? program->code.count : 0; at-- > 0;) {
        const pb_instruction *in = &program->code.items[at];
        if (is_late[at] && in->operation == PB_OP_CHECK && in->detail == PB_CHECK_ASSERTION)
            found = (uint32_t)at;
    }
    pb_free(is_late, ctx);
    return found;
}

/* An enclosure leaves runs out, and an error in one of those would leave the model without answers.
 */
static bool exclude_errors(pb_endless *e)
{
    const pb_program *program = e->run->program;
    uint32_t assertion = e->errors_are_excluded ? 0 : find_assertion(program, e->ctx);
    if (e->errors_are_excluded || (e->options.unbounded && !assertion))
        return e->errors_are_excluded = !pb_failed(e->ctx);
    if (!pb_remainder_excludes_errors(&e->errors_are_excluded, &e->narrower.bracket.remainder,
                                      !e->options.unbounded))
        return false;
    if (!e->errors_are_excluded)
        pb_script_report(e->ctx, PB_LIMIT_STATES, pb_model_script(program),
                         pb_model_span(program, assertion),
                         "the states never run out, and the assertions cannot be proved for all");
    return e->errors_are_excluded;
}

static bool narrow(pb_endless *e, size_t number, slong bits)
{
    quantity *q = &e->quantities.items[number];
    pb_knowledge *known = &q->known;
    pb_open_question question = question_of(e, number);
    bool is_swept;
    if ((!e->options.unbounded && !exclude_errors(e)) ||
        !pb_pool_sweep_enclose(&is_swept, known->ball, &e->sweep, &question, bits, false))
        return false;
    if (is_swept || q->is_swept) {
        *(is_swept ? &known->bits : &known->stuck_at) = bits;
        return e->has_swept = q->is_swept = true;
    }
    if (!pb_narrow(known, &e->narrower, &question, bits))
        return false;
    e->has_enclosed |= known->bits > 0;
    e->has_bounded_mean |= known->bits > 0 && question.statistic != PB_PROBABILITY;
    return true;
}

static bool enclose_exactly(arb_t ball, pb_endless *e, size_t number, slong bits)
{
    pb_arithmetic a = pb_enclosure_arithmetic(bits);
    pb_scalar_room value;
    pb_scalars_init(&value, 1, a.methods);
    bool ok = solve(&value, e, number, &a);
    if (ok)
        a.methods->enclose(ball, &value, &a);
    pb_scalars_clear(&value, 1, a.methods);
    pb_arithmetic_clear(&a, e->ctx);
    return ok;
}

/* An enclosure that has fallen short may still settle what the caller wants. */
static bool enclose(arb_t ball, pb_endless *e, size_t number, slong bits)
{
    const pb_knowledge *known = &e->quantities.items[number].known;
    bool is_found;
    if (e->options.is_only_exact)
        return seek_equations(&is_found, e, number, SLOW_SHARE) &&
               (is_found ? enclose_exactly(ball, e, number, bits) : refuse(e, number));
    if (!seek_equations(&is_found, e, number, QUICK_SHARE) ||
        (!is_found && !known->stuck_at && !known->obstacle && bits > known->bits &&
         !narrow(e, number, bits)) ||
        (!is_found && (known->obstacle || (known->stuck_at && bits > known->stuck_at)) &&
         !seek_equations(&is_found, e, number, SLOW_SHARE)))
        return false;
    if (is_found)
        return enclose_exactly(ball, e, number, bits);
    if (known->obstacle || (known->stuck_at && bits >= PATIENCE * known->stuck_at))
        return refuse(e, number);
    arb_set(ball, known->ball);
    return exclude_errors(e);
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    for (size_t i = 0; i < count && !pb_failed(ctx); i++)
        enclose(values + i, self, first + i, bits);
    return !pb_failed(ctx);
}

/* Where a mean does not exist, that is the better reason. */
static bool require_equations(pb_endless *e, size_t number)
{
    pb_knowledge *known = &e->quantities.items[number].known;
    pb_open_question question = question_of(e, number);
    bool is_found;
    if (!seek_equations(&is_found, e, number, QUICK_SHARE) ||
        (!is_found && !known->bits && !e->sweep.shape.size && !e->options.is_only_exact &&
         !pb_narrower_prepare(known, &e->narrower, &question)) ||
        (!is_found && !seek_equations(&is_found, e, number, SLOW_SHARE)))
        return false;
    return is_found || refuse(e, number);
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_endless *e = self;
    pb_arithmetic a = pb_fraction_arithmetic();
    /* The fraction is asked for last where enclosures fall short, and then those are to blame. */
    for (size_t i = first; i < first + count && !pb_failed(ctx); i++)
        if (e->quantities.items[i].known.stuck_at || e->quantities.items[i].known.obstacle)
            require_equations(e, i);
    for (size_t i = 0; i < count && !pb_failed(ctx); i++)
        if (require_equations(e, first + i))
            solve(values + i, e, first + i, &a);
    pb_arithmetic_clear(&a, ctx);
    return !pb_failed(ctx);
}

/* Without equations there is no modular run, and the caller turns to the fraction. */
static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    pb_arithmetic a = pb_residue_arithmetic(modulus);
    pb_scalar_room value;
    pb_scalars_init(&value, 1, a.methods);
    for (size_t i = 0; i < count && !pb_failed(ctx); i++) {
        bool is_found;
        if (seek_equations(&is_found, self, first + i, SLOW_SHARE) &&
            !(is_found && solve(&value, self, first + i, &a) &&
              pb_scalar_residue(values + i, &value, &a)))
            pb_refuse_zero_divisor(ctx);
    }
    pb_scalars_clear(&value, 1, a.methods);
    pb_arithmetic_clear(&a, ctx);
    return !pb_failed(ctx);
}

/* The engine's binary64 run on a prefix, with the remainder in its bound. */
static bool float_of_prefix(pb_float *value, pb_endless *e, size_t number)
{
    pb_knowledge *known = &e->quantities.items[number].known;
    pb_open_question question = question_of(e, number);
    if (!narrow(e, number, FLOAT_BITS) || (known->obstacle && !refuse(e, number)) ||
        !exclude_errors(e))
        return false;
    arb_t ball;
    mag_t bound;
    arb_init(ball);
    mag_init(bound);
    e->narrower.bracket.uses_floats = true;
    arb_indeterminate(ball);
    bool is_swept,
        ok = e->quantities.items[number].is_swept
                 ? pb_pool_sweep_enclose(&is_swept, ball, &e->sweep, &question, FLOAT_BITS, true)
                 : pb_bracket_enclose(ball, bound, &e->narrower.bracket, &question,
                                      (slong)2 * FLOAT_BITS);
    e->narrower.bracket.uses_floats = false;
    arb_set_round(ball, ball, DBL_MANT_DIG);
    *value = (pb_float){arf_get_d(arb_midref(ball), ARF_RND_NEAR),
                        nextafter(mag_get_d(arb_radref(ball)), INFINITY), false};
    arb_clear(ball);
    mag_clear(bound);
    return ok;
}

static bool floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_arithmetic a = pb_binary64_arithmetic();
    for (size_t i = 0; i < count && !pb_failed(ctx); i++) {
        bool is_found;
        if (!seek_equations(&is_found, self, first + i, SLOW_SHARE))
            break;
        if (is_found)
            solve(values + i, self, first + i, &a);
        else
            float_of_prefix(values + i, self, first + i);
    }
    pb_arithmetic_clear(&a, ctx);
    return !pb_failed(ctx);
}

pb_source pb_endless_source(pb_endless *e)
{
    static const pb_source_methods methods = {.exact = exact,
                                              .residues = residues,
                                              .enclosures = enclosures,
                                              .floats = floats,
                                              .destroy = destroy};
    return (pb_source){&methods, e};
}

pb_asker pb_endless_asker(pb_endless *e)
{
    return (pb_asker){.match = match, .self = e};
}

bool pb_endless_look_ahead(bool *may_never_end, pb_endless *e)
{
    bool ok = pb_exact_search_look_ahead(&e->search, e->options.limits.work / QUICK_SHARE);
    *may_never_end = e->search.may_never_end;
    return ok;
}

bool pb_endless_has_answered(const pb_endless *e)
{
    return e->most_classes || e->has_swept || e->has_enclosed;
}

void pb_endless_describe(pb_text *out, const pb_endless *e)
{
    if (e->most_classes)
        pb_text_format(out, "exact: caps, remainders and moments, on %zu class%s of states\n",
                       e->most_classes, e->most_classes == 1 ? "" : "es");
    if (e->has_swept)
        pb_text_add(out, "enclosures: a pool of equal dice, face by face\n");
    if (e->has_enclosed)
        pb_text_format(out, "enclosures: the engine on the %zu likeliest states\n",
                       e->narrower.bracket.prefix.explored);
    if (e->has_bounded_mean)
        pb_text_add(out, "the rest of a mean: a drift towards the end, and polynomial growth\n");
    if (e->narrower.has_barriers)
        pb_text_add(out, "the rest of a probability: a drift away from the endings in doubt\n");
}
