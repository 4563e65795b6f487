/* A *passenger* is a variable of the state that steers nothing, in a model that asks for some mean.
 * Its moments may take the place of most states. */
#ifndef PB_ENDLESS_PASSENGER_H
#define PB_ENDLESS_PASSENGER_H

#include "model/run/run.h"

bool pb_has_passenger(bool *has, const pb_program *program, pb_context *ctx);

/* Of those that no condition of a query reads, the one with the most values in the states found so
 * far, or 0. It has to take ever more, and they have to make the states several times as many. */
bool pb_find_spreading_passenger(pb_register *found, const pb_run *run, pb_context *ctx);

#endif
