/* The metadata and the statement of a package in Kattis' format. */
#ifndef PB_CLI_PACKAGE_KATTIS_H
#define PB_CLI_PACKAGE_KATTIS_H

#include "cli/package/layout.h"

void pb_kattis_write_metadata(pb_text *out, const pb_package *package);
void pb_kattis_write_test_group(pb_text *out, const pb_package *package);
void pb_kattis_write_statement(pb_text *out, const pb_package *package);

/* Whether a problem.yaml has the key at its top level, with a value that starts so. */
bool pb_kattis_has_value(const pb_text *yaml, const char *key, const char *start);
bool pb_kattis_is_legacy(const pb_text *yaml);

#endif
