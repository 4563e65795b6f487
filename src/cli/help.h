/* What --help and --version print. */
#ifndef PB_CLI_HELP_H
#define PB_CLI_HELP_H

#include "cli/command.h"

/* The help of one command, or with NULL the overview. */
void pb_write_help(pb_text *out, const pb_command *command);
void pb_write_version(pb_text *out);

#endif
