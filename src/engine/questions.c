#include "engine/questions.h"

#include "engine/moments.h"

static void *copy_words(pb_arena *arena, const uint32_t *words, size_t count, pb_context *ctx)
{
    void *copy = pb_arena_allocate(arena, count * sizeof *words, ctx);
    if (copy && count > 0)
        memcpy(copy, words, count * sizeof *words);
    return copy;
}

static fmpq *copy_fractions(pb_arena *arena, const fmpq *fractions, size_t count, pb_context *ctx)
{
    fmpq *copy = pb_arena_allocate(arena, count * sizeof *copy, ctx);
    for (size_t i = 0; copy && i < count; i++)
        fmpq_set(copy + i, fractions + i);
    return copy;
}

static void clear_fractions(const fmpq *fractions, size_t count)
{
    for (size_t i = 0; fractions && i < count; i++)
        fmpq_clear((fmpq *)fractions + i);
}

static void clear_question(pb_question *question, pb_context *ctx)
{
    if (question->game)
        pb_game_free(question->game, ctx);
    clear_fractions(question->query.values, question->query.ending_count);
    clear_fractions(question->query.factors, question->query.factor_count);
}

static bool copy_query(pb_query *copy, pb_arena *arena, const pb_query *query, pb_context *ctx)
{
    *copy = *query;
    copy->endings = copy_words(arena, query->endings, query->ending_count, ctx);
    copy->values = copy_fractions(arena, query->values, query->ending_count, ctx);
    copy->cells = copy_words(arena, query->cells, query->factor_count, ctx);
    copy->factors = copy_fractions(arena, query->factors, query->factor_count, ctx);
    return copy->endings && copy->values && copy->cells && copy->factors;
}

static bool have_equal_factors(const pb_query *one, const pb_query *other)
{
    if (one->factor_count != other->factor_count)
        return false;
    for (size_t i = 0; i < one->factor_count; i++)
        if (one->cells[i] != other->cells[i] || !fmpq_equal(one->factors + i, other->factors + i))
            return false;
    return true;
}

/* Each group costs a pass, beside which this search is nothing. */
static bool join_group(pb_questions *questions, pb_question *question, pb_context *ctx)
{
    const pb_query *query = &question->query;
    for (size_t i = 0; i < questions->examples.count; i++) {
        const pb_query **example = questions->examples.items + i;
        if (have_equal_factors(*example, query)) {
            if (query->statistic == PB_VARIANCE && (*example)->statistic != PB_VARIANCE)
                *example = query;
            question->group = i + 1;
            return true;
        }
    }
    question->group = questions->examples.count + 1;
    return pb_spend(ctx, questions->examples.count) && PB_PUSH(questions->examples, query, ctx);
}

bool pb_questions_add(pb_questions *questions, const pb_query *query, const pb_chain *chain,
                      const pb_components *components, pb_context *ctx)
{
    pb_question *question = pb_arena_allocate(&questions->arena, sizeof *question, ctx);
    if (!question || !PB_RESERVE(questions->list, 1, ctx))
        return false;
    bool ok = copy_query(&question->query, &questions->arena, query, ctx);
    if (ok && chain->has_decisions) {
        question->game = pb_game_new(chain, components, &question->query, ctx);
        ok = question->game != NULL;
    } else if (ok && pb_needs_lanes(query, chain)) {
        ok = join_group(questions, question, ctx);
    }
    if (ok)
        questions->list.items[questions->list.count++] = question;
    else
        clear_question(question, ctx);
    return ok;
}

void pb_questions_clear(pb_questions *questions, pb_context *ctx)
{
    for (size_t i = 0; i < questions->list.count; i++)
        clear_question(questions->list.items[i], ctx);
    pb_free(questions->list.items, ctx);
    pb_free(questions->examples.items, ctx);
    pb_arena_clear(&questions->arena, ctx);
    *questions = (pb_questions){0};
}
