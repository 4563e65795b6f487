#include "sweep/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "sweep/simplex.h"

enum {
    MOST_LESSONS = 512,
    MOST_MULTIPLES = 64,
    /* An inner loop that starts again is taken to have run this much longer than it has. */
    MARGIN = 8,
};

static bool works_on_bits(pb_operation operation)
{
    return (operation >= PB_OP_BIT_AND && operation <= PB_OP_SHIFT_RIGHT) ||
           operation == PB_OP_POPCOUNT;
}

static void note_registers(pb_ranking *r, const pb_instruction *in)
{
    if (in->operation == PB_OP_COUNT_UP || in->operation == PB_OP_COUNT_DOWN)
        r->direction[in->out] = in->operation == PB_OP_COUNT_UP ? 1 : -1;
    if (works_on_bits(in->operation))
        r->holds_bits[in->out] = r->holds_bits[PB_MAX(in->x, 0)] = true;
    for (size_t i = 0; in->operation == PB_OP_BAG && i < pb_list_count(r->program, in->list); i++)
        r->counts[pb_list_items(r->program, in->list)[i]] = *pb_list_items(r->program, in->list);
}

/* Stages are numbered backwards at first. Discarded runs have one of their own, at the end. */
static void find_stages(pb_ranking *r)
{
    const pb_program *program = r->program;
    uint32_t start = UINT32_MAX, count = 0;
    for (uint32_t at = program->end + 1; at-- > 0;) {
        const pb_instruction *in = &program->code.items[at];
        count += at < start;
        start = PB_MIN(start, at);
        if (pb_has_trait(in->operation, PB_JUMPS))
            start = PB_MIN(start, in->jump);
        if (in->place)
            r->stage_of[in->place] = count;
    }
    for (size_t place = 0; place < program->places.count; place++)
        r->stage_of[place] = count - r->stage_of[place];
    r->stage_count = count + 1;
}

bool pb_ranking_init(pb_ranking *r, const pb_program *program, const pb_shapes *shapes,
                     pb_context *ctx)
{
    *r = (pb_ranking){.program = program,
                      .shapes = shapes,
                      .stage_of = PB_NEW(uint32_t, program->places.count, ctx),
                      .direction = PB_NEW(int8_t, program->registers.count, ctx),
                      .holds_bits = PB_NEW(bool, program->registers.count, ctx),
                      .counts = PB_NEW(pb_register, program->registers.count, ctx)};
    if (!r->stage_of || !r->direction || !r->holds_bits || !r->counts)
        return false;
    for (size_t at = 0; at <= program->end; at++)
        note_registers(r, &program->code.items[at]);
    find_stages(r);
    r->stages = PB_NEW(pb_stage, r->stage_count, ctx);
    return r->stages != NULL;
}

void pb_ranking_clear(pb_ranking *r, pb_context *ctx)
{
    for (size_t i = 0; r->stages && i < r->stage_count; i++)
        PB_FREE_EACH(ctx, r->stages[i].features.items, r->stages[i].lessons.items);
    PB_FREE_EACH(ctx, r->stages, r->stage_of, r->direction, r->holds_bits, r->counts);
}

static const pb_register *live_in(size_t *count, const pb_ranking *r, const pb_state_shape *shape)
{
    pb_list live = r->program->places.items[shape->place].live;
    *count = pb_list_count(r->program, live);
    return pb_list_items(r->program, live);
}

/* Returns how many cells the register has in the shape. */
static uint32_t find_cells(size_t *first, const pb_ranking *r, uint32_t number, pb_register reg)
{
    const pb_state_shape *shape = &r->shapes->list.items[number];
    size_t count;
    const pb_register *live = live_in(&count, r, shape);
    *first = 0;
    for (size_t i = 0; i < count; i++) {
        if (live[i] == reg) {
            *first = shape->first_cell[i];
            return shape->first_cell[i + 1] - shape->first_cell[i];
        }
    }
    return 0;
}

static bool find_cell(size_t *cell, const pb_ranking *r, uint32_t number, const pb_feature *feature)
{
    uint32_t count = find_cells(cell, r, number, feature->reg);
    *cell += feature->number;
    return feature->number < count;
}

static int32_t length_of(const pb_ranking *r, uint32_t number, pb_register reg)
{
    return (int32_t)find_cells(&(size_t){0}, r, number, reg);
}

static pb_column total_of(const pb_ranking *r, pb_batch *batch, pb_register reg,
                          const pb_states *states, pb_mask mask)
{
    pb_column total = pb_constant_column(0);
    pb_feature item = {.reg = reg}, count = {.reg = r->counts[reg]};
    for (size_t x, y;
         find_cell(&x, r, states->shape, &item) && find_cell(&y, r, states->shape, &count);
         item.number = ++count.number)
        total = pb_column_apply(
            batch, PB_OP_ADD, total,
            pb_column_apply(batch, PB_OP_MULTIPLY, states->cells[x], states->cells[y], mask), mask);
    return total;
}

/* Where the shape lacks it, it is 0. */
static pb_column value_of(const pb_ranking *r, pb_batch *batch, const pb_feature *feature,
                          const pb_states *states, pb_mask mask)
{
    size_t cell;
    if (!states || feature->kind == PB_FEATURE_SHAPE)
        return pb_constant_column(states && states->shape == feature->number);
    if (feature->kind == PB_FEATURE_LENGTH)
        return pb_constant_column(length_of(r, states->shape, feature->reg));
    if (feature->kind == PB_FEATURE_TOTAL)
        return total_of(r, batch, feature->reg, states, mask);
    if (!find_cell(&cell, r, states->shape, feature))
        return pb_constant_column(0);
    pb_column value = states->cells[cell], zero = pb_constant_column(0);
    if (feature->kind == PB_FEATURE_CELL)
        return value;
    return pb_column_apply(batch, PB_OP_POPCOUNT,
                           pb_column_apply(batch, PB_OP_MAXIMUM, value, zero, mask), zero, mask);
}

static pb_column change_of(const pb_ranking *r, pb_batch *batch, const pb_feature *feature,
                           pb_states to, const pb_states *from, pb_mask mask)
{
    return pb_column_apply(batch, PB_OP_SUBTRACT, value_of(r, batch, feature, &to, mask),
                           value_of(r, batch, feature, from, mask), mask);
}

static bool is_unchanged(const pb_ranking *r, const pb_feature *feature, pb_states to,
                         const pb_states *from)
{
    size_t now;
    if (!from || feature->kind > PB_FEATURE_BITS || !find_cell(&now, r, to.shape, feature))
        return false;
    size_t before = now;
    return (from->shape == to.shape || find_cell(&before, r, from->shape, feature)) &&
           pb_is_same_column(to.cells[now], from->cells[before]);
}

pb_column pb_rank_states(const pb_ranking *r, pb_batch *batch, pb_states to, const pb_states *from,
                         pb_mask mask)
{
    const pb_stage *stage = &r->stages[pb_stage_of(r, to.shape)];
    pb_column rank = pb_constant_column(0);
    for (size_t i = 0; i < stage->features.count; i++) {
        const pb_feature *feature = &stage->features.items[i];
        if (!feature->weight || is_unchanged(r, feature, to, from))
            continue;
        pb_column term =
            pb_column_apply(batch, PB_OP_MULTIPLY, change_of(r, batch, feature, to, from, mask),
                            pb_constant_column(abs(feature->weight)), mask);
        rank = pb_column_apply(batch, feature->weight > 0 ? PB_OP_ADD : PB_OP_SUBTRACT, rank, term,
                               mask);
    }
    return rank;
}

bool pb_rank_as_sum(int32_t *weights, const pb_ranking *r, uint32_t shape)
{
    const pb_stage *stage = &r->stages[pb_stage_of(r, shape)];
    size_t count = r->shapes->list.items[shape].cell_count, cell;
    memset(weights, 0, (count + 1) * sizeof *weights);
    for (size_t i = 0; i < stage->features.count; i++) {
        const pb_feature *feature = &stage->features.items[i];
        if ((feature->kind == PB_FEATURE_BITS || feature->kind == PB_FEATURE_TOTAL) &&
            feature->weight)
            return false;
        if (feature->kind == PB_FEATURE_SHAPE && feature->number == shape)
            weights[count] += feature->weight;
        if (feature->kind == PB_FEATURE_LENGTH)
            weights[count] += feature->weight * length_of(r, shape, feature->reg);
        if (feature->kind == PB_FEATURE_CELL && find_cell(&cell, r, shape, feature))
            weights[cell] = feature->weight;
    }
    return true;
}

bool pb_is_ranked_by_counters(const pb_ranking *r, uint32_t shape)
{
    const pb_stage *stage = &r->stages[pb_stage_of(r, shape)];
    for (size_t i = 0; i < stage->features.count; i++) {
        const pb_feature *feature = &stage->features.items[i];
        bool is_of_shape = feature->kind == PB_FEATURE_SHAPE || feature->kind == PB_FEATURE_LENGTH;
        if (feature->weight && !is_of_shape && !r->direction[feature->reg])
            return false;
    }
    return true;
}

static void add_feature(pb_stage *stage, pb_batch *batch, pb_feature feature, pb_context *ctx)
{
    for (size_t i = 0; i < stage->features.count; i++) {
        const pb_feature *known = &stage->features.items[i];
        if (known->kind == feature.kind && known->reg == feature.reg &&
            known->number == feature.number)
            return;
    }
    pb_batch_require(batch, stage->features.count < PB_MOST_FEATURES &&
                                PB_PUSH(stage->features, feature, ctx));
}

/* No earlier lesson can have had a new feature, so its change there was 0. */
static void add_features(pb_ranking *r, pb_batch *batch, uint32_t number, pb_context *ctx)
{
    pb_stage *stage = &r->stages[pb_stage_of(r, number)];
    const pb_state_shape *shape = &r->shapes->list.items[number];
    size_t count;
    const pb_register *live = live_in(&count, r, shape);
    add_feature(stage, batch, (pb_feature){.kind = PB_FEATURE_SHAPE, .number = number}, ctx);
    for (size_t i = 0; i < count; i++) {
        /* A row of a bag has no fixed place. */
        pb_register counts = r->counts[live[i]];
        uint32_t cells = counts ? 0 : shape->first_cell[i + 1] - shape->first_cell[i];
        if (counts && counts != live[i])
            add_feature(stage, batch, (pb_feature){PB_FEATURE_TOTAL, live[i], 0, 0}, ctx);
        for (uint32_t cell = 0; cell < cells; cell++)
            add_feature(stage, batch, (pb_feature){PB_FEATURE_CELL, live[i], cell, 0}, ctx);
        if (cells == 1 && r->holds_bits[live[i]])
            add_feature(stage, batch, (pb_feature){PB_FEATURE_BITS, live[i], 0, 0}, ctx);
    }
}

/* Only of lists that an edge changes. That one is gone at some place is for the shapes to say. */
static void add_lengths(pb_ranking *r, pb_batch *batch, uint32_t to, uint32_t from, pb_context *ctx)
{
    size_t count;
    const pb_register *live = live_in(&count, r, &r->shapes->list.items[to]);
    for (size_t i = 0; i < count; i++) {
        int32_t now = length_of(r, to, live[i]), before = length_of(r, from, live[i]);
        if (now && before && now != before && !r->counts[live[i]])
            add_feature(&r->stages[pb_stage_of(r, to)], batch,
                        (pb_feature){PB_FEATURE_LENGTH, live[i], 0, 0}, ctx);
    }
}

static int direction_of(const pb_ranking *r, const pb_feature *feature)
{
    return feature->kind == PB_FEATURE_CELL ? r->direction[feature->reg] : 0;
}

void pb_ranking_note(pb_ranking *r, pb_batch *batch, pb_states to, pb_states from, size_t lane,
                     pb_context *ctx)
{
    pb_stage *stage = &r->stages[pb_stage_of(r, to.shape)];
    add_features(r, batch, to.shape, ctx);
    add_features(r, batch, from.shape, ctx);
    add_lengths(r, batch, to.shape, from.shape, ctx);
    int32_t lesson[PB_MOST_FEATURES] = {0};
    for (size_t i = 0; i < stage->features.count; i++) {
        const pb_feature *feature = &stage->features.items[i];
        int64_t change = pb_column_at(change_of(r, batch, feature, to, &from, batch->all), lane);
        if (change * direction_of(r, feature) < 0 && pb_fits_column(change * MARGIN))
            change *= MARGIN;
        lesson[i] = (int32_t)change;
    }
    stage->is_stale = true;
    for (size_t at = 0; at < stage->lessons.count; at += PB_MOST_FEATURES)
        if (memcmp(stage->lessons.items + at, lesson, sizeof lesson) == 0)
            return;
    pb_batch_require(batch, stage->lessons.count < (size_t)MOST_LESSONS * PB_MOST_FEATURES &&
                                PB_RESERVE(stage->lessons, PB_MOST_FEATURES, ctx));
    memcpy(stage->lessons.items + stage->lessons.count, lesson, sizeof lesson);
    stage->lessons.count += PB_MOST_FEATURES;
}

/* Cheap features give few and wide layers. */
static double cost_of(const pb_ranking *r, const pb_feature *feature)
{
    return feature->kind == PB_FEATURE_LENGTH  ? 5e-7
           : feature->kind == PB_FEATURE_SHAPE ? 1e-6
           : direction_of(r, feature)          ? 1e-5
           : feature->kind == PB_FEATURE_BITS  ? 1e-3
                                               : 1;
}

/* A feature has a column for each sign of its weight, but a counter may use only its own. */
static void fill_table(double *table, const pb_ranking *r, const pb_stage *stage, size_t rows)
{
    size_t count = stage->features.count, stride = 2 * count + 1;
    for (size_t i = 0; i < 2 * count; i++) {
        const pb_feature *feature = &stage->features.items[i / 2];
        int sign = i % 2 ? -1 : 1;
        for (size_t row = 0, number = i / 2; row < rows && direction_of(r, feature) != -sign;
             row++) {
            double change = stage->lessons.items[row * PB_MOST_FEATURES + number];
            table[row * stride + i] = sign * change;
        }
        table[rows * stride + i] = cost_of(r, feature);
    }
    for (size_t row = 0; row < rows; row++)
        table[row * stride + 2 * count] = -1;
}

static bool try_weights(pb_stage *stage, const double *x, double scale)
{
    enum { HEAVIEST = 1 << 24 };
    for (size_t i = 0; i < stage->features.count; i++) {
        double weight = round((x[2 * i] - x[2 * i + 1]) * scale);
        if (!(fabs(weight) < HEAVIEST))
            return false;
        stage->features.items[i].weight = (int32_t)weight;
    }
    for (size_t at = 0; at < stage->lessons.count; at += PB_MOST_FEATURES) {
        double rise = 0;
        for (size_t i = 0; i < stage->features.count; i++)
            rise += (double)stage->features.items[i].weight * stage->lessons.items[at + i];
        if (rise < 1)
            return false;
    }
    return true;
}

static bool round_weights(pb_stage *stage, const double *x)
{
    double lightest = 1;
    for (size_t i = 0; i < 2 * stage->features.count; i++)
        if (x[i] > 1e-9 && stage->features.items[i / 2].kind != PB_FEATURE_SHAPE)
            lightest = PB_MIN(lightest, x[i]);
    for (int multiple = 1; multiple <= MOST_MULTIPLES; multiple++)
        if (try_weights(stage, x, multiple / lightest))
            return true;
    return false;
}

static bool learn_stage(const pb_ranking *r, pb_stage *stage, pb_context *ctx)
{
    size_t rows = stage->lessons.count / PB_MOST_FEATURES, columns = 2 * stage->features.count;
    double *table = PB_NEW(double, (rows + 1) * (columns + 1), ctx), x[2 * PB_MOST_FEATURES];
    if (!table)
        return false;
    fill_table(table, r, stage, rows);
    bool ok = pb_simplex_minimise(x, table, rows, columns, ctx) && round_weights(stage, x);
    pb_free(table, ctx);
    stage->is_stale = false;
    return ok;
}

bool pb_ranking_learn(pb_ranking *r, pb_context *ctx)
{
    for (size_t i = 0; i < r->stage_count; i++)
        if (r->stages[i].is_stale && !learn_stage(r, &r->stages[i], ctx))
            return false;
    return true;
}
