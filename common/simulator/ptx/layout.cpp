#include "simulator/ptx/layout.hpp"

#include <algorithm>
#include <set>

namespace cudalab::sim::ptx {
namespace {

using Nodes = std::set<std::uint32_t>;

/// Tarjan's strongly connected components, over some of the blocks.
class Components {
public:
    Components(const std::vector<BasicBlock>& blocks, const Nodes& nodes)
        : blocks_(blocks), nodes_(nodes) {
        for (const std::uint32_t node : nodes) {
            if (!lowest_.contains(node)) visit(node);
        }
    }

    /// Each is named by its first block.
    std::map<std::uint32_t, Nodes> members;
    std::map<std::uint32_t, std::uint32_t> component_of;

private:
    void visit(std::uint32_t node) {
        const std::size_t depth = lowest_[node] = stack_.size();
        stack_.push_back(node);
        for (const std::uint32_t next : blocks_[node].successors) {
            if (!nodes_.contains(next)) continue;
            if (!lowest_.contains(next)) visit(next);
            if (!component_of.contains(next))
                lowest_[node] = std::min(lowest_[node], lowest_[next]);
        }
        if (lowest_[node] != depth) return;
        const Nodes component(stack_.begin() + static_cast<std::ptrdiff_t>(depth), stack_.end());
        stack_.resize(depth);
        for (const std::uint32_t member : component) component_of[member] = *component.begin();
        members[*component.begin()] = component;
    }

    const std::vector<BasicBlock>& blocks_;
    const Nodes& nodes_;
    std::map<std::uint32_t, std::size_t> lowest_;
    std::vector<std::uint32_t> stack_;
};

/// Places `head` and then the rest, whose loops are each placed in the same way.
void place(const std::vector<BasicBlock>& blocks, std::uint32_t head, Nodes rest,
           std::vector<BasicBlock>& order) {
    order.push_back(blocks[head]);
    rest.erase(head);
    Components components(blocks, rest);
    std::map<std::uint32_t, int> ways_in;
    std::map<std::uint32_t, std::uint32_t> entries;
    const auto for_each_way_out = [&](std::uint32_t node, auto visit) {
        for (const std::uint32_t next : blocks[node].successors) {
            if (!rest.contains(next)) continue;
            const std::uint32_t component = components.component_of[next];
            if (node == head || component != components.component_of[node]) visit(component, next);
        }
    };
    for_each_way_out(head, [&](std::uint32_t component, std::uint32_t next) {
        entries.try_emplace(component, next);
    });
    for (const std::uint32_t node : rest) {
        for_each_way_out(node, [&](std::uint32_t component, std::uint32_t next) {
            ++ways_in[component];
            entries.try_emplace(component, next);
        });
    }

    Nodes ready;
    for (const auto& [component, members] : components.members) {
        if (ways_in[component] == 0) ready.insert(component);
    }
    while (!ready.empty()) {
        const std::uint32_t component = ready.extract(ready.begin()).value();
        const Nodes& members = components.members[component];
        place(blocks, entries.try_emplace(component, component).first->second, members, order);
        for (const std::uint32_t node : members) {
            for_each_way_out(node, [&](std::uint32_t next, std::uint32_t /*entry*/) {
                if (--ways_in[next] == 0) ready.insert(next);
            });
        }
    }
}

}  // namespace

std::vector<BasicBlock> blocks_in_flow_order(const Function& function) {
    const std::vector<BasicBlock> blocks = basic_blocks(function.code);
    Nodes all;
    for (std::uint32_t index = 0; index < blocks.size(); ++index) all.insert(index);
    std::vector<BasicBlock> order;
    if (!blocks.empty()) place(blocks, 0, all, order);
    return order;
}

}  // namespace cudalab::sim::ptx
