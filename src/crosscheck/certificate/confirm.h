/* The half of `recheck` that needs the model's front end, and still solves nothing. */
#ifndef PB_CERTIFICATE_CONFIRM_H
#define PB_CERTIFICATE_CONFIRM_H

#include "crosscheck/certificate/matching.h"

/* Confirms that the chain, the queries, the answers and the output of the certificate's current
 * case, whose arithmetic stands, are the run's. Returns false after an objection or a failure.
 * A case has no output if an answer does not exist in the model's form. */
bool pb_confirm_case(bool *has_output, pb_certificate *c, pb_run *run, pb_namer *namer);

#endif
