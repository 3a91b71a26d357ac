#include <ocfkit/config/read.hpp>

#include <ocfkit/schema/encoding.hpp>

#include <bzlib.h>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::config {
namespace {

/// Parallel compressors write several streams, one after another.
std::string unpack(const std::string& name, std::string packed) {
    constexpr unsigned step = 1U << 18U;
    std::string text;
    bz_stream stream{.next_in = packed.data(), .avail_in = static_cast<unsigned>(packed.size())};
    while (stream.avail_in > 0) {
        if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK)
            throw std::bad_alloc();
        const std::unique_ptr<bz_stream, int (*)(bz_stream*)> open(&stream, BZ2_bzDecompressEnd);
        for (int status = BZ_OK; status != BZ_STREAM_END;) {
            text.resize(text.size() + step);
            stream.next_out = text.data() + text.size() - step;
            stream.avail_out = step;
            status = BZ2_bzDecompress(&stream);
            text.resize(text.size() - stream.avail_out);
            if (status < 0 || (status == BZ_OK && stream.avail_out > 0))
                throw InputError(name, 0,
                                 status < 0 ? "the bzip2 data is damaged" : "the bzip2 data is cut short");
            if (text.size() > largest_input)
                throw InputError(
                    name, 0, fmt::format("unpacks to more than the limit of {} MiB", largest_input >> 20U));
        }
    }
    return text;
}

} // namespace

Loaded load(const std::string& path) {
    const std::string name = path == "-" ? "<stdin>" : path;
    auto bytes =
        path == "-" ? read_stream(STDIN_FILENO, name, largest_input) : read_file(path, largest_input);
    const bool is_packed = bytes.starts_with("BZh");
    Loaded loaded;
    loaded.source = schema::decode(name, is_packed ? unpack(name, std::move(bytes)) : std::move(bytes));
    loaded.is_editable = path != "-" && !is_packed;
    return loaded;
}

} // namespace ocfkit::config
