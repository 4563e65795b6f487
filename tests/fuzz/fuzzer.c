/* libFuzzer's entry point. FUZZ_TARGET names the target. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *name = getenv("FUZZ_TARGET");
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(name, target->name) == 0) {
            run_fuzz_target(target, (const char *)bytes, length);
            return 0;
        }
    }
    fprintf(stderr, "FUZZ_TARGET must name a target, such as model\n");
    _Exit(2);
}
