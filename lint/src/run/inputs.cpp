#include "inputs.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <fnmatch.h>
#include <utility>

namespace ocfkit::lint {
namespace {

using config::Grouping;

std::string name_in_lower_case(const std::string& file) {
    return lower(file.substr(file.rfind('/') + 1));
}

bool ends_in(const std::string& file, std::string_view extensions) {
    const auto name = name_in_lower_case(file);
    return is_one_of(name.substr(name.rfind('.') + 1), extensions);
}

/// Whether a failure to read the file is worth reporting, although nobody named it.
bool is_named_like_configuration(const std::string& file) {
    const auto name = name_in_lower_case(file);
    return ends_in(file, "xml crm pcs") || (name.starts_with("pe-") && name.ends_with(".bz2"));
}

bool is_binary(const std::string& file) {
    const auto start = first_bytes(file, 512);
    if (start.starts_with("BZh"))
        return file.ends_with(".tar.bz2");
    return start.find('\0') != std::string::npos && !start.starts_with("\xFF\xFE") &&
           !start.starts_with("\xFE\xFF");
}

/// Throws InputError now, so that a malformed file does not take its neighbours' findings with it.
void read_alone(const Source& source) {
    const auto* only = &source;
    config::read_cluster({&only, 1}, {});
}

} // namespace

ClusterFiles load_all(std::span<const std::string> paths) {
    ClusterFiles files;
    for (const auto& path : paths)
        files.push_back(config::load(path));
    return files;
}

std::vector<const Source*> sources_of(const ClusterFiles& files) {
    std::vector<const Source*> sources;
    for (const auto& loaded : files)
        sources.push_back(loaded.source.get());
    return sources;
}

InputCollector::InputCollector(Handlers handlers, const std::vector<std::vector<std::string>>& declared,
                               bool all_are_one, bool sifts_named)
    : handlers_(std::move(handlers)), declared_(declared), all_are_one_(all_are_one),
      sifts_named_(sifts_named) {
    for (std::size_t at = 0; at < declared.size() && !all_are_one; ++at)
        for (const auto& file : declared[at])
            if (auto real = real_path(file); !real.empty())
                declared_in_.emplace(std::move(real), at);
}

void InputCollector::add(const std::string& operand) {
    if (operand == "-" || !is_folder(operand)) {
        inputs_.push_back({operand, operands_.size(), !sifts_named_ || operand == "-"});
        operands_.emplace_back();
        return;
    }
    try {
        for (auto& file : files_beneath(operand))
            inputs_.push_back({std::move(file), operands_.size()});
        operands_.push_back({operand});
    } catch (const InputError& error) {
        handlers_.note_unread(error);
        is_torn_ = all_are_one_;
    }
}

void InputCollector::finish() {
    look_ahead();
    share_lone_companions();
    for (auto& input : inputs_)
        if (is_declared(input.path)) {
            operands_[input.operand].has_configuration = true;
            add_declared(input.path);
        } else if (examine(input)) {
            place(input);
        }
    for (const auto& operand : operands_)
        if (!operand.folder.empty() && !operand.has_configuration && !sifts_named_) {
            handlers_.note_unread({operand.folder, 0, "there is no cluster configuration in this folder"});
            is_torn_ = all_are_one_;
        }
    const auto attempt = [&](Waiting cluster) {
        try {
            if (!is_torn_)
                hand_over(std::move(cluster));
        } catch (const InputError& error) {
            handlers_.note_unread(error);
        }
    };
    for (auto& [key, cluster] : waiting_)
        attempt(std::move(cluster));
    for (auto& files : std::move(companions_).unused())
        attempt({std::move(files)});
}

const std::string& InputCollector::site(Input& input) {
    if (!input.site)
        input.site = site_of(folder_of(input.path));
    return *input.site;
}

/// The files that may bear on others come first. The rest are loaded one by one, since they may be many and
/// large.
void InputCollector::look_ahead() {
    for (std::size_t at = 0; at < inputs_.size(); ++at) { // it grows
        auto& input = inputs_[at];
        if (ends_in(input.path, "res conf toml") && !is_declared(input.path) && examine(input))
            for (const auto& inclusion : input.recognition.inclusions)
                follow(input, inclusion);
    }
    for (auto& input : inputs_) {
        if (!input.loaded.source || input.recognition.grouping != Grouping::beside || all_are_one_)
            continue;
        const auto& folder = operands_[input.operand].folder;
        if (input.is_named || (!folder.empty() && site_of(real_path(folder)) == site(input)))
            named_sites_.insert(site(input));
        place(input);
    }
}

void InputCollector::follow(Input& input, const config::Inclusion& inclusion) {
    if (by_real_path_.empty())
        for (auto& other : inputs_)
            by_real_path_.emplace(real_path(other.path), &other);
    const auto files = files_included(input.path, inclusion.pattern);
    for (const auto& file : files.value_or(std::vector<std::string>())) {
        auto& known = by_real_path_[real_path(file)];
        if (known == nullptr)
            known = &inputs_.emplace_back(Input{file, input.operand});
        known->site = site(input);
    }
    if (files || inclusion.line == 0)
        return;
    const auto name = inclusion.pattern.substr(inclusion.pattern.rfind('/') + 1);
    const auto is_given = [&](Input& other) {
        const auto own = other.path.substr(other.path.rfind('/') + 1);
        return &other != &input && ::fnmatch(name.c_str(), own.c_str(), 0) == 0 && site(other) == site(input);
    };
    if (std::ranges::none_of(inputs_, is_given))
        handlers_.note_skipped(
            {inclusion.pattern, 0,
             fmt::format("{}:{} asks for it, and it is not in or beneath that file's folder", input.path,
                         inclusion.line)});
}

/// Companions that were named, and have no configuration beside them, are meant for the other operands.
void InputCollector::share_lone_companions() {
    for (auto& input : inputs_)
        if (!named_sites_.empty() && named_sites_.contains(site(input)) &&
            (is_declared(input.path) || examine(input)))
            named_sites_.erase(site(input));
    for (const auto& lone : named_sites_)
        companions_.share(lone);
}

bool InputCollector::examine(Input& input) {
    if (!std::exchange(input.is_examined, true)) {
        try {
            if (!input.is_named && !is_named_like_configuration(input.path) && is_binary(input.path)) {
                if (ends_in(input.path, "gz xz zst") &&
                    is_named_like_configuration(input.path.substr(0, input.path.rfind('.'))))
                    handlers_.note_skipped(InputError(input.path, 0, "only bzip2 is read; unpack it"));
                return false;
            }
            input.loaded = config::load(input.path);
            input.recognition = config::recognise(*input.loaded.source);
            if (!input.is_named)
                sift(input);
        } catch (const InputError& error) {
            note_fault(input, error);
        }
    }
    return input.loaded.source != nullptr;
}

/// Drops a file that nobody named, if it is not to be checked.
void InputCollector::sift(Input& input) {
    const auto& source = *input.loaded.source;
    const bool is_other_xml =
        ends_in(input.path, "xml") && name_in_lower_case(input.path).find("cib") == npos &&
        source.text().find("<cib") == npos && source.text().find("<cluster") == npos && !all_are_one_;
    if (input.recognition.grouping == Grouping::foreign || is_other_xml) {
        note_if_similar(source);
        input.loaded = {};
    } else if (input.recognition.is_bystander) {
        try {
            read_alone(source);
        } catch (const config::OtherKindOfFile&) {
            input.loaded = {};
        } catch (const InputError& error) {
            handlers_.note_skipped(error);
            operands_[input.operand].has_configuration = true;
            input.loaded = {};
        }
    }
}

void InputCollector::note_if_similar(const Source& source) const {
    if (auto reason = config::why_skipped(source); !reason.empty())
        handlers_.note_skipped({source.name(), 0, std::move(reason)});
}

void InputCollector::note_fault(Input& input, const InputError& error) {
    const auto grouping = input.recognition.grouping;
    const bool lies_beside = grouping == Grouping::beside || ends_in(input.path, "res");
    const bool is_meant =
        input.loaded.source || grouping != Grouping::foreign || is_named_like_configuration(input.path);
    if (input.is_named || (is_meant && !lies_beside)) {
        handlers_.note_unread(error);
        operands_[input.operand].has_configuration = true;
        is_torn_ = all_are_one_;
    } else if (ends_in(input.path, "sh bash res conf cfg toml yaml yml")) {
        handlers_.note_skipped(error);
    }
    input.loaded = {};
}

void InputCollector::place(Input& input) {
    const auto& recognition = input.recognition;
    const auto grouping = recognition.grouping;
    const bool is_alone = grouping == Grouping::alone || grouping == Grouping::foreign;
    try {
        if (!is_alone && !gathered_.insert(real_path(input.path)).second && input.path != "-") {
            input.loaded = {};
        } else if (all_are_one_) {
            waiting_[""].files.push_back(std::move(input.loaded));
        } else if (is_alone) {
            Waiting cluster{{}, companions_.is_empty() ? "" : site(input), recognition.takes_surroundings};
            cluster.files.push_back(std::move(input.loaded));
            hand_over(std::move(cluster));
        } else if (read_alone(*input.loaded.source); grouping == Grouping::beside) {
            companions_.add(site(input), recognition, std::move(input.loaded));
        } else {
            auto& cluster = waiting_[fmt::format(
                "{}/{}", grouping == Grouping::by_site ? site(input) : folder_of(input.path),
                recognition.format)];
            cluster.site = site(input);
            cluster.takes_surroundings = recognition.takes_surroundings;
            cluster.files.push_back(std::move(input.loaded));
        }
        operands_[input.operand].has_configuration = true;
    } catch (const config::OtherKindOfFile& other) {
        input.loaded = {};
        if (input.is_named)
            note_fault(input, other);
        else if (ends_in(input.path, "crm pcs") || name_in_lower_case(input.path) == "cib.xml")
            handlers_.note_skipped(other);
        else
            note_if_similar(*config::load(input.path).source);
    } catch (const InputError& error) {
        note_fault(input, error);
    }
}

void InputCollector::hand_over(Waiting cluster) {
    if (cluster.takes_surroundings)
        companions_.accompany(std::move(cluster.files), cluster.site, handlers_.take);
    else
        handlers_.take(std::move(cluster.files));
}

bool InputCollector::is_declared(const std::string& file) const {
    return !declared_in_.empty() && declared_in_.contains(real_path(file));
}

void InputCollector::add_declared(const std::string& file) {
    const auto [first, end] = declared_in_.equal_range(real_path(file));
    for (auto cluster = first; cluster != end; ++cluster) {
        if (!handed_over_.insert(cluster->second).second)
            continue;
        try {
            handlers_.take(load_all(declared_[cluster->second]));
        } catch (const InputError& error) {
            handlers_.note_unread(error);
        }
    }
}

} // namespace ocfkit::lint
