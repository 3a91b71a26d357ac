#pragma once

// What a team has decided about findings: severities, waivers and a baseline.

#include <ocfkit/lint/lint.hpp>

#include <map>
#include <set>

namespace ocfkit::lint {

struct Waiver {
    std::string rule;
    std::vector<std::string> resources; ///< a finding has to name them all
    std::string file;                   ///< its real path; empty for any
    Span span;
    bool used = false;
    bool tried = false; ///< its file was checked
};

/// The findings that were there when it was written, counted by file, rule, severity and resources. Lines and
/// wording play no part, so neither an edit nor a new release makes an old finding new.
class Baseline {
public:
    /// An empty one, that will be kept at `path`.
    explicit Baseline(const std::string& path);
    /// Throws InputError.
    void read(std::unique_ptr<const Source> source);
    void add(const Finding& finding);
    /// Marks as many findings of each kind as were counted.
    void apply(LintResult& result) const;
    /// Remembers which files were checked, and which entries their findings have used.
    void note_checked(const LintResult& result);
    /// The entries that no finding has used, although their file was checked or is gone.
    [[nodiscard]] Findings stale_entries() const;
    [[nodiscard]] std::string text() const;

private:
    using Key = std::tuple<std::string, std::string, Severity, std::vector<std::string>>;
    struct Entries {
        std::vector<Span> spans; ///< one for each finding
        std::size_t used = 0;
    };

    [[nodiscard]] const std::string& relative_path(const Source& source) const;
    [[nodiscard]] Key key_of(const Finding& finding) const;

    std::string folder_;
    std::unique_ptr<const Source> source_;
    std::map<Key, Entries> entries_;
    std::set<std::string> checked_files_;
    mutable TextMap<std::string> relative_paths_;
};

struct Policy {
    std::unique_ptr<const Source> source;        ///< the settings file, if there is one
    TextMap<std::optional<Severity>> severities; ///< nothing for a rule that is off
    std::vector<Waiver> waivers;
    std::vector<std::vector<std::string>> clusters; ///< files that make up one cluster
    std::string facts_file;
    std::string baseline_file;
    std::optional<Baseline> baseline;

    /// Reads `baseline_file` into `baseline`, if one is named. Throws InputError.
    void load_baseline();
    /// What `facts_file` says; nothing if none is named. Throws InputError.
    [[nodiscard]] Facts load_facts() const;
    /// Sets each finding's severity and suppression, and adds findings about the waivers in the cluster's own
    /// text.
    void apply(LintResult& result);
    /// For the waivers of the settings file, and the baseline's entries, that have silenced nothing so far.
    [[nodiscard]] std::vector<Finding> unused_waivers() const;
};

/// Paths in the file are taken from its folder. Throws InputError.
Policy read_policy(std::unique_ptr<const Source> source);
/// Reads the settings file at `path`. Without a path it reads ./.ocf-lint.toml, if that exists.
Policy load_policy(const std::string& path);

} // namespace ocfkit::lint
