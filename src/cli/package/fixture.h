/* The answer file of one test: probity's own, or past its limits that of a reference solution. */
#ifndef PB_CLI_PACKAGE_FIXTURE_H
#define PB_CLI_PACKAGE_FIXTURE_H

#include "cli/job.h"
#include "judge/inputs/candidate.h"
#include "judge/solution.h"

/* A manifest lists no longer text, nor the answers of such an output. */
enum { PB_LONGEST_LISTED_TEXT = 1 << 16 };

/* What the tests of one call share. */
typedef struct {
    const pb_job *job;
    pb_solution *reference; /* or NULL */
    pthread_mutex_t *lock;  /* for that */
    bool lists_answers;
    pb_context *ctx;
} pb_fixture_source;

typedef struct {
    pb_text output;
    bool is_exact;
    pb_text answers; /* the items of the manifest's array, if `has_answers` */
    bool has_answers;
    pb_text fault; /* of the reference, in a line; if there is one, the rest is of no use */
} pb_fixture;

/* The fixture belongs to `side`, and must be cleared even if this fails. */
bool pb_fixture_init(pb_fixture *fixture, const pb_fixture_source *source,
                     const pb_candidate *candidate, pb_context *side);
void pb_fixture_clear(pb_fixture *fixture);

/* Whether it has numbers, and all are 0 or 1. Many wrong solutions get such an output right. */
bool pb_fixture_is_dull(const pb_fixture *fixture);

#endif
