#include "model/habits.h"

#include <string.h>

enum { MOST_WORDS = 10 };

typedef struct {
    const char *words[MOST_WORDS];
    const char *hint;
} habit;

static const char DICE[] = "; dice are written like dice(2, 6), or uniform(1, 6) for one";

static const habit statements[] = {
    {{"let", "const", "int", "long", "double", "float", "bool", "auto"},
     "; `var` declares a variable, of any type"},
    {{"def", "function", "func", "void"}, "; a function is written `fn name(a, b) { ... }`"},
    {{"elif", "elsif", "elseif"}, "; write `else if`"},
    {{"do"}, "; write `loop { ... }`, and leave it with `break`"},
    {{"import", "from", "using"}, "; a model imports nothing, and its draws are built in"},
};

static const habit functions[] = {
    {{"rand", "random", "randint", "randrange"},
     "; the draws include uniform(a, b) for an integer and chance(p) for an event"},
    {{"d", "die", "roll"}, DICE},
    {{"choice", "choices"}, "; pick(s) draws an item, and pick(s, weights) a weighted one"},
    {{"range"}, "; a range is written 1..n, and includes both ends"},
    {{"input", "scanf"}, "; input is read like `read n in 1..100`"},
    {{"P", "Pr", "probability"}, "; the probability of c is prob(c)"},
    {{"E", "mean", "average", "avg"}, "; the mean of e is expect(e)"},
    {{"size", "length"}, "; len(s) counts the items"},
    {{"append", "push"}, "; a = concat(a, [x]) adds an item"},
    {{"pow"}, "; a power is `**`"},
    {{"round"}, "; floor(x + 1/2) rounds a number, and `output decimal N` the answers"},
    {{"stddev", "std"}, "; the standard deviation of e is sqrt(variance(e))"},
    {{"ln"}, "; log(x) is the natural logarithm"},
    {{"median"}, "; the median of e is quantile(e, 1/2)"},
};

static const char *look_up(const habit *habits, size_t count, const pb_script *script, pb_span word)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < MOST_WORDS && habits[i].words[k]; k++)
            if (pb_span_is(script, word, habits[i].words[k]))
                return habits[i].hint;
    return "";
}

const char *pb_statement_hint(const pb_script *script, pb_span word)
{
    return look_up(statements, PB_COUNT(statements), script, word);
}

const char *pb_function_hint(const pb_script *script, pb_span word)
{
    return look_up(functions, PB_COUNT(functions), script, word);
}

const char *pb_dice_hint(const pb_script *script, pb_span word)
{
    const char *letter = script->text + word.start;
    letter += strspn(letter, "0123456789");
    return (*letter == 'd' || *letter == 'D') && pb_is_digit(letter[1]) ? DICE : "";
}
