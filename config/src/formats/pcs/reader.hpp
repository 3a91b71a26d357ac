#pragma once

#include "formats/script/text.hpp"
#include "syntax/words.hpp"

#include <unordered_set>

namespace ocfkit::config::pcs {

/// A pcs command line, with its options taken out from wherever they stand.
struct Call {
    std::vector<Word>
        operands; ///< with --clone and --master, whose place matters, as the words they stand for
    std::optional<Word> file;
    std::vector<Word> options; ///< as NAME=VALUE, or NAME, without dashes
    bool is_editable = false;  ///< a fix may change its words

    [[nodiscard]] const Word* option(std::string_view name) const;
};

/// Takes the words that follow `pcs`.
Call parse_call(std::span<const Word> arguments);
Effect effect_of(const Call& call);
/// For a call without such an effect: notes the alerts, and what else only an import asks for.
void note_particulars(const Call& call, Draft& draft);

/// Applies the commands of pcs 0.9 to 0.12.
class Reader {
public:
    explicit Reader(Draft& draft) : draft_(draft), cluster_(draft.cluster) {}

    /// `whole` is the command from the word `pcs` on. True if it is about resources or constraints.
    bool apply(Call& call, Span whole);
    /// `pcs cluster cib`, which names its file or else prints into `output_file`.
    void fetch(const Call& call, const std::string& output_file);

private:
    // reader.cpp: refusals, versions, and the cluster's settings
    bool read_command(Words& words);
    void note_refusal(const Refusal& refusal, Span whole);
    /// Refuses the command if the user named a version of pcs that lacks `what`.
    void require_version(Words& words, std::string_view what, Version first, Version first_without) const;
    [[nodiscard]] Dialect dialect() const { return call_->is_editable ? Dialect::pcs : Dialect::none; }
    void read_node_attributes(Words& words);
    void read_properties(Words& words);
    void read_defaults(Words& words, SettingSets& sets);
    void read_tag(Words& words);
    void cannot_follow(Words& words);
    std::optional<ResourceId> existing(Words& words);
    /// Notes that pcs would refuse the command, so that it has no effect.
    void refuse(Words& words, const std::string& why, bool is_clash = false);

    // cluster.cpp: its nodes, its quorum, and the files that stand in for it
    void read_cluster_command(Words& words);
    void set_up(Words& words);
    void read_node_command(Words& words);
    void read_quorum(Words& words);
    void note_target(Span command);
    void push(Words& words);

    // fencing.cpp
    void read_level(Words& words);
    void remove_levels(Words& words);

    // resources.cpp
    void read_resource_command(Words& words, bool is_fence_device);
    void create(Words& words, bool is_fence_device);
    void update(Words& words);
    void switch_over(Words& words);
    void remove_operation(const Word& id);
    void read_operation_command(Words& words);
    void read_group_command(Words& words);
    void create_bundle(Words& words);
    void add_to_group(Words& words, const Word& name, std::span<const ResourceId> members);
    void wrap_in_clone(Words& words, ResourceId child, std::string_view keyword, std::string id,
                       std::vector<Setting> meta);
    void require_keyword(Words& words, std::string_view keyword) const;
    void clone(Words& words, std::string_view keyword);
    void unclone(Words& words);
    void ungroup(Words& words);
    void delete_with_children(ResourceId id);

    // constraints.cpp
    void read_constraint_command(Words& words);
    void read_order(Words& words);
    void read_colocation(Words& words);
    void read_ticket(Words& words);
    void remove_constraints(Words& words);
    /// Reads `set` lists up to and with the word `setoptions`.
    void read_sets(Words& words, Constraint& constraint);
    /// Whether pcs takes the constraint. It then has an id that is free.
    bool accepts(Words& words, Constraint& constraint, const std::string& usual_id, std::string_view kind);
    void index_constraints();
    void forget_constraints() { is_indexed_ = false; }

    // locations.cpp
    void read_location(Words& words);
    void read_location_rule(Words& words, Location location);
    void add_node_location(Words& words, Location location, const std::string& node,
                           const std::string& score);
    void add_rule(Words& words);
    Preference take_preference(Words& words, Location& location);
    void read_move(Words& words);

    Draft& draft_;
    Cluster& cluster_;
    const Call* call_ = nullptr;
    std::size_t live_changes_ = 0;
    TextMap<std::size_t> fetched_after_; ///< for each file, how many of those it holds
    bool shows_new_syntax_ = false;      ///< that of pcs 0.11 and later
    std::unordered_set<std::string> constraint_ids_;
    std::unordered_set<std::string> likenesses_; ///< of plain constraints; pcs refuses a second of each
    bool is_indexed_ = false;
};

/// The resource or pattern that a plain location constraint is about.
std::string target_of(const Location& location);

/// A rule, whether it is given as words or, as pcs 0.12 wants it, in one.
Rule read_rule(Words& words, Draft& draft);

} // namespace ocfkit::config::pcs
