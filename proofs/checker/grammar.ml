(* Reads the cases of a certificate into the types of proofs/coq/Certificate.v. *)

module E = Extracted
open Words

type state = { kind : E.kind; decides : bool; rank : Z.t option; edges : E.edge list }

(* What the lines of a query depend on. *)
type shape = { states : state array; cells : int; has_decisions : bool; has_visits : bool }

let zero : E.q = { qnum = Z.zero; qden = Z.one }

(* The checker's tables are total functions. *)
let at items default index =
  if Z.lt index (Z.of_int (Array.length items)) then items.(Z.to_int index) else default

let length items = Z.of_int (Array.length items)
let one_of file limit = Z.of_int (between file 0 limit)

let edge file ~cells ~decides _ : E.edge =
  let target = Z.of_int (index file) in
  let weight = weight file in
  demand file ((not decides) || Z.equal weight Z.one) "a decision's weight of 1";
  let rec amounts earlier =
    if has_word file then
      let cell = one_of file cells in
      amounts ((cell, number file) :: earlier)
    else List.rev earlier
  in
  { target; weight; amounts = amounts [] }

let state file ~cells place =
  count file place;
  let kind, decides =
    choice file
      [ ("chance", (E.Chance, false)); ("choose", (E.Chance, true)); ("oppose", (E.Chance, true));
        ("end", (E.End, false)); ("discard", (E.Discard, false)) ]
  in
  let rank = if takes file "never" then None else Some (Z.of_int (index file)) in
  text file;
  let edges = if kind = E.Chance then some file "edge" (edge file ~cells ~decides) else [||] in
  { kind; decides; rank; edges = Array.to_list edges }

let table file keyword states ~present =
  let row place = count file place; number file in
  let rows = if present = `Never then [||] else many file keyword row in
  let is_absent = Array.length rows = 0 && present <> `Always in
  demand file (is_absent || Array.length rows = Array.length states) (keyword ^ " for each state");
  if is_absent then None else Some (at rows zero)

let or_zeros = Option.value ~default:(fun _ -> zero)

let rising file keyword limit =
  let least = ref 0 in
  let entry _ =
    let place = between file !least limit in
    least := place + 1;
    (Z.of_int place, number file)
  in
  Array.to_list (many file keyword entry)

(* Read only to tell a malformed file from one that the checker does not cover. *)
let skip_play file asks place state =
  let is_endless = asks = E.Expect && starts file "endless" in
  let is_boundless = asks = E.Expect && (not is_endless) && starts file "boundless" in
  if not (is_endless || is_boundless) then require file "play";
  count file place;
  if not is_endless then ignore (number file);
  ignore (one_of file (if state.decides then List.length state.edges else 1));
  for _ = 1 to if asks = E.Expect && not is_endless then 3 else 1 do
    ignore (index file)
  done

let query file shape place : E.query =
  count file place;
  let asks = choice file [ ("prob", E.Prob); ("expect", E.Expect); ("variance", E.Variance) ] in
  let has_goal = choice file [ ("any", false); ("max", true); ("min", true) ] in
  demand file ((not shape.has_decisions) || (has_goal && asks <> E.Variance)) "a query of decisions";
  let query_number = number file in
  let endings = rising file "ending" (Array.length shape.states) in
  let factors = rising file "factor" shape.cells in
  if shape.has_decisions then Array.iteri (skip_play file asks) shape.states;
  let table_if wanted keyword =
    let present = if wanted && not shape.has_decisions then `Always else `Never in
    or_zeros (table file keyword shape.states ~present)
  in
  let values = table_if (asks <> E.Prob || not shape.has_visits) "value" in
  let squares = table_if (asks = E.Variance) "square" in
  { asks; query_number; endings; factors; values; squares }

let term file ~queries place : E.term =
  count file place;
  if takes file "constant" then Constant (number file)
  else if takes file "query" then Query (one_of file queries)
  else
    let operation =
      choice file
        [ ("add", E.Add); ("subtract", E.Subtract); ("multiply", E.Multiply); ("divide", E.Divide) ]
    in
    let left = one_of file place in
    Operation (operation, left, one_of file place)

let pair read file () =
  let first = read file in
  (first, read file)

let answer file ~terms _ : E.answer =
  let answer_term = one_of file terms in
  let answer_number = number file in
  let residue = optional file "residue" (pair integer file) in
  require file "decimal";
  let ties_up = choice file [ ("even", false); ("up", true) ] in
  let digits, places = decimal file in
  let nearest_double = optional file "nearest" (fun () -> double file) in
  let float_and_bound = optional file "float" (pair double file) in
  { answer_term; answer_number; residue; ties_up; digits; places; nearest_double; float_and_bound }

let states_of file ~cells =
  let states = some file "state" (state file ~cells) in
  let stays (edge : E.edge) = Z.lt edge.target (length states) in
  demand file (Array.for_all (fun s -> List.for_all stays s.edges) states) "every edge's state";
  states

(* What follows the keyword `case`; None if the case has decisions. *)
let case file place : E.case option =
  count file (place + 1);
  let cells = Array.length (many file "cell" (fun place -> count file place; text file)) in
  let states = states_of file ~cells in
  let has_decisions = Array.exists (fun s -> s.decides) states in
  demand file
    (not (has_decisions && Array.exists (fun s -> s.kind = E.Discard) states))
    "no discard beside decisions";
  let present = if has_decisions then `Never else `Maybe in
  let lost = or_zeros (table file "lost" states ~present) in
  let visits = table file "visits" states ~present in
  let shape = { states; cells; has_decisions; has_visits = Option.is_some visits } in
  let queries = many file "query" (query file shape) in
  let terms = many file "term" (term file ~queries:(Array.length queries)) in
  let answers = many file "answer" (answer file ~terms:(Array.length terms)) in
  ignore (many file "output" (fun _ -> text file));
  let state_at = at states states.(0) in
  let no_query : E.query =
    { asks = Prob; query_number = zero; endings = []; factors = []; values = lost; squares = lost }
  in
  if has_decisions then None
  else
    Some
      { chain_of =
          { size = length states;
            kind_of = (fun s -> (state_at s).kind);
            edges = (fun s -> (state_at s).edges) };
        ranks = (fun s -> (state_at s).rank);
        lost;
        visits;
        query_count = length queries;
        query_at = at queries no_query;
        term_count = length terms;
        term_at = at terms (E.Constant zero);
        answers = Array.to_list answers }

(* Judges each case as soon as it has been read, and returns the verdicts. *)
let certificate file judge =
  require file "probity-certificate";
  demand file (takes file "1") "version 1";
  ignore (some file "model" (fun _ -> text file));
  ignore (many file "input" (fun _ -> text file));
  ignore (starts file "unchecked");
  let verdicts = many file "case" (fun place -> judge (case file place)) in
  require file "end";
  finish_line file;
  demand file (not (has_word file)) "the file's end";
  verdicts
