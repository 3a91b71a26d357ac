# Writes FILES as string constants into the C++ source OUTPUT. See ocfkit_embed.
set(rows "")
foreach(name IN LISTS FILES)
    file(READ ${name} text)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <ocfkit/base/embedded.hpp>
using namespace std::string_view_literals;
namespace ocfkit::embedded {
std::span<const EmbeddedFile> ${FUNCTION}() {
static constexpr EmbeddedFile files[] = {
${rows}};
return files;
}
}
")
