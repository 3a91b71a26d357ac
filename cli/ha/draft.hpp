#pragma once

#include <string>

namespace ocfkit::cli {

/// A text for the user to edit, in a folder that only they can enter. The file outlives it unless it is
/// discarded, so that no failure loses an edit.
class Draft {
public:
    /// Throws InputError.
    Draft(const std::string& name, const std::string& text);

    [[nodiscard]] const std::string& path() const { return path_; }
    /// Runs $VISUAL, $EDITOR, `editor` or `vi`, and says whether that succeeded.
    [[nodiscard]] bool edit() const;
    /// With whatever the editor has left beside it.
    void discard() const;

private:
    std::string folder_;
    std::string path_;
};

} // namespace ocfkit::cli
