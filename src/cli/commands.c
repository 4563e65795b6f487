#include "cli/command.h"

/* In the order that help lists them. */
const pb_command *const pb_commands[] = {
    &pb_solve_command,   &pb_verify_command,   &pb_recheck_command,
    &pb_check_command,   &pb_compare_command,  &pb_validate_command,
    &pb_gen_command,     &pb_export_command,   &pb_stress_command,
    &pb_audit_command,   &pb_convert_command,  &pb_show_command,
    &pb_explain_command, &pb_strategy_command, NULL,
};
