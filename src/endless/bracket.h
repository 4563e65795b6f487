/* Encloses a question's value: the engine sums over the runs that end within a prefix of the chain,
 * and the remainder bounds what the runs through open states add. See Endless.prefix_encloses and
 * Endless.prefix_encloses_chance. */
#ifndef PB_ENDLESS_BRACKET_H
#define PB_ENDLESS_BRACKET_H

#include "endless/prefix.h"
#include "endless/remainder.h"
#include "engine/engine.h"

typedef struct {
    pb_prefix prefix;
    pb_remainder remainder;
    pb_engine *engine; /* over the prefix as it is, or NULL */
    bool has_discards; /* the model has an `observe` */
    bool uses_floats;  /* the engine's binary64 run in place of its enclosures */
    pb_context *ctx;
} pb_bracket;

/* `work` is for each search of the remainder's. It must not move, and be cleared even if this
 * fails.
 */
bool pb_bracket_init(pb_bracket *b, const pb_run *run, uint64_t work, pb_context *ctx);
void pb_bracket_clear(pb_bracket *b);

/* The sets of verdicts whose chances the question needs, or 0. */
void pb_bracket_list_events(unsigned events[2], const pb_bracket *b,
                            const pb_open_question *question);

/* For the remainder's question at hand. `doubt` is the part of the radius that open states cause,
 * before any division. */
bool pb_bracket_enclose(arb_t value, mag_t doubt, pb_bracket *b, const pb_open_question *question,
                        slong bits);

/* Of one ending of the prefix, or with PB_NO_STATE of all open states. */
bool pb_bracket_find_chance(arb_t chance, pb_bracket *b, pb_state ending, slong bits);

/* See pb_prefix_grow. */
bool pb_bracket_grow(pb_bracket *b, double bits, size_t most);

#endif
