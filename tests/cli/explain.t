# Every role. The states are the start and the squares 0..4, of which 1..3 form one cycle.
$ cat > walk.prob <<'END'
> read n in 2..100
> var at = n // 2, steps = 0, last = 0
> while 0 < at < n {
>     last = pick([-1, 1])
>     at += last
>     steps += 1
> }
> output { print prob(at == n), expect(steps) }
> END
$ probity explain walk.prob -i 4
variable  role    values  why
at        state   5       line 3 needs it: while 0 < at < n {
steps     total           only added to and averaged, so it needs no states
n         fixed           the same in every run
last      unused          never needed across a draw

states       6
transitions  8
endings      2
cycles       1, the largest of 3 states
route        general: the engine, on the chain of the model's states
method       fractions: a forward pass in integers over a common denominator
...
work         ... steps
time         ... s: ... s exploring, ... s solving

# The method is that of the form asked for.
$ probity explain walk.prob -i 4 --as mod | grep method
method       residues: a forward pass in machine words

$ probity explain walk.prob -i 10 --json | python3 -c '
> import json, sys
> report = json.load(sys.stdin)
> print([(v["name"], v["role"], v["line"], v["values"]) for v in report["variables"]])
> print([report["cases"][0][key] for key in ("states", "transitions", "cycles", "largest_cycle")])'
[('n', 'fixed', 1, None), ('at', 'state', 3, 11), ('steps', 'total', 2, None), ('last', 'unused', 2, None)]
[12, 20, 1, 9]

# The variables are shown even where the states are too many.
$ probity explain walk.prob -i 100 --max-states 20 2>/dev/null | sed -n 2p
at        state           line 3 needs it: while 0 < at < n {
$ probity explain walk.prob -i 100 --max-states 20 --json
! probity: the states pass the limit of 20 (--max-states raises it)
! ...
[exit 3]

# A function's variable has one row however often it is called, and a loop's turn has a row too.
$ cat > twice.prob <<'END'
> cases in 1..9
> read turns in 1..9
> fn lowest() {
>     var low = 6
>     repeat turns { low = min(low, uniform(1, 6)) }
>     return low
> }
> var a = lowest()
> var b = lowest()
> output { print prob(a == b) }
> END
$ probity explain twice.prob -i "3  1 4 2" | grep -E '^(low|the turn|cases|largest)' | tr -s ' '
low state 6 line 5 needs it: ...
the turn of the loop on line 5 state 4 line 5 needs it: ...
cases 3
largest case 2

# A built-in's own code answers; its chain is counted only if it is small.
$ probity explain race -i "6 3 2 5 4" | grep -E '^(states|route|method)'
states       ...
route        built-in: code written for this problem, with no chain
method       the law of each player's finishing time, with no pairs of squares
$ probity explain race -i "30000 1 1 6 6" | grep '^states'
states  too many to count quickly; --engine general --no-reductions builds them

# The general route answers when it is asked for, and where the built-in's code cannot.
$ for options in "" "--engine general" "--unchecked"; do
>     probity explain duel -i "1 2 1 2" $options --json | grep -o '"route": *"[a-z-]*"'
> done
"route": "built-in"
"route": "general"
"route": "built-in"
$ probity explain duel -i "1 2 1 -2" --unchecked | grep '^route'
route        general: ...
