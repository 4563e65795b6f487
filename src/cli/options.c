#include "cli/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/call.h"
#include "number/float.h"
#include "number/parse.h"

const pb_option_row pb_option_table[PB_OPTION_KINDS] = {
    [PB_OPTION_INPUT] = {"--input", "-i", "TEXT", "the input itself, in place of a file"},
    [PB_OPTION_FROM] = {"--from", NULL, "mod[:M]", "read VALUE as a residue"},
    [PB_OPTION_OUT] = {"--out", NULL, "DIR", "the folder to write the tests into"},
    [PB_OPTION_LAYOUT] = {"--layout", NULL, "JUDGE",
                          "write for oj, kattis, kattis-legacy or polygon"},
    [PB_OPTION_FORCE] = {"--force", NULL, NULL, "overwrite files that exist"},
    [PB_OPTION_SHARD] = {"--shard", NULL, "K/N", "write only part K of N, from 1/N to N/N"},
    [PB_OPTION_COUNT] = {"--count", NULL, "N", "generate N inputs"},
    [PB_OPTION_SEED] = {"--seed", NULL, "S", "which inputs to generate; 1 unless given"},
    [PB_OPTION_SET] = {"--set", NULL, "NAME=A..B", "narrow a name that is read; also NAME=V"},
    [PB_OPTION_TIME_LIMIT] = {"--time-limit", NULL, "SECONDS",
                              "for one run of COMMAND; 2 unless given"},
    [PB_OPTION_OUTPUT_LIMIT] = {"--output-limit", NULL, "SIZE",
                                "for one run of COMMAND; 64M unless given"},
    [PB_OPTION_SEARCH] = {"--search", NULL, "SECONDS",
                          "look for worse inputs this long; 2 unless given"},
    [PB_OPTION_WHERE] = {"--where", NULL, "CONDITION", "list only the decisions at which it holds"},
    [PB_OPTION_QUERY] = {"--query", NULL, "N", "list only the Nth query that is asked"},
    [PB_OPTION_EACH] = {"--each", NULL, NULL, "give each state a row of its own"},
    [PB_OPTION_AS] = {"--as", NULL, "FORM",
                      "fraction, mod[:M], decimal[:N], significant:N, scientific:N or double"},
    [PB_OPTION_TOLERANCE] = {"--tolerance", NULL, "E", "allow an absolute or relative error of E"},
    [PB_OPTION_ABSOLUTE] = {"--absolute", NULL, "E", "allow an absolute error of E"},
    [PB_OPTION_RELATIVE] = {"--relative", NULL, "E", "allow a relative error of E"},
    [PB_OPTION_ULPS] = {"--ulps", NULL, "N", "allow an error of N gaps between doubles"},
    [PB_OPTION_PROTOCOL] = {"--protocol", NULL, "JUDGE",
                            "speak as testlib, kattis or (not for validate) cms expects"},
    [PB_OPTION_CERTIFICATE] = {"--certificate", NULL, "FILE",
                               "write a proof that recheck can check"},
    [PB_OPTION_ARITHMETIC] = {"--arithmetic", NULL, NULL, "check the numbers alone, not the model"},
    [PB_OPTION_JSON] = {"--json", NULL, NULL, "print one JSON document"},
    [PB_OPTION_HTML] = {"--html", NULL, "FILE", "also write a self-contained page with charts"},
    [PB_OPTION_PLOT] = {"--plot", NULL, NULL, "draw lists and tables of answers as bar charts"},
    [PB_OPTION_COMPILED] = {"--compiled", NULL, NULL, "list the instructions that it compiles to"},
    [PB_OPTION_ENGINE] = {"--engine", NULL, "NAME",
                          "general or reduced: the process; solver: the solver, untested"},
    [PB_OPTION_NO_REDUCTIONS] = {"--no-reductions", NULL, NULL,
                                 "list the model's states as they are"},
    [PB_OPTION_UNCHECKED] = {"--unchecked", NULL, NULL,
                             "do not hold the input to its ranges and requirements"},
    [PB_OPTION_MAX_STATES] = {"--max-states", NULL, "N", "give up past N states"},
    [PB_OPTION_MAX_WORK] = {"--max-work", NULL, "N", "give up past N steps of work"},
    [PB_OPTION_MAX_MEMORY] = {"--max-memory", NULL, "SIZE", "give up past SIZE, as in 512M or 4G"},
    [PB_OPTION_TIMEOUT] = {"--timeout", NULL, "SECONDS", "give up after this long"},
    [PB_OPTION_THREADS] = {"--threads", NULL, "N", "use N threads, not one per core"},
    [PB_OPTION_HELP] = {"--help", "-h", NULL, "print this help"},
    [PB_OPTION_VERSION] = {"--version", NULL, NULL, "print the version"},
};

static const double LONGEST_SECONDS = 1e9;
static const double LARGEST_SIZE = 0x1p62;

bool pb_refuse_option(const pb_options *options, pb_option option, const char *rule,
                      pb_context *ctx)
{
    return PB_FAIL(ctx, PB_BAD_CALL, "%s takes %s, not %s", pb_option_table[option].name, rule,
                   pb_quote(options->values[option]).text);
}

/* False for anything but a number of 0 or more, so that the caller can state its own rule. */
static bool read_amount(fmpq_t amount, const char *bytes, size_t length, pb_context *ctx)
{
    if (pb_parse_number(amount, bytes, length, ctx))
        return fmpq_sgn(amount) >= 0;
    if (!pb_recover(ctx, PB_BAD_INPUT))
        pb_recover(ctx, PB_LIMIT_SIZE);
    return false;
}

/* 0 for what is no amount. */
static double read_rough_amount(const char *bytes, size_t length, pb_context *ctx)
{
    fmpq_t amount;
    fmpq_init(amount);
    double value = read_amount(amount, bytes, length, ctx) ? pb_nearest_double(amount) : 0;
    fmpq_clear(amount);
    return value;
}

bool pb_option_count(uint64_t *count, const pb_options *options, pb_option option, uint64_t least,
                     uint64_t most, pb_context *ctx)
{
    const char *text = options->values[option];
    if (!text)
        return true;
    fmpq_t amount;
    fmpq_init(amount);
    bool ok = read_amount(amount, text, strlen(text), ctx) && fmpz_is_one(fmpq_denref(amount)) &&
              fmpq_cmp_ui(amount, least) >= 0 && fmpq_cmp_ui(amount, most) <= 0;
    if (ok)
        *count = fmpz_get_ui(fmpq_numref(amount));
    fmpq_clear(amount);
    char rule[80];
    snprintf(rule, sizeof rule, "a whole number of %" PRIu64 "..%" PRIu64, least, most);
    return ok || pb_refuse_option(options, option, rule, ctx);
}

bool pb_option_seconds(double *seconds, const pb_options *options, pb_option option,
                       pb_context *ctx)
{
    const char *text = options->values[option];
    if (!text)
        return true;
    double value = read_rough_amount(text, strlen(text), ctx);
    if (value <= 0)
        return pb_refuse_option(options, option, "a number of seconds above 0", ctx);
    *seconds = PB_MIN(value, LONGEST_SECONDS);
    return true;
}

bool pb_option_duration(double *seconds, const pb_options *options, pb_option option,
                        pb_context *ctx)
{
    const char *text = options->values[option];
    if (!text)
        return true;
    fmpq_t amount;
    fmpq_init(amount);
    bool ok = read_amount(amount, text, strlen(text), ctx);
    if (ok)
        *seconds = fmin(pb_nearest_double(amount), LONGEST_SECONDS);
    fmpq_clear(amount);
    return ok || pb_refuse_option(options, option, "a number of seconds, 0 or more", ctx);
}

/* The bytes in a unit such as M, MB or MiB; 0 if it is none. */
static double unit_bytes(const char *unit)
{
    static const char prefixes[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0)
        return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
    const char *rest = unit + 1;
    if (!prefix || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0))
        return 0;
    return ldexp(1024, 10 * (int)(prefix - prefixes));
}

bool pb_option_size(uint64_t *bytes, const pb_options *options, pb_option option, pb_context *ctx)
{
    const char *text = options->values[option];
    if (!text)
        return true;
    size_t length = strspn(text, "0123456789.eE");
    double size = read_rough_amount(text, length, ctx) * unit_bytes(text + length);
    if (!(size >= 1))
        return pb_refuse_option(options, option, "a size such as 512M or 4G", ctx);
    *bytes = (uint64_t)PB_MIN(size, LARGEST_SIZE);
    return true;
}

bool pb_option_limits(pb_limits *limits, const pb_options *options, pb_context *ctx)
{
    uint64_t threads = limits->threads;
    bool ok = pb_option_count(&limits->states, options, PB_OPTION_MAX_STATES, 1, INT64_MAX, ctx) &&
              pb_option_count(&limits->work, options, PB_OPTION_MAX_WORK, 1, INT64_MAX, ctx) &&
              pb_option_size(&limits->memory, options, PB_OPTION_MAX_MEMORY, ctx) &&
              pb_option_seconds(&limits->seconds, options, PB_OPTION_TIMEOUT, ctx) &&
              pb_option_count(&threads, options, PB_OPTION_THREADS, 1, PB_MAX_THREADS, ctx);
    limits->threads = (unsigned)threads;
    return ok;
}

/* The `specific` option goes before --tolerance, which sets both kinds. */
static bool read_tolerance(bool *given, fmpq_t tolerance, const pb_options *options,
                           pb_option specific, pb_context *ctx)
{
    const pb_option by_rising_priority[] = {PB_OPTION_TOLERANCE, specific};
    for (size_t i = 0; i < PB_COUNT(by_rising_priority); i++) {
        pb_option option = by_rising_priority[i];
        const char *text = options->values[option];
        if (text && !read_amount(tolerance, text, strlen(text), ctx))
            return pb_refuse_option(options, option, "a number of 0 or more, such as 1e-9", ctx);
        *given = *given || text;
    }
    return true;
}

bool pb_option_modulus(fmpz_t modulus, const pb_options *options, pb_option option, pb_context *ctx)
{
    if (!pb_option_given(options, option))
        return true;
    pb_form form;
    pb_form_init(&form);
    bool ok = pb_form_parse(&form, options->values[option], ctx) && form.kind == PB_FORM_RESIDUE;
    if (ok)
        fmpz_set(modulus, form.modulus);
    pb_form_clear(&form);
    pb_recover(ctx, PB_BAD_CALL);
    return ok || pb_refuse_option(options, option, "mod[:M] here, with M of 2 or more", ctx);
}

static bool refuse_loose_tolerance(const pb_options *options, pb_context *ctx)
{
    pb_option option =
        pb_option_given(options, PB_OPTION_RELATIVE) ? PB_OPTION_RELATIVE : PB_OPTION_TOLERANCE;
    pb_refuse_option(options, option, "a number below 1, such as 1e-9", ctx);
    pb_extend_failure(ctx, ": " PB_LOOSE_TOLERANCE " (--absolute takes any size)");
    return false;
}

static bool read_ulps(pb_form *form, const pb_options *options, pb_context *ctx)
{
    const char *text = options->values[PB_OPTION_ULPS];
    form->has_ulps = text;
    if (text && (form->has_absolute || form->has_relative))
        return PB_FAIL(ctx, PB_BAD_CALL, "give --ulps or another tolerance, not both");
    return !text || read_amount(form->ulps, text, strlen(text), ctx) ||
           pb_refuse_option(options, PB_OPTION_ULPS, "a number of 0 or more, such as 0.5 or 4",
                            ctx);
}

bool pb_form_override_init(pb_form_override *override, const pb_options *options, pb_context *ctx)
{
    pb_form *form = &override->form;
    pb_form_init(form);
    override->sets_format = pb_option_given(options, PB_OPTION_AS);
    bool ok =
        (!override->sets_format || pb_form_parse(form, options->values[PB_OPTION_AS], ctx)) &&
        read_tolerance(&form->has_absolute, form->absolute, options, PB_OPTION_ABSOLUTE, ctx) &&
        read_tolerance(&form->has_relative, form->relative, options, PB_OPTION_RELATIVE, ctx) &&
        (fmpq_cmp_ui(form->relative, 1) < 0 || refuse_loose_tolerance(options, ctx)) &&
        read_ulps(form, options, ctx);
    override->sets_tolerance = form->has_absolute || form->has_relative || form->has_ulps;
    return ok;
}

void pb_form_override_clear(pb_form_override *override)
{
    pb_form_clear(&override->form);
}
