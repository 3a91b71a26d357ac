#pragma once

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/cluster.hpp>
#include <ocfkit/config/tree.hpp>

namespace ocfkit::config::kubernetes {

/// What a claim, or a template for one, says of its storage.
struct Claim {
    std::string name;
    std::string space; ///< its namespace; empty if that is chosen when it is applied
    std::optional<std::string> storage_class;
    std::string volume;
    std::string provisioner; ///< a running cluster notes it on the claim
    VolumeClaim::Access access = VolumeClaim::Access::unknown;
    bool is_block = false;
    Span span;
};

Claim claim_in(const Tree& object, std::string space);

/// The storage classes, volumes and claims of all files. Its answers lack a name and a span.
class Storage {
public:
    void add_class(const Tree& object);
    void add_volume(const Tree& object);
    void add_claim(const Tree& object);
    /// After the last of those.
    void bind_claims();

    [[nodiscard]] Volume behind(const Claim& claim) const;
    [[nodiscard]] Volume behind_claim_named(const std::string& name, const std::string& space) const;
    /// In the order in which they were added. Of several with one name, only the first.
    [[nodiscard]] const std::vector<Claim>& claims() const { return distinct_; }
    /// An index into those.
    [[nodiscard]] std::optional<std::size_t> find_claim(const std::string& name,
                                                        const std::string& space) const;

private:
    TextMap<Volume> classes_; ///< the default is also under ""
    TextMap<Volume> volumes_;
    TextMap<Volume> reserved_; ///< by the claims that they name
    TextMap<Volume> bound_;
    std::vector<Claim> claims_;
    std::vector<Claim> distinct_;
    TextMap<std::size_t> places_; ///< in those
};

} // namespace ocfkit::config::kubernetes
