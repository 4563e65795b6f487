/* The parts of the strict layout that need no reader. */
#ifndef PB_MODEL_LAYOUT_H
#define PB_MODEL_LAYOUT_H

#include <stddef.h>

/* What an item allows on one side. Of two neighbours, the one that comes first here decides. */
typedef enum { PB_NO_SPACE, PB_OPTIONAL_SPACE, PB_ONE_SPACE } pb_spacing;

/* "a tab" and the like; NULL if the bytes start with something visible. */
const char *pb_name_space(const char *bytes, size_t available);

/* For a well-formed number: "a leading zero" and the like, or NULL. */
const char *pb_spelling_fault(const char *bytes, size_t length);

#endif
