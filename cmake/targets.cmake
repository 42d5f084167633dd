# The language level and warnings of every target of ours.
function(redstep_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  # Designated initialisers leave fields out on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${REDSTEP_WERROR}>:-Werror>)
  # Debian's Abseil includes <ciso646>, about which libstdc++ has a #warning.
  target_compile_options(${target} PRIVATE -Wno-cpp)
  # Clang blames us for the std::aligned_storage in Debian's RapidCheck.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  if(TARGET ${precompiled})
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  endif()
endfunction()

# Under REDSTEP_PRECOMPILE, the targets that follow in this folder and below share these headers,
# and any more that are given. They must be optimised alike, and all link the library.
function(redstep_precompile target library)
  if(REDSTEP_PRECOMPILE)
    unset(precompiled)
    file(CONFIGURE OUTPUT ${target}.cc CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
    redstep_configure(${target})
    target_link_libraries(${target} PRIVATE ${library})
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <set>
      <variant> <absl/container/flat_hash_map.h> <absl/status/statusor.h>
      <absl/strings/str_format.h> ${ARGN})
    set(precompiled ${target} PARENT_SCOPE)
  endif()
endfunction()

# Other projects call the target redstep_<name> redstep::<name>.
function(redstep_export name)
  add_library(redstep::${name} ALIAS redstep_${name})
  set_target_properties(redstep_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

# Adds the library redstep_<name> from the sources under FOLDERS. It may use only LINKS.
function(redstep_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;LINKS;EXCLUDE" ${ARGN})
  list(TRANSFORM ARG_FOLDERS APPEND "/*.cc")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
  foreach(pattern IN LISTS ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${pattern}")
  endforeach()
  add_library(redstep_${name} STATIC ${sources})
  redstep_configure(redstep_${name})
  redstep_export(${name})
  target_include_directories(redstep_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(redstep_${name} PUBLIC ${ARG_LINKS})
endfunction()
