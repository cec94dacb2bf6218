#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>
#include <labkit/programs/program.hpp>

using namespace labkit;

namespace {
namespace life {

const Program program;

/// Its rows, as they are in a file.
using Board = std::vector<std::string>;

Board random_board(int width, int height) {
    Board board(height, std::string(width, '.'));
    for (std::string& row : board) {
        for (char& cell : row) cell = random_int(0, 2) == 0 ? '#' : '.';
    }
    return board;
}

int live_neighbours(const Board& board, std::size_t x, std::size_t y) {
    const std::size_t width = board[0].size();
    int alive = board[y][x] == '#' ? -1 : 0;
    for (const std::size_t row : {y + board.size() - 1, y, y + 1}) {
        for (const std::size_t column : {x + width - 1, x, x + 1})
            alive += board[row % board.size()][column % width] == '#' ? 1 : 0;
    }
    return alive;
}

Board next_generation(const Board& board) {
    Board next = board;
    for (std::size_t y = 0; y < board.size(); ++y) {
        for (std::size_t x = 0; x < board[y].size(); ++x) {
            const int alive = live_neighbours(board, x, y);
            next[y][x] = alive == 3 || (alive == 2 && board[y][x] == '#') ? '#' : '.';
        }
    }
    return next;
}

std::string text_of(const Board& board) {
    std::string text;
    for (const std::string& row : board) text += row + "\n";
    return text;
}

/// Says what a cell of the output comes from.
/// @param parents The generation before each frame.
std::string history_of(const std::vector<Board>& parents, int step, std::size_t line,
                       std::size_t x) {
    const std::size_t lines_of_a_frame = parents[0].size() + 1;
    const Board& parent = parents.at(line / lines_of_a_frame);
    if (line % lines_of_a_frame == 0 || x >= parent[0].size()) return "";
    const std::size_t y = line % lines_of_a_frame - 1;
    const bool is_at_edge = x == 0 || y == 0 || x + 1 == parent[0].size() || y + 1 == parent.size();
    return "That is cell (x = " + show(x) + ", y = " + show(y) + "). In generation " +
           show((line / lines_of_a_frame + 1) * step - 1) + " it should be " +
           (parent[y][x] == '#' ? "alive" : "dead") + ", with " +
           show(live_neighbours(parent, x, y)) + " of its neighbours alive." +
           (is_at_edge ? "\nIt is at the edge, so some of its neighbours are on the other side."
                       : "");
}

ProgramRun require_generations(Board board, int frames, int step) {
    const std::string story =
        "on " + show(board[0].size()) + " columns and " + show(board.size()) + " rows";
    ProgramRun run = program.with({.story = story})
                         .run({.arguments = {"pattern.txt", show(frames), show(step), "out.txt"},
                               .files = {{"pattern.txt", text_of(board)}}});
    std::string written;
    std::string printed;
    std::vector<Board> parents;
    for (int generation = 1; generation <= frames * step; ++generation) {
        const Board parent = std::exchange(board, next_generation(board));
        if (generation % step != 0) continue;
        parents.push_back(parent);
        const std::string rows = text_of(board);
        written += "generation " + show(generation) + "\n" + rows;
        printed += "generation " + show(generation) + ": " + show(std::ranges::count(rows, '#')) +
                   " alive\n";
    }
    REQUIRE_THAT(run.file("out.txt"), HasText(written).given([&](std::size_t line, std::size_t x) {
        return history_of(parents, step, line, x);
    }));
    REQUIRE_THAT(run, Prints(printed));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

}  // namespace life
}  // namespace

TEST_CASE("a glider moves, in the middle of a small board", "[points=2]") {
    const life::Board glider{"........", "..#.....", "...#....", ".###....",
                             "........", "........", "........"};
    const ProgramRun run = life::require_generations(glider, 4, 1);
    REQUIRE_THAT(run.file("out.txt"), ComesFromKernels());
}

TEST_CASE("the edges wrap around", "[points=2]") {
    life::require_generations(life::random_board(45, 19), 3, 1);
    life::require_generations(life::random_board(3, 70), 2, 1);
}

TEST_CASE("many threads share a large board", "[points=2]") {
    INFO(after_small_sizes);
    // More than 2^16 cells, of which more than 2^15 stay alive: blocks of four are stable.
    life::Board board = life::random_board(331, 263);
    for (std::size_t y = 0; y < 240; ++y) {
        for (std::size_t x = 0; x < 330; ++x) board[y][x] = x % 3 != 0 && y % 3 != 0 ? '#' : '.';
    }
    const ProgramRun run = life::require_generations(board, 1, 1);
    REQUIRE_THAT(run, TakesAtMostSteps(2000));
    REQUIRE_THAT(run.file("out.txt"), ComesFromKernels());
}

TEST_CASE("the board stays on the device between frames", "[points=3][speed]") {
    constexpr int frames = 2;
    constexpr std::uint64_t cells = std::uint64_t{40} * 24;
    constexpr std::uint64_t spare = std::uint64_t{64} * frames;
    const ProgramRun run = life::require_generations(life::random_board(40, 24), frames, 41);
    REQUIRE_THAT(run, DownloadsAtMost(4 * cells * frames + spare,
                                      "The host needs only the 2 frames, each of 960 cells."));
    REQUIRE_THAT(run, UploadsAtMost(8 * cells + spare,
                                    "The device needs only generation 0, which has 960 cells."));
    REQUIRE_THAT(run.file("out.txt"), ComesFromKernels());
}

TEST_CASE("bad arguments are reported", "[points=1]") {
    const auto require_refused = [](std::vector<std::string> arguments, std::string story) {
        const ProgramRun run = life::program.with({.story = std::move(story), .may_exit = true})
                                   .run({.arguments = std::move(arguments),
                                         .files = {{"pattern.txt", "...\n###\n...\n"}}});
        REQUIRE_THAT(run, ExitsWithAnError());
    };
    require_refused({"pattern.txt", "1", "1"}, "with no OUTPUT");
    require_refused({"absent.txt", "1", "1", "out.txt"}, "with no such pattern");
    require_refused({"pattern.txt", "1", "1", "absent/out.txt"}, "with no such folder");
}
