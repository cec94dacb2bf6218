#include "pictures/browser.hpp"

#include <unistd.h>

namespace cudalab::testing {

std::string page_from(const UserSession& user, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"view", "--out", "page.html"});
    const Finished finished = user.cudalab(arguments);
    INFO(finished.errors);
    REQUIRE(finished.status == 0);
    CHECK(finished.output == (user.home / "page.html").string() + "\n");
    return read_file(user.home / "page.html");
}

std::string page_of_program(const std::string& name) {
    return page_from(UserSession(), {tests_folder() / "pictures/programs" / name});
}

void check_says(const nlohmann::json& text, const std::string& words) {
    CHECK_THAT(text.get<std::string>(), ContainsSubstring(words));
}

nlohmann::json in_browser(std::string page, const std::string& steps, bool dark) {
    if (run({{"sh", "-c", "command -v chromium"}}).status != 0) SKIP("Chromium is not on PATH.");
    const ScratchFolder scratch;
    page.insert(page.find("<title>"), "<script>" + read_file(tests_folder() / "pictures/probe.js") +
                                          "report((seen) => {" + steps + "});</script>");
    replace_file(scratch.path() / "page.html", page);
    // A window cannot be made as narrow as a phone, but a frame can.
    replace_file(
        scratch.path() / "frame.html",
        R"(<iframe src="page.html" width="1280" height="844" style="color-scheme: light dark"></iframe>)");

    std::vector<std::string> words{
        "timeout",
        "240",
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--window-size=1366,900",
        "--user-data-dir=" + (scratch.path() / "profile").string(),
        std::string("--blink-settings=preferredColorScheme=") + (dark ? "0" : "1")};
    // Chromium will not start as root with its sandbox on.
    if (geteuid() == 0) words.emplace_back("--no-sandbox");
    words.insert(words.end(), {"--dump-dom", scratch.path() / "frame.html"});
    const Finished finished = run({words});

    const std::string mark = R"(id="seen">)";
    const std::size_t start = finished.output.find(mark);
    INFO(finished.errors);
    REQUIRE(start != std::string::npos);
    const std::string text = finished.output.substr(start + mark.size());
    nlohmann::json seen = nlohmann::json::parse(text.substr(0, text.find('<')));
    REQUIRE(seen.at("troubles") == nlohmann::json::array());
    return seen;
}

}  // namespace cudalab::testing
