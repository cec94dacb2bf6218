#include "unit/random_kernels.hpp"

#include <fmt/format.h>

#include <random>
#include <vector>

#include "simulator/control.hpp"

namespace cudalab::testing {
namespace {

class Writer {
public:
    explicit Writer(std::uint32_t seed) : random_(seed) {}

    RandomKernel kernel() {
        blocks_ = 1 + below(3);
        threads_ = pick<unsigned>({3, 32, 40, 64, 96});
        // The checker picks its short cuts by what a kernel holds, so each has only some of these.
        std::vector<std::string (Writer::*)()> statements(3, &Writer::plain_access);
        for (const auto statement : {&Writer::barrier, &Writer::warp_sync, &Writer::counted_barrier,
                                     &Writer::fence, &Writer::atomic, &Writer::volatile_access,
                                     &Writer::scoped_access, &Writer::hand_over}) {
            if (below(5) < 2) statements.insert(statements.end(), 1 + below(2), statement);
        }
        shared_in_four_ = below(5);
        std::string body;
        for (unsigned left = 3 + below(12); left > 0; --left) body += (this->*pick(statements))();

        return {fmt::format(R"(.file 1 "/{}/random.cu"
            .shared .align 16 .b8 tile[{}];
            .entry test(.param .u64 data) {{
            .reg .b32 %t, %b, %i, %v, %u, %turn; .reg .b64 %global, %shared, %at, %w;
            .reg .pred %p, %q; .local .align 4 .b8 sink[4];
            ld.param.u64 %global, [data]; mov.u64 %shared, tile; cvta.shared.u64 %shared, %shared;
            mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %turn, 0;
            again: {}
            add.u32 %turn, %turn, 1; setp.lt.u32 %p, %turn, {}; @%p bra again;
            ret; }})",
                            sim::own_source_folder, RandomKernel::bytes, body, 1 + below(2)),
                {blocks_, threads_},
                below(3)};
    }

private:
    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

    template <typename T = const char*>
    T pick(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }

    /// Few threads are ever singled out, so that the same ones meet again.
    unsigned some_thread() { return pick<unsigned>({0, 0, 1, 2, 32, 33, 64}) % threads_; }

    /// Starts a statement, and sets %p in the threads that run it.
    std::string some_threads() {
        std::string text = fmt::format("\n.loc 1 {} 0\n", ++line_);
        switch (below(6)) {
            case 0: text += "setp.eq.u32 %p, %t, %t;"; break;
            case 1: text += fmt::format("setp.le.u32 %p, %t, {};", some_thread()); break;
            case 2: text += "and.b32 %i, %t, 31; setp.eq.u32 %p, %i, 0;"; break;
            default: text += fmt::format("setp.eq.u32 %p, %t, {};", some_thread());
        }
        if (below(2) == 0) text += fmt::format("setp.eq.and.u32 %p, %b, {}, %p;", below(blocks_));
        return text;
    }

    /// Sets %at.
    std::string address(unsigned size) {
        const char* index = pick({"mov.u32 %i, 0;", "mov.u32 %i, 0;", "mov.u32 %i, 1;",
                                  "mov.u32 %i, %t;", "mov.u32 %i, %t;", "add.u32 %i, %t, 1;",
                                  "xor.b32 %i, %t, 33;", "shr.u32 %i, %t, 4;", "mov.u32 %i, %b;"});
        return fmt::format("{} mad.wide.u32 %at, %i, {}, {};", index, size, space());
    }

    const char* space() { return below(4) < shared_in_four_ ? "%shared" : "%global"; }
    std::string word() {
        const std::string threads = some_threads();
        return threads + address(4);
    }

    /// A register of its own, since the checker follows what becomes of each.
    std::string reading(const std::string& opcode, const char* operands = "") {
        const char* use =
            pick({"", "st.local.u32 [sink], %x;", "setp.eq.u32 %y, %x, 7;",
                  "setp.eq.u32 %y, %x, 7;", "@%p atom.max.u32 %z, [%at], %x;",
                  "@%p atom.cas.b32 %z, [%at], %x, 1;", "@%p st.volatile.u32 [%at], %x;"});
        return fmt::format(
            "{{ .reg .b32 %x, %z; .reg .pred %y; mov.u32 %x, 0; "
            "@%p {} %x, [%at]{}; {} }}",
            opcode, operands, use);
    }

    std::string plain_access() {
        const auto size = pick<unsigned>({4, 4, 4, 4, 4, 4, 4, 4, 8, 1});
        std::string text = some_threads();
        text += address(size);
        if (size == 4 && below(8) == 0) return text + reading("ld.u32");
        return text +
               fmt::format(
                   fmt::runtime(pick({"@%p ld.u{} %w, [%at];", "@%p st.u{} [%at], %global;"})),
                   8 * size);
    }

    std::string barrier() { return fmt::format("\n.loc 1 {} 0\nbar.sync 0;", ++line_); }

    std::string warp_sync() {
        return fmt::format(
            "\n.loc 1 {0} 0\nmov.u32 %u, %lanemask_eq; and.b32 %u, %u, {1}; setp.ne.u32 %p, %u, 0;"
            "@%p bar.warp.sync {1};",
            ++line_, pick<unsigned>({0b11, 0b101, 0b110, UINT32_MAX}));
    }

    std::string counted_barrier() {
        if (threads_ < 64) return barrier();
        const unsigned left_out = below(3);
        const unsigned warps = threads_ / 32 - (left_out < threads_ / 32 ? 1 : 0);
        // Each has a number of its own, so that a warp which runs ahead cannot take another's
        // place.
        return fmt::format(
            "\n.loc 1 {} 0\nshr.u32 %u, %t, 5; setp.ne.u32 %p, %u, {}; @%p bar.sync {}, {};",
            ++line_, left_out, 1 + counted_barriers_++, 32 * warps);
    }

    std::string fence() {
        const std::string threads = some_threads();
        return threads + pick({"@%p membar.gl;", "@%p membar.gl;", "@%p membar.cta;"});
    }

    std::string atomic() {
        const std::string start = word();
        switch (below(5)) {
            case 0: return start + reading("atom.cas.b32", ", 0, 1");
            case 1: return start + reading("atom.exch.b32", ", 0");
            case 2: return start + reading("atom.cta.add.u32", ", 1");
            default: return start + reading("atom.add.u32", ", 1");
        }
    }

    std::string volatile_access() {
        const std::string start = word();
        return start +
               (below(2) == 0 ? reading("ld.volatile.u32") : "@%p st.volatile.u32 [%at], 0;");
    }

    std::string scoped_access() {
        const std::string start = word();
        const std::string scope = pick({".gpu", ".gpu", ".cta"});
        switch (below(3)) {
            case 0: return start + reading(pick({"ld.acquire", "ld.relaxed"}) + scope + ".u32");
            case 1:
                return start + pick({"@%p st.release", "@%p st.relaxed"}) + scope +
                       ".u32 [%at], 1;";
            default:
                return start +
                       reading(pick({"atom.acq_rel", "atom.release"}) + scope + ".add.u32", ", 1");
        }
    }

    /// A fence and a ticket, on a word that only these use.
    std::string hand_over() {
        const std::string threads = some_threads();
        return threads + fmt::format(
                             "@%p membar.gl; {{ .reg .b32 %x; .reg .pred %y; mov.u32 %x, 0;"
                             "@%p atom.add.u32 %x, [{}+1020], 1; setp.eq.u32 %y, %x, 7; }}",
                             space());
    }

    std::mt19937 random_;
    unsigned blocks_ = 1;
    unsigned threads_ = 1;
    unsigned shared_in_four_ = 0;
    unsigned line_ = 0;
    unsigned counted_barriers_ = 0;
};

}  // namespace

RandomKernel random_kernel(std::uint32_t seed) {
    return Writer(seed).kernel();
}

}  // namespace cudalab::testing
