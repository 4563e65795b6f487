/* The functions that every model has. */
#ifndef PB_MODEL_BUILTINS_H
#define PB_MODEL_BUILTINS_H

#include "chain/query.h"
#include "model/syntax/tree.h"

typedef enum {
    PB_BUILTIN_OPERATION, /* detail: the operation, which takes the arguments as they are */
    PB_BUILTIN_FOLD,      /* detail: a pb_fold */
    PB_BUILTIN_SORTED,
    PB_BUILTIN_REVERSED,
    PB_BUILTIN_CONCAT,
    PB_BUILTIN_ALGEBRA,    /* detail: the operation */
    PB_BUILTIN_GRAPH_TEST, /* detail: a pb_graph_test */
    PB_BUILTIN_NEIGHBOURS,
    PB_BUILTIN_SUM_OVER_CASES,
    PB_BUILTIN_PICK,
    PB_BUILTIN_SHUFFLED,
    PB_BUILTIN_SAMPLE,
    PB_BUILTIN_DECISION, /* detail: the operation */
    PB_BUILTIN_QUERY,    /* detail: a pb_statistic */
    PB_BUILTIN_SUPPORT,
    PB_BUILTIN_QUANTILE,
} pb_builtin_kind;

typedef struct pb_builtin {
    const char *name;
    pb_builtin_kind kind;
    int detail;
    unsigned fewest, most; /* arguments */
    unsigned effects;
    pb_goal goal;
} pb_builtin;

/* Ends with a NULL name. */
extern const pb_builtin pb_builtins[];

static inline bool pb_calls(const pb_node *node, pb_builtin_kind kind, int detail)
{
    return node->builtin && node->builtin->kind == kind && node->builtin->detail == detail;
}

static inline bool pb_tests_graph(const pb_node *node)
{
    return node->builtin && node->builtin->kind == PB_BUILTIN_GRAPH_TEST;
}

#endif
