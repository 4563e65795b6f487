# What both man pages need.

# Plain text as roff.
function escaped(text,    result, i, c) {
    result = text ~ /^[.']/ ? "\\&" : ""
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c)
    }
    return result
}

function start_page(name, section, summary) {
    printf ".TH %s %d \"\" \"probity %s\"\n.nh\n.ad l\n", toupper(name), section, version
    printf ".SH NAME\n%s \\- %s\n", name, summary
}

function end_page(other, section) {
    printf ".SH FILES\n.TP\n.I %s\nThe manual, with the model language, and examples in C.\n",
        escaped(docdir)
    printf ".TP\n.I %s\nA gallery of models.\n", escaped(gallerydir)
    printf ".SH SEE ALSO\n.BR %s (%d)\n", other, section
}
