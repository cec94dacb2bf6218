#include "worker/cuda_libraries.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>
#include <vector>

namespace cudalab::worker {
namespace {

struct Library {
    const char* name;
    std::string_view prefix;  ///< Of its functions, before a capital letter.
    std::vector<std::string_view> files;
};

/// A library comes before those that it uses.
const std::vector<Library>& libraries() {
    static const auto* const all = new std::vector<Library>{
        {"the library cuDNN", "cudnn", {"cudnn", "cudnn_ops", "cudnn_cnn", "cudnn_graph"}},
        {"the library cuTENSOR", "cutensor", {"cutensor"}},
        {"the library cuSOLVER", "cusolver", {"cusolver", "cusolverMg"}},
        {"the library cuSPARSE", "cusparse", {"cusparse", "cusparseLt"}},
        {"the library cuBLAS", "cublas", {"cublas", "nvblas"}},
        {"the library cuBLASLt", "cublasLt", {"cublasLt"}},
        {"the library cuFFT", "cufft", {"cufft", "cufftw"}},
        {"the library cuRAND", "curand", {"curand"}},
        {"the library NPP", "npp", {"nppc"}},
        {"the library NPP", "npps", {"npps"}},
        {"the library NPP",
         "nppi",
         {"nppial", "nppicc", "nppidei", "nppif", "nppig", "nppim", "nppist", "nppisu", "nppitc"}},
        {"the library nvJPEG", "nvjpeg", {"nvjpeg"}},
        {"the library NVRTC", "nvrtc", {"nvrtc"}},
        {"the library nvJitLink", "nvJitLink", {"nvJitLink"}},
        {"the library NCCL", "nccl", {"nccl"}},
        {"the library NVML", "nvml", {"nvidia-ml"}},
        {"the library CUPTI", "cupti", {"cupti"}},
        {"the library cuFile", "cuFile", {"cufile"}},
        {"the CUDA driver API", "cu", {"cuda"}},
    };
    return *all;
}

bool is_function_of(const Library& library, std::string_view name) {
    return name.starts_with(library.prefix) && name.size() > library.prefix.size() &&
           std::isupper(static_cast<unsigned char>(name[library.prefix.size()])) != 0;
}

/// What `-lNAME`, `-l NAME`, `--library=NAME,NAME`, `libNAME.so.13` and `libNAME_static.a` name.
std::vector<std::string_view> names_linked_in(std::string_view text) {
    std::vector<std::string_view> names;
    bool in_list = false;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(" \n,=:/"), text.size());
        std::string_view word = text.substr(0, end);
        const bool list_goes_on = text.substr(end).starts_with(',');
        text.remove_prefix(std::min(end + 1, text.size()));
        if (word == "-l" || word == "--library") {
            in_list = true;
            continue;
        }
        const bool is_file = word.starts_with("lib") &&
                             (word.ends_with(".a") || word.find(".so") != std::string_view::npos);
        const bool is_flag = word.starts_with("-l");
        if (is_file) word = word.substr(3, word.find('.') - 3);
        if (is_flag) word.remove_prefix(2);
        if (is_file || is_flag || in_list) names.push_back(word.substr(0, word.find("_static")));
        in_list = (in_list || is_flag) && list_goes_on;
    }
    return names;
}

bool is_among(const Library& library, const std::vector<std::string_view>& names) {
    return std::ranges::find_first_of(names, library.files) != names.end();
}

template <typename Predicate>
std::optional<std::string> first_library(Predicate matches) {
    const auto found = std::ranges::find_if(libraries(), matches);
    return found == libraries().end() ? std::nullopt : std::optional<std::string>(found->name);
}

}  // namespace

std::optional<std::string> cuda_library_with_function(const std::string& name) {
    const bool is_light = name.starts_with("cublasLt");
    return first_library([&](const Library& library) {
        return is_function_of(library, name) && !(is_light && library.prefix == "cublas");
    });
}

std::optional<std::string> cuda_library_linked_in(const std::string& text) {
    const std::vector<std::string_view> names = names_linked_in(text);
    return first_library([&](const Library& library) { return is_among(library, names); });
}

std::optional<std::string> cuda_library_called_by(const std::string& compiled,
                                                  const std::string& flags) {
    const std::vector<std::string_view> names = names_linked_in(flags);
    return first_library([&](const Library& library) {
        if (!is_among(library, names)) return false;
        // In a table of symbols, each name follows a zero byte.
        const std::string start = '\0' + std::string(library.prefix);
        for (std::size_t at = 0; (at = compiled.find(start, at)) != std::string::npos;) {
            if (cuda_library_with_function(compiled.c_str() + ++at) == library.name) return true;
        }
        return false;
    });
}

}  // namespace cudalab::worker
