$ cat > bin/run <<'END'
> #!/bin/sh
> printf '%s\n' "$1" > m.prob; input=$2; shift; [ $# = 0 ] || shift
> probity solve m.prob -i "$input" "$@" 2>&1 | sed '/^ *[0-9]* |/d'
> END
> chmod +x bin/run

# A word compares with text, letter by letter and whatever its bounds, anywhere in a model.
$ run 'read w of "a-zé", z[0..1] of "ab"; output { print w == "bést", "bést" != w, w < "bésts", w > "bé", w in ["a", "bést"], z == "ab", w[1..0] == "", "ab" in [w, z] }' 'bést ab'
1 0 1 1 1 1 1 1
$ run 'read w of "a-zé"; require w[1] in "bc"; output { print [c in "aé" for c in w], w[1] in "" }' 'béta'
0 1 0 1 0
$ cat > goal.prob <<'END'
> cases until goal == "END"
> read goal of "a-z"
> require goal in ["best", "worst"]
> var a = uniform(1, 2), b = uniform(1, 2)
> var kept = goal == "best" ? max(a, b) : min(a, b)
> output { print "{goal}: {expect(kept)}" }
> solver { print "{goal}: {goal == "best" ? 7/4 : 5/4}" }
> END
> probity solve goal.prob -i 'best worst END'; probity solve goal.prob -i 'worst END' --engine solver --as decimal:2
best: 7/4
worst: 5/4
worst: 1.25
$ probity solve goal.prob -i 'good END' 2>&1 | head -1
probity: goal.prob:3:9: error: input breaks the requirement goal in ["best", "worst"]

# Also where the endings are looked up by their values.
$ run 'read s[i] of "a-z" for i in 1..3; var w = pick(s); output { for t in ["x", "yy", "z", "x"] { print prob(w == t), prob(w == "yy"), prob([w] == [t]) } }' 'x yy yy'
1/3 2/3 1/3
2/3 2/3 2/3
0 2/3 0
1/3 2/3 1/3
$ run 'read w of "ab"; var x = chance(1/2); output { print w == "{prob(x)}" }' a | head -1
m.prob:1:53: error: a word cannot be compared with a text that holds an answer
$ run 'read w of "ab"; var c = 1; var t = "a"; output { }' a
m.prob:1:36: error: the process cannot use text, `print`, `answer` or an irrational function, which belong in `output`
$ run 'fn f(c) { return c == "a" } read w of "ab"; output { print f(w), f(w[1]) }' a | head -1
m.prob:1:18: error: 97 cannot be compared with text; a character stands in single quotes
$ run 'read w of "ab"; output { print w == "ac" }' a
m.prob:1:37: error: w is never "ac", since its alphabet is "ab"
$ run "cases until w[1] == '#'; read w of \"ab\"; output { print len(w) }" 'ab #'
2

# In a text a word is its letters. By itself it is its codes, and so is one letter.
$ run 'read w of "a-zé", g[1..2][1..2] of ".#"; output { print "{w} {g} {g[2]} {w[2..3]} {reversed(w)} {concat(w, w)} {w[1]}", g[1] }' 'abé .# #.'
abé .# #. #. bé éba abéabé 97 46 35

# It stays a word through variables, lists, functions, draws and queries.
$ cat > names.prob <<'END'
> read name[i] of "a-z", score[i] in 0..99 for i in 1..3
> fn last(s, k) { return k == len(s) ? s[k] : last(s, k + 1) }
> var best = []
> for w in name { best = max(best, w) }
> var winner = pick(name, score)
> output {
>     for w in support(winner) { print "{w} {prob(winner == w)}" }
>     for points, w in sorted([score[i], name[i]] for i in 1..3) { print "{w}={points}" }
>     print "{best} {last(name, 1)} {min(name)} {score} {[name[1], 70]}"
> }
> END
> probity solve names.prob -i 'cy 66 al 33 bo 99'
al 1/6
bo 1/2
cy 1/3
al=33
cy=66
bo=99
cy bo al 66 33 99 cy 70

# What may be another array, or no longer holds letters, prints as numbers.
$ run 'read w of "0-9"; var d = w; d[1] -= 48; output { print "{d}|{[c for c in w]}|{len(w) > 9 ? w : [65, 66]}" }' 12
1 50|49 50|65 66

# A width puts numbers to the right and text to the left, unless it says otherwise. It never cuts.
$ run 'read w of "a-zé"; output { print "[{7:3}] [{7:<3}] [{w:4}] [{w:>4}] [{"ab":3}] [{1234:2}] [{[1, 22]:3}] [{5:len(w) + 1}]" }' éa
[  7] [7  ] [éa  ] [  éa] [ab ] [1234] [  1  22] [  5]
$ cat > table.prob <<'END'
> read n in 1..9
> var x = uniform(1, n)
> output decimal 2 tolerance 0.01 {
>     for k in 1..2 { print "{k:2}|p={prob(x == k):6}{k > 1 ? prob(x < k) : "-":<6}{-1 / n:<6}|" }
> }
> END
> probity solve table.prob -i 3; probity solve table.prob -i 3 --as fraction; probity solve table.prob -i 3 --as mod:1000003
 1|p=  0.33-     -0.33 |
 2|p=  0.330.33  -0.33 |
 1|p=   1/3-     -1/3  |
 2|p=   1/31/3   -1/3  |
 1|p=666669-     333334|
 2|p=666669666669333334|
$ probity verify table.prob -i 3 --certificate table.cert > /dev/null && probity recheck table.cert > /dev/null
$ for form in fraction mod:1000003 decimal:1 decimal:4 scientific:1; do probity solve table.prob -i 3 --as $form | probity check table.prob -i 3 --as $form; done
accepted: 5 answers
accepted: 5 answers
accepted: 5 answers
accepted: 5 answers
accepted: 5 answers

# Other digits fill a field otherwise, so `check` takes any spaces there, or none.
$ printf 'output decimal 2 tolerance 0.01 { print "p={1/3:6}{2/3:6} {1/4:<6}%%" }\n' > fields.prob
> for text in 'p=  0.33  0.67 0.25  %' 'p=0.333333 0.6667 0.250000%' 'p= 0.33 0.6 0.25%' 'p= 0.33' 'p=' 'p= 0.33 0.67 0.25' 'p= 0.33 0.67 0.25 #' 'p= 0.33 0.67 0.25 % %' 'q= 0.33 0.67 0.25%'; do echo "$text" | probity check fields.prob -i '' | cut -d';' -f1; done
accepted: 3 answers
accepted: 3 answers
wrong answer: case 1, token 3: expected 0.67, found 0.6
missing output: case 1, token 3: expected p= 0.33 0.67, found the end of the output
missing output: case 1, token 2: expected p= 0.33 0.67, found the end of the output
missing output: case 1, token 5: expected 0.25 %, found the end of the output
wrong format: case 1, token 5: expected 0.25 %, found #
extra output: case 1, token 6: expected the end of the output, found %
wrong format: case 1, token 1: expected p= 0.33 0.67, found q=
$ : > empty; mkdir feedback
> for text in 'p=  0.33  0.67 0.25  %' 'p= 0.33  0.67 0.25  %' 'p=  0.33  0.67 0.25%'; do echo "$text" | probity check fields.prob --protocol kattis empty empty feedback space_change_sensitive; echo $?; done
42
43
43
$ run 'output { print "{1/3:.2f}" }'
m.prob:1:22: error: only a width follows the colon, as in {x:8}, {x:<8} or {x:>8}; spaces fill it, and `output decimal N` sets the places
$ run 'output { print "{7:02}" }'
m.prob:1:20: error: only a width follows the colon, ...
$ run 'output { print "{7:10001}" }'
m.prob:1:18: error: a field's width must be in 0..10000, not 10001
$ run 'output { print "{"{1/3}%":8}" }'
m.prob:1:18: error: a text with an answer in it cannot have a width; give the width to the answer itself

# `scientific N` is %.Ne, with any exponent.
$ run 'output scientific 3 { print 1/3, answer(0), answer(1), -12345.0, 9.9996, 2 ** -1000, 0.5 ** 1e6, 7 }'
3.333e-01 0.000e+00 1.000e+00 -1.234e+04 1.000e+01 9.333e-302 1.010e-301030 7
$ run 'output scientific 0 ties up { print 25.0, answer(0), 1e-100 }'
3e+01 0e+00 1e-100
$ run 'output scientific 1 tolerance 1e-3 relative { print 1/3, 1/2, (1/3) ** 1e12 }'
3.33e-01 5.0e-01 2.176e-477121254720
$ for last in 2.1745 2.1777; do echo "0.3333 0.5 ${last}e-477121254720" | probity check m.prob -i '' | cut -d, -f1,2; done
accepted: 3 answers
wrong answer: case 1, token 3: expected 2.176e-477121254720
$ run 'output scientific 3 { print 0.5 ** 1e12, 0.1 ** 1e12, 1.5 ** 1e12 }' | tee far.out
1.044e-301029995664 1.000e-1000000000000 4.800e+176091259055
$ probity check m.prob -i '' far.out; sed 's/e-1000000000000/e-1000000000001/' far.out | probity check m.prob -i ''
accepted: 3 answers
wrong answer...
[exit 1]
$ run 'output scientific 3 { print 0.5 ** 1e18 }' | head -1
probity: the answer's exponent passes the limit of 1000000000000000
$ run 'output scientific -1 { }'
m.prob:1:19: error: the number of digits must be at least 0, not -1
