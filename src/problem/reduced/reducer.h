/* What the reduced route keeps for one case. */
#ifndef PB_PROBLEM_REDUCER_H
#define PB_PROBLEM_REDUCER_H

#include "model/run/run.h"
#include "model/transform/unroll.h"

typedef struct {
    bool is_whole;        /* see pb_unroller */
    bool wants_fractions; /* so weights are best made exactly */
    bool needs_rewrite;   /* a slice alone is no reason to take this route */
    bool is_forced;       /* nor is its estimated cost one against it */
    bool has_passenger;   /* so the turns of a loop are unlikely to share few states */
    uint64_t chain_work;  /* for each chain, or 0 for no limit of its own */
    double most_cost;     /* the logarithm of the estimated steps of all chains, or 0 likewise */
    const pb_form_override *form; /* or NULL, and then no chain is swept */
    bool must_sweep;              /* wherever it can, however small the chain */
} pb_reduced_options;

typedef struct {
    struct pb_subchain *chain;
    size_t number; /* among its queries */
} pb_reduced_quantity;

typedef struct pb_reduced {
    pb_reduced_options options;
    const pb_run *run;
    pb_unroller unroller;
    double allowance, cost; /* logarithms of estimated steps */
    uint64_t chain_work;    /* that the chains have taken */
    size_t draws;           /* in the process */
    pb_site_id *effects;    /* the network's, as they are between queries */
    int law_depth, sweeps_in_vain;

    pb_keys keys; /* of the chains, by what they compute */
    PB_VECTOR(struct pb_subchain *) chains;
    PB_VECTOR(pb_site_law) laws;
    PB_VECTOR(pb_reduced_quantity) quantities;

    bool has_declined, may_never_end;
    bool has_rewrite;  /* a loop, a draw or an array was rewritten, so more work may well pay */
    pb_findings tried; /* in its variants, whether or not their chains were small enough */
} pb_reduced;

#endif
