/* What this process may use of the machine. */
#ifndef PB_BASE_MACHINE_H
#define PB_BASE_MACHINE_H

#include <stdint.h>

/* The least of physical memory, the resource limits and the control groups' limits, in bytes. */
uint64_t pb_machine_memory(void);

unsigned pb_machine_cores(void);

#endif
