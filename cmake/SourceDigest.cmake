# The cache holds what this very code worked out, so it is marked with a hash of the sources. A version number
# would do the same, until somebody changed a rule and forgot to raise it.
if(CMAKE_SCRIPT_MODE_FILE)
  set(root ${CMAKE_CURRENT_LIST_DIR}/..)
  file(GLOB_RECURSE inputs ${root}/src/* ${root}/include/* ${root}/schema/*.sql)
  foreach(input IN LISTS inputs)
    file(SHA256 ${input} hash)
    string(SHA256 digest "${digest}${hash}")
  endforeach()
  file(WRITE ${output} "#include \"cmdwake/util/embedded.hpp\"\n"
                       "std::string_view cmdwake::embedded::source_digest() { return \"${digest}\"; }\n")
else()
  set(digest_source ${PROJECT_BINARY_DIR}/source_digest.cpp)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/* include/* schema/*.sql)
  add_custom_command(OUTPUT ${digest_source} DEPENDS ${inputs}
                     COMMAND ${CMAKE_COMMAND} -Doutput=${digest_source} -P ${CMAKE_CURRENT_LIST_FILE})
endif()
