/* The part of a process that decides whether an input is valid: what reads, requires or asserts up
 * to the last `read` or `require`, and whatever that depends on. */
#ifndef PB_EXPORT_RELEVANCE_H
#define PB_EXPORT_RELEVANCE_H

#include "model/syntax/tree.h"

typedef struct {
    const pb_tree *tree;
    size_t statement_count; /* of the process, as far as the input goes */
    bool *variables;        /* by where their declarations start in the text */
    bool *functions;
    bool grew;
    uint64_t steps;
} pb_relevance;

/* It must be cleared even if this fails. */
bool pb_relevance_find(pb_relevance *relevance, const pb_tree *tree, pb_context *ctx);
void pb_relevance_clear(pb_relevance *relevance, pb_context *ctx);

/* For a statement whose block is itself relevant. */
bool pb_is_relevant(const pb_relevance *relevance, const pb_node *statement);

/* How many statements of a block may still read. The others follow a draw or a decision. */
size_t pb_statements_before_chance(const pb_node *block);

#endif
