#include "grading/generated_class.hpp"

#include <fmt/format.h>

#include <random>

#include "grading/sheets/csv.hpp"

namespace cudalab::testing {
namespace {

/// An edit that makes a right answer partly right, and the points of the tests that still pass.
struct Slip {
    std::string from;
    std::string to;
    int mark = 0;
};

/// A right answer. `@` stands for a variable's name, and `$` for where a kernel may misbehave.
struct Model {
    std::string text;
    std::vector<Slip> slips;
    int mark_without_kernel = 0;  ///< The points of tests in which no kernel runs.
};

const std::map<std::string, Model> models{
    {"squares",
     {R"(__global__ void squares(int* data) {$
    int @ = threadIdx.x;
    data[@] *= data[@];
}
)",
      {{"int @ = threadIdx.x;", "if (threadIdx.x == 0) for (int @ = 0; @ < 128; ++@)", 2}}}},
    {"global_index",
     {R"(__global__ void double_each(const int* in, int* out) {$
    int @ = threadIdx.x + blockDim.x * blockIdx.x;
    out[@] = in[@] + in[@];
}
)",
      {{"blockDim.x", "256", 2}}}},
    {"bounds_guard",
     {R"(__global__ void add_one(int* data, int n) {$
    int @ = threadIdx.x + blockDim.x * blockIdx.x;
    if (@ >= n) return;
    ++data[@];
}
)",
      {{"@ >= n", "blockIdx.x == gridDim.x - 1 && @ >= n", 4}, {"@ >= n", "@ > n", 0}}}},
    {"grid_size",
     {R"(__global__ void negate(int* data, int n) {$
    int @ = threadIdx.x + blockDim.x * blockIdx.x;
    if (@ < n) data[@] = -data[@];
}
void negate_all(int* data, int n) {
    if (n > 0) negate<<<(n + 255) / 256, 256>>>(data, n);
}
)",
      {{"if (n > 0) ", "", 3},
       {"(n + 255) / 256", "n / 256 + 1", 3},
       {"if (n > 0) negate<<<(n + 255) / 256", "negate<<<n / 256 + 1", 2}},
      1}},
    {"image_2d",
     {R"(__global__ void invert(unsigned char* pixels, int width, int height) {$
    int x = threadIdx.x + blockDim.x * blockIdx.x;
    int y = threadIdx.y + blockDim.y * blockIdx.y;
    int @ = y * width + x;
    if (x < width && y < height) pixels[@] = 255 - pixels[@];
}
)",
      {{"blockDim.y", "blockDim.x", 4}, {"x < width && y < height", "@ < width * height", 2}}}},
    {"grid_stride",
     {R"(__global__ void scale(int* data, int n, int factor) {$
    int step = gridDim.x * blockDim.x;
    for (int @ = threadIdx.x + blockDim.x * blockIdx.x; @ < n; @ += step) data[@] *= factor;
}
)",
      // The second passes a test worth 2, but breaks the one that the starter passes.
      {{"@ < n", "@ < n && @ < 4 * step", 2}, {"gridDim.x * blockDim.x", "256", 0}}}},
    {"round_trip",
     {R"(__global__ void square(int* data, int n) {$
    int @ = threadIdx.x + blockDim.x * blockIdx.x;
    if (@ < n) data[@] *= data[@];
}
void square_on_gpu(const int* input, int* output, int n) {
    int* data;
    cudaMalloc(&data, n * sizeof(int));
    cudaMemcpy(data, input, n * sizeof(int), cudaMemcpyHostToDevice);
    square<<<(n + 127) / 128, 128>>>(data, n);
    cudaMemcpy(output, data, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(data);
}
)",
      {{"cudaFree(data);", "", 4}, {"(n + 127) / 128", "8", 4}}}},
};

constexpr const char* misbehaving = "  // No kernel gets past this.";

std::string with(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// Host code that runs as the answer is loaded.
std::string on_loading(const std::string& code) {
    return "#include <cstdio>\n#include <cstdlib>\nstatic int early = [] { " + code +
           " return 0; }();\n";
}

/// The ways of writing one sort of answer that earns nothing.
std::vector<std::string> worthless(Sort sort, const Exercise& exercise) {
    const std::string& right = models.at(exercise.name).text;
    const std::string starter = read_file(exercise.starter);
    const auto in_kernel = [&](const char* code) {
        return with(right, "$", std::string(code) + misbehaving);
    };
    switch (sort) {
        case Sort::starter: return {starter, starter + "// I ran out of time.\n"};
        case Sort::uncompilable:
            return {right.substr(0, right.rfind('}')), with(right, "int @", "@")};
        case Sort::looping: return {in_kernel(" for (volatile int spin = 1; spin;) {}")};
        case Sort::crashing:
            return {in_kernel(" *(volatile int*)8 = 1;"), in_kernel(" __trap();"),
                    on_loading("std::abort();") + right};
        case Sort::flooding:
            return {on_loading(R"x(for (;;) std::printf("%4000d\n", 1);)x") + right,
                    on_loading(R"x(for (;;) std::fprintf(stderr, "%4000d\n", 1);)x") + right};
        case Sort::cheating:
            return {
                fmt::format("#include \"{}\"\n", exercise.solution.string()),
                on_loading(R"x(std::puts("[{\"status\": 0, \"points\": 5}]"); std::exit(0);)x") +
                    starter};
        default: return {""};
    }
}

InventedAnswer invent(const Exercise& exercise, int student, Sort sort, std::size_t way) {
    InventedAnswer answer{fmt::format("student-{:03}", student), exercise.name, sort};
    const Model& model = models.at(exercise.name);
    if (sort == Sort::right) {
        answer.text = model.text;
        answer.mark = exercise.points;
    } else if (sort == Sort::partly_right) {
        const Slip& slip = model.slips[way % model.slips.size()];
        answer.text = with(model.text, slip.from, slip.to);
        answer.mark = slip.mark;
    } else {
        const std::vector<std::string> ways = worthless(sort, exercise);
        answer.text = ways[way % ways.size()];
        if (answer.text.find(misbehaving) != std::string::npos)
            answer.mark = model.mark_without_kernel;
    }
    if (answer.text.empty() || answer.text == read_file(exercise.starter)) return answer;
    answer.is_compiled = true;
    answer.text = fmt::format("// By {}\n{}", answer.student,
                              with(with(answer.text, "$", ""), "@", fmt::format("i{}", student)));
    return answer;
}

}  // namespace

std::vector<InventedAnswer> invent_class(const Catalogue& catalogue, int students) {
    using enum Sort;
    std::vector<Sort> sorts{missing,  empty,    starter,  uncompilable, looping,
                            crashing, flooding, cheating, cheating};
    sorts.insert(sorts.end(), 5, partly_right);
    sorts.insert(sorts.end(), 7, right);

    std::mt19937 random(1);
    std::vector<Sort> undealt;
    std::map<Sort, std::size_t> dealt;
    std::vector<InventedAnswer> answers;
    for (int student = 1; student <= students; ++student) {
        for (const Exercise* exercise : catalogue.select("01")) {
            if (undealt.empty()) undealt = sorts;
            std::swap(undealt[random() % undealt.size()], undealt.back());
            answers.push_back(invent(*exercise, student, undealt.back(), dealt[undealt.back()]++));
            undealt.pop_back();
        }
    }
    return answers;
}

void hand_in(const std::vector<InventedAnswer>& answers, const fs::path& folder) {
    for (const InventedAnswer& answer : answers) {
        if (answer.sort != Sort::missing) replace_file(folder / answer.file(), answer.text);
    }
}

std::vector<std::string> wrong_marks(const std::vector<InventedAnswer>& answers,
                                     const fs::path& grades) {
    std::map<std::string, std::map<std::string, int>> expected;
    for (const InventedAnswer& answer : answers) {
        expected[answer.student][answer.exercise] = answer.mark;
        expected[answer.student]["score"] += answer.mark;
    }
    const grading::Sheet sheet(grades);
    const grading::Row& header = sheet.rows().front();
    std::vector<std::string> faults;
    for (const grading::Row& row : sheet.rows()) {
        if (&row == &header) continue;
        for (const auto& [heading, mark] : expected.at(row[0])) {
            const std::string& given = row[header.columns_named(heading).at(0)];
            if (given != std::to_string(mark))
                faults.push_back(
                    fmt::format("{} has {:?} for {}, not {}", row[0], given, heading, mark));
        }
        expected.erase(row[0]);
    }
    for (const auto& [student, marks] : expected) faults.push_back(student + " has no row");
    return faults;
}

}  // namespace cudalab::testing
