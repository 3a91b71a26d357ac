#pragma once

#include "formats/script/shell.hpp"

namespace ocfkit::config::crm {

/// Whether text begins as crm's does.
bool begins_like_crm(std::string_view text);

// These three take the words that follow `crm` in a script.
std::span<const Word> without_options(std::span<const Word> arguments);
/// Whether the call can change the configuration.
bool is_change(std::span<const Word> arguments);
/// Whether a call without options takes its commands from standard input.
bool reads_input(std::span<const Word> operands);

/// Reads crmsh's language.
class Reader {
public:
    Reader(Draft& draft, const Source& source)
        : draft_(draft), cluster_(draft.cluster),
          keeps_unnamed_(source.text().find("$id-ref") != std::string::npos) {}

    /// Reads statements that are committed together, so that one may name what a later one defines.
    void read_text(Span text, const script::Variables* variables);
    /// Reads the operands of one call of `crm`. True if it is about resources or constraints.
    bool read_command(std::span<const Word> operands);

private:
    enum class Level : std::uint8_t { configure, resource, node, other };
    enum class Subject : std::uint8_t { other, resource, constraint };

    // reader.cpp: levels, statements and changes
    Subject read_statement(std::span<const Word> statement);
    Subject read_configuration(std::string_view command, Words& words);
    /// False if the command does not bear on resources.
    bool read_change(std::string_view command, Words& words);
    void read_deferred();
    void read_xml(const Word& xml);
    void read_resource_command(Words& words);
    void read_node_command(Words& words);
    void read_deletion(const Word& name);
    void read_group_change(Words& words);
    std::optional<ResourceId> existing(const Word& name) { return draft_.existing(name.reference()); }
    void cannot_follow(const Word& command);

    // resources.cpp
    void read_resource(std::string_view command, Words& words);
    void read_sections(Words& words, Resource& resource);
    void read_bundle(Words& words, Resource& resource, std::vector<Reference>& children);
    Operation read_operation(Words& words);
    void read_monitor(Words& words);
    void read_node(Words& words);
    void read_defaults(Words& words, SettingSets& sets, std::string_view usual_id, int score);
    void read_set(Words& words, SettingSets& sets, const std::string& kind, const std::string& owner);
    void read_settings(Words& words, std::vector<Setting>& settings);

    // constraints.cpp
    Constraint begin_constraint(Words& words) const;
    void read_order(Words& words);
    void read_colocation(Words& words);
    void read_location(Words& words);
    void read_ticket(Words& words);
    Preference read_rule(Words& words, Role role);
    /// False if the constraint comes before a resource that it names, and so is refused.
    bool is_in_time(const Constraint& constraint);

    /// What an id stands for. If nothing does yet, the statement is read again later.
    template <class Value>
    const Value* look_up(const TextMap<Value>& named, std::string_view key, const Word& use) {
        if (const auto found = named.find(key); found != named.end())
            return &found->second;
        is_incomplete_ = !is_last_try_ && !is_lone_command_;
        if (!is_incomplete_)
            draft_.note_dangling({std::string(key), use.span});
        return nullptr;
    }

    Draft& draft_;
    Cluster& cluster_;
    bool keeps_unnamed_; ///< an id-ref may name a resource, and mean its settings or operations
    Level level_ = Level::configure;
    bool is_lone_command_ = false;
    TextMap<SettingSet> named_sets_;
    TextMap<Setting> named_settings_;
    TextMap<Preference> named_rules_;
    TextMap<std::vector<Operation>> named_operations_;
    std::vector<std::vector<Word>> deferred_;
    bool is_incomplete_ = false;
    bool is_last_try_ = false;
};

/// A score as crm writes it, with its colon. Nothing if the word has no colon at its end.
std::optional<std::string> score_word(std::string_view word);

} // namespace ocfkit::config::crm
