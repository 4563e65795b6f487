/* What somebody who comes from another language probably meant by a word. Each hint starts with
 * "; " and is "" for a word that has none. */
#ifndef PB_MODEL_HABITS_H
#define PB_MODEL_HABITS_H

#include "model/script.h"

/* For a word that starts no statement. */
const char *pb_statement_hint(const pb_script *script, pb_span word);

/* For a call of an unknown function. */
const char *pb_function_hint(const pb_script *script, pb_span word);

/* For dice written like 2d6. */
const char *pb_dice_hint(const pb_script *script, pb_span word);

#endif
