/* Answers queries about a chain, in every arithmetic. */
#ifndef PB_ENGINE_ENGINE_H
#define PB_ENGINE_ENGINE_H

#include "base/text.h"
#include "engine/layout.h"
#include "engine/questions.h"

typedef struct pb_engine pb_engine;

/* Borrows the chain. */
pb_engine *pb_engine_new(const pb_chain *chain, pb_context *ctx);
void pb_engine_free(pb_engine *engine, pb_context *ctx);

const pb_structure *pb_engine_structure(const pb_engine *engine);
pb_layout *pb_engine_layout(pb_engine *engine);
const pb_questions *pb_engine_questions(const pb_engine *engine);

/* Copies the query, which becomes the next quantity of the engine's source, counting from 0. Fails
 * with PB_NO_ANSWER if it has no value; the message names no place, so that the caller can. */
bool pb_engine_ask(pb_engine *engine, const pb_query *query, pb_context *ctx);

/* Those asked so far. */
size_t pb_engine_query_count(const pb_engine *engine);
const pb_query *pb_engine_query(const pb_engine *engine, size_t quantity);

/* Destroying the source frees the engine. */
pb_source pb_engine_source(pb_engine *engine);

/* The methods that the runs so far have used, in words, one to a line. */
void pb_engine_describe(pb_text *out, const pb_engine *engine);

#endif
