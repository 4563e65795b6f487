/* The queries that an engine has been asked. */
#ifndef PB_ENGINE_QUESTIONS_H
#define PB_ENGINE_QUESTIONS_H

#include "engine/game/game.h"

enum { PB_UNGROUPED = 0 };

typedef struct {
    pb_query query;
    size_t group;  /* 1 more than the index of its example, if the query needs lanes of its own */
    pb_game *game; /* with decisions */
} pb_question;

/* All zeros is an empty list. A question never moves. */
typedef struct {
    PB_VECTOR(pb_question *) list;
    /* Queries with equal factors share a pass, which follows a variance if they have one. */
    PB_VECTOR(const pb_query *) examples;
    pb_arena arena;
} pb_questions;

/* Copies the query, and makes its game if the chain has decisions. */
bool pb_questions_add(pb_questions *questions, const pb_query *query, const pb_chain *chain,
                      const pb_components *components, pb_context *ctx);
void pb_questions_clear(pb_questions *questions, pb_context *ctx);

#endif
