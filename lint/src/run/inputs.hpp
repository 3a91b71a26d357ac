#pragma once

#include "sites.hpp"

#include <deque>
#include <set>

namespace ocfkit::lint {

ClusterFiles load_all(std::span<const std::string> paths);
std::vector<const Source*> sources_of(const ClusterFiles& files);

/// Turns operands into clusters, and hands them over one at a time.
class InputCollector {
public:
    struct Handlers {
        std::function<void(ClusterFiles)> take;
        std::function<void(const InputError&)> note_unread;
        /// It looks like a configuration, and is not checked. Nobody named it, so it is not ours to fail on.
        std::function<void(const InputError&)> note_skipped;
    };

    /// `declared` are the lists of files that each make up a cluster. With `sifts_named`, a named file is
    /// treated as if it had been found in a folder.
    InputCollector(Handlers handlers, const std::vector<std::vector<std::string>>& declared, bool all_are_one,
                   bool sifts_named = false);

    void add(const std::string& operand);
    void finish();

private:
    struct Operand {
        std::string folder; ///< empty for a file
        bool has_configuration = false;
    };
    struct Input {
        std::string path;
        std::size_t operand = 0;
        bool is_named = false;
        std::optional<std::string> site; ///< filled on demand
        bool is_examined = false;
        config::Loaded loaded; ///< without a source, if nothing is left to do
        config::Recognition recognition;
    };
    struct Waiting {
        ClusterFiles files;
        std::string site;
        bool takes_surroundings = false;
    };

    static const std::string& site(Input& input);
    void look_ahead();
    void follow(Input& input, const config::Inclusion& inclusion);
    void share_lone_companions();
    /// Loads and recognises the file, unless that is done. False if nothing is left to do with it.
    bool examine(Input& input);
    void sift(Input& input);
    void place(Input& input);
    void hand_over(Waiting cluster);
    void note_if_similar(const Source& source) const;
    void note_fault(Input& input, const InputError& error);
    void add_declared(const std::string& file);
    [[nodiscard]] bool is_declared(const std::string& file) const;

    Handlers handlers_;
    const std::vector<std::vector<std::string>>& declared_;
    std::multimap<std::string, std::size_t> declared_in_; ///< by real path
    std::set<std::size_t> handed_over_;
    bool all_are_one_;
    bool sifts_named_;
    bool is_torn_ = false; ///< a part of the one cluster could not be read, so the rest would mislead
    std::vector<Operand> operands_;
    std::deque<Input> inputs_;
    std::map<std::string, Input*> by_real_path_; ///< filled at the first inclusion
    Companions companions_;
    std::set<std::string> named_sites_; ///< those of companions that an operand leads straight to
    std::map<std::string, Waiting> waiting_;
    std::set<std::string> gathered_; ///< real paths: a file that is given twice is not its own neighbour
};

} // namespace ocfkit::lint
