// The book builds without a warning, shows what the Markdown says, and has no broken link.
#include <sstream>

#include "support/support.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Skips the test if Doxygen cannot be installed.
Finished build_book(const fs::path& checkout, const fs::path& folder) {
    Finished finished = run({{checkout / "cudalab", "book", "--out", folder}});
    for (const char* problem : {"installing failed", "set-up needs", "could not download"}) {
        if (finished.errors.find(problem) != std::string::npos) SKIP(finished.errors);
    }
    return finished;
}

/// What lies between each `opening` and the `closing` that follows it.
std::vector<std::string> between(const std::string& text, const std::string& opening,
                                 const std::string& closing) {
    std::vector<std::string> found;
    for (std::size_t at = text.find(opening); at != text.npos; at = text.find(opening, at)) {
        at += opening.size();
        const std::size_t end = std::min(text.find(closing, at), text.size());
        found.push_back(text.substr(at, end - at));
        at = end + closing.size();
    }
    return found;
}

/// What a reader sees of a page, with single spaces.
std::string words_of(const std::string& html) {
    const std::map<std::string, char> entities{{"&lt;", '<'},   {"&gt;", '>'},   {"&amp;", '&'},
                                               {"&quot;", '"'}, {"&#39;", '\''}, {"&#160;", ' '}};
    std::string text;
    for (const std::string& piece : between(html, ">", "<")) text += piece;
    for (std::size_t at = text.find('&'); at != text.npos; at = text.find('&', at + 1)) {
        const auto entity = entities.find(text.substr(at, text.find(';', at) + 1 - at));
        if (entity != entities.end()) text.replace(at, entity->first.size(), 1, entity->second);
    }
    return single_spaced(text);
}

void check_links(const fs::path& book) {
    std::map<std::string, std::string> pages;
    for (const fs::path& file : fs::directory_iterator(book)) {
        if (file.extension() == ".html") pages[file.filename()] = read_file(file);
    }
    for (const auto& [name, html] : pages) {
        std::vector<std::string> links = between(html, " href=\"", "\"");
        std::ranges::copy(between(html, " src=\"", "\""), std::back_inserter(links));
        for (const std::string& link : std::set(links.begin(), links.end())) {
            if (link.find(':') != link.npos) continue;
            INFO(name << " links to " << link);
            const std::size_t hash = std::min(link.find('#'), link.size());
            const std::string file = hash == 0 ? name : link.substr(0, hash);
            REQUIRE(fs::exists(book / file));
            if (hash + 1 >= link.size()) continue;
            const std::string anchor = "\"" + link.substr(hash + 1) + "\"";
            CHECK((pages[file].find("id=" + anchor) != link.npos ||
                   pages[file].find("name=" + anchor) != link.npos));
        }
    }
}

/// Doxygen gives meaning to many characters that CUDA is full of, such as < # % @ and \.
void check_code_survives(const fs::path& markdown, const fs::path& page) {
    const std::string words = words_of(read_file(page));
    std::istringstream lines(read_file(markdown));
    std::vector<std::string> pieces;
    std::string prose;
    bool in_code = false;
    for (std::string line; std::getline(lines, line);) {
        if (single_spaced(line).starts_with("```")) {
            in_code = !in_code;
        } else if (in_code) {
            pieces.push_back(line);
        } else if (!line.starts_with("<!--")) {
            prose += Pattern(R"(\\\|)").replaced_in(line, "|") + "\n";
        }
    }
    std::ranges::copy(between(prose, "`", "`"), std::back_inserter(pieces));
    for (const std::string& piece : pieces) {
        INFO(markdown << " has " << piece);
        CHECK(words.find(single_spaced(piece)) != words.npos);
    }
}

void check_lessons(const fs::path& book) {
    std::vector<std::string> pages;
    for (const Exercise& exercise : catalogue().exercises()) {
        const std::string page = "lab-" + exercise.lab + ".html";
        if (!pages.empty() && pages.back() == page) continue;
        check_code_survives(exercise.lesson, book / page);
        if (!pages.empty()) {
            INFO("The previous and next links between " << pages.back() << " and " << page);
            CHECK(read_file(book / page).find("href=\"" + pages.back()) != page.npos);
            CHECK(read_file(book / pages.back()).find("href=\"" + page) != page.npos);
        }
        pages.push_back(page);
    }
    CHECK(between(read_file(book / "lessons.html"), "<a class=\"el\" href=\"", "\"") == pages);
}

void check_search(const fs::path& book) {
    std::string index;
    for (const fs::path& file : fs::directory_iterator(book / "search")) index += read_file(file);
    for (const char* name :
         {"CUDA_CHECK_LAUNCH", "DeviceArray", "Bank conflict", "Spare threads"}) {
        INFO(name);
        CHECK(index.find(std::string("'") + name + "'") != index.npos);
    }
}

}  // namespace

TEST_CASE("the book is whole", "[book]") {
    const ScratchFolder scratch;
    const fs::path book = fs::canonical(scratch.path()) / "a $book";
    const Finished finished = build_book(installation().checkout(), book);
    INFO(finished.errors);
    REQUIRE(finished.status == 0);
    CHECK(finished.output == (book / "index.html").string() + "\n");

    check_links(book);
    check_lessons(book);
    check_search(book);
    for (const fs::path& page : fs::directory_iterator(installation().checkout() / "docs")) {
        if (page.extension() == ".md")
            check_code_survives(page, book / page.filename().replace_extension(".html"));
    }
}

TEST_CASE("a new page is found, and a broken link in it stops the book", "[book]") {
    const ScratchFolder copy;
    for (const fs::path& part : fs::directory_iterator(installation().checkout())) {
        const fs::path name = part.filename();
        if (name == "docs" || name == "cudalab") {
            fs::copy(part, copy.path() / name, fs::copy_options::recursive);
        } else {
            fs::create_symlink(part, copy.path() / name);
        }
    }
    for (const std::string target : {"absent.cu", "glossary.md#absent"}) {
        replace_file(copy.path() / "docs/new.md", "# New\n\nSee [this](" + target + ").\n");
        const Finished finished = build_book(copy.path(), copy.path() / "out");
        CHECK(finished.status == 3);
        CHECK_THAT(finished.errors, ContainsSubstring("new.md") && ContainsSubstring("absent"));
    }
    CHECK(build_book(copy.path(), copy.path() / "docs").status == 2);
}
