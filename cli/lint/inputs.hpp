#pragma once

#include <ocfkit/config/read.hpp>

#include <map>
#include <set>

namespace ocfkit::cli {

/// The files of one cluster.
using Unit = std::vector<config::Loaded>;

/// Turns operands into clusters, and hands each over as soon as it is whole.
class Gatherer {
public:
    struct Handlers {
        std::function<void(Unit)> lint;
        std::function<void(const InputError&)> note_unread;
    };

    /// `declared` are the lists of files that each make up a cluster.
    Gatherer(Handlers handlers, const std::vector<std::vector<std::string>>& declared, bool all_are_one);

    void add(const std::string& operand);
    void finish();

private:
    void add_folder(const std::string& folder);
    /// False if it is no configuration.
    bool add_found(const std::string& file);
    void add_loaded(config::Loaded loaded, config::Recognition recognition);
    bool add_declared(const std::string& file);

    Handlers handlers_;
    const std::vector<std::vector<std::string>>& declared_;
    std::multimap<std::string, std::size_t> declared_in_; ///< by real path
    std::set<std::size_t> handed_over_;
    bool all_are_one_;
    bool is_torn_ = false; ///< a part of the one cluster could not be read, so the rest would mislead
    std::map<std::string, Unit> waiting_;
    std::set<std::string> gathered_; ///< real paths: a file that is given twice is not its own neighbour
};

} // namespace ocfkit::cli
