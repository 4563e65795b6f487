# The shared library exports the header's functions and nothing else.
$ grep -o 'probity_[a-z_]*(' "$PREFIX/include/probity.h" | tr -d '(' | grep -vx probity_progress |
> sort > declared
$ nm -D --defined-only "$PREFIX/lib/libprobity.so" | awk '{ print $3 }' | sort | diff - declared
$ grep -c probity_new declared
1

# The static library stands in for it.
$ cc "$PREFIX/share/doc/probity/examples/duel.c" -o duel \
> $(pkg-config --static --cflags --libs probity | sed 's/-lprobity/-l:libprobity.a/')
$ ldd duel | grep -c libprobity; ./duel "1 2 1 2" 0.407407407407
0
11/27 = 295776105 mod 998244353, about 0.40740740740740738
accepted

# The header is strict C99 and strict C++.
$ echo '#include <probity.h>
> int main(void) { probity *p = probity_new(); int s = probity_load(p, "race"); probity_free(p); return s; }' |
> tee load.c > load.cpp
$ flags="-Wall -Wextra -pedantic -Werror $(pkg-config --cflags --libs probity)"
> cc -std=c99 load.c $flags -o load && ./load && c++ -std=c++11 load.cpp $flags -o load && ./load

$ [ "probity $(pkg-config --modversion probity)" = "$(probity --version | head -n 1)" ]

$ probity solve models/monty_hall.prob -i 3
stay 1/3
switch 2/3

# The man pages are well formed, and have every command and function.
$ export MANPATH="$PREFIX/share/man" MANWIDTH=200
> man --warnings 1 probity > command && man --warnings 3 libprobity > library
$ for name in $(probity --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do
>   grep -q "^   probity $name" command && echo "$name" || echo "missing: $name" >&2
> done
solve
...
$ while read -r name; do grep -q "$name(" library || echo "missing: $name"; done < declared

# Completion offers commands, options, their values, problems and models.
$ cat > offer <<'END'
> . "$PREFIX/share/bash-completion/completions/probity"
> COMP_WORDS=(probity "$@") COMP_CWORD=$#
> _probity probity "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
> echo "${COMPREPLY[*]}"
> END
$ bash offer ver; bash offer solve --max-s; bash offer solve duel --as fr
verify
--max-states
fraction
$ bash offer solve --threads 2 fre; bash offer solve models/pi
frenzy
models/pig.prob
$ bash offer export duel v; bash offer gen duel --layout kattis-
validator
kattis-legacy

# Every link of the manual leads to a file.
$ find "$PREFIX/share/doc/probity" -name '*.md' | while read -r page; do
>   grep -o ']([^)#:]*[)#]' "$page" | sed 's/^..//; s/.$//' | while read -r target; do
>     [ -e "${page%/*}/$target" ] && echo found || echo "$page: $target"
>   done
> done | sort -u
found
