/* Where a model's `read`s get their values: from a text, or from a sampler. */
#ifndef PB_MODEL_READER_H
#define PB_MODEL_READER_H

#include "model/compile/program.h"

enum { PB_ANY_LENGTH = -1 };

/* One step of a `read`. */
typedef struct {
    const pb_script *script;
    const pb_read_item *item;
    size_t item_number;
    const int64_t *indices; /* of the element */
    size_t index_count;
    const fmpq *low, *high; /* both NULL if any number will do */
    bool decimal;           /* otherwise only integers will do */
} pb_request;

typedef PB_VECTOR(uint32_t) pb_word; /* character codes */

typedef struct pb_reader pb_reader;

typedef struct {
    /* `count` numbers or rows follow, inside `depth` other ranges of the same item. */
    bool (*array)(pb_reader *self, const pb_request *request, size_t count, size_t depth,
                  pb_context *ctx);
    bool (*number)(fmpq_t number, pb_reader *self, const pb_request *request, pb_context *ctx);
    bool (*word)(pb_word *word, pb_reader *self, const pb_request *request, int64_t length,
                 pb_context *ctx);
    bool (*literal)(pb_reader *self, const pb_request *request, pb_context *ctx);
    bool (*line_end)(pb_reader *self, pb_context *ctx);

    /* The first read of a case may be the mark that ends the cases. Broken constraints are held
     * back from the start of the trial, and count only if a verdict follows. */
    void (*trial)(pb_reader *self);
    bool (*verdict)(pb_reader *self, pb_context *ctx);

    /* Called before each case. `more` says whether input is left for one. */
    void (*next_case)(bool *more, pb_reader *self, pb_context *ctx);
    bool (*finish)(pb_reader *self, pb_context *ctx);

    /* May be NULL. Takes an integer within the bounds if nothing about it needs a closer look, and
     * otherwise leaves it to `number`. */
    bool (*integer)(int64_t *integer, pb_reader *self, const pb_request *request, int64_t low,
                    int64_t high);
} pb_reader_methods;

struct pb_reader {
    const pb_reader_methods *methods;
    const char *name; /* of the input, for messages */
    size_t progress;  /* grows with whatever is read */
    bool unchecked;   /* ranges and requirements do not count */
    fmpq *sums;       /* while the cases are read: each sum_over_cases so far */
};

/* Appends "a[2][3]". */
void pb_request_label(pb_text *out, const pb_request *request);

/* Whether the alphabet of an `of` has the character. */
bool pb_alphabet_has(pb_value alphabet, uint32_t code);

/* The range of characters that starts at byte `*at` of an alphabet; false past its end. */
bool pb_alphabet_next(uint32_t *first, uint32_t *last, pb_value alphabet, size_t *at);

#endif
