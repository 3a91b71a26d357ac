#pragma once

#include "draft.hpp"

#include <memory>

namespace ocfkit::config::script {

/// Whether pcs or crm stands anywhere as a word.
bool mentions_tool(std::string_view text);
/// Whether the text was copied from a terminal, with the prompts before its commands.
bool is_transcript(std::string_view text);

/// Applies the pcs and crm commands of a shell script or a transcript, and notes each construct that hides
/// one.
void read(const Source& source, Draft& draft);

/// Commands that stand inside another kind of file, such as a playbook's tasks.
class Session {
public:
    explicit Session(Draft& draft);
    ~Session();

    /// Reads `text`, which was made of `where`, as a script of its own. Each `{{ name }}` has its given
    /// value, or is unknown. With `may_repeat`, an id that is in use is no fault. True if it changes the
    /// cluster.
    bool run(std::string_view text, Span where, bool may_repeat = false);

private:
    Draft& draft_;
    std::unique_ptr<class Tools> tools_;
};

} // namespace ocfkit::config::script
