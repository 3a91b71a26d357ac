#include <ocfkit/runtime/fence_agent.hpp>

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/profiles/fence_agents.hpp>
#include <ocfkit/runtime/program.hpp>

#include <fmt/core.h>

namespace ocfkit::runtime {
namespace {

constexpr std::string_view metadata_start = "<resource-agent";
constexpr std::string_view metadata_end = "</resource-agent>";
constexpr std::size_t largest_fence_agent = 4U << 20U;

/// The output has both streams, so Python's warnings may surround the document. Throws InputError.
schema::Metadata fence_metadata_in(const std::string& path, const std::string& output) {
    const auto start = output.find(metadata_start);
    const auto end = output.find(metadata_end, start);
    if (end == npos)
        throw InputError(path, 0, "it printed none");
    const Source source(path, output.substr(start, end + metadata_end.size() - start));
    return schema::read_metadata(schema::XmlDocument(source));
}

} // namespace

std::string fence_agent_path(const std::string& name) {
    return name.find('/') == npos ? "/usr/sbin/" + name : name;
}

bool has_fence_metadata(const std::string& path) {
    const auto text = first_bytes(path, largest_fence_agent);
    return text.find(metadata_start) != npos || text.find("from fencing import") != npos;
}

FenceAgent ask_fence_agent(const std::string& path, Milliseconds timeout) {
    FenceAgent agent{path};
    const auto result = run_program({path}, "action=metadata\n", timeout);
    if (result.status == Status::not_launched) {
        agent.fault = result.message;
    } else if (result.status != Status::exited) {
        agent.fault = fmt::format("{} gave no metadata: {}", path, result.message);
    } else if (result.out.find(metadata_start) != npos || has_fence_metadata(path)) {
        try {
            agent.metadata = fence_metadata_in(path, result.out);
        } catch (const InputError& error) {
            agent.fault = fmt::format("{} gave no usable metadata, and exited with {}: {}", path, result.code,
                                      error.cause);
        }
    }
    if (const auto fault = profiles::fence_agent_fault(agent.metadata); !fault.empty()) {
        agent.fault = fmt::format("{} {}", path, fault);
        agent.is_unsafe = true;
    }
    return agent;
}

} // namespace ocfkit::runtime
