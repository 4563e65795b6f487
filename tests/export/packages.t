$ cat > two_coins.prob <<'END'
> cases in 1..10
> read "n =", n in 1..3, p in 0..1 places 0..2
> require sum_over_cases(n) <= 20 and (n > 1 or p < 1)
> read g[1..n][1..2] of "#%_", order_of[1..n] in -1e9..25000 increasing
> line { read k in 0..2; repeat k { read w of "a-z" } }
> if k == 1 { read x[i in 1..2] in 0..2 ** i // 3 } else if k == 2 { read y }
> output decimal 6 tolerance 1e-6 { print p / n }
> END
> files() { (cd $1; find . -type f ! -name '*.in' ! -name '*.ans' | cut -c 3- | LC_ALL=C sort | xargs); }
> for layout in kattis kattis-legacy polygon; do
>   probity gen two_coins.prob --count 2 --set cases=1 --layout $layout --out $layout > report; files $layout; done
data/sample/test_group.yaml data/secret/test_group.yaml input_validators/validator.cpp manifest.json output_validator/checker.cpp problem.yaml statement/problem.en.tex
input_validators/validator.cpp manifest.json output_validators/checker/checker.cpp problem.yaml problem_statement/problem.en.tex
files/checker.cpp files/validator.cpp manifest.json tests/01 tests/01.a tests/02 tests/02.a
$ cat kattis/problem.yaml kattis/data/secret/test_group.yaml kattis-legacy/problem.yaml
problem_format_version: 2025-09
type: pass-fail
name: "Two Coins"
uuid: ...-8...
output_validator_args: [case_sensitive]
name: "Two Coins"
uuid: ...-8...
validation: custom
validator_flags: case_sensitive
$ grep . kattis/statement/problem.en.tex
\problemname{Two Coins}
% Tell the story here.
\section*{Input}
The first line has the number of test cases, from $1$ to $10$.
Each test case consists of:
\begin{itemize}
  \item One line with ``\texttt{n =}'', $n$ ($1 \le n \le 3$) and $p$ ($0 \le p \le 1$, with at most 2 digits after the point).
  \item The sum of $n$ over all test cases is at most $20$.
  \item It is guaranteed that \texttt{(n > 1 or p < 1)}.
  \item Lines with $g_{1, 1} \ldots g_{n, 2}$, a word to a line (of the characters ``\texttt{\#\%\_}'') and $\mathit{order\_of}_{1}, \ldots, \mathit{order\_of}_{n}$ ($-10^{9} \le \mathit{order\_of}_{i} \le 25\,000$, in increasing order).
  \item One line with:
  \begin{itemize}
    \item $k$ ($0 \le k \le 2$).
    \item $k$ times:
    \begin{itemize}
      \item the word $w$ (of the characters ``\texttt{a-z}'').
    \end{itemize}
  \end{itemize}
  \item If $k = 1$:
  \begin{itemize}
    \item One line with $x_{1}, \ldots, x_{2}$ ($0 \le x_{i} \le \lfloor {2}^{i} / 3 \rfloor$).
  \end{itemize}
  \item Otherwise:
  \begin{itemize}
    \item If $k = 2$:
    \begin{itemize}
      \item One line with $y$.
    \end{itemize}
  \end{itemize}
\end{itemize}
\section*{Output}
% Say here what is to be printed.
An answer is accepted if its absolute or relative error is at most $10^{-6}$.

# The programs are those of `export`.
$ probity export two_coins.prob validator --protocol testlib | cmp - polygon/files/validator.cpp
> probity export two_coins.prob checker --protocol kattis | cmp - kattis/output_validator/checker.cpp

# --force renews them, and leaves what the setter edits.
$ echo story > kattis/statement/problem.en.tex; echo 'license: cc0' >> kattis/problem.yaml
> sed -i 1d kattis/input_validators/validator.cpp
> probity gen two_coins.prob --count 2 --set cases=1 --layout kattis --out kattis --force --absolute 1e-4
> grep 'FORMAT =' kattis/output_validator/checker.cpp; cat kattis/statement/*; tail -n 1 kattis/problem.yaml
! probity: note: 'kattis/input_validators/validator.cpp' is not probity's, and is left as it is
2 tests in kattis
const Format FORMAT = {DECIMALS, "0.0001", ""};
story
license: cc0
$ rm -r polygon/tests polygon/manifest.json
> probity gen two_coins.prob --count 2 --set cases=1 --layout polygon --out polygon --absolute 1e-4; ls polygon
! probity: 'polygon/files/checker.cpp' exists; --force overwrites it
files

# A package keeps its format, its own output validator and a statement in another language.
$ mkdir -p old/problem_statement; touch old/problem_statement/problem.sv.tex
> printf 'validation: default\nvalidator_flags: float_tolerance 1e-06\n' > old/problem.yaml
> probity gen two_coins.prob --count 2 --set cases=1 --layout kattis --out old; ls old old/problem_statement | xargs
! probity: note: problem.yaml is in the legacy format, so the new files are too
! probity: note: the package gets no checker, since its problem.yaml does not say 'validation: custom'
2 tests in old
old: data input_validators manifest.json problem.yaml problem_statement old/problem_statement: problem.sv.tex
$ mkdir -p own/output_validator; touch own/output_validator/mine.py
> echo "problem_format_version: '2025-09'" > own/problem.yaml
> probity gen two_coins.prob --count 2 --set cases=1 --layout kattis-legacy --out own; ls own/output_validator own/statement | xargs
! probity: note: problem.yaml is in the 2025-09 format, so the new files are too
! probity: note: the package has an output validator of its own, and gets no other
2 tests in own
own/output_validator: mine.py own/statement: problem.en.tex

# A program that cannot be exported is left out, and an earlier one must not stand in for it.
$ echo 'read k in 1..9; output decimal 9 tolerance 10 ** -k { print 1 / k }' > loose.prob
> probity gen loose.prob --count 2 --layout kattis-legacy --out loose; ls loose | xargs; grep -c custom loose/problem.yaml
! probity: note: the package lacks its checker, which you must write: loose.prob:1:44: error: ...
! ...
2 tests in loose
data input_validators manifest.json problem.yaml problem_statement
1
$ probity gen loose.prob --count 2 --layout polygon --out polygon --force 2>&1 | tail -n 1
probity: 'polygon/files/checker.cpp' is that of an earlier model; remove it

# A call that fails adds none of them.
$ echo 'read k in 1..9; output { print 1 / (k - k) }' > broken.prob
> probity gen broken.prob --layout kattis --out broken 2> /dev/null; find broken -type f
