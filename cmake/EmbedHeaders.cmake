# hastings_embed_headers(OUTPUT FILE) writes a source file that embeds every header that models are
# compiled against. The library then needs no installed files, and can be moved anywhere.
function(hastings_embed_headers)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" OUTPUT "")
  set(include_directory "${PROJECT_SOURCE_DIR}/include")
  file(GLOB_RECURSE own_headers CONFIGURE_DEPENDS RELATIVE "${include_directory}"
       "${include_directory}/hastings/math/*.hpp" "${include_directory}/hastings/kernels/*.hpp")
  file(GLOB_RECURSE xsimd_headers RELATIVE "${XSIMD_INCLUDE_DIR}" "${XSIMD_INCLUDE_DIR}/xsimd/*.hpp")

  set(arrays "")
  set(entries "")
  foreach(header IN LISTS own_headers xsimd_headers ITEMS hastings/model.hpp)
    string(MAKE_C_IDENTIFIER "${header}" array)
    string(APPEND arrays "constexpr char ${array}[] = {\n#embed <${header}>\n};\n")
    string(APPEND entries "    {\"${header}\", {${array}, sizeof ${array}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${arg_OUTPUT}" @ONLY CONTENT [[
#include "host/compile/cache.hpp"

namespace hastings {
namespace {
@arrays@
constexpr EmbeddedFile embedded_files[] = {
@entries@};
}  // namespace

std::span<const EmbeddedFile> get_embedded_headers() { return embedded_files; }

}  // namespace hastings
]])
  # #embed is a GCC extension before C++26. A byte above 127 narrows to char.
  set_source_files_properties("${arg_OUTPUT}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
    "--embed-dir=${include_directory};--embed-dir=${XSIMD_INCLUDE_DIR};-Wno-c++26-extensions;-Wno-narrowing")
endfunction()
