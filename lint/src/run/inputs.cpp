#include "inputs.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// Whether a failure to read the file is worth reporting, although nobody named it.
bool is_named_like_configuration(const std::string& file) {
    const auto name = lower(file.substr(file.rfind('/') + 1));
    return is_one_of(name.substr(name.rfind('.') + 1), "xml crm pcs") ||
           (name.starts_with("pe-") && name.ends_with(".bz2"));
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

InputCollector::InputCollector(Handlers handlers, const std::vector<std::vector<std::string>>& declared,
                               bool all_are_one)
    : handlers_(std::move(handlers)), declared_(declared), all_are_one_(all_are_one) {
    for (std::size_t at = 0; at < declared.size() && !all_are_one; ++at)
        for (const auto& file : declared[at])
            if (auto real = real_path(file); !real.empty())
                declared_in_.emplace(std::move(real), at);
}

void InputCollector::add(const std::string& operand) {
    try {
        if (operand != "-" && is_folder(operand)) {
            add_folder(operand);
        } else if (!add_declared(operand)) {
            auto loaded = config::load(operand);
            const auto recognition = config::recognise(*loaded.source);
            add_loaded(std::move(loaded), recognition);
        }
    } catch (const InputError& error) {
        handlers_.note_unread(error);
        is_torn_ = all_are_one_;
    }
}

void InputCollector::add_folder(const std::string& folder) {
    bool found = false;
    for (const auto& file : files_beneath(folder))
        found = add_found(file) || found;
    if (!found)
        throw InputError(folder, 0, "there is no cluster configuration in this folder");
}

/// For a file whose faults are not ours to fail on.
bool InputCollector::is_passed_over(const Source& source) const {
    try {
        read_alone(source);
        return false;
    } catch (const config::OtherKindOfFile&) {
        throw;
    } catch (const InputError& error) {
        handlers_.note_skipped(error);
        return true;
    }
}

bool InputCollector::add_found(const std::string& file) {
    bool is_meant = is_named_like_configuration(file);
    try {
        if (add_declared(file))
            return true;
        if (!is_meant && is_binary(file))
            return false;
        auto loaded = config::load(file);
        const auto recognition = config::recognise(*loaded.source);
        if (recognition.grouping == config::Grouping::foreign)
            return false;
        is_meant = true;
        if (recognition.is_bystander && is_passed_over(*loaded.source))
            return true;
        add_loaded(std::move(loaded), recognition);
    } catch (const config::OtherKindOfFile& other) {
        if (is_named_like_configuration(file))
            handlers_.note_skipped(other);
        return false;
    } catch (const InputError& error) {
        if (is_meant)
            handlers_.note_unread(error);
        is_torn_ = is_torn_ || (is_meant && all_are_one_);
        return is_meant;
    }
    return true;
}

void InputCollector::add_loaded(config::Loaded loaded, config::Recognition recognition) {
    const auto& name = loaded.source->name();
    if (all_are_one_) {
        waiting_[""].push_back(std::move(loaded));
    } else if (recognition.grouping == config::Grouping::by_folder) {
        if (!gathered_.insert(real_path(name)).second && name != "-")
            return;
        read_alone(*loaded.source);
        waiting_[fmt::format("{}/{}", real_path(name.substr(0, name.rfind('/') + 1) + "."),
                             recognition.format)]
            .push_back(std::move(loaded));
    } else {
        ClusterFiles files;
        files.push_back(std::move(loaded));
        handlers_.take(std::move(files));
    }
}

bool InputCollector::add_declared(const std::string& file) {
    const auto [first, end] = declared_in_.equal_range(declared_in_.empty() ? "" : real_path(file));
    for (auto cluster = first; cluster != end; ++cluster) {
        if (!handed_over_.insert(cluster->second).second)
            continue;
        try {
            handlers_.take(load_all(declared_[cluster->second]));
        } catch (const InputError& error) {
            handlers_.note_unread(error);
        }
    }
    return first != end;
}

void InputCollector::finish() {
    for (auto& [key, files] : waiting_) {
        try {
            if (!is_torn_)
                handlers_.take(std::move(files));
        } catch (const InputError& error) {
            handlers_.note_unread(error);
        }
    }
}

} // namespace ocfkit::lint
