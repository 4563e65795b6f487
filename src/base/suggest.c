#include "base/suggest.h"

#include <stdint.h>

#include "base/context.h"

enum { LONGEST_WORD = 64, CASE_COST = 1, EDIT_COST = 16, LETTERS_PER_EDIT = 3 };

static char lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static size_t change_cost(char from, char to)
{
    if (from == to)
        return 0;
    return lower_case(from) == lower_case(to) ? CASE_COST : EDIT_COST;
}

static size_t edit_cost(const char *from, size_t from_length, const char *to, size_t to_length)
{
    /* cost[i][j] turns the first i letters of `from` into the first j of `to`. */
    uint16_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= from_length; i++) {
        for (size_t j = 0; j <= to_length; j++) {
            size_t least = (i + j) * EDIT_COST;
            if (i > 0 && j > 0) {
                size_t gap = PB_MIN(cost[i - 1][j], cost[i][j - 1]) + EDIT_COST;
                size_t change = cost[i - 1][j - 1] + change_cost(from[i - 1], to[j - 1]);
                least = PB_MIN(gap, change);
            }
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                least = PB_MIN(least, (size_t)cost[i - 2][j - 2] + EDIT_COST);
            cost[i][j] = (uint16_t)least;
        }
    }
    return cost[from_length][to_length];
}

void pb_suggestion_init(pb_suggestion *suggestion, const char *word, size_t length)
{
    *suggestion = (pb_suggestion){.word = word, .length = length, .cost = SIZE_MAX};
}

void pb_suggestion_offer(pb_suggestion *suggestion, const char *candidate, size_t length)
{
    size_t longer = PB_MAX(suggestion->length, length);
    if (longer > LONGEST_WORD)
        return;
    size_t cost = edit_cost(suggestion->word, suggestion->length, candidate, length);
    if (cost > 0 && cost < suggestion->cost && cost / EDIT_COST <= longer / LETTERS_PER_EDIT) {
        suggestion->best = candidate;
        suggestion->best_length = length;
        suggestion->cost = cost;
    }
}
