/* What this process may use of the machine. */
#ifndef PB_BASE_MACHINE_H
#define PB_BASE_MACHINE_H

#include <stdint.h>

/* The least of physical memory, the resource limits and the control groups' limits, in bytes. */
uint64_t pb_machine_memory(void);

/* The least limit on the groups that the file `memberships` lists, in a hierarchy of either version
 * at `root`; UINT64_MAX if there is none. */
uint64_t pb_control_group_memory(const char *memberships, const char *root);
uint64_t pb_control_group_cores(const char *memberships, const char *root);

enum { PB_THREAD_STACK = 8 << 20 };

/* How many more threads the resource limits leave room for. */
uint64_t pb_machine_room_for_threads(void);

/* Those that the process may run on, and that the control groups give it the time of. */
unsigned pb_machine_cores(void);

#endif
