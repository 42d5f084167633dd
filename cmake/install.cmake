# `cmake --install`, find_package(redstep) and the .deb.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/redstep)
install(TARGETS redstep)
# So that the program runs where libstdc++ is older than the compiler's. Its copy stays hidden from
# the shared libraries, which keep the system's.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  target_link_options(redstep PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endif()
install(TARGETS redstep_world redstep_model redstep_engine redstep_engine_base
  redstep_engine_faulty redstep_oracles redstep_generators
  redstep_corpus redstep_conformance EXPORT redstep
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/redstep)
install(EXPORT redstep NAMESPACE redstep:: FILE redstep-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(redstep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/redstep-config.cmake ${PROJECT_BINARY_DIR}/redstep-config-version.cmake
  DESTINATION ${package_dir})

foreach(folder model/world model/rules engine oracles generators corpus/formats harness/gtest)
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/redstep/${folder})
endforeach()
install(DIRECTORY corpus/cases DESTINATION ${CMAKE_INSTALL_DATADIR}/redstep)
install(DIRECTORY harness/protocol/adapters DESTINATION ${CMAKE_INSTALL_DATADIR}/redstep
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The redstep authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only the library needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libabsl-dev, libgtest-dev, librapidcheck-dev, nlohmann-json3-dev, zlib1g-dev")
include(CPack)
