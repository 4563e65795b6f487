/* Sends each question to the forward pass or, with decisions, to its game. */
#include "engine/engine.h"

#include "engine/induced.h"
#include "engine/runs.h"

struct pb_engine {
    pb_layout layout;
    pb_questions questions;
    pb_runs runs;
};

pb_engine *pb_engine_new(const pb_chain *chain, pb_context *ctx)
{
    pb_engine *engine = PB_NEW(pb_engine, 1, ctx);
    if (!engine)
        return NULL;
    engine->runs.layout = &engine->layout;
    engine->runs.questions = &engine->questions;
    if (pb_layout_init(&engine->layout, chain, ctx))
        return engine;
    pb_engine_free(engine, ctx);
    return NULL;
}

void pb_engine_free(pb_engine *engine, pb_context *ctx)
{
    if (!engine)
        return;
    pb_runs_clear(&engine->runs, ctx);
    pb_questions_clear(&engine->questions, ctx);
    pb_layout_clear(&engine->layout, ctx);
    pb_free(engine, ctx);
}

const pb_structure *pb_engine_structure(const pb_engine *engine)
{
    return &engine->layout.structure;
}

pb_layout *pb_engine_layout(pb_engine *engine)
{
    return &engine->layout;
}

const pb_questions *pb_engine_questions(const pb_engine *engine)
{
    return &engine->questions;
}

static bool has_decisions(const pb_engine *engine)
{
    return engine->layout.chain->has_decisions;
}

static bool check_has_value(const pb_engine *engine, const pb_query *query, pb_context *ctx)
{
    const pb_structure *structure = &engine->layout.structure;
    if (structure->always_discarded)
        return PB_FAIL(ctx, PB_NO_ANSWER,
                       "every run is discarded: the observations have probability 0");
    if (has_decisions(engine) && (query->goal == PB_GOAL_NONE || query->statistic == PB_VARIANCE))
        return PB_FAIL(ctx, PB_NO_ANSWER,
                       "a process with decisions has only a best or worst probability or "
                       "expectation: use max_prob, min_prob, max_expect or min_expect");
    if (!has_decisions(engine) && structure->may_never_end && query->statistic != PB_PROBABILITY)
        return PB_FAIL(ctx, PB_NO_ANSWER, PB_UNENDING_REFUSAL);
    return true;
}

bool pb_engine_ask(pb_engine *engine, const pb_query *query, pb_context *ctx)
{
    return check_has_value(engine, query, ctx) &&
           pb_questions_add(&engine->questions, query, engine->layout.chain,
                            &engine->layout.components, ctx);
}

size_t pb_engine_query_count(const pb_engine *engine)
{
    return engine->questions.list.count;
}

const pb_query *pb_engine_query(const pb_engine *engine, size_t quantity)
{
    return &engine->questions.list.items[quantity]->query;
}

static pb_game *game_of(const pb_engine *engine, size_t quantity)
{
    return engine->questions.list.items[quantity]->game;
}

/* The engine of the chain that optimal play leaves, with the question as its only one. */
typedef struct {
    pb_induced induced;
    pb_engine *engine;
} replay;

/* It must be finished even if this fails. */
static bool start_replay(replay *play, const pb_engine *engine, size_t quantity, pb_context *ctx)
{
    const pb_question *question = engine->questions.list.items[quantity];
    const uint32_t *strategy = pb_game_strategy(question->game, ctx);
    *play = (replay){0};
    if (!strategy ||
        !pb_induced_init(&play->induced, engine->layout.chain, &question->query, strategy, ctx))
        return false;
    play->engine = pb_engine_new(&play->induced.chain, ctx);
    return play->engine && pb_engine_ask(play->engine, &play->induced.query, ctx);
}

static void finish_replay(replay *play, pb_engine *engine, pb_context *ctx)
{
    bool *used = engine->runs.used;
    used[PB_METHOD_EXACT_GAME] = used[PB_METHOD_STRATEGY] = true;
    for (size_t method = 0; play->engine && method < PB_METHODS; method++)
        used[method] |= play->engine->runs.used[method];
    pb_engine_free(play->engine, ctx);
    pb_induced_clear(&play->induced, ctx);
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_engine *engine = self;
    if (!has_decisions(engine))
        return pb_runs_exact(values, &engine->runs, first, count, ctx);
    engine->runs.used[PB_METHOD_EXACT_GAME] = true;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_game_exact(values + i, game_of(engine, first + i), ctx);
    return ok;
}

static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    pb_engine *engine = self;
    if (!has_decisions(engine))
        return pb_runs_residues(values, &engine->runs, first, count, modulus, ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        replay play;
        ok = start_replay(&play, engine, first + i, ctx) &&
             pb_runs_residues(values + i, &play.engine->runs, 0, 1, modulus, ctx);
        finish_replay(&play, engine, ctx);
    }
    return ok;
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    pb_engine *engine = self;
    if (!has_decisions(engine))
        return pb_runs_enclosures(values, &engine->runs, first, count, bits, ctx);
    engine->runs.used[PB_METHOD_ENCLOSED_GAME] = true;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_game_enclose(values + i, game_of(engine, first + i), bits, ctx);
    return ok;
}

static bool floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_engine *engine = self;
    if (!has_decisions(engine))
        return pb_runs_floats(values, &engine->runs, first, count, ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        replay play;
        ok = start_replay(&play, engine, first + i, ctx) &&
             pb_runs_floats(values + i, &play.engine->runs, 0, 1, ctx);
        finish_replay(&play, engine, ctx);
    }
    return ok;
}

/* Every state is reachable and every weight positive, so every ending has some probability. */
static pb_shape shape(void *self, size_t quantity)
{
    const pb_engine *engine = self;
    if (has_decisions(engine))
        return pb_game_shape(game_of(engine, quantity));
    const pb_query *query = &engine->questions.list.items[quantity]->query;
    if (query->ending_count == 0 && query->factor_count == 0)
        return PB_EXACTLY_ZERO;
    if (query->statistic != PB_PROBABILITY)
        return PB_ANY_NUMBER;
    bool is_certain = query->ending_count == engine->layout.ending_count &&
                      !engine->layout.structure.may_never_end;
    return is_certain ? PB_EXACTLY_ONE : PB_BETWEEN_ZERO_AND_ONE;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_engine_free(self, ctx);
}

pb_source pb_engine_source(pb_engine *engine)
{
    static const pb_source_methods methods = {.exact = exact,
                                              .residues = residues,
                                              .enclosures = enclosures,
                                              .floats = floats,
                                              .shape = shape,
                                              .destroy = destroy};
    return (pb_source){&methods, engine};
}

void pb_engine_describe(pb_text *out, const pb_engine *engine)
{
    static const char *const words[PB_METHODS] = {
        [PB_METHOD_SCALE] = "fractions: a forward pass in integers over a common denominator",
        [PB_METHOD_INVERSE] = "fractions: small cycles by their inverses",
        [PB_METHOD_LIFTING] = "fractions: large cycles by sparse factoring and p-adic lifting",
        [PB_METHOD_WORD_RESIDUES] = "residues: a forward pass in machine words",
        [PB_METHOD_LONG_RESIDUES] = "residues: a forward pass in long integers",
        [PB_METHOD_WIDE] = "enclosures: a forward pass in 128-bit floats, with counted roundings",
        [PB_METHOD_MULTIPRECISION] =
            "enclosures: a forward pass in multiprecision floats, with counted roundings",
        [PB_METHOD_BINARY64] = "floats: a forward pass in binary64",
        [PB_METHOD_ELIMINATION] = "cycles: sparse elimination without subtraction",
        [PB_METHOD_VISITS] = "accumulators: expected visits times increments",
        [PB_METHOD_LANES] = "accumulators: moments carried along with the probability",
        [PB_METHOD_EXACT_GAME] = "decisions: an optimal strategy in exact arithmetic",
        [PB_METHOD_ENCLOSED_GAME] = "decisions: an enclosure of the optimal value",
        [PB_METHOD_STRATEGY] = "decisions: residues and floats evaluate the optimal strategy",
    };
    for (size_t method = 0; method < PB_METHODS; method++)
        if (engine->runs.used[method])
            pb_text_format(out, "%s\n", words[method]);
}
