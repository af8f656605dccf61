// An RAII wrapper of a netCDF-C file that throws SystemError on failure. It is header-only so that
// a build without netCDF has only one source file to exclude.
#pragma once

#include <dlfcn.h>
#include <netcdf.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "host/support/checked_file.hpp"
#include "host/support/text.hpp"

namespace hastings::output {

/// Identifies a variable of a netCDF group, or the group itself if `id` is `NC_GLOBAL`.
struct NetcdfVariable {
  int group_id = 0;
  int id = NC_GLOBAL;
};

class NetcdfFile {
 public:
  NetcdfFile(std::filesystem::path path, bool should_create) : path_(std::move(path)) {
    disable_hdf5_exit_handler();
    // netCDF would parse a relative path such as `file:1/draws.nc` as a URL.
    const std::filesystem::path absolute_path = std::filesystem::absolute(path_);
    errno = 0;
    check_status(should_create
                     ? nc_create(absolute_path.c_str(), NC_NETCDF4 | NC_CLOBBER, &root_id_)
                     : nc_open(absolute_path.c_str(), NC_WRITE, &root_id_));
  }
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  /// The file is still open only during stack unwinding, so an error from nc_close is ignored.
  ~NetcdfFile() {
    if (root_id_ != closed_id) nc_close(root_id_);
  }

  void close() { check_status(nc_close(std::exchange(root_id_, closed_id))); }

  [[nodiscard]] int get_root_id() const { return root_id_; }

  int add_group(const char* name) {
    int id = 0;
    check_status(nc_def_grp(root_id_, name, &id));
    return id;
  }

  [[nodiscard]] int get_group_id(const char* name) const {
    int id = 0;
    check_status(nc_inq_grp_ncid(root_id_, name, &id));
    return id;
  }

  int add_dimension(int group_id, const std::string& name, std::size_t length) {
    int id = 0;
    check_status(nc_def_dim(group_id, name.c_str(), length, &id));
    return id;
  }

  NetcdfVariable add_variable(int group_id, const std::string& name, nc_type type,
                              std::span<const int> dimensions) {
    int id = 0;
    check_status(nc_def_var(group_id, name.c_str(), type, static_cast<int>(dimensions.size()),
                            dimensions.data(), &id));
    // Fill values would double the writes, but netCDF requires them for strings.
    if (type != NC_STRING) check_status(nc_def_var_fill(group_id, id, NC_NOFILL, nullptr));
    return {group_id, id};
  }

  /// Queries the library because it normalises Unicode: both encodings of `é` are the same name.
  [[nodiscard]] bool has_variable(int group_id, const std::string& name) const {
    int id = 0;
    const int status = nc_inq_varid(group_id, name.c_str(), &id);
    if (status != NC_ENOTVAR) check_status(status);
    return status == NC_NOERR;
  }

  /// Returns the variables with more than one dimension, in order of definition.
  [[nodiscard]] std::vector<NetcdfVariable> get_multidimensional_variables(int group_id) const {
    int variable_count = 0;
    check_status(nc_inq_nvars(group_id, &variable_count));
    std::vector<NetcdfVariable> variables;
    for (int id = 0; id < variable_count; ++id) {
      int dimension_count = 0;
      check_status(nc_inq_varndims(group_id, id, &dimension_count));
      if (dimension_count > 1) variables.push_back({group_id, id});
    }
    return variables;
  }

  void set_attribute(NetcdfVariable owner, const std::string& name, const std::string& value) {
    const std::string text = escape_invalid_utf8(value);
    // The type is NC_STRING because some readers decode NC_CHAR attributes as ASCII.
    const char* characters = text.c_str();
    check_status(nc_put_att_string(owner.group_id, owner.id, name.c_str(), 1, &characters));
  }

  void set_attribute(NetcdfVariable owner, const std::string& name, std::uint64_t value) {
    check_status(nc_put_att(owner.group_id, owner.id, name.c_str(), NC_UINT64, 1, &value));
  }

  /// netCDF converts the values to the variable's type.
  void write_values(NetcdfVariable variable, const std::size_t* start, const std::size_t* count,
                    const double* values) {
    check_status(nc_put_vara_double(variable.group_id, variable.id, start, count, values));
  }

  void write_strings(NetcdfVariable variable, std::size_t start, std::span<const char*> values) {
    const std::size_t count = values.size();
    check_status(nc_put_vara_string(variable.group_id, variable.id, &start, &count, values.data()));
  }

 private:
  static constexpr int closed_id = -1;

  /// HDF5 1.10 crashes at exit on a file that it could not close, as on a full disk. This class
  /// closes its files, so the exit handler is unnecessary. The symbol is resolved with dlsym
  /// because only netCDF links HDF5. The call has no effect if the program has already initialised
  /// HDF5.
  static void disable_hdf5_exit_handler() {
    if (void* symbol = dlsym(RTLD_DEFAULT, "H5dont_atexit")) reinterpret_cast<int (*)()>(symbol)();
  }

  /// netCDF reports a full disk as "HDF error" or "Permission denied", so errno takes precedence.
  void check_status(int status) const {
    const int error_number = std::exchange(errno, 0);
    if (status == NC_NOERR) return;
    const bool is_storage_error = error_number == ENOSPC || error_number == EDQUOT ||
                                  error_number == EFBIG || error_number == EIO;
    throw_write_error(path_, is_storage_error ? std::generic_category().message(error_number)
                                              : nc_strerror(status));
  }

  std::filesystem::path path_;
  int root_id_ = closed_id;
};

}  // namespace hastings::output
