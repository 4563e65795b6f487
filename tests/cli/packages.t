# gen in a folder that has tests already.
$ printf 'read n in 1..1000\noutput { print n }\n' > one.prob
$ printf 'read n in 1..1000\noutput { print -n }\n' > other.prob
$ printf '#!/bin/sh\ncd "$1" && echo $(find . ! -type d | cut -c 3- | LC_ALL=C sort)\n' > files; chmod +x files

# --force removes the surplus of an earlier run, and nothing else.
$ probity gen one.prob --count 100 --out a && echo 5 > a/mine.in && echo 5 > a/101.in
> probity gen other.prob --count 2 --out a --force && ./files a
100 tests in a
2 tests in a
01.ans 01.in 02.ans 02.in 101.in manifest.json mine.in

# That includes the tests that this run finds no input for, and those of another layout.
$ probity gen other.prob --count 2 --set n=7 --layout oj --out a --force 2> notes && ./files a
1 test in a
.manifest.json 01.in 01.out 101.in mine.in

# A run that fails removes only what it has added, and the next one still knows the first.
$ printf 'read n in 1..1000\noutput { print 1 / (1000 - n) }\n' > faulty.prob
$ probity gen one.prob --count 3 --out b
> probity gen faulty.prob --count 3 --threads 1 --layout oj --out b --force 2> notes; ./files b
> probity gen one.prob --count 1 --out b --force && ./files b
3 tests in b
.manifest.stale.json 01.ans 01.in 02.ans 02.in 03.ans 03.in
1 test in b
01.ans 01.in manifest.json

# Copies go, but the setter's own inputs lose only their stale answers.
$ mkdir c; echo 1 > c/own.in; echo 2 > 'odd "name\.in'
> probity gen one.prob c/own.in odd*.in --out c && probity gen other.prob --count 1 --out c --force
> ./files c
2 tests in c
1 test in c
01.ans 01.in manifest.json own.in
$ probity gen one.prob c/01.in --layout polygon --out c --force && ./files c
1 test in c
01.in files/checker.cpp files/validator.cpp manifest.json own.in tests/01 tests/01.a

# Shards take over from a whole run and from more shards, and leave each other's tests.
$ probity gen one.prob --count 6 --out d > report
> for k in 3 1 2; do probity gen one.prob --count 5 --out d --force --shard $k/3 > report; done; ./files d
> for k in 2 1; do probity gen other.prob --count 2 --out d --force --shard $k/2 > report; done; ./files d
> probity gen one.prob --count 1 --out d --force > report; ./files d
01.ans 01.in 02.ans 02.in 03.ans 03.in 04.ans 04.in 05.ans 05.in manifest.1.json manifest.2.json manifest.3.json
01.ans 01.in 02.ans 02.in manifest.1.json manifest.2.json
01.ans 01.in manifest.json

# A test that a shard leaves out goes, whichever shard had it before. A file of the setter's stays.
$ printf 'read n in 1..6\nobserve n %% 2 * uniform(1, 2) == 0\noutput { print prob(true) }\n' > even.prob
$ shards() { n=$1; shift; for k; do probity gen even.prob --count 6 --out s --force --shard $k/$n; done > report 2>&1; }
> for order in '1 2 3' '3 2 1'; do
>   rm -rf s; probity gen one.prob --count 5 --out s > report; echo 1 > s/06.in; shards 3 $order; ./files s
>   rm -rf s; for k in 1 2; do probity gen one.prob --count 6 --out s --shard $k/2; done > report
>   shards 3 $order; ./files s
> done
02.ans 02.in 03.ans 03.in 04.ans 04.in 06.in manifest.1.json manifest.2.json manifest.3.json
02.ans 02.in 03.ans 03.in 04.ans 04.in manifest.1.json manifest.2.json manifest.3.json
02.ans 02.in 03.ans 03.in 04.ans 04.in 06.in manifest.1.json manifest.2.json manifest.3.json
02.ans 02.in 03.ans 03.in 04.ans 04.in manifest.1.json manifest.2.json manifest.3.json

# Until all shards have run, the earlier tests stay known, however often one shard is repeated.
$ probity gen one.prob --count 3 --out t --shard 1/1 > report
> for k in 1 1; do probity gen one.prob --count 3 --out t --force --shard $k/3 > report; done; ./files t
> probity gen one.prob --count 1 --out t --force > report; ./files t
.manifest.1.stale.json 01.ans 01.in 02.ans 02.in 03.ans 03.in manifest.1.json
01.ans 01.in manifest.json

# Another program's manifest, or one that is cut short, lists nothing.
$ mkdir e; echo 1 > e/x.ans
> echo '{"version": 1, "tests": [{"answer_file": "x.ans"}]}' > e/manifest.json
> echo '{"version": 1, "layout": "oj", "tests": [{"answer_file": "x.ans"}' > e/manifest.2.json
> probity gen one.prob --count 1 --layout oj --out e --force && ./files e
1 test in e
.manifest.json 01.in 01.out manifest.2.json manifest.json x.ans

# Nothing outside the folder is removed, and the manifest may have been reformatted.
$ echo '{"layout":"oj","seed":"1","tests":[{"answer_file":"\u0078.ans","input_file":"../one.prob"}],"version":1}' > e/manifest.2.json
> probity gen one.prob --count 1 --layout oj --out e --force && ./files e && ls one.prob
1 test in e
.manifest.json 01.in 01.out manifest.json
one.prob

# A Kattis package's inputs are answered where they are. It has a sample, so a new input is secret.
$ mkdir -p k/data/sample k/data/secret/g1 k/data/secret/g2
> echo 1 > k/data/sample/1.in; echo 2 > k/data/sample/2.in; echo 3 > k/data/secret/g1/1.in; echo 4 > new.in
> ln -s ../g1/1.in k/data/secret/g2/1.in
> probity gen other.prob new.in k/data/secret/*/*.in "$PWD"/k/data/sample/*.in --layout kattis --out k/
> ./files k/data; cat k/data/sample/*.ans k/data/secret/*/*.ans k/data/secret/*.ans | xargs
5 tests in k/
sample/1.ans sample/1.in sample/2.ans sample/2.in sample/test_group.yaml secret/g1/1.ans secret/g1/1.in secret/g2/1.ans secret/g2/1.in secret/new.ans secret/new.in secret/test_group.yaml
-1 -2 -3 -3 -4
$ grep '"name"' k/manifest.json | cut -d '"' -f 4 | xargs
new g1/1 g2/1 1 2

# So are Polygon's, whatever their order.
$ mkdir -p p/tests; echo 1 > p/tests/01; echo 100 > p/tests/100; echo 11 > p/tests/11
> probity gen other.prob p/tests/* --layout polygon --out p && ./files p/tests && cat p/tests/100.a
3 tests in p
01 01.a 100 100.a 11 11.a
-100
