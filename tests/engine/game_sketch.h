/* A game written out plainly, and the engine's game built from it. */
#ifndef PB_TESTS_GAME_SKETCH_H
#define PB_TESTS_GAME_SKETCH_H

#include "engine/game/game.h"

enum { MOST_MOVES = 4 };

typedef struct {
    pb_state target;
    int weight, update;
} sketch_move;

typedef struct {
    pb_state_kind kind;
    uint32_t count;
    sketch_move moves[MOST_MOVES];
    int value; /* of an ending; a probability counts the endings where it is positive */
} sketch_state;

/* Updates and values are in units of 1 / `scale`. */
typedef struct {
    size_t size;
    sketch_state *states;
    int scale;
    pb_statistic statistic;
    pb_goal goal;
} sketch;

typedef struct {
    pb_chain chain;
    pb_components components;
    pb_query query;
    pb_state *endings;
    fmpq *values;
    fmpq_t factor;
    pb_game *game; /* NULL if it was refused */
} built_game;

void build_game(built_game *built, const sketch *plan, pb_context *ctx);
void clear_game(built_game *built, pb_context *ctx);

#endif
