# Contest problems as plain simulations, against known values, with few states.

# Everybody points at somebody else. How many does nobody point at?
$ cat > m.prob <<END && probity solve m.prob -i 8 --max-states 2000
> read n in 2..30
> var hit[1..n] = false
> for i in 1..n { hit[pick(j for j in 1..n if j != i)] = true }
> output decimal 6 {
>     var mean = expect(n - count(hit))
>     print mean, mean == n * (1 - 1 / (n - 1)) ** (n - 1)
> }
> END
2.719333 1

# Packs of m different stickers are bought until all n are there.
$ cat > m.prob <<END && probity solve m.prob -i "8 4" --max-states 30000
> read n in 1..14, m in 1..n
> var have[1..n] = false, packs = 0
> while not all(have) {
>     packs += 1
>     for s in sample(1..n, m) { have[s] = true }
> }
> fn term(k) { return (-1) ** (k + 1) * binom(n, k) / (1 - binom(n - k, m) / binom(n, m)) }
> output { print expect(packs) == sum(term(k) for k in 1..n) }
> END
1

# Is a random graph connected? Of the 32,768 graphs on 6 labelled vertices, 26,704 are.
$ cat > m.prob <<END && probity solve m.prob -i "6 0.5" --max-states 20000
> read n in 1..8, p in 0.0..1.0
> var parent = [i for i in 1..n]
> fn find(x) { return parent[x] == x ? x : find(parent[x]) }
> for i in 1..n { for j in i + 1..n { if chance(p) { parent[find(i)] = find(j) } } }
> output { print 2 ** binom(n, 2) * prob(count(parent[i] == i for i in 1..n) == 1) }
> END
26704

# The first passenger takes any seat, and so does whoever finds theirs taken.
$ cat > m.prob <<END && probity solve m.prob -i 20 --max-states 2000
> read n in 2..100
> var taken[1..n] = false, seat = uniform(1, n)
> taken[seat] = true
> for i in 2..n {
>     seat = taken[i] ? pick(s for s in 1..n if not taken[s]) : i
>     taken[seat] = true
> }
> output { print prob(seat == n) }
> END
1/2

# Shuffling until sorted takes 5! / 2! tries if two of five items are equal.
$ cat > m.prob <<END && probity solve m.prob -i "5  3 1 3 2 0" --max-states 2000
> read n in 1..7, a[1..n]
> var tries = 0
> while a != sorted(a) { a = shuffled(a); tries += 1 }
> output { print expect(tries), variance(tries) == 60 * 59 }
> END
60 1
