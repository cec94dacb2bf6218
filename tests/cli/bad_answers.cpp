// Whatever an answer does, it gets a short message that names the cause.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct BadAnswer : UserSession {
    void require_told(const std::string& exercise, const std::string& text,
                      const std::string& cause, int status = 1) const {
        replace_file(answer(exercise), text);
        const Finished finished = cudalab({"check", exercise});
        INFO(text.substr(0, 200) << "\n" << finished.output << finished.errors);
        CHECK_THAT(single_spaced(finished.output), ContainsSubstring(cause));
        CHECK(finished.status == status);
        CHECK(finished.output.size() < 1200);
    }

    void require_kernel_told(const std::string& body, const std::string& cause,
                             int status = 1) const {
        require_told("squares",
                     "#include <cstdio>\n__global__ void squares(int* data) {\n" + body + "\n}\n",
                     cause, status);
    }

    void require_host_told(const std::string& body, const std::string& cause,
                           int status = 1) const {
        require_told("flush",
                     "#include <cstdio>\n#include <unistd.h>\nvoid run_announcements(int n) {\n" +
                         body + "\n}\n",
                     cause, status);
    }
};

}  // namespace

TEST_CASE_METHOD(BadAnswer, "an answer that does not compile") {
    require_kernel_told("data[i] = j;",
                        "3 │ data[i] = j; Your file does not compile: identifier \"i\" is "
                        "undefined nvcc reported 1 more error");
    require_told(
        "squares", "\n#include <absent.h>\n",
        "squares.cu:2 2 │ #include <absent.h> Your file does not compile: absent.h: No such file");
    require_kernel_told("*data = getchar();", "A kernel cannot call host functions");
    require_kernel_told("\x1b[2J", "│ ?[2J");
}

TEST_CASE_METHOD(BadAnswer, "an answer that nvcc cannot be given whole is not judged") {
    require_told("squares", std::string("\xff\xfe/\0/\0", 6), "UTF-16", 3);
    require_told("squares", std::string((1 << 20) + 1, ' '), "larger than 1 MiB", 3);
    const std::string text = "#include \"mine.cuh\"\n" + solution("squares");
    require_told("squares", text, "mine.cuh: No such file");
    replace_file(answer("squares").replace_filename("mine.cuh"), "");
    require_told("squares", text, "compiled without the files beside it", 3);
}

TEST_CASE_METHOD(BadAnswer, "a warning from nvcc is passed on") {
    require_told("print_2d", starter("print_2d"), "nvcc warns: argument is incompatible");
}

TEST_CASE_METHOD(BadAnswer, "an answer that lacks the function") {
    require_told("squares", "",
                 "`__global__ void squares(int*)`, but your file has no kernel of that name");
    require_told("flush", "",
                 "`void run_announcements(int)`, but your file has no function of that name");
    require_told("flush", "void run_announcements(int);\n",
                 "declares `run_announcements(int)`, but never defines it");
    require_told(
        "squares",
        "__device__ int helper(int);\n__global__ void squares(int* data) { *data = helper(1); }\n",
        "declares `helper(int)`, but never defines it");
}

TEST_CASE_METHOD(BadAnswer, "a kernel that lacks __global__") {
    require_told("squares", "void squares(int* data) { data[threadIdx.x] = 0; }\n",
                 "Host code uses `threadIdx`, which exists only on the GPU.");
}

TEST_CASE_METHOD(BadAnswer, "an answer that changes the signature") {
    require_told("squares", "__global__ void squares(const float* data, int n) {}\n",
                 "yours is `squares(const float*, int)`");
    require_told("flush", "void run_announcements(long n) {}\n", "yours is declared differently");
    require_told("flush", "int run_announcements(int n) { return n; }\n",
                 "yours is declared differently");
}

TEST_CASE_METHOD(BadAnswer, "an answer that crashes or leaves") {
    require_host_told(
        "*(volatile int*)0 = n;",
        "4 │ *(volatile int*)0 = n; Your host code crashed with a segmentation fault");
    require_host_told("run_announcements(n);", "recursed without end");
    require_host_told("[](int n) -> int { if (n < 0) return 0; }(n);",
                      "ends without returning its value");
    require_host_told("abort();", "crashed with an abort");
    require_host_told("throw n;", "threw an exception");
    require_host_told("exit(0);", "called exit(0)");
    require_host_told("_exit(0);", "called exit(0)");
}

TEST_CASE_METHOD(BadAnswer, "an answer that never ends") {
    require_kernel_told("while (data[threadIdx.x] != 0) {}", "Look for a loop that never ends");
    require_kernel_told("for (;;) printf(\"again\\n\");", "Look for a loop that never ends");
    require_host_told("for (volatile int i = 0;;) {}", "Host code was still running");
    require_host_told("pause();", "It is asleep");
    require_told("flush", "int start() { for (;;) {} }\nint first = start();\n" + solution("flush"),
                 "1 │ int start() { for (;;) {} } Host code was still running");
}

TEST_CASE_METHOD(BadAnswer, "an answer that is only slow is not judged") {
    require_kernel_told("for (int i = 0; i < 1 << 30; ++i) {}", "was still making progress", 3);
}

TEST_CASE_METHOD(BadAnswer, "an answer that floods its output") {
    require_host_told("for (;;) puts(\"again\");",
                      "printed more than 1 MiB, and was stopped. It began with \"again\"");
    require_host_told("for (;;) fputs(\"\\xff\\xfe flood \", stderr);", "printed more than 1 MiB");
}

TEST_CASE_METHOD(BadAnswer, "what the simulator lacks is not blamed on the learner") {
    require_host_told("cudaIpcMemHandle_t handle; cudaIpcGetMemHandle(&handle, nullptr);",
                      "does not cover cudaIpcGetMemHandle", 3);
}

TEST_CASE_METHOD(BadAnswer, "bad answers do not stop the other exercises") {
    replace_file(home / "hand-in/hello_threads.cu", "not C++");
    replace_file(home / "hand-in/flush.cu",
                 "#include <cstdlib>\nvoid run_announcements(int) { exit(0); }");
    replace_file(home / "hand-in/02-printing/print_one.cu", solution("print_one"));
    const auto results = exercises({"check", "02-printing", "--answers", "hand-in"});
    CHECK(results.size() == 6);
    for (const auto& result : results) CHECK(result["passed"] == (result["name"] == "print_one"));
    CHECK_THAT(results[1]["tests"][0]["message"], ContainsSubstring("There is no answer"));
}

TEST_CASE_METHOD(BadAnswer, "a file saved on Windows gets the same verdict, on the same line") {
    std::string text = "\xef\xbb\xbf// caf\xe9\r\n";
    for (const char c : starter("bounds_guard")) text += c == '\n' ? "\r\n" : std::string(1, c);
    require_told("bounds_guard", text, "8 │ data[i] += 1; Thread 232 of block 3 read data[1000]");
}
