// Each view of the page, used in a browser as a learner would use it.
#include "pictures/browser.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using Json = nlohmann::json;

TEST_CASE("a failing answer's page opens on the guilty thread, and follows mouse and keyboard") {
    const std::string page = page_from(UserSession(), {"bounds_guard"});
    const Json seen = in_browser(page, R"(
        seen.header = textOf("header");
        seen.marks = [".written", ".outside"].map((mark) => cellsOf("data", mark).length);
        seen.opening = textOf("#threads .details");
        seen.arrows = $$("#threads .arrows g").length;
        hover(cellsOf("data")[300]);
        seen.hovered = textOf("#threads .details");
        leave(cellsOf("data")[300]);
        seen.left = textOf("#threads .details");
        seen.crossing = countCrossing("#threads .shaft", "#threads .details");
        seen.owners = [textsOf("#threads .aside"), countCut($$("#threads .aside"))];
        seen.stops = $$('#threads [tabindex="0"]').map((stop) => {
            focusOn(stop);
            return stop.ariaLabel;
        });
        seen.tabbed = textOf("#threads .details");
        resizeTo(390);
        seen.cut = countCut($$("#threads [role=gridcell]"));
        seen.ends = endsOf("#threads .shaft", [cellsOf("Threads")[232], cellsOf("data", ".outside")[0]]);
        seen.codeWidth = rectOf($("#source .code")).width;
        resizeTo(1280);
        focusOn($('[aria-label="Threads"] [tabindex="0"]'));
        pressKey("ArrowUp");
        pressKey("ArrowRight");
        seen.focused = textOf("#threads .details");
        seen.lit = cellsOf("data").findIndex((cell) => cell.matches(".lit"));
        seen.line = textOf("#source tr.error");
        seen.finding = textOf("#source tr.error + tr");
        seen.paper = getComputedStyle(document.body).backgroundColor;)");
    check_says(seen["header"], "Call: add_one<<<4, 256>>>(data, 1000)");
    CHECK(seen["marks"] == Json{1000, 24});
    check_says(seen["opening"], "Thread 232 of block 3");
    check_says(seen["opening"], "read data[1000] ! out of bounds");
    CHECK(seen["arrows"] == 2);
    check_says(seen["hovered"], "Thread 44 of block 1 wrote data[300] = ");
    CHECK(seen["left"] == seen["opening"]);
    check_says(seen["focused"], "Thread 201 of block 3");
    CHECK(seen["lit"] == 3 * 256 + 201);
    CHECK(seen["crossing"] == 0);
    CHECK(seen["owners"] == Json{{"block 0", "block 1", "block 2", "block 3"}, 0});
    CHECK(seen["stops"] == Json{"block 3", "thread 232 of block 3", "data[1000]"});
    CHECK(seen["tabbed"] == seen["opening"]);
    CHECK(seen["cut"] == 0);
    CHECK(seen["ends"] == Json{{1, 0}, {0, 1}});
    CHECK(seen["codeWidth"] > 280);
    check_says(seen["line"], "data[i] += 1;");
    check_says(seen["finding"], "error: global-out-of-bounds");

    const Json dark =
        in_browser(page, "seen.paper = getComputedStyle(document.body).backgroundColor;", true);
    CHECK(seen["paper"] == "rgb(245, 246, 248)");
    CHECK(dark["paper"] == "rgb(18, 21, 27)");
}

TEST_CASE("elements that are missed or written twice have signs, and not only colours") {
    const Json seen = in_browser(page_from(UserSession(), {"global_index"}), R"(
        seen.signs = cellsOf("out").map((cell) => cell.textContent).join("");
        hover(cellsOf("out")[256]);
        seen.missed = textOf("#threads .details");)");
    CHECK(seen["signs"] == std::string(256, '2') + std::string(768, '?'));
    check_says(seen["missed"], "out[256] was never set, but should be ");
    check_says(seen["missed"], "No thread touched it.");
}

TEST_CASE("a right answer's page shows a call with several blocks, in two dimensions") {
    const Json seen =
        in_browser(page_from(UserSession(), {catalogue().exercise("image_2d").solution}), R"(
        seen.header = textOf("header");
        seen.caption = textOf("#threads figcaption");
        seen.marks = [cellsOf("pixels").length, cellsOf("pixels", ".right").length];
        hover(cellsOf("pixels")[2 * 48 + 20]);
        seen.hovered = textOf("#threads .details");)");
    check_says(seen["header"], "✓ passed");
    CHECK(seen["caption"] == "pixels 768 elements in rows of 48");
    CHECK(seen["marks"] == Json{768, 768});
    check_says(seen["hovered"], "(x = 20, y = 2)");
    check_says(seen["hovered"], "Thread (4, 2) of block 1 wrote pixels[116] = ");
}

TEST_CASE("a warp's access lies over the banks or sectors that it is charged for") {
    const Json seen = in_browser(page_of_program("tiles.cu"), R"(
        const places = (name) => new Set($$("#warp .used").map((box) => box.getAttribute(name))).size;
        seen.captions = textsOf("#threads figcaption");
        seen.banks = [textOf("#warp .note b"), places("x"), places("y")];
        tap($$("#warp .lane")[3]);
        seen.lane = textOf("#warp .details");
        seen.chips = textsOf("#line-0-13 .chip");
        clickOn("#line-0-13 .chip", "load");
        seen.sectors = [textOf("#warp .note b"), $$("#warp .sector").length];
        resizeTo(390);
        const sizes = () => [Math.round(12 * $("#warp svg").getScreenCTM().a), countCut($$("#warp svg text"))];
        seen.narrow = sizes();
        clickOn("#warp button", "reads tile");
        seen.narrow.push(...sizes());
        resizeTo(300);
        const element = cellsOf("in")[63];
        tap(element);
        seen.swiped = [1000, 0].map((left) => {
            swipe(element.closest(".strip"), left);
            return endsOf("#threads .shaft", [element, cellsOf("Threads")[31]]);
        });
        clickOn("#threads button", "every_fourth");
        seen.read = cellsOf("in", ".read").length;
        clickOn("#threads button", "by_squares");
        seen.unguessed = textOf("#threads figcaption");)");
    CHECK(seen["captions"] == Json{"in 4096 elements in rows of 64",
                                   "out 4096 elements in rows of 64",
                                   "tile 1024 elements in rows of 32"});
    CHECK(seen["banks"] == Json{"▲ 31 bank conflicts.", 1, 32});
    check_says(seen["lane"], "reads tile[3][0] in bank 0, and is served in turn 4.");
    CHECK(seen["chips"] ==
          Json::array({"▲ 2 loads · 16 sectors each", "2 stores · 4 sectors each"}));
    CHECK(seen["sectors"] ==
          Json{"▲ 16 sectors moved: 512 bytes, of which the warp uses 128.", 16});
    CHECK(seen["read"] == 64);
    CHECK(seen["unguessed"] == "out 4096 elements");
    CHECK(seen["narrow"] == Json{12, 0, 12, 0});
    CHECK(seen["swiped"].dump() == "[[[0,1]],[]]");
}

TEST_CASE("races show as two threads side by side, and as work that no arrow orders") {
    const Json seen = in_browser(page_of_program("races.cu"), R"(
        seen.first = $("main section").id;
        seen.threads = textsOf("#race th");
        seen.rows = textsOf("#race .turn, #race .gap, #race .clash > div");
        seen.barriers = textsOf("#race .bar");
        seen.lanes = textsOf("#streams .heading");
        seen.racing = textsOf("#streams .hazard b");
        resizeTo(390);
        seen.stepWidth = rectOf($("#race .step")).width;
        tap($("#streams .kernel"));
        seen.relations = Object.fromEntries($$("#streams .box").map((box) =>
            [box.querySelector("b").innerText, box.dataset.relation]));)");
    CHECK(seen["first"] == "race");
    CHECK(seen["threads"] == Json::array({"A: thread 63 of block 0", "B: thread 0 of block 0"}));
    const std::string gap =
        "⇄ A barrier is missing. Nothing makes the threads wait between the "
        "read on line 8 (turn 1) and the write on line 6 (turn 2).";
    CHECK(seen["rows"] == Json{"↻ Turn 1 of the loop on line 5", "read ring[0] = 0", gap,
                               "↻ Turn 2 of the loop on line 5", "wrote ring[0] = 1"});
    CHECK(seen["stepWidth"] > 150);
    for (const Json& barrier : seen["barriers"]) check_says(barrier, "line 7 __syncthreads();");
    CHECK(seen["barriers"].size() == 2);
    CHECK(seen["lanes"] == Json{"host (CPU)", "copies", "work"});
    CHECK(seen["racing"] == Json::array({"✗ run rotate", "✗ copy data → host"}));
    CHECK(seen["relations"] == Json{{"copy host → data", "earlier"},
                                    {"⚑ record uploaded", "earlier"},
                                    {"wait for ⚑ uploaded", "earlier"},
                                    {"✗ run rotate", "chosen"},
                                    {"✗ copy data → host", "overlaps"},
                                    {"waits here", "later"}});
}

TEST_CASE("each fault is in the first picture of its launch, and each race has its line") {
    const Json seen = in_browser(page_of_program("faults.cu"), R"(
        const picture = () => [
            textOf("#threads figcaption"), textOf("#threads .details h3"), cellsOf("Threads", ".outside").length,
            endsOf("#threads .shaft", [$('[aria-label="Threads"] .lit'), $("#threads figure .outside")])[0]];
        seen.first = $("main section").id;
        seen.local = picture();
        clickOn("#threads button", "copy");
        seen.host = picture();

        clickOn("#threads button", "spread");
        seen.listed = [$$("#threads .details .quote").length];
        clickOn("#threads .details button", "2 more lines");
        hover(cellsOf("Threads")[0]);
        leave(cellsOf("Threads")[0]);
        seen.listed.push($$("#threads .details .quote").length);
        seen.crossing = countCrossing("#threads .shaft", "#threads .details");

        seen.gaps = [0, 1].map((race) => {
            $$("#race button")[race].click();
            return textOf("#race .gap b");
        });
        seen.clashes = endsOf("#streams .clashes .shaft", $$("#streams .hazard"));
        seen.hidden = countCrossing("#streams .clashes .shaft", "#streams .box");)");
    CHECK(seen["first"] == "threads");
    CHECK(seen["local"] ==
          Json{"recent 4 elements, local memory. Each thread has a copy of its own",
               "Thread 48 of block 1",
               16,
               {0, 1}});
    CHECK(seen["host"] ==
          Json{"Host memory out of a kernel's reach", "Thread 40 of block 0", 24, {1, 0}});
    CHECK(seen["listed"] == Json{6, 8});
    CHECK(seen["crossing"] == 0);
    CHECK(seen["gaps"] ==
          Json::array({"⇄ No barrier can help.",
                       "⇄ They are in different blocks, so __syncthreads() cannot help."}));
    CHECK(seen["clashes"] == Json{{0, 2}, {1, 2}});
    CHECK(seen["hidden"] == 0);
}

TEST_CASE("the stream diagram names the file of a line that is not the learner's") {
    const Json seen = in_browser(page_from(UserSession(), {"event_timing"}), R"(
        const places = textsOf("#streams .box .faint").map((text) => text.split(" · ")[0]);
        seen.kinds = [...new Set(places.map((place) => place.replace(/\d+/, "N")))].sort();)");
    CHECK(seen["kinds"] == Json::array({"line N", "line N of event_timing.driver.cu"}));
}

TEST_CASE("a large program is summarised, and its mistake is still shown step by step") {
    const std::string page = page_of_program("large.cu");
    CHECK(page.size() < 250'000);
    const Json seen = in_browser(page, R"(
        seen.nodes = $$("body *").length;
        seen.threads = textOf("#threads");
        seen.opening = textOf("#threads .details");
        seen.step = [textOf("#lines .details"), textOf("#lines tr.chosen")];
        hover(cellsOf("data")[100]);
        seen.summary = textOf("#threads .details");
        tap(cellsOf("Threads")[0]);
        seen.unkept = $("#lines .stepper").hidden;
        seen.output = textOf("#output .faint");)");
    CHECK(seen["nodes"] < 5000);
    check_says(seen["threads"], "5 of the 301 launches were kept.");
    check_says(seen["threads"], "3907 blocks");
    check_says(seen["opening"], "Thread 64 of block 3906");
    check_says(seen["opening"], "wrote data[1000000] ! out of bounds");
    check_says(seen["summary"],
               "elements 102400 to 103423 Never read. Written by blocks from 400 to 403.");
    check_says(seen["step"][0], "The lines before the finding were not kept.");
    CHECK(seen["step"][1] == "0 [1000000] ! out of bounds");
    CHECK(seen["unkept"] == true);
    CHECK(seen["output"] == "Only the start of its output is shown.");
}

TEST_CASE("markup in a file's name, source, findings and output stays text") {
    const UserSession user;
    const std::string name = "<u id='lined'> & {scene}.cu";
    const std::string source = read_file(tests_folder() / "pictures/programs/markup.cu");
    replace_file(user.home / name, source);
    const Json seen = in_browser(page_from(user, {name, "--", "<s>argument"}), R"(
        clickOn("#threads button", "speak");
        clickOn("#lines tr", "*tag");
        seen.variables = textOf("#lines .common");
        seen.title = document.title;
        seen.made = $$("#bold, #slanted, #lined, img, s").length;
        seen.source = $$("#source tr[id] code").map((line) => line.textContent + "\n").join("");
        seen.output = $("#output pre").textContent;
        seen.header = textOf("header");)");
    CHECK(seen["title"] == name);
    CHECK(seen["made"] == 0);
    check_says(seen["variables"], R"(tag = "</script><b id='bold'>\377")");
    CHECK(seen["source"] == source);
    check_says(seen["output"], "</pre></script><b id=\"bold\">7</b> \uFFFD\n");
    check_says(seen["output"], "<s>argument\n");
    check_says(seen["header"], "</script><i id='slanted'>");
}

TEST_CASE("the page says what limits a kernel, and draws it under the roofline") {
    const UserSession session;
    replace_file(session.home / "scale.cu", R"(__global__ void scale(float* data) {
    data[blockIdx.x * 256 + threadIdx.x] *= 3;
}
int main() {
    float* data;
    cudaMalloc(&data, 1 << 20);
    cudaMemset(data, 0, 1 << 20);
    scale<<<1024, 256>>>(data);
    cudaFree(data);
})");
    const Json seen = in_browser(page_from(session, {"scale.cu"}), R"(
        seen.text = textOf("#speed");
        const [point, roof] = ["circle", ".roof"].map((part) => $(`.roofline ${part}`).getBBox());
        seen.isUnderSlope = point.y > roof.y && point.x < roof.x + roof.width / 2;)");
    check_says(seen["text"], "Limited by memory bandwidth.");
    check_says(seen["text"], "0.125 flops for each byte");
    CHECK(seen["isUnderSlope"] == true);
}
