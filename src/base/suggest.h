/* "Did you mean": the candidate that is nearest to a misspelt word, if any is near. */
#ifndef PB_BASE_SUGGEST_H
#define PB_BASE_SUGGEST_H

#include <stddef.h>

/* The word and the candidates are borrowed. */
typedef struct {
    const char *word;
    size_t length;
    const char *best; /* NULL while no candidate is near enough */
    size_t best_length;
    size_t cost; /* of the edits that lead to `best` */
} pb_suggestion;

void pb_suggestion_init(pb_suggestion *suggestion, const char *word, size_t length);

/* Near is one edit (a letter added, dropped or changed, or two swapped) per three letters. A change
 * of case costs next to nothing. Of equally near candidates, the first stays. */
void pb_suggestion_offer(pb_suggestion *suggestion, const char *candidate, size_t length);

#endif
