# The language level and warnings of every target of ours.
function(redstep_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  # Designated initialisers leave fields out on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${REDSTEP_WERROR}>:-Werror>)
  # Debian's Abseil includes <ciso646>, about which libstdc++ has a #warning.
  target_compile_options(${target} PRIVATE -Wno-cpp)
  # Clang blames us for what std::stable_sort uses inside libstdc++ 12.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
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
