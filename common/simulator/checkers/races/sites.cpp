#include "simulator/checkers/races/sites.hpp"

namespace cudalab::sim {
namespace {

bool spreads(const Access& access) {
    const std::uint64_t first = (*access.offsets)[first_lane(access.actors.lanes)];
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        if ((*access.offsets)[lane] != first) return true;
    }
    return false;
}

}  // namespace

const Site& Sites::site_of(const Access& access, bool writes) {
    const bool is_scattered_store = access.ordering.is_volatile && writes && spreads(access);
    std::vector<const Site*>& known = by_instruction_[access.instruction];
    for (const Site* site : known) {
        if (site->line == access.actors.line && site->writes == writes &&
            site->is_scattered_store == is_scattered_store)
            return *site;
    }
    sites_.push_back(std::make_unique<Site>(describe(access, writes, is_scattered_store)));
    return *known.emplace_back(sites_.back().get());
}

Site Sites::describe(const Access& access, bool writes, bool is_scattered_store) {
    const ptx::Instruction& instruction = *access.instruction;
    Behaviour behaviour{
        .writes = writes,
        .is_update = access.kind == AccessKind::atomic,
        .is_idempotent = is_idempotent_atomic(instruction),
        .exchanges = instruction.has("cas") || instruction.has("exch"),
        .is_library_volatile = access.ordering.is_volatile && access.actors.in_library,
        .is_scattered_store = is_scattered_store,
        .ordering = access.ordering};
    const bool is_strong = behaviour.is_strong();
    if (access.kind != AccessKind::write &&
        (is_strong || !synchronisation().idempotent_atomics.empty())) {
        behaviour.uses = flow_.uses_of(instruction, access.actors.line);
    }
    const ValueUses& uses = behaviour.uses;
    const bool is_plain =
        !is_strong && !uses.seeds_swap && (uses.steered_atomics.empty() || uses.escapes());
    if (is_plain) behaviour.uses = {};
    if (is_strong) behaviour.size = access.size;

    const auto id = static_cast<SiteId>(sites_.size());
    const auto alike =
        std::ranges::find_if(sites_, [&](const auto& site) { return behaviour == *site; });
    return {behaviour, id, access.actors.line, is_plain, alike == sites_.end() ? id : (*alike)->id};
}

}  // namespace cudalab::sim
