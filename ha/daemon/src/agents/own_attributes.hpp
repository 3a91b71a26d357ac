#pragma once

#include <ocfkit/ha/attributes.hpp>
#include <ocfkit/ha/node_folder.hpp>

#include <array>
#include <mutex>

namespace ocfkit::ha {

/// Keeps this node's attributes the same in its files, which its agents change, and in the store, where other
/// nodes and operators do. Whatever differs between a file and its *base*, the state at the last exchange, is
/// a change that the store lacks. All else is taken from the store.
///
/// Any thread may call `present`, and one the rest. They throw InputError.
class OwnAttributes {
public:
    explicit OwnAttributes(NodeFolder folder);

    /// Of both lifetimes. Those that last until the reboot beat the others.
    [[nodiscard]] Attributes present();

    /// Takes note of the node's record, which is no older than the last.
    void observe(const NodeAttributes& record, Revision revision);
    /// What is to replace that record, if anything is.
    [[nodiscard]] std::optional<NodeAttributes> propose();
    /// The store has what was proposed, since this revision.
    void settle(Revision revision);

private:
    struct Part {
        Lifetime lifetime = Lifetime::reboot;
        std::optional<Attributes> base; ///< none before the first exchange
        Revision base_revision = 0;
        std::optional<Attributes> saved_base;
        std::optional<Attributes> stored; ///< none until the store has been read
        Attributes offered;               ///< the file, at the last proposal
        Attributes proposed;
        std::set<std::string> in_doubt; ///< names in proposals that may have been stored or not
    };

    [[nodiscard]] StateFile base_file(const Part& part) const;
    static Attributes file_or_default(const Part& part, const std::optional<Attributes>& file);
    static std::set<std::string> changed_names(const Part& part, const Attributes& file);
    static Attributes merged(const Part& part, const Attributes& file);
    void write_back(Part& part, Revision revision);

    NodeFolder folder_;
    std::mutex mutex_; ///< never held during a write, which a disk may stall
    std::array<Part, 2> parts_{Part{Lifetime::reboot}, Part{Lifetime::forever}};
    NodeAttributes record_;
};

} // namespace ocfkit::ha
