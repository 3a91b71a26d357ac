#pragma once

#include "formats/script/text.hpp"

namespace ocfkit::config::crm {

/// Whether text begins as crm's does.
bool begins_like_crm(std::string_view text);
/// Whether the line begins a statement such as `crm configure show` prints.
bool begins_definition(std::string_view line);

/// Takes the words that follow `crm` in a script, and gives its operands.
std::span<const Word> without_options(std::span<const Word> arguments);
Effect effect_of(std::span<const Word> operands);
/// Whether the call takes its commands from standard input.
bool reads_input(std::span<const Word> operands);

/// How statements reach crm.
enum class Origin : std::uint8_t {
    file,   ///< the input is crm text
    loaded, ///< or printed: a definition replaces one that earlier commands made
    typed,  ///< as commands, which later versions of crmsh complete
};

/// Reads a file of crm text.
void read(const Source& source, Draft& draft);

/// Reads crmsh's language.
class Reader {
public:
    explicit Reader(Draft& draft) : draft_(draft), cluster_(draft.cluster) {}

    /// A script starts crm anew, perhaps on a shadow CIB.
    void begin_call(std::string shadow, bool is_editable);
    /// Reads statements that are committed together, so that one may name what a later one defines.
    void read_text(const script::Text& text, Origin origin);
    /// Reads the operands of one call of `crm`. True if it is about resources or constraints.
    bool read_command(std::span<const Word> operands);

private:
    enum class Level : std::uint8_t { configure, resource, node, cib, other };
    enum class Subject : std::uint8_t { other, resource, constraint };

    // reader.cpp: levels, statements and changes
    /// Notes it, if crm refuses it.
    Subject try_statement(std::span<const Word> statement);
    void note_refusal(const Refusal& refusal, std::span<const Word> statement);
    Subject read_statement(std::span<const Word> statement);
    Subject read_configuration(std::string_view command, Words& words);
    /// False if the command does not bear on resources.
    bool read_change(std::string_view command, Words& words);
    void read_deferred();
    void read_xml(const Word& xml);
    void read_deletion(const Word& name);
    void read_group_change(Words& words);
    std::optional<ResourceId> existing(const Word& name) { return draft_.existing(name.reference()); }
    void cannot_follow(const Word& command);

    // administration.cpp: the levels beside `configure`, and fencing levels
    void read_resource_command(Words& words);
    void read_node_command(Words& words);
    void read_shadow_command(Words& words);
    void note_target(Span statement);
    void read_topology(Words& words);

    // alerts.cpp
    void read_alert(Words& words);

    // resources.cpp
    void define(Resource resource, std::vector<Reference> children);
    void complete(ResourceId id, std::span<const Reference> children);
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
    /// False if the constraint comes before a resource that it names, and so is refused. Throws Refusal
    /// if its id is in use.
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
    bool keeps_unnamed_ = false; ///< an id-ref may name a resource, and mean its settings or operations
    Level level_ = Level::configure;
    Origin origin_ = Origin::file;
    bool is_editable_ = true;
    bool is_lone_command_ = false;
    std::string shadow_; ///< empty for the live cluster
    std::optional<ResourceId> just_defined_;
    std::unordered_set<std::string> own_ids_;        ///< those that the present text defines
    std::unordered_set<std::string> constraint_ids_; ///< with some that were deleted since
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

/// Notes a command that changes what the model does not hold, such as a node's standby.
void note_unmodelled_command(std::string_view level, const Word& verb, Draft& draft);

} // namespace ocfkit::config::crm
