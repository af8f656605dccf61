// Converts objects to JSON documents and back. A type lists its members once, in a member function
// `serialize(auto& archive)` or a free function `serialize(auto& archive, T&)`.
#pragma once

#include <bit>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

namespace hastings {

using Document = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "arrays are stored as raw bytes");

template <class T>
Document to_document(T& value);
template <class T>
void from_document(const Document& document, T& value);

struct ArchiveWriter {
  void operator()(const char* key, auto& value) const { object[key] = to_document(value); }

  Document& object;
};

struct ArchiveReader {
  void operator()(const char* key, auto& value) const { from_document(object.at(key), value); }

  const Document& object;
};

namespace archive_detail {

template <class T, template <class...> class Template>
inline constexpr bool is_specialization = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_specialization<Template<Arguments...>, Template> = true;

/// Types that nlohmann::json converts itself.
template <class T>
concept Primitive =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string> ||
    std::is_same_v<T, std::filesystem::path> || is_specialization<T, std::map>;

/// Vectors that are stored as one byte string.
template <class T>
concept BinaryArray =
    is_specialization<T, std::vector> && std::is_trivially_copyable_v<typename T::value_type>;

template <class T>
void visit_members(T& object, const auto& archive) {
  if constexpr (requires { object.serialize(archive); }) {
    object.serialize(archive);
  } else {
    serialize(archive, object);
  }
}

}  // namespace archive_detail

template <class T>
Document to_document(T& value) {
  using namespace archive_detail;
  if constexpr (Primitive<T>) {
    return value;
  } else if constexpr (is_specialization<T, std::optional>) {
    return value ? to_document(*value) : Document();
  } else if constexpr (BinaryArray<T>) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(value.data());
    return Document::binary({bytes, bytes + value.size() * sizeof(typename T::value_type)});
  } else if constexpr (is_specialization<T, std::vector>) {
    Document array = Document::array();
    for (auto& element : value) array.push_back(to_document(element));
    return array;
  } else {
    Document object = Document::object();
    visit_members(value, ArchiveWriter{object});
    return object;
  }
}

template <class T>
void from_document(const Document& document, T& value) {
  using namespace archive_detail;
  if constexpr (Primitive<T>) {
    value = document.get<T>();
  } else if constexpr (is_specialization<T, std::optional>) {
    T stored;
    if (!document.is_null()) from_document(document, stored.emplace());
    value = std::move(stored);
  } else if constexpr (BinaryArray<T>) {
    using Element = T::value_type;
    const auto& bytes = document.get_binary();
    value.resize(bytes.size() / sizeof(Element));
    if (!value.empty())
      std::memcpy(static_cast<void*>(value.data()), bytes.data(), value.size() * sizeof(Element));
  } else if constexpr (is_specialization<T, std::vector>) {
    value.resize(document.size());
    for (std::size_t i = 0; i < value.size(); ++i) from_document(document[i], value[i]);
  } else {
    visit_members(value, ArchiveReader{document});
  }
}

inline std::string encode_cbor(const Document& document) {
  std::string bytes;
  Document::to_cbor(document, bytes);
  return bytes;
}

}  // namespace hastings
