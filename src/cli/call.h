/* The command line, taken apart. */
#ifndef PB_CLI_CALL_H
#define PB_CLI_CALL_H

#include "base/memory.h"
#include "cli/options.h"

typedef struct pb_command pb_command;

typedef struct {
    const pb_command *command; /* NULL only with --help or --version */
    pb_options options;
    PB_VECTOR(const char *) operands; /* those after the command's name */
    PB_VECTOR(const char *) sets;     /* the value of every --set */
    char *const *program;             /* after `--`, if the command runs one; ends with NULL */
} pb_call;

/* `arguments` leaves out the program's name and ends with NULL. The call must be cleared even if
 * this fails. */
bool pb_call_parse(pb_call *call, char *const *arguments, pb_context *ctx);
void pb_call_clear(pb_call *call, pb_context *ctx);

/* NULL past the last. */
static inline const char *pb_call_operand(const pb_call *call, size_t index)
{
    return index < call->operands.count ? call->operands.items[index] : NULL;
}

/* An argument in quotes, shortened and safe to show in a message. */
typedef struct {
    char text[256];
} pb_quoted;
pb_quoted pb_quote(const char *argument);

#endif
