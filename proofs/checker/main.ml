(* Runs the proved checker on each certificate that is named, and prints a line for each. Exits with
   the worst status: 0 true, 1 false, 2 malformed or unreadable, 3 not judged. *)

let verdict channel =
  let cases = Grammar.certificate (Words.of_channel channel) (Option.map Extracted.check_case) in
  if Array.mem (Some false) cases then (1, "false")
  else if Array.mem None cases then (3, "not judged: a case has decisions")
  else (0, "true")

let judge path =
  try
    let channel = open_in_bin path in
    Fun.protect ~finally:(fun () -> close_in channel) (fun () -> verdict channel)
  with
  | Words.Malformed (line, fault) -> (2, Printf.sprintf "malformed: line %d: %s" line fault)
  | Sys_error fault -> (2, "unreadable: " ^ fault)
  | Stack_overflow -> (3, "not judged: the stack is too small (raise `ulimit -s`)")

let report worst path =
  let status, message = judge path in
  Printf.printf "%s: %s\n%!" path message;
  max worst status

let () =
  match List.tl (Array.to_list Sys.argv) with
  | [] ->
      prerr_endline "usage: proved-checker CERTIFICATE...";
      exit 2
  | paths -> exit (List.fold_left report 0 paths)
