/* The grammar. Each part is checked as soon as it has been read. */
#include "crosscheck/certificate/arithmetic/reader.h"

#include "crosscheck/certificate/arithmetic/conditions.h"

static const char KINDS[] = "chance|choose|oppose|end|discard";

static void clear_numbers(pb_claimed_numbers *numbers, pb_context *ctx)
{
    for (size_t i = 0; i < numbers->count; i++)
        mpq_clear(&numbers->items[i]);
    pb_free(numbers->items, ctx);
    *numbers = (pb_claimed_numbers){0};
}

static void reset_case(pb_claimed_case *k, pb_context *ctx)
{
    for (size_t i = 0; i < k->states.count; i++)
        mpz_clear(k->states.items[i].total);
    for (size_t i = 0; i < k->edges.count; i++)
        mpz_clear(k->edges.items[i].weight);
    for (size_t i = 0; i < k->entries.count; i++)
        mpq_clear(k->entries.items[i].number);
    for (size_t i = 0; i < k->queries.count; i++)
        mpq_clear(k->queries.items[i].number);
    void *blocks[] = {k->cells.items,   k->states.items,  k->edges.items,
                      k->entries.items, k->queries.items, k->plays.items};
    for (size_t i = 0; i < PB_COUNT(blocks); i++)
        pb_free(blocks[i], ctx);
    pb_claimed_numbers *lists[] = {&k->terms,  &k->answers, &k->lost,
                                   &k->visits, &k->values,  &k->squares};
    for (size_t i = 0; i < PB_COUNT(lists); i++)
        clear_numbers(lists[i], ctx);
    pb_text_clear(&k->names);
    pb_text_clear(&k->output);
    *k = (pb_claimed_case){
        .number = k->number, .names = pb_text_empty(ctx), .output = pb_text_empty(ctx)};
}

static pb_stretch read_text(pb_text *text, pb_certificate *c)
{
    size_t first = text->length;
    pb_scan_text(c->keeps_texts ? text : NULL, &c->scanner);
    return (pb_stretch){first, text->length};
}

/* An index of least..end-1 and a number. Returns the index. */
static uint32_t read_entry(pb_certificate *c, size_t least, size_t end)
{
    pb_claimed_case *k = &c->current;
    if (!PB_RESERVE(k->entries, 1, c->scanner.ctx))
        return 0;
    pb_entry *entry = &k->entries.items[k->entries.count++];
    mpq_init(entry->number);
    entry->index = pb_scan_index(&c->scanner, least, end);
    pb_scan_number(entry->number, &c->scanner);
    return entry->index;
}

static pb_stretch read_rising_entries(pb_certificate *c, const char *keyword, size_t end)
{
    size_t first = c->current.entries.count;
    for (size_t least = 0; pb_scan_line(&c->scanner, keyword);)
        least = (size_t)read_entry(c, least, end) + 1;
    return (pb_stretch){first, c->current.entries.count};
}

/* edge = "edge" STATE WEIGHT [CELL NUMBER]... */
static void read_edge(pb_certificate *c, pb_claimed_state *state)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    if (!PB_RESERVE(k->edges, 1, s->ctx))
        return;
    pb_claimed_edge *edge = &k->edges.items[k->edges.count++];
    mpz_init(edge->weight);
    edge->target = pb_scan_index(s, 0, PB_NO_INDEX);
    pb_scan_integer(edge->weight, s);
    pb_scan_demand(s, mpz_sgn(edge->weight) > 0, "a weight must be positive");
    pb_scan_demand(s, state->kind == PB_CLAIM_CHANCE || mpz_cmp_ui(edge->weight, 1) == 0,
                   "a decision's weights must be 1");
    mpz_add(state->total, state->total, edge->weight);
    edge->increments.first = k->entries.count;
    while (pb_scan_has_word(s))
        read_entry(c, 0, k->cells.count);
    edge->increments.end = k->entries.count;
}

/* state = "state" COUNT KIND RANK TEXT edge* */
static void read_state(pb_certificate *c)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    pb_scan_count(s, k->states.count);
    if (!PB_RESERVE(k->states, 1, s->ctx))
        return;
    pb_claimed_state *state = &k->states.items[k->states.count++];
    mpz_init(state->total);
    state->kind = (pb_claimed_kind)pb_scan_choice(s, KINDS);
    state->rank = pb_scan_word(s, "never") ? PB_NEVER : pb_scan_index(s, 0, PB_NO_INDEX);
    state->name = read_text(&k->names, c);
    state->edges.first = k->edges.count;
    if (state->kind < PB_CLAIM_END && pb_scan_required_line(s, "edge")) {
        do
            read_edge(c, state);
        while (pb_scan_line(s, "edge"));
    }
    state->edges.end = k->edges.count;
    k->has_decisions |= state->kind == PB_CLAIM_CHOOSE || state->kind == PB_CLAIM_OPPOSE;
    k->has_discards |= state->kind == PB_CLAIM_DISCARD;
    k->may_never_end |= state->rank == PB_NEVER;
}

/* The first line's keyword has been taken. */
static void read_table(pb_claimed_numbers *table, pb_certificate *c, const char *keyword)
{
    pb_scanner *s = &c->scanner;
    do {
        pb_scan_count(s, table->count);
        mpq_ptr number = pb_add_claimed_number(table, s->ctx);
        if (number)
            pb_scan_number(number, s);
    } while (table->count < c->current.states.count && pb_scan_required_line(s, keyword));
}

static void read_chain(pb_certificate *c)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    while (pb_scan_line(s, "cell")) {
        pb_scan_count(s, k->cells.count);
        pb_stretch name = read_text(&k->names, c);
        (void)PB_PUSH(k->cells, name, s->ctx);
    }
    for (bool more = pb_scan_required_line(s, "state"); more; more = pb_scan_line(s, "state"))
        read_state(c);
    for (size_t i = 0; i < k->edges.count && !pb_failed(s->ctx); i++)
        pb_scan_demand(s, k->edges.items[i].target < k->states.count,
                       "the states end here, but an edge leads to a later one");
    pb_scan_demand(s, !k->has_decisions || !k->has_discards,
                   "a case with decisions has no discard");
    if (!k->has_decisions && pb_scan_line(s, "lost"))
        read_table(&k->lost, c, "lost");
    if (!k->has_decisions && pb_scan_line(s, "visits"))
        read_table(&k->visits, c, "visits");
    if (pb_certificate_stands(c))
        pb_check_claimed_chain(c);
}

/* ("play" | "boundless") STATE NUMBER EDGE INDEX [INDEX INDEX] | "endless" STATE EDGE INDEX */
static void read_play(pb_certificate *c, bool is_expectation)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    const pb_claimed_state *state = &k->states.items[k->plays.count];
    bool decides = state->kind == PB_CLAIM_CHOOSE || state->kind == PB_CLAIM_OPPOSE;
    bool is_endless = is_expectation && pb_scan_line(s, "endless");
    pb_claimed_play play = {.sort = is_endless ? PB_CLAIM_ENDLESS
                                    : is_expectation && pb_scan_line(s, "boundless")
                                        ? PB_CLAIM_BOUNDLESS
                                        : PB_CLAIM_PLAY};
    mpq_ptr value = pb_add_claimed_number(&k->values, s->ctx);
    if (!value || (play.sort == PB_CLAIM_PLAY && !pb_scan_required_line(s, "play")))
        return;
    pb_scan_count(s, k->plays.count);
    if (!is_endless)
        pb_scan_number(value, s);
    play.edge = pb_scan_index(s, 0, decides ? state->edges.end - state->edges.first : 1);
    if (!is_endless)
        play.progress = pb_scan_index(s, 0, PB_NO_INDEX);
    if (!is_endless && is_expectation)
        play.escape = pb_scan_index(s, 0, PB_NO_INDEX);
    if (is_expectation)
        play.height = pb_scan_index(s, 0, PB_NO_INDEX);
    (void)PB_PUSH(k->plays, play, s->ctx);
}

static void read_query_table(pb_certificate *c, pb_claimed_statistic statistic)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    if (k->has_decisions) {
        for (k->plays.count = 0; k->plays.count < k->states.count && !pb_failed(s->ctx);)
            read_play(c, statistic == PB_CLAIM_EXPECT);
        return;
    }
    if ((statistic != PB_CLAIM_PROB || !k->visits.count) && pb_scan_required_line(s, "value"))
        read_table(&k->values, c, "value");
    if (statistic == PB_CLAIM_VARIANCE && pb_scan_required_line(s, "square"))
        read_table(&k->squares, c, "square");
}

/* query = "query" COUNT STATISTIC GOAL NUMBER ending* factor* table */
static void read_query(pb_certificate *c)
{
    pb_scanner *s = &c->scanner;
    pb_claimed_case *k = &c->current;
    pb_scan_count(s, k->queries.count);
    if (!PB_RESERVE(k->queries, 1, s->ctx))
        return;
    pb_claimed_query *query = &k->queries.items[k->queries.count++];
    mpq_init(query->number);
    query->statistic = (pb_claimed_statistic)pb_scan_choice(s, "prob|expect|variance");
    query->goal = (pb_claimed_goal)pb_scan_choice(s, "any|max|min");
    pb_scan_demand(s,
                   !k->has_decisions ||
                       (query->statistic != PB_CLAIM_VARIANCE && query->goal != PB_CLAIM_ANY),
                   "a query about decisions is prob or expect, and max or min");
    pb_scan_number(query->number, s);
    query->endings = read_rising_entries(c, "ending", k->states.count);
    query->factors = read_rising_entries(c, "factor", k->cells.count);

    double held = s->held;
    read_query_table(c, query->statistic);
    if (pb_certificate_stands(c))
        pb_check_claimed_query(c, query);
    clear_numbers(&k->values, s->ctx);
    clear_numbers(&k->squares, s->ctx);
    s->held = held;
}

bool pb_certificate_next_case(pb_certificate *c)
{
    pb_scanner *s = &c->scanner;
    if (!pb_scan_line(s, "case"))
        return false;
    reset_case(&c->current, s->ctx);
    s->held = 0;
    pb_scan_count(s, ++c->current.number);
    read_chain(c);
    while (pb_scan_line(s, "query"))
        read_query(c);
    while (pb_scan_line(s, "term"))
        pb_read_term(c);
    while (pb_scan_line(s, "answer"))
        pb_read_answer(c);
    while (pb_scan_line(s, "output"))
        read_text(&c->current.output, c);
    return !pb_failed(s->ctx);
}

bool pb_certificate_finish(pb_certificate *c)
{
    while (pb_certificate_next_case(c))
        continue;
    pb_scan_required_line(&c->scanner, "end");
    pb_scan_end_of_file(&c->scanner);
    return !pb_failed(c->scanner.ctx);
}

bool pb_certificate_open(pb_certificate *c, FILE *stream, const char *name, bool keeps_texts,
                         pb_context *ctx)
{
    pb_text empty = pb_text_empty(ctx);
    *c = (pb_certificate){.scanner = {.stream = stream, .name = name, .ctx = ctx, .line = empty},
                          .keeps_texts = keeps_texts,
                          .model = empty,
                          .input = empty,
                          .current = {.names = empty, .output = empty},
                          .objection = empty};
    mpq_inits(c->sum, c->worth, c->increment, c->product, NULL);
    pb_scanner *s = &c->scanner;
    if (pb_scan_required_line(s, "probity-certificate") && !pb_scan_word(s, "1"))
        pb_scan_refuse(s, "version 1, the only one that this release reads");
    for (bool more = pb_scan_required_line(s, "model"); more; more = pb_scan_line(s, "model"))
        read_text(&c->model, c);
    while (pb_scan_line(s, "input"))
        read_text(&c->input, c);
    c->unchecked = pb_scan_line(s, "unchecked");
    return !pb_failed(ctx);
}

void pb_certificate_clear(pb_certificate *c)
{
    reset_case(&c->current, c->scanner.ctx);
    pb_scanner_clear(&c->scanner);
    pb_text_clear(&c->model);
    pb_text_clear(&c->input);
    pb_text_clear(&c->objection);
    mpq_clears(c->sum, c->worth, c->increment, c->product, NULL);
}
