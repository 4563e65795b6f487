/* Values in messages. */
#include <stdarg.h>
#include <string.h>

#include "model/values/calculator.h"

/* A longer number is described by its size. */
enum { LONGEST_SHOWN_DIGITS = 40 };

void pb_complain(pb_calculator *calc, pb_failure fault, const char *format, ...)
{
    if (calc->fault)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(calc->complaint, sizeof calc->complaint, format, arguments);
    va_end(arguments);
    calc->fault = fault;
}

bool pb_adopt_failure(pb_calculator *calc)
{
    pb_context *ctx = calc->heap.ctx;
    if (ctx->failure == PB_NO_ANSWER)
        pb_complain(calc, PB_BAD_MODEL, "%.300s", ctx->message);
    pb_recover(ctx, PB_NO_ANSWER);
    return false;
}

bool pb_refuse_value(pb_calculator *calc, pb_value value, const char *wanted)
{
    if (value == PB_UNSET)
        return PB_COMPLAIN(calc, "this uses a variable whose declaration has not run, or which "
                                 "waits on a loop that never ends");
    return PB_COMPLAIN(calc, "%s is needed here, not %s%s", wanted,
                       pb_is_array(value) ? "the array " : "", pb_show(value).text);
}

pb_shown pb_show_number(const fmpq_t number)
{
    pb_shown shown;
    size_t above = fmpz_sizeinbase(fmpq_numref(number), 10);
    size_t below = fmpz_sizeinbase(fmpq_denref(number), 10);
    if (above <= LONGEST_SHOWN_DIGITS && below <= LONGEST_SHOWN_DIGITS)
        fmpq_get_str(shown.text, 10, number);
    else
        snprintf(shown.text, sizeof shown.text, "a %s%s of about %zu digits",
                 fmpq_sgn(number) < 0 ? "negative " : "",
                 fmpz_is_one(fmpq_denref(number)) ? "number" : "fraction", PB_MAX(above, below));
    return shown;
}

/* Returns false once the text is full. */
static bool add(pb_shown *shown, const char *piece)
{
    size_t used = strlen(shown->text), room = sizeof shown->text - used;
    bool fits = strlen(piece) + sizeof "..." <= room;
    snprintf(shown->text + used, room, "%s", fits ? piece : "...");
    return fits;
}

static bool add_value(pb_shown *shown, pb_value value)
{
    if (pb_is_plain_number(value)) {
        fmpq_t number;
        fmpq_init(number);
        pb_get_number(number, value);
        bool fits = add(shown, pb_show_number(number).text);
        fmpq_clear(number);
        return fits;
    }
    if (!pb_is_array(value))
        return add(shown, value == PB_UNSET      ? "nothing"
                          : pb_is_inexact(value) ? "an answer"
                                                 : "text");
    const pb_object *array = pb_object_of(value);
    bool fits = add(shown, "[");
    for (size_t i = 0; fits && i < array->count; i++)
        fits = add(shown, i ? ", " : "") && add_value(shown, array->items[i]);
    return fits && add(shown, "]");
}

pb_shown pb_show(pb_value value)
{
    pb_shown shown = {""};
    add_value(&shown, value);
    return shown;
}
