// What the iterators and functors of a call, however deeply nested, demand of its backend.
#pragma once

#include <impel/core/fold_operator.h>
#include <impel/core/lowering.h>

namespace impel::detail {

/// Whether `Trait` holds for `T`, or for any type that `T` is a template instance of.
template <template <class> class Trait, class T>
inline constexpr bool holds_within = Trait<T>::value;
template <template <class> class Trait, template <class...> class Template, class... Ts>
inline constexpr bool holds_within<Trait, Template<Ts...>> =
    Trait<Template<Ts...>>::value || (holds_within<Trait, Ts> || ...);
template <template <class> class Trait, class F, space Space>
inline constexpr bool holds_within<Trait, callable<F, Space>> = holds_within<Trait, F>;
template <template <class> class Trait, class T>
inline constexpr bool holds_within<Trait, held<T>> = false;
template <template <class> class Trait, class T, class Op>
inline constexpr bool holds_within<Trait, fold_operator<T, Op>> = holds_within<Trait, Op>;

/// `std::vector<bool>` packs items into words, which two threads cannot write at once.
template <class It>
concept bit_iterator = iterator<It> && std::same_as<value_t<It>, bool> && requires(It it) { (*it).flip(); };

template <class It>
struct writes_bits : std::bool_constant<bit_iterator<It>> {};

template <class Argument>
concept needs_one_thread = (iterator<Argument> && !random_access<Argument>) || holds_within<writes_bits, Argument>;

/// An iterator into memory that only a device can reach.
template <class It>
concept device_only_iterator =
    contiguous<It> && device_system<typename It::system_type> && wrapped_reference<reference_t<It>>;

template <class It>
struct is_device_only : std::bool_constant<device_only_iterator<It>> {};

template <class... Arguments>
concept reach_device_only = (holds_within<is_device_only, Arguments> || ...);

}  // namespace impel::detail
