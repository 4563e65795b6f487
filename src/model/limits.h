/* The fixed limits of the language. docs/limits.md states them. */
#ifndef PB_MODEL_LIMITS_H
#define PB_MODEL_LIMITS_H

enum {
    PB_MAX_SOURCE_BYTES = 1 << 20,
    /* The front end recurses over the syntax, so these two bound its use of the C stack. */
    PB_MAX_NESTING = 200,      /* brackets and blocks inside one another */
    PB_MAX_TREE_HEIGHT = 1000, /* operands of operands, followed through calls */
    PB_MAX_INSTRUCTIONS = 200000,

    PB_MAX_DIMENSIONS = 32,
    PB_MAX_READ_PLACES = 10000,
    PB_MAX_FIELD_WIDTH = 10000,
    PB_MAX_CELLS = 100000000,     /* of one array */
    PB_MAX_NUMBER_BITS = 1 << 26, /* about 20 million digits: a product takes under a second */
    PB_MAX_STATE_BYTES = 1 << 24,
    PB_MAX_OUTCOMES = 100000000, /* of one draw */
    PB_MAX_CALL_DEPTH = 1000000,

    /* Work without a draw may take a tenth of the work limit, and at least this many steps. */
    PB_LEAST_STEP_LIMIT = 2000000000,
};

#endif
