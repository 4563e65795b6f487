# A float's last digits and its bound belong to the algorithm, so they are left open here.
$ probity verify frenzy -i "6  1 7  2 8  3 9  4 10  5 11  6 12"
answer  exact                 residue                  float ... ulps ... error ... bound ... verdict
1       254960209/648000000   398740769 mod 998244353  0.3934571126543... agree
...
routes agree: ...
verified: separate runs agree on 6 answers
$ probity verify duel -i "1 2 1 2" --as mod:1000000007
answer ...
1       11/27  ... mod 1000000007  0.407407407407407... agree

routes agree: ...
verified: separate runs agree on 1 answer
$ probity verify frenzy -i "1 1 1" --json
{
  "version": 1,
  "verified": true,
  "routes": ...,
  "routes_reason": ...,
  "solver": null,
  "answers": [
    {
      "case": 1,
      "answer": 1,
      "exact": "1",
      "modulus": "998244353",
      "residue": "1",
      "residue_status": "agrees",
      "residue_reason": null,
      "float": 1...,
      "hex": "0x1p+0",
      "exact_error": "0",
      "absolute_error": 0...,
      "relative_error": 0...,
      "ulps": 0...,
      "bound": ...,
      "bound_kind": "a-priori",
      "float_status": "agrees",
      "float_reason": null
    }
  ]
}

# One comparison suffices where the other is unavailable.
$ probity verify frenzy -i "3  1 2  2 2  1 3" --as mod:6
answer ...
1       1/6    - mod 6  0.166666666666666... agree
...
answer 1: the residue is unavailable: the modular run meets a zero divisor
...
verified: separate runs agree on 3 answers
$ probity verify frenzy -i "3  1 2  2 2  1 3" --as mod:6 --json | grep '"residue' | head -3
      "residue": null,
      "residue_status": "unavailable",
      "residue_reason": "the modular run meets a zero divisor",

# A second route past the limits is skipped; one of the three runs past them is a failure.
$ probity verify frenzy -i "7  1 7  2 8  3 9  4 10  5 11  6 12  7 13" | tail -2
routes skipped: too large for a second run on the general engine
verified: separate runs agree on 7 answers
$ probity verify frenzy -i "6  1 7  2 8  3 9  4 10  5 11  6 12" --max-work 1000
! probity: ...--max-work...
[exit 3]

$ probity verify frenzy -i "1 1 1" --as decimal
! probity: --as takes mod[:M] here, with M of 2 or more, not 'decimal'
[exit 2]

# A wide bound can hold a float that is of no use.
$ echo 'output { var a = answer(1), b = answer(1/3)
> repeat 40 { a, b = b, 13 / 3 * b - 4 / 3 * a }; print a, answer(1/3) }' > unstable.prob
$ probity verify unstable.prob | grep ':'
answer 1: the float is within its bound, but has no correct digit
verified: separate runs agree on 2 answers

# An irrational answer has no residue, and that is no zero divisor.
$ echo 'output decimal 6 { print sqrt(answer(2)) }' > root.prob; probity verify root.prob | grep '^answer 1'
answer 1: the residue is unavailable: this answer has no fraction, only enclosures
answer 1: the float is held to the enclosure [1.4142135623730950488...]
