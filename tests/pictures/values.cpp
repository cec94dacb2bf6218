// The values in the page, and the view that steps a warp through its lines.
#include "pictures/browser.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using Json = nlohmann::json;

TEST_CASE("a warp steps through its lines, with its variables, shuffles and memory") {
    const Json seen = in_browser(page_of_program("values.cu"), R"(
        const lane = (number) => textsOf("#lines .lanes tbody tr")[number];
        const goTo = (code) => clickOn("#lines .listing tr", code);
        const advance = (count) => [...Array(count)].map(() => clickOn("#lines button", "Next"));
        seen.first = $("main section").id;
        seen.fault = [textOf("#lines .current"), lane(11), lane(12), lane(20)];
        goTo("steps[0], 16");
        seen.halves = [lane(13), lane(14), lane(16)];
        seen.array = textOf("#lines .common");

        clickOn("#threads button", "counts");
        seen.turns = Array.from({ length: Number($("#lines input").max) }, () => {
            advance(1);
            return textsOf("#lines .details li").find((text) => /^sums.* [1-9]$/.test(text)) ?? "";
        });

        clickOn("#threads button", "heights");
        advance(3);
        seen.members = [lane(1), textOf("#lines .common")];

        clickOn("#threads button", "warp_sums");
        advance(5);
        seen.loop = [textOf("#lines .details"), textOf("#lines .common"), lane(24)];
        seen.wire = endsOf("#lines .chosen > .shaft", $$("#lines .lanes tbody tr"));
        clickOn("#lines button", "Back");
        seen.back = textOf("#lines .details");
        goTo("Pair pair");
        seen.struct = textOf("#lines .details");
        advance(2);
        seen.call = [textOf("#lines .details h3"), lane(5)];
        advance(2);
        seen.wide = textOf("#lines .details");
        goTo("pair.high +");
        seen.branch = [textOf("#lines .details"), lane(0), lane(1)];

        tap(cellsOf("Threads")[32]);
        seen.thread = textOf("#threads .details");
        seen.warp = $("#lines select").value;
        seen.contents = ["before", "after"].map((moment) => {
            clickOn("#threads button", moment);
            return ["sums", "tally", "last"].flatMap((name) => cellsOf(name).map((cell) => cell.textContent));
        });
        tap(cellsOf("last")[0]);
        seen.writer = [textOf("#lines .current"), textOf("#lines tr.chosen th"), $("#lines select").value];
        seen.parameters = textsOf("#lines .common .chip");
        resizeTo(390);
        seen.cut = countCut(cellsOf("in"));)");
    CHECK(seen["first"] == "lines");
    check_says(seen["fault"][0], "__shfl_down_sync(0x000fffff, v, 8)");
    CHECK(seen["fault"][1] == "11 130 210 from lane 19 [11] = 210 130");
    check_says(seen["fault"][2], "12 140 ! nothing from lane 20, which takes no part");
    check_says(seen["fault"][3], "20 next: line ");
    CHECK(seen["halves"] == Json{"13 130 150 from lane 15 150 130", "14 140 140, its own 140",
                                 "16 160 180 from lane 18 180 160"});
    check_says(seen["array"], "steps[0] = 2 steps[1] … steps[3] = 0");
    auto turns = seen["turns"].get<std::vector<std::string>>();
    CHECK(turns.size() < 10);
    std::erase(turns, "");
    CHECK(Json(turns) == Json{"sums[1] becomes 1", "sums[2] becomes 3", "sums[3] becomes 6"});

    check_says(seen["members"][0], "[1].y = 4.25");
    check_says(seen["members"][0], "&in[1].y");
    check_says(seen["members"][1], "level (hidden) = 100 level = 1");

    // After one turn, lane n holds (n + 0.25) + (n + 16.25), or twice its own from lane 16 on.
    check_says(seen["loop"][0], "All 32 lanes run it, in turn 2 of the loop");
    check_says(seen["loop"][0], "gives 26.5 gets 42.5 from lane 13 sum becomes 69");
    check_says(seen["loop"][1], "tally = &tally[0] offset = 8");
    CHECK(seen["loop"][2] == "24 48.5 48.5, its own 97 24 48.5");
    CHECK(seen["wire"].dump() == "[[13,5]]");
    check_says(seen["back"], "offset becomes 8");
    check_says(seen["struct"], "pair.low becomes -5");
    check_says(seen["struct"], "pair.side becomes Side::right");
    check_says(seen["call"][0], "in halved");
    CHECK(seen["call"][1] == "5 2.5 5");
    check_says(seen["wide"], "gives 2.5 gets 2 from lane 4 mirrored becomes 2");
    check_says(seen["branch"][0], "1 of 32 lanes runs it");
    CHECK(seen["branch"][1] == "0 [0] = 504.5");
    check_says(seen["branch"][2], "1 next: line ");

    check_says(seen["thread"], "read in[32] = 32.25");
    check_says(seen["thread"], "wrote sums[1] = 1528.5");
    check_says(seen["thread"], "tally[0], which held 404232216");
    CHECK(seen["warp"] == "Warp 1");
    CHECK(seen["contents"][0] == Json{"unset", "unset", "4042322160", "unset", "unset"});
    CHECK(seen["contents"][1] == Json{"504.5", "1528.5", "4042322162", "-31", "-31"});
    check_says(seen["writer"][0], "places[threadIdx.x / 32] = value;");
    CHECK(seen["writer"][1] == "31");
    CHECK(seen["writer"][2] == "Warp 0");
    CHECK(seen["parameters"] == Json::array({"value = -31"}));
    CHECK(seen["cut"] == 0);
}

TEST_CASE("long launches keep the page small, and each still has a warp to step through") {
    const std::string page = page_of_program("long_loops.cu");
    CHECK(page.size() < 1'200'000);
    const Json seen = in_browser(page, R"(
        seen.ends = $$('#threads [aria-label="Launches"] button').map((button) => {
            button.click();
            const slider = $("#lines input");
            slider.value = slider.max;
            slider.dispatchEvent(new Event("input"));
            return [Number(slider.max), textOf("#lines .details")];
        });
        clickOn("#threads .block", "5");
        seen.unkept = $("#lines .stepper").hidden;
        clickOn("#lines button", "Show warp 0 of block 1");
        seen.offered = textOf("#lines .details");)");
    REQUIRE(seen["ends"].size() == 4);
    for (const Json& end : seen["ends"]) CHECK(end[0] > 50);
    CHECK(seen["ends"][0][0] > 500);
    check_says(seen["ends"][3][1], "there was no room to keep what comes next.");
    CHECK(seen["unkept"] == true);
    check_says(seen["offered"], "thread 5 of block 1");
}
