#include "toolchain/incremental.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "toolchain/compile_inputs.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/halves.hpp"
#include "toolchain/newer_cards.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

/// nvcc also reads device code for the host half, with fewer headers and other macros. So the
/// device half alone cannot vouch for a name that may differ there, until it has compiled whole.
struct KnownNames {
    Names device_only;
    Names compiled_whole;

    static KnownNames from_text(const std::string& text) {
        const auto names_in = [](const std::string& line) {
            std::istringstream words(line);
            return Names(std::istream_iterator<std::string>(words), {});
        };
        const std::size_t end = text.find('\n');
        return {names_in(text.substr(0, end)), names_in(text.substr(end + 1))};
    }

    std::string to_text() const {
        return fmt::format("{}\n{}", fmt::join(device_only, " "), fmt::join(compiled_whole, " "));
    }

    bool vouch_for(const Names& used) const {
        return std::ranges::all_of(used, [&](const std::string& name) {
            return compiled_whole.contains(name) ||
                   !(device_only.contains(name) || may_be_library_macro(name));
        });
    }
};

/// Any complaint is left to a whole compile, which may word or order it differently.
bool is_clean(const Compiled& compiled, const SourceMap& sources) {
    return compiled.artifact && compile_warnings(compiled.diagnostics, sources).empty();
}

/// The preprocessor spends half of its time on where each token of a macro came from. Without that,
/// nothing changes but `__LINE__` on a later line of a macro's arguments.
Compiled compile_device_half(const Compiler& compiler, Compilation job,
                             const std::optional<Halves>& halves) {
    const auto reads_line = [](const std::string& name) {
        return Pattern("^(__LINE__|assert.*|CUDA(LAB)?_SOFT_.*)$").is_in(name);
    };
    if (halves && std::ranges::none_of(halves->device_names, reads_line))
        job.flags.insert(job.flags.end(), {"-Xcompiler", "-ftrack-macro-expansion=0"});
    return compiler.attempt(job, leanest_headers(job.sources), Stage::ptx);
}

/// The simulator can launch a kernel without a host half, whose lines then do not matter.
bool needs_host_half(const Compilation& job, const std::string& edited,
                     const std::optional<Halves>& halves) {
    return job.unit != edited || !halves || !halves->is_device_only;
}

/// nvcc puts a checksum of the source's path into the name of an unnamed namespace, and the path is
/// new for each compile.
std::string with_names_of(const std::string& ptx, std::string library) {
    constexpr Pattern private_name("(_GLOBAL__N__|_INTERNAL_)([0-9a-f]{8}_)");
    const auto name = private_name.first_in(ptx);
    if (!name) return library;
    return private_name.replaced_in(std::move(library), fmt::format("\\1{}", (*name)[2]).c_str());
}

/// Nothing if the two halves do not fit each other.
/// @param host The library of the host half, unless that has nothing to run.
std::optional<worker::Artifact> joined(const Compiled& device, std::optional<std::string> host,
                                       const Compilation& job) {
    if (!device.artifact || !device.artifact->ptx) return std::nullopt;
    const std::string ptx = read_file(*device.artifact->ptx);
    if (!undefined_device_functions(ptx).empty()) return std::nullopt;
    if (!host) return device.artifact;
    const std::string library = read_file(*host);
    const std::string renamed = with_names_of(ptx, library);
    if (device_interface(ptx) != device_interface(renamed)) return std::nullopt;
    if (renamed != library)
        host = job.cache().store("renamed", renamed, "", Stamps::never_current()).product;
    return worker::Artifact{host, device.artifact->ptx};
}

/// Nearly every compile has the same such headers, and reading them takes a tenth of its time.
Names names_in_headers(const std::vector<std::string>& headers, const Stamps& stamps) {
    const Cache cache;
    const std::string key = fmt::format("names in {}", headers);
    if (const auto known = cache.find(key)) return KnownNames::from_text(known->notes).device_only;
    KnownNames found;
    for (const std::string& header : headers)
        found.device_only.merge(names_in_header(read_file(header)));
    cache.store(key, "", found.to_text(), stamps);
    return found.device_only;
}

}  // namespace

Compiled compile_incrementally(const Compiler& compiler, const Compilation& job,
                               const std::string& edited) {
    const std::string& text = job.sources.files.at(edited).text;
    const std::optional<Halves> halves = split_into_halves(text);
    if (!halves || job.private_folder || has_unreported_inputs(text)) return compiler.compile(job);
    const Cache cache;
    const std::string whole_key = "both halves " + compiler.key_for(job);
    if (const auto whole = cache.find(whole_key)) return {{{.host = whole->product}}, whole->notes};

    const bool needs_host = needs_host_half(job, edited, halves);
    Compilation host_job = job;
    host_job.sources.files.at(edited).text =
        needs_host ? halves->host_text : without_layout(halves->host_text);
    const std::string host_key = "host half " + compiler.key_for(host_job);
    const std::optional<Cache::Entry> host = cache.find(host_key);
    KnownNames known = host ? KnownNames::from_text(host->notes) : KnownNames{};

    Headers leanest = Headers::lean;
    if (host && host->product.empty() != needs_host && known.vouch_for(halves->device_names)) {
        const Compiled device = compile_device_half(compiler, job, halves);
        if (!device.artifact) leanest = Headers::full;
        const auto library = needs_host ? std::optional(host->product.string()) : std::nullopt;
        if (is_clean(device, job.sources)) {
            if (const auto artifact = joined(device, library, job)) return {artifact};
        }
    }

    Compiled whole = compiler.compile(job, leanest);
    if (!whole.artifact || !whole.artifact->host) return whole;
    const std::string library = read_file(*whole.artifact->host);
    if (is_clean(whole, job.sources) && whole.device_only_headers) {
        known.device_only.merge(names_in_headers(*whole.device_only_headers, whole.inputs));
        known.compiled_whole.merge(Names(halves->device_names));
        cache.store(host_key, needs_host ? library : "", known.to_text(), whole.inputs);
    }
    cache.store(whole_key, library, whole.diagnostics, whole.inputs);
    return whole;
}

Compiled compile_beside(const Compiler& compiler, const Compilation& job, const std::string& edited,
                        const std::function<std::vector<worker::Artifact>()>& first_build) {
    const std::optional<Halves> halves = split_into_halves(job.sources.files.at(edited).text);
    const Compiled device = compile_device_half(compiler, job, halves);
    const std::vector<worker::Artifact> first = first_build();
    const auto tells_builds_apart = [](const auto& file) {
        return file.second.text.find("__CUDACC_DEBUG__") != std::string::npos;
    };
    if (first.size() == 1 && std::ranges::none_of(job.sources.files, tells_builds_apart)) {
        const auto host = needs_host_half(job, edited, halves) ? first[0].host : std::nullopt;
        if (const auto artifact = joined(device, host, job)) return {artifact};
    }
    return compile_incrementally(compiler, job, edited);
}

std::optional<Compiled> assemble_device_half(const Compiler& compiler, const Compilation& job,
                                             const std::string& edited, const Flags& flags) {
    const Compiled device =
        compile_device_half(compiler, job, split_into_halves(job.sources.files.at(edited).text));
    if (!device.artifact || !device.artifact->ptx) return std::nullopt;
    Compilation assembly{
        .unit = "device.ptx", .flags = flags, .private_folder = job.private_folder};
    assembly.sources.files[assembly.unit].text = read_file(*device.artifact->ptx);
    const Compiled assembled = compiler.attempt(assembly, Headers::full, Stage::machine_code);
    return assembled.artifact ? std::optional(assembled) : std::nullopt;
}

std::string device_interface(std::string_view compiled) {
    compiled.remove_prefix(std::min(compiled.find("\n.version "), compiled.size()));
    constexpr Pattern declaration(R"(^(?:\.[^\n=(;]*)?\.(?:entry|global|const) [^\n=(;]*)");
    std::multiset<std::string_view> interface;
    for (const Pattern::Match& line : declaration.all_in(compiled.substr(0, compiled.find('\0')))) {
        // Strings for printf and assert are the device half's own.
        if (!Pattern(R"( \$str| __unnamed_)").is_in(line[0])) interface.insert(line[0]);
    }
    return fmt::format("{}\n", fmt::join(interface, "\n"));
}

}  // namespace cudalab
