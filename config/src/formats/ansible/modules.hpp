#pragma once

// Turns the call of a module into the shell command that it amounts to.

#include "variables.hpp"

namespace ocfkit::config::ansible {

struct ShellCommand {
    std::string text; ///< empty if it cannot be told
    Span span;
    /// pcs_resource gives a promotable clone the resource's name, once pcs has made it around this child.
    std::string child;
    std::string clone;
};

/// Whether a module of this name, without its collection, runs a command line.
bool runs_commands(std::string_view module);
/// Whether it is one that configures Pacemaker.
bool configures_cluster(std::string_view module);

/// `call` is the module's value, and `more` the task's `args`, both with their templates filled in.
ShellCommand command_of(std::string_view module, const Tree& call, const Tree& more);

/// A module's arguments as a table, also where they are written as NAME=VALUE words.
Tree arguments_of(const Tree& call);

} // namespace ocfkit::config::ansible
