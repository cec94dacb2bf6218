#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<> hello("hello");

void require_greetings(int blocks, int threads) {
    std::vector<std::string> lines;
    for (int block = 0; block < blocks; ++block) {
        for (int thread = 0; thread < threads; ++thread) {
            lines.push_back("Hello from thread " + show(thread) + " of block " + show(block));
        }
    }
    const Run run = hello.launch({blocks, threads});
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(lines.size()));
}

}  // namespace

TEST_CASE("each thread of one block says hello", "[points=1]") {
    require_greetings(1, 4);
}

TEST_CASE("each thread of several blocks says hello", "[points=2]") {
    require_greetings(3, 2);
    require_greetings(2, 33);
    require_greetings(5, 1);
    require_greetings(300, 1);
    require_greetings(1, 1024);
}
