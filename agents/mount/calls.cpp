#include "calls.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <memory>
#include <sys/mount.h>

// After <sys/mount.h>, whose constants it otherwise defines as macros.
#include <libmount/libmount.h>

namespace ocfkit::mount {
namespace {

using Context = std::unique_ptr<libmnt_context, void (*)(libmnt_context*)>;

/// A context that takes our words as they are, and reads nothing from fstab.
Context context_for(const std::string& target) {
    Context context(::mnt_new_context(), ::mnt_free_context);
    if (!context || ::mnt_context_set_target(context.get(), target.c_str()) != 0)
        throw std::bad_alloc();
    ::mnt_context_set_optsmode(context.get(), MNT_OMODE_NOTAB);
    ::mnt_context_disable_swapmatch(context.get(), 1);
    if (::mnt_context_is_restricted(context.get()) != 0)
        throw Failure(OcfCode::err_perm, "only root can mount and unmount");
    return context;
}

std::optional<std::string> fault_of(const Context& context, int result) {
    std::array<char, 512> text{};
    const int status = ::mnt_context_get_excode(context.get(), result, text.data(), text.size());
    if (status == MNT_EX_SUCCESS)
        return std::nullopt;
    return text[0] != '\0' ? text.data() : "its helper exited with " + std::to_string(status);
}

mount_attr attributes_for(const Parameters& parameters) {
    unsigned long flags = 0;
    ::mnt_optstr_get_flags(parameters.options.c_str(), &flags, ::mnt_get_builtin_optmap(MNT_LINUX_MAP));
    mount_attr attributes{.propagation = MS_SLAVE};
    using Pair = std::pair<unsigned long, unsigned>;
    for (const auto& [flag, attribute] :
         {Pair{MS_RDONLY, MOUNT_ATTR_RDONLY}, Pair{MS_NOSUID, MOUNT_ATTR_NOSUID},
          Pair{MS_NODEV, MOUNT_ATTR_NODEV}, Pair{MS_NOEXEC, MOUNT_ATTR_NOEXEC},
          Pair{MS_NODIRATIME, MOUNT_ATTR_NODIRATIME}, Pair{MS_NOSYMFOLLOW, MOUNT_ATTR_NOSYMFOLLOW}})
        if ((flags & flag) != 0)
            attributes.attr_set |= attribute;
    if ((flags & (MS_NOATIME | MS_STRICTATIME | MS_RELATIME)) != 0)
        attributes.attr_clr = MOUNT_ATTR__ATIME; // which leaves relatime
    if ((flags & (MS_NOATIME | MS_STRICTATIME)) != 0)
        attributes.attr_set |= (flags & MS_STRICTATIME) != 0 ? MOUNT_ATTR_STRICTATIME : MOUNT_ATTR_NOATIME;
    return attributes;
}

void set_propagation(const std::string& target, unsigned long flags) {
    if (const int error = ::mount("none", target.c_str(), nullptr, flags, nullptr) == 0 ? 0 : errno)
        fail_with(error, "cannot set the propagation of " + target);
}

} // namespace

void mount_filesystem(const Parameters& parameters, const Source& source, const std::string& directory) {
    const auto context = context_for(directory);
    if (::mnt_context_set_source(context.get(), source.path.c_str()) != 0 ||
        (!parameters.fstype.empty() &&
         ::mnt_context_set_fstype(context.get(), parameters.fstype.c_str()) != 0) ||
        (!parameters.options.empty() &&
         ::mnt_context_set_options(context.get(), parameters.options.c_str()) != 0))
        throw std::bad_alloc();
    if (source.kind == Source::Kind::name) // or a name such as "tmp" would become the path /tmp
        ::mnt_context_disable_canonicalize(context.get(), 1);
    // A disk that is write-protected, as a secondary replica is, must not pass for started.
    ::mnt_context_enable_rwonly_mount(context.get(), parameters.option("ro") ? 0 : 1);
    const auto fault = fault_of(context, ::mnt_context_mount(context.get()));
    if (!fault)
        return;
    const int error = ::mnt_context_get_syscall_errno(context.get());
    const auto code = error == EPERM    ? OcfCode::err_perm
                      : error == ENODEV ? OcfCode::err_installed
                                        : OcfCode::err_generic;
    throw Failure(code, "cannot mount " + parameters.device + " at " + directory + ": " + *fault);
}

void mount_bind(const Parameters& parameters, const Source& source, const std::string& directory) {
    const unsigned depth = parameters.option("rbind") ? AT_RECURSIVE : 0;
    auto attributes = attributes_for(parameters);
    const Descriptor tree(
        ::open_tree(AT_FDCWD, source.path.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | depth));
    if (!tree ||
        ::mount_setattr(tree.get(), "", AT_EMPTY_PATH | depth, &attributes, sizeof attributes) != 0 ||
        ::move_mount(tree.get(), "", AT_FDCWD, directory.c_str(), MOVE_MOUNT_F_EMPTY_PATH) != 0) {
        const int error = errno;
        fail_with(error, "cannot bind " + source.path + " at " + directory);
    }
    using Pair = std::pair<const char*, unsigned long>;
    for (const auto& [name, flag] : {Pair{"private", MS_PRIVATE}, Pair{"slave", MS_SLAVE},
                                     Pair{"shared", MS_SHARED}, Pair{"unbindable", MS_UNBINDABLE}})
        if (parameters.option((std::string("r") + name).c_str()))
            set_propagation(directory, flag | MS_REC);
        else if (parameters.option(name))
            set_propagation(directory, flag);
}

std::optional<std::string> unmount(const Parameters& parameters, const Mount& mount, bool force) {
    int error = 0;
    std::optional<std::string> fault;
    if (parameters.is_bind()) { // a helper would take it for the end of the source's mount
        error = ::umount2(mount.target.c_str(), UMOUNT_NOFOLLOW) == 0 ? 0 : errno;
        fault = error != 0 ? std::optional(error_text(error)) : std::nullopt;
    } else {
        const auto context = context_for(mount.target);
        ::mnt_context_disable_canonicalize(context.get(), 1);
        ::mnt_context_enable_force(context.get(), force ? 1 : 0);
        fault = fault_of(context, ::mnt_context_umount(context.get()));
        error = ::mnt_context_get_syscall_errno(context.get());
    }
    if (error == EPERM)
        fail_with(error, "cannot unmount " + mount.target);
    return fault;
}

void make_slave(const Mount& mount) {
    set_propagation(mount.target, MS_SLAVE | MS_REC);
}

} // namespace ocfkit::mount
