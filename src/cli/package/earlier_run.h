/* The files that earlier runs of `gen` wrote into a package, as their manifests list them.
 *
 * Shards run in any order or side by side, and each may write what another's earlier manifest
 * lists. So a manifest is first only hidden, and is kept while it alone lists a file that exists.
 */
#ifndef PB_CLI_PACKAGE_EARLIER_RUN_H
#define PB_CLI_PACKAGE_EARLIER_RUN_H

#include "cli/package/layout.h"

typedef struct {
    pb_text path;
    unsigned long shard; /* 0 for a whole run */
} pb_earlier_manifest;

typedef PB_VECTOR(pb_earlier_manifest) pb_earlier_manifests;

/* A file is known by its identity, for links and for systems that ignore the case of letters, and
 * by its path, since another shard may replace it at any time. */
typedef struct {
    pb_keys paths, identities;
} pb_file_set;

/* All zeros but for the package is a run that has left nothing. */
typedef struct {
    const pb_package *package;
    pb_earlier_manifests replaced;
    pb_file_set spared;
    pb_keys left_out; /* paths */
} pb_earlier_run;

/* Finds the manifests of every layout, except those that another shard of this run replaces. */
bool pb_earlier_run_find(pb_earlier_run *run, pb_context *ctx);
void pb_earlier_run_clear(pb_earlier_run *run, pb_context *ctx);

/* Hides those manifests, which are about to become untrue. If this run fails, the next one still
 * finds them. */
void pb_earlier_run_retire(const pb_earlier_run *run);

/* These name a file that is to stay, and one of a test that this shard has not written. */
bool pb_earlier_run_spare(pb_earlier_run *run, const char *path, pb_context *ctx);
bool pb_earlier_run_leave_out(pb_earlier_run *run, const char *path, pb_context *ctx);

/* Removes the files that a hidden manifest lists, and those left out that any manifest lists, but
 * for those that were spared under any name. */
bool pb_earlier_run_remove(pb_earlier_run *run, pb_context *ctx);

/* Once the new manifest is written, removes the hidden ones that are of no more use. One that
 * stays does no harm, so nothing is a failure. */
void pb_earlier_run_forget(const pb_package *package, pb_limits limits);

#endif
