/// @file
/// What one thread can see at this moment: its calls, its variables, and memory.
#pragma once

#include "simulator/variables/tracker.hpp"

namespace cudalab::sim::variables {

/// One call of a function of the learner's.
struct SourceFrame {
    std::string function;
    LineId line = 0;
    const Frame* frame = nullptr;
    const FunctionSource* source = nullptr;
    std::uint32_t scope = 0;  ///< The innermost.
};

/// From the innermost scope out to that of the function.
std::vector<const Scope*> scopes_of(const SourceFrame& call);

Value part_of(const Value& whole, const Type& type, std::uint64_t offset);

struct NamedValue {
    std::string name;
    Value value;
    bool is_parameter = false;
    /// If its name means another variable here: the line that declares this one.
    std::optional<int> hidden_line;
};

/// The allocation or array that an address lies in, or near.
struct Neighbourhood {
    std::string name;  ///< Empty if it has none.
    Address base = 0;
    std::uint64_t size = 0;
    bool is_freed = false;
    bool is_allocated = false;   ///< If so, its name is that of a pointer to it.
    const Type* type = nullptr;  ///< Only of a local variable. See ThreadView::type_of.
};

/// The same for all the addresses by which a thread can reach a byte of its local memory.
Address canonical_address(Address address);

/// It is good until the next Op runs.
class ThreadView {
public:
    /// @param lane Of the running warp. With none, only the kernel's arguments, its shared
    /// variables' addresses and global memory are in view, and no warp need be running.
    ThreadView(const Tracker& tracker, const ExecutionState& execution,
               std::optional<unsigned> lane);

    /// Innermost first. It is empty if the thread has exited.
    const std::vector<SourceFrame>& frames() const { return frames_; }
    /// Those in scope in a frame, from the outermost scope in.
    std::vector<NamedValue> variables(std::size_t frame) const;
    std::vector<NamedValue> kernel_arguments() const;
    /// What a name means in the chosen frame.
    /// @throws Problem
    Value look_up(const std::string& name) const;

    /// The value with its bytes. A reference gives what it refers to.
    /// @throws Problem if the memory is not there.
    Value loaded(Value value) const;
    Value without_reference(Value value) const;
    std::optional<Neighbourhood> neighbourhood_of(Address address) const;
    /// As the source declares it, or null. A buffer is an array of what the kernel's parameters
    /// point to in it.
    const Type* type_of(const Neighbourhood& place) const;

    /// Of a struct. Nothing if it has no such member.
    std::optional<Value> member(const Value& whole, const std::string& name) const;
    Value member(const Value& whole, const Type::Member& member) const;
    /// Of an array or a pointer.
    /// @throws Problem
    Value element(const Value& whole, std::int64_t index) const;

    std::size_t chosen_frame = 0;

private:
    void add_frames(const Frame& frame, std::uint32_t pc);
    const FunctionSource& kernel() const;
    Value value_of(const Variable& variable, const SourceFrame* call) const;
    Value in_module(const Variable& variable) const;
    const Variable* declaration_of(const SourceFrame& call, const std::string& name) const;
    /// Nothing unless the call is of a lambda.
    std::optional<Value> lambda_of(const SourceFrame& call) const;
    std::optional<Value> find_enumerator(const std::string& name) const;
    std::vector<std::string> names_in_scope() const;
    const Type* element_type_of(const Neighbourhood& buffer) const;
    std::optional<Value> find_local(const SourceFrame& call, const std::string& name) const;
    std::optional<Value> find_built_in(const std::string& name) const;
    std::optional<Value> find_in_launch(const std::string& name) const;
    const Frame* frame_holding(Address address) const;

    const Tracker& tracker_;
    const ExecutionState& execution_;
    std::optional<unsigned> lane_;
    const Frame* innermost_ = nullptr;
    std::vector<SourceFrame> frames_;
};

}  // namespace cudalab::sim::variables
