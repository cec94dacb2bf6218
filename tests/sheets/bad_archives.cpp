#include <sys/stat.h>

#include "grading/intake/item.hpp"
#include "intake.hpp"

using namespace cudalab;
using namespace cudalab::grading;
using namespace cudalab::testing;

namespace {

/// A zip of one file, whose index claims that it unpacks to `size` bytes.
std::string zip_claiming(const std::string& name, std::uint32_t size) {
    std::string zip = zipped({{name, "some text"}});
    const std::size_t field = zip.find("PK\x01\x02") + 24;
    for (int byte = 0; byte < 4; ++byte) zip[field + byte] = static_cast<char>(size >> (8 * byte));
    return zip;
}

}  // namespace

TEST_CASE_METHOD(Intake, "a bad archive is refused and costs only its student") {
    const File answer{"squares.cu", "bad"};
    Files crowd(limits::files, File{});
    for (std::size_t i = 0; i < crowd.size(); ++i) crowd[i].path = std::to_string(i);
    crowd.push_back(answer);
    std::string nested = zipped({answer});
    for (int depth = 0; depth < limits::zip_depth; ++depth) nested = zipped({{"z.zip", nested}});
    std::string deep = answer.path;
    for (int depth = 0; depth < limits::folder_depth; ++depth) deep.insert(0, "d/");

    const std::vector<std::pair<std::string, std::string>> archives{
        {zipped({answer, {"../escaped", ""}}), "../escaped leads out"},
        {zipped({answer, {"__MACOSX\\..\\..\\escaped", ""}}), "leads out"},
        {zipped({answer, {scratch.path() / "escaped", ""}}), "leads out"},
        {zipped({answer, {"notes", "elsewhere", true}}), "notes is a link"},
        {zip_claiming("zeros", 1U << 30), "limit of 256 MiB"},
        {zipped(crowd), "limit of 10000 files"},
        {nested, "archives go more than 3 deep"},
        {zipped({{deep, ""}}), "more than 32 deep"},
        {zipped({answer}).substr(0, 50), "cannot be opened as a zip"}};
    for (const auto& [archive, reason] : archives) {
        CHECK(found({{"a.zip", archive}, {"b/squares.cu", "b1"}}) == "a (a) ? ?\nb (b) b1 -\n");
        CHECK_THAT(download.submissions[0].answers.at("squares").problem,
                   ContainsSubstring(reason));
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch.path()))
        CHECK(entry.path().filename() != "escaped");
}

TEST_CASE_METHOD(Intake, "an answer that is too large, damaged or locked is not graded") {
    std::string damaged = zipped({{"squares.cu", "intact"}});
    damaged[damaged.find("intact")] = 'I';
    for (const std::string& archive :
         {damaged, zip_claiming("squares.cu", 2), zip_claiming("squares.cu", 2 << 20),
          zipped({{"squares.cu", "secret"}}, "password")}) {
        CHECK(found({{"a.zip", archive}, {"b/squares.cu", "b1"}}) == "a (a) ? -\nb (b) b1 -\n");
    }
}

TEST_CASE_METHOD(Intake, "a bad entry of the download itself spares the other students") {
    CHECK(found({{"A_1_assignsubmission_file/squares.cu", "a1"},
                 {"A_1_assignsubmission_file/../../escaped", ""},
                 {"B_2_assignsubmission_file/squares.cu", "b1"},
                 {"../escaped", ""}},
                true) == "A (1) ? ?\nB (2) b1 -\n");
    CHECK_THAT(listed(download.notices), ContainsSubstring("|../escaped|It was refused"));
}

TEST_CASE_METHOD(Intake, "links in a folder are not followed, and pipes are not read") {
    CHECK(found({{"a/squares.cu", "a1"},
                 {"b/squares.cu", "../a/squares.cu", true},
                 {"b/round_trip.cu", "b2"},
                 {"c", "a", true}}) == "a (a) a1 -\nb (b) ? b2\nc (c) ? ?\n");
    REQUIRE(mkfifo((source / "a/round_trip.cu").c_str(), 0600) == 0);
    download = find_submissions(source, small_assignment(), scratch.path() / "again");
    CHECK(download.submissions[0].problem == "a/round_trip.cu is not an ordinary file.");
}
