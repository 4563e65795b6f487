/* Every option of every command, and readers for their values. A reader leaves its output alone if
 * the option was not given. */
#ifndef PB_CLI_OPTIONS_H
#define PB_CLI_OPTIONS_H

#include "number/form.h"

/* In the order that help lists them. */
typedef enum {
    PB_OPTION_INPUT,
    PB_OPTION_FROM,
    PB_OPTION_OUT,
    PB_OPTION_LAYOUT,
    PB_OPTION_FORCE,
    PB_OPTION_SHARD,
    PB_OPTION_COUNT,
    PB_OPTION_SEED,
    PB_OPTION_SET,
    PB_OPTION_TIME_LIMIT,
    PB_OPTION_OUTPUT_LIMIT,
    PB_OPTION_SEARCH,
    PB_OPTION_WHERE,
    PB_OPTION_QUERY,
    PB_OPTION_EACH,
    PB_OPTION_AS,
    PB_OPTION_TOLERANCE,
    PB_OPTION_ABSOLUTE,
    PB_OPTION_RELATIVE,
    PB_OPTION_ULPS,
    PB_OPTION_PROTOCOL,
    PB_OPTION_CERTIFICATE,
    PB_OPTION_ARITHMETIC,
    PB_OPTION_JSON,
    PB_OPTION_HTML,
    PB_OPTION_PLOT,
    PB_OPTION_COMPILED,
    PB_OPTION_ENGINE,
    PB_OPTION_NO_REDUCTIONS,
    PB_OPTION_UNCHECKED,
    PB_OPTION_MAX_STATES,
    PB_OPTION_MAX_WORK,
    PB_OPTION_MAX_MEMORY,
    PB_OPTION_TIMEOUT,
    PB_OPTION_THREADS,
    PB_OPTION_HELP,
    PB_OPTION_VERSION,
    PB_OPTION_KINDS,
} pb_option;

typedef uint64_t pb_option_set;
#define PB_TAKES(name) ((pb_option_set)1 << PB_OPTION_##name)
#define PB_TAKES_TOLERANCES (PB_TAKES(TOLERANCE) | PB_TAKES(ABSOLUTE) | PB_TAKES(RELATIVE))
#define PB_TAKES_SOLVING (PB_TAKES(ENGINE) | PB_TAKES(NO_REDUCTIONS) | PB_TAKES(UNCHECKED))
#define PB_TAKES_BUDGETS (PB_TAKES(MAX_WORK) | PB_TAKES(MAX_MEMORY) | PB_TAKES(TIMEOUT))
#define PB_TAKES_LIMITS (PB_TAKES_BUDGETS | PB_TAKES(MAX_STATES) | PB_TAKES(THREADS))

static inline bool pb_option_in(pb_option option, pb_option_set set)
{
    return set >> option & 1;
}

typedef struct {
    const char *name;       /* "--input" */
    const char *short_name; /* "-i", or NULL */
    const char *value;      /* what help calls its value; NULL for a flag */
    const char *help;
} pb_option_row;

extern const pb_option_row pb_option_table[PB_OPTION_KINDS];

/* The last value of each option: "" for a flag, NULL if it was not given. */
typedef struct {
    const char *values[PB_OPTION_KINDS];
} pb_options;

static inline bool pb_option_given(const pb_options *options, pb_option option)
{
    return options->values[option];
}

/* Fails with "--NAME takes RULE, not 'VALUE'". */
bool pb_refuse_option(const pb_options *options, pb_option option, const char *rule,
                      pb_context *ctx);

/* A whole number of least..most, which may be written like 1e9. */
bool pb_option_count(uint64_t *count, const pb_options *options, pb_option option, uint64_t least,
                     uint64_t most, pb_context *ctx);
bool pb_option_seconds(double *seconds, const pb_options *options, pb_option option,
                       pb_context *ctx);
/* Seconds that may be 0. */
bool pb_option_duration(double *seconds, const pb_options *options, pb_option option,
                        pb_context *ctx);
bool pb_option_size(uint64_t *bytes, const pb_options *options, pb_option option, pb_context *ctx);
bool pb_option_limits(pb_limits *limits, const pb_options *options, pb_context *ctx);

/* For an option that takes only mod[:M]. */
bool pb_option_modulus(fmpz_t modulus, const pb_options *options, pb_option option,
                       pb_context *ctx);

/* The override must be cleared even if this fails. */
bool pb_form_override_init(pb_form_override *override, const pb_options *options, pb_context *ctx);
void pb_form_override_clear(pb_form_override *override);

#endif
