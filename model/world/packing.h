#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "model/world/case.h"

// Values as raw bytes, to hash them or to hand them to a forked process. Equal
// bytes mean equal values. It is no file format: nothing is checked on reading.

namespace redstep {

std::string PackCase(const Case& test_case);
Case UnpackCase(std::string_view bytes);

// To pack a struct that has padding or owns memory, state how many fields it
// has. A wrong count does not compile.
template <typename T>
inline constexpr int kFieldCount = 0;

namespace packing {

template <typename T, template <typename...> typename Template>
inline constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <typename T, typename Visit>
void VisitFields(T& value, Visit visit) {
  constexpr int kCount = kFieldCount<std::remove_const_t<T>>;
  if constexpr (kCount == 1) {
    auto& [a] = value;
    visit(a);
  } else if constexpr (kCount == 2) {
    auto& [a, b] = value;
    visit(a, b);
  } else if constexpr (kCount == 3) {
    auto& [a, b, c] = value;
    visit(a, b, c);
  } else if constexpr (kCount == 4) {
    auto& [a, b, c, d] = value;
    visit(a, b, c, d);
  } else if constexpr (kCount == 5) {
    auto& [a, b, c, d, e] = value;
    visit(a, b, c, d, e);
  } else if constexpr (kCount == 6) {
    auto& [a, b, c, d, e, f] = value;
    visit(a, b, c, d, e, f);
  } else {
    static_assert(kCount == 9, "give this type a kFieldCount that is listed here");
    auto& [a, b, c, d, e, f, g, h, i] = value;
    visit(a, b, c, d, e, f, g, h, i);
  }
}

template <typename T>
inline constexpr bool kIsPlain =
    std::has_unique_object_representations_v<T> || std::is_arithmetic_v<T>;

template <typename T>
void Write(const T& value, std::string& bytes) {
  if constexpr (kIsA<T, std::optional>) {
    Write(value.has_value(), bytes);
    if (value) Write(*value, bytes);
  } else if constexpr (kIsA<T, std::variant>) {
    Write(static_cast<uint8_t>(value.index()), bytes);
    std::visit([&](const auto& held) { Write(held, bytes); }, value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    Write(value.size(), bytes);
    bytes += value;
  } else if constexpr (kIsA<T, std::vector>) {
    Write(value.size(), bytes);
    for (const auto& element : value) Write(element, bytes);
  } else if constexpr (std::is_empty_v<T>) {
    return;
  } else if constexpr (kIsPlain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    VisitFields(value, [&](const auto&... fields) { (Write(fields, bytes), ...); });
  }
}

template <typename T>
void Read(T& value, std::string_view& bytes);

template <typename T>
T Take(std::string_view& bytes) {
  T value{};
  Read(value, bytes);
  return value;
}

template <typename T>
void Read(T& value, std::string_view& bytes) {
  if constexpr (kIsA<T, std::optional>) {
    if (Take<bool>(bytes)) value = Take<typename T::value_type>(bytes);
  } else if constexpr (kIsA<T, std::variant>) {
    const size_t index = Take<uint8_t>(bytes);
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      ((index == kIndex ? Read(value.template emplace<kIndex>(), bytes) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    const auto size = Take<size_t>(bytes);
    value = bytes.substr(0, size);
    bytes.remove_prefix(size);
  } else if constexpr (kIsA<T, std::vector>) {
    value.resize(Take<size_t>(bytes));
    for (auto& element : value) Read(element, bytes);
  } else if constexpr (std::is_empty_v<T>) {
    return;
  } else if constexpr (kIsPlain<T>) {
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
  } else {
    VisitFields(value, [&](auto&... fields) { (Read(fields, bytes), ...); });
  }
}

}  // namespace packing

template <typename T>
std::string Pack(const T& value) {
  std::string bytes;
  packing::Write(value, bytes);
  return bytes;
}

template <typename T>
T Unpack(std::string_view bytes) {
  return packing::Take<T>(bytes);
}

}  // namespace redstep
