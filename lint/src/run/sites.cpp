#include "sites.hpp"

#include <ocfkit/base/files.hpp>

#include <algorithm>
#include <fnmatch.h>

namespace ocfkit::lint {
namespace {

constexpr const char* everywhere = "*";

/// Takes the last part off a path, and returns it.
std::string take_last_part(std::string& path) {
    const auto slash = path.rfind('/');
    auto part = path.substr(slash + 1);
    path.resize(slash == npos ? 0 : slash);
    return part;
}

std::vector<std::string> files_matching(const std::string& folder, const std::string& pattern) {
    std::vector<std::string> files;
    for (const auto& name : names_in(folder + "."))
        if (::fnmatch(pattern.c_str(), name.c_str(), 0) == 0 && !is_folder(folder + name))
            files.push_back(folder + name);
    return files;
}

} // namespace

std::string folder_of(const std::string& file) {
    return real_path(file.substr(0, file.rfind('/') + 1) + ".");
}

std::string site_of(std::string folder) {
    for (auto above = folder; !above.empty(); folder = above) {
        const auto name = take_last_part(above);
        if (is_one_of(name, "qemu-server lxc")) {
            auto root = above;
            take_last_part(root);
            if (take_last_part(root) == "nodes")
                above = root;
        } else if (!is_one_of(name, "etc var lib corosync pacemaker cib pengine drbd drbd.d linstor.d "
                                    "drbd-reactor.d ha mapping")) {
            break;
        }
    }
    return folder == "/" ? "" : folder;
}

std::optional<std::vector<std::string>> files_included(const std::string& file, std::string_view pattern) {
    const auto home = file.substr(0, file.rfind('/') + 1);
    const auto parts = split(pattern, "/");
    if (parts.empty() || std::ranges::find(parts, "..") != parts.end())
        return std::nullopt;
    const std::string name(parts.back());
    const bool has_wildcard = name.find_first_of("*?[") != npos;
    const auto own_name = folder_of(file).substr(folder_of(file).rfind('/') + 1);
    for (std::size_t first = 0; first < parts.size(); ++first) {
        auto folder = home;
        for (const auto part : std::span(parts).subspan(first, parts.size() - first - 1))
            folder.append(part).append("/");
        // All the files of some other folder are not those of this one.
        const bool is_elsewhere = has_wildcard && first > 0 && folder == home && parts[first - 1] != own_name;
        if (is_elsewhere || !is_folder(folder + "."))
            continue;
        if (has_wildcard)
            return files_matching(folder, name);
        if (!real_path(folder + name).empty())
            return std::vector{folder + name};
    }
    return std::nullopt;
}

void Companions::add(const std::string& site, const config::Recognition& recognition, config::Loaded loaded) {
    sites_[site][recognition.format].files.push_back(std::move(loaded));
}

void Companions::share(const std::string& site) {
    if (auto moved = sites_.extract(site))
        for (auto& [format, set] : moved.mapped())
            std::ranges::move(set.files, std::back_inserter(sites_[everywhere][format].files));
}

/// A cluster has one corosync.conf.
bool Companions::is_ambiguous(const Sets::value_type& set) {
    const auto& files = set.second.files;
    return set.first == "corosync.conf" && std::ranges::any_of(files, [&](const config::Loaded& other) {
               return other.source->text() != files.front().source->text();
           });
}

void Companions::accompany(ClusterFiles files, const std::string& site,
                           const std::function<void(ClusterFiles)>& take) {
    std::map<std::string_view, Set*> chosen;
    for (const auto& place : {site, std::string(everywhere)})
        if (const auto found = sites_.find(place); found != sites_.end())
            for (auto& set : found->second)
                if (!is_ambiguous(set))
                    chosen.emplace(set.first, &set.second);
    for (const auto& [format, set] : chosen)
        for (const auto& loaded : set->files)
            files.push_back(
                {std::make_unique<Source>(*loaded.source, loaded.source->text()), loaded.is_editable});
    take(std::move(files));
    for (const auto& [format, set] : chosen)
        set->is_used = true;
}

std::vector<ClusterFiles> Companions::unused() && {
    std::vector<ClusterFiles> all;
    for (auto& [site, sets] : sites_)
        for (auto& set : sets)
            if (is_ambiguous(set))
                for (auto& loaded : set.second.files)
                    all.emplace_back().push_back(std::move(loaded));
            else if (!set.second.is_used)
                all.push_back(std::move(set.second.files));
    return all;
}

} // namespace ocfkit::lint
