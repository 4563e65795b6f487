# Every model of the gallery has both programs, and only those for testlib need more than the standard library.
$ for model in models/*.prob; do for role in validator checker; do
>   probity export $model $role --protocol cms || echo $model >&2; done; done | grep -c '#include "'
0
[exit 1]
$ probity export duel checker --protocol TestLib | grep '#include "'
#include "testlib.h"

# Wrong calls have the usual status, also under testlib.
$ probity export duel generator --protocol testlib
! probity: export writes a validator or a checker, not 'generator'
[exit 2]
$ probity export duel checker
! probity: export needs --protocol testlib, kattis or cms
[exit 2]
$ probity export duel checker --protocol oj
! probity: --protocol takes testlib, kattis or cms, not 'oj'
[exit 2]
$ probity export duel checker more --protocol cms
! probity: unexpected argument 'more'
! usage: probity export PROBLEM validator|checker --protocol JUDGE
[exit 2]
$ probity export duel checker --protocol cms --set hp1=1
! probity: --set does not apply to a checker
[exit 2]
$ probity export duel validator --protocol cms --tolerance 1e-6
! probity: --tolerance does not apply to a validator
[exit 2]
$ probity export duel validator --protocol cms --set hp=1
! probity: --set 'hp=1' names no number that the problem reads; did you mean hp1?
[exit 2]

# Refusals name the line and the cause.
$ cat > refusal <<'END'
> #!/bin/sh
> printf '%s\n' "$2" > m.prob; probity export m.prob $1 --protocol cms 2>&1 > program.cpp | head -n 1
> END
> chmod +x refusal
$ ./refusal validator 'memo fn f(k) { return k }; read n in 1..f(3); output { print n }'
m.prob:1:41: error: the validator cannot be exported: whether an input is valid depends on a `memo fn`, ...
$ ./refusal validator 'fn f() { read k in 1..2; return k }; read n in 1..f(); output { print n }'
m.prob:1:...: error: ... depends on a call within a `read` that itself reads or changes variables, ...
$ ./refusal validator 'var a[1..2] = 0; fn f(i) { read a[i] distinct }; f(1); f(2); output { print a }'
m.prob:1:33: error: ... depends on a rule for single elements in a function that has several calls, ...
$ ./refusal validator 'fn f() { read k in 1..2; return k }; var x = f() + dice(1, 6); output { print expect(x) }'
m.prob:1:52: error: ... depends on dice, ...
$ ./refusal checker 'read k in 1..9; output decimal 9 tolerance 10 ** -k { print 1 / k }'
m.prob:1:44: error: the checker cannot be exported: it does not read the input, so its tolerance must be a constant above 0; --tolerance gives one
$ wc -c < program.cpp
0
$ probity export m.prob checker --protocol cms --relative 1/3 | grep 'FORMAT ='
const Format FORMAT = {DECIMALS, "", "1/3"};
$ ./refusal checker 'var e = 1 / 8; output decimal 9 tolerance e * e absolute { print e }'; grep 'FORMAT =' program.cpp
const Format FORMAT = {DECIMALS, "0.015625", ""};

# What no constraint depends on is left out, and so is no reason to refuse.
$ ./refusal validator 'read a[1..2] in 0..9; var b = convolve(a, a), top = max(a); read k in 0..top; output { print b }'
> sed -n '/^Value a/p; /convolve/p' program.cpp
Value a, top, k;

# A file's name stays in its comment.
$ name=$(printf 'a\n#error b\\.prob'); cp models/craps.prob "$name"
> probity export "$name" validator --protocol cms | head -n 2 | cut -c 1-2
//
//
