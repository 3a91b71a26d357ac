#pragma once

#include <ocfkit/config/read.hpp>

#include <map>
#include <set>

namespace ocfkit::lint {

/// The files of one cluster.
using ClusterFiles = std::vector<config::Loaded>;

ClusterFiles load_all(std::span<const std::string> paths);

/// Turns operands into clusters, and hands each over as soon as it is whole.
class InputCollector {
public:
    struct Handlers {
        std::function<void(ClusterFiles)> take;
        std::function<void(const InputError&)> note_unread;
        std::function<void(const InputError&)> note_skipped; ///< found in a folder, and not ours to fail on
    };

    /// `declared` are the lists of files that each make up a cluster.
    InputCollector(Handlers handlers, const std::vector<std::vector<std::string>>& declared,
                   bool all_are_one);

    void add(const std::string& operand);
    void finish();

private:
    void add_folder(const std::string& folder);
    /// False if it is no configuration.
    bool add_found(const std::string& file);
    void add_loaded(config::Loaded loaded, config::Recognition recognition);
    [[nodiscard]] bool is_passed_over(const Source& source) const;
    bool add_declared(const std::string& file);

    Handlers handlers_;
    const std::vector<std::vector<std::string>>& declared_;
    std::multimap<std::string, std::size_t> declared_in_; ///< by real path
    std::set<std::size_t> handed_over_;
    bool all_are_one_;
    bool is_torn_ = false; ///< a part of the one cluster could not be read, so the rest would mislead
    std::map<std::string, ClusterFiles> waiting_;
    std::set<std::string> gathered_; ///< real paths: a file that is given twice is not its own neighbour
};

} // namespace ocfkit::lint
