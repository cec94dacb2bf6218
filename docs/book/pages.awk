# Turns the repository's Markdown into Doxygen's, in $PAGES, so that no lesson needs Doxygen's marks.
# Pages and headings get names, links become references that Doxygen checks, and each source file
# that is linked to gets a page.

function page_name(path) {
    if (path == "README.md") return "index"
    if (path in is_page) {
        sub(/^docs\//, "", path)
        sub(/^labs\//, "lab-", path)
        sub(/(\/README)?\.md$/, "", path)
    } else {
        path = "file-" path
    }
    gsub(/[^A-Za-z0-9_]+/, "-", path)
    return path
}

# The anchor that GitHub and editors give a heading.
function slug(title) {
    title = tolower(title)
    gsub(/[^a-z0-9_ -]/, "", title)
    gsub(/ /, "-", title)
    return title
}

# Doxygen's anchors are global, and it would turn two hyphens into a dash.
function anchor(page, fragment) {
    gsub(/-+/, "-", fragment)
    return page "-" fragment
}

# Where a link in the current file leads, from the root of the checkout.
function resolved(target,    path) {
    path = FILENAME
    if (target == "") return path
    sub(/[^\/]*$/, "", path)
    path = path target
    while (sub(/[^\/.][^\/]*\/\.\.\//, "", path)) {}
    gsub(/^\.\/|\/$/, "", path)
    return path
}

function refuse(path) {
    print FILENAME ":" FNR ": the link to " path " leads to no file" > "/dev/stderr"
    failed = 1
}

# A file's page shows it whole, and a folder's lists its files.
function add_source_page(path,    file, line, listing) {
    if (path in has_page) return
    has_page[path] = 1
    # Only a plain name may reach the shell.
    if (path !~ /^[A-Za-z0-9_.][A-Za-z0-9_.\/-]*$/ || system("test -e " path) != 0) return refuse(path)
    list["sources"] = list["sources"] "- @subpage " page_name(path) "\n"
    file = pages page_name(path) ".md"
    print "# " path " {#" page_name(path) "}\n" > file
    if (system("test -d " path) == 0) {
        listing = "find " path " -type f | sort"
        while ((listing | getline line) > 0) {
            add_source_page(line)
            print "- @ref " page_name(line) > file
        }
        close(listing)
    } else {
        print "~~~~~~~~" language(path) > file
        while ((getline line < path) > 0) print line > file
        print "~~~~~~~~" > file
        close(path)
    }
    close(file)
}

function reference(target,    parts, path) {
    if (target ~ /^[a-z]+:/) return target
    split(target, parts, "#")
    path = resolved(parts[1])
    if (path ~ /\.(png|svg|jpg|gif)$/) return substr(path, match(path, /[^\/]*$/))
    if (path in is_page) {
        return "@ref " (parts[2] == "" ? page_name(path) : anchor(page_name(path), parts[2]))
    }
    add_source_page(path)
    return "@ref " page_name(path)
}

function with_references(line,    done, target) {
    while (match(line, /`[^`]*`|\]\([^) ]+\)/)) {
        target = substr(line, RSTART, RLENGTH)
        done = done substr(line, 1, RSTART - 1)
        line = substr(line, RSTART + RLENGTH)
        if (target ~ /^\]/) target = "](" reference(substr(target, 3, length(target) - 3)) ")"
        done = done target
    }
    return done line
}

function language(name) {
    return name ~ /(^|\.)(cuda|cu|cuh|cpp|hpp)$/ ? "{.cpp}" : "{.unparsed}"
}

BEGIN {
    pages = ENVIRON["PAGES"]
    for (at = 1; at < ARGC; ++at) is_page[ARGV[at]] = 1
}

FNR == 1 {
    close(output)
    page = page_name(FILENAME)
    output = pages page ".md"
    print $0 " {#" (page == "index" ? "mainpage" : page) "}" > output
    part = FILENAME ~ /^labs\// ? "lessons" : page ~ /^(index|impossible|glossary)$/ ? "" : "manual"
    list[part] = list[part] "- @subpage " page "\n"
    next
}

/^ *```/ {
    in_code = !in_code
    name = $0
    sub(/^ *```/, "", name)
    print substr($0, 1, index($0, "`") + 2) (in_code ? language(name) : "") > output
    next
}

in_code { print > output; next }

/^<!--.*-->$/ { next }

/^##+ / {
    title = substr($0, index($0, " ") + 1)
    name = slug(title)
    if (uses[page, name]++) name = name "-" (uses[page, name] - 1)
    # As sections, the README's headings would come ahead of the lessons in the contents.
    if (page == "index") print "@anchor " anchor(page, name) "\n<h2>" title "</h2>" > output
    else print $0 " {#" anchor(page, name) "}" > output
    next
}

{
    # In code, Doxygen drops the % of `%d` and keeps the \ of a table's `\|`. So these pass through
    # it as their full-width twins, which build.sh turns back.
    gsub(/%/, "％")
    gsub(/\\\|/, "｜")
    print with_references($0) > output
}

END {
    print "# Lessons {#lessons}\n\n" list["lessons"] > (pages "lessons.md")
    print "# Manual {#manual}\n\n" list["manual"] > (pages "manual.md")
    print "# Starters, tests and solutions {#sources}\n\n" list["sources"] > (pages "sources.md")
    exit failed
}
