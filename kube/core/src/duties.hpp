#pragma once

#include "pass.hpp"

namespace ocfkit::kube {

/// A resource that should be among the causes of a node's taint.
struct Charge {
    enum class Kind : std::uint8_t { lost_quorum, io_errors };

    Kind kind = Kind::lost_quorum;
    std::string resource;
    Instant due;
};

/// By node.
using Charges = std::map<std::string, std::vector<Charge>>;

/// On a survivor: takes pods and attachments from peers that have lost their quorum.
void fail_over(Pass& pass, Charges& charges);

/// On the node that is hit: reports its lost quorum, demotes it, and evicts pods that get only I/O errors.
void tend_own_node(Pass& pass, Charges& charges);

/// Taints nodes for the charges, and lifts the taints whose causes have gone.
void keep_taints(Pass& pass, const Charges& charges);

/// Whether the node's annotation names the resource, and it has the taint or is to be spared it.
bool is_marked_for(const Pass& pass, const Node& node, const std::string& resource);

/// An observer writes nothing, and one who wants no taints need not grant the right to patch nodes.
bool is_excused_from_marking(const Pass& pass);

void warn_of_unprotected_pods(Pass& pass);
void warn_of_broken_links(Pass& pass);

} // namespace ocfkit::kube
