(* The lines and words of a certificate, as docs/certificates.md defines them. *)

exception Malformed of int * string

type t = {
  channel : in_channel;
  mutable line : int;
  mutable words : string list; (* what is left of the line; empty at the end of the file *)
  mutable started : bool; (* whether the line's keyword has been taken *)
}

let of_channel channel = { channel; line = 0; words = []; started = true }
let refuse file wanted = raise (Malformed (file.line, "expected " ^ wanted))
let demand file holds wanted = if not holds then refuse file wanted

let without prefix text =
  let skipped = if String.starts_with ~prefix text then String.length prefix else 0 in
  String.sub text skipped (String.length text - skipped)

(* [input_line] would not say whether the last line has its line feed. *)
let read_line file =
  let text = Buffer.create 80 in
  let rec read () =
    match input_char file.channel with
    | '\n' -> Some (Buffer.contents text)
    | '\000' -> refuse file "text"
    | byte ->
        Buffer.add_char text (if byte = '\t' || byte = '\r' then ' ' else byte);
        read ()
    | exception End_of_file -> if Buffer.length text = 0 then None else refuse file "a line feed"
  in
  file.line <- file.line + 1;
  read ()

let rec next_words file =
  match read_line file with
  | None -> []
  | Some text -> (
      let text = if file.line = 1 then without "\xEF\xBB\xBF" text else text in
      match List.filter (( <> ) "") (String.split_on_char ' ' text) with
      | [] -> next_words file
      | words -> words)

let finish_line file =
  if file.started then begin
    demand file (file.words = []) "the line's end";
    file.words <- next_words file;
    file.started <- false
  end

let has_word file = file.words <> []

let word file wanted =
  match file.words with
  | [] -> refuse file wanted
  | first :: rest ->
      file.words <- rest;
      file.started <- true;
      first

(* Takes the next word if it is this one. *)
let takes file expected =
  match file.words with
  | first :: _ when first = expected -> word file expected = expected
  | _ -> false

(* Takes the next line's keyword if it is this one. *)
let starts file keyword =
  finish_line file;
  takes file keyword

let require file keyword = demand file (starts file keyword) keyword

let choice file choices =
  let wanted = String.concat " or " (List.map fst choices) in
  match List.assoc_opt (word file wanted) choices with
  | Some chosen -> chosen
  | None -> refuse file wanted

let text file =
  demand file (String.starts_with ~prefix:"|" (word file "a text")) "a text";
  file.words <- []

let of_digits file digits =
  demand file (digits <> "" && String.for_all (fun c -> '0' <= c && c <= '9') digits) "digits";
  Z.of_string_base 10 digits

let of_signed file digits =
  let size = of_digits file (without "-" digits) in
  if digits.[0] = '-' then Z.neg size else size

let of_positive file digits =
  let value = of_digits file digits in
  demand file (Z.sign value > 0) "a positive number";
  value

let integer file = of_signed file (word file "an integer")
let weight file = of_positive file (word file "a weight")

let between file least limit =
  let value = of_digits file (word file "an index") in
  demand file
    (Z.geq value (Z.of_int least) && Z.lt value (Z.of_int limit))
    (Printf.sprintf "an index from %d and below %d" least limit);
  Z.to_int value

let index file = between file 0 ((1 lsl 32) - 1)
let count file expected = ignore (between file expected (expected + 1))

let number file : Extracted.q =
  match String.split_on_char '/' (word file "a number") with
  | [ top ] -> { qnum = of_signed file top; qden = Z.one }
  | [ top; bottom ] -> { qnum = of_signed file top; qden = of_positive file bottom }
  | _ -> refuse file "a number"

(* The digits and the places. *)
let decimal file =
  match String.split_on_char '.' (word file "a decimal") with
  | [ whole ] -> (of_signed file whole, Z.zero)
  | [ whole; part ] when without "-" whole <> "" && part <> "" ->
      (of_signed file (whole ^ part), Z.of_int (String.length part))
  | _ -> refuse file "a decimal"

let double file =
  let mantissa = integer file in
  let exponent = integer file in
  demand file
    (Z.numbits mantissa <= 53 && Z.geq exponent (Z.of_int (-1074)) && Z.leq exponent (Z.of_int 971))
    "a double";
  (mantissa, exponent)

(* Reads each of the next lines with this keyword, given its place among them. *)
let many file keyword read =
  let rec from place items =
    if starts file keyword then from (place + 1) (read place :: items)
    else Array.of_list (List.rev items)
  in
  from 0 []

let some file keyword read =
  let items = many file keyword read in
  demand file (Array.length items > 0) keyword;
  items

let optional file keyword read = if starts file keyword then Some (read ()) else None
