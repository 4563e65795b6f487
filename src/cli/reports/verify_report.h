/* What `verify` prints. */
#ifndef PB_CLI_REPORTS_VERIFY_REPORT_H
#define PB_CLI_REPORTS_VERIFY_REPORT_H

#include "crosscheck/verify.h"

/* A short table, which abridges long numbers and long runs of answers that agree. */
void pb_write_verification(pb_text *out, const pb_verification *verification);

void pb_write_verification_json(pb_text *out, const pb_verification *verification);

#endif
