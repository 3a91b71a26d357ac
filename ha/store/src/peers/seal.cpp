#include <ocfkit/ha/peer_seal.hpp>

#include "format/record_text.hpp"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

namespace ocfkit::ha {
namespace format {

struct PeerSecret {
    std::string secret;
};

void fields(Of<PeerSecret>, auto field) {
    field("secret", &PeerSecret::secret);
}

} // namespace format

namespace {

constexpr std::string_view name_and_version = "ocf\x01";
constexpr std::size_t secret_size = 32;
constexpr std::size_t mark_size = 12;
constexpr std::size_t nonce_size = 12;
constexpr std::size_t tag_size = 16;
static_assert(mark_size + nonce_size + tag_size == PeerSeal::overhead);

const unsigned char* octets(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data()); // NOLINT(*-stringview-data-usage)
}

unsigned char* room_in(std::string& bytes) {
    return reinterpret_cast<unsigned char*>(bytes.data());
}

/// Empty if there are none.
std::string random_bytes(std::size_t count) {
    std::string bytes(count, '\0');
    return ::RAND_bytes(room_in(bytes), static_cast<int>(count)) == 1 ? bytes : "";
}

std::string derived(const PeerKey& key, std::string_view purpose) {
    const auto label = fmt::format("{} {}", purpose, key.cluster_id);
    std::string result(secret_size, '\0');
    if (::HMAC(::EVP_sha256(), key.secret.data(), static_cast<int>(key.secret.size()), octets(label),
               label.size(), room_in(result), nullptr) == nullptr)
        throw StoreError("OpenSSL cannot derive the key of the peers' channel");
    return result;
}

/// AES-256-GCM, in place. An empty tag asks for encryption, and is then filled in.
bool run_cipher(std::string_view key, std::string_view nonce, std::string_view addressee, std::string& text,
                std::string& tag) {
    const bool encrypts = tag.empty();
    tag.resize(tag_size);
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> owner(::EVP_CIPHER_CTX_new(),
                                                                           ::EVP_CIPHER_CTX_free);
    auto* const cipher = owner.get();
    int size = 0;
    const auto update = [&](unsigned char* output, std::string_view input) {
        return ::EVP_CipherUpdate(cipher, output, &size, octets(input), static_cast<int>(input.size())) == 1;
    };
    const auto pass_tag = [&](int direction) {
        return ::EVP_CIPHER_CTX_ctrl(cipher, direction, tag_size, tag.data()) == 1;
    };
    return cipher != nullptr &&
           ::EVP_CipherInit(cipher, ::EVP_aes_256_gcm(), octets(key), octets(nonce), encrypts ? 1 : 0) == 1 &&
           update(nullptr, addressee) && update(room_in(text), text) &&
           (encrypts || pass_tag(EVP_CTRL_GCM_SET_TAG)) &&
           ::EVP_CipherFinal_ex(cipher, room_in(text), &size) == 1 &&
           (!encrypts || pass_tag(EVP_CTRL_GCM_GET_TAG));
}

} // namespace

std::optional<PeerKey> peer_key_in(const Store::Snapshot& snapshot) {
    const auto found = snapshot.entries.find(peer_key_record);
    const auto identity = identity_in(snapshot).value;
    if (found == snapshot.entries.end() || !identity)
        return std::nullopt;
    auto secret =
        from_base64(format::record_from_text<format::PeerSecret>(found->first, *found->second.value).secret);
    if (!secret || secret->size() != secret_size)
        throw StoreError(fmt::format("the store's record '{}' is damaged: it holds no key", found->first));
    return PeerKey{identity->id, std::move(*secret)};
}

Store::Change make_peer_key() {
    const auto secret = random_bytes(secret_size);
    if (secret.empty())
        throw StoreError("OpenSSL gives no random numbers");
    return {{{peer_key_record, 0}},
            {{peer_key_record, format::record_to_text(format::PeerSecret{to_base64(secret)})}}};
}

PeerSeal::PeerSeal(const PeerKey& key)
    : mark_((std::string(name_and_version) + derived(key, "mark 1")).substr(0, mark_size)),
      cipher_key_(derived(key, "cipher 1")) {}

std::uint64_t PeerSeal::fingerprint(std::string_view datagram) {
    std::uint64_t number = 0;
    datagram.copy(reinterpret_cast<char*>(&number), sizeof number, std::min(mark_size, datagram.size()));
    return number;
}

std::string PeerSeal::seal(std::string_view addressee, std::string_view content) const {
    const auto nonce = random_bytes(nonce_size);
    std::string text(content);
    std::string tag;
    if (nonce.empty() || !run_cipher(cipher_key_, nonce, addressee, text, tag))
        return {};
    return mark_ + nonce + text + tag;
}

std::optional<std::string> PeerSeal::open(std::string_view addressee, std::string_view datagram) const {
    if (datagram.size() <= overhead || !datagram.starts_with(mark_))
        return std::nullopt;
    std::string text(datagram.substr(mark_size + nonce_size, datagram.size() - overhead));
    std::string tag(datagram.substr(datagram.size() - tag_size));
    if (!run_cipher(cipher_key_, datagram.substr(mark_size, nonce_size), addressee, text, tag))
        return std::nullopt;
    return text;
}

} // namespace ocfkit::ha
