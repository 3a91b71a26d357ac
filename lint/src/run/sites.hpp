#pragma once

// Where the files of one cluster lie. A site is a folder with the subfolders that programs keep their files
// in, such as a copy of /etc or of /etc/pve.

#include <ocfkit/config/read.hpp>

#include <map>

namespace ocfkit::lint {

/// The files of one cluster.
using ClusterFiles = std::vector<config::Loaded>;

/// The real path of the folder that holds a file.
std::string folder_of(const std::string& file);

std::string site_of(std::string folder);

/// The files that `file` means by a pattern. A path of the host is looked for in the file's own folder, which
/// may be a copy, and never outside it. Nothing if the place is not there.
std::optional<std::vector<std::string>> files_included(const std::string& file, std::string_view pattern);

/// The files that tell more about the clusters of their site.
class Companions {
public:
    void add(const std::string& site, const config::Recognition& recognition, config::Loaded loaded);
    /// Lets the files of a site serve every cluster that has none of their kind.
    void share(const std::string& site);

    [[nodiscard]] bool is_empty() const { return sites_.empty(); }
    /// Hands `take` the files with copies of their companions. Those count as used unless it throws.
    void accompany(ClusterFiles files, const std::string& site,
                   const std::function<void(ClusterFiles)>& take);
    /// Those that no cluster has used, in sets that can be read together.
    std::vector<ClusterFiles> unused() &&;

private:
    struct Set {
        ClusterFiles files;
        bool is_used = false;
    };
    using Sets = std::map<std::string_view, Set>; ///< by format

    static bool is_ambiguous(const Sets::value_type& set);

    std::map<std::string, Sets> sites_; ///< the shared ones are under "*"
};

} // namespace ocfkit::lint
