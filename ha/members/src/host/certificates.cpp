#include "host/certificates.hpp"

#include <array>
#include <ctime>
#include <fmt/format.h>
#include <memory>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>
#include <stdexcept>

namespace ocfkit::ha::members {
namespace {

constexpr std::time_t day = 86'400;
constexpr std::time_t certificate_lifetime = 365 * day;
constexpr std::time_t end_of_time = 253'402'300'799; ///< RFC 5280's date for none
constexpr std::size_t secret_bytes = 16;

using Bio = std::unique_ptr<BIO, decltype(&::BIO_free)>;
using PrivateKey = std::unique_ptr<EVP_PKEY, decltype(&::EVP_PKEY_free)>;
using Certificate = std::unique_ptr<X509, decltype(&::X509_free)>;

void demand(bool has_worked) {
    if (has_worked)
        return;
    const char* reason = ::ERR_reason_error_string(::ERR_get_error());
    ::ERR_clear_error();
    throw std::runtime_error(fmt::format("a key or a certificate cannot be used: {}",
                                         reason != nullptr ? reason : "OpenSSL fails"));
}

Bio reader_of(const std::string& text) {
    return {::BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), ::BIO_free};
}

PrivateKey key_in(const std::string& pem) {
    std::array no_passphrase{'\0'};
    return {::PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, nullptr, no_passphrase.data()),
            ::EVP_PKEY_free};
}

Certificate certificate_in(const std::string& pem) {
    return {::PEM_read_bio_X509(reader_of(pem).get(), nullptr, nullptr, nullptr), ::X509_free};
}

template <class Write>
std::string pem_by(Write write) {
    const Bio memory(::BIO_new(::BIO_s_mem()), ::BIO_free);
    demand(memory && write(memory.get()) == 1);
    char* data = nullptr;
    const auto size = ::BIO_ctrl(memory.get(), BIO_CTRL_INFO, 0, static_cast<void*>(&data));
    return {data, static_cast<std::size_t>(size)};
}

struct Terms {
    std::string organisation; ///< there is no common name, which etcd's gateway can reject
    std::time_t end = 0;
    std::initializer_list<std::pair<int, std::string>> extensions;
};

/// Without an issuer, it is its own. It has always been valid, so that a clock that is behind does no harm.
std::string sign(const PrivateKey& key, X509* issuer, const PrivateKey& issuer_key, const Terms& terms) {
    const Certificate owned(::X509_new(), ::X509_free);
    X509* made = owned.get();
    issuer = issuer != nullptr ? issuer : made;
    demand(made != nullptr && key && issuer_key);
    demand(::X509_set_version(made, X509_VERSION_3) == 1 &&
           ::ASN1_INTEGER_set_uint64(::X509_get_serialNumber(made),
                                     std::stoull(new_secret().substr(0, 15), nullptr, 16) + 1) == 1 &&
           ::X509_NAME_add_entry_by_txt(::X509_get_subject_name(made), "O", MBSTRING_ASC,
                                        reinterpret_cast<const unsigned char*>(terms.organisation.c_str()),
                                        -1, -1, 0) == 1 &&
           ::X509_set_issuer_name(made, ::X509_get_subject_name(issuer)) == 1 &&
           ::ASN1_TIME_set(::X509_getm_notBefore(made), 0) != nullptr &&
           ::ASN1_TIME_set(::X509_getm_notAfter(made), terms.end) != nullptr &&
           ::X509_set_pubkey(made, key.get()) == 1);
    X509V3_CTX context{};
    ::X509V3_set_ctx(&context, issuer, made, nullptr, nullptr, 0);
    for (const auto& [id, value] : terms.extensions) {
        const std::unique_ptr<X509_EXTENSION, decltype(&::X509_EXTENSION_free)> extension(
            ::X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()), ::X509_EXTENSION_free);
        demand(extension && ::X509_add_ext(made, extension.get(), -1) == 1);
    }
    demand(::X509_sign(made, issuer_key.get(), ::EVP_sha256()) > 0);
    return pem_by([&](BIO* memory) { return ::PEM_write_bio_X509(memory, made); });
}

std::string hex_of(const unsigned char* bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, bytes + secret_bytes, ""));
}

} // namespace

std::string new_key() {
    const PrivateKey key(::EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), ::EVP_PKEY_free);
    demand(key != nullptr);
    return pem_by([&](BIO* memory) {
        return ::PEM_write_bio_PrivateKey(memory, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
}

Credentials new_authority() {
    const auto pem = new_key();
    const auto key = key_in(pem);
    return {sign(key, nullptr, key,
                 {"ocf-ha authority",
                  end_of_time,
                  {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                   {NID_key_usage, "critical,keyCertSign"},
                   {NID_subject_key_identifier, "hash"}}}),
            pem};
}

// etcd's gateway shows the server's certificate to etcd as a client, so one must do for both.
std::string issue_certificate(const Credentials& authority, const std::string& key,
                              const std::string& address) {
    const auto issuer = certificate_in(authority.certificate);
    const auto issuer_key = key_in(authority.key);
    demand(issuer && issuer_key && ::X509_check_private_key(issuer.get(), issuer_key.get()) == 1);
    return sign(key_in(key), issuer.get(), issuer_key,
                {"ocf-ha member",
                 std::time(nullptr) + certificate_lifetime,
                 {{NID_basic_constraints, "critical,CA:FALSE"},
                  {NID_key_usage, "critical,digitalSignature"},
                  {NID_ext_key_usage, "serverAuth,clientAuth"},
                  {NID_authority_key_identifier, "keyid"},
                  {NID_subject_alt_name, "IP:" + address}}});
}

bool needs_renewal(const Credentials& own) {
    const auto certificate = certificate_in(own.certificate);
    const auto key = key_in(own.key);
    auto soon = std::time(nullptr) + certificate_lifetime / 2;
    const bool lasts = certificate && key && ::X509_check_private_key(certificate.get(), key.get()) == 1 &&
                       ::X509_cmp_time(::X509_get0_notAfter(certificate.get()), &soon) > 0;
    ::ERR_clear_error();
    return !lasts;
}

std::string new_secret() {
    std::array<unsigned char, secret_bytes> bytes{};
    demand(::RAND_bytes(bytes.data(), secret_bytes) == 1);
    return hex_of(bytes.data());
}

std::string fingerprint(std::string_view bytes) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
    demand(::EVP_Digest(bytes.data(), bytes.size(), hash.data(), nullptr, ::EVP_sha256(), nullptr) == 1);
    return hex_of(hash.data());
}

} // namespace ocfkit::ha::members
