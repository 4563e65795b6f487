(** Writes the checker as OCaml, with Zarith's integers for Coq's. This step is trusted. *)
From Coq Require Import ZArith Extraction ExtrOcamlBasic ExtrOcamlZBigInt.
From Probity Require Checker.

(** The standard library leaves this one to go bit by bit. It gives the gcd and both cofactors. *)
Extract Constant Z.ggcd => "Big_int_Z.(fun a b ->
  let g = gcd_big_int a b in
  if sign_big_int g = 0 then (g, (g, g)) else (g, (div_big_int a g, div_big_int b g)))".

Extraction "extracted.ml" Checker.check_case.
