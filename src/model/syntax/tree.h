/* A model's syntax tree, with what the checks learn about it. Everything lives in one arena. */
#ifndef PB_MODEL_TREE_H
#define PB_MODEL_TREE_H

#include "model/operation.h"
#include "model/script.h"
#include "model/values/value.h"
#include "number/form.h"

/* Each comment lists the children, which are in the order of evaluation. `?` marks one that may be
 * NULL. */
typedef enum {
    PB_NODE_CONSTANT,
    PB_NODE_TEXT,        /* pieces... */
    PB_NODE_FIELD,       /* value, width; only as a piece; detail: a pb_alignment */
    PB_NODE_NAME,        /* a use of a variable */
    PB_NODE_BINDING,     /* a declaration of one */
    PB_NODE_LIST,        /* items... */
    PB_NODE_RANGE,       /* first, bound, step? */
    PB_NODE_GENERATOR,   /* clauses..., value; a clause is an EACH or a condition;
 detail: whether it stands in square brackets */
    PB_NODE_EACH,        /* sequence, binding or LIST of bindings that unpack each item */
    PB_NODE_INDEX,       /* array, indices... */
    PB_NODE_SLICE,       /* array, range */
    PB_NODE_CALL,        /* arguments...; detail: the top-level variables declared by then, or
                            the number of a sum over the cases */
    PB_NODE_OPERATOR,    /* operand, or left and right; detail: the operation */
    PB_NODE_NOT,         /* operand */
    PB_NODE_AND,         /* left, right */
    PB_NODE_OR,          /* left, right */
    PB_NODE_CHAIN,       /* first, links... */
    PB_NODE_LINK,        /* operand; detail: the orders for which the comparison holds */
    PB_NODE_IN,          /* item, sequence */
    PB_NODE_CONDITIONAL, /* condition, then, else */
    PB_NODE_GIVEN,       /* condition, value; only as the argument of a query */

    PB_NODE_BLOCK,    /* statements... */
    PB_NODE_VAR,      /* DECLAREs and ASSIGNs to bindings... */
    PB_NODE_DECLARE,  /* ranges..., value, binding */
    PB_NODE_ASSIGN,   /* LIST of values, LIST of targets */
    PB_NODE_UPDATE,   /* value, target; detail: the operation */
    PB_NODE_EVALUATE, /* expression */
    PB_NODE_IF,       /* condition, block, statement? */
    PB_NODE_WHILE,    /* condition?, block */
    PB_NODE_REPEAT,   /* count, block */
    PB_NODE_FOR,      /* EACH, block */
    PB_NODE_BREAK,
    PB_NODE_CONTINUE,
    PB_NODE_STOP,
    PB_NODE_RETURN,     /* value? */
    PB_NODE_ASSERT,     /* condition */
    PB_NODE_REQUIRE,    /* condition */
    PB_NODE_OBSERVE,    /* condition */
    PB_NODE_PRINT,      /* values... */
    PB_NODE_READ,       /* constant texts and READ_ITEMs... */
    PB_NODE_READ_ITEM,  /* name or binding, subscripts..., CONSTRAINT?; a subscript is an index, a
                           RANGE or an EACH over a range */
    PB_NODE_CONSTRAINT, /* RANGE?, constant alphabet?, PLACES?; detail: a pb_ordering */
    PB_NODE_PLACES,     /* constant fewest, constant most */
    PB_NODE_DOUBLE,     /* `as double`, in the place of those */
    PB_NODE_READ_FOR,   /* EACHes over ranges..., READ */
    PB_NODE_LINE,       /* statements...; it is no scope */
    PB_NODE_FUNCTION,   /* bindings..., block; detail: whether it is memoised */
    PB_NODE_OUTPUT,     /* modulus or digits?, tolerance?, block */
} pb_node_kind;

typedef enum { PB_ANY_ORDERING, PB_DISTINCT, PB_INCREASING } pb_ordering;

/* What evaluating a node may do, in the functions that it calls too. */
enum {
    PB_DRAWS = 1,
    PB_DECIDES = 2,
    PB_STOPS = 4,
    PB_OBSERVES = 8,
    PB_READS_INPUT = 16,
    PB_WRITES = 32, /* a top-level variable */
    PB_QUERIES = 64,
    PB_PRESENTS = 128, /* text, answers or printing */
    PB_BRANCHES = PB_DRAWS | PB_DECIDES,
};

typedef struct pb_node pb_node;

typedef struct pb_symbol {
    pb_span name;
    const pb_node *declaration; /* the DECLARE of a top-level variable that has one */
    const pb_node *range;       /* that a loop or a `read` holds it to, if any */
    bool top_level, read_only;
    bool assigned; /* after its declaration */
    bool is_read_by_memo;

    /* After the first draw or choice, a top-level variable may be... */
    bool varies;         /* written, */
    bool declared_late;  /* declared, */
    bool settled;        /* or only declared, with a value that chance does not affect. */
    size_t fixed_levels; /* the levels of an array whose bounds stay: its writes' fewest indices */

    bool is_accumulator;    /* left out of the state: only added to, and only averaged */
    bool averaged;          /* such an accumulator is in some query */
    size_t accumulator;     /* its number among those */
    const pb_node *kept_by; /* otherwise, the use that keeps it in the state */

    size_t number;              /* among the top-level variables */
    int32_t reg;                /* where the compiler has it now */
    struct pb_symbol *shadowed; /* in the table of visible names */
} pb_symbol;

typedef struct {
    pb_node *definition;
    PB_VECTOR(uint32_t) callees;
    PB_VECTOR(pb_symbol *) globals; /* the top-level variables that it or its callees name */
    unsigned effects;
    bool recursive;
    size_t size, height;            /* with its callees written out in place */
    bool walked_early, walked_late; /* by the pass that finds the first draw */
    size_t routine;                 /* plus 1, once the compiler has made it one */
    size_t table;                   /* plus 1: that of such a routine, if it is memoised */
} pb_function;

struct pb_node {
    pb_node_kind kind;
    pb_span span;
    pb_span name; /* of a variable or function; otherwise the operator or keyword */
    int detail;   /* for a constant, the places that it shows after a decimal point */
    pb_node **child;
    uint32_t count, height;
    pb_value constant;
    bool bracketed; /* in ( ) of its own, which its span includes */

    pb_symbol *symbol;
    pb_function *function;
    const struct pb_builtin *builtin;
    unsigned effects;
    bool late;      /* may run after a draw or choice */
    bool self_term; /* the `t` in `t = t + e` */
    bool summand;   /* a variable, or the sum of one, that is a term of an averaged sum */
};

typedef enum { PB_ONE_CASE, PB_COUNTED_CASES, PB_CASES_TO_END, PB_CASES_TO_MARK } pb_cases_kind;

typedef struct {
    pb_script script;
    pb_arena arena;
    pb_heap constants;

    pb_cases_kind cases_kind;
    pb_node *cases; /* the range of the count, or the condition that marks the end */
    pb_symbol case_number;
    pb_node *process; /* a block, with the functions in it */
    pb_node *output;
    pb_node *solver;    /* a block with functions in it too, or NULL */
    bool is_of_solver;  /* the process is cut at `input_end`, and the solver is its output block */
    uint32_t input_end; /* in the text: of the last top-level statement that reads or requires */
    pb_form_kind form;
    bool is_scientific, ties_up, absolute_tolerance, relative_tolerance;

    pb_function *functions;
    size_t function_count, solver_function_count;
    PB_VECTOR(pb_symbol *) globals;
    size_t accumulator_count;
    size_t sum_count; /* of the calls of sum_over_cases */
} pb_tree;

/* Copies the name and the text. The tree must be cleared even if this fails. */
bool pb_parse(pb_tree *tree, const char *name, const char *text, size_t length, pb_context *ctx);
void pb_tree_clear(pb_tree *tree, pb_context *ctx);

static inline pb_node *pb_last_child(const pb_node *node)
{
    return node->child[node->count - 1];
}

/* The variable at the root of `a` or `a[i][j]`, or NULL. */
static inline pb_symbol *pb_root_symbol(const pb_node *node)
{
    return node->kind == PB_NODE_INDEX ? node->child[0]->symbol : node->symbol;
}

static inline size_t pb_index_count(const pb_node *node)
{
    return node->kind == PB_NODE_INDEX ? node->count - 1 : 0;
}

/* The variables that an EACH declares. */
static inline pb_node *const *pb_each_bindings(size_t *count, const pb_node *each)
{
    bool unpacks = each->child[1]->kind == PB_NODE_LIST;
    *count = unpacks ? each->child[1]->count : 1;
    return unpacks ? each->child[1]->child : each->child + 1;
}

/* The RANGE of a READ_ITEM's subscript, or NULL if that is one index. */
static inline pb_node *pb_subscript_range(pb_node *subscript)
{
    pb_node *range = subscript->kind == PB_NODE_EACH ? subscript->child[0] : subscript;
    return range->kind == PB_NODE_RANGE ? range : NULL;
}

/* Whether the statement stands for lines of the input. */
static inline bool pb_is_reading(const pb_node *node)
{
    return node->kind == PB_NODE_READ || node->kind == PB_NODE_READ_FOR ||
           node->kind == PB_NODE_LINE;
}

/* Whether a child of a READ_FOR's READ has an element for each line: its first subscripts are the
 * variables of the loops, in their order. */
bool pb_follows_loops(const pb_script *script, const pb_node *read_for, const pb_node *item);

#endif
