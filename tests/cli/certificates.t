# The report of verify is the same with a certificate, which holds the modulus that was asked for.
$ probity verify race -i "6 3 2 5 4" --as mod:7 --certificate race.cert > with
$ probity verify race -i "6 3 2 5 4" --as mod:7 | cmp - with
$ grep -e '^answer' -e '^residue' -e '^output' race.cert
answer 0 351/400
residue 7 1
output |82355160\n
$ probity recheck race.cert
82355160
verified: 1 answer in 1 case, over ... states; the arithmetic holds, and is the model's
$ probity recheck race.cert --arithmetic
verified: 1 answer in 1 case, over ... states; the arithmetic holds, and the model was not looked at
$ probity recheck race.cert --json
{
  "version": 1,
  "verified": true,
  "scope": "model",
  "reason": null,
  "cases": 1,
  "states": ...,
  "transitions": ...,
  "unchecked": false,
  "model": "...",
  "input": "6 3 2 5 4",
  "output": "82355160\n",
  "answers": [
    {
      "case": 1,
      "answer": 1,
      "exact": "351/400"
    }
  ]
}

# A power is spelt out in products.
$ echo 'var x = uniform(1, 3); output { print prob(x > 1) ** 5, prob(x > 1) ** -6, prob(x > 1) ** 1, prob(x > 3) ** 0 }' > powers.prob
$ probity verify powers.prob --certificate powers.cert > /dev/null
$ probity recheck powers.cert
32/243 729/64 2/3 1
verified: 4 answers in 1 case, over ... states; the arithmetic holds, and is the model's

# The bytes do not depend on the threads, and a pipe gets the same.
$ probity verify frenzy -i "4 1 2 2 3 3 1 2 2" --threads 1 --certificate one.cert > /dev/null
$ mkfifo pipe; cat pipe > piped.cert &
> probity verify frenzy -i "4 1 2 2 3 3 1 2 2" --threads 3 --certificate pipe > /dev/null; wait
$ cmp one.cert piped.cert

# A file that an editor has saved, and a model and an input that one has
$ { printf '\357\273\277'; sed 's/^edge /\tedge\t/; s/$/\r\n/' race.cert; } | probity recheck -
82355160
verified: ...
$ { printf '\357\273\277'; sed 's/$/\r/' models/coupon_collector.prob; } > saved.prob
$ printf '\357\273\2773\r\n' | probity verify saved.prob --certificate saved.cert > /dev/null
$ probity recheck saved.cert
mean 11/2
variance 27/4
verified: ...

# No cases, no answers, and an answer that the model's format cannot show
$ printf 'cases until eof\nread n\noutput { print n }' > plain.prob
$ probity verify plain.prob -i "" --certificate c > /dev/null; probity recheck c
verified: 0 answers in 0 cases, over 0 states; ...
$ probity verify plain.prob -i "5" --certificate c > /dev/null; probity recheck c
5
verified: 0 answers in 1 case, over 1 state; ...
$ echo 'var x = uniform(1, 3); output mod 3 { print prob(x == 1) }' > thirds.prob
$ probity verify thirds.prob --certificate c > /dev/null; probity recheck c
no output: an answer of case 1 does not exist in the model's form
verified: 1 answer in 1 case, over 4 states; ...

# The other cases' lines are withheld too, as `solve` withholds them.
$ echo 'cases until eof; read n; var x = uniform(1, n); output mod 3 { print prob(x == 1) }' > parts.prob
$ probity verify parts.prob -i "2 3 4" --certificate c > /dev/null; probity recheck c
no output: an answer of case 2 does not exist in the model's form
verified: 3 answers in 3 cases, ...
$ probity recheck c --json | grep -c '"output": *null'
1

# An unchecked input says so, and is refused without that line.
$ probity verify race -i "3 5 0 1 1" --unchecked --certificate c > /dev/null; probity recheck c
1
verified: ... is the model's for an unchecked input
$ grep -v '^unchecked' c | probity recheck -
not verified: its model gives no answer to its input:
...
[exit 1]

# False claims
$ sed 's/^residue 7 1/residue 7 2/' race.cert | probity recheck -
not verified: case 1: answer 1: the residue is not its own (condition 19)
[exit 1]
$ sed 's/^output |82355160/output |586363698/' race.cert | probity recheck -
not verified: case 1: the output is not what the model prints
[exit 1]

# Malformed files. That is the worse fault, even after a false claim.
$ sed 's/^residue 7 1/residue 7 2/; $d' race.cert | probity recheck -
! probity: standard input:...: malformed certificate: expected end, not the file's end
[exit 2]
$ head -c 30 race.cert | probity recheck -
! probity: standard input:2: malformed certificate: it is cut short
[exit 2]
$ sed '1s/1/2/' race.cert > next.cert; probity recheck next.cert
! probity: next.cert:1: malformed certificate: expected version 1, the only one that this release reads, not '2'
[exit 2]
$ probity recheck /dev/zero
! probity: /dev/zero:1: malformed certificate: it is not text
[exit 2]
$ probity recheck missing.cert
! probity: cannot read missing.cert: no such file or directory
[exit 2]
$ probity recheck .
! probity: cannot read .: it is a folder
[exit 2]

# Limits
$ probity recheck one.cert --max-states 10
! probity: the states pass the limit of 10 (--max-states raises it)
[exit 3]
$ { printf 'probity-certificate 1\nmodel |\ncase 1\nstate 0 end 0 |\nterm 0 constant 3\n'
> for k in $(seq 0 60); do echo "term $((k + 1)) multiply $k $k"; done; echo end; } > squares.cert
$ probity recheck squares.cert --arithmetic
! probity: squares.cert:...: a term passes the limit of 1 MB more than the file so far
[exit 3]

# The answer is known, but not the value of a state that oppose avoids.
$ cat > avoided.prob <<END
> var gain = 0
> if oppose(true, false) {
>     if chance(1/2) { while choose(true, false) { gain += 1 }; stop }
>     while choose(true, false) and oppose(true, false) { gain += pick([-1, 1]) }
> }
> output { print max_expect(gain) }
> END
$ probity solve avoided.prob
0
$ probity verify avoided.prob --certificate c
! probity: the optimum cannot be computed...
!   in writing the certificate, ...
[exit 2]

# A failure leaves an old file as it was, and no other.
$ mkdir out; echo old > out/c
$ probity verify duel -i "6 100 6 100" --certificate out/c --force --max-states 1000
! probity: the states pass the limit of 1000 (--max-states raises it)
!   in writing the certificate, ...; the answers themselves were found
[exit 3]
$ probity verify duel -i "1 2 1" --certificate out/c 2> /dev/null
[exit 2]
$ ls -A out; cat out/c
c
old
$ probity verify duel -i "1 2 1 2" --certificate missing/c
! probity: cannot write missing/c: no such file or directory
[exit 2]
$ probity verify duel -i "1 2 1 2" --certificate -
! probity: --certificate takes the path of a file, not '-'
[exit 2]
