# Each input is large enough for its method to start threads. The output is the same with any number.
$ cat > alike <<'END'
> for threads in 1 2 5; do probity "$@" --threads $threads > $threads.out || exit; done
> cmp 1.out 2.out && cmp 1.out 5.out && head -n 1 1.out
> END
$ sh alike solve race -i "30000 1 1 6 6"
528841437
$ sh alike solve duel -i "10 100 10 100" --as mod --engine general
45553307
$ sh alike solve duel -i "10 400 10 400" --as decimal:30
0.4...
$ sh alike solve frenzy -i "6  1 7  2 8  3 9  4 10  5 11  6 12" --as fraction
254960209/648000000
$ sh alike solve frenzy -i "6  1 7  2 8  3 9  4 10  5 11  6 12" --as fraction --engine general
254960209/648000000

# Binary64 depends on the order of its operations, so this shows that the order is fixed.
$ sh alike verify race -i "150 1 1 6 6" --engine general --json
{
