/* Reads an input's text, in any layout or in the strict one, and holds it to the constraints. */
#ifndef PB_MODEL_TEXT_READER_H
#define PB_MODEL_TEXT_READER_H

#include "chain/keys.h"
#include "chain/packing.h"
#include "model/run/layout.h"
#include "model/run/reader.h"

/* What an item that must be distinct or increasing has had so far. */
typedef struct {
    pb_keys seen;
    fmpq last;
    bool started;
} pb_item_history;

typedef struct {
    pb_reader reader; /* its progress is the offset into the text */
    const char *text;
    size_t length;
    pb_item_history *histories; /* by item */
    size_t item_count;
    pb_bytes packed; /* the last number that had to be distinct */
    bool on_trial;
    pb_text held_back; /* the first broken constraint of a trial */
    bool strict;       /* hold the text to the layout that judge/inputs/validate.h states */
    /* May be NULL. Gives the `--set` that rules out this value of an item, or this length of a word
     * that may have any; otherwise NULL. */
    const char *(*rules_out)(const void *narrowings, size_t item, const fmpq_t value);
    const void *narrowings;
    pb_spacing after; /* what may follow the last item */
} pb_text_reader;

/* Borrows the name and the text. The reader must be cleared even if this fails. */
bool pb_text_reader_init(pb_text_reader *reader, const pb_program *program, const char *name,
                         const char *text, size_t length, pb_context *ctx);
void pb_text_reader_clear(pb_text_reader *reader, pb_context *ctx);

#endif
