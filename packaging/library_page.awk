# Makes libprobity(3) from probity.h. Each paragraph there is a comment and what it describes.

BEGIN {
    RS = ""
    FS = "\n"
    start_page("libprobity", 3, "exact probabilities of discrete random processes, from C and C++")
    print ".SH SYNOPSIS\n.B #include <probity.h>\n.SH DESCRIPTION"
}

/^#/ { next }

{
    code = prose = ""
    for (i = 1; i <= NF; i++) {
        line = $i
        if (line ~ /^(\/\*| \*)/) {
            sub(/ ?\*\/$/, "", line)
            sub(/^(\/\*| \*) ?/, "", line)
            if (line != "" && line !~ /^libprobity:/)
                prose = prose escaped(line) "\n"
        } else if (line !~ /^#/) {
            code = code escaped(line) "\n"
        }
    }
    if (code == "")
        printf "%s", prose
    else
        printf ".PP\n.nf\n.ft B\n%s.ft\n.fi\n%s", code, prose == "" ? "" : ".RS\n" prose ".RE\n"
}

END { end_page("probity", 1) }
