/* The arguments, messages and exit codes of contest judges. */
#ifndef PB_CLI_PROTOCOL_H
#define PB_CLI_PROTOCOL_H

#include "cli/call.h"
#include "cli/process.h"
#include "judge/outputs/check.h"

typedef enum {
    PB_PROTOCOL_NONE,
    PB_PROTOCOL_TESTLIB,
    PB_PROTOCOL_KATTIS,
    PB_PROTOCOL_CMS
} pb_protocol;

/* In lower case, or NULL if there is no such protocol. */
const char *pb_protocol_name(const char *given);

/* Comes before the call is parsed: testlib would take the usual status of a wrong call for the
 * contestant's fault. */
void pb_anticipate_protocol(char *const *arguments);

/* What a call of `check` or `validate` says, under any protocol or none. */
typedef struct {
    pb_protocol protocol;
    pb_options options; /* the call's, with the judge's own flags translated */
    const char *input, *output;
    const char *answer;   /* the jury's, or NULL */
    const char *feedback; /* testlib's result file or Kattis' folder, or NULL */
    bool as_xml, any_case, exact_spacing;
} pb_hearing;

bool pb_hearing_for_check(pb_hearing *hearing, const pb_call *call, pb_context *ctx);
bool pb_hearing_for_validate(pb_hearing *hearing, const pb_call *call, pb_context *ctx);

/* These report as the judge wants it, and return its status. */
pb_exit_status pb_announce_verdict(const pb_hearing *hearing, const pb_verdict *verdict,
                                   pb_context *ctx);

/* `fault` is NULL for a valid input. */
pb_exit_status pb_announce_validity(const pb_hearing *hearing, const char *fault, pb_context *ctx);

/* Leaves the context's failure where the judge looks for one. */
void pb_announce_failure(const pb_hearing *hearing, const pb_context *ctx);

#endif
