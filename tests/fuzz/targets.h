/* The parsers as fuzz targets. Each takes any bytes, and ends the process if a promise breaks. */
#ifndef PB_TESTS_FUZZ_TARGETS_H
#define PB_TESTS_FUZZ_TARGETS_H

#include "judge/outputs/check.h"
#include "number/numeral.h"
#include "problem/problem.h"

typedef struct {
    const char *name;
    void (*run)(pb_slice data, pb_context *ctx);
} fuzz_target;

/* Ends with one that has no name. */
extern const fuzz_target fuzz_targets[];

/* Under small limits. Whatever the bytes, all memory comes back and no failure is internal. */
void run_fuzz_target(const fuzz_target *target, const char *bytes, size_t length);

void fuzz_model(pb_slice data, pb_context *ctx);
void fuzz_input(pb_slice data, pb_context *ctx);
void fuzz_output(pb_slice data, pb_context *ctx);
void fuzz_number(pb_slice data, pb_context *ctx);
void fuzz_certificate(pb_slice data, pb_context *ctx);

void insist(bool holds, const char *promise, const pb_context *ctx);

/* Holds a call's result to the failure that it recorded, forgets that, and returns the result. */
bool settle(bool ok, pb_context *ctx);

/* Cuts off and returns what precedes the first line `%%`, or all of the data. */
pb_slice take_section(pb_slice *data);

/* Cuts off the first byte, and returns it as a choice among `count`: 'a' is the first. */
size_t take_choice(pb_slice *data, size_t count);

/* As a file is read. The text must be cleared even if this fails. */
bool decode(pb_text *text, pb_slice data, pb_context *ctx);

/* Appends what `solve` prints. */
bool print_answers(pb_text *out, const pb_problem *problem, pb_input input, bool unchecked,
                   pb_context *ctx);

#endif
