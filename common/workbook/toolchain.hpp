/// @file
/// The nvcc that compiles answers, and the GPU that it can compile for.
#pragma once

#include "labkit/job.hpp"
#include "workbook/installation.hpp"
#include "workbook/process.hpp"

namespace cudalab {

class Toolchain {
public:
    /// The user's own nvcc comes first, because it matches their driver.
    /// @throws ToolError if there is none.
    explicit Toolchain(const Installation& installation);

    /// Runs nvcc in a folder. It is stopped, with all that it started, after two minutes.
    Finished nvcc(const std::vector<std::string>& arguments, const fs::path& folder = {}) const;
    const fs::path& path() const { return nvcc_; }
    /// Changes whenever nvcc does.
    std::string identity() const;
    /// The CUDA runtime that belongs with this nvcc.
    std::string runtime_library() const;

private:
    fs::path nvcc_;
    std::string search_path_;
};

/// A GPU, and how to compile for it.
struct GpuTarget {
    labkit::Gpu gpu;
    std::string gencode;  ///< nvcc's `-gencode` value.

    bool usable() const { return gpu.problem.empty(); }
    /// @throws ToolError naming the problem, if there is one.
    void require_usable() const;
};

GpuTarget find_gpu(const Installation& installation, const Toolchain& toolchain);

/// Chooses among nvcc's architectures, as `nvcc --list-gpu-code` prints them.
GpuTarget target_for(labkit::Gpu gpu, const std::string& architectures);

}  // namespace cudalab
