/* A command is a file in commands/ that defines a pb_command, and a row in commands.c. */
#ifndef PB_CLI_COMMAND_H
#define PB_CLI_COMMAND_H

#include "cli/call.h"
#include "cli/process.h"

struct pb_command {
    const char *name;
    const char *operands;    /* "PROBLEM [INPUT]" */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* whole lines */
    const char *examples;    /* likewise */
    size_t least_operands, most_operands;
    bool runs_program; /* what follows `--` is a program to run, not operands */
    pb_option_set options;

    /* Returns the verdict. A failure left in the context is reported instead, and decides the exit
     * status. The context already has the call's limits. */
    pb_exit_status (*run)(const pb_call *call, pb_context *ctx);
};

/* Ends with NULL. */
extern const pb_command *const pb_commands[];

extern const pb_command pb_solve_command;
extern const pb_command pb_verify_command;
extern const pb_command pb_recheck_command;
extern const pb_command pb_check_command;
extern const pb_command pb_compare_command;
extern const pb_command pb_validate_command;
extern const pb_command pb_gen_command;
extern const pb_command pb_export_command;
extern const pb_command pb_stress_command;
extern const pb_command pb_audit_command;
extern const pb_command pb_convert_command;
extern const pb_command pb_show_command;
extern const pb_command pb_explain_command;
extern const pb_command pb_strategy_command;

#endif
