#include "toolchain/compile_advice.hpp"

#include <algorithm>
#include <regex>

#include "base/spelling.hpp"

namespace cudalab {
namespace {

struct Advice {
    const char* error;        ///< A pattern to look for in nvcc's words.
    const char* source_line;  ///< And one to look for in the line.
    const char* sentence;
};

// The first that fits is given, so the more particular come first.
constexpr const char* bad_character = "extended character|unrecognized token|stray|closing quote";
constexpr Advice advice[]{
    {bad_character, "“|”|‘|’|„|(^|[ -~])[\x91-\x94]",
     "The line has curly quotes, as text pasted from a web page or a word processor often does. "
     "Type them again as straight ones: \" or '."},
    {bad_character, "–|—|−|(^|[ -~])[\x96\x97]",
     "The line has a long dash, as text pasted from a web page or a word processor often does. "
     "Type it again as a plain minus sign."},
    {"extended character|unrecognized token|stray|identifier", "\u00a0|\u200b|(^|[ -~])\xa0",
     "The line has an invisible character that only looks like a space, as text pasted from a web "
     "page often does. Type the line again."},
    {"extended character|unrecognized token|stray", "",
     "The line has a character that is no part of C++. If you pasted it, type it again."},

    {"__global__ function call must be configured", "",
     "A kernel is launched, not called. Say how many threads should run it, between its name and "
     "its arguments: kernel<<<blocks, threads>>>(arguments)."},
    {"call cannot be configured", "",
     "Only a kernel can be launched with <<< >>>, and a kernel is a function marked __global__."},
    {"expected|expression must have", R"(\w *<<[^<]*[^>]>>>? *\(.*\)|<<<.*[^>]>> *\()",
     "A launch has three angle brackets on each side: kernel<<<blocks, threads>>>(arguments)."},
    {"kernel launch from __device__", "",
     "Here only host code can launch a kernel. A helper that a kernel calls is marked __device__, "
     "and is called without <<< >>>."},

    {"__global__ function must (have a void|not have a deduced) return", "",
     "A kernel cannot return a value: the launch is over before its many threads have run. Make it "
     "void, and have it write its result through a pointer to device memory."},
    {"return value type does not match", "",
     "A kernel, like any void function, cannot return a value. It hands results back by writing "
     "them through a pointer. A plain `return;` ends a thread early."},
    {"value of type \"void\" cannot be", "<<<",
     "A launch has no value, since a kernel cannot return one. Have the kernel write its result "
     "through a pointer to device memory, and copy that back."},

    {"calling a .*__host__ function.*(ostream|operator ?<<)|\"std::c(out|err)\" is undefined", "",
     "A kernel cannot use std::cout or std::cerr, which exist only on the host. It can print with "
     "printf, from <cstdio>."},
    {"(no member|identifier) \"(cout|cerr)\"", "",
     "std::cout needs #include <iostream>, and works only in host code. A kernel prints with "
     "printf, from <cstdio>."},
    {"calling a __host__ function\\(\"cuda[A-Z]", "",
     "A kernel cannot call host functions, and this CUDA call is one. Make it in host code, before "
     "or after the launch."},
    {"calling a .*__host__ function", "",
     "A kernel cannot call host functions, and that is most of std::. It has its own min, max and "
     "<cmath>, and the constants of <cfloat>. If the function is yours, mark it __device__."},
    {"calling a __device__ function", "",
     "Only a kernel, or another __device__ function, can call that. If this function is meant to "
     "be a kernel, mark it __global__. A helper for both sides is marked __host__ __device__."},
    {"is undefined in device code", "",
     "That variable lives in the host's memory, which a kernel cannot reach. Pass it to the kernel "
     "as an argument, or a device copy of it if it is an array."},

    {"from \"const (uint3|dim3)\"|no operator", R"((threadIdx|blockIdx|blockDim|gridDim) *[^. ])",
     "threadIdx, blockIdx, blockDim and gridDim each hold three numbers. Name one, as in "
     "threadIdx.x."},
    {"must have a constant value|variable length array", "__shared__",
     "The size of a __shared__ array must be known when compiling. Use a constant, or declare it "
     "extern and give its size in bytes as the launch's third number."},
    {"incomplete type", R"(__shared__.*\[ *\])",
     "A __shared__ array with empty brackets needs `extern` in front. Its size in bytes is then "
     "the launch's third number."},
    {"initializer not allowed for __shared__", "",
     "All the threads of a block share that variable, so one of them has to set it, ahead of a "
     "__syncthreads()."},
    {"overloaded function \"atomic", "",
     "An atomic takes the address of what it changes, as in atomicAdd(&counts[i], 1), and exists "
     "only for some types."},
    {"overloaded function \"cudaMalloc", "",
     "It takes the address of your pointer, because it has to change it: &pointer, then the size."},
    {"no storage class or type specifier", "(^|[^_])_(global|device|shared|constant)_",
     "CUDA's keywords have two underscores on each side, as in __global__."},

    {"identifier \"printf\"", "", "It needs #include <cstdio>."},
    {"identifier \"assert\"", "", "It needs #include <cassert>."},
    {"identifier \"CUDA_CHECK(_LAUNCH)?\"", "", "It needs #include <cudalab/check.hpp>."},
    {"^expected a \";\"", "", "It is often missing from the end of the line before."},
    {"^expected a \"\\}\"", "", "A { that opens here, or further down, is never closed."},
};

/// Names the built-in or CUDA call that an unknown name is nearest to, if any is near.
std::string misspelling(const std::string& error) {
    static const std::regex undefined(R"re(^identifier "(\w{7,})" is undefined$)re");
    std::smatch match;
    if (!std::regex_search(error, match, undefined)) return "";
    const std::string name = match[1];
    const std::string nearest = nearest_to(name, {"threadIdx",
                                                  "blockIdx",
                                                  "blockDim",
                                                  "gridDim",
                                                  "warpSize",
                                                  "__syncthreads",
                                                  "__syncwarp",
                                                  "atomicAdd",
                                                  "atomicCAS",
                                                  "atomicMin",
                                                  "atomicMax",
                                                  "cudaMalloc",
                                                  "cudaMemcpy",
                                                  "cudaMemset",
                                                  "cudaFree",
                                                  "cudaDeviceSynchronize",
                                                  "cudaGetLastError",
                                                  "cudaMemcpyHostToDevice",
                                                  "cudaMemcpyDeviceToHost",
                                                  "cudaStreamSynchronize"});
    return nearest.empty() ? "" : "\nCUDA has a name like it: " + nearest + ".";
}

/// Without what only bewilders: a flag that cannot be given here, and names made of templates.
std::string shortened(const std::string& error) {
    static const std::regex long_name(R"re(function\("[^"]{60,}"\))re");
    return std::regex_replace(error.substr(0, error.find(" The experimental flag")), long_name,
                              "function");
}

}  // namespace

std::string with_advice(const std::string& error, const std::string& source_line) {
    const std::string code = source_line.substr(0, source_line.find("//"));
    const auto* found = std::ranges::find_if(advice, [&](const Advice& entry) {
        return std::regex_search(error, std::regex(entry.error)) &&
               std::regex_search(code, std::regex(entry.source_line));
    });
    return shortened(error) +
           (found == std::end(advice) ? misspelling(error) : "\n" + std::string(found->sentence));
}

}  // namespace cudalab
